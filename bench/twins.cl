/* twins.cu has the same kernels in CUDA. */
#define TILE 16
#define RADIUS 3

kernel void matmul(global float *c, global const float *a, global const float *b, int n)
{
    local float left[TILE][TILE], right[TILE][TILE];
    const int x = get_local_id(0), y = get_local_id(1);
    const int column = get_group_id(0) * TILE + x, row = get_group_id(1) * TILE + y;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

kernel void convolution(global float *out, global const float *in, int n, constant float *filter)
{
    local float tile[TILE + 2 * RADIUS][TILE + 2 * RADIUS];
    const int x = get_local_id(0), y = get_local_id(1);
    const int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    for (int j = y; j < TILE + 2 * RADIUS; j += TILE)
        for (int i = x; i < TILE + 2 * RADIUS; i += TILE)
            tile[j][i] = in[min(max(top + j - RADIUS, 0), n - 1) * n +
                            min(max(left + i - RADIUS, 0), n - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int j = 0; j <= 2 * RADIUS; j++)
        for (int i = 0; i <= 2 * RADIUS; i++)
            sum += tile[y + j][x + i] * filter[j * (2 * RADIUS + 1) + i];
    out[(top + y) * n + left + x] = sum;
}

kernel void add(global float *c, global const float *a, global const float *b, int n)
{
    const int i = get_global_id(1) * n + get_global_id(0);
    c[i] = a[i] + b[i];
}
