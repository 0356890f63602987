/* The C library's functions, which are at least as exact as a GPU's, and CUDA's additions. */
#pragma GCC system_header

/* Each has a form for double, one for float, and one that takes anything else as double. */
#define PGPU_SIM_OVERLOAD_1(name)                                \
    PGPU_SIM_INLINE auto name(float x) noexcept                  \
    {                                                            \
        return name##f(x);                                       \
    }                                                            \
    template <class X, class = decltype(X() % 1)> auto name(X x) \
    {                                                            \
        return name((double)x);                                  \
    }
#define PGPU_SIM_UNARY(name) PGPU_SIM_LIBRARY_1(float, double, name)
#ifdef PGPU_SIM_HOSTED
/* The system's <math.h> has what standard C++ has. */
#define PGPU_SIM_LIBRARY_1(Single, Double, name)
#define PGPU_SIM_BINARY(name)
#else
#define PGPU_SIM_LIBRARY_1(Single, Double, name) \
    extern "C" Single name##f(float) noexcept;   \
    extern "C" Double name(double) noexcept;     \
    PGPU_SIM_OVERLOAD_1(name)
#define PGPU_SIM_BINARY(name)                                                \
    extern "C" float name##f(float, float) noexcept;                         \
    extern "C" double name(double, double) noexcept;                         \
    PGPU_SIM_INLINE float name(float x, float y) noexcept                    \
    {                                                                        \
        return name##f(x, y);                                                \
    }                                                                        \
    template <class X, class Y, class = decltype((double)X() + (double)Y())> \
    PGPU_SIM_INLINE double name(X x, Y y)                                    \
    {                                                                        \
        return name((double)x, (double)y);                                   \
    }
#endif
#define PGPU_SIM_DERIVED(name, ...)        \
    PGPU_SIM_INLINE double name(double x)  \
    {                                      \
        return __VA_ARGS__;                \
    }                                      \
    PGPU_SIM_INLINE float name##f(float x) \
    {                                      \
        return (float)name((double)x);     \
    }                                      \
    PGPU_SIM_OVERLOAD_1(name)
/* Defines a function that gives one expression. */
#define PGPU_SIM_DEFINE(Result, name, parameters, ...) \
    PGPU_SIM_INLINE Result name parameters             \
    {                                                  \
        return __VA_ARGS__;                            \
    }

/* clang-format off */
PGPU_SIM_UNARY(acos) PGPU_SIM_UNARY(acosh) PGPU_SIM_UNARY(asin) PGPU_SIM_UNARY(asinh)
PGPU_SIM_UNARY(atan) PGPU_SIM_UNARY(atanh) PGPU_SIM_UNARY(cbrt) PGPU_SIM_UNARY(ceil)
PGPU_SIM_UNARY(cos) PGPU_SIM_UNARY(cosh) PGPU_SIM_UNARY(erf) PGPU_SIM_UNARY(erfc)
PGPU_SIM_UNARY(exp) PGPU_SIM_UNARY(exp10) PGPU_SIM_UNARY(exp2) PGPU_SIM_UNARY(expm1)
PGPU_SIM_UNARY(fabs) PGPU_SIM_UNARY(floor) PGPU_SIM_UNARY(lgamma) PGPU_SIM_UNARY(log)
PGPU_SIM_UNARY(log10) PGPU_SIM_UNARY(log1p) PGPU_SIM_UNARY(log2) PGPU_SIM_UNARY(logb)
PGPU_SIM_UNARY(nearbyint) PGPU_SIM_UNARY(rint) PGPU_SIM_UNARY(round) PGPU_SIM_UNARY(sin)
PGPU_SIM_UNARY(sinh) PGPU_SIM_UNARY(sqrt) PGPU_SIM_UNARY(tan) PGPU_SIM_UNARY(tanh)
PGPU_SIM_UNARY(tgamma) PGPU_SIM_UNARY(trunc)
PGPU_SIM_UNARY(j0) PGPU_SIM_UNARY(j1) PGPU_SIM_UNARY(y0) PGPU_SIM_UNARY(y1)
PGPU_SIM_LIBRARY_1(int, int, ilogb)
PGPU_SIM_LIBRARY_1(long, long, lrint) PGPU_SIM_LIBRARY_1(long long, long long, llrint)
PGPU_SIM_LIBRARY_1(long, long, lround) PGPU_SIM_LIBRARY_1(long long, long long, llround)
PGPU_SIM_BINARY(atan2) PGPU_SIM_BINARY(copysign) PGPU_SIM_BINARY(fdim) PGPU_SIM_BINARY(fmax)
PGPU_SIM_BINARY(fmin) PGPU_SIM_BINARY(fmod) PGPU_SIM_BINARY(hypot) PGPU_SIM_BINARY(nextafter)
PGPU_SIM_BINARY(pow) PGPU_SIM_BINARY(remainder)

