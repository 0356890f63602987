/* Bits, conversions, fast maths, and loads and stores with a cache hint. */
#pragma GCC system_header

#include "rounding.cuh"

PGPU_DEV_INLINE pgpu_dev_word __umul64hi(pgpu_dev_word x, pgpu_dev_word y)
{
    const pgpu_dev_word low = 0xFFFFFFFF,
                        middle = (x >> 32) * (y & low) + ((x & low) * (y & low) >> 32);
    return (x >> 32) * (y >> 32) + (middle >> 32) +
           (((x & low) * (y >> 32) + (middle & low)) >> 32);
}

/* clang-format off */
#define PGPU_DEV_DIRECTED(X, ...) X(rz, __VA_ARGS__) X(ru, __VA_ARGS__) X(rd, __VA_ARGS__)
#define PGPU_DEV_EACH_MODE(X, ...) X(rn, __VA_ARGS__) PGPU_DEV_DIRECTED(X, __VA_ARGS__)
#define pgpu_dev_whole_rn rint
#define pgpu_dev_whole_rz trunc
#define pgpu_dev_whole_ru ceil
#define pgpu_dev_whole_rd floor
/* The bits of precision and of exponent. */
#define pgpu_dev_format_double 53, 11
#define pgpu_dev_format_float 24, 8
#define pgpu_dev_format_half 11, 5
#define pgpu_dev_format_bfloat16 8, 8

