/* The implementation of the backend vtable that CUDA and HIP share. Each of the two backends
 * supplies a `struct vendor` for what differs. */
#ifndef BACKEND_CUHIP_CUHIP_H
#define BACKEND_CUHIP_CUHIP_H

#include "compile/request.h"
#include "core/backend.h"
#include "driver/loader.h"
#include "driver/results.h"
#include "driver/rtc_api.h"

enum {
    MAX_LIBRARY_NAMES = 5
};

struct cuhip_device {
    const struct vendor *vendor;
    const struct table *runtime;
    struct table scoped; /* the runtime's functions, each called with this device current */
    int handle;
    cuda_context context;
    os_mutex mutex;
    _Atomic(uint64_t) peers; /* a bit for each device that access has been asked for */
    struct spare *spares;    /* released streams, kept for reuse; under the mutex */
};

struct vendor {
    const char *compiler_name;
    bool counts_constants; /* whether the driver reports a function's real constant bytes */
    /* Whether an event still reads the stream it was recorded on after that stream is destroyed. */
    bool events_need_streams;
    bool copies_rows_across;   /* whether a 2D copy may be between two devices */
    bool captures_cooperative; /* whether a graph can hold a cooperative launch */
    /* The first runtime versions whose graphs preserve copy pitches, and that can fill a texture
     * from an offset in a buffer. 0 means every version. */
    int first_with_graphs, first_with_texture_offsets;
    int array_memory; /* the memory type that stands for a texture's array */
    pgpu_status (*load_runtime)(const struct table **runtime);
    pgpu_status (*start)(const struct table *runtime);
    void (*name_version)(int version, struct text *text);
    /* How to find the compiler. `names` is storage that the returned search points into. */
    struct library *compiler_library;
    struct library_search (*plan_compiler_search)(const struct connection *connection,
                                                  const char *names[MAX_LIBRARY_NAMES]);
    /* Adds the include folders that belong with the compiler library at `file`. */
    void (*add_toolkit_folders)(const char *file, struct strings *folders);
    /* Environment variables that change the compiler's output. May be NULL. */
    const char *const *compiler_settings;
    pgpu_status (*list_targets)(const struct table *compiler, struct strings *targets);
    pgpu_status (*describe_device)(const struct table *runtime, int index, pgpu_device_info *info);
    pgpu_status (*open)(struct cuhip_device *device, int index);
    void (*close)(struct cuhip_device *device);
    /* `enter` makes the device current and returns a native result code. `leave` restores the
     * previous device, and is given the native `result` of the call made in between. */
    int (*enter)(const struct cuhip_device *device, int *previous);
    void (*leave)(const struct cuhip_device *device, int previous, int result);
    pgpu_status (*compile)(const struct table *compiler, const struct target *target,
                           struct compile_request *request, pgpu_artifact *artifact);
    const struct full_compiler *full_compiler;
    pgpu_status (*read_code)(pgpu_device *device, pgpu_artifact *artifact);
    /* Opts a kernel in to `bytes` of dynamic shared memory. NULL if the vendor needs no opt-in. */
    pgpu_status (*allow_shared)(pgpu_kernel *kernel, uint64_t bytes);
    /* Fills in the cluster that a kernel requires. NULL if the vendor has no clusters. */
    pgpu_status (*describe_cluster)(pgpu_kernel *kernel);
    /* Names a feature that the texture needs and the hardware lacks, or returns NULL. Optional. */
    const char *(*missing_texture_feature)(const pgpu_texture *texture);
    pgpu_status (*limit_texture)(const pgpu_texture *texture, struct texture_limits *limits);
    pgpu_status (*owns_stream)(const pgpu_stream *stream, bool *owned);
    size_t gate_function; /* the table index of the function that `gate` calls */
    pgpu_status (*gate)(pgpu_stream *stream, cuhip_address word, uint32_t number);
    pgpu_status (*copy_3d)(const struct cuhip_copy_2d *slice, const pgpu_texture *texture,
                           pgpu_stream *stream);
};

