/* Devices, contexts, and which of them a thread has current. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mock/cuhip/cuhip.h"
#include "mock/objects.h"
#include "mock/queue.h"

static void fill_runtime(struct table *table)
{
    CUHIP_FUNCTIONS(MOCK_ENTRY)
    /* A simulator runs kernels in another process, and only when waited for. */
    if (((const pgpu_mock *)table->self)->flags & PGPU_MOCK_EXECUTE) {
        table->entries[cuLaunchHostFunc_index] = NULL;
        table->entries[cuMemAllocManaged_index] = NULL;
        table->entries[cuTensorMapEncodeTiled_index] = NULL;
    }
}

static void fill_compiler(struct table *table)
{
    RTC_FUNCTIONS(MOCK_ENTRY)
}

#define SHARED                                                    \
    .fill_runtime = fill_runtime, .fill_compiler = fill_compiler, \
    .out_of_memory = {CUHIP_OUT_OF_MEMORY, RTC_OUT_OF_MEMORY}
const struct family cuda_family = {
    .backend = "cuda", .runtime_api = &cuda_api, .compiler_api = &nvrtc_api, SHARED};
const struct family hip_family = {
    .backend = "hip", .runtime_api = &hip_api, .compiler_api = &hiprtc_api, SHARED};

static int check_device(pgpu_mock *mock, int device)
{
    if (!mock->started && is_cuda(mock))
        return mock_misuse(mock, CUHIP_NOT_INITIALIZED, "cuInit has not been called");
    if (device < 0 || device >= mock->device_count)
        return mock_misuse(mock, CUHIP_INVALID_DEVICE, "there is no device %d", device);
    return 0;
}

static int find_thread(pgpu_mock *mock, struct thread_state **thread)
{
    DEMAND(check_device(mock, 0));
    *thread = mock->threads;
    while (*thread && (*thread)->thread != os_thread_id())
        *thread = (*thread)->next;
    if (*thread)
        return 0;
    *thread = calloc(1, sizeof **thread);
    if (!*thread)
        return CUHIP_OUT_OF_MEMORY;
    (*thread)->thread = os_thread_id();
    (*thread)->next = mock->threads;
    mock->threads = *thread;
    return 0;
}

static struct object *find_context(const pgpu_mock *mock, int device)
{
    struct object *object = LIST_FIRST(&mock->of_kind[OBJECT_CONTEXT]);
    while (object && object->device != device)
        object = LIST_NEXT(object, by_kind);
    return object;
}

int cuhip_current_device(pgpu_mock *mock, int *device)
{
    struct thread_state *thread;
    DEMAND(find_thread(mock, &thread));
    *device = thread->devices[thread->depth > 0 ? thread->depth - 1 : 0];
    if (is_cuda(mock) && thread->depth == 0)
        return mock_misuse(mock, CUHIP_INVALID_CONTEXT, "no context is current");
    if (is_cuda(mock) && !find_context(mock, *device))
        return mock_misuse(mock, CUHIP_CONTEXT_DESTROYED, "the current context has been released");
    return 0;
}

int cuhip_sticky_error(const pgpu_mock *mock, int device)
{
    return mock->lost[device];
}

int cuhip_use_value(pgpu_mock *mock, enum object_kind kind, uint64_t handle, struct object **object)
{
    int device;
    DEMAND(cuhip_current_device(mock, &device));
    *object = object_use(mock, kind, handle);
    if (!*object)
        return kind == OBJECT_MEMORY ? CUHIP_INVALID_VALUE : CUHIP_INVALID_HANDLE;
    if ((*object)->device == device)
        return 0;
    mock_note_misuse(mock, "device %d is current, but %s was on device %d", device,
                     (*object)->made_by, (*object)->device);
    return CUHIP_INVALID_HANDLE;
}

int cuhip_use(pgpu_mock *mock, enum object_kind kind, const void *handle, struct object **object)
{
    return cuhip_use_value(mock, kind, (uintptr_t)handle, object);
}

int cuhip_create(pgpu_mock *mock, enum object_kind kind, uint64_t size, struct object **object)
{
    int device;
    DEMAND(cuhip_current_device(mock, &device));
    DEMAND(cuhip_sticky_error(mock, device));
    *object = object_create(mock, kind, device, size);
    return *object ? 0 : CUHIP_OUT_OF_MEMORY;
}

