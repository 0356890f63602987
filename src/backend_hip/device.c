/* The HIP backend: devices, which a thread selects by number where CUDA has contexts. */
#include <stdio.h>
#include <string.h>

#include "backend_hip/hip_backend.h"

static pgpu_status describe_device(const struct table *runtime, int index, pgpu_device_info *info)
{
    struct hip_properties found = {0};
    TRY(TABLE_TRY(runtime, hipGetDeviceProperties, &found, index));
    (void)snprintf(info->name, sizeof info->name, "%.255s", found.name);
    (void)snprintf(info->platform, sizeof info->platform, "AMD HIP");
    (void)snprintf(info->architecture, sizeof info->architecture, "%.127s", found.architecture);
    info->features = PGPU_FEATURE_F16 | (found.has_managed_memory ? PGPU_FEATURE_MANAGED : 0) |
                     (found.has_cooperative_launch ? PGPU_FEATURE_COOPERATIVE : 0);
    info->memory_bytes = (int64_t)found.memory_bytes;
    info->compute_units = found.compute_units;
    info->warp_size = found.warp_size;
    info->max_threads_per_block = found.max_threads;
    info->max_threads_per_unit = found.max_threads_per_unit;
    info->max_threads_per_axis = UINT32_MAX;
    info->max_shared_bytes = (int64_t)found.shared_bytes;
    info->max_constant_bytes = (int64_t)found.constant_bytes;

    /* The MI300 family has none, whatever limits its runtime reports. */
    const bool units =
        found.max_texture_1d > 0 && !hip_is_known_to_lack_textures(info->architecture);
    info->features |= units ? PGPU_FEATURE_TEXTURES : 0;
    const int *limits[] = {&found.max_texture_1d, found.max_texture_2d, found.max_texture_3d};
    for (size_t axis = 0; axis < 3; axis++) {
        info->max_block[axis] = found.max_block[axis];
        info->max_grid[axis] = found.max_grid[axis];
        /* With no texture units, the limit is what a float coordinate can address. */
        for (size_t rank = axis; rank < 3; rank++)
            info->max_texture[rank][axis] = units ? limits[rank][axis] : 1 << 24;
    }
    return PGPU_OK;
}

static pgpu_status open_device(struct cuhip_device *device, int index)
{
    device->handle = index;
    return PGPU_OK;
}

static int select_device(const struct cuhip_device *device, int *previous)
{
    int result = TABLE_CALL(device->runtime, hipGetDevice, previous);
    if (result != 0 || *previous == device->handle)
        return result;
    return TABLE_CALL(device->runtime, hipSetDevice, device->handle);
}

/* HIP keeps a failure as the thread's last error. Clear it, or the application would mistake the
 * failure for its own. ROCm 6.3 also keeps "not ready", until the next call. hipSetDevice clears
 * that one, since on a runtime that does not keep it, hipGetLastError would take the application's
 * own error. */
static void restore_device(const struct cuhip_device *device, int previous, int result)
{
    if (result != 0 && result != CUHIP_NOT_READY)
        TABLE_CALL(device->runtime, hipGetLastError, NULL);
    if (previous != device->handle || result == CUHIP_NOT_READY)
        TABLE_CALL(device->runtime, hipSetDevice, previous);
}

static pgpu_status copy_3d(const struct cuhip_copy_2d *slice, const pgpu_texture *texture,
                           pgpu_stream *stream)
{
    struct hip_copy_3d copy = CUHIP_COPY_3D(slice, texture->extent[2]);
    /* HIP counts the layers of a 1D array as its height, where CUDA counts them as its depth. */
    if (texture->layout == TEXTURE_LAYERED && texture->dimensions == 1) {
        copy.height = copy.depth;
        copy.depth = 1;
    }
    return CUHIP_TRY(stream->device, hipDrvMemcpy3DAsync, &copy, stream->native.pointer);
}

/* HIP silently applies the first axis's address mode to every axis, so mixed modes are emulated. */
static const char *missing_texture_feature(const pgpu_texture *texture)
{
    const char *architecture = texture->device->info.architecture;
    if (!(texture->device->info.features & PGPU_FEATURE_TEXTURES))
        return "texture units";
    if (texture_modes(texture) & TEXTURE_MIXED)
        return "another address mode on each axis";
    if (texture->options.filter != PGPU_FILTER_LINEAR ||
        !string_starts_with(architecture, "gfx90a"))
        return NULL;
    if (texture->layout == TEXTURE_LAYERED)
        return "a linear filter on layers";
    return texture->dimensions == 3 ? "a linear filter in 3D" : NULL;
}

