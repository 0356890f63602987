/* Size arithmetic that cannot wrap. */
#ifndef BASE_RANGE_H
#define BASE_RANGE_H

#include <stdbool.h>
#include <stdint.h>

static inline bool range_fits(uint64_t offset, uint64_t size, uint64_t total)
{
    return size <= total && offset <= total - size;
}

/* Returns false if the product overflows. */
static inline bool range_multiply(uint64_t a, uint64_t b, uint64_t *product)
{
    return !__builtin_mul_overflow(a, b, product);
}

/* The bytes from the first of `height` rows to the end of the last. Returns false on overflow. */
static inline bool range_of_rows(uint64_t width, uint64_t height, uint64_t pitch, uint64_t *span)
{
    *span = 0;
    if (width == 0 || height == 0)
        return true;
    if (!range_multiply(height - 1, pitch, span) || *span > UINT64_MAX - width)
        return false;
    *span += width;
    return true;
}

#endif
