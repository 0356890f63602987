/* Platforms, devices and contexts, and the lifetime of every OpenCL object. */
#include <stdio.h>
#include <string.h>

#include "mock/objects.h"
#include "mock/opencl/opencl.h"
#include "mock/queue.h"

/* Platforms and devices are never made or released, so they are plain numbers. */
#define PLATFORM UINT64_C(0x0100000000000000)
#define BROKEN_PLATFORM (PLATFORM + 1)
#define FIRST_DEVICE (PLATFORM + 2)
#define AS_HANDLE(number) ((void *)(uintptr_t)(number)) /* NOLINT(performance-no-int-to-ptr) */

static void fill_runtime(struct table *table)
{
    OPENCL_FUNCTIONS(MOCK_ENTRY, MOCK_ENTRY)
    if (has_opencl_2(table->self)) {
        OPENCL_2_FUNCTIONS(MOCK_ENTRY)
    }
}

static bool is_needed(const pgpu_mock *mock, const struct object *object)
{
    return object->kind == OBJECT_STREAM ? queue_is_busy(mock, object->handle)
                                         : object->kind != OBJECT_EVENT && queue_uses(mock, object);
}

static void note_if_unwanted(pgpu_mock *mock, struct object *object)
{
    if (object->released && object->reference_count == 0)
        LIST_INSERT_HEAD(&mock->new_garbage, object, garbage);
}

/* Destroys released objects that nothing needs. Objects that pending work kept alive are checked
 * again only after some work has completed. */
static void collect_garbage(pgpu_mock *mock)
{
    const uint64_t done = mock->operation_count - mock->totals.pending;
    struct object *object;
    while (done != mock->done_when_collected && (object = LIST_FIRST(&mock->garbage))) {
        LIST_REMOVE(object, garbage);
        note_if_unwanted(mock, object);
    }
    mock->done_when_collected = done;
    while ((object = LIST_FIRST(&mock->new_garbage))) {
        struct object *kept = object->retains;
        LIST_REMOVE(object, garbage);
        if (is_needed(mock, object)) {
            LIST_INSERT_HEAD(&mock->garbage, object, garbage);
            continue;
        }
        object_destroy(mock, object);
        if (kept) {
            kept->reference_count--;
            note_if_unwanted(mock, kept);
        }
    }
}

const struct family opencl_family = {.backend = "opencl",
                                     .runtime_api = &opencl_api,
                                     .fill_runtime = fill_runtime,
                                     .after_call = collect_garbage,
                                     .out_of_memory = {CL_OUT_OF_HOST_MEMORY}};

int opencl_use(pgpu_mock *mock, enum object_kind kind, const void *handle, struct object **object)
{
    static const int invalid[] = {
        [OBJECT_CONTEXT] = CL_INVALID_CONTEXT,      [OBJECT_MEMORY] = CL_INVALID_MEM_OBJECT,
        [OBJECT_STREAM] = CL_INVALID_COMMAND_QUEUE, [OBJECT_EVENT] = CL_INVALID_EVENT,
        [OBJECT_SOURCE] = CL_INVALID_PROGRAM,       [OBJECT_FUNCTION] = CL_INVALID_KERNEL,
        [OBJECT_ARRAY] = CL_INVALID_MEM_OBJECT,     [OBJECT_SAMPLER] = CL_INVALID_SAMPLER};
    const struct object *found = object_at(mock, (uintptr_t)handle);
    bool part = kind == OBJECT_MEMORY && found && found->kind == OBJECT_SUB_BUFFER;
    *object = object_use(mock, part ? OBJECT_SUB_BUFFER : kind, (uintptr_t)handle);
    if (*object)
        return 0;
    return invalid[kind] != 0 ? invalid[kind] : CL_INVALID_VALUE;
}

int opencl_create(pgpu_mock *mock, enum object_kind kind, struct object *retains, uint64_t size,
                  struct object **object)
{
    *object = object_create(mock, kind, retains->device, size);
    if (!*object)
        return size > 0 ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_OUT_OF_HOST_MEMORY;
    (*object)->retains = retains;
    retains->reference_count++;
    return 0;
}

int opencl_release(pgpu_mock *mock, enum object_kind kind, const void *handle)
{
    struct object *object;
    DEMAND(opencl_use(mock, kind, handle, &object));
    object->released = true;
    note_if_unwanted(mock, object);
    return 0;
}

static const struct object *context_of(const struct object *object)
{
    while (object->retains)
        object = object->retains;
    return object;
}

int opencl_check_context(pgpu_mock *mock, const struct object *a, const struct object *b)
{
    if (context_of(a) == context_of(b))
        return 0;
    return mock_misuse(mock, CL_INVALID_CONTEXT, "%s and %s were in different contexts", a->made_by,
                       b->made_by);
}

