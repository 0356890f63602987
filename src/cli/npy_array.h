/* The command's arrays: row-major, in the host's byte order, and owning their memory. */
#ifndef CLI_NPY_ARRAY_H
#define CLI_NPY_ARRAY_H

#include "base/scalars.h"
#include "cli.h"

enum {
    MAX_DIMENSIONS = 64 /* as in NumPy */
};

/* A file may have more axes than a pgpu_array can, so `array` joins all but the last into one. */
struct npy_array {
    pgpu_array array; /* on the host; a record is PGPU_UNTYPED, with its bytes as lanes */
    size_t dimensions;
    uint64_t shape[MAX_DIMENSIONS];
};

static inline size_t npy_item_size(const struct npy_array *npy)
{
    return pgpu_type_size(npy->array.type) * npy->array.lanes;
}

static inline size_t npy_count(const struct npy_array *npy)
{
    return npy->array.shape[0] * (npy->array.dimensions > 1 ? npy->array.shape[1] : 1);
}

static inline size_t npy_bytes(const struct npy_array *npy)
{
    return npy_count(npy) * npy_item_size(npy);
}

/* npy_array.c */

/* Sets the shape of `npy->array` from `npy->shape`. Returns false if the size in bytes
 * overflows. */
bool npy_measure(struct npy_array *npy);
/* Gives a measured array zeroed memory. `what` names it in a message. */
outcome npy_allocate(struct npy_array *npy, const char *what);
/* Writes "f32[3x4]" into `text`, cut short if need be. */
const char *npy_describe(const struct npy_array *npy, char *text, size_t capacity);
/* Fills an array with random values: floats in [0, 1), integers in [0, 100). */
void npy_randomise(struct npy_array *npy, uint64_t seed);
void npy_summarise(const struct npy_array *npy);
/* Compares two arrays, and prints the first difference. A negative tolerance means the type's
 * default. */
outcome npy_compare(const struct npy_array *actual, const struct npy_array *expected,
                    const char *name, double rtol, double atol);

/* elements.c */

bool type_parse(const char *name, size_t length, pgpu_type *type);
void element_print(FILE *file, pgpu_type type, const void *data, size_t index);
/* Returns false if the text is not a value that the type can hold. */
bool element_parse(pgpu_type type, const char *text, void *value);

/* npy.c */

typedef outcome npy_reader(const char *path, struct npy_array *npy);
outcome npy_read(const char *path, struct npy_array *npy);
outcome npy_write(const char *path, const struct npy_array *npy);

/* npy_header.c */

struct npy_layout {
    bool fortran_order;
    bool swapped;
};

/* Reads a header's dictionary. Returns NULL, or what is wrong with it. */
const char *npy_parse_header(const char *text, struct npy_array *npy, struct npy_layout *layout);

#endif
