/* read_<type>_<dimensions> reads a texture at each thread's own coordinates. */
#define READ(type, suffix, rank, coordinates)                                                 \
    __kernel void read_##type##_##rank(__global type##4 * out, __global const float4 *places, \
                                       __read_only image##rank##d_t source,                   \
                                       sampler_t source_sampler)                              \
    {                                                                                         \
        float4 at = places[get_local_id(0)];                                                  \
        out[get_local_id(0)] = read_image##suffix(source, source_sampler, coordinates);       \
    }
#define READS(type, suffix) \
    READ(type, suffix, 1, at.x) READ(type, suffix, 2, at.xy) READ(type, suffix, 3, at)
READS(float, f)
READS(int, i)
READS(uint, ui)

__kernel void read_named(sampler_t picture_sampler, __global float *out, float x,
                         __read_only image2d_t picture, float y)
{
    *out = read_imagef(picture, picture_sampler, (float2)(x, y)).x;
}
