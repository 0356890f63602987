/* Scanning source text for #include and the other directives that read files. */
#include "base/directives.h"

#include "base/os.h"

#define INCLUDE "include"
#define NEXT "_next"

static const char *skip_spaces_back(const char *text, const char *at)
{
    while (at > text && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at;
}

static bool follows(const char *text, const char *at, const char *before)
{
    return (size_t)(at - text) >= strlen(before) && string_starts_with(at - strlen(before), before);
}

/* Whether only spaces and comments may lie between a '#' and the word. */
static bool may_be_directive(const char *text, const char *word)
{
    const char *at = skip_spaces_back(text, word);
    return follows(text, at, "#") || follows(text, at, "%:") || follows(text, at, "*/") ||
           follows(text, at, "\\\n") || follows(text, at, "\\\r\n");
}

/* Like may_be_directive, but false where other code stands before the '#' on its line. */
static bool is_directive(const char *text, const char *word)
{
    const char *at = skip_spaces_back(text, word);
    if (!follows(text, at, "#"))
        return may_be_directive(text, word);
    at = skip_spaces_back(text, at - 1);
    return at == text || at[-1] == '\n' || follows(text, at, "*/");
}

static const char *skip_word(const char *word)
{
    const char *at = word + strlen(INCLUDE);
    return string_starts_with(at, NEXT) ? at + strlen(NEXT) : at;
}

/* On Windows, a backslash parts folders unless it continues the line or escapes a quote. */
static bool is_folder_separator(const char *at)
{
    return OS_IS_WINDOWS && *at == '\\' && !strchr("\r\n\"", at[1]);
}

/* Finds the file name after the word "include", or NULL. Any other backslash ends the name, as does
 * a newline. */
static const char *find_name(const char *word, size_t *length)
{
    const char *at = skip_word(word);
    at += strspn(at, " \t(");
    if (*at != '"' && *at != '<')
        return NULL;
    const char *end = at;
    do
        end += 1 + strcspn(end + 1, "\"<>\\\n");
    while (is_folder_separator(end));
    *length = (size_t)(end - at - 1);
    return at + 1;
}

bool directives_next_mention(const char *text, const char **rest, struct mention *mention)
{
    for (const char *word; (word = strstr(*rest, INCLUDE));) {
        size_t length;
        const char *name = find_name(word, &length);
        *rest = skip_word(word);
        if (!name || length == 0 || name[length] != (name[-1] == '"' ? '"' : '>'))
            continue;
        *mention = (struct mention){.word = word,
                                    .name = name,
                                    .length = length,
                                    .is_quoted = name[-1] == '"',
                                    .is_next = *rest > word + strlen(INCLUDE),
                                    .is_directive =
                                        is_directive(text, word) || follows(text, word, "__has_")};
        return true;
    }
    return false;
}

static bool is_in_file_name(char c)
{
    return char_is_in_identifier(c) || c == '.' || c == '/' || c == '-' || (unsigned char)c >= 128;
}

/* Adds the words up to `end` that have a dot with a letter after it. */
static void add_file_names(const char *at, const char *end, struct strings *names)
{
    for (const char *start = at; at < end; start = ++at) {
        bool has_extension = false;
        for (; at < end && is_in_file_name(*at); at++)
            has_extension |= *at == '.' && at[1] >= 'a' && at[1] <= 'z';
        if (has_extension)
            strings_add(names, "%.*s", (int)(at - start), start);
    }
}

void directives_list_file_names(const char *text, bool only_directives, struct strings *names)
{
    for (const char *line = text, *end; *line; line = end + (*end != '\0')) {
        const char *start = line + strspn(line, " \t");
        const char *word = *start == '#' ? start + 1 + strspn(start + 1, " \t") : "";
        end = line + strcspn(line, "\n");
        if (!only_directives || string_starts_with(word, "define") ||
            (string_starts_with(word, INCLUDE) && !find_name(word, &(size_t){0})))
            add_file_names(line, end, names);
    }
}

bool directives_may_include(const char *text)
{
    return strstr(text, INCLUDE) != NULL;
}

bool directives_name_their_files(const char *text)
{
    for (const char *word = text; (word = strstr(word, INCLUDE)); word++) {
        size_t length;
        const char *after = skip_word(word);
        const char *name = find_name(word, &length);
        const bool is_has_include = follows(text, word, "_") && after[strspn(after, " \t")] == '(';
        if (name ? name[length] == '\\' : is_has_include || may_be_directive(text, word))
            return false;
    }
    return true;
}

bool directives_are_cacheable(const char *text)
{
    static const char *const changing[] = {"__DATE__", "__TIME__", "__TIMESTAMP__", ".incbin"};
    static const char *const reading[] = {"import", "embed"};
    for (size_t i = 0; i < COUNT(changing); i++)
        if (strstr(text, changing[i]))
            return false;
    for (size_t i = 0; i < COUNT(reading); i++)
        for (const char *word = text; (word = strstr(word, reading[i])); word++)
            if (may_be_directive(text, word))
                return false;
    if (!directives_name_their_files(text))
        return false;
    /* A line continuation inside a word could hide any of the words sought above. */
    for (const char *end = text; (end = strchr(end, '\\')); end++)
        if (end > text && string_identifier_length(end - 1) > 0 &&
            string_identifier_length(end + 1 + strspn(end + 1, "\r\n")) > 0 &&
            strspn(end + 1, "\r\n") > 0)
            return false;
    return true;
}

bool directives_option_reads_files(const char *option)
{
    return *option == '@' || string_starts_with(option, "-I") || strstr(option, " -I") ||
           string_starts_with(option, "-i") || strstr(option, "include") ||
           strstr(option, "file") || strstr(option, "pch") || strstr(option, "path") ||
           strstr(option, "sysroot");
}
