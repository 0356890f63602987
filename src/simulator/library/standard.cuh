/* <cuda/std/...> and <cuda/functional>: what the source's own standard library has, and the
 * containers and functions that kernels commonly add to that. */
#pragma once
#pragma GCC system_header

#ifdef PGPU_SIM_HOSTED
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
#define PGPU_SIM_CONSTEXPR(...) constexpr PGPU_SIM_DEFINE(__VA_ARGS__)
#define PGPU_SIM_FUNCTOR(name, ...)                                                               \
    template <class Value = void> struct name {                                                   \
        PGPU_SIM_CONSTEXPR(auto, operator(), (const Value &a, const Value &b) const, __VA_ARGS__) \
    };                                                                                            \
    template <> struct name<void> {                                                               \
        template <class Left, class Right>                                                        \
        PGPU_SIM_CONSTEXPR(auto, operator(), (const Left &a, const Right &b) const, __VA_ARGS__)  \
    };

namespace cuda
{
PGPU_SIM_FUNCTOR(maximum, a < b ? b : a) PGPU_SIM_FUNCTOR(minimum, b < a ? b : a)
template <class Left, class Right> PGPU_SIM_CONSTEXPR(auto, ceil_div, (Left a, Right b), a / b + (a % b != 0))

namespace std
{
using namespace ::std;

PGPU_SIM_FUNCTOR(plus, a + b) PGPU_SIM_FUNCTOR(minus, a - b) PGPU_SIM_FUNCTOR(multiplies, a * b)
PGPU_SIM_FUNCTOR(divides, a / b) PGPU_SIM_FUNCTOR(modulus, a % b) PGPU_SIM_FUNCTOR(bit_and, a & b)
PGPU_SIM_FUNCTOR(bit_or, a | b) PGPU_SIM_FUNCTOR(bit_xor, a ^ b) PGPU_SIM_FUNCTOR(less, a < b)
PGPU_SIM_FUNCTOR(greater, a > b) PGPU_SIM_FUNCTOR(less_equal, a <= b)
PGPU_SIM_FUNCTOR(greater_equal, a >= b) PGPU_SIM_FUNCTOR(equal_to, a == b)
PGPU_SIM_FUNCTOR(not_equal_to, a != b) PGPU_SIM_FUNCTOR(logical_and, a && b)
PGPU_SIM_FUNCTOR(logical_or, a || b)
struct identity {
    template <class Value> PGPU_SIM_CONSTEXPR(Value &&, operator(), (Value &&a) const, static_cast<Value &&>(a))
};

template <class To, class From> PGPU_SIM_CONSTEXPR(To, bit_cast, (const From &a), __builtin_bit_cast(To, a))
#define PGPU_SIM_OF_BITS(Result, name, ...) template <class Word> PGPU_SIM_CONSTEXPR(Result, name, (Word a), __VA_ARGS__)
PGPU_SIM_OF_BITS(int, popcount, __builtin_popcountll(a))
PGPU_SIM_OF_BITS(int, bit_width, a ? 64 - __builtin_clzll(a) : 0)
PGPU_SIM_OF_BITS(int, countl_zero, 8 * sizeof a - bit_width(a))
PGPU_SIM_OF_BITS(int, countr_zero, a ? __builtin_ctzll(a) : 8 * sizeof a)
PGPU_SIM_OF_BITS(int, countl_one, countl_zero(Word(~a)))
PGPU_SIM_OF_BITS(int, countr_one, countr_zero(Word(~a)))
PGPU_SIM_OF_BITS(bool, has_single_bit, popcount(a) == 1)
PGPU_SIM_OF_BITS(Word, bit_floor, a ? Word(1) << (bit_width(a) - 1) : 0)
PGPU_SIM_OF_BITS(Word, bit_ceil, a > 1 ? Word(1) << bit_width(Word(a - 1)) : 1)
template <class Word> PGPU_SIM_CONSTEXPR(Word, rotl, (Word a, int by),
                                         a << (by & (8 * sizeof a - 1)) | a >> (-by & (8 * sizeof a - 1)))
template <class Word> PGPU_SIM_CONSTEXPR(Word, rotr, (Word a, int by), rotl(a, -by))

/* The members of a container, from its `first` element and its size(). */
#define PGPU_SIM_ELEMENTS(qualifier, Element, first)                                              \
    PGPU_SIM_CONSTEXPR(Element &, operator[], (size_t i) qualifier, first[i])                     \
    PGPU_SIM_CONSTEXPR(Element &, front, () qualifier, first[0])                                  \
    PGPU_SIM_CONSTEXPR(Element &, back, () qualifier, first[size() - 1])                          \
    PGPU_SIM_CONSTEXPR(Element *, data, () qualifier, first)                                      \
    PGPU_SIM_CONSTEXPR(Element *, begin, () qualifier, first)                                     \
    PGPU_SIM_CONSTEXPR(Element *, end, () qualifier, first + size())

template <class Value, size_t Count> struct array {
    typedef Value value_type;
    Value pgpu_elements[Count];
    static PGPU_SIM_CONSTEXPR(size_t, size, (), Count)
    static PGPU_SIM_CONSTEXPR(bool, empty, (), Count == 0)
    PGPU_SIM_ELEMENTS(, Value, pgpu_elements) PGPU_SIM_ELEMENTS(const, const Value, pgpu_elements)
    PGPU_SIM_INLINE constexpr void fill(const Value &value) { for (Value &each : pgpu_elements) each = value; }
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
    PGPU_SIM_INLINE constexpr span(Value *first, size_t count) : pgpu_first(first), pgpu_count(count) {}
    template <size_t Count> PGPU_SIM_INLINE constexpr span(Value (&all)[Count]) : span(all, Count) {}
    template <class Range, class = decltype(declval<Range &>().data())>
    PGPU_SIM_INLINE constexpr span(Range &&all) : span(all.data(), all.size()) {}
    PGPU_SIM_CONSTEXPR(size_t, size, () const, pgpu_count)
    PGPU_SIM_CONSTEXPR(size_t, size_bytes, () const, pgpu_count * sizeof(Value))
    PGPU_SIM_CONSTEXPR(bool, empty, () const, pgpu_count == 0)
    PGPU_SIM_ELEMENTS(const, Value, pgpu_first)
    PGPU_SIM_CONSTEXPR(span<Value>, subspan, (size_t start, size_t count = dynamic_extent) const,
                       {pgpu_first + start, count == dynamic_extent ? pgpu_count - start : count})
    PGPU_SIM_CONSTEXPR(span<Value>, first, (size_t count) const, subspan(0, count))
    PGPU_SIM_CONSTEXPR(span<Value>, last, (size_t count) const, subspan(pgpu_count - count))
};

template <class... Values> struct tuple;
template <> struct tuple<> {};
template <class Value, class... Rest> struct tuple<Value, Rest...> {
    Value pgpu_head{};
    [[no_unique_address]] tuple<Rest...> pgpu_tail;
    tuple() = default;
    PGPU_SIM_INLINE constexpr tuple(Value head, Rest... rest) : pgpu_head(head), pgpu_tail(rest...) {}
    template <class... Others> PGPU_SIM_INLINE constexpr tuple &operator=(const tuple<Others...> &other)
    {
        pgpu_head = other.pgpu_head;
        pgpu_tail = other.pgpu_tail;
        return *this;
    }
};
template <class... Values> tuple(Values...) -> tuple<Values...>;
template <class... Values> PGPU_SIM_CONSTEXPR(tuple<Values...>, make_tuple, (Values... values), {values...})
template <class... Values> PGPU_SIM_CONSTEXPR(tuple<Values &...>, tie, (Values &...values), {values...})
template <size_t Index, class Whole> PGPU_SIM_INLINE constexpr auto &pgpu_part(Whole &whole)
{
    if constexpr (Index == 0)
        return whole.pgpu_head;
    else
        return pgpu_part<Index - 1>(whole.pgpu_tail);
}
template <size_t Index, class... Values>
using pgpu_part_type = remove_reference_t<decltype(pgpu_part<Index>(declval<tuple<Values...> &>()))>;
template <size_t Index, class... Values> PGPU_SIM_CONSTEXPR(auto &, get, (tuple<Values...> &whole), pgpu_part<Index>(whole))
template <size_t Index, class... Values> PGPU_SIM_CONSTEXPR(auto &, get, (const tuple<Values...> &whole), pgpu_part<Index>(whole))
template <size_t Index, class... Values> PGPU_SIM_CONSTEXPR(auto &&, get, (tuple<Values...> &&whole), move(pgpu_part<Index>(whole)))

template <class Real> class alignas(2 * sizeof(Real)) complex
{
    Real pgpu_x, pgpu_y;

  public:
    typedef Real value_type;
    PGPU_SIM_INLINE constexpr complex(Real x = 0, Real y = 0) : pgpu_x(x), pgpu_y(y) {}
    template <class Other> PGPU_SIM_INLINE constexpr complex(const complex<Other> &a) : complex(a.real(), a.imag()) {}
    PGPU_SIM_CONSTEXPR(Real, real, () const, pgpu_x) PGPU_SIM_CONSTEXPR(Real, imag, () const, pgpu_y)
    PGPU_SIM_CONSTEXPR(void, real, (Real x), (void)(pgpu_x = x)) PGPU_SIM_CONSTEXPR(void, imag, (Real y), (void)(pgpu_y = y))
#define PGPU_SIM_COMPLEX_OPERATOR(op, ...)                                                        \
    friend PGPU_SIM_CONSTEXPR(complex, operator op, (complex a, complex b), __VA_ARGS__)          \
    PGPU_SIM_CONSTEXPR(complex &, operator op##=, (complex b), *this = *this op b)
    PGPU_SIM_COMPLEX_OPERATOR(+, {a.real() + b.real(), a.imag() + b.imag()})
    PGPU_SIM_COMPLEX_OPERATOR(-, {a.real() - b.real(), a.imag() - b.imag()})
    PGPU_SIM_COMPLEX_OPERATOR(*, {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()})
    PGPU_SIM_COMPLEX_OPERATOR(/, pgpu_divide(a, b.real(), b.imag()))
    PGPU_SIM_CONSTEXPR(complex, operator-, () const, {-pgpu_x, -pgpu_y})
    friend PGPU_SIM_CONSTEXPR(bool, operator==, (complex a, complex b), a.real() == b.real() && a.imag() == b.imag())
    friend PGPU_SIM_CONSTEXPR(bool, operator!=, (complex a, complex b), !(a == b))
    static PGPU_SIM_CONSTEXPR(complex, pgpu_divide, (complex a, long double x, long double y),
                              {Real((a.real() * x + a.imag() * y) / (x * x + y * y)),
                               Real((a.imag() * x - a.real() * y) / (x * x + y * y))})
};
using ::std::abs, ::std::exp, ::std::log, ::std::sqrt;
#define PGPU_SIM_OF_COMPLEX(Result, name, ...) template <class Real> PGPU_SIM_DEFINE(Result, name, (complex<Real> a), __VA_ARGS__)
template <class Real> PGPU_SIM_DEFINE(complex<Real>, polar, (Real size, Real angle = 0), {size * ::cos(angle), size * ::sin(angle)})
PGPU_SIM_OF_COMPLEX(Real, real, a.real()) PGPU_SIM_OF_COMPLEX(Real, imag, a.imag())
PGPU_SIM_OF_COMPLEX(Real, abs, ::hypot(a.real(), a.imag())) PGPU_SIM_OF_COMPLEX(Real, arg, ::atan2(a.imag(), a.real()))
PGPU_SIM_OF_COMPLEX(Real, norm, a.real() * a.real() + a.imag() * a.imag())
PGPU_SIM_OF_COMPLEX(complex<Real>, conj, {a.real(), -a.imag()})
PGPU_SIM_OF_COMPLEX(complex<Real>, exp, polar<Real>(::exp(a.real()), a.imag()))
PGPU_SIM_OF_COMPLEX(complex<Real>, log, {::log(abs(a)), arg(a)})
PGPU_SIM_OF_COMPLEX(complex<Real>, sqrt, polar<Real>(::sqrt(abs(a)), arg(a) / 2))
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
} // namespace std
/* clang-format on */
