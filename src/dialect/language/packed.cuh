/* Arithmetic on the bytes and the halves of a word. */
#pragma GCC system_header

PGPU_DEV_INLINE unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors)
{
    const pgpu_dev_word bytes = (pgpu_dev_word)high << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
        result |= (bytes >> 8 * (selectors >> 4 * i & 7) & 255) << 8 * i;
    return result;
}

template <class Part> PGPU_DEV_INLINE Part pgpu_dev_clamp(long long x)
{
    constexpr int bits = 8 * sizeof(Part) - (Part(-1) < 0);
    return min(max(x, Part(-1) < 0 ? -(1LL << bits) : 0), (1LL << bits) - 1);
}

/* clang-format off */
/* Defines a function of words, whose last argument gives one part from the parts x, y and z. */
#define PGPU_DEV_PARTS(name, Word, Part, parameters, first, second, third, ...)                   \
    PGPU_DEV_INLINE Word name parameters                                                          \
    {                                                                                             \
        typedef Part part;                                                                        \
        pgpu_dev_word all = 0;                                                                    \
        for (unsigned at = 0; at < 32; at += 8 * sizeof(part)) {                                  \
            const long long x = part(first >> at), y = part(second >> at), z = part(third >> at); \
            all |= pgpu_dev_pack<part>(__VA_ARGS__) << at;                                        \
        }                                                                                         \
        return all;                                                                               \
    }
#define PGPU_DEV_PARTS_1(name, Part, ...)                                                         \
    PGPU_DEV_PARTS(name, unsigned, Part, (unsigned a), a, 0, 0, __VA_ARGS__)
#define PGPU_DEV_PARTS_2(name, Part, ...)                                                         \
    PGPU_DEV_PARTS(name, unsigned, Part, (unsigned a, unsigned b), a, b, 0, __VA_ARGS__)

