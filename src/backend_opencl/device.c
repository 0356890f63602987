/* The OpenCL backend: platforms, devices and contexts. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend_opencl/opencl.h"
#include "driver/loader.h"

enum {
    MAX_PLATFORMS = 32,
    MAX_DEVICES = 256
};

/* Every device of every platform, with the GPUs first so that "opencl:0" is the best. */
struct device_list {
    size_t count;
    struct found {
        cl_platform_id platform;
        cl_device_id id;
    } devices[MAX_DEVICES];
};

#define POCL_REPEATS_READS "POCL_PREGION_VALUE_REMAT"
#define LISTED_DRIVERS "OCL_ICD_FILENAMES"

static pgpu_status load_runtime(const struct table **runtime)
{
    static struct library library = LIBRARY_INITIALIZER;
    const struct library_search search = {
        .api = &opencl_api,
        .title = "the OpenCL loader",
        .setting = "POLYGPU_OPENCL_LIBRARY",
        .names = OS_CHOOSE(PGPU_LIST("libOpenCL.so.1", "libOpenCL.so"), PGPU_LIST("OpenCL.dll")),
        .folders =
            OS_CHOOSE(PGPU_LIST("$CONDA_PREFIX/lib", "/usr/local/cuda/lib64", "/opt/rocm/lib"),
                      PGPU_LIST("$CONDA_PREFIX/Library/bin")),
        .remedy =
            OS_CHOOSE("install one (Debian's ocl-icd-libopencl1, with pocl-opencl-icd for the CPU)",
                      "install your GPU's driver"),
        .vet = table_require_symbols,
    };
    return library_load(&library, &search, runtime);
}

static void note_broken(const struct table *runtime, cl_platform_id platform, int result,
                        struct text *notes)
{
    char name[128] = "";
    TABLE_CALL(runtime, clGetPlatformInfo, platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    text_separate(notes, "\n");
    text_append(notes, "the platform '%s' was left out: clGetDeviceIDs failed with ", name);
    api_name_result(runtime->api, result, notes);
}

static int add_devices(const struct table *runtime, cl_platform_id platform, cl_device_type type,
                       struct device_list *device_list)
{
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    int result = TABLE_CALL(runtime, clGetDeviceIDs, platform, type, MAX_DEVICES, ids, &count);
    for (cl_uint i = 0; result == 0 && i < count && device_list->count < MAX_DEVICES; i++) {
        /* A simulator may claim to be of every type. */
        size_t same = 0;
        while (same < device_list->count && device_list->devices[same].id != ids[i])
            same++;
        if (same == device_list->count)
            device_list->devices[device_list->count++] = (struct found){platform, ids[i]};
    }
    return result == CL_DEVICE_NOT_FOUND ? 0 : result;
}

/* PoCL hides its devices, with no error, when it cannot make the folder for its kernels. */
static void explain_empty_pocl(const struct table *runtime, cl_platform_id platform,
                               struct text *reasons)
{
    static const char *const places[][2] = {{"POCL_CACHE_DIR", ""},
                                            {"XDG_CACHE_HOME", "/pocl/kcache"},
                                            {"HOME", "/.cache/pocl/kcache"}};
    char name[128] = "";
    size_t place = 0;
    while (place < COUNT(places) && !os_getenv(places[place][0]))
        place++;
    TABLE_CALL(runtime, clGetPlatformInfo, platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    if (place == COUNT(places) || !string_starts_with(name, POCL_PLATFORM))
        return;
    struct text folder = {0};
    text_append(&folder, "%s%s", os_getenv(places[place][0]), places[place][1]);
    const int error = os_folder_check_writable(text_string(&folder));
    text_separate(reasons, "\n");
    text_append(reasons,
                "PoCL has no device unless it can write to its cache, which %s puts at %s%s%s; set "
                "POCL_CACHE_DIR to a folder that it can write to",
                places[place][0], text_string(&folder), error ? ": " : "",
                error ? strerror(error) : "");
    text_free(&folder);
}

static bool has_platform(const struct device_list *device_list, cl_platform_id platform)
{
    for (size_t i = 0; i < device_list->count; i++)
        if (device_list->devices[i].platform == platform)
            return true;
    return false;
}

/* Lists the devices of all platforms. Appends why any platform was left out to `notes`, if
 * given. */
static pgpu_status list_devices(const struct table *runtime, struct device_list *device_list,
                                struct text *notes)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    device_list->count = 0;
    int result = TABLE_CALL(runtime, clGetPlatformIDs, MAX_PLATFORMS, platforms, &count);
    if (result == CL_PLATFORM_NOT_FOUND_KHR || (result == 0 && count == 0))
        return FAIL(PGPU_NO_DEVICE,
                    "the OpenCL loader finds no platform in %s; install your GPU's OpenCL driver, "
                    "or PoCL (pocl-opencl-icd) for the CPU",
                    os_getenv("OCL_ICD_VENDORS")
                        ? "OCL_ICD_VENDORS"
                        : OS_CHOOSE("/etc/OpenCL/vendors", "the registry"));
    TRY(table_check(runtime, clGetPlatformIDs_index, result));

