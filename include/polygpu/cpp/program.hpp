/* Programs and their kernels, with their named constants and textures. */
#ifndef POLYGPU_CPP_PROGRAM_HPP
#define POLYGPU_CPP_PROGRAM_HPP

#include <polygpu/cpp/argument.hpp>
#include <polygpu/cpp/geometry.hpp>

#include <initializer_list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace pgpu
{

namespace detail
{

/* The program that holds the constants and named textures of a program or a kernel. */
inline pgpu_program *program_of(pgpu_program *program)
{
    return program;
}
inline pgpu_program *program_of(pgpu_kernel *kernel)
{
    return pgpu_kernel_get_program(kernel);
}

/* A program or a kernel. All the kernels of a program share what is set through either. */
template <class Object> class compiled : public handle<Object>
{
  public:
    /* Sets the start of a constant from a value or a container. Unless they are structs or bytes,
     * the values' type is checked, and the name must be in source::constants. Blocks. */
    template <class C>
    void set_constant(const std::string &name, const C &values, const stream &on = {})
    {
        const pgpu_array array = array_of(values);
        check(pgpu_program_set_constant(program_of(this->get()), name.c_str(), &array, on.get()));
    }
    /* Does the same from a list in braces. */
    template <class T>
    void set_constant(const std::string &name, std::initializer_list<T> values,
                      const stream &on = {})
    {
        set_constant<std::initializer_list<T>>(name, values, on);
    }
    /* Gives a named texture its image, which the program keeps alive. Blocks. */
    void bind_texture(const std::string &name, const texture &image, const stream &on = {})
    {
        check(pgpu_program_bind_texture(program_of(this->get()), name.c_str(), image.get(),
                                        on.get()));
    }

  protected:
    compiled() = default;
    explicit compiled(handle<Object> object) : handle<Object>(std::move(object))
    {
    }
};

} // namespace detail

/* One function of a program. Its arguments are numbers, enums, vecs and plain structs, by value;
 * buffers and textures; nullptr; any pgpu_argument; and containers. A container is uploaded, and is
 * also read back unless its elements are const or die with it; pgpu::in and pgpu::out say
 * otherwise. */
class kernel : public detail::compiled<pgpu_kernel>
{
  public:
    /* Owns nothing, until another kernel is assigned. */
    kernel() = default;
    /* Takes over a kernel. device::compile and program::kernel are the usual ways to get one. */
    explicit kernel(handle<pgpu_kernel> object) : compiled(std::move(object))
    {
    }
    /* Runs once on the default stream, and blocks until the outputs are read back. */
    template <class... Given> void operator()(const geometry &threads, Given &&...values) const
    {
        const auto list = detail::arguments(std::forward<Given>(values)...);
        check(pgpu_kernel_run(get(), list.data(), list.size(), &threads.options));
    }
    /* Enqueues one run without blocking, so arrays must be in buffers. */
    template <class... Given>
    void enqueue(const stream &on, const geometry &threads, const Given &...values) const
    {
        static_assert(!(detail::is_container<const Given> || ...),
                      "enqueue does not block, so it takes a pgpu::buffer, not a host container");
        const auto list = detail::arguments(values...);
        check(pgpu_kernel_enqueue(get(), list.data(), list.size(), &threads.options, on.get()));
    }
};

/* One compiled module: kernels that share constants and named textures. */
class program : public detail::compiled<pgpu_program>
{
  public:
    /* Owns nothing, until another program is assigned. */
    program() = default;
    /* Takes over a program. device::compile_program is the usual way to get one. */
    explicit program(handle<pgpu_program> object) : compiled(std::move(object))
    {
    }
    /* The kernel that was compiled under this name. */
    pgpu::kernel kernel(const std::string &name) const
    {
        return pgpu::kernel(create<pgpu_kernel>(pgpu_program_get_kernel, get(), name.c_str()));
    }
    /* The names of all the program's kernels. */
    std::vector<std::string> kernel_names() const
    {
        std::vector<std::string> names;
        while (const char *name = pgpu_program_kernel_name(get(), names.size()))
            names.emplace_back(name);
        return names;
    }
};

inline kernel device::compile(const source &code) const
{
    return kernel(code.compile<pgpu_kernel>(pgpu_compile_kernel, get()));
}

inline program device::compile_program(const source &code) const
{
    return program(code.compile<pgpu_program>(pgpu_compile, get()));
}

} // namespace pgpu

#endif
