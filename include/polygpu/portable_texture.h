/* Textures in portable kernels. polygpu puts this device code after portable.h. A read uses the
 * hardware where it can; addressing and filtering are done in software where OpenCL or HIP cannot
 * express the modes, and on a GPU that has no texture units.
 *
 *     PGPU_TEXTURE_PARAMETER_2D(image)                    in the kernel's parameter list
 *     float4 texel = pgpu_read_2d(float4, image, x, y);   in the kernel's body
 */
#ifndef POLYGPU_PORTABLE_TEXTURE_H
#define POLYGPU_PORTABLE_TEXTURE_H

/* A texture that is bound by name is declared at file scope with PGPU_TEXTURE_*, and listed after
 * the last parameter of each kernel that reads it with PGPU_USES_TEXTURE_*. */
#define PGPU_TEXTURE_1D(name) PGPU_TEXTURE_(name)
#define PGPU_TEXTURE_2D(name) PGPU_TEXTURE_(name)
#define PGPU_TEXTURE_3D(name) PGPU_TEXTURE_(name)
#define PGPU_USES_TEXTURE_1D(name) PGPU_USES_TEXTURE_(1d, name)
#define PGPU_USES_TEXTURE_2D(name) PGPU_USES_TEXTURE_(2d, name)
#define PGPU_USES_TEXTURE_3D(name) PGPU_USES_TEXTURE_(3d, name)

/* Declares a texture parameter of a kernel or a function. PGPU_PASS_TEXTURE passes a texture on. */
#define PGPU_TEXTURE_PARAMETER_1D(name) PGPU_TEXTURE_PARAMETER_(1d, name)
#define PGPU_TEXTURE_PARAMETER_2D(name) PGPU_TEXTURE_PARAMETER_(2d, name)
#define PGPU_TEXTURE_PARAMETER_3D(name) PGPU_TEXTURE_PARAMETER_(3d, name)

/* Reads a texture. `type` is float, int or uint, alone or followed by 2 or 4. Texels of another
 * type are converted to `type`, as by a cast. */
#define pgpu_read_1d(type, name, x) PGPU_READ_(PGPU_AS_##type, 1d, name, x, 0, 0)
#define pgpu_read_2d(type, name, x, y) PGPU_READ_(PGPU_AS_##type, 2d, name, x, y, 0)
#define pgpu_read_3d(type, name, x, y, z) PGPU_READ_(PGPU_AS_##type, 3d, name, x, y, z)

#define PGPU_AS_float float, 1
#define PGPU_AS_float2 float, 2
#define PGPU_AS_float4 float, 4
#define PGPU_AS_int int, 1
#define PGPU_AS_int2 int, 2
#define PGPU_AS_int4 int, 4
#define PGPU_AS_uint uint, 1
#define PGPU_AS_uint2 uint, 2
#define PGPU_AS_uint4 uint, 4
#define PGPU_READ_(as, shape, name, x, y, z) PGPU_READ_AS_(as, shape, name, x, y, z)
#define PGPU_READ_AS_(type, lanes, shape, name, x, y, z) \
    PGPU_KEEP_##lanes##_(type, pgpu_read_##shape##_##type##_(PGPU_PASS_TEXTURE(name), x, y, z))
#define PGPU_KEEP_1_(type, texel) (texel).x
#define PGPU_KEEP_2_(type, texel) pgpu_first_two_##type##_(texel)
#define PGPU_KEEP_4_(type, texel) (texel)

#define PGPU_DEFINE_FIRST_TWO_(type)                              \
    PGPU_FUNCTION type##2 pgpu_first_two_##type##_(type##4 texel) \
    {                                                             \
        return make_##type##2(texel.x, texel.y);                  \
    }
PGPU_DEFINE_FIRST_TWO_(float)
PGPU_DEFINE_FIRST_TWO_(int)
PGPU_DEFINE_FIRST_TWO_(uint)

/* A texture's modes are one word: a pgpu_address in each of the low three bytes, and these bits. */
#define PGPU_LINEAR_ (1u << 24)
#define PGPU_NORMALIZED_COORDINATES_ (1u << 25)
#define PGPU_NORMALIZED_VALUES_ (1u << 26)
#define PGPU_MIXED_ (1u << 27)
#define PGPU_SIGNED_ (1u << 28)
#define PGPU_UNSIGNED_ (1u << 29)
#define PGPU_KIND_(modes) ((modes) & (PGPU_SIGNED_ | PGPU_UNSIGNED_))
#define PGPU_KIND_float 0u
#define PGPU_KIND_int PGPU_SIGNED_
#define PGPU_KIND_uint PGPU_UNSIGNED_
#define PGPU_CAST_(type, texel) \
    make_##type##4((type)(texel).x, (type)(texel).y, (type)(texel).z, (type)(texel).w)

