/* Queues and events. Work that was never flushed makes no progress while it is only polled. */
#include <stdlib.h>

#include "mock/objects.h"
#include "mock/opencl/opencl.h"
#include "mock/queue.h"

/* Returns `code` if a kernel has faulted on the object's device, as drivers do at a later call;
 * otherwise 0. */
static int error_if_lost(const pgpu_mock *mock, const struct object *object, int code)
{
    return mock->lost[object->device] ? code : 0;
}

int mock_clCreateCommandQueue(void *self, cl_command_queue *queue, cl_context context,
                              cl_device_id device, cl_bitfield flags)
{
    struct object *owner;
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    DEMAND(opencl_check_device(self, owner, device));
    if (flags & ~(cl_bitfield)(CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        return mock_misuse(self, CL_INVALID_VALUE, "unknown flags");
    if (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return CL_INVALID_QUEUE_PROPERTIES;
    DEMAND(opencl_create(self, OBJECT_STREAM, owner, 0, &object));
    object->stream.profiles = flags & CL_QUEUE_PROFILING_ENABLE;
    *queue = handle_of(object);
    return 0;
}

/* Work runs only when something waits for it, so a priority changes nothing. */
int mock_clCreateCommandQueueWithProperties(void *self, cl_command_queue *queue, cl_context context,
                                            cl_device_id device, const cl_bitfield *properties)
{
    cl_bitfield flags = 0;
    for (; properties && *properties; properties += 2) {
        if (*properties == CL_QUEUE_PROPERTIES)
            flags = properties[1];
        else if (*properties != OPENCL_QUEUE_PRIORITY || properties[1] - 1 >= OPENCL_PRIORITY_LOW)
            return mock_misuse(self, CL_INVALID_VALUE, "the mock takes only flags and a priority");
    }
    return mock_clCreateCommandQueue(self, queue, context, device, flags);
}

int mock_clFlush(void *self, cl_command_queue queue)
{
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_STREAM, queue, &object));
    object->stream.flushed = ((pgpu_mock *)self)->operation_count;
    return 0;
}

int mock_clReleaseCommandQueue(void *self, cl_command_queue queue)
{
    DEMAND(mock_clFlush(self, queue));
    return opencl_release(self, OBJECT_STREAM, queue);
}

int mock_clFinish(void *self, cl_command_queue queue)
{
    DEMAND(mock_clFlush(self, queue));
    queue_run_stream(self, (uintptr_t)queue);
    return error_if_lost(self, object_at(self, (uintptr_t)queue), CL_OUT_OF_RESOURCES);
}

static bool is_flushed(const struct object *event)
{
    return event->event.record <= event->retains->stream.flushed;
}

static int check_wait_list(pgpu_mock *mock, const struct command *command,
                           const struct object *queue)
{
    if ((command->count > 0) != (command->events != NULL))
        return mock_misuse(mock, CL_INVALID_EVENT_WAIT_LIST,
                           "the count and the list of events disagree");
    for (cl_uint i = 0; i < command->count; i++) {
        struct object *event;
        if (opencl_use(mock, OBJECT_EVENT, command->events[i], &event) != 0)
            return CL_INVALID_EVENT_WAIT_LIST;
        DEMAND(opencl_check_context(mock, queue, event));
        if (event->retains != queue && !is_flushed(event) &&
            queue_is_pending(mock, event->event.record))
            mock_note_misuse(mock, "nothing has flushed %s, so this could wait for ever",
                             event->made_by);
    }
    return 0;
}

static int begin_command(pgpu_mock *mock, const struct command *command, struct object **queue,
                         struct object **event)
{
    DEMAND(opencl_use(mock, OBJECT_STREAM, command->queue, queue));
    DEMAND(check_wait_list(mock, command, *queue));
    DEMAND(error_if_lost(mock, *queue, CL_OUT_OF_RESOURCES));
    for (cl_uint i = 0; i < command->count; i++) {
        const struct operation follow = {
            .kind = OPERATION_WAIT_EVENT,
            .stream = (*queue)->handle,
            .device = (*queue)->device,
            .follow = object_at(mock, (uintptr_t)command->events[i])->event.record};
        if (!queue_add(mock, &follow))
            return CL_OUT_OF_HOST_MEMORY;
    }
    return command->event ? opencl_create(mock, OBJECT_EVENT, *queue, 0, event) : 0;
}

int opencl_submit(pgpu_mock *mock, const struct command *command, struct operation *operations,
                  size_t count)
{
    struct object *queue;
    struct object *event = NULL;
    int result = begin_command(mock, command, &queue, &event);
    for (size_t i = 0; i < count; i++) {
        if (result != 0) {
            free(operations[i].arguments);
            continue;
        }
        operations[i].stream = queue->handle;
        operations[i].device = queue->device;
        operations[i].event = event ? event->handle : 0;
        result = queue_add(mock, &operations[i]) ? 0 : CL_OUT_OF_HOST_MEMORY;
    }
    if (event) {
        event->event.record = mock->operation_count;
        if (result != 0)
            opencl_release(mock, OBJECT_EVENT, handle_of(event));
        *command->event = result == 0 ? handle_of(event) : NULL;
    }
    return result == 0 && command->blocking ? mock_clFinish(mock, command->queue) : result;
}

int mock_clEnqueueMarkerWithWaitList(void *self, cl_command_queue queue, EVENT_PARAMETERS)
{
    return opencl_submit(self, COMMAND(CL_FALSE), &(struct operation){.kind = OPERATION_RECORD}, 1);
}

int mock_clEnqueueBarrierWithWaitList(void *self, cl_command_queue queue, EVENT_PARAMETERS)
{
    return mock_clEnqueueMarkerWithWaitList(self, queue, count, events, event);
}

int mock_clWaitForEvents(void *self, cl_uint count, const cl_event *events)
{
    if (count == 0 || !events)
        return mock_misuse(self, CL_INVALID_VALUE, "there is no event to wait for");
    for (cl_uint i = 0; i < count; i++) {
        struct object *event;
        DEMAND(opencl_use(self, OBJECT_EVENT, events[i], &event));
        queue_run_until(self, event->event.record);
        DEMAND(error_if_lost(self, event, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST));
    }
    return 0;
}

int mock_clGetEventInfo(void *self, cl_event event, QUERY_PARAMETERS)
{
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_EVENT, event, &object));
    if (what != CL_EVENT_COMMAND_EXECUTION_STATUS)
        return opencl_refuse_query(self, what);
    cl_int state = CL_COMPLETE;
    if (queue_is_pending(self, object->event.record) && !is_flushed(object))
        state = CL_QUEUED;
    else if (!queue_poll(self, object->event.record))
        state = CL_RUNNING;
    return ANSWER(cl_int, error_if_lost(self, object, 1) ? CL_OUT_OF_RESOURCES : state);
}

int mock_clGetEventProfilingInfo(void *self, cl_event event, QUERY_PARAMETERS)
{
    /* The epoch is far from zero, so that a scripted clock can also run backwards. */
    const double epoch_nanoseconds = 1e15;
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_EVENT, event, &object));
    if (!object->retains->stream.profiles)
        return mock_misuse(self, CL_PROFILING_INFO_NOT_AVAILABLE, "%s did not ask for profiling",
                           object->retains->made_by);
    if (queue_is_pending(self, object->event.record))
        return mock_misuse(self, CL_PROFILING_INFO_NOT_AVAILABLE,
                           "nothing has waited for the event");
    if (what < CL_PROFILING_COMMAND_QUEUED || what > CL_PROFILING_COMMAND_END)
        return opencl_refuse_query(self, what);
    double milliseconds =
        what == CL_PROFILING_COMMAND_END ? object->event.time : object->event.start;
    return ANSWER(cl_ulong, (cl_ulong)(epoch_nanoseconds + milliseconds * 1e6 + 0.5));
}

int mock_clReleaseEvent(void *self, cl_event event)
{
    return opencl_release(self, OBJECT_EVENT, event);
}
