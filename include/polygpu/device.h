/* Finding and opening devices, and reading their limits and features.
 *
 *     PGPU_SCOPED(pgpu_device, device);
 *     PGPU_CHECK(pgpu_device_open("auto", NULL, &device));
 *     const pgpu_device_info *info = pgpu_device_get_info(device);
 *     printf("%s is %s\n", info->spec, info->name);
 */
#ifndef POLYGPU_DEVICE_H
#define POLYGPU_DEVICE_H

#include <polygpu/base.h>

PGPU_BEGIN

/* The languages that kernels are written in, each with its file extension. */
typedef enum pgpu_language {
    PGPU_LANGUAGE_DEFAULT = 0, /* a source: by its extension; device options: portable */
    PGPU_LANGUAGE_CUDA = 1,    /* .cu */
    PGPU_LANGUAGE_HIP = 2,     /* .hip */
    PGPU_LANGUAGE_OPENCL = 3,  /* .cl */
    PGPU_LANGUAGE_PORTABLE = 4 /* .pgpu */
} pgpu_language;

/* Returns the language that a file's extension stands for, without reading the file: .cu or .cuh,
 * .hip, .cl, .ocl or .opencl, and .pgpu. Returns PGPU_LANGUAGE_DEFAULT for any other extension, or
 * for NULL. */
PGPU_API pgpu_language pgpu_language_of_path(const char *path);

/* Bits of pgpu_device_info.features. */
enum {
    PGPU_FEATURE_GPU = 1 << 0,              /* a GPU, not a CPU that stands in for one */
    PGPU_FEATURE_F64 = 1 << 1,              /* double arithmetic */
    PGPU_FEATURE_F16 = 1 << 2,              /* half arithmetic */
    PGPU_FEATURE_TEXTURES = 1 << 3,         /* the native language can read textures */
    PGPU_FEATURE_ADDRESS_PER_AXIS = 1 << 4, /* each texture axis can have its own address mode */
    PGPU_FEATURE_OCCUPANCY = 1 << 5,        /* pgpu_kernel_occupancy has an answer */
    PGPU_FEATURE_SIMULATED = 1 << 6,        /* a simulator, whose times are not a GPU's */
    PGPU_FEATURE_GRAPHS = 1 << 7,           /* a sequence is one call to the driver */
    PGPU_FEATURE_GATES = 1 << 8,            /* a benchmark can be gated */
    PGPU_FEATURE_COOPERATIVE = 1 << 9,      /* launches whose blocks all run at once */
    PGPU_FEATURE_CLUSTERS = 1 << 10,        /* launches in clusters of blocks */
    PGPU_FEATURE_MANAGED = 1 << 11,         /* buffers that the host can address too */
    PGPU_FEATURE_PRIORITIES = 1 << 12,      /* streams with a priority */
    PGPU_FEATURE_CALLBACKS = 1 << 13,       /* pgpu_stream_call does not block */
    PGPU_FEATURE_TENSOR_MAPS = 1 << 14,     /* pgpu_argument_tensor_map */
    /* An OpenCL device that takes SPIR-V, and so CUDA source, in which PGPU_SPIRV is defined. */
    PGPU_FEATURE_SPIRV = 1 << 15
};

/* A device's names and limits. The library owns this struct, and later versions may append fields.
 * Any figure may be PGPU_UNKNOWN. */
typedef struct pgpu_device_info {
    char spec[32];          /* the string that opens this device: "cuda:0" */
    char name[256];         /* "NVIDIA H100 80GB HBM3" */
    char platform[128];     /* "NVIDIA CUDA", "Portable Computing Language" */
    char architecture[128]; /* "sm_90", "gfx90a:sramecc+:xnack-", "OpenCL C 1.2" */
    const char *backend;    /* "cuda", "hip" or "opencl" */
    uint64_t features;      /* PGPU_FEATURE_* bits */
    int64_t index;          /* among the backend's devices, from 0 */
    int64_t memory_bytes;
    int64_t max_buffer_bytes; /* the largest single allocation */
    int64_t compute_units;    /* multiprocessors, in CUDA's terms */
    int64_t warp_size;        /* in threads */
    int64_t max_threads_per_block;
    int64_t max_threads_per_unit; /* threads resident on one compute unit */
    int64_t max_block[3];         /* x, y, z, in threads */
    int64_t max_grid[3];          /* x, y, z, in blocks */
    int64_t max_threads_per_axis; /* grid times block */
    int64_t max_shared_bytes;     /* per block, static and dynamic together */
    int64_t max_constant_bytes;
    int64_t max_texture[3][3]; /* [dimensions - 1][x, y, z], in texels */
    int64_t view_alignment;    /* in bytes, for a view that a kernel in OpenCL C is given */
    bool compiles_offline;     /* pgpu_compile_offline can make this device's code */
} pgpu_device_info;

/* What a backend found on this machine. No string is NULL. Later versions may append fields. */
typedef struct pgpu_backend_info {
    const char *name;     /* as pgpu_backend_name spells it */
    const char *reason;   /* each place tried, why it failed and what to install; or "" */
    const char *library;  /* the driver's file, or "" */
    const char *version;  /* the driver's version, or "" */
    const char *compiler; /* the run-time compiler's file, or ""; on OpenCL, the clang for CUDA */
    const char *compiler_version; /* the run-time compiler's version, or "" */
    const char *compiler_reason;  /* why the compiler is absent, or "" */
    const pgpu_device_info *const *devices;
    size_t device_count;
    const char *const *targets; /* the compiler's targets, for pgpu_compile_offline */
    size_t target_count;
    bool available; /* there is at least one device */
} pgpu_backend_info;

