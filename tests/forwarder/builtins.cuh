/* What hiprtc has built in and NVRTC lacks, so that the HIP side of each header is what runs. */
#include <cuda_fp16.h>

#define PGPU_SUPPLIED_CUDA_RUNTIME /* NVRTC has those names */
#define __HIP__ 1
#define __HIPCC_RTC__ 1
#pragma nv_diag_suppress 1215, 1444

struct forwarded_float16 {
    __half bits;
    __device__ forwarded_float16(float value) : bits(value)
    {
    }
    __device__ operator float() const
    {
        return bits;
    }
};
#define _Float16 forwarded_float16

struct __hip_texture;
typedef __hip_texture *hipTextureObject_t;
template <class T> __device__ T tex1D(hipTextureObject_t texture, float x)
{
    return tex1D<T>((cudaTextureObject_t)texture, x);
}
template <class T> __device__ T tex2D(hipTextureObject_t texture, float x, float y)
{
    return tex2D<T>((cudaTextureObject_t)texture, x, y);
}
template <class T> __device__ T tex3D(hipTextureObject_t texture, float x, float y, float z)
{
    return tex3D<T>((cudaTextureObject_t)texture, x, y, z);
}
template <class T> __device__ T tex1Dfetch(hipTextureObject_t texture, int x)
{
    return tex1Dfetch<T>((cudaTextureObject_t)texture, x);
}
template <class T> __device__ T tex1DLayered(hipTextureObject_t texture, float x, int layer)
{
    return tex1DLayered<T>((cudaTextureObject_t)texture, x, layer);
}
template <class T>
__device__ T tex2DLayered(hipTextureObject_t texture, float x, float y, int layer)
{
    return tex2DLayered<T>((cudaTextureObject_t)texture, x, y, layer);
}

/* HIP's stores convert each channel to the surface's format. These take four lanes of 32 bits. */
struct __hip_surface;
typedef __hip_surface *hipSurfaceObject_t;
#define FORWARDED_SURFACE (unsigned long long)(unsigned)(size_t)surface
#define FORWARDED_STORE(shape, coordinates, y, z)                                                 \
    static_assert(sizeof value == sizeof(uint4), "four lanes");                                   \
    const unsigned *words = (const unsigned *)&value;                                             \
    asm volatile("sust.p." shape ".v4.b32.zero [%0, {" coordinates "}], {%4, %5, %6, %7};"        \
                 :                                                                                \
                 : "l"(FORWARDED_SURFACE), "r"(x / (int)((size_t)surface >> 32)), "r"(y), "r"(z), \
                   "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]))
template <class T> __device__ void surf1Dwrite(T value, hipSurfaceObject_t surface, int x)
{
    FORWARDED_STORE("1d", "%1", 0, 0);
}
template <class T> __device__ void surf2Dwrite(T value, hipSurfaceObject_t surface, int x, int y)
{
    FORWARDED_STORE("2d", "%1, %2", y, 0);
}
template <class T>
__device__ void surf3Dwrite(T value, hipSurfaceObject_t surface, int x, int y, int z)
{
    FORWARDED_STORE("3d", "%1, %2, %3, %3", y, z);
}
template <class T> __device__ void surf2Dread(T *value, hipSurfaceObject_t surface, int x, int y)
{
    surf2Dread(value, FORWARDED_SURFACE, x, y, cudaBoundaryModeZero);
}

/* A wavefront runs in lockstep, so HIP's warp functions need no mask. */
__device__ inline unsigned forwarded_mask()
{
    const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
    const unsigned rank = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    return 0xFFFFFFFFu >> (32 - min(32u, threads - rank / 32 * 32));
}
#define __shfl(...) __shfl_sync(forwarded_mask(), __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(forwarded_mask(), __VA_ARGS__)
#define __ballot(vote) __ballot_sync(forwarded_mask(), vote)

/* HIP's vectors have arithmetic. */
template <class V> using forwarded_vector = decltype(V::y)[__is_aggregate(V) ? 1 : -1];
template <class V> __device__ V forwarded_splat(decltype(V::x) value)
{
    V all;
    for (unsigned i = 0; i < sizeof(V) / sizeof(V::x); i++)
        (&all.x)[i] = value;
    return all;
}
#define FORWARDED_OPERATOR(op)                                                                \
    template <class V, class = forwarded_vector<V>> __device__ V operator op(V left, V right) \
    {                                                                                         \
        for (unsigned i = 0; i < sizeof(V) / sizeof(V::x); i++)                               \
            (&left.x)[i] = (&left.x)[i] op(&right.x)[i];                                      \
        return left;                                                                          \
    }                                                                                         \
    template <class V, class = forwarded_vector<V>>                                           \
    __device__ V operator op(V left, decltype(V::x) right)                                    \
    {                                                                                         \
        return left op forwarded_splat<V>(right);                                             \
    }                                                                                         \
    template <class V, class = forwarded_vector<V>>                                           \
    __device__ V operator op(decltype(V::x) left, V right)                                    \
    {                                                                                         \
        return forwarded_splat<V>(left) op right;                                             \
    }                                                                                         \
    template <class V, class Right, class = forwarded_vector<V>>                              \
    __device__ V &operator op##=(V &left, Right right)                                        \
    {                                                                                         \
        return left = left op right;                                                          \
    }
FORWARDED_OPERATOR(+)
FORWARDED_OPERATOR(-)
FORWARDED_OPERATOR(*)
FORWARDED_OPERATOR(/)
template <class V, class = forwarded_vector<V>> __device__ V operator-(V right)
{
    return right * -1;
}

/* The supplied <cuda_runtime.h> gives these names to HIP's types. */
#define cudaSurfaceObject_t hipSurfaceObject_t
#define cudaTextureObject_t hipTextureObject_t
