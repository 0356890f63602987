/* Compiling source into a program on a device, and using the program's kernels, named constants and
 * named textures.
 *
 *     const float gain = 2;
 *     PGPU_SCOPED(pgpu_program, program);
 *     PGPU_SCOPED(pgpu_kernel, kernel);
 *     PGPU_CHECK(pgpu_compile(
 *         device, &PGPU_COMPILE_OPTIONS(.source = {.path = "amplify.pgpu"}), &program));
 *     PGPU_CHECK(pgpu_copy_constant_memory(program, "gain", &gain, sizeof gain, NULL));
 *     PGPU_CHECK(pgpu_program_get_kernel(program, "amplify", &kernel));
 */
#ifndef POLYGPU_PROGRAM_H
#define POLYGPU_PROGRAM_H

#include <polygpu/device.h>
#include <polygpu/texture.h>

PGPU_BEGIN

/* Kernel source, in a file or in memory. If `text` is set, no file is read and `path` only names
 * the source. */
typedef struct pgpu_source {
    const char *path;
    const char *text;
    pgpu_language language; /* needed unless pgpu_language_of_path can tell */
    uint32_t reserved;
} pgpu_source;

/* A header in memory, found by #include "name" or <name>. */
typedef struct pgpu_header {
    const char *name;
    const char *text;
} pgpu_header;

/* Flags for pgpu_compile_options.flags. The two cache flags cannot both be set. */
enum {
    PGPU_COMPILE_FAST_MATH = 1, /* pass the compiler its own fast-math option */
    PGPU_COMPILE_CACHE = 2,     /* use the cache even where it is off by default: see cache.h */
    PGPU_COMPILE_NO_CACHE = 4,  /* neither read nor write the cache */
    /* The source may have host code, such as a main function, which is never run. If NVRTC or
     * hiprtc refuses the source, nvcc or AMD's clang is started as a process to compile it. */
    PGPU_COMPILE_HOST_CODE = 8,
    /* More compiles of this source will follow, with other defines or kernels. NVRTC then
     * precompiles the large libraries that it includes, which makes this compile a little slower.
     */
    PGPU_COMPILE_ONE_OF_MANY = 16
};

/* What to compile, and how. Each list of strings ends with NULL (see PGPU_LIST), or is NULL. */
typedef struct pgpu_compile_options {
    uint32_t struct_size;
    uint32_t flags; /* PGPU_COMPILE_* flags */
    pgpu_source source;
    /* The kernels to compile, spelt as in the source: "image::blur<float, 3>", or for an overload
     * "fill(float *, int)". If this is NULL, every kernel that the source and its headers define is
     * compiled, except for templates and overloads. */
    const char *const *kernels;
    const char *const *defines;         /* "NAME" or "NAME=VALUE" */
    const char *const *include_folders; /* searched after the folder of the source's path */
    const char *const *options;         /* passed to the compiler unchanged */
    const pgpu_header *headers;
    size_t header_count;
    /* The same kernels in other languages. Among the alternatives and `source`, the backend takes
     * the source in its own language, else the portable one, else any that it can compile. */
    const pgpu_source *alternatives;
    size_t alternative_count;
    /* The names of the constants whose types the compiler is asked for, so that
     * pgpu_program_set_constant can check the values that it is given. */
    const char *const *constants;
    /* Further sources, each compiled by itself with these options and linked into the program. One
     * in a language that the backend cannot compile is left out, so the list can serve all the
     * alternatives. On CUDA and HIP, the main source must declare each kernel that is named. */
    const pgpu_source *linked;
    size_t linked_count;
} pgpu_compile_options;
#define PGPU_COMPILE_OPTIONS(...) PGPU_SIZED(pgpu_compile_options, __VA_ARGS__)

