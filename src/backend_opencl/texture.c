/* Images and samplers. */
#include <stdlib.h>

#include "backend_opencl/opencl.h"
#include "base/types.h"

static cl_bitfield access_of(const pgpu_texture *texture)
{
    return texture_is_writable(texture) ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
}

pgpu_status opencl_texture_limit(const pgpu_texture *texture, struct texture_limits *limits)
{
    const pgpu_device *device = texture->device;
    const bool is_layered = texture->layout == TEXTURE_LAYERED;
    size_t most = 0;
    if (texture->layout == TEXTURE_PLAIN)
        return PGPU_OK;
    TRY(OPENCL_TRY(device, clGetDeviceInfo, state_of(device)->id,
                   is_layered ? CL_DEVICE_IMAGE_MAX_ARRAY_SIZE : CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
                   sizeof most, &most, NULL));
    limits->extent[is_layered ? 2 : 0] = (int64_t)most;
    limits->alignment = device->info.view_alignment;
    return PGPU_OK;
}

static cl_mem_object_type shape_of(const pgpu_texture *texture)
{
    static const cl_mem_object_type shapes[][3] = {
        [TEXTURE_PLAIN] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D},
        [TEXTURE_LAYERED] = {CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY},
        [TEXTURE_IN_PLACE] = {CL_MEM_OBJECT_IMAGE1D_BUFFER}};
    return shapes[texture->layout][texture->dimensions - 1];
}

static cl_image_format format_of(const pgpu_texture *texture)
{
    static const cl_channel_order orders[] = {[1] = CL_R, [2] = CL_RG, [4] = CL_RGBA};
    static const cl_channel_type types[][2] = {
        [PGPU_I8] = {CL_SIGNED_INT8, CL_SNORM_INT8},
        [PGPU_I16] = {CL_SIGNED_INT16, CL_SNORM_INT16},
        [PGPU_I32] = {CL_SIGNED_INT32},
        [PGPU_U8] = {CL_UNSIGNED_INT8, CL_UNORM_INT8},
        [PGPU_U16] = {CL_UNSIGNED_INT16, CL_UNORM_INT16},
        [PGPU_U32] = {CL_UNSIGNED_INT32},
        [PGPU_F16] = {CL_HALF_FLOAT},
        [PGPU_F32] = {CL_FLOAT},
    };
    const bool normalized = texture->options.flags & PGPU_TEXTURE_NORMALIZED_VALUES;
    return (cl_image_format){orders[texture->lanes], types[texture->type][normalized]};
}

/* Checks the format up front, because drivers disagree on the error for an unsupported one. */
static pgpu_status check_format(const pgpu_texture *texture, cl_bitfield access)
{
    const pgpu_device *device = texture->device;
    const cl_image_format format = format_of(texture);
    cl_image_format formats[512];
    cl_uint count = 0;
    TRY(OPENCL_TRY(device, clGetSupportedImageFormats, state_of(device)->context, access,
                   shape_of(texture), COUNT(formats), formats, &count));
    /* Before 7, PoCL lists single-channel f16, but its kernels read 234 from every texel. */
    if (texture->type == PGPU_F16 && texture->lanes == 1 &&
        opencl_has_driver_up_to(device, POCL_PLATFORM, 6))
        count = 0;
    for (cl_uint i = 0; i < count && i < COUNT(formats); i++)
        if (formats[i].image_channel_order == format.image_channel_order &&
            formats[i].image_channel_data_type == format.image_channel_data_type)
            return PGPU_OK;
    return FAIL(PGPU_UNSUPPORTED, "%s has no %s%s texture of %u channels of %s%s",
                device->info.spec,
                access == CL_MEM_READ_ONLY    ? ""
                : access == CL_MEM_READ_WRITE ? "writable "
                                              : "read_write ",
                texture_shape_name(texture->dimensions, texture->layout), texture->lanes,
                texture->options.flags & PGPU_TEXTURE_NORMALIZED_VALUES ? "normalized " : "",
                type_facts(texture->type)->name);
}