static pgpu_status limit_texture(const pgpu_texture *texture, struct texture_limits *limits)
{
    const pgpu_device *device = texture->device;
    struct hip_properties found = {0};
    if (texture->layout == TEXTURE_PLAIN)
        return PGPU_OK;
    /* ROCm's layered surface functions take the layer for a level of detail. */
    if (texture_is_writable(texture))
        return FAIL(PGPU_UNSUPPORTED, "%s has no writable layered textures", device->info.spec);
    TRY(TABLE_TRY(device->connection.runtime, hipGetDeviceProperties, &found,
                  (int)device->info.index));
    /* On Windows, the runtime states this limit in bytes, for texels of 16. */
    if (texture->layout == TEXTURE_IN_PLACE && OS_IS_WINDOWS &&
        found.max_linear >= device->info.memory_bytes / 16)
        found.max_linear = (int)(device->info.memory_bytes / 16 - 1);
    if (texture->layout == TEXTURE_IN_PLACE)
        *limits =
            (struct texture_limits){{found.max_linear, 1, 1}, (int64_t)found.texture_alignment};
    else if (texture->dimensions == 1)
        *limits = (struct texture_limits){{found.max_layered_1d[0], 1, found.max_layered_1d[1]}, 1};
    else
        *limits = (struct texture_limits){
            {found.max_layered_2d[0], found.max_layered_2d[1], found.max_layered_2d[2]}, 1};
    return PGPU_OK;
}

static pgpu_status owns_stream(const pgpu_stream *stream, bool *owned)
{
    int device = -1;
    const int result =
        CUHIP_CALL(stream->device, hipStreamGetDevice, stream->native.pointer, &device);
    /* HIP reports an unknown stream handle as a destroyed context. */
    if (result != CUHIP_CONTEXT_DESTROYED)
        TRY(table_check(calls_of(stream->device), hipStreamGetDevice_index, result));
    *owned = device == stream->device->info.index;
    return PGPU_OK;
}

static pgpu_status gate(pgpu_stream *stream, cuhip_address word, uint32_t number)
{
    return CUHIP_TRY(stream->device, hipStreamWaitValue32, stream->native.pointer, word, number,
                     CUHIP_WAIT_AT_LEAST, UINT32_MAX);
}

static const struct vendor amd = {
    .compiler_name = "hiprtc",
    .events_need_streams = true,
    .first_with_graphs = 60200000,
    .first_with_texture_offsets = 60100000,
    .array_memory = HIP_MEMORY_ARRAY,
    .load_runtime = hip_load_runtime,
    .start = hip_start,
    .name_version = hip_name_version,
    .compiler_library = &hip_compiler_library,
    .plan_compiler_search = hip_plan_compiler_search,
    .add_toolkit_folders = hip_add_toolkit_folders,
    .compiler_settings = PGPU_LIST("HIPRTC_COMPILE_OPTIONS_APPEND", "HIPRTC_LINK_OPTIONS_APPEND",
                                   "CPATH", "CPLUS_INCLUDE_PATH"),
    .list_targets = hip_list_targets,
    .describe_device = describe_device,
    .open = open_device,
    .enter = select_device,
    .leave = restore_device,
    .compile = hip_compile,
    .full_compiler = &hip_clang,
    .read_code = hip_read_code,
    .missing_texture_feature = missing_texture_feature,
    .limit_texture = limit_texture,
    .owns_stream = owns_stream,
    .gate_function = hipStreamWaitValue32_index,
    .gate = gate,
    .copy_3d = copy_3d,
};

/* Code runs only on its exact GPU, and only if each feature that the target names is set alike. */
static int rank_target(const char *target, const char *architecture)
{
    const size_t length = strcspn(target, ":");
    int rank = length == strcspn(architecture, ":") && strncmp(target, architecture, length) == 0;
    for (const char *feature = target + length; rank > 0 && *feature;) {
        char own[32];
        const size_t size = 1 + strcspn(feature + 1, ":");
        (void)snprintf(own, sizeof own, "%.*s", (int)size, feature);
        rank = strstr(architecture, own) ? rank + 1 : 0;
        feature += size;
    }
    return rank;
}

const struct backend hip_backend = {
    .name = "hip",
    .languages = {PGPU_LANGUAGE_HIP, PGPU_LANGUAGE_PORTABLE, PGPU_LANGUAGE_CUDA},
    .target_prefix = "gfx",
    .dlpack_device = DL_ROCM,
    .header_form = SOURCE_MARKED,
    .finds_system_headers = true,
    .has_addresses = true,
    .rank_target = rank_target,
    .vtable = &cuhip_vtable,
    .details = &amd,
};
