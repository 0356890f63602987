/* Conversion of text to UTF-8 with iconv, and normalisation of source files. */
#include "base/encoding.h"

#include <errno.h>
#include <iconv.h>

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

int encoding_convert(const char *encoding, size_t unit_size, const char *bytes, size_t size,
                     struct text *text)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return errno;
    for (char *rest = (char *)bytes; size > 0;) {
        char chunk[4096];
        char *end = chunk;
        const bool invalid =
            iconv(converter, &rest, &size, &end, &(size_t){sizeof chunk}) == (size_t)-1 &&
            errno != E2BIG;
        text_append_bytes(text, chunk, (size_t)(end - chunk));
        if (invalid) {
            const size_t skipped = unit_size < size ? unit_size : size;
            text_append_string(text, REPLACEMENT_CHARACTER);
            rest += skipped;
            size -= skipped;
        }
    }
    iconv_close(converter);
    return text->failed ? ENOMEM : 0;
}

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
