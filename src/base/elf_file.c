/* A bounds-checked reader of the sections and symbols of an ELF file in memory. */
#include "base/elf_file.h"

#include <elf.h>
#include <string.h>

#include "base/range.h"
#include "base/text.h"

static bool read_at(struct elf_file file, uint64_t offset, void *value, size_t size)
{
    if (!range_fits(offset, size, file.size))
        return false;
    memcpy(value, file.bytes + offset, size);
    return true;
}

static bool read_section(struct elf_file file, size_t index, Elf64_Shdr *section)
{
    Elf64_Ehdr header;
    return read_at(file, 0, &header, sizeof header) &&
           memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && index < header.e_shnum &&
           read_at(file, header.e_shoff + index * sizeof *section, section, sizeof *section);
}

static const char *string_at(struct elf_file file, size_t table, uint64_t offset)
{
    Elf64_Shdr strings;
    if (!read_section(file, table, &strings) ||
        !range_fits(strings.sh_offset, strings.sh_size, file.size) || offset >= strings.sh_size)
        return "";
    const char *start = (const char *)file.bytes + strings.sh_offset;
    return start[strings.sh_size - 1] == '\0' ? start + offset : "";
}

size_t elf_file_measure(const void *bytes)
{
    if (!string_starts_with(bytes, ELFMAG))
        return 0;
    Elf64_Ehdr header;
    memcpy(&header, bytes, sizeof header);
    size_t sections_end = header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr);
    size_t segments_end = header.e_phoff + header.e_phnum * sizeof(Elf64_Phdr);
    return sections_end > segments_end ? sections_end : segments_end;
}

bool elf_file_is_truncated(struct elf_file file)
{
    Elf64_Ehdr header;
    Elf64_Shdr section;
    if (file.size < SELFMAG || memcmp(file.bytes, ELFMAG, SELFMAG) != 0)
        return false;
    if (!read_at(file, 0, &header, sizeof header) ||
        !range_fits(header.e_shoff, header.e_shnum * sizeof section, file.size) ||
        !range_fits(header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr), file.size))
        return true;
    /* Vendor-specific section types may take no room in the file, so they are not checked. */
    for (size_t i = 0; read_section(file, i, &section); i++)
        if (section.sh_type != SHT_NOBITS && section.sh_type < SHT_LOOS &&
            !range_fits(section.sh_offset, section.sh_size, file.size))
            return true;
    return false;
}

const char *elf_read_section(struct elf_file file, size_t index, struct elf_section *section)
{
    Elf64_Ehdr header;
    Elf64_Shdr found;
    *section = (struct elf_section){0};
    if (!read_at(file, 0, &header, sizeof header) || !read_section(file, index, &found))
        return NULL;
    section->size = found.sh_size;
    if (found.sh_type != SHT_NOBITS && range_fits(found.sh_offset, found.sh_size, file.size))
        section->bytes = file.bytes + found.sh_offset;
    return string_at(file, header.e_shstrndx, found.sh_name);
}

bool elf_find_section(struct elf_file file, const char *prefix, const char *suffix,
                      struct elf_section *section)
{
    const char *name;
    for (size_t i = 0; (name = elf_read_section(file, i, section)); i++)
        if (string_starts_with(name, prefix) && strcmp(name + strlen(prefix), suffix) == 0)
            return true;
    return false;
}

/* Gives zeros for a file that is not ELF. */
static Elf64_Ehdr read_header(struct elf_file file)
{
    Elf64_Ehdr header;
    const bool is_elf =
        read_at(file, 0, &header, sizeof header) && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    return is_elf ? header : (Elf64_Ehdr){0};
}

unsigned elf_file_machine(struct elf_file file)
{
    return read_header(file).e_machine;
}

unsigned elf_cubin_capability(struct elf_file file)
{
    /* Version 8 of the cubin's ABI moved the number up by one byte. */
    const Elf64_Ehdr header = read_header(file);
    const unsigned shift = header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0;
    return header.e_machine == EM_CUDA ? header.e_flags >> shift & 0xFF : 0;
}

bool elf_file_is_relocatable_cubin(struct elf_file file)
{
    const Elf64_Ehdr header = read_header(file);
    return header.e_type == ET_REL && header.e_machine == EM_CUDA;
}

