/* Reading the 64-bit little-endian ELF files that GPU compilers write. Every read is checked
 * against the file's size, and what is not there comes back empty. */
#ifndef BASE_ELF_FILE_H
#define BASE_ELF_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ELF_MAX_REPEATS = 8
};

struct elf_file {
    const unsigned char *bytes;
    size_t size;
};

struct elf_section {
    const unsigned char *bytes; /* NULL if the section takes no room in the file */
    size_t size;
};

struct elf_symbol {
    size_t index;
    uint64_t size, value;
    size_t section;
    bool is_function;
    const char *name;
    bool is_undefined;  /* another file must define it */
    bool is_exclusive;  /* no other file may define it */
    unsigned other;     /* st_other, which holds vendor-specific flags */
    size_t after_table; /* for elf_next_symbol: the index of the symbol table's section, plus 1 */
};

/* The size of the ELF file at `bytes`, read from its header unchecked; 0 if it is not ELF. */
size_t elf_file_measure(const void *bytes);

/* Whether this is an ELF file whose tables or sections lie past its end. */
bool elf_file_is_truncated(struct elf_file file);
/* Whether the sections and names overlap so much that they add up to more than ELF_MAX_REPEATS
 * times the file's size. Reading them all would then take time that grows with its square. */
bool elf_file_is_repetitive(struct elf_file file);

/* Gives a section's name, or NULL if `index` is past the last section. */
const char *elf_read_section(struct elf_file file, size_t index, struct elf_section *section);
/* Finds the section whose name is `prefix` followed by `suffix`. */
bool elf_find_section(struct elf_file file, const char *prefix, const char *suffix,
                      struct elf_section *section);
/* Whether the file is a cubin that still needs linking. */
bool elf_file_is_relocatable_cubin(struct elf_file file);
/* Replaces a symbol with the next one, or a zeroed symbol with the first. Returns false at the end.
 */
bool elf_next_symbol(struct elf_file file, struct elf_symbol *symbol);
bool elf_find_symbol(struct elf_file file, const char *name, struct elf_symbol *symbol);
/* The name of the symbol that a pointer variable is initialised to point to; or NULL. */
const char *elf_follow_pointer(struct elf_file file, const char *variable);
/* The file's e_machine, such as EM_CUDA; 0 if it is not ELF. */
unsigned elf_file_machine(struct elf_file file);
/* 90 for a cubin for sm_90; 0 for any other file. */
unsigned elf_cubin_capability(struct elf_file file);
/* Returns the length of the kernel's name if the symbol marks a kernel, and otherwise 0. A cubin
 * flags its kernels' symbols. An AMD code object has a descriptor, NAME.kd, for each. */
size_t elf_kernel_name_length(const struct elf_symbol *symbol);

#endif
