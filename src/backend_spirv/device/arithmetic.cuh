/* The C library's maths, from OpenCL's. What LLVM has of its own stays so, since its analysis then
 * knows that threads which give the same get the same. */
#pragma GCC system_header

/* clang-format off */
#define PGPU_SPIRV_LIBRARY(T, name, parameters, ...) extern "C" PGPU_DEV_DEFINE(T, name, parameters noexcept, __VA_ARGS__)
#define PGPU_SPIRV_EACH_TYPE(X, ...) X(float, f, __VA_ARGS__) X(double, , __VA_ARGS__)
#define PGPU_SPIRV_OF_LLVM_1(T, f, name) PGPU_SPIRV_LIBRARY(T, name##f, (T x), __builtin_##name##f(x))
#define PGPU_SPIRV_OF_LLVM_2(T, f, name) PGPU_SPIRV_LIBRARY(T, name##f, (T x, T y), __builtin_##name##f(x, y))
#define PGPU_SPIRV_OF_OPENCL_1(T, f, name)                                                        \
    PGPU_SPIRV_CONSTANT T __spirv_ocl_##name(T);                                                  \
    PGPU_SPIRV_LIBRARY(T, name##f, (T x), __spirv_ocl_##name(x))
#define PGPU_SPIRV_OF_OPENCL_2(T, f, name)                                                        \
    PGPU_SPIRV_CONSTANT T __spirv_ocl_##name(T, T);                                               \
    PGPU_SPIRV_LIBRARY(T, name##f, (T x, T y), __spirv_ocl_##name(x, y))
#define PGPU_SPIRV_LLVM_1(name) PGPU_SPIRV_EACH_TYPE(PGPU_SPIRV_OF_LLVM_1, name)
#define PGPU_SPIRV_LLVM_2(name) PGPU_SPIRV_EACH_TYPE(PGPU_SPIRV_OF_LLVM_2, name)
#define PGPU_SPIRV_OPENCL_1(name) PGPU_SPIRV_EACH_TYPE(PGPU_SPIRV_OF_OPENCL_1, name)
#define PGPU_SPIRV_OPENCL_2(name) PGPU_SPIRV_EACH_TYPE(PGPU_SPIRV_OF_OPENCL_2, name)

PGPU_SPIRV_LLVM_1(ceil) PGPU_SPIRV_LLVM_1(fabs) PGPU_SPIRV_LLVM_1(floor) PGPU_SPIRV_LLVM_1(log2)
PGPU_SPIRV_LLVM_1(nearbyint) PGPU_SPIRV_LLVM_1(rint) PGPU_SPIRV_LLVM_1(round) PGPU_SPIRV_LLVM_1(sqrt)
PGPU_SPIRV_LLVM_1(trunc) PGPU_SPIRV_LLVM_2(copysign) PGPU_SPIRV_LLVM_2(fmax) PGPU_SPIRV_LLVM_2(fmin)
PGPU_SPIRV_LLVM_2(pow)
PGPU_SPIRV_OPENCL_1(acos) PGPU_SPIRV_OPENCL_1(acosh) PGPU_SPIRV_OPENCL_1(asin) PGPU_SPIRV_OPENCL_1(asinh)
PGPU_SPIRV_OPENCL_1(atan) PGPU_SPIRV_OPENCL_1(atanh) PGPU_SPIRV_OPENCL_1(cbrt) PGPU_SPIRV_OPENCL_1(cos)
PGPU_SPIRV_OPENCL_1(cosh) PGPU_SPIRV_OPENCL_1(erf) PGPU_SPIRV_OPENCL_1(erfc) PGPU_SPIRV_OPENCL_1(exp)
PGPU_SPIRV_OPENCL_1(exp10) PGPU_SPIRV_OPENCL_1(exp2) PGPU_SPIRV_OPENCL_1(expm1) PGPU_SPIRV_OPENCL_1(lgamma)
PGPU_SPIRV_OPENCL_1(log) PGPU_SPIRV_OPENCL_1(log10) PGPU_SPIRV_OPENCL_1(log1p) PGPU_SPIRV_OPENCL_1(logb)
PGPU_SPIRV_OPENCL_1(sin) PGPU_SPIRV_OPENCL_1(sinh) PGPU_SPIRV_OPENCL_1(tan) PGPU_SPIRV_OPENCL_1(tanh)
PGPU_SPIRV_OPENCL_1(tgamma) PGPU_SPIRV_OPENCL_2(atan2) PGPU_SPIRV_OPENCL_2(fdim) PGPU_SPIRV_OPENCL_2(fmod)
PGPU_SPIRV_OPENCL_2(hypot) PGPU_SPIRV_OPENCL_2(nextafter) PGPU_SPIRV_OPENCL_2(remainder)

#define PGPU_SPIRV_REST(T, f, ...)                                                                \
    PGPU_SPIRV_CONSTANT int __spirv_ocl_ilogb(T);                                                 \
    PGPU_SPIRV_LIBRARY(int, ilogb##f, (T x), x == 0 || x != x ? -0x7FFFFFFF - 1 : __spirv_ocl_ilogb(x)) \
    PGPU_SPIRV_LIBRARY(long, lrint##f, (T x), pgpu_dev_saturate<long>(rint(x)))                   \
    PGPU_SPIRV_LIBRARY(long long, llrint##f, (T x), lrint##f(x))                                  \
    PGPU_SPIRV_LIBRARY(long, lround##f, (T x), pgpu_dev_saturate<long>(round(x)))                 \
    PGPU_SPIRV_LIBRARY(long long, llround##f, (T x), lround##f(x))
PGPU_SPIRV_EACH_TYPE(PGPU_SPIRV_REST)

/* The system's library only declares these. */
#ifdef PGPU_DEV_HOSTED
extern "C" {
PGPU_DEV_BOTH(double, , ) PGPU_DEV_BOTH(float, f, f)
PGPU_DEV_DEFINE(int, abs, (int x), x < 0 ? -x : x) PGPU_DEV_DEFINE(long, labs, (long x), x < 0 ? -x : x)
PGPU_DEV_DEFINE(long long, llabs, (long long x), x < 0 ? -x : x)
PGPU_DEV_DEFINE(float, nanf, (const char *), __builtin_nanf(""))
PGPU_DEV_DEFINE(double, nan, (const char *), __builtin_nan(""))
}
#endif

typedef double pgpu_dev_wide;
#define PGPU_DEV_SPECIAL extern "C" PGPU_DEV_INLINE
/* clang-format on */
#include "special.h"

/* A double holds the product of two floats, and tells which way the rest are inexact. */
extern "C" PGPU_DEV_INLINE float pgpu_dev_round_float(int arithmetic, int rounding, float x,
                                                      float y, float z)
{
    const double first = arithmetic == PGPU_DEV_ADD ? x : (double)x * y,
                 second = arithmetic == PGPU_DEV_ADD ? y : z;
    const double sum =
        first + second == 0 && rounding == pgpu_dev_rd ? -(-first - second) : first + second;
    return pgpu_dev_round_to(arithmetic == PGPU_DEV_MUL   ? first
                             : arithmetic == PGPU_DEV_DIV ? (double)x / y
                             : arithmetic == PGPU_DEV_SQRT
                                 ? sqrt((double)x)
                                 : pgpu_dev_sum_to_odd(first, second, sum),
                             24, 8, rounding);
}
