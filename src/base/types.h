/* Facts about the element types. */
#ifndef BASE_TYPES_H
#define BASE_TYPES_H

#include <polygpu/array.h>

struct type_facts {
    size_t size;
    const char *name;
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

/* Reads a bool or an integer as 64 bits, with its sign extended if it has one. */
int64_t type_load_integer(pgpu_type type, const void *bytes);

/* Reads the name of a C scalar or vector type, such as "uint", "unsigned int" or "float4", from the
 * first `length` bytes. Returns false for any other name. */
bool type_from_c_name(const char *name, size_t length, pgpu_type *type, uint32_t *lanes);

#endif
