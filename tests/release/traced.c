/* Holds the calls of an everyday program to a trace: traced PROFILE FILE. It uses only what 1.0
 * has, so that 1.0 can record the file. */
#include <stdio.h>
#include <stdlib.h>

#include <polygpu/mock.h>
#include <polygpu/polygpu.h>

static pgpu_status scale(pgpu_mock *mock, pgpu_kernel *kernel)
{
    float x[] = {1, 2, 3};
    pgpu_mock_forget(mock);
    return pgpu_kernel_run(
        kernel, PGPU_ARGUMENTS(pgpu_argument_inout(x, PGPU_F32, 3), pgpu_argument_f32(2)),
        &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {3}));
}

int main(int count, char **arguments)
{
    if (count != 3)
        return 2;
    const pgpu_compile_options options = PGPU_COMPILE_OPTIONS(
            .source = {.path = "k.pgpu",
                       .text = "PGPU_KERNEL void k(PGPU_GLOBAL float *x, float by) {}"},
            .kernels = PGPU_LIST("k"));
    pgpu_mock *mock = pgpu_mock_create(
        &PGPU_MOCK_OPTIONS(.profile = (pgpu_mock_profile)strtol(arguments[1], NULL, 10)));
    pgpu_device *device = NULL;
    pgpu_program *program = NULL;
    pgpu_kernel *kernel = NULL;
    pgpu_mock_define_kernel(
        mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = "PGPU_GLOBAL float *x, float by"));
    const bool has_run =
        pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)), &device) ==
            PGPU_OK &&
        pgpu_compile(device, &options, &program) == PGPU_OK &&
        pgpu_program_get_kernel(program, "k", &kernel) == PGPU_OK && scale(mock, kernel) == PGPU_OK;
    const char *report = has_run ? pgpu_mock_expect_file(mock, PGPU_MOCK_EXACT, arguments[2])
                                 : pgpu_last_error()->message;
    if (report)
        puts(report);
    pgpu_kernel_release(kernel);
    pgpu_program_release(program);
    pgpu_device_release(device);
    pgpu_mock_release(mock);
    return report != NULL;
}
