/* Large copies of ordinary host memory. The driver moves those through a pinned buffer on one
 * thread, at the pace of memcpy. Here several threads do, each filling one chunk while the device
 * takes another. */
#include <stdlib.h>
#include <string.h>

#include "device/memory.h"

enum {
    CHUNK = 4 << 20,
    MOST_LANES = 12,
    SMALLEST_COPY = 4 * CHUNK
};

_Static_assert(MOST_LANES * 2 * CHUNK <= 128 << 20, "pinned memory is scarce");

struct lane {
    struct staging *staging;
    pgpu_host_buffer chunks; /* two of them */
    pgpu_event ends[2];
    bool made, failed;
    os_thread thread;
};

struct staging {
    pgpu_stream stream;
    struct lane lanes[MOST_LANES];
    /* The copy under way. */
    pgpu_rows on_device;
    char *host;
    bool uploads;
    uint64_t size;
    _Atomic(uint64_t) taken;
};

bool copy_is_staged(const pgpu_rows *to, const pgpu_rows *from, uint64_t size)
{
    if (size < SMALLEST_COPY || (to->buffer && from->buffer))
        return false;
    pgpu_device *device = (to->buffer ? to : from)->buffer->device;
    const pgpu_rows *host = to->buffer ? from : to;
    return device->stages && !host_is_pinned(device, (char *)host->host + host->offset);
}

static void clear_lane(pgpu_device *device, struct lane *lane)
{
    *lane = (struct lane){.staging = device->staging,
                          .chunks = {.device = device, .size = 2 * (uint64_t)CHUNK},
                          .ends = {{.device = device}, {.device = device}}};
}

static pgpu_status make_lane(struct lane *lane)
{
    const struct vtable *vtable = lane->chunks.device->vtable;
    TRY(vtable->host_create(&lane->chunks));
    TRY(OPTIONAL_SLOT(vtable, event_create, PGPU_OK, &lane->ends[0]));
    TRY(OPTIONAL_SLOT(vtable, event_create, PGPU_OK, &lane->ends[1]));
    lane->made = true;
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

static pgpu_status move_chunks(struct lane *lane)
{
    struct staging *staging = lane->staging;
    uint64_t offsets[2] = {0, 0};
    size_t sizes[2] = {0, 0}; /* of what is on its way */
    size_t turn = 0;
    TRY(lane->made ? PGPU_OK : make_lane(lane));
    do {
        char *chunk = (char *)lane->chunks.native_data + turn * CHUNK;
        if (sizes[turn] > 0)
            TRY(staging->stream.device->vtable->event_wait(&lane->ends[turn]));
        if (sizes[turn] > 0 && !staging->uploads)
            memcpy(staging->host + offsets[turn], chunk, sizes[turn]);
        const uint64_t offset = offsets[turn] = atomic_fetch_add(&staging->taken, CHUNK);
        const uint64_t left = offset < staging->size ? staging->size - offset : 0;
        sizes[turn] = left < CHUNK ? left : CHUNK;
        if (left > 0)
            TRY(enqueue(staging, chunk, offset, sizes[turn], &lane->ends[turn]));
        turn = !turn;
    } while (sizes[0] + sizes[1] > 0);
    return PGPU_OK;
}

static void *run_lane(void *lane)
{
    error_mute();
    ((struct lane *)lane)->failed = move_chunks(lane) != PGPU_OK;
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
    for (struct lane *lane = staging->lanes; lane < staging->lanes + MOST_LANES; lane++) {
        device->vtable->event_destroy(&lane->ends[0]);
        device->vtable->event_destroy(&lane->ends[1]);
        device->vtable->host_destroy(&lane->chunks);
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
    for (size_t i = 0; i < MOST_LANES; i++)
        clear_lane(device, &device->staging->lanes[i]);
    device->staging->stream.device = device;
    return device->vtable->stream_create(&device->staging->stream) == PGPU_OK;
}

static bool run_lanes(struct staging *staging)
{
    uint64_t wanted = staging->size / CHUNK / 2;
    wanted = wanted < os_processor_count() ? wanted : os_processor_count();
    size_t count = 1;
    while (count < wanted && count < MOST_LANES &&
           os_thread_start(run_lane, &staging->lanes[count], &staging->lanes[count].thread) == 0)
        count++;
    run_lane(&staging->lanes[0]);
    bool failed = staging->lanes[0].failed;
    for (size_t i = 1; i < count; i++) {
        os_thread_join(staging->lanes[i].thread);
        failed |= staging->lanes[i].failed;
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
        staging->taken = 0;
        done = run_lanes(staging);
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
