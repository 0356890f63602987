/* Each kernel reads 1024 integers `a` and 1024 floats `x`, and writes up to 1024 integers `out` and
 * 32 floats `real`. */
#define KERNEL(name) __global__ void name(int *out, float *real, const int *a, const float *x)
#define RANK ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)
#define THREAD (int)(blockIdx.x * blockDim.x + threadIdx.x)

/* Folds values into one, so that a thread can give many. */
template <class... Values> __device__ int mix(Values... values)
{
    unsigned all = 0;
    ((all = all * 1000003 + (unsigned)values), ...);
    return (int)all;
}
