/* Finding the memory that an array describes, and copying whole arrays. */
#include <inttypes.h>
#include <string.h>

#include "device/devices.h"

pgpu_status array_locate(const pgpu_array *array, const pgpu_device *device, pgpu_rows *place,
                         uint64_t *size)
{
    TRY(pgpu_array_size(array, size));
    TRY(array_check_row_major(array));
    TRY(array_check_place(array, *size));
    if (!array->buffer) {
        *place = (pgpu_rows){.host = array->host ? (char *)array->host + array->offset : NULL};
        return PGPU_OK;
    }
    if (array->buffer->device != device)
        return device_refuse_other(device, "buffer", array->buffer->device);
    *place = (pgpu_rows){.buffer = array->buffer, .offset = array->offset};
    return buffer_check_range(array->buffer, array->offset, *size);
}

pgpu_status array_check_writable(const pgpu_array *array)
{
    if (array->flags & PGPU_ARRAY_READ_ONLY)
        return FAIL(PGPU_BAD_ARGUMENT, "the array is read-only");
    return array->buffer ? buffer_check_writable(array->buffer) : PGPU_OK;
}

/* One side of a copy, as a flat range. The order matters only if several axes are longer than 1. */
struct flat {
    pgpu_rows place;
    uint64_t size;
    enum {
        ANY_ORDER,
        C_ORDER,
        FORTRAN_ORDER
    } order;
};

static pgpu_status flatten(const pgpu_array *array, struct flat *flat)
{
    pgpu_array dense = *array;
    size_t long_axes = 0;
    TRY(pgpu_array_size(array, &flat->size));
    for (uint32_t axis = 0; axis < array->dimensions; axis++)
        long_axes += array->shape[axis] > 1;
    flat->order = long_axes > 1 && flat->size > 0 ? C_ORDER : ANY_ORDER;
    if (array_is_column_major(array)) {
        dense.flags &= ~(uint32_t)PGPU_ARRAY_STRIDED;
        flat->order = FORTRAN_ORDER;
    }
    return array_locate(&dense, array->buffer ? array->buffer->device : NULL, &flat->place,
                        &flat->size);
}

pgpu_status pgpu_array_copy(const pgpu_array *to, const pgpu_array *from, pgpu_stream *stream)
{
    REQUIRE(to);
    REQUIRE(from);
    struct flat sides[2] = {0};
    TRY(error_explain(flatten(to, &sides[0]), "the copy's destination"));
    TRY(error_explain(flatten(from, &sides[1]), "the copy's source"));
    if (to->flags & PGPU_ARRAY_READ_ONLY)
        return FAIL(PGPU_BAD_ARGUMENT, "the copy's destination is read-only");
    if (sides[0].size != sides[1].size || (to->type && from->type && to->type != from->type))
        return FAIL(PGPU_BAD_ARGUMENT, "cannot copy %" PRIu64 " bytes of %s to %" PRIu64 " of %s",
                    sides[1].size, pgpu_type_name(from->type), sides[0].size,
                    pgpu_type_name(to->type));
    if (sides[0].order && sides[1].order && sides[0].order != sides[1].order)
        return FAIL(PGPU_BAD_ARGUMENT, "one array is in C's order and the other in Fortran's");
    if (sides[0].size == 0)
        return PGPU_OK;
    if (!sides[0].place.host || !sides[1].place.host)
        return pgpu_buffer_copy_2d(&sides[0].place, &sides[1].place, sides[0].size, 1, stream);
    TRY(stream ? stream_choose(stream->device, &stream) : PGPU_OK);
    memmove(sides[0].place.host, sides[1].place.host, sides[0].size);
    return PGPU_OK;
}
