/* Ownership of the objects of the C API. */
#ifndef POLYGPU_CPP_HANDLE_HPP
#define POLYGPU_CPP_HANDLE_HPP

#include <polygpu/cpp/error.hpp>

#include <memory>

namespace pgpu
{

namespace detail
{

template <class Object, void (*Release)(Object *)> struct releases {
    void operator()(Object *object) const noexcept
    {
        Release(object);
    }
};
template <class Object> struct deleter;
#define PGPU_DELETER_(type)                                             \
    template <> struct deleter<type> : releases<type, type##_release> { \
    }
PGPU_DELETER_(pgpu_argument_list);
PGPU_DELETER_(pgpu_artifact);
PGPU_DELETER_(pgpu_backend_info);
PGPU_DELETER_(pgpu_buffer);
PGPU_DELETER_(pgpu_bundle);
PGPU_DELETER_(pgpu_choice);
PGPU_DELETER_(pgpu_cache_info);
PGPU_DELETER_(pgpu_device);
PGPU_DELETER_(pgpu_dispatcher);
PGPU_DELETER_(pgpu_event);
PGPU_DELETER_(pgpu_host_buffer);
PGPU_DELETER_(pgpu_kernel);
PGPU_DELETER_(pgpu_launch);
PGPU_DELETER_(pgpu_program);
PGPU_DELETER_(pgpu_sequence);
PGPU_DELETER_(pgpu_stream);
PGPU_DELETER_(pgpu_tensor);
PGPU_DELETER_(pgpu_texture);
PGPU_DELETER_(pgpu_timing);
#undef PGPU_DELETER_

} // namespace detail

/* Owns a C object, such as a pgpu_tensor: it moves, but does not copy. get() lends the object to
 * the C API, and release() gives up ownership. The layer's classes build on this. */
template <class Object> using handle = std::unique_ptr<Object, detail::deleter<Object>>;

/* Calls a C function whose last parameter is a new object, and returns that object's handle:
 * create<pgpu_host_buffer>(pgpu_host_buffer_create, device.get(), 4096). */
template <class Object, class Function, class... Arguments>
handle<Object> create(Function function, Arguments... arguments)
{
    Object *object = nullptr;
    check(function(arguments..., &object));
    return handle<Object>(object);
}

} // namespace pgpu

#endif
