/* Texture reads, by the hardware's rules. */
#include <math.h>
#include <string.h>

#include "base/scalars.h"
#include "simulator/worker/worker.h"

enum {
    BORDER = -1,
    WEIGHT_STEPS = 256
};

/* Along one axis: the texels on either side of a coordinate, and the weight of the second. */
struct span {
    int texels[2];
    double weight;
};

static int address(int64_t index, int extent, int mode)
{
    if (index >= 0 && index < extent)
        return (int)index;
    if (mode == CUHIP_ADDRESS_BORDER)
        return BORDER;
    if (mode == CUHIP_ADDRESS_CLAMP)
        return index < 0 ? 0 : extent - 1;
    const int period = mode == CUHIP_ADDRESS_MIRROR ? 2 * extent : extent;
    const int within = (int)((index % period + period) % period);
    return within < extent ? within : period - 1 - within;
}

static struct span locate(const struct texture *texture, size_t axis, float coordinate)
{
    const int extent = texture->extent[axis];
    const bool normalized = texture->flags & CUHIP_NORMALIZED_COORDINATES;
    int mode = texture->address[axis];
    if (!normalized && mode != CUHIP_ADDRESS_BORDER)
        mode = CUHIP_ADDRESS_CLAMP;
    double at = isnan(coordinate) ? 0 : (double)coordinate * (normalized ? extent : 1);
    at = fmin(fmax(at, -0x1p40), 0x1p40);
    if (texture->filter == CUHIP_FILTER_LINEAR)
        at = floor((at - 0.5) * WEIGHT_STEPS + 0.5) / WEIGHT_STEPS;
    else
        at = floor(at);
    const int64_t first = (int64_t)floor(at);
    return (struct span){{address(first, extent, mode), address(first + 1, extent, mode)},
                         at - floor(at)};
}

static double read_channel(const struct texture *texture, size_t index)
{
    const void *texels = pointer_to(texture->texels);
    const bool scaled = !(texture->flags & CUHIP_READ_AS_INTEGER);
#define SMALL(type, most)                                              \
    (scaled ? fmax(((const type *)texels)[index] / (double)(most), -1) \
            : ((const type *)texels)[index])
    switch (texture->format) {
    case CUHIP_FORMAT_U8:
        return SMALL(uint8_t, UINT8_MAX);
    case CUHIP_FORMAT_I8:
        return SMALL(int8_t, INT8_MAX);
    case CUHIP_FORMAT_U16:
        return SMALL(uint16_t, UINT16_MAX);
    case CUHIP_FORMAT_I16:
        return SMALL(int16_t, INT16_MAX);
    case CUHIP_FORMAT_U32:
        return ((const uint32_t *)texels)[index];
    case CUHIP_FORMAT_I32:
        return ((const int32_t *)texels)[index];
    case CUHIP_FORMAT_F16:
        return (double)scalar_load(PGPU_F16, texels, index);
    default:
        return ((const float *)texels)[index];
    }
}

static const char *shape_name(unsigned shape)
{
    static const char *const names[] = {[1] = "1D",
                                        [2] = "2D",
                                        [3] = "3D",
                                        [1 | PGPU_DEV_LAYERED] = "layered 1D",
                                        [2 | PGPU_DEV_LAYERED] = "layered 2D",
                                        [1 | PGPU_DEV_LINEAR] = "linear"};
    return names[shape];
}

const struct texture *texture_find(pgpu_dev_word handle, bool is_surface, unsigned shape,
                                   const char *verb, const void *pc)
{
    const struct fault fault = {.pc = pc};
    const char *kind = is_surface ? "surface" : "texture";
    const struct texture *texture = launch.textures;
    const struct texture *end = texture + launch.request.texture_count;
    while (texture < end && texture->handle != handle)
        texture++;
    if (texture == end)
        fail(fault, "a %s of a %s object that %s", verb, kind,
             handle ? "does not exist" : "is not set");
    if (texture->is_surface != is_surface)
        fail(fault, "a %s object is used as a %s object", is_surface ? "texture" : "surface", kind);
    if (texture->shape != shape)
        fail(fault, "a %s %s of a %s %s", shape_name(shape), verb, shape_name(texture->shape),
             kind);
    return texture;
}

size_t texture_channel_bytes(const struct texture *texture)
{
    if (texture->format == CUHIP_FORMAT_U8 || texture->format == CUHIP_FORMAT_I8)
        return 1;
    return texture->format == CUHIP_FORMAT_U16 || texture->format == CUHIP_FORMAT_I16 ||
                   texture->format == CUHIP_FORMAT_F16
               ? 2
               : 4;
}

