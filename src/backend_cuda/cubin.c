/* Reads a kernel's properties and the sizes of its parameters from a cubin. */
#include <string.h>

#include "backend_cuda/cuda_backend.h"
#include "base/elf_file.h"

enum {
    ATTRIBUTE_MAX_THREADS = 0x05,
    ATTRIBUTE_STACK_BYTES = 0x12,
    ATTRIBUTE_PARAMETER = 0x17,
    ATTRIBUTE_REGISTERS = 0x2F,
    ATTRIBUTE_CLUSTER = 0x3D,
    ATTRIBUTE_LARGE_PARAMETER = 0x45, /* for a kernel with over 4 KiB of them */
    FORMAT_WITH_PAYLOAD = 4,

    /* These four are equal on every GPU that NVRTC compiles for. */
    THREADS_PER_BLOCK = 1024,
    REGISTERS_PER_BLOCK = 65536,
    REGISTER_GRANULE = 8,
    THREAD_GRANULE = 4 * 32,
    /* From sm_90 on, a kernel's shared section starts with a part that the system keeps. */
    RESERVED_SHARED_BYTES = 1024
};

/* An .nv.info section is a run of records: a format, an attribute, a 16-bit size and a payload.
 * Copies the payload of the next `attribute` record that has two or three words, and moves `info`
 * past it. */
static bool take_record(struct elf_section *info, int attribute, uint32_t words[3])
{
    while (info->bytes && info->size >= 4) {
        const unsigned char *record = info->bytes;
        size_t size = record[0] == FORMAT_WITH_PAYLOAD ? record[2] | (size_t)record[3] << 8 : 0;
        if (4 + size > info->size)
            return false;
        *info = (struct elf_section){record + 4 + size, info->size - 4 - size};
        /* The compilers for Windows pad some records with a fourth word. */
        if (record[1] == attribute && size >= 8 && size <= 16) {
            memcpy(words, record + 4, size < 12 ? size : 12);
            return true;
        }
    }
    return false;
}

/* Finds the record whose first word is the index of a symbol. */
static bool find_record(struct elf_section info, int attribute, size_t symbol, uint32_t words[3])
{
    while (take_record(&info, attribute, words))
        if (words[0] == symbol)
            return true;
    return false;
}

static int64_t most_threads(struct elf_section own_info, int64_t registers)
{
    int64_t most = THREADS_PER_BLOCK;
    if (registers > 0) {
        int64_t allotted = (registers + REGISTER_GRANULE - 1) / REGISTER_GRANULE * REGISTER_GRANULE;
        int64_t fit = REGISTERS_PER_BLOCK / allotted / THREAD_GRANULE * THREAD_GRANULE;
        most = fit < most ? fit : most;
    }
    uint32_t bounds[3] = {1, 1, 1};
    if (!take_record(&own_info, ATTRIBUTE_MAX_THREADS, bounds))
        return most;
    const uint32_t bound = bounds[0] * bounds[1] * bounds[2];
    return bound < most ? bound : most;
}

bool cubin_may_require_cluster(const pgpu_artifact *artifact, const struct compiled_kernel *kernel)
{
    struct elf_section info;
    return !elf_find_section((struct elf_file){artifact->code, artifact->code_size}, ".nv.info.",
                             kernel->lowered, &info) ||
           take_record(&info, ATTRIBUTE_CLUSTER, (uint32_t[3]){0});
}

void cubin_read_properties(const pgpu_artifact *artifact, struct compiled_kernel *kernel)
{
    const struct elf_file file = {artifact->code, artifact->code_size};
    pgpu_kernel_properties *properties = &kernel->properties;
    struct elf_symbol symbol;
    struct elf_section section;
    uint32_t words[3] = {0};
    if (!elf_find_symbol(file, kernel->lowered, &symbol) ||
        !elf_find_section(file, ".nv.info", "", &section))
        return;

    if (find_record(section, ATTRIBUTE_REGISTERS, symbol.index, words))
        properties->registers = words[1];
    /* The stack size is UINT32_MAX if recursion makes it unknown. */
    if (find_record(section, ATTRIBUTE_STACK_BYTES, symbol.index, words) && words[1] != UINT32_MAX)
        properties->local_bytes = words[1];

    elf_find_section(file, ".nv.info.", kernel->lowered, &section);
    properties->max_threads = most_threads(section, properties->registers);
    elf_find_section(file, ".nv.constant3", "", &section);
    properties->constant_bytes = (int64_t)section.size;

    elf_find_section(file, ".nv.shared.", kernel->lowered, &section);
    properties->shared_bytes = (int64_t)section.size;
    if (elf_cubin_capability(file) >= 90 && section.size >= RESERVED_SHARED_BYTES)
        properties->shared_bytes -= RESERVED_SHARED_BYTES;
}

/* A parameter's record has its position in the low half of the second word, and its size in the
 * third. The records come in any order. */
static pgpu_status read_parameters(struct elf_section own_info, struct compiled_kernel *kernel)
{
    static const struct {
        int attribute;
        unsigned shift;
    } forms[] = {{ATTRIBUTE_PARAMETER, 18}, {ATTRIBUTE_LARGE_PARAMETER, 0}};
    for (size_t i = 0; i < COUNT(forms); i++) {
        struct elf_section info = own_info;
        for (uint32_t words[3] = {0}; take_record(&info, forms[i].attribute, words);) {
            const size_t position = words[1] & 0xFFFF;
            while (kernel->parameter_count <= position)
                TRY(code_add_parameter(kernel, (struct parameter){0}));
            kernel->parameters[position] = parameter_of_size(words[2] >> forms[i].shift & 0xFFFF);
        }
    }
    return PGPU_OK;
}

pgpu_status cubin_read_parameters(const struct code_kernels *kernels)
{
    const struct elf_file file = {kernels->artifact->code, kernels->artifact->code_size};
    const size_t prefix = strlen(".nv.info.");
    struct elf_section section;
    const char *name;
    for (size_t i = 0; (name = elf_read_section(file, i, &section)); i++) {
        struct compiled_kernel *kernel =
            string_starts_with(name, ".nv.info.")
                ? code_find_kernel(kernels, name + prefix, strlen(name) - prefix)
                : NULL;
        TRY(kernel ? read_parameters(section, kernel) : PGPU_OK);
    }
    return PGPU_OK;
}