/* `memory` holds the texels of a texture that is in place. */
static pgpu_status create_image(pgpu_texture *texture, cl_mem memory)
{
    const cl_image_format format = format_of(texture);
    const cl_image_desc descriptor = {
        .image_type = shape_of(texture),
        .image_width = texture->extent[0],
        .image_height = texture->dimensions > 1 ? texture->extent[1] : 0,
        .image_depth = texture->dimensions > 2 ? texture->extent[2] : 0,
        .image_array_size = texture->layout == TEXTURE_LAYERED ? texture->extent[2] : 0,
        .buffer = memory,
    };
    const pgpu_device *device = texture->device;
    cl_mem image = NULL;
    TRY(check_format(texture, access_of(texture)));
    TRY(OPENCL_TRY(device, clCreateImage, &image, state_of(device)->context, access_of(texture),
                   &format, &descriptor, NULL));
    texture->native_storage.pointer = image;
    return PGPU_OK;
}

pgpu_status opencl_texture_create(pgpu_texture *texture)
{
    static const cl_addressing_mode modes[] = {[PGPU_ADDRESS_BORDER] = CL_ADDRESS_CLAMP,
                                               [PGPU_ADDRESS_CLAMP] = CL_ADDRESS_CLAMP_TO_EDGE,
                                               [PGPU_ADDRESS_MIRROR] = CL_ADDRESS_MIRRORED_REPEAT,
                                               [PGPU_ADDRESS_WRAP] = CL_ADDRESS_REPEAT};
    const pgpu_texture_options *options = &texture->options;
    cl_mem memory = texture->buffer ? texture->buffer->native.pointer : NULL;
    if (texture->buffer && texture->buffer->whole->is_managed)
        return FAIL(PGPU_UNSUPPORTED, "OpenCL does not share an image with the host, so an "
                                      "in-place texture cannot be in managed memory");
    if (texture->buffer && texture->buffer->start > 0) {
        if (opencl_has_driver_up_to(texture->device, POCL_PLATFORM, 7))
            return FAIL(
                PGPU_UNSUPPORTED,
                "on PoCL 7 and earlier, an in-place texture must start where its allocation does");
        TRY(opencl_create_part(texture->buffer, &memory));
        texture->native_view.pointer = memory;
    }
    TRY(create_image(texture, memory));
    cl_sampler sampler = NULL;
    TRY(OPENCL_TRY(texture->device, clCreateSampler, &sampler, state_of(texture->device)->context,
                   options->flags & PGPU_TEXTURE_NORMALIZED_COORDINATES ? CL_TRUE : CL_FALSE,
                   modes[options->address[0]],
                   options->filter == PGPU_FILTER_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST));
    texture->native_sampler.pointer = sampler;
    return PGPU_OK;
}

void opencl_texture_destroy(pgpu_texture *texture)
{
    if (texture->native_sampler.pointer)
        OPENCL_CALL(texture->device, clReleaseSampler, texture->native_sampler.pointer);
    if (texture->native_storage.pointer)
        OPENCL_CALL(texture->device, clReleaseMemObject, texture->native_storage.pointer);
    if (texture->native_view.pointer)
        OPENCL_CALL(texture->device, clReleaseMemObject, texture->native_view.pointer);
    texture->native_view.pointer = NULL;
}

static pgpu_status copy(const pgpu_texture *texture, enum direction direction,
                        const pgpu_rows *rows, cl_uint blocks, cl_command_queue queue)
{
    const pgpu_device *device = texture->device;
    const size_t origin[3] = {0};
    const bool has_rows_for_layers = texture->dimensions == 1;
    const size_t region[3] = {texture->extent[0], texture->extent[has_rows_for_layers ? 2 : 1],
                              has_rows_for_layers ? 1 : texture->extent[2]};
    cl_mem image = texture->native_storage.pointer;
    if (!rows->buffer && direction == INTO_TEXTURE)
        return OPENCL_TRY(device, clEnqueueWriteImage, queue, image, blocks, origin, region,
                          rows->pitch, 0, rows->host, NO_EVENTS);
    if (!rows->buffer)
        return OPENCL_TRY(device, clEnqueueReadImage, queue, image, blocks, origin, region,
                          rows->pitch, 0, rows->host, NO_EVENTS);
    cl_mem memory = rows->buffer->native.pointer;
    const size_t offset = rows->buffer->start + rows->offset;
    if (direction == INTO_TEXTURE)
        return OPENCL_TRY(device, clEnqueueCopyBufferToImage, queue, memory, image, offset, origin,
                          region, NO_EVENTS);
    return OPENCL_TRY(device, clEnqueueCopyImageToBuffer, queue, image, memory, origin, region,
                      offset, NO_EVENTS);
}

