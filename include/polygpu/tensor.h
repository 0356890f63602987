/* Tensors: arrays that are shared with other libraries, with no copy. docs/interop.md is the
 * manual. Nothing here blocks, but for the release of device memory that was imported. */
#ifndef POLYGPU_TENSOR_H
#define POLYGPU_TENSOR_H

#include <polygpu/argument.h>

PGPU_BEGIN

/* As dlpack.h defines them. */
struct DLManagedTensor;
struct DLManagedTensorVersioned;

/* Keeps the array's buffer alive. Host memory stays the caller's, and must outlive the tensor and
 * all that is exported from it. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_tensor_create(const pgpu_array *array,
                                                      pgpu_tensor **tensor);
PGPU_API void pgpu_tensor_release(pgpu_tensor *tensor);

/* Valid as long as the tensor is. NULL for a NULL tensor. */
PGPU_API const pgpu_array *pgpu_tensor_array(const pgpu_tensor *tensor);

/* `kind` is PGPU_ARGUMENT_IN, _OUT or _INOUT. Memory on the device is used in place, and is not
 * zeroed. A list that is readied with the argument keeps the tensor alive. Fails for a read-only
 * tensor as an output; but nothing checks that a kernel only reads an input. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_tensor_as_argument(pgpu_tensor *tensor,
                                                           pgpu_argument_kind kind,
                                                           pgpu_argument *argument);

/* On success these take `managed` over. They call its deleter once, when nothing holds the tensor
 * or its buffer and the device's streams are idle. On failure it stays the caller's. The caller
 * orders the work: see the manual. `device` may be NULL for a tensor on the host. They fail with
 * PGPU_BAD_ARGUMENT for one that is unsound or on another device, and with PGPU_UNSUPPORTED for a
 * version, type or rank that polygpu lacks. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_tensor_import(pgpu_device *device,
                                                      struct DLManagedTensorVersioned *managed,
                                                      pgpu_tensor **tensor);
PGPU_API PGPU_MUST_USE pgpu_status pgpu_tensor_import_legacy(pgpu_device *device,
                                                             struct DLManagedTensor *managed,
                                                             pgpu_tensor **tensor);

/* `*managed` keeps the tensor alive until its deleter is called. These fail with PGPU_UNSUPPORTED
 * for what DLPack cannot say: a stride that is not whole elements, or a legacy read-only tensor. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_tensor_export(pgpu_tensor *tensor,
                                                      struct DLManagedTensorVersioned **managed);
PGPU_API PGPU_MUST_USE pgpu_status pgpu_tensor_export_legacy(pgpu_tensor *tensor,
                                                             struct DLManagedTensor **managed);

enum {
    PGPU_CUDA_ARRAY_READ_ONLY = 1,
    PGPU_CUDA_ARRAY_HAS_STREAM = 2 /* without it, `stream` is None */
};

/* The fields of __cuda_array_interface__. A NULL pointer is None. */
typedef struct pgpu_cuda_array {
    uint32_t struct_size;
    uint32_t version; /* 0 to 3 */
    uint32_t flags;
    uint32_t dimensions;
    void *data;
    const char *typestr; /* "<f4" */
    const int64_t *shape;
    const int64_t *strides; /* in bytes */
    const void *mask;       /* refused */
    uint64_t stream;        /* 1: the legacy default stream; 2: the thread's own; or a handle */
} pgpu_cuda_array;
#define PGPU_CUDA_ARRAY(...) PGPU_SIZED(pgpu_cuda_array, __VA_ARGS__)

/* Later work on `stream` follows what is now pending on the array's stream. That in turn follows
 * each launch and copy that uses the tensor, on any stream. The memory and its stream stay the
 * caller's, and must outlive the tensor and its buffer. Fails as pgpu_tensor_import does, and with
 * PGPU_UNSUPPORTED on OpenCL. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_tensor_import_cuda_array(pgpu_device *device,
                                                                 const pgpu_cuda_array *array,
                                                                 pgpu_stream *stream,
                                                                 pgpu_tensor **tensor);

/* Fills in a struct made by PGPU_CUDA_ARRAY, whose pointers are valid as long as the tensor is.
 * `stream` is the one that has work pending on it. Lanes become a last axis. Fails with
 * PGPU_UNSUPPORTED for a tensor on the host or on OpenCL. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_tensor_export_cuda_array(pgpu_tensor *tensor,
                                                                 pgpu_stream *stream,
                                                                 pgpu_cuda_array *array);

PGPU_END

#endif