static void invalidate_graphs(pgpu_mock *mock, enum object_kind kind,
                              const struct object *destroyed)
{
    struct object *graph;
    LIST_FOREACH (graph, &mock->of_kind[kind], by_kind) {
        if (operations_use(graph->captured, destroyed)) {
            operations_free(&graph->captured);
            graph->graph.invalidated = true;
        }
    }
}

int cuhip_destroy(pgpu_mock *mock, enum object_kind kind, uint64_t handle)
{
    struct object *object;
    DEMAND(cuhip_use_value(mock, kind, handle, &object));
    int device = object->device;
    if (kind != OBJECT_MEMORY && !mock->lost[device] && queue_uses(mock, object))
        mock_note_misuse(mock, "pending work still needs what %s made", object->made_by);
    if (kind != OBJECT_STREAM && kind != OBJECT_EVENT && kind < OBJECT_GRAPH)
        queue_run_device(mock, device);
    /* Freeing memory synchronizes only the memory's own device. */
    if ((kind == OBJECT_MEMORY || kind == OBJECT_PINNED) && queue_uses(mock, object)) {
        mock_note_misuse(mock, "work on another device still needs what %s made", object->made_by);
        for (int other = 0; other < mock->device_count; other++)
            queue_run_device(mock, other);
    }
    invalidate_graphs(mock, OBJECT_GRAPH, object);
    invalidate_graphs(mock, OBJECT_REPLAY, object);
    /* On a lost device the object is still destroyed, although the call returns the sticky
     * error. */
    object_destroy(mock, object);
    return cuhip_sticky_error(mock, device);
}

int mock_cuInit(void *self, unsigned flags)
{
    pgpu_mock *mock = self;
    if (flags != 0)
        return mock_misuse(mock, CUHIP_INVALID_VALUE, "the flags must be 0");
    mock->started = true;
    return 0;
}

int mock_cuDriverGetVersion(void *self, int *version)
{
    DEMAND_POINTER(version, CUHIP_INVALID_VALUE);
    *version = ((pgpu_mock *)self)->profile.driver_version;
    return 0;
}

int mock_cuDeviceGetCount(void *self, int *count)
{
    DEMAND_POINTER(count, CUHIP_INVALID_VALUE);
    DEMAND(check_device(self, 0));
    *count = ((pgpu_mock *)self)->device_count;
    return 0;
}

int mock_cuDeviceGet(void *self, int *device, int ordinal)
{
    DEMAND_POINTER(device, CUHIP_INVALID_VALUE);
    DEMAND(check_device(self, ordinal));
    *device = ordinal;
    return 0;
}

int mock_cuDeviceGetName(void *self, char *name, int capacity, int device)
{
    DEMAND_POINTER(name, CUHIP_INVALID_VALUE);
    DEMAND(check_device(self, device));
    if (capacity <= 0)
        return mock_misuse(self, CUHIP_INVALID_VALUE, "there is no room for the name");
    (void)snprintf(name, (size_t)capacity, "%s", ((pgpu_mock *)self)->profile.name);
    return 0;
}

int mock_cuDeviceGetPCIBusId(void *self, char *bus, int capacity, int device)
{
    DEMAND_POINTER(bus, CUHIP_INVALID_VALUE);
    DEMAND(check_device(self, device));
    if (capacity < (int)sizeof "0000:00:00.0")
        return mock_misuse(self, CUHIP_INVALID_VALUE, "there is no room for the address");
    (void)snprintf(bus, (size_t)capacity, "0000:%02X:00.0", (unsigned)device + 1);
    return 0;
}

int mock_cuDeviceTotalMem(void *self, size_t *bytes, int device)
{
    DEMAND_POINTER(bytes, CUHIP_INVALID_VALUE);
    DEMAND(check_device(self, device));
    *bytes = ((pgpu_mock *)self)->profile.memory_bytes;
    return 0;
}

