/* The CUDA backend: devices and their primary contexts. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend_cuda/cuda_backend.h"
#include "base/magic.h"
#include "base/ptx.h"

enum {
    DEFAULT_SHARED_LIMIT = 48 << 10
};

static void name_version(int version, struct text *text)
{
    text_append(text, "CUDA %d.%d", version / 1000, version % 1000 / 10);
}

static pgpu_status describe_device(const struct table *runtime, int index, pgpu_device_info *info)
{
    int64_t major = 0;
    int64_t minor = 0;
    int64_t cooperates = 0;
    int64_t manages = 0;
    const struct {
        int attribute;
        int64_t *figure;
    } wanted[] = {
        {CUDA_CAPABILITY_MAJOR, &major},
        {CUDA_CAPABILITY_MINOR, &minor},
        {CUDA_COOPERATIVE_LAUNCH, &cooperates},
        {CUDA_MANAGED_MEMORY, &manages},
        {CUDA_MULTIPROCESSORS, &info->compute_units},
        {CUDA_WARP_SIZE, &info->warp_size},
        {CUDA_MAX_THREADS_PER_BLOCK, &info->max_threads_per_block},
        {CUDA_MAX_THREADS_PER_MULTIPROCESSOR, &info->max_threads_per_unit},
        {CUDA_MAX_BLOCK_X, &info->max_block[0]},
        {CUDA_MAX_BLOCK_Y, &info->max_block[1]},
        {CUDA_MAX_BLOCK_Z, &info->max_block[2]},
        {CUDA_MAX_GRID_X, &info->max_grid[0]},
        {CUDA_MAX_GRID_Y, &info->max_grid[1]},
        {CUDA_MAX_GRID_Z, &info->max_grid[2]},
        {CUDA_MAX_SHARED_OPT_IN, &info->max_shared_bytes},
        {CUDA_MAX_CONSTANT, &info->max_constant_bytes},
        {CUDA_MAX_TEXTURE_1D_X, &info->max_texture[0][0]},
        {CUDA_MAX_TEXTURE_2D_X, &info->max_texture[1][0]},
        {CUDA_MAX_TEXTURE_2D_Y, &info->max_texture[1][1]},
        {CUDA_MAX_TEXTURE_3D_X, &info->max_texture[2][0]},
        {CUDA_MAX_TEXTURE_3D_Y, &info->max_texture[2][1]},
        {CUDA_MAX_TEXTURE_3D_Z, &info->max_texture[2][2]},
    };
    int device = 0;
    size_t memory = 0;
    TRY(TABLE_TRY(runtime, cuDeviceGet, &device, index));
    TRY(TABLE_TRY(runtime, cuDeviceGetName, info->name, (int)sizeof info->name - 1, device));
    TRY(TABLE_TRY(runtime, cuDeviceTotalMem, &memory, device));
    for (size_t i = 0; i < COUNT(wanted); i++) {
        int value = 0;
        TRY(TABLE_TRY(runtime, cuDeviceGetAttribute, &value, wanted[i].attribute, device));
        *wanted[i].figure = value;
    }

    int capability = (int)(major * 10 + minor);
    (void)snprintf(info->platform, sizeof info->platform, "NVIDIA CUDA");
    (void)snprintf(info->architecture, sizeof info->architecture, "sm_%d", capability);
    info->features = PGPU_FEATURE_TEXTURES | PGPU_FEATURE_ADDRESS_PER_AXIS |
                     (manages ? PGPU_FEATURE_MANAGED : 0) |
                     (capability >= 53 ? PGPU_FEATURE_F16 : 0) |
                     (cooperates ? PGPU_FEATURE_COOPERATIVE : 0) |
                     (capability >= 90 ? PGPU_FEATURE_CLUSTERS | PGPU_FEATURE_TENSOR_MAPS : 0);
    info->memory_bytes = (int64_t)memory;
    info->max_threads_per_axis = INT64_MAX;
    if (info->max_shared_bytes <= 0) /* an older GPU, with no opt-in limit */
        info->max_shared_bytes = DEFAULT_SHARED_LIMIT;
    return PGPU_OK;
}

static pgpu_status retain_context(struct cuhip_device *device, int index)
{
    cuda_context context = NULL;
    TRY(TABLE_TRY(device->runtime, cuDeviceGet, &device->handle, index));
    TRY(TABLE_TRY(device->runtime, cuDevicePrimaryCtxRetain, &context, device->handle));
    device->context = context;
    return PGPU_OK;
}

