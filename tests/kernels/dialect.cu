/* What CUDA C++ has and OpenCL C lacks. */
enum class side : short {
    left = -3,
    right = 4
};

struct counted {
    int value;

    __device__ counted(const counted &other) : value(other.value + 1)
    {
    }
};

__global__ void classes(int *y, side which, counted given, bool flag)
{
    y[0] = (int)which;
    y[1] = given.value;
    y[2] = counted(given).value;
    y[3] = flag;
}

extern __shared__ float outside[];

template <class T> __device__ T *dynamic_as()
{
    extern __shared__ __align__(8) unsigned char bytes[];
    return (T *)bytes;
}

/* All three are the same memory. */
__global__ void dynamic_forms(float *y)
{
    extern __shared__ float rows[][4];
    outside[threadIdx.x] = threadIdx.x;
    __syncthreads();
    y[threadIdx.x] = rows[1][threadIdx.x % 4] + 10 * dynamic_as<float>()[7 - threadIdx.x];
}

/* OpenCL has a function of this name. */
__device__ int get_local_id(unsigned)
{
    return threadIdx.x;
}

__global__ void captured(int *y)
{
    extern __shared__ __align__(128) int words[];
    const auto read = [=](int i) { return words[i]; };
    words[get_local_id(0)] = "a = external b"[threadIdx.x];
    __syncthreads();
    y[threadIdx.x] = read(3 - threadIdx.x) + (size_t)words % 128;
}

__device__ int total = 5;
namespace filter
{
__constant__ short taps[3] = {1, 2, 3};
}

__global__ void add_taps()
{
    atomicAdd(&total, filter::taps[threadIdx.x]);
}

__device__ int sum_of(const int *any, int count)
{
    return count == 1 ? any[0] : any[0] + any[1];
}

__global__ void any_memory(int *y)
{
    __shared__ int near[2];
    const int own[] = {100, 200 + (int)threadIdx.x};
    near[threadIdx.x % 2] = 10;
    __syncthreads();
    const int *const places[] = {y + 4, near, own, &total};
    y[threadIdx.x] = sum_of(places[threadIdx.x], threadIdx.x == 3 ? 1 : 2);
}

__global__ void either_axis(int *y, int flip)
{
    y[blockIdx.y * gridDim.x + blockIdx.x] = flip ? blockIdx.x : blockIdx.y;
}

__global__ void atomics(float *reals, unsigned long long *wide, unsigned *ring)
{
    __shared__ float sum;
    sum = 0;
    __syncthreads();
    atomicAdd(&sum, 0.5f);
    atomicMax(wide, (unsigned long long)(blockIdx.x * blockDim.x + threadIdx.x) << 33);
    atomicInc(ring, 99);
    __syncthreads();
    atomicAdd(reals, sum);
}
