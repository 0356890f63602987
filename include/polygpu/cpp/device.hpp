/* Opening a device, and what is done with a device as a whole. */
#ifndef POLYGPU_CPP_DEVICE_HPP
#define POLYGPU_CPP_DEVICE_HPP

#include <polygpu/cpp/source.hpp>

#include <string>

namespace pgpu
{

class kernel;
class program;
class sequence;

/* A GPU or CPU. What is made from a device keeps it alive. */
class device : public handle<pgpu_device>
{
  public:
    /* Opens "auto", or a spec such as "cuda:0". struct_size is filled in, as for all options. */
    explicit device(const std::string &spec = "auto", pgpu_device_options options = {})
    {
        options.struct_size = sizeof options;
        create<pgpu_device>(pgpu_device_open, spec.c_str(), &options).swap(*this);
    }
    /* The device's name, features and limits. The handle must not be empty. */
    const pgpu_device_info &info() const
    {
        return *pgpu_device_get_info(get());
    }
    /* Compiles the one kernel that `code` names or defines. */
    kernel compile(const source &code) const;
    /* Compiles a program, for several kernels that share constants and named textures. */
    program compile_program(const source &code) const;
    /* Calls steps(stream) once, with a stream that records work instead of running it. That stream
     * lasts only for the call. An exception from `steps` reaches the caller unchanged. */
    template <class Steps> sequence record(Steps &&steps) const;
    /* Blocks until every stream of the device is idle. */
    void wait(double timeout_seconds = PGPU_NO_TIMEOUT) const
    {
        check(pgpu_device_wait(get(), timeout_seconds));
    }
};

} // namespace pgpu

#endif