static void release_context(struct cuhip_device *device)
{
    precompiled_trim();
    if (device->context)
        TABLE_CALL(device->runtime, cuDevicePrimaryCtxRelease, device->handle);
}

/* Pushes the context only if it is not current. cuCtxGetCurrent costs a quarter of a push and a
 * pop, and an application that uses CUDA itself has the context current already. */
static int push_context(const struct cuhip_device *device, int *pushed)
{
    cuda_context current = NULL;
    *pushed =
        TABLE_CALL(device->runtime, cuCtxGetCurrent, &current) != 0 || current != device->context;
    return *pushed ? TABLE_CALL(device->runtime, cuCtxPushCurrent, device->context) : 0;
}

static void pop_context(const struct cuhip_device *device, int pushed, int result)
{
    cuda_context popped;
    (void)result;
    if (pushed)
        TABLE_CALL(device->runtime, cuCtxPopCurrent, &popped);
}

static pgpu_status allow_shared(pgpu_kernel *kernel, uint64_t bytes)
{
    const pgpu_device *device = kernel->program->device;
    int64_t fixed = kernel->compiled->properties.shared_bytes;
    if (fixed + (int64_t)bytes <= DEFAULT_SHARED_LIMIT)
        return PGPU_OK;
    /* Opt in to the maximum: that costs nothing, and never lowers another launch's limit. */
    return CUHIP_TRY(device, cuFuncSetAttribute, kernel->native.pointer,
                     CUDA_FUNCTION_MAX_DYNAMIC_SHARED,
                     (int)(device->info.max_shared_bytes - fixed));
}

static bool counts_clusters(const pgpu_artifact *artifact, const struct compiled_kernel *kernel)
{
    if (!ptx_target(artifact->code))
        return cubin_counts_clusters(artifact, kernel);
    for (const char *name = artifact->code; (name = ptx_next_kernel(name));)
        if (ptx_name_length(name) == strlen(kernel->lowered) &&
            string_starts_with(name, kernel->lowered))
            return ptx_find_directive(name, ".blocksareclusters") != NULL;
    return false;
}

/* The driver is asked only about code that may have clusters, so other kernels cost no more calls.
 */
static pgpu_status describe_cluster(pgpu_kernel *kernel)
{
    const pgpu_artifact *artifact = &kernel->program->artifact;
    const bool may_have =
        string_starts_with(artifact->code, ELF_MAGIC)
            ? cubin_may_require_cluster(artifact, kernel->compiled)
            : string_starts_with(artifact->code, FATBIN_MAGIC) || strstr(artifact->code, "cluster");
    for (int axis = 0; may_have && axis < 3; axis++) {
        int extent = 0;
        TRY(CUHIP_TRY(kernel->program->device, cuFuncGetAttribute, &extent,
                      CUDA_FUNCTION_CLUSTER_X + axis, kernel->native.pointer));
        kernel->native_cluster[axis] = (size_t)extent;
    }
    if (kernel->native_cluster[0] > 0)
        kernel->native_counts_clusters = counts_clusters(artifact, kernel->compiled);
    return PGPU_OK;
}

static pgpu_status copy_3d(const struct cuhip_copy_2d *slice, const pgpu_texture *texture,
                           pgpu_stream *stream)
{
    const struct cuda_copy_3d copy = CUHIP_COPY_3D(slice, texture->extent[2]);
    return CUHIP_TRY(stream->device, cuMemcpy3DAsync, &copy, stream->native.pointer);
}

static pgpu_status limit_texture(const pgpu_texture *texture, struct texture_limits *limits)
{
    /* For each count of dimensions, the attributes of x, y, z and the alignment. */
    static const int attributes[][3][4] = {
        [TEXTURE_PLAIN] = {{CUDA_MAX_SURFACE_1D_X},
                           {CUDA_MAX_SURFACE_2D_X, CUDA_MAX_SURFACE_2D_Y},
                           {CUDA_MAX_SURFACE_3D_X, CUDA_MAX_SURFACE_3D_Y, CUDA_MAX_SURFACE_3D_Z}},
        [TEXTURE_LAYERED] = {{CUDA_MAX_LAYERED_1D_X, 0, CUDA_MAX_LAYERS_1D},
                             {CUDA_MAX_LAYERED_2D_X, CUDA_MAX_LAYERED_2D_Y, CUDA_MAX_LAYERS_2D}},
        [TEXTURE_IN_PLACE] = {{CUDA_MAX_LINEAR_X, 0, 0, CUDA_TEXTURE_ALIGNMENT}}};
    const struct cuhip_device *state = texture->device->native;
    int64_t *figures[] = {&limits->extent[0], &limits->extent[1], &limits->extent[2],
                          &limits->alignment};
    for (size_t i = 0; i < COUNT(figures); i++) {
        const int attribute = attributes[texture->layout][texture->dimensions - 1][i];
        int value = 1;
        TRY(attribute
                ? TABLE_TRY(state->runtime, cuDeviceGetAttribute, &value, attribute, state->handle)
                : PGPU_OK);
        *figures[i] = value;
    }
    return PGPU_OK;
}

