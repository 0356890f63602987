/* Launching on OpenCL. Each launch has a cl_kernel of its own, whose arguments are set once. */
#include <inttypes.h>

#include "backend_opencl/opencl.h"

pgpu_status opencl_create_part(const pgpu_buffer *view, cl_mem *part)
{
    const uint64_t lead = view->start % (uint64_t)view->device->info.view_alignment;
    const cl_buffer_region region = {view->start - lead, view->size + lead};
    return OPENCL_TRY(view->device, clCreateSubBuffer, part, view->native.pointer, 0,
                      CL_BUFFER_CREATE_TYPE_REGION, &region);
}

static pgpu_status ready_buffer(struct binding *binding)
{
    const pgpu_buffer *buffer = binding->buffer;
    if (buffer->size == 0)
        return PGPU_OK;
    /* Using a buffer while one of its sub-buffers is in use is undefined, so even a view at offset
     * 0 gets a sub-buffer. */
    if (buffer->size == buffer->whole->size && !buffer->whole->is_part) {
        binding->native = buffer->native;
        return PGPU_OK;
    }
    cl_mem part = NULL;
    TRY(opencl_create_part(buffer, &part));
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

/* With offsets, an array is its whole allocation, since the sub-buffers of neighbours would
 * overlap. A constant cannot be that large. */
static bool goes_whole(const pgpu_launch *launch, size_t index)
{
    const struct compiled_kernel *kernel = launch->kernel->compiled;
    const struct binding *binding = launch->bindings[index];
    return launch->with_offsets && binding && binding->buffer && binding->size > 0 &&
           !(kernel->checked && kernel->parameters &&
             kernel->parameters[index].kind == PARAMETER_CONSTANT);
}

static bool is_part_of_a_whole(const pgpu_launch *launch, const struct binding *binding)
{
    for (size_t i = 0; binding->buffer && binding->native_owned && i < launch->count; i++)
        if (goes_whole(launch, i) &&
            launch->bindings[i]->buffer->native.pointer == binding->buffer->native.pointer)
            return true;
    return false;
}

static pgpu_status check_view(const pgpu_launch *launch, const struct binding *binding,
                              const struct parameter *parameter)
{
    const pgpu_device_info *info = &launch->device->info;
    if (binding_lead(binding) == 0)
        return PGPU_OK;
    if (!launch->with_offsets)
        return FAIL(PGPU_UNSUPPORTED,
                    "the view at index %zu starts at byte %" PRIu64
                    ", but %s needs an alignment of %" PRId64
                    " bytes unless the kernel is portable",
                    binding->position, binding->buffer->start, info->spec, info->view_alignment);
    return parameter ? binding_check_alignment(binding, binding->buffer->start, parameter)
                     : PGPU_OK;
}

/* The offsets follow the kernel's own parameters, one for each pointer. */
static pgpu_status set_offsets(const pgpu_launch *launch)
{
    const struct compiled_kernel *kernel = launch->kernel->compiled;
    cl_uint next = (cl_uint)launch->count;
    for (size_t i = 0; i < launch->count; i++) {
        const struct binding *binding = launch->bindings[i];
        if (!binding ||
            (kernel->checked ? !parameter_points(&kernel->parameters[i]) : !binding->buffer))
            continue;
        const cl_ulong offset =
            goes_whole(launch, i) ? binding->buffer->start : binding_lead(binding);
        TRY(OPENCL_TRY(launch->device, clSetKernelArg, launch->native.pointer, next++,
                       sizeof offset, &offset));
    }
    return PGPU_OK;
}

static pgpu_status set_argument(pgpu_launch *launch, size_t index)
{
    const struct compiled_kernel *kernel = launch->kernel->compiled;
    const struct parameter *parameter = kernel->checked ? &kernel->parameters[index] : NULL;
    const struct binding *binding = launch->bindings[index];
    size_t size = sizeof(cl_mem);
    const void *value = NULL;
    uint32_t modes;
    cl_mem memory;
    if (!binding || binding->kind == PGPU_ARGUMENT_LOCAL) {
        size = binding ? binding->size : launch->shared_bytes;
        size = size > 0 ? size : 1; /* OpenCL refuses a __local size of 0 */
    } else if (binding->kind == PGPU_ARGUMENT_VALUE) {
        size = parameter && parameter->size ? parameter->size : binding->size;
        value = binding->bytes;
    } else if (parameter && parameter->kind == PARAMETER_SAMPLER) {
        value = &binding->texture->native_sampler.pointer;
    } else if (parameter && parameter->kind == PARAMETER_MODES) {
        modes = binding->kind == PGPU_ARGUMENT_SURFACE ? surface_format(binding->texture)
                                                       : texture_modes(binding->texture);
        size = sizeof modes;
        value = &modes;
    } else {
        if (parameter && binding->texture)
            TRY(opencl_check_texture(kernel, index, binding->texture));
        TRY(check_view(launch, binding, parameter));
        memory = goes_whole(launch, index) ? binding->buffer->native.pointer
                                           : find_longest(launch, binding)->native.pointer;
        if (!goes_whole(launch, index) && is_part_of_a_whole(launch, binding))
            TRY(opencl_add_copy(launch, binding, &memory));
        value = &memory;
    }
    return error_explain(OPENCL_TRY(launch->device, clSetKernelArg, launch->native.pointer,
                                    (cl_uint)index, size, value),
                         "%zu bytes for the parameter at index %zu", size, index);
}

static pgpu_status create_kernel(pgpu_launch *launch)
{
    const pgpu_program *program =
        launch->with_offsets ? launch->with_offsets : launch->kernel->program;
    cl_kernel kernel = NULL;
    TRY(OPENCL_TRY(launch->device, clCreateKernel, &kernel, program->native.pointer,
                   opencl_name_of(launch->kernel)));
    opencl_launch_destroy(launch);
    launch->native.pointer = kernel;
    launch->native_has_offsets = launch->with_offsets;
    return PGPU_OK;
}

static pgpu_status set_cuda_argument(const pgpu_launch *launch, cl_uint index)
{
    const struct parameter *parameter = &launch->kernel->compiled->parameters[index];
    const struct binding *binding = launch->bindings[index];
    const pgpu_buffer *buffer =
        binding->buffer && binding->buffer->size > 0 ? binding->buffer : NULL;
    const cl_ulong offset = buffer ? buffer->start : 0;
    cl_mem memory = buffer ? buffer->native.pointer : NULL;
    const bool is_value = binding->kind == PGPU_ARGUMENT_VALUE;
    if (binding->texture)
        return FAIL(PGPU_UNSUPPORTED, "CUDA source has no textures on OpenCL");
    TRY(buffer ? binding_check_alignment(binding, offset, parameter) : PGPU_OK);
    TRY(error_explain(OPENCL_TRY(launch->device, clSetKernelArg, launch->native.pointer, index,
                                 parameter->size, is_value ? binding->bytes : (void *)&memory),
                      "%" PRIu64 " bytes for the parameter at index %u", parameter->size, index));
    return OPENCL_TRY(launch->device, clSetKernelArg, launch->native.pointer,
                      (cl_uint)launch->count + index, sizeof offset, &offset);
}

/* See spirv_contract.h. OpenCL refuses a local size of 0. */
static pgpu_status bind_cuda(const pgpu_launch *launch, unsigned needs)
{
    const pgpu_device *device = launch->device;
    const cl_uint first = 2 * (cl_uint)launch->count;
    const size_t warps = (launch->block[0] * launch->block[1] * launch->block[2] + 31) / 32;
    const cl_uint exchange =
        needs & 1U << PGPU_SPIRV_EXCHANGE
            ? PGPU_SPIRV_HEAD_BYTES + (cl_uint)warps * 32 * PGPU_SPIRV_SLOT_BYTES
            : 0;
    const size_t shared = exchange + launch->shared_bytes;
    const int64_t fixed = launch->kernel->compiled->properties.shared_bytes;
    cl_mem reports = NULL; /* a kernel that reports gets its stream's at each run */
    if (exchange > 0 && fixed + (int64_t)shared > device->info.max_shared_bytes)
        return FAIL(
            PGPU_RESOURCE_LIMIT,
            "its shared memory and the %u bytes that its warps need are over the limit of %" PRId64
            " on %s",
            exchange, device->info.max_shared_bytes, device->info.spec);
    for (cl_uint i = 0; i < launch->count; i++)
        TRY(set_cuda_argument(launch, i));
    TRY(OPENCL_TRY(device, clSetKernelArg, launch->native.pointer, first + PGPU_SPIRV_SHARED,
                   shared > 0 ? shared : 1, NULL));
    TRY(OPENCL_TRY(device, clSetKernelArg, launch->native.pointer, first + PGPU_SPIRV_EXCHANGE,
                   sizeof exchange, &exchange));
    return OPENCL_TRY(device, clSetKernelArg, launch->native.pointer, first + PGPU_SPIRV_REPORTS,
                      sizeof(cl_mem), &reports);
}

pgpu_status opencl_launch_bind(pgpu_launch *launch)
{
    if (!launch->native.pointer || (launch->with_offsets && !launch->native_has_offsets))
        TRY(create_kernel(launch));
    if (entry_of(launch->kernel))
        return bind_cuda(launch, entry_of(launch->kernel)->needs);
    opencl_drop_copies(launch);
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
    return launch->with_offsets ? set_offsets(launch) : PGPU_OK;
}

void opencl_launch_destroy(pgpu_launch *launch)
{
    opencl_drop_copies(launch);
    if (launch->native.pointer)
        OPENCL_CALL(launch->device, clReleaseKernel, launch->native.pointer);
}

pgpu_status opencl_enqueue_kernel(pgpu_launch *launch, pgpu_stream *stream, cl_event *event)
{
    cl_uint dimensions = launch->threads[1] > 1 ? 2 : 1;
    if (launch->threads[2] > 1)
        dimensions = 3;
    TRY(launch->native_copies ? opencl_enqueue_copies(launch, stream) : PGPU_OK);
    return OPENCL_TRY(launch->device, clEnqueueNDRangeKernel, stream->native.pointer,
                      launch->native.pointer, dimensions, NULL, launch->threads, launch->block, 0,
                      NULL, event);
}

pgpu_status opencl_enqueue(pgpu_launch *launch, pgpu_stream *stream, cl_event *event)
{
    return has_reports(launch->kernel) ? opencl_enqueue_reporting(launch, stream, event)
                                       : opencl_enqueue_kernel(launch, stream, event);
}

pgpu_status opencl_launch_run(pgpu_launch *launch, pgpu_stream *stream)
{
    return state_of(launch->device)->is_pocl ? opencl_run_watched(launch, stream)
                                             : opencl_enqueue(launch, stream, NULL);
}
