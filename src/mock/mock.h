/* The state of a mock, which is the same for every vendor. A driver's functions run with the mock's
 * mutex held: the tracer in front of them takes it. */
#ifndef MOCK_MOCK_H
#define MOCK_MOCK_H

#include <polygpu/array.h>
#include <polygpu/mock.h>

#include "driver/cuhip_types.h"
#include "driver/tracer.h"

enum {
    MOST_DEVICES = 16
};

struct profile {
    const struct family *family;
    const char *name;
    char architecture[64];
    int driver_version;
    int compiler_major, compiler_minor;
    const char *const *targets; /* that the compiler knows, ending with NULL */
    uint64_t memory_bytes;
    int compute_units, warp_size, threads_per_unit, threads_per_block;
    int max_block[3], max_grid[3];
    int shared_bytes, shared_opt_in_bytes, shared_per_unit_bytes;
    int max_texture_1d, max_texture_2d[2], max_texture_3d[3];
};

/* One vendor's driver. */
struct family {
    const char *backend;
    const struct api *runtime_api;
    const struct api *compiler_api; /* NULL if the runtime compiles */
    void (*fill_runtime)(struct table *table);
    void (*fill_compiler)(struct table *table);
    int out_of_memory[2]; /* the result code of the runtime, and of the compiler */
};

enum object_kind {
    OBJECT_CONTEXT,
    OBJECT_MEMORY,
    OBJECT_STREAM,
    OBJECT_EVENT,
    OBJECT_SOURCE,
    OBJECT_MODULE,
    OBJECT_FUNCTION,
    OBJECT_VARIABLE,
    OBJECT_ARRAY,
    OBJECT_TEXTURE
};

struct object {
    struct object *next;
    enum object_kind kind;
    uint64_t handle; /* the first of `size` addresses, or of one */
    int device;
    struct object *parent; /* which takes this with it when it goes */
    char *made_by;
    unsigned char *bytes;
    uint64_t size;
    struct text text;      /* a name; or source */
    struct text log, code; /* of source that was compiled */
    struct strings names;  /* asked of the compiler, each followed by its lowered name */
    union {
        unsigned retained;
        struct {
            uint64_t record; /* the operation that will reach it, or did; 0 if never recorded */
            double time;
        } event;
        struct {
            const struct kernel_definition *definition;
            int max_dynamic_shared;
        } function;
        struct {
            size_t row_bytes, height, depth;
            int format;
        } array;
        uint64_t texture_array;
    };
};

enum mock_parameter_kind {
    MOCK_VALUE,
    MOCK_POINTER,
    MOCK_TEXTURE
};

struct mock_parameter {
    enum mock_parameter_kind kind;
    pgpu_type type;
    uint32_t lanes;
    size_t size;
};

struct kernel_definition {
    struct kernel_definition *next;
    pgpu_mock_kernel given; /* its strings are not kept */
    char *name;
    bool checked;
    struct mock_parameter *parameters;
    size_t parameter_count;
};

struct variable_definition {
    struct variable_definition *next;
    uint64_t size;
    char name[];
};

enum operation_kind {
    OPERATION_COPY,
    OPERATION_LAUNCH,
    OPERATION_RECORD,
    OPERATION_FOLLOW
};

struct operation {
    struct operation *next;
    enum operation_kind kind;
    uint64_t number;
    uint64_t stream;
    int device;
    /* A fill is a copy of rows as wide as its pattern, from `pattern` with a pitch of 0. */
    unsigned char *to;
    const unsigned char *from;
    size_t width, height, to_pitch, from_pitch;
    unsigned char pattern[4];
    uint64_t event;  /* that a record reaches */
    uint64_t follow; /* the operation that this waits for */
    const struct object *function;
    pgpu_mock_launch launch;
    void **arguments; /* one block: the pointers, then the values that they point to */
    size_t arguments_size;
};

struct call {
    char *text;
    bool housekeeping;
};

struct thread_state {
    struct thread_state *next;
    uintptr_t thread;
    int depth;
    int devices[32]; /* CUDA's stack of contexts; HIP's current device is the first */
};

struct pgpu_mock {
    os_mutex mutex;
    struct profile profile;
    int device_count;
    pgpu_driver driver;
    struct table tables[2]; /* the runtime, and the compiler */
    struct tracer tracers[2];
    pgpu_mock_totals totals;