/* Brings a texel's index into range, or gives -1 for the border. */
PGPU_FUNCTION int pgpu_address_(int index, int extent, pgpu_u32 mode)
{
    if (mode == 1)
        return index >= 0 && index < extent ? index : -1;
    if (mode == 2)
        return pgpu_clamp(index, 0, extent - 1);
    const int period = mode == 3 ? 2 * extent : extent;
    index = (index % period + period) % period;
    return index < extent ? index : period - 1 - index;
}

/* Along one axis: the texels on either side of a coordinate, and the weight of the second. */
typedef struct {
    int first, second;
    float weight;
} pgpu_span_;

PGPU_FUNCTION pgpu_span_ pgpu_locate_(float at, int extent, pgpu_u32 modes, int axis)
{
    at = modes & PGPU_NORMALIZED_COORDINATES_ ? at * (float)extent : at;
    at = fmin(fmax(modes & PGPU_LINEAR_ ? at - 0.5f : at, -1e9f), 1e9f);
    const int first = (int)floor(at);
    pgpu_span_ span;
    span.first = pgpu_address_(first, extent, modes >> 8 * axis & 255);
    span.second = pgpu_address_(first + 1, extent, modes >> 8 * axis & 255);
    span.weight = modes & PGPU_LINEAR_ ? at - floor(at) : 0.0f;
    return span;
}

