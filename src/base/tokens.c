/* A scanner for the tokens of C and C++ text. */
#include "base/tokens.h"

/* A quote that does not close on its line is a token by itself. */
static size_t measure_literal(const char *start)
{
    for (const char *at = start + 1; *at && *at != '\n'; at += *at == '\\' && at[1] ? 2 : 1)
        if (*at == *start)
            return (size_t)(at + 1 - start);
    return 1;
}

/* `quote` opens a raw string, such as R"tag(text)tag". One that never closes takes the rest. */
static size_t measure_raw_string(const char *quote)
{
    const size_t tag = strcspn(quote + 1, "(\n");
    for (const char *end = quote; (end = strchr(end + 1, ')'));)
        if (strncmp(end + 1, quote + 1, tag) == 0 && end[1 + tag] == '"')
            return (size_t)(end + tag + 2 - quote);
    return strlen(quote);
}

static size_t measure_token(const char *at)
{
    size_t length = string_identifier_length(at);
    if (length > 0 && length <= strlen("u8R") && at[length - 1] == 'R' && at[length] == '"')
        return length + measure_raw_string(at + length);
    if (*at >= '0' && *at <= '9')
        while (char_is_in_identifier(at[length]) || at[length] == '.' ||
               (at[length] == '\'' && char_is_in_identifier(at[length + 1])))
            length++;
    if (length > 0 || !*at)
        return length;
    return *at == '"' || *at == '\'' ? measure_literal(at) : 1;
}

static const char *skip_block_comment(const char *at)
{
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : at + strlen(at);
}

/* Skips a directive or a line comment, either of which a backslash continues. A block comment in a
 * directive may span lines too. */
static const char *skip_line(const char *at)
{
    for (bool in_comment = false; *at && *at != '\n';) {
        in_comment |= string_starts_with(at, "//");
        if (!in_comment && string_starts_with(at, "/*"))
            at = skip_block_comment(at);
        else if (!in_comment && *at == '"')
            at += measure_literal(at);
        else
            at += *at == '\\' && at[1] ? 2 + (at[1] == '\r' && at[2] == '\n') : 1;
    }
    return at;
}

/* A line marker reads `# 12 "file" 1 3`, where the flag 3 stands for a system header. */
static bool is_line_marker(const char *at)
{
    return at[0] == '#' && at[1] == ' ' && at[2] >= '0' && at[2] <= '9';
}

static void skip_directive(struct scanner *scanner)
{
    const char *end = skip_line(scanner->at);
    if (is_line_marker(scanner->at)) {
        scanner->in_system_header = false;
        for (const char *flag = end - 1; flag > scanner->at && *flag != '"'; flag--)
            scanner->in_system_header |= *flag == '3';
    }
    scanner->at = end;
}

struct scanner scanner_start(const char *text)
{
    return scanner_peek((struct scanner){.at = text, .starts_line = true});
}

void scanner_advance(struct scanner *scanner)
{
    for (scanner->at += scanner->length;;) {
        if (*scanner->at && strchr(" \t\r\n\f\v", *scanner->at))
            scanner->starts_line |= *scanner->at++ == '\n';
        else if (*scanner->at == '#' && scanner->starts_line)
            skip_directive(scanner);
        else if (*scanner->at == '/' && scanner->at[1] == '/')
            scanner->at = skip_line(scanner->at);
        else if (*scanner->at == '/' && scanner->at[1] == '*')
            scanner->at = skip_block_comment(scanner->at);
        else
            break;
    }
    scanner->starts_line = false;
    scanner->length = measure_token(scanner->at);
}

void scanner_find_closing(struct scanner *scanner)
{
    const char opening = *scanner->at;
    const int closing = opening == '(' ? ')' : opening == '[' ? ']' : '}';
    for (size_t depth = 0; scanner->length > 0; scanner_advance(scanner)) {
        depth += *scanner->at == opening;
        if (*scanner->at == closing && --depth == 0)
            return;
    }
}

bool token_is_any(const struct scanner *scanner, const char *const *tokens)
{
    while (*tokens && !token_is(scanner, *tokens))
        tokens++;
    return *tokens != NULL;
}

bool token_starts_chevrons(const struct scanner *scanner, const char *mark)
{
    struct scanner next = *scanner;
    for (int i = 0; i < 3; i++, scanner_advance(&next))
        if (!token_is(&next, mark))
            return false;
    return true;
}

void text_append_line_ends(struct text *text, const char *from, const char *to)
{
    while ((from = memchr(from, '\n', (size_t)(to - from)))) {
        const size_t marker = is_line_marker(from + 1) ? strcspn(from + 1, "\n") : 0;
        text_append_bytes(text, from++, 1 + marker);
    }
}
