#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bare.h"
#include "common.h"

extern const char embedded_add_cu[];

typedef int (*launch_function)(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                               unsigned, void *, void **, void **);
typedef int (*handle_function)(void *);

static launch_function launch_kernel;
static handle_function synchronize;
static void *function, *stream;
static uint64_t arrays[3];

#define CALL(library, name, parameters, ...)                             \
    do {                                                                 \
        typedef int(*typed) parameters;                                  \
        bare_check(BARE_TYPED(typed, library, name)(__VA_ARGS__), name); \
    } while (0)

static const char *driver;
static char *image;
static void *context;
static handle_function set_current;

static char *compile(const char *nvrtc, int capability)
{
    char option[32];
    const char *options[] = {option};
    void *program;
    size_t size;
    snprintf(option, sizeof option, "-arch=sm_%d", capability);
    CALL(nvrtc, "nvrtcCreateProgram", (void **, const char *, const char *, int, void *, void *),
         &program, embedded_add_cu, "add.cu", 0, NULL, NULL);
    CALL(nvrtc, "nvrtcCompileProgram", (void *, int, const char **), program, 1, options);
    CALL(nvrtc, "nvrtcGetCUBINSize", (void *, size_t *), program, &size);
    char *cubin = malloc(size);
    CALL(nvrtc, "nvrtcGetCUBIN", (void *, char *), program, cubin);
    CALL(nvrtc, "nvrtcDestroyProgram", (void **), &program);
    return cubin;
}

static void open_cuda(const char *cuda, const char *nvrtc, const char *device)
{
    (void)device; /* always the first */
    void *module;
    int major;
    int minor;
    CALL(cuda, "cuDeviceComputeCapability", (int *, int *, int), &major, &minor, 0);
    CALL(cuda, "cuDevicePrimaryCtxRetain", (void **, int), &context, 0);
    CALL(cuda, "cuCtxSetCurrent", (void *), context);
    driver = strdup(cuda);
    image = compile(nvrtc, major * 10 + minor);
    CALL(cuda, "cuModuleLoadData", (void **, void *), &module, image);
    CALL(cuda, "cuModuleGetFunction", (void **, void *, const char *), &function, module, "add");
    CALL(cuda, "cuStreamCreate", (void **, unsigned), &stream, 1);
    for (size_t i = 0; i < 3; i++)
        CALL(cuda, "cuMemAlloc_v2", (uint64_t *, size_t), &arrays[i], ELEMENTS * sizeof(float));
    launch_kernel = BARE_TYPED(launch_function, cuda, "cuLaunchKernel");
    set_current = BARE_TYPED(handle_function, cuda, "cuCtxSetCurrent");
    synchronize = BARE_TYPED(handle_function, cuda, "cuStreamSynchronize");
}

double bare_cuda_time_load(void)
{
    typedef int (*load_function)(void **, void *);
    typedef int (*find_function)(void **, void *, const char *);
    const load_function load = BARE_TYPED(load_function, driver, "cuModuleLoadData");
    const find_function find = BARE_TYPED(find_function, driver, "cuModuleGetFunction");
    void *module;
    void *found;
    const double start = microseconds();
    bare_check(load(&module, image) || find(&found, module, "add"), "loading");
    const double elapsed = microseconds() - start;
    CALL(driver, "cuModuleUnload", (void *), module);
    return elapsed;
}

static void launch(size_t times)
{
    int count = ELEMENTS;
    void *values[] = {&arrays[0], &arrays[1], &arrays[2], &count};
    int failures = 0;
    for (size_t i = 0; i < times; i++)
        failures |= launch_kernel(function, 1, 1, 1, ELEMENTS, 1, 1, 0, stream, values, NULL);
    bare_check(failures, "cuLaunchKernel");
}

static void wait_idle(void)
{
    bare_check(synchronize(stream), "cuStreamSynchronize");
}

static void make_current(bool current)
{
    bare_check(set_current(current ? context : NULL), "cuCtxSetCurrent");
}

const struct bare bare_cuda = {"cuda",    "cuLaunchKernel", "add.cu",  embedded_add_cu,
                               open_cuda, launch,           wait_idle, make_current};
