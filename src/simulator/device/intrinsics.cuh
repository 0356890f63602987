/* Bits, conversions, fast maths, and loads and stores with a cache hint. */
#pragma GCC system_header

/* A GPU's conversions give the nearest integer that fits. NaN gives 0, unless either type has 64
 * bits. */
template <class Integer, class Real> PGPU_SIM_INLINE Integer pgpu_sim_saturate(double x)
{
    constexpr Integer top = Integer(1) << (8 * sizeof(Integer) - 1);
    constexpr Integer least = Integer(-1) < 0 ? top : 0, most = ~least;
    if (x != x)
        return sizeof(Integer) == 8 || sizeof(Real) == 8 ? top : 0;
    return x <= (double)least ? least : x >= (double)most ? most : (Integer)x;
}

/* clang-format off */
#define PGPU_SIM_DIRECTED(X, ...) X(rz, __VA_ARGS__) X(ru, __VA_ARGS__) X(rd, __VA_ARGS__)
#define PGPU_SIM_EACH_MODE(X, ...) X(rn, __VA_ARGS__) PGPU_SIM_DIRECTED(X, __VA_ARGS__)
#define pgpu_sim_whole_rn rint
#define pgpu_sim_whole_rz trunc
#define pgpu_sim_whole_ru ceil
#define pgpu_sim_whole_rd floor
/* The bits of precision and of exponent. */
#define pgpu_sim_format_double 53, 11
#define pgpu_sim_format_float 24, 8
#define pgpu_sim_format_half 11, 5
#define pgpu_sim_format_bfloat16 8, 8

