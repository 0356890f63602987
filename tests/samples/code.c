/* Samples of compiled code for CUDA and HIP. */
#include <elf.h>
#include <stdlib.h>

#include "base/magic.h"
#include "code_files.h"
#include "samples.h"

/* The sections of an ELF file, whose names and contents it owns. */
struct parts {
    struct section *sections;
    size_t count;
};

/* Takes the contents. */
static void add_section(struct parts *parts, const char *name, uint32_t type, struct text *contents)
{
    const size_t size = contents->size;
    if (!GROW(parts->sections, parts->count))
        abort();
    parts->sections[parts->count++] =
        (struct section){string_copy(name), type, text_take(contents), size};
}

/* Starts with the names of the symbols. Kernel i is symbol i. */
static void add_symbols(const struct outline *outline, bool is_cubin, struct parts *parts,
                        struct text *table)
{
    struct text names = {0};
    for (size_t i = 0; i < outline->kernels + outline->symbols; i++) {
        const bool is_kernel = i < outline->kernels;
        const Elf64_Sym symbol = {.st_name = (Elf64_Word)names.size,
                                  .st_info = is_kernel && is_cubin ? STT_FUNC : STT_OBJECT,
                                  .st_other = is_kernel && is_cubin ? 0x10 : 0,
                                  .st_size = 4};
        text_append_bytes(table, &symbol, sizeof symbol);
        text_append(&names, "%c%zu%s%c", is_kernel ? 'k' : 'v', i,
                    is_kernel && !is_cubin ? ".kd" : "", 0);
    }
    /* A code object has a function beside each kernel's descriptor. */
    for (size_t i = 0; !is_cubin && i < outline->kernels; i++) {
        const Elf64_Sym symbol = {.st_name = (Elf64_Word)names.size, .st_info = STT_FUNC};
        text_append_bytes(table, &symbol, sizeof symbol);
        text_append(&names, "k%zu%c", i, 0);
    }
    add_section(parts, ".strtab", SHT_STRTAB, &names);
}

/* The symbol table comes last, as clang puts it. Frees the parts and the table. */
static struct text finish_elf(const struct outline *outline, uint16_t machine, struct parts *parts,
                              struct text *table)
{
    struct text padding = {0};
    text_append(&padding, "%*s", (int)outline->padding, "");
    add_section(parts, ".text", SHT_PROGBITS, &padding);
    add_section(parts, ".symtab", SHT_SYMTAB, table);
    const struct text file = make_elf(machine, parts->sections, parts->count);
    for (size_t i = 0; i < parts->count; i++) {
        free((void *)parts->sections[i].name);
        free((void *)parts->sections[i].bytes);
    }
    free(parts->sections);
    return file;
}

struct text sample_cubin(const struct outline *outline)
{
    struct parts parts = {0};
    struct text table = {0};
    struct text info = {0};
    add_symbols(outline, true, &parts, &table);
    for (size_t i = 0; i < outline->kernels; i++) {
        struct text name = {0};
        struct text own = {0};
        const uint32_t registers[] = {RECORD(0x2FU, 2), (uint32_t)i, sample_registers(outline, i)};
        text_append_bytes(&info, registers, sizeof registers);
        for (size_t j = 0; j < outline->parameters; j++) {
            const uint32_t position =
                (uint32_t)random_permute(j, outline->parameters, outline->seed);
            const uint32_t record[] = {RECORD(0x17U, 3), 0, position,
                                       sample_parameter_size(outline, i, position) << 18};
            text_append_bytes(&own, record, sizeof record);
        }
        text_append(&name, ".nv.info.k%zu", i);
        add_section(&parts, name.data, SHT_LOPROC, &own);
        text_free(&name);
    }
    add_section(&parts, ".nv.info", SHT_LOPROC, &info);
    return finish_elf(outline, EM_CUDA, &parts, &table);
}

