/* A mock is an in-process fake GPU driver that records calls, detects misuse and fails on request.
 * This header has the state that all vendors share; objects.h, queue.h, kernels.h and checks.h have
 * the operations on that state.
 *
 * A mock driver's functions run with the mock's mutex held: the tracer in front of them takes
 * it. */
#ifndef MOCK_MODEL_H
#define MOCK_MODEL_H

#include <sys/queue.h>

#include <polygpu/array.h>
#include <polygpu/mock.h>

#include "base/sized.h"
#include "driver/cuhip_client_api.h"
#include "driver/tracer.h"
#include "driver/view.h"

enum {
    MAX_DEVICES = 16,
    CONTEXT_LIMITS = 7,
    LONGEST_NAME = 63,      /* of a parameter or its type */
    LARGEST_ARGUMENT = 4096 /* bytes reserved for a value of an unknown type */
};

/* Handles start above every address that a process can map, so dereferencing one on the host
 * faults. */
#define FIRST_HANDLE UINT64_C(0x0200000000000000)

/* The properties and limits of the device that a mock imitates. */
struct profile {
    const struct family *family;
    const char *name, *simulated_name;
    char architecture[64];
    int driver_version;
    int compiler_major, compiler_minor;
    const char *const *targets; /* the compiler's architectures; ends with NULL */
    uint64_t memory_bytes;
    int compute_units, warp_size, threads_per_unit, threads_per_block;
    int max_block[3], max_grid[3];
    int shared_bytes, shared_opt_in_bytes, shared_per_unit_bytes;
    int blocks_per_unit, reserved_shared_bytes; /* shared memory is reserved for each block */
    int groups[8]; /* the compute units in each group that a cluster must fit in; or zeros */
    int max_texture_1d, max_texture_2d[2], max_texture_3d[3];
    int max_layered, max_layers, max_linear; /* a layer's extent, and the texels of linear memory */
    int max_surface_1d, texture_alignment;
};

struct object;

/* One vendor's driver. */
struct family {
    const char *backend;
    const struct api *runtime_api;
    const struct api *compiler_api; /* NULL if the runtime compiles */
    void (*fill_runtime)(struct table *table);
    void (*fill_compiler)(struct table *table);
    void (*after_call)(pgpu_mock *mock);   /* may be NULL */
    void (*after_unlock)(pgpu_mock *mock); /* may be NULL; runs the caller's callbacks */
    void (*free_state)(pgpu_mock *mock, struct object *object); /* may be NULL */
    int out_of_memory[2]; /* the runtime's error code, then the compiler's */
};

enum object_kind {
    OBJECT_CONTEXT,
    OBJECT_MEMORY,
    OBJECT_STREAM,
    OBJECT_EVENT,
    OBJECT_SOURCE,
    OBJECT_LINKER,
    OBJECT_MODULE,
    OBJECT_FUNCTION,
    OBJECT_VARIABLE,
    OBJECT_ARRAY,
    OBJECT_TEXTURE,
    OBJECT_SURFACE,
    OBJECT_SUB_BUFFER, /* OpenCL's sub-buffer */
    OBJECT_SAMPLER,
    OBJECT_PINNED,
    OBJECT_LIBRARY,
    OBJECT_POOL,
    OBJECT_PHYSICAL,
    OBJECT_GRAPH,
    OBJECT_REPLAY
};

/* The form of an array or an image. */
struct shape {
    size_t dimensions, texel_bytes, row_bytes, height, depth;
    int format;
    unsigned channels;
    bool is_layered, is_linear, is_writable, is_readable;
};

/* Where an object or a call belongs. */
struct home {
    int device;
    uint64_t context; /* one that cuCtxCreate made; 0 for the device's primary one */
};

LIST_HEAD(object_list, object);

