/* Reads through texture objects. The worker does the addressing and filtering. */
#pragma GCC system_header

#ifdef __HIP__
typedef struct __hip_texture *hipTextureObject_t, *pgpu_dev_texture_object;
#else
typedef unsigned long long cudaTextureObject_t, pgpu_dev_texture_object;
#endif

template <class T> PGPU_DEV_INLINE T pgpu_dev_channel(unsigned bits)
{
    if constexpr (__is_same(T, float))
        return __uint_as_float(bits);
    else
        return (T)bits;
}

template <class T> PGPU_DEV_INLINE constexpr bool pgpu_dev_has_floats()
{
    if constexpr (__is_class(T))
        return __is_same(typename T::pgpu_element, float);
    else
        return __is_same(T, float);
}

template <class T> PGPU_DEV_INLINE T pgpu_dev_unpack(pgpu_dev_texel texel)
{
    if constexpr (__is_class(T)) {
        T result;
#define PGPU_DEV_CHANNEL(lane) result.lane = pgpu_dev_channel<typename T::pgpu_element>(texel.lane)
        PGPU_DEV_EACH_LANE(T, PGPU_DEV_CHANNEL)
        return result;
    } else {
        return pgpu_dev_channel<T>(texel.x);
    }
}

#define PGPU_DEV_TEX(name, parameters, ...)                                                        \
    template <class T>                                                                             \
    PGPU_DEV_INLINE T name(pgpu_dev_texture_object texture, PGPU_DEV_OPEN parameters)              \
    {                                                                                              \
        return pgpu_dev_unpack<T>(__VA_ARGS__);                                                    \
    }                                                                                              \
    template <class T>                                                                             \
    PGPU_DEV_INLINE void name(T *texel, pgpu_dev_texture_object texture, PGPU_DEV_OPEN parameters) \
    {                                                                                              \
        *texel = pgpu_dev_unpack<T>(__VA_ARGS__);                                                  \
    }
#define PGPU_DEV_SAMPLE(shape, ...) \
    pgpu_dev_texture((pgpu_dev_word)texture, shape, pgpu_dev_has_floats<T>(), __VA_ARGS__)
PGPU_DEV_TEX(tex1D, (float x), PGPU_DEV_SAMPLE(1, x, 0, 0))
PGPU_DEV_TEX(tex2D, (float x, float y), PGPU_DEV_SAMPLE(2, x, y, 0))
PGPU_DEV_TEX(tex3D, (float x, float y, float z), PGPU_DEV_SAMPLE(3, x, y, z))
PGPU_DEV_TEX(tex1DLayered, (float x, int layer),
             PGPU_DEV_SAMPLE(1 | PGPU_DEV_LAYERED, x, 0, (float)layer))
PGPU_DEV_TEX(tex2DLayered, (float x, float y, int layer),
             PGPU_DEV_SAMPLE(2 | PGPU_DEV_LAYERED, x, y, (float)layer))
PGPU_DEV_TEX(tex1Dfetch, (int x),
             pgpu_dev_fetch((pgpu_dev_word)texture, pgpu_dev_has_floats<T>(), x))
PGPU_DEV_TEX(tex2Dgather, (float x, float y, int channel = 0),
             pgpu_dev_gather((pgpu_dev_word)texture, pgpu_dev_has_floats<T>(), x, y, channel))

/* No texture has mipmaps, so a level of detail or a gradient changes nothing. */
#define PGPU_DEV_DETAIL(name, Gradient, parameters, ...)                    \
    PGPU_DEV_TEX(name##Lod, (PGPU_DEV_OPEN parameters, float), __VA_ARGS__) \
    PGPU_DEV_TEX(name##Grad, (PGPU_DEV_OPEN parameters, Gradient, Gradient), __VA_ARGS__)
PGPU_DEV_DETAIL(tex1D, float, (float x), PGPU_DEV_SAMPLE(1, x, 0, 0))
PGPU_DEV_DETAIL(tex2D, float2, (float x, float y), PGPU_DEV_SAMPLE(2, x, y, 0))
PGPU_DEV_DETAIL(tex3D, float4, (float x, float y, float z), PGPU_DEV_SAMPLE(3, x, y, z))
PGPU_DEV_DETAIL(tex1DLayered, float, (float x, int layer),
                PGPU_DEV_SAMPLE(1 | PGPU_DEV_LAYERED, x, 0, (float)layer))
PGPU_DEV_DETAIL(tex2DLayered, float2, (float x, float y, int layer),
                PGPU_DEV_SAMPLE(2 | PGPU_DEV_LAYERED, x, y, (float)layer))

/* Nothing defines this, and refusals.c says why. */
extern "C" pgpu_dev_texel pgpu_dev_cube_map();
PGPU_DEV_TEX(texCubemap, (float, float, float), pgpu_dev_cube_map())
PGPU_DEV_TEX(texCubemapLayered, (float, float, float, int), pgpu_dev_cube_map())
