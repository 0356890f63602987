/* The interface that every backend implements. A backend only translates to driver calls: the front
 * end has checked every argument, passes nothing empty and no NULL stream, and does the waiting
 * that the API promises.
 *
 * A slot that fails may leave its object half made. The front end then calls the matching destroy
 * slot, which frees every handle that is not zero. Destroy slots record no error. */
#ifndef CORE_BACKEND_H
#define CORE_BACKEND_H

#include <inttypes.h>

#include "base/dlpack.h"
#include "base/encoding.h"
#include "base/error.h"
#include "base/types.h"
#include "core/objects.h"

struct compile_request;

struct backend_report {
    struct text version;
    struct text compiler;
    struct text compiler_version;
    struct strings targets; /* the architectures that the compiler knows */
};

static inline void backend_report_clear(struct backend_report *report)
{
    text_free(&report->version);
    text_free(&report->compiler);
    text_free(&report->compiler_version);
    strings_free(&report->targets);
}

/* What to compile for: a device, or without one an architecture such as "sm_90". */
struct target {
    const struct connection *connection;
    pgpu_device *device;
    const char *architecture;
};

/* One timed run, of a launch that is ready to enqueue or else of a pipeline. */
struct sample {
    pgpu_stream *stream;
    pgpu_launch *launch;
    pgpu_pipeline *pipeline;
    void *user;
    pgpu_event *start;
    pgpu_event *stop;
    /* Called once the whole sample is enqueued, to wait for `stop`. */
    pgpu_status (*finish)(void *sampler);
    void *sampler;
};

enum direction {
    INTO_TEXTURE,
    OUT_OF_TEXTURE
};

struct texture_limits {
    int64_t extent[3]; /* as in a pgpu_texture */
    int64_t alignment; /* of the texels of one that is in place, in bytes */
};

