/* read_<type>_<dimensions> reads a texture at each thread's own coordinates. */
#ifdef __HIPCC_RTC__
typedef hipTextureObject_t texture_object;
#else
typedef cudaTextureObject_t texture_object;
#endif

#define READ(type, rank, ...)                                                 \
    __global__ void read_##type##_##rank(type##4 * out, const float4 *places, \
                                         texture_object source)               \
    {                                                                         \
        float4 at = places[threadIdx.x];                                      \
        out[threadIdx.x] = tex##rank##D<type##4>(source, __VA_ARGS__);        \
    }
#define READS(type) READ(type, 1, at.x) READ(type, 2, at.x, at.y) READ(type, 3, at.x, at.y, at.z)
READS(float)
READS(int)
READS(uint)

__device__ texture_object picture;

__global__ void read_named(float *out, float x, float y)
{
    *out = tex2D<float>(picture, x, y);
}
