/* <algorithm>: min, max and clamp. */
#ifndef PGPU_SUPPLIED_ALGORITHM
#define PGPU_SUPPLIED_ALGORITHM

#include <polygpu/supplied/utility.cuh>

/* clang-format off */
namespace std {

/* `first` and `second` are the two values in the order that makes __b the result. */
#define PGPU_STD_EXTREME(name, first, second)                                                      \
    template <class _T> __device__ constexpr const _T &(name)(const _T &__a, const _T &__b) {      \
        return first < second ? __b : __a;                                                         \
    }                                                                                              \
    template <class _T, class _Less>                                                               \
    __device__ constexpr const _T &(name)(const _T &__a, const _T &__b, _Less __less) {            \
        return __less(first, second) ? __b : __a;                                                  \
    }                                                                                              \
    template <class _T> __device__ constexpr _T(name)(initializer_list<_T> __values) {             \
        const _T *__best = __values.begin();                                                       \
        for (const _T &__value : __values)                                                         \
            __best = &(std::name)(*__best, __value);                                               \
        return *__best;                                                                            \
    }
PGPU_STD_EXTREME(min, __b, __a)
PGPU_STD_EXTREME(max, __a, __b)

template <class _T>
__device__ constexpr const _T &clamp(const _T &__value, const _T &__low, const _T &__high) {
    return __value < __low ? __low : __high < __value ? __high : __value;
}

}
/* clang-format on */

#endif
