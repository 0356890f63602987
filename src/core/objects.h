/* The objects behind the public handles. The front end allocates, checks and frees them; a backend
 * reads them, and writes only the fields named "native". */
#ifndef CORE_OBJECTS_H
#define CORE_OBJECTS_H

#include <stdatomic.h>

#include <polygpu/native.h>
#include <polygpu/polygpu.h>

#include "core/compiled.h"
#include "driver/table.h"

typedef atomic_size_t references;

enum {
    FAULT_CAPACITY = 3584
};

/* A driver's handle. All zeros until the backend has made it. */
union native {
    void *pointer;
    uint64_t address;
};

/* A backend and the driver function tables that it calls. A NULL table is loaded on first use. */
struct connection {
    const struct backend *backend;
    const struct table *runtime;
    const struct table *compiler;
    const pgpu_driver *driver; /* the mock driver that supplied the tables; or NULL */
    void *own_driver;          /* a mock that was made for this connection; or NULL */
    void (*release_driver)(void *driver);
    /* The version of the compiler that a simulator uses in place of the vendor's; or NULL. A driver
     * with such a compiler cannot load the vendor's code. */
    const char *substitute_compiler;
    void *foreign_context; /* another library's context to open the device in; or NULL */
};

/* The streams that have used an object since the last wait for it: NULL for none, the stream if
 * there is one, or any other address for several. The stream may since have been released. */
typedef _Atomic(const void *) stream_use;

/* A release that a timed-out call put off, because it would have had to wait for the device. */
struct deferred_release {
    struct deferred_release *next;
    void (*release)(struct deferred_release *self);
};

/* The features that are on unless the caller says otherwise. Each adds driver calls, which a test
 * of exact call sequences does not want. */
struct defaults {
    bool optimises; /* the pool, staging, gates and sensors */
    bool restores;  /* a benchmark restores its arrays */
};

struct pgpu_stream {
    pgpu_device *device;
    pgpu_stream *next;
    size_t references; /* the owner and each walk of the list; under streams_mutex */
    bool user_created; /* made or adopted through the API */
    bool releasing;    /* being released, so it takes no new references; under streams_mutex */
    bool foreign;      /* adopted, and so never destroyed */
    bool is_untimed;   /* none of its events is ever timed, which makes its copies cheaper */
    int priority;
    bool captures;            /* its work is captured into a graph */
    pgpu_sequence *recording; /* the sequence that gets its work instead of the driver; or NULL */
    size_t branch;            /* of that sequence */
    union native native;
};

struct pgpu_host_buffer {
    pgpu_device *device;
    pgpu_host_buffer *next, **link; /* `link` is the pointer that points to this node */
    uint64_t size;
    void *native_data;
    pgpu_stream native_stream;
    union native native;
};

struct pgpu_device {
    references references;
    /* Every launch reads the next six fields, so they are adjacent in memory. */
    const struct vtable *vtable;
    atomic_size_t watchers;  /* benchmarks and imported arrays that track buffer use: see use.c */
    _Atomic(uint64_t) epoch; /* rises to invalidate every launch's `noted_at` */
    unsigned generation;     /* of the process that opened it */
    atomic_bool lost;
    _Atomic(uint16_t) recordings; /* how many sequences are being recorded */
    struct connection connection;
    pgpu_device_info info;
    os_mutex loss_mutex;
    pgpu_error loss; /* the first cause, once lost */
    char loss_message[ERROR_MESSAGE_CAPACITY];
    os_mutex streams_mutex;
    pgpu_stream stream; /* the default one, and the head of the list of all */
    struct defaults defaults;
    bool (*is_interrupted)(void *user); /* from its options */
    void *user;
    bool pools, stages;
    bool always_stages; /* as the options asked, and not only where it pays */
    bool pools_exactly; /* a buffer never gets an allocation that is larger than itself */
    _Atomic(struct deferred_release *) deferred_releases;
    _Atomic(uint64_t) allocated; /* the bytes of buffers, and of the pool */
    os_mutex memory_mutex;       /* guards `pool` and `pinned` */
    struct pool *pool;           /* NULL until it is needed */
    pgpu_host_buffer *pinned;
    os_mutex staging_mutex;
    struct staging *staging;           /* NULL until it is needed */
    _Atomic(uint64_t) stageable_bytes; /* of all copies so far that were large enough */
    pgpu_stream shortcut; /* an untimed stream for small copies, if it has a handle: see copy.c */
    struct {
        atomic_bool taken; /* by a benchmark, which then owns the other fields */
        bool calibrated;
        double overhead_ms;
        pgpu_host_buffer word;
    } gate;
    void *native_context, *native_id;
    void *native; /* vtable->state_size bytes, zeroed */
};

