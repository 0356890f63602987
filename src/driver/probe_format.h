/* The format of the probe: a template instance whose lowered (mangled) name encodes a kernel's
 * parameters. backend_cuhip/probe.cuh makes real compilers produce the name, and the mock compilers
 * write it themselves. */
#ifndef DRIVER_PROBE_FORMAT_H
#define DRIVER_PROBE_FORMAT_H

#include "base/text.h"

#define PROBE_HEADER "pgpu_probe.cuh"
#define PROBE_EXPRESSION_START "pgpu_probe<decltype(pgpu_describe("
#define PROBE_EXPRESSION_END "))>"

/* Probes a constant: used in place of a kernel's name, this stands for a function whose one
 * parameter points to the constant. */
#define PROBE_CONSTANT_START "pgpu_constant(&"
#define PROBE_CONSTANT_FORMAT PROBE_CONSTANT_START "%s)"

/* The lowered name is PROBE_LOWERED_START, "Ly<code>E" per parameter, and PROBE_LOWERED_END. */
#define PROBE_LOWERED_START "_Z10pgpu_probeI10pgpu_codesIJ"
#define PROBE_LOWERED_END "EEEvv"

/* polygpu/portable_texture.h renames the probe, so that the code itself tells that its kernels take
 * their textures tagged. */
#define PROBE_PORTABLE_START "_Z19pgpu_probe_portableI10pgpu_codesIJ"

/* The part of a lowered name that holds the codes; NULL if the name is not a probe's. */
static inline const char *probe_find_codes(const char *lowered)
{
    if (string_starts_with(lowered, PROBE_LOWERED_START))
        return lowered + strlen(PROBE_LOWERED_START);
    return string_starts_with(lowered, PROBE_PORTABLE_START)
               ? lowered + strlen(PROBE_PORTABLE_START)
               : NULL;
}

enum probe_kind {
    PROBE_VALUE = 0,
    PROBE_POINTER = 1,
    PROBE_TEXTURE = 2,
    PROBE_VALUE_OR_TEXTURE = 3,
    PROBE_SURFACE = 4 /* its lanes are its dimensions, or 0 for any */
};

/* A code holds a pgpu_type in its lowest byte, then lanes, then the kind, then the size. */
enum {
    PROBE_LANES_SHIFT = 8,
    PROBE_KIND_SHIFT = 16,
    PROBE_SIZE_SHIFT = 24
};

/* A texture object with this bit is an address in plain memory, of a header and then the texels. */
#define TEXTURE_IN_MEMORY (1ULL << 63)
/* A portable kernel receives an integer texture with one of these bits set, so that it can convert
 * texels to the type that it asks for. The bits are not part of the driver's texture object. */
#define TEXTURE_TAG_SIGNED (1ULL << 62)
#define TEXTURE_TAG_UNSIGNED (1ULL << 61)
/* It receives a surface with its surface_format in the byte at SURFACE_FORMAT_SHIFT. */
#define TEXTURE_TAGS (TEXTURE_TAG_SIGNED | TEXTURE_TAG_UNSIGNED | 0xFFULL << SURFACE_FORMAT_SHIFT)
enum {
    SURFACE_FORMAT_SHIFT = 48,
    TEXTURE_HEADER_BYTES = 64
};

/* The start of a header that polygpu supplies under a standard or a vendor's name. */
#define SUPPLIED_MARK "/* supplied by polygpu */\n"

/* Options that only the simulator's compiler takes: the source is a whole program's file, and a
 * folder that is searched only for names in quotes. */
#define HOST_CODE_OPTION "--host-code"
#define QUOTED_FOLDER_OPTION "-iquote"

static inline bool is_library_header(const char *name)
{
    return string_starts_with(name, PROBE_HEADER) || string_starts_with(name, "polygpu/");
}

#endif