static bool read_symbol_in(struct elf_file file, const Elf64_Shdr *table, size_t index,
                           struct elf_symbol *symbol)
{
    Elf64_Sym entry;
    if (index >= table->sh_size / sizeof entry ||
        !read_at(file, table->sh_offset + index * sizeof entry, &entry, sizeof entry))
        return false;
    *symbol = (struct elf_symbol){
        .index = index,
        .size = entry.st_size,
        .value = entry.st_value,
        .section = entry.st_shndx,
        .is_function = ELF64_ST_TYPE(entry.st_info) == STT_FUNC,
        .name = string_at(file, table->sh_link, entry.st_name),
        .is_undefined = entry.st_shndx == SHN_UNDEF && ELF64_ST_BIND(entry.st_info) == STB_GLOBAL,
        .is_exclusive = entry.st_shndx != SHN_UNDEF && ELF64_ST_BIND(entry.st_info) == STB_GLOBAL,
        .other = entry.st_other};
    return true;
}

bool elf_next_symbol(struct elf_file file, struct elf_symbol *symbol)
{
    Elf64_Shdr table;
    const size_t index = symbol->after_table > 0 ? symbol->index + 1 : 0;
    size_t next = symbol->after_table > 0 ? symbol->after_table - 1 : 0;
    do
        if (!read_section(file, next++, &table))
            return false;
    while (table.sh_type != SHT_SYMTAB);
    if (!read_symbol_in(file, &table, index, symbol))
        return false;
    symbol->after_table = next;
    return true;
}

bool elf_file_is_repetitive(struct elf_file file)
{
    const uint64_t most = (uint64_t)ELF_MAX_REPEATS * file.size;
    uint64_t total = 0;
    struct elf_section section;
    const char *name;
    for (size_t i = 0; total <= most && (name = elf_read_section(file, i, &section)); i++)
        total += strlen(name) + (section.bytes ? section.size : 0);
    for (struct elf_symbol symbol = {0}; total <= most && elf_next_symbol(file, &symbol);)
        total += strlen(symbol.name);
    return total > most;
}

size_t elf_kernel_name_length(const struct elf_symbol *symbol)
{
    const unsigned cuda_entry = 0x10;
    if (symbol->is_function)
        return symbol->other & cuda_entry ? strlen(symbol->name) : 0;
    return string_ends_with(symbol->name, ".kd") ? strlen(symbol->name) - strlen(".kd") : 0;
}

bool elf_find_symbol(struct elf_file file, const char *name, struct elf_symbol *symbol)
{
    for (struct elf_symbol candidate = {0}; *name && elf_next_symbol(file, &candidate);) {
        if (strcmp(candidate.name, name) == 0) {
            *symbol = candidate;
            return true;
        }
    }
    return false;
}

/* A relocation names its symbol or, in a shared object, may give the function's address. */
static const char *name_target(struct elf_file file, const Elf64_Shdr *relocations,
                               const Elf64_Rela *relocation)
{
    Elf64_Shdr table;
    struct elf_symbol symbol = {0};
    const size_t index = ELF64_R_SYM(relocation->r_info);
    if (index > 0)
        return read_section(file, relocations->sh_link, &table) &&
                       read_symbol_in(file, &table, index, &symbol)
                   ? symbol.name
                   : NULL;
    while (elf_next_symbol(file, &symbol))
        if (symbol.is_function && symbol.value == (uint64_t)relocation->r_addend)
            return symbol.name;
    return NULL;
}

const char *elf_follow_pointer(struct elf_file file, const char *variable)
{
    Elf64_Shdr section;
    struct elf_symbol pointer;
    if (!elf_find_symbol(file, variable, &pointer))
        return NULL;
    for (size_t i = 0; read_section(file, i, &section); i++) {
        /* A shared object's relocations name no section, and go by address. */
        if ((section.sh_type != SHT_RELA && section.sh_type != SHT_REL) ||
            (section.sh_info != 0 && section.sh_info != pointer.section))
            continue;
        const size_t size = section.sh_type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
        Elf64_Rela relocation = {0};
        for (uint64_t at = 0;
             at < section.sh_size && read_at(file, section.sh_offset + at, &relocation, size);
             at += size)
            if (relocation.r_offset == pointer.value)
                return name_target(file, &section, &relocation);
    }
    return NULL;
}
