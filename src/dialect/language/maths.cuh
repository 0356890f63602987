/* The C library's functions, and CUDA's additions. */
#pragma GCC system_header

/* Each has a form for double, one for float, and one that takes anything else as double. */
#define PGPU_DEV_OVERLOAD_1(name)                                \
    PGPU_DEV_INLINE auto name(float x) noexcept                  \
    {                                                            \
        return name##f(x);                                       \
    }                                                            \
    template <class X, class = decltype(X() % 1)> auto name(X x) \
    {                                                            \
        return name((double)x);                                  \
    }
#define PGPU_DEV_UNARY(name) PGPU_DEV_LIBRARY_1(float, double, name)
#ifdef PGPU_DEV_HOSTED
/* The system's <math.h> has what standard C++ has. */
#define PGPU_DEV_LIBRARY_1(Single, Double, name)
#define PGPU_DEV_BINARY(name)
#else
#define PGPU_DEV_LIBRARY_1(Single, Double, name) \
    extern "C" Single name##f(float) noexcept;   \
    extern "C" Double name(double) noexcept;     \
    PGPU_DEV_OVERLOAD_1(name)
#define PGPU_DEV_BINARY(name)                                                \
    extern "C" float name##f(float, float) noexcept;                         \
    extern "C" double name(double, double) noexcept;                         \
    PGPU_DEV_INLINE float name(float x, float y) noexcept                    \
    {                                                                        \
        return name##f(x, y);                                                \
    }                                                                        \
    template <class X, class Y, class = decltype((double)X() + (double)Y())> \
    PGPU_DEV_INLINE double name(X x, Y y)                                    \
    {                                                                        \
        return name((double)x, (double)y);                                   \
    }
#endif
#define PGPU_DEV_DERIVED(name, ...)        \
    PGPU_DEV_INLINE double name(double x)  \
    {                                      \
        return __VA_ARGS__;                \
    }                                      \
    PGPU_DEV_INLINE float name##f(float x) \
    {                                      \
        return (float)name((double)x);     \
    }                                      \
    PGPU_DEV_OVERLOAD_1(name)
/* For a function that a device may have of its own. */
#ifndef PGPU_DEV_BUILT_IN
#define PGPU_DEV_BUILT_IN PGPU_DEV_DERIVED
#endif

/* clang-format off */
PGPU_DEV_UNARY(acos) PGPU_DEV_UNARY(acosh) PGPU_DEV_UNARY(asin) PGPU_DEV_UNARY(asinh)
PGPU_DEV_UNARY(atan) PGPU_DEV_UNARY(atanh) PGPU_DEV_UNARY(cbrt) PGPU_DEV_UNARY(ceil)
PGPU_DEV_UNARY(cos) PGPU_DEV_UNARY(cosh) PGPU_DEV_UNARY(erf) PGPU_DEV_UNARY(erfc)
PGPU_DEV_UNARY(exp) PGPU_DEV_UNARY(exp10) PGPU_DEV_UNARY(exp2) PGPU_DEV_UNARY(expm1)
PGPU_DEV_UNARY(fabs) PGPU_DEV_UNARY(floor) PGPU_DEV_UNARY(lgamma) PGPU_DEV_UNARY(log)
PGPU_DEV_UNARY(log10) PGPU_DEV_UNARY(log1p) PGPU_DEV_UNARY(log2) PGPU_DEV_UNARY(logb)
PGPU_DEV_UNARY(nearbyint) PGPU_DEV_UNARY(rint) PGPU_DEV_UNARY(round) PGPU_DEV_UNARY(sin)
PGPU_DEV_UNARY(sinh) PGPU_DEV_UNARY(sqrt) PGPU_DEV_UNARY(tan) PGPU_DEV_UNARY(tanh)
PGPU_DEV_UNARY(tgamma) PGPU_DEV_UNARY(trunc)
PGPU_DEV_UNARY(j0) PGPU_DEV_UNARY(j1) PGPU_DEV_UNARY(y0) PGPU_DEV_UNARY(y1)
PGPU_DEV_LIBRARY_1(int, int, ilogb)
PGPU_DEV_LIBRARY_1(long, long, lrint) PGPU_DEV_LIBRARY_1(long long, long long, llrint)
PGPU_DEV_LIBRARY_1(long, long, lround) PGPU_DEV_LIBRARY_1(long long, long long, llround)
PGPU_DEV_BINARY(atan2) PGPU_DEV_BINARY(copysign) PGPU_DEV_BINARY(fdim) PGPU_DEV_BINARY(fmax)
PGPU_DEV_BINARY(fmin) PGPU_DEV_BINARY(fmod) PGPU_DEV_BINARY(hypot) PGPU_DEV_BINARY(nextafter)
PGPU_DEV_BINARY(pow) PGPU_DEV_BINARY(remainder)

