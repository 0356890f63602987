/* Reads what a SPIR-V module for OpenCL declares: its kernels, their parameters, and the variables
 * that it exports. The instructions of its functions are left to the driver. */
#ifndef BASE_SPIRV_H
#define BASE_SPIRV_H

#include <polygpu/array.h>

#include "base/text.h"

enum {
    SPIRV_MAX_BYTES = 256 << 20,
    SPIRV_MAX_PARAMETERS = 1024
};

struct spirv_parameter {
    enum spirv_kind {
        SPIRV_VALUE,
        SPIRV_GLOBAL,
        SPIRV_CONSTANT,
        SPIRV_LOCAL,
        SPIRV_IMAGE,
        SPIRV_SAMPLER
    } kind;
    const char *name; /* "" if the module has none */
    /* Of a value, or of what a pointer points to. An integer has no sign, and counts as signed. */
    pgpu_type type;
    uint32_t lanes;
    uint64_t size;
    struct spirv_image {
        uint8_t dimensions;
        bool is_layered, is_buffer, is_written, is_read_too;
        bool is_other; /* such as a depth image */
    } image;
};

struct spirv_kernel {
    const char *name;
    struct spirv_parameter *parameters;
    size_t parameter_count;
    uint32_t required_block[3]; /* zeros if any block will do */
};

struct spirv_variable {
    const char *name;
    uint64_t size;
};

/* Its strings point into the code. */
struct spirv_module {
    uint32_t major, minor;
    bool needs_f64;
    struct spirv_kernel *kernels;
    size_t kernel_count;
    struct spirv_variable *variables;
    size_t variable_count;
};

bool spirv_is_module(const void *code, size_t size);
/* `code` is aligned to 4 bytes. Fails with PGPU_FILE_ERROR if it is damaged, and PGPU_UNSUPPORTED
 * if it is not for a 64-bit OpenCL device, and points `*problem` at the reason; it records no
 * error. Whatever the outcome, end with spirv_free. */
pgpu_status spirv_read(const void *code, size_t size, struct spirv_module *module,
                       const char **problem);
void spirv_free(struct spirv_module *module);
/* Makes every specialization constant that is false true, in code that spirv_read has accepted. */
void spirv_turn_on(void *code, size_t size);

#endif