#define PGPU_DEV_COMPARE_PARTS(name, Part, op)                                                    \
    PGPU_DEV_PARTS_2(__vcmp##name, Part, -(x op y)) PGPU_DEV_PARTS_2(__vset##name, Part, x op y)
#define PGPU_DEV_PARTS_OF_SIGN(s, n, Part)                                                        \
    PGPU_DEV_PARTS_2(__vabsdiff##s##n, Part, abs(x - y))                                          \
    PGPU_DEV_PARTS_2(__vavg##s##n, Part, (x + y + (x + y >= 0)) >> 1)                             \
    PGPU_DEV_PARTS_2(__vmax##s##n, Part, max(x, y))                                               \
    PGPU_DEV_PARTS_2(__vmin##s##n, Part, min(x, y))                                               \
    PGPU_DEV_COMPARE_PARTS(ge##s##n, Part, >=) PGPU_DEV_COMPARE_PARTS(gt##s##n, Part, >)          \
    PGPU_DEV_COMPARE_PARTS(le##s##n, Part, <=) PGPU_DEV_COMPARE_PARTS(lt##s##n, Part, <)          \
    PGPU_DEV_INLINE unsigned __vsad##s##n(unsigned a, unsigned b)                                 \
    {                                                                                             \
        unsigned sum = 0;                                                                         \
        for (unsigned at = 0; at < 32; at += 32 / n)                                              \
            sum += abs((Part)(a >> at) - (Part)(b >> at));                                        \
        return sum;                                                                               \
    }
#define PGPU_DEV_PARTS_OF_SIZE(n, Signed, Unsigned)                                               \
    PGPU_DEV_PARTS_OF_SIGN(s, n, Signed) PGPU_DEV_PARTS_OF_SIGN(u, n, Unsigned)                   \
    PGPU_DEV_PARTS_1(__vabs##n, Signed, abs(x)) PGPU_DEV_PARTS_1(__vneg##n, Signed, -x)           \
    PGPU_DEV_PARTS_1(__vabsss##n, Signed, pgpu_dev_clamp<part>(abs(x)))                           \
    PGPU_DEV_PARTS_1(__vnegss##n, Signed, pgpu_dev_clamp<part>(-x))                               \
    PGPU_DEV_PARTS_2(__vadd##n, Signed, x + y) PGPU_DEV_PARTS_2(__vsub##n, Signed, x - y)         \
    PGPU_DEV_PARTS_2(__vaddss##n, Signed, pgpu_dev_clamp<part>(x + y))                            \
    PGPU_DEV_PARTS_2(__vsubss##n, Signed, pgpu_dev_clamp<part>(x - y))                            \
    PGPU_DEV_PARTS_2(__vaddus##n, Unsigned, pgpu_dev_clamp<part>(x + y))                          \
    PGPU_DEV_PARTS_2(__vsubus##n, Unsigned, pgpu_dev_clamp<part>(x - y))                          \
    PGPU_DEV_PARTS_2(__vhaddu##n, Unsigned, (x + y) >> 1)                                         \
    PGPU_DEV_COMPARE_PARTS(eq##n, Signed, ==) PGPU_DEV_COMPARE_PARTS(ne##n, Signed, !=)
PGPU_DEV_PARTS_OF_SIZE(2, short, unsigned short)
PGPU_DEV_PARTS_OF_SIZE(4, signed char, unsigned char)

/* The steps of dynamic programming. `least` is the floor of the result. */
#define PGPU_DEV_STEPS(order, form, Word, Part, least)                                            \
    PGPU_DEV_PARTS(__vi##order##3_##form, Word, Part, (Word a, Word b, Word c), a, b, c,          \
                   max(order(order(x, y), z), least))                                             \
    PGPU_DEV_PARTS(__viadd##order##_##form, Word, Part, (Word a, Word b, Word c), a, b, c,        \
                   max(order((long long)part(x + y), z), least))
#define PGPU_DEV_RECTIFIED(order, form, Word, Part)                                               \
    PGPU_DEV_STEPS(order, form, Word, Part, 0LL)                                                  \
    PGPU_DEV_PARTS(__vi##order##_##form, Word, Part, (Word a, Word b), a, b, 0, max(order(x, y), 0LL))
#define PGPU_DEV_WHICH(order, s, Word, Half, op)                                                  \
    PGPU_DEV_STEPS(order, s##32, Word, Word, -1LL << 32)                                          \
    PGPU_DEV_STEPS(order, s##16x2, unsigned, Half, -1LL << 32)                                    \
    PGPU_DEV_DEFINE(Word, __vib##order##_##s##32, (Word a, Word b, bool *is_first),               \
                    (*is_first = a op b) ? a : b)                                                 \
    PGPU_DEV_DEFINE(unsigned, __vib##order##_##s##16x2,                                           \
                    (unsigned a, unsigned b, bool *high, bool *low),                              \
                    (*high = (Half)(a >> 16) op (Half)(b >> 16), *low = (Half)a op (Half)b,       \
                     __v##order##s##2(a, b)))
#define PGPU_DEV_ORDER_OF_PARTS(order, op)                                                        \
    PGPU_DEV_WHICH(order, s, int, short, op) PGPU_DEV_WHICH(order, u, unsigned, unsigned short, op) \
    PGPU_DEV_RECTIFIED(order, s32_relu, int, int)                                                 \
    PGPU_DEV_RECTIFIED(order, s16x2_relu, unsigned, short)
PGPU_DEV_ORDER_OF_PARTS(max, >=)
PGPU_DEV_ORDER_OF_PARTS(min, <=)

#define PGPU_DEV_DOT(Word, Half, Byte, Halves, Bytes)                                             \
    PGPU_DEV_INLINE Word __dp4a(Word x, Word y, Word sum)                                         \
    {                                                                                             \
        for (int i = 0; i < 32; i += 8)                                                           \
            sum += (Byte)(x >> i) * (Byte)(y >> i);                                               \
        return sum;                                                                               \
    }                                                                                             \
    PGPU_DEV_DEFINE(Word, __dp2a_lo, (Word x, Word y, Word sum),                                  \
                    sum + (Half)x * (Byte)y + (Half)(x >> 16) * (Byte)(y >> 8))                   \
    PGPU_DEV_DEFINE(Word, __dp2a_hi, (Word x, Word y, Word sum), __dp2a_lo(x, y >> 16, sum))      \
    PGPU_DEV_DOT_OF_VECTORS(Word, __dp4a, Bytes, Bytes)                                           \
    PGPU_DEV_DOT_OF_VECTORS(Word, __dp2a_lo, Halves, Bytes)                                       \
    PGPU_DEV_DOT_OF_VECTORS(Word, __dp2a_hi, Halves, Bytes)
#define PGPU_DEV_DOT_OF_VECTORS(Word, name, X, Y)                                                 \
    PGPU_DEV_DEFINE(Word, name, (X x, Y y, Word sum),                                             \
                    name(__builtin_bit_cast(Word, x), __builtin_bit_cast(Word, y), sum))
PGPU_DEV_DOT(int, short, signed char, short2, char4)
PGPU_DEV_DOT(unsigned, unsigned short, unsigned char, ushort2, uchar4)
/* clang-format on */
