/* The two floats of 16 bits, to and from double. */
#ifndef BASE_HALF_H
#define BASE_HALF_H

#include <math.h>

#include <polygpu/array.h>

/* f16 and bf16 differ only in how many of their 15 bits are fraction. */
static inline int half_fraction_bits(pgpu_type type)
{
    return type == PGPU_F16 ? 10 : 7;
}

static inline double half_widen(pgpu_type type, uint16_t bits)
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

static inline uint16_t half_narrow(pgpu_type type, double value)
{
    const int fraction = half_fraction_bits(type);
    int top = 0x7FFF >> fraction;
    int infinity = top << fraction;
    int bits = isnan(value) ? 0x7FFF : infinity;
    if (isfinite(value)) {
        int exponent = value != 0 ? ilogb(value) + top / 2 : 1;
        exponent = exponent > 1 ? exponent : 1;
        /* Rounding up may carry into the exponent, which is just what is wanted. */
        int digits = (int)nearbyint(ldexp(fabs(value), top / 2 + fraction - exponent));
        bits = ((exponent - 1) << fraction) + digits;
        bits = bits < infinity ? bits : infinity;
    }
    return (uint16_t)(signbit(value) ? bits | 0x8000 : bits);
}

#endif
