/* Large copies of pageable host memory. The driver stages such a copy through a pinned buffer on
 * one thread, at the speed of memcpy. Here several worker threads share the staging, each copying
 * one chunk on the host while the device transfers another. */
#include <stdlib.h>
#include <string.h>

#include "device/memory.h"

enum {
    CHUNK = 4 << 20,
    MAX_WORKERS = 12,
    SMALLEST_COPY = 4 * CHUNK
};

_Static_assert(MAX_WORKERS * 2 * CHUNK <= 128 << 20, "pinned memory is scarce");

struct worker {
    struct staging *staging;
    pgpu_host_buffer chunks; /* two chunks, used in turn */
    pgpu_event ends[2];
    bool made, failed;
    os_thread thread;
};

struct staging {
    pgpu_stream stream;
    struct worker workers[MAX_WORKERS];
    /* The copy under way. */
    pgpu_rows on_device;
    char *host;
    bool uploads;
    uint64_t size;
    _Atomic(uint64_t) next_offset;
};

bool copy_is_staged(const pgpu_rows *to, const pgpu_rows *from, uint64_t size)
{
    if (size < SMALLEST_COPY || (to->buffer && from->buffer))
        return false;
    pgpu_device *device = (to->buffer ? to : from)->buffer->device;
    const pgpu_rows *host = to->buffer ? from : to;
    return device->stages && !host_is_pinned(device, (char *)host->host + host->offset);
}

static void init_worker(pgpu_device *device, struct worker *worker)
{
    *worker = (struct worker){.staging = device->staging,
                              .chunks = {.device = device, .size = 2 * (uint64_t)CHUNK},
                              .ends = {{.device = device}, {.device = device}}};
}

static pgpu_status allocate_worker(struct worker *worker)
{
    const struct vtable *vtable = worker->chunks.device->vtable;
    TRY(vtable->host_create(&worker->chunks));
    TRY(OPTIONAL_SLOT(vtable, event_create, PGPU_OK, &worker->ends[0]));
    TRY(OPTIONAL_SLOT(vtable, event_create, PGPU_OK, &worker->ends[1]));
    worker->made = true;
    return PGPU_OK;
}

static pgpu_status enqueue(struct staging *staging, char *chunk, uint64_t offset, size_t size,
                           pgpu_event *end)
{
    const struct vtable *vtable = staging->stream.device->vtable;
    const pgpu_rows on_host = {.host = chunk};
    pgpu_rows on_device = staging->on_device;
    on_device.offset += offset;
    if (staging->uploads)
        memcpy(chunk, staging->host + offset, size);
    TRY(vtable->buffer_copy(staging->uploads ? &on_device : &on_host,
                            staging->uploads ? &on_host : &on_device, size, 1, &staging->stream));
    return vtable->event_record(end, &staging->stream);
}

static pgpu_status move_chunks(struct worker *worker)
{
    struct staging *staging = worker->staging;
    uint64_t offsets[2] = {0, 0};
    size_t sizes[2] = {0, 0}; /* of the transfer in flight in each chunk; 0 if none */
    size_t turn = 0;
    TRY(worker->made ? PGPU_OK : allocate_worker(worker));
    do {
        char *chunk = (char *)worker->chunks.native_data + turn * CHUNK;
        if (sizes[turn] > 0)
            TRY(staging->stream.device->vtable->event_wait(&worker->ends[turn]));
        if (sizes[turn] > 0 && !staging->uploads)
            memcpy(staging->host + offsets[turn], chunk, sizes[turn]);
        const uint64_t offset = offsets[turn] = atomic_fetch_add(&staging->next_offset, CHUNK);
        const uint64_t left = offset < staging->size ? staging->size - offset : 0;
        sizes[turn] = left < CHUNK ? left : CHUNK;
        if (left > 0)
            TRY(enqueue(staging, chunk, offset, sizes[turn], &worker->ends[turn]));
        turn = !turn;
    } while (sizes[0] + sizes[1] > 0);
    return PGPU_OK;
}

static void *run_worker(void *worker)
{
    error_mute();
    ((struct worker *)worker)->failed = move_chunks(worker) != PGPU_OK;
    error_unmute();
    return NULL;
}

static void destroy(pgpu_device *device)
{
    struct staging *staging = device->staging;
    if (!staging)
        return;
    if (staging->stream.native.pointer)
        (void)device->vtable->stream_wait(&staging->stream);
    for (struct worker *worker = staging->workers; worker < staging->workers + MAX_WORKERS;
         worker++) {
        device->vtable->event_destroy(&worker->ends[0]);
        device->vtable->event_destroy(&worker->ends[1]);
        device->vtable->host_destroy(&worker->chunks);
    }
    device->vtable->stream_destroy(&staging->stream);
    free(staging);
    device->staging = NULL;
}

static bool create(pgpu_device *device)
{
    device->staging = calloc(1, sizeof *device->staging);
    if (!device->staging)
        return false;
    for (size_t i = 0; i < MAX_WORKERS; i++)
        init_worker(device, &device->staging->workers[i]);
    device->staging->stream.device = device;
    return device->vtable->stream_create(&device->staging->stream) == PGPU_OK;
}

static bool run_workers(struct staging *staging)
{
    uint64_t wanted = staging->size / CHUNK / 2;
    wanted = wanted < os_processor_count() ? wanted : os_processor_count();
    size_t count = 1;
    while (count < wanted && count < MAX_WORKERS &&
           os_thread_start(run_worker, &staging->workers[count], &staging->workers[count].thread) ==
               0)
        count++;
    run_worker(&staging->workers[0]);
    bool failed = staging->workers[0].failed;
    for (size_t i = 1; i < count; i++) {
        os_thread_join(staging->workers[i].thread);
        failed |= staging->workers[i].failed;
    }
    return !failed;
}

bool staging_copy(const pgpu_rows *to, const pgpu_rows *from, uint64_t size)
{
    const pgpu_rows *on_device = to->buffer ? to : from;
    const pgpu_rows *on_host = to->buffer ? from : to;
    pgpu_device *device = on_device->buffer->device;
    os_lock(&device->staging_mutex);
    error_mute();
    bool done = device->staging || create(device);
    if (done) {
        struct staging *staging = device->staging;
        staging->on_device = *on_device;
        staging->host = (char *)on_host->host + on_host->offset;
        staging->uploads = on_device == to;
        staging->size = size;
        staging->next_offset = 0;
        done = run_workers(staging);
    }
    if (!done)
        destroy(device);
    error_unmute();
    os_unlock(&device->staging_mutex);
    return done;
}

void staging_trim(pgpu_device *device)
{
    os_lock(&device->staging_mutex);
    error_mute();
    destroy(device);
    error_unmute();
    os_unlock(&device->staging_mutex);
}