/* Whether a driver would get this copy between a texture and a buffer wrong. */
static bool is_miscopied(const pgpu_texture *texture, enum direction direction,
                         const pgpu_rows *rows)
{
    /* Of layers of one dimension, NVIDIA's driver copies only the first. */
    if (texture->layout == TEXTURE_LAYERED && texture->dimensions == 1)
        return true;
    /* rusticl counts the buffer's offset in texels, and writes past the end. */
    return direction == OUT_OF_TEXTURE && rows->buffer->start + rows->offset > 0 &&
           opencl_has_driver_up_to(texture->device, "rusticl", 26);
}

static pgpu_status copy_through_host(const pgpu_texture *texture, enum direction direction,
                                     const pgpu_rows *rows, cl_command_queue queue)
{
    const pgpu_device *device = texture->device;
    cl_mem memory = rows->buffer->native.pointer;
    const size_t offset = rows->buffer->start + rows->offset;
    const size_t size = texture_bytes(texture);
    const pgpu_rows staged = {.host = malloc(size), .pitch = rows->pitch};
    pgpu_status status = staged.host ? PGPU_OK : FAIL_HOST_MEMORY();
    if (status == PGPU_OK && direction == INTO_TEXTURE)
        status = OPENCL_TRY(device, clEnqueueReadBuffer, queue, memory, CL_TRUE, offset, size,
                            staged.host, NO_EVENTS);
    if (status == PGPU_OK)
        status = copy(texture, direction, &staged, CL_TRUE, queue);
    if (status == PGPU_OK && direction == OUT_OF_TEXTURE)
        status = OPENCL_TRY(device, clEnqueueWriteBuffer, queue, memory, CL_TRUE, offset, size,
                            staged.host, NO_EVENTS);
    free(staged.host);
    return status;
}

pgpu_status opencl_texture_copy(pgpu_texture *texture, enum direction direction,
                                const pgpu_rows *rows, pgpu_stream *stream)
{
    if (rows->buffer && is_miscopied(texture, direction, rows))
        return copy_through_host(texture, direction, rows, stream->native.pointer);
    return opencl_after_work(copy(texture, direction, rows, CL_FALSE, stream->native.pointer));
}

static bool has_companion(const struct compiled_kernel *kernel, size_t owner,
                          enum parameter_kind kind)
{
    for (size_t i = 0; i < kernel->parameter_count; i++)
        if (kernel->parameters[i].kind == kind && kernel->parameters[i].owner == owner)
            return true;
    return false;
}

pgpu_status opencl_check_texture(const struct compiled_kernel *kernel, size_t index,
                                 const pgpu_texture *texture)
{
    const struct parameter *parameter = &kernel->parameters[index];
    const char *name = parameter->name ? parameter->name : "";
    const pgpu_texture_options *options = &texture->options;
    if (parameter->dimensions > 0 &&
        (parameter->dimensions != texture->dimensions || parameter->layout != texture->layout))
        return FAIL(PGPU_BAD_ARGUMENT, "the texture is %s, but '%s' is a %s image",
                    texture_shape_name(texture->dimensions, texture->layout), name,
                    texture_shape_name(parameter->dimensions, parameter->layout));
    if (parameter->kind == PARAMETER_SURFACE)
        return parameter->is_read_too && opencl_is_at_least(texture->device, "OpenCL 2")
                   ? check_format(texture, OPENCL_READ_AND_WRITE)
                   : PGPU_OK;
    if ((texture_modes(texture) & TEXTURE_MIXED) && !has_companion(kernel, index, PARAMETER_MODES))
        return FAIL(PGPU_UNSUPPORTED,
                    "texture '%s' has another address mode on each axis, but an OpenCL sampler has "
                    "one for all; a portable kernel can read it",
                    name);
    bool plain = options->filter == PGPU_FILTER_POINT &&
                 options->address[0] == PGPU_ADDRESS_CLAMP &&
                 !(options->flags & PGPU_TEXTURE_NORMALIZED_COORDINATES);
    if (!plain && !has_companion(kernel, index, PARAMETER_SAMPLER))
        return FAIL(PGPU_UNSUPPORTED,
                    "the options of texture '%s' would be lost: the kernel has no parameter "
                    "`sampler_t %s_sampler`",
                    name, name);
    return PGPU_OK;
}
