/* Calls CUDA's maths functions and intrinsics. Each call fills a row of results, one for each
 * thread. The first 1024 threads take every pair of 32 edge values, and the others take random
 * ones. */
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "functions.h"

typedef unsigned long long word;

/* clang-format off */
__device__ double reals[EDGES] = {
    0, -0.0, 1e308, -1e308, 0 /* these three become infinities and NaN */, 1, -1, 0.5, -0.5, 1.5, 2.5,
    -2.5, 0.1, 0.75, 0.999, 1e-3, 3, 7.3, -9.7, 26.6, 100.25, 255.5, 32767.5, 65519.9, 6e-8, 1e-40,
    2147483648.0, -2147483904.0, 1.8446744073709552e19, 3e38, 1e-310, 1.7e308};
__device__ word words[EDGES] = {
    0, 1, 2, 7, 31, 32, 0x7F, 0x80, 0xFF, 0x801, 0x7FFF, 0x8000, 0xFFEF, 0xFFF0, 0xFFFF, 0x1000001,
    0x7F7F7F7F, 0x80808080, 0x7FFF7FFF, 0x80008000, 0x7FFF8000, 0x807F01FF, 0x7FFFFFFF, 0x80000000,
    0xFFFFFFFF, 0x20000000000001, 0x4040000000000001, 0x7FFFFFFFFFFFFFFF, 0x8000000000000000,
    0xFFFFFFFF80000001, 0xFFFFFFFFFFFFFFFE, 0xFFFFFFFFFFFFFFFF};

__device__ int edge_of(int operand)
{
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    return t >= EDGES * EDGES ? -1 : (operand == 0 ? t : operand == 1 ? t / EDGES : 7 * t + t / EDGES) % EDGES;
}

__device__ word word_of(int operand)
{
    word bits = (3 * (blockIdx.x * blockDim.x + threadIdx.x) + operand) * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9;
    return edge_of(operand) < 0 ? bits ^ bits >> 29 : words[edge_of(operand)];
}

__device__ double real_of(int operand)
{
    const int edge = edge_of(operand);
    if (edge < 0)
        return ldexp((double)((long long)word_of(operand) >> 11), (int)(word_of(operand) % 24) - 60);
    return edge == 4 ? nan("") : edge == 2 || edge == 3 ? reals[edge] * 4 : reals[edge];
}

__device__ word bits_of(double value) { return value != value ? ~0ULL : __double_as_longlong(value); }
__device__ word bits_of(float value) { return bits_of((double)value); }
__device__ word bits_of(half value) { return bits_of((float)value); }
__device__ word bits_of(nv_bfloat16 value) { return bits_of((float)value); }
__device__ word bits_of(float2 pair) { return bits_of(pair.x) * 3 + bits_of(pair.y); }
__device__ word bits_of(double2 pair) { return bits_of(pair.x) * 3 + bits_of(pair.y); }
__device__ word bits_of(half2 pair) { return bits_of(__half22float2(pair)); }
__device__ word bits_of(nv_bfloat162 pair) { return bits_of(__bfloat1622float2(pair)); }
template <class Integer> __device__ word bits_of(Integer value) { return value; }

__device__ __noinline__ row *put(row *next, const char *name, float relative, float absolute, word bits)
{
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = 0; t == 0 && name[i] && i < LONGEST_NAME; i++)
        next->name[i] = name[i] == ' ' ? '_' : name[i];
    if (t == 0) {
        next->relative = relative;
        next->absolute = absolute;
    }
    next->results[t] = bits;
    return next + 1;
}

