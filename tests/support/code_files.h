/* A cubin and an AMD code object that hold descriptions and no instructions. Each describes a
 * kernel "other", and then CODE_KERNEL. */
#ifndef TESTS_CODE_FILES_H
#define TESTS_CODE_FILES_H

#include <polygpu/polygpu.h>

#include "base/text.h"

#define CODE_KERNEL "_Z1kPi"

/* The same two kernels, and one with a parameter of each form. */
#define CODE_PTX                                                                         \
    "// by hand\r\n.version 8.0\r\n.target sm_80\r\n.visible .entry other();\n"          \
    ".visible .const .align 4 .b8 _Z5tableIfE[12];\n"                                    \
    ".visible .entry " CODE_KERNEL "(.param .u64 .ptr .align 4 y) { ret; }\n"            \
    "  .entry other() { ret; }\n"                                                        \
    ".entry plain(\n\t.param .u64 p, // a pointer\n\t.param .f32 x,\n\t.param .u32 n,\n" \
    "\t.param .align 8 .b8 s[16]\n)\n{ ret; }\n"

/* A cubin's `max_threads` is its launch bound, or 0 for none. */
struct text make_cubin(const pgpu_kernel_properties *stated);
struct text make_code_object(const pgpu_kernel_properties *stated);

struct section {
    const char *name;
    uint32_t type;
    const void *bytes; /* NULL if it takes no room */
    size_t size;
};

/* The first section must hold the names of symbols. The names of sections are put after the last.
 */
struct text make_elf(uint16_t machine, const struct section *sections, size_t count);

/* The heading of a record of .nv.info. */
#define RECORD(attribute, words) (4U | (attribute) << 8 | 4U * (words) << 16)

/* These write MessagePack: a string of up to 255 bytes, and a key with a number below 65,536. */
void pack_string(struct text *pack, const char *string);
void pack_figure(struct text *pack, const char *key, int64_t figure);

#endif
