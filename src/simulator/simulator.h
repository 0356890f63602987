/* The simulator: what makes a mock CUDA or HIP driver really run kernels. g++ compiles them, and a
 * worker process runs them. These functions run with the mock's mutex held. */
#ifndef SIMULATOR_SIMULATOR_H
#define SIMULATOR_SIMULATOR_H

#include <polygpu/device.h>

#include "base/scratch.h"
#include "base/worker.h"
#include "mock/cuhip/cuhip.h"
#include "simulator/protocol.h"
#include "simulator/unit.h"

enum {
    MAX_FINDINGS = 16
};

/* A report as a program reads it, and the strings that it points to. */
struct finding {
    pgpu_report report;
    struct text kernel, text, place, other_place;
};

/* The header that every source starts with, precompiled for each pass, which halves the time of a
 * small compile. It is made for the first options that compiles keep coming with. */
struct precompiled {
    os_mutex mutex;
    struct text key; /* the options that can change how the header is parsed */
    int uses;        /* of those options, before it was made */
    bool is_made;
    struct scratch scratch;
};

struct simulator {
    struct simulation hooks;
    struct text unavailable_reason, compiler, compiler_version, worker_path;
    uint32_t checks;
    /* The file behind all device memory. It has the heap, then the allocations up to `span`, and
     * then a bit for each of those bytes. */
    int memory;
    uint64_t heap_bytes, span;
    uint64_t gap;           /* DEVICE_GAP, or less in a small file */
    uint64_t cursor, taken; /* the next offset to try; and the bytes in use, with gaps */
    struct precompiled precompiled;
    struct worker worker;
    double deadline; /* in seconds, for every launch; negative if there is none */
    double started;
    const struct operation *running; /* the launch that the worker is running; or NULL */
    bool has_ended;                  /* the launch has ended, and `ending` is its final reply */
    struct reply ending;
    struct text ending_body;
    struct past *past; /* work that has run while other streams had some waiting */
    struct text fault; /* the description of the latest fault */
    struct finding findings[MAX_FINDINGS];
    size_t finding_count;
};

/* Whether a kernel can point into the object. */
static inline bool is_region(const struct object *object)
{
    return object->kind == OBJECT_MEMORY || object->kind == OBJECT_VARIABLE ||
           (object->kind == OBJECT_PINNED && object->handle == (uintptr_t)object->bytes);
}

/* simulator.c */

/* Makes a mock execute its kernels. Returns false if memory runs out. A simulator that cannot run
 * on this machine is still made, and says why. */
bool simulator_create(pgpu_mock *mock);
void simulator_release(struct simulator *simulator);
/* Sends a request. REQUEST_LOAD starts the worker if none is running. Returns whether the request
 * was sent. */
bool simulator_send(pgpu_mock *mock, struct request request, const struct text *body);
/* Waits for the worker's reply. If the worker has died, makes up a reply with a report of that. */
void simulator_receive(pgpu_mock *mock, struct reply *reply, struct text *body);

/* memory.c */

/* Creates the file behind device memory. Returns 0 or an errno value. */
int simulator_create_memory(struct simulator *simulator);
/* The `allocate`, `free` and `share` hooks of struct executor. */
bool simulator_allocate(pgpu_mock *mock, struct object *object, bool poisoned);
void simulator_free(pgpu_mock *mock, const struct object *object);
bool simulator_share(pgpu_mock *mock, struct object *object);

/* unset.c */

static inline bool may_be_unset(const struct object *object)
{
    return object->kind == OBJECT_MEMORY && object->memory.has_bits && !object->memory.is_set;
}
/* Marks the bytes that a copy or a fill has written as set, unless those that it read were not. */
void unset_note_copy(pgpu_mock *mock, const struct operation *copy);
void unset_forget(const pgpu_mock *mock, const struct object *memory);

/* streams.c */

