/* What half and bfloat16 have in common. Each operation is done in float, which has enough bits
 * that rounding its result again is like rounding once. */
#ifndef PGPU_DEV_NARROW_CUH
#define PGPU_DEV_NARROW_CUH
#pragma GCC system_header

/* Unlike fmaxf, a GPU puts -0 before 0. */
PGPU_DEV_INLINE float pgpu_dev_larger(float a, float b)
{
    return a == b && signbit(a) ? b : a == b ? a : fmaxf(a, b);
}

/* Gives a * b + c, for a product that is exact. */
PGPU_DEV_INLINE float pgpu_dev_fma_to_odd(float a, float b, float c)
{
    return pgpu_dev_sum_to_odd(a * b, c, fmaf(a, b, c));
}

PGPU_DEV_INLINE float pgpu_dev_to_odd(double x)
{
    const float nearest = (float)x;
    return isinf(nearest) ? nearest : pgpu_dev_make_odd(nearest, x - nearest);
}

template <class Integer> PGPU_DEV_INLINE float pgpu_dev_to_odd(Integer x)
{
    const pgpu_dev_word size = x < 0 ? 0 - (pgpu_dev_word)x : x;
    const int lost = max(40 - __clzll(size), 0);
    const float kept = (unsigned)(size >> lost) | (size >> lost << lost != size);
    return (x < 0 ? -kept : kept) * __int_as_float((127 + lost) << 23);
}

/* clang-format off */
/* These define a function on pairs from one on single values. */
#define PGPU_DEV_PAIR_1(T2, name, single) PGPU_DEV_DEFINE(T2, name, (T2 a), {single(a.x), single(a.y)})
#define PGPU_DEV_PAIR_2(T2, name, single)                                                         \
    PGPU_DEV_DEFINE(T2, name, (T2 a, T2 b), {single(a.x, b.x), single(a.y, b.y)})
#define PGPU_DEV_PAIR_3(T2, name, single)                                                         \
    PGPU_DEV_DEFINE(T2, name, (T2 a, T2 b, T2 c), {single(a.x, b.x, c.x), single(a.y, b.y, c.y)})

