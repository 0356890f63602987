/* The result of a compile: an artifact, its kernels and their parameters. */
#ifndef CORE_COMPILED_H
#define CORE_COMPILED_H

#include <polygpu/artifact.h>

#include "base/text.h"

enum parameter_kind {
    PARAMETER_VALUE,
    PARAMETER_POINTER,
    PARAMETER_TEXTURE,
    PARAMETER_VALUE_OR_TEXTURE, /* a 64-bit integer on CUDA, which a surface object is too */
    PARAMETER_CONSTANT,         /* a pointer that can also be bound by name */
    PARAMETER_LOCAL,
    PARAMETER_SAMPLER, /* filled from the texture parameter at index `owner` */
    /* Filled with the texture_modes or the surface_format of the parameter at index `owner`. */
    PARAMETER_MODES,
    PARAMETER_OTHER_IMAGE, /* a depth or multisampled image, which no argument can match */
    PARAMETER_SURFACE,
    /* Eight bytes of loaded code that does not tell a value from a pointer. It is never stored. */
    PARAMETER_ANY_WORD
};

enum texture_layout {
    TEXTURE_PLAIN,
    TEXTURE_LAYERED,
    TEXTURE_IN_PLACE
};

struct parameter {
    enum parameter_kind kind;
    pgpu_type type; /* PGPU_UNTYPED for a struct, void, or a name that is not understood */
    uint32_t lanes;
    uint32_t dimensions; /* of a texture or a surface; 0 if any shape is accepted */
    enum texture_layout layout;
    uint64_t size; /* of a value, or of all that a constant holds; 0 if unknown */
    size_t owner;
    bool hidden; /* never a positional argument */
    /* Declared in OpenCL C, where an integer stands for bool, f16 or bf16, and a vector of three
     * takes the room of four. */
    bool in_opencl;
    bool is_read_too; /* of a surface: it is a read_write image */
    char *name;       /* NULL if the compiler does not tell */
};

static inline bool parameter_is_image(const struct parameter *parameter)
{
    return parameter->kind == PARAMETER_TEXTURE || parameter->kind == PARAMETER_SURFACE ||
           parameter->kind == PARAMETER_OTHER_IMAGE;
}

static inline bool parameter_points(const struct parameter *parameter)
{
    return parameter->kind == PARAMETER_POINTER || parameter->kind == PARAMETER_CONSTANT;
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

#define UNKNOWN_PROPERTIES                                                            \
    ((pgpu_kernel_properties){PGPU_UNKNOWN, PGPU_UNKNOWN, PGPU_UNKNOWN, PGPU_UNKNOWN, \
                              PGPU_UNKNOWN, PGPU_UNKNOWN})

struct pgpu_artifact {
    pgpu_language language;
    bool cached;
    struct text log;
    void *code;
    size_t code_size;
    void *built; /* the driver's built program, in place of `code`; the load slot takes it over */
    struct compiled_kernel *kernels;
    size_t kernel_count;
    struct parameter *constants; /* the constants that the options list, each as a named pointer */
    size_t constant_count;
    bool takes_tagged_textures; /* see TEXTURE_TAGS */
    struct strings files_read;  /* by a full compiler, whose system headers no cache key covers */
};

/* Returns NULL unless the compile options listed `name` among their constants. */
static inline struct parameter *artifact_find_constant(const pgpu_artifact *artifact,
                                                       const char *name)
{
    for (size_t i = 0; i < artifact->constant_count; i++)
        if (strcmp(artifact->constants[i].name, name) == 0)
            return &artifact->constants[i];
    return NULL;
}

#endif
