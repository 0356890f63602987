/* An open device and what lives on it: streams, events, memory, copies and textures. Declarations
 * that only this folder's memory code needs are in memory.h. */
#ifndef DEVICE_DEVICES_H
#define DEVICE_DEVICES_H

#include "core/core.h"

/* device.c */

pgpu_status device_create(const struct connection *connection, size_t index,
                          const pgpu_device_options *options, pgpu_device **device);
pgpu_device *device_retain(pgpu_device *device);

/* Queues a release to run when the device is next trimmed or any reference to it is released. */
void device_defer_release(pgpu_device *device, struct deferred_release *deferred);
void device_run_deferred_releases(pgpu_device *device);

/* False in the child of a fork, where no driver may be called and no lock taken. */
static inline bool device_is_in_this_process(const pgpu_device *device)
{
    return device->generation == os_generation;
}

/* Records why device_check failed: the process has forked, or the device is lost. */
pgpu_status device_refuse(pgpu_device *device);
/* Fails if the device is lost or the process has forked. Every public function that takes a lock or
 * calls the driver starts with this check. */
static inline pgpu_status device_check(pgpu_device *device)
{
    return device_is_in_this_process(device) && !device->lost ? PGPU_OK : device_refuse(device);
}

/* Fails with PGPU_UNSUPPORTED, saying that the device has no `what`, if it lacks the feature. */
pgpu_status device_require(const pgpu_device *device, uint64_t feature, const char *what);

void device_record_foreign(const pgpu_device *device, const char *what, const pgpu_device *owner);
/* Records PGPU_BAD_ARGUMENT: the object `what` belongs to `owner`, a different device. */
#define device_refuse_other(...) (device_record_foreign(__VA_ARGS__), PGPU_BAD_ARGUMENT)

/* Marks the device as lost, and keeps the current error as the cause if it is the first. */
void device_lose(pgpu_device *device);
static inline pgpu_status device_note_status(pgpu_device *device, pgpu_status status)
{
    if (status == PGPU_DEVICE_LOST)
        device_lose(device);
    return status;
}

/* Calls a slot that can fail, and remembers a lost device. */
#define BACKEND_TRY(device, slot, ...) \
    device_note_status((device), (device)->vtable->slot(__VA_ARGS__))
/* BACKEND_TRY for an optional slot, which succeeds where the backend lacks the slot. */
#define BACKEND_TRY_OPTIONAL(device, slot, ...) \
    device_note_status((device), OPTIONAL_SLOT((device)->vtable, slot, PGPU_OK, __VA_ARGS__))
/* Calls a slot that destroys, if the backend has it. */
#define BACKEND_DESTROY(device, slot, object)                                                     \
    (device_is_in_this_process(device) && (device)->vtable->slot ? (device)->vtable->slot(object) \
                                                                 : (void)0)

/* stream.c */

/* Runs device_check and turns a NULL stream into the default one. Refuses a stream of another
 * device, and one that is recording a sequence. */
pgpu_status stream_choose(pgpu_device *device, pgpu_stream **stream);
/* The recording stream that stands for `stream` on this thread, or else `stream`. */
pgpu_stream *recording_redirect(pgpu_stream *stream);
/* Fails if this thread is recording a sequence on the device. */
pgpu_status recording_refuse_stray(const pgpu_device *device);
/* Like stream_choose, but also accepts a stream that is recording a sequence. */
static inline pgpu_status stream_choose_any(pgpu_device *device, pgpu_stream **stream)
{
    TRY(device_check(device));
    *stream = *stream ? *stream : &device->stream;
    if ((*stream)->device != device)
        return device_refuse_other(device, "stream", (*stream)->device);
    if (device->recordings > 0)
        *stream = recording_redirect(*stream);
    return PGPU_OK;
}

/* As stream_choose_any, for work that a sequence can record. */
static inline pgpu_status stream_choose_for_work(pgpu_device *device, pgpu_stream **stream)
{
    TRY(stream_choose_any(device, stream));
    return device->recordings > 0 && !(*stream)->recording && !(*stream)->captures
               ? recording_refuse_stray(device)
               : PGPU_OK;
}

pgpu_status stream_wait(pgpu_stream *stream, double timeout_seconds);
/* A driver's own wait can be ended neither by a deadline nor by an interruption. */
static inline bool wait_polls(const pgpu_device *device, double timeout_seconds)
{
    return timeout_seconds != PGPU_NO_TIMEOUT || device->is_interrupted;
}
/* A copy that touches the host cannot be given up, so on a device that can be interrupted, this
 * first waits for the work ahead of it. */
static inline pgpu_status stream_await_turn(pgpu_stream *stream)
{
    return stream->device->is_interrupted ? stream_wait(stream, PGPU_NO_TIMEOUT) : PGPU_OK;
}
/* Waits for the stream even after a failure, since it may still be using the caller's memory.
 * Returns `status` if that is a failure, and otherwise the result of the wait. */
pgpu_status stream_wait_after(pgpu_stream *stream, pgpu_status status);
/* Waits for every stream, recording no error. */
void device_drain(pgpu_device *device);
/* Calls `visit` on each stream of the device, with no lock held during the call. */
void device_visit_streams(pgpu_device *device, void (*visit)(pgpu_stream *, void *), void *user);

struct pipeline {
    pgpu_pipeline *function;
    void *user;
};
/* Runs the struct pipeline in `user`, and makes sure that a failure has an error record. */
pgpu_pipeline pipeline_run;

