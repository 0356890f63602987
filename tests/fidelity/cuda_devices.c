/* Devices, contexts, streams and events. */
#include "cuda_scene.h"

CASE(USE, starting_twice)
{
    SAY(cuInit(0));
    SAY(cuInit(0));
}

CASE(MISUSE, starting_with_flags)
{
    SAY(cuInit(1));
}

CASE(USE, the_version_before_starting)
{
    int version = 0;
    SAY(cuDriverGetVersion(&version));
    note("%d", version / 1000);
}

CASE(MISUSE, counting_before_starting)
{
    int count;
    SAY(cuDeviceGetCount(&count));
}

CASE(USE, describing_a_device)
{
    int count = 0;
    CUdevice device = -1;
    char name[128] = "";
    size_t bytes = 0;
    SET(cuInit(0));
    SAY(cuDeviceGetCount(&count));
    SAY(cuDeviceGet(&device, 0));
    SAY(cuDeviceGetName(name, sizeof name, device));
    SAY(cuDeviceTotalMem(&bytes, device));
    note("%d %d %d %d", count > 0, device, *name != 0, bytes > (size_t)70 << 30);
}

CASE(USE, the_limits_of_a_device)
{
    static const int attributes[] = {1,  2,  3,  4,  5,  6,  7,  9,  10, 21,
                                     22, 23, 24, 25, 26, 39, 75, 76, 97};
    SET(cuInit(0));
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
        int value = 0;
        SAY(cuDeviceGetAttribute(&value, (CUdevice_attribute)attributes[i], 0));
        note("%d", value);
    }
}

CASE(MISUSE, a_device_past_the_last)
{
    CUdevice device;
    SET(cuInit(0));
    SAY(cuDeviceGet(&device, 99));
    SAY(cuDeviceGet(&device, -1));
    SAY(cuDevicePrimaryCtxRetain(&context, 99));
}

CASE(MISUSE, an_unknown_device_attribute)
{
    int value;
    SET(cuInit(0));
    SAY(cuDeviceGetAttribute(&value, (CUdevice_attribute)9999, 0));
}

CASE(USE, retaining_gives_the_same_context)
{
    CUcontext again = NULL;
    start();
    SAY(cuDevicePrimaryCtxRetain(&again, 0));
    note("%d", again == context);
    SAY(cuDevicePrimaryCtxRelease(0));
    SAY(cuMemFree(memory));
}

CASE(MISUSE, releasing_a_context_never_retained)
{
    SET(cuInit(0));
    SAY(cuDevicePrimaryCtxRelease(0));
}

CASE(USE, contexts_nest)
{
    CUcontext popped = NULL;
    start();
    SAY(cuCtxPushCurrent(context));
    SAY(cuCtxPopCurrent(&popped));
    note("%d", popped == context);
    SAY(cuMemFree(memory));
    SAY(cuCtxPopCurrent(NULL));
}

CASE(USE, asking_which_context_is_current)
{
    CUcontext current = NULL;
    start();
    SAY(cuCtxGetCurrent(&current));
    note("%d", current == context);
    SET(cuCtxPopCurrent(NULL));
    SAY(cuCtxGetCurrent(&current));
    note("%d", current == NULL);
}

CASE(MISUSE, popping_with_no_context)
{
    SET(cuInit(0));
    SAY(cuCtxPopCurrent(&context));
}

CASE(MISUSE, pushing_a_null_context)
{
    SET(cuInit(0));
    SAY(cuCtxPushCurrent(NULL));
}

CASE(MISUSE, creating_with_no_context)
{
    CUevent event;
    SET(cuInit(0));
    SAY(cuMemAlloc(&memory, 4));
    SAY(cuStreamCreate(&stream, 0));
    SAY(cuEventCreate(&event, 0));
}

CASE(MISUSE, allocating_in_a_released_context)
{
    start();
    SET(cuDevicePrimaryCtxRelease(0));
    SAY(cuMemAlloc(&memory, 4));
}

CASE(STRICTER, freeing_with_no_context)
{
    start();
    SET(cuCtxPopCurrent(NULL));
    SAY(cuMemFree(memory));
}

