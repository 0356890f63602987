/* Reading the sections, symbols and relocations of the object files in a module's image. */
#include "simulator/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/elf_file.h"

enum {
    MARK_ALIGNMENT = 256
};

static enum part_kind kind_of(const Elf64_Shdr *section)
{
    if (!(section->sh_flags & SHF_ALLOC) || section->sh_size == 0 ||
        (section->sh_type != SHT_PROGBITS && section->sh_type != SHT_NOBITS))
        return PART_UNUSED;
    if (section->sh_flags & SHF_TLS)
        return PART_SHARED;
    return section->sh_flags & SHF_EXECINSTR ? PART_CODE : PART_LITERALS;
}

static void name_parts(struct unit *unit, size_t symbol_count)
{
    for (const Elf64_Sym *symbol = unit->symbols; symbol < unit->symbols + symbol_count; symbol++) {
        unit->has_unmasked |= strcmp(unit->strings + symbol->st_name, "pgpu_dev_converged") == 0;
        if (symbol->st_size == 0 || symbol->st_shndx >= unit->part_count)
            continue;
        struct part *part = &unit->parts[symbol->st_shndx];
        if (*part->name || (part->kind == PART_LITERALS && symbol->st_size != part->size))
            continue;
        part->name = unit->strings + symbol->st_name;
        part->start = symbol->st_value;
        if (part->kind == PART_LITERALS && !string_starts_with(part->name, EXPORT_PREFIX))
            part->kind = PART_VARIABLE;
    }
}

static bool unit_open(const unsigned char *file, struct unit *unit)
{
    const Elf64_Ehdr *header = (const void *)file;
    const Elf64_Shdr *sections = (const void *)(file + header->e_shoff);
    const char *names = (const char *)file + sections[header->e_shstrndx].sh_offset;
    size_t symbol_count = 0;
    *unit = (struct unit){.file = file, .size = elf_file_measure(file)};
    unit->parts = calloc(header->e_shnum, sizeof *unit->parts);
    if (!unit->parts)
        return false;
    unit->part_count = header->e_shnum;

    for (size_t i = 0; i < unit->part_count; i++) {
        const Elf64_Shdr *section = &sections[i];
        const void *bytes = file + section->sh_offset;
        struct part *part = &unit->parts[i];
        part->kind = kind_of(section);
        part->section = names + section->sh_name;
        part->name = "";
        part->bytes = section->sh_type == SHT_NOBITS ? NULL : bytes;
        part->size = section->sh_size;
        part->alignment = section->sh_addralign > 0 ? section->sh_addralign : 1;
        part->read_only = !(section->sh_flags & SHF_WRITE);
        part->marked = section->sh_addralign == MARK_ALIGNMENT;
        if (section->sh_type == SHT_RELA) {
            unit->parts[section->sh_info].relocations = bytes;
            unit->parts[section->sh_info].relocation_count = part->size / sizeof(Elf64_Rela);
        } else if (section->sh_type == SHT_SYMTAB) {
            unit->symbols = bytes;
            unit->strings = (const char *)file + sections[section->sh_link].sh_offset;
            symbol_count = part->size / sizeof(Elf64_Sym);
        }
    }
    name_parts(unit, symbol_count);
    return true;
}

size_t image_measure(const void *bytes)
{
    const char *end = bytes;
    for (size_t pass = 0; pass < PASS_COUNT; pass++) {
        const size_t size = elf_file_measure(end);
        if (size == 0)
            return 0;
        end += size;
    }
    return (size_t)(end - (const char *)bytes) + strlen(end) + 1;
}

bool image_open(const void *bytes, struct image *image)
{
    const unsigned char *at = bytes;
    *image = (struct image){0};
    for (size_t pass = 0; pass < PASS_COUNT; pass++) {
        if (!unit_open(at, &image->units[pass])) {
            image_close(image);
            return false;
        }
        at += image->units[pass].size;
    }
    image->returned_local = (const char *)at;
    return true;
}

void image_close(struct image *image)
{
    for (size_t pass = 0; pass < PASS_COUNT; pass++)
        free(image->units[pass].parts);
    *image = (struct image){0};
}

const struct part *unit_find(const struct unit *unit, const char *name)
{
    for (size_t i = 0; *name && i < unit->part_count; i++)
        if (strcmp(unit->parts[i].name, name) == 0)
            return &unit->parts[i];
    return NULL;
}

const struct part *unit_find_export(const struct unit *unit, const char *what, size_t index)
{
    char name[64];
    (void)snprintf(name, sizeof name, EXPORT_PREFIX "%s_%zu", what, index);
    return unit_find(unit, name);
}

const struct part *unit_target(const struct unit *unit, const Elf64_Rela *relocation)
{
    const size_t index = unit->symbols[ELF64_R_SYM(relocation->r_info)].st_shndx;
    return &unit->parts[index < unit->part_count ? index : 0];
}

const char *unit_target_name(const struct unit *unit, const Elf64_Rela *relocation)
{
    return unit->strings + unit->symbols[ELF64_R_SYM(relocation->r_info)].st_name;
}

/* Starts at `from`, or with NULL at every export. */
static bool *reach(const struct unit *unit, const struct part *from)
{
    bool *reached = calloc(unit->part_count, sizeof *reached);
    const struct part **pending = calloc(unit->part_count, sizeof(const struct part *));
    if (!reached || !pending) {
        free(reached);
        free(pending);
        return NULL;
    }
    size_t count = 0;
    for (size_t i = 0; i < unit->part_count; i++) {
        const struct part *part = &unit->parts[i];
        reached[i] = from ? part == from
                          : string_starts_with(part->name, EXPORT_PREFIX "entry_") ||
                                string_starts_with(part->name, EXPORT_PREFIX "kernel_");
        if (reached[i])
            pending[count++] = part;
    }
    while (count > 0) {
        const struct part *part = pending[--count];
        for (size_t i = 0; i < part->relocation_count; i++) {
            const struct part *next = unit_target(unit, &part->relocations[i]);
            if (!reached[next - unit->parts])
                pending[count++] = next;
            reached[next - unit->parts] = true;
        }
    }
    free(pending);
    return reached;
}

bool *unit_reach(const struct unit *unit, const struct part *from)
{
    return reach(unit, from);
}

bool *unit_reach_from_exports(const struct unit *unit)
{
    return reach(unit, NULL);
}
