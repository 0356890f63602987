/* Writing a buffer while one of its sub-buffers is read is undefined. So where a kernel gets a
 * whole buffer, a constant that is a part of it is copied before each run, and the kernel reads the
 * copy. */
#include "backend_opencl/opencl.h"

struct constant_copy {
    struct constant_copy *next;
    cl_mem from, to;
    size_t offset, size;
};

pgpu_status opencl_add_copy(pgpu_launch *launch, const struct binding *constant, cl_mem *memory)
{
    const pgpu_buffer *view = constant->buffer;
    struct constant_copy *copy = malloc(sizeof *copy);
    if (!copy)
        return FAIL_HOST_MEMORY();
    *copy = (struct constant_copy){.next = launch->native_copies,
                                   .from = view->native.pointer,
                                   .offset = view->start - binding_lead(constant),
                                   .size = view->size + binding_lead(constant)};
    const pgpu_status status =
        OPENCL_TRY(launch->device, clCreateBuffer, &copy->to, state_of(launch->device)->context,
                   CL_MEM_READ_ONLY, copy->size, NULL);
    if (status != PGPU_OK) {
        free(copy);
        return status;
    }
    launch->native_copies = copy;
    *memory = copy->to;
    return PGPU_OK;
}

pgpu_status opencl_enqueue_copies(const pgpu_launch *launch, const pgpu_stream *stream)
{
    for (const struct constant_copy *copy = launch->native_copies; copy; copy = copy->next)
        TRY(OPENCL_TRY(launch->device, clEnqueueCopyBuffer, stream->native.pointer, copy->from,
                       copy->to, copy->offset, 0, copy->size, NO_EVENTS));
    return PGPU_OK;
}

void opencl_drop_copies(pgpu_launch *launch)
{
    for (struct constant_copy *copy; (copy = launch->native_copies); free(copy)) {
        launch->native_copies = copy->next;
        OPENCL_CALL(launch->device, clReleaseMemObject, copy->to);
    }
}
