/* Device buffers and pinned host memory on CUDA and HIP: allocation, copies and fills. */
#include <string.h>

#include "backend_cuhip/cuhip.h"

pgpu_status cuhip_buffer_create(pgpu_buffer *buffer)
{
    cuhip_address made = 0;
    TRY(buffer->is_managed
            ? CUHIP_TRY(buffer->device, cuMemAllocManaged, &made, buffer->size, CUHIP_ATTACH_GLOBAL)
            : CUHIP_TRY(buffer->device, cuMemAlloc, &made, buffer->size));
    buffer->native.address = made;
    buffer->native_data = buffer->is_managed ? buffer->native.pointer : NULL;
    return PGPU_OK;
}

void cuhip_buffer_destroy(pgpu_buffer *buffer)
{
    /* The driver waits for work in flight before it frees. */
    if (buffer->native.address)
        CUHIP_CALL(buffer->device, cuMemFree, buffer->native.address);
}

pgpu_status cuhip_count_free_bytes(pgpu_device *device, int64_t *bytes)
{
    size_t free_bytes = 0;
    if (!CUHIP_HAS(device, cuMemGetInfo))
        return PGPU_OK;
    TRY(CUHIP_TRY(device, cuMemGetInfo, &free_bytes, &(size_t){0}));
    *bytes = (int64_t)free_bytes;
    return PGPU_OK;
}

/* Only NVLink has atomics between GPUs. Over PCIe, NVIDIA's guide warns that peer access silently
 * corrupts memory on a host with an IOMMU, so there the application must ask for it. */
static bool has_nvlink(const pgpu_device *device, const pgpu_device *other)
{
    const struct cuhip_device *state = device->native;
    const struct cuhip_device *peer = other->native;
    int has_atomics = 0;
    return CUHIP_HAS(device, cuDeviceGetP2PAttribute) &&
           CUHIP_CALL(device, cuDeviceGetP2PAttribute, &has_atomics, CUDA_PEER_ATOMICS,
                      state->handle, peer->handle) == 0 &&
           has_atomics;
}

/* All devices of one driver share an address space. CUDA's copies take the direct path only with
 * peer access; without it, the driver stages them itself. */
bool cuhip_reach(pgpu_device *device, const pgpu_device *other, bool has_gaps)
{
    struct cuhip_device *state = device->native;
    if (device->connection.runtime != other->connection.runtime ||
        (has_gaps && !state->vendor->copies_rows_across))
        return false;
    const uint64_t bit = UINT64_C(1) << other->info.index % 64;
    if (other->native_context != device->native_context &&
        CUHIP_HAS(device, cuCtxEnablePeerAccess) && !(atomic_fetch_or(&state->peers, bit) & bit) &&
        has_nvlink(device, other))
        CUHIP_CALL(device, cuCtxEnablePeerAccess, other->native_context, 0);
    return true;
}

static pgpu_status check_address(const pgpu_device *device, cuhip_address address,
                                 const char *which)
{
    int owner = -1;
    const int result =
        CUHIP_CALL(device, cuPointerGetAttribute, &owner, CUHIP_POINTER_DEVICE, address);
    if (result == CUHIP_INVALID_VALUE)
        return FAIL(PGPU_BAD_ARGUMENT, "its %s byte, at 0x%" PRIx64 ", is not in device memory",
                    which, address);
    TRY(table_check(calls_of(device), cuPointerGetAttribute_index, result));
    unsigned managed = 0;
    if (owner != device->info.index && (CUHIP_CALL(device, cuPointerGetAttribute, &managed,
                                                   CUHIP_POINTER_IS_MANAGED, address) != 0 ||
                                        !managed))
        return FAIL(PGPU_BAD_ARGUMENT, "the memory is on another device (number %d) than %s", owner,
                    device->info.spec);
    return PGPU_OK;
}

