/* Writing textures in portable kernels. polygpu puts this device code after portable_texture.h.
 *
 *     PGPU_SURFACE_PARAMETER_2D(image)                in the kernel's parameter list
 *     pgpu_write_2d(float4, image, x, y, texel);      in the kernel's body
 */
#ifndef POLYGPU_PORTABLE_SURFACE_H
#define POLYGPU_PORTABLE_SURFACE_H

/* Declares a surface parameter of a kernel or a function. PGPU_PASS_SURFACE passes a surface on. */
#define PGPU_SURFACE_PARAMETER_1D(name) PGPU_SURFACE_PARAMETER_(1, name)
#define PGPU_SURFACE_PARAMETER_2D(name) PGPU_SURFACE_PARAMETER_(2, name)
#define PGPU_SURFACE_PARAMETER_3D(name) PGPU_SURFACE_PARAMETER_(3, name)

/* Writes the texel at whole coordinates, or nothing if those are outside. `type` is that of
 * `value`: float, int or uint, alone or followed by 2 or 4. */
#define pgpu_write_1d(type, name, x, value) PGPU_WRITE_(PGPU_AS_##type, 1d, name, x, 0, 0, value)
#define pgpu_write_2d(type, name, x, y, value) PGPU_WRITE_(PGPU_AS_##type, 2d, name, x, y, 0, value)
#define pgpu_write_3d(type, name, x, y, z, value) \
    PGPU_WRITE_(PGPU_AS_##type, 3d, name, x, y, z, value)

#define PGPU_WRITE_(as, shape, name, x, y, z, value) PGPU_WRITE_AS_(as, shape, name, x, y, z, value)
#define PGPU_WRITE_AS_(type, lanes, shape, name, x, y, z, value) \
    pgpu_store_##shape##_(                                       \
        PGPU_PASS_SURFACE(name), make_int4(x, y, z, 0),          \
        pgpu_words_of_##type##_(PGPU_FORMAT_(name), PGPU_WIDEN_##lanes##_(type, value)))
#define PGPU_WIDEN_1_(type, value) make_##type##4(value, 0, 0, 0)
#define PGPU_WIDEN_2_(type, value) pgpu_widen_##type##_(value)
#define PGPU_WIDEN_4_(type, value) (value)

/* A surface's format is one byte: a pgpu_type, a bit for normalized values, and the logarithm of a
 * texel's bytes. */
#define PGPU_TYPE_(format) ((format)&15u)
#define PGPU_IS_SCALED_(format) ((format)&16u)
#define PGPU_IS_SIGNED_(format) (PGPU_TYPE_(format) < 6)
#define PGPU_IS_HALF_(format) (PGPU_TYPE_(format) == 10)
#define PGPU_IS_FLOAT_(format) (PGPU_TYPE_(format) >= 10)
#define PGPU_INTEGER_BYTES_(format) (1u << (PGPU_TYPE_(format) - 2) % 4)
#define PGPU_HIGHEST_(format) \
    (0xFFFFFFFFu >> (32 - 8 * PGPU_INTEGER_BYTES_(format) + PGPU_IS_SIGNED_(format)))
#define PGPU_LOWEST_(format) (PGPU_IS_SIGNED_(format) ? (int)~PGPU_HIGHEST_(format) : 0)

#ifdef __OPENCL_VERSION__
#define PGPU_BITS_OF_(value) as_uint(value)
#else
#define PGPU_BITS_OF_(value) __float_as_uint(value)
#endif

/* A word is a channel as 32 bits: an integer in the format's range, or the bits of a float that the
 * format holds exactly. No hardware then has anything to round, so all of it agrees. */
PGPU_LAZY_FUNCTION_ uint pgpu_word_of_float_(uint format, float value)
{
    if (PGPU_IS_HALF_(format)) {
#if defined(__OPENCL_VERSION__)
        ushort rounded;
        vstore_half_rte(value, 0, (half *)&rounded);
        /* Mesa's compiler drops a conversion to half and straight back, and keeps one from an
         * integer finite. */
        rounded = fabs(value) >= 65520.0f ? 0x7C00 : rounded & 0x7FFF;
        value = copysign(vload_half(0, (half *)&rounded), value);
#elif defined(__HIPCC_RTC__) || defined(PGPU_SIMULATOR)
        value = (float)(_Float16)value;
#else
        asm("{ .reg .b16 h; cvt.rn.f16.f32 h, %0; cvt.f32.f16 %0, h; }" : "+f"(value));
#endif
    }
    if (PGPU_IS_FLOAT_(format))
        return PGPU_BITS_OF_(value);
    if ((PGPU_BITS_OF_(value) & 0x7FFFFFFFu) > 0x7F800000u) /* not a number */
        return 0;
    const float highest = (float)PGPU_HIGHEST_(format);
    if (PGPU_IS_SCALED_(format))
        value = rintf(fmaxf(value, -1.0f) * highest);
    if (value >= highest)
        return PGPU_HIGHEST_(format);
    return value < 0 ? (uint)(int)fmaxf(value, (float)PGPU_LOWEST_(format)) : (uint)value;
}

PGPU_LAZY_FUNCTION_ uint pgpu_word_of_uint_(uint format, uint value)
{
    if (PGPU_IS_FLOAT_(format) || PGPU_IS_SCALED_(format))
        return pgpu_word_of_float_(format, (float)value);
    return min(value, PGPU_HIGHEST_(format));
}

PGPU_LAZY_FUNCTION_ uint pgpu_word_of_int_(uint format, int value)
{
    if (PGPU_IS_FLOAT_(format) || PGPU_IS_SCALED_(format))
        return pgpu_word_of_float_(format, (float)value);
    return value < 0 ? (uint)max(value, PGPU_LOWEST_(format))
                     : min((uint)value, PGPU_HIGHEST_(format));
}

#define PGPU_DEFINE_WORDS_(type)                                                               \
    PGPU_LAZY_FUNCTION_ type##4 pgpu_widen_##type##_(type##2 value)                            \
    {                                                                                          \
        return make_##type##4(value.x, value.y, 0, 0);                                         \
    }                                                                                          \
    PGPU_LAZY_FUNCTION_ uint4 pgpu_words_of_##type##_(uint format, type##4 value)              \
    {                                                                                          \
        return make_uint4(                                                                     \
            pgpu_word_of_##type##_(format, value.x), pgpu_word_of_##type##_(format, value.y),  \
            pgpu_word_of_##type##_(format, value.z), pgpu_word_of_##type##_(format, value.w)); \
    }
PGPU_DEFINE_WORDS_(float)
PGPU_DEFINE_WORDS_(int)
PGPU_DEFINE_WORDS_(uint)

#define PGPU_IS_INSIDE_(at, width, height, depth) \
    ((uint)(at).x < (uint)(width) && (uint)(at).y < (uint)(height) && (uint)(at).z < (uint)(depth))

#if defined(__OPENCL_VERSION__) /* ---------------------------------------------------- OpenCL */

#define PGPU_SURFACE_PARAMETER_(axes, name) __write_only image##axes##d_t name, uint name##_modes
#define PGPU_PASS_SURFACE(name) name, name##_modes
#define PGPU_FORMAT_(name) name##_modes

#define PGPU_DEFINE_STORE_(axes, shape)                                                        \
    PGPU_FUNCTION void pgpu_store_##shape##_(__write_only image##shape##_t image, uint format, \
                                             int4 at, uint4 words)                             \
    {                                                                                          \
        const int4 extent = PGPU_EXTENT_##shape##_(image);                                     \
        if (!PGPU_IS_INSIDE_(at, extent.x, extent.y, extent.z))                                \
            return;                                                                            \
        if (PGPU_IS_FLOAT_(format))                                                            \
            write_imagef(image, PGPU_POINT_##shape##_(at), as_float4(words));                  \
        else if (PGPU_IS_SCALED_(format))                                                      \
            write_imagef(image, PGPU_POINT_##shape##_(at),                                     \
                         convert_float4(as_int4(words)) / (float)PGPU_HIGHEST_(format));       \
        else if (PGPU_IS_SIGNED_(format))                                                      \
            write_imagei(image, PGPU_POINT_##shape##_(at), as_int4(words));                    \
        else                                                                                   \
            write_imageui(image, PGPU_POINT_##shape##_(at), words);                            \
    }
#ifdef __IMAGE_SUPPORT__
PGPU_DEFINE_STORE_(1, 1d)
PGPU_DEFINE_STORE_(2, 2d)
#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
PGPU_DEFINE_STORE_(3, 3d)
#endif
#endif

#else /* ----------------------------------------------------------------------- CUDA and HIP */

/* A surface object, with its format in a byte that no object uses. */
template <int> struct pgpu_surface_;
#ifdef PGPU_PROBE_CUH
template <int pgpu_Axes> struct pgpu_parameter<pgpu_surface_<pgpu_Axes> *> {
    enum : unsigned long long {
        code = pgpu_parameter_of < void,
        4,
        8 > ::code | pgpu_Axes << 8
    };
};
#endif
#define PGPU_SURFACE_PARAMETER_(axes, name) pgpu_surface_<axes> *name
#define PGPU_PASS_SURFACE(name) name
#define PGPU_FORMAT_(name) ((uint)((pgpu_u64)(name) >> 48) & 255u)
#define PGPU_SURFACE_(image) ((pgpu_u64)(image) & ~(255ull << 48))

/* The units convert words to the surface's format, and drop a write that is outside. */
#if defined(__HIPCC_RTC__)
#define PGPU_X_BYTES_ (at.x << (PGPU_FORMAT_(image) >> 5))
#define PGPU_STORE_1d_ surf1Dwrite(words, (__hip_surface *)PGPU_SURFACE_(image), PGPU_X_BYTES_)
#define PGPU_STORE_2d_ \
    surf2Dwrite(words, (__hip_surface *)PGPU_SURFACE_(image), PGPU_X_BYTES_, at.y)
#define PGPU_STORE_3d_ \
    surf3Dwrite(words, (__hip_surface *)PGPU_SURFACE_(image), PGPU_X_BYTES_, at.y, at.z)
#elif defined(PGPU_SIMULATOR)
#define PGPU_STORE_1d_ pgpu_dev_store_words(PGPU_SURFACE_(image), 1, at, words)
#define PGPU_STORE_2d_ pgpu_dev_store_words(PGPU_SURFACE_(image), 2, at, words)
#define PGPU_STORE_3d_ pgpu_dev_store_words(PGPU_SURFACE_(image), 3, at, words)
#else
#define PGPU_SUST_(shape, coordinates)                                                       \
    asm volatile("sust.p." shape ".v4.b32.zero [%0, {" coordinates "}], {%4, %5, %6, %7};"   \
                 :                                                                           \
                 : "l"(PGPU_SURFACE_(image)), "r"(at.x), "r"(at.y), "r"(at.z), "r"(words.x), \
                   "r"(words.y), "r"(words.z), "r"(words.w))
#define PGPU_STORE_1d_ PGPU_SUST_("1d", "%1")
#define PGPU_STORE_2d_ PGPU_SUST_("2d", "%1, %2")
#define PGPU_STORE_3d_ PGPU_SUST_("3d", "%1, %2, %3, %3")
#endif
/* No texture is as large as this, and the units may take a larger coordinate for a small one. */
#define PGPU_STORE_UNITS_(shape)                        \
    if (PGPU_IS_INSIDE_(at, 1 << 17, 1 << 16, 1 << 14)) \
    PGPU_STORE_##shape##_

#ifdef __HIPCC_RTC__
PGPU_LAZY_FUNCTION_ void pgpu_store_in_memory_(pgpu_texels_ *image, uint format, int4 at,
                                               uint4 words)
{
    if (!PGPU_IS_INSIDE_(at, image->extent[0], image->extent[1], image->extent[2]))
        return;
    void *texels = image + 1;
    size_t index =
        (((size_t)at.z * image->extent[1] + at.y) * image->extent[0] + at.x) * image->lanes;
    for (uint lane = 0; lane < image->lanes; lane++, index++) {
        const uint word = lane == 0 ? words.x : lane == 1 ? words.y : lane == 2 ? words.z : words.w;
        if (PGPU_IS_HALF_(format))
            pgpu_store_half((pgpu_half *)texels, index, __uint_as_float(word));
        else if (PGPU_INTEGER_BYTES_(format) == 1)
            ((pgpu_u8 *)texels)[index] = (pgpu_u8)word;
        else if (PGPU_INTEGER_BYTES_(format) == 2)
            ((pgpu_u16 *)texels)[index] = (pgpu_u16)word;
        else
            ((pgpu_u32 *)texels)[index] = word;
    }
}

#define PGPU_STORE_IN_MEMORY_                                                        \
    pgpu_store_in_memory_((pgpu_texels_ *)(PGPU_SURFACE_(image) & ~PGPU_IN_MEMORY_), \
                          PGPU_FORMAT_(image), at, words)
#if defined(PGPU_TEXTURES_IN_MEMORY) || __HIP_NO_IMAGE_SUPPORT
#define PGPU_STORE_(shape) PGPU_STORE_IN_MEMORY_
#else
#define PGPU_STORE_(shape)                 \
    if ((pgpu_u64)image & PGPU_IN_MEMORY_) \
        PGPU_STORE_IN_MEMORY_;             \
    else                                   \
        PGPU_STORE_UNITS_(shape)
#endif
#else
#define PGPU_STORE_ PGPU_STORE_UNITS_
#endif

#define PGPU_DEFINE_STORE_(axes, shape)                                                 \
    PGPU_LAZY_FUNCTION_ void pgpu_store_##shape##_(pgpu_surface_<axes> *image, int4 at, \
                                                   uint4 words)                         \
    {                                                                                   \
        PGPU_STORE_(shape);                                                             \
    }
PGPU_DEFINE_STORE_(1, 1d)
PGPU_DEFINE_STORE_(2, 2d)
PGPU_DEFINE_STORE_(3, 3d)

#endif
#endif
