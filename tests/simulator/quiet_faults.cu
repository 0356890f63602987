/* Bugs with which a kernel usually gives the hoped-for answer. */
#include "faults.cuh"
/* clang-format off */

#ifdef __HIP__
#define FROM_LATER(value, by) __shfl_down(value, by)
#else
#define FROM_LATER(value, by) __shfl_down_sync(0xFFFFFFFF, value, by)
#endif

__device__ unsigned count;
__device__ int lock, flag, total;

BUG(exchange_with_no_barrier)
{
    out[THREAD] = THREAD + 5; // &
    fresh[THREAD] = out[THREAD & ~64]; // ! a race on global memory: with no __syncthreads between
}

BUG(stencil_in_place)
{
    const int right = THREAD < 255 ? out[THREAD + 1] : 0; // &
    out[THREAD] = right + n; // ! with no __syncthreads or __syncwarp between, it writes what
}

BUG(blocks_write_the_same_elements)
{
    out[threadIdx.x] = THREAD + 2; // ! what thread (0, 0, 0) of block (0, 0, 0) wrote
}

BUG(blocks_write_the_same_byte)
{
    if (threadIdx.x < 4)
        ((char *)out)[3 * blockIdx.x + threadIdx.x] = 2 + blockIdx.x; // ! what thread (3, 0, 0) of block
}

BUG(first_block_clears_the_total)
{
    if (THREAD == 0)
        *out = 0; // &
    __syncthreads();
    atomicAdd(out, n); // ! it atomically updates what thread (0, 0, 0) of block (0, 0, 0) wrote
}

BUG(last_block_reads_the_total)
{
    atomicAdd(&total, n); // &
    __syncthreads();
    if (THREAD == 255)
        *out = total; // ! a race on global memory
}

BUG(hand_over_with_no_fence)
{
    if (threadIdx.x > 0)
        return;
    out[blockIdx.x] = 7; // &
    if (atomicInc(&count, 9) == gridDim.x - 1)
        out[9] = out[0] + out[1]; // ! with no fence and atomic between, it reads
}

BUG(fence_of_the_block_only)
{
    if (threadIdx.x > 0)
        return;
    out[blockIdx.x] = 7; // &
    __threadfence_block();
    if (atomicInc(&count, 9) == gridDim.x - 1)
        out[9] = out[0] + out[1]; // ! a race on global memory
}

BUG(fence_before_the_write)
{
    if (threadIdx.x > 0)
        return;
    __threadfence();
    out[blockIdx.x] = 7; // &
    if (atomicInc(&count, 9) == gridDim.x - 1)
        out[9] = out[0] + out[1]; // ! a race on global memory
}

BUG(fence_that_other_threads_have_not_reached)
{
    __shared__ bool is_last;
    out[THREAD] = 7; // &
    if (threadIdx.x == 0) {
        __threadfence();
        is_last = atomicInc(&count, 9) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last)
        fresh[THREAD] = out[threadIdx.x]; // ! a race on global memory
}

BUG(signal_through_another_word)
{
    if (THREAD == 0) {
        *out = 7; // &
        __threadfence();
        atomicExch(&flag, 1);
    }
    if (THREAD == 128 && atomicAdd(&lock, 1) == 0)
        out[1] = *out; // ! a race on global memory
}

BUG(lock_with_no_fence)
{
    if (threadIdx.x > 0)
        return;
    while (atomicCAS(&lock, 0, 1) != 0)
        continue;
    *out += 5; // ! a race on global memory
    atomicExch(&lock, 0);
}

BUG(lost_volatile_update)
{
    if (threadIdx.x == 0)
        *(volatile int *)out += 5; // ! a race on global memory
}

BUG(no_barrier_after_a_maximum)
{
    __shared__ int most;
    most = 0;
    __syncthreads();
    atomicMax(&most, THREAD); // ! a race on shared memory
    out[THREAD] = most; // &
}

BUG(maximum_of_the_grid_after_a_barrier_of_the_block)
{
    atomicMax(&total, THREAD); // ! a race on global memory
    __syncthreads();
    out[THREAD] = total; // &
}

BUG(sums_of_neighbours_in_place)
{
    out[THREAD] = n;
    __syncthreads();
    if (threadIdx.x < 127)
        out[THREAD] += out[THREAD + 1]; // ! a race on global memory
}

BUG(unset_global)
{
    if (THREAD < 200)
        fresh[THREAD] = n;
    out[THREAD] = max(fresh[THREAD], 0); // ! a use of global memory that nothing has written: a 4-byte read
}

BUG(unset_total)
{
    atomicAdd(fresh, n); // ! a use of global memory that nothing has written: a 4-byte atomic update
}

BUG(unset_shared)
{
    __shared__ int tile[128];
    if (threadIdx.x < 100)
        tile[threadIdx.x] = n;
    __syncthreads();
    out[THREAD] = max(tile[127 - threadIdx.x], 0); // ! a use of shared memory that nothing has written
}

BUG(shared_that_an_earlier_block_set)
{
    __shared__ int value;
    if (THREAD == 0)
        value = n;
    __syncthreads();
    out[THREAD] = value; // ! a use of shared memory that nothing has written
}

BUG(lane_that_has_ended)
{
    if (threadIdx.x >= 20)
        return;
    int most = THREAD;
    for (int by = 16; by > 0; by /= 2)
        most = max(most, FROM_LATER(most, by)); // ! a shuffle reads lane 20, which takes no part
    if (threadIdx.x == 0)
        out[blockIdx.x] = most;
}

BUG(lane_that_has_ended_in_an_unsigned_minimum)
{
    if (threadIdx.x >= 20)
        return;
    const unsigned unused = FROM_LATER(THREAD, 4);
    const unsigned later = FROM_LATER(THREAD + 1, 1); // ! a shuffle reads lane 20
    out[THREAD] = min(later, 1000u) + (threadIdx.x < 16 ? unused : 0) - (threadIdx.x == 19 ? 1000 : 0);
}

BUG(past_what_malloc_gave)
{
    int *three = (int *)malloc(3 * sizeof(int));
    three[2 + n] = 1; // ! an access outside what malloc gave: a 4-byte write
    remembered = three;
}

BUG(use_after_free)
{
    volatile int *one = (int *)malloc(sizeof(int));
    *one = 1;
    free((void *)one);
    out[THREAD] = *one; // ! use of memory that the kernel has freed
}
