/* A dispatcher runs one generic kernel, and compiles a specialisation of the kernel for each set of
 * argument types that it meets. docs/dispatcher.md is the manual.
 *
 *     // add.pgpu: PGPU_KERNEL void add(PGPU_GLOBAL T *sum, T x) { sum[0] += x; }
 *     pgpu_compile_options compile =
 *         PGPU_COMPILE_OPTIONS(.source = {.path = "add.pgpu"}, .kernels = PGPU_LIST("add"));
 *     pgpu_dispatcher_options options =
 *         PGPU_DISPATCHER_OPTIONS(.compile = &compile, .names = PGPU_LIST("T", "T"));
 *     PGPU_SCOPED(pgpu_dispatcher, add);
 *     float sum = 1;
 *     PGPU_CHECK(pgpu_dispatcher_create(device, &options, &add));
 *     PGPU_CHECK(pgpu_dispatcher_call(
 *         add, PGPU_ARGUMENTS(pgpu_argument_inout(&sum, PGPU_F32, 1), pgpu_argument_f32(2)),
 *         &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1}), NULL));
 */
#ifndef POLYGPU_DISPATCHER_H
#define POLYGPU_DISPATCHER_H

#include <polygpu/launch.h>
#include <polygpu/program.h>

PGPU_BEGIN

/* The most arguments that a dispatched call can have. */
#define PGPU_MAX_DISPATCH_PARAMETERS 32

typedef struct pgpu_dispatcher pgpu_dispatcher;

/* How an argument is passed to a specialisation. */
typedef enum pgpu_form {
    PGPU_FORM_SCALAR = 0,     /* a scalar, a vector or a struct, by value */
    PGPU_FORM_CONTIGUOUS = 1, /* a dense, row-major array */
    PGPU_FORM_STRIDED = 2,    /* any array; the kernel also gets its pgpu_layout */
    PGPU_FORM_TEXTURE = 3     /* a texture or a surface; only its dimensions count */
} pgpu_form;

/* The type of one parameter in a signature. */
typedef struct pgpu_parameter {
    pgpu_type type;
    uint32_t lanes;      /* values in an element; 0 means 1 */
    uint32_t dimensions; /* of an array or a texture */
    pgpu_form form;
} pgpu_parameter;

/* The parameter types of one specialisation. Set either `text`, such as "(float64[::1], float32,
 * int64)" or "void(f4[:], i4)", or `parameters` and `count`. */
typedef struct pgpu_signature {
    const char *text;
    const pgpu_parameter *parameters;
    size_t count;
} pgpu_signature;

typedef struct pgpu_dispatcher_options {
    uint32_t struct_size;
    uint32_t reserved;
    const pgpu_compile_options *compile; /* must name one kernel, such as "add" or "add<T>" */
    /* For each parameter, "TYPE name", "TYPE" or "". TYPE stands for the argument's element type:
     * it is replaced in the kernel's name if it appears there, and is otherwise defined as a macro.
     * `name` is the array's name in PGPU_ARRAY and PGPU_AT. The list ends with NULL, and may be
     * NULL. */
    const char *const *names;
    /* If any signatures are given, the dispatcher has only those specialisations, and scalar
     * arguments are converted to fit one of them. */
    const pgpu_signature *signatures;
    size_t signature_count;
} pgpu_dispatcher_options;
#define PGPU_DISPATCHER_OPTIONS(...) PGPU_SIZED(pgpu_dispatcher_options, __VA_ARGS__)

/* Creates a dispatcher. Reads the source and its headers once, and keeps no pointer into `options`.
 * Any signatures in the options are compiled at once, so the call blocks and fails as pgpu_compile
 * does. Fails with PGPU_UNSUPPORTED if no source is for the device's backend, and with
 * PGPU_BAD_ARGUMENT unless the compile options name exactly one kernel. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_dispatcher_create(pgpu_device *device,
                                                          const pgpu_dispatcher_options *options,
                                                          pgpu_dispatcher **dispatcher);

/* Releases a dispatcher and its specialisations. A dispatcher from pgpu_dispatcher_specialise keeps
 * its parent alive. */
PGPU_API void pgpu_dispatcher_release(pgpu_dispatcher *dispatcher);

