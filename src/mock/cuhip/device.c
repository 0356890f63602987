/* The two drivers, their devices, and the objects that live on a device. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mock/cuhip/cuhip.h"
#include "mock/objects.h"
#include "mock/queue.h"

static void fill_runtime(struct table *table)
{
    CUHIP_FUNCTIONS(MOCK_ENTRY)
}

static void fill_compiler(struct table *table)
{
    RTC_FUNCTIONS(MOCK_ENTRY)
}

/* A test's stored calls have a hipGetLastError that succeeds, so only a drop-in keeps the error. */
static void keep_last_error(pgpu_mock *mock)
{
    struct thread_state *thread;
    if (mock->is_drop_in && cuhip_find_thread(mock, &thread) == 0)
        thread->last_error = thread->last_error < 0 ? 0 : mock->last_result;
}

#define SHARED                                                    \
    .fill_runtime = fill_runtime, .fill_compiler = fill_compiler, \
    .out_of_memory = {CUHIP_OUT_OF_MEMORY, RTC_OUT_OF_MEMORY}
const struct family cuda_family = {
    .backend = "cuda", .runtime_api = &cuda_api, .compiler_api = &nvrtc_api, SHARED};
const struct family hip_family = {.backend = "hip",
                                  .runtime_api = &hip_api,
                                  .compiler_api = &hiprtc_api,
                                  .after_call = keep_last_error,
                                  SHARED};

int cuhip_check_device(pgpu_mock *mock, int device)
{
    if (!mock->started && is_cuda(mock))
        return mock_misuse(mock, CUHIP_NOT_INITIALIZED, "cuInit has not been called");
    if (device < 0 || device >= mock->device_count)
        return mock_misuse(mock, CUHIP_INVALID_DEVICE, "there is no device %d", device);
    return 0;
}

int cuhip_sticky_error(const pgpu_mock *mock, int device)
{
    return mock->lost[device];
}

int cuhip_bad_handle(const pgpu_mock *mock, enum object_kind kind, uint64_t handle)
{
    if (kind == OBJECT_MEMORY)
        return CUHIP_INVALID_VALUE;
    if (is_cuda(mock))
        return CUHIP_INVALID_HANDLE;
    if (handle && (kind == OBJECT_STREAM || kind == OBJECT_ARRAY))
        return CUHIP_CONTEXT_DESTROYED;
    return kind == OBJECT_ARRAY || kind == OBJECT_GRAPH || kind == OBJECT_REPLAY
               ? CUHIP_INVALID_VALUE
               : CUHIP_INVALID_HANDLE;
}

int cuhip_use_value(pgpu_mock *mock, enum object_kind kind, uint64_t handle, struct object **object)
{
    struct home home;
    DEMAND(cuhip_current_home(mock, &home));
    *object = object_use(mock, kind, handle);
    if (!*object)
        return cuhip_bad_handle(mock, kind, handle);
    if ((*object)->is_of_library)
        return 0;
    if ((*object)->device != home.device)
        return mock_misuse(mock, CUHIP_INVALID_HANDLE,
                           "device %d is current, but %s was on device %d", home.device,
                           (*object)->made_by, (*object)->device);
    /* The contexts of a device share its addresses. */
    if ((*object)->context != home.context && kind != OBJECT_MEMORY && kind != OBJECT_PINNED &&
        kind != OBJECT_POOL)
        return mock_misuse(mock, CUHIP_INVALID_HANDLE,
                           "%s was in another context than the current one", (*object)->made_by);
    return 0;
}

int cuhip_use(pgpu_mock *mock, enum object_kind kind, const void *handle, struct object **object)
{
    return cuhip_use_value(mock, kind, (uintptr_t)handle, object);
}