/* Anything that a mock driver hands out a handle or an address for. */
struct object {
    LIST_ENTRY(object) by_age, by_kind, sibling, garbage; /* see the lists in pgpu_mock */
    STAILQ_ENTRY(object) by_death;
    struct span addresses, host_addresses; /* host_addresses is for pinned memory only */
    bool is_dead;
    enum object_kind kind;
    uint64_t handle; /* for memory, the address of the first byte */
    int device;
    uint64_t context;            /* as in a struct home */
    bool is_of_library;          /* or like a library, of every device and context */
    bool is_borrowed;            /* its bytes are the program's */
    bool is_foreign;             /* a module or a function that a simulator cannot run */
    unsigned flags;              /* those that it was made with, where a program can ask for them */
    struct object *parent;       /* destroying the parent destroys this object */
    struct object_list parts;    /* the children of this object */
    size_t reference_count;      /* how many objects have this one as `retains` */
    struct object *retains;      /* OpenCL: the object that this one retains */
    bool needs_linking;          /* HIP: a program that is only compiled */
    struct opencl_state *opencl; /* see opencl/state.h */
    bool released;               /* OpenCL: alive only for keepers or pending work */
    struct kernel_definition *kernels; /* of an OpenCL program */
    struct operation *captured;        /* the work of a graph; or of a capture, newest first */
    char *made_by;
    unsigned char *bytes;
    uint64_t size;
    struct text text;      /* a name; or source */
    struct text log, code; /* the compiler's outputs */
    struct strings files;  /* simulator: the source's name, then each header's name and text */
    struct strings names;  /* name expressions, each followed by its lowered name */
    union {
        struct {
            unsigned retained;
            uint32_t peers; /* a bit for each device whose memory it has access to */
            int cache_preference;
            size_t limits[CONTEXT_LIMITS];
        };
        struct {
            uint64_t record; /* the operation that completes the event; 0 if never recorded */
            double start, time;
            uint64_t stream; /* HIP: the stream that the event was recorded on */
            uint64_t capture,
                captured_on; /* if it was recorded in a capture: the trunk, and the stream */
            bool untimed;
        } event;
        struct {
            uint64_t flushed; /* the last operation that OpenCL has been told to start */
            uint64_t capture; /* the stream that began the capture that this is in; or 0 */
            uint64_t
                joined; /* the last of its captured steps that the end of the capture follows */
            uint64_t last_node;
            bool profiles;
            int priority;
        } stream;
        struct {
            uint64_t offset, size;
        } part;
        struct {
            const struct kernel_definition *definition;
            bool limited; /* `max_dynamic_shared` overrides the default limit */
            bool has_large_clusters;
            int max_dynamic_shared;
            int carveout; /* plus 1 */
        } function;
        struct shape array;
        struct {            /* of a texture or a surface */
            uint64_t array; /* or the address of linear memory */
            struct shape shape;
            int filter, address[3];
            unsigned flags;
        } texture;
        struct {
            bool invalidated; /* it uses an object which has been destroyed */
            uint64_t source;  /* the graph that an executable one was made from */
        } graph;
        struct {           /* on a simulator */
            bool has_bits; /* that say which bytes have been written */
            bool is_set;   /* all have been, whatever the bits say */
        } memory;
        bool is_opaque;             /* of a module: the mock cannot tell what it has */
        uint64_t release_threshold; /* of a pool */
        bool read_only;             /* a variable that kernels cannot write */
    };
};

enum mock_parameter_kind {
    MOCK_VALUE,
    MOCK_POINTER,
    MOCK_TEXTURE,
    MOCK_CONSTANT, /* MOCK_CONSTANT, MOCK_LOCAL and MOCK_SAMPLER are OpenCL only */
    MOCK_LOCAL,
    MOCK_SAMPLER,
    MOCK_TENSOR_MAP
};

struct mock_parameter {
    enum mock_parameter_kind kind;
    pgpu_type type;
    uint32_t lanes;
    size_t size;                  /* 0 for a value of a type that the mock does not know */
    bool hidden;                  /* not passed to the test's pgpu_mock_body */
    bool is_written, is_read_too; /* of a surface or an OpenCL image */
    size_t offset; /* the index of the parameter that is added to this pointer; or 0 */
    char name[LONGEST_NAME + 1];
    char type_name[LONGEST_NAME + 1]; /* as OpenCL reports it */
    unsigned qualifiers;              /* likewise */
};

struct kernel_definition {
    struct kernel_definition *next;
    pgpu_mock_kernel given; /* from the test; the strings in it may dangle */
    char *name;
    const char *symbol; /* of an entry point in SPIR-V; or NULL */
    /* Whether the parameters are known, so that arguments can be checked. */
    bool checked;
    bool used; /* a compiled kernel has matched this definition */
    struct mock_parameter *parameters;
    size_t parameter_count;
    size_t claimed_count; /* OpenCL: the count that is reported if the kernel is not `checked` */
    size_t required_block[3];
    size_t export_index; /* simulator: the kernel's PGPU_DEV_EXPORT index */
};

