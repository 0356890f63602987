/* Facts about the element types. */
#ifndef BASE_TYPES_H
#define BASE_TYPES_H

#include <polygpu/array.h>

struct type_facts {
    size_t size;
    const char *name;
    char numpy_kind; /* as in "<f4". NumPy has no bfloat16, and saves one as plain bytes */
    const char *numpy_name;
    /* The type's name in C++, the prefix of its C++ vector types, and its name in OpenCL C, which
     * also prefixes OpenCL's vector types. Each is NULL if there is none. */
    const char *in_cxx, *cxx_vector_stem, *in_opencl;
};

extern const struct type_facts all_type_facts[PGPU_C128 + 1];

/* NULL if `type` is no pgpu_type. */
static inline const struct type_facts *type_facts(pgpu_type type)
{
    return (size_t)type <= PGPU_C128 ? &all_type_facts[type] : NULL;
}

static inline size_t type_size(pgpu_type type)
{
    return type_facts(type) ? type_facts(type)->size : 0;
}

static inline bool type_is_integer(pgpu_type type)
{
    return type >= PGPU_I8 && type <= PGPU_U64;
}

static inline bool type_is_signed(pgpu_type type)
{
    return type >= PGPU_I8 && type <= PGPU_I64;
}

static inline bool type_is_float(pgpu_type type)
{
    return type >= PGPU_F16;
}

static inline bool type_is_complex(pgpu_type type)
{
    return type >= PGPU_C64;
}

/* Reads a bool or an integer as 64 bits, with its sign extended if it has one. */
int64_t type_load_integer(pgpu_type type, const void *bytes);
/* Writes the low bits of `value` as a bool or an integer. */
void type_store_integer(pgpu_type type, int64_t value, void *bytes);

/* Reads the name of a C scalar or vector type, such as "uint", "unsigned int" or "float4", from the
 * first `length` bytes. Returns false for any other name. */
bool type_from_c_name(const char *name, size_t length, pgpu_type *type, uint32_t *lanes);

/* NumPy's type strings, such as "<f4", which .npy files and the CUDA array interface use. */
struct typestr {
    pgpu_type type;
    uint32_t lanes;  /* the size in bytes of an untyped record; otherwise 1 */
    bool is_swapped; /* its byte order is not this machine's */
};
enum typestr_result {
    TYPESTR_OK,
    TYPESTR_MALFORMED,
    TYPESTR_UNKNOWN_KIND,
    TYPESTR_UNKNOWN_SIZE
};
enum {
    TYPESTR_CAPACITY = 24
};
enum typestr_result typestr_read(const char *text, struct typestr *found);
void typestr_write(pgpu_type type, size_t item_size, char text[TYPESTR_CAPACITY]);

#endif
