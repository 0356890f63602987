/* Scalar arguments: which types hold a value, and converting it. */
#include "launch/numbers.h"

#include <math.h>
#include <string.h>

#include "base/scalars.h"
#include "launch/launches.h"

const struct number_facts number_facts[] = {
    [PGPU_BOOL] = {NUMBER_BOOL, 1, 0},     [PGPU_I8] = {NUMBER_INTEGER, 7, 0},
    [PGPU_I16] = {NUMBER_INTEGER, 15, 0},  [PGPU_I32] = {NUMBER_INTEGER, 31, 0},
    [PGPU_I64] = {NUMBER_INTEGER, 63, 0},  [PGPU_U8] = {NUMBER_INTEGER, 8, 0},
    [PGPU_U16] = {NUMBER_INTEGER, 16, 0},  [PGPU_U32] = {NUMBER_INTEGER, 32, 0},
    [PGPU_U64] = {NUMBER_INTEGER, 64, 0},  [PGPU_F16] = {NUMBER_REAL, 11, 5},
    [PGPU_BF16] = {NUMBER_REAL, 8, 8},     [PGPU_F32] = {NUMBER_REAL, 24, 8},
    [PGPU_F64] = {NUMBER_REAL, 53, 11},    [PGPU_C64] = {NUMBER_COMPLEX, 24, 8},
    [PGPU_C128] = {NUMBER_COMPLEX, 53, 11}};

const void *value_bytes(const pgpu_argument *argument)
{
    const pgpu_array *array = &argument->array;
    if (!array->host && array->dimensions == 0)
        return element_size_of(array) <= sizeof argument->value ? argument->value : NULL;
    const bool one = array->dimensions == 0 || (array->dimensions == 1 && array->shape[0] == 1);
    return one && array->host && !array->buffer ? (const char *)array->host + array->offset : NULL;
}

union scalar {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    float f32[2];
    double f64[2];
};

static union scalar load(const pgpu_argument *argument)
{
    union scalar scalar = {.f64 = {0, 0}};
    memcpy(&scalar, value_bytes(argument), pgpu_type_size(argument->array.type));
    return scalar;
}

static long double real_of(const union scalar *scalar, pgpu_type type, size_t part)
{
    if (part > 0 && !type_is_complex(type))
        return 0;
    return type == PGPU_BOOL ? type_load_integer(type, scalar) : scalar_load(type, scalar, part);
}

/* Rounding may lose digits, but may not turn a number into an infinity or a zero. */
static bool real_fits(double real, pgpu_type to)
{
    /* The open range of magnitudes that round to neither zero nor infinity. */
    static const double ranges[][2] = {[PGPU_F16] = {0x1p-25, 0x1.ffep15},
                                       [PGPU_BF16] = {0x1p-134, 0x1.ffp127},
                                       [PGPU_F32] = {0x1p-150, 0x1.ffffffp127}};
    return !isfinite(real) || real == 0 ||
           (fabs(real) > ranges[to][0] && fabs(real) < ranges[to][1]);
}

static unsigned integers_that_hold(int64_t value, bool negative)
{
    const uint64_t size = (uint64_t)(negative ? ~value : value);
    unsigned fits = 0;
    for (pgpu_type to = PGPU_I8; to <= PGPU_U64; to++)
        if ((type_is_signed(to) || !negative) && size >> 1 >> (number_facts[to].digits - 1) == 0)
            fits |= 1U << to;
    return fits;
}

uint16_t value_fits(const pgpu_argument *argument)
{
    const pgpu_type type = argument->array.type;
    if (argument->kind != PGPU_ARGUMENT_VALUE || type == PGPU_UNTYPED || argument->array.lanes > 1)
        return 0;
    const union scalar scalar = load(argument);
    const double parts[] = {(double)real_of(&scalar, type, 0), (double)real_of(&scalar, type, 1)};
    unsigned fits = 1U << PGPU_F64 | 1U << PGPU_C128;
    if (number_facts[type].kind <= NUMBER_INTEGER)
        fits |= integers_that_hold(type_load_integer(type, &scalar), parts[0] < 0);
    for (pgpu_type to = PGPU_F16; to <= PGPU_F32; to++)
        if (real_fits(parts[0], to) && real_fits(parts[1], to))
            fits |= 1U << to | (to == PGPU_F32 ? 1U << PGPU_C64 : 0);
    return (uint16_t)fits;
}

void value_convert(const pgpu_argument *argument, pgpu_type type, void *to)
{
    const pgpu_type from = argument->array.type;
    const union scalar given = load(argument);
    if (type_is_integer(from) && type_is_integer(type)) {
        type_store_integer(type, type_load_integer(from, &given), to);
        return;
    }
    union scalar made = {.f64 = {0, 0}};
    for (size_t part = 0; part < (type_is_complex(type) ? 2 : 1); part++) {
        const long double real = real_of(&given, from, part);
        scalar_store(type, &made, part, isnan(real) ? NAN : real);
    }
    memcpy(to, &made, type_size(type));
}

bool value_adapt(const pgpu_argument *argument, pgpu_type type, void *to)
{
    const pgpu_type from = argument->array.type;
    if (!type_facts(from) || !type_facts(type) || argument->array.lanes > 1 ||
        !value_bytes(argument))
        return false;
    const union scalar given = load(argument);
    /* Most calls need one of these two conversions. */
    if (from == PGPU_I64 && type == PGPU_I32) {
        memcpy(to, &(int32_t){(int32_t)given.i64}, sizeof(int32_t));
        return given.i64 == (int32_t)given.i64;
    }
    if (from == PGPU_F64 && type == PGPU_F32 && real_fits(given.f64[0], type)) {
        memcpy(to, &(float){(float)given.f64[0]}, sizeof(float));
        return true;
    }
    if (from == PGPU_UNTYPED || number_facts[type].kind < number_facts[from].kind ||
        (from != type && !(value_fits(argument) >> type & 1)))
        return false;
    value_convert(argument, type, to);
    return true;
}

void value_describe(const pgpu_argument *argument, struct text *text)
{
    const union scalar scalar = load(argument);
    const pgpu_type type = argument->array.type;
    if (type_is_integer(type))
        scalar_append_integer(type, &scalar, 0, text);
    else
        text_append(text, "%.9Lg", real_of(&scalar, type, 0));
}