int opencl_check_device(pgpu_mock *mock, const struct object *object, cl_device_id device)
{
    if ((uintptr_t)device == FIRST_DEVICE + (uint64_t)object->device)
        return 0;
    return mock_misuse(mock, CL_INVALID_DEVICE, "%s was not for that device", object->made_by);
}

int opencl_answer(pgpu_mock *mock, struct query query, const void *bytes, size_t size)
{
    if (query.value && query.capacity < size)
        return mock_misuse(mock, CL_INVALID_VALUE,
                           "the answer has %zu bytes, and there is room for %zu", size,
                           query.capacity);
    if (query.value)
        memcpy(query.value, bytes, size);
    if (query.size)
        *query.size = size;
    return 0;
}

int opencl_answer_string(pgpu_mock *mock, struct query query, const char *string)
{
    return opencl_answer(mock, query, string, strlen(string) + 1);
}

int opencl_refuse_query(pgpu_mock *mock, cl_uint what)
{
    return mock_misuse(mock, CL_INVALID_VALUE, "the mock has no answer to 0x%x", what);
}

/* Lists `total` handles, counting up or down from the first. */
static int list_handles(pgpu_mock *mock, uint64_t first, int step, cl_uint total, cl_uint capacity,
                        void **handles, cl_uint *count)
{
    if (handles ? capacity == 0 : !count)
        return mock_misuse(mock, CL_INVALID_VALUE, "there is no room for an answer");
    for (cl_uint i = 0; handles && i < total && i < capacity; i++, first += (uint64_t)step)
        handles[i] = AS_HANDLE(first);
    if (count)
        *count = total;
    return 0;
}

int mock_clGetPlatformIDs(void *self, cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    bool broken = ((pgpu_mock *)self)->flags & PGPU_MOCK_BROKEN_PLATFORM;
    return list_handles(self, broken ? BROKEN_PLATFORM : PLATFORM, -1, broken ? 2 : 1, capacity,
                        (void **)platforms, count);
}

static int check_platform(pgpu_mock *mock, uint64_t platform)
{
    if (platform == 0 || platform == PLATFORM || platform == BROKEN_PLATFORM)
        return 0;
    return mock_misuse(mock, CL_INVALID_PLATFORM, "this driver has no such platform");
}

int mock_clGetPlatformInfo(void *self, cl_platform_id platform, QUERY_PARAMETERS)
{
    DEMAND(check_platform(self, (uintptr_t)platform));
    switch (what) {
    case CL_PLATFORM_NAME:
        return opencl_answer_string(
            self, QUERY, (uintptr_t)platform == BROKEN_PLATFORM ? "Broken OpenCL" : "Mock OpenCL");
    case CL_PLATFORM_VENDOR:
        return opencl_answer_string(self, QUERY, "polygpu");
    case CL_PLATFORM_VERSION:
        return opencl_answer_string(self, QUERY,
                                    has_opencl_2(self) ? "OpenCL 2.0 mock" : "OpenCL 1.2 mock");
    case CL_PLATFORM_PROFILE:
        return opencl_answer_string(self, QUERY, "FULL_PROFILE");
    case CL_PLATFORM_EXTENSIONS:
        return opencl_answer_string(self, QUERY, "");
    default:
        return opencl_refuse_query(self, what);
    }
}

int mock_clGetDeviceIDs(void *self, cl_platform_id platform, cl_device_type type, cl_uint capacity,
                        cl_device_id *devices, cl_uint *count)
{
    DEMAND(check_platform(self, (uintptr_t)platform));
    if ((uintptr_t)platform == BROKEN_PLATFORM)
        return CL_OUT_OF_RESOURCES;
    if (!(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)))
        return CL_DEVICE_NOT_FOUND;
    return list_handles(self, FIRST_DEVICE, 1, (cl_uint)((pgpu_mock *)self)->device_count, capacity,
                        (void **)devices, count);
}

static int find_device(pgpu_mock *mock, cl_device_id device, int *index)
{
    *index = (int)((uintptr_t)device - FIRST_DEVICE);
    if ((uintptr_t)device - FIRST_DEVICE < (uint64_t)mock->device_count)
        return 0;
    return mock_misuse(mock, CL_INVALID_DEVICE, "this driver has no such device");
}

