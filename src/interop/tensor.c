/* Tensors: reference-counted arrays that keep their memory alive while libraries share it. */
#include <stdlib.h>

#include "interop/interop.h"

static pgpu_status check_memory(const pgpu_array *array)
{
    uint64_t below;
    uint64_t above;
    TRY(array_reach(array, &below, &above));
    TRY(array_check_place(array, above));
    if (!array->buffer || above == 0)
        return PGPU_OK;
    if (array->offset < below)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "from its offset of %" PRIu64 " bytes, the array reaches before its buffer",
                    array->offset);
    return buffer_check_range(array->buffer, array->offset, above);
}

pgpu_status pgpu_tensor_create(const pgpu_array *array, pgpu_tensor **tensor)
{
    REQUIRE_OUTPUT(tensor);
    REQUIRE(array);
    TRY(check_memory(array));
    pgpu_tensor *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_HOST_MEMORY();
    made->references = 1;
    made->array = *array;
    if (array->buffer) {
        retain(&array->buffer->references);
        made->array.flags |= array->buffer->whole->read_only ? PGPU_ARRAY_READ_ONLY : 0;
    }
    tensor_describe_as_cuda_array(made);
    *tensor = made;
    return PGPU_OK;
}

pgpu_tensor *tensor_retain(pgpu_tensor *tensor)
{
    if (tensor)
        retain(&tensor->references);
    return tensor;
}

void pgpu_tensor_release(pgpu_tensor *tensor)
{
    if (!tensor || !drop_reference(&tensor->references))
        return;
    pgpu_buffer_release(tensor->array.buffer);
    deleter_call(tensor->deleter);
    free(tensor);
}

const pgpu_array *pgpu_tensor_array(const pgpu_tensor *tensor)
{
    return tensor ? &tensor->array : NULL;
}

pgpu_status pgpu_tensor_as_argument(pgpu_tensor *tensor, pgpu_argument_kind kind,
                                    pgpu_argument *argument)
{
    REQUIRE(argument);
    *argument = (pgpu_argument){0};
    REQUIRE(tensor);
    if (kind < PGPU_ARGUMENT_IN || kind > PGPU_ARGUMENT_INOUT)
        return FAIL(PGPU_BAD_ARGUMENT, "a tensor is an in, out or in-out argument, not kind %d",
                    (int)kind);
    if (kind != PGPU_ARGUMENT_IN && (tensor->array.flags & PGPU_ARRAY_READ_ONLY))
        return FAIL(PGPU_BAD_ARGUMENT, "a read-only tensor cannot be an output");
    *argument = (pgpu_argument){.kind = tensor->array.buffer ? PGPU_ARGUMENT_BUFFER : kind,
                                .array = tensor->array,
                                .tensor = tensor};
    return PGPU_OK;
}

pgpu_status array_read_layout(int64_t dimensions, const int64_t *shape, const int64_t *strides,
                              uint64_t unit, pgpu_array *array)
{
    uint64_t size;
    if (dimensions < 0)
        return FAIL(PGPU_BAD_ARGUMENT, "its count of dimensions is negative: %" PRId64, dimensions);
    if (dimensions > PGPU_MAX_DIMENSIONS)
        return FAIL(PGPU_UNSUPPORTED, "it has %" PRId64 " dimensions; the limit is %d", dimensions,
                    PGPU_MAX_DIMENSIONS);
    if (dimensions > 0 && !shape)
        return FAIL(PGPU_BAD_ARGUMENT, "it has %" PRId64 " dimensions, but its shape is NULL",
                    dimensions);
    array->dimensions = (uint32_t)dimensions;
    for (uint32_t axis = 0; axis < array->dimensions; axis++) {
        if (shape[axis] < 0)
            return FAIL(PGPU_BAD_ARGUMENT, "axis %u has a negative extent: %" PRId64, axis,
                        shape[axis]);
        array->shape[axis] = (uint64_t)shape[axis];
    }
    TRY(pgpu_array_size(array, &size));
    if (!strides || size == 0)
        return PGPU_OK;

    array->flags |= PGPU_ARRAY_STRIDED;
    for (uint32_t axis = 0; axis < array->dimensions; axis++) {
        /* An axis of one element takes no step, whatever its stride says. */
        const int64_t stride = shape[axis] > 1 ? strides[axis] : 0;
        if (stride > INT64_MAX / (int64_t)unit || stride < -INT64_MAX / (int64_t)unit)
            return FAIL(PGPU_BAD_ARGUMENT, "the stride of axis %u overflows", axis);
        array->strides[axis] = stride * (int64_t)unit;
    }
    return PGPU_OK;
}

/* Makes a buffer that covers the array, and turns the array's offset into an offset in it. */
static pgpu_status adopt_covering_buffer(pgpu_device *device, void *data, pgpu_array *array)
{
    uint64_t below;
    uint64_t above;
    TRY(array_reach(array, &below, &above));
    if (above == 0) {
        array->offset = 0;
        return pgpu_buffer_create(device, 0, &array->buffer);
    }
    if (!data)
        return FAIL(PGPU_BAD_ARGUMENT, "it has elements, but its data is NULL");
    if (!device->connection.backend->has_addresses)
        return pgpu_buffer_adopt(device, data, PGPU_REST, &array->buffer);
    const union native lowest = {.address = (uintptr_t)data + array->offset - below};
    array->offset = below;
    return pgpu_buffer_adopt(device, lowest.pointer, below + above, &array->buffer);
}

pgpu_status tensor_adopt(pgpu_device *device, void *data, pgpu_array array, struct deleter deleter,
                         pgpu_tensor **tensor)
{
    if (array.offset > INT64_MAX / 2)
        return FAIL(PGPU_BAD_ARGUMENT, "its offset of %" PRIu64 " bytes overflows", array.offset);
    if (device)
        TRY(adopt_covering_buffer(device, data, &array));
    else
        array.host = data;
    const pgpu_status status = pgpu_tensor_create(&array, tensor);
    if (status == PGPU_OK)
        *(device ? &array.buffer->deleter : &(*tensor)->deleter) = deleter;
    if (device)
        array.buffer->read_only = array.flags & PGPU_ARRAY_READ_ONLY;
    pgpu_buffer_release(array.buffer);
    return status;
}