#ifdef PGPU_SPIRV
#define NOT_ON_OPENCL(...)
#else
#define NOT_ON_OPENCL(...) __VA_ARGS__
#endif
#define SPELL(...) #__VA_ARGS__
#define NEAR(relative, absolute, ...) next = put(next, SPELL(__VA_ARGS__), relative, absolute, bits_of(__VA_ARGS__));
#define EXACT(...) NEAR(0, 0, __VA_ARGS__)
#define MODES(name, ...) EXACT(name##_rn(__VA_ARGS__)) EXACT(name##_rz(__VA_ARGS__)) \
                         EXACT(name##_ru(__VA_ARGS__)) EXACT(name##_rd(__VA_ARGS__))
#define INTEGERS(real, x) MODES(__##real##2int, x) MODES(__##real##2uint, x) MODES(__##real##2ll, x) \
                          MODES(__##real##2ull, x) MODES(__ll2##real, i) MODES(__ull2##real, i)
#define OPERANDS(Real) const Real x = real_of(0), y = real_of(1), z = real_of(2); \
                       const word i = word_of(0), j = word_of(1), k = word_of(2); \
                       (void)x, (void)y, (void)z, (void)i, (void)j, (void)k;

/* `ULP` is a unit in the last place, and `TINY` the least normal number. `small` is under 8, where
 * the functions that oscillate are precise. Near zero, CUDA's jn and yn are wrong and the simulator's
 * are not. */
#define WITHIN(ulps, ...) NEAR(ulps * ULP, TINY, __VA_ARGS__)
#define LIBRARY(Real, f) OPERANDS(Real)                                                               \
    const Real small = fmod(x, (Real)8), nonzero = fabs(small) < 1e-20 ? 0.25 : small, list[] = {x, y, z};     \
    WITHIN(8, erfinv##f(x)) WITHIN(8, erfcinv##f(x)) WITHIN(8, erfcx##f(x))                           \
    WITHIN(10, normcdfinv##f(x)) WITHIN(8, cyl_bessel_i0##f(x)) WITHIN(8, cyl_bessel_i1##f(x))        \
    NOT_ON_OPENCL(NEAR(16 * ULP, 16 * ULP, j0##f(small)) NEAR(16 * ULP, 16 * ULP, j1##f(small))       \
    NEAR(16 * ULP, 16 * ULP, y0##f(small)) NEAR(16 * ULP, 16 * ULP, y1##f(small))                     \
    NEAR(32 * ULP, 32 * ULP, jn##f(3, nonzero)) NEAR(32 * ULP, 32 * ULP, yn##f(2, nonzero)))          \
    WITHIN(4, rhypot##f(x, y)) WITHIN(4, norm3d##f(x, y, z)) WITHIN(4, rnorm3d##f(x, y, z))           \
    WITHIN(4, norm4d##f(x, y, z, 2)) WITHIN(4, rnorm4d##f(x, y, z, 2)) WITHIN(4, norm##f(3, list))    \
    WITHIN(4, rnorm##f(3, list)) WITHIN(4, rsqrt##f(x)) WITHIN(4, rcbrt##f(x))                        \
    WITHIN(8, normcdf##f(small)) WITHIN(4, sinpi##f(x)) WITHIN(4, cospi##f(x))                        \
    WITHIN(4, exp10##f(x)) EXACT(scalbln##f(x, (long)j))

__global__ void floats(row *next)
{
    const float ULP = 1.2e-7f, TINY = 1.2e-38f;
    LIBRARY(float, f)
    INTEGERS(float, x) MODES(__int2float, i) MODES(__uint2float, i)
    MODES(__fadd, x, y) MODES(__fsub, x, y) MODES(__fmul, x, y) MODES(__fdiv, x, y) MODES(__frcp, x)
    MODES(__fsqrt, x) MODES(__fmaf, x, y, z) MODES(__fmaf_ieee, x, y, z) EXACT(__saturatef(x))
    WITHIN(2, __frsqrt_rn(x)) WITHIN(4, __fdividef(x, y)) NEAR(1e-3f, TINY, __tanhf(x))
}

__global__ void doubles(row *next)
{
    const float ULP = 2.3e-16f, TINY = 0;
    LIBRARY(double, )
    INTEGERS(double, x) EXACT(__int2double_rn(i)) EXACT(__uint2double_rn(i)) MODES(__double2float, x)
    NOT_ON_OPENCL(MODES(__dadd, x, y) MODES(__dsub, x, y) MODES(__dmul, x, y) MODES(__ddiv, x, y)
                  MODES(__drcp, x) MODES(__dsqrt, x) MODES(__fma, x, y, z))
}

#define COMPLEX(Complex, Real, f, error) {                                                            \
    const Complex a = make_##Complex(fmod(real_of(0), 8), 1.5), b = make_##Complex(-0.25, fmod(real_of(1), 8)); \
    EXACT(cuCreal##f(a)) EXACT(cuCimag##f(b)) EXACT(cuConj##f(b)) EXACT(cuCadd##f(a, b))              \
    EXACT(cuCsub##f(a, b)) NEAR(error, 0, cuCabs##f(a)) NEAR(error, error, cuCmul##f(a, b).x)         \
    NEAR(error, error, cuCdiv##f(a, b).y) NEAR(error, error, cuCfma##f(a, b, a).y) }
#define SIGNS(name, ...) EXACT(name##s2(__VA_ARGS__)) EXACT(name##s4(__VA_ARGS__)) \
                         EXACT(name##u2(__VA_ARGS__)) EXACT(name##u4(__VA_ARGS__))
#define SIZES(name, ...) EXACT(name##2(__VA_ARGS__)) EXACT(name##4(__VA_ARGS__))
#define FORMS(name) EXACT(name##_s32(i, j, k)) EXACT(name##_s32_relu(i, j, k)) EXACT(name##_u32(i, j, k)) \
    EXACT(name##_s16x2(i, j, k)) EXACT(name##_s16x2_relu(i, j, k)) EXACT(name##_u16x2(i, j, k))
#define STEPS(order) FORMS(__vi##order##3) FORMS(__viadd##order)                                      \
    EXACT(__vi##order##_s32_relu(i, j)) EXACT(__vi##order##_s16x2_relu(i, j))                         \
    EXACT(__vib##order##_s32(i, j, &p)) EXACT(p) EXACT(__vib##order##_u32(i, j, &p)) EXACT(p)         \
    EXACT(__vib##order##_s16x2(i, j, &p, &q)) EXACT(2 * p + q)                                        \
    EXACT(__vib##order##_u16x2(i, j, &p, &q)) EXACT(2 * p + q)

__global__ void integers(row *next)
{
    OPERANDS(float)
    bool p, q;
    const int a = i, b = j, c = k;
    const unsigned u = i, v = j, w = k;
    SIZES(__vabs, i) SIZES(__vabsss, i) SIZES(__vneg, i) SIZES(__vnegss, i) SIZES(__vadd, i, j)
    SIZES(__vsub, i, j) SIZES(__vaddss, i, j) SIZES(__vsubss, i, j) SIZES(__vaddus, i, j)
    SIZES(__vsubus, i, j) SIZES(__vhaddu, i, j) SIZES(__vcmpeq, i, j) SIZES(__vcmpne, i, j)
    SIZES(__vseteq, i, j) SIZES(__vsetne, i, j) SIGNS(__vabsdiff, i, j) SIGNS(__vavg, i, j)
    SIGNS(__vmax, i, j) SIGNS(__vmin, i, j) SIGNS(__vsad, i, j) SIGNS(__vcmpge, i, j)
    SIGNS(__vcmpgt, i, j) SIGNS(__vcmple, i, j) SIGNS(__vcmplt, i, j) SIGNS(__vsetge, i, j)
    SIGNS(__vsetgt, i, j) SIGNS(__vsetle, i, j) SIGNS(__vsetlt, i, j) STEPS(max) STEPS(min)
    EXACT(__dp2a_lo(a, b, c)) EXACT(__dp2a_hi(a, b, c)) EXACT(__dp2a_lo(u, v, w))
    EXACT(__dp2a_hi(u, v, w)) EXACT(__dp4a(make_char4(a, b, c, -1), make_char4(c, 3, b, a), c))
    EXACT(__dp2a_hi(make_ushort2(u, v), make_uchar4(1, 2, w, u), v))
    EXACT(__fns(u, v % 32, (int)(w % 9) - 4)) EXACT(__nv_bswap16(u)) EXACT(__nv_bswap32(u))
    EXACT(__nv_bswap64(i)) EXACT(llmin(i, j)) EXACT(llmax(i, j)) EXACT(ullmin(i, j)) EXACT(ullmax(i, j))
    NOT_ON_OPENCL(EXACT(__isGlobal(words) + 2 * __isShared(words) + 4 * __isConstant(words) +
                        8 * __isLocal(words)))
    EXACT(__ldcv(words + v % EDGES)) EXACT(__ldlu(words + v % EDGES))
    COMPLEX(cuFloatComplex, float, f, 1e-5f) COMPLEX(cuDoubleComplex, double, , 1e-14f)
    EXACT(cuComplexDoubleToFloat(make_cuDoubleComplex(real_of(0), real_of(1))))
    EXACT(cuComplexFloatToDouble(make_cuComplex(x, y)))
}

#define ROUNDED(name) EXACT(__h##name(x, y)) EXACT(__h##name##_rn(x, y)) EXACT(__h##name##_sat(x, y)) \
    EXACT(__h##name##2(a, b)) EXACT(__h##name##2_rn(a, b)) EXACT(__h##name##2_sat(a, b))
#define TEST(name) EXACT(__h##name(x, y)) EXACT(__h##name##2(a, b)) EXACT(__hb##name##2(a, b)) \
                   EXACT(__h##name##2_mask(a, b))
#define COMPARISON(name, op) TEST(name) TEST(name##u) EXACT(x op y) EXACT(a op b)
#define FUNCTION(ulps, name, x, a) WITHIN(ulps, h##name(x)) WITHIN(ulps, h2##name(a).y)
#define WHOLE(name) EXACT(h##name(x)) EXACT(h2##name(a))
#define NARROW(Real, Pair, name) OPERANDS(Real)                                                       \
    const float single = real_of(0);                                                                  \
    const Pair a = make_##name##2(y, x), b = __halves2##name##2(z, y), c = __##name##2##name##2(z);   \
    const Real small = fmodf(x, 8);                                                                   \
    Pair stepped = a;                                                                                 \
    INTEGERS(name, x) MODES(__int2##name, i) MODES(__uint2##name, i) MODES(__short2##name, i)         \
    MODES(__ushort2##name, i) MODES(__##name##2short, x) MODES(__##name##2ushort, x)                  \
    MODES(__float2##name, single) EXACT(__double2##name(real_of(0))) EXACT(__##name##2char_rz(x))     \
    EXACT(__##name##2uchar_rz(x)) EXACT(__low2##name##2(a)) EXACT(__high2##name##2(a))                \
    EXACT(__lows2##name##2(a, b)) EXACT(__highs2##name##2(a, b)) EXACT(__lowhigh2highlow(a))          \
    ROUNDED(add) ROUNDED(sub) ROUNDED(mul) WITHIN(1, __hdiv(x, y)) WITHIN(1, __h2div(a, b).y)         \
    EXACT(__hfma(x, y, z)) EXACT(__hfma_sat(x, y, z)) EXACT(__hfma_relu(x, y, z))                     \
    EXACT(__hfma2(a, b, c)) EXACT(__hfma2_sat(a, b, c)) EXACT(__hfma2_relu(a, b, c))                  \
    EXACT(__hcmadd(a, b, c)) EXACT(__habs2(a)) EXACT(-a) EXACT(+x) EXACT(++stepped) EXACT(__hisnan2(a)) \
    EXACT(__hisinf(x)) EXACT(__hmax(x, y)) EXACT(__hmin(x, y)) EXACT(__hmax_nan(x, y))                \
    EXACT(__hmin_nan(x, y)) EXACT(__hmax2(a, b)) EXACT(__hmin2(a, b)) EXACT(__hmax2_nan(a, b))        \
    EXACT(__hmin2_nan(a, b)) COMPARISON(eq, ==) COMPARISON(ne, !=) COMPARISON(lt, <)                  \
    COMPARISON(le, <=) COMPARISON(gt, >) COMPARISON(ge, >=) WHOLE(ceil) WHOLE(floor) WHOLE(trunc)     \
    WHOLE(rint) FUNCTION(1, sqrt, x, a) FUNCTION(1, rsqrt, x, a) FUNCTION(1, rcp, x, a)               \
    FUNCTION(1, exp, x, a) FUNCTION(1, exp2, x, a) FUNCTION(1, exp10, x, a) FUNCTION(1, log, x, a)    \
    FUNCTION(1, log2, x, a) FUNCTION(1, log10, x, a) FUNCTION(1, tanh, x, a)                          \
    FUNCTION(2, tanh_approx, x, a) FUNCTION(1, sin, small, Pair(z, small)) FUNCTION(1, cos, small, Pair(z, small))

__global__ void halves(row *next)
{
    const float ULP = 1.0f / 1024, TINY = 6e-8f;
    NARROW(half, half2, half)
    EXACT(half(__half_raw{(unsigned short)i}))
}

__global__ void bfloats(row *next)
{
    const float ULP = 1.0f / 128, TINY = 1.2e-38f;
    NARROW(nv_bfloat16, nv_bfloat162, bfloat16)
}
