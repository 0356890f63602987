/* Reads a kernel's properties from a cubin, and finds undefined symbols in a cubin or PTX. */
#include <string.h>

#include "backend_cuda/cuda_backend.h"
#include "base/ptx.h"

enum {
    ATTRIBUTE_MAX_THREADS = 0x05,
    ATTRIBUTE_STACK_BYTES = 0x12,
    ATTRIBUTE_REGISTERS = 0x2F,
    FORMAT_WITH_PAYLOAD = 4,
    SYMBOL_IN_SHARED_MEMORY = 0x40,

    /* These four are equal on every GPU that NVRTC compiles for. */
    THREADS_PER_BLOCK = 1024,
    REGISTERS_PER_BLOCK = 65536,
    REGISTER_GRANULE = 8,
    THREAD_GRANULE = 4 * 32,
    /* From sm_90 on, a kernel's shared section starts with a part that the system keeps. */
    RESERVED_SHARED_BYTES = 1024
};

/* An .nv.info section is a run of records: a format, an attribute, a 16-bit size and a payload.
 * Copies the payload of the first `attribute` record that has two or three words. If `symbol` is
 * not NULL, the first word must equal `*symbol`. */
static bool find_record(struct elf_section info, int attribute, const size_t *symbol,
                        uint32_t words[3])
{
    for (size_t at = 0; info.bytes && at + 4 <= info.size;) {
        const unsigned char *record = info.bytes + at;
        size_t size = record[0] == FORMAT_WITH_PAYLOAD ? record[2] | (size_t)record[3] << 8 : 0;
        at += 4 + size;
        if (record[1] != attribute || at > info.size || size < 8 || size > 12)
            continue;
        memcpy(words, record + 4, size);
        if (!symbol || words[0] == *symbol)
            return true;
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
    if (!find_record(own_info, ATTRIBUTE_MAX_THREADS, NULL, bounds))
        return most;
    const uint32_t bound = bounds[0] * bounds[1] * bounds[2];
    return bound < most ? bound : most;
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

    if (find_record(section, ATTRIBUTE_REGISTERS, &symbol.index, words))
        properties->registers = words[1];
    /* The stack size is UINT32_MAX if recursion makes it unknown. */
    if (find_record(section, ATTRIBUTE_STACK_BYTES, &symbol.index, words) && words[1] != UINT32_MAX)
        properties->local_bytes = words[1];

    elf_find_section(file, ".nv.info.", kernel->lowered, &section);
    properties->max_threads = most_threads(section, properties->registers);
    elf_find_section(file, ".nv.constant3", "", &section);
    properties->constant_bytes = (int64_t)section.size;

    bool reserves = elf_find_section(file, ".nv.shared.reserved.0", "", &section);
    elf_find_section(file, ".nv.shared.", kernel->lowered, &section);
    properties->shared_bytes = (int64_t)section.size;
    if (reserves && section.size >= RESERVED_SHARED_BYTES)
        properties->shared_bytes -= RESERVED_SHARED_BYTES;
}

static pgpu_status check_undefined(const char *source, const char *name)
{
    const size_t length = string_identifier_length(name);
    bool is_driver_builtin = string_starts_with(name, "__cuda_");
    for (const char *const *builtin = PGPU_LIST("vprintf", "__assertfail", "malloc", "free");
         *builtin; builtin++)
        is_driver_builtin |= strlen(*builtin) == length && string_starts_with(name, *builtin);
    if (is_driver_builtin)
        return PGPU_OK;
    return FAIL(PGPU_COMPILE_FAILED,
                "%s uses '%.*s' but does not define it, and polygpu links no other code; include "
                "the file that does",
                source, (int)length, name);
}

pgpu_status cubin_check_whole(const char *source, const pgpu_artifact *artifact)
{
    const struct elf_file file = {artifact->code, artifact->code_size};
    struct elf_symbol symbol;
    for (size_t i = 0; elf_file_is_relocatable_cubin(file) && elf_read_symbol(file, i, &symbol);
         i++)
        if (symbol.is_undefined && !(symbol.other & SYMBOL_IN_SHARED_MEMORY))
            TRY(check_undefined(source, symbol.name));
    for (const char *at = ptx_target(artifact->code) ? artifact->code : "";
         (at = ptx_next_undefined(at));)
        TRY(check_undefined(source, at));
    return PGPU_OK;
}
