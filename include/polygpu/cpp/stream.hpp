/* Streams and events, and the order of copies that name no stream. */
#ifndef POLYGPU_CPP_STREAM_HPP
#define POLYGPU_CPP_STREAM_HPP

#include <polygpu/cpp/device.hpp>

#include <utility>

namespace pgpu
{

class event;

/* A queue of work that runs in order. As an argument, {} names no stream: a kernel then runs on the
 * device's default stream, and a copy waits for every stream. */
class stream : public handle<pgpu_stream>
{
  public:
    /* Names no stream, and owns nothing. */
    stream() = default;
    /* Takes over a stream from the C API. A default stream and a recording stream are only
     * borrowed, since releasing them does nothing. */
    explicit stream(handle<pgpu_stream> object) : unique_ptr(std::move(object))
    {
    }
    /* Makes a stream that is independent of all others. A higher priority is more urgent. */
    explicit stream(const device &owner, int priority = 0)
        : unique_ptr(create<pgpu_stream>(pgpu_stream_create_with_priority, owner.get(), priority))
    {
    }
    /* Blocks until the stream is idle. For the default stream, use device::wait. */
    void wait(double timeout_seconds = PGPU_NO_TIMEOUT) const
    {
        if (!get())
            detail::refuse(
                "an empty pgpu::stream stands for the default stream, but knows no "
                "device: call device.wait(), or make a stream with pgpu::stream(device)");
        check(pgpu_stream_wait(get(), timeout_seconds));
    }
    /* Holds back later work on this stream until the event is reached. */
    void follow(const event &point) const;
};

/* A point in a stream, for ordering streams and measuring time. */
class event : public handle<pgpu_event>
{
  public:
    /* Owns nothing, until another event is assigned. */
    event() = default;
    /* Makes an event, which counts as reached until it is recorded. */
    explicit event(const device &owner)
        : unique_ptr(create<pgpu_event>(pgpu_event_create, owner.get()))
    {
    }
    /* Marks the present end of a stream. */
    void record(const stream &on = {}) const
    {
        check(pgpu_event_record(get(), on.get()));
    }
    /* Blocks until the event is reached. */
    void wait(double timeout_seconds = PGPU_NO_TIMEOUT) const
    {
        check(pgpu_event_wait(get(), timeout_seconds));
    }
    /* The device's time from `start` to this event. Blocks until both are reached. */
    double milliseconds_since(const event &start) const
    {
        double milliseconds = 0;
        check(pgpu_event_elapsed(start.get(), get(), &milliseconds));
        return milliseconds;
    }
};

inline void stream::follow(const event &point) const
{
    check(pgpu_stream_follow(get(), point.get()));
}

namespace detail
{

/* A handle that knows its device, so that it can wait for the device's streams. */
template <class Object> class on_device : public handle<Object>
{
  public:
    /* These hide the forms in std::unique_ptr that would part the object from its device. */
    void reset() noexcept
    {
        handle<Object>::reset();
    }
    void swap(on_device &other) noexcept
    {
        std::swap(*this, other);
    }

  protected:
    on_device() = default;
    on_device(const device &owner, handle<Object> object)
        : handle<Object>(std::move(object)), device_(owner.get())
    {
    }
    /* Waits for every stream of the device, unless the caller has named a stream. */
    void settle(const stream &on) const
    {
        if (!on && *this)
            check(pgpu_device_wait(device_, PGPU_NO_TIMEOUT));
    }
    /* Calls function(arguments..., stream). If the caller has named no stream, the work starts
     * after that of every stream, and is done on return. */
    template <class Function, class... Arguments>
    void in_order(const stream &on, Function function, Arguments... arguments) const
    {
        settle(on);
        check(function(arguments..., on.get()));
        if (!on)
            check(pgpu_stream_wait(pgpu_device_default_stream(device_), PGPU_NO_TIMEOUT));
    }
    bool shares_device_with(const on_device &other) const noexcept
    {
        return device_ == other.device_;
    }

  private:
    pgpu_device *device_ = nullptr; /* kept alive by the object */
};

} // namespace detail

} // namespace pgpu

#endif
