/* How C++ values become the arguments of a kernel. */
#ifndef POLYGPU_CPP_ARGUMENT_HPP
#define POLYGPU_CPP_ARGUMENT_HPP

#include <polygpu/cpp/buffer.hpp>
#include <polygpu/cpp/texture.hpp>

#include <array>
#include <type_traits>
#include <utility>

namespace pgpu
{

namespace detail
{

inline pgpu_argument argument_of(pgpu_argument_kind kind, const pgpu_array &array)
{
    return {kind, 0, array, nullptr, nullptr, {}};
}

template <class T> inline constexpr bool is_buffer = false;
template <class T> inline constexpr bool is_buffer<buffer<T>> = true;

/* Describes one argument of a kernel. The result may point into `value`. */
template <class Given> pgpu_argument argument(Given &&value)
{
    using T = std::remove_const_t<std::remove_reference_t<Given>>;
    if constexpr (std::is_same_v<T, pgpu_argument>) {
        return value;
    } else if constexpr (std::is_null_pointer_v<T>) {
        return pgpu_argument_null();
    } else if constexpr (is_buffer<T>) {
        pgpu_array array = describe<typename T::value_type>(nullptr, pgpu_buffer_size(value.get()));
        array.buffer = value.get();
        return argument_of(PGPU_ARGUMENT_BUFFER, array);
    } else if constexpr (std::is_same_v<T, texture>) {
        return pgpu_argument_texture(value.get());
    } else if constexpr (is_container<Given>) {
        constexpr bool writable =
            is_writable_view<T> || (std::is_same_v<Given, T &> && !std::is_const_v<element<Given>>);
        return argument_of(writable ? PGPU_ARGUMENT_INOUT : PGPU_ARGUMENT_IN, array_of(value));
    } else {
        return argument_of(PGPU_ARGUMENT_VALUE, array_of(value));
    }
}

template <class... Given> std::array<pgpu_argument, sizeof...(Given)> arguments(Given &&...values)
{
    return {argument(std::forward<Given>(values))...};
}

} // namespace detail

/* Marks a container as an input only: it is uploaded, and not read back. */
template <class C> pgpu_argument in(C &&values)
{
    static_assert(std::is_lvalue_reference_v<C>, "pgpu::in takes a variable, not a temporary");
    static_assert(detail::is_container<C>, "pgpu::in takes a contiguous container");
    return detail::argument_of(PGPU_ARGUMENT_IN, detail::array_of(values));
}

/* Marks a container as an output only: the kernel starts from zeros, and it is read back. */
template <class C> pgpu_argument out(C &&values)
{
    static_assert(std::is_lvalue_reference_v<C>, "pgpu::out takes a variable, not a temporary");
    static_assert(detail::is_container<C>, "pgpu::out takes a contiguous container");
    static_assert(!std::is_const_v<detail::element<C>>, "pgpu::out cannot write to const elements");
    return detail::argument_of(PGPU_ARGUMENT_OUT, detail::array_of(values));
}

} // namespace pgpu

#endif
