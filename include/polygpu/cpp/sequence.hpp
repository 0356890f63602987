/* Work that is recorded once, and then run many times. */
#ifndef POLYGPU_CPP_SEQUENCE_HPP
#define POLYGPU_CPP_SEQUENCE_HPP

#include <polygpu/cpp/argument.hpp>

#include <exception>
#include <utility>

namespace pgpu
{

/* Recorded launches, copies and fills: a graph on CUDA and HIP. */
class sequence : public handle<pgpu_sequence>
{
  public:
    /* Owns nothing, until another sequence is assigned. */
    sequence() = default;
    /* Takes over a sequence. device::record is the usual way to get one. */
    explicit sequence(handle<pgpu_sequence> object) : unique_ptr(std::move(object))
    {
    }
    /* Enqueues all the steps, without blocking. */
    void run(const stream &on = {}) const
    {
        check(pgpu_sequence_run(get(), on.get()));
    }
    /* Replaces one argument of one recorded launch, for later runs. Both are counted from 0. */
    template <class Given> void replace(size_t launch, size_t index, const Given &value)
    {
        static_assert(!detail::is_container<const Given>,
                      "a sequence takes a pgpu::buffer, not a host container");
        const pgpu_argument argument = detail::argument(value);
        check(pgpu_sequence_replace(get(), launch, index, &argument));
    }
};

template <class Steps> sequence device::record(Steps &&steps) const
{
    /* An exception cannot pass through C, so it is kept until the C function has returned. */
    std::exception_ptr thrown;
    auto call = [&](pgpu_stream *recorder) noexcept {
        const stream on{handle<pgpu_stream>(recorder)};
        try {
            steps(on);
            return PGPU_OK;
        } catch (...) {
            thrown = std::current_exception();
            return PGPU_BAD_ARGUMENT;
        }
    };
    const auto pipeline = [](void *user, pgpu_stream *recorder) {
        return (*static_cast<decltype(call) *>(user))(recorder);
    };
    pgpu_sequence *recorded = nullptr;
    const pgpu_status status = pgpu_sequence_record(get(), pipeline, &call, &recorded);
    if (thrown)
        std::rethrow_exception(thrown);
    check(status);
    return sequence(handle<pgpu_sequence>(recorded));
}

} // namespace pgpu

#endif
