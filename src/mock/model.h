/* The state of a mock, which is the same for every vendor. A driver's functions run with the mock's
 * mutex held: the tracer in front of them takes it. */
#ifndef MOCK_MODEL_H
#define MOCK_MODEL_H

#include <sys/queue.h>

#include <polygpu/array.h>
#include <polygpu/mock.h>

#include "base/sized.h"
#include "driver/cuhip_types.h"
#include "driver/tracer.h"

enum {
    MOST_DEVICES = 16,
    LONGEST_NAME = 63,      /* of a parameter or its type */
    LARGEST_ARGUMENT = 4096 /* the room that a value of an unknown type gets */
};

/* Past every address that a process can map, so that the host faults if it uses one. */
#define FIRST_HANDLE UINT64_C(0x0200000000000000)

struct profile {
    const struct family *family;
    const char *name, *simulated_name;
    char architecture[64];
    int driver_version;
    int compiler_major, compiler_minor;
    const char *const *targets; /* that the compiler knows, ending with NULL */
    uint64_t memory_bytes;
    int compute_units, warp_size, threads_per_unit, threads_per_block;
    int max_block[3], max_grid[3];
    int shared_bytes, shared_opt_in_bytes, shared_per_unit_bytes;
    int blocks_per_unit,
        reserved_shared_bytes; /* the second is taken from the unit by each block */
    int max_texture_1d, max_texture_2d[2], max_texture_3d[3];
};

/* One vendor's driver. */
struct family {
    const char *backend;
    const struct api *runtime_api;
    const struct api *compiler_api; /* NULL if the runtime compiles */
    void (*fill_runtime)(struct table *table);
    void (*fill_compiler)(struct table *table);
    void (*after_call)(pgpu_mock *mock); /* may be NULL */
    int out_of_memory[2];                /* the result code of the runtime, and of the compiler */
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
    OBJECT_TEXTURE,
    OBJECT_PART, /* OpenCL's sub-buffer */
    OBJECT_SAMPLER,
    OBJECT_PINNED,
    OBJECT_GRAPH,
    OBJECT_REPLAY
};

LIST_HEAD(object_list, object);

struct object {
    LIST_ENTRY(object) by_age, by_kind, sibling, unwanted; /* see the lists in pgpu_mock */
    STAILQ_ENTRY(object) by_death;
    struct span addresses, host_addresses; /* the second of pinned memory */
    bool is_dead;
    enum object_kind kind;
    uint64_t handle; /* the first of `size` addresses, or of one */
    int device;
    struct object *parent;             /* which takes this with it when it goes */
    struct object_list parts;          /* whose parent this is */
    size_t keepers;                    /* how many keep this alive */
    struct object *keeps;              /* on OpenCL: what lives on while this does */
    bool released;                     /* ... and so is only alive for another's sake */
    struct kernel_definition *kernels; /* of an OpenCL program */
    struct operation *captured;        /* by a stream, or for a graph */
    char *made_by;
    unsigned char *bytes;
    uint64_t size;
    struct text text;      /* a name; or source */
    struct text log, code; /* of source that was compiled */
    struct strings files;  /* for a simulator: its own name, then each header's name and text */
    struct strings names;  /* asked of the compiler, each followed by its lowered name */
    union {
        unsigned retained;
        struct {
            uint64_t record; /* the operation that will reach it, or did; 0 if never recorded */
            double start, time;
            uint64_t stream; /* that it was recorded on, for HIP */
            bool untimed;
        } event;
        struct {
            uint64_t flushed; /* the last operation that OpenCL has been told to start */
            bool profiles, captures;
        } stream;
        struct {
            uint64_t offset, size;
        } part;
        struct {
            const struct kernel_definition *definition;
            bool limited; /* to `max_dynamic_shared`, in place of what a block gets unasked */
            int max_dynamic_shared;
        } function;
        struct {
            size_t dimensions, texel_bytes, row_bytes, height, depth;
            int format;
            unsigned channels;
        } array;
        struct {
            uint64_t array;
            int filter, address[3];
            unsigned flags;
        } texture;
        bool spoilt;       /* of a graph: something that it uses has gone */
        unsigned mappings; /* of an OpenCL buffer */
        bool from_binary;  /* of an OpenCL program */
        bool read_only;    /* of a variable, for a kernel */
    };
};

enum mock_parameter_kind {
    MOCK_VALUE,
    MOCK_POINTER,
    MOCK_TEXTURE,
    MOCK_CONSTANT, /* these three are OpenCL's */
    MOCK_LOCAL,
    MOCK_SAMPLER
};

