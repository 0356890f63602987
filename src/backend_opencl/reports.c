/* What kernels from CUDA source print, and their failed assertions: see printing.cuh.
 *
 * OpenCL leaves it undefined what happens when two queues use one buffer at once. So a stream has a
 * ring to itself for as long as it has such kernels that have not been seen to end. The ring's head
 * is read on that stream, ahead of each wait and each event, and its text once nothing is using it.
 */
#include <stddef.h>
#include <stdio.h>

#include "backend_opencl/opencl.h"

/* A read of a ring's head. */
struct look {
    struct look *next;
    cl_event event;
    struct pgpu_spirv_reports head;
};

static struct reports *reports_of(const pgpu_device *device)
{
    return &((struct opencl_device *)device->native)->reports;
}

static struct ring *find_ring(const struct reports *reports, cl_command_queue user)
{
    struct ring *ring = reports->rings;
    while (ring && ring->user != user)
        ring = ring->next;
    return ring;
}

/* A write that blocked could wait for the device's kernels. */
static pgpu_status add_ring(const pgpu_stream *first_user, struct reports *reports)
{
    const pgpu_device *device = first_user->device;
    static const struct pgpu_spirv_reports empty;
    const struct opencl_device *state = state_of(device);
    cl_mem buffer = NULL;
    if (!reports->queue)
        TRY(OPENCL_TRY(device, clCreateCommandQueue, &reports->queue, state->context, state->id,
                       0));
    TRY(OPENCL_TRY(device, clCreateBuffer, &buffer, state->context, CL_MEM_READ_WRITE,
                   sizeof empty + PGPU_SPIRV_RING_BYTES, NULL));
    struct ring *ring = malloc(sizeof *ring);
    const pgpu_status status =
        ring ? OPENCL_TRY(device, clEnqueueWriteBuffer, first_user->native.pointer, buffer,
                          CL_FALSE, 0, sizeof empty, &empty, NO_EVENTS)
             : FAIL_HOST_MEMORY();
    if (status != PGPU_OK) {
        OPENCL_CALL(device, clReleaseMemObject, buffer);
        free(ring);
        return status;
    }
    *ring = (struct ring){.next = reports->rings, .buffer = buffer};
    reports->rings = ring;
    return PGPU_OK;
}

static pgpu_status enqueue(struct reports *reports, pgpu_launch *launch, pgpu_stream *stream,
                           cl_event *event)
{
    struct ring *ring = find_ring(reports, stream->native.pointer);
    if (!ring && !(ring = find_ring(reports, NULL))) {
        TRY(add_ring(stream, reports));
        ring = reports->rings;
    }
    reports->in_use += !ring->user;
    ring->user = stream->native.pointer;
    ring->needs_look = true;
    TRY(OPENCL_TRY(launch->device, clSetKernelArg, launch->native.pointer,
                   2 * (cl_uint)launch->count + PGPU_SPIRV_REPORTS, sizeof(cl_mem), &ring->buffer));
    return opencl_enqueue_kernel(launch, stream, event);
}

pgpu_status opencl_enqueue_reporting(pgpu_launch *launch, pgpu_stream *stream, cl_event *event)
{
    struct reports *reports = reports_of(launch->device);
    os_lock(&reports->mutex);
    const pgpu_status status = enqueue(reports, launch, stream, event);
    os_unlock(&reports->mutex);
    return status;
}

static pgpu_status add_look(const pgpu_device *device, struct ring *ring)
{
    struct look *look = calloc(1, sizeof *look);
    const pgpu_status status =
        look ? OPENCL_TRY(device, clEnqueueReadBuffer, ring->user, ring->buffer, CL_FALSE, 0,
                          sizeof look->head, &look->head, 0, NULL, &look->event)
             : FAIL_HOST_MEMORY();
    if (status != PGPU_OK) {
        free(look);
        return status;
    }
    *(ring->first ? &ring->last->next : &ring->first) = look;
    ring->last = look;
    ring->needs_look = false;
    return PGPU_OK;
}

pgpu_status opencl_ask_for_reports(const pgpu_stream *stream)
{
    struct reports *reports = reports_of(stream->device);
    if (reports->in_use == 0)
        return PGPU_OK;
    os_lock(&reports->mutex);
    struct ring *ring = find_ring(reports, stream->native.pointer);
    const pgpu_status status = ring && ring->needs_look ? add_look(stream->device, ring) : PGPU_OK;
    os_unlock(&reports->mutex);
    return opencl_after_work(status);
}

static pgpu_status read_ring(const pgpu_device *device, const struct ring *ring, uint32_t start,
                             uint32_t size, char *bytes)
{
    for (uint32_t part; size > 0; start += part, bytes += part, size -= part) {
        const uint32_t at = start % PGPU_SPIRV_RING_BYTES;
        part = size < PGPU_SPIRV_RING_BYTES - at ? size : PGPU_SPIRV_RING_BYTES - at;
        TRY(OPENCL_TRY(device, clEnqueueReadBuffer, reports_of(device)->queue, ring->buffer,
                       CL_TRUE, sizeof(struct pgpu_spirv_reports) + at, part, bytes, NO_EVENTS));
    }
    return PGPU_OK;
}

