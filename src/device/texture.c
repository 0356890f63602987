/* Textures: checking their shape and sampling options, creating them and writing their texels. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/types.h"
#include "device/devices.h"

static pgpu_status read_shape(const pgpu_array *texels, pgpu_texture *texture)
{
    pgpu_type type = texels->type;
    uint32_t lanes = lanes_of(texels);
    if (type != PGPU_F32 && type != PGPU_F16 &&
        !(type_is_integer(type) && pgpu_type_size(type) < 8))
        return FAIL(PGPU_UNSUPPORTED,
                    "a texture cannot hold %s; it takes f32, f16, or 8-, 16- or 32-bit integers",
                    pgpu_type_name(type));
    if (lanes != 1 && lanes != 2 && lanes != 4)
        return FAIL(PGPU_UNSUPPORTED, "a texture has 1, 2 or 4 channels, not %u", lanes);
    if (texels->dimensions < 1 || texels->dimensions > 3)
        return FAIL(PGPU_BAD_ARGUMENT, "a texture has 1 to 3 dimensions, not %u",
                    texels->dimensions);

    texture->type = type;
    texture->lanes = lanes;
    texture->dimensions = texels->dimensions;
    for (uint32_t axis = 0; axis < 3; axis++) {
        texture->extent[axis] =
            axis < texels->dimensions ? texels->shape[texels->dimensions - 1 - axis] : 1;
        if (texture->extent[axis] == 0)
            return FAIL(PGPU_BAD_ARGUMENT, "a texture cannot be empty: its %c extent is 0",
                        "xyz"[axis]);
    }
    texture->row_bytes = texture->extent[0] * lanes * pgpu_type_size(type);
    return PGPU_OK;
}

static pgpu_status check_limits(const pgpu_texture *texture)
{
    const pgpu_device_info *info = &texture->device->info;
    for (uint32_t axis = 0; axis < texture->dimensions; axis++) {
        int64_t limit = info->max_texture[texture->dimensions - 1][axis];
        if (limit == 0)
            return FAIL(PGPU_UNSUPPORTED, "%s has no %uD textures", info->spec,
                        texture->dimensions);
        if (texture->extent[axis] > (uint64_t)limit)
            return FAIL(PGPU_RESOURCE_LIMIT,
                        "the %uD texture's %c extent is %zu; the limit on %s is %" PRId64,
                        texture->dimensions, "xyz"[axis], texture -> extent[axis], info -> spec,
                        limit);
    }
    return PGPU_OK;
}

static pgpu_status resolve_address_modes(pgpu_texture *texture)
{
    pgpu_texture_options *options = &texture->options;
    for (uint32_t axis = 0; axis < 3; axis++) {
        pgpu_address *mode = &options->address[axis];
        if ((unsigned)*mode > PGPU_ADDRESS_WRAP)
            return FAIL(PGPU_BAD_ARGUMENT, "%d is not an address mode", (int)*mode);
        /* Hardware still filters along an absent axis, where a border would dim every read. */
        if (axis >= texture->dimensions)
            *mode = PGPU_ADDRESS_CLAMP;
        else if (*mode == PGPU_ADDRESS_DEFAULT)
            *mode = axis > 0 ? options->address[axis - 1] : PGPU_ADDRESS_CLAMP;
        if (*mode >= PGPU_ADDRESS_MIRROR && !(options->flags & PGPU_TEXTURE_NORMALIZED_COORDINATES))
            return FAIL(PGPU_UNSUPPORTED, "the address mode %s on %c needs normalized coordinates",
                        *mode == PGPU_ADDRESS_WRAP ? "wrap" : "mirror", "xyz"[axis]);
    }
    return PGPU_OK;
}

static pgpu_status read_options(const pgpu_texture_options *given, pgpu_texture *texture)
{
    const pgpu_texture_options *options = &texture->options;
    TRY(OPTIONS_READ(pgpu_texture_options, given, &texture->options));
    TRY(options_check_flags(options->flags,
                            PGPU_TEXTURE_NORMALIZED_COORDINATES | PGPU_TEXTURE_NORMALIZED_VALUES));
    if ((unsigned)options->filter > PGPU_FILTER_LINEAR)
        return FAIL(PGPU_BAD_ARGUMENT, "%d is not a filter", (int)options->filter);

    bool normalized = options->flags & PGPU_TEXTURE_NORMALIZED_VALUES;
    if (normalized && (!type_is_integer(texture->type) || pgpu_type_size(texture->type) > 2))
        return FAIL(PGPU_UNSUPPORTED, "normalized values need 8- or 16-bit integers, not %s",
                    pgpu_type_name(texture->type));
    if (options->filter == PGPU_FILTER_LINEAR && texture_reads_integers(texture))
        return FAIL(PGPU_UNSUPPORTED,
                    "the linear filter needs float texels or normalized values, not plain %s",
                    pgpu_type_name(texture->type));
    return resolve_address_modes(texture);
}

static pgpu_status write_texels(pgpu_texture *texture, pgpu_rows from, pgpu_stream *stream)
{
    from.pitch = texture->row_bytes;
    TRY(BACKEND_TRY(texture->device, texture_write, texture, &from, stream));
    return use_conclude(&(struct step){.from = from}, stream);
}

/* Callback for memory_try. First destroys whatever an earlier attempt left half made. */
static pgpu_status create_native(void *object)
{
    pgpu_texture *texture = object;
    texture->device->vtable->texture_destroy(texture);
    texture->native_storage = texture->native_sampler = (union native){0};
    return texture->device->vtable->texture_create(texture);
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
    pgpu_rows from;
    uint64_t size;
    TRY(array_locate(texels, device, &from, &size));
    TRY(read_shape(texels, &wanted));
    TRY(check_limits(&wanted));
    TRY(read_options(options, &wanted));

    pgpu_texture *made = malloc(sizeof *made);
    if (!made)
        return FAIL_HOST_MEMORY();
    memcpy(made, &wanted, sizeof wanted);
    device_retain(device);
    pgpu_status status = memory_try(device, create_native, made);
    if (status == PGPU_OK)
        status = stream_wait_after(stream, write_texels(made, from, stream));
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
    pgpu_device_release(texture->device);
    free(texture);
}

pgpu_status pgpu_texture_write(pgpu_texture *texture, const pgpu_array *texels, pgpu_stream *stream)
{
    REQUIRE(texture);
    REQUIRE(texels);
    TRY(stream_choose(texture->device, &stream));
    pgpu_texture given = {0};
    pgpu_rows from;
    uint64_t size;
    TRY(array_locate(texels, texture->device, &from, &size));
    TRY(read_shape(texels, &given));
    if (given.type != texture->type || given.lanes != texture->lanes ||
        memcmp(given.extent, texture->extent, sizeof given.extent) != 0)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "the texels are %zux%zux%zu of %sx%u, but the texture is %zux%zux%zu of %sx%u",
                    given.extent[0], given.extent[1], given.extent[2], pgpu_type_name(given.type),
                    given.lanes, texture->extent[0], texture->extent[1], texture->extent[2],
                    pgpu_type_name(texture->type), texture->lanes);
    pgpu_status status = write_texels(texture, from, stream);
    return from.host ? stream_wait_after(stream, status) : status;
}
