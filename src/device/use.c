/* Tracking which buffers and streams enqueued work uses.
 *
 * A benchmark watches which buffers its own thread is about to use. And when an array was imported
 * through the CUDA array interface, its producer's stream must follow all work on the array. Both
 * are rare, so a launch is announced and concluded only while device->watchers is not zero. */
#include "device/devices.h"

static _Thread_local struct watcher *current;

struct watcher *use_watch(struct watcher *watcher)
{
    struct watcher *before = current;
    if (watcher)
        watcher->device->watchers++;
    if (before)
        before->device->watchers--;
    current = watcher;
    return before;
}

/* The buffer that a kernel reaches through a binding; or NULL. */
static pgpu_buffer *buffer_behind(const struct binding *binding)
{
    return !binding ? NULL : binding->texture ? binding->texture->buffer : binding->buffer;
}

static pgpu_status show_step(struct watcher *watcher, const struct step *step, pgpu_stream *stream)
{
    const pgpu_launch *launch = step->launch;
    uint64_t span;
    if (!launch && step->to.buffer) {
        range_of_rows(step->width, step->height > 0 ? step->height : 1, step->to.pitch, &span);
        return watcher->see(
            watcher, &(struct use){step->to.buffer, step->to.offset, span, .stream = stream});
    }
    for (size_t i = 0; launch && i < launch->count; i++) {
        struct binding *binding = launch->bindings[i];
        struct use use = {buffer_behind(binding), .binding = binding, .launch = launch,
                          .stream = stream};
        if (!use.buffer && binding && binding->kind == PGPU_ARGUMENT_SURFACE)
            use.surface = binding->texture;
        if (!use.buffer && !use.surface)
            continue;
        use.size = use.buffer ? use.buffer->size : texture_bytes(use.surface);
        TRY(watcher->see(watcher, &use));
    }
    return PGPU_OK;
}

pgpu_status use_announce(const struct step *step, pgpu_stream *stream)
{
    struct watcher *watcher = current;
    if (!watcher || watcher->device != stream->device || stream->captures)
        return PGPU_OK;
    /* The watcher may enqueue work of its own, which it must not be shown. */
    current = NULL;
    const pgpu_status status = show_step(watcher, step, stream);
    current = watcher;
    return status;
}

pgpu_status stream_follow_stream(pgpu_stream *follower, pgpu_stream *leader)
{
    pgpu_device *device = follower->device;
    pgpu_event end = {.device = device};
    pgpu_status status = BACKEND_TRY_OPTIONAL(device, event_create, &end);
    if (status == PGPU_OK)
        status = BACKEND_TRY(device, event_record, &end, leader);
    if (status == PGPU_OK)
        status = BACKEND_TRY(device, stream_follow, follower, &end);
    device->vtable->event_destroy(&end);
    return status;
}

/* Makes the stream of a buffer's producer follow `stream`. `*followed` is the last stream so
 * treated, which is skipped, since most arrays of a step share one producer. */
static pgpu_status order_producer_after(const pgpu_buffer *buffer, pgpu_stream *stream,
                                        uint64_t *followed)
{
    if (!buffer || !buffer->whole->has_producer ||
        buffer->whole->producer_stream.address == *followed ||
        buffer->whole->producer_stream.address == stream->native.address)
        return PGPU_OK;
    pgpu_stream producer = {
        .device = stream->device, .foreign = true, .native = buffer->whole->producer_stream};
    *followed = producer.native.address;
    return error_explain(stream_follow_stream(&producer, stream),
                         "the stream of an imported array cannot follow this work");
}

pgpu_status use_conclude(const struct step *step, pgpu_stream *stream)
{
    uint64_t followed = stream->native.address;
    if (stream->captures)
        return PGPU_OK;
    for (size_t i = 0; step->launch && i < step->launch->count; i++)
        TRY(order_producer_after(buffer_behind(step->launch->bindings[i]), stream, &followed));
    TRY(order_producer_after(step->to.buffer, stream, &followed));
    return order_producer_after(step->from.buffer, stream, &followed);
}

bool use_is_elsewhere(const stream_use *use, const pgpu_stream *stream)
{
    const void *seen = *use;
    return seen && seen != stream;
}

pgpu_status use_await_elsewhere(stream_use *use, pgpu_stream *stream)
{
    if (!use_is_elsewhere(use, stream))
        return PGPU_OK;
    /* Work is noted only after it is enqueued, so clearing before the wait forgets only work that
     * the wait covers. */
    *use = NULL;
    stream->device->epoch++;
    const pgpu_status status = pgpu_device_wait(stream->device, PGPU_NO_TIMEOUT);
    if (status != PGPU_OK)
        *use = use;
    return status;
}
