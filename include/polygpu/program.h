/* Compiling programs; their kernels, constants and named textures. */
#ifndef POLYGPU_PROGRAM_H
#define POLYGPU_PROGRAM_H

#include <polygpu/device.h>
#include <polygpu/texture.h>

PGPU_BEGIN

/* A file, or text in memory. With `text`, nothing is read and `path` only names it. */
typedef struct pgpu_source {
    const char *path;
    const char *text;
    pgpu_language language; /* needed unless `path` ends in .cu, .hip, .cl or .pgpu */
    uint32_t reserved;
} pgpu_source;

/* A header in memory, found by #include "name" or <name>. */
typedef struct pgpu_header {
    const char *name;
    const char *text;
} pgpu_header;

enum {
    PGPU_COMPILE_FAST_MATH = 1, /* in each compiler's own spelling */
    PGPU_COMPILE_CACHE = 2,     /* use the cache even where it is off by default: see cache.h */
    PGPU_COMPILE_NO_CACHE = 4
};

/* Lists of strings end with NULL (see PGPU_LIST), and may themselves be NULL. */
typedef struct pgpu_compile_options {
    uint32_t struct_size;
    uint32_t flags;
    pgpu_source source;
    /* Spelt as in the source: "image::blur<float, 3>". With none, every kernel is compiled that the
     * source and its headers define, but for templates, overloads and those that a macro names. */
    const char *const *kernels;
    const char *const *defines;         /* "NAME" or "NAME=VALUE" */
    const char *const *include_folders; /* searched after the folder of the source's path */
    const char *const *options;         /* given to the compiler as they are */
    const pgpu_header *headers;
    size_t header_count;
    /* The same kernels in other languages. Of these and `source`, the backend takes the one in its
     * own language, else the portable one, else any that it can compile. */
    const pgpu_source *alternatives;
    size_t alternative_count;
    /* The constants whose types the compiler is asked for, so that pgpu_program_set_constant can
     * check what it is given. */
    const char *const *constants;
} pgpu_compile_options;
#define PGPU_COMPILE_OPTIONS(...) PGPU_SIZED(pgpu_compile_options, __VA_ARGS__)

/* Compiles for exactly this device and loads the result. Blocks. Nothing in `options` is kept.
 * Fails with PGPU_FILE_ERROR, PGPU_UNSUPPORTED (no source in a language of this backend),
 * PGPU_NO_DRIVER (no compiler), PGPU_NOT_FOUND (no such kernel), PGPU_RESOURCE_LIMIT (too much
 * static shared or constant memory) or PGPU_COMPILE_FAILED; the log is then in pgpu_error. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_compile(pgpu_device *device,
                                                const pgpu_compile_options *options,
                                                pgpu_program **program);
PGPU_API void pgpu_program_release(pgpu_program *program);

/* pgpu_compile and pgpu_program_get_kernel in one, for options that name one kernel or a source
 * that has only one. Fails with PGPU_BAD_ARGUMENT, listing them, if there are several. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_compile_kernel(pgpu_device *device,
                                                       const pgpu_compile_options *options,
                                                       pgpu_kernel **kernel);

/* The name of the program's index-th kernel, valid as long as the program is; NULL past the last.
 */
PGPU_API const char *pgpu_program_kernel_name(const pgpu_program *program, size_t index);

/* The compiler's output, often "". Valid as long as the program is. */
PGPU_API const char *pgpu_program_log(const pgpu_program *program);

/* Whether it came from the cache, with no compiler run. */
PGPU_API bool pgpu_program_is_cached(const pgpu_program *program);

/* Sets the start of a constant from a dense array on the host, as pgpu_copy_constant_memory does,
 * but first checks the array's type against the constant's, as for a kernel's pointer. For that the
 * name must be in the compile options' `constants`, unless the array is PGPU_UNTYPED. Fails with
 * PGPU_BAD_ARGUMENT if it is not, or if the types differ. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_program_set_constant(pgpu_program *program,
                                                             const char *name,
                                                             const pgpu_array *values,
                                                             pgpu_stream *stream);

/* Copies plain bytes to the start of a constant that all the program's kernels share: a
 * __constant__ or __device__ variable on CUDA and HIP; on OpenCL a __constant parameter, which from
 * then on is left out of the positional arguments. Runs that are enqueued already see the old
 * value, on any stream. Blocks until done. Fails with PGPU_NOT_FOUND, or with PGPU_BAD_ARGUMENT if
 * the constant holds fewer than `size` bytes. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_copy_constant_memory(pgpu_program *program,
                                                             const char *name, const void *host,
                                                             uint64_t size, pgpu_stream *stream);

/* Gives a texture to the program, which keeps it alive. `name` is a __device__ or __constant__
 * texture object on CUDA and HIP; on OpenCL an image parameter with its sampler NAME_sampler, which
 * from then on are left out of the positional arguments. Blocks. Fails with PGPU_NOT_FOUND, or with
 * PGPU_UNSUPPORTED if the kernel's language cannot express the texture's modes. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_program_bind_texture(pgpu_program *program,
                                                             const char *name,
                                                             pgpu_texture *texture,
                                                             pgpu_stream *stream);

/* pgpu_texture_create and pgpu_program_bind_texture in one. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_copy_texture_memory(pgpu_program *program, const char *name,
                                                            const pgpu_array *texels,
                                                            const pgpu_texture_options *options,
                                                            pgpu_stream *stream);

/* A kernel by the name it was compiled under; NULL names the only one. Does not block. The caller
 * releases it. Fails with PGPU_NOT_FOUND, listing the names there are. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_program_get_kernel(pgpu_program *program, const char *name,
                                                           pgpu_kernel **kernel);
PGPU_API void pgpu_kernel_release(pgpu_kernel *kernel);

/* The kernel's program, for its constants, textures and log. Valid as long as the kernel is, and
 * not to be released. NULL for a NULL kernel. */
PGPU_API pgpu_program *pgpu_kernel_get_program(pgpu_kernel *kernel);

/* Owned by the library; later versions may append fields. Any figure may be PGPU_UNKNOWN. */
typedef struct pgpu_kernel_properties {
    int64_t registers;       /* per thread */
    int64_t shared_bytes;    /* static, per block */
    int64_t constant_bytes;  /* of the program's own constants */
    int64_t local_bytes;     /* per thread: stack and spills */
    int64_t max_threads;     /* per block */
    int64_t parameter_count; /* where this is unknown, arguments go unchecked */
} pgpu_kernel_properties;

/* `*properties` is valid as long as the kernel is. Does not wait for the device. */
PGPU_API PGPU_MUST_USE pgpu_status
pgpu_kernel_get_properties(pgpu_kernel *kernel, const pgpu_kernel_properties **properties);

/* The share of a compute unit's threads, from 0 to 1, that blocks of this size can keep resident;
 * PGPU_UNKNOWN without PGPU_FEATURE_OCCUPANCY. Does not wait for the device. Fails with
 * PGPU_RESOURCE_LIMIT if such a block cannot be launched. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_kernel_occupancy(pgpu_kernel *kernel, uint32_t threads,
                                                         uint64_t shared_bytes, double *occupancy);

PGPU_END

#endif