/* Compiles a program for exactly this device and loads it. Blocks until done, and keeps no pointer
 * into `options`. Fails with:
 *
 * - PGPU_COMPILE_FAILED if the compiler or the linker rejects the source; its output is in
 *   pgpu_error.log.
 * - PGPU_FILE_ERROR if a source file cannot be read.
 * - PGPU_UNSUPPORTED if no source is in a language of this backend.
 * - PGPU_NO_DRIVER if the backend's compiler is absent, or a linker that the program needs.
 * - PGPU_NOT_FOUND if the source lacks a named kernel.
 * - PGPU_RESOURCE_LIMIT for too much static shared memory or constant memory.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_compile(pgpu_device *device,
                                                const pgpu_compile_options *options,
                                                pgpu_program **program);

/* Loads code that is already compiled: on CUDA a cubin, PTX or a fatbin; on HIP an AMD code
 * object or an uncompressed offload bundle of them; and on OpenCL, SPIR-V. The `size` bytes are
 * copied. Needs no compiler, and blocks until done.
 *
 * The program has every kernel in the code, under its name in the source and under its symbol.
 * Arguments are checked against the sizes that the code states, and the types that a C++ symbol
 * spells. Fails with PGPU_FILE_ERROR if the bytes are damaged or are no such code, and with
 * PGPU_UNSUPPORTED if the code is for another GPU or still needs linking, or on a simulator or an
 * OpenCL device without PGPU_FEATURE_SPIRV. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_program_load(pgpu_device *device, const void *code,
                                                     size_t size, pgpu_program **program);

/* Releases a program. Kernels and launches keep their program alive. Dropping the last reference
 * waits for the device's streams. */
PGPU_API void pgpu_program_release(pgpu_program *program);

/* Compiles a program and gives its only kernel: pgpu_compile and pgpu_program_get_kernel in one
 * call. The options must name one kernel, or the source must have only one. Blocks and fails as
 * pgpu_compile does. If there are several kernels, fails with PGPU_BAD_ARGUMENT and lists them. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_compile_kernel(pgpu_device *device,
                                                       const pgpu_compile_options *options,
                                                       pgpu_kernel **kernel);

/* Returns the name of the program's index-th kernel, valid as long as the program is. Returns NULL
 * past the last kernel, or for a NULL program. */
PGPU_API const char *pgpu_program_kernel_name(const pgpu_program *program, size_t index);

/* Returns the compiler's output, which is often "" and is valid as long as the program is. Returns
 * "" for a NULL program. */
PGPU_API const char *pgpu_program_log(const pgpu_program *program);

/* Returns whether the program came from the cache, with no compiler run; false for NULL. */
PGPU_API bool pgpu_program_is_cached(const pgpu_program *program);

