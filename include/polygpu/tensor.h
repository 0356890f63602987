/* Tensors: arrays that are shared with other libraries, with no copy, through DLPack or
 * __cuda_array_interface__. docs/interop.md is the manual.
 *
 *     PGPU_SCOPED(pgpu_tensor, tensor);
 *     pgpu_argument argument;
 *     PGPU_CHECK(pgpu_tensor_import(device, managed, &tensor));
 *     PGPU_CHECK(pgpu_tensor_as_argument(tensor, PGPU_ARGUMENT_INOUT, &argument));
 *
 * No function here blocks, except when it releases device memory that was imported.
 */
#ifndef POLYGPU_TENSOR_H
#define POLYGPU_TENSOR_H

#include <polygpu/argument.h>

PGPU_BEGIN

/* DLPack's two tensor structs, which dlpack.h defines. */
struct DLManagedTensor;
struct DLManagedTensorVersioned;

/* Creates a tensor over an array, which may be strided. The descriptor is copied, and the array's
 * buffer is kept alive. Host memory stays the caller's, and must outlive the tensor and all that is
 * exported from it. Fails with PGPU_BAD_ARGUMENT if the array reaches outside its buffer. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_tensor_create(const pgpu_array *array,
                                                      pgpu_tensor **tensor);

/* Releases a tensor. Exports and argument lists keep their own references to the memory. Dropping
 * the last reference to imported device memory waits for the device's streams. */
PGPU_API void pgpu_tensor_release(pgpu_tensor *tensor);

/* Returns the tensor's array descriptor, valid as long as the tensor is, or NULL for a NULL
 * tensor. */
PGPU_API const pgpu_array *pgpu_tensor_array(const pgpu_tensor *tensor);

/* Describes a tensor as a kernel argument. `kind` is PGPU_ARGUMENT_IN, _OUT or _INOUT. Memory on
 * the device is used in place, and is not zeroed. A list that is readied with the argument keeps
 * the tensor alive. Fails with PGPU_BAD_ARGUMENT for a read-only tensor as an output; but nothing
 * checks that a kernel only reads an input. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_tensor_as_argument(pgpu_tensor *tensor,
                                                           pgpu_argument_kind kind,
                                                           pgpu_argument *argument);

/* Imports a versioned DLPack tensor. `device` may be NULL for a tensor on the host. DLPack carries
 * no stream, so the caller orders the work: see the manual.
 *
 * On success polygpu owns `managed`, and calls its deleter once, when nothing holds the tensor or
 * its buffer and the device's streams are idle. On failure `managed` stays the caller's. Fails with
 * PGPU_BAD_ARGUMENT for a tensor that is invalid or on another device, and with PGPU_UNSUPPORTED
 * for a version, type or rank that polygpu lacks.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_tensor_import(pgpu_device *device,
                                                      struct DLManagedTensorVersioned *managed,
                                                      pgpu_tensor **tensor);

/* Imports an unversioned DLPack tensor, with the ownership and failures of pgpu_tensor_import. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_tensor_import_legacy(pgpu_device *device,
                                                             struct DLManagedTensor *managed,
                                                             pgpu_tensor **tensor);

/* Exports a tensor as versioned DLPack. `*managed` keeps the tensor alive until the consumer calls
 * its deleter. Fails with PGPU_UNSUPPORTED for what DLPack cannot express, such as a stride that is
 * not whole elements. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_tensor_export(pgpu_tensor *tensor,
                                                      struct DLManagedTensorVersioned **managed);

/* Exports a tensor as unversioned DLPack, with the ownership and failures of pgpu_tensor_export. A
 * read-only tensor is also PGPU_UNSUPPORTED, because unversioned DLPack has no such flag. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_tensor_export_legacy(pgpu_tensor *tensor,
                                                             struct DLManagedTensor **managed);

/* Flags for pgpu_cuda_array.flags. */
enum {
    PGPU_CUDA_ARRAY_READ_ONLY = 1,
    PGPU_CUDA_ARRAY_HAS_STREAM = 2 /* `stream` is set; otherwise the stream is None */
};

/* The fields of __cuda_array_interface__. A NULL pointer stands for Python's None. */
typedef struct pgpu_cuda_array {
    uint32_t struct_size;
    uint32_t version;    /* 0 to 3 */
    uint32_t flags;      /* PGPU_CUDA_ARRAY_* flags */
    uint32_t dimensions; /* the length of `shape` and `strides` */
    void *data;          /* the device address of the first element */
    const char *typestr; /* the byte order, kind and size: "<f4" */
    const int64_t *shape;
    const int64_t *strides; /* in bytes; NULL for a dense row-major array */
    const void *mask;       /* must be NULL: a mask is PGPU_UNSUPPORTED */
    uint64_t stream;        /* 1: the legacy default stream; 2: the thread's own; or a handle */
} pgpu_cuda_array;
#define PGPU_CUDA_ARRAY(...) PGPU_SIZED(pgpu_cuda_array, __VA_ARGS__)

/* Imports an array that __cuda_array_interface__ describes. If the array names a stream, later work
 * on `stream` waits for what is now pending on the array's stream; and the array's stream in turn
 * waits for each launch and copy that uses the tensor, on any stream.
 *
 * The memory and its stream stay the caller's, and must outlive the tensor and its buffer. Fails as
 * pgpu_tensor_import does, and with PGPU_UNSUPPORTED on OpenCL.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_tensor_import_cuda_array(pgpu_device *device,
                                                                 const pgpu_cuda_array *array,
                                                                 pgpu_stream *stream,
                                                                 pgpu_tensor **tensor);

/* Describes a tensor in `array`, which the caller has made with PGPU_CUDA_ARRAY. The pointers in
 * `array` are valid as long as the tensor is. `stream` is the stream that has work pending on the
 * tensor. Lanes become a last axis. Fails with PGPU_UNSUPPORTED for a tensor on the host or on
 * OpenCL. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_tensor_export_cuda_array(pgpu_tensor *tensor,
                                                                 pgpu_stream *stream,
                                                                 pgpu_cuda_array *array);

PGPU_END

#endif
