/* Arrays with strides. */
#include <string.h>

#include "dispatch/dispatch.h"

pgpu_status array_lay_out(const pgpu_array *array, struct layout *layout, pgpu_array *cover)
{
    uint64_t below;
    uint64_t above;
    TRY(array_reach(array, &below, &above));
    const uint64_t size = element_size_of(array);
    *layout = (struct layout){.dimensions = array->dimensions};
    array_get_strides(array, layout->strides);
    for (uint32_t axis = 0; axis < array->dimensions; axis++) {
        if (layout->strides[axis] % (int64_t)size != 0)
            return FAIL(PGPU_BAD_ARGUMENT,
                        "axis %u has a stride of %" PRId64
                        " bytes, which is not whole elements of %" PRIu64,
                        axis, layout->strides[axis], size);
        layout->shape[axis] = (int64_t)array->shape[axis];
        layout->strides[axis] /= (int64_t)size;
    }

    *cover = (pgpu_array){.buffer = array->buffer,
                          .type = array->type,
                          .lanes = array->lanes,
                          .dimensions = 1,
                          .flags = array->flags & PGPU_ARRAY_READ_ONLY};
    if (above == 0)
        return PGPU_OK;
    if (array->buffer && (array->offset < below || array->offset % size != 0))
        return FAIL(
            PGPU_BAD_ARGUMENT, "from its offset of %" PRIu64 " bytes, the array %s", array->offset,
            array->offset < below ? "reaches before its buffer" : "is not at a whole element");
    if (array->buffer)
        TRY(buffer_check_range(array->buffer, array->offset, above));
    const uint64_t before = array->buffer ? array->offset : below;
    cover->host = array->host ? (char *)array->host + array->offset - below : NULL;
    cover->shape[0] = (before + above) / size;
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