struct variable_definition {
    struct variable_definition *next;
    uint64_t size;
    bool used;
    char name[];
};

enum operation_kind {
    OPERATION_COPY,
    OPERATION_LAUNCH,
    OPERATION_RECORD,
    OPERATION_WAIT_EVENT,
    OPERATION_CALL,
    OPERATION_GATE /* waits until the word at `from` is at least `width` */
};

/* One piece of enqueued work. */
struct operation {
    struct operation *next;
    enum operation_kind kind;
    uint64_t number;
    uint64_t stream;
    int device;
    /* A fill is a copy of rows as wide as its pattern, from `pattern` with a pitch of 0. */
    unsigned char *to;
    const unsigned char *from;
    uint64_t to_address, from_address; /* on CUDA and HIP, of a side that is on the device; or 0 */
    size_t width, height, to_pitch, from_pitch;
    unsigned char pattern[128];
    uint64_t *total; /* the counter that a copy's bytes are added to when enqueued; or NULL */
    uint64_t event;  /* the event that it completes, or 0; for a captured wait, the other stream */
    uint64_t follow; /* the number of the operation to wait for */
    cuhip_callback *callback;
    cuhip_stream_callback *stream_callback; /* in place of that; it is given `given_stream` */
    cuhip_stream given_stream;
    void *user;
    const struct object *function;
    pgpu_mock_launch launch;
    void **arguments; /* one block: the pointers, then their values; or an upload's staged bytes */
    size_t arguments_size;
    size_t view_count; /* on a simulator, these follow the values */
    uint64_t resident_blocks;
    bool has_invalid_argument; /* an argument is a dangling or invalid pointer or handle */
};

static inline bool operation_is_work(const struct operation *operation)
{
    return operation->kind == OPERATION_LAUNCH || operation->kind == OPERATION_COPY;
}

struct launch_record {
    pgpu_mock_launch launch;
    void *arguments;
    char kernel[];
};

struct fault {
    pgpu_mock_fault given;       /* `nth` counts down, and is 0 when there is none to come */
    const struct symbol *symbol; /* or NULL for any */
    bool fired;
};

struct thread_state {
    struct thread_state *next;
    uintptr_t thread;
    int depth;
    struct {
        struct home home;
        bool needs_pop;
    } stack[32];    /* CUDA's contexts; HIP's current device is that of the first */
    int last_error; /* HIP's */
    int capture_mode;
};

/* How a mock reaches a simulator, which keeps its device memory and really runs its kernels. */
struct executor {
    /* Allocates a new object's bytes and sets its handle. Returns false on failure. */
    bool (*allocate)(pgpu_mock *mock, struct object *object, bool poisoned);
    void (*free)(pgpu_mock *mock, const struct object *object);
    /* Maps an object's bytes at its handle, so that the host and kernels share one address. */
    bool (*share)(pgpu_mock *mock, struct object *object);
    /* Whether this is the simulator's own code. If it is so as text, `image` gets its bytes. */
    bool (*read_code)(const struct text *code, struct text *image);
    /* The launch that has been started and not finished; or NULL. */
    const struct operation *(*running)(const pgpu_mock *mock);
    /* Starts the launch unless it is already running. Returns whether it has ended. */
    bool (*advance)(pgpu_mock *mock, const struct operation *launch, bool wait);
    /* Learns of any operation that has run without a fault, while that is still in the queue. */
    void (*note)(pgpu_mock *mock, const struct operation *operation);
    /* The views that this thread's launch call is about. Returns their count. */
    size_t (*views)(const struct view **views);
};

struct pgpu_mock {
    os_mutex mutex;
    struct profile profile;
    uint32_t flags;
    int device_count;
    pgpu_driver driver;
    struct table tables[2]; /* the runtime, and the compiler */
    struct tracer tracers[2];
    struct trace_observer listener;
    const struct executor *executor; /* or NULL */
    struct simulator *simulator;     /* the executor's own state */
    pgpu_mock_totals totals;

