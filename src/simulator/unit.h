/* One object file from g++, in which each function and each variable has a section of its own.
 *
 * A module's image is two of them and a string: the same source with checks for local arrays and
 * with checks for races, which g++ cannot make at once; and where it returns a local's address. */
#ifndef SIMULATOR_UNIT_H
#define SIMULATOR_UNIT_H

#include <elf.h>

#include "base/text.h"

enum pass {
    PASS_RACES, /* comes first in an image, and its writes are the ones that count */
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

/* A section. */
struct part {
    enum part_kind kind;
    const char *section;
    const char *name;           /* of its function or variable; or "" */
    const unsigned char *bytes; /* NULL for zeros */
    uint64_t size, alignment;
    uint64_t start; /* of its function */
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
};

struct image {
    struct unit units[PASS_COUNT];
    const char *returned_local; /* "k.cu:12", or "" */
};

#define EXPORT_PREFIX "pgpu_sim_"

/* The size of an image, which is trusted. */
size_t image_measure(const void *bytes);
/* Keeps pointers into `bytes`, which must be aligned to 8. Returns false if memory runs out. */
bool image_open(const void *bytes, struct image *image);
void image_close(struct image *image);

/* The part of that name, or NULL. */
const struct part *unit_find(const struct unit *unit, const char *name);
/* One of the things that PGPU_SIM_EXPORT defines for a kernel, such as "entry"; or NULL. */
const struct part *unit_find_export(const struct unit *unit, const char *what, size_t index);
/* The part that a relocation leads to; the first, which is unused, for an undefined symbol. */
const struct part *unit_target(const struct unit *unit, const Elf64_Rela *relocation);
const char *unit_target_name(const struct unit *unit, const Elf64_Rela *relocation);
/* For each part, whether code that starts at `from` can reach it. The caller frees the list. */
bool *unit_reach(const struct unit *unit, const struct part *from);

/* Whether a shared variable is g++'s note that another has been constructed. */
static inline bool is_guard(const struct part *part)
{
    return string_starts_with(part->name, "_ZGV") || string_starts_with(part->name, "__tls_guard");
}

#endif