/* X(prefix, result, slot, parameters) */
#define BACKEND_SLOTS(X, p)                                                                        \
    /* Loads and starts the runtime, and counts its devices. Fails if there is none. `notes` */    \
    /* gets a description of anything that was skipped. */                                         \
    X(p, pgpu_status, connect,                                                                     \
      (struct connection * connection, size_t * count, struct text * notes))                       \
    X(p, void, describe_runtime, (const struct connection *, struct backend_report *))             \
    X(p, pgpu_status, describe_device,                                                             \
      (const struct connection *, size_t index, pgpu_device_info *))                               \
    /* Writes an address such as "0000:01:00.0", or returns false. Records no error. */            \
    X(p, bool, find_bus, (const pgpu_device *, char *bus, size_t capacity))                        \
    X(p, pgpu_status, open, (pgpu_device *, size_t index))                                         \
    X(p, void, close, (pgpu_device *))                                                             \
    X(p, pgpu_status, stream_create, (pgpu_stream *))                                              \
    /* Checks the foreign handle in stream->native. */                                             \
    X(p, pgpu_status, stream_adopt, (pgpu_stream *))                                               \
    X(p, void, stream_destroy, (pgpu_stream *))                                                    \
    X(p, pgpu_status, stream_wait, (pgpu_stream *))                                                \
    X(p, pgpu_status, stream_follow, (pgpu_stream *, pgpu_event *))                                \
    X(p, void, event_destroy, (pgpu_event *))                                                      \
    X(p, pgpu_status, event_record, (pgpu_event *, pgpu_stream *))                                 \
    X(p, pgpu_status, event_query, (pgpu_event *, bool *reached))                                  \
    X(p, pgpu_status, event_wait, (pgpu_event *))                                                  \
    X(p, pgpu_status, event_elapsed,                                                               \
      (pgpu_event * start, pgpu_event * stop, double *milliseconds))                               \
    X(p, pgpu_status, buffer_create, (pgpu_buffer *))                                              \
    /* Checks a foreign buffer's handle. May change `native`, `start`, `size` and `is_part`. */    \
    X(p, pgpu_status, buffer_adopt, (pgpu_buffer *))                                               \
    X(p, pgpu_status, host_create, (pgpu_host_buffer *))                                           \
    X(p, void, host_destroy, (pgpu_host_buffer *))                                                 \
    X(p, void, buffer_destroy, (pgpu_buffer *))                                                    \
    /* Enqueues a 2D copy. With several rows, the pitches fit 31 bits and the two sides are */     \
    /* different allocations. */                                                                   \
    X(p, pgpu_status, buffer_copy,                                                                 \
      (const pgpu_rows *to, const pgpu_rows *from, size_t width, size_t height, pgpu_stream *))    \
    /* Enqueues a copy of one row to or from the host, which the caller is about to wait for. */   \
    X(p, pgpu_status, buffer_copy_now,                                                             \
      (const pgpu_rows *to, const pgpu_rows *from, size_t size, pgpu_stream *))                    \
    /* Enqueues a fill. The pattern has 1, 2 or 4 bytes; the range is aligned to that size. */     \
    X(p, pgpu_status, buffer_fill,                                                                 \
      (const pgpu_rows *to, size_t size, const void *pattern, size_t pattern_size, pgpu_stream *)) \
    X(p, pgpu_status, texture_create, (pgpu_texture *))                                            \
    X(p, void, texture_destroy, (pgpu_texture *))                                                  \
    /* Enqueues a copy of all the texels, of a texture that is not in place. */                    \
    X(p, pgpu_status, texture_copy,                                                                \
      (pgpu_texture *, enum direction, const pgpu_rows *, pgpu_stream *))                          \
    /* Changes the device's limits for a plain texture to those for this one, which is writable,   \
     */                                                                                            \
    /* layered or in place. Fails if the device has none of its kind. */                           \
    X(p, pgpu_status, texture_limit, (const pgpu_texture *, struct texture_limits *))              \
    /* The artifact arrives with its kernels and constants named, and gets the compiler's log */   \
    /* even on failure. */                                                                         \
    X(p, pgpu_status, compile, (const struct target *, struct compile_request *, pgpu_artifact *)) \
    /* For the cache key: appends what distinguishes this compiler from every other, without */    \
    /* loading the compiler, and adds its own header folders to `folders` unless that is NULL. */  \
    /* Returns false if the compiler cannot be identified. */                                      \
    X(p, bool, identify, (const struct target *, struct text *identity, struct strings *folders))  \
    /* Fills in the kernels of an artifact that has only code, which may be replaced. */           \
    X(p, pgpu_status, read_code, (pgpu_device *, pgpu_artifact *))                                 \
    X(p, pgpu_status, load, (pgpu_program *))                                                      \
    X(p, void, unload, (pgpu_program *))                                                           \
    /* Fills in each binding's native handle. */                                                   \
    X(p, pgpu_status, ready_argument_list, (struct binding *const *, size_t count))                \
    /* Enqueues a copy to a constant; `size` may be 0. A binding with no native handle gets */     \
    /* one, and the constant's size. */                                                            \
    X(p, pgpu_status, copy_constant_memory,                                                        \
      (pgpu_program *, struct binding *, const void *host, uint64_t size, pgpu_stream *))          \
    /* Enqueues a copy from a program's variable, which the caller is about to wait for. */        \
    X(p, pgpu_status, read_variable,                                                               \
      (pgpu_program *, const char *name, void *host, uint64_t size, pgpu_stream *))                \
    /* Enqueues the work that binds the binding's texture to its name in the program. */           \
    X(p, pgpu_status, copy_texture_memory, (pgpu_program *, struct binding *, pgpu_stream *))      \
    /* Prepares a launch's arguments. Called again whenever launch->bindings has changed. */       \
    X(p, pgpu_status, launch_bind, (pgpu_launch *))                                                \
    X(p, pgpu_status, launch_run, (pgpu_launch *, pgpu_stream *))                                  \
    X(p, pgpu_status, benchmark, (const struct sample *, double *milliseconds))

