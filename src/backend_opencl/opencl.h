/* The OpenCL backend: its per-device state, its vtable slots, and the helpers that its files
 * share. */
#ifndef BACKEND_OPENCL_OPENCL_H
#define BACKEND_OPENCL_OPENCL_H

#include <stdlib.h>

#include "backend_spirv/spirv_backend.h"
#include "base/scratch.h"
#include "compile/request.h"
#include "core/backend.h"
#include "driver/opencl_api.h"
#include "driver/results.h"

struct watched {
    struct watched *next;
    cl_event event;
    char name[]; /* of the kernel */
};

/* A buffer that starts with a pgpu_spirv_reports. */
struct ring {
    struct ring *next;
    cl_mem buffer;
    cl_command_queue user;     /* NULL if the ring is free */
    bool needs_look;           /* a kernel has been enqueued since the last look */
    struct look *first, *last; /* those that have not been seen to end */
    uint32_t lost;             /* the calls of printf that have been told as lost */
};

struct opencl_device {
    cl_device_id id;
    cl_context context;
    bool is_pocl;
    struct reports {
        os_mutex mutex;
        atomic_size_t in_use; /* of the rings */
        struct ring *rings;
        cl_command_queue queue; /* for a ring that no stream is using */
    } reports;
    struct watch {
        os_mutex mutex;
        atomic_size_t count;
        struct watched *first, **end;
    } watch;
};

struct spirv_program {
    struct spirv_module module;
    struct spirv_entry *entries; /* for each kernel; NULL unless they are from CUDA source */
};

static inline bool is_from_cuda(const pgpu_program *program)
{
    return program->native_spirv && program->native_spirv->entries;
}

/* NULL unless the kernel is from CUDA source. */
static inline const struct spirv_entry *entry_of(const pgpu_kernel *kernel)
{
    const pgpu_program *program = kernel->program;
    return is_from_cuda(program) ? &program->native_spirv->entries[kernel - program->kernels]
                                 : NULL;
}

static inline bool has_reports(const pgpu_kernel *kernel)
{
    return entry_of(kernel) && entry_of(kernel)->needs & 1U << PGPU_SPIRV_REPORTS;
}

static inline const char *opencl_name_of(const pgpu_kernel *kernel)
{
    return entry_of(kernel) ? entry_of(kernel)->name : kernel->compiled->name;
}

BACKEND_DECLARE(opencl)

static inline const struct opencl_device *state_of(const pgpu_device *device)
{
    return device->native;
}

#define OPENCL_TRY(device, slot, ...) TABLE_TRY((device)->connection.runtime, slot, __VA_ARGS__)
#define OPENCL_CALL(device, slot, ...) TABLE_CALL((device)->connection.runtime, slot, __VA_ARGS__)

/* Ends the arguments of a call that enqueues with no events to wait for and none to give back. */
#define NO_EVENTS 0, NULL, NULL

/* Unless `status` is already a failure, asks a clGet...Info function for a string of any length,
 * which the caller frees whatever the outcome. */
#define READ_STRING(status, runtime, string, slot, ...)                               \
    do {                                                                              \
        size_t size_ = 0;                                                             \
        if ((status) == PGPU_OK)                                                      \
            (status) = TABLE_TRY(runtime, slot, __VA_ARGS__, 0, NULL, &size_);        \
        if ((status) == PGPU_OK && !(*(string) = calloc(size_ + 1, 1)))               \
            (status) = FAIL_HOST_MEMORY();                                            \
        if ((status) == PGPU_OK && size_ > 0)                                         \
            (status) = TABLE_TRY(runtime, slot, __VA_ARGS__, size_, *(string), NULL); \
    } while (0)

#define POCL_PLATFORM "Portable Computing"

static inline bool is_nvidia(const pgpu_device *device)
{
    return string_starts_with(device->info.platform, "NVIDIA");
}

/* device.c */

/* Whether the device has that platform's driver, of that major version or an earlier one. */
bool opencl_has_driver_up_to(const pgpu_device *device, const char *platform, long last);

/* Whether the device's version is that one, such as "OpenCL 2.1", or later. */
bool opencl_is_at_least(const pgpu_device *device, const char *version);

/* stream.c */

/* Turns PGPU_RESOURCE_LIMIT from a wait or a copy into PGPU_DEVICE_LOST. Such a call cannot exceed
 * a limit: CL_OUT_OF_RESOURCES is how drivers report that an earlier kernel has faulted. */
pgpu_status opencl_after_work(pgpu_status status);
/* Fails if the event's work has failed. */
pgpu_status opencl_has_ended(const pgpu_device *device, cl_event event, bool *has_ended);

/* launch.c */

/* Makes a sub-buffer that ends with a view, and starts as near before it as the device allows. */
pgpu_status opencl_create_part(const pgpu_buffer *view, cl_mem *part);
/* `event` may be NULL. The second is the last step of the first. */
pgpu_status opencl_enqueue(pgpu_launch *launch, pgpu_stream *stream, cl_event *event);
pgpu_status opencl_enqueue_kernel(pgpu_launch *launch, pgpu_stream *stream, cl_event *event);

