/* A launch's grid, block and cluster, checked against the device and the kernel. */
#include <inttypes.h>

#include "launch/launches.h"

#define MAX_PORTABLE_THREADS UINT32_MAX

static uint64_t or_one(uint64_t extent)
{
    return extent > 0 ? extent : 1;
}

static pgpu_status read_axis(const pgpu_launch_options *options, size_t axis, pgpu_launch *launch)
{
    const pgpu_device_info *info = &launch->device->info;
    const uint64_t *required = launch->kernel->compiled->required_block;
    const char name = "xyz"[axis];
    uint64_t block = or_one(options->block[axis]);
    uint64_t grid =
        options->size[axis] > 0 ? (options->size[axis] - 1) / block + 1 : options->grid[axis];
    if (axis > 0)
        grid = or_one(grid);

    if (block > (uint64_t)info->max_block[axis])
        return FAIL(PGPU_RESOURCE_LIMIT,
                    "the block's %c extent of %" PRIu64 " is over the limit of %" PRId64 " on %s",
                    name, block, info->max_block[axis], info->spec);
    if (required[axis] != 0 && block != required[axis])
        return FAIL(PGPU_RESOURCE_LIMIT,
                    "the block's %c extent is %" PRIu64 ", but the kernel requires %" PRIu64, name,
                    block, required[axis]);
    if (grid > (uint64_t)info->max_grid[axis])
        return FAIL(PGPU_RESOURCE_LIMIT,
                    "the grid's %c extent of %" PRIu64 " blocks is over the limit of %" PRId64
                    " on %s",
                    name, grid, info->max_grid[axis], info->spec);
    if (grid * block > (uint64_t)info->max_threads_per_axis)
        return FAIL(PGPU_RESOURCE_LIMIT,
                    "%" PRIu64 " threads along %c are over the limit of %" PRId64 " on %s",
                    grid * block, name, info->max_threads_per_axis, info->spec);
    if (grid * block > MAX_PORTABLE_THREADS &&
        launch->kernel->program->artifact.language == PGPU_LANGUAGE_PORTABLE)
        return FAIL(PGPU_RESOURCE_LIMIT,
                    "%" PRIu64 " threads along %c are over the limit of %" PRIu32
                    " for a portable kernel, whose indices have 32 bits",
                    grid * block, name, MAX_PORTABLE_THREADS);
    launch->grid[axis] = grid;
    launch->block[axis] = block;
    launch->threads[axis] = grid * block;
    return PGPU_OK;
}

/* A y or z extent of 0 normally means that the axis was left out. Where the rest of the geometry
 * uses the axis, the 0 could equally be the extent of an empty array, so it is refused. */
static pgpu_status refuse_ambiguous_zero(const pgpu_launch_options *options)
{
    const bool by_size = options->size[0] > 0;
    const uint64_t *extent = by_size ? options->size : options->grid;
    for (size_t axis = 1; axis < 3 && extent[0] > 0; axis++)
        if (extent[axis] == 0 &&
            ((by_size && options->block[axis] > 1) || (axis == 1 && extent[2] > 0)))
            return FAIL(PGPU_BAD_ARGUMENT,
                        "the %s's %c extent is 0 or left out, but %s, which is ambiguous: give 1 "
                        "for one layer, or make x 0 for no work",
                        by_size ? "size" : "grid", "xyz"[axis],
                        by_size && options->block[axis] > 1 ? "the block's is over 1"
                                                            : "its z extent is set");
    return PGPU_OK;
}

static pgpu_status read_kind(const pgpu_launch_options *options, pgpu_launch *launch)
{
    const pgpu_device *device = launch->device;
    if (options->flags & ~(uint64_t)PGPU_LAUNCH_COOPERATIVE)
        return FAIL(PGPU_BAD_ARGUMENT, "the launch has unknown flags: 0x%" PRIx64, options->flags);
    launch->is_cooperative = options->flags & PGPU_LAUNCH_COOPERATIVE;
    if (launch->is_cooperative)
        TRY(device_require(device, PGPU_FEATURE_COOPERATIVE, "cooperative launches"));
    const uint64_t any = options->cluster[0] | options->cluster[1] | options->cluster[2];
    /* Clusters of one block are what a device without clusters has anyway. */
    if (any > 1)
        TRY(device_require(device, PGPU_FEATURE_CLUSTERS, "clusters"));
    if (any > UINT8_MAX)
        return FAIL(PGPU_RESOURCE_LIMIT, "no device has a cluster of over %d blocks", UINT8_MAX);
    const bool has_clusters = any > 0 && (device->info.features & PGPU_FEATURE_CLUSTERS);
    for (size_t axis = 0; axis < 3; axis++)
        launch->cluster[axis] = has_clusters ? or_one(options->cluster[axis]) : 0;
    return PGPU_OK;
}

