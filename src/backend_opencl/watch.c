/* PoCL compiles a kernel again for each shape of block, when it first runs. If that fails, as it
 * does on a machine with no linker, the kernel does not run and only its own event says so. So the
 * event of each such run is kept until it has been seen to end. */
#include "backend_opencl/opencl.h"

enum {
    MOST_UNSEEN = 256
};

/* Forgets the runs that have ended; with `in_order`, only those before the first that has not. One
 * that has failed stays, so that every later wait fails too. */
static pgpu_status look(const pgpu_device *device, struct watch *watch, bool in_order)
{
    for (struct watched **place = &watch->first; *place;) {
        struct watched *run = *place;
        cl_int state = CL_QUEUED;
        TRY(OPENCL_TRY(device, clGetEventInfo, run->event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                       sizeof state, &state, NULL));
        if (state > CL_COMPLETE && in_order)
            break;
        if (state > CL_COMPLETE) {
            place = &run->next;
            continue;
        }
        if (state < 0)
            return FAIL(PGPU_DEVICE_LOST,
                        "PoCL has failed to run kernel '%s'; it needs `ld` in PATH, and says "
                        "more with POCL_DEBUG=err",
                        run->name);
        if (!(*place = run->next))
            watch->end = place;
        watch->count--;
        OPENCL_CALL(device, clReleaseEvent, run->event);
        free(run);
    }
    return PGPU_OK;
}

pgpu_status opencl_run_watched(pgpu_launch *launch, pgpu_stream *stream)
{
    pgpu_kernel *kernel = launch->kernel;
    const uint64_t shape = (uint64_t)launch->native_has_offsets << 60 | launch->block[2] << 40 |
                           launch->block[1] << 20 | launch->block[0];
    if (kernel->native_shape == shape)
        return opencl_enqueue(launch, stream, NULL);
    struct watch *watch = &((struct opencl_device *)launch->device->native)->watch;
    const size_t size = strlen(kernel->compiled->name) + 1;
    struct watched *run = calloc(1, sizeof *run + size);
    pgpu_status status = run ? opencl_enqueue(launch, stream, &run->event) : FAIL_HOST_MEMORY();
    if (status != PGPU_OK) {
        free(run);
        return status;
    }
    memcpy(run->name, kernel->compiled->name, size);
    kernel->native_shape = shape;
    os_lock(&watch->mutex);
    *(watch->first ? watch->end : &watch->first) = run;
    watch->end = &run->next;
    /* What has ended by now differs from run to run, and a trace should not. */
    if (++watch->count > MOST_UNSEEN)
        status = look(launch->device, watch, true);
    os_unlock(&watch->mutex);
    return status;
}

pgpu_status opencl_check_watched(const pgpu_device *device)
{
    struct watch *watch = &((struct opencl_device *)device->native)->watch;
    if (watch->count == 0)
        return PGPU_OK;
    os_lock(&watch->mutex);
    const pgpu_status status = look(device, watch, false);
    os_unlock(&watch->mutex);
    return status;
}

void opencl_end_watch(pgpu_device *device)
{
    struct watch *watch = &((struct opencl_device *)device->native)->watch;
    for (struct watched *run; (run = watch->first); free(run)) {
        watch->first = run->next;
        OPENCL_CALL(device, clReleaseEvent, run->event);
    }
    os_mutex_destroy(&watch->mutex);
}
