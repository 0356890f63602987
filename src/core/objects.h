/* What is behind the public handles. The front end allocates, checks and frees these; a backend
 * reads them, and writes only the fields marked "native". */
#ifndef CORE_OBJECTS_H
#define CORE_OBJECTS_H

#include <stdatomic.h>

#include <polygpu/native.h>
#include <polygpu/polygpu.h>

#include "core/compiled.h"
#include "driver/table.h"

typedef atomic_size_t references;

enum {
    FAULT_CAPACITY = 1024
};

/* A driver's handle. All zeros until the backend has made it. */
union native {
    void *pointer;
    uint64_t address;
};

/* A backend and the tables that it calls. A table that is NULL is loaded when first needed. */
struct connection {
    const struct backend *backend;
    const struct table *runtime;
    const struct table *compiler;
    const pgpu_driver *driver; /* that those came from; or NULL */
    void *own_driver;          /* a mock that was made for this connection; or NULL */
    void (*release_driver)(void *driver);
    /* The version of a compiler that the driver has in place of the vendor's; or NULL. Such a
     * driver cannot load the vendor's code. */
    const char *substitute_compiler;
    void *foreign_context; /* to open a device in, in place of a new one; or NULL */
};

/* The streams on which something has been used since it was last waited for: NULL for none, the one
 * stream, or any other address for several. A stream here may have been released. */
typedef _Atomic(const void *) stream_use;

/* What a call that timed out could not release without waiting for the work. */
struct deferred_release {
    struct deferred_release *next;
    void (*release)(struct deferred_release *self);
};

/* What is on unless the caller says otherwise. Each adds driver calls, which a test of exact calls
 * does not want. */
struct defaults {
    bool speeds_up; /* the pool, staging, gates and sensors */
    bool restores;  /* the arrays of a benchmark */
};

struct pgpu_stream {
    pgpu_device *device;
    pgpu_stream *next;
    size_t holders; /* its owner, and each wait for the whole device; under streams_mutex */
    bool is_users;  /* made or adopted through the API */
    bool leaving;   /* it takes no more holders; under streams_mutex */
    bool foreign;   /* adopted, and so never destroyed */
    bool captures;  /* its work goes into a graph */
    pgpu_sequence *recording; /* which takes its work, in place of a driver; or NULL */
    union native native;
};

struct pgpu_host_buffer {
    pgpu_device *device;
    pgpu_host_buffer *next, **link; /* the second is what points to this one */
    uint64_t size;
    void *native_data;
    pgpu_stream native_stream;
    union native native;
};

