/* <cuda/std/...> and <cuda/functional>: what the source's own standard library has, and the
 * containers and functions that kernels commonly add to that. */
#pragma once
#pragma GCC system_header
#include "bfloat.cuh"
#include "half.cuh"

#ifdef PGPU_DEV_HOSTED
#include <cfloat>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>
#else
#include <polygpu/supplied/algorithm.cuh>
#include <polygpu/supplied/climits.cuh>
#include <polygpu/supplied/limits.cuh>
#include <polygpu/supplied/math.cuh>
#include <polygpu/supplied/stdint.cuh>
#include <polygpu/supplied/utility.cuh>
#endif

/* clang-format off */
#define PGPU_DEV_CONSTEXPR(...) constexpr PGPU_DEV_DEFINE(__VA_ARGS__)
#define PGPU_DEV_FUNCTOR(name, ...)                                                               \
    template <class Value = void> struct name {                                                   \
        PGPU_DEV_CONSTEXPR(auto, operator(), (const Value &a, const Value &b) const, __VA_ARGS__) \
    };                                                                                            \
    template <> struct name<void> {                                                               \
        template <class Left, class Right>                                                        \
        PGPU_DEV_CONSTEXPR(auto, operator(), (const Left &a, const Right &b) const, __VA_ARGS__)  \
    };

