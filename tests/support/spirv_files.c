#include "spirv_files.h"

#include <string.h>

/* From the specification. */
enum {
    NAME = 5,
    MEMORY_MODEL = 14,
    ENTRY_POINT,
    EXECUTION_MODE,
    CAPABILITY,
    INT = 21,
    FLOAT,
    VECTOR,
    IMAGE = 25,
    SAMPLER,
    ARRAY = 28,
    STRUCT = 30,
    POINTER = 32,
    CONSTANT = 43,
    FUNCTION = 54,
    PARAMETER,
    FUNCTION_END,
    VARIABLE = 59,
    DECORATE = 71
};

enum id {
    FIRST = 1,
    SECOND,
    I8,
    I32,
    I64,
    F32,
    F32X3,
    TWO,
    FOUR,
    I32X2,
    F32X4,
    RECORD,
    GLOBAL_BYTES,
    GLOBAL_FLOATS,
    GLOBAL_GAINS,
    LOCAL_FLOATS,
    CONSTANT_TRIPLES,
    OWN_RECORD,
    IMAGE_2D,
    ANY_SAMPLER,
    GAINS,
    PARAMETERS, /* the first of sixteen */
    BOUND = PARAMETERS + 16
};

#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, COUNT(((const uint32_t[]){__VA_ARGS__}))
#define PUT(opcode, ...) put(module, opcode, WORDS(__VA_ARGS__), NULL)
#define PUT_NAMED(name, opcode, ...) put(module, opcode, WORDS(__VA_ARGS__), name)

/* A decoration's name is followed by a 0, which exports it. */
static void put(struct module *module, uint32_t opcode, const uint32_t *operands, size_t count,
                const char *name)
{
    uint32_t *start = &module->words[module->count];
    const size_t length = 1 + count + (name ? strlen(name) / 4 + 1 + (opcode == DECORATE) : 0);
    *start = (uint32_t)length << 16 | opcode;
    memcpy(start + 1, operands, count * sizeof *operands);
    if (name)
        memcpy(start + 1 + count, name, strlen(name) + 1);
    module->count += length;
}

static void put_head(struct module *module, const char *first, const char *second)
{
    PUT(MEMORY_MODEL, 2, 2);
    PUT_NAMED(first, ENTRY_POINT, 6, FIRST);
    PUT_NAMED(second, ENTRY_POINT, 6, SECOND);
}

static void put_types(struct module *module)
{
    PUT(INT, I8, 8, 0);
    PUT(INT, I32, 32, 0);
    PUT(INT, I64, 64, 0);
    PUT(FLOAT, F32, 32);
    PUT(VECTOR, F32X3, F32, 3);
    PUT(CONSTANT, I32, TWO, 2);
    PUT(CONSTANT, I64, FOUR, 4, 0);
    PUT(ARRAY, I32X2, I32, TWO);
    PUT(ARRAY, F32X4, F32, FOUR);
    PUT(STRUCT, RECORD, I8, I32X2);
    PUT(POINTER, GLOBAL_BYTES, 5, I8);
    PUT(POINTER, GLOBAL_FLOATS, 5, F32);
    PUT(POINTER, GLOBAL_GAINS, 5, F32X4);
    PUT(POINTER, LOCAL_FLOATS, 4, F32);
    PUT(POINTER, CONSTANT_TRIPLES, 0, F32X3);
    PUT(POINTER, OWN_RECORD, 7, RECORD);
    PUT(IMAGE, IMAGE_2D, 0, 1, 0, 0, 0, 0, 0, 0);
    PUT(SAMPLER, ANY_SAMPLER);
}

static void put_function(struct module *module, uint32_t id, const uint32_t *types, size_t count)
{
    PUT(FUNCTION, 0, id, 0, 0);
    for (uint32_t i = 0; i < count; i++)
        PUT(PARAMETER, types[i], PARAMETERS + 8 * (id - FIRST) + i);
    module->words[module->count++] = 1 << 16 | FUNCTION_END;
}

static const struct module empty = {{0x07230203, 0x10200, 0, BOUND, 0}, 5};

struct module make_plain_module(bool doubles)
{
    struct module made = empty;
    struct module *module = &made;
    PUT(CAPABILITY, doubles ? 10 : 6);
    put_head(module, "k", "fixed");
    PUT(EXECUTION_MODE, SECOND, 17, 8, 2, 1);
    PUT_NAMED("n", NAME, PARAMETERS + 1);
    PUT_NAMED("table", NAME, PARAMETERS + 8);
    PUT_NAMED("t", NAME, PARAMETERS + 9);
    PUT_NAMED("t_sampler", NAME, PARAMETERS + 10);
    put_types(module);
    put_function(module, FIRST, WORDS(GLOBAL_FLOATS, I32, OWN_RECORD, LOCAL_FLOATS));
    put_function(module, SECOND, WORDS(CONSTANT_TRIPLES, IMAGE_2D, ANY_SAMPLER));
    return made;
}

/* The names are spelled out, since bundles have them. */
struct module make_cuda_module(void)
{
    struct module made = empty;
    struct module *module = &made;
    put_head(module, "pgpu_cuda_1_64_6__Z1kPfi", "pgpu_copy_variable");
    PUT_NAMED("_ZN6filter5gainsE", DECORATE, GAINS, 41);
    put_types(module);
    PUT(VARIABLE, GLOBAL_GAINS, GAINS, 5);
    put_function(module, FIRST,
                 WORDS(GLOBAL_BYTES, I32, I64, I64, LOCAL_FLOATS, I32, GLOBAL_BYTES));
    put_function(module, SECOND, WORDS(I64, GLOBAL_BYTES, I32));
    return made;
}
