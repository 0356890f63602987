/* The maths that the C library lacks, and arithmetic in a given rounding mode. */
#include <fenv.h>
#include <math.h>

#include "simulator/worker/worker.h"

#define ROOT_OF_PI 1.772453850905516027298167483341145183L

static const int modes[] = {[pgpu_sim_rn] = FE_TONEAREST,
                            [pgpu_sim_rz] = FE_TOWARDZERO,
                            [pgpu_sim_ru] = FE_UPWARD,
                            [pgpu_sim_rd] = FE_DOWNWARD};

/* The volatile variables keep the arithmetic between the two changes of mode. */
#define DEFINE_ROUND(T, f)                                                           \
    T pgpu_sim_round_##T(int arithmetic, int rounding, T x, T y, T z)                \
    {                                                                                \
        const volatile T first = x;                                                  \
        fesetround(modes[rounding]);                                                 \
        const volatile T result = arithmetic == PGPU_SIM_FMA   ? fma##f(first, y, z) \
                                  : arithmetic == PGPU_SIM_ADD ? first + y           \
                                  : arithmetic == PGPU_SIM_MUL ? first * y           \
                                  : arithmetic == PGPU_SIM_DIV ? first / y           \
                                                               : sqrt##f(first);     \
        fesetround(FE_TONEAREST);                                                    \
        return result;                                                               \
    }
DEFINE_ROUND(double, )
DEFINE_ROUND(float, f)

double pgpu_sim_round_to(long double x, int digits, int exponent_bits, int rounding)
{
    if (x == 0 || !isfinite(x))
        return (double)x;
    const int bias = (1 << (exponent_bits - 1)) - 1;
    const int last_bit = (ilogbl(x) > 1 - bias ? ilogbl(x) : 1 - bias) - digits + 1;
    const bool is_outward = rounding == (x > 0 ? pgpu_sim_ru : pgpu_sim_rd);
    const long double steps = ldexpl(fabsl(x), -last_bit);
    const long double largest = ldexpl(2 - ldexpl(1, 1 - digits), bias);
    long double size = ldexpl(rounding == pgpu_sim_rn ? rintl(steps)
                              : is_outward            ? ceill(steps)
                                                      : floorl(steps),
                              last_bit);
    if (size > largest)
        size = rounding == pgpu_sim_rn || is_outward ? INFINITY : largest;
    return (double)copysignl(size, x);
}

/* Solves erfc(y) = x for 0 < x <= 1/2, by Newton's method on the logarithm. */
static long double invert_tail(long double x)
{
    long double y = sqrtl(-logl(x));
    for (int i = 0; i < 8; i++)
        y += logl(erfcl(y) / x) * erfcl(y) * expl(y * y) * ROOT_OF_PI / 2;
    return y;
}

double pgpu_sim_erfinv(double x)
{
    if (!(fabs(x) < 1))
        return fabs(x) == 1 ? x * INFINITY : NAN;
    if (fabs(x) > 0.5)
        return copysign((double)invert_tail(1 - fabs(x)), x);
    long double y = x;
    for (int i = 0; x != 0 && i < 6; i++)
        y -= (erfl(y) - x) * expl(y * y) * ROOT_OF_PI / 2;
    return (double)y;
}

double pgpu_sim_erfcinv(double x)
{
    return x > 0 && x < 0.5 ? (double)invert_tail(x) : pgpu_sim_erfinv(1 - x);
}

double pgpu_sim_erfcx(double x)
{
    const long double square = (long double)x * x;
    if (!(x > 50))
        return (double)(expl(square) * erfcl(x));
    long double sum = 1;
    for (int odd = 15; odd > 0; odd -= 2)
        sum = 1 - sum * odd / (2 * square);
    return (double)(sum / (x * ROOT_OF_PI));
}

/* The modified Bessel function of order 0 or 1, by its power series, whose terms have one sign. */
double pgpu_sim_bessel_i(int order, double x)
{
    const double overflowing = 720;
    const long double half = fmax(fmin(x, overflowing), -overflowing) / 2;
    long double term = order == 0 ? 1 : half;
    long double sum = term;
    for (int i = 1; fabsl(term) > fabsl(sum) * 1e-20L; i++)
        sum += term *= half * half / (i * (i + order));
    return isnan(x) ? x : (double)sum;
}
