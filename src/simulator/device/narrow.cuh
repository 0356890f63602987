/* What half and bfloat16 have in common. Each operation is done exactly and then rounded. */
#pragma once
#pragma GCC system_header

/* clang-format off */
#define PGPU_SIM_NARROW_OPERATOR(T, T2, op, name)                                                 \
    PGPU_SIM_DEFINE(T, __h##name, (T a, T b), T((double)(float)a op (double)(float)b))            \
    PGPU_SIM_DEFINE(T, __h##name##_rn, (T a, T b), __h##name(a, b))                               \
    PGPU_SIM_DEFINE(T, operator op, (T a, T b), __h##name(a, b))                                  \
    PGPU_SIM_DEFINE(T &, operator op##=, (T &a, T b), a = a op b)                                 \
    PGPU_SIM_DEFINE(T2, __h##name##2, (T2 a, T2 b), {a.x op b.x, a.y op b.y})                     \
    PGPU_SIM_DEFINE(T2, operator op, (T2 a, T2 b), __h##name##2(a, b))                            \
    PGPU_SIM_DEFINE(T2 &, operator op##=, (T2 &a, T2 b), a = a op b)
#define PGPU_SIM_NARROW_COMPARISON(T, op, name)                                                   \
    PGPU_SIM_DEFINE(bool, operator op, (T a, T b), (float)a op (float)b)                          \
    PGPU_SIM_DEFINE(bool, __h##name, (T a, T b), a op b && a == a && b == b)
#define PGPU_SIM_NARROW_FUNCTION(T, T2, name)                                                     \
    PGPU_SIM_DEFINE(T, h##name, (T a), T(name((double)(float)a)))                                 \
    PGPU_SIM_DEFINE(T2, h2##name, (T2 a), {h##name(a.x), h##name(a.y)})
#define PGPU_SIM_NARROW_STEP(T, step, op)                                                         \
    PGPU_SIM_DEFINE(T &, operator step, (T &a), a op T(1))                                        \
    PGPU_SIM_INLINE T operator step(T &a, int) { const T old = a; step a; return old; }
#define PGPU_SIM_NARROW_FROM(T, narrow, X) PGPU_SIM_INLINE T(X x) : __x(narrow((double)x)) {}

/* `narrow` turns a double into the bits of a T, and `widen` those into a float. */
#define PGPU_SIM_NARROW(T, T2, name, narrow, widen)                                               \
    struct T {                                                                                    \
        unsigned short __x;                                                                       \
        T() = default;                                                                            \
        PGPU_SIM_NARROW_FROM(T, narrow, float) PGPU_SIM_NARROW_FROM(T, narrow, double)            \
        PGPU_SIM_NARROW_FROM(T, narrow, int) PGPU_SIM_NARROW_FROM(T, narrow, unsigned)            \
        PGPU_SIM_NARROW_FROM(T, narrow, long) PGPU_SIM_NARROW_FROM(T, narrow, unsigned long)      \
        PGPU_SIM_NARROW_FROM(T, narrow, long long) PGPU_SIM_NARROW_FROM(T, narrow, pgpu_sim_word) \
        PGPU_SIM_INLINE operator float() const { return widen(__x); }                             \
    };                                                                                            \
    struct alignas(4) T2 {                                                                        \
        T x, y;                                                                                   \
        T2() = default;                                                                           \
        PGPU_SIM_INLINE T2(T x, T y) : x(x), y(y) {}                                              \
    };                                                                                            \
    PGPU_SIM_NARROW_OPERATOR(T, T2, +, add) PGPU_SIM_NARROW_OPERATOR(T, T2, -, sub)               \
    PGPU_SIM_NARROW_OPERATOR(T, T2, *, mul) PGPU_SIM_NARROW_OPERATOR(T, T2, /, div)               \
    PGPU_SIM_NARROW_COMPARISON(T, ==, eq) PGPU_SIM_NARROW_COMPARISON(T, !=, ne)                   \
    PGPU_SIM_NARROW_COMPARISON(T, <, lt) PGPU_SIM_NARROW_COMPARISON(T, <=, le)                    \
    PGPU_SIM_NARROW_COMPARISON(T, >, gt) PGPU_SIM_NARROW_COMPARISON(T, >=, ge)                    \
    PGPU_SIM_NARROW_FUNCTION(T, T2, sqrt) PGPU_SIM_NARROW_FUNCTION(T, T2, rsqrt)                  \
    PGPU_SIM_NARROW_FUNCTION(T, T2, exp) PGPU_SIM_NARROW_FUNCTION(T, T2, exp2)                    \
    PGPU_SIM_NARROW_FUNCTION(T, T2, log) PGPU_SIM_NARROW_FUNCTION(T, T2, log2)                    \
    PGPU_SIM_NARROW_FUNCTION(T, T2, sin) PGPU_SIM_NARROW_FUNCTION(T, T2, cos)                     \
    PGPU_SIM_NARROW_FUNCTION(T, T2, floor) PGPU_SIM_NARROW_FUNCTION(T, T2, ceil)                  \
    PGPU_SIM_NARROW_FUNCTION(T, T2, trunc) PGPU_SIM_NARROW_FUNCTION(T, T2, rint)                  \
    PGPU_SIM_DEFINE(T, __hfma, (T a, T b, T c), T((double)(float)a * (float)b + (float)c))        \
    PGPU_SIM_DEFINE(T2, __hfma2, (T2 a, T2 b, T2 c),                                              \
                    {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)})                               \
    PGPU_SIM_DEFINE(T, __hneg, (T a), T(-(float)a))                                               \
    PGPU_SIM_DEFINE(T, operator-, (T a), __hneg(a))                                               \
    PGPU_SIM_DEFINE(T, __habs, (T a), T(fabsf(a)))                                                \
    PGPU_SIM_DEFINE(T, __hmin, (T a, T b), T(fminf(a, b)))                                        \
    PGPU_SIM_DEFINE(T, __hmax, (T a, T b), T(fmaxf(a, b)))                                        \
    PGPU_SIM_DEFINE(T2, __hneg2, (T2 a), {-a.x, -a.y})                                            \
    PGPU_SIM_DEFINE(T2, operator-, (T2 a), __hneg2(a))                                            \
    PGPU_SIM_DEFINE(T2, __habs2, (T2 a), {__habs(a.x), __habs(a.y)})                              \
    PGPU_SIM_DEFINE(T2, __hmin2, (T2 a, T2 b), {__hmin(a.x, b.x), __hmin(a.y, b.y)})              \
    PGPU_SIM_DEFINE(T2, __hmax2, (T2 a, T2 b), {__hmax(a.x, b.x), __hmax(a.y, b.y)})              \
    PGPU_SIM_DEFINE(T, hrcp, (T a), T(1) / a)                                                     \
    PGPU_SIM_DEFINE(T2, h2rcp, (T2 a), {hrcp(a.x), hrcp(a.y)})                                    \
    PGPU_SIM_DEFINE(int, __hisinf, (T a), __builtin_isinf_sign((float)a))                         \
    PGPU_SIM_NARROW_STEP(T, ++, +=) PGPU_SIM_NARROW_STEP(T, --, -=)                               \
    PGPU_SIM_DEFINE(bool, __hisnan, (T a), a != a)                                                \
    PGPU_SIM_DEFINE(float, __##name##2float, (T a), a)                                            \
    PGPU_SIM_DEFINE(T, __float2##name, (float a), T(a))                                           \
    PGPU_SIM_DEFINE(T, __float2##name##_rn, (float a), T(a))                                      \
    PGPU_SIM_DEFINE(T, __double2##name, (double a), T(a))                                         \
    PGPU_SIM_ROUNDINGS(name, T, int, int)                                                         \
    PGPU_SIM_BITS(name, T, short, short) PGPU_SIM_BITS(name, T, ushort, unsigned short)           \
    PGPU_SIM_DEFINE(T2, __floats2##name##2_rn, (float a, float b), {T(a), T(b)})                  \
    PGPU_SIM_DEFINE(T2, __float2##name##2_rn, (float a), {T(a), T(a)})                            \
    PGPU_SIM_DEFINE(T2, __float22##name##2_rn, (float2 a), {T(a.x), T(a.y)})                      \
    PGPU_SIM_DEFINE(float2, __##name##22float2, (T2 a), {(float)a.x, (float)a.y})                 \
    PGPU_SIM_DEFINE(T2, __halves2##name##2, (T a, T b), {a, b})                                   \
    PGPU_SIM_DEFINE(T2, make_##name##2, (T a, T b), {a, b})                                       \
    PGPU_SIM_DEFINE(T2, __##name##2##name##2, (T a), {a, a})                                      \
    PGPU_SIM_DEFINE(T, __low2##name, (T2 a), a.x) PGPU_SIM_DEFINE(T, __high2##name, (T2 a), a.y)  \
    PGPU_SIM_DEFINE(float, __low2float, (T2 a), a.x)                                              \
    PGPU_SIM_DEFINE(float, __high2float, (T2 a), a.y)                                             \
    PGPU_SIM_SCOPED(T, atomicAdd, (T value), old + value)                                         \
    PGPU_SIM_SCOPED(T2, atomicAdd, (T2 value), old + value)
/* clang-format on */
