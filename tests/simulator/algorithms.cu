/* Sound kernels that are both CUDA and HIP. */
#include "common.cuh"

KERNEL(indices_3d)
{
    const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    out[block * 24 + RANK] = threadIdx.x + 5 * threadIdx.y + 25 * threadIdx.z + 125 * blockIdx.x +
                             625 * blockIdx.y + 3125 * blockIdx.z;
}

KERNEL(scan_1024)
{
    __shared__ int sums[2][1024];
    int side = 0;
    sums[0][threadIdx.x] = a[threadIdx.x] >> 12;
    for (int step = 1; step < 1024; step *= 2, side ^= 1) {
        __syncthreads();
        sums[side ^ 1][threadIdx.x] =
            sums[side][threadIdx.x] + (threadIdx.x >= step ? sums[side][threadIdx.x - step] : 0);
    }
    out[threadIdx.x] = sums[side][threadIdx.x];
}

KERNEL(bitonic_sort)
{
    extern __shared__ int keys[];
    const unsigned i = threadIdx.x;
    keys[i] = a[THREAD];
    for (unsigned size = 2; size <= blockDim.x; size *= 2)
        for (unsigned step = size / 2; step > 0; step /= 2) {
            __syncthreads();
            const unsigned j = i ^ step;
            if (j > i && (keys[i] > keys[j]) == !(i & size)) {
                const int kept = keys[i];
                keys[i] = keys[j];
                keys[j] = kept;
            }
        }
    __syncthreads();
    out[THREAD] = keys[i];
}

KERNEL(transpose)
{
    __shared__ int tile[16][17];
    tile[threadIdx.y][threadIdx.x] =
        a[(blockIdx.y * 16 + threadIdx.y) * 32 + blockIdx.x * 16 + threadIdx.x];
    __syncthreads();
    out[(blockIdx.x * 16 + threadIdx.y) * 32 + blockIdx.y * 16 + threadIdx.x] =
        tile[threadIdx.x][threadIdx.y];
}

KERNEL(counting_barriers)
{
    const int value = a[THREAD];
    out[THREAD] = __syncthreads_count(value & 1) * 16 + !!__syncthreads_and(value != 0) * 8 +
                  !!__syncthreads_and(value > 0) * 4 + !!__syncthreads_or(threadIdx.x == 7) * 2 +
                  !!__syncthreads_or(0);
}

KERNEL(early_return)
{
    __shared__ int kept[40];
    if (threadIdx.x >= 40)
        return;
    kept[threadIdx.x] = a[THREAD];
    __syncthreads();
    out[THREAD] = kept[39 - threadIdx.x];
}

KERNEL(same_value_stores)
{
    __shared__ int found, everyone;
    if (threadIdx.x == 0)
        found = 0;
    __syncthreads();
    if (a[THREAD] % 5 == 0)
        found = 1;
    everyone = blockIdx.x;
    const int seen = everyone;
    __syncthreads();
    out[THREAD] = found + 2 * seen;
}

KERNEL(bytes_of_one_word)
{
    __shared__ __attribute__((aligned(4))) unsigned char bytes[128];
    bytes[threadIdx.x] = a[THREAD];
    __syncthreads();
    out[THREAD] = ((int *)bytes)[threadIdx.x / 4];
}

KERNEL(histogram)
{
    __shared__ unsigned bins[16];
    if (threadIdx.x < 16)
        bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[a[THREAD] >> 8 & 15], 1u);
    __syncthreads();
    if (threadIdx.x < 16)
        atomicAdd(&out[threadIdx.x], (int)bins[threadIdx.x]);
}

KERNEL(atomics)
{
    unsigned *words = (unsigned *)out;
    const int value = a[THREAD];
    atomicMin(&out[0], value);
    atomicMax(&out[1], value);
    atomicXor(&out[2], value);
    atomicOr(&out[3], 1 << (value & 15));
    atomicSub(&out[4], value >> 12);
    atomicInc(&words[5], 100u);
    atomicDec(&words[6], 77u);
    atomicAdd((unsigned long long *)&out[8], (unsigned long long)(unsigned)value << 9);
    out[16 + THREAD] = atomicExch(&out[16 + THREAD], 5) + atomicCAS(&out[16 + THREAD], 5, 6);
    for (int old = 0, seen; (seen = atomicCAS(&out[10], old, old + 3)) != old;)
        old = seen;
    atomicAdd(&real[0], x[THREAD]);
}

__device__ unsigned blocks_done;

