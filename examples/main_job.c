/* The main job: open, compile, ready arguments, copy a constant, benchmark, read back. */
#include <polygpu/polygpu.h>
#include <stdio.h>

static const char source[] =
    "PGPU_CONSTANT(float, gain, 1);\n"
    "PGPU_KERNEL void amplify(PGPU_GLOBAL float *y, PGPU_GLOBAL const float *x\n"
    "                         PGPU_USES_CONSTANT(gain))\n"
    "{ y[pgpu_global_index(0)] = gain[0] * x[pgpu_global_index(0)]; }\n";

int main(void)
{
    float x[256] = {1, 2, 3}, y[256], gain = 10;
    pgpu_argument arguments[] = {pgpu_argument_out(y, PGPU_F32, 256),
                                 pgpu_argument_in(x, PGPU_F32, 256)};
    pgpu_compile_options build =
        PGPU_COMPILE_OPTIONS(.source = {.path = "amplify.pgpu", .text = source},
                             .kernels = PGPU_LIST("amplify"));
    pgpu_launch_options geometry = PGPU_LAUNCH_OPTIONS(.size = {256}, .block = {64});
    pgpu_device *device = NULL;
    pgpu_program *program = NULL;
    pgpu_launch *launch = NULL;
    pgpu_timing *timing = NULL;

    bool failed = pgpu_device_open("auto", NULL, &device) ||
                  pgpu_compile(device, &build, &program) ||
                  pgpu_copy_constant_memory(program, "gain", &gain, sizeof gain, NULL) ||
                  pgpu_launch_ready(program, "amplify", arguments, 2, &geometry, &launch) ||
                  pgpu_benchmark(launch, NULL, &timing) ||
                  pgpu_argument_list_download(pgpu_launch_get_list(launch), NULL);
    if (failed)
        fprintf(stderr, "%s\n", pgpu_last_error()->message);
    else
        printf("y[2] = %g in %.4f ms\n", y[2], timing->median_ms);

    pgpu_timing_release(timing);
    pgpu_launch_release(launch);
    pgpu_program_release(program);
    pgpu_device_release(device);
    return failed;
}