static pgpu_status print(const pgpu_device *device, struct ring *ring,
                         struct pgpu_spirv_reports *head)
{
    const uint32_t size = head->written - head->taken;
    if (size > PGPU_SPIRV_RING_BYTES || head->reserved != head->written)
        return FAIL(PGPU_DEVICE_LOST, "a kernel has written outside its memory");
    if (size == 0 && head->lost == ring->lost)
        return PGPU_OK;
    char *records = malloc(size + 1);
    struct text text = {0};
    pgpu_status status =
        records ? read_ring(device, ring, head->taken, size, records) : FAIL_HOST_MEMORY();
    if (status == PGPU_OK)
        spirv_format_records(records, size, &text);
    if (head->lost != ring->lost)
        text_append(&text, "[%u calls of printf are lost, since more than %d MiB were waiting]\n",
                    head->lost - ring->lost, PGPU_SPIRV_RING_BYTES >> 20);
    if (status == PGPU_OK)
        status = text.failed
                     ? FAIL_HOST_MEMORY()
                     : OPENCL_TRY(device, clEnqueueWriteBuffer, reports_of(device)->queue,
                                  ring->buffer, CL_TRUE, offsetof(struct pgpu_spirv_reports, taken),
                                  sizeof head->taken, &head->written, NO_EVENTS);
    if (status == PGPU_OK) {
        head->taken = head->written;
        ring->lost = head->lost;
        (void)fwrite(text_string(&text), 1, text.size, stdout);
        (void)fflush(stdout);
    }
    free(records);
    text_free(&text);
    return status;
}

static void drop_look(const pgpu_device *device, struct ring *ring)
{
    struct look *look = ring->first;
    ring->first = look->next;
    OPENCL_CALL(device, clReleaseEvent, look->event);
    free(look);
}

/* Drops the looks before the latest that has ended, and says whether there is such a one. */
static pgpu_status catch_up(const pgpu_device *device, struct ring *ring, bool *has_news)
{
    *has_news = false;
    for (const struct look *look = ring->first; look; look = look->next) {
        bool has_ended;
        TRY(opencl_has_ended(device, look->event, &has_ended));
        if (!has_ended)
            break;
        if (*has_news)
            drop_look(device, ring);
        *has_news = true;
    }
    return PGPU_OK;
}

/* A look that shows a fault stays, so that every later wait fails too. */
static pgpu_status take(const pgpu_device *device, struct ring *ring)
{
    bool has_news;
    TRY(catch_up(device, ring, &has_news));
    if (!has_news)
        return PGPU_OK;
    struct pgpu_spirv_reports *head = &ring->first->head;
    const bool is_idle = !ring->first->next && !ring->needs_look;
    TRY(is_idle ? print(device, ring, head) : PGPU_OK);
    if (head->has_fault == 2)
        return FAIL(PGPU_DEVICE_LOST,
                    "a kernel has stopped in block (%u, %u, %u), thread (%u, %u, %u), at %.*s",
                    head->block[0], head->block[1], head->block[2], head->thread[0],
                    head->thread[1], head->thread[2], (int)sizeof head->fault, head->fault);
    drop_look(device, ring);
    if (is_idle) {
        ring->user = NULL;
        reports_of(device)->in_use--;
    }
    return PGPU_OK;
}

pgpu_status opencl_take_reports(const pgpu_device *device)
{
    struct reports *reports = reports_of(device);
    pgpu_status status = PGPU_OK;
    if (reports->in_use == 0)
        return PGPU_OK;
    os_lock(&reports->mutex);
    for (struct ring *ring = reports->rings; ring && status == PGPU_OK; ring = ring->next)
        status = take(device, ring);
    os_unlock(&reports->mutex);
    return opencl_after_work(status);
}

/* Once a fault has lost the device, nothing waits, so what was printed before it would stay here.
 */
static void print_the_rest(const pgpu_device *device, struct ring *ring)
{
    struct pgpu_spirv_reports head;
    error_mute();
    if (OPENCL_CALL(device, clEnqueueReadBuffer, reports_of(device)->queue, ring->buffer, CL_TRUE,
                    0, sizeof head, &head, NO_EVENTS) == 0)
        (void)print(device, ring, &head);
    error_unmute();
}

void opencl_end_reports(pgpu_device *device)
{
    struct reports *reports = reports_of(device);
    for (struct ring *ring; (ring = reports->rings); free(ring)) {
        reports->rings = ring->next;
        /* On a lost device, nothing has waited for an adopted queue. */
        if (ring->first && OPENCL_CALL(device, clWaitForEvents, 1, &ring->last->event) == 0)
            print_the_rest(device, ring);
        while (ring->first)
            drop_look(device, ring);
        OPENCL_CALL(device, clReleaseMemObject, ring->buffer);
    }
    if (reports->queue)
        OPENCL_CALL(device, clReleaseCommandQueue, reports->queue);
    os_mutex_destroy(&reports->mutex);
}
