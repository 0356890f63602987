/* What the CUDA and HIP backends share: every slot of the vtable. Each backend adds a `vendor`. */
#ifndef BACKEND_CUHIP_CUHIP_H
#define BACKEND_CUHIP_CUHIP_H

#include "compile/request.h"
#include "core/backend.h"
#include "driver/loader.h"
#include "driver/results.h"
#include "driver/rtc_api.h"

enum {
    MOST_LIBRARY_NAMES = 5
};

struct cuhip_device {
    const struct vendor *vendor;
    const struct table *runtime;
    struct table scoped; /* the runtime's functions, each called with this device current */
    int handle;
    cuda_context context;
    os_mutex mutex;
    struct spare *spares; /* streams that were released; under the mutex */
};

struct vendor {
    const char *compiler_name;
    bool counts_constants; /* a function's constant bytes are more than a dummy */
    /* An event reads the stream that it was recorded on, even once that is destroyed. */
    bool events_need_streams;
    /* The first versions whose graphs keep pitches, and whose textures are filled from offsets. */
    int first_with_graphs, first_with_texture_offsets;
    int array_memory; /* the memory type that stands for a texture's array */
    pgpu_status (*load_runtime)(const struct table **runtime);
    pgpu_status (*start)(const struct table *runtime);
    void (*name_version)(int version, struct text *text);
    /* How to find the compiler. `names` is room for the search to point to. */
    struct library *compiler_library;
    struct library_search (*plan_compiler_search)(const struct connection *connection,
                                                  const char *names[MOST_LIBRARY_NAMES]);
    /* Adds the folders of the headers that belong with the compiler in that file. */
    void (*add_toolkit_folders)(const char *file, struct strings *folders);
    const char *const *compiler_settings; /* that change what it makes; may be NULL */
    pgpu_status (*list_targets)(const struct table *compiler, struct strings *targets);
    pgpu_status (*describe_device)(const struct table *runtime, int index, pgpu_device_info *info);
    pgpu_status (*open)(struct cuhip_device *device, int index);
    void (*close)(struct cuhip_device *device);
    /* Make the device current, and then put back what was. Both `enter` and `result` are native. */
    int (*enter)(const struct cuhip_device *device, int *previous);
    void (*leave)(const struct cuhip_device *device, int previous, int result);
    pgpu_status (*compile)(const struct table *compiler, const struct target *target,
                           struct compile_request *request, pgpu_artifact *artifact);
    /* Lets a kernel have this much dynamic shared memory. NULL if that needs no asking. */
    pgpu_status (*allow_shared)(pgpu_kernel *kernel, uint64_t bytes);
    /* What a texture needs that the texture units lack, or NULL. May itself be NULL. */
    const char *(*texture_gap)(const pgpu_texture *texture);
    pgpu_status (*owns_stream)(const pgpu_stream *stream, bool *owned);
    size_t gate_function; /* the index of the one that `gate` calls */
    pgpu_status (*gate)(pgpu_stream *stream, cuhip_address word, uint32_t number);
    pgpu_status (*copy_3d)(const struct cuhip_copy_2d *slice, size_t depth, pgpu_stream *stream);
};

/* Refuses a texture that only portable source can read, for a program in another language. */
pgpu_status cuhip_check_texture(const pgpu_program *program, const pgpu_texture *texture);

/* What the program's kernels are given for a texture. It lasts as long as the texture. */
static inline cuhip_texture *cuhip_texture_object(const pgpu_program *program,
                                                  pgpu_texture *texture)
{
    return program->artifact.takes_tagged_textures ? &texture->native_tagged.address
                                                   : &texture->native_sampler.address;
}

/* Asks the runtime only if `version` is not 0. */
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

#define CUHIP_TRY(device, slot, ...) TABLE_TRY(calls_of(device), slot, __VA_ARGS__)
#define CUHIP_CALL(device, slot, ...) TABLE_CALL(calls_of(device), slot, __VA_ARGS__)

/* Describes one side of a copy to the driver. */
struct cuhip_side_2d cuhip_side(const pgpu_rows *rows);

/* Fills a vendor's 3D copy, whose sides have the fields of a 2D copy's at other offsets. */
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

/* A name in any other form than a probe's leaves the kernel's arguments unchecked. */
pgpu_status probe_read(const char *lowered, struct compiled_kernel *kernel);

/* One run of NVRTC or hiprtc. */
struct rtc_job {
    const struct table *compiler;
    const struct compile_request *request;
    const char *file_name;
    struct strings options; /* the vendor's; rtc_compile adds the request's and frees the list */
    void (*pre_include)(struct strings *options, const char *header);
    const char *name_marker; /* in a diagnostic, shows that it is about a kernel's name */
};

/* Fails with PGPU_UNSUPPORTED, listing the targets that there are. */
pgpu_status rtc_refuse_target(const char *compiler_name, const char *target,
                              const struct strings *known);

/* Fills in the artifact's log, code, lowered names and parameters. */
pgpu_status rtc_compile(struct rtc_job *job, pgpu_artifact *artifact);

#endif
