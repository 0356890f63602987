/* twins.cl has the same kernels in OpenCL C. */
#define TILE 16
#define RADIUS 3

__constant__ float filter[2 * RADIUS + 1][2 * RADIUS + 1];

template <bool MayLeave> __device__ void multiply(float *c, const float *a, const float *b, int n)
{
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    const int x = threadIdx.x, y = threadIdx.y;
    const int column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;
    if (MayLeave && row >= n)
        return;
    for (int start = 0; start < n; start += TILE) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

__global__ void matmul(float *c, const float *a, const float *b, int n)
{
    multiply<false>(c, a, b, n);
}

/* Its threads have to take turns. */
__global__ void matmul_with_return(float *c, const float *a, const float *b, int n)
{
    multiply<true>(c, a, b, n);
}

__global__ void convolution(float *out, const float *in, int n)
{
    __shared__ float tile[TILE + 2 * RADIUS][TILE + 2 * RADIUS];
    const int x = threadIdx.x, y = threadIdx.y;
    const int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int j = y; j < TILE + 2 * RADIUS; j += TILE)
        for (int i = x; i < TILE + 2 * RADIUS; i += TILE)
            tile[j][i] = in[min(max(top + j - RADIUS, 0), n - 1) * n +
                            min(max(left + i - RADIUS, 0), n - 1)];
    __syncthreads();
    float sum = 0;
    for (int j = 0; j <= 2 * RADIUS; j++)
        for (int i = 0; i <= 2 * RADIUS; i++)
            sum += tile[y + j][x + i] * filter[j][i];
    out[(top + y) * n + left + x] = sum;
}

__global__ void add(float *c, const float *a, const float *b, int n)
{
    const int i =
        (blockIdx.y * blockDim.y + threadIdx.y) * n + blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = a[i] + b[i];
}
