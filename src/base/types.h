/* Facts about the element types. */
#ifndef BASE_TYPES_H
#define BASE_TYPES_H

#include <polygpu/array.h>

struct type_facts {
    size_t size;
    const char *name;
};

/* NULL if `type` is no pgpu_type. */
const struct type_facts *type_facts(pgpu_type type);

static inline bool type_is_integer(pgpu_type type)
{
    return type >= PGPU_I8 && type <= PGPU_U64;
}

/* Reads the name of a C scalar or vector type, such as "uint", "unsigned int" or "float4", from the
 * first `length` bytes. Returns false for any other name. */
bool type_from_c_name(const char *name, size_t length, pgpu_type *type, uint32_t *lanes);

#endif