static const struct texture *find_to_read(pgpu_dev_word handle, unsigned shape, bool as_float,
                                          const void *pc)
{
    const struct fault fault = {.pc = pc};
    const struct texture *texture = texture_find(handle, false, shape, "read", pc);
    const bool integers =
        texture->format != CUHIP_FORMAT_F16 && texture->format != CUHIP_FORMAT_F32 &&
        ((texture->flags & CUHIP_READ_AS_INTEGER) || texture->format == CUHIP_FORMAT_U32 ||
         texture->format == CUHIP_FORMAT_I32);
    if (integers == as_float)
        fail(fault, "a texture of %s is read as %s", integers ? "integers" : "floats",
             integers ? "floats" : "integers");
    return texture;
}

static struct pgpu_dev_texel blend(const struct texture *texture, const struct span spans[3],
                                   bool as_float, const void *pc)
{
    const size_t size = texture->channels * texture_channel_bytes(texture);
    /* The sums start at -0.0, the identity of addition, so that a texel of -0.0 keeps its sign. */
    double sums[4] = {-0.0, -0.0, -0.0, -0.0};
    for (unsigned corner = 0; corner < 8; corner++) {
        double weight = 1;
        size_t index = 0;
        bool inside = true;
        for (size_t axis = 3; axis-- > 0;) {
            const unsigned side = corner >> axis & 1;
            weight *= side ? spans[axis].weight : 1 - spans[axis].weight;
            inside &= spans[axis].texels[side] != BORDER;
            index = index * (size_t)texture->extent[axis] + (size_t)spans[axis].texels[side];
        }
        if (weight > 0 && inside)
            access_check(pointer_to(texture->texels + index * size), size, ACCESS_READ, pc);
        for (size_t i = 0; weight > 0 && i < 4; i++)
            sums[i] += inside && i < texture->channels
                           ? weight * read_channel(texture, index * texture->channels + i)
                           : 0;
    }

    unsigned bits[4];
    for (size_t i = 0; i < 4; i++) {
        const float value = (float)sums[i];
        if (as_float)
            memcpy(&bits[i], &value, sizeof value);
        else
            bits[i] = (unsigned)(int64_t)sums[i];
    }
    return (struct pgpu_dev_texel){bits[0], bits[1], bits[2], bits[3]};
}

struct pgpu_dev_texel pgpu_dev_texture(pgpu_dev_word handle, unsigned shape, int as_float, float x,
                                       float y, float z)
{
    const struct texture *texture = find_to_read(handle, shape, as_float, CALLER);
    const float coordinates[] = {x, y, z};
    struct span spans[3] = {0};
    for (size_t axis = 0; axis < shape % PGPU_DEV_LAYERED; axis++)
        spans[axis] = locate(texture, axis, coordinates[axis]);
    if ((shape & PGPU_DEV_LAYERED) && (z < 0 || z >= (float)texture->extent[2]))
        fail((struct fault){.pc = CALLER}, "a read of layer %.0f of a texture with %d layers", z,
             texture->extent[2]);
    if (shape & PGPU_DEV_LAYERED)
        spans[2].texels[0] = (int)z;
    return blend(texture, spans, as_float, CALLER);
}

struct pgpu_dev_texel pgpu_dev_fetch(pgpu_dev_word handle, int as_float, int index)
{
    const struct texture *texture = find_to_read(handle, 1 | PGPU_DEV_LINEAR, as_float, CALLER);
    const struct span spans[3] = {{{address(index, texture->extent[0], CUHIP_ADDRESS_BORDER)}, 0}};
    return blend(texture, spans, as_float, CALLER);
}

struct pgpu_dev_texel pgpu_dev_gather(pgpu_dev_word handle, int as_float, float x, float y,
                                      int channel)
{
    static const int corners[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    struct texture texture = *find_to_read(handle, 2, as_float, CALLER);
    texture.filter = CUHIP_FILTER_LINEAR;
    const struct span around[] = {locate(&texture, 0, x), locate(&texture, 1, y)};
    unsigned bits[4];
    for (size_t i = 0; i < 4; i++) {
        const struct span spans[3] = {{{around[0].texels[corners[i][0]]}, 0},
                                      {{around[1].texels[corners[i][1]]}, 0}};
        const struct pgpu_dev_texel texel = blend(&texture, spans, as_float, CALLER);
        bits[i] = (unsigned[]){texel.x, texel.y, texel.z, texel.w}[channel & 3];
    }
    return (struct pgpu_dev_texel){bits[0], bits[1], bits[2], bits[3]};
}