/* Defines a software read, on top of pgpu_fetch_<shape>_<type>_, which loads one texel in range. */
#define PGPU_DEFINE_SAMPLE_(type, shape, axes, handle)                                            \
    PGPU_FUNCTION type##4 pgpu_sample_##shape##_##type##_(handle image, pgpu_u32 modes,           \
                                                          int4 extent, float x, float y, float z) \
    {                                                                                             \
        const pgpu_span_ across = pgpu_locate_(x, extent.x, modes, 0);                            \
        const pgpu_span_ down = pgpu_locate_(axes > 1 ? y : 0.5f, extent.y, modes, 1);            \
        const pgpu_span_ deep = pgpu_locate_(axes > 2 ? z : 0.5f, extent.z, modes, 2);            \
        float4 sum = make_float4(0, 0, 0, 0);                                                     \
        for (int corner = 0; corner < (modes & PGPU_LINEAR_ ? 1 << axes : 1); corner++) {         \
            const int4 at = make_int4(corner & 1 ? across.second : across.first,                  \
                                      corner & 2 ? down.second : down.first,                      \
                                      corner & 4 ? deep.second : deep.first, 0);                  \
            const float weight = (corner & 1 ? across.weight : 1.0f - across.weight) *            \
                                 (corner & 2 ? down.weight : 1.0f - down.weight) *                \
                                 (corner & 4 ? deep.weight : 1.0f - deep.weight);                 \
            if ((at.x | at.y | at.z) < 0 || weight <= 0.0f)                                       \
                continue;                                                                         \
            /* Integers cannot be filtered, and a float would not hold all their digits. */       \
            if (PGPU_KIND_##type != 0 && !(modes & PGPU_LINEAR_))                                 \
                return pgpu_fetch_##shape##_##type##_(image, modes, at);                          \
            sum = sum + pgpu_fetch_##shape##_float_(image, modes, at) * weight;                   \
        }                                                                                         \
        return PGPU_CAST_(type, sum);                                                             \
    }

#define PGPU_EACH_TYPE_(define, shape, axes) \
    define(float, f, shape, axes) define(int, i, shape, axes) define(uint, ui, shape, axes)
#define PGPU_EACH_READ_(define) \
    PGPU_EACH_TYPE_(define, 1d, 1) PGPU_EACH_TYPE_(define, 2d, 2) PGPU_EACH_TYPE_(define, 3d, 3)

#if defined(__OPENCL_VERSION__) /* ---------------------------------------------------- OpenCL */

#define PGPU_TEXTURE_(name) PGPU_DECLARE_(name, 1) typedef int pgpu_type_of_##name
#define PGPU_TEXTURE_PARAMETER_(shape, name) \
    __read_only image##shape##_t name, sampler_t name##_sampler, uint name##_modes
#define PGPU_USES_TEXTURE_(shape, name) , PGPU_TEXTURE_PARAMETER_(shape, name)
#define PGPU_PASS_TEXTURE(name) name, name##_sampler, name##_modes

#define PGPU_POINT_1d_(at) (at).x
#define PGPU_POINT_2d_(at) (at).xy
#define PGPU_POINT_3d_(at) (at)
#define PGPU_EXTENT_1d_(image) make_int4(get_image_width(image), 1, 1, 0)
#define PGPU_EXTENT_2d_(image) make_int4(get_image_width(image), get_image_height(image), 1, 0)
#define PGPU_EXTENT_3d_(image) get_image_dim(image)
#define PGPU_DEFINE_READ_(type, suffix, shape, axes)                                           \
    PGPU_FUNCTION type##4 pgpu_fetch_##shape##_##type##_(__read_only image##shape##_t image,   \
                                                         uint modes, int4 at)                  \
    {                                                                                          \
        if (modes & PGPU_SIGNED_)                                                              \
            return convert_##type##4(read_imagei(image, PGPU_POINT_##shape##_(at)));           \
        if (modes & PGPU_UNSIGNED_)                                                            \
            return convert_##type##4(read_imageui(image, PGPU_POINT_##shape##_(at)));          \
        return convert_##type##4(read_imagef(image, PGPU_POINT_##shape##_(at)));               \
    }                                                                                          \
    PGPU_DEFINE_SAMPLE_(type, shape, axes, __read_only image##shape##_t)                       \
    PGPU_FUNCTION type##4 pgpu_read_##shape##_##type##_(PGPU_TEXTURE_PARAMETER_(shape, image), \
                                                        float x, float y, float z)             \
    {                                                                                          \
        if ((image_modes & PGPU_MIXED_) || PGPU_KIND_(image_modes) != PGPU_KIND_##type)        \
            return pgpu_sample_##shape##_##type##_(image, image_modes,                         \
                                                   PGPU_EXTENT_##shape##_(image), x, y, z);    \
        return read_image##suffix(image, image_sampler,                                        \
                                  PGPU_POINT_##shape##_(make_float4(x, y, z, 0)));             \
    }
#ifdef __IMAGE_SUPPORT__
PGPU_EACH_READ_(PGPU_DEFINE_READ_)
#endif

#else /* ----------------------------------------------------------------------- CUDA and HIP */

#define PGPU_TEXTURE_(name) __constant__ pgpu_texture_ name
#define PGPU_TEXTURE_PARAMETER_(shape, name) pgpu_texture_ name
#define PGPU_USES_TEXTURE_(shape, name)
#define PGPU_PASS_TEXTURE(name) name

/* The host tags a texture of integers with its PGPU_KIND_, in bits that no texture object uses. */
#define PGPU_TAGS_ (3ull << 61)
#define PGPU_TAG_SIGNED_ (1ull << 62)
#ifdef PGPU_PROBE_CUH
/* With this name in compiled code, pgpu_program_load knows to tag the textures too. */
template <class> __global__ void pgpu_probe_portable()
{
}
#define pgpu_probe pgpu_probe_portable
#endif
#define PGPU_UNTAGGED_(image) ((pgpu_texture_)((pgpu_u64)(image) & ~PGPU_TAGS_))
#define PGPU_FETCH_1d_(type) tex1D<type##4>(PGPU_UNTAGGED_(image), x)
#define PGPU_FETCH_2d_(type) tex2D<type##4>(PGPU_UNTAGGED_(image), x, y)
#define PGPU_FETCH_3d_(type) tex3D<type##4>(PGPU_UNTAGGED_(image), x, y, z)

#ifdef PGPU_SIMULATOR
/* The simulator reports a read of the wrong type as an error, so read the texels' own type. */
#define PGPU_READ_UNITS_(shape, type)                    \
    if ((pgpu_u64)image & PGPU_TAG_SIGNED_) {            \
        const int4 texel = PGPU_FETCH_##shape##_(int);   \
        return PGPU_CAST_(type, texel);                  \
    }                                                    \
    if ((pgpu_u64)image & PGPU_TAGS_) {                  \
        const uint4 texel = PGPU_FETCH_##shape##_(uint); \
        return PGPU_CAST_(type, texel);                  \
    }                                                    \
    const float4 texel = PGPU_FETCH_##shape##_(float);   \
    return PGPU_CAST_(type, texel)
#else
/* A texture unit gives a texel's own bits, whichever type is asked for. Converting the bits after
 * the read needs no branch, so the reads of a loop still overlap. */
PGPU_FUNCTION float pgpu_mend_(pgpu_u64 image, float bits)
{
    if (!(image & PGPU_TAGS_))
        return bits;
    return image & PGPU_TAG_SIGNED_ ? (float)__float_as_int(bits) : (float)__float_as_uint(bits);
}

template <class T> PGPU_FUNCTION T pgpu_mend_(pgpu_u64 image, T bits)
{
    return image & PGPU_TAGS_ ? bits : (T)__uint_as_float((pgpu_u32)bits);
}

#define PGPU_MEND_(type, bits) pgpu_mend_((pgpu_u64)image, (type)(bits))
#define PGPU_READ_UNITS_(shape, type)                                           \
    const type##4 texel = PGPU_FETCH_##shape##_(type);                          \
    return make_##type##4(PGPU_MEND_(type, texel.x), PGPU_MEND_(type, texel.y), \
                          PGPU_MEND_(type, texel.z), PGPU_MEND_(type, texel.w))