struct pgpu_event {
    pgpu_device *device;
    os_mutex mutex;
    bool recorded;
    bool is_untimed; /* only ever waited for, which makes it cheaper to record */
    /* If its latest record was in a sequence: that one's serial, and the mark that stands for it.
     */
    uint64_t sequence;
    size_t mark;
    union native native;
};

/* Tells another library that its memory is no longer used. */
struct deleter {
    void (*function)(void *user); /* may be NULL */
    void *user;
};

struct pgpu_buffer {
    references references;
    pgpu_device *device;
    pgpu_buffer *whole; /* the allocation that a view is part of; for an allocation, itself */
    uint64_t start;
    uint64_t size;
    union native native; /* the allocation's; an empty one has none */
    /* The remaining fields are valid only in an allocation, not in a view. */
    uint64_t capacity; /* of the allocation, which may be larger if it came from the pool */
    bool foreign, read_only, is_managed;
    void *native_data;   /* the host's address of managed memory */
    bool is_part;        /* foreign, and only a part of the memory behind its native handle */
    atomic_bool exposed; /* made by an argument list for a host array, then given to the caller */
    bool has_producer;   /* imported with a stream, which must follow all work on the buffer */
    union native producer_stream;
    atomic_bool pooled; /* it goes to the pool when it is released */
    struct deleter deleter;
};

struct pgpu_texture {
    references references;
    pgpu_device *device;
    pgpu_type type;
    uint32_t lanes;
    uint32_t dimensions; /* not counting layers */
    enum texture_layout layout;
    size_t extent[3]; /* x, y, and z or layers; 1 for an axis that it lacks */
    size_t row_bytes;
    pgpu_buffer *buffer;          /* the texels of a texture that is in place; or NULL */
    pgpu_texture_options options; /* with every PGPU_ADDRESS_DEFAULT resolved */
    union native native_storage, native_sampler, native_surface;
    union native native_view; /* a handle for just the part of a buffer that holds the texels */
    union native native_tagged, native_tagged_surface; /* the objects with their TEXTURE_TAGS */
};

/* An argument, a constant or a named texture, ready for the device. A binding is replaced rather
 * than changed, so a launch can keep its reference while the list or the program gets a new one. */
struct binding {
    references references;
    pgpu_device *device;
    pgpu_argument_kind kind; /* a constant is a PGPU_ARGUMENT_BUFFER with no buffer */
    pgpu_type type;
    uint32_t lanes;
    uint64_t size;
    uint64_t innermost; /* an array's lanes, or else the last of several axes; or 0 */
    size_t position;    /* its index among the caller's arguments */
    bool is_layout;     /* holds the layout of the strided array at `position` */
    bool is_read_only;  /* an array that the caller has flagged so */
    bool is_weak;       /* a value with PGPU_ARRAY_WEAK */
    bool is_given;      /* a constant that the caller has set, not one that is only zero-filled */
    pgpu_buffer *buffer;
    _Atomic(pgpu_buffer *)
        map_copy; /* a tensor map's bytes, once a kernel takes a pointer to them */
    pgpu_texture *texture;
    pgpu_tensor *tensor; /* the owner of `host`; or NULL */
    void *host;
    /* A copy of an input from before a download first overwrote it; under the list's mutex. */
    void *original;
    union native native; /* what the kernel receives, unless this is a value */
    bool native_owned;
    bool recorded;     /* a sequence refers to the binding; under the list's mutex */
    bool has_twin;     /* has shared its host array, and so its buffer, with another output */
    uint64_t given_at; /* for a replacement, the list's version at the time */
    /* Which kernels and benchmarks have run on a host array since it was readied or restored: see
     * history.c. */
    _Atomic(uint64_t) run_by;
    atomic_bool was_timed;
    /* A value, padded with zeros; a tensor map; or the name of a constant or texture. */
    _Alignas(16) char bytes[];
};

enum {
    TENSOR_MAP_BYTES = 128,
    TENSOR_MAP_DIMENSIONS = 5
};

