/* Finds the size and element type behind a parameter's struct or typedef name. OpenCL reports only
 * the name, and not every driver checks arguments. So the source is built again with a query kernel
 * for each such parameter, whose reqd_work_group_size encodes the answer: x is the size, and y is 1
 * + lanes + 32 * pgpu_type. */
#include <stdio.h>
#include <stdlib.h>

#include "backend_opencl/opencl.h"

#define QUERY_KERNEL "pgpu_size_%zu"

enum {
    LANES_RANGE = 32
};

static const char definitions[] =
    "\n\n#define PGPU_IS_(a, b) __builtin_types_compatible_p(a, b)\n"
    "#define PGPU_AS_(a, b, type) (PGPU_IS_(a, b) * (32 * type + 1) + "
    "PGPU_IS_(a, b##2) * (32 * type + 2) + PGPU_IS_(a, b##3) * (32 * type + 3) + "
    "PGPU_IS_(a, b##4) * (32 * type + 4) + PGPU_IS_(a, b##8) * (32 * type + 8) + "
    "PGPU_IS_(a, b##16) * (32 * type + 16))\n"
    "#ifdef cl_khr_fp64\n"
    "#define PGPU_F64_(a) PGPU_AS_(a, double, 13)\n"
    "#else\n"
    "#define PGPU_F64_(a) 0\n"
    "#endif\n"
    "#if __OPENCL_C_VERSION__ >= 200\n"
    "#define PGPU_ATOMIC_(a) (PGPU_IS_(a, atomic_int) * (32 * 4 + 1) + "
    "PGPU_IS_(a, atomic_uint) * (32 * 8 + 1) + PGPU_IS_(a, atomic_float) * (32 * 12 + 1))\n"
    "#else\n"
    "#define PGPU_ATOMIC_(a) 0\n"
    "#endif\n"
    "#define PGPU_CODE_(a) (1 + PGPU_ATOMIC_(a) + PGPU_IS_(a, half) * (32 * 10 + 1) + "
    "PGPU_AS_(a, char, 2) + PGPU_AS_(a, short, 3) + "
    "PGPU_AS_(a, int, 4) + PGPU_AS_(a, long, 5) + PGPU_AS_(a, uchar, 6) + PGPU_AS_(a, ushort, 7) + "
    "PGPU_AS_(a, uint, 8) + PGPU_AS_(a, ulong, 9) + PGPU_AS_(a, float, 12) + PGPU_F64_(a))\n";

pgpu_status opencl_ask_type(struct type_questions *questions, struct parameter *parameter,
                            const char *type)
{
    struct parameter **parameters =
        realloc(questions->parameters, (questions->count + 1) * sizeof(struct parameter *));
    if (!parameters)
        return FAIL_HOST_MEMORY();
    /* A pointer's target may be an incomplete type, so sizeof is only applied to value types. */
    text_append(&questions->kernels,
                "%s__kernel __attribute__((reqd_work_group_size(sizeof(%s), PGPU_CODE_(%s), 1))) "
                "void " QUERY_KERNEL "(int pgpu_unused) {}\n",
                questions->count == 0 ? definitions : "",
                parameter->kind == PARAMETER_VALUE ? type : "char", type, questions->count);
    questions->parameters = parameters;
    parameters[questions->count++] = parameter;
    return questions->kernels.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

pgpu_status opencl_read_answer(const pgpu_device *device, cl_program program, const char *name,
                               size_t block[3])
{
    cl_kernel kernel = NULL;
    TRY(OPENCL_TRY(device, clCreateKernel, &kernel, program, name));
    pgpu_status status =
        OPENCL_TRY(device, clGetKernelWorkGroupInfo, kernel, state_of(device)->id,
                   CL_KERNEL_COMPILE_WORK_GROUP_SIZE, 3 * sizeof *block, block, NULL);
    OPENCL_CALL(device, clReleaseKernel, kernel);
    return status;
}

static pgpu_status read_type(const pgpu_device *device, cl_program program, size_t index,
                             struct parameter *parameter)
{
    char name[48];
    size_t block[3] = {0};
    (void)snprintf(name, sizeof name, QUERY_KERNEL, index);
    TRY(opencl_read_answer(device, program, name, block));
    if (parameter->kind == PARAMETER_VALUE)
        parameter->size = block[0];
    if (block[1] > 1 && block[1] / LANES_RANGE <= PGPU_F64) {
        parameter->type = (pgpu_type)(block[1] / LANES_RANGE);
        parameter->lanes = (uint32_t)(block[1] - 1) % LANES_RANGE;
    }
    return PGPU_OK;
}

pgpu_status opencl_answer_types(const struct opencl_build *build,
                                const struct type_questions *questions)
{
    /* A type whose name does not compile at file scope is left for the driver to check. */
    struct saved_error earlier;
    cl_program program = NULL;
    error_save(&earlier);
    pgpu_status status = opencl_build_program(build, questions->kernels.data, NULL, &program);
    for (size_t i = 0; i < questions->count && status == PGPU_OK; i++)
        status = read_type(build->device, program, i, questions->parameters[i]);
    if (program)
        OPENCL_CALL(build->device, clReleaseProgram, program);
    return error_restore_unless(status == PGPU_COMPILE_FAILED ? PGPU_OK : status, &earlier);
}
