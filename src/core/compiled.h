/* What comes out of a compile. */
#ifndef CORE_COMPILED_H
#define CORE_COMPILED_H

#include <polygpu/artifact.h>

#include "base/text.h"

enum parameter_kind {
    PARAMETER_VALUE,
    PARAMETER_POINTER,
    PARAMETER_TEXTURE,
    PARAMETER_VALUE_OR_TEXTURE, /* a 64-bit integer on CUDA */
    PARAMETER_CONSTANT,         /* a pointer that can also be bound by name */
    PARAMETER_LOCAL,
    PARAMETER_SAMPLER, /* these two are filled from the texture of their `owner` */
    PARAMETER_MODES,
    PARAMETER_OTHER_IMAGE /* one that is written, or is an array or a buffer: no argument fits */
};

struct parameter {
    enum parameter_kind kind;
    pgpu_type type; /* PGPU_UNTYPED for a struct, void, or a name that is not understood */
    uint32_t lanes;
    uint32_t dimensions; /* of a texture; 0 if any will do */
    uint64_t size;       /* of a value, or of all that a constant holds; 0 if unknown */
    size_t owner;
    bool hidden;  /* never a positional argument */
    bool carrier; /* an integer in a language that cannot pass bool, f16 and bf16 otherwise */
    char *name;   /* NULL if the compiler does not tell */
};

static inline bool parameter_is_image(const struct parameter *parameter)
{
    return parameter->kind == PARAMETER_TEXTURE || parameter->kind == PARAMETER_OTHER_IMAGE;
}

struct compiled_kernel {
    char *name;
    char *lowered;
    struct parameter *parameters;
    size_t parameter_count;
    bool checked;               /* the parameters are known */
    uint64_t required_block[3]; /* zeros if any block will do */
    pgpu_kernel_properties properties;
};

struct pgpu_artifact {
    pgpu_language language;
    bool cached;
    struct text log;
    void *code;
    size_t code_size;
    void *built; /* in place of code, the driver's own object, for load to take over */
    struct compiled_kernel *kernels;
    size_t kernel_count;
    struct parameter *constants; /* those that the options list, each as a pointer with its name */
    size_t constant_count;
    bool takes_tagged_textures; /* see TEXTURE_TAGS */
};

/* NULL unless the options listed that name. */
static inline struct parameter *artifact_find_constant(const pgpu_artifact *artifact,
                                                       const char *name)
{
    for (size_t i = 0; i < artifact->constant_count; i++)
        if (strcmp(artifact->constants[i].name, name) == 0)
            return &artifact->constants[i];
    return NULL;
}

#endif
