/* Sharing with other libraries: tensors, their import and export through DLPack and
 * __cuda_array_interface__, and native driver handles. */
#ifndef INTEROP_INTEROP_H
#define INTEROP_INTEROP_H

#include "device/devices.h"

struct pgpu_tensor {
    references references;
    pgpu_array array;
    struct deleter deleter; /* of host memory; a buffer has its own */
    /* The array as __cuda_array_interface__ has it. */
    char typestr[TYPESTR_CAPACITY];
    int64_t shape[PGPU_MAX_DIMENSIONS + 1], strides[PGPU_MAX_DIMENSIONS + 1];
};

/* Adds a reference to `tensor`, which may be NULL, and returns it. */
pgpu_tensor *tensor_retain(pgpu_tensor *tensor);
/* Checks another library's shape and strides, and copies them into `array`, whose type is set.
 * `strides` counts in units of `unit` bytes, or is NULL for a dense array. */
pgpu_status array_read_layout(int64_t dimensions, const int64_t *shape, const int64_t *strides,
                              uint64_t unit, pgpu_array *array);
/* Makes a tensor of the foreign memory `data`, laid out as `array`. The memory is on `device`, or
 * on the host if `device` is NULL. After a failure, the deleter is never called. */
pgpu_status tensor_adopt(pgpu_device *device, void *data, pgpu_array array, struct deleter deleter,
                         pgpu_tensor **tensor);
/* Fills in the fields that pgpu_tensor_export_cuda_array points to. */
void tensor_describe_as_cuda_array(pgpu_tensor *tensor);

#endif
