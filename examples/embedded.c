/* A program that carries its kernels inside itself. The build runs `polygpu compile -o`, and turns
 * the bundle into an array. */
#include <polygpu/polygpu.h>
#include <stdio.h>

extern const char embedded_kernels_bundle[];
extern const unsigned long embedded_kernels_bundle_size;

int main(void)
{
    float a[] = {1, 2, 3}, b[] = {10, 20, 30}, c[3];
    const pgpu_argument arguments[] = {pgpu_argument_out(c, PGPU_F32, 3),
                                       pgpu_argument_in(a, PGPU_F32, 3),
                                       pgpu_argument_in(b, PGPU_F32, 3), pgpu_argument_i32(3)};
    pgpu_bundle *bundle = NULL;
    pgpu_device *device = NULL;
    pgpu_program *program = NULL;
    pgpu_kernel *kernel = NULL;

    bool failed =
        pgpu_bundle_open_memory(embedded_kernels_bundle, embedded_kernels_bundle_size, &bundle) ||
        pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.bundle = bundle), &device) ||
        pgpu_bundle_load(bundle, device, &program) ||
        pgpu_program_get_kernel(program, "vector_add", &kernel) ||
        pgpu_kernel_run(kernel, arguments, 4, &PGPU_LAUNCH_OPTIONS(.size = {3}, .block = {32}));
    if (failed)
        fprintf(stderr, "%s\n", pgpu_last_error()->message);
    else
        printf("%s: %g %g %g\n", pgpu_device_get_info(device)->spec, c[0], c[1], c[2]);

    pgpu_kernel_release(kernel);
    pgpu_program_release(program);
    pgpu_device_release(device);
    pgpu_bundle_release(bundle);
    return failed || c[2] != 33;
}
