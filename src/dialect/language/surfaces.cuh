/* Reads and writes through surface objects. CUDA moves bytes, and traps outside the surface unless
 * it is told otherwise. HIP converts each channel, and ignores an access that is outside. */
#pragma GCC system_header

#ifdef __HIP__
typedef struct __hip_surface *hipSurfaceObject_t, *pgpu_dev_surface_object;
enum hipSurfaceBoundaryMode {
    hipBoundaryModeZero,
    hipBoundaryModeTrap,
    hipBoundaryModeClamp
};
#define PGPU_DEV_BOUNDARY
#define PGPU_DEV_HOW (PGPU_DEV_ZERO | PGPU_DEV_BY_CHANNEL)
#else
typedef unsigned long long cudaSurfaceObject_t, pgpu_dev_surface_object;
enum cudaSurfaceBoundaryMode {
    cudaBoundaryModeZero,
    cudaBoundaryModeClamp,
    cudaBoundaryModeTrap
};
#define PGPU_DEV_BOUNDARY , cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define PGPU_DEV_HOW (unsigned)mode
#endif

template <class T> PGPU_DEV_INLINE unsigned pgpu_dev_bits(T value)
{
    if constexpr (__is_same(T, float))
        return __float_as_uint(value);
    else
        return (unsigned)value;
}

template <class T>
PGPU_DEV_INLINE T pgpu_dev_access(pgpu_dev_surface_object surface, unsigned shape, unsigned how,
                                  int x, int y, int z, T value)
{
    pgpu_dev_texel texel = {};
    unsigned lanes = 1;
    if constexpr (__is_class(T)) {
        static_assert(sizeof value.x <= 4, "the simulator's surfaces take lanes of up to 4 bytes");
        lanes = T::pgpu_lanes;
#define PGPU_DEV_PACK(lane) texel.lane = pgpu_dev_bits(value.lane)
        PGPU_DEV_EACH_LANE(T, PGPU_DEV_PACK)
    } else {
        static_assert(sizeof value <= 4, "the simulator's surfaces take lanes of up to 4 bytes");
        texel.x = pgpu_dev_bits(value);
    }
    return pgpu_dev_unpack<T>(pgpu_dev_surface((pgpu_dev_word)surface, shape, how, x, y, z, lanes,
                                               sizeof(T) / lanes, texel));
}

#define PGPU_DEV_SURF(name, shape, parameters, ...)                                         \
    template <class T>                                                                      \
    PGPU_DEV_INLINE T name##read(pgpu_dev_surface_object surface,                           \
                                 PGPU_DEV_OPEN parameters PGPU_DEV_BOUNDARY)                \
    {                                                                                       \
        return pgpu_dev_access(surface, shape, PGPU_DEV_HOW, __VA_ARGS__, T{});             \
    }                                                                                       \
    template <class T>                                                                      \
    PGPU_DEV_INLINE void name##read(T *value, pgpu_dev_surface_object surface,              \
                                    PGPU_DEV_OPEN parameters PGPU_DEV_BOUNDARY)             \
    {                                                                                       \
        *value = pgpu_dev_access(surface, shape, PGPU_DEV_HOW, __VA_ARGS__, T{});           \
    }                                                                                       \
    template <class T>                                                                      \
    PGPU_DEV_INLINE void name##write(T value, pgpu_dev_surface_object surface,              \
                                     PGPU_DEV_OPEN parameters PGPU_DEV_BOUNDARY)            \
    {                                                                                       \
        pgpu_dev_access(surface, shape, PGPU_DEV_HOW | PGPU_DEV_WRITE, __VA_ARGS__, value); \
    }
PGPU_DEV_SURF(surf1D, 1, (int x), x, 0, 0)
PGPU_DEV_SURF(surf2D, 2, (int x, int y), x, y, 0)
PGPU_DEV_SURF(surf3D, 3, (int x, int y, int z), x, y, z)
PGPU_DEV_SURF(surf1DLayered, 1 | PGPU_DEV_LAYERED, (int x, int layer), x, 0, layer)
PGPU_DEV_SURF(surf2DLayered, 2 | PGPU_DEV_LAYERED, (int x, int y, int layer), x, y, layer)

/* Stands for PTX's formatted store, which portable kernels use. */
#define pgpu_dev_store_words(surface, shape, at, words)                                        \
    pgpu_dev_access(surface, shape, PGPU_DEV_WRITE | PGPU_DEV_BY_CHANNEL | PGPU_DEV_IN_TEXELS, \
                    at.x, at.y, at.z, words)
