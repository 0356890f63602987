/* Surfaces, layers and linear memory, under CUDA's names on both vendors. */
#include <cuda_runtime.h>

__global__ void turn(cudaSurfaceObject_t target, cudaTextureObject_t source)
{
    const int x = threadIdx.x;
    const float value = 2 * tex2D<float4>(source, 1.5f - x, 0.5f).x;
    surf2Dwrite(make_float4(value, 0, 0, 0), target, x * sizeof(float4), 0);
    surf2Dwrite(make_float4(value, -value, 0, 0), target, x * sizeof(float4), 1);
}

__global__ void halve(cudaSurfaceObject_t image)
{
    float4 texel;
    surf2Dread(&texel, image, 0, 0);
    texel.x /= 2;
    surf2Dwrite(texel, image, 0, 0);
}

__global__ void read_layers_1(float *out, cudaTextureObject_t source)
{
    out[threadIdx.x] = tex1DLayered<float>(source, 1.5f, threadIdx.x);
}

__global__ void read_layers_2(float *out, cudaTextureObject_t source)
{
    out[threadIdx.x] = tex2DLayered<float>(source, 1.5f, 1.5f, threadIdx.x);
}

__global__ void write_layers(cudaSurfaceObject_t target)
{
#ifndef __HIP__
    surf2DLayeredwrite(-1.0f - threadIdx.x, target, sizeof(float), 0, threadIdx.x);
#endif
}

__global__ void fetch(float *out, cudaTextureObject_t source)
{
    out[threadIdx.x] = tex1Dfetch<float4>(source, 2 * threadIdx.x).y;
}

/* Each surface has two texels in a row, and two of every other axis but y. */
__global__ void add_up(cudaSurfaceObject_t line, cudaSurfaceObject_t volume,
                       cudaSurfaceObject_t lines, cudaSurfaceObject_t planes, float *out)
{
#ifndef __HIP__
    out[0] = surf1Dread<float>(line, 4);
    out[1] = surf1Dread<float>(line, 8, cudaBoundaryModeZero);
    out[2] = surf3Dread<float>(volume, 40, 5, 1, cudaBoundaryModeClamp);
    out[3] = surf1DLayeredread<float>(lines, 0, 1);
    out[4] = surf2DLayeredread<float>(planes, 4, 0, 0);
    surf1DLayeredwrite(out[0] + out[2] + out[3] + out[4], lines, 4, 0);
#endif
}
