/* Surface reads and writes, by the hardware's rules. */
#include <string.h>

#include "base/scalars.h"
#include "simulator/worker/worker.h"

/* The `size` bytes at a place whose x counts bytes; or NULL for an access that is dropped. */
static char *locate(const struct texture *surface, unsigned how, int64_t at[3], size_t size,
                    const void *pc)
{
    const int64_t row_bytes =
        surface->extent[0] * (int64_t)(surface->channels * texture_channel_bytes(surface));
    const int64_t last[] = {row_bytes - (int64_t)size, surface->extent[1] - 1,
                            surface->extent[2] - 1};
    const unsigned boundary = how % PGPU_DEV_WRITE;
    if (at[0] % (int64_t)size != 0)
        fail((struct fault){.code = CUDA_MISALIGNED_ADDRESS, .pc = pc},
             "a misaligned access: a surface's x counts bytes, and %d is no multiple of %zu",
             (int)at[0], size);
    for (size_t axis = 0; axis < 3; axis++) {
        if (at[axis] >= 0 && at[axis] <= last[axis])
            continue;
        if (boundary == PGPU_DEV_TRAP)
            fail((struct fault){.pc = pc},
                 "an access outside a surface: %c is %d, and can be at most %d", "xyz"[axis],
                 (int)at[axis], (int)last[axis]);
        if (boundary == PGPU_DEV_ZERO || last[axis] < 0)
            return NULL;
        at[axis] = at[axis] < 0 ? 0 : last[axis];
    }
    return (char *)pointer_to(surface->texels) + (at[2] * surface->extent[1] + at[1]) * row_bytes +
           at[0];
}

/* Moves one channel between a texel and 32 bits, which are a float or a widened integer. */
static void convert(int format, void *texel, size_t channel, bool writes, unsigned *bits)
{
    static const pgpu_type types[] = {
        [CUHIP_FORMAT_I8] = PGPU_I8, [CUHIP_FORMAT_I16] = PGPU_I16, [CUHIP_FORMAT_F16] = PGPU_F16};
    float real;
    memcpy(&real, bits, sizeof real);
    if (writes) {
        scalar_store(PGPU_F16, texel, channel, real);
    } else if (format == CUHIP_FORMAT_F16) {
        real = (float)scalar_load(PGPU_F16, texel, channel);
        memcpy(bits, &real, sizeof real);
    } else {
        *bits = (unsigned)(int)scalar_load(types[format], texel, channel);
    }
}

struct pgpu_dev_texel pgpu_dev_surface(pgpu_dev_word handle, unsigned shape, unsigned how, int x,
                                       int y, int z, unsigned lanes, unsigned lane_bytes,
                                       struct pgpu_dev_texel value)
{
    const bool writes = how & PGPU_DEV_WRITE;
    const bool by_channel = how & PGPU_DEV_BY_CHANNEL;
    const struct texture *surface =
        texture_find(handle, true, shape, writes ? "write" : "read", CALLER);
    const size_t count = by_channel ? surface->channels : lanes;
    const size_t size = by_channel ? texture_channel_bytes(surface) : lane_bytes;
    const bool is_narrow =
        surface->format == CUHIP_FORMAT_I8 || surface->format == CUHIP_FORMAT_I16;
    int64_t at[] = {how & PGPU_DEV_IN_TEXELS ? x * (int64_t)(count * size) : x, y, z};
    unsigned bits[] = {value.x, value.y, value.z, value.w};
    char *texel = locate(surface, how, at, count * size, CALLER);
    if (texel)
        access_check(texel, count * size, writes ? ACCESS_WRITE : ACCESS_READ, CALLER);
    for (size_t i = 0; texel && i < count && i < COUNT(bits); i++) {
        if (by_channel && (surface->format == CUHIP_FORMAT_F16 || (is_narrow && !writes)))
            convert(surface->format, texel, i, writes, &bits[i]);
        else if (writes)
            memcpy(texel + i * size, &bits[i], size);
        else
            memcpy(&bits[i], texel + i * size, size);
    }
    return (struct pgpu_dev_texel){bits[0], bits[1], bits[2], bits[3]};
}