/* Runs the specialisation for the arguments' types, and compiles it first if need be. A call with
 * no host arrays only enqueues the kernel; on CUDA and HIP, repeating such a call with like
 * arguments does not allocate, unless one is a surface or a tensor map. A call with host arrays
 * blocks until the outputs are downloaded.
 *
 * Fails as pgpu_compile and pgpu_launch_create do. Fails with PGPU_BAD_ARGUMENT if no signature
 * fits, if several fit equally well, or if the specialisation lacks a constant or a texture that
 * another specialisation has been given.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_dispatcher_call(pgpu_dispatcher *dispatcher,
                                                        const pgpu_argument *arguments,
                                                        size_t count,
                                                        const pgpu_launch_options *geometry,
                                                        pgpu_stream *stream);

/* Sets a constant, as pgpu_program_set_constant does, in every specialisation: in the existing ones
 * now, and in each later one when it is compiled. A later specialisation that refuses the value
 * fails then. The values are copied. A pinned dispatcher shares its constants with the dispatcher
 * that it came from. Blocks until done. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_dispatcher_set_constant(pgpu_dispatcher *dispatcher,
                                                                const char *name,
                                                                const pgpu_array *values,
                                                                pgpu_stream *stream);

/* Binds a texture by name, as pgpu_program_bind_texture does, in every specialisation: in the
 * existing ones now, and in each later one when it is compiled. A later specialisation that refuses
 * the texture fails then. The dispatcher keeps the texture alive. A pinned dispatcher shares its
 * textures with the dispatcher that it came from. Blocks until done. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_dispatcher_bind_texture(pgpu_dispatcher *dispatcher,
                                                                const char *name,
                                                                pgpu_texture *texture,
                                                                pgpu_stream *stream);

/* The kernel as compiled for one signature. The dispatcher owns this struct, which is valid as long
 * as the dispatcher is. Later versions may append fields. */
typedef struct pgpu_specialisation {
    pgpu_signature signature; /* with both `text` and `parameters` filled in */
    pgpu_program *program;    /* borrowed; for this specialisation's own constants and textures */
    const pgpu_kernel_properties *properties;
} pgpu_specialisation;

/* Gives the specialisation that a call with these arguments would run, and runs nothing. Blocks if
 * the specialisation must be compiled. Fails as pgpu_dispatcher_call does in choosing and compiling
 * a specialisation. */
PGPU_API PGPU_MUST_USE pgpu_status
pgpu_dispatcher_resolve(pgpu_dispatcher *dispatcher, const pgpu_argument *arguments, size_t count,
                        const pgpu_specialisation **specialisation);

/* Gives the specialisation for exactly this signature. Compiles it if need be, blocking and failing
 * as pgpu_compile does. Fails with PGPU_NOT_FOUND if the dispatcher has a fixed list of signatures
 * that lacks this one. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_dispatcher_find(pgpu_dispatcher *dispatcher,
                                                        const pgpu_signature *signature,
                                                        const pgpu_specialisation **specialisation);

/* Returns how many specialisations have been compiled, or 0 for a NULL dispatcher. */
PGPU_API size_t pgpu_dispatcher_count(pgpu_dispatcher *dispatcher);

/* Returns the index-th specialisation, in the order of compilation. Returns NULL past the last, or
 * for a NULL dispatcher. */
PGPU_API const pgpu_specialisation *pgpu_dispatcher_get(pgpu_dispatcher *dispatcher, size_t index);

/* Creates a pinned dispatcher, which has only the specialisation for these arguments. The caller
 * releases `pinned`. Blocks and fails as pgpu_dispatcher_resolve does, and fails with
 * PGPU_BAD_ARGUMENT if `dispatcher` is itself pinned. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_dispatcher_specialise(pgpu_dispatcher *dispatcher,
                                                              const pgpu_argument *arguments,
                                                              size_t count,
                                                              pgpu_dispatcher **pinned);

/* Returns whether a dispatcher is pinned: it came from pgpu_dispatcher_specialise, or was created
 * with exactly one signature. Returns false for NULL. */
PGPU_API bool pgpu_dispatcher_is_pinned(const pgpu_dispatcher *dispatcher);

PGPU_END

#endif
