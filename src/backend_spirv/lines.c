/* The little of LLVM's text that polygpu reads: its lines, and the symbols in them. */
#include <stdlib.h>

#include "backend_spirv/pipeline.h"

bool line_advance(struct line *line)
{
    line->at += line->length;
    line->at += strspn(line->at, "\n");
    line->length = strcspn(line->at, "\n");
    return line->length > 0;
}

const char *line_find(struct line line, const char *word)
{
    const char *end = line.at + line.length;
    for (const char *at = line.at; (at = memchr(at, *word, (size_t)(end - at))); at++)
        if (string_starts_with(at, word))
            return at;
    return NULL;
}

bool line_is_external(struct line line)
{
    return *line.at == '@' && string_starts_with(line.at + symbol_length(line.at), " = external ");
}

const char *line_last_symbol(struct line line)
{
    const char *last = line.at;
    bool is_quoted = false;
    for (const char *at = line.at; at < line.at + line.length; at++) {
        is_quoted ^= *at == '"';
        last = *at == '@' && !is_quoted ? at : last;
    }
    return last;
}

size_t symbol_length(const char *at)
{
    if (at[1] == '"')
        return strcspn(at + 2, "\"") + strlen("@\"\"");
    size_t length = 1;
    while (char_is_in_identifier(at[length]) || (at[length] && strchr("$.-", at[length])))
        length++;
    return length;
}

void symbol_append_name(const char *at, struct text *name)
{
    const char *end = at + symbol_length(at);
    for (at++; at < end; at++) {
        char byte = *at;
        if (byte == '\\') {
            byte = (char)strtoul((const char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        } else if (byte == '"') {
            continue;
        }
        text_append_bytes(name, &byte, 1);
    }
}

void strings_add_symbol(struct strings *names, const char *at)
{
    struct text name = {0};
    symbol_append_name(at, &name);
    strings_add(names, "%s", text_string(&name));
    names->failed |= name.failed;
    text_free(&name);
}

size_t line_starts_body(struct line line)
{
    const char *const mark = "@pgpu_body_";
    const char *name = string_starts_with(line.at, "define ") ? line_find(line, mark) : NULL;
    return name ? strtoul(name + strlen(mark), NULL, 10) : SIZE_MAX;
}
