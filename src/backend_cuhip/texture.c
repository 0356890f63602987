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

pgpu_status cuhip_check_texture(const pgpu_program *program, const pgpu_texture *texture)
{
    if (!missing_feature(texture) || program->artifact.language == PGPU_LANGUAGE_PORTABLE)
        return PGPU_OK;
    return FAIL(PGPU_UNSUPPORTED, "it needs %s, which %s lacks; only a portable kernel can read it",
                missing_feature(texture), texture->device->info.spec);
}

pgpu_status cuhip_texture_check_native(const pgpu_texture *texture)
{
    if (!missing_feature(texture))
        return PGPU_OK;
    return FAIL(PGPU_UNSUPPORTED, "the texture needs %s, which %s lacks, so it has no native form",
                missing_feature(texture), texture->device->info.spec);
}

static size_t texel_bytes(const pgpu_texture *texture)
{
    return texture->row_bytes * texture->extent[1] * texture->extent[2];
}

static pgpu_status create_in_memory(pgpu_texture *texture)
{
    cuhip_address memory = 0;
    TRY(CUHIP_TRY(texture->device, cuMemAlloc, &memory,
                  TEXTURE_HEADER_BYTES + texel_bytes(texture)));
    texture->native_storage.address = memory;
    texture->native_sampler.address = memory | TEXTURE_IN_MEMORY;
    return PGPU_OK;
}

static pgpu_status write_in_memory(const pgpu_texture *texture, const pgpu_rows *from,
                                   pgpu_stream *stream)
{
    const size_t header[] = {texture->extent[0],     texture->extent[1], texture->extent[2],
                             texture_modes(texture), texture->type,      texture->lanes};
    /* A memset takes its value at once, while an asynchronous copy's source must outlive this
     * call. */
    for (size_t i = 0; i < COUNT(header); i++)
        TRY(CUHIP_TRY(texture->device, cuMemsetD32Async,
                      texture->native_storage.address + i * sizeof(uint32_t), (unsigned)header[i],
                      1, stream->native.pointer));
    pgpu_buffer memory = {.native = texture->native_storage};
    const pgpu_rows to = {.buffer = &memory, .offset = TEXTURE_HEADER_BYTES};
    return cuhip_buffer_copy(&to, from, texel_bytes(texture), 1, stream);
}

static pgpu_status create_array(pgpu_texture *texture)
{
    static const int formats[] = {
        [PGPU_I8] = CUHIP_FORMAT_I8,   [PGPU_I16] = CUHIP_FORMAT_I16, [PGPU_I32] = CUHIP_FORMAT_I32,
        [PGPU_U8] = CUHIP_FORMAT_U8,   [PGPU_U16] = CUHIP_FORMAT_U16, [PGPU_U32] = CUHIP_FORMAT_U32,
        [PGPU_F16] = CUHIP_FORMAT_F16, [PGPU_F32] = CUHIP_FORMAT_F32};
    const struct cuhip_array_descriptor descriptor = {
        .width = texture->extent[0],
        .height = texture->dimensions > 1 ? texture->extent[1] : 0,
        .depth = texture->dimensions > 2 ? texture->extent[2] : 0,
        .format = formats[texture->type],
        .channels = texture->lanes,
    };
    cuhip_array array = NULL;
    TRY(CUHIP_TRY(texture->device, cuArray3DCreate, &array, &descriptor));
    texture->native_storage.pointer = array;
    return PGPU_OK;
}

static pgpu_status create_object(pgpu_texture *texture)
{
    static const int modes[] = {[PGPU_ADDRESS_BORDER] = CUHIP_ADDRESS_BORDER,
                                [PGPU_ADDRESS_CLAMP] = CUHIP_ADDRESS_CLAMP,
                                [PGPU_ADDRESS_MIRROR] = CUHIP_ADDRESS_MIRROR,
                                [PGPU_ADDRESS_WRAP] = CUHIP_ADDRESS_WRAP};
    const pgpu_texture_options *options = &texture->options;
    struct cuhip_resource_descriptor resource = {.type = CUHIP_RESOURCE_ARRAY,
                                                 .resource.reserved = {0}};
    resource.resource.array = texture->native_storage.pointer;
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
    return PGPU_OK;
}

pgpu_status cuhip_texture_create(pgpu_texture *texture)
{
    TRY(missing_feature(texture) ? create_in_memory(texture) : create_array(texture));
    TRY(missing_feature(texture) ? PGPU_OK : create_object(texture));
    texture->native_tagged = texture->native_sampler;
    if (texture_reads_integers(texture))
        texture->native_tagged.address |=
            type_is_signed(texture->type) ? TEXTURE_TAG_SIGNED : TEXTURE_TAG_UNSIGNED;
    return PGPU_OK;
}

void cuhip_texture_destroy(pgpu_texture *texture)
{
    if (!texture->native_storage.address)
        return;
    if (missing_feature(texture)) {
        CUHIP_CALL(texture->device, cuMemFree, texture->native_storage.address);
        return;
    }
    if (texture->native_sampler.address)
        CUHIP_CALL(texture->device, cuTexObjectDestroy, texture->native_sampler.address);
    CUHIP_CALL(texture->device, cuArrayDestroy, texture->native_storage.pointer);
}

pgpu_status cuhip_texture_write(pgpu_texture *texture, const pgpu_rows *from, pgpu_stream *stream)
{
    if (missing_feature(texture))
        return write_in_memory(texture, from, stream);
    const struct vendor *vendor = vendor_of(&texture->device->connection);
    if (from->buffer && from->buffer->start + from->offset > 0 &&
        !cuhip_is_at_least(&texture->device->connection, vendor->first_with_texture_offsets))
        return FAIL(PGPU_UNSUPPORTED,
                    "filling a texture from an offset in a buffer needs ROCm 6.1");
    const struct cuhip_copy_2d slice = {
        .from = cuhip_side(from),
        .to = {.memory = vendor->array_memory, .array = texture->native_storage.pointer},
        .width_bytes = texture->row_bytes,
        .height = texture->extent[1],
    };
    return vendor->copy_3d(&slice, texture->extent[2], stream);
}