#define PGPU_DEV_NARROW_OPERATOR(T, T2, op, name)                                                 \
    PGPU_DEV_DEFINE(T, __h##name, (T a, T b), T((float)a op (float)b))                            \
    PGPU_DEV_DEFINE(T, __h##name##_rn, (T a, T b), __h##name(a, b))                               \
    PGPU_DEV_DEFINE(T, __h##name##_sat, (T a, T b), T(__saturatef(__h##name(a, b))))              \
    PGPU_DEV_DEFINE(T, operator op, (T a, T b), __h##name(a, b))                                  \
    PGPU_DEV_DEFINE(T &, operator op##=, (T &a, T b), a = a op b)                                 \
    PGPU_DEV_PAIR_2(T2, __h##name##2, __h##name) PGPU_DEV_PAIR_2(T2, operator op, __h##name)      \
    PGPU_DEV_PAIR_2(T2, __h##name##2_rn, __h##name)                                               \
    PGPU_DEV_PAIR_2(T2, __h##name##2_sat, __h##name##_sat)                                        \
    PGPU_DEV_DEFINE(T2 &, operator op##=, (T2 &a, T2 b), a = a op b)
#define PGPU_DEV_NARROW_TEST(T, T2, name, ...)                                                    \
    PGPU_DEV_DEFINE(bool, __h##name, (T a, T b), __VA_ARGS__)                                     \
    PGPU_DEV_DEFINE(T2, __h##name##2, (T2 a, T2 b),                                               \
                    {T(+__h##name(a.x, b.x)), T(+__h##name(a.y, b.y))})                           \
    PGPU_DEV_DEFINE(bool, __hb##name##2, (T2 a, T2 b), __h##name(a.x, b.x) && __h##name(a.y, b.y)) \
    PGPU_DEV_DEFINE(unsigned, __h##name##2_mask, (T2 a, T2 b),                                    \
                    __h##name(a.x, b.x) * 0xFFFFu | __h##name(a.y, b.y) * 0xFFFF0000u)
#define PGPU_DEV_NARROW_COMPARISON(T, T2, op, name)                                               \
    PGPU_DEV_DEFINE(bool, operator op, (T a, T b), (float)a op (float)b)                          \
    PGPU_DEV_DEFINE(bool, operator op, (T2 a, T2 b), a.x op b.x && a.y op b.y)                    \
    PGPU_DEV_NARROW_TEST(T, T2, name, a op b && !__hisnan(a) && !__hisnan(b))                     \
    PGPU_DEV_NARROW_TEST(T, T2, name##u, a op b || __hisnan(a) || __hisnan(b))
#define PGPU_DEV_NARROW_AS(T, T2, name, ...)                                                      \
    PGPU_DEV_DEFINE(T, h##name, (T a), T(__VA_ARGS__((float)a)))                                  \
    PGPU_DEV_PAIR_1(T2, h2##name, h##name)
#define PGPU_DEV_NARROW_FUNCTION(T, T2, name) PGPU_DEV_NARROW_AS(T, T2, name, name)
#define PGPU_DEV_NARROW_ORDER(T, T2, name, sign)                                                  \
    PGPU_DEV_DEFINE(T, __h##name, (T a, T b), T(sign pgpu_dev_larger(sign(float)a, sign(float)b))) \
    PGPU_DEV_DEFINE(T, __h##name##_nan, (T a, T b),                                               \
                    __hisnan(a) || __hisnan(b) ? a + b : __h##name(a, b))                         \
    PGPU_DEV_PAIR_2(T2, __h##name##2, __h##name)                                                  \
    PGPU_DEV_PAIR_2(T2, __h##name##2_nan, __h##name##_nan)
#define PGPU_DEV_NARROW_STEP(T, one, step, op)                                                    \
    PGPU_DEV_DEFINE(T &, operator step, (T &a), a op one)                                         \
    PGPU_DEV_INLINE T operator step(T &a, int) { const T old = a; step a; return old; }
#define PGPU_DEV_NARROW_FROM(T, narrow, X) PGPU_DEV_INLINE T(X x) : __x(narrow(pgpu_dev_to_odd(x))) {}

/* `narrow` turns a float into the bits of a T, and `widen` those into a float. */
#define PGPU_DEV_NARROW_TYPES(T, T2, narrow, widen)                                               \
    struct T##_raw { unsigned short x; };                                                         \
    struct alignas(4) T2##_raw { unsigned short x, y; };                                          \
    struct T {                                                                                    \
        unsigned short __x;                                                                       \
        T() = default;                                                                            \
        PGPU_DEV_INLINE constexpr T(T##_raw raw) : __x(raw.x) {}                                  \
        PGPU_DEV_INLINE T(float x) : __x(narrow(x)) {} PGPU_DEV_NARROW_FROM(T, narrow, double)    \
        PGPU_DEV_NARROW_FROM(T, narrow, int) PGPU_DEV_NARROW_FROM(T, narrow, unsigned)            \
        PGPU_DEV_NARROW_FROM(T, narrow, long)                                                     \
        PGPU_DEV_NARROW_FROM(T, narrow, unsigned long)                                            \
        PGPU_DEV_NARROW_FROM(T, narrow, long long)                                                \
        PGPU_DEV_NARROW_FROM(T, narrow, pgpu_dev_word)                                            \
        PGPU_DEV_INLINE operator float() const { return widen(__x); }                             \
        PGPU_DEV_INLINE operator T##_raw() const { return {__x}; }                                \
    };                                                                                            \
    struct alignas(4) T2 {                                                                        \
        T x, y;                                                                                   \
        T2() = default;                                                                           \
        PGPU_DEV_INLINE constexpr T2(T x, T y) : x(x), y(y) {}                                    \
        PGPU_DEV_INLINE T2(T2##_raw raw) : x(T##_raw{raw.x}), y(T##_raw{raw.y}) {}                \
        PGPU_DEV_INLINE operator T2##_raw() const { return {x.__x, y.__x}; }                      \
    };

#define PGPU_DEV_NARROW_ARITHMETIC(T, T2)                                                         \
    PGPU_DEV_DEFINE(bool, __hisnan, (T a), __builtin_isnan((float)a))                             \
    PGPU_DEV_DEFINE(T2, __hisnan2, (T2 a), {T(+__hisnan(a.x)), T(+__hisnan(a.y))})                \
    PGPU_DEV_DEFINE(int, __hisinf, (T a), __builtin_isinf_sign((float)a))                         \
    PGPU_DEV_NARROW_OPERATOR(T, T2, +, add) PGPU_DEV_NARROW_OPERATOR(T, T2, -, sub)               \
    PGPU_DEV_NARROW_OPERATOR(T, T2, *, mul) PGPU_DEV_NARROW_OPERATOR(T, T2, /, div)               \
    PGPU_DEV_PAIR_2(T2, __h2div, __hdiv)                                                          \
    PGPU_DEV_NARROW_COMPARISON(T, T2, ==, eq) PGPU_DEV_NARROW_COMPARISON(T, T2, !=, ne)           \
    PGPU_DEV_NARROW_COMPARISON(T, T2, <, lt) PGPU_DEV_NARROW_COMPARISON(T, T2, <=, le)            \
    PGPU_DEV_NARROW_COMPARISON(T, T2, >, gt) PGPU_DEV_NARROW_COMPARISON(T, T2, >=, ge)            \
    PGPU_DEV_NARROW_ORDER(T, T2, max, +) PGPU_DEV_NARROW_ORDER(T, T2, min, -)                     \
    PGPU_DEV_NARROW_FUNCTION(T, T2, sqrt) PGPU_DEV_NARROW_FUNCTION(T, T2, rsqrt)                  \
    PGPU_DEV_NARROW_FUNCTION(T, T2, exp) PGPU_DEV_NARROW_FUNCTION(T, T2, exp2)                    \
    PGPU_DEV_NARROW_FUNCTION(T, T2, exp10) PGPU_DEV_NARROW_FUNCTION(T, T2, log10)                 \
    PGPU_DEV_NARROW_FUNCTION(T, T2, log) PGPU_DEV_NARROW_FUNCTION(T, T2, log2)                    \
    PGPU_DEV_NARROW_FUNCTION(T, T2, sin) PGPU_DEV_NARROW_FUNCTION(T, T2, cos)                     \
    PGPU_DEV_NARROW_FUNCTION(T, T2, floor) PGPU_DEV_NARROW_FUNCTION(T, T2, ceil)                  \
    PGPU_DEV_NARROW_FUNCTION(T, T2, trunc) PGPU_DEV_NARROW_FUNCTION(T, T2, rint)                  \
    PGPU_DEV_NARROW_FUNCTION(T, T2, tanh) PGPU_DEV_NARROW_AS(T, T2, tanh_approx, tanh)            \
    PGPU_DEV_NARROW_AS(T, T2, rcp, 1 /)                                                           \
    PGPU_DEV_DEFINE(T, __hfma, (T a, T b, T c), T(pgpu_dev_fma_to_odd(a, b, c)))                  \
    PGPU_DEV_DEFINE(T, __hfma_sat, (T a, T b, T c), T(__saturatef(__hfma(a, b, c))))              \
    PGPU_DEV_DEFINE(T, __hfma_relu, (T a, T b, T c), __hmax_nan(__hfma(a, b, c), T(0)))           \
    PGPU_DEV_PAIR_3(T2, __hfma2, __hfma) PGPU_DEV_PAIR_3(T2, __hfma2_sat, __hfma_sat)             \
    PGPU_DEV_PAIR_3(T2, __hfma2_relu, __hfma_relu)                                                \
    PGPU_DEV_DEFINE(T, __hneg, (T a), T(-(float)a)) PGPU_DEV_PAIR_1(T2, __hneg2, __hneg)          \
    PGPU_DEV_DEFINE(T, __habs, (T a), T(fabsf(a))) PGPU_DEV_PAIR_1(T2, __habs2, __habs)           \
    PGPU_DEV_DEFINE(T, operator-, (T a), __hneg(a)) PGPU_DEV_PAIR_1(T2, operator-, __hneg)        \
    PGPU_DEV_DEFINE(T, operator+, (T a), a) PGPU_DEV_DEFINE(T2, operator+, (T2 a), a)             \
    PGPU_DEV_DEFINE(T2, __hcmadd, (T2 a, T2 b, T2 c),                                             \
                    {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)),                                    \
                     __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))})                                    \
    PGPU_DEV_NARROW_STEP(T, T(1), ++, +=) PGPU_DEV_NARROW_STEP(T, T(1), --, -=)                   \
    PGPU_DEV_NARROW_STEP(T2, T2(1, 1), ++, +=) PGPU_DEV_NARROW_STEP(T2, T2(1, 1), --, -=)         \
    PGPU_DEV_SCOPED(T, atomicAdd, Add, COUNT, (T value), old + value)                             \
    PGPU_DEV_SCOPED(T2, atomicAdd, Add, COUNT, (T2 value), old + value)

#define PGPU_DEV_NARROW_CONVERSIONS(T, T2, name)                                                  \
    PGPU_DEV_DEFINE(float, __##name##2float, (T a), a)                                            \
    PGPU_DEV_DEFINE(T, __float2##name, (float a), T(a))                                           \
    PGPU_DEV_DEFINE(T, __float2##name##_rn, (float a), T(a))                                      \
    PGPU_DEV_DIRECTED(PGPU_DEV_NARROWING, float, float, name, T)                                  \
    PGPU_DEV_DEFINE(T, __double2##name, (double a), T(a))                                         \
    PGPU_DEV_INTEGER_ROUNDINGS(name, T)                                                           \
    PGPU_DEV_ROUNDINGS(name, T, short, short) PGPU_DEV_ROUNDINGS(name, T, ushort, unsigned short) \
    PGPU_DEV_TO_INTEGER(rz, name, T, char, signed char)                                           \
    PGPU_DEV_TO_INTEGER(rz, name, T, uchar, unsigned char)                                        \
    PGPU_DEV_BITS(name, T, short, short) PGPU_DEV_BITS(name, T, ushort, unsigned short)           \
    PGPU_DEV_DEFINE(T2, __floats2##name##2_rn, (float a, float b), {T(a), T(b)})                  \
    PGPU_DEV_DEFINE(T2, __float2##name##2_rn, (float a), {T(a), T(a)})                            \
    PGPU_DEV_DEFINE(T2, __float22##name##2_rn, (float2 a), {T(a.x), T(a.y)})                      \
    PGPU_DEV_DEFINE(float2, __##name##22float2, (T2 a), {(float)a.x, (float)a.y})                 \
    PGPU_DEV_DEFINE(T2, __halves2##name##2, (T a, T b), {a, b})                                   \
    PGPU_DEV_DEFINE(T2, make_##name##2, (T a, T b), {a, b})                                       \
    PGPU_DEV_DEFINE(T2, __##name##2##name##2, (T a), {a, a})                                      \
    PGPU_DEV_DEFINE(T, __low2##name, (T2 a), a.x) PGPU_DEV_DEFINE(T, __high2##name, (T2 a), a.y)  \
    PGPU_DEV_DEFINE(T2, __low2##name##2, (T2 a), {a.x, a.x})                                      \
    PGPU_DEV_DEFINE(T2, __high2##name##2, (T2 a), {a.y, a.y})                                     \
    PGPU_DEV_DEFINE(T2, __lows2##name##2, (T2 a, T2 b), {a.x, b.x})                               \
    PGPU_DEV_DEFINE(T2, __highs2##name##2, (T2 a, T2 b), {a.y, b.y})                              \
    PGPU_DEV_DEFINE(T2, __lowhigh2highlow, (T2 a), {a.y, a.x})                                    \
    PGPU_DEV_DEFINE(float, __low2float, (T2 a), a.x) PGPU_DEV_DEFINE(float, __high2float, (T2 a), a.y)

#define PGPU_DEV_NARROW(T, T2, name, narrow, widen)                                               \
    PGPU_DEV_NARROW_TYPES(T, T2, narrow, widen)                                                   \
    PGPU_DEV_NARROW_ARITHMETIC(T, T2) PGPU_DEV_NARROW_CONVERSIONS(T, T2, name)
/* clang-format on */

#endif
