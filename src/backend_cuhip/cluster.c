/* Launches in clusters of blocks, which only CUDA has. */
#include "backend_cuhip/cuhip.h"

enum {
    LARGEST_PORTABLE_CLUSTER = 8
};

static struct cuda_launch describe(const pgpu_launch *launch, const size_t grid[3],
                                   struct cuda_launch_attribute attributes[2])
{
    struct cuda_launch described = {.shared_bytes = (unsigned)launch->shared_bytes,
                                    .attributes = attributes,
                                    .attribute_count = 1};
    attributes[0] = (struct cuda_launch_attribute){.id = CUDA_LAUNCH_CLUSTER};
    attributes[1] =
        (struct cuda_launch_attribute){.id = CUDA_LAUNCH_COOPERATIVE, .value.cooperative = 1};
    for (size_t axis = 0; axis < 3; axis++) {
        described.grid[axis] = cuhip_grid_extent(launch, grid, axis);
        described.block[axis] = (unsigned)launch->block[axis];
        attributes[0].value.cluster[axis] = (unsigned)launch->cluster[axis];
    }
    return described;
}

pgpu_status cuhip_count_clusters(const pgpu_launch *launch, int *clusters)
{
    const pgpu_device *device = launch->device;
    cuhip_function function = launch->kernel->native.pointer;
    struct cuda_launch_attribute attributes[2];
    const struct cuda_launch one = describe(launch, launch->cluster, attributes);
    TRY(cuhip_allow_shared(launch->kernel, launch->shared_bytes));
    if (launch->cluster[0] * launch->cluster[1] * launch->cluster[2] > LARGEST_PORTABLE_CLUSTER)
        TRY(CUHIP_TRY(device, cuFuncSetAttribute, function, CUDA_FUNCTION_LARGE_CLUSTERS, 1));
    return CUHIP_TRY(device, cuOccupancyMaxActiveClusters, clusters, function, &one);
}

pgpu_status cuhip_launch_clusters(const pgpu_launch *launch, const pgpu_stream *stream)
{
    struct cuda_launch_attribute attributes[2];
    struct cuda_launch described = describe(launch, launch->grid, attributes);
    described.stream = stream->native.pointer;
    described.attribute_count += launch->is_cooperative;
    return CUHIP_TRY(launch->device, cuLaunchKernelEx, &described, launch->kernel->native.pointer,
                     launch->native_values, NULL);
}