int mock_clGetDeviceInfo(void *self, cl_device_id device, QUERY_PARAMETERS)
{
    const struct profile *profile = &((pgpu_mock *)self)->profile;
    int index;
    DEMAND(find_device(self, device, &index));
    switch (what) {
    case CL_DEVICE_NAME:
        return opencl_answer_string(self, QUERY, profile->name);
    case CL_DEVICE_VENDOR:
        return opencl_answer_string(self, QUERY, "polygpu");
    case CL_DRIVER_VERSION:
    case CL_DEVICE_VERSION:
        return opencl_answer_string(self, QUERY,
                                    has_opencl_2(self) ? "OpenCL 2.0 mock" : "OpenCL 1.2 mock");
    case CL_DEVICE_OPENCL_C_VERSION:
        return opencl_answer_string(self, QUERY, profile->architecture);
    case CL_DEVICE_EXTENSIONS:
        return opencl_answer_string(self, QUERY,
                                    has_opencl_2(self)
                                        ? "cl_khr_fp64 cl_khr_fp16 cl_khr_priority_hints"
                                        : "cl_khr_fp64 cl_khr_fp16");
    case OPENCL_DEVICE_SVM:
        return has_opencl_2(self) ? ANSWER(cl_bitfield, 1 | OPENCL_DEVICE_FINE_GRAIN)
                                  : opencl_refuse_query(self, what);
    case CL_DEVICE_PLATFORM:
        return ANSWER(uint64_t, PLATFORM);
    case OPENCL_DEVICE_BUS:
        return ANSWER(cl_uint, 0, (cl_uint)index + 1, 0, 0);
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_IMAGE_SUPPORT:
        return ANSWER(cl_bool, CL_TRUE);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
        return ANSWER(cl_uint, OPENCL_ALIGNMENT * 8);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(cl_ulong, profile->memory_bytes);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(int, profile->compute_units);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(int64_t, profile->threads_per_block);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
        return ANSWER(cl_uint, 3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return ANSWER(int64_t, profile->max_block[0], profile->max_block[1], profile->max_block[2]);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return ANSWER(int64_t, profile->shared_opt_in_bytes);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
        return ANSWER(cl_ulong, OPENCL_CONSTANT_BYTES);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
        return ANSWER(int64_t, profile->max_texture_2d[0]);
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
        return ANSWER(int64_t, profile->max_texture_2d[1]);
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
        return ANSWER(int64_t, profile->max_layers);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
        return ANSWER(int64_t, profile->max_linear);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
        return ANSWER(int64_t, profile->max_texture_3d[0]);
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
        return ANSWER(int64_t, profile->max_texture_3d[1]);
    case CL_DEVICE_IMAGE3D_MAX_DEPTH:
        return ANSWER(int64_t, profile->max_texture_3d[2]);
    default:
        return opencl_refuse_query(self, what);
    }
}

int mock_clCreateContext(void *self, cl_context *context, const cl_context_properties *properties,
                         cl_uint count, const cl_device_id *devices,
                         opencl_context_callback *notify, void *user)
{
    int index;
    for (; properties && *properties; properties += 2) {
        if (*properties != CL_CONTEXT_PLATFORM)
            return mock_misuse(self, CL_INVALID_PROPERTY, "the only property is the platform");
        DEMAND(check_platform(self, (uint64_t)properties[1]));
    }
    if (count != 1 || !devices || (user && !notify))
        return mock_misuse(self, CL_INVALID_VALUE,
                           "a mock context has exactly one device, and data only with a callback");
    DEMAND(find_device(self, *devices, &index));
    const struct object *object = object_create(self, OBJECT_CONTEXT, index, 0);
    *context = object ? handle_of(object) : NULL;
    return object ? 0 : CL_OUT_OF_HOST_MEMORY;
}

int mock_clGetContextInfo(void *self, cl_context context, QUERY_PARAMETERS)
{
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &object));
    if (what != CL_CONTEXT_DEVICES)
        return opencl_refuse_query(self, what);
    return ANSWER(uint64_t, FIRST_DEVICE + (uint64_t)object->device);
}

int mock_clGetCommandQueueInfo(void *self, cl_command_queue queue, QUERY_PARAMETERS)
{
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_STREAM, queue, &object));
    switch (what) {
    case CL_QUEUE_CONTEXT:
        return ANSWER(uint64_t, object->retains->handle);
    case CL_QUEUE_DEVICE:
        return ANSWER(uint64_t, FIRST_DEVICE + (uint64_t)object->device);
    case CL_QUEUE_PROPERTIES:
        return ANSWER(cl_bitfield, object->stream.profiles ? CL_QUEUE_PROFILING_ENABLE : 0);
    default:
        return opencl_refuse_query(self, what);
    }
}

int mock_clReleaseContext(void *self, cl_context context)
{
    return opencl_release(self, OBJECT_CONTEXT, context);
}
