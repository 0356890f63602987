/* launch cuda|opencl: the host time of a readied launch against the bare driver's. The two take
 * turns at short batches, and the wait after each batch is not timed. */
#include <string.h>

#include "allocations.h"
#include "bare.h"
#include "common.h"

enum {
    ROUNDS = 2001
};

static double time_polygpu(pgpu_device *device, pgpu_launch *launch)
{
    double start = microseconds();
    for (int i = 0; i < BATCH; i++)
        must(pgpu_launch_run(launch, NULL));
    double elapsed = microseconds() - start;
    must(pgpu_device_wait(device, PGPU_NO_TIMEOUT));
    return elapsed / BATCH;
}

static pgpu_launch *ready(pgpu_device *device, const struct bare *bare)
{
    static float arrays[3][ELEMENTS];
    const pgpu_argument arguments[] = {pgpu_argument_out(arrays[0], PGPU_F32, ELEMENTS),
                                       pgpu_argument_in(arrays[1], PGPU_F32, ELEMENTS),
                                       pgpu_argument_in(arrays[2], PGPU_F32, ELEMENTS),
                                       pgpu_argument_i32(ELEMENTS)};
    pgpu_program *program;
    pgpu_kernel *kernel;
    pgpu_argument_list *list;
    pgpu_launch *launch;
    must(pgpu_compile(device,
                      &PGPU_COMPILE_OPTIONS(.source = {.path = bare->file, .text = bare->source},
                                            .kernels = PGPU_LIST("add")),
                      &program));
    must(pgpu_program_get_kernel(program, NULL, &kernel));
    must(pgpu_ready_argument_list(device, arguments, 4, &list));
    must(pgpu_launch_create(kernel, list, &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {ELEMENTS}),
                            &launch));
    pgpu_argument_list_release(list);
    pgpu_kernel_release(kernel);
    pgpu_program_release(program);
    return launch;
}

int main(int count, char **arguments)
{
    if (count != 2 || (strcmp(arguments[1], "cuda") != 0 && strcmp(arguments[1], "opencl") != 0)) {
        fputs("usage: launch cuda|opencl\n", stderr);
        return 2;
    }
    const struct bare *bare = strcmp(arguments[1], "cuda") == 0 ? &bare_cuda : &bare_opencl;
    pgpu_device *device;
    pgpu_backend_info *backend;
    size_t at_start = allocations_by_polygpu();
    must(pgpu_device_open(arguments[1], NULL, &device));
    must(pgpu_backend_query(arguments[1], NULL, &backend));
    pgpu_launch *launch = ready(device, bare);
    bare->open(backend->library, backend->compiler, backend->devices[0]->name);

    static double ours[ROUNDS];
    static double theirs[ROUNDS];
    static double detached[ROUNDS];
    size_t when_ready = allocations_by_polygpu();
    for (size_t round = 0; round < ROUNDS; round++) {
        if (round % 2 == 0)
            theirs[round] = bare_time_launches(bare);
        ours[round] = time_polygpu(device, launch);
        if (round % 2 == 1)
            theirs[round] = bare_time_launches(bare);
        if (bare->make_current) {
            bare->make_current(false);
            detached[round] = time_polygpu(device, launch);
            bare->make_current(true);
        }
    }
    size_t per_launches = allocations_by_polygpu() - when_ready;

    printf("%s, median of %d batches of %d launches with 4 arguments\n", backend->devices[0]->name,
           ROUNDS, BATCH);
    printf("  %-40s %.3f us\n", bare->label, median(theirs, ROUNDS));
    printf("  %-40s %.3f us\n", "pgpu_launch_run", median(ours, ROUNDS));
    printf("  %-40s %.3f\n", "ratio", median(ours, ROUNDS) / median(theirs, ROUNDS));
    if (bare->make_current)
        printf("  %-40s %.3f\n", "ratio with no context current",
               median(detached, ROUNDS) / median(theirs, ROUNDS));
    printf("  %-40s %zu (and %zu to set up)\n", "heap allocations by polygpu", per_launches,
           when_ready - at_start);
    pgpu_launch_release(launch);
    pgpu_backend_info_release(backend);
    pgpu_device_release(device);
    return 0;
}