static pgpu_status owns_stream(const pgpu_stream *stream, bool *owned)
{
    const pgpu_device *device = stream->device;
    cuda_context context = NULL;
    TRY(CUHIP_TRY(device, cuStreamGetCtx, stream->native.pointer, &context));
    *owned = context == device->native_context;
    if (*owned || !CUHIP_HAS(device, cuStreamGetGreenCtx) || !CUHIP_HAS(device, cuStreamGetDevice))
        return PGPU_OK;
    /* A green context is a part of its device's primary context, but has a handle of its own. */
    cuda_green_context green = NULL;
    int owner = -1;
    TRY(CUHIP_TRY(device, cuStreamGetGreenCtx, stream->native.pointer, &green));
    TRY(green ? CUHIP_TRY(device, cuStreamGetDevice, stream->native.pointer, &owner) : PGPU_OK);
    *owned = owner == ((const struct cuhip_device *)device->native)->handle;
    return PGPU_OK;
}

static pgpu_status gate(pgpu_stream *stream, cuhip_address word, uint32_t number)
{
    return CUHIP_TRY(stream->device, cuStreamWaitValue32, stream->native.pointer, word, number,
                     CUHIP_WAIT_AT_LEAST);
}

static const struct vendor nvidia = {
    .compiler_name = "NVRTC",
    .counts_constants = true,
    .copies_rows_across = true,
    .captures_cooperative = true,
    .array_memory = CUDA_MEMORY_ARRAY,
    .load_runtime = cuda_load_runtime,
    .start = cuda_start,
    .name_version = name_version,
    .compiler_library = &cuda_compiler_library,
    .plan_compiler_search = cuda_plan_compiler_search,
    .add_toolkit_folders = cuda_add_toolkit_folders,
    .list_targets = cuda_list_targets,
    .describe_device = describe_device,
    .open = retain_context,
    .close = release_context,
    .enter = push_context,
    .leave = pop_context,
    .compile = cuda_compile,
    .full_compiler = &cuda_nvcc,
    .read_code = cuda_read_code,
    .allow_shared = allow_shared,
    .describe_cluster = describe_cluster,
    .limit_texture = limit_texture,
    .owns_stream = owns_stream,
    .gate_function = cuStreamWaitValue32_index,
    .gate = gate,
    .copy_3d = copy_3d,
};

/* A cubin runs on later GPUs of its own major version, and PTX on all later GPUs. Code for a target
 * such as sm_90a runs only on that exact architecture. */
static int rank_target(const char *target, const char *architecture)
{
    const bool binary = string_starts_with(target, "sm_");
    const long all_ptx = 100000;
    char *suffix;
    if (!binary && !string_starts_with(target, "compute_"))
        return 0;
    const long made_for = strtol(strchr(target, '_') + 1, &suffix, 10);
    const long own = strtol(architecture + strlen("sm_"), NULL, 10);
    if (made_for <= 0 || made_for > own || (binary && made_for / 10 != own / 10) ||
        (*suffix == 'a' && made_for != own))
        return 0;
    return (int)((binary ? all_ptx : 0) + 2 * made_for + (*suffix != '\0'));
}

static bool name_forward_target(const char *target, char *name, size_t capacity)
{
    const char *number = target + strlen("sm_");
    (void)snprintf(name, capacity, "compute_%s", number);
    return number[strspn(number, "0123456789")] == '\0';
}

const struct backend cuda_backend = {
    .name = "cuda",
    .languages = {PGPU_LANGUAGE_CUDA, PGPU_LANGUAGE_PORTABLE, PGPU_LANGUAGE_HIP},
    .target_prefix = "sm_",
    .dlpack_device = DL_CUDA,
    .header_form = SOURCE_PLAIN,
    .has_addresses = true,
    .rank_target = rank_target,
    .name_forward_target = name_forward_target,
    .vtable = &cuhip_vtable,
    .details = &nvidia,
};