/* An array and its tiles, with the fastest axis first. */
struct tensor_map {
    pgpu_type type;
    uint32_t dimensions, swizzle;
    uint64_t shape[TENSOR_MAP_DIMENSIONS], strides[TENSOR_MAP_DIMENSIONS];
    uint32_t tile[TENSOR_MAP_DIMENSIONS];
};

struct pgpu_kernel {
    pgpu_program *program;
    struct compiled_kernel *compiled;
    _Atomic(struct kept_launch *) kept; /* for pgpu_kernel_enqueue; or NULL */
    atomic_bool described;              /* compiled->properties has the device's own figures */
    size_t
        native_cluster[3]; /* once described, the blocks in a cluster that it requires; or zeros */
    bool native_counts_clusters;    /* once described: the driver takes its grid in clusters */
    _Atomic(uint64_t) native_shape; /* see watch.c of OpenCL */
    union native native;
};

struct pgpu_program {
    references references; /* includes the references to its kernels */
    pgpu_device *device;
    pgpu_artifact artifact;
    pgpu_kernel *kernels;
    os_mutex mutex;
    atomic_uint_fast64_t version; /* rises when `named` changes */
    stream_use use;
    struct binding **named;
    size_t named_count;
    atomic_uint_fast64_t *family_version; /* its dispatcher's, raised too; or NULL */
    /* See offsets.c: the options to compile a second form with, or nothing; and that form, or NULL.
     */
    struct text recipe;
    _Atomic(pgpu_program *) with_offsets;
    struct spirv_program *native_spirv; /* if its code is SPIR-V; or NULL */
    union native native;
};

struct pgpu_argument_list {
    references references;
    pgpu_device *device;
    os_mutex mutex;
    atomic_uint_fast64_t version; /* rises when `bindings` changes */
    stream_use use;
    bool has_loose_twins; /* twins may still have separate buffers: see twins_join */
    size_t count;
    struct binding *bindings[];
};

struct pgpu_launch {
    pgpu_device *device;
    pgpu_kernel *kernel;
    pgpu_argument_list *list;
    /* The device's epoch plus 1, and the stream, when a run was last noted. While both still match,
     * launch_note_run has nothing to do. */
    _Atomic(uint64_t) noted_at;
    _Atomic(const pgpu_stream *) noted_stream;
    size_t grid[3], block[3], threads[3];
    uint64_t shared_bytes;
    bool is_cooperative;
    size_t cluster[3];            /* zeros for none */
    pgpu_launch_options geometry; /* the last that launch_run_again checked; or zeros */
    os_mutex mutex;
    uint_fast64_t version; /* the list's plus the program's, when last bound; else 0 */
    size_t count;
    struct binding **bindings;        /* one per parameter; NULL where shared_bytes goes */
    void **native_values;             /* one per parameter, for the backend to fill */
    bool depends_on_contents;         /* matching types are not enough: see contents.c */
    const pgpu_program *with_offsets; /* the program's second form, once the launch has needed it */
    bool native_has_offsets;
    struct constant_copy *native_copies; /* see constants.c of OpenCL */
    union native native;
};

/* One piece of work: a launch if `launch` is set, a fill if there is a pattern, or else a copy. */
struct step {
    /* `run` and `release` are set only in a step that a sequence records. */
    pgpu_status (*run)(const struct step *self, pgpu_stream *stream);
    void (*release)(const struct step *self);
    pgpu_launch *launch;
    pgpu_rows to, from;
    size_t width, height;
    unsigned char pattern[4];
    size_t pattern_size;
    /* The remaining fields are for a sequence, whose steps also order its branches. */
    enum {
        STEP_WORK,
        STEP_MARK,  /* records `mark` */
        STEP_FOLLOW /* waits for it */
    } kind;
    size_t branch, mark;
    size_t launches_before;
    union native native; /* the launch's node, in a graph that can be changed */
};

struct pgpu_sequence {
    pgpu_device *device;
    os_mutex mutex;
    uint64_t serial;
    struct step *steps;
    size_t count;
    size_t launch_count;             /* with the empty ones, which have no step */
    size_t branch_count, mark_count; /* branch 0 is the stream of the run, and is not counted */
    pgpu_stream *branches;           /* NULL unless the steps are being captured, or are replayed */
    pgpu_event *marks;
    bool is_editable; /* an argument has been replaced */
    union native native;
    union native native_template; /* the graph that the steps' nodes belong to */
    union native native_retired;  /* the graph from before it was editable, which may be running */
};

#endif