int mock_cuDeviceGetAttribute(void *self, int *value, int attribute, int device)
{
    DEMAND_POINTER(value, CUHIP_INVALID_VALUE);
    const struct profile *profile = &((pgpu_mock *)self)->profile;
    int capability = (int)strtol(profile->architecture + strlen("sm_"), NULL, 10);
    const int attributes[][2] = {
        {CUDA_CAPABILITY_MAJOR, capability / 10},
        {CUDA_CAPABILITY_MINOR, capability % 10},
        {CUDA_MULTIPROCESSORS, profile->compute_units},
        {CUDA_WARP_SIZE, profile->warp_size},
        {CUDA_MAX_THREADS_PER_BLOCK, profile->threads_per_block},
        {CUDA_MAX_THREADS_PER_MULTIPROCESSOR, profile->threads_per_unit},
        {CUDA_MAX_BLOCK_X, profile->max_block[0]},
        {CUDA_MAX_BLOCK_Y, profile->max_block[1]},
        {CUDA_MAX_BLOCK_Z, profile->max_block[2]},
        {CUDA_MAX_GRID_X, profile->max_grid[0]},
        {CUDA_MAX_GRID_Y, profile->max_grid[1]},
        {CUDA_MAX_GRID_Z, profile->max_grid[2]},
        {CUDA_MAX_SHARED_OPT_IN, profile->shared_opt_in_bytes},
        {CUDA_MAX_CONSTANT, 64 << 10},
        {CUDA_MAX_TEXTURE_1D_X, profile->max_texture_1d},
        {CUDA_MAX_TEXTURE_2D_X, profile->max_texture_2d[0]},
        {CUDA_MAX_TEXTURE_2D_Y, profile->max_texture_2d[1]},
        {CUDA_MAX_TEXTURE_3D_X, profile->max_texture_3d[0]},
        {CUDA_MAX_TEXTURE_3D_Y, profile->max_texture_3d[1]},
        {CUDA_MAX_TEXTURE_3D_Z, profile->max_texture_3d[2]},
        {CUDA_MAX_SURFACE_1D_X, profile->max_surface_1d},
        {CUDA_MAX_SURFACE_2D_X, profile->max_texture_2d[0]},
        {CUDA_MAX_SURFACE_2D_Y, profile->max_texture_2d[1]},
        {CUDA_MAX_SURFACE_3D_X, profile->max_texture_3d[0]},
        {CUDA_MAX_SURFACE_3D_Y, profile->max_texture_3d[1]},
        {CUDA_MAX_SURFACE_3D_Z, profile->max_texture_3d[2]},
        {CUDA_MAX_LAYERED_1D_X, profile->max_layered},
        {CUDA_MAX_LAYERED_2D_X, profile->max_layered},
        {CUDA_MAX_LAYERED_2D_Y, profile->max_layered},
        {CUDA_MAX_LAYERS_1D, profile->max_layers},
        {CUDA_MAX_LAYERS_2D, profile->max_layers},
        {CUDA_MAX_LINEAR_X, profile->max_linear},
        {CUDA_TEXTURE_ALIGNMENT, profile->texture_alignment},
    };
    DEMAND(check_device(self, device));
    for (size_t i = 0; i < COUNT(attributes); i++) {
        if (attributes[i][0] == attribute) {
            *value = attributes[i][1];
            return 0;
        }
    }
    return mock_misuse(self, CUHIP_INVALID_VALUE, "the mock has no attribute %d", attribute);
}

int mock_hipGetDeviceProperties(void *self, struct hip_properties *properties, int device)
{
    DEMAND_POINTER(properties, CUHIP_INVALID_VALUE);
    const struct profile *profile = &((pgpu_mock *)self)->profile;
    DEMAND(check_device(self, device));
    *properties = (struct hip_properties){
        .memory_bytes = profile->memory_bytes,
        .shared_bytes = (size_t)profile->shared_bytes,
        .warp_size = profile->warp_size,
        .max_threads = profile->threads_per_block,
        .constant_bytes = INT32_MAX,
        .compute_units = profile->compute_units,
        .texture_alignment = (size_t)profile->texture_alignment,
        .max_texture_1d = profile->max_texture_1d,
        .max_linear = profile->max_linear,
        .max_layered_1d = {profile->max_layered, profile->max_layers},
        .max_layered_2d = {profile->max_layered, profile->max_layered, profile->max_layers},
        .max_threads_per_unit = profile->threads_per_unit,
        .has_managed_memory = 1,
        .has_cooperative_launch = 1,
    };
    memcpy(properties->max_block, profile->max_block, sizeof profile->max_block);
    memcpy(properties->max_grid, profile->max_grid, sizeof profile->max_grid);
    memcpy(properties->max_texture_2d, profile->max_texture_2d, sizeof profile->max_texture_2d);
    memcpy(properties->max_texture_3d, profile->max_texture_3d, sizeof profile->max_texture_3d);
    (void)snprintf(properties->name, sizeof properties->name, "%s", profile->name);
    (void)snprintf(properties->architecture, sizeof properties->architecture, "%s",
                   profile->architecture);
    return 0;
}

