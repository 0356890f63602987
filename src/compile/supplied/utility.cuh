/* <utility> and <initializer_list>. */
#ifndef PGPU_SUPPLIED_UTILITY
#define PGPU_SUPPLIED_UTILITY

#include <polygpu/supplied/type_traits.cuh>

/* clang-format off */
namespace std {

/* NVRTC has these three built in, and the simulator the first. */
#if defined(__clang__) && defined(__HIP__)
template <class _T> class initializer_list {
    const _T *__first;
    size_t __count;

  public:
    constexpr size_t size() const { return __count; }
    constexpr const _T *begin() const { return __first; }
    constexpr const _T *end() const { return __first + __count; }
};
#endif
#if defined(__clang__) || defined(PGPU_SIMULATOR)
template <class _T> constexpr remove_reference_t<_T> &&move(_T &&__x) noexcept {
    return static_cast<remove_reference_t<_T> &&>(__x);
}
template <class _T> constexpr _T &&forward(remove_reference_t<_T> &__x) noexcept {
    return static_cast<_T &&>(__x);
}
template <class _T> constexpr _T &&forward(remove_reference_t<_T> &&__x) noexcept {
    return static_cast<_T &&>(__x);
}
#endif

template <class _T, class _U = _T> __device__ constexpr _T exchange(_T &__place, _U &&__value) {
    _T __old = std::move(__place);
    __place = std::forward<_U>(__value);
    return __old;
}
template <class _T> __device__ constexpr void swap(_T &__a, _T &__b) {
    __a = std::exchange(__b, std::move(__a));
}
template <class _T> __device__ constexpr const _T &as_const(_T &__x) noexcept { return __x; }

template <class _T, class _U> struct pair {
    typedef _T first_type;
    typedef _U second_type;
    _T first;
    _U second;
    __device__ constexpr pair() : first(), second() {}
    __device__ constexpr pair(const _T &__a, const _U &__b) : first(__a), second(__b) {}
    template <class _V, class _W>
    __device__ constexpr pair(const pair<_V, _W> &__p) : first(__p.first), second(__p.second) {}
};
template <class _T, class _U> __device__ constexpr pair<_T, _U> make_pair(_T __a, _U __b) {
    return {__a, __b};
}
#define PGPU_STD_COMPARE(op, ...)                                                                  \
    template <class _T, class _U> __device__ constexpr bool                                        \
    operator op(const pair<_T, _U> &__a, const pair<_T, _U> &__b) { return __VA_ARGS__; }
PGPU_STD_COMPARE(==, __a.first == __b.first && __a.second == __b.second)
PGPU_STD_COMPARE(<, __a.first < __b.first || (!(__b.first < __a.first) && __a.second < __b.second))
PGPU_STD_COMPARE(!=, !(__a == __b)) PGPU_STD_COMPARE(>, __b < __a)
PGPU_STD_COMPARE(<=, !(__b < __a)) PGPU_STD_COMPARE(>=, !(__a < __b))

template <class _T, _T... _Values> struct integer_sequence {
    typedef _T value_type;
    static __device__ constexpr size_t size() noexcept { return sizeof...(_Values); }
};
/* Builds a sequence from two halves, so that its depth is the logarithm of its length. */
template <class, bool _Odd> struct __doubled;
template <class _T, _T... _Values, bool _Odd> struct __doubled<integer_sequence<_T, _Values...>, _Odd>
    : conditional<_Odd,
                  integer_sequence<_T, _Values..., _T(sizeof...(_Values) + _Values)..., _T(2 * sizeof...(_Values))>,
                  integer_sequence<_T, _Values..., _T(sizeof...(_Values) + _Values)...>> {};
template <class _T, size_t _Count> struct __sequence
    : __doubled<typename __sequence<_T, _Count / 2>::type, _Count % 2> {};
template <class _T> struct __sequence<_T, 0> { typedef integer_sequence<_T> type; };
template <class _T, _T _Count> using make_integer_sequence = typename __sequence<_T, _Count>::type;
template <size_t... _Values> using index_sequence = integer_sequence<size_t, _Values...>;
template <size_t _Count> using make_index_sequence = make_integer_sequence<size_t, _Count>;
template <class... _T> using index_sequence_for = make_index_sequence<sizeof...(_T)>;

}
/* clang-format on */

#endif
