/* Kernel arguments, and the list that holds them ready on a device. */
#ifndef POLYGPU_ARGUMENT_H
#define POLYGPU_ARGUMENT_H

#include <polygpu/array.h>

PGPU_BEGIN

typedef enum pgpu_argument_kind {
    PGPU_ARGUMENT_VALUE = 1,   /* one element, by value: a scalar, a vector or a struct */
    PGPU_ARGUMENT_IN = 2,      /* a host array, uploaded */
    PGPU_ARGUMENT_OUT = 3,     /* a host array to read back into; the kernel starts from zeros */
    PGPU_ARGUMENT_INOUT = 4,   /* a host array, uploaded and read back */
    PGPU_ARGUMENT_BUFFER = 5,  /* an array in a buffer, used in place */
    PGPU_ARGUMENT_TEXTURE = 6, /* on OpenCL it fills an image parameter and its sampler */
    PGPU_ARGUMENT_LOCAL = 7    /* the size of an OpenCL __local parameter */
} pgpu_argument_kind;

typedef struct pgpu_argument {
    pgpu_argument_kind kind;
    uint32_t reserved;
    pgpu_array array;
    pgpu_texture *texture;
    pgpu_tensor *tensor;     /* kept alive by a list; set by pgpu_tensor_as_argument */
    unsigned char value[16]; /* a value, where array.host is NULL */
} pgpu_argument;

#ifndef __cplusplus
/* Stands for an array of arguments and its count: PGPU_ARGUMENTS(pgpu_argument_i32(1), ...). */
#define PGPU_ARGUMENTS(...)               \
    (const pgpu_argument[]){__VA_ARGS__}, \
        sizeof((pgpu_argument[]){__VA_ARGS__}) / sizeof(pgpu_argument)
#endif

/* These only describe an argument, and cannot fail; pgpu_ready_argument_list checks it. */
PGPU_API pgpu_argument pgpu_argument_i32(int32_t value);
PGPU_API pgpu_argument pgpu_argument_u32(uint32_t value);
PGPU_API pgpu_argument pgpu_argument_i64(int64_t value);
PGPU_API pgpu_argument pgpu_argument_u64(uint64_t value);
PGPU_API pgpu_argument pgpu_argument_f32(float value);
PGPU_API pgpu_argument pgpu_argument_f64(double value);
/* A scalar of any type (1 lane) or a vector, read from `value` when the list is readied. */
PGPU_API pgpu_argument pgpu_argument_value(const void *value, pgpu_type type, uint32_t lanes);
PGPU_API pgpu_argument pgpu_argument_struct(const void *value, uint32_t size);
PGPU_API pgpu_argument pgpu_argument_in(const void *host, pgpu_type type, uint64_t count);
PGPU_API pgpu_argument pgpu_argument_out(void *host, pgpu_type type, uint64_t count);
PGPU_API pgpu_argument pgpu_argument_inout(void *host, pgpu_type type, uint64_t count);
/* All of a buffer. PGPU_UNTYPED matches any pointer. */
PGPU_API pgpu_argument pgpu_argument_buffer(pgpu_buffer *buffer, pgpu_type type);
/* A null pointer, for a parameter of any pointer type. */
PGPU_API pgpu_argument pgpu_argument_null(void);
PGPU_API pgpu_argument pgpu_argument_texture(pgpu_texture *texture);
PGPU_API pgpu_argument pgpu_argument_local(uint64_t bytes);

/* Copies values, keeps buffers and textures alive, and gives each host array a buffer of its own.
 * Blocks until those are filled, on the default stream. The list needs no kernel, and serves any
 * that it matches. One array that is given as two outputs gets one buffer; outputs that overlap in
 * part are refused. Host arrays stay the caller's, and must still exist when they are downloaded or
 * restored, as a benchmark may do to an in-out array. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_ready_argument_list(pgpu_device *device,
                                                            const pgpu_argument *arguments,
                                                            size_t count,
                                                            pgpu_argument_list **list);
PGPU_API void pgpu_argument_list_release(pgpu_argument_list *list);

/* Reads every out and in-out array back into its host memory. Blocks until the stream is idle. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_argument_list_download(pgpu_argument_list *list,
                                                               pgpu_stream *stream);

/* Undoes what kernels wrote: in and in-out arrays are uploaded again and out arrays zeroed. An
 * in-out array gets what it held before its first download, of which the list keeps a copy. Buffers
 * that the caller supplied are left alone. Comes after runs on other streams. Blocks until done. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_argument_list_restore(pgpu_argument_list *list,
                                                              pgpu_stream *stream);

/* Replaces one argument. Launches of this list use it, and check it, from their next run. Runs that
 * are enqueued already, on any stream, see the old one; and so do a sequence that has recorded it
 * and a buffer from pgpu_argument_list_get_buffer. Blocks only for a host array. An argument that
 * is refused leaves the list as it was. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_argument_list_replace(pgpu_argument_list *list,
                                                              size_t index,
                                                              const pgpu_argument *argument,
                                                              pgpu_stream *stream);

/* The buffer behind an array argument, for use elsewhere. The caller releases it. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_argument_list_get_buffer(pgpu_argument_list *list,
                                                                 size_t index,
                                                                 pgpu_buffer **buffer);

PGPU_END

#endif
