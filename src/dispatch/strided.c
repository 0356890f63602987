/* Arrays with strides. */
#include <string.h>

#include "dispatch/dispatch.h"

bool array_is_contiguous(const pgpu_array *array)
{
    if (!(array->flags & PGPU_ARRAY_STRIDED))
        return true;
    uint64_t dense = pgpu_type_size(array->type) * lanes_of(array);
    bool fits = true;
    for (uint32_t axis = array->dimensions; axis-- > 0; dense *= array->shape[axis])
        fits &= array->shape[axis] <= 1 || (uint64_t)array->strides[axis] == dense;
    return fits || dense == 0;
}

/* Adds to how far the array reaches below and above its first element, in bytes. */
static pgpu_status lay_out_axis(const pgpu_array *array, uint32_t axis, int64_t stride,
                                struct layout *layout, uint64_t reach[2])
{
    const int64_t size = (int64_t)pgpu_type_size(array->type) * lanes_of(array);
    const uint64_t extent = array->shape[axis];
    uint64_t span;
    layout->shape[axis] = (int64_t)extent;
    layout->strides[axis] = stride / size;
    if (extent <= 1)
        return PGPU_OK;
    if (stride % size != 0)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "axis %u has a stride of %" PRId64
                    " bytes, which is not whole elements of %" PRId64,
                    axis, stride, size);
    uint64_t *side = &reach[stride > 0];
    if (!range_multiply(extent - 1, stride < 0 ? -(uint64_t)stride : (uint64_t)stride, &span) ||
        !range_fits(*side, span, INT64_MAX / 4))
        return FAIL(PGPU_BAD_ARGUMENT, "the array's reach overflows at axis %u", axis);
    *side += span;
    return PGPU_OK;
}

pgpu_status array_lay_out(const pgpu_array *array, struct layout *layout, pgpu_array *cover)
{
    uint64_t bytes;
    uint64_t reach[2] = {0, 0};
    TRY(pgpu_array_size(array, &bytes));
    const uint64_t size = pgpu_type_size(array->type) * lanes_of(array);
    uint64_t dense = size;
    *layout = (struct layout){.dimensions = array->dimensions};
    for (uint32_t axis = array->dimensions; axis-- > 0; dense *= array->shape[axis]) {
        const bool own = bytes > 0 && (array->flags & PGPU_ARRAY_STRIDED);
        TRY(lay_out_axis(array, axis,
                         own         ? array->strides[axis]
                         : bytes > 0 ? (int64_t)dense
                                     : 0,
                         layout, reach));
    }

    *cover = (pgpu_array){.buffer = array->buffer,
                          .type = array->type,
                          .lanes = array->lanes,
                          .dimensions = 1,
                          .flags = array->flags & PGPU_ARRAY_READ_ONLY};
    if (bytes == 0)
        return PGPU_OK;
    if (array->buffer && (array->offset < reach[0] || array->offset % size != 0))
        return FAIL(
            PGPU_BAD_ARGUMENT, "from its offset of %" PRIu64 " bytes, the array %s", array->offset,
            array->offset < reach[0] ? "reaches before its buffer" : "is not at a whole element");
    if (array->buffer)
        TRY(buffer_check_range(array->buffer, array->offset, reach[1] + size));
    const uint64_t before = array->buffer ? array->offset : reach[0];
    cover->host = array->host ? (char *)array->host + array->offset - reach[0] : NULL;
    cover->shape[0] = (before + reach[1]) / size + 1;
    layout->offset = (int64_t)(before / size);
    return PGPU_OK;
}

void layout_copy(const struct layout *layout, size_t element_size, void *to, const void *from)
{
    int64_t index[PGPU_MAX_DIMENSIONS] = {0};
    int64_t place = layout->offset;
    for (int64_t axis = 0; axis >= 0;) {
        const size_t at = (size_t)place * element_size;
        memcpy((char *)to + at, (const char *)from + at, element_size);
        for (axis = layout->dimensions - 1; axis >= 0 && ++index[axis] == layout->shape[axis];
             axis--) {
            place -= (index[axis] - 1) * layout->strides[axis];
            index[axis] = 0;
        }
        place += axis >= 0 ? layout->strides[axis] : 0;
    }
}