/* Newer C libraries declare some of CUDA's additions too. */
#ifdef PGPU_SIM_HOSTED
PGPU_SIM_OVERLOAD_1(exp10)
#define rsqrt pgpu_sim_rsqrt
#define rsqrtf pgpu_sim_rsqrtf
#define sinpi pgpu_sim_sinpi
#define sinpif pgpu_sim_sinpif
#define cospi pgpu_sim_cospi
#define cospif pgpu_sim_cospif
#endif

PGPU_SIM_DERIVED(rsqrt, 1 / sqrt(x))
PGPU_SIM_DERIVED(rcbrt, 1 / cbrt(x))
PGPU_SIM_DERIVED(normcdf, erfc(-x * 0.70710678118654752) / 2)
PGPU_SIM_DERIVED(erfinv, pgpu_sim_erfinv(x))
PGPU_SIM_DERIVED(erfcinv, pgpu_sim_erfcinv(x))
PGPU_SIM_DERIVED(erfcx, pgpu_sim_erfcx(x))
PGPU_SIM_DERIVED(normcdfinv, 0 - erfcinv(2 * x) * 1.41421356237309505)
PGPU_SIM_DERIVED(cyl_bessel_i0, pgpu_sim_bessel_i(0, x))
PGPU_SIM_DERIVED(cyl_bessel_i1, pgpu_sim_bessel_i(1, x))
PGPU_SIM_DERIVED(sinpi, x == trunc(x) ? 0 * x
                                      : copysign(sin(fabs(remainder(x, 1.0)) * 3.14159265358979324),
                                                 remainder(x, 2.0)))
PGPU_SIM_DERIVED(cospi, sinpi(0.5 - fabs(remainder(x, 2.0))))

#define PGPU_SIM_SINCOSPI(T, name)                                                                \
    PGPU_SIM_DEFINE(void, name, (T x, T *s, T *c), (void)(*s = sinpi(x), *c = cospi(x)))
PGPU_SIM_SINCOSPI(double, sincospi) PGPU_SIM_SINCOSPI(float, sincospi)
PGPU_SIM_SINCOSPI(float, sincospif)
PGPU_SIM_DEFINE(float, pow, (float x, int n), (float)pow((double)x, (double)n))
PGPU_SIM_DEFINE(double, pow, (double x, int n), pow(x, (double)n))

