/* The command's arrays: row-major, in the host's byte order, and owning their memory. */
#ifndef CLI_TENSOR_H
#define CLI_TENSOR_H

#include "cli.h"

enum {
    MOST_DIMENSIONS = 64 /* as in NumPy */
};

struct tensor {
    pgpu_type type;
    size_t item_size; /* the type's own, unless that is PGPU_UNTYPED */
    size_t dimensions;
    uint64_t shape[MOST_DIMENSIONS];
    size_t count;
    void *data;
};

/* tensor.c */

/* Works out `count` from the shape. Returns false if the size in bytes overflows. */
bool tensor_measure(struct tensor *tensor);
/* Gives a measured tensor zeroed memory. `what` names it in a message. */
outcome tensor_allocate(struct tensor *tensor, const char *what);
/* Writes "f32[3x4]" into `text`, cut short if need be. */
const char *tensor_describe(const struct tensor *tensor, char *text, size_t capacity);
/* Only the last axis is kept apart, which tells the library how vectors are laid out. */
pgpu_array tensor_as_array(const struct tensor *tensor);
/* Floats lie in [0, 1), integers in [0, 100). */
void tensor_randomise(struct tensor *tensor, uint64_t seed);
void tensor_summarise(const struct tensor *tensor);
/* A tolerance that is negative stands for the type's default. Complains of a difference. */
outcome tensor_compare(const struct tensor *actual, const struct tensor *expected, const char *name,
                       double rtol, double atol);

/* elements.c */

bool type_parse(const char *name, size_t length, pgpu_type *type);
bool type_is_float(pgpu_type type);
bool type_is_complex(pgpu_type type);
/* A complex element has two parts, and any other has one. Wide enough for any 64-bit integer. */
long double element_load(pgpu_type type, const void *data, size_t part);
void element_store(pgpu_type type, void *data, size_t part, long double value);
void element_print(FILE *file, pgpu_type type, const void *data, size_t index);
/* Returns false if the text is not a value that the type can hold. */
bool element_parse(pgpu_type type, const char *text, void *value);

/* npy.c */

typedef outcome tensor_reader(const char *path, struct tensor *tensor);
outcome npy_read(const char *path, struct tensor *tensor);
outcome npy_write(const char *path, const struct tensor *tensor);

/* npy_header.c */

struct npy_layout {
    bool fortran_order;
    bool swapped;
};

/* Reads a header's dictionary. Returns NULL, or what is wrong with it. */
const char *npy_parse_header(const char *text, struct tensor *tensor, struct npy_layout *layout);
/* The type as NumPy spells it after the byte order: 'f' for any float. */
char npy_kind(pgpu_type type);
bool host_is_little_endian(void);

#endif