#define PGPU_DEV_NARROWING(mode, from, From, to, To)                                              \
    PGPU_DEV_DEFINE(To, __##from##2##to##_##mode, (From x),                                       \
                    (To)pgpu_dev_round_to(x, pgpu_dev_format_##to, pgpu_dev_##mode))
#define PGPU_DEV_TO_INTEGER(mode, real, Real, integer, Integer)                                   \
    PGPU_DEV_DEFINE(Integer, __##real##2##integer##_##mode, (Real x),                             \
                    pgpu_dev_saturate<Integer>(pgpu_dev_whole_##mode(pgpu_dev_widen(x))))
#define PGPU_DEV_ROUNDINGS(real, Real, integer, Integer)                                          \
    PGPU_DEV_EACH_MODE(PGPU_DEV_TO_INTEGER, real, Real, integer, Integer)                         \
    PGPU_DEV_DIRECTED(PGPU_DEV_NARROWING, integer, Integer, real, Real)                           \
    PGPU_DEV_DEFINE(Real, __##integer##2##real##_rn, (Integer x), (Real)x)
#define PGPU_DEV_INTEGER_ROUNDINGS(real, Real)                                                    \
    PGPU_DEV_ROUNDINGS(real, Real, int, int) PGPU_DEV_ROUNDINGS(real, Real, uint, unsigned)       \
    PGPU_DEV_ROUNDINGS(real, Real, ll, long long) PGPU_DEV_ROUNDINGS(real, Real, ull, pgpu_dev_word)

#define PGPU_DEV_ROUNDED(T, mode, arithmetic, nearest, x, y, z)                                   \
    (pgpu_dev_##mode == pgpu_dev_rn ? nearest                                                     \
                                    : pgpu_dev_round_##T(arithmetic, pgpu_dev_##mode, x, y, z))
#define PGPU_DEV_ARITHMETIC(mode, T, letter, fused)                                               \
    PGPU_DEV_DEFINE(T, __##letter##add_##mode, (T x, T y),                                        \
                    PGPU_DEV_ROUNDED(T, mode, PGPU_DEV_ADD, x + y, x, y, 0))                      \
    PGPU_DEV_DEFINE(T, __##letter##mul_##mode, (T x, T y),                                        \
                    PGPU_DEV_ROUNDED(T, mode, PGPU_DEV_MUL, x * y, x, y, 0))                      \
    PGPU_DEV_DEFINE(T, __##letter##div_##mode, (T x, T y),                                        \
                    PGPU_DEV_ROUNDED(T, mode, PGPU_DEV_DIV, x / y, x, y, 0))                      \
    PGPU_DEV_DEFINE(T, __##letter##sqrt_##mode, (T x),                                            \
                    PGPU_DEV_ROUNDED(T, mode, PGPU_DEV_SQRT, sqrt(x), x, 0, 0))                   \
    PGPU_DEV_DEFINE(T, __##fused##_##mode, (T x, T y, T z),                                       \
                    PGPU_DEV_ROUNDED(T, mode, PGPU_DEV_FMA, fma(x, y, z), x, y, z))               \
    PGPU_DEV_DEFINE(T, __##letter##sub_##mode, (T x, T y), __##letter##add_##mode(x, -y))         \
    PGPU_DEV_DEFINE(T, __##letter##rcp_##mode, (T x), __##letter##div_##mode(1, x))
#define PGPU_DEV_IEEE(mode, T)                                                                    \
    PGPU_DEV_DEFINE(T, __fmaf_ieee_##mode, (T x, T y, T z), __fmaf_##mode(x, y, z))
PGPU_DEV_INTEGER_ROUNDINGS(float, float) PGPU_DEV_INTEGER_ROUNDINGS(double, double)
PGPU_DEV_EACH_MODE(PGPU_DEV_ARITHMETIC, float, f, fmaf)
PGPU_DEV_EACH_MODE(PGPU_DEV_ARITHMETIC, double, d, fma)
PGPU_DEV_EACH_MODE(PGPU_DEV_IEEE, float)
PGPU_DEV_DIRECTED(PGPU_DEV_NARROWING, double, double, float, float)
PGPU_DEV_DEFINE(float, __double2float_rn, (double x), (float)x)
PGPU_DEV_DEFINE(float, __frsqrt_rn, (float x), rsqrtf(x))

#define PGPU_DEV_FAST(name) PGPU_DEV_DEFINE(float, __##name, (float x), name(x))
PGPU_DEV_FAST(sinf) PGPU_DEV_FAST(cosf) PGPU_DEV_FAST(tanf) PGPU_DEV_FAST(expf)
PGPU_DEV_FAST(exp10f) PGPU_DEV_FAST(logf) PGPU_DEV_FAST(log2f) PGPU_DEV_FAST(log10f)
PGPU_DEV_FAST(tanhf)
PGPU_DEV_DEFINE(void, __sincosf, (float x, float *s, float *c), sincosf(x, s, c))
/* As on the hardware, a negative x gives NaN. */
PGPU_DEV_DEFINE(float, __powf, (float x, float y), exp2f(y * log2f(x)))
PGPU_DEV_DEFINE(float, __fdividef, (float x, float y), fabsf(y) > 0x1p126f ? x * (0 / y) : x / y)
PGPU_DEV_DEFINE(float, __saturatef, (float x), x > 0 ? fminf(x, 1) : 0)

#define PGPU_DEV_BITS(real, Real, integer, Integer)                                               \
    PGPU_DEV_DEFINE(Integer, __##real##_as_##integer, (Real x), __builtin_bit_cast(Integer, x))   \
    PGPU_DEV_DEFINE(Real, __##integer##_as_##real, (Integer x), __builtin_bit_cast(Real, x))
PGPU_DEV_BITS(float, float, int, int) PGPU_DEV_BITS(float, float, uint, unsigned)
PGPU_DEV_BITS(double, double, longlong, long long)
PGPU_DEV_DEFINE(int, __double2hiint, (double x), (int)(__double_as_longlong(x) >> 32))
PGPU_DEV_DEFINE(int, __double2loint, (double x), (int)__double_as_longlong(x))
PGPU_DEV_DEFINE(double, __hiloint2double, (int high, int low),
                __longlong_as_double((pgpu_dev_word)high << 32 | (unsigned)low))

PGPU_DEV_DEFINE(int, __popc, (unsigned x), __builtin_popcount(x))
PGPU_DEV_DEFINE(int, __popcll, (pgpu_dev_word x), __builtin_popcountll(x))
PGPU_DEV_DEFINE(int, __clz, (int x), x ? __builtin_clz(x) : 32)
PGPU_DEV_DEFINE(int, __clzll, (long long x), x ? __builtin_clzll(x) : 64)
PGPU_DEV_DEFINE(int, __ffs, (int x), __builtin_ffs(x))
PGPU_DEV_DEFINE(int, __ffsll, (long long x), __builtin_ffsll(x))
PGPU_DEV_DEFINE(int, __mulhi, (int x, int y), (long long)x * y >> 32)
PGPU_DEV_DEFINE(unsigned, __umulhi, (unsigned x, unsigned y), (pgpu_dev_word)x * y >> 32)
PGPU_DEV_DEFINE(long long, __mul64hi, (long long x, long long y),
                __umul64hi(x, y) - (x < 0 ? y : 0) - (y < 0 ? x : 0))
PGPU_DEV_DEFINE(int, __mul24, (int x, int y), (x << 8 >> 8) * (y << 8 >> 8))
PGPU_DEV_DEFINE(unsigned, __umul24, (unsigned x, unsigned y), (x & 0xFFFFFF) * (y & 0xFFFFFF))
PGPU_DEV_DEFINE(unsigned, __sad, (int x, int y, unsigned z), (x > y ? x - y : y - x) + z)
PGPU_DEV_DEFINE(unsigned, __usad, (unsigned x, unsigned y, unsigned z), (x > y ? x - y : y - x) + z)
PGPU_DEV_DEFINE(int, __hadd, (int x, int y), ((long long)x + y) >> 1)
PGPU_DEV_DEFINE(int, __rhadd, (int x, int y), ((long long)x + y + 1) >> 1)
PGPU_DEV_DEFINE(unsigned, __uhadd, (unsigned x, unsigned y), ((pgpu_dev_word)x + y) >> 1)
PGPU_DEV_DEFINE(unsigned, __urhadd, (unsigned x, unsigned y), ((pgpu_dev_word)x + y + 1) >> 1)

#define PGPU_DEV_FUNNEL(name, shift)                                                              \
    PGPU_DEV_DEFINE(unsigned, __funnelshift_##name, (unsigned low, unsigned high, unsigned n),    \
                    ((pgpu_dev_word)high << 32 | low) shift)
PGPU_DEV_FUNNEL(l, << (n & 31) >> 32) PGPU_DEV_FUNNEL(lc, << min(n, 32u) >> 32)
PGPU_DEV_FUNNEL(r, >> (n & 31)) PGPU_DEV_FUNNEL(rc, >> min(n, 32u))

#define PGPU_DEV_LOAD(name)                                                                       \
    template <class T> PGPU_DEV_DEFINE(T, name, (const T *address), *address)
#define PGPU_DEV_STORE(name)                                                                      \
    template <class T> PGPU_DEV_DEFINE(void, name, (T *address, T value), (void)(*address = value))
PGPU_DEV_LOAD(__ldg) PGPU_DEV_LOAD(__ldca) PGPU_DEV_LOAD(__ldcg) PGPU_DEV_LOAD(__ldcs)
PGPU_DEV_LOAD(__ldlu)
PGPU_DEV_STORE(__stwb) PGPU_DEV_STORE(__stcg) PGPU_DEV_STORE(__stcs) PGPU_DEV_STORE(__stwt)

PGPU_DEV_DEFINE(unsigned short, __nv_bswap16, (unsigned short x), __builtin_bswap16(x))
PGPU_DEV_DEFINE(unsigned, __nv_bswap32, (unsigned x), __builtin_bswap32(x))
PGPU_DEV_DEFINE(pgpu_dev_word, __nv_bswap64, (pgpu_dev_word x), __builtin_bswap64(x))
PGPU_DEV_DEFINE(unsigned, __isGlobal, (const void *address), pgpu_dev_is_global(address))
PGPU_DEV_DEFINE(unsigned, __isConstant, (const void *address), pgpu_dev_is_constant(address))
PGPU_DEV_DEFINE(unsigned, __isShared, (const void *address), pgpu_dev_shared_rank(address) >= 0)
PGPU_DEV_DEFINE(unsigned, __isLocal, (const void *address),
                !__isGlobal(address) && !__isConstant(address) && !__isShared(address))
#define PGPU_DEV_SPACE(space)                                                                     \
    PGPU_DEV_DEFINE(size_t, __cvta_generic_to_##space, (const void *address), (size_t)address)    \
    PGPU_DEV_DEFINE(void *, __cvta_##space##_to_generic, (size_t address), (void *)address)
PGPU_DEV_SPACE(global) PGPU_DEV_SPACE(shared) PGPU_DEV_SPACE(constant) PGPU_DEV_SPACE(local)
#define __brkpt() __trap()
#define __prof_trigger(counter) ((void)0)

PGPU_DEV_INLINE pgpu_dev_word __brevll(pgpu_dev_word x)
/* clang-format on */
{
    x = __builtin_bswap64(x);
    x = (x >> 4 & 0x0F0F0F0F0F0F0F0F) | (x & 0x0F0F0F0F0F0F0F0F) << 4;
    x = (x >> 2 & 0x3333333333333333) | (x & 0x3333333333333333) << 2;
    return (x >> 1 & 0x5555555555555555) | (x & 0x5555555555555555) << 1;
}

PGPU_DEV_INLINE unsigned __brev(unsigned x)
{
    return __brevll(x) >> 32;
}

/* The position of the n-th set bit from `base` on, going down if n is negative; or all ones. */
PGPU_DEV_INLINE unsigned __fns(unsigned mask, unsigned base, int n)
{
    if (n == 0)
        return mask >> base & 1 ? base : ~0u;
    for (const int step = n > 0 ? 1 : -1; base < 32; base += step)
        if ((mask >> base & 1) && (n -= step) == 0)
            return base;
    return ~0u;
}

template <class T> PGPU_DEV_INLINE T __ldcv(const T *address)
{
    if constexpr (__is_class(T))
        return *address;
    else
        return *(const volatile T *)address;
}
