/* Element types, and the descriptor of an array on the host or on a device. */
#ifndef POLYGPU_ARRAY_H
#define POLYGPU_ARRAY_H

#include <polygpu/base.h>

PGPU_BEGIN

typedef enum pgpu_type {
    PGPU_UNTYPED = 0, /* plain bytes; with `lanes`, a struct of that many bytes */
    PGPU_BOOL = 1,
    PGPU_I8 = 2,
    PGPU_I16 = 3,
    PGPU_I32 = 4,
    PGPU_I64 = 5,
    PGPU_U8 = 6,
    PGPU_U16 = 7,
    PGPU_U32 = 8,
    PGPU_U64 = 9,
    PGPU_F16 = 10,
    PGPU_BF16 = 11,
    PGPU_F32 = 12,
    PGPU_F64 = 13,
    PGPU_C64 = 14,
    PGPU_C128 = 15
} pgpu_type;

/* Bytes in one value, or 0 if `type` is none of the above. */
PGPU_API size_t pgpu_type_size(pgpu_type type);

/* A static string such as "f32", or NULL if `type` is none of the above. */
PGPU_API const char *pgpu_type_name(pgpu_type type);

#define PGPU_MAX_DIMENSIONS 8

enum {
    PGPU_ARRAY_READ_ONLY = 1, /* refused as an output */
    PGPU_ARRAY_STRIDED = 2    /* `strides` is filled in; without it the array is row-major */
};

/* Describes memory without owning it. Set `host` or `buffer`; an empty array needs neither.
 * Kernels and textures take dense row-major data, and refuse strides that say otherwise. */
typedef struct pgpu_array {
    void *host;
    pgpu_buffer *buffer;
    uint64_t offset; /* bytes from the start of either to the first element */
    pgpu_type type;
    uint32_t lanes;      /* values in an element: 4 for float4 or RGBA; 0 means 1 */
    uint32_t dimensions; /* 0 is a single element */
    uint32_t flags;
    uint64_t shape[PGPU_MAX_DIMENSIONS];  /* slowest first: {height, width} */
    int64_t strides[PGPU_MAX_DIMENSIONS]; /* in bytes */
} pgpu_array;

/* Descriptors of row-major host memory. They cannot fail; the function that takes one checks it. */
PGPU_API pgpu_array pgpu_array_1d(const void *host, pgpu_type type, uint64_t count);
PGPU_API pgpu_array pgpu_array_2d(const void *host, pgpu_type type, uint64_t height,
                                  uint64_t width);
PGPU_API pgpu_array pgpu_array_3d(const void *host, pgpu_type type, uint64_t depth, uint64_t height,
                                  uint64_t width);

/* The bytes in all of an array's elements. Fails if the descriptor is unsound or that overflows. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_array_size(const pgpu_array *array, uint64_t *bytes);

/* Copies all of one dense array to another of as many bytes: on the host or on any devices, as
 * pgpu_buffer_copy does. An array in Fortran's order is copied flat, so the other must be in that
 * order too, or have one axis. The types must agree, unless one is PGPU_UNTYPED. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_array_copy(const pgpu_array *to, const pgpu_array *from,
                                                   pgpu_stream *stream);

PGPU_END

#endif
