/* The little that the mock reads from a kernel's source. */
#include <stdlib.h>
#include <string.h>

#include "mock/mock.h"

const char *source_find_word(const char *text, const char *word, size_t length)
{
    while (*text) {
        size_t own = string_identifier_length(text);
        if (own == length && own > 0 && memcmp(text, word, length) == 0)
            return text;
        if (string_starts_with(text, "//"))
            own = strcspn(text, "\n");
        else if (string_starts_with(text, "/*") && strstr(text + 2, "*/"))
            own = (size_t)(strstr(text + 2, "*/") + 2 - text);
        text += own > 0 ? own : 1;
    }
    return NULL;
}

bool source_has_name(const char *source, const char *name)
{
    size_t end = strcspn(name, "< ");
    size_t start = end;
    while (start > 0 && name[start - 1] != ':')
        start--;
    return source_find_word(source, name + start, end - start) != NULL;
}

const char *source_skip_brackets(const char *text)
{
    for (int depth = 0; *text;) {
        depth += (*text == '(') - (*text == ')');
        text++;
        if (depth <= 0)
            break;
    }
    return text;
}

/* Multiplies by each literal in "[4][10];" or in ", 10)". Anything else gives 0. */
static uint64_t count_elements(const char *rest)
{
    uint64_t count = 1;
    for (rest += strspn(rest, " "); *rest == '[' || *rest == ',';) {
        char *end;
        uint64_t extent = strtoull(rest + 1, &end, 10);
        if (extent > UINT16_MAX + 1 || count > UINT16_MAX + 1 || *end != (*rest == '[' ? ']' : ')'))
            return 0;
        count *= extent;
        rest = end + 1;
    }
    return *rest && strchr(" ;=", *rest) ? count : 0;
}

uint64_t source_variable_size(const char *source, const char *name)
{
    const char *place = source_find_word(source, name, strlen(name));
    const char *start = place;
    while (start && start > source && !strchr(";\n{}", start[-1]))
        start--;
    const char *type = NULL;
    for (const char *at = start; at && at < place; at++) {
        size_t length = string_identifier_length(at);
        if (string_starts_with(at, "TextureObject_t") || string_starts_with(at, "PGPU_TEXTURE"))
            return sizeof(uint64_t);
        if (string_starts_with(at, "__constant__") || string_starts_with(at, "PGPU_CONSTANT"))
            type = at + length + strspn(at + length, " (");
    }
    if (!type || type >= place)
        return 0;
    size_t length = (size_t)(place - type);
    while (length > 0 && strchr(" ,", type[length - 1]))
        length--;
    return type_name_size(type, length) * count_elements(place + strlen(name));
}