/* An allocator may join several mappings into one range, so only the two ends can be checked. */
pgpu_status cuhip_buffer_adopt(pgpu_buffer *buffer)
{
    const uint64_t alignment = 256; /* of any allocation */
    const cuhip_address first = buffer->native.address;
    if (buffer->size == PGPU_REST || buffer->size > UINT64_MAX - first)
        return FAIL(PGPU_BAD_ARGUMENT, "a pointer needs a size that does not overflow");
    TRY(check_address(buffer->device, first, "first"));
    TRY(check_address(buffer->device, first + buffer->size - 1, "last"));
    buffer->start = first % alignment;
    buffer->native.address = first - buffer->start;
    return PGPU_OK;
}

pgpu_status cuhip_host_create(pgpu_host_buffer *host)
{
    void *made = NULL;
    TRY(CUHIP_TRY(host->device, cuMemHostAlloc, &made, host->size,
                  CUHIP_HOST_PORTABLE | CUHIP_HOST_MAPPED));
    host->native_data = made;
    return PGPU_OK;
}

/* HIP cannot be asked: for any other address it leaves an error for the application to find. */
bool cuhip_host_is_pinned(pgpu_device *device, const void *host)
{
    int attribute = CUHIP_POINTER_MEMORY_TYPE;
    unsigned type = 0;
    void *value = &type;
    return CUHIP_HAS(device, cuPointerGetAttributes) &&
           CUHIP_CALL(device, cuPointerGetAttributes, 1, &attribute, &value, (uintptr_t)host) ==
               0 &&
           type != 0;
}

void cuhip_host_destroy(pgpu_host_buffer *host)
{
    if (host->native_data)
        CUHIP_CALL(host->device, cuMemFreeHost, host->native_data);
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

/* For a device-to-device copy the driver may refuse pitches that it did not choose itself, so the
 * fallback is one copy for each row. */
static pgpu_status copy_rows(const struct cuhip_copy_2d *copy, const pgpu_stream *stream)
{
    const pgpu_device *device = stream->device;
    const int result = CUHIP_CALL(device, cuMemcpy2DAsync, copy, stream->native.pointer);
    if (result != CUHIP_INVALID_VALUE || copy->to.host || copy->from.host)
        return table_check(calls_of(device), cuMemcpy2DAsync_index, result);
    for (size_t row = 0; row < copy->height; row++)
        TRY(CUHIP_TRY(device, cuMemcpyDtoDAsync, copy->to.device + row * copy->to.pitch,
                      copy->from.device + row * copy->from.pitch, copy->width_bytes,
                      stream->native.pointer));
    return PGPU_OK;
}

pgpu_status cuhip_buffer_copy(const pgpu_rows *to, const pgpu_rows *from, size_t width,
                              size_t height, pgpu_stream *stream)
{
    const struct cuhip_copy_2d copy = {cuhip_side(from), cuhip_side(to), width, height};
    const pgpu_device *device = stream->device;
    cuhip_stream native_stream = stream->native.pointer;
    if (height > 1)
        return copy_rows(&copy, stream);
    if (!from->buffer)
        return CUHIP_TRY(device, cuMemcpyHtoDAsync, copy.to.device, copy.from.host, width,
                         native_stream);
    if (!to->buffer)
        return CUHIP_TRY(device, cuMemcpyDtoHAsync, copy.to.host, copy.from.device, width,
                         native_stream);
    return CUHIP_TRY(device, cuMemcpyDtoDAsync, copy.to.device, copy.from.device, width,
                     native_stream);
}

pgpu_status cuhip_buffer_copy_now(const pgpu_rows *to, const pgpu_rows *from, size_t size,
                                  pgpu_stream *stream)
{
    return cuhip_buffer_copy(to, from, size, 1, stream);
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
    cuhip_stream native_stream = stream->native.pointer;
    if (pattern_size == 1)
        return CUHIP_TRY(device, cuMemsetD8Async, address, value.byte, size, native_stream);
    if (pattern_size == 2)
        return CUHIP_TRY(device, cuMemsetD16Async, address, value.half, size / 2, native_stream);
    return CUHIP_TRY(device, cuMemsetD32Async, address, value.word, size / 4, native_stream);
}