struct pgpu_device {
    references references;
    /* Each launch reads these five, so they lie together. */
    const struct vtable *vtable;
    atomic_size_t watchers;  /* of the use of its buffers: see use.c */
    _Atomic(uint64_t) epoch; /* rises when any note of a run is forgotten */
    unsigned generation;     /* of the process that opened it */
    atomic_bool lost;
    struct connection connection;
    pgpu_device_info info;
    os_mutex loss_mutex;
    pgpu_error loss; /* the first cause, once lost */
    char loss_message[2 * FAULT_CAPACITY];
    os_mutex streams_mutex;
    pgpu_stream stream; /* the default one, and the head of the list of all */
    struct defaults defaults;
    bool pools, stages;
    _Atomic(struct deferred_release *) deferred_releases;
    _Atomic(uint64_t) allocated; /* the bytes of buffers, and of the pool */
    os_mutex memory_mutex;       /* guards the next two */
    struct block *pool;
    pgpu_host_buffer *pinned;
    os_mutex staging_mutex;
    struct staging *staging; /* NULL until it is needed */
    struct {
        atomic_bool taken; /* by a benchmark, which then owns the rest */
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
    /* These count only in an allocation. */
    bool foreign, read_only;
    bool is_part;        /* it is foreign, and its native handle stands for more than this */
    atomic_bool exposed; /* a list made it for a host array, and has handed it out */
    bool has_producer;   /* whose stream follows all work on it */
    union native producer_stream;
    atomic_bool pooled; /* it goes to the pool when it is released */
    struct deleter deleter;
};

struct pgpu_texture {
    references references;
    pgpu_device *device;
    pgpu_type type;
    uint32_t lanes;
    uint32_t dimensions;
    size_t extent[3]; /* x, y, z; 1 for an axis that it lacks */
    size_t row_bytes;
    pgpu_texture_options options; /* with no default address mode left */
    union native native_storage;
    union native native_sampler;
    union native native_tagged; /* the texture object with its TEXTURE_TAGS */
};

/* An argument, a constant or a named texture, ready for the device. It never changes once made, so
 * a launch holds on to its own while the list or the program moves on to another. */
struct binding {
    references references;
    pgpu_device *device;
    pgpu_argument_kind kind; /* a constant is a PGPU_ARGUMENT_BUFFER with no buffer */
    pgpu_type type;
    uint32_t lanes;
    uint64_t size;
    uint64_t innermost; /* an array's lanes, or else the last of several axes; or 0 */
    size_t position;    /* its index among the caller's arguments */
    bool is_layout;     /* of the strided array at that index */
    bool is_given;      /* a constant that the caller has set, not one that only starts as zeros */
    pgpu_buffer *buffer;
    pgpu_texture *texture;
    pgpu_tensor *tensor; /* that `host` lies in; or NULL */
    void *host;
    void *original; /* an in-out array as it was before its first download; the list guards it */
    union native native; /* what the kernel receives, unless this is a value */
    bool native_owned;
    bool recorded; /* a sequence has it; the list guards this */
    bool has_twin; /* another output of its list has had the same array, and shares its buffer */
    uint64_t given_at; /* the list's version, if it is a replacement */
    /* What has used a host array since it was readied or restored: see history.c. */
    _Atomic(uint64_t) run_by;
    atomic_bool was_timed;
    /* A value, padded with zeros; or the name of a constant or texture. */
    _Alignas(16) char bytes[];
};

struct pgpu_kernel {
    pgpu_program *program;
    struct compiled_kernel *compiled;
    atomic_bool described; /* compiled->properties has the device's own figures */
    union native native;
};

struct pgpu_program {
    references references; /* its kernels count here too */
    pgpu_device *device;
    pgpu_artifact artifact;
    pgpu_kernel *kernels;
    os_mutex mutex;
    atomic_uint_fast64_t version; /* rises when `named` changes */
    stream_use use;
    struct binding **named;
    size_t named_count;
    atomic_uint_fast64_t *family_version; /* its dispatcher's, which rises too; or NULL */
    union native native;
};

struct pgpu_argument_list {
    references references;
    pgpu_device *device;
    os_mutex mutex;
    atomic_uint_fast64_t version; /* rises when `bindings` changes */
    stream_use use;
    bool has_loose_twins; /* perhaps: see twins_join */
    size_t count;
    struct binding *bindings[];
};

struct pgpu_launch {
    pgpu_device *device;
    pgpu_kernel *kernel;
    pgpu_argument_list *list;
    /* While the device's epoch is 1 less than this, a run on that stream has nothing new to note.
     */
    _Atomic(uint64_t) noted_at;
    _Atomic(const pgpu_stream *) noted_stream;
    size_t grid[3], block[3], threads[3];
    uint64_t shared_bytes;
    pgpu_launch_options geometry; /* that launch_run_again has last checked; or zeros */
    os_mutex mutex;
    uint_fast64_t version; /* the list's plus the program's, when last bound; else 0 */
    size_t count;
    struct binding **bindings; /* one per parameter; NULL where shared_bytes goes */
    void **native_values;      /* as many, for the backend to fill */
    bool depends_on_contents;  /* its arguments match only with some values or shapes */
    union native native;
};

/* A launch; or a fill, if it has a pattern; or else a copy. */
struct step {
    /* These two are set once a sequence has recorded the step. */
    pgpu_status (*run)(const struct step *self, pgpu_stream *stream);
    void (*release)(const struct step *self);
    pgpu_launch *launch;
    pgpu_rows to, from;
    size_t width, height;
    unsigned char pattern[4];
    size_t pattern_size;
};

struct pgpu_sequence {
    pgpu_device *device;
    os_mutex mutex;
    struct step *steps;
    size_t count;
    union native native;
};

#endif
