/* Element types, and pgpu_array, which describes the type, shape and memory of an array on the host
 * or on a device.
 *
 *     float pixels[48][64] = {0};
 *     pgpu_array from = pgpu_array_2d(pixels, PGPU_F32, 48, 64);
 *     pgpu_array to = pgpu_array_2d(NULL, PGPU_F32, 48, 64);
 *     to.buffer = buffer;
 *     PGPU_CHECK(pgpu_array_copy(&to, &from, NULL));
 */
#ifndef POLYGPU_ARRAY_H
#define POLYGPU_ARRAY_H

#include <polygpu/base.h>

PGPU_BEGIN

/* The type of one value. I is a signed integer, U an unsigned integer and F a floating-point
 * number; the digits count bits. */
typedef enum pgpu_type {
    PGPU_UNTYPED = 0, /* plain bytes; with `lanes`, a struct of that many bytes */
    PGPU_BOOL = 1,    /* one byte */
    PGPU_I8 = 2,
    PGPU_I16 = 3,
    PGPU_I32 = 4,
    PGPU_I64 = 5,
    PGPU_U8 = 6,
    PGPU_U16 = 7,
    PGPU_U32 = 8,
    PGPU_U64 = 9,
    PGPU_F16 = 10,
    PGPU_BF16 = 11, /* bfloat16 */
    PGPU_F32 = 12,
    PGPU_F64 = 13,
    PGPU_C64 = 14, /* a complex number of two f32 */
    PGPU_C128 = 15 /* a complex number of two f64 */
} pgpu_type;

/* Returns the bytes in one value of `type`: 1 for PGPU_UNTYPED, and 0 for an unknown type. */
PGPU_API size_t pgpu_type_size(pgpu_type type);

/* Returns the name of `type` as a static string, such as "f32", or NULL for an unknown type. */
PGPU_API const char *pgpu_type_name(pgpu_type type);

#define PGPU_MAX_DIMENSIONS 8

/* Flags for pgpu_array.flags. */
enum {
    PGPU_ARRAY_READ_ONLY = 1, /* the array is refused as an output */
    PGPU_ARRAY_STRIDED = 2,   /* `strides` is filled in; otherwise the array is row-major */
    /* A scalar argument takes its parameter's type, as a literal would, and the values for
     * pgpu_program_set_constant take the constant's. It is refused if it does not fit, or if that
     * type is not known. A float may be rounded, but never becomes an integer.
     */
    PGPU_ARRAY_WEAK = 4
};

/* Describes an array without owning its memory. Set either `host` or `buffer`; an empty array needs
 * neither. Kernels and textures take dense row-major data, and refuse any other strides. */
typedef struct pgpu_array {
    void *host;
    pgpu_buffer *buffer;
    uint64_t offset; /* bytes from the start of `host` or `buffer` to the first element */
    pgpu_type type;
    uint32_t lanes;      /* values in an element: 4 for float4 or RGBA; 0 means 1 */
    uint32_t dimensions; /* up to PGPU_MAX_DIMENSIONS; 0 describes a single element */
    uint32_t flags;      /* PGPU_ARRAY_* flags */
    uint64_t shape[PGPU_MAX_DIMENSIONS];  /* in elements, slowest axis first: {height, width} */
    int64_t strides[PGPU_MAX_DIMENSIONS]; /* in bytes; read only with PGPU_ARRAY_STRIDED */
} pgpu_array;

/* Each of these three functions describes a dense row-major array in host memory, with extents in
 * elements. None can fail: the function that takes the descriptor checks it. */
PGPU_API pgpu_array pgpu_array_1d(const void *host, pgpu_type type, uint64_t count);
PGPU_API pgpu_array pgpu_array_2d(const void *host, pgpu_type type, uint64_t height,
                                  uint64_t width);
PGPU_API pgpu_array pgpu_array_3d(const void *host, pgpu_type type, uint64_t depth, uint64_t height,
                                  uint64_t width);

/* Gives the bytes in all of an array's elements, ignoring strides and the offset. An array with an
 * extent of 0 has 0 bytes. Fails with PGPU_BAD_ARGUMENT for an unknown type or flag, too many
 * dimensions, or a size that overflows. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_array_size(const pgpu_array *array, uint64_t *bytes);

/* Copies all of one dense array to another of as many bytes. Each array may be on the host or on
 * any device; the copy is ordered and blocks as buffer.h describes. A column-major (Fortran) array
 * is copied flat, so the other array must be column-major too, or have one axis. The types must
 * agree, unless one is PGPU_UNTYPED. Fails with PGPU_BAD_ARGUMENT if the sizes, orders or types
 * differ, or if `to` is read-only. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_array_copy(const pgpu_array *to, const pgpu_array *from,
                                                   pgpu_stream *stream);

PGPU_END

#endif
