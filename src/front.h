/* What the front end's files share. */
#ifndef FRONT_H
#define FRONT_H

#include "backend.h"
#include "base/hash.h"
#include "base/range.h"
#include "base/sized.h"
#include "base/wire.h"

static inline void retain(references *count)
{
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
}

/* Returns whether that was the last reference. */
static inline bool let_go(references *count)
{
    return atomic_fetch_sub_explicit(count, 1, memory_order_acq_rel) == 1;
}

/* options.c */

/* Copies a caller's options, of any version, into this version's struct. NULL gives zeros. */
pgpu_status options_read(const void *given, void *options, size_t least, size_t size,
                         const char *name);
#define OPTIONS_READ(type, given, options) \
    options_read(given, options, SIZED_LEAST(type), sizeof(type), #type)
pgpu_status options_check_flags(uint32_t flags, uint32_t known);
/* A later version may give it a meaning. */
static inline pgpu_status options_check_reserved(uint32_t reserved)
{
    return reserved ? FAIL(PGPU_BAD_ARGUMENT, "the field `reserved` is %u, and must be 0", reserved)
                    : PGPU_OK;
}

/* Reads a pair of flags that turn something on and off. */
pgpu_status options_switch(uint32_t flags, uint32_t on, uint32_t off, const char *names,
                           bool by_default, bool *chosen);
#define OPTIONS_SWITCH(flags, on, off, ...) \
    options_switch(flags, on, off, #on " and " #off, __VA_ARGS__)
pgpu_status options_check_timeout(double seconds);

/* registry.c */

/* NULL past the last. */
const struct backend *backend_at(size_t index);
pgpu_status backend_find(const char *name, size_t length, const struct backend **backend);
/* The language's place in the backend's order of preference, or -1 if it cannot compile it. */
int backend_rank(const struct backend *backend, pgpu_language language);
/* Sets a connection up, to a mock's driver if one is given, without calling anything. */
pgpu_status connection_init(struct connection *connection, const struct backend *backend,
                            const pgpu_driver *driver);
/* Whether it has no mock's driver and no trace, where calls must be the same from run to run. */
bool connection_is_plain(const struct connection *connection);
pgpu_status connection_describe_device(const struct connection *connection, size_t index,
                                       pgpu_device_info *info);

/* simulation.c */

/* Such as "sim-cuda". NULL past the last. */
const char *simulator_name(size_t index);
/* Past the last, if none has that name. */
size_t simulator_find(const char *name, size_t length);
/* Sets a connection up to a new simulator. It must be closed, even after a failure. */
pgpu_status simulator_connect(size_t index, struct connection *connection);
void connection_close(const struct connection *connection);

static inline const struct simulation *simulation_of(const struct connection *connection)
{
    return connection->driver ? connection->driver->simulation : NULL;
}

/* Puts what a simulator knows about a failure before its message. */
pgpu_status simulation_explain(const struct connection *connection, pgpu_status status);
/* As artifact_compile. If the vendor's compiler is installed it has the first word, and gives the
 * figures that a simulator cannot know. */
pgpu_status simulation_compile(const struct target *target, const pgpu_compile_options *options,
                               pgpu_artifact *artifact);

/* device.c */

pgpu_status device_create(const struct connection *connection, size_t index, uint32_t flags,
                          pgpu_device **device);
pgpu_device *device_retain(pgpu_device *device);

/* Keeps a leftover until the device is trimmed, or any handle of it is released. */
void device_leave(pgpu_device *device, struct leftover *leftover);
void device_release_leftovers(pgpu_device *device);

/* False in the child of a fork, where no driver may be called and no lock taken. */
static inline bool device_is_ours(const pgpu_device *device)
{
    return device->generation == os_generation;
}

pgpu_status device_refuse(pgpu_device *device);
/* Every public function that takes a lock or calls the driver starts with this. */
static inline pgpu_status device_check(pgpu_device *device)
{
    return device_is_ours(device) && !device->lost ? PGPU_OK : device_refuse(device);
}

void device_record_stranger(const pgpu_device *device, const char *what, const pgpu_device *owner);
/* Fails, since `what` is of `owner`. */
#define device_refuse_stranger(...) (device_record_stranger(__VA_ARGS__), PGPU_BAD_ARGUMENT)

void device_lose(pgpu_device *device);
static inline pgpu_status device_watch(pgpu_device *device, pgpu_status status)
{
    if (status == PGPU_DEVICE_LOST)
        device_lose(device);
    return status;
}

/* Calls a slot that can fail, and remembers a lost device. */
#define BACKEND_TRY(device, slot, ...) device_watch((device), (device)->vtable->slot(__VA_ARGS__))
/* Calls a slot that destroys. */
#define BACKEND_DESTROY(device, slot, object) \
    (device_is_ours(device) ? (device)->vtable->slot(object) : (void)0)

/* stream.c */

/* device_check, then turns a NULL stream into the default one and refuses another device's. */
pgpu_status stream_choose(pgpu_device *device, pgpu_stream **stream);
/* The same, but it also takes a stream that records. */
static inline pgpu_status stream_choose_any(pgpu_device *device, pgpu_stream **stream)
{
    TRY(device_check(device));
    *stream = *stream ? *stream : &device->stream;
    if ((*stream)->device == device)
        return PGPU_OK;
    return device_refuse_stranger(device, "stream", (*stream)->device);
}

pgpu_status stream_wait(pgpu_stream *stream, double timeout_seconds);
/* Waits for the stream even after a failure, since it may still be using the caller's memory.
 * Returns `status` if that is a failure, and otherwise the result of the wait. */
pgpu_status stream_settle(pgpu_stream *stream, pgpu_status status);
/* Waits for every stream, recording no error. */
void device_drain(pgpu_device *device);
/* No lock is held during a visit. */
void device_visit_streams(pgpu_device *device, void (*visit)(pgpu_stream *, void *), void *user);

struct pipeline {
    pgpu_pipeline *function;
    void *user;
};
/* Runs a struct pipeline, and sees that a failure has a record. */
pgpu_pipeline pipeline_run;

/* use.c */

/* A range of a buffer that work is about to use, and may change. */
struct use {
    pgpu_buffer *buffer;
    uint64_t offset, size;
    struct binding *binding; /* an argument of the launch; or both are NULL */
    const pgpu_launch *launch;
    pgpu_stream *stream;
};

struct watcher {
    pgpu_device *device;
    pgpu_status (*see)(struct watcher *self, const struct use *use);
};

/* Makes `watcher`, which may be NULL, see what this thread enqueues. Returns the one before. */
struct watcher *use_watch(struct watcher *watcher);
/* These go before and after a step is enqueued, while its device has watchers. */
pgpu_status use_announce(const struct step *step, pgpu_stream *stream);
pgpu_status use_conclude(const struct step *step, pgpu_stream *stream);
/* Holds back later work on `follower` until what is now on `leader` is done. */
pgpu_status stream_follow_stream(pgpu_stream *follower, pgpu_stream *leader);

/* Call this once the work is enqueued. */
static inline void use_note(stream_use *use, const pgpu_stream *stream)
{
    const void *seen = atomic_load_explicit(use, memory_order_relaxed);
    if (seen != stream && seen != use &&
        (seen || !atomic_compare_exchange_strong(use, &seen, stream)))
        *use = use;
}

/* Whether work that `stream` does not order may still be pending. */
bool use_is_elsewhere(const stream_use *use, const pgpu_stream *stream);
/* Blocks until no such work is. */
pgpu_status use_await_elsewhere(stream_use *use, pgpu_stream *stream);

/* sequence.c */

/* Takes over the step's launch. */
pgpu_status sequence_add(pgpu_sequence *sequence, struct step step);
/* Records a copy or a fill instead, if the stream does that. */
pgpu_status step_enqueue(const struct step *step, pgpu_stream *stream);

/* event.c */

/* pgpu_event_wait for an event that is recorded, and that no other thread can reach. */
pgpu_status event_await(pgpu_event *event, double timeout_seconds);
/* The same, calling `meanwhile` before each look at the event. */
pgpu_status event_watch(pgpu_event *event, double timeout_seconds, void (*meanwhile)(void *),
                        void *user);

/* array.c */

static inline uint32_t lanes_of(const pgpu_array *array)
{
    return array->lanes ? array->lanes : 1;
}

/* Never 0, even for a type that there is not. */
static inline uint64_t element_size_of(const pgpu_array *array)
{
    const uint64_t size = type_size(array->type) * lanes_of(array);
    return size > 0 ? size : 1;
}

/* How many values lie together as one row or vector; 0 if the array does not say. */
static inline uint64_t innermost_of(const pgpu_array *array)
{
    if (array->lanes > 1)
        return array->lanes;
    return array->dimensions > 1 ? array->shape[array->dimensions - 1] : 0;
}

/* These two take an array that pgpu_array_size does. An axis that takes no step gets the stride
 * that it has in a dense array. */
void array_get_strides(const pgpu_array *array, int64_t *strides);
bool array_is_contiguous(const pgpu_array *array);
/* The bytes that lie below the start of the first element, and from there up. 0 and 0 if empty. */
pgpu_status array_reach(const pgpu_array *array, uint64_t *below, uint64_t *above);
/* Refuses two kinds of memory, and none for an array of some size. */
pgpu_status array_check_place(const pgpu_array *array, uint64_t size);
/* Checks that an array is dense, row-major and, if in a buffer, inside one of this device's. */
pgpu_status array_locate(const pgpu_array *array, const pgpu_device *device, pgpu_rows *place,
                         uint64_t *size);
/* Appends "f32", "f32x4" or "a struct of 12 bytes". */
void type_describe(pgpu_type type, uint64_t lanes, struct text *text);

/* memory/ */

pgpu_status buffer_check_range(const pgpu_buffer *buffer, uint64_t offset, uint64_t size);
pgpu_status buffer_check_writable(const pgpu_buffer *buffer);
/* Enqueues a checked copy of one row to or from the host. A large one may block until it is done.
 */
pgpu_status copy_with_host(const pgpu_rows *to, const pgpu_rows *from, uint64_t size,
                           pgpu_stream *stream);
/* Whether a copy of one row goes through pinned buffers, on a stream of their own. */
bool copy_is_staged(const pgpu_rows *to, const pgpu_rows *from, uint64_t size);
/* Empties the pool. Returns whether it held anything. */
bool memory_make_room(pgpu_device *device);
/* Makes something that takes device memory. If that runs out, empties the pool and tries again. */
pgpu_status memory_try(pgpu_device *device, pgpu_status (*make)(void *object), void *object);
void memory_trim(pgpu_device *device);

static inline void deleter_call(struct deleter deleter)
{
    if (deleter.function)
        deleter.function(deleter.user);
}

/* interop/tensor.c */

/* May be given NULL. */
pgpu_tensor *tensor_retain(pgpu_tensor *tensor);

/* binding.c */

/* A host array gets no buffer: that is for its list to give. */
pgpu_status binding_create(pgpu_device *device, const pgpu_argument *argument,
                           struct binding **binding);
pgpu_status binding_create_named(pgpu_device *device, const char *name, pgpu_texture *texture,
                                 struct binding **binding);
void binding_release(struct binding *binding);
/* For a binding that is used again and again by one launch: gives it a buffer or a texture for a
 * moment, without retaining that. `view` is room that lasts as long. */
pgpu_status binding_lend(struct binding *binding, const pgpu_argument *argument, pgpu_buffer *view);
void binding_take_back(struct binding *binding);

static inline bool binding_is_host_array(const struct binding *binding)
{
    return binding->kind >= PGPU_ARGUMENT_IN && binding->kind <= PGPU_ARGUMENT_INOUT;
}

static inline bool binding_is_output(const struct binding *binding)
{
    return binding->kind == PGPU_ARGUMENT_OUT || binding->kind == PGPU_ARGUMENT_INOUT;
}

/* argument_list.c */

/* pgpu_ready_argument_list, with its uploads on `stream`. `positions` has each argument's index as
 * the caller knows it, or is NULL; one that repeats marks the layout of a strided array. */
pgpu_status argument_list_ready(const pgpu_argument *arguments, const size_t *positions,
                                size_t count, pgpu_stream *stream, pgpu_argument_list **list);
/* Gives one host array of the list its first contents again. Blocks. */
pgpu_status argument_list_reset(pgpu_argument_list *list, struct binding *binding,
                                pgpu_stream *stream);
/* A list with the same bindings, which later changes do not reach. */
pgpu_status argument_list_copy(pgpu_argument_list *list, pgpu_argument_list **copy);
/* pgpu_argument_list_download with no lock, and nothing kept for a later restore. */
pgpu_status argument_list_download(pgpu_argument_list *list, pgpu_stream *stream);

/* source.c */

const char *language_name(pgpu_language language);
pgpu_status language_check(pgpu_language language);

/* request.c */

/* Flags of a compile that only the library sets. */
enum {
    COMPILE_COMPLEX = 1 << 28, /* and with its complex types, which not every compiler can have */
    COMPILE_GENERIC = 1 << 29, /* with polygpu/generic.h */
    COMPILE_REFRESH = 1 << 30  /* take nothing from the cache, and replace what it has */
};

pgpu_status source_language(const pgpu_source *source, pgpu_language *language);
pgpu_status source_choose(const struct backend *backend, const pgpu_compile_options *options,
                          const pgpu_source **chosen, pgpu_language *language);
/* Copies and checks a caller's options. The functions below take only what this has passed. */
pgpu_status request_read_options(const pgpu_compile_options *given, pgpu_compile_options *options);
/* Reads the sources and their headers. Whatever the outcome, the caller frees the snapshot. */
pgpu_status request_take_snapshot(const pgpu_compile_options *options, struct snapshot *snapshot);
/* Whatever the outcome, the caller clears the request. */
pgpu_status request_prepare(const struct connection *connection,
                            const pgpu_compile_options *options, struct compile_request *request);
void request_clear(struct compile_request *request);

/* archive.c */

enum {
    ARCHIVE_VERSION = 2 /* which the put functions write; the take functions read any up to it */
};

/* Compile options that point into bytes which someone else keeps. */
struct recipe {
    pgpu_compile_options options;
    const char **lists[5];
    pgpu_header *headers;
    pgpu_source *sources;
};

/* Each take returns false if memory runs out; the reader tells of bytes that are unsound. Either
 * way the caller clears what was taken. */
void artifact_put(const pgpu_artifact *artifact, struct text *wire);
bool artifact_take(struct wire_reader *reader, uint64_t version, pgpu_artifact *artifact);
/* The options must be those of a snapshot. */
pgpu_status recipe_put(const pgpu_compile_options *options, struct text *wire);
bool recipe_take(struct wire_reader *reader, uint64_t version, struct recipe *recipe);
void recipe_clear(struct recipe *recipe);

/* offline.c */

pgpu_status backend_of_target(const char *target, const struct backend **backend);

/* bundle.c */

/* Fails if the bundle has nothing that this device could run. */
pgpu_status bundle_check(const pgpu_bundle *bundle, const pgpu_device *device);

/* compile.c */

/* Whatever the outcome, the caller clears the artifact. */
pgpu_status artifact_compile(const struct target *target, const pgpu_compile_options *options,
                             pgpu_artifact *artifact);
void artifact_clear(pgpu_artifact *artifact);
pgpu_status artifact_find_kernel(const pgpu_artifact *artifact, const char *name, size_t *index);

/* program.c */

/* pgpu_compile, for options that are checked and may have the library's own flags. */
pgpu_status program_compile(pgpu_device *device, pgpu_compile_options options,
                            pgpu_program **program);
/* Loads an artifact, which it takes over whatever the outcome. */
pgpu_status program_create(pgpu_device *device, pgpu_artifact *artifact, pgpu_program **program);

/* Whether a failure to load some code leaves it worth trying other code. */
static inline bool is_refusal(pgpu_status status)
{
    return status != PGPU_OK && status != PGPU_OUT_OF_MEMORY && status != PGPU_DEVICE_LOST;
}

/* named.c */

/* Gives the constants that a portable source declares their zeros. */
pgpu_status program_create_declared_constants(pgpu_program *program);
/* Whether the program has a constant or a texture of that name, and has not been given it. */
pgpu_status program_lacks_named(pgpu_program *program, const char *name, bool *lacks);
/* Checks an array for a constant of any program, and gives its bytes. */
pgpu_status constant_locate(const pgpu_array *values, const void **host, uint64_t *size);
/* The program's mutex must be held. NULL if nothing is bound to that name. */
struct binding **program_find_named(pgpu_program *program, const char *name);

/* kernel.c */

/* Refuses a block that the device or the kernel cannot run. */
pgpu_status kernel_check_block(pgpu_kernel *kernel, uint64_t threads, uint64_t dynamic_bytes);

/* signature.c */

/* Fills launch->bindings from its list and its program, whose mutexes are held, without retaining
 * them. Fails if they do not match the kernel's parameters. */
pgpu_status signature_match(pgpu_launch *launch);
/* Whether an array of that type may stand for a pointer or a constant. */
bool signature_takes_array(const struct parameter *parameter, pgpu_type type);

/* twins.c; the list's mutex is held, or only the caller has the list */

bool bindings_share_host_memory(const struct binding *a, const struct binding *b);
/* Looks among the first `count` of the list, but for the binding's own index. Refuses an output
 * that overlaps it in part. */
pgpu_status twins_find(const pgpu_argument_list *list, size_t count, size_t index,
                       const struct binding *binding, struct binding **twin);
/* Gives a binding its twin's buffer. */
pgpu_status twins_share(struct binding *binding, struct binding *twin);
/* An out array starts as zeros, unless its twin is an in-out array. */
const struct binding *twins_first_contents(const pgpu_argument_list *list,
                                           const struct binding *binding);
/* A replacement keeps a buffer of its own until the list is next used, since two arrays that are
 * being swapped are twins only in between. This makes those that still are share one. */
pgpu_status twins_join(pgpu_argument_list *list);

/* history.c */

/* Returns false if this is a run of a benchmark, which does not count. */
bool history_note_run(const pgpu_launch *launch);
/* The list has been restored. */
void history_forget(pgpu_argument_list *list);
/* While this is on, this thread's runs are those of a benchmark. Returns how it was before. */
bool history_set_timing(bool on);
enum history {
    HISTORY_NONE,   /* the array holds what it was given */
    HISTORY_OWN,    /* only this kernel and benchmarks have run on it */
    HISTORY_FOREIGN /* another kernel has */
};
/* Notes that a benchmark is about to time the launch on this output. */
enum history history_begin_timing(const pgpu_launch *launch, struct binding *array);

/* contents.c */

/* Whether matching types leave something for the next function to check. */
bool contents_matter(const struct binding *binding, const struct parameter *parameter);
/* Refuses a value that its parameter would read as another, and an array whose vectors are not laid
 * out as the kernel's are. `bytes` are those of a single value, or NULL. */
pgpu_status contents_check(const struct binding *binding, const void *bytes,
                           const struct parameter *parameter);
/* The same for every argument of a launch that has been matched. */
pgpu_status contents_check_launch(const pgpu_launch *launch);

/* launch.c */

/* Brings a launch up to date with its list and its program. Its mutex must be held. */
pgpu_status launch_refresh(pgpu_launch *launch);
/* Notes that the launch has been enqueued, for whatever later changes its arguments. */
void launch_note_afresh(pgpu_launch *launch, const pgpu_stream *stream);
static inline void launch_note_run(pgpu_launch *launch, const pgpu_stream *stream)
{
    if (launch->noted_at != launch->device->epoch + 1 || launch->noted_stream != stream)
        launch_note_afresh(launch, stream);
}

/* Runs a launch that only the caller can reach, after its bindings have been given new contents. */
pgpu_status launch_run_again(pgpu_launch *launch, const pgpu_launch_options *geometry,
                             pgpu_stream *stream);

#endif
