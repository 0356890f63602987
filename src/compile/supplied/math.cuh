/* <math.h> and <cmath>. The functions are the compiler's own; this adds the constants, the names in
 * std, and the overloads for integers and for mixed types */
#ifndef PGPU_SUPPLIED_MATH
#define PGPU_SUPPLIED_MATH

#include <polygpu/supplied/float.cuh>
#include <polygpu/supplied/type_traits.cuh>

#ifndef INFINITY
#define INFINITY PGPU_STD_INFINITY
#endif
#ifndef NAN
#define NAN PGPU_STD_NAN
#endif
#ifndef HUGE_VAL
#define HUGE_VAL ((double)PGPU_STD_INFINITY)
#endif
#ifndef HUGE_VALF
#define HUGE_VALF PGPU_STD_INFINITY
#endif
#ifndef M_E
#define M_E 2.7182818284590452354
#endif
#ifndef M_LOG2E
#define M_LOG2E 1.4426950408889634074
#endif
#ifndef M_LOG10E
#define M_LOG10E 0.43429448190325182765
#endif
#ifndef M_LN2
#define M_LN2 0.69314718055994530942
#endif
#ifndef M_LN10
#define M_LN10 2.30258509299404568402
#endif
#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif
#ifndef M_PI_2
#define M_PI_2 1.57079632679489661923
#endif
#ifndef M_PI_4
#define M_PI_4 0.78539816339744830962
#endif
#ifndef M_1_PI
#define M_1_PI 0.31830988618379067154
#endif
#ifndef M_2_PI
#define M_2_PI 0.63661977236758134308
#endif
#ifndef M_2_SQRTPI
#define M_2_SQRTPI 1.12837916709551257390
#endif
#ifndef M_SQRT2
#define M_SQRT2 1.41421356237309504880
#endif
#ifndef M_SQRT1_2
#define M_SQRT1_2 0.70710678118654752440
#endif
#ifndef FP_NAN
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#endif

/* clang-format off */
/* Only NVRTC lacks the overloads that work in double. */
#if defined(__clang__) || defined(PGPU_SIMULATOR)
#define PGPU_STD_UNARY(name) namespace std { PGPU_STD_USE(name, name##f) }
#define PGPU_STD_BINARY PGPU_STD_UNARY
#else
#define PGPU_STD_UNARY(name)                                                                       \
    template <class _T, class = std::enable_if_t<std::is_integral<_T>::value>>                     \
    PGPU_STD_FUNCTION auto name(_T __x) { return name((double)__x); }                              \
    namespace std { PGPU_STD_USE(name, name##f) }
#define PGPU_STD_BINARY(name)                                                                      \
    template <class _T, class _U,                                                                  \
              class = std::enable_if_t<std::is_arithmetic<_T>::value &&                            \
                                       std::is_arithmetic<_U>::value>>                             \
    PGPU_STD_FUNCTION double name(_T __x, _U __y) { return name((double)__x, (double)__y); }       \
    namespace std { PGPU_STD_USE(name, name##f) }
#endif
PGPU_STD_UNARY(acos) PGPU_STD_UNARY(acosh) PGPU_STD_UNARY(asin) PGPU_STD_UNARY(asinh)
PGPU_STD_UNARY(atan) PGPU_STD_UNARY(atanh) PGPU_STD_UNARY(cbrt) PGPU_STD_UNARY(ceil)
PGPU_STD_UNARY(cos) PGPU_STD_UNARY(cosh) PGPU_STD_UNARY(erf) PGPU_STD_UNARY(erfc)
PGPU_STD_UNARY(exp) PGPU_STD_UNARY(exp2) PGPU_STD_UNARY(expm1) PGPU_STD_UNARY(fabs)
PGPU_STD_UNARY(floor) PGPU_STD_UNARY(ilogb) PGPU_STD_UNARY(lgamma) PGPU_STD_UNARY(llrint)
PGPU_STD_UNARY(llround) PGPU_STD_UNARY(log) PGPU_STD_UNARY(log10) PGPU_STD_UNARY(log1p)
PGPU_STD_UNARY(log2) PGPU_STD_UNARY(logb) PGPU_STD_UNARY(lrint) PGPU_STD_UNARY(lround)
PGPU_STD_UNARY(nearbyint) PGPU_STD_UNARY(rint) PGPU_STD_UNARY(round) PGPU_STD_UNARY(sin)
PGPU_STD_UNARY(sinh) PGPU_STD_UNARY(sqrt) PGPU_STD_UNARY(tan) PGPU_STD_UNARY(tanh)
PGPU_STD_UNARY(tgamma) PGPU_STD_UNARY(trunc)
PGPU_STD_BINARY(atan2) PGPU_STD_BINARY(copysign) PGPU_STD_BINARY(fdim)
PGPU_STD_BINARY(fmax) PGPU_STD_BINARY(fmin) PGPU_STD_BINARY(fmod)
PGPU_STD_BINARY(hypot) PGPU_STD_BINARY(nextafter) PGPU_STD_BINARY(pow)
PGPU_STD_BINARY(remainder)

namespace __pgpu_math {
template <class _T> PGPU_STD_FUNCTION int fpclassify(_T __x) {
    if (!isfinite(__x))
        return isnan(__x) ? FP_NAN : FP_INFINITE;
    if (__x == 0)
        return FP_ZERO;
    return fabs(__x) < (sizeof __x == 4 ? FLT_MIN : DBL_MIN) ? FP_SUBNORMAL : FP_NORMAL;
}
template <class _T> PGPU_STD_FUNCTION bool isnormal(_T __x) { return fpclassify(__x) == FP_NORMAL; }
}
using namespace __pgpu_math;

namespace std {
using namespace __pgpu_math;
PGPU_STD_USE(fma, fmaf, frexp, frexpf, ldexp, ldexpf, modf, modff)
PGPU_STD_USE(remquo, remquof, scalbn, scalbnf, nan, nanf)
PGPU_STD_USE(abs, isfinite, isinf, isnan, signbit)
}
/* clang-format on */

#endif
