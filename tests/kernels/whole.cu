/* A program as people write them: kernels among host code of many kinds, none of which may run. */
#include <cuda_runtime.h>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

#define BOTH __host__ __device__
#define CHECK(call)            \
    if ((call) != cudaSuccess) \
    throw std::runtime_error(cudaGetErrorString(cudaGetLastError()))

static __constant__ int offsets[4];
template <class T> __constant__ T factors[2];
static std::vector<float> history(1000);
const char *const usage = R"(whole <<< { ")";
cudaDeviceProp properties;

struct scaler {
    int factor, bias;
    BOTH scaler(int factor) : factor{factor}, bias{1'000 - 999}
    {
        if (factor < 0) {
            bias = 0;
        }
    }
    __device__ int operator()(int x) const
    {
        return x * factor + bias;
    }
    bool operator==(const scaler &other) const
    {
        std::cout << cudaDeviceSynchronize();
        return factor == other.factor;
    }
};

class timer
{
    cudaEvent_t start;

  public:
    explicit timer(cudaStream_t stream = 0) : start{}
    {
        CHECK(cudaEventCreate(&start));
        CHECK(cudaEventRecord(start, stream));
    }
    ~timer()
    {
        cudaEventDestroy(start);
    }
};

constexpr int twice(int x)
{
    return 2 * x;
}

__device__ __noinline__ int nudge(int x)
{
    return std::min(x, 1000) + (int)sqrtf((float)(x - x));
}

namespace steps
{
template <class T, int N = (1 > 0)> __global__ void scale(T *y, T by)
{
    y[threadIdx.x] = N * by * factors<T>[1] * threadIdx.x;
}
} // namespace steps

/* y[i] = 2 i + 1 + offsets[i] */
static __global__ void count(int *y)
{
    y[threadIdx.x] = nudge(scaler(twice(1))(threadIdx.x)) + offsets[threadIdx.x];
}

__global__ void fill(int *y)
{
    y[threadIdx.x] = 1;
}

__global__ void fill(float *y, float value)
{
    y[threadIdx.x] = value;
}

void count(int *y, int blocks, cudaStream_t stream = cudaStreamDefault)
try {
    count<<<blocks, 4, 0, stream>>>(y);
} catch (const std::bad_alloc &) {
    throw;
} catch (...) {
    std::cerr << usage;
}

template <class T> auto launch(T *y) -> cudaError_t
{
    steps::scale<T><<<dim3(1), sizeof(std::vector<std::vector<T>>), 0, 0>>>(y, 2);
    return cudaGetLastError();
}

int main()
{
    try {
        int *y;
        const auto watch = std::make_unique<timer>();
        CHECK(cudaMalloc(&y, 16));
        count(y, 1);
        CHECK(launch(y));
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
    }
}