struct text sample_ptx(const struct outline *outline)
{
    static const char *const gaps[] = {" ", "\n\t", "\r\n", " // one; {two}\n",
                                       " /* one;\n.entry gone() {} */ "};
    struct text ptx = {0};
    text_append(&ptx, ".version 8.0\n.target sm_90\n.file 1 \"a/*.cu\"\n//%*s\n",
                (int)outline->padding, "");
    for (size_t i = 0; i < outline->symbols; i++)
        text_append(&ptx, ".global .u32 v%zu;\n", i);
    for (size_t i = 0; i < outline->kernels; i++) {
        if (sample_number(outline, i, 0, 2))
            text_append(&ptx, ".visible .entry k%zu();\n", i);
        text_append(&ptx, ".visible .entry k%zu(", i);
        for (size_t j = 0; j < outline->parameters; j++)
            text_append(&ptx, "%s%s.param .u%u p%zu", j > 0 ? "," : "",
                        gaps[sample_number(outline, j, i, COUNT(gaps))],
                        8 * sample_parameter_size(outline, i, j), j);
        text_append(&ptx, ")%s{ ret; }\n", gaps[sample_number(outline, i, 1, COUNT(gaps))]);
    }
    return ptx;
}

struct text sample_fatbin(const struct outline *outline)
{
    struct text fatbin = {0};
    struct text cubin = sample_cubin(outline);
    const Elf64_Ehdr other = {.e_ident = ELFMAG, .e_machine = EM_CUDA, .e_flags = 80};
    text_append_string(&fatbin, FATBIN_MAGIC);
    text_append_bytes(&fatbin, (uint16_t[]){1, 16}, 4);
    text_append_bytes(&fatbin, &(uint64_t){outline->entries * sizeof other + cubin.size}, 8);
    for (size_t i = 0; i < outline->entries; i++)
        text_append_bytes(&fatbin, &other, sizeof other);
    text_append_bytes(&fatbin, cubin.data, cubin.size);
    text_free(&cubin);
    return fatbin;
}

static void pack_list(struct text *pack, const char *key, size_t count)
{
    pack_string(pack, key);
    text_append(pack, "\xDD%c%c%c%c", 0, (int)(count >> 16), (int)(count >> 8), (int)count);
}

static void pack_kernel(const struct outline *outline, size_t kernel, struct text *pack)
{
    struct text name = {0};
    text_append_string(pack, "\x83"); /* a map of three */
    pack_list(pack, ".args", outline->parameters);
    for (size_t i = 0; i < outline->parameters; i++) {
        text_append_string(pack, "\x82");
        pack_figure(pack, ".size", sample_parameter_size(outline, kernel, i));
        pack_string(pack, ".value_kind");
        pack_string(pack, "by_value");
    }
    text_append(&name, "k%zu", kernel);
    pack_string(pack, ".name");
    pack_string(pack, name.data);
    pack_figure(pack, ".vgpr_count", sample_registers(outline, kernel));
    text_free(&name);
}

struct text sample_code_object(const struct outline *outline)
{
    struct parts parts = {0};
    struct text table = {0};
    struct text pack = {0};
    struct text note = {0};
    add_symbols(outline, false, &parts, &table);
    text_append_string(&pack, "\x82");
    pack_list(&pack, "amdhsa.kernels", outline->kernels);
    for (size_t i = 0; i < outline->kernels; i++)
        pack_kernel(outline, random_permute(i, outline->kernels, outline->seed), &pack);
    pack_string(&pack, "amdhsa.target");
    pack_string(&pack, "amdgcn-amd-amdhsa--gfx90a");
    text_append_bytes(&note, &(Elf64_Nhdr){sizeof "AMDGPU", (Elf64_Word)pack.size, 32},
                      sizeof(Elf64_Nhdr));
    text_append_bytes(&note, "AMDGPU\0", 8);
    text_append_bytes(&note, pack.data, pack.size);
    text_free(&pack);
    add_section(&parts, ".note", SHT_NOTE, &note);
    return finish_elf(outline, EM_AMDGPU, &parts, &table);
}

struct text sample_offload_bundle(const struct outline *outline)
{
    static const char *const targets[] = {"hipv4-amdgcn-amd-amdhsa--gfx942",
                                          "hipv4-amdgcn-amd-amdhsa--gfx90a"};
    const uint64_t count = outline->entries + 1;
    const uint64_t own = sample_number(outline, 0, 0, count);
    const uint64_t length = strlen(targets[0]);
    const uint64_t start =
        strlen(OFFLOAD_MAGIC) + sizeof count + count * (3 * sizeof count + length);
    struct text code = sample_code_object(outline);
    struct text file = {0};
    text_append_string(&file, OFFLOAD_MAGIC);
    text_append_bytes(&file, &count, sizeof count);
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t entry[] = {start, i == own ? code.size : 0, length};
        text_append_bytes(&file, entry, sizeof entry);
        text_append_string(&file, targets[i == own]);
    }
    text_append_bytes(&file, code.data, code.size);
    text_free(&code);
    return file;
}