#define PGPU_SIM_NARROWING(mode, from, From, to, To)                                              \
    PGPU_SIM_DEFINE(To, __##from##2##to##_##mode, (From x),                                       \
                    (To)pgpu_sim_round_to(x, pgpu_sim_format_##to, pgpu_sim_##mode))
#define PGPU_SIM_TO_INTEGER(mode, real, Real, integer, Integer)                                   \
    PGPU_SIM_DEFINE(Integer, __##real##2##integer##_##mode, (Real x),                             \
                    pgpu_sim_saturate<Integer, Real>(pgpu_sim_whole_##mode((double)x)))
#define PGPU_SIM_ROUNDINGS(real, Real, integer, Integer)                                          \
    PGPU_SIM_EACH_MODE(PGPU_SIM_TO_INTEGER, real, Real, integer, Integer)                         \
    PGPU_SIM_DIRECTED(PGPU_SIM_NARROWING, integer, Integer, real, Real)                           \
    PGPU_SIM_DEFINE(Real, __##integer##2##real##_rn, (Integer x), (Real)x)
#define PGPU_SIM_INTEGER_ROUNDINGS(real, Real)                                                    \
    PGPU_SIM_ROUNDINGS(real, Real, int, int) PGPU_SIM_ROUNDINGS(real, Real, uint, unsigned)       \
    PGPU_SIM_ROUNDINGS(real, Real, ll, long long) PGPU_SIM_ROUNDINGS(real, Real, ull, pgpu_sim_word)

#define PGPU_SIM_ROUNDED(T, mode, arithmetic, nearest, x, y, z)                                   \
    (pgpu_sim_##mode == pgpu_sim_rn ? nearest                                                     \
                                    : pgpu_sim_round_##T(arithmetic, pgpu_sim_##mode, x, y, z))
#define PGPU_SIM_ARITHMETIC(mode, T, letter, fused)                                               \
    PGPU_SIM_DEFINE(T, __##letter##add_##mode, (T x, T y),                                        \
                    PGPU_SIM_ROUNDED(T, mode, PGPU_SIM_ADD, x + y, x, y, 0))                      \
    PGPU_SIM_DEFINE(T, __##letter##mul_##mode, (T x, T y),                                        \
                    PGPU_SIM_ROUNDED(T, mode, PGPU_SIM_MUL, x * y, x, y, 0))                      \
    PGPU_SIM_DEFINE(T, __##letter##div_##mode, (T x, T y),                                        \
                    PGPU_SIM_ROUNDED(T, mode, PGPU_SIM_DIV, x / y, x, y, 0))                      \
    PGPU_SIM_DEFINE(T, __##letter##sqrt_##mode, (T x),                                            \
                    PGPU_SIM_ROUNDED(T, mode, PGPU_SIM_SQRT, sqrt(x), x, 0, 0))                   \
    PGPU_SIM_DEFINE(T, __##fused##_##mode, (T x, T y, T z),                                       \
                    PGPU_SIM_ROUNDED(T, mode, PGPU_SIM_FMA, fma(x, y, z), x, y, z))               \
    PGPU_SIM_DEFINE(T, __##letter##sub_##mode, (T x, T y), __##letter##add_##mode(x, -y))         \
    PGPU_SIM_DEFINE(T, __##letter##rcp_##mode, (T x), __##letter##div_##mode(1, x))
#define PGPU_SIM_IEEE(mode, T)                                                                    \
    PGPU_SIM_DEFINE(T, __fmaf_ieee_##mode, (T x, T y, T z), __fmaf_##mode(x, y, z))
PGPU_SIM_INTEGER_ROUNDINGS(float, float) PGPU_SIM_INTEGER_ROUNDINGS(double, double)
PGPU_SIM_EACH_MODE(PGPU_SIM_ARITHMETIC, float, f, fmaf)
PGPU_SIM_EACH_MODE(PGPU_SIM_ARITHMETIC, double, d, fma)
PGPU_SIM_EACH_MODE(PGPU_SIM_IEEE, float)
PGPU_SIM_DIRECTED(PGPU_SIM_NARROWING, double, double, float, float)
PGPU_SIM_DEFINE(float, __double2float_rn, (double x), (float)x)
PGPU_SIM_DEFINE(float, __frsqrt_rn, (float x), rsqrtf(x))

#define PGPU_SIM_FAST(name) PGPU_SIM_DEFINE(float, __##name, (float x), name(x))
PGPU_SIM_FAST(sinf) PGPU_SIM_FAST(cosf) PGPU_SIM_FAST(tanf) PGPU_SIM_FAST(expf)
PGPU_SIM_FAST(exp10f) PGPU_SIM_FAST(logf) PGPU_SIM_FAST(log2f) PGPU_SIM_FAST(log10f)
PGPU_SIM_FAST(tanhf)
PGPU_SIM_DEFINE(void, __sincosf, (float x, float *s, float *c), sincosf(x, s, c))
/* As on the hardware, a negative x gives NaN. */
PGPU_SIM_DEFINE(float, __powf, (float x, float y), exp2f(y * log2f(x)))
PGPU_SIM_DEFINE(float, __fdividef, (float x, float y), fabsf(y) > 0x1p126f ? x * (0 / y) : x / y)
PGPU_SIM_DEFINE(float, __saturatef, (float x), x > 0 ? fminf(x, 1) : 0)

#define PGPU_SIM_BITS(real, Real, integer, Integer)                                               \
    PGPU_SIM_DEFINE(Integer, __##real##_as_##integer, (Real x), __builtin_bit_cast(Integer, x))   \
    PGPU_SIM_DEFINE(Real, __##integer##_as_##real, (Integer x), __builtin_bit_cast(Real, x))
PGPU_SIM_BITS(float, float, int, int) PGPU_SIM_BITS(float, float, uint, unsigned)
PGPU_SIM_BITS(double, double, longlong, long long)
PGPU_SIM_DEFINE(int, __double2hiint, (double x), (int)(__double_as_longlong(x) >> 32))
PGPU_SIM_DEFINE(int, __double2loint, (double x), (int)__double_as_longlong(x))
PGPU_SIM_DEFINE(double, __hiloint2double, (int high, int low),
                __longlong_as_double((pgpu_sim_word)high << 32 | (unsigned)low))

PGPU_SIM_DEFINE(int, __popc, (unsigned x), __builtin_popcount(x))
PGPU_SIM_DEFINE(int, __popcll, (pgpu_sim_word x), __builtin_popcountll(x))
PGPU_SIM_DEFINE(int, __clz, (int x), x ? __builtin_clz(x) : 32)
PGPU_SIM_DEFINE(int, __clzll, (long long x), x ? __builtin_clzll(x) : 64)
PGPU_SIM_DEFINE(int, __ffs, (int x), __builtin_ffs(x))
PGPU_SIM_DEFINE(int, __ffsll, (long long x), __builtin_ffsll(x))
PGPU_SIM_DEFINE(int, __mulhi, (int x, int y), (long long)x * y >> 32)
PGPU_SIM_DEFINE(unsigned, __umulhi, (unsigned x, unsigned y), (pgpu_sim_word)x * y >> 32)
PGPU_SIM_DEFINE(long long, __mul64hi, (long long x, long long y), (__int128)x * y >> 64)
PGPU_SIM_DEFINE(pgpu_sim_word, __umul64hi, (pgpu_sim_word x, pgpu_sim_word y),
                (unsigned __int128)x * y >> 64)
PGPU_SIM_DEFINE(int, __mul24, (int x, int y), (x << 8 >> 8) * (y << 8 >> 8))
PGPU_SIM_DEFINE(unsigned, __umul24, (unsigned x, unsigned y), (x & 0xFFFFFF) * (y & 0xFFFFFF))
PGPU_SIM_DEFINE(unsigned, __sad, (int x, int y, unsigned z), (x > y ? x - y : y - x) + z)
PGPU_SIM_DEFINE(unsigned, __usad, (unsigned x, unsigned y, unsigned z), (x > y ? x - y : y - x) + z)
PGPU_SIM_DEFINE(int, __hadd, (int x, int y), ((long long)x + y) >> 1)
PGPU_SIM_DEFINE(int, __rhadd, (int x, int y), ((long long)x + y + 1) >> 1)
PGPU_SIM_DEFINE(unsigned, __uhadd, (unsigned x, unsigned y), ((pgpu_sim_word)x + y) >> 1)
PGPU_SIM_DEFINE(unsigned, __urhadd, (unsigned x, unsigned y), ((pgpu_sim_word)x + y + 1) >> 1)

#define PGPU_SIM_FUNNEL(name, shift)                                                              \
    PGPU_SIM_DEFINE(unsigned, __funnelshift_##name, (unsigned low, unsigned high, unsigned n),    \
                    ((pgpu_sim_word)high << 32 | low) shift)
PGPU_SIM_FUNNEL(l, << (n & 31) >> 32) PGPU_SIM_FUNNEL(lc, << min(n, 32u) >> 32)
PGPU_SIM_FUNNEL(r, >> (n & 31)) PGPU_SIM_FUNNEL(rc, >> min(n, 32u))

#define PGPU_SIM_LOAD(name)                                                                       \
    template <class T> PGPU_SIM_DEFINE(T, name, (const T *address), *address)
#define PGPU_SIM_STORE(name)                                                                      \
    template <class T> PGPU_SIM_DEFINE(void, name, (T *address, T value), (void)(*address = value))
PGPU_SIM_LOAD(__ldg) PGPU_SIM_LOAD(__ldca) PGPU_SIM_LOAD(__ldcg) PGPU_SIM_LOAD(__ldcs)
PGPU_SIM_LOAD(__ldlu)
PGPU_SIM_STORE(__stwb) PGPU_SIM_STORE(__stcg) PGPU_SIM_STORE(__stcs) PGPU_SIM_STORE(__stwt)

PGPU_SIM_DEFINE(unsigned short, __nv_bswap16, (unsigned short x), __builtin_bswap16(x))
PGPU_SIM_DEFINE(unsigned, __nv_bswap32, (unsigned x), __builtin_bswap32(x))
PGPU_SIM_DEFINE(pgpu_sim_word, __nv_bswap64, (pgpu_sim_word x), __builtin_bswap64(x))
PGPU_SIM_DEFINE(unsigned, __isGlobal, (const void *address), pgpu_sim_is_global(address))
PGPU_SIM_DEFINE(unsigned, __isConstant, (const void *address), pgpu_sim_is_constant(address))
PGPU_SIM_DEFINE(unsigned, __isShared, (const void *address), pgpu_sim_shared_rank(address) >= 0)
PGPU_SIM_DEFINE(unsigned, __isLocal, (const void *address),
                !__isGlobal(address) && !__isConstant(address) && !__isShared(address))
#define PGPU_SIM_SPACE(space)                                                                     \
    PGPU_SIM_DEFINE(size_t, __cvta_generic_to_##space, (const void *address), (size_t)address)    \
    PGPU_SIM_DEFINE(void *, __cvta_##space##_to_generic, (size_t address), (void *)address)
PGPU_SIM_SPACE(global) PGPU_SIM_SPACE(shared) PGPU_SIM_SPACE(constant) PGPU_SIM_SPACE(local)
#define __brkpt() __trap()
#define __prof_trigger(counter) ((void)0)

PGPU_SIM_INLINE pgpu_sim_word __brevll(pgpu_sim_word x)
/* clang-format on */
{
    x = __builtin_bswap64(x);
    x = (x >> 4 & 0x0F0F0F0F0F0F0F0F) | (x & 0x0F0F0F0F0F0F0F0F) << 4;
    x = (x >> 2 & 0x3333333333333333) | (x & 0x3333333333333333) << 2;
    return (x >> 1 & 0x5555555555555555) | (x & 0x5555555555555555) << 1;
}

PGPU_SIM_INLINE unsigned __brev(unsigned x)
{
    return __brevll(x) >> 32;
}

/* The position of the n-th set bit from `base` on, going down if n is negative; or all ones. */
PGPU_SIM_INLINE unsigned __fns(unsigned mask, unsigned base, int n)
{
    if (n == 0)
        return mask >> base & 1 ? base : ~0u;
    for (const int step = n > 0 ? 1 : -1; base < 32; base += step)
        if ((mask >> base & 1) && (n -= step) == 0)
            return base;
    return ~0u;
}

template <class T> PGPU_SIM_INLINE T __ldcv(const T *address)
{
    if constexpr (__is_class(T))
        return *address;
    else
        return *(const volatile T *)address;
}
