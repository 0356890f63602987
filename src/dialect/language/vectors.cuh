/* char1 to double4. HIP's have constructors and arithmetic; CUDA's are plain structs. */
#pragma GCC system_header

#ifdef __HIP__
#define PGPU_DEV_CONSTRUCT(name, Element, splat, parameters, ...) \
    name() = default;                                             \
    constexpr name parameters : __VA_ARGS__                       \
    {                                                             \
    }                                                             \
    template <class Scalar, class = decltype(Element(Scalar()))>  \
    constexpr explicit name(Scalar s) : name splat                \
    {                                                             \
    }
#else
#define PGPU_DEV_CONSTRUCT(...)
#endif

#define PGPU_DEV_VECTOR(name, Element, lanes, alignment, fields, splat, parameters, ...) \
    struct alignas(alignment) name {                                                     \
        typedef Element pgpu_element;                                                    \
        static constexpr int pgpu_lanes = lanes;                                         \
        Element PGPU_DEV_OPEN fields;                                                    \
        PGPU_DEV_CONSTRUCT(name, Element, splat, parameters, __VA_ARGS__)                \
    };                                                                                   \
    PGPU_DEV_INLINE constexpr name make_##name parameters                                \
    {                                                                                    \
        return {PGPU_DEV_OPEN fields};                                                   \
    }
#define PGPU_DEV_OPEN(...) __VA_ARGS__

#define PGPU_DEV_VECTORS(name, T)                                                                  \
    PGPU_DEV_VECTOR(name##1, T, 1, sizeof(T), (x), (T(s)), (T x), x(x))                            \
    PGPU_DEV_VECTOR(name##2, T, 2, 2 * sizeof(T), (x, y), (s, s), (T x, T y), x(x), y(y))          \
    PGPU_DEV_VECTOR(name##3, T, 3, sizeof(T), (x, y, z), (s, s, s), (T x, T y, T z), x(x), y(y),   \
                    z(z))                                                                          \
    PGPU_DEV_VECTOR(name##4, T, 4, sizeof(T) < 8 ? 4 * sizeof(T) : 16, (x, y, z, w), (s, s, s, s), \
                    (T x, T y, T z, T w), x(x), y(y), z(z), w(w))

namespace pgpu_dev
{
typedef signed char i8;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned long ulong;
typedef long long i64;
typedef unsigned long long u64;
} // namespace pgpu_dev
PGPU_DEV_VECTORS(char, pgpu_dev::i8)
PGPU_DEV_VECTORS(uchar, pgpu_dev::u8)
PGPU_DEV_VECTORS(short, short)
PGPU_DEV_VECTORS(ushort, pgpu_dev::u16)
PGPU_DEV_VECTORS(int, int)
PGPU_DEV_VECTORS(uint, unsigned)
PGPU_DEV_VECTORS(long, long)
PGPU_DEV_VECTORS(ulong, pgpu_dev::ulong)
PGPU_DEV_VECTORS(longlong, pgpu_dev::i64)
PGPU_DEV_VECTORS(ulonglong, pgpu_dev::u64)
PGPU_DEV_VECTORS(float, float)
PGPU_DEV_VECTORS(double, double)

/* clang-format off */
#define PGPU_DEV_ALIGNED(name, T, bytes)                                                          \
    PGPU_DEV_VECTOR(name##4_##bytes##a, T, 4, bytes, (x, y, z, w), (s, s, s, s),                  \
                    (T x, T y, T z, T w), x(x), y(y), z(z), w(w))
#define PGPU_DEV_WIDE(name, T) PGPU_DEV_ALIGNED(name, T, 16) PGPU_DEV_ALIGNED(name, T, 32)
PGPU_DEV_WIDE(long, long) PGPU_DEV_WIDE(ulong, pgpu_dev::ulong) PGPU_DEV_WIDE(double, double)
PGPU_DEV_WIDE(longlong, pgpu_dev::i64) PGPU_DEV_WIDE(ulonglong, pgpu_dev::u64)
/* clang-format on */

/* Runs a statement for each lane of the vector type V. */
#define PGPU_DEV_EACH_LANE(V, statement) \
    statement(x);                        \
    if constexpr (V::pgpu_lanes > 1)     \
        statement(y);                    \
    if constexpr (V::pgpu_lanes > 2)     \
        statement(z);                    \
    if constexpr (V::pgpu_lanes > 3)     \
        statement(w);

#ifdef __HIP__
#define PGPU_DEV_OPERATOR(op)                                                                     \
    template <class V, int = V::pgpu_lanes> PGPU_DEV_INLINE V operator op(V a, V b)               \
    {                                                                                             \
        a.x = a.x op b.x;                                                                         \
        if constexpr (V::pgpu_lanes > 1)                                                          \
            a.y = a.y op b.y;                                                                     \
        if constexpr (V::pgpu_lanes > 2)                                                          \
            a.z = a.z op b.z;                                                                     \
        if constexpr (V::pgpu_lanes > 3)                                                          \
            a.w = a.w op b.w;                                                                     \
        return a;                                                                                 \
    }                                                                                             \
    template <class V> PGPU_DEV_INLINE V operator op(V a, typename V::pgpu_element b)             \
    {                                                                                             \
        return a op V(b);                                                                         \
    }                                                                                             \
    template <class V> PGPU_DEV_INLINE V operator op(typename V::pgpu_element a, V b)             \
    {                                                                                             \
        return V(a) op b;                                                                         \
    }                                                                                             \
    template <class V, class B, int = V::pgpu_lanes> PGPU_DEV_INLINE V &operator op##=(V &a, B b) \
    {                                                                                             \
        return a = a op b;                                                                        \
    }
        PGPU_DEV_OPERATOR(+) PGPU_DEV_OPERATOR(-) PGPU_DEV_OPERATOR(*) PGPU_DEV_OPERATOR(/)

            template <class V, int = V::pgpu_lanes>
            PGPU_DEV_INLINE V operator-(V a)
{
    return a * V(-1);
}

template <class V, int = V::pgpu_lanes> PGPU_DEV_INLINE bool operator==(V a, V b)
{
    bool same = true;
#define PGPU_DEV_SAME(lane) same &= a.lane == b.lane
    PGPU_DEV_EACH_LANE(V, PGPU_DEV_SAME)
    return same;
}

template <class V, int = V::pgpu_lanes> PGPU_DEV_INLINE bool operator!=(V a, V b)
{
    return !(a == b);
}
#endif
