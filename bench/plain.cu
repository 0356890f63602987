/* The kernels of examples/kernels, as a CUDA programmer would write them. */
#define FILTER 17
#define BLOCK 16
#define TILE (BLOCK + FILTER - 1)

__constant__ float filter[FILTER * FILTER];
__constant__ cudaTextureObject_t image;

__global__ void convolution(float *output, const float *input, int width, int height)
{
    __shared__ float tile[TILE][TILE];
    int left = blockIdx.x * BLOCK, top = blockIdx.y * BLOCK, tx = threadIdx.x, ty = threadIdx.y;
    int pitch = width + FILTER - 1;
    for (int j = ty; j < TILE; j += BLOCK)
        for (int i = tx; i < TILE; i += BLOCK)
            if (top + j < height + FILTER - 1 && left + i < pitch)
                tile[j][i] = input[(top + j) * pitch + left + i];
    __syncthreads();
    if (left + tx >= width || top + ty >= height)
        return;
    float sum = 0;
#pragma unroll
    for (int j = 0; j < FILTER; j++)
#pragma unroll
        for (int i = 0; i < FILTER; i++)
            sum += tile[ty + j][tx + i] * filter[j * FILTER + i];
    output[(top + ty) * width + left + tx] = sum;
}

__global__ void rotation(float *output, int width, int height, float c, float s)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float u = x + 0.5f - width * 0.5f, v = y + 0.5f - height * 0.5f;
    output[y * width + x] =
        tex2D<float>(image, u * c - v * s + width * 0.5f, u * s + v * c + height * 0.5f);
}

__global__ void vector_add(float *c, const float *a, const float *b, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        c[i] = a[i] + b[i];
}

__device__ float warp_sum(float value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xFFFFFFFF, value, distance);
    return value;
}

__global__ void reduction(float *total, const float *values, int count)
{
    __shared__ float sums[32];
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        sum += values[i];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0)
        sums[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x < 32)
        sum = warp_sum(threadIdx.x < blockDim.x / 32 ? sums[threadIdx.x] : 0);
    if (threadIdx.x == 0)
        atomicAdd(total, sum);
}

__global__ void matrix_multiply(float *c, const float *a, const float *b, int n)
{
    __shared__ float as[BLOCK][BLOCK], bs[BLOCK][BLOCK];
    int tx = threadIdx.x, ty = threadIdx.y;
    int column = blockIdx.x * blockDim.x + tx, row = blockIdx.y * blockDim.y + ty;
    float sum = 0;
    for (int start = 0; start < n; start += BLOCK) {
        as[ty][tx] = row < n && start + tx < n ? a[row * n + start + tx] : 0;
        bs[ty][tx] = column < n && start + ty < n ? b[(start + ty) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < BLOCK; k++)
            sum += as[ty][k] * bs[k][tx];
        __syncthreads();
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}

__global__ void histogram(unsigned *bins, const unsigned char *bytes, int count)
{
    extern __shared__ unsigned own[];
    for (int bin = threadIdx.x; bin < 256; bin += blockDim.x)
        own[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        atomicAdd(&own[bytes[i]], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < 256; bin += blockDim.x)
        atomicAdd(&bins[bin], own[bin]);
}