    count = count < MAX_PLATFORMS ? count : MAX_PLATFORMS;
    for (cl_uint i = 0; i < count; i++)
        add_devices(runtime, platforms[i], CL_DEVICE_TYPE_GPU, device_list);
    for (cl_uint i = 0; i < count; i++) {
        result = add_devices(runtime, platforms[i], CL_DEVICE_TYPE_ALL, device_list);
        if (result != 0 && notes)
            note_broken(runtime, platforms[i], result, notes);
    }
    struct text reasons = {0};
    struct text *explained = device_list->count == 0 ? &reasons : notes;
    for (cl_uint i = 0; explained && i < count; i++)
        if (!has_platform(device_list, platforms[i]))
            explain_empty_pocl(runtime, platforms[i], explained);
    const pgpu_status status =
        device_list->count > 0
            ? PGPU_OK
            : FAIL(PGPU_NO_DEVICE, "none of the %u OpenCL platforms has a device%s%s", count,
                   reasons.size > 0 ? ": " : "", text_string(&reasons));
    text_free(&reasons);
    return status;
}

static pgpu_status find_device(const struct table *runtime, size_t index, struct found *found)
{
    struct device_list device_list;
    TRY(list_devices(runtime, &device_list, NULL));
    if (index >= device_list.count)
        return FAIL(PGPU_NO_DEVICE, "opencl:%zu has gone away", index);
    *found = device_list.devices[index];
    return PGPU_OK;
}

/* As Khronos's loader starts, it cuts its list of drivers short in the environment itself. A child
 * process, such as a search's worker, would then take another device for the same spec. */
static pgpu_status start_loader(const struct table *runtime, struct device_list *device_list,
                                struct text *notes)
{
    const char *listed = os_getenv(LISTED_DRIVERS);
    char *whole = listed ? string_copy(listed) : NULL;
    pgpu_status status =
        listed && !whole ? FAIL_HOST_MEMORY() : list_devices(runtime, device_list, notes);
    listed = os_getenv(LISTED_DRIVERS);
    if (whole && (!listed || strcmp(listed, whole) != 0) && !os_setenv(LISTED_DRIVERS, whole))
        status = FAIL_HOST_MEMORY();
    free(whole);
    return status;
}

pgpu_status opencl_connect(struct connection *connection, size_t *count, struct text *notes)
{
    /* Some platforms (PoCL) are not safe to start from two threads at once. */
    static os_mutex starting = OS_MUTEX_INITIALIZER;
    struct device_list device_list;
    device_list.count = 0;
    if (!connection->runtime)
        TRY(load_runtime(&connection->runtime));
    TRY(table_require_symbols(connection->runtime));
    os_lock(&starting);
    const pgpu_status status = start_loader(connection->runtime, &device_list, notes);
    os_unlock(&starting);
    *count = device_list.count;
    return status;
}

void opencl_describe_runtime(const struct connection *connection, struct backend_report *report)
{
    /* The ICD loader has no version of its own, so report that of the first device's platform. */
    const struct table *runtime = connection->runtime;
    struct found found;
    char version[256] = "";
    error_mute();
    if (table_require_symbols(runtime) == PGPU_OK && find_device(runtime, 0, &found) == PGPU_OK)
        TABLE_CALL(runtime, clGetPlatformInfo, found.platform, CL_PLATFORM_VERSION,
                   sizeof version - 1, version, NULL);
    error_unmute();
    text_append(&report->version, "%s", version);
}

bool opencl_is_at_least(const pgpu_device *device, const char *version)
{
    char own[256] = "";
    OPENCL_CALL(device, clGetDeviceInfo, state_of(device)->id, CL_DEVICE_VERSION, sizeof own - 1,
                own, NULL);
    return strcmp(own, version) >= 0;
}

/* A loader has the functions of OpenCL 2 even where the driver behind it has not. Only fine-grained
 * sharing lets the host use memory without mapping it. */
static pgpu_status read_later_features(const struct table *runtime, cl_device_id id,
                                       const char *extensions, pgpu_device_info *info)
{
    char *version = NULL;
    char *languages = NULL;
    cl_bitfield sharing = 0;
    pgpu_status status = PGPU_OK;
    READ_STRING(status, runtime, &version, clGetDeviceInfo, id, CL_DEVICE_VERSION);
    if (status == PGPU_OK && strcmp(version, "OpenCL 2") >= 0) {
        if (runtime->entries[clSVMAlloc_index] && runtime->entries[clSVMFree_index])
            TABLE_CALL(runtime, clGetDeviceInfo, id, OPENCL_DEVICE_SVM, sizeof sharing, &sharing,
                       NULL);
        if (runtime->entries[clCreateCommandQueueWithProperties_index] &&
            strstr(extensions, "cl_khr_priority_hints"))
            info->features |= PGPU_FEATURE_PRIORITIES;
        if (runtime->entries[clCreateProgramWithIL_index] && strcmp(version, "OpenCL 2.1") >= 0 &&
            TABLE_CALL(runtime, clGetDeviceInfo, id, OPENCL_DEVICE_IL_VERSION, 0, NULL,
                       &(size_t){0}) == 0)
            READ_STRING(status, runtime, &languages, clGetDeviceInfo, id, OPENCL_DEVICE_IL_VERSION);
    }
    info->features |= sharing & OPENCL_DEVICE_FINE_GRAIN ? PGPU_FEATURE_MANAGED : 0;
    info->features |= languages && strstr(languages, "SPIR-V_") ? PGPU_FEATURE_SPIRV : 0;
    free(version);
    free(languages);
    return status;
}

static pgpu_status read_strings(const struct table *runtime, struct found found,
                                pgpu_device_info *info)
{
    char *name = NULL;
    char *language = NULL;
    char *extensions = NULL;
    pgpu_status status = TABLE_TRY(runtime, clGetPlatformInfo, found.platform, CL_PLATFORM_NAME,
                                   sizeof info->platform - 1, info->platform, NULL);
    READ_STRING(status, runtime, &name, clGetDeviceInfo, found.id, CL_DEVICE_NAME);
    READ_STRING(status, runtime, &language, clGetDeviceInfo, found.id, CL_DEVICE_OPENCL_C_VERSION);
    READ_STRING(status, runtime, &extensions, clGetDeviceInfo, found.id, CL_DEVICE_EXTENSIONS);
    if (status == PGPU_OK) {
        (void)snprintf(info->name, sizeof info->name, "%s", name);
        (void)snprintf(info->architecture, sizeof "OpenCL C 1.2", "%s", language);
        info->features |= strstr(extensions, "cl_khr_fp64") ? PGPU_FEATURE_F64 : 0;
        info->features |= strstr(extensions, "cl_khr_fp16") ? PGPU_FEATURE_F16 : 0;
        status = read_later_features(runtime, found.id, extensions, info);
    }
    free(name);
    free(language);
    free(extensions);
    return status;
}

static pgpu_status read_limits(const struct table *runtime, cl_device_id id, pgpu_device_info *info)
{
    int64_t type = 0;
    int64_t images = 0;
    int64_t alignment_bits = 0;
    const struct {
        cl_uint what;
        size_t size;
        int64_t *figure;
    } wanted[] = {
        {CL_DEVICE_TYPE, sizeof(cl_device_type), &type},
        {CL_DEVICE_IMAGE_SUPPORT, sizeof(cl_bool), &images},
        {CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof(cl_uint), &alignment_bits},
        {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), &info->memory_bytes},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), &info->max_buffer_bytes},
        {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &info->compute_units},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t), &info->max_threads_per_block},
        {CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong), &info->max_shared_bytes},
        {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof(cl_ulong), &info->max_constant_bytes},
        {CL_DEVICE_IMAGE2D_MAX_WIDTH, sizeof(size_t), &info->max_texture[0][0]},
        {CL_DEVICE_IMAGE2D_MAX_WIDTH, sizeof(size_t), &info->max_texture[1][0]},
        {CL_DEVICE_IMAGE2D_MAX_HEIGHT, sizeof(size_t), &info->max_texture[1][1]},
        {CL_DEVICE_IMAGE3D_MAX_WIDTH, sizeof(size_t), &info->max_texture[2][0]},
        {CL_DEVICE_IMAGE3D_MAX_HEIGHT, sizeof(size_t), &info->max_texture[2][1]},
        {CL_DEVICE_IMAGE3D_MAX_DEPTH, sizeof(size_t), &info->max_texture[2][2]},
    };
    for (size_t i = 0; i < COUNT(wanted); i++) {
        union {
            uint64_t wide;
            uint32_t narrow;
        } value = {0};
        TRY(TABLE_TRY(runtime, clGetDeviceInfo, id, wanted[i].what, wanted[i].size, &value, NULL));
        *wanted[i].figure =
            wanted[i].size == sizeof value.narrow ? value.narrow : (int64_t)value.wide;
    }

    size_t blocks[16] = {0};
    TRY(TABLE_TRY(runtime, clGetDeviceInfo, id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof blocks,
                  blocks, NULL));
    for (size_t axis = 0; axis < 3; axis++) {
        info->max_block[axis] = (int64_t)blocks[axis];
        info->max_grid[axis] = INT32_MAX;
    }
    info->features |=
        (type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU) ? PGPU_FEATURE_GPU : 0;
    info->features |= images ? PGPU_FEATURE_TEXTURES : 0;
    if (!images)
        memset(info->max_texture, 0, sizeof info->max_texture);
    info->view_alignment = alignment_bits >= 8 ? alignment_bits / 8 : 1;
    info->max_threads_per_axis = INT64_MAX;
    info->warp_size = PGPU_UNKNOWN;
    info->max_threads_per_unit = PGPU_UNKNOWN;
    return PGPU_OK;
}

