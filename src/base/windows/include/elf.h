/* The parts of the ELF format that GPU code has. */
#ifndef BASE_WINDOWS_ELF_H
#define BASE_WINDOWS_ELF_H

#include <stdint.h>

typedef uint16_t Elf64_Half;
typedef uint32_t Elf64_Word;

typedef struct {
    unsigned char e_ident[16];
    uint16_t e_type, e_machine;
    uint32_t e_version;
    uint64_t e_entry, e_phoff, e_shoff;
    uint32_t e_flags;
    uint16_t e_ehsize, e_phentsize, e_phnum, e_shentsize, e_shnum, e_shstrndx;
} Elf64_Ehdr;

typedef struct {
    uint32_t p_type, p_flags;
    uint64_t p_offset, p_vaddr, p_paddr, p_filesz, p_memsz, p_align;
} Elf64_Phdr;

typedef struct {
    uint32_t sh_name, sh_type;
    uint64_t sh_flags, sh_addr, sh_offset, sh_size;
    uint32_t sh_link, sh_info;
    uint64_t sh_addralign, sh_entsize;
} Elf64_Shdr;

typedef struct {
    uint32_t st_name;
    unsigned char st_info, st_other;
    uint16_t st_shndx;
    uint64_t st_value, st_size;
} Elf64_Sym;

typedef struct {
    uint64_t r_offset, r_info;
} Elf64_Rel;

typedef struct {
    uint64_t r_offset, r_info;
    int64_t r_addend;
} Elf64_Rela;

typedef struct {
    uint32_t n_namesz, n_descsz, n_type;
} Elf64_Nhdr;

#define ELFMAG "\177ELF"
#define SELFMAG 4
#define EI_ABIVERSION 8
#define ET_REL 1
#define EM_X86_64 62
#define EM_CUDA 190
#define EM_AMDGPU 224
#define NT_GNU_BUILD_ID 3
#define SHN_UNDEF 0
#define SHT_PROGBITS 1
#define SHT_SYMTAB 2
#define SHT_STRTAB 3
#define SHT_RELA 4
#define SHT_NOTE 7
#define SHT_NOBITS 8
#define SHT_REL 9
#define SHT_LOOS 0x60000000
#define SHT_LOPROC 0x70000000
#define STB_GLOBAL 1
#define STT_OBJECT 1
#define STT_FUNC 2
#define ELF64_ST_BIND(info) ((info) >> 4)
#define ELF64_ST_TYPE(info) ((info) % 16)
#define ELF64_ST_INFO(bind, type) ((bind)*16 + (type))
#define ELF64_R_SYM(info) ((info) >> 32)

#endif