/* The slots that a backend may leave NULL. */
#define BACKEND_OPTIONAL_SLOTS(X, p)                                                               \
    /* Absent where the compiler is part of the driver. With a NULL report, only checks that */    \
    /* there is a compiler. */                                                                     \
    X(p, pgpu_status, describe_compiler, (const struct connection *, struct backend_report *))     \
    /* Absent where a source cannot have host code. For the cache key: appends what */             \
    /* distinguishes the compiler of MODE_WHOLE. Returns false if there is none. */                \
    X(p, bool, identify_full_compiler, (const struct connection *, struct text *identity))         \
    /* The index of a device in another library's context. `id` may be NULL. */                    \
    X(p, pgpu_status, find_in_context, (const struct connection *, void *id, size_t *index))       \
    /* Returns false if the stream is busy or its state is unknown. Records no error. */           \
    X(p, bool, stream_is_idle, (pgpu_stream *))                                                    \
    /* With PGPU_FEATURE_GATES: holds back later work until `word` is at least `number`. */        \
    X(p, pgpu_status, stream_gate, (pgpu_stream *, const pgpu_host_buffer *word, uint32_t number)) \
    /* With PGPU_FEATURE_CALLBACKS. */                                                             \
    X(p, pgpu_status, stream_call, (pgpu_stream *, pgpu_callback *, void *user))                   \
    X(p, pgpu_status, count_free_bytes, (pgpu_device *, int64_t * bytes))                          \
    /* Whether the driver has pinned this address for anyone. Records no error. */                 \
    X(p, bool, host_is_pinned, (pgpu_device *, const void *host))                                  \
    /* Returns whether buffer_copy on a stream of `device` takes the buffers of `other`, and */    \
    /* prepares for that. `has_gaps` is for rows that are not dense. Records no error. */          \
    X(p, bool, reach, (pgpu_device * device, const pgpu_device *other, bool has_gaps))             \
    /* Absent where every texture has a native form. Fails for one that is read in software. */    \
    X(p, pgpu_status, texture_check_native, (const pgpu_texture *))                                \
    /* With PGPU_FEATURE_TENSOR_MAPS: fills in the bytes of a binding that has its buffer. */      \
    X(p, pgpu_status, encode_tensor_map, (const struct tensor_map *, struct binding *))            \
    /* Absent where event_record creates the event. */                                             \
    X(p, pgpu_status, event_create, (pgpu_event *))                                                \
    /* Reads the binary out of a program that the driver has built, so that it can be cached. */   \
    /* Returns whether the artifact now has code. */                                               \
    X(p, bool, export_code, (const struct target *, pgpu_artifact *))                              \
    /* Absent where compiling or loading has already given every kernel property. */               \
    X(p, pgpu_status, kernel_describe, (pgpu_kernel *))                                            \
    /* Absent where loading gives each kernel a native handle. Makes one for the caller. */        \
    X(p, pgpu_status, kernel_create_native, (pgpu_kernel *))                                       \
    /* With PGPU_FEATURE_OCCUPANCY. */                                                             \
    X(p, pgpu_status, kernel_occupancy,                                                            \
      (pgpu_kernel *, uint32_t threads, uint64_t shared_bytes, int *blocks))                       \
    /* With PGPU_FEATURE_CLUSTERS: how many of the launch's clusters can be resident at once. */   \
    X(p, pgpu_status, count_clusters, (const pgpu_launch *, int *clusters))                        \
    X(p, void, binding_destroy, (struct binding *))                                                \
    X(p, void, launch_destroy, (pgpu_launch *))                                                    \
    /* With PGPU_FEATURE_GRAPHS: captures as a graph what `replay(sequence, stream)` enqueues. */  \
    /* It may make none, and the steps are then replayed. */                                       \
    X(p, pgpu_status, sequence_create, (pgpu_sequence *, pgpu_pipeline * replay, pgpu_stream *))   \
    /* For an editable graph: notes the node of a launch that has just been captured, and gives */ \
    /* that node the arguments of the step's launch. */                                            \
    X(p, pgpu_status, sequence_note_node, (struct step *, pgpu_stream *))                          \
    X(p, pgpu_status, sequence_update, (pgpu_sequence *, const struct step *))                     \
    X(p, void, sequence_destroy, (pgpu_sequence *))                                                \
    X(p, pgpu_status, sequence_run, (pgpu_sequence *, pgpu_stream *))

