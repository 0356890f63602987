/* Finding and opening devices. */
#ifndef POLYGPU_DEVICE_H
#define POLYGPU_DEVICE_H

#include <polygpu/base.h>

PGPU_BEGIN

typedef enum pgpu_language {
    PGPU_LANGUAGE_DEFAULT = 0, /* of a source: by its extension; of a device: portable */
    PGPU_LANGUAGE_CUDA = 1,    /* .cu */
    PGPU_LANGUAGE_HIP = 2,     /* .hip */
    PGPU_LANGUAGE_OPENCL = 3,  /* .cl */
    PGPU_LANGUAGE_PORTABLE = 4 /* .pgpu */
} pgpu_language;

/* The language that a file's extension stands for, or PGPU_LANGUAGE_DEFAULT. */
PGPU_API pgpu_language pgpu_language_of_path(const char *path);

enum {
    PGPU_FEATURE_GPU = 1 << 0,              /* not a CPU that stands in for one */
    PGPU_FEATURE_F64 = 1 << 1,              /* double arithmetic */
    PGPU_FEATURE_F16 = 1 << 2,              /* half arithmetic */
    PGPU_FEATURE_TEXTURES = 1 << 3,         /* the native language can read textures */
    PGPU_FEATURE_ADDRESS_PER_AXIS = 1 << 4, /* ... with another address mode on each axis */
    PGPU_FEATURE_OCCUPANCY = 1 << 5,        /* pgpu_kernel_occupancy has an answer */
    PGPU_FEATURE_SIMULATED = 1 << 6,        /* a simulator, whose times are not a GPU's */
    PGPU_FEATURE_GRAPHS = 1 << 7,           /* a sequence is one call to the driver */
    PGPU_FEATURE_GATES = 1 << 8             /* a benchmark can be gated */
};

/* Owned by the library; later versions may append fields. Figures may be PGPU_UNKNOWN. */
typedef struct pgpu_device_info {
    char spec[32];          /* opens this device: "cuda:0" */
    char name[256];         /* "NVIDIA H100 80GB HBM3" */
    char platform[128];     /* "NVIDIA CUDA", "Portable Computing Language" */
    char architecture[128]; /* "sm_90", "gfx90a:sramecc+:xnack-", "OpenCL C 1.2" */
    const char *backend;    /* "cuda", "hip" or "opencl" */
    uint64_t features;
    int64_t index; /* among its backend's devices */
    int64_t memory_bytes;
    int64_t max_buffer_bytes;
    int64_t compute_units;
    int64_t warp_size;
    int64_t max_threads_per_block;
    int64_t max_threads_per_unit;
    int64_t max_block[3];
    int64_t max_grid[3];          /* in blocks */
    int64_t max_threads_per_axis; /* grid times block */
    int64_t max_shared_bytes;     /* per block, static and dynamic together */
    int64_t max_constant_bytes;
    int64_t max_texture[3][3]; /* [dimensions - 1][x, y, z], in texels */
    int64_t view_alignment;    /* a view that is a kernel argument starts at a multiple of this */
    bool compiles_offline;     /* pgpu_compile_offline takes its architecture, and makes its code */
} pgpu_device_info;

/* What a backend found on this machine. No string is NULL. Later versions may append fields. */
typedef struct pgpu_backend_info {
    const char *name;
    const char *reason;   /* each place tried, why it failed and what to install; or "" */
    const char *library;  /* the driver's file, or "" */
    const char *version;  /* the driver's version, or "" */
    const char *compiler; /* the run-time compiler's file; "" if absent or part of the driver */
    const char *compiler_version;
    const char *compiler_reason; /* why the compiler is absent, or "" */
    const pgpu_device_info *const *devices;
    size_t device_count;
    const char *const *targets; /* that the compiler knows, for pgpu_compile_offline */
    size_t target_count;
    bool available; /* there is at least one device */
} pgpu_backend_info;

/* The operating system and the processor, as a static string: "Linux 6.1.0 x86_64". */
PGPU_API const char *pgpu_system(void);

/* The name of the index-th backend, or NULL past the last: the real ones in order of preference,
 * and then the simulators. */
PGPU_API const char *pgpu_backend_name(size_t index);

/* Loads a backend's libraries and lists its devices. `driver` is NULL, or a mock's. A backend
 * that is absent is no failure: see `available` and `reason`. The caller releases `info`. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_backend_query(const char *name, const pgpu_driver *driver,
                                                      pgpu_backend_info **info);
PGPU_API void pgpu_backend_info_release(pgpu_backend_info *info);

/* These are on by default for a real driver, and off for a mock, a simulator and under
 * POLYGPU_TRACE. By default, staging also needs a GPU and 4 processors. */
enum {
    PGPU_DEVICE_POOL = 1, /* keep released buffers' memory for later ones */
    PGPU_DEVICE_NO_POOL = 2,
    PGPU_DEVICE_STAGING = 4, /* move large copies through pinned memory, on several threads */
    PGPU_DEVICE_NO_STAGING = 8
};

typedef struct pgpu_device_options {
    uint32_t struct_size;
    pgpu_language language;    /* what "auto" must be able to compile */
    const pgpu_driver *driver; /* used in place of the vendor's; must outlive the device */
    const pgpu_bundle *bundle; /* what "auto" must be able to load; it is not kept */
    uint32_t flags;
    uint32_t reserved;
} pgpu_device_options;
#define PGPU_DEVICE_OPTIONS(...) PGPU_SIZED(pgpu_device_options, __VA_ARGS__)

/* Opens "cuda", "hip" or "opencl", each with an optional ":N" or ":local" (by the rank that an MPI
 * launcher has given this process on its machine), or a new "sim-cuda" or "sim-hip", in any letter
 * case. "auto" (or NULL) obeys POLYGPU_DEVICE, and without it takes the first of CUDA, HIP, an
 * OpenCL GPU and an OpenCL CPU that works. A named backend never falls back: it fails with
 * PGPU_NO_DRIVER or PGPU_NO_DEVICE. Blocks while the driver starts. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_device_open(const char *spec,
                                                    const pgpu_device_options *options,
                                                    pgpu_device **device);
PGPU_API void pgpu_device_release(pgpu_device *device);

/* Valid as long as the device is. NULL for a NULL device. */
PGPU_API const pgpu_device_info *pgpu_device_get_info(const pgpu_device *device);

/* Blocks until every stream of the device is idle, or fails with PGPU_TIMEOUT. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_device_wait(pgpu_device *device, double timeout_seconds);

/* Frees what the pool and staging keep. May block until the device is idle. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_device_trim(pgpu_device *device);

PGPU_END

#endif
