/* Kernel arguments. A pgpu_argument describes one argument, and an argument list holds a set of
 * them ready on a device, so that kernels can run many times with no further uploads.
 *
 *     float x[100] = {0}, y[100];
 *     PGPU_SCOPED(pgpu_argument_list, list);
 *     PGPU_CHECK(pgpu_ready_argument_list(
 *         device,
 *         PGPU_ARGUMENTS(pgpu_argument_out(y, PGPU_F32, 100), pgpu_argument_in(x, PGPU_F32, 100)),
 *         &list));
 *     // Create and run launches of the list here: see launch.h.
 *     PGPU_CHECK(pgpu_argument_list_download(list, NULL));
 */
#ifndef POLYGPU_ARGUMENT_H
#define POLYGPU_ARGUMENT_H

#include <polygpu/array.h>

PGPU_BEGIN

typedef enum pgpu_argument_kind {
    PGPU_ARGUMENT_VALUE = 1,     /* one element, by value: a scalar, a vector or a struct */
    PGPU_ARGUMENT_IN = 2,        /* a host array, uploaded */
    PGPU_ARGUMENT_OUT = 3,       /* a host array to read back into; the kernel starts from zeros */
    PGPU_ARGUMENT_INOUT = 4,     /* a host array, uploaded and read back */
    PGPU_ARGUMENT_BUFFER = 5,    /* an array in a buffer, used in place */
    PGPU_ARGUMENT_TEXTURE = 6,   /* a texture; on OpenCL, an image parameter and its sampler */
    PGPU_ARGUMENT_LOCAL = 7,     /* the size of an OpenCL __local parameter */
    PGPU_ARGUMENT_SURFACE = 8,   /* a texture that the kernel writes */
    PGPU_ARGUMENT_TENSOR_MAP = 9 /* an array in a buffer, described for copies of its tiles */
} pgpu_argument_kind;

/* Describes one kernel argument, and owns nothing. The pgpu_argument_* constructors below fill in
 * this struct and cannot fail; pgpu_ready_argument_list checks the result. */
typedef struct pgpu_argument {
    pgpu_argument_kind kind;
    uint32_t reserved;
    pgpu_array array;        /* the type, shape and memory, except for a texture or surface */
    pgpu_texture *texture;   /* for a texture or a surface */
    pgpu_tensor *tensor;     /* kept alive by a list; set by pgpu_tensor_as_argument */
    unsigned char value[16]; /* the bytes of a PGPU_ARGUMENT_VALUE whose array.host is NULL */
} pgpu_argument;

#ifndef __cplusplus
/* Expands to two function arguments, an array of pgpu_argument and its count:
 * PGPU_ARGUMENTS(pgpu_argument_i32(1), pgpu_argument_f32(2)). */
#define PGPU_ARGUMENTS(...)               \
    (const pgpu_argument[]){__VA_ARGS__}, \
        sizeof((pgpu_argument[]){__VA_ARGS__}) / sizeof(pgpu_argument)
#endif

/* Each of these six functions describes a scalar, which is copied into the argument at once. */
PGPU_API pgpu_argument pgpu_argument_i32(int32_t value);
PGPU_API pgpu_argument pgpu_argument_u32(uint32_t value);
PGPU_API pgpu_argument pgpu_argument_i64(int64_t value);
PGPU_API pgpu_argument pgpu_argument_u64(uint64_t value);
PGPU_API pgpu_argument pgpu_argument_f32(float value);
PGPU_API pgpu_argument pgpu_argument_f64(double value);

/* Describes a scalar of any type (1 lane) or a vector, passed by value. `value` is not read until
 * the list is readied, and must stay valid until then. */
PGPU_API pgpu_argument pgpu_argument_value(const void *value, pgpu_type type, uint32_t lanes);

/* Describes a struct of `size` bytes, from 1 to 32764, passed by value. `value` is not read until
 * the list is readied, and must stay valid until then. */
PGPU_API pgpu_argument pgpu_argument_struct(const void *value, uint32_t size);

/* Describes a host array of `count` elements that is uploaded and never read back. `host` may be
 * NULL if `count` is 0. */
PGPU_API pgpu_argument pgpu_argument_in(const void *host, pgpu_type type, uint64_t count);

/* Describes a host array of `count` elements that receives the kernel's output on a download.
 * Nothing is uploaded: the kernel starts from zeros. `host` may be NULL if `count` is 0. */
PGPU_API pgpu_argument pgpu_argument_out(void *host, pgpu_type type, uint64_t count);

/* Describes a host array of `count` elements that is uploaded, and is overwritten on a download.
 * `host` may be NULL if `count` is 0. */
