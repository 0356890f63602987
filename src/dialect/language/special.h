/* The maths functions of calls.h that the C library lacks. This is both C and C++, and whoever
 * includes it defines PGPU_DEV_SPECIAL as their linkage, and pgpu_dev_wide as the type to work in.
 */
#define PGPU_DEV_ROOT_OF_PI ((pgpu_dev_wide)1.772453850905516027298167483341145183L)

static pgpu_dev_wide pgpu_dev_scaled_erfc(pgpu_dev_wide x)
{
    const pgpu_dev_wide square = x * x;
    if (x < -27)
        return __builtin_inf();
    if (!(x > 25))
        return exp(square) * erfc(x) * (1 + fma(x, x, -square));
    pgpu_dev_wide sum = 1;
    for (int odd = 15; odd > 0; odd -= 2)
        sum = 1 - sum * odd / (2 * square);
    return sum / PGPU_DEV_ROOT_OF_PI / x;
}

/* Solves erfc(y) = x for 0 < x <= 1/2, by Newton's method on the logarithm. */
static pgpu_dev_wide pgpu_dev_invert_tail(pgpu_dev_wide x)
{
    pgpu_dev_wide y = sqrt(-log(x));
    for (int i = 0; i < 8; i++) {
        const pgpu_dev_wide scaled = pgpu_dev_scaled_erfc(y);
        y += (log(scaled) - log(x) - y * y) * scaled * PGPU_DEV_ROOT_OF_PI / 2;
    }
    return y;
}

PGPU_DEV_SPECIAL double pgpu_dev_erfinv(double x)
{
    if (!(fabs(x) < 1))
        return fabs(x) == 1 ? x * __builtin_inf() : __builtin_nan("");
    if (fabs(x) > 0.5)
        return copysign((double)pgpu_dev_invert_tail(1 - fabs(x)), x);
    pgpu_dev_wide y = x;
    for (int i = 0; x != 0 && i < 6; i++)
        y -= (erf(y) - x) * exp(y * y) * PGPU_DEV_ROOT_OF_PI / 2;
    return (double)y;
}

PGPU_DEV_SPECIAL double pgpu_dev_erfcinv(double x)
{
    return x > 0 && x < 0.5 ? (double)pgpu_dev_invert_tail(x) : pgpu_dev_erfinv(1 - x);
}

PGPU_DEV_SPECIAL double pgpu_dev_erfcx(double x)
{
    return (double)pgpu_dev_scaled_erfc(x);
}

/* The modified Bessel function of order 0 or 1, by its power series, whose terms have one sign. */
PGPU_DEV_SPECIAL double pgpu_dev_bessel_i(int order, double x)
{
    const double overflowing = 720;
    const pgpu_dev_wide half = fmax(fmin(x, overflowing), -overflowing) / 2;
    pgpu_dev_wide term = order == 0 ? 1 : half;
    pgpu_dev_wide sum = term;
    for (int i = 1; fabs(term) > fabs(sum) * 1e-20; i++)
        sum += term *= half * half / (i * (i + order));
    return isnan(x) ? x : (double)sum;
}
