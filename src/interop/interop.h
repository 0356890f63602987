/* What the ways of sharing an array have in common. */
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

/* May be given NULL. */
pgpu_tensor *tensor_retain(pgpu_tensor *tensor);
/* Gives an array that has its type the shape and strides of another library's. The strides may be
 * NULL, and count in units of so many bytes. */
pgpu_status array_read_layout(int64_t dimensions, const int64_t *shape, const int64_t *strides,
                              uint64_t unit, pgpu_array *array);
/* `array` lacks only its memory, which is `data`: on the device, or without one on the host. The
 * deleter is only ever called if this succeeds. */
pgpu_status tensor_adopt(pgpu_device *device, void *data, pgpu_array array, struct deleter deleter,
                         pgpu_tensor **tensor);
/* Fills in the fields that pgpu_tensor_export_cuda_array points to. */
void tensor_describe_as_cuda_array(pgpu_tensor *tensor);

#endif
