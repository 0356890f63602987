/* A unit is one object file from g++, in which each function and each variable has its own section.
 *
 * A module's image is two units and a string. The units are one source compiled with checks for
 * races and with checks for local arrays, which g++ cannot combine. When all checks are off, the
 * second has none. The string lists the lines that return the address of a local. */
#ifndef SIMULATOR_UNIT_H
#define SIMULATOR_UNIT_H

#include <elf.h>

#include "base/text.h"

enum pass {
    PASS_RACES, /* first in an image; only this pass's writes are kept */
    PASS_LOCALS,
    PASS_COUNT
};

enum part_kind {
    PART_UNUSED,
    PART_CODE,
    PART_LITERALS, /* and other data that has no name */
    PART_VARIABLE,
    PART_SHARED
};

/* One ELF section of a unit. */
struct part {
    enum part_kind kind;
    const char *section;
    const char *name;           /* of its function or variable; or "" */
    const unsigned char *bytes; /* NULL for zeros */
    uint64_t size, alignment;
    uint64_t start; /* the function's offset in the section */
    bool read_only;
    bool marked; /* __global__, or __constant__ */
    const Elf64_Rela *relocations;
    size_t relocation_count;
};

struct unit {
    const unsigned char *file;
    size_t size;
    struct part *parts;
    size_t part_count;
    const Elf64_Sym *symbols;
    const char *strings;
    bool has_unmasked; /* warp operations, whose lanes are those that come together */
};

struct image {
    struct unit units[PASS_COUNT];
    const char *returned_local; /* "k.cu:12", or "" */
};

#define EXPORT_PREFIX "pgpu_dev_"

/* The size of an image, or 0 if `bytes` is not one. Trusts the ELF headers. */
size_t image_measure(const void *bytes);
/* Parses an image. Keeps pointers into `bytes`, which must be aligned to 8. Returns false if memory
 * runs out. */
bool image_open(const void *bytes, struct image *image);
void image_close(struct image *image);

/* The part of that name, or NULL. */
const struct part *unit_find(const struct unit *unit, const char *name);
/* One of the things that PGPU_DEV_EXPORT defines for a kernel, such as "entry"; or NULL. */
const struct part *unit_find_export(const struct unit *unit, const char *what, size_t index);
/* The part that a relocation refers to. An undefined symbol gives part 0, which is unused. */
const struct part *unit_target(const struct unit *unit, const Elf64_Rela *relocation);
const char *unit_target_name(const struct unit *unit, const Elf64_Rela *relocation);
/* For each part, whether code that starts at `from` can reach it. The caller frees the list. */
bool *unit_reach(const struct unit *unit, const struct part *from);
/* The same, for code that starts at any kernel that was named. */
bool *unit_reach_from_exports(const struct unit *unit);

/* Whether a shared variable is a guard, by which g++ records that another has been constructed. */
static inline bool is_guard(const struct part *part)
{
    return string_starts_with(part->name, "_ZGV") || string_starts_with(part->name, "__tls_guard");
}

#endif