KERNEL(last_block_sums)
{
    __shared__ bool last;
    if (threadIdx.x == 0) {
        out[1 + blockIdx.x] = a[blockIdx.x] >> 8;
        __threadfence();
        last = atomicInc(&blocks_done, gridDim.x - 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (last && threadIdx.x < gridDim.x)
        atomicAdd(out, ((volatile int *)out)[1 + threadIdx.x]);
}

/* The first warp waits for the last, which only works if threads take turns. */
KERNEL(spin_wait)
{
    __shared__ int ready, message;
    if (threadIdx.x == 0)
        ready = 0;
    __syncthreads();
    if (threadIdx.x == 127) {
        message = a[blockIdx.x];
        __threadfence_block();
        atomicExch(&ready, 1);
    } else if (threadIdx.x == 0) {
        while (atomicAdd(&ready, 0) == 0) {
        }
        __threadfence_block();
        out[blockIdx.x] = message;
    }
}

__constant__ float taps[5] = {0.1f, 0.2f, 0.4f, 0.2f, 0.1f};
__device__ int table[4] = {3, 1, 4, 1};
__device__ int *second_half = table + 2;
static __device__ const int primes[6] = {2, 3, 5, 7, 11, 13};

KERNEL(variables)
{
    float sum = 0;
    for (int i = 0; i < 5; i++)
        sum += taps[i] * x[THREAD + i];
    real[THREAD] = sum;
    out[THREAD] = table[THREAD % 4] * 1000 + second_half[THREAD % 2] * 100 + primes[THREAD % 6];
}

__device__ __noinline__ void insertion_sort(int *values, int count)
{
    for (int i = 1; i < count; i++)
        for (int j = i; j > 0 && values[j - 1] > values[j]; j--) {
            const int kept = values[j];
            values[j] = values[j - 1];
            values[j - 1] = kept;
        }
}

/* It adds to its output, so a second run that kept its writes would show. */
KERNEL(median_of_locals)
{
    int window[9];
    for (int i = 0; i < 9; i++)
        window[i] = a[THREAD + i];
    insertion_sort(window, 9);
    out[THREAD] += window[4];
    atomicAdd(&table[0], 0);
}

__device__ int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ int twice(int n)
{
    return 2 * n;
}

__device__ int (*operations[2])(int) = {fibonacci, twice};

KERNEL(recursion_and_function_pointers)
{
    out[THREAD] = operations[THREAD & 1](THREAD % 13);
}

template <class T> struct pair {
    T first, second;
    __device__ pair()
    {
    }
    __device__ pair(T first, T second) : first(first), second(second)
    {
    }
    __device__ pair operator+(const pair &other) const
    {
        return {T(first + other.first), T(second + other.second)};
    }
};

template <class T, int Size> __device__ T fold(T value)
{
    __shared__ T values[Size];
    values[threadIdx.x] = value;
    for (int half = Size / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            values[threadIdx.x] = values[threadIdx.x] + values[threadIdx.x + half];
    }
    __syncthreads();
    return values[0];
}

template <int Size>
__global__ void __launch_bounds__(Size)
    templates(int *out, float *real, const int *a, const float *x)
{
    const auto narrow = [=](int i) { return (short)(a[i] >> 24); };
    const pair<short> sum = fold<pair<short>, Size>({narrow(THREAD), (short)threadIdx.x});
    const double total = fold<double, Size>(x[THREAD]);
    out[THREAD] = sum.first * 7 + sum.second;
    if (threadIdx.x == 0)
        real[blockIdx.x] = total;
}

KERNEL(vectors)
{
    __shared__ float4 staged[8];
    const int4 v = __ldg((const int4 *)a + THREAD);
    const uchar4 bytes = ((const uchar4 *)a)[THREAD];
    const float3 three = make_float3(x[THREAD], 2, 3);
    ((int2 *)out)[THREAD] =
        make_int2(v.x ^ v.w, bytes.y + bytes.w + sizeof three + alignof(double2));
    staged[THREAD] = ((const float4 *)x)[THREAD];
    __syncthreads();
    const float4 w = staged[7 - THREAD];
    ((float4 *)real)[THREAD] = make_float4(w.w, w.z * three.x, w.y, w.x + three.z);
}

KERNEL(bit_intrinsics)
{
    const int v = THREAD ? a[THREAD] : 0, w = a[THREAD + 64];
    const long long wide = (long long)((unsigned long long)v << 27) ^ w;
    const int results[] = {(int)__popc(v),
                           (int)__clz(v),
                           (int)__ffs(v),
                           (int)__brev(v),
                           (int)__popcll(wide),
                           (int)__clzll(wide),
                           (int)__ffsll(wide),
                           (int)(__brevll(wide) >> 20),
                           __mulhi(v, w),
                           (int)__umulhi(v, w),
                           __mul24(v, w),
                           (int)__umul24(v, w),
                           (int)__byte_perm(v, w, w & 0x7777),
                           (int)__funnelshift_l(v, w, THREAD * 3),
                           (int)__funnelshift_rc(v, w, THREAD * 3),
                           (int)__sad(v >> 1, w >> 1, 9),
                           (int)__usad(v, w, 9),
                           (int)__mul64hi(wide, wide + w),
                           (int)__umul64hi(wide, ~0ull - THREAD),
                           (int)__urhadd(v, w),
                           abs(v),
                           min(v, w),
                           (int)max((unsigned)v, (unsigned)w),
                           v / (w | 1),
                           v % 97,
                           v >> (w & 31)};
    for (int i = 0; i < 26; i++)
        out[THREAD * 32 + i] = results[i];
}

KERNEL(conversions)
{
    const float special[] = {0.5f, 1.5f,  2.5f, -0.5f,
                             3e9f, -3e9f, 5e9f, __int_as_float(0x7FC00000)};
    const float v = THREAD < 8 ? special[THREAD] + 0 * a[0] : x[THREAD] * 1000;
    const int results[] = {__float2int_rn(v),
                           __float2int_rz(v),
                           __float2int_ru(v),
                           __float2int_rd(v),
                           (int)__float2uint_rn(v),
                           (int)__float2uint_rz(v),
                           __float_as_int(__saturatef(v)),
                           __float_as_int(__int2float_rn(a[THREAD])),
                           __double2hiint(x[THREAD] / 3.0),
                           __double2loint(x[THREAD] / 3.0),
                           __float_as_int(__fmaf_rn(x[THREAD], x[1], x[2])),
                           __float_as_int(x[THREAD] / x[3]),
                           __float_as_int(sqrtf(fabsf(x[THREAD]))),
                           (int)roundf(x[THREAD] * 9),
                           isnan(v) ? 1 : 0};
    for (int i = 0; i < 15; i++)
        out[THREAD * 16 + i] = results[i];
}

KERNEL(single_maths)
{
    const float v = x[5], p = fabsf(x[6]) + 0.1f;
    float s, c, whole;
    int exponent;
    sincosf(v, &s, &c);
    const float results[] = {sinf(v),
                             cosf(v),
                             tanf(v / 2),
                             asinf(v / 2),
                             acosf(v / 2),
                             atan2f(v, p),
                             sinhf(v),
                             tanhf(v),
                             expf(v),
                             exp2f(v),
                             exp10f(v),
                             expm1f(v),
                             logf(p),
                             log2f(p),
                             log10f(p),
                             log1pf(p),
                             powf(p, v),
                             cbrtf(v),
                             rsqrtf(p),
                             erff(v),
                             tgammaf(p),
                             hypotf(v, p),
                             fmodf(v, p),
                             sinpif(v),
                             cospif(v),
                             normcdff(v),
                             s - c,
                             modff(v * 9, &whole) + whole,
                             frexpf(v * 99, &exponent) + exponent,
                             __expf(v),
                             __logf(p),
                             __sinf(v)};
    for (int i = 0; i < 32; i++)
        real[i] = results[i];
}

KERNEL(n_body)
{
    __shared__ double2 bodies[32];
    const double2 own = make_double2(x[2 * THREAD], x[2 * THREAD + 1]);
    bodies[threadIdx.x] = own;
    __syncthreads();
    double pull = 0;
    for (const double2 &other : bodies) {
        const double dx = other.x - own.x, dy = other.y - own.y;
        pull += dx * pow(rsqrt(dx * dx + dy * dy + 0.01), 3) + exp(-fabs(dy)) * cos(dx);
    }
    real[THREAD] = pull;
}

KERNEL(byte_copies)
{
    struct {
        short low, high;
        float rest[3];
    } record;
    memset(&record, 0, sizeof record);
    memcpy(&record, a + THREAD, sizeof(int));
    out[THREAD] = record.low - record.high + (int)record.rest[THREAD % 3];
}

struct vector3 {
    float x, y, z;
    __device__ vector3()
    {
    }
};
__constant__ vector3 origin[2];

__device__ __forceinline__ int add(int first, int second)
{
    return first + second;
}

template <class Operation> __device__ int apply(Operation operation, int value)
{
    return operation(value, 3);
}

/* The maximum of floats through a loop around atomicCAS, which starts with a plain read. */
KERNEL(idioms)
{
    alignas(16) __shared__ int most[4];
    most[0] = 0;
    __syncthreads();
    for (int old = most[0], seen; __int_as_float(old) < x[THREAD]; old = seen)
        if ((seen = atomicCAS(most, old, __float_as_int(x[THREAD]))) == old)
            break;
    __syncthreads();
    out[THREAD] = apply(add, most[0]) + (int)origin[THREAD & 1].y;
}

#ifdef __HIPCC_RTC__
#define ACTIVE() __ballot(1)
#define FROM(lanes, value, lane) __shfl(value, lane)
#else
#define ACTIVE() (unsigned long long)__activemask()
#define FROM(lanes, value, lane) __shfl_sync(lanes, value, lane)
#endif

/* One atomic for all the lanes that are here together. */
__device__ int take_number(int *counter)
{
    const unsigned long long lanes = ACTIVE();
    const int lane = threadIdx.x % warpSize, leader = __ffsll(lanes) - 1;
    const int first = lane == leader ? atomicAdd(counter, (int)__popcll(lanes)) : 0;
    return FROM(lanes, first, leader) + __popcll(lanes & ((1ull << lane) - 1));
}

KERNEL(aggregated_atomics)
{
    if (a[THREAD] & 3)
        out[8 + take_number(&out[0])] = 1;
    else
        out[300 + take_number(&out[1])] = 2;
    for (int i = 0; i < 4; i++)
        if (threadIdx.x % 4 == i)
            take_number(&out[2 + i]);
}