/* Returns the operating system and the processor as a static string: "Linux 6.1.0 x86_64". */
PGPU_API const char *pgpu_system(void);

/* Returns the name of the index-th backend as a static string, or NULL past the last. The real
 * backends come first, in order of preference, and then the simulators. */
PGPU_API const char *pgpu_backend_name(size_t index);

/* Loads a backend's libraries and lists its devices. `name` is as pgpu_backend_name returns it; an
 * unknown name is PGPU_BAD_ARGUMENT. `driver` is NULL, or a mock's driver. A backend that is absent
 * is not a failure: see `available` and `reason`. The caller releases `info`. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_backend_query(const char *name, const pgpu_driver *driver,
                                                      pgpu_backend_info **info);

/* Releases the result of pgpu_backend_query, with its strings and device descriptions. */
PGPU_API void pgpu_backend_info_release(pgpu_backend_info *info);

/* Flags for pgpu_device_options.flags. A flag and its NO_ form cannot both be set. The pool and
 * staging are on by default for a real driver, and off for a mock, a simulator and under
 * POLYGPU_TRACE. By default, staging also needs a GPU, and is used only where it pays. */
enum {
    PGPU_DEVICE_POOL = 1, /* keep released buffers' memory for later ones */
    PGPU_DEVICE_NO_POOL = 2,
    PGPU_DEVICE_STAGING = 4, /* move large copies through pinned memory, on several threads */
    PGPU_DEVICE_NO_STAGING = 8
};

typedef struct pgpu_device_options {
    uint32_t struct_size;
    pgpu_language language;    /* the language that "auto" must be able to compile */
    const pgpu_driver *driver; /* a mock's, in place of the vendor's; must outlive the device */
    const pgpu_bundle *bundle; /* a bundle that "auto" must be able to load; not kept */
    uint32_t flags;            /* PGPU_DEVICE_* flags */
    uint32_t reserved;
    /* If this is set, a thread that waits for a kernel polls, and calls it every 50 ms. Returning
     * true ends the wait as a timeout does. It may not call polygpu. Releasing a handle never calls
     * it. */
    bool (*is_interrupted)(void *user);
    void *user; /* passed to `is_interrupted` */
} pgpu_device_options;
#define PGPU_DEVICE_OPTIONS(...) PGPU_SIZED(pgpu_device_options, __VA_ARGS__)

/* Opens a device, and blocks while the driver starts. `spec` is one of these, in any letter case:
 *
 * - "auto" or NULL obeys POLYGPU_DEVICE. Without that variable it takes the first that works of
 *   CUDA, HIP, an OpenCL GPU and an OpenCL CPU.
 * - "cuda", "hip" or "opencl" names a backend. The suffix ":N" picks a device by index, and
 *   ":local" picks one by the rank that an MPI launcher has given this process on its machine.
 * - "sim-cuda" or "sim-hip" creates a new simulator.
 *
 * A named backend never falls back to another: it fails with PGPU_NO_DRIVER or PGPU_NO_DEVICE.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_device_open(const char *spec,
                                                    const pgpu_device_options *options,
                                                    pgpu_device **device);

/* Releases a device. The device closes once everything that was created on it is released too. */
PGPU_API void pgpu_device_release(pgpu_device *device);

/* Returns the device's description, valid as long as the device is, or NULL for a NULL device. */
PGPU_API const pgpu_device_info *pgpu_device_get_info(const pgpu_device *device);

/* Blocks until every stream of the device is idle. Fails with PGPU_TIMEOUT after `timeout_seconds`,
 * unless the timeout is PGPU_NO_TIMEOUT. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_device_wait(pgpu_device *device, double timeout_seconds);

/* Gives how many of the device's memory_bytes are free for new buffers, counting what the pool
 * would give back. Other processes can change this at any time. Gives PGPU_UNKNOWN on OpenCL. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_device_free_bytes(pgpu_device *device, int64_t *bytes);

/* Frees the memory that the buffer pool and staging keep for reuse. Live buffers are not affected.
 * May block until the device is idle. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_device_trim(pgpu_device *device);

/* A bug that a simulator has found. No string is NULL. Later versions may append fields. */
typedef struct pgpu_report {
    const char *check;   /* its kind in POLYGPU_SIM_CHECKS; "" if no setting passes over it */
    const char *message; /* one line, which has all the fields below */
    const char *kernel;  /* "" for a race between two copies */
    uint32_t block[3], thread[3];
    const char *file, *other_file; /* the second is of the other side of a race or a barrier */
    uint32_t line, other_line;     /* 0 where the file is "" */
} pgpu_report;

/* Returns the index-th of the bugs for which a simulator has lost the device, or NULL past the last
 * and on any other device. There are at most 16. A report is valid as long as the device is. */
PGPU_API const pgpu_report *pgpu_device_get_report(const pgpu_device *device, size_t index);

PGPU_END

#endif
