/* Textures: creating and releasing them, and copying their texels. */
#include <stdlib.h>
#include <string.h>

#include "device/devices.h"

pgpu_status texture_copy(pgpu_texture *texture, enum direction direction, pgpu_rows rows,
                         pgpu_stream *stream)
{
    const pgpu_rows own = {.buffer = texture->buffer};
    const bool reads = direction == OUT_OF_TEXTURE;
    if (texture->buffer)
        return pgpu_buffer_copy_2d(reads ? &rows : &own, reads ? &own : &rows, texture->row_bytes,
                                   1, stream);
    rows.pitch = texture->row_bytes;
    const struct step step = reads ? (struct step){.to = rows, .width = texture_bytes(texture)}
                                   : (struct step){.from = rows};
    TRY(rows.host ? stream_await_turn(stream) : PGPU_OK);
    TRY(use_announce(&step, stream));
    pgpu_status status =
        BACKEND_TRY(texture->device, texture_copy, texture, direction, &rows, stream);
    if (status == PGPU_OK)
        status = use_conclude(&step, stream);
    return rows.host ? stream_wait_after(stream, status) : status;
}

/* Callback for memory_try. First destroys whatever an earlier attempt left half made. */
static pgpu_status create_native(void *object)
{
    pgpu_texture *texture = object;
    texture->device->vtable->texture_destroy(texture);
    texture->native_storage = texture->native_sampler = texture->native_surface = (union native){0};
    return texture->device->vtable->texture_create(texture);
}

/* `from` has no memory for a texture that starts as zeros. */
static pgpu_status make(pgpu_texture *texture, pgpu_rows from, pgpu_stream *stream)
{
    if (texture->layout == TEXTURE_IN_PLACE)
        TRY(pgpu_buffer_view(from.buffer, from.offset, texture->row_bytes, &texture->buffer));
    TRY(memory_try(texture->device, create_native, texture));
    if (texture->buffer)
        return PGPU_OK;
    if (from.buffer)
        return stream_wait_after(stream, texture_copy(texture, INTO_TEXTURE, from, stream));
    void *zeros = from.host ? NULL : calloc(1, texture_bytes(texture));
    from.host = from.host ? from.host : zeros;
    const pgpu_status status =
        from.host ? texture_copy(texture, INTO_TEXTURE, from, stream) : FAIL_HOST_MEMORY();
    free(zeros);
    return status;
}

pgpu_status pgpu_texture_create(pgpu_device *device, const pgpu_array *texels,
                                const pgpu_texture_options *options, pgpu_stream *stream,
                                pgpu_texture **texture)
{
    REQUIRE_OUTPUT(texture);
    REQUIRE(device);
    REQUIRE(texels);
    TRY(stream_choose(device, &stream));
    pgpu_texture wanted = {.references = 1, .device = device};
    pgpu_rows from = {0};
    TRY(texture_read_form(texels, options, &wanted));
    if (texels->host || texels->buffer || !texture_is_writable(&wanted))
        TRY(array_locate(texels, device, &from, &(uint64_t){0}));

    pgpu_texture *made = malloc(sizeof *made);
    if (!made)
        return FAIL_HOST_MEMORY();
    memcpy(made, &wanted, sizeof wanted);
    device_retain(device);
    const pgpu_status status = make(made, from, stream);
    if (status == PGPU_OK)
        *texture = made;
    else
        pgpu_texture_release(made);
    return status;
}

void pgpu_texture_release(pgpu_texture *texture)
{
    if (!texture || !drop_reference(&texture->references))
        return;
    device_drain(texture->device);
    BACKEND_DESTROY(texture->device, texture_destroy, texture);
    pgpu_buffer_release(texture->buffer);
    pgpu_device_release(texture->device);
    free(texture);
}

static pgpu_status copy_array(pgpu_texture *texture, enum direction direction,
                              const pgpu_array *texels, pgpu_stream *stream)
{
    REQUIRE(texture);
    REQUIRE(texels);
    TRY(stream_choose(texture->device, &stream));
    pgpu_texture given = {.layout = texture->layout};
    pgpu_rows rows;
    TRY(array_locate(texels, texture->device, &rows, &(uint64_t){0}));
    TRY(direction == OUT_OF_TEXTURE ? array_check_writable(texels) : PGPU_OK);
    TRY(texture_read_shape(texels, &given));
    if (given.type != texture->type || given.lanes != texture->lanes ||
        memcmp(given.extent, texture->extent, sizeof given.extent) != 0)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "the texels are %zux%zux%zu of %sx%u, but the texture is %zux%zux%zu of %sx%u, "
                    "with the width first",
                    given.extent[0], given.extent[1], given.extent[2], pgpu_type_name(given.type),
                    given.lanes, texture->extent[0], texture->extent[1], texture->extent[2],
                    pgpu_type_name(texture->type), texture->lanes);
    return texture_copy(texture, direction, rows, stream);
}

pgpu_status pgpu_texture_write(pgpu_texture *texture, const pgpu_array *texels, pgpu_stream *stream)
{
    return copy_array(texture, INTO_TEXTURE, texels, stream);
}

pgpu_status pgpu_texture_read(pgpu_texture *texture, const pgpu_array *texels, pgpu_stream *stream)
{
    return copy_array(texture, OUT_OF_TEXTURE, texels, stream);
}
