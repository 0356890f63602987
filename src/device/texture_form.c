/* A texture's form: checking its format, its shape and its sampling options. */
#include <inttypes.h>

#include "device/devices.h"

pgpu_status texture_read_shape(const pgpu_array *texels, pgpu_texture *texture)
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
    const bool is_layered = texture->layout == TEXTURE_LAYERED;
    if (is_layered && texels->dimensions == 1)
        return FAIL(PGPU_BAD_ARGUMENT, "a layered texture needs an axis of layers and 1 or 2 more");

    texture->type = type;
    texture->lanes = lanes;
    texture->dimensions = texels->dimensions - is_layered;
    for (uint32_t axis = 0; axis < 3; axis++) {
        texture->extent[axis] =
            axis < texture->dimensions ? texels->shape[texels->dimensions - 1 - axis] : 1;
        if (texture->extent[axis] == 0)
            return FAIL(PGPU_BAD_ARGUMENT, "a texture cannot be empty: its %c extent is 0",
                        "xyz"[axis]);
    }
    if (is_layered && (texture->extent[2] = texels->shape[0]) == 0)
        return FAIL(PGPU_BAD_ARGUMENT, "a texture cannot be empty: it has no layers");
    texture->row_bytes = texture->extent[0] * lanes * pgpu_type_size(type);
    return PGPU_OK;
}

static pgpu_status check_limits(const pgpu_texture *texture, const pgpu_array *texels)
{
    pgpu_device *device = texture->device;
    const char *shape = texture_shape_name(texture->dimensions, texture->layout);
    struct texture_limits limits = {{1, 1, 1}, 1};
    for (uint32_t axis = 0; axis < texture->dimensions; axis++)
        limits.extent[axis] = device->info.max_texture[texture->dimensions - 1][axis];
    if (limits.extent[0] > 0 && (texture->layout != TEXTURE_PLAIN || texture_is_writable(texture)))
        TRY(BACKEND_TRY(device, texture_limit, texture, &limits));
    for (uint32_t axis = 0; axis < 3; axis++) {
        static const char *const names[] = {"x extent", "y extent", "z extent", "count of layers"};
        if (limits.extent[axis] <= 0)
            return FAIL(PGPU_UNSUPPORTED, "%s has no %s textures", device->info.spec, shape);
        if (texture->extent[axis] > (uint64_t)limits.extent[axis])
            return FAIL(PGPU_RESOURCE_LIMIT,
                        "the %s%s texture's %s is %zu; the limit on %s is %" PRId64,
                        texture_is_writable(texture) ? "writable " : "", shape,
                        names[axis < texture->dimensions ? axis : 3], texture->extent[axis],
                        device->info.spec, limits.extent[axis]);
    }
    if (texture->layout != TEXTURE_IN_PLACE)
        return PGPU_OK;
    const uint64_t start = texels->buffer->start + texels->offset;
    const uint64_t address =
        start + (device->connection.backend->has_addresses ? texels->buffer->native.address : 0);
    if (limits.alignment > 1 && address % (uint64_t)limits.alignment != 0)
        return FAIL(PGPU_UNSUPPORTED,
                    "an in-place texture cannot start at byte %" PRIu64
                    " of its buffer: %s needs an alignment of %" PRId64 " bytes",
                    start, device->info.spec, limits.alignment);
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

static pgpu_status check_in_place(const pgpu_texture *texture, const pgpu_array *texels)
{
    const pgpu_texture_options *options = &texture->options;
    if (!texels->buffer || texels->dimensions != 1 || (options->flags & PGPU_TEXTURE_LAYERED))
        return FAIL(PGPU_BAD_ARGUMENT,
                    "an in-place texture has one dimension and no layers, and is in a buffer");
    if (options->filter != PGPU_FILTER_POINT || options->address[0] != PGPU_ADDRESS_DEFAULT ||
        (options->flags & PGPU_TEXTURE_NORMALIZED_COORDINATES))
        return FAIL(PGPU_UNSUPPORTED,
                    "an in-place texture takes no filter, address mode or normalized coordinates");
    return texture_is_writable(texture) ? array_check_writable(texels) : PGPU_OK;
}

static pgpu_status check_sampling(const pgpu_texture *texture)
{
    const pgpu_texture_options *options = &texture->options;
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
    return PGPU_OK;
}

pgpu_status texture_read_form(const pgpu_array *texels, const pgpu_texture_options *given,
                              pgpu_texture *texture)
{
    TRY(OPTIONS_READ(pgpu_texture_options, given, &texture->options));
    const uint32_t flags = texture->options.flags;
    TRY(options_check_flags(flags, PGPU_TEXTURE_NORMALIZED_COORDINATES |
                                       PGPU_TEXTURE_NORMALIZED_VALUES | PGPU_TEXTURE_WRITABLE |
                                       PGPU_TEXTURE_LAYERED | PGPU_TEXTURE_IN_PLACE));
    texture->layout = flags & PGPU_TEXTURE_LAYERED ? TEXTURE_LAYERED : TEXTURE_PLAIN;
    if (flags & PGPU_TEXTURE_IN_PLACE) {
        texture->layout = TEXTURE_IN_PLACE;
        TRY(check_in_place(texture, texels));
    }
    TRY(pgpu_array_size(texels, &(uint64_t){0}));
    TRY(texture_read_shape(texels, texture));
    TRY(check_sampling(texture));
    TRY(resolve_address_modes(texture));
    return check_limits(texture, texels);
}
