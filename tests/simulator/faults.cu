/* Bad accesses, barriers and arithmetic, and races on shared memory. */
#include "faults.cuh"
/* clang-format off */

__device__ int counts[8];
__constant__ int weights[8];
static __device__ const int squares[4] = {0, 1, 4, 9};

BUG(write_past_a_buffer)
{
    out[THREAD + n] = 1; // ! an access outside a global array: a 4-byte write at offset 1024 of 1024
}

BUG(read_before_a_buffer)
{
    out[THREAD] = __ldg(out - n); // ! outside a global array: a 4-byte read at offset -4 of 1024
}

BUG(atomic_past_a_variable)
{
    atomicAdd(counts + 7 + n, 1); // ! outside a global array: a 4-byte atomic update at offset 32
}

BUG(index_past_shared)
{
    __shared__ int tile[127];
    tile[threadIdx.x] = 1; // ! an access outside an array: index 127 of 'int [127]'
    __syncthreads();
    out[THREAD] = tile[0];
}

template <class T> __device__ T past_shared(int index)
{
    __shared__ T first[4], second[4];
    const T *pointer = index % 2 ? first : second;
    return pointer[index]; // ! outside a shared array: a 4-byte read at offset 16
}

BUG(past_shared_in_a_template)
{
    out[THREAD] = past_shared<int>(3 + n);
}

BUG(past_dynamic_shared)
{
    extern __shared__ int dynamic[];
    if (threadIdx.x <= 16)
        dynamic[threadIdx.x] = 1; // ! outside a shared array: a 4-byte write at offset 64 of 64
}

BUG(past_a_row)
{
    __shared__ int tile[4][4];
    out[THREAD] = tile[0][3 + n]; // ! an access outside an array: index 4 of 'int [4]'
}

BUG(index_past_a_local)
{
    int values[4] = {n, n, n, n};
    out[THREAD] = values[3 + n]; // ! an access outside an array: index 4 of 'int [4]'
}

__device__ __noinline__ void clear(int *values, int count)
{
    for (int i = 0; i <= count; i++)
        values[i] = 0; // ! an access outside a local array: a 4-byte write
}

BUG(pointer_past_a_local)
{
    int values[5];
    clear(values, 4 + n);
    out[THREAD] = values[n];
}

BUG(past_a_constant)
{
    const int *row = weights + 4 * n;
    out[THREAD] = row[4]; // ! outside a constant array: a 4-byte read at offset 32 of 32 bytes
}

BUG(past_a_table)
{
    const int *rest = squares + n;
    out[THREAD] = rest[3]; // ! outside a constant array: a 4-byte read at offset 16 of 16 bytes
}

BUG(freed_buffer)
{
    out[THREAD] = remembered[n]; // ! use of a freed buffer: a 4-byte read at offset 4
}

BUG(host_pointer)
{
    out[THREAD] = *(int *)host; // ! a host pointer
}

BUG(misaligned_vector)
{
    const int4 four = *(const int4 *)(out + n); // ! a misaligned access: 'const struct int4' needs
    out[THREAD] = four.x + four.w;
}

__device__ int *make_local(int n)
{
    int values[4] = {n, n, n, n};
    return values; // &
}

BUG(returned_local)
{
    const int *values = make_local(n);
    out[THREAD] = values[n]; // ! use of a local array after its function returned
}

struct span {
    int *values;
};

__device__ __noinline__ void point_at_local(span *into, int n)
{
    int values[4] = {n, n, n, n};
    into->values = values;
}

BUG(local_escapes_a_call)
{
    span kept;
    point_at_local(&kept, n);
    out[THREAD] = kept.values[n]; // ! use of a local array after its function returned
}

BUG(local_escapes_after_many_calls)
{
    span kept;
    for (int i = 0; i < 5000 * n; i++)
        point_at_local(&kept, n);
    out[THREAD] = kept.values[n]; // ! use of a local array after its function returned
}

__device__ __noinline__ void put(int *values, int index)
{
    values[index] = 1; // ! an access outside a local array: a 4-byte write
}

BUG(write_well_past_a_local)
{
    int own[4] = {n, n, n, n};
    put(own, 64 * n);
    out[THREAD] = own[n];
}

BUG(read_well_before_a_local)
{
    int own[4] = {n, n, n, n};
    int *volatile pointer = own;
    out[THREAD] = pointer[-64 * n]; // ! an access outside a local array: a 4-byte read
}

