/* Streams and events on OpenCL. A cl_event fires only once, so each record makes a new one. */
#include "backend_opencl/opencl.h"

pgpu_status opencl_after_work(pgpu_status status)
{
    return status == PGPU_RESOURCE_LIMIT
               ? error_explain(PGPU_DEVICE_LOST, "earlier work has failed")
               : status;
}

pgpu_status opencl_stream_create(pgpu_stream *stream)
{
    const struct opencl_device *state = state_of(stream->device);
    cl_command_queue queue = NULL;
    const cl_bitfield properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, OPENCL_QUEUE_PRIORITY,
        stream->priority > 0 ? OPENCL_PRIORITY_HIGH : OPENCL_PRIORITY_LOW, 0};
    if (stream->priority != 0)
        TRY(OPENCL_TRY(stream->device, clCreateCommandQueueWithProperties, &queue, state->context,
                       state->id, properties));
    else
        TRY(OPENCL_TRY(stream->device, clCreateCommandQueue, &queue, state->context, state->id,
                       stream->is_untimed ? 0 : CL_QUEUE_PROFILING_ENABLE));
    stream->native.pointer = queue;
    return PGPU_OK;
}

pgpu_status opencl_stream_adopt(pgpu_stream *stream)
{
    const pgpu_device *device = stream->device;
    cl_command_queue queue = stream->native.pointer;
    struct opencl_device owner = {0};
    cl_command_queue_properties properties = 0;
    if (!queue)
        return FAIL(PGPU_BAD_ARGUMENT, "the queue is NULL");
    TRY(OPENCL_TRY(device, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof(cl_context),
                   &owner.context, NULL));
    TRY(OPENCL_TRY(device, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                   &owner.id, NULL));
    TRY(OPENCL_TRY(device, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties,
                   &properties, NULL));
    if (owner.context != state_of(device)->context || owner.id != state_of(device)->id)
        return FAIL(PGPU_BAD_ARGUMENT, "the queue belongs to another device or context than %s",
                    device->info.spec);
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return FAIL(PGPU_UNSUPPORTED, "the queue runs its work out of order");
    return PGPU_OK;
}

void opencl_stream_destroy(pgpu_stream *stream)
{
    if (!stream->native.pointer)
        return;
    /* Without clFinish, pending work could still be running when the process exits. */
    OPENCL_CALL(stream->device, clFinish, stream->native.pointer);
    OPENCL_CALL(stream->device, clReleaseCommandQueue, stream->native.pointer);
}

/* Reports what no call of OpenCL's does. */
static pgpu_status finish_wait(const pgpu_device *device)
{
    TRY(opencl_check_watched(device));
    return opencl_take_reports(device);
}

pgpu_status opencl_stream_wait(pgpu_stream *stream)
{
    const pgpu_status asked = opencl_ask_for_reports(stream);
    TRY(opencl_after_work(OPENCL_TRY(stream->device, clFinish, stream->native.pointer)));
    TRY(asked);
    return finish_wait(stream->device);
}

pgpu_status opencl_stream_follow(pgpu_stream *stream, pgpu_event *event)
{
    cl_event awaited = event->native.pointer;
    return opencl_after_work(OPENCL_TRY(stream->device, clEnqueueBarrierWithWaitList,
                                        stream->native.pointer, 1, &awaited, NULL));
}

void opencl_event_destroy(pgpu_event *event)
{
    if (event->native.pointer)
        OPENCL_CALL(event->device, clReleaseEvent, event->native.pointer);
}

/* Makes `made` the event's cl_event, and flushes the queue. Unflushed work may never start, so a
 * query or another queue could wait for ever. */
static pgpu_status replace_event(pgpu_event *event, cl_event made, pgpu_stream *stream)
{
    opencl_event_destroy(event);
    event->native.pointer = made;
    return opencl_after_work(OPENCL_TRY(stream->device, clFlush, stream->native.pointer));
}

pgpu_status opencl_event_record(pgpu_event *event, pgpu_stream *stream)
{
    cl_event made = NULL;
    TRY(opencl_ask_for_reports(stream));
    TRY(opencl_after_work(OPENCL_TRY(stream->device, clEnqueueMarkerWithWaitList,
                                     stream->native.pointer, 0, NULL, &made)));
    return replace_event(event, made, stream);
}

pgpu_status opencl_has_ended(const pgpu_device *device, cl_event event, bool *has_ended)
{
    cl_int state = CL_QUEUED;
    TRY(opencl_after_work(OPENCL_TRY(device, clGetEventInfo, event,
                                     CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                                     NULL)));
    *has_ended = state == CL_COMPLETE;
    if (state >= 0)
        return PGPU_OK;
    error_record(PGPU_DEVICE_LOST, "earlier work has failed with the status %d", state);
    error_set_call("clGetEventInfo", state);
    return PGPU_DEVICE_LOST;
}

pgpu_status opencl_event_query(pgpu_event *event, bool *reached)
{
    TRY(opencl_has_ended(event->device, event->native.pointer, reached));
    return *reached ? finish_wait(event->device) : PGPU_OK;
}

pgpu_status opencl_event_wait(pgpu_event *event)
{
    cl_event awaited = event->native.pointer;
    TRY(opencl_after_work(OPENCL_TRY(event->device, clWaitForEvents, 1, &awaited)));
    return finish_wait(event->device);
}

static pgpu_status measure(const pgpu_event *start, cl_uint start_moment, const pgpu_event *stop,
                           double *milliseconds)
{
    cl_ulong from = 0;
    cl_ulong to = 0;
    TRY(OPENCL_TRY(start->device, clGetEventProfilingInfo, start->native.pointer, start_moment,
                   sizeof from, &from, NULL));
    TRY(OPENCL_TRY(stop->device, clGetEventProfilingInfo, stop->native.pointer,
                   CL_PROFILING_COMMAND_END, sizeof to, &to, NULL));
    /* A timestamp of zero is one that the driver did not take. */
    *milliseconds = from && to ? (double)(int64_t)(to - from) * 1e-6 : 0;
    return PGPU_OK;
}

pgpu_status opencl_event_elapsed(pgpu_event *start, pgpu_event *stop, double *milliseconds)
{
    return measure(start, CL_PROFILING_COMMAND_END, stop, milliseconds);
}

pgpu_status opencl_benchmark(const struct sample *sample, double *milliseconds)
{
    if (!sample->launch)
        return sample_between_events(sample, milliseconds);
    /* A kernel's own event has both timestamps, with nothing else between them. */
    cl_event made = NULL;
    TRY(opencl_enqueue(sample->launch, sample->stream, &made));
    /* On rusticl, asking after a kernel that is running blocks, so a deadline needs a marker. */
    const bool needs_marker = has_reports(sample->launch->kernel) ||
                              opencl_has_driver_up_to(sample->stream->device, "rusticl", 26);
    pgpu_event *own = needs_marker ? sample->start : sample->stop;
    TRY(replace_event(own, made, sample->stream));
    TRY(own == sample->stop ? PGPU_OK : opencl_event_record(sample->stop, sample->stream));
    TRY(sample->finish(sample->sampler));
    return measure(own, CL_PROFILING_COMMAND_START, own, milliseconds);
}
