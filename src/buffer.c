#include <inttypes.h>
#include <stdlib.h>

#include "front.h"

pgpu_status pgpu_buffer_create(pgpu_device *device, uint64_t size, pgpu_buffer **buffer)
{
    REQUIRE_OUTPUT(buffer);
    REQUIRE(device);
    TRY(device_check(device));
    if (size > (uint64_t)device->info.max_buffer_bytes)
        return FAIL(PGPU_OUT_OF_MEMORY,
                    "cannot allocate %" PRIu64 " bytes: a buffer on %s holds at most %" PRId64,
                    size, device->info.spec, device->info.max_buffer_bytes);
    pgpu_buffer *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_HOST_MEMORY();
    made->references = 1;
    made->device = device_retain(device);
    made->whole = made;
    made->size = size;

    pgpu_status status = size > 0 ? BACKEND_TRY(device, buffer_create, made) : PGPU_OK;
    if (status == PGPU_OK)
        *buffer = made;
    else
        pgpu_buffer_release(made);
    return error_explain(status, "cannot allocate %" PRIu64 " bytes", size);
}

pgpu_status buffer_check_range(const pgpu_buffer *buffer, uint64_t offset, uint64_t size)
{
    if (range_fits(offset, size, buffer->size))
        return PGPU_OK;
    return FAIL(PGPU_BAD_ARGUMENT,
                "%" PRIu64 " bytes at offset %" PRIu64 " do not fit a buffer of %" PRIu64 " bytes",
                size, offset, buffer->size);
}

pgpu_status pgpu_buffer_view(pgpu_buffer *buffer, uint64_t offset, uint64_t size,
                             pgpu_buffer **view)
{
    REQUIRE_OUTPUT(view);
    REQUIRE(buffer);
    TRY(buffer_check_range(buffer, offset, size));
    pgpu_buffer *made = malloc(sizeof *made);
    if (!made)
        return FAIL_HOST_MEMORY();
    retain(&buffer->whole->references);
    *made = (pgpu_buffer){.references = 1,
                          .device = buffer->device,
                          .whole = buffer->whole,
                          .start = buffer->start + offset,
                          .size = size,
                          .native = buffer->native};
    *view = made;
    return PGPU_OK;
}

void pgpu_buffer_release(pgpu_buffer *buffer)
{
    if (!buffer || !let_go(&buffer->references))
        return;
    pgpu_buffer *whole = buffer->whole;
    if (whole != buffer) {
        free(buffer);
        if (!let_go(&whole->references))
            return;
    }
    BACKEND_DESTROY(whole->device, buffer_destroy, whole);
    pgpu_device_release(whole->device);
    free(whole);
}

uint64_t pgpu_buffer_size(const pgpu_buffer *buffer)
{
    return buffer ? buffer->size : 0;
}
