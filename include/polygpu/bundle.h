/* Bundles: kernels that are compiled ahead of time for several GPUs, and stored in one file with
 * their source. A device that takes the compiled code needs no compiler.
 *
 *     PGPU_SCOPED(pgpu_bundle, bundle);
 *     PGPU_SCOPED(pgpu_program, program);
 *     PGPU_CHECK(pgpu_bundle_open("kernels.bundle", &bundle));
 *     PGPU_CHECK(pgpu_bundle_load(bundle, device, &program));
 */
#ifndef POLYGPU_BUNDLE_H
#define POLYGPU_BUNDLE_H

#include <polygpu/launch.h>
#include <polygpu/program.h>

PGPU_BEGIN

/* Creates a bundle by compiling for each of `targets`, as pgpu_compile_offline does. `targets` ends
 * with NULL, and may be NULL for a bundle of source alone. An sm_ target also gives PTX, unless the
 * program needs linking or names an architecture's own features. "spirv64" gives nothing if there
 * is a source that OpenCL compiles itself. Every source is stored too, with the headers that it
 * includes from its own folder and from `include_folders`. Blocks until done. The caller releases
 * the bundle.
 *
 * Fails as pgpu_compile_offline does; with PGPU_BAD_ARGUMENT if the options name no kernel; and
 * with PGPU_UNSUPPORTED if a header is included through a macro.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_create(const char *const *targets,
                                                      const pgpu_driver *driver,
                                                      const pgpu_compile_options *options,
                                                      pgpu_bundle **bundle);

/* Reads a bundle from a file, and keeps neither the file nor `path`. Fails with PGPU_FILE_ERROR if
 * the file is unreadable, damaged or not a bundle, and with PGPU_UNSUPPORTED for a later format. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_open(const char *path, pgpu_bundle **bundle);

/* Reads a bundle from `size` bytes, which are copied. Fails with PGPU_FILE_ERROR if the bytes are
 * damaged or not a bundle, and with PGPU_UNSUPPORTED for a later format. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_open_memory(const void *bytes, size_t size,
                                                           pgpu_bundle **bundle);

/* Releases a bundle. Programs that were loaded from the bundle stay valid. */
PGPU_API void pgpu_bundle_release(pgpu_bundle *bundle);

/* Writes a bundle to `path`. The file is replaced whole, or the call fails with PGPU_FILE_ERROR and
 * leaves the file as it was. A link is followed, and a stream such as /dev/stdout is written
 * through. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_save(const pgpu_bundle *bundle, const char *path);

/* Returns the bytes that pgpu_bundle_save writes, valid as long as the bundle is, and stores their
 * count in `*size` unless `size` is NULL. A NULL bundle gives NULL and 0. */
PGPU_API const void *pgpu_bundle_bytes(const pgpu_bundle *bundle, size_t *size);

/* Creates a program from the first form in the bundle that the device accepts: a binary, then PTX
 * or SPIR-V, and then the source. Only the source needs a compiler, and fails as pgpu_compile does.
 * Blocks until done. The caller releases the program, which does not need the bundle. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_load(const pgpu_bundle *bundle, pgpu_device *device,
                                                    pgpu_program **program);

/* The most sizes that describe a problem. */
#define PGPU_MAX_PROBLEM_SIZES 8

/* The geometry of a launch, as expressions over defines and the problem's sizes, which
 * docs/tuning.md describes. The fields are those of pgpu_launch_options, with commas between x, y
 * and z. Set `block`, and either `grid` or `size`; the others may be NULL. */
typedef struct pgpu_geometry {
    const char *grid, *size, *block, *cluster, *shared_bytes;
    uint64_t flags; /* PGPU_LAUNCH_* flags */
} pgpu_geometry;

/* One way to compile and launch a kernel: the best that a tuner found for a device and a problem,
 * or the default. Each list ends with NULL, or is NULL. */
typedef struct pgpu_variant {
    uint32_t struct_size;
    uint32_t flags; /* of the compile: PGPU_COMPILE_FAST_MATH, or 0 */
    const char *kernel;
    /* Where it was tuned, or NULL for the default. Only the backend, the name, the platform, the
     * architecture, the features and `compiles_offline` are read. */
    const pgpu_device_info *device;
    const char *problem;        /* the sizes that it was tuned for, as in "M=4096,N=64"; or NULL */
    const char *const *defines; /* in place of the bundle's whole list */
    const char *const *options; /* likewise */
    /* Expressions that a problem's sizes must make true for the variant to be chosen. */
    const char *const *conditions;
    pgpu_geometry geometry;
} pgpu_variant;
#define PGPU_VARIANT(...) PGPU_SIZED(pgpu_variant, __VA_ARGS__)

/* Adds a variant, and compiles the bundle's source for it: for its device's architecture if that
 * compiles offline, and the default for the bundle's targets. Blocks and fails as
 * pgpu_bundle_create does. pgpu_results_bundle and `polygpu compile --tuned` add the winners of a
 * search this way.
 *
 * Fails with PGPU_BAD_ARGUMENT for a malformed expression, or if the kernel's other variants have
 * other sizes, by their names. No other thread may use the bundle meanwhile, and what
 * pgpu_bundle_bytes and pgpu_bundle_choose gave is no longer valid. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_add(pgpu_bundle *bundle, const pgpu_driver *driver,
                                                   const pgpu_variant *variant);

/* How near a variant's device is to the one that asked. */
typedef enum pgpu_match {
    PGPU_MATCH_DEFAULT = 0,
    PGPU_MATCH_ARCHITECTURE = 1, /* on OpenCL: a device of the same platform and kind */
    PGPU_MATCH_DEVICE = 2        /* a device of the same name, on the same backend */
} pgpu_match;

/* A kernel in its best known variant. The library allocates this struct, and later versions may
 * append fields. The strings are valid as long as the bundle is. */
typedef struct pgpu_choice {
    pgpu_kernel *kernel;                 /* released with the choice */
    const pgpu_launch_options *geometry; /* for the sizes that were asked for */
    pgpu_match match;
    const char *device;         /* the name of the device that it was tuned on, or "" */
    const char *problem;        /* the sizes that it was tuned for, or "" */
    const char *const *defines; /* ends with NULL */
} pgpu_choice;

/* Loads the best known variant of a kernel for a device and a problem: one tuned on the same
 * device, or else on the same architecture, or else the default. Among those it takes the one whose
 * sizes are nearest by ratio, or of equals the one added last, and passes over any whose conditions
 * the sizes do not meet. `sizes` are in the order of the tuner's problem; for a kernel tuned with
 * none, `size_count` is 0.
 *
 * Blocks and fails as pgpu_bundle_load does. Fails with PGPU_NOT_FOUND if the kernel has no
 * variants, with PGPU_UNSUPPORTED if none holds for the sizes, and with PGPU_BAD_ARGUMENT for the
 * wrong count of sizes. The caller releases the choice. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_choose(const pgpu_bundle *bundle,
                                                      pgpu_device *device, const char *kernel,
                                                      const uint64_t *sizes, size_t size_count,
                                                      pgpu_choice **choice);

/* Releases a choice, with its kernel. A launch keeps the kernel alive. */
PGPU_API void pgpu_choice_release(pgpu_choice *choice);

PGPU_END

#endif
