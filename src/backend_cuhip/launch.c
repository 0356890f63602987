/* Binding arguments and launching kernels on CUDA and HIP. */
#include "backend_cuhip/cuhip.h"

pgpu_status cuhip_ready_argument_list(struct binding *const *bindings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct binding *binding = bindings[i];
        if (binding->buffer)
            binding->native.address = binding->buffer->native.address + binding->buffer->start;
    }
    return PGPU_OK;
}

pgpu_status cuhip_allow_shared(pgpu_kernel *kernel, uint64_t bytes)
{
    const struct vendor *vendor = vendor_of(&kernel->program->device->connection);
    return vendor->allow_shared ? vendor->allow_shared(kernel, bytes) : PGPU_OK;
}

pgpu_status cuhip_kernel_occupancy(pgpu_kernel *kernel, uint32_t threads, uint64_t shared_bytes,
                                   int *blocks)
{
    const pgpu_device *device = kernel->program->device;
    if (!(device->info.features & PGPU_FEATURE_OCCUPANCY))
        return PGPU_OK;
    TRY(cuhip_allow_shared(kernel, shared_bytes));
    return CUHIP_TRY(device, cuOccupancyMaxActiveBlocksPerMultiprocessor, blocks,
                     kernel->native.pointer, (int)threads, shared_bytes);
}

static pgpu_status bind_image(pgpu_launch *launch, size_t index)
{
    const pgpu_program *program = launch->kernel->program;
    const struct compiled_kernel *kernel = launch->kernel->compiled;
    const struct binding *image = launch->bindings[index];
    uint64_t *object;
    if (image->kind == PGPU_ARGUMENT_SURFACE && program->artifact.takes_tagged_textures &&
        kernel->checked && kernel->parameters[index].kind == PARAMETER_VALUE_OR_TEXTURE)
        return FAIL(PGPU_BAD_ARGUMENT, "it is given as a surface, but its parameter is not one");
    TRY(cuhip_find_object(program, image, &object));
    launch->native_values[index] = object;
    return PGPU_OK;
}

pgpu_status cuhip_launch_bind(pgpu_launch *launch)
{
    for (size_t i = 0; i < launch->count; i++) {
        struct binding *binding = launch->bindings[i];
        if (!binding)
            return FAIL(PGPU_FILE_ERROR, "its stored parameters are those of an OpenCL kernel");
        if (binding->buffer && launch->kernel->compiled->checked)
            TRY(binding_check_alignment(binding, binding->native.address,
                                        &launch->kernel->compiled->parameters[i]));
        launch->native_values[i] =
            binding->kind == PGPU_ARGUMENT_VALUE || binding->kind == PGPU_ARGUMENT_TENSOR_MAP
                ? (void *)binding->bytes
                : &binding->native;
        if (binding->kind == PGPU_ARGUMENT_TENSOR_MAP && launch->kernel->compiled->checked &&
            launch->kernel->compiled->parameters[i].kind != PARAMETER_VALUE)
            launch->native_values[i] = &binding->map_copy->native;
        if (binding->texture)
            TRY(error_explain(bind_image(launch, i), "the texture at index %zu",
                              binding->position));
    }
    return cuhip_allow_shared(launch->kernel, launch->shared_bytes);
}

__attribute__((cold, noinline)) static pgpu_status run_together(const pgpu_launch *launch,
                                                                const pgpu_stream *stream)
{
    const size_t *grid = launch->grid;
    const size_t *block = launch->block;
    if (launch->cluster[0] > 0)
        return cuhip_launch_clusters(launch, stream);
    return CUHIP_TRY(launch->device, cuLaunchCooperativeKernel, launch->kernel->native.pointer,
                     (unsigned)grid[0], (unsigned)grid[1], (unsigned)grid[2], (unsigned)block[0],
                     (unsigned)block[1], (unsigned)block[2], (unsigned)launch->shared_bytes,
                     stream->native.pointer, launch->native_values);
}

pgpu_status cuhip_launch_run(pgpu_launch *launch, pgpu_stream *stream)
{
    if (launch->is_cooperative || launch->cluster[0] > 0)
        return run_together(launch, stream);
    const size_t *grid = launch->grid;
    const size_t *block = launch->block;
    return CUHIP_TRY(launch->device, cuLaunchKernel, launch->kernel->native.pointer,
                     (unsigned)grid[0], (unsigned)grid[1], (unsigned)grid[2], (unsigned)block[0],
                     (unsigned)block[1], (unsigned)block[2], (unsigned)launch->shared_bytes,
                     stream->native.pointer, launch->native_values, NULL);
}
