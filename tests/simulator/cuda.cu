/* Sound kernels that need CUDA's warps of 32, its headers or its textures. */
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "common.cuh"

#define ALL 0xFFFFFFFFu

KERNEL(shuffles)
{
    const int v = a[THREAD], lane = threadIdx.x % warpSize;
    const long long wide = (long long)((unsigned long long)v << 31) + lane;
    const int results[] = {__shfl_sync(ALL, v, lane * 7),
                           __shfl_sync(ALL, v, 3, 8),
                           __shfl_up_sync(ALL, v, 3),
                           __shfl_up_sync(ALL, v, 5, 8),
                           __shfl_down_sync(ALL, v, 9),
                           __shfl_down_sync(ALL, v, 3, 4),
                           __shfl_xor_sync(ALL, v, 21),
                           __shfl_xor_sync(ALL, v, 8, 8),
                           (int)(__shfl_xor_sync(ALL, wide, 1) >> 20),
                           __shfl_down_sync(ALL, v, 33),
                           __shfl_sync(ALL, v, -1),
                           __float_as_int(__shfl_up_sync(ALL, x[THREAD], 1))};
    for (int i = 0; i < 12; i++)
        out[THREAD * 16 + i] = results[i];
}

KERNEL(votes)
{
    const int v = a[THREAD];
    int same;
    out[THREAD * 8] = __ballot_sync(ALL, v & 4);
    out[THREAD * 8 + 1] = __any_sync(ALL, v % 40 == 0) + 2 * __all_sync(ALL, v % 40 != 1);
    out[THREAD * 8 + 2] = __match_any_sync(ALL, v & 3);
    out[THREAD * 8 + 3] = __match_all_sync(ALL, blockIdx.x, &same);
    out[THREAD * 8 + 4] = same + 2 * __uni_sync(ALL, v > 0);
    out[THREAD * 8 + 5] = __reduce_add_sync(ALL, v >> 8) ^ __reduce_max_sync(ALL, v);
}

KERNEL(partial_warps)
{
    const int lane = threadIdx.x % warpSize, v = a[THREAD];
    const unsigned present = threadIdx.x < 32 ? ALL : 0xFFF;
    const unsigned odd = __ballot_sync(present, v & 1);
    if (v & 1)
        out[THREAD] = __shfl_sync(odd, v, __ffs(odd) - 1) + __popc(odd & ((1u << lane) - 1));
    else
        out[THREAD] = __ballot_sync(present & ~odd, v & 2);
}

KERNEL(warp_synchronous_sum)
{
    __shared__ alignas(16) volatile int sums[64];
    const int lane = threadIdx.x % warpSize;
    int v = a[THREAD] >> 8;
    for (int step = 16; step > 0; step /= 2) {
        sums[threadIdx.x] = v;
        __syncwarp();
        v += lane < step ? sums[threadIdx.x + step] : 0;
        __syncwarp();
    }
    out[THREAD] = v;
}

KERNEL(softmax)
{
    float most = x[THREAD];
    for (int step = 16; step > 0; step /= 2)
        most = fmaxf(most, __shfl_xor_sync(ALL, most, step));
    const float own = expf(x[THREAD] - most);
    float sum = own;
    for (int step = 16; step > 0; step /= 2)
        sum += __shfl_xor_sync(ALL, sum, step);
    real[THREAD] = own / sum;
    out[THREAD] = __dp4a(a[THREAD], a[THREAD + 1], 5) + __hadd(a[THREAD], a[2]);
}

KERNEL(halves)
{
    const half p = __float2half(x[THREAD] * (THREAD % 2 ? 40000 : 1e-5f)), q = x[THREAD + 64];
    const half2 both = __hfma2(__halves2half2(p, q), __float2half2_rn(0.3f), __half2half2(q));
    const half results[] = {p,
                            __hadd_rn(p, q),
                            __hmul_rn(p, q),
                            __hfma(p, q, q),
                            both.x,
                            both.y,
                            __hmax(p, q),
                            -p,
                            __int2half_rn(a[THREAD] >> 18),
                            hfloor(q)};
    for (int i = 0; i < 10; i++)
        out[THREAD * 16 + i] = __half_as_ushort(results[i]);
    out[THREAD * 16 + 10] = __half2int_rz(p) + (p < q);
    atomicAdd((half *)&out[15], __float2half(2));
}