    struct call *calls;
    size_t call_count, call_capacity;
    struct strings lent;      /* strings that were returned */
    struct strings variables; /* of expectations, as "name=word" */
    struct text misuse;       /* in the present call */
    struct text problems;

    struct object *objects, *dead;
    size_t dead_count;
    uint64_t next_handle;
    uint64_t used_bytes[MOST_DEVICES];
    bool lost[MOST_DEVICES];
    bool started;
    struct thread_state *threads;

    struct operation *queue, **queue_end;
    uint64_t operation_count;
    double clock;
    double *durations;
    size_t duration_count, next_duration;
    pgpu_mock_launch last_launch;
    struct text last_kernel;

    struct kernel_definition *kernels;
    struct variable_definition *definitions;
    struct text compile_log;

    const struct symbol *fault_symbol;
    pgpu_mock_fault fault; /* `nth` counts down, and is 0 when there is none to come */
    bool fault_fired, crash_next, hang;
};

/* mock.c */

/* Notes that the present call is a misuse, and returns `code`. */
int mock_misuse(pgpu_mock *mock, int code, const char *format, ...) PRINTF_LIKE(3, 4);
/* Notes a mistake in the test itself. The mutex must be held. */
void mock_problem(pgpu_mock *mock, const char *format, ...) PRINTF_LIKE(2, 3);
/* Keeps a copy of the text until the mock forgets, frees the text, and returns the copy. */
const char *mock_lend(pgpu_mock *mock, struct text *text);
/* Copies a caller's sized struct over a zeroed one. Returns false if its size is unsound. */
bool mock_read_sized(const void *given, void *own, size_t size);

/* profiles.c */

bool profile_make(const pgpu_mock_options *options, struct profile *profile);

/* objects.c */

/* With `size` bytes behind it, if that is not 0. NULL if memory runs out. */
struct object *object_create(pgpu_mock *mock, enum object_kind kind, int device, uint64_t size);
void object_destroy(pgpu_mock *mock, struct object *object);
/* The live object whose addresses include `handle`, or NULL. */
struct object *object_at(const pgpu_mock *mock, uint64_t handle);
/* The live object of that kind and handle. Otherwise notes the misuse, and returns NULL. */
struct object *object_use(pgpu_mock *mock, enum object_kind kind, uint64_t handle);
/* The bytes behind a range of device addresses. Otherwise notes the misuse, and returns NULL. */
unsigned char *object_bytes(pgpu_mock *mock, uint64_t address, uint64_t size);
void objects_report_leaks(const pgpu_mock *mock, struct text *report);
void objects_free(pgpu_mock *mock);

static inline void *handle_of(const struct object *object)
{
    return (void *)(uintptr_t)object->handle; /* NOLINT(performance-no-int-to-ptr) */
}

/* queue.c */

/* Takes over the operation's `arguments`. Returns its number, or 0 if memory runs out. */
uint64_t queue_add(pgpu_mock *mock, const struct operation *operation);
/* Runs an operation and all that it waits for, if it is still pending. */
void queue_run_until(pgpu_mock *mock, uint64_t number);
/* The same, but stops at a kernel that hangs. Returns whether the operation is done. */
bool queue_poll(pgpu_mock *mock, uint64_t number);
void queue_run_stream(pgpu_mock *mock, uint64_t stream);
void queue_run_device(pgpu_mock *mock, int device);
bool queue_is_pending(const pgpu_mock *mock, uint64_t number);
/* Whether pending work needs the object. */
bool queue_uses(const pgpu_mock *mock, const struct object *object);
void queue_free(pgpu_mock *mock);

/* definitions.c */

const struct kernel_definition *kernel_definition_find(const pgpu_mock *mock, const char *name);
/* Whether the source has the last identifier of a name such as "a::b<int>". */
bool source_has_name(const char *source, const char *name);
uint64_t variable_size(const pgpu_mock *mock, const char *source, const char *name);
void definitions_free(pgpu_mock *mock);

/* expect.c */

void calls_add(pgpu_mock *mock, const struct trace_line *line);
void calls_clear(pgpu_mock *mock);

#endif