    struct text calls;        /* per call: a byte that is 1 for housekeeping, then a string */
    struct strings lent;      /* strings returned to the test, until pgpu_mock_forget */
    struct strings isa_names; /* the strings that the mock comgr has returned */
    struct strings variables; /* of expectations, as "name=word" */
    struct text misuse;       /* misuse found during the current driver call */
    struct text problems;

    struct object_list objects, of_kind[OBJECT_REPLAY + 1]; /* live objects, newest first */
    STAILQ_HEAD(, object) dead; /* recently destroyed objects, oldest first */
    size_t dead_count;
    struct spans addresses; /* the address ranges of live and dead objects */
    struct spans pinned;
    /* OpenCL objects that are released and that nothing retains. `new_garbage` awaits the next
     * garbage collection; `garbage` was still in use by pending work at the last one. */
    struct object_list new_garbage, garbage;
    struct opencl_callback *event_callbacks; /* OpenCL: those that are not yet due, newest first */
    uint64_t done_when_collected;
    uint64_t next_handle;
    uint64_t used_bytes[MAX_DEVICES];
    int lost[MAX_DEVICES]; /* each device's sticky error; or 0 */
    unsigned primary_flags[MAX_DEVICES];
    bool started;
    bool serves_library; /* the current call needs no context */
    /* The mock is behind the drop-in libraries, and so serves programs that know nothing of it. */
    bool is_drop_in;
    bool must_execute;       /* a launch that will not run is a misuse */
    uint64_t unrun_launches; /* those with no body and no simulator */
    int last_result;         /* of the call that is ending */
    struct thread_state *threads;

    struct operation *queue, **queue_end;
    const struct operation *running; /* the launch whose pgpu_mock_body is running */
    uint64_t operation_count, captured_count;
    double clock;
    double *durations;
    size_t duration_count, next_duration;
    struct launch_record **launches; /* the last `launch_count` launches */
    size_t launch_count;

    struct kernel_definition *kernels;
    struct variable_definition *definitions;
    struct text compile_log;

    /* The names of the first kernel launched with no definition, and of the first variable with no
     * known size. */
    struct text undefined_kernel, undefined_variable;

    struct fault fault, injected; /* set by pgpu_mock_fail, and by pgpu_mock_sweep */
    struct text injected_call;    /* the first call that `injected` made fail */
    bool faulted, crash_next, hang;
};

/* Returns from the enclosing driver function if `expression` gives a result other than success. */
#define DEMAND(expression)            \
    do {                              \
        int demanded_ = (expression); \
        if (demanded_ != 0)           \
            return demanded_;         \
    } while (0)

/* Returns from the enclosing driver function, with `code`, if a pointer is NULL. */
#define DEMAND_POINTER(pointer, code) \
    DEMAND((pointer) ? 0 : mock_misuse(self, code, "`%s` is NULL", #pointer))

#define MOCK_DECLARE(need, slot, ...) slot##_function mock_##slot;
#define MOCK_ENTRY(need, slot, ...) table->entries[slot##_index] = (os_function *)mock_##slot;

/* mock.c */

/* Records the current call as a misuse, and evaluates to `code`. A macro, so that a static analyser
 * can see the value. */
#define mock_misuse(mock, code, ...) mock_answer((mock_note_misuse(mock, __VA_ARGS__), code))
void mock_note_misuse(pgpu_mock *mock, const char *format, ...) PRINTF_LIKE(2, 3);
static inline int mock_answer(int code)
{
    return code;
}

/* Notes a mistake in the test itself. The mutex must be held. */
void mock_problem(pgpu_mock *mock, const char *format, ...) PRINTF_LIKE(2, 3);
uint64_t *mock_total_of_copies(pgpu_mock *mock, bool to_host, bool from_host);
/* Frees `text` and returns a copy that stays valid until pgpu_mock_forget. */
const char *mock_lend(pgpu_mock *mock, struct text *text);
const char *mock_lend_locking(pgpu_mock *mock, struct text *text);
/* Copies a caller's sized struct over a zeroed one. Returns false if its struct_size is invalid, or
 * if it sets a field of a later version. */
#define MOCK_READ_SIZED(type, given, own) \
    (sized_read(given, own, SIZED_LEAST(type), sizeof(type), &(size_t){0}) == SIZED_OK)

#endif
