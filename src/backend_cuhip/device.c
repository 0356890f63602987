#include "backend_cuhip/cuhip.h"
#include "driver/loader.h"

const struct vtable cuhip_vtable = BACKEND_VTABLE(cuhip, struct cuhip_device);

#define DEFINE_SCOPED(need, slot, cuda, hip, ...)                          \
    static int scoped_##slot(void *self, PARAMETERS(__VA_ARGS__))          \
    {                                                                      \
        const struct cuhip_device *scope = self;                           \
        int previous = 0;                                                  \
        int result = scope->vendor->enter(scope, &previous);               \
        if (result != 0)                                                   \
            return result;                                                 \
        result = TABLE_CALL(scope->runtime, slot, ARGUMENTS(__VA_ARGS__)); \
        scope->vendor->leave(scope, previous);                             \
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

static pgpu_status find_compiler(const struct connection *connection, const struct table **compiler)
{
    *compiler = connection->compiler;
    return *compiler ? table_require_symbols(*compiler)
                     : vendor_of(connection)->load_compiler(connection, compiler);
}

pgpu_status cuhip_describe_compiler(const struct connection *connection,
                                    struct backend_report *report)
{
    const struct table *compiler;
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
    info->features |= PGPU_FEATURE_GPU | PGPU_FEATURE_F64;
    if (connection->runtime->entries[cuOccupancyMaxActiveBlocksPerMultiprocessor_index])
        info->features |= PGPU_FEATURE_OCCUPANCY;
    info->max_buffer_bytes = info->memory_bytes;
    info->view_alignment = 1;
    return PGPU_OK;
}

pgpu_status cuhip_open(pgpu_device *device, size_t index)
{
    struct cuhip_device *state = device->native;
    state->vendor = vendor_of(&device->connection);
    state->runtime = device->connection.runtime;
    state->scoped = (struct table){.api = state->runtime->api, .self = state};
    for (size_t i = 0; i < COUNT(scoped); i++)
        state->scoped.entries[i] = scoped[i];
    return state->vendor->open(state, (int)index);
}

void cuhip_close(pgpu_device *device)
{
    struct cuhip_device *state = device->native;
    if (state->vendor && state->vendor->close)
        state->vendor->close(state);
}