/* Newer C libraries declare some of CUDA's additions too. */
#ifdef PGPU_DEV_HOSTED
PGPU_DEV_OVERLOAD_1(exp10)
#define rsqrt pgpu_dev_rsqrt
#define rsqrtf pgpu_dev_rsqrtf
#define sinpi pgpu_dev_sinpi
#define sinpif pgpu_dev_sinpif
#define cospi pgpu_dev_cospi
#define cospif pgpu_dev_cospif
#endif

PGPU_DEV_BUILT_IN(rsqrt, 1 / sqrt(x))
PGPU_DEV_DERIVED(rcbrt, 1 / cbrt(x))
PGPU_DEV_DERIVED(normcdf, erfc(-x * 0.70710678118654752) / 2)
PGPU_DEV_DERIVED(erfinv, pgpu_dev_erfinv(x))
PGPU_DEV_DERIVED(erfcinv, pgpu_dev_erfcinv(x))
PGPU_DEV_DERIVED(erfcx, pgpu_dev_erfcx(x))
PGPU_DEV_DERIVED(normcdfinv, 0 - erfcinv(2 * x) * 1.41421356237309505)
PGPU_DEV_DERIVED(cyl_bessel_i0, pgpu_dev_bessel_i(0, x))
PGPU_DEV_DERIVED(cyl_bessel_i1, pgpu_dev_bessel_i(1, x))
PGPU_DEV_BUILT_IN(sinpi, x == trunc(x) ? 0 * x
                                       : copysign(sin(fabs(remainder(x, 1.0)) * 3.14159265358979324),
                                                  remainder(x, 2.0)))
PGPU_DEV_BUILT_IN(cospi, sinpi(0.5 - fabs(remainder(x, 2.0))))

#define PGPU_DEV_SINCOSPI(T, name)                                                                \
    PGPU_DEV_DEFINE(void, name, (T x, T *s, T *c), (void)(*s = sinpi(x), *c = cospi(x)))
PGPU_DEV_SINCOSPI(double, sincospi) PGPU_DEV_SINCOSPI(float, sincospi)
PGPU_DEV_SINCOSPI(float, sincospif)
PGPU_DEV_DEFINE(float, pow, (float x, int n), (float)pow((double)x, (double)n))
PGPU_DEV_DEFINE(double, pow, (double x, int n), pow(x, (double)n))

