/* Bits, conversions, fast maths, and loads and stores with a cache hint. */
#pragma GCC system_header

/* A GPU's conversions give the nearest integer that fits, and 0 for NaN. */
template <class Integer> PGPU_SIM_INLINE Integer pgpu_sim_saturate(double x)
{
    constexpr Integer least = Integer(-1) < 0 ? Integer(1) << (8 * sizeof(Integer) - 1) : 0;
    if (x != x)
        return 0;
    return x <= (double)least ? least : x >= (double)~least ? ~least : (Integer)x;
}

/* clang-format off */
#define PGPU_SIM_ROUNDINGS(from, From, to, To)                                                    \
    PGPU_SIM_DEFINE(To, __##from##2##to##_rn, (From x), pgpu_sim_saturate<To>(rint((double)x)))   \
    PGPU_SIM_DEFINE(To, __##from##2##to##_rz, (From x), pgpu_sim_saturate<To>(trunc((double)x)))  \
    PGPU_SIM_DEFINE(To, __##from##2##to##_ru, (From x), pgpu_sim_saturate<To>(ceil((double)x)))   \
    PGPU_SIM_DEFINE(To, __##from##2##to##_rd, (From x), pgpu_sim_saturate<To>(floor((double)x)))  \
    PGPU_SIM_DEFINE(From, __##to##2##from##_rn, (To x), (From)x)
#define PGPU_SIM_ARITHMETIC(T, letter)                                                            \
    PGPU_SIM_ROUNDINGS(T, T, int, int) PGPU_SIM_ROUNDINGS(T, T, uint, unsigned)                   \
    PGPU_SIM_ROUNDINGS(T, T, ll, long long) PGPU_SIM_ROUNDINGS(T, T, ull, unsigned long long)     \
    PGPU_SIM_DEFINE(T, __##letter##add_rn, (T x, T y), x + y)                                     \
    PGPU_SIM_DEFINE(T, __##letter##sub_rn, (T x, T y), x - y)                                     \
    PGPU_SIM_DEFINE(T, __##letter##mul_rn, (T x, T y), x * y)                                     \
    PGPU_SIM_DEFINE(T, __##letter##div_rn, (T x, T y), x / y)                                     \
    PGPU_SIM_DEFINE(T, __##letter##rcp_rn, (T x), 1 / x)                                          \
    PGPU_SIM_DEFINE(T, __##letter##sqrt_rn, (T x), sqrt(x))
PGPU_SIM_ARITHMETIC(float, f)
PGPU_SIM_ARITHMETIC(double, d)
PGPU_SIM_DEFINE(float, __double2float_rn, (double x), (float)x)
PGPU_SIM_DEFINE(float, __fmaf_rn, (float x, float y, float z), fmaf(x, y, z))
PGPU_SIM_DEFINE(double, __fma_rn, (double x, double y, double z), fma(x, y, z))
PGPU_SIM_DEFINE(float, __frsqrt_rn, (float x), rsqrtf(x))

#define PGPU_SIM_FAST(name) PGPU_SIM_DEFINE(float, __##name, (float x), name(x))
PGPU_SIM_FAST(sinf) PGPU_SIM_FAST(cosf) PGPU_SIM_FAST(tanf) PGPU_SIM_FAST(expf)
PGPU_SIM_FAST(exp10f) PGPU_SIM_FAST(logf) PGPU_SIM_FAST(log2f) PGPU_SIM_FAST(log10f)
PGPU_SIM_DEFINE(void, __sincosf, (float x, float *s, float *c), sincosf(x, s, c))
/* As on the hardware, a negative x gives NaN. */
PGPU_SIM_DEFINE(float, __powf, (float x, float y), exp2f(y * log2f(x)))
PGPU_SIM_DEFINE(float, __fdividef, (float x, float y), x / y)
PGPU_SIM_DEFINE(float, __saturatef, (float x), fminf(fmaxf(x, 0), 1))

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
PGPU_SIM_STORE(__stwb) PGPU_SIM_STORE(__stcg) PGPU_SIM_STORE(__stcs) PGPU_SIM_STORE(__stwt)
    /* clang-format on */

    PGPU_SIM_INLINE pgpu_sim_word __brevll(pgpu_sim_word x)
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

PGPU_SIM_INLINE unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors)
{
    const pgpu_sim_word bytes = (pgpu_sim_word)high << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
        result |= (bytes >> 8 * (selectors >> 4 * i & 7) & 255) << 8 * i;
    return result;
}

#define PGPU_SIM_DOT(Word, Byte)                          \
    PGPU_SIM_INLINE Word __dp4a(Word x, Word y, Word sum) \
    {                                                     \
        for (int i = 0; i < 32; i += 8)                   \
            sum += (Byte)(x >> i) * (Byte)(y >> i);       \
        return sum;                                       \
    }
PGPU_SIM_DOT(int, signed char)
PGPU_SIM_DOT(unsigned, unsigned char)
