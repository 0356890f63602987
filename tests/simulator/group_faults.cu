/* Bugs in the use of cooperative groups, asynchronous copies and CUB. A kernel whose name starts
 * with "cooperative" is launched so. */
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cub/block/block_reduce.cuh>
#include <cuda/atomic>

#include "faults.cuh"
/* clang-format off */

namespace cg = cooperative_groups;

BUG(grid_barrier_in_a_plain_launch)
{
    cg::this_grid().sync(); // ! a barrier of the whole grid needs a cooperative launch
}

BUG(cooperative_block_leaves_early)
{
    if (blockIdx.x == 0)
        cg::this_grid().sync(); // ! this block waits here for the grid, of which another block never comes
}

BUG(cooperative_with_one_barrier_too_few)
{
    out[THREAD] = 5;
    cg::this_grid().sync();
    const int other = out[255 - THREAD]; // ! it reads what
    out[THREAD] = other + 2; // &
}

__cluster_dims__(2) BUG(cluster_block_has_ended)
{
    __shared__ int value;
    value = 5;
    cg::this_cluster().sync();
    out[THREAD] = *cg::this_cluster().map_shared_rank(&value, blockIdx.x ^ 1); // ! which may have ended
}

__cluster_dims__(2) BUG(cluster_exchange_with_no_barrier)
{
    __shared__ int tile[128];
    cg::this_cluster().sync();
    tile[threadIdx.x] = THREAD; // &
    __syncthreads();
    out[THREAD] = cg::this_cluster().map_shared_rank(tile, 0)[threadIdx.x]; // ! with no barrier of the cluster between
    cg::this_cluster().sync();
}

BUG(copy_that_is_not_waited_for)
{
    __shared__ alignas(16) int tile[128];
    cg::memcpy_async(cg::this_thread_block(), tile, out, sizeof tile);
    __syncthreads();
    fresh[THREAD] = tile[threadIdx.x]; // ! a use of shared memory that nothing has written
    __syncthreads();
}

BUG(copy_over_what_is_still_being_read)
{
    __shared__ alignas(16) int tile[128];
    tile[threadIdx.x] = n;
    __syncthreads();
    fresh[THREAD] = tile[127 - threadIdx.x]; // &
    cg::memcpy_async(cg::this_thread_block(), tile, out, sizeof tile); // ! a race on shared memory
    __syncthreads();
    cg::wait(cg::this_thread_block());
}

BUG(storage_that_is_used_again)
{
    __shared__ cub::BlockReduce<int, 128>::TempStorage storage;
    const int first = cub::BlockReduce<int, 128>(storage).Sum(THREAD);
    const int second = cub::BlockReduce<int, 128>(storage).Sum(n); // ! a race on shared memory
    if (threadIdx.x == 0)
        out[blockIdx.x] = first + second;
}

BUG(relaxed_hand_over)
{
    cuda::atomic_ref<int, cuda::thread_scope_device> ready(out[0]);
    if (THREAD == 0) {
        out[1] = 7; // &
        ready.store(1, cuda::memory_order_relaxed);
    }
    if (THREAD == 128 && ready.load(cuda::memory_order_relaxed))
        out[2] = out[1]; // ! a race on global memory
}