#endif

#ifdef __HIPCC_RTC__

/* The header of a texture in plain memory. The texels follow the header, in row-major order. */
struct pgpu_texels_ {
    int extent[3];
    pgpu_u32 modes, type, lanes;
    pgpu_u32 padding[10];
};

/* A texture handle with this bit set is the address of a pgpu_texels_, not a texture object. */
#define PGPU_IN_MEMORY_ (1ull << 63)
typedef __hip_texture *pgpu_texture_;
#if defined(PGPU_TEXTURES_IN_MEMORY) || __HIP_NO_IMAGE_SUPPORT
#define PGPU_TRY_UNITS_(shape, type)
#else
#define PGPU_TRY_UNITS_(shape, type)            \
    if (!((pgpu_u64)image & PGPU_IN_MEMORY_)) { \
        PGPU_READ_UNITS_(shape, type);          \
    }
#endif

#define PGPU_LANE_float float
#define PGPU_LANE_int int
#define PGPU_LANE_uint pgpu_u32

/* Loads one channel of a texture in plain memory. The case labels are the values of pgpu_type. */
template <class T> PGPU_FUNCTION T pgpu_channel_(const pgpu_texels_ *image, size_t index)
{
    const void *texels = image + 1;
    const bool scaled = image->modes & PGPU_NORMALIZED_VALUES_;
    const auto scale = [scaled](int value, float most) {
        return scaled ? (T)fmax((float)value / most, -1.0f) : (T)value;
    };
    switch (image->type) {
    case 2:
        return scale(((const pgpu_i8 *)texels)[index], 127.0f);
    case 3:
        return scale(((const pgpu_i16 *)texels)[index], 32767.0f);
    case 4:
        return (T)((const pgpu_i32 *)texels)[index];
    case 6:
        return scale(((const pgpu_u8 *)texels)[index], 255.0f);
    case 7:
        return scale(((const pgpu_u16 *)texels)[index], 65535.0f);
    case 8:
        return (T)((const pgpu_u32 *)texels)[index];
    case 10:
        return (T)pgpu_load_half((const pgpu_half *)texels, index);
    default:
        return (T)((const float *)texels)[index];
    }
}

#define PGPU_DEFINE_READ_(type, suffix, shape, axes)                                             \
    PGPU_FUNCTION type##4 pgpu_fetch_##shape##_##type##_(const pgpu_texels_ *image, pgpu_u32,    \
                                                         int4 at)                                \
    {                                                                                            \
        const size_t first =                                                                     \
            (((size_t)at.z * image->extent[1] + at.y) * image->extent[0] + at.x) * image->lanes; \
        const auto lane = [=](pgpu_u32 index) {                                                  \
            return index < image->lanes ? pgpu_channel_<PGPU_LANE_##type>(image, first + index)  \
                                        : 0;                                                     \
        };                                                                                       \
        return make_##type##4(lane(0), lane(1), lane(2), lane(3));                               \
    }                                                                                            \
    PGPU_DEFINE_SAMPLE_(type, shape, axes, const pgpu_texels_ *)                                 \
    PGPU_FUNCTION type##4 pgpu_read_##shape##_##type##_(pgpu_texture_ image, float x, float y,   \
                                                        float z)                                 \
    {                                                                                            \
        PGPU_TRY_UNITS_(shape, type)                                                             \
        const pgpu_texels_ *own =                                                                \
            (const pgpu_texels_ *)((pgpu_u64)image & ~(PGPU_IN_MEMORY_ | PGPU_TAGS_));           \
        const int4 extent = make_int4(own->extent[0], own->extent[1], own->extent[2], 0);        \
        return pgpu_sample_##shape##_##type##_(own, own->modes, extent, x, y, z);                \
    }

#else

typedef cudaTextureObject_t pgpu_texture_;
#define PGPU_DEFINE_READ_(type, suffix, shape, axes)                                           \
    PGPU_FUNCTION type##4 pgpu_read_##shape##_##type##_(pgpu_texture_ image, float x, float y, \
                                                        float z)                               \
    {                                                                                          \
        PGPU_READ_UNITS_(shape, type);                                                         \
    }

#endif
PGPU_EACH_READ_(PGPU_DEFINE_READ_)

#endif
#endif
