/* A kernel that is readied once with its arguments, to be run many times or timed. */
#ifndef POLYGPU_CPP_LAUNCH_HPP
#define POLYGPU_CPP_LAUNCH_HPP

#include <polygpu/cpp/program.hpp>

#include <type_traits>
#include <utility>

namespace pgpu
{

/* A kernel, its arguments and a geometry: checked and uploaded once, and then cheap to run. */
class launch : public detail::on_device<pgpu_launch>
{
  public:
    /* Owns nothing, until another launch is assigned. */
    launch() = default;
    /* Takes the arguments that a kernel does. Containers must outlive the launch, and their
     * elements must stay where they are. */
    template <class... Given>
    launch(const device &owner, const kernel &function, const geometry &threads, Given &&...values)
        : on_device(owner, make(owner, function, threads,
                                detail::arguments(std::forward<Given>(values)...)))
    {
        static_assert(((std::is_lvalue_reference_v<Given> || !detail::is_container<Given>)&&...),
                      "a launch keeps pointers to its containers, so they cannot be temporaries");
    }
    /* Enqueues the kernel, and neither blocks nor allocates. */
    void run(const stream &on = {}) const
    {
        check(pgpu_launch_run(get(), on.get()));
    }
    /* Reads the outputs back into their containers, once the work on the stream is done; with no
     * stream, the work on every stream. */
    void download(const stream &on = {}) const
    {
        in_order(on, pgpu_argument_list_download, pgpu_launch_get_list(get()));
    }
    /* Times the kernel with the device's clock: launch.benchmark()->median_ms. Blocks, and first
     * waits for every stream unless the options name one. */
    handle<pgpu_timing> benchmark(pgpu_benchmark_options options = {}) const
    {
        if (!options.stream)
            settle({});
        options.struct_size = sizeof options;
        return create<pgpu_timing>(pgpu_benchmark, get(), &options);
    }

  private:
    template <class List>
    static handle<pgpu_launch> make(const device &owner, const kernel &function,
                                    const geometry &threads, const List &list)
    {
        const auto ready = create<pgpu_argument_list>(pgpu_ready_argument_list, owner.get(),
                                                      list.data(), list.size());
        return create<pgpu_launch>(pgpu_launch_create, function.get(), ready.get(),
                                   &threads.options);
    }
};

} // namespace pgpu

#endif
