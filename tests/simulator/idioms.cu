/* Sound kernels whose threads share memory in ways that look like races. None may be reported. */
#include "common.cuh"

__device__ int lock, flag, ticket;
__device__ unsigned arrivals;

KERNEL(locks)
{
    if (threadIdx.x % 64 != 0) /* one thread of a warp, on either vendor */
        return;
    while (atomicCAS(&lock, 0, 1) != 0)
        continue;
    out[a[THREAD] & 3] += THREAD;
    __threadfence();
    if (THREAD % 3 == 0)
        atomicExch(&lock, 0);
    else
        *(volatile int *)&lock = 0;
}

/* Every thread publishes its own value, and one of them tells the other blocks. */
KERNEL(all_threads_fence)
{
    __shared__ bool is_last;
    out[1 + THREAD] = a[THREAD] >> 12;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        is_last = atomicAdd(&arrivals, 1) == gridDim.x - 1;
    __syncthreads();
    for (unsigned i = threadIdx.x; is_last && i < gridDim.x * blockDim.x; i += blockDim.x)
        atomicAdd(out, out[1 + i]);
    if (is_last && threadIdx.x == 0)
        arrivals = 0;
}

__device__ volatile int states[16];
__device__ int own_sums[16], all_sums[16];

KERNEL(look_back)
{
    __shared__ int tile, sum, before;
    if (threadIdx.x == 0) {
        tile = atomicAdd(&ticket, 1);
        sum = before = 0;
    }
    __syncthreads();
    atomicAdd(&sum, a[tile * blockDim.x + threadIdx.x] >> 12);
    __syncthreads();
    if (threadIdx.x == 0) {
        own_sums[tile] = sum;
        __threadfence();
        states[tile] = 1;
        for (int other = tile - 1, state = 0; other >= 0 && state != 2; other--) {
            while ((state = states[other]) == 0)
                continue;
            __threadfence();
            before += state == 2 && other % 3 == 0 ? all_sums[other] : own_sums[other];
            state = other % 3 == 0 ? state : 1;
        }
        all_sums[tile] = before + sum;
        __threadfence();
        states[tile] = 2;
    }
    __syncthreads();
    out[tile * blockDim.x + threadIdx.x] = before;
}

KERNEL(searches)
{
    for (int i = THREAD; i < 1024 && !out[0]; i += gridDim.x * blockDim.x)
        if ((a[i] & 63) == 5)
            out[0] = 1;
    volatile int *found = out + 1;
    for (int i = THREAD; i < 1024 && !*found; i += gridDim.x * blockDim.x)
        if ((a[i] & 63) == 6)
            *found = 77;
    if (a[THREAD] % 5 == 0)
        out[2] = 9;
    if (a[THREAD] > out[3])
        atomicMax(out + 3, a[THREAD]);
    for (int seen = out[4], old = ~seen; seen != old;)
        seen = atomicCAS(out + 4, old = seen, seen + 2);
}

/* The first block waits for the last, with a local array and shared memory that must survive. */
KERNEL(waits_for_a_later_block)
{
    __shared__ int own[64];
    int local[4] = {a[THREAD], 1, 2, 3};
    own[threadIdx.x] = THREAD;
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) {
        out[1000] = a[5];
        __threadfence();
        *(volatile int *)&flag = 3;
    }
    if (threadIdx.x == 0)
        while (*(volatile int *)&flag != 3)
            continue;
    __syncthreads();
    out[THREAD] = out[1000] ^ own[63 - threadIdx.x] ^ local[a[THREAD] & 3];
}

__device__ unsigned barrier_count;

KERNEL(own_grid_barrier)
{
    const int size = gridDim.x * blockDim.x;
    int value = a[THREAD];
    for (unsigned round = 0; round < 4; round++) {
        out[round % 2 * size + THREAD] = value;
        __syncthreads();
        if (threadIdx.x == 0) {
            __threadfence();
            atomicAdd(&barrier_count, 1);
            while (atomicAdd(&barrier_count, 0) < (round + 1) * gridDim.x)
                continue;
        }
        __syncthreads();
        value ^= out[round % 2 * size + (THREAD + 100) % size] >> 1;
    }
}

struct padded {
    char tag;
    double value;
    short more;
};

KERNEL(padding)
{
    __shared__ padded first[32], second[32];
    first[threadIdx.x].tag = 1;
    first[threadIdx.x].value = x[threadIdx.x];
    first[threadIdx.x].more = 2;
    __syncthreads();
    second[threadIdx.x] = first[31 - threadIdx.x];
    __syncthreads();
    real[threadIdx.x] = second[threadIdx.x ^ 1].value + second[threadIdx.x].tag;
}

#ifdef __HIP__ /* which has none of its own */
__device__ void *operator new(size_t size)
{
    return malloc(size);
}

__device__ void operator delete(void *memory) noexcept
{
    free(memory);
}

__device__ void operator delete(void *memory, size_t) noexcept
{
    free(memory);
}
#endif

struct shape {
    int size;
    __device__ virtual int area() const
    {
        return size * size;
    }
    __device__ virtual ~shape()
    {
    }
};
struct strip : shape {
    __device__ int area() const override
    {
        return size;
    }
};

KERNEL(heap_and_clock)
{
    const long long start = clock64();
    for (int round = 0; round < 3; round++) {
        int *values = (int *)malloc((1 + THREAD % 7) * sizeof(int));
        shape *made = THREAD % 2 ? new shape : new strip;
        values[THREAD % 7] = made->size = THREAD + round;
        out[THREAD] += made->area() + values[THREAD % 7];
        delete made;
        free(values);
    }
    while (clock64() - start < 100000)
        continue;
}

/* One step of a breadth-first search, in which threads look at the levels that others are setting.
 */
KERNEL(levels)
{
    int *level = out + blockIdx.x * 128;
    level[threadIdx.x] = threadIdx.x % 9 == 0 ? 3 : -1;
    __syncthreads();
    for (int i = 0; level[threadIdx.x] == 3 && i < 4; i++)
        if (level[a[THREAD + i] & 127] == -1)
            level[a[THREAD + i] & 127] = 4;
}

KERNEL(guarded_minimum_and_plain_signal)
{
    __shared__ int least;
    __shared__ float4 points[64];
    least = 1 << 30;
    points[threadIdx.x].x = points[threadIdx.x].y = points[threadIdx.x].z = x[THREAD];
    __syncthreads();
    for (int i = 0; i < 3; i++)
        if (a[THREAD + 64 * i] < least)
            atomicMin(&least, a[THREAD + 64 * i]);
    float4 point = points[63 - threadIdx.x];
    point.x += 1;
    __syncthreads();
    points[threadIdx.x] = point;
    if (threadIdx.x == 0) {
        while (blockIdx.x > 0 && !*(volatile int *)&out[blockIdx.x - 1])
            continue;
        __threadfence();
        out[100 + blockIdx.x] = least ^ (blockIdx.x > 0 ? out[99 + blockIdx.x] : 0);
        __threadfence();
        out[blockIdx.x] = 5;
    }
    __syncthreads();
    if (THREAD < 32)
        real[THREAD] = points[THREAD ^ 1].x;
}
