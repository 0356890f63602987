/* The ARGs, constants and textures of the run and bench commands. */
#ifndef CLI_OPERAND_H
#define CLI_OPERAND_H

#include "expression.h"
#include "npy_array.h"

struct operand {
    const char *text;
    char *fields; /* a copy of the text, cut into the paths below */
    pgpu_argument argument;
    _Alignas(16) unsigned char value[16];
    bool random, holds_bf16;
    const char *input, *output, *reference;
    struct npy_array data, expected;
};

/* Parses an ARG without touching any file or device, so that wrong usage is found first. */
outcome operand_parse(const char *text, struct scope *scope, struct operand *operand);
/* Reads or makes the operand's arrays. */
outcome operand_load(struct operand *operand, npy_reader *read, uint64_t seed);
void operand_free(struct operand *operand);

/* A --const or a --texture. */
struct named {
    char *name;
    const char *path;
    bool is_texture;
    uint32_t channels;
    pgpu_texture_options options;
    struct npy_array data;
};

outcome named_parse(const char *text, bool is_texture, struct named *named);
/* Copies the constant or texture to the program. `named->data` must have been read. */
outcome named_copy(const struct named *named, pgpu_program *program);
void named_free(struct named *named);

#endif
