/* The ARGs, constants and textures of the run and bench commands. */
#ifndef CLI_OPERAND_H
#define CLI_OPERAND_H

#include "expression.h"
#include "npy_array.h"

/* What follows the file's name in --texture and texture:. */
struct texture_modes {
    uint32_t channels;
    pgpu_texture_options options;
};

struct operand {
    const char *text;
    char *fields; /* a copy of the text, cut into the paths below */
    pgpu_argument argument;
    _Alignas(16) unsigned char value[16];
    bool random, holds_bf16;
    const char *input, *output, *reference;
    struct npy_array data, expected;
    /* The remaining fields are for a texture, a surface or a tensor map: see resident.c. */
    bool is_resident;
    struct texture_modes modes;
    struct tiling {
        uint64_t tile[MAX_DIMENSIONS];
        size_t count;
        int64_t swizzle;
    } tiling;
    pgpu_array layout;       /* of `data`, as the device has it */
    pgpu_buffer *buffer;     /* of a tensor map */
    struct npy_array result; /* what is read back, if there is an output */
};

/* Splits PATH:PATH, and returns the second or NULL. A path may contain colons, so the colon after
 * ".npy" is preferred. */
char *operand_cut_paths(char *text);
/* Parses an ARG without touching any file or device, so that wrong usage is found first. */
outcome operand_parse(const char *text, struct scope *scope, struct operand *operand);
/* Reads or makes the operand's arrays. */
outcome operand_load(struct operand *operand, npy_reader *read, uint64_t seed);
void operand_free(struct operand *operand);

/* resident.c. All but the first two do nothing for an operand of another kind. */

outcome resident_parse(pgpu_argument_kind kind, char *fields, struct scope *scope,
                       struct operand *operand);
outcome resident_load(struct operand *operand);
/* Puts the input on the device, or back if a kernel may have changed it, and sets `argument`. */
outcome resident_prepare(struct operand *operand, pgpu_device *device);
/* Reads `result` back, if there is an output. */
outcome resident_fetch(struct operand *operand);

/* texture.c */

/* For a texture in place, moves the texels to a buffer that the caller releases. */
outcome texture_place(pgpu_device *device, const struct texture_modes *modes, pgpu_array *texels);
/* Ends `text` after a file's name, and returns the options that follow a comma, or NULL. */
char *texture_cut_options(char *text);
/* Reads FILE.npy[,MODE]..., and ends `text` after the file's name. */
outcome texture_parse(char *text, struct texture_modes *modes);
/* Describes the array that was read from `path` as texels. */
outcome texture_describe(const char *path, const struct npy_array *data,
                         const struct texture_modes *modes, pgpu_array *texels);

/* named.c */

/* A --const or a --texture. */
struct named {
    char *name;
    const char *path;
    bool is_texture;
    struct texture_modes modes;
    struct npy_array data;
};

outcome named_parse(const char *text, bool is_texture, struct named *named);
/* Copies the constant or texture to the program. `named->data` must have been read. */
outcome named_copy(const struct named *named, pgpu_device *device, pgpu_program *program);
void named_free(struct named *named);

#endif
