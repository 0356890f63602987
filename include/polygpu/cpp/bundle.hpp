/* Kernels that were compiled, and perhaps tuned, ahead of time. */
#ifndef POLYGPU_CPP_BUNDLE_HPP
#define POLYGPU_CPP_BUNDLE_HPP

#include <polygpu/cpp/program.hpp>

#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

namespace pgpu
{

/* The best known variant of a kernel: a kernel that brings its own geometry, and so is called with
 * arguments alone. A choice does not need its bundle. */
class choice : public kernel
{
  public:
    /* Owns nothing, until bundle::choose's result is assigned. */
    choice() = default;
    /* Runs once on the default stream, and blocks until the outputs are read back. */
    template <class... Given> void operator()(Given &&...values) const
    {
        kernel::operator()(geometry_, std::forward<Given>(values)...);
    }
    /* Enqueues one run without blocking, so arrays must be in buffers. */
    template <class... Given> void enqueue(const stream &on, const Given &...values) const
    {
        kernel::enqueue(on, geometry_, values...);
    }
    /* The geometry for the sizes that were asked for. */
    pgpu::geometry geometry() const noexcept
    {
        return geometry_;
    }
    /* Whether the variant was tuned on this device or this architecture, or is the default. */
    pgpu_match match() const noexcept
    {
        return match_;
    }
    /* The macros that the variant was compiled with, each "NAME" or "NAME=VALUE". */
    std::vector<std::string> defines() const
    {
        return defines_;
    }

  private:
    friend class bundle;
    pgpu::geometry geometry_ = {};
    pgpu_match match_ = PGPU_MATCH_DEFAULT;
    std::vector<std::string> defines_;

    /* A pgpu_choice releases its own kernel, so this asks the program for another reference. */
    choice(const pgpu_choice &chosen, const std::string &name)
        : kernel(create<pgpu_kernel>(pgpu_program_get_kernel, detail::program_of(chosen.kernel),
                                     name.c_str())),
          geometry_{pgpu_sized(*chosen.geometry)}, match_(chosen.match)
    {
        for (const char *const *define = chosen.defines; *define; define++)
            defines_.emplace_back(*define);
    }
};

/* Compiled code for several GPUs, with its source. Set a constant from pgpu::to_bytes(values),
 * unless it was listed in `constants` when the bundle was made. */
class bundle : public handle<pgpu_bundle>
{
  public:
    /* Owns nothing, until another bundle is assigned. */
    bundle() = default;
    /* Takes over a bundle, such as pgpu_bundle_create makes. */
    explicit bundle(handle<pgpu_bundle> object) : unique_ptr(std::move(object))
    {
    }
    /* Reads a file. */
    explicit bundle(const std::string &path)
        : bundle(create<pgpu_bundle>(pgpu_bundle_open, path.c_str()))
    {
    }
    /* Reads `count` bytes, which are copied. */
    bundle(const void *bytes, size_t count)
        : bundle(create<pgpu_bundle>(pgpu_bundle_open_memory, bytes, count))
    {
    }
    /* Loads the first form that the device takes. Only the source needs a compiler. */
    program load(const device &target) const
    {
        return program(create<pgpu_program>(pgpu_bundle_load, get(), target.get()));
    }
    /* Loads the best variant of a kernel for the device and the sizes of a problem. */
    choice choose(const device &target, const std::string &name,
                  std::initializer_list<extent> sizes = {}) const
    {
        const std::vector<uint64_t> list(sizes.begin(), sizes.end());
        return {*create<pgpu_choice>(pgpu_bundle_choose, get(), target.get(), name.c_str(),
                                     list.data(), list.size()),
                name};
    }
};

} // namespace pgpu

#endif
