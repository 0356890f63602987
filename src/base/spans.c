/* An index of address ranges on top of tsearch, in which overlapping ranges compare equal. */
#include "base/spans.h"

#include <search.h>
#include <stddef.h>

static int compare(const void *first, const void *second)
{
    const struct span *a = first;
    const struct span *b = second;
    if (a->start < b->start)
        return b->start - a->start < a->size ? 0 : -1;
    return a->start - b->start < b->size ? 0 : 1;
}

bool spans_add(struct spans *spans, struct span *span)
{
    struct span *const *stored = tsearch(span, &spans->tree, compare);
    return stored && *stored == span;
}

void spans_remove(struct spans *spans, const struct span *span)
{
    struct span *const *found = tfind(span, &spans->tree, compare);
    if (found && *found == span)
        tdelete(span, &spans->tree, compare);
}

void *spans_find(const struct spans *spans, uint64_t start, uint64_t size)
{
    struct span *const *found = tfind(&(struct span){start, size, NULL}, &spans->tree, compare);
    return found ? (*found)->owner : NULL;
}
