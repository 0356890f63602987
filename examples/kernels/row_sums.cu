/* Sums each row of a matrix, with one block of whole warps to a row. This is plain CUDA. */
template <class T> __device__ T sum_over_block(T value)
{
    __shared__ T sums[32];
    for (int step = warpSize / 2; step > 0; step /= 2)
#ifdef __HIP__
        value += __shfl_down(value, step);
#else
        value += __shfl_down_sync(0xFFFFFFFF, value, step);
#endif
    if (threadIdx.x % warpSize == 0)
        sums[threadIdx.x / warpSize] = value;
    __syncthreads();
    T total = 0;
    for (unsigned warp = 0; warp < blockDim.x / warpSize; warp++)
        total += sums[warp];
    return total;
}

template <class T> __global__ void row_sums(T *sums, const T *matrix, int width)
{
    T own = 0;
    for (int column = threadIdx.x; column < width; column += blockDim.x)
        own += matrix[blockIdx.x * width + column];
    const T total = sum_over_block(own);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = total;
}