struct mock_parameter {
    enum mock_parameter_kind kind;
    pgpu_type type;
    uint32_t lanes;
    size_t size;                  /* 0 for a value of a type that the mock does not know */
    bool hidden;                  /* from a body */
    bool is_written, is_read_too; /* of an OpenCL image */
    char name[LONGEST_NAME + 1];
    char type_name[LONGEST_NAME + 1]; /* as OpenCL reports it */
};

struct kernel_definition {
    struct kernel_definition *next;
    pgpu_mock_kernel given; /* its strings are not kept */
    char *name;
    bool checked;
    bool used; /* a compiled kernel has had its name */
    struct mock_parameter *parameters;
    size_t parameter_count;
    size_t required_block[3];
    size_t export_index; /* on a simulator */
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
    OPERATION_FOLLOW,
    OPERATION_GATE /* waits until the word at `from` is at least `width` */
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
    unsigned char pattern[128];
    uint64_t *total; /* that counts the bytes of a copy once it is enqueued; or NULL */
    uint64_t event;  /* that is reached when this is done; or 0 */
    uint64_t follow; /* the operation that this waits for */
    const struct object *function;
    pgpu_mock_launch launch;
    void **arguments; /* one block: the pointers, then the values that they point to */
    size_t arguments_size;
    bool astray; /* one of them leads to nothing that is alive */
};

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
    int devices[32]; /* CUDA's stack of contexts; HIP's current device is the first */
};

/* How a mock reaches a simulator, which keeps its device memory and really runs its kernels. */
struct executor {
    /* Gives the bytes for an object that is about to be made, and its handle; or NULL. */
    unsigned char *(*allocate)(pgpu_mock *mock, uint64_t size, bool poisoned, uint64_t *handle);
    void (*free)(pgpu_mock *mock, const struct object *object);
    /* The launch that has been started and not finished; or NULL. */
    const struct operation *(*running)(const pgpu_mock *mock);
    /* Starts the launch if need be. Returns whether it has ended. */
    bool (*advance)(pgpu_mock *mock, const struct operation *launch, bool wait);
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

    struct text calls;        /* for each, a byte that is 1 for housekeeping, and then a string */
    struct strings lent;      /* strings that were returned */
    struct strings isa_names; /* that comgr has handed out */
    struct strings variables; /* of expectations, as "name=word" */
    struct text misuse;       /* in the present call */
    struct text problems;

    struct object_list objects, of_kind[OBJECT_REPLAY + 1]; /* the living, newest first */
    STAILQ_HEAD(, object) dead; /* the latest to be destroyed, oldest first */
    size_t dead_count;
    struct spans addresses; /* of all those, living or dead */
    struct spans pinned;
    /* On OpenCL, what is released and has no keepers: lately, and while work still needed it. */
    struct object_list just_unwanted, unwanted;
    uint64_t done_when_collected;
    uint64_t next_handle;
    uint64_t used_bytes[MOST_DEVICES];
    int lost[MOST_DEVICES]; /* the result that each has given ever since; or 0 */
    bool started;
    struct thread_state *threads;

    struct operation *queue, **queue_end;
    const struct operation *running; /* while its body runs */
    uint64_t operation_count;
    double clock;
    double *durations;
    size_t duration_count, next_duration;
    struct launch_record **launches; /* the latest of totals.launches */
    size_t launch_count;

    struct kernel_definition *kernels;
    struct variable_definition *definitions;
    struct text compile_log;

    /* The first kernel to be launched with no definition, and constant to lack a size. */
    struct text undefined_kernel, undefined_variable;

    struct fault fault, injected; /* the test's, and that of pgpu_mock_sweep */
    struct text injected_call;    /* the first that the sweep has failed */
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

/* Notes that the present call is a misuse, and gives `code` where an analyser can see it. */
#define mock_misuse(mock, code, ...) mock_answer((mock_note_misuse(mock, __VA_ARGS__), code))
void mock_note_misuse(pgpu_mock *mock, const char *format, ...) PRINTF_LIKE(2, 3);
static inline int mock_answer(int code)
{
    return code;
}

/* Notes a mistake in the test itself. The mutex must be held. */
void mock_problem(pgpu_mock *mock, const char *format, ...) PRINTF_LIKE(2, 3);
uint64_t *mock_total_of_copies(pgpu_mock *mock, bool to_host, bool from_host);
/* Keeps a copy of the text until the mock forgets, frees the text, and returns the copy. */
const char *mock_lend(pgpu_mock *mock, struct text *text);
const char *mock_lend_locking(pgpu_mock *mock, struct text *text);
/* Copies a caller's sized struct over a zeroed one. Returns false if its size is unsound, or if it
 * sets a field of a later version. */
#define MOCK_READ_SIZED(type, given, own) \
    (sized_read(given, own, SIZED_LEAST(type), sizeof(type), &(size_t){0}) == SIZED_SOUND)

#endif
