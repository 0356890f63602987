/* Buffers, images and samplers. */
#include <string.h>

#include "base/range.h"
#include "mock/objects.h"
#include "mock/opencl/opencl.h"
#include "mock/queue.h"

static int check_flags(pgpu_mock *mock, cl_bitfield flags, const void *host)
{
    const cl_bitfield access = flags & (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY);
    if ((access & (access - 1)) != 0 ||
        (flags & ~(access | CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)) != 0)
        return mock_misuse(mock, CL_INVALID_VALUE,
                           "the mock takes one kind of access, and no CL_MEM_USE_HOST_PTR");
    if (!host != !(flags & CL_MEM_COPY_HOST_PTR))
        return mock_misuse(mock, CL_INVALID_HOST_PTR, "the flags and the host pointer disagree");
    return 0;
}

static int create_memory(pgpu_mock *mock, enum object_kind kind, struct object *context,
                         size_t size, const void *host, struct object **object)
{
    DEMAND(opencl_create(mock, kind, context, size, object));
    if (host)
        memcpy((*object)->bytes, host, size);
    mock->totals.bytes_uploaded += host ? size : 0;
    return 0;
}

int mock_clCreateBuffer(void *self, cl_mem *memory, cl_context context, cl_bitfield flags,
                        size_t size, void *host)
{
    pgpu_mock *mock = self;
    struct object *owner;
    struct object *object;
    DEMAND(opencl_use(mock, OBJECT_CONTEXT, context, &owner));
    DEMAND(check_flags(mock, flags, host));
    if (size == 0)
        return mock_misuse(mock, CL_INVALID_BUFFER_SIZE, "a buffer cannot be empty");
    if (size > mock->profile.memory_bytes)
        return CL_INVALID_BUFFER_SIZE;
    DEMAND(create_memory(mock, OBJECT_MEMORY, owner, size, host, &object));
    *memory = handle_of(object);
    return 0;
}

int mock_clCreateSubBuffer(void *self, cl_mem *memory, cl_mem parent, cl_bitfield flags,
                           cl_buffer_create_type how, const void *region)
{
    const cl_buffer_region *range = region;
    struct object *whole;
    struct object *part;
    DEMAND(opencl_use(self, OBJECT_MEMORY, parent, &whole));
    DEMAND(check_flags(self, flags, NULL));
    if (whole->kind == OBJECT_SUB_BUFFER)
        return mock_misuse(self, CL_INVALID_MEM_OBJECT, "a sub-buffer cannot be divided again");
    if (how != CL_BUFFER_CREATE_TYPE_REGION || !range ||
        !range_fits(range->origin, range->size, whole->size))
        return mock_misuse(self, CL_INVALID_VALUE, "the region is not within what %s made",
                           whole->made_by);
    if (range->size == 0)
        return mock_misuse(self, CL_INVALID_BUFFER_SIZE, "a buffer cannot be empty");
    if (range->origin % OPENCL_ALIGNMENT != 0)
        return mock_misuse(self, CL_MISALIGNED_SUB_BUFFER_OFFSET, "the origin is no multiple of %d",
                           OPENCL_ALIGNMENT);
    DEMAND(opencl_create(self, OBJECT_SUB_BUFFER, whole, 0, &part));
    part->part.offset = range->origin;
    part->part.size = range->size;
    *memory = handle_of(part);
    return 0;
}

int mock_clGetMemObjectInfo(void *self, cl_mem memory, QUERY_PARAMETERS)
{
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_MEMORY, memory, &object));
    const bool part = object->kind == OBJECT_SUB_BUFFER;
    switch (what) {
    case CL_MEM_TYPE:
        return ANSWER(cl_mem_object_type, CL_MEM_OBJECT_BUFFER);
    case CL_MEM_CONTEXT:
        return ANSWER(uint64_t, (part ? object->retains : object)->retains->handle);
    case CL_MEM_SIZE:
        return ANSWER(size_t, part ? object->part.size : object->size);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return ANSWER(uint64_t, part ? object->retains->handle : 0);
    case CL_MEM_OFFSET:
        return ANSWER(size_t, part ? object->part.offset : 0);
    default:
        return opencl_refuse_query(self, what);
    }
}

