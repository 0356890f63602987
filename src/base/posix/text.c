/* Conversion of text with iconv, and numbers in the C locale. */
#include <errno.h>
#include <iconv.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/encoding.h"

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

int string_format_list(char *buffer, size_t capacity, const char *format, va_list arguments)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const locale_t own = uselocale(plain);
    const int length = vsnprintf(buffer, capacity, format, arguments);
    uselocale(own);
    if (plain)
        freelocale(plain);
    return length;
}

bool string_to_real(const char *string, double *value)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *end = NULL;
    if (!plain)
        return false;
    *value = strtod_l(string, &end, plain);
    freelocale(plain);
    return end > string && *end == '\0';
}
