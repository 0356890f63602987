/* Strided arrays: their layouts, and copying and overlap tests element by element. */
#include <stdlib.h>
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

/* A walk over the elements of a layout that is not empty. */
struct walk {
    int64_t index[PGPU_MAX_DIMENSIONS];
    int64_t place; /* in elements, from the start of the cover */
};

/* Returns false after the last element. */
static bool step(const struct layout *layout, struct walk *walk)
{
    int64_t axis = layout->dimensions - 1;
    for (; axis >= 0 && ++walk->index[axis] == layout->shape[axis]; axis--) {
        walk->place -= (walk->index[axis] - 1) * layout->strides[axis];
        walk->index[axis] = 0;
    }
    walk->place += axis >= 0 ? layout->strides[axis] : 0;
    return axis >= 0;
}

void layout_copy(const struct layout *layout, size_t element_size, void *to, const void *from)
{
    struct walk walk = {.place = layout->offset};
    do {
        const size_t at = (size_t)walk.place * element_size;
        memcpy((char *)to + at, (const char *)from + at, element_size);
    } while (step(layout, &walk));
}

/* Marks the first layout's bytes where the covers intersect, then tests the second's against
 * them. */
pgpu_status layouts_overlap(const struct layout *layouts[2], const pgpu_array *covers[2],
                            bool *overlap)
{
    uintptr_t from = 0;
    uintptr_t to = UINTPTR_MAX;
    for (size_t i = 0; i < 2; i++) {
        const uintptr_t start = (uintptr_t)covers[i]->host;
        const uintptr_t end = start + covers[i]->shape[0] * element_size_of(covers[i]);
        from = start > from ? start : from;
        to = end < to ? end : to;
    }
    *overlap = false;
    if (from >= to)
        return PGPU_OK;
    bool *marks = calloc(to - from, sizeof *marks);
    if (!marks)
        return FAIL_HOST_MEMORY();
    for (size_t i = 0; i < 2; i++) {
        const size_t size = element_size_of(covers[i]);
        struct walk walk = {.place = layouts[i]->offset};
        do {
            const uintptr_t element = (uintptr_t)covers[i]->host + (size_t)walk.place * size;
            for (uintptr_t at = element > from ? element : from; at < element + size && at < to;
                 at++) {
                *overlap |= i == 1 && marks[at - from];
                marks[at - from] |= i == 0;
            }
        } while (!*overlap && step(layouts[i], &walk));
    }
    free(marks);
    return PGPU_OK;
}