pgpu_status opencl_describe_device(const struct connection *connection, size_t index,
                                   pgpu_device_info *info)
{
    struct found found;
    TRY(find_device(connection->runtime, index, &found));
    TRY(read_strings(connection->runtime, found, info));
    if (strcmp(info->architecture, "OpenCL C 1.2") < 0)
        return FAIL(PGPU_UNSUPPORTED, "%s has %s, and polygpu needs OpenCL C 1.2", info->name,
                    info->architecture);

    return read_limits(connection->runtime, found.id, info);
}

pgpu_status opencl_find_in_context(const struct connection *connection, void *id, size_t *index)
{
    cl_device_id ids[MAX_DEVICES];
    size_t size = 0;
    struct device_list device_list;
    TRY(TABLE_TRY(connection->runtime, clGetContextInfo, connection->foreign_context,
                  CL_CONTEXT_DEVICES, sizeof ids, ids, &size));
    TRY(list_devices(connection->runtime, &device_list, NULL));
    for (size_t i = 0; i < size / sizeof(cl_device_id); i++)
        for (*index = 0; *index < device_list.count; ++*index)
            if (device_list.devices[*index].id == ids[i] && (!id || id == ids[i]))
                return PGPU_OK;
    return FAIL(PGPU_BAD_ARGUMENT, "the context does not have that device, or only a part of it");
}

