/* Normalisation of source files. */
#include "base/encoding.h"

#include <errno.h>

int encoding_make_plain(struct text *source, enum source_form *form)
{
    const char *bytes = text_string(source);
    const size_t mark = (size_t)(string_skip_mark(bytes) - bytes);
    int error = source->failed ? ENOMEM : 0;
    *form = SOURCE_PLAIN;
    if (string_starts_with(bytes, "\xFF\xFE") || string_starts_with(bytes, "\xFE\xFF")) {
        struct text converted = {0};
        error = encoding_convert("UTF-16", 2, bytes, source->size, &converted);
        text_free(source);
        *source = converted;
        *form = SOURCE_FOREIGN;
    } else if (mark > 0) {
        source->size -= mark;
        memmove(source->data, bytes + mark, source->size + 1);
        *form = SOURCE_MARKED;
    }
    for (char *end = source->data; end && (end = strchr(end, '\r')); end++) {
        if (end[1] == '\n')
            continue;
        *end = '\n';
        *form = *form == SOURCE_PLAIN ? SOURCE_MARKED : *form;
    }
    return error;
}