KERNEL(bfloats)
{
    const __nv_bfloat16 p = __float2bfloat16(x[THREAD] * 1e30f), q = x[THREAD + 64];
    const __nv_bfloat16 results[] = {p,
                                     q,
                                     __hmul_rn(p, q),
                                     __hfma(q, q, q),
                                     __float2bfloat16(x[THREAD] * 1e-39f),
                                     __float2bfloat16(1 + THREAD / 256.0f)};
    for (int i = 0; i < 6; i++)
        out[THREAD * 8 + i] = __bfloat16_as_ushort(results[i]);
}

/* results.c gives each of these its data and modes. */
__device__ cudaTextureObject_t wrapped, mirrored, smooth_line, smooth, smooth_volume, pixels;
__device__ cudaTextureObject_t lines, planes;

KERNEL(point_textures)
{
    const float u = x[THREAD], v = x[THREAD + 256];
    const int4 texel = tex2D<int4>(wrapped, u, v);
    out[THREAD * 4] = texel.x ^ texel.w;
    out[THREAD * 4 + 1] = texel.y + texel.z;
    out[THREAD * 4 + 2] = tex3D<short>(mirrored, u, v, x[THREAD + 512]);
    out[THREAD * 4 + 3] = tex2D<int4>(wrapped, THREAD / 8.0f, -THREAD / 4.0f).x;
}

KERNEL(linear_1d)
{
    real[THREAD] = tex1D<float>(smooth_line, x[THREAD] * 3 + 4);
}

KERNEL(linear_2d)
{
    real[THREAD] = tex2D<float>(smooth, x[THREAD] * 2.2f + 4, x[THREAD + 32] * 1.2f + 2);
}

KERNEL(linear_3d)
{
    real[THREAD] = tex3D<float>(smooth_volume, x[THREAD], x[THREAD + 32], x[THREAD + 64]);
}

KERNEL(normalized_pixels)
{
    ((float4 *)real)[THREAD] = tex2D<float4>(pixels, x[THREAD] + 2, x[THREAD + 32] + 2);
}

/* The values from lanes that have ended are read, and dropped. */
KERNEL(absent_lanes_are_ignored)
{
    const int count = 20;
    if (threadIdx.x >= count)
        return;
    int sum = a[THREAD] >> 8;
    for (int by = 16; by > 0; by /= 2) {
        const int later = __shfl_down_sync((1u << count) - 1, sum, by);
        sum += threadIdx.x + by < count ? later : 0;
    }
    out[THREAD] = sum;
}

__managed__ int managed = 4;

KERNEL(gathers)
{
    const float u = 0.3f + threadIdx.x % 4, v = 0.8f + threadIdx.x / 4;
    const float4 four = tex2Dgather<float4>(smooth, u, v);
    real[4 * threadIdx.x] = four.x + 2 * four.y;
    real[4 * threadIdx.x + 1] = four.z + 2 * four.w;
    real[4 * threadIdx.x + 2] = tex2DLod<float>(smooth, threadIdx.x + 0.5f, 1.5f, 0);
    real[4 * threadIdx.x + 3] = tex2DGrad<float>(smooth, 2.5f, 0.5f, {1, 0}, {0, 1}) * managed;
}

KERNEL(levels_of_detail)
{
    const int t = threadIdx.x;
    const float u = t + 0.5f;
    float *own = real + 8 * t;
    own[0] = tex1DLod<float>(smooth_line, u, 2);
    own[1] = tex1DGrad<float>(smooth_line, u, 0, 0);
    own[2] = tex3DLod<short>(mirrored, u / 7, 0.3f, 0.5f, 1);
    own[3] = tex3DGrad<short>(mirrored, u / 7, 0.7f, 0.5f, float4{}, float4{});
    own[4] = tex1DLayeredLod<float>(lines, u, t, 0);
    own[5] = tex1DLayeredGrad<float>(lines, u, 3 - t, 0, 0);
    own[6] = tex2DLayeredLod<float>(planes, u, 1.5f, t, 0);
    own[7] = tex2DLayeredGrad<float>(planes, u, 2.5f, 3 - t, float2{}, float2{});
}
