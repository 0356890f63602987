/* Spelling and parsing single values of any element type. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tune/job/npy_array.h"

bool type_parse(const char *name, size_t length, pgpu_type *type)
{
    for (*type = PGPU_BOOL; pgpu_type_name(*type); ++*type)
        if (strlen(pgpu_type_name(*type)) == length &&
            !strncmp(name, pgpu_type_name(*type), length))
            return true;
    return false;
}

void element_append(struct text *text, pgpu_type type, const void *data, size_t index)
{
    int digits = scalar_part_type(type) == PGPU_F64 ? 15 : 7;
    if (type_is_complex(type))
        text_append(text, "%.*Lg%+.*Lgj", digits, scalar_load(type, data, 2 * index), digits,
                    scalar_load(type, data, 2 * index + 1));
    else if (type_is_float(type))
        text_append(text, "%.*Lg", digits, scalar_load(type, data, index));
    else if (type_is_integer(type))
        scalar_append_integer(type, data, index, text);
    else
        text_append(text, "%.0Lf", scalar_load(type, data, index));
}

/* Returns false if a finite number is too large for the type, or so small that it becomes 0. */
static bool store_real(pgpu_type type, void *value, size_t part, double real)
{
    scalar_store(type, value, part, real);
    const long double stored = scalar_load(type, value, part);
    return !isfinite(real) || (isfinite(stored) && (stored == 0) == (real == 0));
}

/* Reads 1, 2j or 1+2j. */
static bool parse_complex(pgpu_type type, const char *text, void *value)
{
    char copy[160] = "";
    double real = 0;
    double imaginary = 0;
    const size_t length = strlen(text);
    bool is_read = parse_real(text, &real);
    if (!is_read && length > 1 && length <= sizeof copy && strchr("ij", text[length - 1])) {
        memcpy(copy, text, length - 1);
        char *last = copy + length - 2;
        while (last > copy && !(strchr("+-", *last) && !strchr("eEpP", last[-1])))
            last--;
        is_read = parse_real(last, &imaginary);
        *last = '\0';
        real = 0;
        is_read &= last == copy || parse_real(copy, &real);
    }
    return is_read && store_real(type, value, 0, real) && store_real(type, value, 1, imaginary);
}

static bool parse_integer(pgpu_type type, const char *text, void *value)
{
    uint64_t magnitude;
    bool negative = *text == '-';
    if (!parse_unsigned(text + (negative || *text == '+'), &magnitude))
        return false;
    bool is_signed = type >= PGPU_I8 && type <= PGPU_I64;
    uint64_t most =
        type == PGPU_BOOL ? 1 : UINT64_MAX >> (64 - 8 * pgpu_type_size(type) + is_signed);
    if (negative)
        most = is_signed ? most + 1 : 0;
    if (magnitude > most)
        return false;
    type_store_integer(type, (int64_t)(negative ? 0 - magnitude : magnitude), value);
    return true;
}

bool element_parse(pgpu_type type, const char *text, void *value)
{
    double real;
    if (type == PGPU_BOOL && (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0))
        text = strcasecmp(text, "true") == 0 ? "1" : "0";
    if (type_is_complex(type))
        return parse_complex(type, text, value);
    if (type_is_float(type))
        return parse_real(text, &real) && store_real(type, value, 0, real);
    return parse_integer(type, text, value);
}