CASE(USE, the_life_of_a_stream)
{
    CUstream other;
    start();
    SAY(cuStreamCreate(&other, 0));
    SAY(cuStreamSynchronize(other));
    SAY(cuStreamDestroy(other));
}

CASE(USE, waiting_for_the_null_stream)
{
    start();
    SAY(cuStreamSynchronize(NULL));
}

CASE(USE, destroying_a_busy_stream)
{
    start();
    SET(cuMemsetD8Async(memory, 1, 20, stream));
    SAY(cuStreamDestroy(stream));
    SAY(cuMemFree(memory));
}

CASE(MISUSE, a_stream_with_unknown_flags)
{
    start();
    SAY(cuStreamCreate(&stream, 64));
}

CASE(MISUSE, destroying_the_null_stream)
{
    start();
    SAY(cuStreamDestroy(NULL));
}

CASE(USE, an_event_never_recorded_is_reached)
{
    CUevent event;
    start();
    SAY(cuEventCreate(&event, 0));
    SAY(cuEventQuery(event));
    SAY(cuEventSynchronize(event));
    SAY(cuStreamWaitEvent(stream, event, 0));
    SAY(cuEventDestroy(event));
}

static void create_events(CUevent events[2], unsigned flags)
{
    start();
    SET(cuEventCreate(&events[0], flags));
    SET(cuEventCreate(&events[1], flags));
}

CASE(USE, timing_between_events)
{
    CUevent events[2];
    float milliseconds = -1;
    create_events(events, 0);
    SAY(cuEventRecord(events[0], stream));
    SAY(cuEventRecord(events[1], stream));
    SAY(cuEventSynchronize(events[1]));
    SAY(cuEventQuery(events[0]));
    SAY(cuEventElapsedTime(&milliseconds, events[0], events[1]));
    note("%d", milliseconds >= 0);
}

CASE(MISUSE, timing_to_an_event_never_recorded)
{
    CUevent events[2];
    float milliseconds;
    create_events(events, 0);
    SET(cuEventRecord(events[0], stream));
    SET(cuStreamSynchronize(stream));
    SAY(cuEventElapsedTime(&milliseconds, events[0], events[1]));
}

CASE(MISUSE, timing_with_events_that_keep_no_time)
{
    CUevent events[2];
    float milliseconds;
    create_events(events, CU_EVENT_DISABLE_TIMING);
    SET(cuEventRecord(events[0], stream));
    SET(cuEventRecord(events[1], stream));
    SET(cuStreamSynchronize(stream));
    SAY(cuEventElapsedTime(&milliseconds, events[0], events[1]));
}

CASE(USE, an_event_orders_two_streams)
{
    CUevent events[2];
    CUstream other;
    char bytes[4] = {0};
    create_events(events, 0);
    SET(cuStreamCreate(&other, CU_STREAM_NON_BLOCKING));
    SET(cuMemsetD8Async(memory, 7, 20, stream));
    SAY(cuEventRecord(events[0], stream));
    SAY(cuStreamWaitEvent(other, events[0], 0));
    SET(cuMemcpyDtoHAsync(bytes, memory, 4, other));
    SET(cuStreamSynchronize(other));
    note_bytes(bytes, 4);
}

CASE(MISUSE, an_event_with_unknown_flags)
{
    CUevent event;
    start();
    SAY(cuEventCreate(&event, 1024));
}

CASE(MISUSE, following_with_unknown_flags)
{
    CUevent events[2];
    create_events(events, 0);
    SAY(cuStreamWaitEvent(stream, events[0], 64));
}

CASE(MISUSE, a_null_event)
{
    start();
    SAY(cuEventRecord(NULL, stream));
    SAY(cuEventQuery(NULL));
    SAY(cuEventSynchronize(NULL));
    SAY(cuStreamWaitEvent(stream, NULL, 0));
    SAY(cuEventDestroy(NULL));
}

CASE(MISUSE, null_for_a_result)
{
    start();
    SAY(cuDeviceGetCount(NULL));
    SAY(cuMemAlloc(NULL, 4));
    SAY(cuStreamCreate(NULL, 0));
    SAY(cuEventCreate(NULL, 0));
}
