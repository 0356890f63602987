/* Streams: creating, adopting, waiting for and releasing them, and walking a device's list. */
#include <stdlib.h>

#include "device/devices.h"

pgpu_status stream_choose(pgpu_device *device, pgpu_stream **stream)
{
    TRY(stream_choose_any(device, stream));
    if ((*stream)->recording)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "a sequence can only record launches, events, and copies and fills "
                    "that stay on the device and do not block");
    return PGPU_OK;
}

static void destroy(pgpu_stream *stream)
{
    if (!stream->foreign)
        stream->device->vtable->stream_destroy(stream); /* NOLINT(*NullDereference): never NULL */
    free(stream);
}

static pgpu_status add_stream(pgpu_stream wanted, pgpu_stream **stream)
{
    pgpu_device *device = wanted.device;
    TRY(device_check(device));
    pgpu_stream *made = malloc(sizeof *made);
    if (!made)
        return FAIL_HOST_MEMORY();
    *made = wanted;
    made->references = 1;
    made->user_created = true;
    const pgpu_status status = made->foreign ? BACKEND_TRY(device, stream_adopt, made)
                                             : BACKEND_TRY(device, stream_create, made);
    if (status != PGPU_OK) {
        destroy(made);
        return status;
    }

    device_retain(device);
    os_lock(&device->streams_mutex);
    made->next = device->stream.next;
    device->stream.next = made;
    os_unlock(&device->streams_mutex);
    *stream = made;
    return PGPU_OK;
}

pgpu_status pgpu_stream_create_with_priority(pgpu_device *device, int priority,
                                             pgpu_stream **stream)
{
    REQUIRE_OUTPUT(stream);
    REQUIRE(device);
    TRY(priority ? device_require(device, PGPU_FEATURE_PRIORITIES, "stream priorities") : PGPU_OK);
    return add_stream((pgpu_stream){.device = device, .priority = priority}, stream);
}

pgpu_status pgpu_stream_create(pgpu_device *device, pgpu_stream **stream)
{
    return pgpu_stream_create_with_priority(device, 0, stream);
}

pgpu_status pgpu_stream_adopt(pgpu_device *device, void *native, pgpu_stream **stream)
{
    REQUIRE_OUTPUT(stream);
    REQUIRE(device);
    return add_stream((pgpu_stream){.device = device, .foreign = true, .native.pointer = native},
                      stream);
}

pgpu_stream *pgpu_device_default_stream(pgpu_device *device)
{
    return device ? &device->stream : NULL;
}

/* Waits during clean-up, and ignores a fault: the driver reports it again at the next call. */
static void wait_quietly(pgpu_stream *stream)
{
    error_mute();
    if (!stream->device->lost)
        (void)stream->device->vtable->stream_wait(stream);
    error_unmute();
}

static void drop_stream_reference(pgpu_stream *stream)
{
    pgpu_device *device = stream->device;
    if (stream == &device->stream)
        return;
    os_lock(&device->streams_mutex);
    const bool last = --stream->references == 0;
    for (pgpu_stream *before = &device->stream; last && before; before = before->next)
        if (before->next == stream)
            before->next = stream->next;
    os_unlock(&device->streams_mutex);
    if (last)
        destroy(stream);
}

/* Drops the reference to a stream and returns the next one with a reference, so that a walk of the
 * list holds no lock while it waits. */
static pgpu_stream *next_stream(pgpu_stream *stream)
{
    os_lock(&stream->device->streams_mutex);
    pgpu_stream *next = stream->next;
    while (next && next->releasing)
        next = next->next;
    if (next)
        next->references++;
    os_unlock(&stream->device->streams_mutex);
    drop_stream_reference(stream);
    return next;
}

/* Waits until no walk of the list refers to the stream, since the owner of an adopted stream may
 * destroy it as soon as it is released. */
static void wait_until_unshared(pgpu_stream *stream)
{
    for (bool alone = false; !alone; os_sleep(alone ? 0 : 1e-4)) {
        os_lock(&stream->device->streams_mutex);
        stream->releasing = true;
        alone = stream->references == 1;
        os_unlock(&stream->device->streams_mutex);
    }
}

