/* The vtable that CUDA and HIP share, and its slots for connections, compilers and devices. */
#include <string.h>

#include "backend_cuhip/cuhip.h"
#include "base/hash.h"

extern const char embedded_probe_cuh[];

const struct vtable cuhip_vtable = BACKEND_VTABLE(
    cuhip, struct cuhip_device, SLOT(cuhip, describe_compiler), SLOT(cuhip, identify_full_compiler),
    SLOT(cuhip, stream_is_idle), SLOT(cuhip, stream_gate), SLOT(cuhip, event_create),
    SLOT(cuhip, kernel_describe), SLOT(cuhip, kernel_occupancy), SLOT(cuhip, sequence_create),
    SLOT(cuhip, sequence_destroy), SLOT(cuhip, sequence_run), SLOT(cuhip, sequence_note_node),
    SLOT(cuhip, sequence_update), SLOT(cuhip, stream_call), SLOT(cuhip, count_free_bytes),
    SLOT(cuhip, host_is_pinned), SLOT(cuhip, reach), SLOT(cuhip, texture_check_native),
    SLOT(cuhip, count_clusters), SLOT(cuhip, encode_tensor_map));

#define DEFINE_SCOPED(need, slot, cuda, hip, ...)                          \
    static int scoped_##slot(void *self, PARAMETERS(__VA_ARGS__))          \
    {                                                                      \
        const struct cuhip_device *scope = self;                           \
        int previous = 0;                                                  \
        int result = scope->vendor->enter(scope, &previous);               \
        if (result != 0)                                                   \
            return result;                                                 \
        result = TABLE_CALL(scope->runtime, slot, ARGUMENTS(__VA_ARGS__)); \
        scope->vendor->leave(scope, previous, result);                     \
        return result;                                                     \
    }
#define SCOPED(need, slot, ...) TABLE_ENTRY(slot, scoped_##slot),
CUHIP_FUNCTIONS(DEFINE_SCOPED)
static os_function *const scoped[] = {CUHIP_FUNCTIONS(SCOPED)};

pgpu_status cuhip_connect(struct connection *connection, size_t *count, struct text *notes)
{
    (void)notes;
    const struct vendor *vendor = vendor_of(connection);
    if (!connection->runtime)
        TRY(vendor->load_runtime(&connection->runtime));
    TRY(vendor->start(connection->runtime));
    int found = 0;
    TRY(TABLE_TRY(connection->runtime, cuDeviceGetCount, &found));
    if (found <= 0)
        return FAIL(PGPU_NO_DEVICE, "the driver sees no GPU");
    *count = (size_t)found;
    return PGPU_OK;
}

void cuhip_describe_runtime(const struct connection *connection, struct backend_report *report)
{
    int version = 0;
    if (connection->runtime->entries[cuDriverGetVersion_index] &&
        TABLE_CALL(connection->runtime, cuDriverGetVersion, &version) == 0)
        vendor_of(connection)->name_version(version, &report->version);
}

bool cuhip_is_at_least(const struct connection *connection, int version)
{
    int own = 0;
    return version == 0 ||
           (TABLE_CALL(connection->runtime, cuDriverGetVersion, &own) == 0 && own >= version);
}

static pgpu_status find_compiler(const struct connection *connection, const struct table **compiler)
{
    *compiler = connection->compiler;
    if (*compiler)
        return table_require_symbols(*compiler);
    const char *names[MAX_LIBRARY_NAMES];
    const struct library_search search =
        vendor_of(connection)->plan_compiler_search(connection, names);
    return library_load(vendor_of(connection)->compiler_library, &search, compiler);
}

static bool identify_library(const struct connection *connection, struct text *file,
                             struct text *identity)
{
    const char *names[MAX_LIBRARY_NAMES];
    const struct library_search search =
        vendor_of(connection)->plan_compiler_search(connection, names);
    return library_identify(vendor_of(connection)->compiler_library, &search, file, identity);
}

void cuhip_find_compiler_file(const struct connection *connection, struct text *file)
{
    struct text identity = {0};
    identify_library(connection, file, &identity);
    text_free(&identity);
}

bool cuhip_identify(const struct target *target, struct text *identity, struct strings *folders)
{
    const struct connection *connection = target->connection;
    const struct vendor *vendor = vendor_of(connection);
    struct text file = {0};
    /* A mock compiler has no file to identify, and its name is already in the cache key. */
    const bool known = connection->compiler || identify_library(connection, &file, identity);
    if (known && folders && file.size > 0)
        vendor->add_toolkit_folders(file.data, folders);
    text_free(&file);
    static _Atomic(uint64_t) probe_hash;
    if (!probe_hash)
        probe_hash = hash_bytes(embedded_probe_cuh, strlen(embedded_probe_cuh));
    text_append(identity, "%" PRIx64, probe_hash);
    for (const char *const *name = vendor->compiler_settings; name && *name; name++)
        if (os_getenv(*name))
            return false;
    return known;
}

