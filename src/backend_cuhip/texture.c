/* Textures on CUDA and HIP, as texture objects or, where the hardware cannot, in plain memory. */
#include "backend_cuhip/cuhip.h"
#include "driver/probe_format.h"

/* The hardware feature that the texture needs and the GPU lacks; or NULL. Such a texture is kept in
 * plain memory, after a header that polygpu/portable_texture.h reads. Its address, with
 * TEXTURE_IN_MEMORY set, then serves as the texture object. */
static const char *missing_feature(const pgpu_texture *texture)
{
    const struct vendor *vendor = vendor_of(&texture->device->connection);
    return vendor->missing_texture_feature ? vendor->missing_texture_feature(texture) : NULL;
}

pgpu_status cuhip_find_object(const pgpu_program *program, const struct binding *image,
                              uint64_t **object)
{
    pgpu_texture *texture = image->texture;
    const bool is_tagged = program->artifact.takes_tagged_textures;
    if (image->kind == PGPU_ARGUMENT_SURFACE)
        *object =
            is_tagged ? &texture->native_tagged_surface.address : &texture->native_surface.address;
    else
        *object = is_tagged ? &texture->native_tagged.address : &texture->native_sampler.address;
    if (missing_feature(texture) && !is_tagged)
        return FAIL(PGPU_UNSUPPORTED,
                    "it needs %s, which %s lacks; only a portable kernel can use it",
                    missing_feature(texture), texture->device->info.spec);
    if (is_tagged && texture->layout != TEXTURE_PLAIN)
        return FAIL(PGPU_BAD_ARGUMENT, "a portable kernel takes no %s texture",
                    texture_shape_name(texture->dimensions, texture->layout));
    return PGPU_OK;
}

pgpu_status cuhip_texture_limit(const pgpu_texture *texture, struct texture_limits *limits)
{
    const pgpu_device *device = texture->device;
    if (texture->layout != TEXTURE_PLAIN && missing_feature(texture))
        return FAIL(PGPU_UNSUPPORTED, "this %s texture needs %s, which %s lacks",
                    texture_shape_name(texture->dimensions, texture->layout),
                    missing_feature(texture), device->info.spec);
    if (texture_is_writable(texture) && texture->layout == TEXTURE_IN_PLACE)
        return FAIL(PGPU_UNSUPPORTED,
                    "%s has no writable in-place textures; give the kernel the buffer",
                    device->info.spec);
    if (texture_is_writable(texture) &&
        (!CUHIP_HAS(device, cuSurfObjectCreate) || !CUHIP_HAS(device, cuSurfObjectDestroy)))
        return FAIL(PGPU_UNSUPPORTED, "the driver of %s has no surfaces", device->info.spec);
    return vendor_of(&device->connection)->limit_texture(texture, limits);
}

pgpu_status cuhip_texture_check_native(const pgpu_texture *texture)
{
    if (!missing_feature(texture))
        return PGPU_OK;
    return FAIL(PGPU_UNSUPPORTED, "the texture needs %s, which %s lacks, so it has no native form",
                missing_feature(texture), texture->device->info.spec);
}

static pgpu_status create_in_memory(pgpu_texture *texture)
{
    cuhip_address memory = 0;
    TRY(CUHIP_TRY(texture->device, cuMemAlloc, &memory,
                  TEXTURE_HEADER_BYTES + texture_bytes(texture)));
    texture->native_storage.address = memory;
    texture->native_surface.address = texture->native_sampler.address = memory | TEXTURE_IN_MEMORY;
    return PGPU_OK;
}

static pgpu_status copy_in_memory(const pgpu_texture *texture, enum direction direction,
                                  const pgpu_rows *rows, pgpu_stream *stream)
{
    pgpu_buffer memory = {.native = texture->native_storage};
    const pgpu_rows texels = {.buffer = &memory, .offset = TEXTURE_HEADER_BYTES};
    if (direction == OUT_OF_TEXTURE)
        return cuhip_buffer_copy(rows, &texels, texture_bytes(texture), 1, stream);
    const size_t header[] = {texture->extent[0],     texture->extent[1], texture->extent[2],
                             texture_modes(texture), texture->type,      texture->lanes};
    /* A memset takes its value at once, while an asynchronous copy's source must outlive this
     * call. */
    for (size_t i = 0; i < COUNT(header); i++)
        TRY(CUHIP_TRY(texture->device, cuMemsetD32Async,
                      texture->native_storage.address + i * sizeof(uint32_t), (unsigned)header[i],
                      1, stream->native.pointer));
    return cuhip_buffer_copy(&texels, rows, texture_bytes(texture), 1, stream);
}

static int format_of(const pgpu_texture *texture)
{
    static const int formats[] = {
        [PGPU_I8] = CUHIP_FORMAT_I8,   [PGPU_I16] = CUHIP_FORMAT_I16, [PGPU_I32] = CUHIP_FORMAT_I32,
        [PGPU_U8] = CUHIP_FORMAT_U8,   [PGPU_U16] = CUHIP_FORMAT_U16, [PGPU_U32] = CUHIP_FORMAT_U32,
        [PGPU_F16] = CUHIP_FORMAT_F16, [PGPU_F32] = CUHIP_FORMAT_F32};
    return formats[texture->type];
}

