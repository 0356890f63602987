#include "bare.h"

#include <dlfcn.h>
#include <string.h>

#include "common.h"

void *bare_function(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_NOW);
    void *function = handle ? dlsym(handle, name) : NULL;
    bare_check(!function, name);
    return function;
}

pgpu_device *bare_open_beside(const struct bare *bare)
{
    pgpu_device *device;
    pgpu_backend_info *backend;
    must(pgpu_device_open(bare->backend, NULL, &device));
    must(pgpu_backend_query(bare->backend, NULL, &backend));
    bare->open(backend->library, backend->compiler, backend->devices[0]->name);
    pgpu_backend_info_release(backend);
    return device;
}

double bare_time_launches(const struct bare *bare, size_t stream)
{
    const double start = microseconds();
    bare->launch(stream, BATCH);
    const double elapsed = microseconds() - start;
    bare->wait(stream);
    return elapsed / BATCH;
}

const struct bare *bare_choose(int count, char **arguments)
{
    if (count == 2 && strcmp(arguments[1], "cuda") == 0)
        return &bare_cuda;
    if (count == 2 && strcmp(arguments[1], "opencl") == 0)
        return &bare_opencl;
    fprintf(stderr, "usage: %s cuda|opencl\n", arguments[0]);
    exit(2);
}

pgpu_launch *bare_make_twin(const struct bare *bare, pgpu_device *device)
{
    static float arrays[3][ELEMENTS];
    const pgpu_argument arguments[] = {pgpu_argument_out(arrays[0], PGPU_F32, ELEMENTS),
                                       pgpu_argument_in(arrays[1], PGPU_F32, ELEMENTS),
                                       pgpu_argument_in(arrays[2], PGPU_F32, ELEMENTS),
                                       pgpu_argument_i32(ELEMENTS)};
    static pgpu_program *program;
    pgpu_launch *launch;
    if (!program)
        must(
            pgpu_compile(device,
                         &PGPU_COMPILE_OPTIONS(.source = {.path = bare->file, .text = bare->source},
                                               .kernels = PGPU_LIST("add")),
                         &program));
    must(pgpu_launch_ready(program, NULL, arguments, 4,
                           &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {ELEMENTS}), &launch));
    return launch;
}
