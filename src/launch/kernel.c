/* Kernels of a loaded program: their properties, block limits and occupancy. */
#include <inttypes.h>

#include "launch/launches.h"

pgpu_status pgpu_program_get_kernel(pgpu_program *program, const char *name, pgpu_kernel **kernel)
{
    REQUIRE_OUTPUT(kernel);
    REQUIRE(program);
    size_t index;
    TRY(artifact_find_kernel(&program->artifact, name, &index));
    retain(&program->references);
    *kernel = &program->kernels[index];
    return PGPU_OK;
}

void pgpu_kernel_release(pgpu_kernel *kernel)
{
    if (kernel)
        pgpu_program_release(kernel->program);
}

pgpu_status pgpu_compile_kernel(pgpu_device *device, const pgpu_compile_options *options,
                                pgpu_kernel **kernel)
{
    REQUIRE_OUTPUT(kernel);
    pgpu_program *program;
    TRY(pgpu_compile(device, options, &program));
    const pgpu_status status = pgpu_program_get_kernel(program, NULL, kernel);
    pgpu_program_release(program);
    return status;
}

const char *pgpu_program_kernel_name(const pgpu_program *program, size_t index)
{
    return program && index < program->artifact.kernel_count ? program->artifact.kernels[index].name
                                                             : NULL;
}

pgpu_program *pgpu_kernel_get_program(pgpu_kernel *kernel)
{
    return kernel ? kernel->program : NULL;
}

pgpu_status pgpu_kernel_get_properties(pgpu_kernel *kernel,
                                       const pgpu_kernel_properties **properties)
{
    REQUIRE_OUTPUT(properties);
    REQUIRE(kernel);
    pgpu_program *program = kernel->program;
    TRY(device_check(program->device));
    pgpu_status status = PGPU_OK;
    if (!kernel->described) {
        os_lock(&program->mutex);
        if (!kernel->described)
            status = BACKEND_TRY_OPTIONAL(program->device, kernel_describe, kernel);
        kernel->described = status == PGPU_OK;
        os_unlock(&program->mutex);
    }
    if (status == PGPU_OK)
        *properties = &kernel->compiled->properties;
    return status;
}

pgpu_status kernel_check_block(pgpu_kernel *kernel, uint64_t threads, uint64_t dynamic_bytes)
{
    const pgpu_device_info *info = &kernel->program->device->info;
    const pgpu_kernel_properties *properties;
    TRY(pgpu_kernel_get_properties(kernel, &properties));
    if (threads > (uint64_t)info->max_threads_per_block)
        return FAIL(PGPU_RESOURCE_LIMIT,
                    "a block of %" PRIu64 " threads is over the limit of %" PRId64 " on %s",
                    threads, info->max_threads_per_block, info->spec);
    if (properties->max_threads != PGPU_UNKNOWN && threads > (uint64_t)properties->max_threads)
        return FAIL(PGPU_RESOURCE_LIMIT,
                    "a block of %" PRIu64 " threads is over the kernel's own limit of %" PRId64,
                    threads, properties->max_threads);

    uint64_t fixed = properties->shared_bytes > 0 ? (uint64_t)properties->shared_bytes : 0;
    if (!range_fits(fixed, dynamic_bytes, (uint64_t)info->max_shared_bytes))
        return FAIL(PGPU_RESOURCE_LIMIT,
                    "%" PRIu64 " bytes of dynamic and %" PRIu64
                    " of static shared memory are over the limit of %" PRId64 " on %s",
                    dynamic_bytes, fixed, info->max_shared_bytes, info->spec);
    return PGPU_OK;
}

pgpu_status pgpu_kernel_occupancy(pgpu_kernel *kernel, uint32_t threads, uint64_t shared_bytes,
                                  double *occupancy)
{
    REQUIRE(kernel);
    REQUIRE(occupancy);
    *occupancy = PGPU_UNKNOWN;
    if (threads == 0)
        return FAIL(PGPU_BAD_ARGUMENT, "a block needs at least one thread");
    pgpu_device *device = kernel->program->device;
    int blocks = PGPU_UNKNOWN;
    TRY(kernel_check_block(kernel, threads, shared_bytes));
    TRY(BACKEND_TRY_OPTIONAL(device, kernel_occupancy, kernel, threads, shared_bytes, &blocks));
    if (blocks != PGPU_UNKNOWN) {
        /* A block takes up whole warps. */
        int64_t warp = device->info.warp_size;
        int64_t resident = blocks * ((threads + warp - 1) / warp) * warp;
        *occupancy = (double)resident / (double)device->info.max_threads_per_unit;
    }
    return PGPU_OK;
}

pgpu_status pgpu_kernel_suggest_block(pgpu_kernel *kernel, uint64_t shared_bytes, uint64_t *threads)
{
    REQUIRE(kernel);
    REQUIRE(threads);
    const pgpu_device_info *info = &kernel->program->device->info;
    const uint64_t *required = kernel->compiled->required_block;
    TRY(kernel_check_block(kernel, 1, shared_bytes));
    const int64_t own = kernel->compiled->properties.max_threads;
    const int64_t most =
        own > 0 && own < info->max_threads_per_block ? own : info->max_threads_per_block;
    const int64_t usual = 256;
    *threads = required[0] ? required[0] * required[1] * required[2]
                           : (uint64_t)(most < usual ? most : usual);
    if (required[0] || !(info->features & PGPU_FEATURE_OCCUPANCY))
        return PGPU_OK;
    double best = 0;
    for (int64_t block = most - most % info->warp_size; block > 0 && best < 1;
         block -= info->warp_size) {
        double occupancy;
        TRY(pgpu_kernel_occupancy(kernel, (uint32_t)block, shared_bytes, &occupancy));
        *threads = occupancy > best ? (uint64_t)block : *threads;
        best = occupancy > best ? occupancy : best;
    }
    return PGPU_OK;
}

pgpu_status pgpu_kernel_get_native(pgpu_kernel *kernel, void **native)
{
    REQUIRE_OUTPUT(native);
    REQUIRE(kernel);
    pgpu_program *program = kernel->program;
    TRY(device_check(program->device));
    os_lock(&program->mutex);
    const pgpu_status status = kernel->native.pointer
                                   ? PGPU_OK
                                   : BACKEND_TRY(program->device, kernel_create_native, kernel);
    *native = kernel->native.pointer;
    os_unlock(&program->mutex);
    return status;
}
