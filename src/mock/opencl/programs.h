/* What the files about programs and kernels share. */
#ifndef MOCK_OPENCL_PROGRAMS_H
#define MOCK_OPENCL_PROGRAMS_H

#include "mock/opencl/opencl.h"

static inline const char *kernel_symbol(const struct kernel_definition *kernel)
{
    return kernel->symbol ? kernel->symbol : kernel->name;
}

/* program.c */

/* Makes a program that has not been built. */
int opencl_create_program(pgpu_mock *mock, struct object *context,
                          const struct device_list *devices, struct object **program);
/* Finds a program that kernels can be made from. */
int opencl_use_executable(pgpu_mock *mock, cl_program program, struct object **object);

/* declarations.c */

/* Whether polygpu made a source, which then starts with a line marker. */
bool opencl_is_polygpus(const struct text *source);
/* Fills the program's `kernels` from its `text`. */
int opencl_find_kernels(pgpu_mock *mock, struct object *program);
struct kernel_definition *opencl_find_kernel(const struct object *program, const char *name);

/* spirv.c */

int opencl_find_spirv_kernels(pgpu_mock *mock, struct object *program);

#endif
