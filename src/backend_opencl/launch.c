/* Launching on OpenCL. Each launch has a cl_kernel of its own, whose arguments are set once. */
#include <inttypes.h>

#include "backend_opencl/opencl.h"

static pgpu_status ready_buffer(struct binding *binding)
{
    const pgpu_buffer *buffer = binding->buffer;
    const pgpu_device *device = binding->device;
    if (buffer->size == 0)
        return PGPU_OK;
    /* Using a buffer while one of its sub-buffers is in use is undefined, so even a view at offset
     * 0 gets a sub-buffer. */
    if (buffer->size == buffer->whole->size && !buffer->whole->is_part) {
        binding->native = buffer->native;
        return PGPU_OK;
    }
    if (buffer->start % (uint64_t)device->info.view_alignment != 0)
        return FAIL(PGPU_UNSUPPORTED,
                    "a view at byte %" PRIu64 " cannot be a kernel's argument: %s needs an "
                    "alignment of %" PRId64 " bytes",
                    buffer->start, device->info.spec, device->info.view_alignment);

    const cl_buffer_region region = {buffer->start, buffer->size};
    cl_mem part = NULL;
    TRY(OPENCL_TRY(device, clCreateSubBuffer, &part, buffer->native.pointer, 0,
                   CL_BUFFER_CREATE_TYPE_REGION, &region));
    binding->native.pointer = part;
    binding->native_owned = true;
    return PGPU_OK;
}

pgpu_status opencl_ready_argument_list(struct binding *const *bindings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (bindings[i]->buffer)
            TRY(ready_buffer(bindings[i]));
        else if (bindings[i]->texture)
            bindings[i]->native = bindings[i]->texture->native_storage;
    }
    return PGPU_OK;
}

void opencl_binding_destroy(struct binding *binding)
{
    if (binding->native_owned)
        OPENCL_CALL(binding->device, clReleaseMemObject, binding->native.pointer);
}

/* Writing to overlapping sub-buffers is undefined, so views that start at the same byte all share
 * the longest view's sub-buffer. */
static const struct binding *find_longest(const pgpu_launch *launch, const struct binding *binding)
{
    for (size_t i = 0; binding->buffer && binding->native_owned && i < launch->count; i++) {
        const struct binding *other = launch->bindings[i];
        if (other && other->buffer &&
            other->buffer->native.pointer == binding->buffer->native.pointer &&
            other->buffer->start == binding->buffer->start && other->size >= binding->size)
            binding = other;
    }
    return binding;
}

static pgpu_status set_argument(const pgpu_launch *launch, size_t index)
{
    const struct compiled_kernel *kernel = launch->kernel->compiled;
    const struct parameter *parameter = kernel->checked ? &kernel->parameters[index] : NULL;
    const struct binding *binding = launch->bindings[index];
    size_t size = sizeof(cl_mem);
    const void *value = NULL;
    uint32_t modes;
    if (!binding || binding->kind == PGPU_ARGUMENT_LOCAL) {
        size = binding ? binding->size : launch->shared_bytes;
        size = size > 0 ? size : 1; /* OpenCL refuses a __local size of 0 */
    } else if (binding->kind == PGPU_ARGUMENT_VALUE) {
        size = parameter && parameter->size ? parameter->size : binding->size;
        value = binding->bytes;
    } else if (parameter && parameter->kind == PARAMETER_SAMPLER) {
        value = &binding->texture->native_sampler.pointer;
    } else if (parameter && parameter->kind == PARAMETER_MODES) {
        modes = texture_modes(binding->texture);
        size = sizeof modes;
        value = &modes;
    } else {
        if (parameter && binding->texture)
            TRY(opencl_check_texture(kernel, index, binding->texture));
        value = &find_longest(launch, binding)->native.pointer;
    }
    return error_explain(OPENCL_TRY(launch->device, clSetKernelArg, launch->native.pointer,
                                    (cl_uint)index, size, value),
                         "%zu bytes for the parameter at index %zu", size, index);
}

pgpu_status opencl_launch_bind(pgpu_launch *launch)
{
    const struct compiled_kernel *compiled = launch->kernel->compiled;
    if (!launch->native.pointer) {
        cl_kernel kernel = NULL;
        TRY(OPENCL_TRY(launch->device, clCreateKernel, &kernel,
                       launch->kernel->program->native.pointer, compiled->name));
        launch->native.pointer = kernel;
    }
    bool takes_shared = false;
    for (size_t i = 0; i < launch->count; i++) {
        takes_shared |= !launch->bindings[i];
        TRY(set_argument(launch, i));
    }
    if (launch->shared_bytes > 0 && !takes_shared)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "it has no __local parameter to take %" PRIu64
                    " bytes of dynamic shared memory; a portable kernel needs PGPU_USES_SHARED",
                    launch->shared_bytes);
    return PGPU_OK;
}

void opencl_launch_destroy(pgpu_launch *launch)
{
    if (launch->native.pointer)
        OPENCL_CALL(launch->device, clReleaseKernel, launch->native.pointer);
}

pgpu_status opencl_enqueue(pgpu_launch *launch, pgpu_stream *stream, cl_event *event)
{
    cl_uint dimensions = launch->threads[1] > 1 ? 2 : 1;
    if (launch->threads[2] > 1)
        dimensions = 3;
    return OPENCL_TRY(launch->device, clEnqueueNDRangeKernel, stream->native.pointer,
                      launch->native.pointer, dimensions, NULL, launch->threads, launch->block, 0,
                      NULL, event);
}

pgpu_status opencl_launch_run(pgpu_launch *launch, pgpu_stream *stream)
{
    return opencl_enqueue(launch, stream, NULL);
}
