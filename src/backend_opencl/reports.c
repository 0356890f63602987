/* What kernels from CUDA source print, and their failed assertions: see printing.cuh. A device has
 * one buffer for these, which each wait looks at for as long as a program that uses it is loaded.
 */
#include <stddef.h>
#include <stdio.h>

#include "backend_opencl/opencl.h"

static pgpu_status create_buffer(pgpu_device *device, struct reports *reports)
{
    static const struct pgpu_spirv_reports empty;
    const struct opencl_device *state = state_of(device);
    cl_mem buffer = NULL;
    if (!reports->queue)
        TRY(OPENCL_TRY(device, clCreateCommandQueue, &reports->queue, state->context, state->id,
                       0));
    TRY(OPENCL_TRY(device, clCreateBuffer, &buffer, state->context, CL_MEM_READ_WRITE,
                   sizeof empty + PGPU_SPIRV_RING_BYTES, NULL));
    const pgpu_status status = OPENCL_TRY(device, clEnqueueWriteBuffer, reports->queue, buffer,
                                          CL_TRUE, 0, sizeof empty, &empty, NO_EVENTS);
    if (status == PGPU_OK)
        reports->buffer = buffer;
    else
        OPENCL_CALL(device, clReleaseMemObject, buffer);
    return status;
}

pgpu_status opencl_open_reports(pgpu_device *device)
{
    struct reports *reports = &((struct opencl_device *)device->native)->reports;
    os_lock(&reports->mutex);
    const pgpu_status status = reports->buffer ? PGPU_OK : create_buffer(device, reports);
    reports->users += status == PGPU_OK;
    os_unlock(&reports->mutex);
    return status;
}

static pgpu_status read_ring(const pgpu_device *device, const struct reports *reports,
                             uint32_t start, uint32_t size, char *bytes)
{
    for (uint32_t part; size > 0; start += part, bytes += part, size -= part) {
        const uint32_t at = start % PGPU_SPIRV_RING_BYTES;
        part = size < PGPU_SPIRV_RING_BYTES - at ? size : PGPU_SPIRV_RING_BYTES - at;
        TRY(OPENCL_TRY(device, clEnqueueReadBuffer, reports->queue, reports->buffer, CL_TRUE,
                       sizeof(struct pgpu_spirv_reports) + at, part, bytes, NO_EVENTS));
    }
    return PGPU_OK;
}

static pgpu_status print(const pgpu_device *device, struct reports *reports,
                         const struct pgpu_spirv_reports *head)
{
    const uint32_t size = head->written - head->taken;
    if (size > PGPU_SPIRV_RING_BYTES)
        return FAIL(PGPU_DEVICE_LOST, "a kernel has written outside its memory");
    char *records = malloc(size + 1);
    struct text text = {0};
    pgpu_status status =
        records ? read_ring(device, reports, head->taken, size, records) : FAIL_HOST_MEMORY();
    if (status == PGPU_OK)
        spirv_format_records(records, size, &text);
    if (head->lost != reports->lost)
        text_append(&text, "[%u calls of printf are lost, since more than %d MiB were waiting]\n",
                    head->lost - reports->lost, PGPU_SPIRV_RING_BYTES >> 20);
    if (status == PGPU_OK)
        status = text.failed
                     ? FAIL_HOST_MEMORY()
                     : OPENCL_TRY(device, clEnqueueWriteBuffer, reports->queue, reports->buffer,
                                  CL_TRUE, offsetof(struct pgpu_spirv_reports, taken),
                                  sizeof head->taken, &head->written, NO_EVENTS);
    if (status == PGPU_OK) {
        reports->lost = head->lost;
        (void)fwrite(text_string(&text), 1, text.size, stdout);
        (void)fflush(stdout);
    }
    free(records);
    text_free(&text);
    return status;
}

/* If a thread on another stream is in the middle of a record, the printing waits for that stream.
 */
static pgpu_status take(const pgpu_device *device, struct reports *reports)
{
    struct pgpu_spirv_reports head;
    TRY(OPENCL_TRY(device, clEnqueueReadBuffer, reports->queue, reports->buffer, CL_TRUE, 0,
                   sizeof head, &head, NO_EVENTS));
    if (head.reserved == head.written && (head.written != head.taken || head.lost != reports->lost))
        TRY(print(device, reports, &head));
    if (head.has_fault != 2)
        return PGPU_OK;
    return FAIL(PGPU_DEVICE_LOST,
                "a kernel has stopped in block (%u, %u, %u), thread (%u, %u, %u), at %.*s",
                head.block[0], head.block[1], head.block[2], head.thread[0], head.thread[1],
                head.thread[2], (int)sizeof head.fault, head.fault);
}

pgpu_status opencl_take_reports(const pgpu_device *device)
{
    struct reports *reports = &((struct opencl_device *)device->native)->reports;
    if (reports->users == 0)
        return PGPU_OK;
    os_lock(&reports->mutex);
    const pgpu_status status = opencl_after_work(take(device, reports));
    os_unlock(&reports->mutex);
    return status;
}