/* Copies a dense host array to the start of a named constant, as pgpu_copy_constant_memory does,
 * but first checks the array's type against the constant's, by the rules for a kernel's pointer
 * parameter. The check needs `name` to be listed in pgpu_compile_options.constants; a PGPU_UNTYPED
 * array is not checked, and one with PGPU_ARRAY_WEAK is converted value by value. Fails with
 * PGPU_BAD_ARGUMENT if the name is not listed, if the types differ, or if the array is in a buffer.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_program_set_constant(pgpu_program *program,
                                                             const char *name,
                                                             const pgpu_array *values,
                                                             pgpu_stream *stream);

/* Copies `size` plain bytes to the start of a named constant, which all the program's kernels
 * share. In CUDA and HIP source, `name` is a __constant__ or __device__ variable. In OpenCL C,
 * `name` is a __constant parameter, which from then on is left out of the positional arguments.
 * `host` may be NULL if `size` is 0.
 *
 * Runs that are enqueued already, on any stream, see the old value. Blocks until done. Fails with
 * PGPU_NOT_FOUND for an unknown name, or with PGPU_BAD_ARGUMENT if the constant holds fewer than
 * `size` bytes.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_copy_constant_memory(pgpu_program *program,
                                                             const char *name, const void *host,
                                                             uint64_t size, pgpu_stream *stream);

/* Copies the first `size` bytes of a __device__ or __constant__ variable to `host`, once the runs
 * that are enqueued on any stream are done. Blocks until done. Fails as pgpu_copy_constant_memory
 * does, and with PGPU_UNSUPPORTED on OpenCL, unless the source is CUDA or HIP. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_program_read_variable(pgpu_program *program,
                                                              const char *name, void *host,
                                                              uint64_t size, pgpu_stream *stream);

/* Binds a texture to a name in the program, which keeps the texture alive. On CUDA and HIP, `name`
 * is a __device__ or __constant__ texture object. On OpenCL, `name` is an image parameter with the
 * sampler NAME_sampler, and from then on both are left out of the positional arguments.
 *
 * Runs that are enqueued already, on any stream, see the old texture. Blocks until done. Fails with
 * PGPU_NOT_FOUND for an unknown name, or with PGPU_UNSUPPORTED if the kernel's language cannot
 * express the texture's modes.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_program_bind_texture(pgpu_program *program,
                                                             const char *name,
                                                             pgpu_texture *texture,
                                                             pgpu_stream *stream);

/* Creates a texture from `texels` and binds it to `name`: pgpu_texture_create and
 * pgpu_program_bind_texture in one call, which blocks and fails as those do. The program owns the
 * texture. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_copy_texture_memory(pgpu_program *program, const char *name,
                                                            const pgpu_array *texels,
                                                            const pgpu_texture_options *options,
                                                            pgpu_stream *stream);

/* Gives a kernel by the name that it was compiled under, without blocking. The caller releases the
 * kernel. A NULL `name` selects the only kernel, and is PGPU_BAD_ARGUMENT if there are several. An
 * unknown name is PGPU_NOT_FOUND. Either message lists the program's kernels. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_program_get_kernel(pgpu_program *program, const char *name,
                                                           pgpu_kernel **kernel);

/* Releases a kernel, and its reference to its program. */
PGPU_API void pgpu_kernel_release(pgpu_kernel *kernel);

/* Returns the kernel's program, for its constants, textures and log, or NULL for a NULL kernel. The
 * program is borrowed: it is valid as long as the kernel is, and the caller must not release it. */
PGPU_API pgpu_program *pgpu_kernel_get_program(pgpu_kernel *kernel);

/* The resources that a kernel uses. The library owns this struct, and later versions may append
 * fields. Any figure may be PGPU_UNKNOWN. */
typedef struct pgpu_kernel_properties {
    int64_t registers;       /* per thread */
    int64_t shared_bytes;    /* static, per block */
    int64_t constant_bytes;  /* of the program's own constants */
    int64_t local_bytes;     /* per thread: stack and spills */
    int64_t max_threads;     /* the largest block that the kernel can be launched with */
    int64_t parameter_count; /* if PGPU_UNKNOWN, the kernel's arguments go unchecked */
} pgpu_kernel_properties;

/* Gives a kernel's properties, which are valid as long as the kernel is. Does not wait for the
 * device. */
PGPU_API PGPU_MUST_USE pgpu_status
pgpu_kernel_get_properties(pgpu_kernel *kernel, const pgpu_kernel_properties **properties);

/* Gives the share of a compute unit's threads, from 0 to 1, that the kernel can keep resident with
 * blocks of `threads` threads and `shared_bytes` of dynamic shared memory. Gives PGPU_UNKNOWN on a
 * device without PGPU_FEATURE_OCCUPANCY. Does not wait for the device. Fails with
 * PGPU_RESOURCE_LIMIT if such a block cannot be launched, and with PGPU_BAD_ARGUMENT for 0
 * threads. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_kernel_occupancy(pgpu_kernel *kernel, uint32_t threads,
                                                         uint64_t shared_bytes, double *occupancy);

/* Suggests the threads of a block with `shared_bytes` of dynamic shared memory: the number that the
 * kernel requires, or else the largest that gives the best occupancy. Without
 * PGPU_FEATURE_OCCUPANCY, it is 256 or the kernel's limit. Only a benchmark finds the fastest.
 * Fails as pgpu_kernel_occupancy does. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_kernel_suggest_block(pgpu_kernel *kernel,
                                                             uint64_t shared_bytes,
                                                             uint64_t *threads);

PGPU_END

#endif