#define PGPU_DEV_BOTH(T, f, name_f)                                                               \
    PGPU_DEV_DEFINE(T, fma##name_f, (T x, T y, T z), __builtin_fma##f(x, y, z))                   \
    PGPU_DEV_DEFINE(T, ldexp##name_f, (T x, int n), __builtin_ldexp##f(x, n))                     \
    PGPU_DEV_DEFINE(T, scalbn##name_f, (T x, int n), __builtin_ldexp##f(x, n))                    \
    PGPU_DEV_DEFINE(T, scalbln##name_f, (T x, long n), __builtin_scalbln##f(x, n))                \
    PGPU_DEV_DEFINE(T, jn##name_f, (int n, T x), n < 0 ? __builtin_nan("") : __builtin_jn(n, x))  \
    PGPU_DEV_DEFINE(T, yn##name_f, (int n, T x), n < 0 ? __builtin_nan("") : __builtin_yn(n, x))  \
    PGPU_DEV_DEFINE(void, sincos##name_f, (T x, T *s, T *c), (void)(*s = sin(x), *c = cos(x)))    \
    PGPU_DEV_DEFINE(T, modf##name_f, (T x, T *whole),                                             \
                    (*whole = trunc(x), copysign(x == trunc(x) ? 0 : x - trunc(x), x)))           \
    PGPU_DEV_INLINE T remquo##name_f(T x, T y, int *quotient)                                     \
    { int own; const T rest = __builtin_remquo##f(x, y, &own); *quotient = own; return rest; }    \
    PGPU_DEV_DEFINE(T, frexp##name_f, (T x, int *n),                                              \
                    __builtin_ldexp##f(x, -(*n = x != 0 && x - x == 0 ? ilogb(x) + 1 : 0)))
#ifdef PGPU_DEV_HOSTED
PGPU_DEV_DEFINE(void, sincos, (float x, float *s, float *c), (void)(*s = sin(x), *c = cos(x)))
#else
PGPU_DEV_BOTH(double, , )
PGPU_DEV_BOTH(float, f, )
PGPU_DEV_BOTH(float, f, f)

#define PGPU_DEV_REAL(T)                                                                          \
    PGPU_DEV_DEFINE(bool, isnan, (T x), __builtin_isnan(x))                                       \
    PGPU_DEV_DEFINE(bool, isinf, (T x), __builtin_isinf(x))                                       \
    PGPU_DEV_DEFINE(bool, isfinite, (T x), __builtin_isfinite(x))                                 \
    PGPU_DEV_DEFINE(bool, signbit, (T x), __builtin_signbit(x))                                   \
    PGPU_DEV_DEFINE(T, abs, (T x), fabs(x))
PGPU_DEV_REAL(float)
PGPU_DEV_REAL(double)

#define PGPU_DEV_ABS(T, name) PGPU_DEV_DEFINE(T, name, (T x), x < 0 ? -x : x)
PGPU_DEV_ABS(int, abs) PGPU_DEV_ABS(long, abs) PGPU_DEV_ABS(long long, abs)
PGPU_DEV_ABS(long, labs) PGPU_DEV_ABS(long long, llabs)
PGPU_DEV_DEFINE(float, nanf, (const char *), __builtin_nanf(""))
PGPU_DEV_DEFINE(double, nan, (const char *), __builtin_nan(""))
#endif

#define PGPU_DEV_REAL_ORDER(T, X, Y)                                                              \
    PGPU_DEV_DEFINE(T, min, (X x, Y y), fmin((T)x, (T)y))                                         \
    PGPU_DEV_DEFINE(T, max, (X x, Y y), fmax((T)x, (T)y))
PGPU_DEV_REAL_ORDER(float, float, float) PGPU_DEV_REAL_ORDER(double, double, double)
PGPU_DEV_REAL_ORDER(double, float, double) PGPU_DEV_REAL_ORDER(double, double, float)

#define PGPU_DEV_ORDER(T, X, Y)                                                                   \
    PGPU_DEV_DEFINE(T, min, (X x, Y y), (T)x < (T)y ? x : y)                                      \
    PGPU_DEV_DEFINE(T, max, (X x, Y y), (T)x > (T)y ? x : y)
#define PGPU_DEV_INTEGER(T)                                                                       \
    PGPU_DEV_ORDER(T, T, T) PGPU_DEV_ORDER(unsigned T, unsigned T, unsigned T)                    \
    PGPU_DEV_ORDER(unsigned T, T, unsigned T) PGPU_DEV_ORDER(unsigned T, unsigned T, T)
PGPU_DEV_INTEGER(int) PGPU_DEV_INTEGER(long) PGPU_DEV_INTEGER(long long)
PGPU_DEV_DEFINE(unsigned, umin, (unsigned x, unsigned y), min(x, y))
PGPU_DEV_DEFINE(unsigned, umax, (unsigned x, unsigned y), max(x, y))
PGPU_DEV_DEFINE(long long, llmin, (long long x, long long y), min(x, y))
PGPU_DEV_DEFINE(long long, llmax, (long long x, long long y), max(x, y))
PGPU_DEV_DEFINE(pgpu_dev_word, ullmin, (pgpu_dev_word x, pgpu_dev_word y), min(x, y))
PGPU_DEV_DEFINE(pgpu_dev_word, ullmax, (pgpu_dev_word x, pgpu_dev_word y), max(x, y))
PGPU_DEV_DEFINE(float, fdividef, (float x, float y), x / y)

/* The length of a vector, in a type whose range is wide enough. */
#define PGPU_DEV_LENGTH_3(x, y, z) __builtin_hypotl(__builtin_hypotl(x, y), z)
#define PGPU_DEV_LENGTH_4(x, y, z, w) __builtin_hypotl(PGPU_DEV_LENGTH_3(x, y, z), w)
template <class T> PGPU_DEV_INLINE long double pgpu_dev_length(int count, const T *values)
{
    long double length = 0;
    for (int i = 0; i < count; i++)
        length = __builtin_hypotl(length, values[i]);
    return length;
}
#define PGPU_DEV_NORMS(T, f)                                                                      \
    PGPU_DEV_DEFINE(T, rhypot##f, (T x, T y), 1 / __builtin_hypotl(x, y))                         \
    PGPU_DEV_DEFINE(T, norm3d##f, (T x, T y, T z), PGPU_DEV_LENGTH_3(x, y, z))                    \
    PGPU_DEV_DEFINE(T, rnorm3d##f, (T x, T y, T z), 1 / PGPU_DEV_LENGTH_3(x, y, z))               \
    PGPU_DEV_DEFINE(T, norm4d##f, (T x, T y, T z, T w), PGPU_DEV_LENGTH_4(x, y, z, w))            \
    PGPU_DEV_DEFINE(T, rnorm4d##f, (T x, T y, T z, T w), 1 / PGPU_DEV_LENGTH_4(x, y, z, w))       \
    PGPU_DEV_DEFINE(T, norm##f, (int n, const T *values), pgpu_dev_length(n, values))             \
    PGPU_DEV_DEFINE(T, rnorm##f, (int n, const T *values), 1 / pgpu_dev_length(n, values))
PGPU_DEV_NORMS(float, f)
PGPU_DEV_NORMS(double, )
/* clang-format on */