#ifdef PGPU_SIM_HOSTED
PGPU_SIM_DEFINE(void, sincos, (float x, float *s, float *c), (void)(*s = sin(x), *c = cos(x)))
#else
#define PGPU_SIM_BOTH(T, f, name_f)                                                               \
    PGPU_SIM_DEFINE(T, fma##name_f, (T x, T y, T z), __builtin_fma##f(x, y, z))                   \
    PGPU_SIM_DEFINE(T, ldexp##name_f, (T x, int n), __builtin_ldexp##f(x, n))                     \
    PGPU_SIM_DEFINE(T, scalbn##name_f, (T x, int n), __builtin_ldexp##f(x, n))                    \
    PGPU_SIM_DEFINE(T, scalbln##name_f, (T x, long n), __builtin_scalbln##f(x, n))                \
    PGPU_SIM_DEFINE(T, jn##name_f, (int n, T x), n < 0 ? __builtin_nan("") : __builtin_jn(n, x))  \
    PGPU_SIM_DEFINE(T, yn##name_f, (int n, T x), n < 0 ? __builtin_nan("") : __builtin_yn(n, x))  \
    PGPU_SIM_DEFINE(void, sincos##name_f, (T x, T *s, T *c), (void)(*s = sin(x), *c = cos(x)))    \
    PGPU_SIM_DEFINE(T, modf##name_f, (T x, T *whole),                                             \
                    (*whole = trunc(x), copysign(x == trunc(x) ? 0 : x - trunc(x), x)))           \
    PGPU_SIM_INLINE T remquo##name_f(T x, T y, int *quotient)                                     \
    { int own; const T rest = __builtin_remquo##f(x, y, &own); *quotient = own; return rest; }    \
    PGPU_SIM_DEFINE(T, frexp##name_f, (T x, int *n),                                              \
                    __builtin_ldexp##f(x, -(*n = x != 0 && x - x == 0 ? ilogb(x) + 1 : 0)))
PGPU_SIM_BOTH(double, , )
PGPU_SIM_BOTH(float, f, )
PGPU_SIM_BOTH(float, f, f)

#define PGPU_SIM_REAL(T)                                                                          \
    PGPU_SIM_DEFINE(bool, isnan, (T x), __builtin_isnan(x))                                       \
    PGPU_SIM_DEFINE(bool, isinf, (T x), __builtin_isinf(x))                                       \
    PGPU_SIM_DEFINE(bool, isfinite, (T x), __builtin_isfinite(x))                                 \
    PGPU_SIM_DEFINE(bool, signbit, (T x), __builtin_signbit(x))                                   \
    PGPU_SIM_DEFINE(T, abs, (T x), fabs(x))
PGPU_SIM_REAL(float)
PGPU_SIM_REAL(double)

#define PGPU_SIM_ABS(T, name) PGPU_SIM_DEFINE(T, name, (T x), x < 0 ? -x : x)
PGPU_SIM_ABS(int, abs) PGPU_SIM_ABS(long, abs) PGPU_SIM_ABS(long long, abs)
PGPU_SIM_ABS(long, labs) PGPU_SIM_ABS(long long, llabs)
PGPU_SIM_DEFINE(float, nanf, (const char *), __builtin_nanf(""))
PGPU_SIM_DEFINE(double, nan, (const char *), __builtin_nan(""))
#endif

#define PGPU_SIM_REAL_ORDER(T, X, Y)                                                              \
    PGPU_SIM_DEFINE(T, min, (X x, Y y), fmin((T)x, (T)y))                                         \
    PGPU_SIM_DEFINE(T, max, (X x, Y y), fmax((T)x, (T)y))
PGPU_SIM_REAL_ORDER(float, float, float) PGPU_SIM_REAL_ORDER(double, double, double)
PGPU_SIM_REAL_ORDER(double, float, double) PGPU_SIM_REAL_ORDER(double, double, float)

#define PGPU_SIM_ORDER(T, X, Y)                                                                   \
    PGPU_SIM_DEFINE(T, min, (X x, Y y), (T)x < (T)y ? x : y)                                      \
    PGPU_SIM_DEFINE(T, max, (X x, Y y), (T)x > (T)y ? x : y)
#define PGPU_SIM_INTEGER(T)                                                                       \
    PGPU_SIM_ORDER(T, T, T) PGPU_SIM_ORDER(unsigned T, unsigned T, unsigned T)                    \
    PGPU_SIM_ORDER(unsigned T, T, unsigned T) PGPU_SIM_ORDER(unsigned T, unsigned T, T)
PGPU_SIM_INTEGER(int) PGPU_SIM_INTEGER(long) PGPU_SIM_INTEGER(long long)
PGPU_SIM_DEFINE(unsigned, umin, (unsigned x, unsigned y), min(x, y))
PGPU_SIM_DEFINE(unsigned, umax, (unsigned x, unsigned y), max(x, y))
PGPU_SIM_DEFINE(long long, llmin, (long long x, long long y), min(x, y))
PGPU_SIM_DEFINE(long long, llmax, (long long x, long long y), max(x, y))
PGPU_SIM_DEFINE(pgpu_sim_word, ullmin, (pgpu_sim_word x, pgpu_sim_word y), min(x, y))
PGPU_SIM_DEFINE(pgpu_sim_word, ullmax, (pgpu_sim_word x, pgpu_sim_word y), max(x, y))
PGPU_SIM_DEFINE(float, fdividef, (float x, float y), x / y)

/* The length of a vector, in a type whose range is wide enough. */
#define PGPU_SIM_LENGTH_3(x, y, z) __builtin_hypotl(__builtin_hypotl(x, y), z)
#define PGPU_SIM_LENGTH_4(x, y, z, w) __builtin_hypotl(PGPU_SIM_LENGTH_3(x, y, z), w)
template <class T> PGPU_SIM_INLINE long double pgpu_sim_length(int count, const T *values)
{
    long double length = 0;
    for (int i = 0; i < count; i++)
        length = __builtin_hypotl(length, values[i]);
    return length;
}
#define PGPU_SIM_NORMS(T, f)                                                                      \
    PGPU_SIM_DEFINE(T, rhypot##f, (T x, T y), 1 / __builtin_hypotl(x, y))                         \
    PGPU_SIM_DEFINE(T, norm3d##f, (T x, T y, T z), PGPU_SIM_LENGTH_3(x, y, z))                    \
    PGPU_SIM_DEFINE(T, rnorm3d##f, (T x, T y, T z), 1 / PGPU_SIM_LENGTH_3(x, y, z))               \
    PGPU_SIM_DEFINE(T, norm4d##f, (T x, T y, T z, T w), PGPU_SIM_LENGTH_4(x, y, z, w))            \
    PGPU_SIM_DEFINE(T, rnorm4d##f, (T x, T y, T z, T w), 1 / PGPU_SIM_LENGTH_4(x, y, z, w))       \
    PGPU_SIM_DEFINE(T, norm##f, (int n, const T *values), pgpu_sim_length(n, values))             \
    PGPU_SIM_DEFINE(T, rnorm##f, (int n, const T *values), 1 / pgpu_sim_length(n, values))
PGPU_SIM_NORMS(float, f)
PGPU_SIM_NORMS(double, )
/* clang-format on */