PGPU_API pgpu_argument pgpu_argument_inout(void *host, pgpu_type type, uint64_t count);

/* Describes all of a buffer as an array of `type`, which the kernel uses in place. PGPU_UNTYPED
 * matches any pointer parameter. To pass part of a buffer, make a view with pgpu_buffer_view. */
PGPU_API pgpu_argument pgpu_argument_buffer(pgpu_buffer *buffer, pgpu_type type);

/* Describes a null pointer, for a parameter of any pointer type. */
PGPU_API pgpu_argument pgpu_argument_null(void);

/* Describes a texture that is passed as a positional argument. To bind a texture by name, use
 * pgpu_program_bind_texture. */
PGPU_API pgpu_argument pgpu_argument_texture(pgpu_texture *texture);

/* Describes a PGPU_TEXTURE_WRITABLE texture that the kernel writes: a surface object on CUDA and
 * HIP, a write_only or read_write image on OpenCL, or a portable kernel's surface parameter. */
PGPU_API pgpu_argument pgpu_argument_surface(pgpu_texture *texture);

/* Describes a CUtensorMap parameter, through which the kernel copies tiles of `array`. Needs
 * PGPU_FEATURE_TENSOR_MAPS. The array is in a buffer and has 1 to 5 dimensions. Its last axis is
 * dense, and its start and other strides are multiples of 16 bytes. `tile` has an extent from 1 to
 * 256 for each axis, in the array's order, and its rows are multiples of 16 bytes too. `swizzle` is
 * the span in bytes of the tile's pattern in shared memory: 32, 64 or 128, or 0 for none. Elements
 * outside the array are read as zeros. Declare the parameter `const __grid_constant__`. For one
 * that points to a map, creating the launch uploads one, which blocks on the default stream; each
 * block must then acquire it with `fence.proxy.tensormap`, as CUDA demands. */
PGPU_API pgpu_argument pgpu_argument_tensor_map(const pgpu_array *array, const uint32_t *tile,
                                                uint32_t swizzle);

/* Describes an OpenCL __local parameter of `bytes` bytes per block. */
PGPU_API pgpu_argument pgpu_argument_local(uint64_t bytes);

/* Creates an argument list on a device. Values are copied, buffers and textures are kept alive, and
 * each host array gets a buffer of its own. Blocks until those buffers are filled, on the default
 * stream. The list needs no kernel, and serves any kernel whose parameters it matches. `arguments`
 * may be NULL if `count` is 0.
 *
 * Host arrays stay the caller's, and must still exist when they are downloaded or restored; a
 * benchmark may restore an in-out array. One array that is given as two outputs gets one buffer.
 *
 * Fails with PGPU_BAD_ARGUMENT for outputs that overlap in part, an array that is not dense and
 * row-major, a read-only output, a surface that is not writable, or a buffer or texture of another
 * device.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_ready_argument_list(pgpu_device *device,
                                                            const pgpu_argument *arguments,
                                                            size_t count,
                                                            pgpu_argument_list **list);

/* Releases an argument list. A launch keeps its own reference to its list. */
PGPU_API void pgpu_argument_list_release(pgpu_argument_list *list);

/* Copies every out and in-out array of the list back into its host memory, after the work that is
 * already on `stream`. Blocks until the stream is idle. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_argument_list_download(pgpu_argument_list *list,
                                                               pgpu_stream *stream);

/* Undoes what kernels wrote to the list's arrays: in and in-out arrays are uploaded again, and out
 * arrays are zeroed. An in-out array gets the contents that it had before its first download, of
 * which the list keeps a copy. Buffers that the caller supplied are left alone. The restore is
 * ordered after runs of the list on other streams, and blocks until done. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_argument_list_restore(pgpu_argument_list *list,
                                                              pgpu_stream *stream);

/* Replaces the argument at `index`, counted from 0. Launches of the list check and use the new
 * argument from their next run. The old argument is still seen by runs that are enqueued already,
 * on any stream, by a sequence that has recorded it, and through a buffer from
 * pgpu_argument_list_get_buffer.
 *
 * Blocks only for a host array, which is filled on `stream`. Fails as pgpu_ready_argument_list
 * does, or for an index past the end. An argument that is refused leaves the list as it was.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_argument_list_replace(pgpu_argument_list *list,
                                                              size_t index,
                                                              const pgpu_argument *argument,
                                                              pgpu_stream *stream);

/* Gives the device buffer behind the array argument at `index`, for use elsewhere. The caller
 * releases the buffer. Fails with PGPU_BAD_ARGUMENT if the list has no array at that index. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_argument_list_get_buffer(pgpu_argument_list *list,
                                                                 size_t index,
                                                                 pgpu_buffer **buffer);

PGPU_END

#endif
