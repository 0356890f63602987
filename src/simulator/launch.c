/* Handing a launch to the worker, and taking its result. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dialect/language/calls.h"
#include "mock/kernels.h"
#include "mock/objects.h"
#include "mock/queue.h"
#include "simulator/simulator.h"

/* How long an interrupted worker has to report where its kernel was, before the worker is
 * killed. */
#define SECONDS_TO_STOP 10.0

static int by_start(const void *a, const void *b)
{
    const uint64_t first = ((const struct region *)a)->start;
    const uint64_t second = ((const struct region *)b)->start;
    return (first > second) - (first < second);
}

static size_t append_regions(const pgpu_mock *mock, struct text *body)
{
    const struct object *object;
    LIST_FOREACH (object, &mock->objects, by_age) {
        const struct region region = {.start = object->handle,
                                      .size = object->size,
                                      .read_only =
                                          object->kind == OBJECT_VARIABLE && object->read_only,
                                      .may_be_unset = may_be_unset(object)};
        if (is_region(object) || object->kind == OBJECT_ARRAY)
            text_append_bytes(body, &region, sizeof region);
    }
    const size_t count = body->size / sizeof(struct region);
    if (count > 0)
        qsort(body->data, count, sizeof(struct region), by_start);
    return count;
}

static size_t append_textures(const pgpu_mock *mock, enum object_kind kind, struct text *body)
{
    size_t count = 0;
    const struct object *object;
    LIST_FOREACH (object, &mock->of_kind[kind], by_kind) {
        const struct shape *shape = &object->texture.shape;
        if (!object_at(mock, object->texture.array))
            continue;
        struct texture texture = {.handle = object->handle,
                                  .texels = object->texture.array,
                                  .extent = {(int32_t)(shape->row_bytes / shape->texel_bytes),
                                             (int32_t)shape->height, (int32_t)shape->depth},
                                  .shape = (uint32_t)shape->dimensions |
                                           (shape->is_layered ? PGPU_DEV_LAYERED : 0U) |
                                           (shape->is_linear ? PGPU_DEV_LINEAR : 0U),
                                  .channels = shape->channels,
                                  .format = shape->format,
                                  .filter = object->texture.filter,
                                  .flags = object->texture.flags,
                                  .is_surface = kind == OBJECT_SURFACE};
        memcpy(texture.address, object->texture.address, sizeof texture.address);
        text_append_bytes(body, &texture, sizeof texture);
        count++;
    }
    return count;
}

static void start(pgpu_mock *mock, const struct operation *operation)
{
    const struct kernel_definition *kernel = operation->function->function.definition;
    struct text body = {0};
    const struct simulator *simulator = mock->simulator;
    struct request request = {.kind = REQUEST_LAUNCH,
                              .checks = simulator->checks,
                              .is_cooperative = operation->launch.is_cooperative,
                              .resident_blocks = operation->resident_blocks,
                              .view_count = operation->view_count,
                              .heap_bytes = simulator->heap_bytes,
                              .set_bits = DEVICE_BASE + simulator->span,
                              .module = operation->function->parent->handle,
                              .kernel = kernel->export_index,
                              .shared_bytes = operation->launch.shared_bytes,
                              .warp_size = (uint32_t)mock->profile.warp_size,
                              .lockstep = !is_cuda(mock)};
    for (size_t axis = 0; axis < 3; axis++) {
        request.grid[axis] = (uint32_t)operation->launch.grid[axis];
        request.block[axis] = (uint32_t)operation->launch.block[axis];
        request.cluster[axis] =
            operation->launch.cluster[0] ? (uint32_t)operation->launch.cluster[axis] : 1;
    }
    request.region_count = append_regions(mock, &body);
    request.texture_count = append_textures(mock, OBJECT_TEXTURE, &body);
    request.texture_count += append_textures(mock, OBJECT_SURFACE, &body);
    size_t first_value;
    const size_t end = arguments_size(kernel, &first_value);
    if (end > 0) {
        text_append_bytes(&body, (char *)operation->arguments + end,
                          operation->arguments_size - end);
        text_append_bytes(&body, (char *)operation->arguments + first_value, end - first_value);
    }
    simulator_send(mock, request, &body);
    text_free(&body);
    mock->simulator->running = operation;
}

static void finish(pgpu_mock *mock)
{
    struct simulator *simulator = mock->simulator;
    const struct operation *launch = simulator->running;
    const struct reply *reply = &simulator->ending;
    simulator->running = NULL;
    simulator->has_ended = false;
    mock->clock += reply->seconds * 1000;
    if (reply->report_count == 0)
        return;
    worker_stop(&simulator->worker);
    text_free(&simulator->fault);
    const struct culprit culprit = {launch->launch.kernel, launch->function->parent};
    const struct report *reports = (const void *)simulator->ending_body.data;
    int code = CUHIP_OUT_OF_MEMORY;
    /* The last report is the one that ended the kernel, if any did. */
    for (size_t i = 0; !simulator->ending_body.failed && i < reply->report_count; i++) {
        report_add(mock, &reports[i], culprit, culprit);
        code = reports[i].code;
    }
    mock->lost[launch->device] =
        !is_cuda(mock) && code == CUDA_MISALIGNED_ADDRESS ? CUHIP_ILLEGAL_ADDRESS : code;
}

/* Waits up to `seconds`, or for ever if negative, and returns whether the launch has ended.
 * Forwards the kernel's output meanwhile, as a real driver does. */
static bool await_end(pgpu_mock *mock, double seconds)
{
    struct simulator *simulator = mock->simulator;
    const double until = os_seconds() + seconds;
    double left = seconds;
    while (!simulator->has_ended &&
           (!simulator->worker.process || os_channel_wait(simulator->worker.channel, left))) {
        const struct text *body = &simulator->ending_body;
        simulator_receive(mock, &simulator->ending, &simulator->ending_body);
        simulator->has_ended = !simulator->ending.more_follows;
        const size_t start = simulator->ending.report_count * sizeof(struct report);
        if (body->size > start && fwrite(body->data + start, 1, body->size - start, stdout) > 0)
            (void)fflush(stdout);
        if (seconds >= 0 && (left = until - os_seconds()) <= 0)
            break;
    }
    return simulator->has_ended;
}

static void interrupt(pgpu_mock *mock)
{
    simulator_send(mock, (struct request){.kind = REQUEST_STOP}, NULL);
    if (!await_end(mock, SECONDS_TO_STOP))
        worker_stop(&mock->simulator->worker);
    await_end(mock, 0);
}

const struct operation *simulator_running(const pgpu_mock *mock)
{
    return mock->simulator->running;
}

bool simulator_advance(pgpu_mock *mock, const struct operation *launch, bool wait)
{
    struct simulator *simulator = mock->simulator;
    if (!simulator->running) {
        start(mock, launch);
        simulator->started = os_seconds();
    }
    const double left = simulator->started + simulator->deadline - os_seconds();
    const bool limited = simulator->deadline > 0;
    if (!await_end(mock, !wait || (limited && left < 0) ? 0 : limited ? left : -1)) {
        if (!wait && !(limited && left < 0))
            return false;
        interrupt(mock);
    }
    finish(mock);
    return true;
}

bool simulator_stop(void *self)
{
    pgpu_mock *mock = self;
    os_lock(&mock->mutex);
    const struct operation *launch = mock->simulator->running;
    const int device = launch ? launch->device : 0;
    if (launch) {
        interrupt(mock);
        queue_run_until(mock, launch->number);
    }
    const bool stopped = mock->lost[device] == CUHIP_WATCHDOG;
    os_unlock(&mock->mutex);
    return stopped;
}