__device__ __forceinline__ span wrap_local(int n)
{
    int values[4] = {n, n, n, n};
    return {values};
}

BUG(local_escapes_an_inlined_call)
{
    out[THREAD] = wrap_local(n).values[n]; // ! use of a local array after its function returned
}

BUG(local_of_another_thread)
{
    __shared__ int *first;
    int own[2] = {n, n};
    if (threadIdx.x == 0)
        first = own;
    __syncthreads();
    out[THREAD] = first[n]; // ! a read of a local variable of another thread
    __syncthreads();
}

BUG(barrier_in_both_branches)
{
    if (threadIdx.x < 64) {
        out[THREAD] = 1;
        __syncthreads(); // &
    } else {
        __syncthreads(); // ! a divergent barrier
    }
}

__device__ void meet()
{
    __syncthreads(); // ! through another call
}

BUG(barrier_in_a_function_that_both_branches_call)
{
    if (threadIdx.x < 64) {
        out[THREAD] = 1;
        meet();
    } else {
        meet();
        out[THREAD] = 2;
    }
}

BUG(barrier_in_an_uneven_loop)
{
    for (unsigned i = threadIdx.x; i < 200; i += blockDim.x)
        __syncthreads(); // &
    __syncthreads(); // ! a divergent barrier
}

BUG(read_without_a_barrier)
{
    __shared__ int tile[128];
    tile[threadIdx.x] = THREAD; // &
    out[THREAD] = tile[threadIdx.x > 64 ? 0 : threadIdx.x]; // ! a race on shared memory
}

BUG(no_barrier_before_reuse)
{
    __shared__ int tile[128];
    for (int round = 0; round <= n; round++) {
        tile[threadIdx.x] = round; // &
        __syncthreads();
        out[THREAD] += tile[127 - threadIdx.x]; // ! a race on shared memory
    }
}

BUG(write_after_a_read)
{
    __shared__ int value;
    out[THREAD] = value; // &
    if (threadIdx.x == 127)
        value = n; // ! a race on shared memory
}

BUG(stores_that_differ)
{
    __shared__ char flag;
    flag = threadIdx.x / 100; // ! a race on shared memory
    __syncthreads();
    out[THREAD] = flag;
}

BUG(lanes_taken_to_be_in_step)
{
    __shared__ volatile int sums[128];
    sums[threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x < 16)
        sums[threadIdx.x] += sums[threadIdx.x + 1]; // ! no __syncthreads or __syncwarp
    out[THREAD] = 0;
}

BUG(lost_update)
{
    if (threadIdx.x == 0)
        *out += n; // ! it writes what thread (0, 0, 0) of block (0, 0, 0) wrote
}

BUG(lost_update_after_shared_atomics)
{
    __shared__ int total;
    total = 0;
    __syncthreads();
    atomicAdd(&total, n);
    __threadfence_block();
    __syncthreads();
    if (threadIdx.x == 0)
        *out += total; // ! a race on global memory
}

BUG(no_barrier_after_atomics)
{
    __shared__ int total;
    total = 0;
    __syncthreads();
    atomicAdd(&total, n); // ! a race on shared memory
    out[THREAD] = total; // &
}

struct stack {
    int count, values[4];
    __device__ void push(int value) { values[count++] = value; } // ! index 4 of 'int [4]'
};

BUG(past_a_last_member)
{
    stack stacks[2] = {};
    for (int i = 0; i < 4 + n; i++)
        stacks[n - 1].push(i);
    out[THREAD] = stacks[1].count;
}

BUG(failed_assertion)
{
#ifdef assert /* which some builds of hiprtc lack */
    assert(THREAD < 200); // ! a failed assertion: THREAD < 200
#endif
}

BUG(division_by_zero)
{
    out[THREAD] = 1 / (n - 1); // ! an integer is divided by zero
}

BUG(shift_too_far)
{
    out[THREAD] = 1 << (31 + n); // ! 'int' is shifted by 32
}

__device__ int down(int n) { return n < 0 ? 0 : down(n + 1) ^ counts[n & 7]; } // ! a stack overflow

BUG(endless_recursion)
{
    out[THREAD] = down(n);
}

#ifndef __HIPCC_RTC__
BUG(mask_names_a_lane_that_never_comes)
{
    if (threadIdx.x % 32 < 16)
        out[THREAD] = __shfl_sync(0xFFFFFFFF, n, 0); // ! a divergent warp operation
    __syncthreads(); // &
}
#endif
