/* Images and samplers. */
#include "backend_opencl/opencl.h"
#include "base/types.h"

/* Checks the format up front, because drivers disagree on the error for an unsupported one. */
static pgpu_status check_format(const pgpu_texture *texture, cl_mem_object_type shape,
                                cl_image_format format)
{
    const pgpu_device *device = texture->device;
    cl_image_format formats[512];
    cl_uint count = 0;
    TRY(OPENCL_TRY(device, clGetSupportedImageFormats, state_of(device)->context, CL_MEM_READ_ONLY,
                   shape, COUNT(formats), formats, &count));
    /* PoCL lists single-channel f16 as supported, but its kernels read 234 from every texel. */
    if (texture->type == PGPU_F16 && texture->lanes == 1 &&
        string_starts_with(device->info.platform, POCL_PLATFORM))
        count = 0;
    for (cl_uint i = 0; i < count && i < COUNT(formats); i++)
        if (formats[i].image_channel_order == format.image_channel_order &&
            formats[i].image_channel_data_type == format.image_channel_data_type)
            return PGPU_OK;
    return FAIL(PGPU_UNSUPPORTED, "%s has no %uD texture of %u channels of %s%s", device->info.spec,
                texture->dimensions, texture->lanes,
                texture->options.flags & PGPU_TEXTURE_NORMALIZED_VALUES ? "normalized " : "",
                type_facts(texture->type)->name);
}

static pgpu_status create_image(pgpu_texture *texture)
{
    static const cl_channel_order orders[] = {[1] = CL_R, [2] = CL_RG, [4] = CL_RGBA};
    static const cl_mem_object_type shapes[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                                CL_MEM_OBJECT_IMAGE3D};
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
    bool normalized = texture->options.flags & PGPU_TEXTURE_NORMALIZED_VALUES;
    const cl_image_format format = {orders[texture->lanes], types[texture->type][normalized]};
    const cl_image_desc descriptor = {
        .image_type = shapes[texture->dimensions - 1],
        .image_width = texture->extent[0],
        .image_height = texture->dimensions > 1 ? texture->extent[1] : 0,
        .image_depth = texture->dimensions > 2 ? texture->extent[2] : 0,
    };
    const pgpu_device *device = texture->device;
    cl_mem image = NULL;
    TRY(check_format(texture, descriptor.image_type, format));
    TRY(OPENCL_TRY(device, clCreateImage, &image, state_of(device)->context, CL_MEM_READ_ONLY,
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
    TRY(create_image(texture));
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
}

pgpu_status opencl_texture_write(pgpu_texture *texture, const pgpu_rows *from, pgpu_stream *stream)
{
    const size_t origin[3] = {0};
    cl_command_queue queue = stream->native.pointer;
    cl_mem image = texture->native_storage.pointer;
    if (from->buffer)
        return opencl_after_work(OPENCL_TRY(
            texture->device, clEnqueueCopyBufferToImage, queue, from->buffer->native.pointer, image,
            from->buffer->start + from->offset, origin, texture->extent, NO_EVENTS));
    return opencl_after_work(OPENCL_TRY(texture->device, clEnqueueWriteImage, queue, image,
                                        CL_FALSE, origin, texture->extent, from->pitch, 0,
                                        from->host, NO_EVENTS));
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
    const char *name = kernel->parameters[index].name ? kernel->parameters[index].name : "";
    const pgpu_texture_options *options = &texture->options;
    if (kernel->parameters[index].dimensions != texture->dimensions)
        return FAIL(PGPU_BAD_ARGUMENT, "the texture is %uD, but '%s' is a %uD image",
                    texture->dimensions, name, kernel->parameters[index].dimensions);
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