int cuhip_create(pgpu_mock *mock, enum object_kind kind, uint64_t size, struct object **object)
{
    struct home home;
    DEMAND(cuhip_current_home(mock, &home));
    DEMAND(cuhip_sticky_error(mock, home.device));
    *object = object_create(mock, kind, home.device, size);
    if (!*object)
        return CUHIP_OUT_OF_MEMORY;
    (*object)->context = home.context;
    (*object)->is_of_library = mock->serves_library;
    return 0;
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

void cuhip_discard(pgpu_mock *mock, struct object *object)
{
    invalidate_graphs(mock, OBJECT_GRAPH, object);
    invalidate_graphs(mock, OBJECT_REPLAY, object);
    object_destroy(mock, object);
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
    if ((kind == OBJECT_MEMORY || kind == OBJECT_PINNED || object->is_of_library) &&
        queue_uses(mock, object)) {
        mock_note_misuse(mock, "work on another device still needs what %s made", object->made_by);
        for (int other = 0; other < mock->device_count; other++)
            queue_run_device(mock, other);
    }
    /* On a lost device the object is still destroyed, although the call returns the sticky
     * error. */
    cuhip_discard(mock, object);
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
    DEMAND(cuhip_check_device(self, 0));
    *count = ((pgpu_mock *)self)->device_count;
    return 0;
}

int mock_cuDeviceGet(void *self, int *device, int ordinal)
{
    DEMAND_POINTER(device, CUHIP_INVALID_VALUE);
    DEMAND(cuhip_check_device(self, ordinal));
    *device = ordinal;
    return 0;
}

int mock_cuDeviceGetName(void *self, char *name, int capacity, int device)
{
    DEMAND_POINTER(name, CUHIP_INVALID_VALUE);
    DEMAND(cuhip_check_device(self, device));
    if (capacity <= 0)
        return mock_misuse(self, CUHIP_INVALID_VALUE, "there is no room for the name");
    (void)snprintf(name, (size_t)capacity, "%s", ((pgpu_mock *)self)->profile.name);
    return 0;
}

int mock_cuDeviceGetPCIBusId(void *self, char *bus, int capacity, int device)
{
    DEMAND_POINTER(bus, CUHIP_INVALID_VALUE);
    DEMAND(cuhip_check_device(self, device));
    if (capacity < (int)sizeof "0000:00:00.0")
        return mock_misuse(self, CUHIP_INVALID_VALUE, "there is no room for the address");
    (void)snprintf(bus, (size_t)capacity, "0000:%02X:00.0", (unsigned)device + 1);
    return 0;
}

int mock_cuDeviceTotalMem(void *self, size_t *bytes, int device)
{
    DEMAND_POINTER(bytes, CUHIP_INVALID_VALUE);
    DEMAND(cuhip_check_device(self, device));
    *bytes = ((pgpu_mock *)self)->profile.memory_bytes;
    return 0;
}

int mock_cuDeviceGetByPCIBusId(void *self, int *device, const char *bus)
{
    DEMAND_POINTER(device, CUHIP_INVALID_VALUE);
    DEMAND_POINTER(bus, CUHIP_INVALID_VALUE);
    char own[32];
    for (*device = 0; *device < ((pgpu_mock *)self)->device_count; ++*device) {
        DEMAND(mock_cuDeviceGetPCIBusId(self, own, sizeof own, *device));
        if (strcasecmp(bus, own) == 0)
            return 0;
    }
    return CUHIP_INVALID_DEVICE;
}

int mock_cuDeviceGetUuid(void *self, struct cuda_uuid *uuid, int device)
{
    DEMAND_POINTER(uuid, CUHIP_INVALID_VALUE);
    DEMAND(cuhip_check_device(self, device));
    *uuid = (struct cuda_uuid){"polygpu's mock"};
    uuid->bytes[sizeof uuid->bytes - 1] = (char)device;
    return 0;
}

int mock_cuDeviceCanAccessPeer(void *self, int *can, int device, int peer)
{
    DEMAND_POINTER(can, CUHIP_INVALID_VALUE);
    DEMAND(cuhip_check_device(self, device));
    DEMAND(cuhip_check_device(self, peer));
    *can = device != peer;
    return 0;
}

/* GPUs that have clusters are joined by NVLink, and older ones by PCIe. */
int mock_cuDeviceGetP2PAttribute(void *self, int *value, int attribute, int device, int peer)
{
    DEMAND_POINTER(value, CUHIP_INVALID_VALUE);
    DEMAND(cuhip_check_device(self, device));
    DEMAND(cuhip_check_device(self, peer));
    if (device == peer)
        return mock_misuse(self, CUHIP_INVALID_DEVICE, "a device is not its own peer");
    *value = attribute != CUDA_PEER_ATOMICS || ((pgpu_mock *)self)->profile.groups[0] > 0;
    return 0;
}

int mock_cuModuleGetLoadingMode(void *self, int *mode)
{
    DEMAND_POINTER(mode, CUHIP_INVALID_VALUE);
    *mode = CUDA_LAZY_LOADING;
    return cuhip_check_device(self, 0);
}

/* With no profiler attached, these do nothing. */
int mock_cuProfilerStart(void *self, no_arguments unused)
{
    (void)unused;
    return cuhip_current_device(self, &(int){0});
}

int mock_cuProfilerStop(void *self, no_arguments unused)
{
    return mock_cuProfilerStart(self, unused);
}

int mock_cuGetErrorName(void *self, int code, const char **name)
{
    DEMAND_POINTER(name, CUHIP_INVALID_VALUE);
    const struct result *result = api_find_result(&cuda_api, code);
    *name = result ? result->name : code == 0 ? "CUDA_SUCCESS" : NULL;
    return *name ? 0 : CUHIP_INVALID_VALUE;
}

/* The mock has no sentences for the codes, so it gives their names. */
int mock_cuGetErrorString(void *self, int code, const char **text)
{
    return mock_cuGetErrorName(self, code, text);
}

int mock_hipPeekAtLastError(void *self, no_arguments unused)
{
    struct thread_state *thread;
    (void)unused;
    DEMAND(cuhip_find_thread(self, &thread));
    return thread->last_error;
}

int mock_hipGetLastError(void *self, no_arguments unused)
{
    struct thread_state *thread;
    const int error = mock_hipPeekAtLastError(self, unused);
    if (error && cuhip_find_thread(self, &thread) == 0)
        thread->last_error = -1; /* for keep_last_error */
    return error;
}

int mock_hipDriverGetVersion(void *self, int *version)
{
    return mock_cuDriverGetVersion(self, version);
}

int mock_hipDeviceGet(void *self, int *device, int ordinal)
{
    return mock_cuDeviceGet(self, device, ordinal);
}

int mock_hipDeviceGetName(void *self, char *name, int capacity, int device)
{
    return mock_cuDeviceGetName(self, name, capacity, device);
}

int mock_hipDeviceTotalMem(void *self, size_t *bytes, int device)
{
    return mock_cuDeviceTotalMem(self, bytes, device);
}
