/* Buffers, and their mappings. */
#include <string.h>

#include "base/range.h"
#include "mock/objects.h"
#include "mock/opencl/opencl.h"
#include "mock/queue.h"

int opencl_check_flags(pgpu_mock *mock, cl_bitfield flags, const void *host)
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

int opencl_create_memory(pgpu_mock *mock, enum object_kind kind, struct object *context,
                         size_t size, const void *host, struct object **object)
{
    DEMAND(opencl_create(mock, kind, context, size, object));
    if (host)
        memcpy((*object)->bytes, host, size);
    mock->totals.bytes_uploaded += host ? size : 0;
    return 0;
}

/* Shared virtual memory is an allocation whose handle is its address. A buffer over it is modelled
 * as its part. */
static struct object *find_shared(const pgpu_mock *mock, const void *address)
{
    struct object *object = object_at(mock, (uintptr_t)address);
    return object && object_is_managed(object) && object->bytes == address ? object : NULL;
}

int mock_clSVMAlloc(void *self, opencl_mapping *managed, cl_context context, cl_bitfield flags,
                    size_t size, cl_uint alignment)
{
    struct object *owner;
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    if (flags != (CL_MEM_READ_WRITE | OPENCL_MEMORY_FINE_GRAIN) || size == 0 || alignment != 0)
        return mock_misuse(self, CL_INVALID_VALUE,
                           "the mock shares only fine-grained memory, with no alignment");
    DEMAND(opencl_create(self, OBJECT_MEMORY, owner, size, &object));
    if (!object_make_managed(self, object)) {
        object_destroy(self, object);
        owner->reference_count--;
        return CL_OUT_OF_HOST_MEMORY;
    }
    *managed = object->bytes;
    return 0;
}

int mock_clSVMFree(void *self, cl_context context, void *managed)
{
    struct object *owner;
    const struct object *object = find_shared(self, managed);
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    if (object && (object->reference_count > 0 || queue_uses(self, object)))
        mock_note_misuse(self, "a buffer or pending work still needs what %s made",
                         object->made_by);
    return opencl_release(self, OBJECT_MEMORY, managed);
}

int mock_clCreateBuffer(void *self, cl_mem *memory, cl_context context, cl_bitfield flags,
                        size_t size, void *host)
{
    pgpu_mock *mock = self;
    struct object *owner;
    struct object *object;
    DEMAND(opencl_use(mock, OBJECT_CONTEXT, context, &owner));
    struct object *shared = flags & CL_MEM_USE_HOST_PTR ? find_shared(mock, host) : NULL;
    if (shared && size - 1 < shared->size) {
        DEMAND(opencl_create(mock, OBJECT_SUB_BUFFER, shared, 0, &object));
        object->part.size = size;
        *memory = handle_of(object);
        return 0;
    }
    DEMAND(opencl_check_flags(mock, flags, host));
    if (size == 0)
        return mock_misuse(mock, CL_INVALID_BUFFER_SIZE, "a buffer cannot be empty");
    if (size > mock->profile.memory_bytes)
        return CL_INVALID_BUFFER_SIZE;
    DEMAND(opencl_create_memory(mock, OBJECT_MEMORY, owner, size, host, &object));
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
    DEMAND(opencl_check_flags(self, flags, NULL));
    if (whole->kind == OBJECT_SUB_BUFFER && object_is_managed(whole->retains))
        whole = whole->retains;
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
