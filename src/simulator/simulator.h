/* The simulator: what makes a mock CUDA or HIP driver really run kernels. g++ compiles them, and a
 * worker process runs them. These functions run with the mock's mutex held. */
#ifndef SIMULATOR_SIMULATOR_H
#define SIMULATOR_SIMULATOR_H

#include "base/worker.h"
#include "mock/cuhip/cuhip.h"
#include "simulator/protocol.h"
#include "simulator/unit.h"

struct simulator {
    struct simulation hooks;
    struct text obstacle, compiler, compiler_version, worker_path;
    int memory;             /* the file behind all device memory */
    uint64_t span, gap;     /* its size; and DEVICE_GAP, or less in a small one */
    uint64_t cursor, taken; /* where to look for room next; and the room of what is alive */
    struct worker worker;
    double deadline; /* in seconds, for every launch; negative if there is none */
    double started;
    const struct operation *running; /* the launch that the worker has; or NULL */
    bool has_ended;                  /* ... and then this is how: */
    struct reply ending;
    struct text fault; /* the latest */
};

/* Whether a kernel can point into it. */
static inline bool is_region(const struct object *object)
{
    return object->kind == OBJECT_MEMORY || object->kind == OBJECT_VARIABLE;
}

/* simulator.c */

/* Makes a mock execute its kernels. Returns false if memory runs out. A simulator that cannot run
 * on this machine is still made, and says why. */
bool simulator_create(pgpu_mock *mock);
void simulator_release(struct simulator *simulator);
/* Sends a request, starting the worker if need be. Returns whether it went. */
bool simulator_send(pgpu_mock *mock, struct request request, const struct text *body);
/* A worker that has died gives a reply that says so. */
void simulator_receive(pgpu_mock *mock, struct reply *reply, struct text *body);

/* memory.c */

/* Gives 0 or an errno value. */
int simulator_create_memory(struct simulator *simulator);
/* These two, and the first two of launch.c, are the hooks of struct executor. */
unsigned char *simulator_allocate(pgpu_mock *mock, uint64_t size, bool poisoned, uint64_t *handle);
void simulator_free(pgpu_mock *mock, const struct object *object);

/* gxx.c */

/* Looks for a compiler, and notes it or the obstacle. */
void gxx_find(struct simulator *simulator);

struct gxx_job {
    const char *compiler;
    const char *source;
    const struct strings *files; /* the source's name; then each header's name and text */
    struct strings options;
    struct text log, image;
};
/* Needs no lock. Returns whether it made the image. */
bool gxx_compile(struct gxx_job *job);
/* Appends "FILE:LINE" for an instruction; or nothing. */
void gxx_name_place(const struct image *image, struct place place, struct text *text);

/* compiler.c and module.c, whose functions stand in for the mock's own */

nvrtcCreateProgram_function sim_nvrtcCreateProgram;
nvrtcCompileProgram_function sim_nvrtcCompileProgram;
cuModuleLoadData_function sim_cuModuleLoadData;
cuModuleUnload_function sim_cuModuleUnload;
cuModuleGetFunction_function sim_cuModuleGetFunction;
cuModuleGetGlobal_function sim_cuModuleGetGlobal;
cuFuncGetAttribute_function sim_cuFuncGetAttribute;

/* The code of the index-th kernel that was named; or NULL past the last. */
const struct part *exported_kernel(const struct unit *unit, size_t index);
/* UINT64_MAX if memory runs out. */
uint64_t static_shared_bytes(const struct unit *unit, const struct part *kernel);
uint64_t constant_bytes(const struct unit *unit);

/* launch.c */

const struct operation *simulator_running(const pgpu_mock *mock);
bool simulator_advance(pgpu_mock *mock, const struct operation *launch, bool wait);
bool simulator_stop(void *mock);

/* report.c */

/* Words a failed launch's reply as the simulator's fault. */
void report_fault(pgpu_mock *mock, const struct operation *launch, const struct reply *reply);

#endif