int mock_cuDevicePrimaryCtxRetain(void *self, cuda_context *context, int device)
{
    DEMAND_POINTER(context, CUHIP_INVALID_VALUE);
    DEMAND(check_device(self, device));
    struct object *object = find_context(self, device);
    if (!object)
        object = object_create(self, OBJECT_CONTEXT, device, 0);
    if (!object)
        return CUHIP_OUT_OF_MEMORY;
    object->retained++;
    *context = handle_of(object);
    return 0;
}

int mock_cuDevicePrimaryCtxRelease(void *self, int device)
{
    pgpu_mock *mock = self;
    DEMAND(check_device(mock, device));
    struct object *context = find_context(mock, device);
    if (!context)
        return mock_misuse(mock, CUHIP_INVALID_CONTEXT, "the context is not retained");
    if (--context->retained == 0) {
        queue_run_device(mock, device);
        object_destroy(mock, context);
        mock->lost[device] = 0;
    }
    return 0;
}

int mock_cuCtxGetCurrent(void *self, cuda_context *context)
{
    DEMAND_POINTER(context, CUHIP_INVALID_VALUE);
    struct thread_state *thread;
    DEMAND(find_thread(self, &thread));
    const struct object *object =
        thread->depth > 0 ? find_context(self, thread->devices[thread->depth - 1]) : NULL;
    *context = object ? handle_of(object) : NULL;
    return 0;
}

int mock_cuStreamGetCtx(void *self, cuhip_stream stream, cuda_context *context)
{
    DEMAND_POINTER(context, CUHIP_INVALID_VALUE);
    int device;
    DEMAND(mock_hipStreamGetDevice(self, stream, &device));
    const struct object *object = find_context(self, device);
    *context = object ? handle_of(object) : NULL;
    return object ? 0 : mock_misuse(self, CUHIP_CONTEXT_DESTROYED, "its context has been released");
}

int mock_cuCtxEnablePeerAccess(void *self, cuda_context context, unsigned flags)
{
    int device;
    DEMAND(cuhip_current_device(self, &device));
    const struct object *peer = object_use(self, OBJECT_CONTEXT, (uintptr_t)context);
    if (!peer)
        return CUHIP_INVALID_CONTEXT;
    if (flags != 0)
        return mock_misuse(self, CUHIP_INVALID_VALUE, "the flags must be 0");
    if (peer->device == device)
        return mock_misuse(self, CUHIP_PEER_UNSUPPORTED, "a device is not its own peer");
    uint32_t *peers = &find_context(self, device)->peers;
    const bool had = *peers >> peer->device & 1;
    *peers |= 1U << peer->device;
    return had ? CUHIP_PEER_ALREADY_ENABLED : 0;
}

int mock_cuCtxPushCurrent(void *self, cuda_context context)
{
    struct thread_state *thread;
    DEMAND(find_thread(self, &thread));
    const struct object *object = object_use(self, OBJECT_CONTEXT, (uintptr_t)context);
    if (!object)
        return context ? CUHIP_INVALID_CONTEXT : CUHIP_INVALID_VALUE;
    if ((size_t)thread->depth == COUNT(thread->devices))
        return mock_misuse(self, CUHIP_OUT_OF_MEMORY, "contexts are pushed and never popped");
    thread->devices[thread->depth++] = object->device;
    return 0;
}

int mock_cuCtxPopCurrent(void *self, cuda_context *context)
{
    struct thread_state *thread;
    DEMAND(find_thread(self, &thread));
    if (thread->depth == 0)
        return mock_misuse(self, CUHIP_INVALID_CONTEXT, "no context is current");
    const struct object *object = find_context(self, thread->devices[--thread->depth]);
    if (context)
        *context = object ? handle_of(object) : NULL;
    return 0;
}

int mock_hipGetDevice(void *self, int *device)
{
    DEMAND_POINTER(device, CUHIP_INVALID_VALUE);
    return cuhip_current_device(self, device);
}

int mock_hipGetLastError(void *self, int unused)
{
    (void)self, (void)unused;
    return 0;
}

int mock_hipSetDevice(void *self, int device)
{
    struct thread_state *thread;
    DEMAND(check_device(self, device));
    DEMAND(find_thread(self, &thread));
    thread->devices[0] = device;
    return 0;
}
