__kernel void add(__global float *c, __global const float *a, __global const float *b, int count)
{
    int i = get_global_id(0);
    if (i < count)
        c[i] = a[i] + b[i];
}