/* Gives the texture or surface object to pass to the program's kernels, which lives as long as the
 * texture. Refuses a texture that the program's language cannot use. */
pgpu_status cuhip_find_object(const pgpu_program *program, const struct binding *image,
                              uint64_t **object);

/* Whether the runtime's version is at least `version`. For 0, true without calling the driver. */
bool cuhip_is_at_least(const struct connection *connection, int version);
void cuhip_destroy_spares(const pgpu_device *device);

BACKEND_DECLARE(cuhip)
extern const struct vtable cuhip_vtable;

static inline const struct vendor *vendor_of(const struct connection *connection)
{
    return connection->backend->details;
}

static inline const struct table *calls_of(const pgpu_device *device)
{
    return &((const struct cuhip_device *)device->native)->scoped;
}

#define CUHIP_HAS(device, slot) ((device)->connection.runtime->entries[slot##_index] != NULL)
#define CUHIP_TRY(device, slot, ...) TABLE_TRY(calls_of(device), slot, __VA_ARGS__)
#define CUHIP_CALL(device, slot, ...) TABLE_CALL(calls_of(device), slot, __VA_ARGS__)

/* Describes one side of a copy to the driver. */
struct cuhip_side_2d cuhip_side(const pgpu_rows *rows);

/* Initialisers for either vendor's 3D copy struct, from the fields of a 2D copy. */
#define CUHIP_SIDE_3D(side, rows)                                              \
    {                                                                          \
        .memory = (side).memory, .host = (side).host, .device = (side).device, \
        .array = (side).array, .pitch = (side).pitch, .height = (rows)         \
    }
#define CUHIP_COPY_3D(slice, slices)                                                            \
    {                                                                                           \
        CUHIP_SIDE_3D((slice)->from, (slice)->height),                                          \
            CUHIP_SIDE_3D((slice)->to, (slice)->height), (slice)->width_bytes, (slice)->height, \
            (slices)                                                                            \
    }

/* device.c */

/* Appends the path of the run-time compiler's library, if one can be found. */
void cuhip_find_compiler_file(const struct connection *connection, struct text *file);

/* launch.c */

/* Opts a kernel in to `bytes` of dynamic shared memory, where the vendor needs that. */
pgpu_status cuhip_allow_shared(pgpu_kernel *kernel, uint64_t bytes);

/* cluster.c */

pgpu_status cuhip_launch_clusters(const pgpu_launch *launch, const pgpu_stream *stream);

static inline unsigned cuhip_grid_extent(const pgpu_launch *launch, const size_t grid[3],
                                         size_t axis)
{
    return (unsigned)(grid[axis] /
                      (launch->kernel->native_counts_clusters ? launch->cluster[axis] : 1));
}

/* code.c */

/* Adds the symbol of each kernel in a cubin, PTX or an AMD code object. */
void code_list_kernels(const pgpu_artifact *artifact, struct strings *symbols);
/* Gives an artifact the kernels that have these symbols, but not yet their parameters. */
pgpu_status code_name_kernels(const struct strings *symbols, pgpu_artifact *artifact);
/* Gives an artifact all the kernels in its code. `read` adds their parameters, in one pass over the
 * code, and finds a kernel by its symbol with code_find_kernel. */
struct code_kernels {
    pgpu_artifact *artifact;
    struct map by_symbol;
};
pgpu_status code_read_kernels(const pgpu_device *device,
                              pgpu_status (*read)(const struct code_kernels *),
                              pgpu_artifact *artifact);
/* NULL if there is no such kernel. */
struct compiled_kernel *code_find_kernel(const struct code_kernels *kernels, const char *symbol,
                                         size_t length);
/* Adds a parameter as the code states it. */
pgpu_status code_add_parameter(struct compiled_kernel *kernel, struct parameter parameter);
/* Adds the types that the kernel's symbol spells, once the code's parameters are all there. */
pgpu_status code_finish_kernel(bool textures_are_integers, struct compiled_kernel *kernel);

#endif
