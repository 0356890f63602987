/* Typed arrays in device memory. */
#ifndef POLYGPU_CPP_BUFFER_HPP
#define POLYGPU_CPP_BUFFER_HPP

#include <polygpu/cpp/stream.hpp>
#include <polygpu/cpp/types.hpp>

#include <initializer_list>
#include <type_traits>
#include <utility>
#include <vector>

namespace pgpu
{

/* An array of T in device memory. Counts and positions are in elements. A copy or a fill that is
 * given no stream waits for all of the device's streams, and is done on return. One that is given a
 * stream is ordered on that stream alone, and blocks as buffer.h describes. */
template <class T> class buffer : public detail::on_device<pgpu_buffer>
{
    static_assert(std::is_trivially_copyable_v<T>,
                  "a buffer's elements must be trivially copyable");

  public:
    using value_type = T; /* the type of an element */

    /* Owns nothing, until another buffer is assigned. */
    buffer() = default;
    /* Takes over a buffer of this device from the C API, such as a view. */
    buffer(const device &owner, handle<pgpu_buffer> object) : on_device(owner, std::move(object))
    {
    }
    /* Makes `count` elements, whose values are undefined. */
    buffer(const device &owner, size_t count)
        : buffer(owner, create<pgpu_buffer>(pgpu_buffer_create, owner.get(), bytes(count)))
    {
    }
    /* Makes a copy of a container, or of a list in braces. Waits for the default stream alone. */
    template <class C = std::initializer_list<T>, class = detail::element<C>>
    buffer(const device &owner, const C &values)
        : buffer(owner, static_cast<size_t>(detail::bytes_of(values) / sizeof(T)))
    {
        upload(values, 0, stream(handle<pgpu_stream>(pgpu_device_default_stream(owner.get()))));
    }
    /* The number of elements. */
    size_t size() const noexcept
    {
        return static_cast<size_t>(pgpu_buffer_size(get()) / sizeof(T));
    }
    /* Copies a whole container into the buffer, from element `first` on. */
    template <class C = std::initializer_list<T>>
    void upload(const C &values, size_t first = 0, const stream &on = {})
    {
        static_assert(std::is_same_v<const detail::element<const C>, const T>,
                      "the container and the buffer must have the same element type");
        in_order(on, pgpu_buffer_upload, get(), bytes(first), std::data(values),
                 detail::bytes_of(values));
    }
    /* Fills a whole container from the buffer, from element `first` on. */
    template <class C> void download_to(C &values, size_t first = 0, const stream &on = {}) const
    {
        static_assert(std::is_same_v<detail::element<C>, T>,
                      "the container must be writable, and have the buffer's element type");
        in_order(on, pgpu_buffer_download, get(), bytes(first), std::data(values),
                 detail::bytes_of(values));
    }
    /* Returns a copy of all the elements. */
    std::vector<T> download(const stream &on = {}) const
    {
        /* std::vector<bool> packs its bits, so it is filled by way of bytes. */
        std::vector<std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>> values(size());
        in_order(on, pgpu_buffer_download, get(), bytes(0), values.data(), bytes(size()));
        if constexpr (std::is_same_v<T, bool>)
            return {values.begin(), values.end()};
        else
            return values;
    }
    /* Sets every element. */
    void fill(const T &value, const stream &on = {})
    {
        in_order(on, pgpu_buffer_fill, get(), bytes(0), bytes(size()), std::addressof(value),
                 sizeof value);
    }
    /* Copies a whole buffer into this one, from element `first` on. A copy between two devices
     * waits for all the streams of both. */
    void copy_from(const buffer &other, size_t first = 0, const stream &on = {})
    {
        if (!shares_device_with(other)) {
            settle({});
            other.settle({});
        }
        in_order(on, pgpu_buffer_copy, get(), bytes(first), other.get(), bytes(0),
                 bytes(other.size()));
    }

  private:
    /* A product that would wrap becomes the largest size, which the library refuses. */
    static uint64_t bytes(uint64_t count)
    {
        return count > UINT64_MAX / sizeof(T) ? UINT64_MAX : count * sizeof(T);
    }
};
template <class C>
buffer(const device &, const C &) -> buffer<std::remove_const_t<detail::element<const C>>>;

} // namespace pgpu

#endif