/* constants.c */

pgpu_status opencl_add_copy(pgpu_launch *launch, const struct binding *constant, cl_mem *memory);
pgpu_status opencl_enqueue_copies(const pgpu_launch *launch, const pgpu_stream *stream);
void opencl_drop_copies(pgpu_launch *launch);

/* texture.c */

/* Refuses a texture whose dimensions or sampling options the kernel's parameter cannot honour. */
pgpu_status opencl_check_texture(const struct compiled_kernel *kernel, size_t index,
                                 const pgpu_texture *texture);

/* compile.c */

/* What every build of one request shares. */
struct opencl_build {
    pgpu_device *device;
    const struct compile_request *request;
    struct text library;  /* polygpu's own headers; or empty */
    struct text preamble; /* the defines, and the name of the source */
    struct text options;
    bool undescribed;       /* built without -cl-kernel-arg-info */
    struct scratch scratch; /* for what the compiler cannot be given directly */
};

/* Whether the source or one of its headers has that text. */
bool opencl_mentions(const struct compile_request *request, const char *word);
/* Builds the request's source with `appendix` after it. `log` may be NULL. */
pgpu_status opencl_build_program(const struct opencl_build *build, const char *appendix,
                                 struct text *log, cl_program *program);

/* parameters.c */

/* Fills in the parameters and properties of each of the artifact's kernels. */
pgpu_status opencl_read_kernels(const struct opencl_build *build, pgpu_artifact *artifact);
/* Hides each sampler, and gives it an image as its owner. */
pgpu_status opencl_pair_samplers(struct compiled_kernel *kernel);
pgpu_status opencl_read_properties(const pgpu_device *device, cl_kernel handle,
                                   struct compiled_kernel *kernel);
/* The index of the kernel's parameter of that kind and name, or the count if it has none. */
size_t opencl_find_parameter(const struct compiled_kernel *kernel, enum parameter_kind kind,
                             const char *name);
/* The size that a portable source declares for a named constant or texture, whether or not a kernel
 * uses it; 0 if the name is not declared. */
pgpu_status opencl_find_declared(const pgpu_program *program, const char *name, uint64_t *size);

/* spirv.c and variables.c */

pgpu_status opencl_load_spirv(pgpu_program *program);
void opencl_unload_spirv(pgpu_program *program);
/* As the slot copy_constant_memory, for a program from CUDA source. */
pgpu_status opencl_write_variable(pgpu_program *program, struct binding *constant, const void *host,
                                  uint64_t size, pgpu_stream *stream);

/* spirv_needs.c, for code that spirv_read has accepted */

/* Copies a module, without the hints that the device need not know. */
pgpu_status opencl_copy_module(const pgpu_device *device, const pgpu_artifact *artifact,
                               struct text *code);
/* Names something that the module uses and the device says that it lacks; or gives NULL. */
const char *opencl_find_lacking(const pgpu_device *device, const pgpu_artifact *artifact);

/* reports.c */

pgpu_status opencl_enqueue_reporting(pgpu_launch *launch, pgpu_stream *stream, cl_event *event);
/* Comes before whatever marks or waits for the end of a stream's work. */
pgpu_status opencl_ask_for_reports(const pgpu_stream *stream);
/* Prints what kernels have printed, and fails if one has stopped at a fault. */
pgpu_status opencl_take_reports(const pgpu_device *device);
void opencl_end_reports(pgpu_device *device);

/* watch.c */

pgpu_status opencl_run_watched(pgpu_launch *launch, pgpu_stream *stream);
/* Fails if a run has failed. */
pgpu_status opencl_check_watched(const pgpu_device *device);
void opencl_end_watch(pgpu_device *device);

/* offsets.c */

/* Edits a request's source and headers to the form that `with_offsets` asks for. `artifact` is the
 * compile of the plain form, and `texts` gets the edited headers. */
pgpu_status opencl_edit_for_offsets(const pgpu_artifact *artifact, struct compile_request *request,
                                    struct strings *texts);

/* types.c */

/* Parameters whose types are unknown, and the source of the query kernels that will reveal them. */
struct type_questions {
    struct text kernels;
    struct parameter **parameters;
    size_t count;
};

pgpu_status opencl_ask_type(struct type_questions *questions, struct parameter *parameter,
                            const char *type);
/* Builds the query kernels, and fills in the type of each parameter given to opencl_ask_type. */
pgpu_status opencl_answer_types(const struct opencl_build *build,
                                const struct type_questions *questions);
/* Reads a query kernel's reqd_work_group_size, in which the compiler has encoded the answer. */
pgpu_status opencl_read_answer(const pgpu_device *device, cl_program program, const char *name,
                               size_t block[3]);

#endif
