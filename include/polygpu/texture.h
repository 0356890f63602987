/* Read-only images with hardware addressing and filtering. */
#ifndef POLYGPU_TEXTURE_H
#define POLYGPU_TEXTURE_H

#include <polygpu/array.h>

PGPU_BEGIN

typedef enum pgpu_filter {
    PGPU_FILTER_POINT = 0,
    PGPU_FILTER_LINEAR = 1 /* needs float texels, or PGPU_TEXTURE_NORMALIZED_VALUES */
} pgpu_filter;

/* What a read outside the texture gives. */
typedef enum pgpu_address {
    PGPU_ADDRESS_DEFAULT = 0, /* the mode of the axis before; on x, clamp */
    PGPU_ADDRESS_BORDER = 1,  /* zero */
    PGPU_ADDRESS_CLAMP = 2,   /* the nearest edge */
    PGPU_ADDRESS_MIRROR = 3,  /* needs PGPU_TEXTURE_NORMALIZED_COORDINATES */
    PGPU_ADDRESS_WRAP = 4     /* likewise */
} pgpu_address;

enum {
    PGPU_TEXTURE_NORMALIZED_COORDINATES = 1, /* each axis runs from 0 to 1 */
    PGPU_TEXTURE_NORMALIZED_VALUES = 2 /* 8- and 16-bit integers read as floats in [0 or -1, 1] */
};

typedef struct pgpu_texture_options {
    uint32_t struct_size;
    uint32_t flags;
    pgpu_filter filter;
    /* x, y, z, where x runs along a row. Modes for axes that the data lacks are ignored. */
    pgpu_address address[3];
} pgpu_texture_options;
#define PGPU_TEXTURE_OPTIONS(...) PGPU_SIZED(pgpu_texture_options, __VA_ARGS__)

/* Makes a texture from a copy of `texels`, which is on the host or in a buffer: 1 to 3 dimensions,
 * 1, 2 or 4 lanes, of f32, f16, or 8-, 16- or 32-bit integers. Blocks until the copy is done.
 * Fails with PGPU_UNSUPPORTED, naming the format or mode, rather than approximate one, and with
 * PGPU_RESOURCE_LIMIT past the device's max_texture. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_texture_create(pgpu_device *device,
                                                       const pgpu_array *texels,
                                                       const pgpu_texture_options *options,
                                                       pgpu_stream *stream, pgpu_texture **texture);
PGPU_API void pgpu_texture_release(pgpu_texture *texture);

/* Replaces the texels with ones of the same type and shape. Blocks only if they are on the host. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_texture_write(pgpu_texture *texture,
                                                      const pgpu_array *texels,
                                                      pgpu_stream *stream);

PGPU_END

#endif
