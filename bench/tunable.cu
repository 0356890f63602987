/* The example's convolution, where each of BX x BY threads makes TX x TY outputs. */
#define FILTER 17
#define TILE_X (BX * TX + FILTER - 1)
#define TILE_Y (BY * TY + FILTER - 1)

__constant__ float filter[FILTER * FILTER];

extern "C" __global__ void convolution(float *output, const float *input, int size)
{
    __shared__ float tile[TILE_Y][TILE_X];
    const int left = blockIdx.x * BX * TX, top = blockIdx.y * BY * TY, pitch = size + FILTER - 1;
    for (int row = threadIdx.y; row < TILE_Y; row += BY)
        for (int column = threadIdx.x; column < TILE_X; column += BX)
            if (top + row < pitch && left + column < pitch)
                tile[row][column] = input[(top + row) * pitch + left + column];
    __syncthreads();

    float sums[TY][TX] = {};
#pragma unroll
    for (int row = 0; row < FILTER; row++)
#pragma unroll
        for (int column = 0; column < FILTER; column++)
#pragma unroll
            for (int i = 0; i < TY * TX; i++)
                sums[i / TX][i % TX] +=
                    tile[threadIdx.y + i / TX * BY + row][threadIdx.x + i % TX * BX + column] *
                    filter[row * FILTER + column];
#pragma unroll
    for (int i = 0; i < TY * TX; i++) {
        const int x = left + threadIdx.x + i % TX * BX, y = top + threadIdx.y + i / TX * BY;
        if (x < size && y < size)
            output[y * size + x] = sums[i / TX][i % TX];
    }
}
