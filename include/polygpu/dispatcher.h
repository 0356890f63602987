/* A dispatcher: one generic kernel, compiled for each set of argument types that it meets.
 * docs/dispatcher.md is its manual. */
#ifndef POLYGPU_DISPATCHER_H
#define POLYGPU_DISPATCHER_H

#include <polygpu/launch.h>
#include <polygpu/program.h>

PGPU_BEGIN

#define PGPU_MAX_DISPATCH_PARAMETERS 32

typedef struct pgpu_dispatcher pgpu_dispatcher;

typedef enum pgpu_form {
    PGPU_FORM_SCALAR = 0,     /* or a vector or a struct, by value */
    PGPU_FORM_CONTIGUOUS = 1, /* a dense, row-major array */
    PGPU_FORM_STRIDED = 2,    /* any array; the kernel also gets its pgpu_layout */
    PGPU_FORM_TEXTURE = 3     /* of which only the dimensions count */
} pgpu_form;

typedef struct pgpu_parameter {
    pgpu_type type;
    uint32_t lanes; /* 0 means 1 */
    uint32_t dimensions;
    pgpu_form form;
} pgpu_parameter;

/* Set `text`, such as "(float64[::1], float32, int64)" or "void(f4[:], i4)"; or `parameters`. */
typedef struct pgpu_signature {
    const char *text;
    const pgpu_parameter *parameters;
    size_t count;
} pgpu_signature;

typedef struct pgpu_dispatcher_options {
    uint32_t struct_size;
    uint32_t reserved;
    const pgpu_compile_options *compile; /* with one kernel, such as "add" or "add<T>" */
    /* For each parameter, "TYPE name", "TYPE" or "". TYPE stands for the argument's element type:
     * in the kernel's name if it is there, and otherwise as a macro. The name is for PGPU_ARRAY and
     * PGPU_AT. The list ends with NULL, and may be NULL. */
    const char *const *names;
    /* With any of these, no others exist, and scalars are converted to fit. */
    const pgpu_signature *signatures;
    size_t signature_count;
} pgpu_dispatcher_options;
#define PGPU_DISPATCHER_OPTIONS(...) PGPU_SIZED(pgpu_dispatcher_options, __VA_ARGS__)

/* Reads the source and its headers once, and keeps nothing in `options`.
 * Compiles any signatures, and so blocks and fails as pgpu_compile does. Fails with
 * PGPU_UNSUPPORTED if no source is for the device's backend.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_dispatcher_create(pgpu_device *device,
                                                          const pgpu_dispatcher_options *options,
                                                          pgpu_dispatcher **dispatcher);
PGPU_API void pgpu_dispatcher_release(pgpu_dispatcher *dispatcher);

/* Runs the specialisation for the arguments' types, compiling it first if need be. With no host
 * arrays it only enqueues, and on CUDA and HIP does not allocate when it is called alike again.
 * With some, it blocks until the outputs are back. Fails as pgpu_compile and pgpu_launch_create do;
 * and with PGPU_BAD_ARGUMENT if no signature fits, if several fit equally well, or if the
 * specialisation lacks a constant or a texture that another has been given. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_dispatcher_call(pgpu_dispatcher *dispatcher,
                                                        const pgpu_argument *arguments,
                                                        size_t count,
                                                        const pgpu_launch_options *geometry,
                                                        pgpu_stream *stream);

/* As pgpu_program_set_constant and pgpu_program_bind_texture, for every specialisation: those that
 * there are, and each later one when it is compiled, which then fails if it refuses the value. A
 * pinned dispatcher shares these with the one that it came from. Blocks. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_dispatcher_set_constant(pgpu_dispatcher *dispatcher,
                                                                const char *name,
                                                                const pgpu_array *values,
                                                                pgpu_stream *stream);
PGPU_API PGPU_MUST_USE pgpu_status pgpu_dispatcher_bind_texture(pgpu_dispatcher *dispatcher,
                                                                const char *name,
                                                                pgpu_texture *texture,
                                                                pgpu_stream *stream);

/* Owned by the dispatcher, and valid as long as that is. Later versions may append fields. */
typedef struct pgpu_specialisation {
    pgpu_signature signature; /* as text and as parameters */
    pgpu_program *program;    /* for constants and textures of its own; not to be released */
    const pgpu_kernel_properties *properties;
} pgpu_specialisation;

/* The one that a call with these arguments runs. Blocks and fails as that does, but runs nothing.
 */
PGPU_API PGPU_MUST_USE pgpu_status
pgpu_dispatcher_resolve(pgpu_dispatcher *dispatcher, const pgpu_argument *arguments, size_t count,
                        const pgpu_specialisation **specialisation);
/* The one of exactly this signature, compiled if need be. If the dispatcher has a list, and that
 * lacks it, this fails with PGPU_NOT_FOUND. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_dispatcher_find(pgpu_dispatcher *dispatcher,
                                                        const pgpu_signature *signature,
                                                        const pgpu_specialisation **specialisation);

/* Those that have been compiled, in that order. These give 0 and NULL past the last, or for NULL.
 */
PGPU_API size_t pgpu_dispatcher_count(pgpu_dispatcher *dispatcher);
PGPU_API const pgpu_specialisation *pgpu_dispatcher_get(pgpu_dispatcher *dispatcher, size_t index);

/* A dispatcher that only has the specialisation for these arguments. The caller releases it. Fails
 * as pgpu_dispatcher_resolve does, and with PGPU_BAD_ARGUMENT if `dispatcher` is itself pinned. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_dispatcher_specialise(pgpu_dispatcher *dispatcher,
                                                              const pgpu_argument *arguments,
                                                              size_t count,
                                                              pgpu_dispatcher **pinned);
/* It is pinned if it came from pgpu_dispatcher_specialise, or was made with one signature. */
PGPU_API bool pgpu_dispatcher_is_pinned(const pgpu_dispatcher *dispatcher);

PGPU_END

#endif
