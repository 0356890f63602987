/* Images and samplers. */
#include "mock/objects.h"
#include "mock/opencl/opencl.h"

/* Channel orders with their channel counts, and channel types with their sizes in bytes. */
static const cl_uint orders[][2] = {{CL_R, 1}, {CL_RG, 2}, {CL_RGBA, 4}};
static const cl_uint types[][2] = {
    {CL_SNORM_INT8, 1},  {CL_UNORM_INT8, 1},   {CL_SIGNED_INT8, 1},    {CL_UNSIGNED_INT8, 1},
    {CL_SNORM_INT16, 2}, {CL_UNORM_INT16, 2},  {CL_SIGNED_INT16, 2},   {CL_UNSIGNED_INT16, 2},
    {CL_HALF_FLOAT, 2},  {CL_SIGNED_INT32, 4}, {CL_UNSIGNED_INT32, 4}, {CL_FLOAT, 4}};

int mock_clGetSupportedImageFormats(void *self, cl_context context, cl_bitfield flags,
                                    cl_mem_object_type type, cl_uint capacity,
                                    cl_image_format *formats, cl_uint *count)
{
    const cl_uint total = COUNT(orders) * COUNT(types);
    struct object *owner;
    (void)type;
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    DEMAND(opencl_check_flags(self, flags, NULL));
    if (formats && capacity == 0)
        return mock_misuse(self, CL_INVALID_VALUE, "there is no room for an answer");
    for (cl_uint i = 0; formats && i < total && i < capacity; i++)
        formats[i] = (cl_image_format){orders[i / COUNT(types)][0], types[i % COUNT(types)][0]};
    if (count)
        *count = total;
    return 0;
}

static size_t texel_size(const cl_image_format *format)
{
    for (size_t i = 0; format && i < COUNT(orders) * COUNT(types); i++)
        if (orders[i / COUNT(types)][0] == format->image_channel_order &&
            types[i % COUNT(types)][0] == format->image_channel_data_type)
            return (size_t)orders[i / COUNT(types)][1] * types[i % COUNT(types)][1];
    return 0;
}

/* The layers of a 1D image are its rows, and those of a 2D image its slices. */
static int read_shape(pgpu_mock *mock, const cl_image_desc *image, struct shape *shape)
{
    const struct profile *profile = &mock->profile;
    const int *plane = profile->max_texture_2d;
    const int *volume = profile->max_texture_3d;
    const struct {
        cl_mem_object_type type;
        int limits[3];
        size_t height, depth;
    } forms[] = {{CL_MEM_OBJECT_IMAGE1D, {plane[0], 1, 1}, 1, 1},
                 {CL_MEM_OBJECT_IMAGE1D_BUFFER, {profile->max_linear, 1, 1}, 1, 1},
                 {CL_MEM_OBJECT_IMAGE1D_ARRAY,
                  {plane[0], profile->max_layers, 1},
                  image->image_array_size,
                  1},
                 {CL_MEM_OBJECT_IMAGE2D, {plane[0], plane[1], 1}, image->image_height, 1},
                 {CL_MEM_OBJECT_IMAGE2D_ARRAY,
                  {plane[0], plane[1], profile->max_layers},
                  image->image_height,
                  image->image_array_size},
                 {CL_MEM_OBJECT_IMAGE3D,
                  {volume[0], volume[1], volume[2]},
                  image->image_height,
                  image->image_depth}};
    size_t form = 0;
    while (form < COUNT(forms) && forms[form].type != image->image_type)
        form++;
    if (form == COUNT(forms) || image->image_row_pitch || image->image_slice_pitch)
        return mock_misuse(mock, CL_INVALID_IMAGE_DESCRIPTOR,
                           "the mock has only dense images of OpenCL 1.2");
    const size_t extent[] = {image->image_width, forms[form].height, forms[form].depth};
    /* PoCL returns CL_INVALID_OPERATION for a bad extent; other drivers return
     * CL_INVALID_IMAGE_SIZE. */
    for (size_t axis = 0; axis < 3; axis++)
        if (extent[axis] - 1 >= (size_t)forms[form].limits[axis])
            return mock_misuse(mock, CL_INVALID_OPERATION, "the %c extent is out of range",
                               "xyz"[axis]);
    shape->row_bytes = shape->texel_bytes * extent[0];
    shape->height = extent[1];
    shape->depth = extent[2];
    shape->is_linear = image->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    return 0;
}

static int create_over(pgpu_mock *mock, cl_mem memory, size_t size, struct object **image)
{
    struct object *buffer;
    DEMAND(opencl_use(mock, OBJECT_MEMORY, memory, &buffer));
    if (size > (buffer->kind == OBJECT_SUB_BUFFER ? buffer->part.size : buffer->size))
        return mock_misuse(mock, CL_INVALID_MEM_OBJECT, "the image overruns what %s made",
                           buffer->made_by);
    return opencl_create(mock, OBJECT_ARRAY, buffer, 0, image);
}

int mock_clCreateImage(void *self, cl_mem *image, cl_context context, cl_bitfield flags,
                       const cl_image_format *format, const cl_image_desc *descriptor, void *host)
{
    DEMAND_POINTER(descriptor, CL_INVALID_IMAGE_DESCRIPTOR);
    struct shape shape = {.texel_bytes = texel_size(format),
                          .is_writable = !(flags & CL_MEM_READ_ONLY),
                          .is_readable = !(flags & CL_MEM_WRITE_ONLY)};
    struct object *owner;
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    DEMAND(opencl_check_flags(self, flags, host));
    if (shape.texel_bytes == 0)
        return mock_misuse(self, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "no image has that format");
    DEMAND(read_shape(self, descriptor, &shape));
    const size_t size = shape.row_bytes * shape.height * shape.depth;
    DEMAND(shape.is_linear ? create_over(self, descriptor->buffer, size, &object)
                           : opencl_create_memory(self, OBJECT_ARRAY, owner, size, host, &object));
    object->array = shape;
    *image = handle_of(object);
    return 0;
}

int mock_clCreateSampler(void *self, cl_sampler *sampler, cl_context context, cl_bool normalized,
                         cl_addressing_mode address, cl_filter_mode filter)
{
    struct object *owner;
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    if (address < CL_ADDRESS_NONE || address > CL_ADDRESS_MIRRORED_REPEAT ||
        (filter != CL_FILTER_NEAREST && filter != CL_FILTER_LINEAR))
        return mock_misuse(self, CL_INVALID_VALUE, "the address mode or the filter is unknown");
    if (!normalized && address >= CL_ADDRESS_REPEAT)
        return mock_misuse(self, CL_INVALID_VALUE, "repeating needs normalized coordinates");
    DEMAND(opencl_create(self, OBJECT_SAMPLER, owner, 0, &object));
    *sampler = handle_of(object);
    return 0;
}

int mock_clReleaseSampler(void *self, cl_sampler sampler)
{
    return opencl_release(self, OBJECT_SAMPLER, sampler);
}
