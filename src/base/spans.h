/* An index of address ranges that do not overlap. Each operation takes logarithmic time. */
#ifndef BASE_SPANS_H
#define BASE_SPANS_H

#include <stdbool.h>
#include <stdint.h>

/* One address range. Embed it in the object that `owner` points to. */
struct span {
    uint64_t start;
    uint64_t size; /* at least 1 */
    void *owner;
};

/* A zeroed struct is empty. */
struct spans {
    void *tree;
};

/* Returns false if memory runs out, or if `span` overlaps a span in the index. */
bool spans_add(struct spans *spans, struct span *span);
/* Does nothing unless this exact span object is in the index. */
void spans_remove(struct spans *spans, const struct span *span);
/* The owner of any span that overlaps the range; or NULL. */
void *spans_find(const struct spans *spans, uint64_t start, uint64_t size);

#endif
