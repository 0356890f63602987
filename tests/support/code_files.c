#include "code_files.h"

#include <elf.h>

struct text make_elf(Elf64_Half machine, const struct section *sections, size_t count)
{
    Elf64_Ehdr header = {.e_ident = ELFMAG,
                         .e_machine = machine,
                         .e_flags = 90,
                         .e_shnum = (Elf64_Half)(count + 1),
                         .e_shstrndx = (Elf64_Half)count};
    struct text file = {0};
    struct text names = {0};
    struct text table = {0};
    text_append_bytes(&file, &header, sizeof header);
    for (size_t i = 0; i <= count; i++) {
        const Elf64_Word name = (Elf64_Word)names.size;
        text_append(&names, "%s%c", i < count ? sections[i].name : ".shstrtab", 0);
        const struct section one =
            i < count ? sections[i] : (struct section){NULL, SHT_STRTAB, names.data, names.size};
        const Elf64_Shdr entry = {
            .sh_name = name, .sh_type = one.type, .sh_offset = file.size, .sh_size = one.size};
        text_append_bytes(&table, &entry, sizeof entry);
        text_append_bytes(&file, one.bytes, one.bytes ? one.size : 0);
    }
    header.e_shoff = file.size;
    text_append_bytes(&file, table.data, table.size);
    memcpy(file.data, &header, sizeof header);
    text_free(&names);
    text_free(&table);
    return file;
}

struct text make_cubin(const pgpu_kernel_properties *stated)
{
    static const char names[] = "other\0" CODE_KERNEL;
    static const Elf64_Sym symbols[] = {{.st_info = STT_FUNC, .st_other = 0x10},
                                        {.st_name = sizeof "other",
                                         .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                                         .st_other = 0x10}};
    const uint32_t info[][3] = {{RECORD(0x2FU, 2), 0, 99},
                                {RECORD(0x2FU, 2), 1, (uint32_t)stated->registers},
                                {RECORD(0x12U, 2), 1, (uint32_t)stated->local_bytes}};
    /* One parameter of 8 bytes, and then the launch bounds. */
    const uint32_t own[] = {
        RECORD(0x17U, 3), 0, 0, 8 << 18, RECORD(0x05U, 3), (uint32_t)stated->max_threads / 4, 2, 2};
    const struct section sections[] = {
        {".strtab", SHT_STRTAB, names, sizeof names},
        {".symtab", SHT_SYMTAB, symbols, sizeof symbols},
        {".nv.info", SHT_LOPROC, info, sizeof info},
        {".nv.info." CODE_KERNEL, SHT_LOPROC, own,
         stated->max_threads ? sizeof own : sizeof own / 2},
        {".nv.constant3", SHT_NOBITS, NULL, (size_t)stated->constant_bytes},
        {".nv.shared.other", SHT_NOBITS, NULL, 9999},
        {".nv.shared." CODE_KERNEL, SHT_NOBITS, NULL, 1024 + (size_t)stated->shared_bytes}};
    return make_elf(EM_CUDA, sections, COUNT(sections));
}

void pack_string(struct text *pack, const char *string)
{
    if (strlen(string) < 32)
        text_append(pack, "%c%s", 0xA0 | (int)strlen(string), string);
    else
        text_append(pack, "\xD9%c%s", (int)strlen(string), string);
}

void pack_figure(struct text *pack, const char *key, int64_t figure)
{
    pack_string(pack, key);
    if (figure < 0x80)
        text_append(pack, "%c", (int)figure);
    else
        text_append(pack, "\xCD%c%c", (int)(figure >> 8), (int)figure);
}

static void pack_kernel(struct text *pack, const char *name, const pgpu_kernel_properties *stated)
{
    text_append_bytes(pack, "\xDE\0\6", 3); /* a map of six */
    pack_string(pack, ".args");
    text_append(pack, "\x92\x82"); /* two maps, of two and of three */
    pack_figure(pack, ".size", 4);
    pack_string(pack, ".value_kind");
    pack_string(pack, "hidden_block_count_x");
    text_append(pack, "\x83");
    pack_figure(pack, ".size", 8);
    pack_string(pack, ".value_kind");
    pack_string(pack, "global_buffer");
    pack_string(pack, ".name");
    pack_string(pack, "a_parameter_with_a_name_of_over_32_bytes");
    pack_figure(pack, ".group_segment_fixed_size", stated->shared_bytes);
    pack_figure(pack, ".max_flat_workgroup_size", stated->max_threads);
    pack_string(pack, ".name");
    pack_string(pack, name);
    pack_figure(pack, ".private_segment_fixed_size", stated->local_bytes);
    pack_figure(pack, ".vgpr_count", stated->registers);
}

struct text make_code_object(const pgpu_kernel_properties *stated)
{
    struct text pack = {0};
    struct text notes = {0};
    text_append(&pack, "\x82");
    pack_string(&pack, "amdhsa.target");
    pack_string(&pack, "amdgcn-amd-amdhsa--gfx90a");
    pack_string(&pack, "amdhsa.kernels");
    text_append(&pack, "\x92");
    pack_kernel(&pack, "other", &(pgpu_kernel_properties){.registers = 99});
    pack_kernel(&pack, CODE_KERNEL, stated);

    text_append_bytes(&notes, &(Elf64_Nhdr){sizeof "GNU", 2, NT_GNU_BUILD_ID}, sizeof(Elf64_Nhdr));
    text_append_bytes(&notes, "GNU\0id\0", 8);
    text_append_bytes(&notes, &(Elf64_Nhdr){sizeof "AMDGPU", (Elf64_Word)pack.size, 32},
                      sizeof(Elf64_Nhdr));
    text_append_bytes(&notes, "AMDGPU\0", 8);
    text_append_bytes(&notes, pack.data, pack.size);
    static const char names[] = "\0" CODE_KERNEL ".kd\0" CODE_KERNEL;
    static const Elf64_Sym symbols[] = {
        {.st_name = 1, .st_info = STT_OBJECT},
        {.st_name = sizeof CODE_KERNEL ".kd" + 1, .st_info = STT_FUNC}};
    const struct section sections[] = {{".strtab", SHT_STRTAB, names, sizeof names},
                                       {".symtab", SHT_SYMTAB, symbols, sizeof symbols},
                                       {".note", SHT_NOTE, notes.data, notes.size}};
    const struct text file = make_elf(EM_AMDGPU, sections, COUNT(sections));
    text_free(&pack);
    text_free(&notes);
    return file;
}