/* Notes work that has just run, and loses its device if it races with work on another stream. */
void streams_note(pgpu_mock *mock, const struct operation *operation);
void streams_free(struct simulator *simulator);

/* gxx.c */

/* Looks for g++. Sets `compiler` and `compiler_version`, or explains the failure in
 * `unavailable_reason`. */
void gxx_find(struct simulator *simulator);

struct gxx_job {
    const char *compiler;
    const char *source;
    const struct strings *files; /* the source's name; then each header's name and text */
    struct strings options;
    struct precompiled *precompiled; /* or NULL */
    const char *prefix_folder;       /* where that is, once this job may use it; or NULL */
    bool is_cuda, has_host_code;
    bool is_unchecked; /* the second unit gets no checks */
    bool is_linked;    /* the image is one of several that make a program */
    struct text log, image;
};
/* Compiles a job, without needing the mock's mutex. Returns whether the image was made. */
bool gxx_compile(struct gxx_job *job);
/* Links images, which `inputs` holds as wire strings, without needing the mock's mutex. */
bool gxx_link(const char *compiler, const struct text *inputs, struct text *image,
              struct text *log);

/* refusals.c */

/* Appends an error for each thing in the job's image that a GPU or the simulator cannot run. */
void refusals_find(const pgpu_mock *mock, const struct image *image, const struct gxx_job *job,
                   struct text *log);

/* places.c */

/* The folder name that stands for the scratch folder's headers in the debugging information. */
#define MEMORY_FOLDER "/in memory/"

/* Appends "FILE:LINE" for an instruction; or nothing. */
void place_name(const struct image *image, struct place place, struct text *text);

/* clients.c */

/* Adds a name expression for each kernel in a program's code that has none. Returns whether there
 * were any, so that the program has to be compiled again. */
bool clients_name_the_rest(struct object *program);
nvrtcGetPTXSize_function sim_nvrtcGetPTXSize;
nvrtcGetPTX_function sim_nvrtcGetPTX;
/* If `text` came from that function, appends the image and returns true. */
bool clients_read_text(const char *text, struct text *image);

/* compiler.c and module.c, whose functions stand in for the mock's own */

nvrtcCreateProgram_function sim_nvrtcCreateProgram;
nvrtcCompileProgram_function sim_nvrtcCompileProgram;
nvJitLinkComplete_function sim_nvJitLinkComplete;
bool module_read_code(const struct text *code, struct text *image);
cuModuleLoadData_function sim_cuModuleLoadData;
cuModuleUnload_function sim_cuModuleUnload;
cuModuleGetFunction_function sim_cuModuleGetFunction;
cuModuleGetGlobal_function sim_cuModuleGetGlobal;
cuFuncGetAttribute_function sim_cuFuncGetAttribute;

/* The code section of the kernel with this PGPU_DEV_EXPORT index; or NULL past the last. */
const struct part *exported_kernel(const struct unit *unit, size_t index);
/* The size of the shared variables that a kernel can reach; UINT64_MAX if memory runs out. */
uint64_t static_shared_bytes(const struct unit *unit, const struct part *kernel);
uint64_t constant_bytes(const struct unit *unit);

/* launch.c */

/* The `running` and `advance` hooks of struct executor. */
const struct operation *simulator_running(const pgpu_mock *mock);
bool simulator_advance(pgpu_mock *mock, const struct operation *launch, bool wait);
bool simulator_stop(void *mock);

/* report.c */

/* Who has done something: a kernel, or with no name a copy. `module` is NULL once it is gone. */
struct culprit {
    const char *kernel;
    const struct object *module;
};
/* Adds a report to the simulator's findings and to its `fault`, unless that has one of the same
 * kind and lines. `other` is who was at the other place. */
void report_add(pgpu_mock *mock, const struct report *report, struct culprit own,
                struct culprit other);
void reports_free(struct simulator *simulator);
/* The name of a kind of check in POLYGPU_SIM_CHECKS; or "" for 0. */
const char *check_name(uint32_t check);

#endif
