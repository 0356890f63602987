/* Reads and writes through surface objects. CUDA moves bytes, and traps outside the surface unless
 * it is told otherwise. HIP converts each channel, and ignores an access that is outside. */
#pragma GCC system_header

#ifdef __HIP__
typedef struct __hip_surface *hipSurfaceObject_t, *pgpu_sim_surface_object;
enum hipSurfaceBoundaryMode {
    hipBoundaryModeZero,
    hipBoundaryModeTrap,
    hipBoundaryModeClamp
};
#define PGPU_SIM_BOUNDARY
#define PGPU_SIM_HOW (PGPU_SIM_ZERO | PGPU_SIM_BY_CHANNEL)
#else
typedef unsigned long long cudaSurfaceObject_t, pgpu_sim_surface_object;
enum cudaSurfaceBoundaryMode {
    cudaBoundaryModeZero,
    cudaBoundaryModeClamp,
    cudaBoundaryModeTrap
};
#define PGPU_SIM_BOUNDARY , cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define PGPU_SIM_HOW (unsigned)mode
#endif

template <class T> PGPU_SIM_INLINE unsigned pgpu_sim_bits(T value)
{
    if constexpr (__is_same(T, float))
        return __float_as_uint(value);
    else
        return (unsigned)value;
}

template <class T>
PGPU_SIM_INLINE T pgpu_sim_access(pgpu_sim_surface_object surface, unsigned shape, unsigned how,
                                  int x, int y, int z, T value)
{
    pgpu_sim_texel texel = {};
    unsigned lanes = 1;
    if constexpr (__is_class(T)) {
        static_assert(sizeof value.x <= 4, "the simulator's surfaces take lanes of up to 4 bytes");
        lanes = T::pgpu_lanes;
#define PGPU_SIM_PACK(lane) texel.lane = pgpu_sim_bits(value.lane)
        PGPU_SIM_EACH_LANE(T, PGPU_SIM_PACK)
    } else {
        static_assert(sizeof value <= 4, "the simulator's surfaces take lanes of up to 4 bytes");
        texel.x = pgpu_sim_bits(value);
    }
    return pgpu_sim_unpack<T>(pgpu_sim_surface((pgpu_sim_word)surface, shape, how, x, y, z, lanes,
                                               sizeof(T) / lanes, texel));
}

#define PGPU_SIM_SURF(name, shape, parameters, ...)                                         \
    template <class T>                                                                      \
    PGPU_SIM_INLINE T name##read(pgpu_sim_surface_object surface,                           \
                                 PGPU_SIM_OPEN parameters PGPU_SIM_BOUNDARY)                \
    {                                                                                       \
        return pgpu_sim_access(surface, shape, PGPU_SIM_HOW, __VA_ARGS__, T{});             \
    }                                                                                       \
    template <class T>                                                                      \
    PGPU_SIM_INLINE void name##read(T *value, pgpu_sim_surface_object surface,              \
                                    PGPU_SIM_OPEN parameters PGPU_SIM_BOUNDARY)             \
    {                                                                                       \
        *value = pgpu_sim_access(surface, shape, PGPU_SIM_HOW, __VA_ARGS__, T{});           \
    }                                                                                       \
    template <class T>                                                                      \
    PGPU_SIM_INLINE void name##write(T value, pgpu_sim_surface_object surface,              \
                                     PGPU_SIM_OPEN parameters PGPU_SIM_BOUNDARY)            \
    {                                                                                       \
        pgpu_sim_access(surface, shape, PGPU_SIM_HOW | PGPU_SIM_WRITE, __VA_ARGS__, value); \
    }
PGPU_SIM_SURF(surf1D, 1, (int x), x, 0, 0)
PGPU_SIM_SURF(surf2D, 2, (int x, int y), x, y, 0)
PGPU_SIM_SURF(surf3D, 3, (int x, int y, int z), x, y, z)
PGPU_SIM_SURF(surf1DLayered, 1 | PGPU_SIM_LAYERED, (int x, int layer), x, 0, layer)
PGPU_SIM_SURF(surf2DLayered, 2 | PGPU_SIM_LAYERED, (int x, int y, int layer), x, y, layer)

/* Stands for PTX's formatted store, which portable kernels use. */
#define pgpu_sim_store_words(surface, shape, at, words)                                        \
    pgpu_sim_access(surface, shape, PGPU_SIM_WRITE | PGPU_SIM_BY_CHANNEL | PGPU_SIM_IN_TEXELS, \
                    at.x, at.y, at.z, words)
