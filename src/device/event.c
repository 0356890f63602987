/* Events: recording, querying, waiting with a timeout, and elapsed time. */
#include <stdlib.h>

#include "device/devices.h"
#include "driver/tracer.h"

pgpu_status pgpu_event_create(pgpu_device *device, pgpu_event **event)
{
    REQUIRE_OUTPUT(event);
    REQUIRE(device);
    TRY(device_check(device));
    pgpu_event *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_HOST_MEMORY();
    made->device = device_retain(device);
    os_mutex_init(&made->mutex);
    pgpu_status status = BACKEND_TRY_OPTIONAL(device, event_create, made);
    if (status == PGPU_OK)
        *event = made;
    else
        pgpu_event_release(made);
    return status;
}

void pgpu_event_release(pgpu_event *event)
{
    if (!event)
        return;
    BACKEND_DESTROY(event->device, event_destroy, event);
    os_mutex_destroy(&event->mutex);
    pgpu_device_release(event->device);
    free(event);
}

pgpu_status pgpu_event_record(pgpu_event *event, pgpu_stream *stream)
{
    REQUIRE(event);
    TRY(stream_choose_any(event->device, &stream));
    os_lock(&event->mutex);
    const pgpu_status status = stream->recording
                                   ? recording_mark(stream, event)
                                   : BACKEND_TRY(event->device, event_record, event, stream);
    if (status == PGPU_OK && !stream->recording) {
        event->recorded = true;
        event->sequence = 0;
    }
    os_unlock(&event->mutex);
    return status;
}

static pgpu_status follow(pgpu_stream *stream, pgpu_event *event)
{
    pgpu_device *device = stream->device;
    if (stream->recording || event->sequence)
        return recording_follow(stream, event);
    if (!event->recorded)
        return PGPU_OK;
    if (device != event->device &&
        (device->connection.runtime != event->device->connection.runtime ||
         !device->connection.backend->has_addresses))
        return event_await(event, PGPU_NO_TIMEOUT);
    return BACKEND_TRY(device, stream_follow, stream, event);
}

pgpu_status pgpu_stream_follow(pgpu_stream *stream, pgpu_event *event)
{
    REQUIRE(event);
    TRY(stream_choose_any(stream ? stream->device : event->device, &stream));
    TRY(device_check(event->device));
    os_lock(&event->mutex);
    const pgpu_status status = follow(stream, event);
    os_unlock(&event->mutex);
    return status;
}

static pgpu_status query_unlocked(pgpu_event *event, bool *reached)
{
    return BACKEND_TRY(event->device, event_query, event, reached);
}

/* The caller holds the event's mutex, which this function unlocks. */
static pgpu_status query_and_unlock(pgpu_event *event, bool *reached)
{
    pgpu_status status = recording_check_outside(event);
    *reached = !event->recorded && status == PGPU_OK;
    if (event->recorded && status == PGPU_OK)
        status = query_unlocked(event, reached);
    os_unlock(&event->mutex);
    return status;
}

pgpu_status pgpu_event_query(pgpu_event *event, bool *reached)
{
    REQUIRE(event);
    REQUIRE(reached);
    *reached = false;
    TRY(device_check(event->device));
    os_lock(&event->mutex);
    return query_and_unlock(event, reached);
}

/* Only tries the mutex, since a thread in a blocking wait holds it until the event is reached. */
static pgpu_status query_if_free(pgpu_event *event, bool *reached)
{
    return os_try_lock(&event->mutex) ? query_and_unlock(event, reached) : PGPU_OK;
}

static pgpu_status fail_timeout(pgpu_device *device, double timeout_seconds)
{
    const struct connection *connection = &device->connection;
    if (connection_stop_kernel(connection))
        return connection_explain_fault(connection,
                                        FAIL(PGPU_TIMEOUT, "the work on %s was stopped after %g s",
                                             device->info.spec, timeout_seconds));
    return FAIL(PGPU_TIMEOUT, "the work on %s did not end within %g s, and may still be running",
                device->info.spec, timeout_seconds);
}

