/* Turns the records of a kernel's printf into its text. A kernel can write anything over them, so
 * the C library gets only conversions that were put together here. */
#include <stdio.h>
#include <stdlib.h>

#include "backend_spirv/spirv_backend.h"

enum {
    MAX_WIDTH = 1 << 16
};

struct records {
    const char *at, *end;
    unsigned arguments; /* that are left in this record */
};

struct value {
    long long integer;
    double real;
    const char *string;
};

static const char *take_string(struct records *records)
{
    const char *start = records->at;
    const char *end = memchr(start, '\0', (size_t)(records->end - start));
    records->at = end ? end + 1 : records->end;
    return end ? start : "";
}

static unsigned take_byte(struct records *records)
{
    return records->at < records->end ? (unsigned char)*records->at++ : 0;
}

static struct value take_value(struct records *records)
{
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } value = {0};
    if (records->arguments == 0)
        return (struct value){.string = "(null)"};
    records->arguments--;
    const unsigned tag = take_byte(records);
    if (tag == PGPU_SPIRV_STRING)
        return (struct value){.string = take_string(records)};
    for (unsigned shift = 0; shift < 64; shift += 8)
        value.bits |= (uint64_t)take_byte(records) << shift;
    return (struct value){(long long)value.bits,
                          tag == PGPU_SPIRV_FLOAT ? value.narrow : value.wide, "(null)"};
}

/* Reads a width or a precision. */
static int take_figure(const char **format, struct records *records)
{
    char *end = (char *)*format + (**format == '*');
    const long long figure = **format == '*'                      ? (int)take_value(records).integer
                             : **format >= '0' && **format <= '9' ? strtoll(*format, &end, 10)
                                                                  : 0;
    *format = end;
    return figure > MAX_WIDTH ? MAX_WIDTH : figure < -MAX_WIDTH ? -MAX_WIDTH : (int)figure;
}

static long long narrow(long long integer, const char *size, bool is_signed)
{
    const unsigned bits = string_starts_with(size, "hh") ? 8
                          : *size == 'h'                 ? 16
                          : strchr("lzjt", *size)        ? 64
                                                         : 32;
    const uint64_t sign = 1ULL << (bits - 1);
    const uint64_t low = (uint64_t)integer & (sign | (sign - 1));
    return (long long)(is_signed ? (low ^ sign) - sign : low);
}

/* `format` is just past a '%'. Returns the end of the conversion. */
static const char *append_conversion(const char *format, struct records *records, struct text *text)
{
    char pattern[16] = "%";
    const char *start = format - 1;
    for (size_t count = 1; *format && strchr("-+ #0", *format); format++)
        if (!strchr(pattern, *format))
            pattern[count++] = *format;
    const int width = take_figure(&format, records);
    const bool has_precision = *format == '.';
    format += has_precision;
    const int precision = has_precision ? take_figure(&format, records) : -1;
    const char *size = format;
    format += strspn(format, "hlzjt");
    if (!*format || !strchr("diouxXaAeEfFgGcsp", *format)) {
        text_append_bytes(text, start, *format == '%' ? 1 : (size_t)(format - start));
        return format + (*format == '%');
    }
    const struct value value = take_value(records);
    const bool is_integer = strchr("diouxX", *format);
    (void)snprintf(pattern + strlen(pattern), sizeof pattern - strlen(pattern), "*.*%s%c",
                   is_integer ? "ll" : "", *format);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    if (is_integer)
        text_append(text, pattern, width, precision,
                    narrow(value.integer, size, *format == 'd' || *format == 'i'));
    else if (*format == 's')
        text_append(text, pattern, width, precision, value.string);
    else if (*format == 'c')
        text_append(text, pattern, width, -1, (int)value.integer);
    else if (*format == 'p')
        text_append(text, pattern, width, -1,
                    (void *)(uintptr_t)value.integer); /* NOLINT(*-int-to-ptr) */
    else
        text_append(text, pattern, width, precision, value.real);
#pragma GCC diagnostic pop
    return format + 1;
}

void spirv_format_records(const char *bytes, size_t size, struct text *text)
{
    for (struct records records = {bytes, bytes + size, 0}; records.at < records.end;) {
        const char *format = take_string(&records);
        records.arguments = take_byte(&records);
        while (*format) {
            const size_t length = strcspn(format, "%");
            text_append_bytes(text, format, length);
            format = format[length] ? append_conversion(format + length + 1, &records, text)
                                    : format + length;
        }
        while (records.arguments > 0)
            take_value(&records);
    }
}
