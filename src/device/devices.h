/* An open device and what lives on it: streams, events, memory, copies and textures. memory.h has
 * what only this folder's files about memory need. */
#ifndef DEVICE_DEVICES_H
#define DEVICE_DEVICES_H

#include "core/core.h"

/* device.c */

pgpu_status device_create(const struct connection *connection, size_t index, uint32_t flags,
                          pgpu_device **device);
pgpu_device *device_retain(pgpu_device *device);

/* Keeps a deferred until the device is trimmed, or any handle of it is released. */
void device_defer_release(pgpu_device *device, struct deferred_release *deferred);
void device_run_deferred_releases(pgpu_device *device);

/* False in the child of a fork, where no driver may be called and no lock taken. */
static inline bool device_is_ours(const pgpu_device *device)
{
    return device->generation == os_generation;
}

pgpu_status device_refuse(pgpu_device *device);
/* Every public function that takes a lock or calls the driver starts with this. */
static inline pgpu_status device_check(pgpu_device *device)
{
    return device_is_ours(device) && !device->lost ? PGPU_OK : device_refuse(device);
}

void device_record_foreign(const pgpu_device *device, const char *what, const pgpu_device *owner);
/* Fails, since `what` is of `owner`. */
#define device_refuse_foreign(...) (device_record_foreign(__VA_ARGS__), PGPU_BAD_ARGUMENT)

void device_lose(pgpu_device *device);
static inline pgpu_status device_watch(pgpu_device *device, pgpu_status status)
{
    if (status == PGPU_DEVICE_LOST)
        device_lose(device);
    return status;
}

/* Calls a slot that can fail, and remembers a lost device. */
#define BACKEND_TRY(device, slot, ...) device_watch((device), (device)->vtable->slot(__VA_ARGS__))
/* The same for an optional slot, which succeeds where the backend lacks it. */
#define BACKEND_TRY_OPTIONAL(device, slot, ...) \
    device_watch((device), OPTIONAL_SLOT((device)->vtable, slot, PGPU_OK, __VA_ARGS__))
/* Calls a slot that destroys, if the backend has it. */
#define BACKEND_DESTROY(device, slot, object) \
    (device_is_ours(device) && (device)->vtable->slot ? (device)->vtable->slot(object) : (void)0)

/* stream.c */

/* device_check, then turns a NULL stream into the default one and refuses another device's. */
pgpu_status stream_choose(pgpu_device *device, pgpu_stream **stream);
/* The same, but it also takes a stream that records. */
static inline pgpu_status stream_choose_any(pgpu_device *device, pgpu_stream **stream)
{
    TRY(device_check(device));
    *stream = *stream ? *stream : &device->stream;
    if ((*stream)->device == device)
        return PGPU_OK;
    return device_refuse_foreign(device, "stream", (*stream)->device);
}

pgpu_status stream_wait(pgpu_stream *stream, double timeout_seconds);
/* Waits for the stream even after a failure, since it may still be using the caller's memory.
 * Returns `status` if that is a failure, and otherwise the result of the wait. */
pgpu_status stream_wait_after(pgpu_stream *stream, pgpu_status status);
/* Waits for every stream, recording no error. */
void device_drain(pgpu_device *device);
/* No lock is held during a visit. */
void device_visit_streams(pgpu_device *device, void (*visit)(pgpu_stream *, void *), void *user);

struct pipeline {
    pgpu_pipeline *function;
    void *user;
};
/* Runs a struct pipeline, and sees that a failure has a record. */
pgpu_pipeline pipeline_run;

/* event.c */

/* pgpu_event_wait for an event that is recorded, and that no other thread can reach. */
pgpu_status event_await(pgpu_event *event, double timeout_seconds);
/* The same, calling `meanwhile` before each look at the event. */
pgpu_status event_watch(pgpu_event *event, double timeout_seconds, void (*meanwhile)(void *),
                        void *user);

/* use.c */

/* A range of a buffer that work is about to use, and may change. */
struct use {
    pgpu_buffer *buffer;
    uint64_t offset, size;
    struct binding *binding; /* an argument of the launch; or both are NULL */
    const pgpu_launch *launch;
    pgpu_stream *stream;
};

struct watcher {
    pgpu_device *device;
    pgpu_status (*see)(struct watcher *self, const struct use *use);
};

/* Makes `watcher`, which may be NULL, see what this thread enqueues. Returns the one before. */
struct watcher *use_watch(struct watcher *watcher);
/* These go before and after a step is enqueued, while its device has watchers. */
pgpu_status use_announce(const struct step *step, pgpu_stream *stream);
pgpu_status use_conclude(const struct step *step, pgpu_stream *stream);
/* Holds back later work on `follower` until what is now on `leader` is done. */
pgpu_status stream_follow_stream(pgpu_stream *follower, pgpu_stream *leader);

/* Call this once the work is enqueued. */
static inline void use_note(stream_use *use, const pgpu_stream *stream)
{
    const void *seen = atomic_load_explicit(use, memory_order_relaxed);
    if (seen != stream && seen != use &&
        (seen || !atomic_compare_exchange_strong(use, &seen, stream)))
        *use = use;
}

/* Whether work that `stream` does not order may still be pending. */
bool use_is_elsewhere(const stream_use *use, const pgpu_stream *stream);
/* Blocks until no such work is. */
pgpu_status use_await_elsewhere(stream_use *use, pgpu_stream *stream);

/* steps.c */

/* Adds a step to the sequence, which takes over its references whatever the outcome. */
pgpu_status step_record(pgpu_sequence *sequence, struct step step);
/* Enqueues a copy or a fill; or records it, if the stream is one that records. */
pgpu_status step_enqueue(const struct step *transfer, pgpu_stream *stream);

/* array_copy.c */

/* Checks that an array is dense, row-major and, if in a buffer, inside one of this device's. */
pgpu_status array_locate(const pgpu_array *array, const pgpu_device *device, pgpu_rows *place,
                         uint64_t *size);

/* buffer.c, copy.c, pool.c and staging.c */

pgpu_status buffer_check_range(const pgpu_buffer *buffer, uint64_t offset, uint64_t size);
pgpu_status buffer_check_writable(const pgpu_buffer *buffer);
/* Enqueues a checked copy of one row to or from the host. A large one may block until it is done.
 */
pgpu_status copy_with_host(const pgpu_rows *to, const pgpu_rows *from, uint64_t size,
                           pgpu_stream *stream);
/* Whether a copy of one row goes through pinned buffers, on a stream of their own. */
bool copy_is_staged(const pgpu_rows *to, const pgpu_rows *from, uint64_t size);
/* Empties the pool. Returns whether it held anything. */
bool memory_make_room(pgpu_device *device);
/* Makes something that takes device memory. If that runs out, empties the pool and tries again. */
pgpu_status memory_try(pgpu_device *device, pgpu_status (*make)(void *object), void *object);
void memory_trim(pgpu_device *device);

static inline void deleter_call(struct deleter deleter)
{
    if (deleter.function)
        deleter.function(deleter.user);
}

#endif