int mock_clEnqueueMapBuffer(void *self, opencl_mapping *pinned, cl_command_queue queue,
                            cl_mem memory, cl_bool blocking, cl_bitfield flags, size_t offset,
                            size_t size, EVENT_PARAMETERS)
{
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_MEMORY, memory, &object));
    if ((flags & ~(cl_bitfield)(CL_MAP_READ | CL_MAP_WRITE)) || size == 0 ||
        !range_fits(offset, size, object->size))
        return mock_misuse(self, CL_INVALID_VALUE,
                           "the mock maps a part of a whole buffer, to read or to write");
    DEMAND(
        opencl_submit(self, COMMAND(blocking), &(struct operation){.kind = OPERATION_RECORD}, 1));
    object->mappings++;
    *pinned = object->bytes + offset;
    return 0;
}

int mock_clEnqueueUnmapMemObject(void *self, cl_command_queue queue, cl_mem memory, void *pinned,
                                 EVENT_PARAMETERS)
{
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_MEMORY, memory, &object));
    if ((uintptr_t)pinned - (uintptr_t)object->bytes >= object->size || object->mappings == 0)
        return mock_misuse(self, CL_INVALID_VALUE, "that is not mapped from what %s made",
                           object->made_by);
    object->mappings--;
    if (queue_uses(self, object))
        mock_note_misuse(self, "pending work still needs the mapping");
    return mock_clEnqueueMarkerWithWaitList(self, queue, count, events, event);
}

int mock_clReleaseMemObject(void *self, cl_mem memory)
{
    const struct object *object = object_at(self, (uintptr_t)memory);
    if (object && object->kind == OBJECT_MEMORY && object->mappings > 0)
        mock_note_misuse(self, "what %s made is still mapped", object->made_by);
    return opencl_release(
        self, object && object->kind == OBJECT_ARRAY ? OBJECT_ARRAY : OBJECT_MEMORY, memory);
}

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
    DEMAND(check_flags(self, flags, NULL));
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

static int read_extent(pgpu_mock *mock, const cl_image_desc *descriptor, size_t extent[3])
{
    const bool is_3d = descriptor->image_type == CL_MEM_OBJECT_IMAGE3D;
    const bool is_1d = descriptor->image_type == CL_MEM_OBJECT_IMAGE1D;
    const int *limits = is_3d ? mock->profile.max_texture_3d : mock->profile.max_texture_2d;
    extent[0] = descriptor->image_width;
    extent[1] = is_1d ? 1 : descriptor->image_height;
    extent[2] = is_3d ? descriptor->image_depth : 1;
    if ((!is_3d && !is_1d && descriptor->image_type != CL_MEM_OBJECT_IMAGE2D) ||
        descriptor->image_row_pitch || descriptor->image_slice_pitch)
        return mock_misuse(mock, CL_INVALID_IMAGE_DESCRIPTOR,
                           "the mock has dense 1D, 2D and 3D images");
    /* PoCL returns CL_INVALID_OPERATION for a bad extent; other drivers return
     * CL_INVALID_IMAGE_SIZE. */
    for (size_t axis = 0; axis < (is_3d ? 3U : 2U); axis++)
        if (extent[axis] - 1 >= (size_t)limits[axis])
            return mock_misuse(mock, CL_INVALID_OPERATION, "the %c extent is out of range",
                               "xyz"[axis]);
    return 0;
}

int mock_clCreateImage(void *self, cl_mem *image, cl_context context, cl_bitfield flags,
                       const cl_image_format *format, const cl_image_desc *descriptor, void *host)
{
    DEMAND_POINTER(descriptor, CL_INVALID_IMAGE_DESCRIPTOR);
    const size_t texel = texel_size(format);
    struct object *owner;
    struct object *object;
    size_t extent[3];
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    DEMAND(check_flags(self, flags, host));
    if (texel == 0)
        return mock_misuse(self, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "no image has that format");
    DEMAND(read_extent(self, descriptor, extent));
    DEMAND(create_memory(self, OBJECT_ARRAY, owner, texel * extent[0] * extent[1] * extent[2], host,
                         &object));
    object->array.texel_bytes = texel;
    object->array.row_bytes = texel * extent[0];
    object->array.height = extent[1];
    object->array.depth = extent[2];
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
