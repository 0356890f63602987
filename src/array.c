#include <inttypes.h>

#include "base/types.h"
#include "front.h"

size_t pgpu_type_size(pgpu_type type)
{
    return type_facts(type) ? type_facts(type)->size : 0;
}

const char *pgpu_type_name(pgpu_type type)
{
    return type_facts(type) ? type_facts(type)->name : NULL;
}

void type_describe(pgpu_type type, uint64_t lanes, struct text *text)
{
    if (type == PGPU_UNTYPED)
        text_append(text, "struct of %" PRIu64 " bytes", lanes);
    else if (lanes > 1)
        text_append(text, "%sx%" PRIu64, pgpu_type_name(type), lanes);
    else
        text_append(text, "%s", pgpu_type_name(type));
}

pgpu_array pgpu_array_1d(const void *host, pgpu_type type, uint64_t count)
{
    return (pgpu_array){.host = (void *)host, .type = type, .dimensions = 1, .shape = {count}};
}

pgpu_array pgpu_array_2d(const void *host, pgpu_type type, uint64_t height, uint64_t width)
{
    return (pgpu_array){
        .host = (void *)host, .type = type, .dimensions = 2, .shape = {height, width}};
}

pgpu_array pgpu_array_3d(const void *host, pgpu_type type, uint64_t depth, uint64_t height,
                         uint64_t width)
{
    return (pgpu_array){
        .host = (void *)host, .type = type, .dimensions = 3, .shape = {depth, height, width}};
}

pgpu_status pgpu_array_size(const pgpu_array *array, uint64_t *bytes)
{
    REQUIRE(array);
    REQUIRE(bytes);
    *bytes = 0;
    if (!type_facts(array->type))
        return FAIL(PGPU_BAD_ARGUMENT, "%d is not an element type", (int)array->type);
    if (array->dimensions > PGPU_MAX_DIMENSIONS)
        return FAIL(PGPU_BAD_ARGUMENT, "the array has %u dimensions; the limit is %d",
                    array->dimensions, PGPU_MAX_DIMENSIONS);
    TRY(options_check_flags(array->flags, PGPU_ARRAY_READ_ONLY | PGPU_ARRAY_STRIDED));

    for (uint32_t axis = 0; axis < array->dimensions; axis++)
        if (array->shape[axis] == 0)
            return PGPU_OK;
    uint64_t size = pgpu_type_size(array->type) * lanes_of(array);
    for (uint32_t axis = 0; axis < array->dimensions; axis++)
        if (!range_multiply(size, array->shape[axis], &size) || size > INT64_MAX)
            return FAIL(PGPU_BAD_ARGUMENT,
                        "the array's size overflows at axis %u, whose extent is %" PRIu64, axis,
                        array->shape[axis]);
    *bytes = size;
    return PGPU_OK;
}

static pgpu_status check_row_major(const pgpu_array *array)
{
    int64_t dense = (int64_t)pgpu_type_size(array->type) * lanes_of(array);
    for (uint32_t axis = array->dimensions; axis-- > 0;) {
        if (array->shape[axis] > 1 && array->strides[axis] != dense)
            return FAIL(PGPU_BAD_ARGUMENT,
                        "the array is not dense and row-major: axis %u has a stride of %" PRId64
                        " bytes, not %" PRId64,
                        axis, array->strides[axis], dense);
        dense *= (int64_t)array->shape[axis];
    }
    return PGPU_OK;
}

pgpu_status array_locate(const pgpu_array *array, const pgpu_device *device, pgpu_rows *place,
                         uint64_t *size)
{
    TRY(pgpu_array_size(array, size));
    if (*size > 0 && (array->flags & PGPU_ARRAY_STRIDED))
        TRY(check_row_major(array));
    if (array->host && array->buffer)
        return FAIL(PGPU_BAD_ARGUMENT, "the array has both host memory and a buffer");
    if (*size > 0 && !array->host && !array->buffer)
        return FAIL(PGPU_BAD_ARGUMENT, "the array has %" PRIu64 " bytes, but its memory is NULL",
                    *size);

    if (!array->buffer) {
        *place = (pgpu_rows){.host = array->host ? (char *)array->host + array->offset : NULL};
        return PGPU_OK;
    }
    if (array->buffer->device != device)
        return FAIL(PGPU_BAD_ARGUMENT, "the buffer belongs to another device (%s) than %s",
                    array->buffer->device->info.spec, device->info.spec);
    *place = (pgpu_rows){.buffer = array->buffer, .offset = array->offset};
    return buffer_check_range(array->buffer, array->offset, *size);
}
