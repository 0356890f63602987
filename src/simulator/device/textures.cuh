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

template <class T>
PGPU_SIM_INLINE T pgpu_sim_read(pgpu_sim_texture_object texture, unsigned dimensions, float x,
                                float y, float z)
{
    const pgpu_sim_word handle = (pgpu_sim_word)texture;
    if constexpr (__is_class(T)) {
        typedef typename T::pgpu_element Element;
        const auto texel = pgpu_sim_texture(handle, dimensions, __is_same(Element, float), x, y, z);
        T result;
#define PGPU_SIM_CHANNEL(lane) result.lane = pgpu_sim_channel<Element>(texel.lane)
        PGPU_SIM_EACH_LANE(T, PGPU_SIM_CHANNEL)
        return result;
    } else {
        return pgpu_sim_channel<T>(
            pgpu_sim_texture(handle, dimensions, __is_same(T, float), x, y, z).x);
    }
}

#define PGPU_SIM_TEX(dimensions, parameters, ...)                                      \
    template <class T>                                                                 \
    PGPU_SIM_INLINE T tex##dimensions##D(pgpu_sim_texture_object texture,              \
                                         PGPU_SIM_OPEN parameters)                     \
    {                                                                                  \
        return pgpu_sim_read<T>(texture, dimensions, __VA_ARGS__);                     \
    }                                                                                  \
    template <class T>                                                                 \
    PGPU_SIM_INLINE void tex##dimensions##D(T *texel, pgpu_sim_texture_object texture, \
                                            PGPU_SIM_OPEN parameters)                  \
    {                                                                                  \
        *texel = pgpu_sim_read<T>(texture, dimensions, __VA_ARGS__);                   \
    }
PGPU_SIM_TEX(1, (float x), x, 0, 0)
PGPU_SIM_TEX(2, (float x, float y), x, y, 0)
PGPU_SIM_TEX(3, (float x, float y, float z), x, y, z)
