#include <string.h>

#include "backend_cuhip/cuhip.h"

pgpu_status cuhip_buffer_create(pgpu_buffer *buffer)
{
    cuhip_address made = 0;
    TRY(CUHIP_TRY(buffer->device, cuMemAlloc, &made, buffer->size));
    buffer->native.address = made;
    return PGPU_OK;
}

void cuhip_buffer_destroy(pgpu_buffer *buffer)
{
    /* The driver waits for work in flight before it frees. */
    if (buffer->native.address)
        CUHIP_CALL(buffer->device, cuMemFree, buffer->native.address);
}

struct cuhip_side_2d cuhip_side(const pgpu_rows *rows)
{
    if (!rows->buffer)
        return (struct cuhip_side_2d){.memory = CUHIP_MEMORY_HOST,
                                      .host = (char *)rows->host + rows->offset,
                                      .pitch = rows->pitch};
    return (struct cuhip_side_2d){.memory = CUHIP_MEMORY_DEVICE,
                                  .device = rows->buffer->native.address + rows->buffer->start +
                                            rows->offset,
                                  .pitch = rows->pitch};
}

pgpu_status cuhip_buffer_copy(const pgpu_rows *to, const pgpu_rows *from, size_t width,
                              size_t height, pgpu_stream *stream)
{
    const struct cuhip_copy_2d copy = {cuhip_side(from), cuhip_side(to), width, height};
    const pgpu_device *device = stream->device;
    cuhip_stream on = stream->native.pointer;
    if (height > 1)
        return CUHIP_TRY(device, cuMemcpy2DAsync, &copy, on);
    if (!from->buffer)
        return CUHIP_TRY(device, cuMemcpyHtoDAsync, copy.to.device, copy.from.host, width, on);
    if (!to->buffer)
        return CUHIP_TRY(device, cuMemcpyDtoHAsync, copy.to.host, copy.from.device, width, on);
    return CUHIP_TRY(device, cuMemcpyDtoDAsync, copy.to.device, copy.from.device, width, on);
}

pgpu_status cuhip_buffer_fill(const pgpu_rows *to, size_t size, const void *pattern,
                              size_t pattern_size, pgpu_stream *stream)
{
    union {
        unsigned char byte;
        unsigned short half;
        unsigned word;
    } value = {.word = 0};
    memcpy(&value, pattern, pattern_size);
    const pgpu_device *device = stream->device;
    cuhip_address address = cuhip_side(to).device;
    cuhip_stream on = stream->native.pointer;
    if (pattern_size == 1)
        return CUHIP_TRY(device, cuMemsetD8Async, address, value.byte, size, on);
    if (pattern_size == 2)
        return CUHIP_TRY(device, cuMemsetD16Async, address, value.half, size / 2, on);
    return CUHIP_TRY(device, cuMemsetD32Async, address, value.word, size / 4, on);
}