#define SLOT_MEMBER(prefix, result, slot, parameters) result(*slot) parameters;
#define SLOT_PROTOTYPE(prefix, result, slot, parameters) result prefix##_##slot parameters;
#define SLOT_VALUE(prefix, result, slot, parameters) .slot = prefix##_##slot,

struct vtable {
    size_t state_size; /* of device->native */
    BACKEND_SLOTS(SLOT_MEMBER, none)
    BACKEND_OPTIONAL_SLOTS(SLOT_MEMBER, none)
};

/* A backend declares and lists its slots with these macros, so a missing required slot breaks the
 * build. In BACKEND_VTABLE, optional slots follow the state's type, each as SLOT(prefix, name). */
#define BACKEND_DECLARE(prefix) \
    BACKEND_SLOTS(SLOT_PROTOTYPE, prefix) BACKEND_OPTIONAL_SLOTS(SLOT_PROTOTYPE, prefix)
#define SLOT(prefix, slot) .slot = prefix##_##slot
#define BACKEND_VTABLE(prefix, state, ...)                                         \
    {                                                                              \
        .state_size = sizeof(state), BACKEND_SLOTS(SLOT_VALUE, prefix) __VA_ARGS__ \
    }

/* Calls an optional slot, or gives `otherwise` where the backend lacks it. */
#define OPTIONAL_SLOT(vtable, slot, otherwise, ...) \
    ((vtable)->slot ? (vtable)->slot(__VA_ARGS__) : (otherwise))

struct backend {
    const char *name;
    pgpu_language languages[4];   /* best first, ending with PGPU_LANGUAGE_DEFAULT */
    const char *target_prefix;    /* that its offline targets start with; or NULL */
    int dlpack_device;            /* its DLPack device type */
    enum source_form header_form; /* the highest form of header file that its compiler accepts */
    bool finds_system_headers;    /* its run-time compiler can use the system's C++ library */
    bool times_every_command;     /* on any stream whose events can be timed */
    /* Device memory is named by addresses, not handles, and a stream can wait for an event of
     * another device. */
    bool has_addresses;
    /* How well code for a target suits a GPU; 0 if it cannot run there. NULL with no targets. */
    int (*rank_target)(const char *target, const char *architecture);
    /* Names a forward-compatible target, whose code also runs on later GPUs. Returns false if there
     * is none. May be NULL. */
    bool (*name_forward_target)(const char *target, char *name, size_t capacity);
    /* Compiles other languages for the devices that have PGPU_FEATURE_SPIRV. It has only the slots
     * for that, and no devices. May be NULL. */
    const struct backend *translator;
    const struct vtable *vtable;
    const void *details; /* for backends that share a vtable */
};

static inline bool texture_reads_integers(const pgpu_texture *texture)
{
    return type_is_integer(texture->type) &&
           !(texture->options.flags & PGPU_TEXTURE_NORMALIZED_VALUES);
}

static inline bool texture_is_writable(const pgpu_texture *texture)
{
    return texture->options.flags & PGPU_TEXTURE_WRITABLE;
}

static inline uint64_t texture_bytes(const pgpu_texture *texture)
{
    return texture->row_bytes * texture->extent[1] * texture->extent[2];
}

/* What goes before "texture" in a message, such as "layered 2D". */
static inline const char *texture_shape_name(uint32_t dimensions, enum texture_layout layout)
{
    static const char *const names[][3] = {
        [TEXTURE_PLAIN] = {"1D", "2D", "3D"},
        [TEXTURE_LAYERED] = {"layered 1D", "layered 2D", "layered 3D"},
        [TEXTURE_IN_PLACE] = {"in-place 1D", "in-place 2D", "in-place 3D"}};
    return names[layout][dimensions - 1];
}

/* A texture's format as the byte that polygpu/portable_surface.h reads: its pgpu_type, a bit for
 * normalized values, and the logarithm of a texel's bytes. */
static inline uint32_t surface_format(const pgpu_texture *texture)
{
    return texture->type | (texture->options.flags & PGPU_TEXTURE_NORMALIZED_VALUES ? 16U : 0) |
           (uint32_t)__builtin_ctzll(texture->row_bytes / texture->extent[0]) << 5;
}