namespace cuda
{
PGPU_DEV_FUNCTOR(maximum, a < b ? b : a) PGPU_DEV_FUNCTOR(minimum, b < a ? b : a)
template <class Left, class Right> PGPU_DEV_CONSTEXPR(auto, ceil_div, (Left a, Right b), a / b + (a % b != 0))

namespace std
{
using namespace ::std;

PGPU_DEV_FUNCTOR(plus, a + b) PGPU_DEV_FUNCTOR(minus, a - b) PGPU_DEV_FUNCTOR(multiplies, a * b)
PGPU_DEV_FUNCTOR(divides, a / b) PGPU_DEV_FUNCTOR(modulus, a % b) PGPU_DEV_FUNCTOR(bit_and, a & b)
PGPU_DEV_FUNCTOR(bit_or, a | b) PGPU_DEV_FUNCTOR(bit_xor, a ^ b) PGPU_DEV_FUNCTOR(less, a < b)
PGPU_DEV_FUNCTOR(greater, a > b) PGPU_DEV_FUNCTOR(less_equal, a <= b)
PGPU_DEV_FUNCTOR(greater_equal, a >= b) PGPU_DEV_FUNCTOR(equal_to, a == b)
PGPU_DEV_FUNCTOR(not_equal_to, a != b) PGPU_DEV_FUNCTOR(logical_and, a && b)
PGPU_DEV_FUNCTOR(logical_or, a || b)
struct identity {
    template <class Value> PGPU_DEV_CONSTEXPR(Value &&, operator(), (Value &&a) const, static_cast<Value &&>(a))
};

template <class Value> struct numeric_limits : ::std::numeric_limits<Value> {};
template <class Value> struct numeric_limits<const Value> : numeric_limits<Value> {};
#define PGPU_DEV_LIMIT(Real, name, bits) static PGPU_DEV_CONSTEXPR(Real, name, (), Real##_raw{(unsigned short)(bits)})
#define PGPU_DEV_LIMITS(Real, precision, one, infinite)                                           \
    template <> struct numeric_limits<Real> {                                                     \
        static constexpr bool is_specialized = true, is_signed = true, is_integer = false,        \
                              has_infinity = true, has_quiet_NaN = true;                          \
        static constexpr int digits = precision, radix = 2, pgpu_step = 1 << (precision - 1);     \
        PGPU_DEV_LIMIT(Real, min, pgpu_step) PGPU_DEV_LIMIT(Real, max, infinite - 1)              \
        PGPU_DEV_LIMIT(Real, lowest, 0x8000 + infinite - 1) PGPU_DEV_LIMIT(Real, denorm_min, 1)   \
        PGPU_DEV_LIMIT(Real, epsilon, one - (precision - 1) * pgpu_step)                          \
        PGPU_DEV_LIMIT(Real, infinity, infinite)                                                  \
        PGPU_DEV_LIMIT(Real, quiet_NaN, infinite + pgpu_step / 2)                                 \
    };
PGPU_DEV_LIMITS(__half, 11, 0x3C00, 0x7C00) PGPU_DEV_LIMITS(__nv_bfloat16, 8, 0x3F80, 0x7F80)

template <class To, class From> PGPU_DEV_CONSTEXPR(To, bit_cast, (const From &a), __builtin_bit_cast(To, a))
#define PGPU_DEV_OF_BITS(Result, name, ...) template <class Word> PGPU_DEV_CONSTEXPR(Result, name, (Word a), __VA_ARGS__)
PGPU_DEV_OF_BITS(int, popcount, __builtin_popcountll(a))
PGPU_DEV_OF_BITS(int, bit_width, a ? 64 - __builtin_clzll(a) : 0)
PGPU_DEV_OF_BITS(int, countl_zero, 8 * sizeof a - bit_width(a))
PGPU_DEV_OF_BITS(int, countr_zero, a ? __builtin_ctzll(a) : 8 * sizeof a)
PGPU_DEV_OF_BITS(int, countl_one, countl_zero(Word(~a)))
PGPU_DEV_OF_BITS(int, countr_one, countr_zero(Word(~a)))
PGPU_DEV_OF_BITS(bool, has_single_bit, popcount(a) == 1)
PGPU_DEV_OF_BITS(Word, bit_floor, a ? Word(1) << (bit_width(a) - 1) : 0)
PGPU_DEV_OF_BITS(Word, bit_ceil, a > 1 ? Word(1) << bit_width(Word(a - 1)) : 1)
template <class Word> PGPU_DEV_CONSTEXPR(Word, rotl, (Word a, int by),
                                         a << (by & (8 * sizeof a - 1)) | a >> (-by & (8 * sizeof a - 1)))
template <class Word> PGPU_DEV_CONSTEXPR(Word, rotr, (Word a, int by), rotl(a, -by))

/* The members of a container, from its `first` element and its size(). */
#define PGPU_DEV_ELEMENTS(qualifier, Element, first)                                              \
    PGPU_DEV_CONSTEXPR(Element &, operator[], (size_t i) qualifier, first[i])                     \
    PGPU_DEV_CONSTEXPR(Element &, front, () qualifier, first[0])                                  \
    PGPU_DEV_CONSTEXPR(Element &, back, () qualifier, first[size() - 1])                          \
    PGPU_DEV_CONSTEXPR(Element *, data, () qualifier, first)                                      \
    PGPU_DEV_CONSTEXPR(Element *, begin, () qualifier, first)                                     \
    PGPU_DEV_CONSTEXPR(Element *, end, () qualifier, first + size())

template <class Value, size_t Count> struct array {
    typedef Value value_type;
    Value pgpu_elements[Count];
    static PGPU_DEV_CONSTEXPR(size_t, size, (), Count)
    static PGPU_DEV_CONSTEXPR(bool, empty, (), Count == 0)
    PGPU_DEV_ELEMENTS(, Value, pgpu_elements) PGPU_DEV_ELEMENTS(const, const Value, pgpu_elements)
    PGPU_DEV_INLINE constexpr void fill(const Value &value) { for (Value &each : pgpu_elements) each = value; }
    PGPU_DEV_INLINE constexpr bool operator==(const array &other) const
    {
        for (size_t i = 0; i < Count; i++)
            if (!(pgpu_elements[i] == other[i]))
                return false;
        return true;
    }
    PGPU_DEV_CONSTEXPR(bool, operator!=, (const array &other) const, !(*this == other))
};
template <class Value, class... Rest> array(Value, Rest...) -> array<Value, 1 + sizeof...(Rest)>;

constexpr size_t dynamic_extent = -1;
template <class Value, size_t Extent = dynamic_extent> class span
{
    Value *pgpu_first = nullptr;
    size_t pgpu_count = 0;

  public:
    typedef Value element_type;
    span() = default;
    PGPU_DEV_INLINE constexpr span(Value *first, size_t count) : pgpu_first(first), pgpu_count(count) {}
    template <size_t Count> PGPU_DEV_INLINE constexpr span(Value (&all)[Count]) : span(all, Count) {}
    template <class Range, class = decltype(declval<Range &>().data())>
    PGPU_DEV_INLINE constexpr span(Range &&all) : span(all.data(), all.size()) {}
    PGPU_DEV_CONSTEXPR(size_t, size, () const, pgpu_count)
    PGPU_DEV_CONSTEXPR(size_t, size_bytes, () const, pgpu_count * sizeof(Value))
    PGPU_DEV_CONSTEXPR(bool, empty, () const, pgpu_count == 0)
    PGPU_DEV_ELEMENTS(const, Value, pgpu_first)
    PGPU_DEV_CONSTEXPR(span<Value>, subspan, (size_t start, size_t count = dynamic_extent) const,
                       {pgpu_first + start, count == dynamic_extent ? pgpu_count - start : count})
    PGPU_DEV_CONSTEXPR(span<Value>, first, (size_t count) const, subspan(0, count))
    PGPU_DEV_CONSTEXPR(span<Value>, last, (size_t count) const, subspan(pgpu_count - count))
};

template <class... Values> struct tuple;
template <> struct tuple<> {
    PGPU_DEV_CONSTEXPR(bool, operator==, (tuple) const, true) PGPU_DEV_CONSTEXPR(bool, operator<, (tuple) const, false)
};
template <class Value, class... Rest> struct tuple<Value, Rest...> {
    Value pgpu_head{};
    [[no_unique_address]] tuple<Rest...> pgpu_tail;
    tuple() = default;
    PGPU_DEV_INLINE constexpr tuple(Value head, Rest... rest) : pgpu_head(head), pgpu_tail(rest...) {}
    template <class... Others> PGPU_DEV_INLINE constexpr tuple &operator=(const tuple<Others...> &other)
    {
        pgpu_head = other.pgpu_head;
        pgpu_tail = other.pgpu_tail;
        return *this;
    }
    template <class Left, class Right> PGPU_DEV_CONSTEXPR(tuple &, operator=, (const pair<Left, Right> &two),
                                                          *this = tuple<const Left &, const Right &>(two.first, two.second))
#define PGPU_DEV_COMPARE_TUPLES(op, ...)                                                          \
    template <class... Others> PGPU_DEV_CONSTEXPR(bool, operator op, (const tuple<Others...> &other) const, __VA_ARGS__)
    PGPU_DEV_COMPARE_TUPLES(==, pgpu_head == other.pgpu_head && pgpu_tail == other.pgpu_tail)
    PGPU_DEV_COMPARE_TUPLES(<, pgpu_head < other.pgpu_head || (!(other.pgpu_head < pgpu_head) && pgpu_tail < other.pgpu_tail))
    PGPU_DEV_COMPARE_TUPLES(!=, !(*this == other)) PGPU_DEV_COMPARE_TUPLES(>, other < *this)
    PGPU_DEV_COMPARE_TUPLES(<=, !(other < *this)) PGPU_DEV_COMPARE_TUPLES(>=, !(*this < other))
};
template <class... Values> tuple(Values...) -> tuple<Values...>;
template <class... Values> PGPU_DEV_CONSTEXPR(tuple<Values...>, make_tuple, (Values... values), {values...})
template <class... Values> PGPU_DEV_CONSTEXPR(tuple<Values &...>, tie, (Values &...values), {values...})

/* The index-th part of a tuple, a pair or an array, which is as const as the whole. */
template <size_t Index, class Whole, class = decltype(Whole::pgpu_head)> PGPU_DEV_INLINE constexpr auto &pgpu_part(Whole &whole)
{
    if constexpr (Index == 0)
        return whole.pgpu_head;
    else
        return pgpu_part<Index - 1>(whole.pgpu_tail);
}
template <size_t Index, class Whole> PGPU_DEV_INLINE constexpr auto pgpu_part(Whole &whole) -> decltype((whole.pgpu_elements[0]))
{
    return whole.pgpu_elements[Index];
}
template <size_t Index, class Whole, class = typename Whole::second_type, int = 0> PGPU_DEV_INLINE constexpr auto &pgpu_part(Whole &whole)
{
    if constexpr (Index == 0)
        return whole.first;
    else
        return whole.second;
}
template <size_t Index, class Whole, class Part = decltype(pgpu_part<Index>(declval<Whole &>()))>
using pgpu_got = conditional_t<is_reference_v<Whole>, Part, remove_reference_t<Part> &&>;
template <size_t Index, class Whole> PGPU_DEV_INLINE constexpr pgpu_got<Index, Whole> get(Whole &&whole)
{
    return static_cast<pgpu_got<Index, Whole>>(pgpu_part<Index>(whole));
}
template <size_t Index, class... Values>
using pgpu_part_type = remove_reference_t<decltype(pgpu_part<Index>(declval<tuple<Values...> &>()))>;

template <class Function, class Whole, size_t... Indices>
PGPU_DEV_CONSTEXPR(decltype(auto), pgpu_apply, (Function &function, Whole &whole, index_sequence<Indices...>),
                   function(pgpu_part<Indices>(whole)...))
template <class Function, class... Values>
PGPU_DEV_CONSTEXPR(decltype(auto), apply, (Function &&function, const tuple<Values...> &whole),
                   pgpu_apply(function, whole, make_index_sequence<sizeof...(Values)>()))

template <class Real> class alignas(2 * sizeof(Real)) complex
{
    Real pgpu_x, pgpu_y;

  public:
    typedef Real value_type;
    PGPU_DEV_INLINE constexpr complex(Real x = 0, Real y = 0) : pgpu_x(x), pgpu_y(y) {}
    template <class Other> PGPU_DEV_INLINE constexpr complex(const complex<Other> &a) : complex(a.real(), a.imag()) {}
    PGPU_DEV_CONSTEXPR(Real, real, () const, pgpu_x) PGPU_DEV_CONSTEXPR(Real, imag, () const, pgpu_y)
    PGPU_DEV_CONSTEXPR(void, real, (Real x), (void)(pgpu_x = x)) PGPU_DEV_CONSTEXPR(void, imag, (Real y), (void)(pgpu_y = y))
#define PGPU_DEV_COMPLEX_OPERATOR(op, ...)                                                        \
    friend PGPU_DEV_CONSTEXPR(complex, operator op, (complex a, complex b), __VA_ARGS__)          \
    PGPU_DEV_CONSTEXPR(complex &, operator op##=, (complex b), *this = *this op b)
    PGPU_DEV_COMPLEX_OPERATOR(+, {a.real() + b.real(), a.imag() + b.imag()})
    PGPU_DEV_COMPLEX_OPERATOR(-, {a.real() - b.real(), a.imag() - b.imag()})
    PGPU_DEV_COMPLEX_OPERATOR(*, {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()})
    PGPU_DEV_COMPLEX_OPERATOR(/, pgpu_divide(a, b.real(), b.imag()))
    PGPU_DEV_CONSTEXPR(complex, operator-, () const, {-pgpu_x, -pgpu_y})
    friend PGPU_DEV_CONSTEXPR(bool, operator==, (complex a, complex b), a.real() == b.real() && a.imag() == b.imag())
    friend PGPU_DEV_CONSTEXPR(bool, operator!=, (complex a, complex b), !(a == b))
    static PGPU_DEV_CONSTEXPR(complex, pgpu_divide, (complex a, long double x, long double y),
                              {Real((a.real() * x + a.imag() * y) / (x * x + y * y)),
                               Real((a.imag() * x - a.real() * y) / (x * x + y * y))})
};
using ::std::abs, ::std::exp, ::std::log, ::std::sqrt, ::std::sin, ::std::cos, ::std::pow;
#define PGPU_DEV_OF_COMPLEX(Result, name, ...) template <class Real> PGPU_DEV_DEFINE(Result, name, (complex<Real> a), __VA_ARGS__)
template <class Real> PGPU_DEV_DEFINE(complex<Real>, polar, (Real size, Real angle = 0), {size * ::cos(angle), size * ::sin(angle)})
PGPU_DEV_OF_COMPLEX(Real, real, a.real()) PGPU_DEV_OF_COMPLEX(Real, imag, a.imag())
PGPU_DEV_OF_COMPLEX(Real, abs, ::hypot(a.real(), a.imag())) PGPU_DEV_OF_COMPLEX(Real, arg, ::atan2(a.imag(), a.real()))
PGPU_DEV_OF_COMPLEX(Real, norm, a.real() * a.real() + a.imag() * a.imag())
PGPU_DEV_OF_COMPLEX(complex<Real>, conj, {a.real(), -a.imag()})
PGPU_DEV_OF_COMPLEX(complex<Real>, exp, polar<Real>(::exp(a.real()), a.imag()))
PGPU_DEV_OF_COMPLEX(complex<Real>, log, {::log(abs(a)), arg(a)})
PGPU_DEV_OF_COMPLEX(complex<Real>, sin, {::sin(a.real()) * ::cosh(a.imag()), ::cos(a.real()) * ::sinh(a.imag())})
PGPU_DEV_OF_COMPLEX(complex<Real>, cos, {::cos(a.real()) * ::cosh(a.imag()), -::sin(a.real()) * ::sinh(a.imag())})
template <class Real, class Power> PGPU_DEV_DEFINE(complex<Real>, pow, (complex<Real> a, Power power),
                                                   a == Real(0) ? a : exp(log(a) * complex<Real>(power)))
template <class Real> PGPU_DEV_INLINE complex<Real> sqrt(complex<Real> a)
{
    const Real large = ::sqrt((abs(a) + ::fabs(a.real())) / 2), small = large > 0 ? ::fabs(a.imag()) / large / 2 : 0;
    return {a.real() < 0 ? small : large, ::copysign(a.real() < 0 ? large : small, a.imag())};
}
} // namespace std
} // namespace cuda

/* Structured bindings look for these. */
namespace std
{
template <class> struct tuple_size;
template <size_t, class> struct tuple_element;
template <class... Values> struct tuple_size<cuda::std::tuple<Values...>> : integral_constant<size_t, sizeof...(Values)> {};
template <class... Values> struct tuple_size<const cuda::std::tuple<Values...>> : tuple_size<cuda::std::tuple<Values...>> {};
template <size_t Index, class... Values> struct tuple_element<Index, cuda::std::tuple<Values...>> {
    typedef cuda::std::pgpu_part_type<Index, Values...> type;
};
template <size_t Index, class... Values> struct tuple_element<Index, const cuda::std::tuple<Values...>> {
    typedef const cuda::std::pgpu_part_type<Index, Values...> type;
};
template <class Value, size_t Count> struct tuple_size<cuda::std::array<Value, Count>> : integral_constant<size_t, Count> {};
template <class Value, size_t Count> struct tuple_size<const cuda::std::array<Value, Count>> : integral_constant<size_t, Count> {};
template <size_t Index, class Value, size_t Count> struct tuple_element<Index, cuda::std::array<Value, Count>> { typedef Value type; };
template <size_t Index, class Value, size_t Count> struct tuple_element<Index, const cuda::std::array<Value, Count>> {
    typedef const Value type;
};
} // namespace std
/* clang-format on */