/* event.c */

/* pgpu_event_wait for an event that is recorded, and that no other thread can reach. */
pgpu_status event_await(pgpu_event *event, double timeout_seconds);
/* Like event_await, but always polls, and calls `meanwhile` before each poll. */
pgpu_status event_poll(pgpu_event *event, double timeout_seconds, void (*meanwhile)(void *),
                       void *user);

/* use.c */

/* A range of a buffer, or else a surface, that work is about to use, and may change. */
struct use {
    pgpu_buffer *buffer;
    uint64_t offset, size;
    struct binding *binding; /* the launch's argument; NULL, like `launch`, for a copy or a fill */
    const pgpu_launch *launch;
    pgpu_stream *stream;
    pgpu_texture *surface;
};

struct watcher {
    pgpu_device *device;
    pgpu_status (*see)(struct watcher *self, const struct use *use);
};

/* Installs `watcher`, which may be NULL, to see what this thread enqueues. Returns the previous
 * watcher. */
struct watcher *use_watch(struct watcher *watcher);
/* While a device has watchers, call use_announce before enqueueing a step and use_conclude
 * after. */
pgpu_status use_announce(const struct step *step, pgpu_stream *stream);
pgpu_status use_conclude(const struct step *step, pgpu_stream *stream);
/* Holds back later work on `follower` until what is now on `leader` is done. */
pgpu_status stream_follow_stream(pgpu_stream *follower, pgpu_stream *leader);

/* Records that `stream` uses an object. Call only after the work is enqueued. */
static inline void use_note(stream_use *use, const pgpu_stream *stream)
{
    const void *seen = atomic_load_explicit(use, memory_order_relaxed);
    if (seen != stream && seen != use &&
        (seen || !atomic_compare_exchange_strong(use, &seen, stream)))
        *use = use;
}

/* Whether work that uses the object may still be pending on a stream other than `stream`. */
bool use_is_elsewhere(const stream_use *use, const pgpu_stream *stream);
/* Waits for the whole device if use_is_elsewhere is true. */
pgpu_status use_await_elsewhere(stream_use *use, pgpu_stream *stream);

/* recording.c */

/* Runs the pipeline on a stream that records its work as the sequence's steps. */
pgpu_status recording_run(pgpu_sequence *sequence, struct pipeline pipeline);
/* Adds a step to the stream's sequence, which takes over its references whatever the outcome. */
pgpu_status recording_add(const pgpu_stream *recorder, struct step step);
/* Counts a launch that has no work. */
void recording_skip_launch(const pgpu_stream *recorder);
/* pgpu_event_record and pgpu_stream_follow within a sequence. The event's mutex is held. */
pgpu_status recording_mark(const pgpu_stream *recorder, pgpu_event *event);
pgpu_status recording_follow(pgpu_stream *stream, const pgpu_event *event);
/* Refuses an event whose latest record was in a sequence. */
pgpu_status recording_check_outside(const pgpu_event *event);
/* Notes that a stream, which may be a branch, is being released. */
void recording_forget(const pgpu_stream *stream);

/* steps.c */

/* Enqueues a copy or a fill, or records it if the stream is recording a sequence. */
pgpu_status step_enqueue(const struct step *transfer, pgpu_stream *stream);

/* array_copy.c */

/* Gives an array's location and size. The array must be dense and row-major, and any buffer must
 * belong to `device` and contain the array. */
pgpu_status array_locate(const pgpu_array *array, const pgpu_device *device, pgpu_rows *place,
                         uint64_t *size);

/* Refuses an array that is read-only, or whose buffer is. */
pgpu_status array_check_writable(const pgpu_array *array);

/* texture_form.c and texture.c */

/* Fills in the format and extents of a texture that has its layout. */
pgpu_status texture_read_shape(const pgpu_array *texels, pgpu_texture *texture);
/* Fills in all that a texture's arguments say, and checks it against the texture's device. */
pgpu_status texture_read_form(const pgpu_array *texels, const pgpu_texture_options *given,
                              pgpu_texture *texture);
/* Enqueues a copy between a texture and as many bytes, and waits for one with the host. */
pgpu_status texture_copy(pgpu_texture *texture, enum direction direction, pgpu_rows rows,
                         pgpu_stream *stream);

/* buffer.c, copy.c, pool.c and staging.c */

pgpu_status buffer_check_range(const pgpu_buffer *buffer, uint64_t offset, uint64_t size);
pgpu_status buffer_check_writable(const pgpu_buffer *buffer);
/* Enqueues a checked copy of one row to or from the host. A staged copy blocks until done. */
pgpu_status copy_with_host(const pgpu_rows *to, const pgpu_rows *from, uint64_t size,
                           pgpu_stream *stream);
/* Whether a copy of one row may be staged: sent through pinned buffers on a separate stream. */
bool copy_is_staged(const pgpu_rows *to, const pgpu_rows *from, uint64_t size);
/* Empties the pool. Returns whether it held anything. */
bool memory_make_room(pgpu_device *device);
/* Calls `make`, which allocates device memory. If memory runs out, empties the pool and retries. */
pgpu_status memory_try(pgpu_device *device, pgpu_status (*make)(void *object), void *object);
void memory_trim(pgpu_device *device);

static inline void deleter_call(struct deleter deleter)
{
    if (deleter.function)
        deleter.function(deleter.user);
}

#endif