/* A texture's options as the one word that polygpu/portable_texture.h reads. */
enum {
    TEXTURE_LINEAR = 1 << 24,
    TEXTURE_NORMALIZED_COORDINATES = 1 << 25,
    TEXTURE_NORMALIZED_VALUES = 1 << 26,
    TEXTURE_MIXED = 1 << 27,  /* its axes differ in their address modes */
    TEXTURE_SIGNED = 1 << 28, /* reads return signed integers */
    TEXTURE_UNSIGNED = 1 << 29
};

static inline uint32_t texture_modes(const pgpu_texture *texture)
{
    const pgpu_texture_options *options = &texture->options;
    uint32_t modes = options->filter == PGPU_FILTER_LINEAR ? TEXTURE_LINEAR : 0;
    if (options->flags & PGPU_TEXTURE_NORMALIZED_COORDINATES)
        modes |= TEXTURE_NORMALIZED_COORDINATES;
    if (options->flags & PGPU_TEXTURE_NORMALIZED_VALUES)
        modes |= TEXTURE_NORMALIZED_VALUES;
    if (texture_reads_integers(texture))
        modes |= type_is_signed(texture->type) ? TEXTURE_SIGNED : TEXTURE_UNSIGNED;
    for (uint32_t axis = 0; axis < 3; axis++) {
        modes |= (uint32_t)options->address[axis] << 8 * axis;
        if (axis < texture->dimensions && options->address[axis] != options->address[0])
            modes |= TEXTURE_MIXED;
    }
    return modes;
}

/* The bytes by which an array lies past a place where the device has a handle for a view. */
static inline uint64_t binding_lead(const struct binding *binding)
{
    const pgpu_buffer *buffer = binding->buffer;
    return buffer && buffer->size > 0
               ? buffer->start % (uint64_t)binding->device->info.view_alignment
               : 0;
}

/* A kernel loads a vector in one access, and a misaligned access loses the device. */
static inline pgpu_status binding_check_alignment(const struct binding *array, uint64_t address,
                                                  const struct parameter *parameter)
{
    const uint64_t lanes = parameter->lanes != 3 ? parameter->lanes : parameter->in_opencl ? 4 : 1;
    const uint64_t size = type_size(parameter->type) * lanes;
    const uint64_t alignment = size < 16 || parameter->in_opencl ? size : 16;
    if (alignment == 0 || array->size == 0 || (address & (alignment - 1)) == 0)
        return PGPU_OK;
    return FAIL(PGPU_BAD_ARGUMENT,
                "the array at index %zu is not aligned to the %" PRIu64
                " bytes that its parameter needs",
                array->position, alignment);
}

static inline pgpu_status device_check_spirv(const pgpu_device_info *info)
{
    if (info->features & PGPU_FEATURE_SPIRV)
        return PGPU_OK;
    return FAIL(
        PGPU_UNSUPPORTED,
        "%s (%s) takes no SPIR-V, which CUDA source becomes on OpenCL; install a driver that does, "
        "such as Intel's, Mesa's rusticl or PoCL 7, or give it portable or OpenCL source",
        info->spec, info->platform);
}

static inline pgpu_status constant_check_size(const char *name, uint64_t size, uint64_t capacity)
{
    if (size <= capacity)
        return PGPU_OK;
    return FAIL(PGPU_BAD_ARGUMENT,
                "%" PRIu64 " bytes do not fit the constant '%s', which holds %" PRIu64, size, name,
                capacity);
}

/* Times a sample between its two events, a method that works on every backend. */
static inline pgpu_status sample_between_events(const struct sample *sample, double *milliseconds)
{
    const struct vtable *vtable = sample->stream->device->vtable;
    TRY(vtable->event_record(sample->start, sample->stream));
    TRY(sample->launch ? vtable->launch_run(sample->launch, sample->stream)
                       : sample->pipeline(sample->user, sample->stream));
    TRY(vtable->event_record(sample->stop, sample->stream));
    TRY(sample->finish(sample->sampler));
    return vtable->event_elapsed(sample->start, sample->stop, milliseconds);
}

#endif