pgpu_status geometry_read(const pgpu_launch_options *given, pgpu_launch *launch)
{
    pgpu_launch_options options;
    TRY(OPTIONS_READ(pgpu_launch_options, given, &options));
    TRY(options_check_reserved(options.reserved));
    if (options.block[0] == 0)
        return FAIL(PGPU_BAD_ARGUMENT, "the block's x extent is 0: a launch needs a block size");
    if ((options.grid[0] | options.grid[1] | options.grid[2]) != 0 &&
        (options.size[0] | options.size[1] | options.size[2]) != 0)
        return FAIL(PGPU_BAD_ARGUMENT, "both a grid and a size are set");
    TRY(refuse_ambiguous_zero(&options));
    for (size_t axis = 0; axis < 3; axis++)
        TRY(read_axis(&options, axis, launch));
    launch->shared_bytes = options.shared_bytes;
    return read_kind(&options, launch);
}

static uint64_t volume(const size_t extent[3])
{
    return extent[0] * extent[1] * extent[2];
}

/* Takes on the cluster that the source gives, which is known once the kernel is described. */
static pgpu_status check_cluster(pgpu_launch *launch)
{
    const size_t *required = launch->kernel->native_cluster;
    for (size_t axis = 0; axis < 3; axis++) {
        size_t *cluster = &launch->cluster[axis];
        if (required[axis] > 0 && *cluster > 0 && *cluster != required[axis])
            return FAIL(PGPU_RESOURCE_LIMIT,
                        "the cluster's %c extent is %zu, but the kernel requires %zu", "xyz"[axis],
                        *cluster, required[axis]);
        *cluster = required[axis] > 0 ? required[axis] : *cluster;
        if (*cluster > 0 && launch->grid[0] > 0 && launch->grid[axis] % *cluster != 0)
            return FAIL(PGPU_BAD_ARGUMENT,
                        "the grid's %c extent of %zu blocks is not a multiple of the cluster's %zu",
                        "xyz"[axis], launch -> grid[axis], *cluster);
    }
    return PGPU_OK;
}

static pgpu_status count_resident(const pgpu_launch *launch, int64_t *blocks)
{
    pgpu_device *device = launch->device;
    const uint64_t cluster = volume(launch->cluster);
    int count = PGPU_UNKNOWN;
    if (cluster == 0) {
        TRY(BACKEND_TRY_OPTIONAL(device, kernel_occupancy, launch->kernel,
                                 (uint32_t)volume(launch->block), launch->shared_bytes, &count));
        *blocks = count == PGPU_UNKNOWN ? PGPU_UNKNOWN : count * device->info.compute_units;
        return PGPU_OK;
    }
    TRY(BACKEND_TRY(device, count_clusters, launch, &count));
    if (count == 0)
        return FAIL(PGPU_RESOURCE_LIMIT, "a cluster of %" PRIu64 " such blocks does not fit on %s",
                    cluster, device->info.spec);
    *blocks = count * (int64_t)cluster;
    return PGPU_OK;
}

pgpu_status geometry_check(pgpu_launch *launch)
{
    uint64_t dynamic = launch->shared_bytes;
    for (size_t i = 0; i < launch->count; i++) {
        const struct binding *binding = launch->bindings[i];
        if (binding && binding->kind == PGPU_ARGUMENT_LOCAL)
            dynamic = binding->size < UINT64_MAX - dynamic ? dynamic + binding->size : UINT64_MAX;
    }
    TRY(kernel_check_block(launch->kernel, volume(launch->block), dynamic));
    TRY(check_cluster(launch));
    if (!launch->is_cooperative && launch->cluster[0] == 0)
        return PGPU_OK;
    int64_t resident;
    TRY(count_resident(launch, &resident));
    if (launch->is_cooperative && volume(launch->grid) > (uint64_t)resident)
        return FAIL(PGPU_RESOURCE_LIMIT,
                    "a cooperative grid of %" PRIu64 " blocks is over the %" PRId64
                    " that %s can run at once",
                    volume(launch->grid), resident, launch->device->info.spec);
    return PGPU_OK;
}

pgpu_status pgpu_kernel_resident_blocks(pgpu_kernel *kernel, const pgpu_launch_options *options,
                                        int64_t *blocks)
{
    REQUIRE(kernel);
    REQUIRE(options);
    REQUIRE(blocks);
    *blocks = PGPU_UNKNOWN;
    pgpu_launch launch = {.device = kernel->program->device, .kernel = kernel};
    TRY(geometry_read(options, &launch));
    launch.grid[0] = 0;
    TRY(kernel_check_block(kernel, volume(launch.block), launch.shared_bytes));
    TRY(check_cluster(&launch));
    return count_resident(&launch, blocks);
}
