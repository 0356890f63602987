/* Loads and stores of one scalar of any element type, including f16 and bf16. */
#include "base/scalars.h"

#include <inttypes.h>
#include <math.h>

/* f16 and bf16 differ only in how many of their 15 bits are fraction. */
static int half_fraction_bits(pgpu_type type)
{
    return type == PGPU_F16 ? 10 : 7;
}

static double half_widen(pgpu_type type, uint16_t bits)
{
    const int fraction = half_fraction_bits(type);
    int top = 0x7FFF >> fraction;
    int exponent = (bits & 0x7FFF) >> fraction;
    int digits = bits & ((1 << fraction) - 1);
    double magnitude = digits ? NAN : INFINITY;
    if (exponent < top)
        magnitude = ldexp(exponent ? digits + (1 << fraction) : digits,
                          (exponent ? exponent : 1) - top / 2 - fraction);
    return bits >> 15 ? -magnitude : magnitude;
}

static uint16_t half_narrow(pgpu_type type, double value)
{
    const int fraction = half_fraction_bits(type);
    int top = 0x7FFF >> fraction;
    int infinity = top << fraction;
    int bits = isnan(value) ? 0x7FFF : infinity;
    if (isfinite(value)) {
        int exponent = value != 0 ? ilogb(value) + top / 2 : 1;
        exponent = exponent > 1 ? exponent : 1;
        /* Rounding up may carry into the exponent, which gives the correct result. */
        int digits = (int)nearbyint(ldexp(fabs(value), top / 2 + fraction - exponent));
        bits = ((exponent - 1) << fraction) + digits;
        bits = bits < infinity ? bits : infinity;
    }
    return (uint16_t)(signbit(value) ? bits | 0x8000 : bits);
}

#define NATIVE_TYPES(X)   \
    X(PGPU_I8, int8_t)    \
    X(PGPU_I16, int16_t)  \
    X(PGPU_I32, int32_t)  \
    X(PGPU_I64, int64_t)  \
    X(PGPU_U16, uint16_t) \
    X(PGPU_U32, uint32_t) \
    X(PGPU_U64, uint64_t) \
    X(PGPU_F32, float)    \
    X(PGPU_F64, double)

pgpu_type scalar_part_type(pgpu_type type)
{
    if (type_is_complex(type))
        return type == PGPU_C64 ? PGPU_F32 : PGPU_F64;
    return type;
}

long double scalar_load(pgpu_type type, const void *data, size_t part)
{
    switch (scalar_part_type(type)) {
#define LOAD(constant, c_type) \
    case constant:             \
        return (long double)((const c_type *)data)[part];
        NATIVE_TYPES(LOAD)
    case PGPU_F16:
    case PGPU_BF16:
        return half_widen(type, ((const uint16_t *)data)[part]);
    default:
        return ((const uint8_t *)data)[part];
    }
}

void scalar_store(pgpu_type type, void *data, size_t part, long double value)
{
    switch (scalar_part_type(type)) {
#define STORE(constant, c_type)                 \
    case constant:                              \
        ((c_type *)data)[part] = (c_type)value; \
        break;
        NATIVE_TYPES(STORE)
    case PGPU_F16:
    case PGPU_BF16:
        ((uint16_t *)data)[part] = half_narrow(type, (double)value);
        break;
    default:
        ((uint8_t *)data)[part] = (uint8_t)value;
    }
}

void scalar_append_integer(pgpu_type type, const void *data, size_t index, struct text *text)
{
    const int64_t value = type_load_integer(type, (const char *)data + index * type_size(type));
    if (type_is_signed(type))
        text_append(text, "%" PRId64, value);
    else
        text_append_number(text, (uint64_t)value);
}
