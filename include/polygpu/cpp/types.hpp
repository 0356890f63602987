/* How C++ values and containers are described to the C API. */
#ifndef POLYGPU_CPP_TYPES_HPP
#define POLYGPU_CPP_TYPES_HPP

#include <polygpu/cpp/error.hpp>

#include <array>
#include <complex>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace pgpu
{

/* A vector that a kernel takes by value, such as a float4: pgpu::vec{1.f, 2.f, 3.f, 4.f}. */
template <class T, size_t N> struct vec {
    std::array<T, N> lanes;
};
template <class T, class... Rest> vec(T, Rest...) -> vec<T, 1 + sizeof...(Rest)>;
template <class T, size_t N> vec(std::array<T, N>) -> vec<T, N>;

/* A count along one axis, given as an integer of any type. Throws if the integer is negative. */
class extent
{
  public:
    template <class I, class = std::enable_if_t<std::is_integral_v<I> || std::is_enum_v<I>>>
    extent(I count) : count_(static_cast<uint64_t>(count))
    {
        if (count < I{})
            detail::refuse("an extent cannot be " + std::to_string(static_cast<int64_t>(count)));
    }
    operator uint64_t() const noexcept
    {
        return count_;
    }

  private:
    uint64_t count_;
};

namespace detail
{

/* The element type of a container, which is const if the container cannot be written. */
template <class C>
using element =
    std::remove_all_extents_t<std::remove_pointer_t<decltype(std::size(std::declval<C &>()),
                                                             std::data(std::declval<C &>()))>>;

template <class C, class = void> inline constexpr bool is_container = false;
template <class C> inline constexpr bool is_container<C, std::void_t<element<C>>> = true;

/* Whether elements can be written through a const object, as with std::span<float>. */
template <class C, class = void> inline constexpr bool is_writable_view = false;
template <class C>
inline constexpr bool is_writable_view<C, std::void_t<element<const C>>> =
    !std::is_const_v<element<const C>>;

/* The type of one lane of a std::array or a vec; any other type is its own lane. */
template <class T> struct lane {
    using type = std::remove_cv_t<std::remove_all_extents_t<T>>;
};
template <class T, size_t N> struct lane<std::array<T, N>> : lane<T> {
};
template <class T, size_t N> struct lane<vec<T, N>> : lane<T> {
};

/* Before version 13, g++ defines the macro on targets where only C has the type. */
template <class T> inline constexpr bool is_half = false;
#if defined(__FLT16_MAX__) && (defined(__clang__) || __GNUC__ >= 13 || defined(__SSE2__))
template <> inline constexpr bool is_half<_Float16> = true;
#endif

/* The pgpu_type of a value or an element, or of its lanes; PGPU_UNTYPED for a struct or a byte. */
template <class T> constexpr pgpu_type type_of()
{
    if constexpr (!std::is_same_v<T, typename lane<T>::type>) {
        return type_of<typename lane<T>::type>();
    } else if constexpr (std::is_same_v<T, std::byte>) {
        return PGPU_UNTYPED;
    } else if constexpr (std::is_enum_v<T>) {
        return type_of<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, bool>) {
        return PGPU_BOOL;
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
        constexpr pgpu_type types[2][4] = {{PGPU_U8, PGPU_U16, PGPU_U32, PGPU_U64},
                                           {PGPU_I8, PGPU_I16, PGPU_I32, PGPU_I64}};
        return types[std::is_signed_v<T>][sizeof(T) == 8 ? 3 : sizeof(T) / 2];
    } else if constexpr (is_half<T>) {
        return PGPU_F16;
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return sizeof(T) == 4 ? PGPU_F32 : PGPU_F64;
    } else if constexpr (std::is_same_v<T, std::complex<float>> ||
                         std::is_same_v<T, std::complex<double>>) {
        return sizeof(T) == 8 ? PGPU_C64 : PGPU_C128;
    } else {
        static_assert(!std::is_pointer_v<T>,
                      "a raw pointer has no length: pass a container or a pgpu::buffer");
        static_assert(!std::is_same_v<T, std::vector<bool>>,
                      "std::vector<bool> packs its bits: use std::vector<uint8_t>");
        static_assert(!std::is_same_v<T, long double> &&
                          !std::is_same_v<T, std::complex<long double>>,
                      "no device has long double: use double");
        static_assert(std::is_class_v<T> || std::is_union_v<T> || std::is_pointer_v<T> ||
                          std::is_same_v<T, long double>,
                      "polygpu does not know this type: put it in a struct to send its bytes");
        static_assert(std::is_trivially_copyable_v<T> || std::is_same_v<T, std::vector<bool>>,
                      "a type that goes to a device must be trivially copyable");
        return PGPU_UNTYPED;
    }
}

/* The bytes in a container's elements. */
template <class C> uint64_t bytes_of(C &values)
{
    return static_cast<uint64_t>(std::size(values)) * sizeof *std::data(values);
}

/* Describes `bytes` bytes of elements of type T as an array of one axis. */
template <class T> pgpu_array describe(const void *host, uint64_t bytes)
{
    constexpr pgpu_type type = type_of<T>();
    pgpu_array array = pgpu_array_1d(host, type, bytes / sizeof(T));
    array.lanes = static_cast<uint32_t>(sizeof(T) / pgpu_type_size(type));
    return array;
}

/* Describes the elements of a container, or any other value as one element. */
template <class C> pgpu_array array_of(C &values)
{
    if constexpr (is_container<C>)
        return describe<element<C>>(std::data(values), bytes_of(values));
    else
        return describe<C>(std::addressof(values), sizeof values);
}

} // namespace detail

/* Copies a value or a container's elements as bytes, whose type is never checked. */
template <class C> std::vector<std::byte> to_bytes(const C &values)
{
    const pgpu_array array = detail::array_of(values);
    const auto *first = static_cast<const std::byte *>(array.host);
    return {first, first + array.shape[0] * array.lanes * pgpu_type_size(array.type)};
}

} // namespace pgpu

#endif
