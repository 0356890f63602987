extern "C" __global__ void add(float *c, const float *a, const float *b, int count)
{
    if (threadIdx.x < count)
        c[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}
