/* Uses each supplied standard header. Every element of `y` becomes 1. */
#include <algorithm>
#include <assert.h>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <float.h>
#include <limits.h>
#include <limits>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <type_traits>
#include <utility>

struct padded {
    char first;
    double second;
};
struct derived : padded {
};
enum class mode : short {
    on
};

/* CI also compiles this file as host code, so the system's library is the judge of these. */
#define SAME(...) static_assert(std::is_same<__VA_ARGS__>::value, #__VA_ARGS__)
#define HOLDS(...) static_assert(__VA_ARGS__, #__VA_ARGS__)
template <class Number> using limits = std::numeric_limits<Number>;

HOLDS(sizeof(int8_t) == 1 && sizeof(std::uint16_t) == 2 && sizeof(int32_t) == 4);
HOLDS(sizeof(std::uint64_t) == 8 && sizeof(uintptr_t) == sizeof(void *) && uint8_t(-1) == 255);
HOLDS(INT8_MIN == -128 && UINT16_MAX == 65535 && INT32_MIN == -2147483647 - 1);
HOLDS(INT64_MAX == 0x7FFFFFFFFFFFFFFF && SIZE_MAX == ~size_t(0) && (UINT64_C(1) << 40) > INT_MAX);
HOLDS(CHAR_BIT == 8 && UINT_MAX == ~0U && LLONG_MIN == INT64_MIN && SHRT_MAX == 32767);
HOLDS(ULONG_MAX == ~0UL && LONG_MAX == ~0UL / 2 && LONG_MIN == limits<long>::min());
SAME(decltype(LONG_MIN), long);
#if LONG_MAX > INT_MAX
HOLDS(sizeof(long) == 8);
#else
HOLDS(sizeof(long) == 4);
#endif
HOLDS(offsetof(padded, second) == 8 && sizeof(std::ptrdiff_t) == 8);
HOLDS(FLT_EPSILON == 0x1p-23f && FLT_MIN == 0x1p-126f && FLT_MAX == 0x1.fffffep127f);
HOLDS(DBL_EPSILON == 0x1p-52 && DBL_MIN == 0x1p-1022 && DBL_MAX == 0x1.fffffffffffffp1023);
HOLDS(M_PI == 0x1.921fb54442d18p1 && M_E == 0x1.5bf0a8b145769p1 && M_SQRT2 == 2 * M_SQRT1_2);

HOLDS(limits<int>::max() == INT_MAX && limits<int>::min() == INT_MIN && limits<int>::digits == 31);
HOLDS(limits<uint64_t>::max() == UINT64_MAX && limits<uint64_t>::lowest() == 0);
HOLDS(limits<int64_t>::min() == INT64_MIN && limits<int64_t>::digits10 == 18);
HOLDS(limits<int8_t>::lowest() == -128 && limits<const uint8_t>::max() == 255);
HOLDS(limits<char32_t>::max() == UINT32_MAX && limits<long double>::max() >= DBL_MAX);
#if defined(__SIZEOF_INT128__) && !defined(__STRICT_ANSI__)
HOLDS(limits<unsigned __int128>::max() >> 64 == UINT64_MAX && limits<__int128>::min() < INT64_MIN);
#endif
HOLDS(std::extent_v<int[][3], 1> == 3 && std::is_integral_v<char16_t>);
SAME(std::make_unsigned_t<volatile int>, volatile unsigned);
HOLDS(limits<bool>::max() && !limits<bool>::min() && !limits<padded>::is_specialized);
HOLDS(limits<float>::lowest() == -FLT_MAX && limits<float>::max_digits10 == 9);
HOLDS(limits<double>::max_digits10 == 17 && limits<double>::denorm_min() == 0x1p-1074);
HOLDS(limits<float>::infinity() > FLT_MAX && limits<float>::has_quiet_NaN);

HOLDS(std::is_integral_v<const long> && !std::is_integral_v<float> &&
      std::is_signed_v<const float>);
HOLDS(std::is_unsigned_v<bool> && !std::is_signed_v<unsigned> &&
      std::is_arithmetic_v<volatile int>);
HOLDS(std::is_floating_point_v<const double> && !std::is_floating_point_v<double *>);
HOLDS(std::is_pointer_v<int *const> && !std::is_pointer_v<const int> && std::is_array_v<int[2]>);
HOLDS(std::is_lvalue_reference_v<int &> &&std::is_rvalue_reference_v<int &&>);
HOLDS(std::is_const_v<const int> && !std::is_const_v<const int *> && std::is_void_v<const void>);
HOLDS(std::is_enum_v<mode> &&std::is_class_v<padded> &&std::is_base_of_v<padded, derived>);
HOLDS(std::is_convertible_v<int, float> && !std::is_convertible_v<mode, int>);
HOLDS(std::is_trivially_copyable_v<padded> &&std::is_scalar_v<mode> &&std::is_function_v<int()>);
HOLDS(std::conjunction_v<std::true_type, std::negation<std::false_type>> && !std::disjunction_v<>);
HOLDS(std::rank_v<int[2][3]> == 2 && std::extent_v<int[2][3], 1> == 3);
SAME(std::decay_t<const int (&)[2]>, const int *);
SAME(std::remove_cv_t<const volatile int>, int);
SAME(std::remove_pointer_t<float *const>, float);
SAME(std::make_unsigned_t<const long>, const unsigned long);
SAME(std::make_signed_t<unsigned char>, signed char);
SAME(std::underlying_type_t<mode>, short);
SAME(std::common_type_t<char, float, double>, double);
SAME(std::conditional_t<false, int, std::enable_if_t<true, float>>, float);
SAME(std::make_index_sequence<5>, std::index_sequence<0, 1, 2, 3, 4>);
SAME(std::make_integer_sequence<int, 0>, std::integer_sequence<int>);

/* `two` is 2, which the compiler does not know. */
__global__ void standard(int *y, int two)
{
    const float half = 1.0f / two;
    char text[] = "abcd";
    int low = two;
    int high = 7;
    SAME(decltype(std::sqrt(half)), float);
    SAME(decltype(std::sqrt(two)), double);
    SAME(decltype(std::fmax(half, 1.0)), double);
    SAME(decltype(std::abs(half)), float);
    assert(two == 2);
    if (two != 2)
        std::printf("%d\n", two);

    *y++ = std::floor(two + half) == 2 && std::sqrt(two * 8) == 4 && std::fmax(half, 1.0) == 1;
    *y++ = std::isinf(INFINITY * half) && std::isnan(NAN * half) && std::isfinite(half);
    *y++ = std::fpclassify(half) == FP_NORMAL && std::fpclassify(half - half) == FP_ZERO;
    *y++ = std::abs(-two) == 2 && std::abs(-half) == half && fabs(std::pow(two, 3) - 8) < 1e-9;
    *y++ =
        std::min(low, high) == 2 && std::max({low, high, 3}) == 7 && std::clamp(9, low, high) == 7;
    std::swap(low, high);
    const std::pair<int, float> both = std::make_pair(std::move(low), half);
    *y++ = both.first == 7 && std::exchange(high, 0) == 2 && high == 0 &&
           both < std::make_pair(8, 0.f);
    std::memmove(text + 1, text, two);
    *y++ = std::strlen(text) == 4 && strcmp(text, "aabd") == 0 && std::memcmp(text, "aac", 3) < 0;
    std::memset(text, 0, two);
    std::memcpy(text + two, text, 1);
    *y++ = text[2] == 0 && text[3] == 'd';
}
