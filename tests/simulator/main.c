/* simulator-suite sim-cuda|sim-hip [PATTERN] */
#include <stdlib.h>

#include "simulator.h"

const char *spec;
bool on_hip;
pgpu_device *device;
pgpu_program *program;

int open_device(void **state)
{
    (void)state;
    return pgpu_device_open(spec, NULL, &device) != PGPU_OK;
}

int close_device(void **state)
{
    (void)state;
    pgpu_program_release(program);
    pgpu_device_release(device);
    program = NULL;
    device = NULL;
    return 0;
}

pgpu_status run(const char *name, const pgpu_argument *arguments, size_t count,
                pgpu_launch_options options)
{
    pgpu_kernel *kernel;
    OK(pgpu_program_get_kernel(program, name, &kernel));
    const pgpu_status status = pgpu_kernel_run(kernel, arguments, count, &options);
    pgpu_kernel_release(kernel);
    return status;
}

int main(int count, char **arguments)
{
    spec = count > 1 ? arguments[1] : "sim-cuda";
    on_hip = strcmp(spec, "sim-hip") == 0;
    if (open_device(NULL) != 0)
        return skip_without(spec, pgpu_last_error()->message);
    close_device(NULL);
    if (count > 2)
        cmocka_set_test_filter(arguments[2]);
    setenv("POLYGPU_CACHE_DIR", scratch_folder(), 1);
    return (test_behaviour() | test_findings() | test_faults()) != 0;
}
