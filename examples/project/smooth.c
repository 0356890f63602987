/* An application's GPU code. It knows nothing of the mock. */
#include "smooth.h"

static const char source[] =
    "PGPU_CONSTANT(float, weights, 3);\n"
    "PGPU_KERNEL void smooth(PGPU_GLOBAL float *y, PGPU_GLOBAL const float *x, int count\n"
    "                        PGPU_USES_CONSTANT(weights))\n"
    "{\n"
    "    int i = pgpu_global_index(0);\n"
    "    if (i < count)\n"
    "        y[i] = weights[0] * x[i] + weights[1] * x[i + 1] + weights[2] * x[i + 2];\n"
    "}\n";

pgpu_status smooth(pgpu_device *device, float *y, const float *x, int count, const float weights[3])
{
    const uint64_t size = (uint64_t)count;
    const pgpu_argument arguments[] = {pgpu_argument_out(y, PGPU_F32, size),
                                       pgpu_argument_in(x, PGPU_F32, size + 2),
                                       pgpu_argument_i32(count)};
    const pgpu_compile_options build =
        PGPU_COMPILE_OPTIONS(.source = {.path = "smooth.pgpu", .text = source},
                             .kernels = PGPU_LIST("smooth"));
    pgpu_program *program = NULL;
    pgpu_kernel *kernel = NULL;
    const bool failed =
        pgpu_compile(device, &build, &program) ||
        pgpu_program_get_kernel(program, "smooth", &kernel) ||
        pgpu_copy_constant_memory(program, "weights", weights, 3 * sizeof *weights, NULL) ||
        pgpu_kernel_run(kernel, arguments, 3, &PGPU_LAUNCH_OPTIONS(.size = {size}, .block = {128}));
    pgpu_kernel_release(kernel);
    pgpu_program_release(program);
    return failed ? pgpu_last_error()->status : PGPU_OK;
}
