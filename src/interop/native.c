/* Handing out the driver's native handles. The adopt functions are in each object's own file. */
#include "device/devices.h"

pgpu_status pgpu_device_get_native(pgpu_device *device, void **context, void **id)
{
    REQUIRE(device);
    if (context)
        *context = device->native_context;
    if (id)
        *id = device->native_id;
    return PGPU_OK;
}

pgpu_status pgpu_stream_get_native(pgpu_device *device, pgpu_stream *stream, void **native)
{
    REQUIRE_OUTPUT(native);
    REQUIRE(device);
    TRY(stream_choose(device, &stream));
    *native = stream->native.pointer;
    return PGPU_OK;
}

pgpu_status pgpu_event_get_native(pgpu_event *event, void **native)
{
    REQUIRE_OUTPUT(native);
    REQUIRE(event);
    TRY(device_check(event->device));
    os_lock(&event->mutex);
    *native = event->native.pointer;
    os_unlock(&event->mutex);
    return PGPU_OK;
}

pgpu_status pgpu_buffer_get_native(pgpu_buffer *buffer, void **native, uint64_t *offset)
{
    REQUIRE_OUTPUT(native);
    REQUIRE(buffer);
    const bool has_addresses = buffer->device->connection.backend->has_addresses;
    union native handle = buffer->native;
    if (!has_addresses && !offset && buffer->start > 0)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "the view starts at byte %" PRIu64
                    " of its native buffer, so it needs `offset`",
                    buffer->start);
    handle.address += has_addresses ? buffer->start : 0;
    if (offset)
        *offset = has_addresses ? 0 : buffer->start;
    /* Streams that the pool cannot see may now use the memory, so it must not be pooled. */
    buffer->whole->pooled = false;
    *native = handle.pointer;
    return PGPU_OK;
}

pgpu_status pgpu_program_get_native(pgpu_program *program, void **native)
{
    REQUIRE_OUTPUT(native);
    REQUIRE(program);
    *native = program->native.pointer;
    return PGPU_OK;
}

pgpu_status pgpu_texture_get_native(pgpu_texture *texture, void **storage, void **sampler,
                                    void **surface)
{
    REQUIRE(texture);
    TRY(BACKEND_TRY_OPTIONAL(texture->device, texture_check_native, texture));
    if (storage)
        *storage = texture->native_storage.pointer;
    if (sampler)
        *sampler = texture->native_sampler.pointer;
    if (surface)
        *surface = texture->native_surface.pointer;
    return PGPU_OK;
}
