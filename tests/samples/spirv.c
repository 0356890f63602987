/* Samples of SPIR-V, as from OpenCL C. */
#include "samples.h"

/* From the specification. */
enum {
    NAME = 5,
    MEMORY_MODEL = 14,
    ENTRY_POINT,
    INT = 21,
    IMAGE = 25,
    SAMPLER,
    STRUCT = 30,
    POINTER = 32,
    FUNCTION = 54,
    PARAMETER,
    FUNCTION_END,
    VARIABLE = 59,
    DECORATE = 71
};

/* The id of an integer type is its size in bytes. */
enum {
    ID_POINTER = 9,
    ID_IMAGE,
    ID_SAMPLER,
    ID_FIRST_KERNEL
};

#define PUT(opcode, name, ...) \
    put(module, opcode, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}), name)

/* A decoration's name is followed by a 0, which exports it. */
static void put(struct text *module, uint32_t opcode, const uint32_t *operands, size_t size,
                const char *name)
{
    const size_t room = name ? strlen(name) / 4 * 4 + (opcode == DECORATE ? 8 : 4) : 0;
    text_append_bytes(module, &(uint32_t){(uint32_t)(1 + (size + room) / 4) << 16 | opcode}, 4);
    text_append_bytes(module, operands, size);
    if (name) {
        text_append_string(module, name);
        text_append_bytes(module, (char[8]){0}, room - strlen(name));
    }
}

/* Each kernel's function is followed by the ids of its parameters. */
static uint32_t kernel_id(const struct outline *outline, size_t kernel)
{
    return (uint32_t)(ID_FIRST_KERNEL + kernel * (1 + outline->parameters + 2 * outline->images));
}

static void put_names(const struct outline *outline, struct text *module)
{
    struct text name = {0};
    for (size_t i = 0; i < outline->kernels; i++, name.size = 0) {
        text_append(&name, "k%zu", i);
        PUT(ENTRY_POINT, name.data, 6, kernel_id(outline, i));
    }
    for (size_t i = 0; i < outline->kernels; i++) {
        for (size_t j = 0; j < 2 * outline->images; j++, name.size = 0) {
            text_append(&name, "t%zu%s", j < outline->images ? j : j - outline->images,
                        j < outline->images ? "" : "_sampler");
            PUT(NAME, name.data, kernel_id(outline, i) + (uint32_t)(1 + outline->parameters + j));
        }
    }
    for (size_t i = 0; i < outline->symbols; i++, name.size = 0) {
        text_append(&name, "v%zu", i);
        PUT(DECORATE, name.data, kernel_id(outline, outline->kernels) + (uint32_t)i, 41);
    }
    text_free(&name);
}

static void put_kernel(const struct outline *outline, size_t kernel, struct text *module)
{
    uint32_t id = kernel_id(outline, kernel);
    PUT(FUNCTION, NULL, 0, id, 0, 0);
    id++;
    for (size_t i = 0; i < outline->parameters; i++, id++)
        PUT(PARAMETER, NULL, sample_parameter_size(outline, kernel, i), id);
    for (size_t i = 0; i < 2 * outline->images; i++, id++)
        PUT(PARAMETER, NULL, i < outline->images ? ID_IMAGE : ID_SAMPLER, id);
    put(module, FUNCTION_END, NULL, 0, NULL);
}

struct text sample_spirv(const struct outline *outline)
{
    struct text file = {0};
    struct text *module = &file;
    uint32_t id = kernel_id(outline, outline->kernels);
    const size_t bound = id + outline->symbols + outline->types + outline->functions;
    const uint32_t header[] = {0x07230203, 0x10200, 0, (uint32_t)bound, 0};
    text_append_bytes(module, header, sizeof header);
    PUT(MEMORY_MODEL, NULL, 2, 2);
    put_names(outline, module);
    for (uint32_t size = 1; size <= 8; size *= 2)
        PUT(INT, NULL, size, 8 * size, 0);
    PUT(POINTER, NULL, ID_POINTER, 5, 4);
    PUT(IMAGE, NULL, ID_IMAGE, 0, 1, 0, 0, 0, 0, 0, 0);
    PUT(SAMPLER, NULL, ID_SAMPLER);
    for (size_t i = 0; i < outline->symbols; i++, id++)
        PUT(VARIABLE, NULL, ID_POINTER, id, 5);
    for (size_t i = 0; i < outline->types; i++, id++)
        PUT(STRUCT, NULL, id, i > 0 ? id - 1 : 1, 1);
    for (size_t i = 0; i < outline->padding / 4; i++)
        put(module, 0, NULL, 0, NULL);
    for (size_t i = 0; i < outline->functions; i++, id++) {
        PUT(FUNCTION, NULL, 0, id, 0, 0);
        put(module, FUNCTION_END, NULL, 0, NULL);
    }
    for (size_t i = 0; i < outline->kernels; i++)
        put_kernel(outline, random_permute(i, outline->kernels, outline->seed), module);
    return file;
}