bool opencl_find_bus(const pgpu_device *device, char *bus, size_t capacity)
{
    cl_uint parts[4];
    return OPENCL_CALL(device, clGetDeviceInfo, state_of(device)->id, OPENCL_DEVICE_BUS,
                       sizeof parts, parts, NULL) == 0 &&
           snprintf(bus, capacity, "%04X:%02X:%02X.%X", parts[0], parts[1], parts[2], parts[3]) > 0;
}

pgpu_status opencl_open(pgpu_device *device, size_t index)
{
    struct opencl_device *state = device->native;
    struct found found;
    os_mutex_init(&state->reports.mutex);
    os_mutex_init(&state->watch.mutex);
    state->is_pocl = string_starts_with(device->info.platform, POCL_PLATFORM);
    /* Otherwise PoCL 7.1 repeats a read after a barrier, when another thread may have written. It
     * takes this from nowhere but the environment, where it also sets variables of its own. */
    if (state->is_pocl && !os_getenv(POCL_REPEATS_READS) && !os_setenv(POCL_REPEATS_READS, "0"))
        return FAIL_HOST_MEMORY();
    TRY(find_device(device->connection.runtime, index, &found));
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)found.platform, 0};
    device->native_id = state->id = found.id;
    state->context = device->connection.foreign_context;
    if (!state->context)
        TRY(OPENCL_TRY(device, clCreateContext, &state->context, properties, 1, &state->id, NULL,
                       NULL));
    device->native_context = state->context;
    return PGPU_OK;
}

void opencl_close(pgpu_device *device)
{
    opencl_end_reports(device);
    opencl_end_watch(device);
    if (state_of(device)->context && !device->connection.foreign_context)
        OPENCL_CALL(device, clReleaseContext, state_of(device)->context);
}

static const struct vtable vtable =
    BACKEND_VTABLE(opencl, struct opencl_device, SLOT(opencl, find_in_context), SLOT(opencl, reach),
                   SLOT(opencl, export_code), SLOT(opencl, binding_destroy),
                   SLOT(opencl, launch_destroy), SLOT(opencl, kernel_create_native));

const struct backend opencl_backend = {
    .name = "opencl",
    .languages = {PGPU_LANGUAGE_OPENCL, PGPU_LANGUAGE_PORTABLE},
    .dlpack_device = DL_OPENCL,
    .header_form = SOURCE_MARKED,
    .times_every_command = true,
    .translator = &spirv_backend,
    .vtable = &vtable,
};

bool opencl_has_driver_up_to(const pgpu_device *device, const char *platform, long last)
{
    char version[256] = "";
    if (!string_starts_with(device->info.platform, platform))
        return false;
    OPENCL_CALL(device, clGetDeviceInfo, state_of(device)->id, CL_DRIVER_VERSION,
                sizeof version - 1, version, NULL);
    return strtol(version, NULL, 10) <= last;
}
