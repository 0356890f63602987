/* <limits>. */
#ifndef PGPU_SUPPLIED_LIMITS
#define PGPU_SUPPLIED_LIMITS

#include <polygpu/supplied/float.cuh>
#include <polygpu/supplied/type_traits.cuh>

/* clang-format off */
namespace std {

#define PGPU_STD_LIMIT(name, ...) static __device__ constexpr _T name() noexcept { return __VA_ARGS__; }

template <class _T> struct numeric_limits {
    static constexpr bool is_specialized = is_integral_v<_T>, is_integer = is_specialized,
                          is_exact = is_specialized, is_bounded = is_specialized,
                          is_signed = is_signed_v<_T>, is_modulo = is_unsigned_v<_T>,
                          is_iec559 = false, has_infinity = false, has_quiet_NaN = false,
                          has_signaling_NaN = false;
    static constexpr int digits = is_same_v<_T, bool> ? 1 : is_integer * (8 * sizeof(_T) - is_signed),
                         digits10 = digits * 301 / 1000, max_digits10 = 0, radix = 2 * is_integer,
                         min_exponent = 0, max_exponent = 0, min_exponent10 = 0, max_exponent10 = 0;
    /* As in the standard, a type that is no number gets its default value for each. */
    PGPU_STD_LIMIT(max, __largest<_T>(bool_constant<is_integer>()))
    PGPU_STD_LIMIT(min, __least<_T>(bool_constant<is_signed>()))
    PGPU_STD_LIMIT(lowest, (min)()) PGPU_STD_LIMIT(epsilon, _T()) PGPU_STD_LIMIT(round_error, _T())
    PGPU_STD_LIMIT(infinity, _T()) PGPU_STD_LIMIT(quiet_NaN, _T()) PGPU_STD_LIMIT(signaling_NaN, _T())
    PGPU_STD_LIMIT(denorm_min, _T())

  private:
    template <class _U> static __device__ constexpr _U __largest(true_type) {
        return _U(((_U(1) << (digits - 1)) - 1) * 2 + 1);
    }
    template <class _U> static __device__ constexpr _U __least(true_type) { return _U(-(max)() - 1); }
    template <class _U> static __device__ constexpr _U __largest(false_type) { return _U(); }
    template <class _U> static __device__ constexpr _U __least(false_type) { return _U(); }
};
PGPU_STD_IGNORE_CV(numeric_limits)

#define PGPU_STD_REAL(type, prefix, signaling)                                                     \
    template <> struct numeric_limits<type> {                                                      \
        typedef type _T;                                                                           \
        static constexpr bool is_specialized = true, is_integer = false, is_exact = false,         \
                              is_bounded = true, is_signed = true, is_modulo = false,              \
                              is_iec559 = true, has_infinity = true, has_quiet_NaN = true,         \
                              has_signaling_NaN = true;                                            \
        static constexpr int digits = prefix##_MANT_DIG, digits10 = prefix##_DIG, radix = 2,       \
                             max_digits10 = 2 + digits * 301 / 1000,                               \
                             min_exponent = prefix##_MIN_EXP, max_exponent = prefix##_MAX_EXP,     \
                             min_exponent10 = prefix##_MIN_10_EXP,                                 \
                             max_exponent10 = prefix##_MAX_10_EXP;                                 \
        PGPU_STD_LIMIT(min, prefix##_MIN) PGPU_STD_LIMIT(max, prefix##_MAX)                        \
        PGPU_STD_LIMIT(lowest, -prefix##_MAX) PGPU_STD_LIMIT(epsilon, prefix##_EPSILON)            \
        PGPU_STD_LIMIT(round_error, _T(0.5)) PGPU_STD_LIMIT(infinity, PGPU_STD_INFINITY)           \
        PGPU_STD_LIMIT(quiet_NaN, PGPU_STD_NAN)                                                    \
        static __device__ _T signaling_NaN() noexcept { return signaling; }                        \
        PGPU_STD_LIMIT(denorm_min, prefix##_MIN * prefix##_EPSILON)                                \
    };
PGPU_STD_REAL(float, FLT, __int_as_float(0x7FA00000))
/* On a GPU, a long double is a double. */
PGPU_STD_REAL(long double, DBL, __longlong_as_double(0x7FF4000000000000))
PGPU_STD_REAL(double, DBL, __longlong_as_double(0x7FF4000000000000))

}
/* clang-format on */

#endif
