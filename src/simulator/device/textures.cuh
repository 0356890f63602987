/* Reads through texture objects. The worker does the addressing and filtering. */
#pragma GCC system_header

#ifdef __HIP__
typedef struct __hip_texture *hipTextureObject_t, *pgpu_sim_texture_object;
#else
typedef unsigned long long cudaTextureObject_t, pgpu_sim_texture_object;
#endif

template <class T> PGPU_SIM_INLINE T pgpu_sim_channel(unsigned bits)
{
    if constexpr (__is_same(T, float))
        return __uint_as_float(bits);
    else
        return (T)bits;
}

template <class T> PGPU_SIM_INLINE constexpr bool pgpu_sim_has_floats()
{
    if constexpr (__is_class(T))
        return __is_same(typename T::pgpu_element, float);
    else
        return __is_same(T, float);
}

template <class T> PGPU_SIM_INLINE T pgpu_sim_unpack(pgpu_sim_texel texel)
{
    if constexpr (__is_class(T)) {
        T result;
#define PGPU_SIM_CHANNEL(lane) result.lane = pgpu_sim_channel<typename T::pgpu_element>(texel.lane)
        PGPU_SIM_EACH_LANE(T, PGPU_SIM_CHANNEL)
        return result;
    } else {
        return pgpu_sim_channel<T>(texel.x);
    }
}

#define PGPU_SIM_TEX(name, parameters, ...)                                                        \
    template <class T>                                                                             \
    PGPU_SIM_INLINE T name(pgpu_sim_texture_object texture, PGPU_SIM_OPEN parameters)              \
    {                                                                                              \
        return pgpu_sim_unpack<T>(__VA_ARGS__);                                                    \
    }                                                                                              \
    template <class T>                                                                             \
    PGPU_SIM_INLINE void name(T *texel, pgpu_sim_texture_object texture, PGPU_SIM_OPEN parameters) \
    {                                                                                              \
        *texel = pgpu_sim_unpack<T>(__VA_ARGS__);                                                  \
    }
#define PGPU_SIM_SAMPLE(shape, ...) \
    pgpu_sim_texture((pgpu_sim_word)texture, shape, pgpu_sim_has_floats<T>(), __VA_ARGS__)
PGPU_SIM_TEX(tex1D, (float x), PGPU_SIM_SAMPLE(1, x, 0, 0))
PGPU_SIM_TEX(tex2D, (float x, float y), PGPU_SIM_SAMPLE(2, x, y, 0))
PGPU_SIM_TEX(tex3D, (float x, float y, float z), PGPU_SIM_SAMPLE(3, x, y, z))
PGPU_SIM_TEX(tex1DLayered, (float x, int layer),
             PGPU_SIM_SAMPLE(1 | PGPU_SIM_LAYERED, x, 0, (float)layer))
PGPU_SIM_TEX(tex2DLayered, (float x, float y, int layer),
             PGPU_SIM_SAMPLE(2 | PGPU_SIM_LAYERED, x, y, (float)layer))
PGPU_SIM_TEX(tex1Dfetch, (int x),
             pgpu_sim_fetch((pgpu_sim_word)texture, pgpu_sim_has_floats<T>(), x))
PGPU_SIM_TEX(tex2Dgather, (float x, float y, int channel = 0),
             pgpu_sim_gather((pgpu_sim_word)texture, pgpu_sim_has_floats<T>(), x, y, channel))

/* No texture has mipmaps, so a level of detail or a gradient changes nothing. */
#define PGPU_SIM_DETAIL(name, Gradient, parameters, ...)                    \
    PGPU_SIM_TEX(name##Lod, (PGPU_SIM_OPEN parameters, float), __VA_ARGS__) \
    PGPU_SIM_TEX(name##Grad, (PGPU_SIM_OPEN parameters, Gradient, Gradient), __VA_ARGS__)
PGPU_SIM_DETAIL(tex1D, float, (float x), PGPU_SIM_SAMPLE(1, x, 0, 0))
PGPU_SIM_DETAIL(tex2D, float2, (float x, float y), PGPU_SIM_SAMPLE(2, x, y, 0))
PGPU_SIM_DETAIL(tex3D, float4, (float x, float y, float z), PGPU_SIM_SAMPLE(3, x, y, z))
PGPU_SIM_DETAIL(tex1DLayered, float, (float x, int layer),
                PGPU_SIM_SAMPLE(1 | PGPU_SIM_LAYERED, x, 0, (float)layer))
PGPU_SIM_DETAIL(tex2DLayered, float2, (float x, float y, int layer),
                PGPU_SIM_SAMPLE(2 | PGPU_SIM_LAYERED, x, y, (float)layer))

/* Nothing defines this, and refusals.c says why. */
extern "C" pgpu_sim_texel pgpu_sim_cube_map();
PGPU_SIM_TEX(texCubemap, (float, float, float), pgpu_sim_cube_map())
PGPU_SIM_TEX(texCubemapLayered, (float, float, float, int), pgpu_sim_cube_map())