static bool is_interrupted(const pgpu_device *device)
{
    /* This outlasts a wait, since a benchmark is many short ones. */
    static _Thread_local double last_asked;
    if (!device->is_interrupted || os_seconds() - last_asked < 0.05)
        return false;
    last_asked = os_seconds();
    return device->is_interrupted(device->user);
}

static void mark_polling(const pgpu_device *device, bool on)
{
    trace_mark_polling(on);
    if (device->connection.driver)
        device->connection.driver->mark_polling(on);
}

static pgpu_status poll_until(pgpu_status (*query)(pgpu_event *, bool *), pgpu_event *event,
                              double timeout_seconds, void (*meanwhile)(void *), void *user)
{
    const double start = os_seconds();
    const double longest_pause = 0.002;
    const double shortest_sleep = 1e-4;
    for (;;) {
        double waited = os_seconds() - start;
        bool reached = false;
        if (meanwhile)
            meanwhile(user);
        mark_polling(event->device, true);
        const pgpu_status status = query(event, &reached);
        mark_polling(event->device, false);
        if (status != PGPU_OK || reached)
            return status;
        if (timeout_seconds != PGPU_NO_TIMEOUT && waited >= timeout_seconds)
            return fail_timeout(event->device, timeout_seconds);
        if (is_interrupted(event->device))
            return fail_timeout(event->device, waited);
        /* Sleeping a sixteenth of the time waited so far adds little delay, and spares the CPU. The
         * shortest sleep is longer than many kernels. */
        if (waited > shortest_sleep)
            os_sleep(waited / 16 < longest_pause ? waited / 16 : longest_pause);
    }
}

pgpu_status event_await(pgpu_event *event, double timeout_seconds)
{
    if (!wait_polls(event->device, timeout_seconds))
        return BACKEND_TRY(event->device, event_wait, event);
    return event_poll(event, timeout_seconds, NULL, NULL);
}

pgpu_status event_poll(pgpu_event *event, double timeout_seconds, void (*meanwhile)(void *),
                       void *user)
{
    return poll_until(query_unlocked, event, timeout_seconds, meanwhile, user);
}

pgpu_status pgpu_event_wait(pgpu_event *event, double timeout_seconds)
{
    REQUIRE(event);
    TRY(options_check_timeout(timeout_seconds));
    TRY(device_check(event->device));
    if (wait_polls(event->device, timeout_seconds))
        return poll_until(query_if_free, event, timeout_seconds, NULL, NULL);
    os_lock(&event->mutex);
    pgpu_status status = recording_check_outside(event);
    if (event->recorded && status == PGPU_OK)
        status = event_await(event, PGPU_NO_TIMEOUT);
    os_unlock(&event->mutex);
    return status;
}

static pgpu_status measure(pgpu_event *start, pgpu_event *stop, double *milliseconds)
{
    TRY(recording_check_outside(start));
    TRY(recording_check_outside(stop));
    if (!start->recorded || !stop->recorded)
        return FAIL(PGPU_BAD_ARGUMENT, "the %s event was never recorded",
                    start->recorded ? "stop" : "start");
    TRY(event_await(start, PGPU_NO_TIMEOUT));
    TRY(event_await(stop, PGPU_NO_TIMEOUT));
    return BACKEND_TRY(start->device, event_elapsed, start, stop, milliseconds);
}

pgpu_status pgpu_event_elapsed(pgpu_event *start, pgpu_event *stop, double *milliseconds)
{
    REQUIRE(start);
    REQUIRE(stop);
    REQUIRE(milliseconds);
    *milliseconds = 0;
    if (start->device != stop->device)
        return FAIL(PGPU_BAD_ARGUMENT, "the two events belong to different devices");
    TRY(device_check(start->device));

    pgpu_event *first = (uintptr_t)start < (uintptr_t)stop ? start : stop;
    pgpu_event *second = first == start ? stop : start;
    os_lock(&first->mutex);
    if (second != first)
        os_lock(&second->mutex);
    pgpu_status status = measure(start, stop, milliseconds);
    if (second != first)
        os_unlock(&second->mutex);
    os_unlock(&first->mutex);
    return status;
}
