/* Reads a kernel's properties and the sizes of its parameters from a cubin. */
#include <stdlib.h>
#include <string.h>

#include "backend_cuda/cuda_backend.h"
#include "base/elf_file.h"

enum {
    ATTRIBUTE_MAX_THREADS = 0x05,
    ATTRIBUTE_REQUIRED_BLOCK = 0x10,
    ATTRIBUTE_STACK_BYTES = 0x12,
    ATTRIBUTE_PARAMETER = 0x17,
    ATTRIBUTE_REGISTERS = 0x2F,
    ATTRIBUTE_CLUSTER = 0x3D,
    ATTRIBUTE_LARGE_PARAMETER = 0x45, /* for a kernel with over 4 KiB of them */
    ATTRIBUTE_COUNTS_CLUSTERS = 0x5B,
    FORMAT_WITH_PAYLOAD = 4,
    SMALLEST_RECORD = 12, /* of those that take_record gives */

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
 * past it. With no `words`, any record of that attribute will do. */
static bool take_record(struct elf_section *info, int attribute, uint32_t words[3])
{
    while (info->bytes && info->size >= 4) {
        const unsigned char *record = info->bytes;
        size_t size = record[0] == FORMAT_WITH_PAYLOAD ? record[2] | (size_t)record[3] << 8 : 0;
        if (4 + size > info->size)
            return false;
        *info = (struct elf_section){record + 4 + size, info->size - 4 - size};
        /* The compilers for Windows pad some records with a fourth word. */
        if (record[1] == attribute && (!words || (size >= 8 && size <= 16))) {
            if (words)
                memcpy(words, record + 4, size < 12 ? size : 12);
            return true;
        }
    }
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

bool cubin_counts_clusters(const pgpu_artifact *artifact, const struct compiled_kernel *kernel)
{
    struct elf_section info;
    return elf_find_section((struct elf_file){artifact->code, artifact->code_size}, ".nv.info.",
                            kernel->lowered, &info) &&
           take_record(&info, ATTRIBUTE_COUNTS_CLUSTERS, NULL);
}

/* Where the facts of each function are, so that no kernel needs a search through the file. */
struct cubin {
    struct elf_file file;
    struct map symbols;        /* by a function's name */
    struct map infos, shareds; /* the indexes of its sections, likewise */
    struct usage {
        int64_t registers, stack_bytes;
    } * usages; /* for each symbol */
    int64_t constant_bytes;
};

/* A record of the file's own .nv.info starts with the index of a symbol. */
static void read_usages(struct elf_section info, size_t count, struct usage *usages)
{
    uint32_t words[3];
    for (size_t i = 0; i < count; i++)
        usages[i] = (struct usage){PGPU_UNKNOWN, PGPU_UNKNOWN};
    for (struct elf_section rest = info; take_record(&rest, ATTRIBUTE_REGISTERS, words);)
        if (words[0] < count && usages[words[0]].registers == PGPU_UNKNOWN)
            usages[words[0]].registers = words[1];
    /* The stack size is UINT32_MAX if recursion makes it unknown. */
    for (struct elf_section rest = info; take_record(&rest, ATTRIBUTE_STACK_BYTES, words);)
        if (words[0] < count && usages[words[0]].stack_bytes == PGPU_UNKNOWN &&
            words[1] != UINT32_MAX)
            usages[words[0]].stack_bytes = words[1];
}

/* Returns false if memory runs out. */
static bool index_cubin(struct elf_section info, struct cubin *cubin)
{
    struct elf_section section;
    const char *name;
    size_t count = 0;
    for (struct elf_symbol symbol = {0}; elf_next_symbol(cubin->file, &symbol); count++)
        if (symbol.is_function)
            map_add(&cubin->symbols, symbol.name, symbol.index);
    for (size_t i = 0; (name = elf_read_section(cubin->file, i, &section)); i++) {
        if (string_starts_with(name, ".nv.info."))
            map_add(&cubin->infos, name + strlen(".nv.info."), i);
        else if (string_starts_with(name, ".nv.shared."))
            map_add(&cubin->shareds, name + strlen(".nv.shared."), i);
    }
    elf_find_section(cubin->file, ".nv.constant3", "", &section);
    cubin->constant_bytes = (int64_t)section.size;
    cubin->usages = calloc(count + 1, sizeof *cubin->usages);
    if (cubin->usages)
        read_usages(info, count, cubin->usages);
    return cubin->usages && !cubin->symbols.failed && !cubin->infos.failed &&
           !cubin->shareds.failed;
}

/* Gives an empty section if the kernel has none. */
static struct elf_section find_own(struct elf_file file, const struct map *sections,
                                   const char *kernel)
{
    struct elf_section section = {0};
    size_t index;
    if (map_find(sections, kernel, &index))
        elf_read_section(file, index, &section);
    return section;
}

static void read_required_block(struct elf_section own_info, struct compiled_kernel *kernel)
{
    uint32_t block[3] = {0};
    take_record(&own_info, ATTRIBUTE_REQUIRED_BLOCK, block);
    for (size_t axis = 0; axis < 3; axis++)
        kernel->required_block[axis] = block[axis];
}

static void read_properties(const struct cubin *cubin, struct compiled_kernel *kernel)
{
    pgpu_kernel_properties *properties = &kernel->properties;
    size_t symbol;
    if (!map_find(&cubin->symbols, kernel->lowered, &symbol))
        return;
    properties->registers = cubin->usages[symbol].registers;
    properties->local_bytes = cubin->usages[symbol].stack_bytes;
    properties->constant_bytes = cubin->constant_bytes;
    const struct elf_section info = find_own(cubin->file, &cubin->infos, kernel->lowered);
    properties->max_threads = most_threads(info, properties->registers);
    read_required_block(info, kernel);
    size_t shared = find_own(cubin->file, &cubin->shareds, kernel->lowered).size;
    if (elf_cubin_capability(cubin->file) >= 90 && shared >= RESERVED_SHARED_BYTES)
        shared -= RESERVED_SHARED_BYTES;
    properties->shared_bytes = (int64_t)shared;
}

pgpu_status cubin_read_properties(pgpu_artifact *artifact)
{
    struct cubin cubin = {.file = {artifact->code, artifact->code_size}};
    struct elf_section info;
    if (!elf_find_section(cubin.file, ".nv.info", "", &info))
        return PGPU_OK;
    const bool is_indexed = index_cubin(info, &cubin);
    for (size_t i = 0; is_indexed && i < artifact->kernel_count; i++)
        read_properties(&cubin, &artifact->kernels[i]);
    map_free(&cubin.symbols);
    map_free(&cubin.infos);
    map_free(&cubin.shareds);
    free(cubin.usages);
    return is_indexed ? PGPU_OK : FAIL_HOST_MEMORY();
}

/* A parameter's record has its position in the low half of the second word, and its size in the
 * third. The records come in any order. */
static pgpu_status read_parameters(struct elf_section own_info, struct compiled_kernel *kernel)
{
    static const struct {
        int attribute;
        unsigned shift;
    } forms[] = {{ATTRIBUTE_PARAMETER, 18}, {ATTRIBUTE_LARGE_PARAMETER, 0}};
    if (!own_info.bytes)
        return FAIL(PGPU_FILE_ERROR, "the code is damaged: it points past its own end");
    read_required_block(own_info, kernel);
    for (size_t i = 0; i < COUNT(forms); i++) {
        struct elf_section info = own_info;
        for (uint32_t words[3] = {0}; take_record(&info, forms[i].attribute, words);) {
            const size_t position = words[1] & 0xFFFF;
            if (position >= own_info.size / SMALLEST_RECORD)
                return FAIL(PGPU_FILE_ERROR,
                            "the code is damaged: kernel '%.200s' has a parameter at index %zu, "
                            "and lacks some before it",
                            kernel->name, position);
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