void pgpu_stream_release(pgpu_stream *stream)
{
    /* The default stream and a recording stream, which a pipeline may be handed, are not the
     * caller's to release. */
    if (!stream || stream == &stream->device->stream || stream->recording)
        return;
    pgpu_device *device = stream->device;
    recording_forget(stream);
    if (device_is_in_this_process(device)) {
        wait_quietly(stream);
        if (stream->foreign)
            wait_until_unshared(stream);
        drop_stream_reference(stream);
    } else {
        free(stream);
    }
    pgpu_device_release(device);
}

void device_visit_streams(pgpu_device *device, void (*visit)(pgpu_stream *, void *), void *user)
{
    for (pgpu_stream *stream = &device->stream; stream; stream = next_stream(stream))
        visit(stream, user);
}

static void drain(pgpu_stream *stream, void *user)
{
    (void)user;
    wait_quietly(stream);
}

void device_drain(pgpu_device *device)
{
    if (device_is_in_this_process(device))
        device_visit_streams(device, drain, NULL);
}

pgpu_status stream_wait(pgpu_stream *stream, double timeout_seconds)
{
    pgpu_device *device = stream->device;
    if (!wait_polls(device, timeout_seconds))
        return BACKEND_TRY(device, stream_wait, stream);

    /* No driver has a wait with a deadline, so an event at the end of the stream is polled. */
    pgpu_event end = {.device = device};
    pgpu_status status = BACKEND_TRY_OPTIONAL(device, event_create, &end);
    if (status == PGPU_OK)
        status = BACKEND_TRY(device, event_record, &end, stream);
    if (status == PGPU_OK)
        status = event_await(&end, timeout_seconds);
    device->vtable->event_destroy(&end);
    return status;
}

pgpu_status stream_wait_after(pgpu_stream *stream, pgpu_status status)
{
    if (status == PGPU_OK)
        status = BACKEND_TRY(stream->device, stream_wait, stream);
    if (status != PGPU_OK)
        wait_quietly(stream);
    return status;
}

static pgpu_status require_stream(const pgpu_stream *stream)
{
    return stream ? PGPU_OK
                  : FAIL(PGPU_BAD_ARGUMENT, "`stream` is NULL, which does not say whose default "
                                            "stream is meant; use pgpu_device_default_stream");
}

pgpu_status pgpu_stream_wait(pgpu_stream *stream, double timeout_seconds)
{
    TRY(require_stream(stream));
    TRY(options_check_timeout(timeout_seconds));
    TRY(stream_choose(stream->device, &stream));
    return stream_wait(stream, timeout_seconds);
}

pgpu_status pgpu_stream_call(pgpu_stream *stream, pgpu_callback *callback, void *user)
{
    TRY(require_stream(stream));
    REQUIRE(callback);
    TRY(stream_choose(stream->device, &stream));
    if (stream->device->info.features & PGPU_FEATURE_CALLBACKS)
        return BACKEND_TRY(stream->device, stream_call, stream, callback, user);
    TRY(stream_wait(stream, PGPU_NO_TIMEOUT));
    callback(user);
    return PGPU_OK;
}

pgpu_status pgpu_device_wait(pgpu_device *device, double timeout_seconds)
{
    REQUIRE(device);
    TRY(options_check_timeout(timeout_seconds));
    TRY(device_check(device));
    double start = os_seconds();
    double left = timeout_seconds;
    pgpu_status status = PGPU_OK;
    for (pgpu_stream *stream = &device->stream; stream; stream = next_stream(stream)) {
        if (status == PGPU_OK)
            status = stream_wait(stream, left);
        /* An idle stream needs a moment to reach its event, however little time is left. */
        const double shortest_wait = 0.01;
        if (timeout_seconds != PGPU_NO_TIMEOUT) {
            left = timeout_seconds - (os_seconds() - start);
            left = left > shortest_wait ? left : shortest_wait;
        }
    }
    return status;
}

pgpu_status pipeline_run(void *user, pgpu_stream *stream)
{
    const struct pipeline *pipeline = user;
    unsigned before = error_count();
    pgpu_status status = pipeline->function(pipeline->user, stream);
    if (status != PGPU_OK && error_count() == before)
        return FAIL(status, "the pipeline returned '%s'", pgpu_status_name(status));
    return error_explain(status, "the pipeline");
}
