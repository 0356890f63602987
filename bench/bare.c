#include "bare.h"

#include <dlfcn.h>

#include "common.h"

void bare_check(int result, const char *call)
{
    if (result != 0) {
        fprintf(stderr, "%s failed with %d\n", call, result);
        exit(1);
    }
}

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

double bare_time_launches(const struct bare *bare)
{
    const double start = microseconds();
    bare->launch(BATCH);
    const double elapsed = microseconds() - start;
    bare->wait();
    return elapsed / BATCH;
}
