/* The memory pool keeps released allocations for new buffers of exactly the same size. Rounding
 * sizes up would hide overruns from the vendor's memory checkers. */
#include <stdlib.h>

#include "device/memory.h"

enum {
    MAX_BLOCKS = 64,
    SHARE_OF_MEMORY = 8
};

struct block {
    struct block *next; /* the next older block */
    pgpu_buffer buffer;
    /* An event on each stream that was busy at the release, and so may still use the memory. */
    pgpu_event *fences;
    size_t fence_count;
    bool unfenced;
};

static void free_block(struct block *block)
{
    for (size_t i = 0; i < block->fence_count; i++)
        block->buffer.device->vtable->event_destroy(&block->fences[i]);
    free(block->fences);
    free(block);
}

static void destroy_all(struct block *blocks)
{
    for (struct block *next; blocks; blocks = next) {
        next = blocks->next;
        buffer_free_memory(&blocks->buffer);
        free_block(blocks);
    }
}

static void add_fence(pgpu_stream *stream, void *user)
{
    struct block *block = user;
    const struct vtable *vtable = stream->device->vtable;
    if (block->unfenced || OPTIONAL_SLOT(vtable, stream_is_idle, false, stream))
        return;
    /* On HIP an event must not outlive its stream, and an adopted stream may be destroyed at any
     * time, so it gets no fence. */
    pgpu_event *fences =
        stream->foreign ? NULL : realloc(block->fences, (block->fence_count + 1) * sizeof *fences);
    block->unfenced = !fences;
    if (!fences)
        return;
    block->fences = fences;
    pgpu_event *fence = &fences[block->fence_count++];
    *fence = (pgpu_event){.device = stream->device};
    block->unfenced = OPTIONAL_SLOT(vtable, event_create, PGPU_OK, fence) != PGPU_OK ||
                      vtable->event_record(fence, stream) != PGPU_OK;
}

/* Unlinks and returns the oldest blocks, beyond MAX_BLOCKS or `room` bytes. */
static struct block *cut_excess(struct block **link, uint64_t room)
{
    for (size_t count = 0; *link && count < MAX_BLOCKS && (*link)->buffer.size <= room; count++) {
        room -= (*link)->buffer.size;
        link = &(*link)->next;
    }
    struct block *excess = *link;
    *link = NULL;
    return excess;
}

bool pool_give(const pgpu_buffer *buffer)
{
    pgpu_device *device = buffer->device;
    const uint64_t room = (uint64_t)device->info.memory_bytes / SHARE_OF_MEMORY;
    struct block *block = buffer->size <= room && !device->lost ? calloc(1, sizeof *block) : NULL;
    if (!block)
        return false;
    block->buffer = (pgpu_buffer){.device = device, .size = buffer->size, .native = buffer->native};
    error_mute();
    device_visit_streams(device, add_fence, block);
    error_unmute();
    if (block->unfenced) {
        free_block(block);
        return false;
    }
    os_lock(&device->memory_mutex);
    block->next = device->pool;
    device->pool = block;
    struct block *excess = cut_excess(&device->pool, room);
    os_unlock(&device->memory_mutex);
    destroy_all(excess);
    return true;
}

static bool is_unused(const struct block *block)
{
    bool reached = true;
    for (size_t i = 0; reached && i < block->fence_count; i++)
        if (block->buffer.device->vtable->event_query(&block->fences[i], &reached) != PGPU_OK)
            return false;
    return reached;
}

bool pool_take(pgpu_buffer *buffer)
{
    pgpu_device *device = buffer->device;
    os_lock(&device->memory_mutex);
    error_mute();
    struct block **link = &device->pool;
    while (*link && ((*link)->buffer.size != buffer->size || !is_unused(*link)))
        link = &(*link)->next;
    struct block *block = *link;
    if (block)
        *link = block->next;
    error_unmute();
    os_unlock(&device->memory_mutex);
    if (!block)
        return false;
    buffer->native = block->buffer.native;
    free_block(block);
    return true;
}

bool pool_trim(pgpu_device *device)
{
    os_lock(&device->memory_mutex);
    struct block *blocks = cut_excess(&device->pool, 0);
    os_unlock(&device->memory_mutex);
    const bool any = blocks != NULL;
    destroy_all(blocks);
    return any;
}

bool memory_make_room(pgpu_device *device)
{
    if (!pool_trim(device))
        return false;
    /* OpenCL only frees a buffer once the work on it is done. */
    device_drain(device);
    return true;
}

pgpu_status memory_try(pgpu_device *device, pgpu_status (*make)(void *object), void *object)
{
    struct saved_error earlier;
    error_save(&earlier);
    pgpu_status status = make(object);
    if (status == PGPU_OUT_OF_MEMORY && memory_make_room(device))
        status = make(object);
    return error_restore_unless(device_note_status(device, status), &earlier);
}

void memory_trim(pgpu_device *device)
{
    pool_trim(device);
    staging_trim(device);
}

pgpu_status pgpu_device_trim(pgpu_device *device)
{
    REQUIRE(device);
    TRY(device_check(device));
    device_run_deferred_releases(device);
    memory_trim(device);
    return PGPU_OK;
}

pgpu_status pgpu_device_free_bytes(pgpu_device *device, int64_t *bytes)
{
    REQUIRE(device);
    REQUIRE(bytes);
    *bytes = PGPU_UNKNOWN;
    TRY(device_check(device));
    TRY(BACKEND_TRY_OPTIONAL(device, count_free_bytes, device, bytes));
    os_lock(&device->memory_mutex);
    for (const struct block *block = device->pool; block && *bytes != PGPU_UNKNOWN;
         block = block->next)
        *bytes += (int64_t)block->buffer.size;
    os_unlock(&device->memory_mutex);
    return PGPU_OK;
}
