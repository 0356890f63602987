/* Cooperative launches, clusters, managed memory, peers, priorities and callbacks. */
#include <string.h>

#include "cuda_scene.h"

static int value = 0x04030201;
static void *values[] = {&memory, &value};

static void cooperate(unsigned blocks, unsigned threads)
{
    SAY(cuLaunchCooperativeKernel(function, blocks, 1, 1, threads, 1, 1, 0, stream, values));
}

CASE(USE, a_cooperative_grid_that_fills_the_device)
{
    load();
    cooperate(2 * 132, 1024);
    cooperate(32 * 132, 32);
    SAY(cuStreamSynchronize(stream));
}

CASE(MISUSE, a_cooperative_grid_that_is_too_large)
{
    load();
    cooperate(2 * 132 + 1, 1024);
    cooperate(32 * 132 + 1, 32);
}

static CUlaunchAttribute attributes[] = {
    {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION},
    {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1}};

static CUlaunchConfig clustered(unsigned blocks, unsigned cluster)
{
    attributes[0].value.clusterDim.x = cluster;
    attributes[0].value.clusterDim.y = attributes[0].value.clusterDim.z = 1;
    return (CUlaunchConfig){blocks, 1, 1, 1024, 1, 1, 0, stream, attributes, 1};
}

static void launch_clusters(unsigned blocks, unsigned cluster, bool cooperates)
{
    CUlaunchConfig launch = clustered(blocks, cluster);
    launch.numAttrs += cooperates;
    SAY(cuLaunchKernelEx(&launch, function, values, NULL));
}

CASE(USE, launching_clusters)
{
    int required = -1;
    load();
    SAY(cuFuncGetAttribute(&required, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, function));
    note("%d", required);
    launch_clusters(6, 3, false);
    launch_clusters(16, 8, true);
    SAY(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1));
    launch_clusters(16, 16, false);
    SAY(cuStreamSynchronize(stream));
}

CASE(MISUSE, clusters_that_cannot_be_launched)
{
    load();
    launch_clusters(7, 2, false);
    launch_clusters(16, 16, false);
    launch_clusters(2 * 132 + 2, 2, true);
}

/* Cards of one model differ in how their units are grouped, so larger clusters are not counted. */
CASE(REFUSAL, counting_clusters)
{
    load();
    for (unsigned size = 1; size <= 32; size *= 2) {
        const CUlaunchConfig launch = clustered(size, size);
        int count = 0;
        if (size == 32)
            SET(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
                                   1));
        SAY(cuOccupancyMaxActiveClusters(&count, function, &launch));
        note("%d", size <= 2 ? count : count > 0);
    }
}

CASE(USE, the_most_clusters_of_small_blocks)
{
    int count = 0;
    load();
    CUlaunchConfig launch = clustered(2, 2);
    launch.blockDimX = 32;
    SAY(cuOccupancyMaxActiveClusters(&count, function, &launch));
    note("%d", count);
}

CASE(USE, managed_memory_is_the_hosts_too)
{
    unsigned is_managed = 0;
    load();
    SAY(cuMemAllocManaged(&memory, 8, CU_MEM_ATTACH_GLOBAL));
    char *bytes;
    memcpy(&bytes, &memory, sizeof bytes);
    memcpy(bytes, "abcdefg", 8);
    SET(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, values, NULL));
    SET(cuStreamSynchronize(stream));
    note_bytes(bytes, 8);
    SAY(cuPointerGetAttribute(&is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, memory));
    note("%u", is_managed);
    SAY(cuMemFree(memory));
}

CASE(MISUSE, managed_memory_with_no_flag)
{
    start();
    SAY(cuMemAllocManaged(&memory, 8, 0));
}

CASE(USE, free_memory_is_a_part_of_the_whole)
{
    size_t free_bytes = 0;
    size_t total = 0;
    size_t whole = 1;
    start();
    SAY(cuMemGetInfo(&free_bytes, &total));
    SET(cuDeviceTotalMem(&whole, 0));
    note("%d %d", free_bytes > 0 && free_bytes < total, total == whole);
}

CASE(MISUSE, a_device_as_its_own_peer)
{
    start();
    SAY(cuCtxEnablePeerAccess(context, 0));
}

CASE(MISUSE, the_link_from_a_device_to_itself)
{
    int has_atomics;
    start();
    SAY(cuDeviceGetP2PAttribute(&has_atomics, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED, 0,
                                0));
}

static void count_call(void *user)
{
    ++*(int *)user;
}

CASE(USE, a_callback_on_a_stream_with_a_priority_out_of_range)
{
    int calls = 0;
    CUgreenCtx green = NULL;
    CUdevice device = -1;
    start();
    SAY(cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, -1000));
    SAY(cuLaunchHostFunc(stream, count_call, &calls));
    SET(cuStreamSynchronize(stream));
    SAY(cuStreamGetGreenCtx(stream, &green));
    SAY(cuStreamGetDevice(stream, &device));
    note("%d %d %d", calls, !green, device);
}

CASE(MISUSE, a_null_callback)
{
    start();
    SAY(cuLaunchHostFunc(stream, NULL, NULL));
}
