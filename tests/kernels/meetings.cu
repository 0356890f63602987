/* Barriers and warp operations, where threads stay together and where they part. Each kernel runs
 * in blocks of 96 threads, and writes one value for each. */
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

#define T ((int)threadIdx.x)
#define RESULT y[blockIdx.x * blockDim.x + threadIdx.x]
#define ALL 0xFFFFFFFFu

__global__ void reversed(int *y)
{
    __shared__ int values[96];
    values[T] = T + 100 * blockIdx.x;
    __syncthreads();
    RESULT = values[95 - T];
}

/* What is read before a barrier must not be read again after it. */
__global__ void passed_on(int *y)
{
    __shared__ int values[96];
    values[T] = T;
    __syncthreads();
    const int next = values[(T + 1) % 96];
    __syncthreads();
    values[T] = next + 100;
    __syncthreads();
    RESULT = next + values[(T + 1) % 96];
}

/* A loop with two ways out. */
__global__ void own_arrays(int *y)
{
    __shared__ unsigned values[96];
    unsigned own[4] = {1, 2, 3, 4}, sum = T;
    __syncthreads();
    for (int round = 0; round < (int)blockIdx.x + 1; round++) {
        sum += round;
        if ((blockIdx.x + gridDim.x) % 3 == 2)
            break;
        values[T] = sum;
        __syncthreads();
        sum += values[T ^ 1];
        __syncthreads();
        if (values[0] > 1000)
            break;
        __syncthreads();
    }
    if (T % 32 >= 16)
        own[T % 4] += sum;
    RESULT = own[1];
}

__global__ void after_some_have_left(int *y)
{
    __shared__ int values[96];
    RESULT = -1;
    if (T >= 40)
        return;
    for (int round = 0; round < 3; round++) {
        values[T] = T + round;
        __syncthreads();
        RESULT += values[39 - T];
        __syncthreads();
    }
}

__global__ void counted(int *y)
{
    RESULT = __syncthreads_count(T % 3 == 0) + 100 * __syncthreads_or(T == 95) +
             1000 * __syncthreads_and(T < 95);
}

__global__ void whole_warps(int *y)
{
    RESULT = __shfl_xor_sync(ALL, T, 17) + 100 * __shfl_down_sync(ALL, T, 3, 8) +
             10000 * __popc(__ballot_sync(ALL, T % 32 < 5 + T / 32));
}

__global__ void one_warp(int *y)
{
    __shared__ int sums[32];
    int sum = T;
    for (int step = 16; step > 0; step /= 2)
        sum += __shfl_down_sync(ALL, sum, step);
    if (T % 32 == 0)
        sums[T / 32] = sum;
    __syncthreads();
    if (T < 32) {
        sum = T < 3 ? sums[T] : 0;
        for (int step = 16; step > 0; step /= 2)
            sum += __shfl_xor_sync(ALL, sum, step);
    }
    RESULT = T < 32 ? sum : 0;
}

__global__ void halves_of_a_warp(int *y)
{
    if (T % 2)
        RESULT = __shfl_sync(0xAAAAAAAAu, T, 5);
    else
        RESULT = 1000 + __shfl_sync(0x55555555u, T, 8);
}

__global__ void rounds_that_differ(int *y)
{
    int sum = 0;
    for (int round = 0; round <= T / 32; round++)
        sum += __shfl_sync(ALL, T + round, 31);
    RESULT = sum;
}

__global__ void fewer_each_round(int *y)
{
    __shared__ int values[96];
    values[T] = 1;
    __syncthreads();
    for (int step = 16; step > 0; step /= 2) {
        if (T < step) {
            values[T] += values[T + step];
            __syncwarp((1u << step) - 1);
        }
        __syncthreads();
    }
    RESULT = values[T];
}

__global__ void tiles(int *y)
{
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    RESULT = cg::reduce(tile, T, cg::plus<int>()) + 1000 * tile.shfl(T, 2);
}

__global__ void under_a_lock(int *y)
{
    __shared__ int lock, count;
    lock = count = 0;
    __syncthreads();
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence_block();
    *(volatile int *)&count += 2;
    __threadfence_block();
    atomicExch(&lock, 0);
    __syncthreads();
    RESULT = count;
}
