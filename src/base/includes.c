#include "base/includes.h"

#include <errno.h>
#include <string.h>

#include "base/os.h"

enum {
    LARGEST_HEADER = 64 << 20
};

/* The bracket or quote that opens the name after the word "include" at `word`; or NULL. */
static const char *name_after(const char *word)
{
    const char *at = word + strlen("include");
    at += string_starts_with(at, "_next") ? strlen("_next") : 0;
    at += strspn(at, " \t(");
    return *at == '"' || *at == '<' ? at : NULL;
}

/* Whether the word's line has a '#' before it, at the start or just after a comment. */
static bool starts_line(const char *text, const char *word)
{
    const char *at = word;
    while (at > text && at[-1] != '\n')
        at--;
    for (const char *line = at; at < word; at++)
        if ((at == line || (at > line + 1 && string_starts_with(at - 2, "*/"))) &&
            at[strspn(at, " \t")] == '#')
            return true;
    return false;
}

/* Moves `*text` past the next directive, and returns its name; or NULL if there is none. With
 * `every`, that is anything which looks like one, as in a comment or in __has_include. */
static const char *next_name(const char *start, const char **text, bool every, size_t *length)
{
    for (const char *word; (word = strstr(*text, "include"));) {
        const char *name = name_after(word);
        *text = word + strlen("include");
        if (name && (every || starts_line(start, word))) {
            *length = strcspn(name + 1, "\">\n");
            return name + 1;
        }
    }
    return NULL;
}

bool includes_may_be_in(const char *text)
{
    return strstr(text, "include") != NULL;
}

/* Whether only spaces and comments lie between a '#' and the word, as far as can be told. */
static bool is_directive(const char *text, const char *word)
{
    while (word > text && (word[-1] == ' ' || word[-1] == '\t'))
        word--;
    if (word - text >= 2 && word[-1] == '\n')
        return word[-2] == '\\' || (word - text >= 3 && word[-2] == '\r' && word[-3] == '\\');
    return word > text &&
           (word[-1] == '#' || (word - text >= 2 && (string_starts_with(word - 2, "*/") ||
                                                     string_starts_with(word - 2, "%:"))));
}

bool includes_are_named(const char *text)
{
    for (const char *word = text; (word = strstr(word, "include")); word++) {
        const char *after = word + strlen("include");
        after += string_starts_with(after, "_next") ? strlen("_next") : 0;
        const bool asks = word > text && word[-1] == '_' && after[strspn(after, " \t")] == '(';
        const char *name = name_after(word);
        if (name ? name[1 + strcspn(name + 1, "\\\">\n")] == '\\'
                 : asks || is_directive(text, word))
            return false;
    }
    return true;
}

bool includes_are_plain(const char *text)
{
    static const char *const changing[] = {"__DATE__", "__TIME__", "__TIMESTAMP__", ".incbin"};
    static const char *const reading[] = {"import", "embed"};
    for (size_t i = 0; i < COUNT(changing); i++)
        if (strstr(text, changing[i]))
            return false;
    for (size_t i = 0; i < COUNT(reading); i++)
        for (const char *word = text; (word = strstr(word, reading[i])); word++)
            if (is_directive(text, word))
                return false;
    if (!includes_are_named(text))
        return false;
    /* A word that goes on in the next line could be any of those. */
    for (const char *end = text; (end = strchr(end, '\\')); end++)
        if (end > text && string_identifier_length(end - 1) > 0 &&
            string_identifier_length(end + 1 + strspn(end + 1, "\r\n")) > 0 &&
            strspn(end + 1, "\r\n") > 0)
            return false;
    return true;
}

static bool is_known(const struct includes *found, const char *name, const char *path)
{
    for (size_t i = 0; i < found->texts.count; i++)
        if (strcmp(found->names.items[i], name) == 0 && strcmp(found->paths.items[i], path) == 0)
            return true;
    return false;
}

/* A file that is a link keeps its own place, since its includes are looked for beside the link. */
static bool resolve_folder(const char *file, struct includes *found, struct text *path)
{
    struct text folder = {0};
    os_path_folder(file, &folder);
    const char *known =
        strings_look_up(&found->folders, text_string(&folder), &found->real_folders);
    const bool resolved = !folder.failed && (known || os_path_resolve(folder.data, path));
    if (known) {
        text_append_string(path, known);
    } else if (resolved) {
        strings_add(&found->folders, "%s", folder.data);
        strings_add(&found->real_folders, "%s", text_string(path));
    }
    text_append_string(path, strrchr(file, '/'));
    path->failed |= folder.failed || found->folders.failed || found->real_folders.failed;
    text_free(&folder);
    return resolved && !path->failed;
}

/* Returns whether the search is over. */
static bool try_folder(const char *folder, const char *name, struct includes *found)
{
    struct text given = {0};
    struct text path = {0};
    struct text contents = {0};
    text_append(&given, "%s/%s", *name == '/' ? "" : folder, name);
    bool exists =
        !given.failed && os_path_exists(given.data) && resolve_folder(given.data, found, &path);
    int error = given.failed || path.failed ? ENOMEM : 0;
    if (exists && !is_known(found, name, path.data)) {
        error = os_file_read(path.data, LARGEST_HEADER, &contents);
        found->incomplete |=
            (error && error != EISDIR) || strlen(text_string(&contents)) < contents.size;
        if (!error) {
            strings_add(&found->names, "%s", name);
            strings_add(&found->paths, "%s", path.data);
            strings_add(&found->texts, "%s", text_string(&contents));
        }
    }
    found->texts.failed |= error == ENOMEM || found->names.failed || found->paths.failed;
    text_free(&given);
    text_free(&path);
    text_free(&contents);
    return (exists && !error && !found->every) || found->texts.failed;
}

/* `path` is that of the text, or NULL. */
static void scan(const char *text, const char *path, const struct strings *folders,
                 struct includes *found)
{
    struct text beside = {0};
    const char *whole = text;
    size_t length;
    if (path)
        os_path_folder(path, &beside);
    found->texts.failed |= beside.failed;
    for (const char *start;
         !found->texts.failed && (start = next_name(whole, &text, found->every, &length));) {
        struct text name = {0};
        text_append_bytes(&name, start, length);
        found->texts.failed |= name.failed;
        bool over = name.size == 0 ||
                    (path && start[-1] == '"' && try_folder(beside.data, name.data, found));
        for (size_t i = 0; !over && i < folders->count; i++)
            over = try_folder(folders->items[i], name.data, found);
        text_free(&name);
    }
    text_free(&beside);
}

bool includes_gather(const char *source, const struct strings *folders, struct includes *found)
{
    size_t next = found->texts.count;
    scan(source, NULL, folders, found);
    for (; next < found->texts.count && !found->texts.failed; next++)
        scan(string_skip_mark(found->texts.items[next]), found->paths.items[next], folders, found);
    return !found->texts.failed;
}

void includes_free(struct includes *found)
{
    strings_free(&found->names);
    strings_free(&found->paths);
    strings_free(&found->texts);
    strings_free(&found->folders);
    strings_free(&found->real_folders);
}
