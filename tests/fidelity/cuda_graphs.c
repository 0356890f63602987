/* Captures across streams, and changing a graph. */
#include "cuda_scene.h"

static CUstream other;
static CUevent event;
static CUgraph graph;
static int value = 7;
static void *values[] = {&memory, &value};

static void store(CUstream on)
{
    SET(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, on, values, NULL));
}

static void begin(void)
{
    load();
    SET(cuStreamCreate(&other, CU_STREAM_NON_BLOCKING));
    SET(cuEventCreate(&event, 0));
    SET(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
}

static void order(CUstream leader, CUstream follower)
{
    SAY(cuEventRecord(event, leader));
    SAY(cuStreamWaitEvent(follower, event, 0));
}

static void run_and_note(CUgraphExec replay)
{
    int seen = 0;
    SET(cuGraphLaunch(replay, stream));
    SET(cuMemcpyDtoHAsync(&seen, memory, sizeof seen, stream));
    SET(cuStreamSynchronize(stream));
    note("%d", seen);
}

static CUgraphNode find_node(CUstream on)
{
    CUstreamCaptureStatus state;
    const CUgraphNode *last;
    size_t count = 0;
    SAY(cuStreamGetCaptureInfo(on, &state, NULL, NULL, &last, NULL, &count));
    note("%d %zu", state, count);
    return count > 0 ? *last : NULL;
}

static void change(CUgraphExec replay, CUgraphNode node, unsigned threads)
{
    const CUDA_KERNEL_NODE_PARAMS launch = {function, 1, 1, 1,
                                            threads,  1, 1, .kernelParams = values};
    value = 8;
    SAY(cuGraphExecKernelNodeSetParams(replay, node, &launch));
}

CASE(USE, a_branch_is_captured_and_its_node_changed)
{
    CUgraphExec replay;
    begin();
    find_node(other);
    order(stream, other);
    store(other);
    CUgraphNode node = find_node(other);
    order(other, stream);
    SAY(cuStreamEndCapture(stream, &graph));
    SAY(cuStreamSynchronize(other));
    SET(cuGraphInstantiateWithFlags(&replay, graph, 0));
    run_and_note(replay);
    change(replay, node, 1);
    run_and_note(replay);
}

CASE(MISUSE, changing_a_node_to_too_large_a_block)
{
    CUgraphExec replay;
    begin();
    store(stream);
    CUgraphNode node = find_node(stream);
    SET(cuStreamEndCapture(stream, &graph));
    SET(cuGraphInstantiateWithFlags(&replay, graph, 0));
    change(replay, node, 1025);
    run_and_note(replay);
}

CASE(REFUSAL, a_branch_whose_last_work_is_not_joined)
{
    begin();
    order(stream, other);
    order(other, stream);
    store(other);
    SAY(cuStreamEndCapture(stream, &graph));
    SAY(cuStreamSynchronize(other));
}

CASE(USE, a_branch_with_no_work_needs_no_join)
{
    begin();
    store(stream);
    order(stream, other);
    SAY(cuStreamEndCapture(stream, &graph));
}

CASE(MISUSE, a_capture_that_waits_for_other_work)
{
    begin();
    order(other, stream);
}

CASE(MISUSE, asking_about_a_captured_event)
{
    begin();
    SET(cuEventRecord(event, stream));
    SAY(cuEventQuery(event));
}

CASE(MISUSE, following_an_event_of_a_capture_that_has_ended)
{
    begin();
    SET(cuEventRecord(event, stream));
    SET(cuStreamEndCapture(stream, &graph));
    SAY(cuStreamWaitEvent(other, event, 0));
}
