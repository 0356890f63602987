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
    struct texture_modes modes;
};

/* Parses an ARG without touching any file or device, so that wrong usage is found first. */
outcome operand_parse(const char *text, struct scope *scope, struct operand *operand);
/* Reads or makes the operand's arrays. */
outcome operand_load(struct operand *operand, npy_reader *read, uint64_t seed);
/* Makes the texture of a loaded operand, if it is one and has none yet. */
outcome operand_create_texture(struct operand *operand, pgpu_device *device);
void operand_free(struct operand *operand);

/* texture.c */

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
outcome named_copy(const struct named *named, pgpu_program *program);
void named_free(struct named *named);

#endif
