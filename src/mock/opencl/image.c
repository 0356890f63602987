/* Images and their formats. */
#include <string.h>

#include "base/types.h"
#include "mock/objects.h"
#include "mock/opencl/opencl.h"

/* Channel orders with their channel counts. */
static const cl_uint orders[][2] = {{CL_R, 1}, {CL_RG, 2}, {CL_RGBA, 4}};
static const struct channel_type types[] = {
    {CL_SNORM_INT8, PGPU_I8, PGPU_F32, INT8_MIN, INT8_MAX},
    {CL_UNORM_INT8, PGPU_U8, PGPU_F32, 0, UINT8_MAX},
    {CL_SIGNED_INT8, PGPU_I8, PGPU_I32, INT8_MIN, INT8_MAX},
    {CL_UNSIGNED_INT8, PGPU_U8, PGPU_U32, 0, UINT8_MAX},
    {CL_SNORM_INT16, PGPU_I16, PGPU_F32, INT16_MIN, INT16_MAX},
    {CL_UNORM_INT16, PGPU_U16, PGPU_F32, 0, UINT16_MAX},
    {CL_SIGNED_INT16, PGPU_I16, PGPU_I32, INT16_MIN, INT16_MAX},
    {CL_UNSIGNED_INT16, PGPU_U16, PGPU_U32, 0, UINT16_MAX},
    {CL_HALF_FLOAT, PGPU_F16, PGPU_F32, 0, 0},
    {CL_SIGNED_INT32, PGPU_I32, PGPU_I32, INT32_MIN, INT32_MAX},
    {CL_UNSIGNED_INT32, PGPU_U32, PGPU_U32, 0, UINT32_MAX},
    {CL_FLOAT, PGPU_F32, PGPU_F32, 0, 0}};

enum {
    FORMAT_COUNT = COUNT(orders) * COUNT(types) + 1
};

/* Each order with each type, and then the one more that OpenCL requires. */
static cl_image_format format_at(size_t index, unsigned *channels)
{
    const size_t order = index / COUNT(types);
    *channels = order < COUNT(orders) ? orders[order][1] : 4;
    return order < COUNT(orders)
               ? (cl_image_format){orders[order][0], types[index % COUNT(types)].code}
               : (cl_image_format){CL_BGRA, CL_UNORM_INT8};
}

const struct channel_type *opencl_channel_type(cl_channel_type code)
{
    for (size_t i = 0; i < COUNT(types); i++)
        if (types[i].code == code)
            return &types[i];
    return NULL;
}

