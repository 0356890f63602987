/* An index of address ranges that do not overlap. Each step takes logarithmic time. */
#ifndef BASE_SPANS_H
#define BASE_SPANS_H

#include <stdbool.h>
#include <stdint.h>

/* A part of whatever the index leads to. */
struct span {
    uint64_t start;
    uint64_t size; /* at least 1 */
    void *owner;
};

/* Zeroed, it is empty. */
struct spans {
    void *tree;
};

/* Returns false if memory runs out, or if it overlaps one that is there. */
bool spans_add(struct spans *spans, struct span *span);
/* Does nothing if that very span is not there. */
void spans_remove(struct spans *spans, const struct span *span);
/* The owner of any span that overlaps the range; or NULL. */
void *spans_find(const struct spans *spans, uint64_t start, uint64_t size);

#endif
