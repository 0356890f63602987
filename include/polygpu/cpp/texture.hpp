/* Textures, and the images that they are made from. */
#ifndef POLYGPU_CPP_TEXTURE_HPP
#define POLYGPU_CPP_TEXTURE_HPP

#include <polygpu/cpp/stream.hpp>
#include <polygpu/cpp/types.hpp>

#include <algorithm>
#include <initializer_list>
#include <string>
#include <type_traits>

namespace pgpu
{

/* Describes a container as an image, without copying: texels(pixels, {height, width}, 4). The
 * result points into the container, and is read-only if the elements are const. Throws unless the
 * shape and the channels account for every number. */
template <class C>
pgpu_array texels(C &&values, std::initializer_list<extent> shape, uint32_t channels = 1)
{
    static_assert(std::is_lvalue_reference_v<C>, "pgpu::texels takes a variable, not a temporary");
    static_assert(detail::is_container<C>, "pgpu::texels takes a contiguous container");
    static_assert(detail::type_of<detail::element<C>>() != PGPU_UNTYPED,
                  "pgpu::texels takes numbers, not structs: make a pixel a std::array of channels");
    pgpu_array array = detail::array_of(values);
    if constexpr (std::is_const_v<detail::element<C>>)
        array.flags |= PGPU_ARRAY_READ_ONLY;
    array.lanes = channels;
    array.dimensions = static_cast<uint32_t>(shape.size());
    /* The parentheses keep off the macro min, which <windows.h> defines. */
    std::copy_n(shape.begin(), (std::min)(shape.size(), std::size(array.shape)), array.shape);
    uint64_t bytes = 0;
    check(pgpu_array_size(&array, &bytes));
    if (bytes != detail::bytes_of(values))
        detail::refuse("the texels' shape takes " + std::to_string(bytes) +
                       " bytes, but the container holds " +
                       std::to_string(detail::bytes_of(values)));
    return array;
}

/* An image with its addressing and filtering. Copies are ordered as a buffer's are. */
class texture : public detail::on_device<pgpu_texture>
{
  public:
    /* Owns nothing, until another texture is assigned. */
    texture() = default;
    /* Makes a texture from a copy of an image, such as pgpu::texels describes. */
    texture(const device &owner, const pgpu_array &image, pgpu_texture_options options = {})
        : on_device(owner, make(owner, image, pgpu_sized(options)))
    {
    }
    /* Replaces the texels with those of an image of the same type and shape. */
    void write(const pgpu_array &image, const stream &on = {})
    {
        in_order(on, pgpu_texture_write, get(), &image);
    }
    /* Copies the texels into an image of the same type and shape, which must not be read-only. */
    void read(const pgpu_array &image, const stream &on = {}) const
    {
        in_order(on, pgpu_texture_read, get(), &image);
    }
    /* The argument through which a kernel writes a PGPU_TEXTURE_WRITABLE texture. */
    pgpu_argument surface()
    {
        return pgpu_argument_surface(get());
    }

  private:
    static handle<pgpu_texture> make(const device &owner, const pgpu_array &image,
                                     const pgpu_texture_options &options)
    {
        if (image.buffer) /* which any stream may still be writing */
            owner.wait();
        return create<pgpu_texture>(pgpu_texture_create, owner.get(), &image, &options, nullptr);
    }
};

} // namespace pgpu

#endif
