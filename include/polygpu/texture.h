/* Textures: images that kernels read with hardware addressing and filtering. Pass a texture to a
 * kernel with pgpu_argument_texture, or bind it with pgpu_program_bind_texture. To let a kernel
 * write it, pass it with pgpu_argument_surface.
 *
 *     float pixels[48][64] = {0};
 *     pgpu_array texels = pgpu_array_2d(pixels, PGPU_F32, 48, 64);
 *     PGPU_SCOPED(pgpu_texture, texture);
 *     PGPU_CHECK(pgpu_texture_create(
 *         device, &texels, &PGPU_TEXTURE_OPTIONS(.filter = PGPU_FILTER_LINEAR), NULL, &texture));
 */
#ifndef POLYGPU_TEXTURE_H
#define POLYGPU_TEXTURE_H

#include <polygpu/array.h>

PGPU_BEGIN

/* How a read between texel centres is resolved. */
typedef enum pgpu_filter {
    PGPU_FILTER_POINT = 0, /* takes the nearest texel */
    PGPU_FILTER_LINEAR = 1 /* interpolates; needs floats or PGPU_TEXTURE_NORMALIZED_VALUES */
} pgpu_filter;

/* What a read outside the texture gives. */
typedef enum pgpu_address {
    PGPU_ADDRESS_DEFAULT = 0, /* the mode of the previous axis; on x, clamp */
    PGPU_ADDRESS_BORDER = 1,  /* zero */
    PGPU_ADDRESS_CLAMP = 2,   /* the texel at the nearest edge */
    PGPU_ADDRESS_MIRROR = 3,  /* a reflection; needs PGPU_TEXTURE_NORMALIZED_COORDINATES */
    PGPU_ADDRESS_WRAP = 4     /* a repetition; needs PGPU_TEXTURE_NORMALIZED_COORDINATES */
} pgpu_address;

/* Flags for pgpu_texture_options.flags. */
enum {
    /* Each axis runs from 0 to 1, instead of being counted in texels. */
    PGPU_TEXTURE_NORMALIZED_COORDINATES = 1,
    /* 8- and 16-bit integers are read as floats: 0 to 1 if unsigned, -1 to 1 if signed. */
    PGPU_TEXTURE_NORMALIZED_VALUES = 2,
    /* Kernels can write it too. */
    PGPU_TEXTURE_WRITABLE = 4,
    /* The array's first axis counts layers of 1 or 2 dimensions, which a kernel picks by number. */
    PGPU_TEXTURE_LAYERED = 8,
    /* The texture is the array's own memory and not a copy: one dimension, in a buffer, which is
     * kept alive. Kernels index it with integers, so it takes no filter, address mode or normalized
     * coordinates. This is for tex1Dfetch and image1d_buffer_t. */
    PGPU_TEXTURE_IN_PLACE = 16
};

typedef struct pgpu_texture_options {
    uint32_t struct_size;
    uint32_t flags; /* PGPU_TEXTURE_* flags */
    pgpu_filter filter;
    /* x, y, z, where x runs along a row. Modes for axes that the data lacks are ignored. */
    pgpu_address address[3];
} pgpu_texture_options;
#define PGPU_TEXTURE_OPTIONS(...) PGPU_SIZED(pgpu_texture_options, __VA_ARGS__)

/* Creates a texture from a copy of `texels`, a dense array on the host or in a buffer. The array
 * has 1 to 3 dimensions and cannot be empty. A texel has 1, 2 or 4 lanes of f32, f16, or 8-, 16- or
 * 32-bit integers. An array with neither `host` nor `buffer` gives a writable texture zeros. Blocks
 * until the copy is done.
 *
 * A format or mode that the device lacks is never approximated: the call fails with
 * PGPU_UNSUPPORTED and names it. An extent past the device's limit is PGPU_RESOURCE_LIMIT.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_texture_create(pgpu_device *device,
                                                       const pgpu_array *texels,
                                                       const pgpu_texture_options *options,
                                                       pgpu_stream *stream, pgpu_texture **texture);

/* Releases a texture. Argument lists and programs keep their textures alive. Dropping the last
 * reference waits for the device's streams. */
PGPU_API void pgpu_texture_release(pgpu_texture *texture);

/* Replaces all of a texture's texels, in order on `stream`. Blocks only if `texels` is on the host,
 * or for layers of one dimension on OpenCL. Fails with PGPU_BAD_ARGUMENT unless the type, lanes and
 * shape are the texture's. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_texture_write(pgpu_texture *texture,
                                                      const pgpu_array *texels,
                                                      pgpu_stream *stream);

/* Copies all of a texture's texels to an array, in order on `stream`. Blocks and fails as
 * pgpu_texture_write does, and also refuses a read-only array. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_texture_read(pgpu_texture *texture,
                                                     const pgpu_array *texels, pgpu_stream *stream);

PGPU_END

#endif