int mock_clGetSupportedImageFormats(void *self, cl_context context, cl_bitfield flags,
                                    cl_mem_object_type type, cl_uint capacity,
                                    cl_image_format *formats, cl_uint *count)
{
    struct object *owner;
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    const bool is_for_both = has_opencl_2(self) && flags == OPENCL_READ_AND_WRITE;
    flags &= is_for_both ? 0 : ~(cl_bitfield)(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    DEMAND(opencl_read_flags(self, &flags, NULL));
    if (type < CL_MEM_OBJECT_IMAGE2D || type > CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return mock_misuse(self, CL_INVALID_VALUE, "that is no type of image");
    if (formats && capacity == 0)
        return mock_misuse(self, CL_INVALID_VALUE, "there is no room for an answer");
    cl_uint listed = 0;
    for (cl_uint i = 0; i < FORMAT_COUNT; i++) {
        const cl_image_format format = format_at(i, &(unsigned){0});
        /* OpenCL promises no read_write image of two channels. */
        if (is_for_both && format.image_channel_order == CL_RG)
            continue;
        if (formats && listed < capacity)
            formats[listed] = format;
        listed++;
    }
    if (count)
        *count = listed;
    return 0;
}

static int read_format(pgpu_mock *mock, const cl_image_format *format, struct shape *shape)
{
    for (size_t i = 0; format && i < FORMAT_COUNT; i++) {
        const cl_image_format own = format_at(i, &shape->channels);
        if (memcmp(&own, format, sizeof own) != 0)
            continue;
        shape->texel_bytes =
            shape->channels *
            type_facts(opencl_channel_type(own.image_channel_data_type)->stored)->size;
        return 0;
    }
    if (format && format->image_channel_order >= CL_R && format->image_channel_order <= CL_RGBx &&
        format->image_channel_data_type >= CL_SNORM_INT8 &&
        format->image_channel_data_type <= CL_FLOAT)
        return CL_IMAGE_FORMAT_NOT_SUPPORTED;
    return mock_misuse(mock, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "no image has that format");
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
    if (form == COUNT(forms) || image->num_mip_levels || image->num_samples ||
        (image->buffer && image->image_type != CL_MEM_OBJECT_IMAGE1D_BUFFER))
        return mock_misuse(mock, CL_INVALID_IMAGE_DESCRIPTOR,
                           "the mock has only the images of OpenCL 1.2");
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

size_t opencl_slice_pitch(cl_mem_object_type type, size_t pitch, size_t slice)
{
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        return pitch;
    return type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D ? slice : 0;
}

/* Finds the strides of the rows and the slices in the host's memory. */
static int read_pitches(pgpu_mock *mock, const cl_image_desc *image, const struct shape *shape,
                        const void *host, size_t *pitch, size_t *slice)
{
    const bool rows_are_layers = image->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    const size_t given = opencl_slice_pitch(image->image_type, 1, 1) ? image->image_slice_pitch : 0;
    *pitch = image->image_row_pitch ? image->image_row_pitch : shape->row_bytes;
    const size_t least = *pitch * (rows_are_layers ? 1 : shape->height);
    *slice = given ? given : least;
    if (!host && (image->image_row_pitch || image->image_slice_pitch))
        return mock_misuse(mock, CL_INVALID_IMAGE_DESCRIPTOR, "a pitch needs a host pointer");
    if (*pitch < shape->row_bytes || *pitch % shape->texel_bytes != 0 || *slice < least ||
        *slice % *pitch != 0)
        return mock_misuse(mock, CL_INVALID_IMAGE_DESCRIPTOR,
                           "a pitch is too small, or is no whole number of texels or rows");
    if (rows_are_layers) {
        *pitch = *slice;
        *slice *= shape->height;
    }
    return 0;
}

static int create_over(pgpu_mock *mock, const struct object *context, cl_mem memory,
                       cl_bitfield *flags, const struct shape *shape, struct object **image)
{
    struct object *buffer;
    DEMAND(opencl_use(mock, OBJECT_MEMORY, memory, &buffer));
    DEMAND(opencl_check_context(mock, context, buffer));
    DEMAND(opencl_inherit_flags(mock, flags, buffer));
    if (shape->row_bytes > opencl_size_of(buffer))
        return mock_misuse(mock, CL_INVALID_MEM_OBJECT, "the image overruns what %s made",
                           buffer->made_by);
    DEMAND(opencl_create(mock, OBJECT_ARRAY, buffer, 0, image));
    (*image)->opencl->memory.host = buffer->opencl->memory.host;
    return 0;
}

static int create_alone(pgpu_mock *mock, struct object *context, const cl_image_desc *descriptor,
                        cl_bitfield flags, const struct shape *shape, unsigned char *host,
                        struct object **image)
{
    const size_t rows = shape->height * shape->depth;
    size_t pitch;
    size_t slice;
    DEMAND(read_pitches(mock, descriptor, shape, host, &pitch, &slice));
    DEMAND(opencl_create(mock, OBJECT_ARRAY, context, shape->row_bytes * rows, image));
    for (size_t row = 0; host && row < rows; row++)
        memcpy((*image)->bytes + row * shape->row_bytes,
               host + row % shape->height * pitch + row / shape->height * slice, shape->row_bytes);
    mock->totals.bytes_uploaded += host ? (*image)->size : 0;
    if (flags & CL_MEM_USE_HOST_PTR) {
        (*image)->opencl->memory.host = host;
        (*image)->opencl->memory.host_pitch = pitch;
        (*image)->opencl->memory.host_slice = slice;
    }
    return 0;
}

int mock_clCreateImage(void *self, cl_mem *image, cl_context context, cl_bitfield flags,
                       const cl_image_format *format, const cl_image_desc *descriptor, void *host)
{
    DEMAND_POINTER(descriptor, CL_INVALID_IMAGE_DESCRIPTOR);
    struct shape shape = {0};
    struct object *owner;
    struct object *object;
    cl_bitfield completed = flags;
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    DEMAND(opencl_read_flags(self, &completed, host));
    DEMAND(read_format(self, format, &shape));
    DEMAND(read_shape(self, descriptor, &shape));
    flags = shape.is_linear ? flags : completed;
    DEMAND(shape.is_linear ? create_over(self, owner, descriptor->buffer, &flags, &shape, &object)
                           : create_alone(self, owner, descriptor, flags, &shape, host, &object));
    shape.is_writable = !(flags & CL_MEM_READ_ONLY);
    shape.is_readable = !(flags & CL_MEM_WRITE_ONLY);
    object->array = shape;
    object->opencl->memory.flags = flags;
    object->opencl->memory.image_type = descriptor->image_type;
    object->opencl->memory.format = *format;
    *image = handle_of(object);
    return 0;
}

int mock_clCreateImage2D(void *self, cl_mem *image, cl_context context, cl_bitfield flags,
                         const cl_image_format *format, size_t width, size_t height, size_t pitch,
                         void *host)
{
    const cl_image_desc descriptor = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                      .image_width = width,
                                      .image_height = height,
                                      .image_row_pitch = pitch};
    return mock_clCreateImage(self, image, context, flags, format, &descriptor, host);
}

int mock_clCreateImage3D(void *self, cl_mem *image, cl_context context, cl_bitfield flags,
                         const cl_image_format *format, size_t width, size_t height, size_t depth,
                         size_t pitch, size_t slice, void *host)
{
    const cl_image_desc descriptor = {.image_type = CL_MEM_OBJECT_IMAGE3D,
                                      .image_width = width,
                                      .image_height = height,
                                      .image_depth = depth,
                                      .image_row_pitch = pitch,
                                      .image_slice_pitch = slice};
    return mock_clCreateImage(self, image, context, flags, format, &descriptor, host);
}

int mock_clGetImageInfo(void *self, cl_mem image, QUERY_PARAMETERS)
{
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_ARRAY, image, &object));
    const struct opencl_state *state = object->opencl;
    const struct shape *shape = &object->array;
    const cl_mem_object_type type = state->memory.image_type;
    const size_t pitch = state->memory.host_pitch ? state->memory.host_pitch : shape->row_bytes;
    const size_t slice =
        state->memory.host_slice ? state->memory.host_slice : pitch * shape->height;
    switch (what) {
    case CL_IMAGE_FORMAT:
        return ANSWER(cl_image_format, state->memory.format);
    case CL_IMAGE_ELEMENT_SIZE:
        return ANSWER(size_t, shape->texel_bytes);
    case CL_IMAGE_ROW_PITCH:
        return ANSWER(size_t, pitch);
    case CL_IMAGE_SLICE_PITCH:
        return ANSWER(size_t, opencl_slice_pitch(type, pitch, slice));
    case CL_IMAGE_WIDTH:
        return ANSWER(size_t, shape->row_bytes / shape->texel_bytes);
    case CL_IMAGE_HEIGHT:
        return ANSWER(size_t, type < CL_MEM_OBJECT_IMAGE1D ? shape->height : 0);
    case CL_IMAGE_DEPTH:
        return ANSWER(size_t, type == CL_MEM_OBJECT_IMAGE3D ? shape->depth : 0);
    case CL_IMAGE_ARRAY_SIZE:
        if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
            return ANSWER(size_t, shape->height);
        return ANSWER(size_t, type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? shape->depth : 0);
    case CL_IMAGE_BUFFER:
        return opencl_answer_object(self, QUERY, shape->is_linear ? object->retains : NULL);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
        return ANSWER(cl_uint, 0);
    default:
        return opencl_refuse_query(self, what);
    }
}