static pgpu_status create_array(pgpu_texture *texture)
{
    const bool is_layered = texture->layout == TEXTURE_LAYERED;
    const struct cuhip_array_descriptor descriptor = {
        .width = texture->extent[0],
        .height = texture->dimensions > 1 ? texture->extent[1] : 0,
        .depth = texture->dimensions > 2 || is_layered ? texture->extent[2] : 0,
        .format = format_of(texture),
        .channels = texture->lanes,
        .flags = (is_layered ? CUHIP_ARRAY_LAYERED : 0U) |
                 (texture_is_writable(texture) ? CUHIP_ARRAY_SURFACE : 0U),
    };
    cuhip_array array = NULL;
    TRY(CUHIP_TRY(texture->device, cuArray3DCreate, &array, &descriptor));
    texture->native_storage.pointer = array;
    return PGPU_OK;
}

static struct cuhip_resource_descriptor describe_resource(const pgpu_texture *texture)
{
    struct cuhip_resource_descriptor resource = {.type = CUHIP_RESOURCE_ARRAY,
                                                 .resource.reserved = {0}};
    resource.resource.array = texture->native_storage.pointer;
    if (texture->buffer) {
        resource.type = CUHIP_RESOURCE_LINEAR;
        resource.resource.linear.memory = texture->buffer->native.address + texture->buffer->start;
        resource.resource.linear.format = format_of(texture);
        resource.resource.linear.channels = texture->lanes;
        resource.resource.linear.size = texture->row_bytes;
    }
    return resource;
}

static pgpu_status create_objects(pgpu_texture *texture)
{
    static const int modes[] = {[PGPU_ADDRESS_BORDER] = CUHIP_ADDRESS_BORDER,
                                [PGPU_ADDRESS_CLAMP] = CUHIP_ADDRESS_CLAMP,
                                [PGPU_ADDRESS_MIRROR] = CUHIP_ADDRESS_MIRROR,
                                [PGPU_ADDRESS_WRAP] = CUHIP_ADDRESS_WRAP};
    const pgpu_texture_options *options = &texture->options;
    const struct cuhip_resource_descriptor resource = describe_resource(texture);
    struct cuhip_texture_descriptor descriptor = {
        .address = {modes[options->address[0]], modes[options->address[1]],
                    modes[options->address[2]]},
        .filter = options->filter == PGPU_FILTER_LINEAR ? CUHIP_FILTER_LINEAR : CUHIP_FILTER_POINT,
    };
    if (options->flags & PGPU_TEXTURE_NORMALIZED_COORDINATES)
        descriptor.flags |= CUHIP_NORMALIZED_COORDINATES;
    if (texture_reads_integers(texture))
        descriptor.flags |= CUHIP_READ_AS_INTEGER;

    cuhip_texture object = 0;
    TRY(CUHIP_TRY(texture->device, cuTexObjectCreate, &object, &resource, &descriptor, NULL));
    texture->native_sampler.address = object;
    if (!texture_is_writable(texture))
        return PGPU_OK;
    TRY(CUHIP_TRY(texture->device, cuSurfObjectCreate, &object, &resource));
    texture->native_surface.address = object;
    return PGPU_OK;
}

pgpu_status cuhip_texture_create(pgpu_texture *texture)
{
    if (missing_feature(texture)) {
        TRY(create_in_memory(texture));
    } else {
        TRY(texture->buffer ? PGPU_OK : create_array(texture));
        TRY(create_objects(texture));
    }
    texture->native_tagged = texture->native_sampler;
    if (texture_reads_integers(texture))
        texture->native_tagged.address |=
            type_is_signed(texture->type) ? TEXTURE_TAG_SIGNED : TEXTURE_TAG_UNSIGNED;
    texture->native_tagged_surface.address =
        texture->native_surface.address | (uint64_t)surface_format(texture) << SURFACE_FORMAT_SHIFT;
    return PGPU_OK;
}

void cuhip_texture_destroy(pgpu_texture *texture)
{
    if (missing_feature(texture)) {
        if (texture->native_storage.address)
            CUHIP_CALL(texture->device, cuMemFree, texture->native_storage.address);
        return;
    }
    if (texture->native_surface.address)
        CUHIP_CALL(texture->device, cuSurfObjectDestroy, texture->native_surface.address);
    if (texture->native_sampler.address)
        CUHIP_CALL(texture->device, cuTexObjectDestroy, texture->native_sampler.address);
    if (texture->native_storage.pointer)
        CUHIP_CALL(texture->device, cuArrayDestroy, texture->native_storage.pointer);
}

pgpu_status cuhip_texture_copy(pgpu_texture *texture, enum direction direction,
                               const pgpu_rows *rows, pgpu_stream *stream)
{
    if (missing_feature(texture))
        return copy_in_memory(texture, direction, rows, stream);
    const struct vendor *vendor = vendor_of(&texture->device->connection);
    const bool has_layers = texture->layout == TEXTURE_LAYERED && texture->dimensions == 1;
    if (rows->buffer && (has_layers || rows->buffer->start + rows->offset > 0) &&
        !cuhip_is_at_least(&texture->device->connection, vendor->first_with_texture_offsets))
        return FAIL(PGPU_UNSUPPORTED, "a copy between a texture%s a buffer needs ROCm 6.1",
                    has_layers ? " of 1D layers and" : " and an offset in");
    const struct cuhip_side_2d array = {.memory = vendor->array_memory,
                                        .array = texture->native_storage.pointer};
    const struct cuhip_copy_2d slice = {
        .from = direction == INTO_TEXTURE ? cuhip_side(rows) : array,
        .to = direction == INTO_TEXTURE ? array : cuhip_side(rows),
        .width_bytes = texture->row_bytes,
        .height = texture->extent[1],
    };
    return vendor->copy_3d(&slice, texture, stream);
}
