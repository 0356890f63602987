/* Between UTF-8 and Windows' wide strings, and numbers in the C locale. */
#include <locale.h>
#include <stdio.h>
#include <wchar.h>

#include "base/encoding.h"
#include "base/windows/win32.h"

/* An invalid byte becomes U+FFFD. */
static wchar_t *widen_bytes(const char *bytes, size_t size, int *length)
{
    wchar_t *wide = size < INT_MAX ? calloc(size + 1, sizeof *wide) : NULL;
    *length = wide ? MultiByteToWideChar(CP_UTF8, 0, bytes, (int)size, wide, (int)size) : 0;
    if (!wide)
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return wide;
}

wchar_t *widen(const char *string)
{
    return widen_bytes(string, strlen(string), &(int){0});
}

static void append_units(struct text *text, const wchar_t *wide, size_t count)
{
    const size_t most = 3 * count;
    text->failed |= most > INT_MAX;
    if (!text_reserve(text, most))
        return;
    text->size += (size_t)WideCharToMultiByte(CP_UTF8, 0, wide, (int)count, text->data + text->size,
                                              (int)most, NULL, NULL);
    text->data[text->size] = '\0';
}

void append_narrowed(struct text *text, const wchar_t *wide)
{
    append_units(text, wide, wcslen(wide));
}

int encoding_convert(const char *encoding, size_t unit_size, const char *bytes, size_t size,
                     struct text *text)
{
    int length = (int)(size / 2);
    wchar_t *wide = unit_size == 1 ? widen_bytes(bytes, size, &length) : calloc(size / 2 + 1, 2);
    (void)encoding;
    if (!wide)
        return ENOMEM;
    if (unit_size == 2 && *bytes == '\xFE')
        _swab((char *)bytes, (char *)wide, 2 * length);
    else if (unit_size == 2)
        memcpy(wide, bytes, 2 * (size_t)length);
    if (size % unit_size != 0)
        wide[length++] = 0xFFFD;
    const size_t mark = unit_size == 2 && *wide == 0xFEFF;
    append_units(text, wide + mark, (size_t)length - mark);
    free(wide);
    return text->failed ? ENOMEM : 0;
}

/* The C runtime's functions that take a locale have no long double of MinGW's size. */
struct own_locale {
    int mode;
    char *name; /* NULL if its numbers are C's anyway */
};

static struct own_locale leave_locale(void)
{
    struct own_locale own = {0};
    if (strcmp(localeconv()->decimal_point, ".") == 0)
        return own;
    own.mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    if ((own.name = string_copy(setlocale(LC_NUMERIC, NULL))))
        setlocale(LC_NUMERIC, "C");
    return own;
}

static void return_to_locale(struct own_locale own)
{
    if (own.name)
        setlocale(LC_NUMERIC, own.name);
    if (own.mode)
        _configthreadlocale(own.mode);
    free(own.name);
}

int string_format_list(char *buffer, size_t capacity, const char *format, va_list arguments)
{
    const struct own_locale own = leave_locale();
    const int length = vsnprintf(buffer, capacity, format, arguments);
    return_to_locale(own);
    return length;
}

bool string_to_real(const char *string, double *value)
{
    char *end = NULL;
    const struct own_locale own = leave_locale();
    *value = strtod(string, &end);
    const int error = errno;
    return_to_locale(own);
    errno = error;
    return end > string && *end == '\0';
}