pgpu_status cuhip_describe_compiler(const struct connection *connection,
                                    struct backend_report *report)
{
    const struct table *compiler;
    struct text file = {0};
    struct text identity = {0};
    /* Loading a compiler is slow and a cache hit never needs it, so finding its file is enough. */
    const bool present =
        !report && !connection->compiler && identify_library(connection, &file, &identity);
    text_free(&file);
    text_free(&identity);
    if (present)
        return PGPU_OK;
    TRY(find_compiler(connection, &compiler));
    if (!report)
        return PGPU_OK;
    int major = 0;
    int minor = 0;
    TRY(TABLE_TRY(compiler, nvrtcVersion, &major, &minor));
    text_append(&report->compiler, "%s", compiler->path ? compiler->path : "");
    text_append(&report->compiler_version, "%s %d.%d", vendor_of(connection)->compiler_name, major,
                minor);
    return vendor_of(connection)->list_targets(compiler, &report->targets);
}

pgpu_status cuhip_compile(const struct target *target, struct compile_request *request,
                          pgpu_artifact *artifact)
{
    const struct table *compiler;
    TRY(find_compiler(target->connection, &compiler));
    return vendor_of(target->connection)->compile(compiler, target, request, artifact);
}

pgpu_status cuhip_describe_device(const struct connection *connection, size_t index,
                                  pgpu_device_info *info)
{
    TRY(vendor_of(connection)->describe_device(connection->runtime, (int)index, info));
    static const struct {
        uint64_t features;
        size_t function;
    } needs[] = {{PGPU_FEATURE_OCCUPANCY | PGPU_FEATURE_COOPERATIVE,
                  cuOccupancyMaxActiveBlocksPerMultiprocessor_index},
                 {PGPU_FEATURE_COOPERATIVE, cuLaunchCooperativeKernel_index},
                 {PGPU_FEATURE_CLUSTERS, cuLaunchKernelEx_index},
                 {PGPU_FEATURE_CLUSTERS, cuOccupancyMaxActiveClusters_index},
                 {PGPU_FEATURE_TENSOR_MAPS, cuTensorMapEncodeTiled_index},
                 {PGPU_FEATURE_MANAGED, cuMemAllocManaged_index},
                 {PGPU_FEATURE_CALLBACKS, cuLaunchHostFunc_index},
                 {PGPU_FEATURE_PRIORITIES, cuStreamCreateWithPriority_index}};
    info->features |= PGPU_FEATURE_GPU | PGPU_FEATURE_F64 | PGPU_FEATURE_OCCUPANCY |
                      PGPU_FEATURE_PRIORITIES | PGPU_FEATURE_CALLBACKS;
    for (size_t i = 0; i < COUNT(needs); i++)
        info->features &=
            connection->runtime->entries[needs[i].function] ? UINT64_MAX : ~needs[i].features;
    if (connection->runtime->entries[vendor_of(connection)->gate_function])
        info->features |= PGPU_FEATURE_GATES;
    if (cuhip_is_at_least(connection, vendor_of(connection)->first_with_graphs))
        info->features |= PGPU_FEATURE_GRAPHS;
    for (size_t i = cuStreamBeginCapture_index; i <= cuGraphExecDestroy_index; i++)
        if (!connection->runtime->entries[i])
            info->features &= ~(uint64_t)PGPU_FEATURE_GRAPHS;
    info->max_buffer_bytes = info->memory_bytes;
    info->view_alignment = 1;
    return PGPU_OK;
}

bool cuhip_find_bus(const pgpu_device *device, char *bus, size_t capacity)
{
    const struct cuhip_device *state = device->native;
    return state->runtime->entries[cuDeviceGetPCIBusId_index] &&
           TABLE_CALL(state->runtime, cuDeviceGetPCIBusId, bus, (int)capacity, state->handle) == 0;
}

pgpu_status cuhip_open(pgpu_device *device, size_t index)
{
    struct cuhip_device *state = device->native;
    state->vendor = vendor_of(&device->connection);
    state->runtime = device->connection.runtime;
    os_mutex_init(&state->mutex);
    state->scoped = (struct table){.api = state->runtime->api, .self = state};
    for (size_t i = 0; i < COUNT(scoped); i++)
        state->scoped.entries[i] = scoped[i];
    TRY(state->vendor->open(state, (int)index));
    device->native_context = state->context;
    return PGPU_OK;
}

void cuhip_close(pgpu_device *device)
{
    struct cuhip_device *state = device->native;
    if (!state->vendor)
        return;
    cuhip_destroy_spares(device);
    os_mutex_destroy(&state->mutex);
    if (state->vendor->close)
        state->vendor->close(state);
}
