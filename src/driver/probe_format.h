/* How a kernel's parameters travel in the lowered name of its probe. backend_cuhip/probe.cuh makes
 * real compilers write this, and the mock compilers write it themselves. */
#ifndef DRIVER_PROBE_FORMAT_H
#define DRIVER_PROBE_FORMAT_H

#include "base/text.h"

#define PROBE_HEADER "pgpu_probe.cuh"
#define PROBE_EXPRESSION_START "pgpu_probe<decltype(pgpu_describe("
#define PROBE_EXPRESSION_END "))>"

/* In place of a kernel's name, this stands for a function with one pointer to the constant. */
#define PROBE_CONSTANT_START "pgpu_constant(&"
#define PROBE_CONSTANT_FORMAT PROBE_CONSTANT_START "%s)"

/* The lowered name is this start, "Ly<code>E" for each parameter, and this end. */
#define PROBE_LOWERED_START "_Z10pgpu_probeI10pgpu_codesIJ"
#define PROBE_LOWERED_END "EEEvv"

enum signature_kind {
    PROBE_VALUE = 0,
    PROBE_POINTER = 1,
    PROBE_TEXTURE = 2,
    PROBE_VALUE_OR_TEXTURE = 3
};

/* A code holds a pgpu_type in its lowest byte, then lanes, then the kind, then the size. */
enum {
    PROBE_LANES_SHIFT = 8,
    PROBE_KIND_SHIFT = 16,
    PROBE_SIZE_SHIFT = 24
};

/* A texture object with this bit is the address of plain memory, whose texels follow a heading. */
#define TEXTURE_IN_MEMORY (1ULL << 63)
/* A portable kernel is given a texture of integers with one of these bits, so that it can convert
 * them to the type that it asks for. They are no part of the texture object. */
#define TEXTURE_TAG_SIGNED (1ULL << 62)
#define TEXTURE_TAG_UNSIGNED (1ULL << 61)
#define TEXTURE_TAGS (TEXTURE_TAG_SIGNED | TEXTURE_TAG_UNSIGNED)
enum {
    TEXTURE_HEADING_BYTES = 64
};

static inline bool is_library_header(const char *name)
{
    return string_starts_with(name, PROBE_HEADER) || string_starts_with(name, "polygpu/");
}

#endif
