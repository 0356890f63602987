/* Structs that start with their size, and only ever grow at the end. */
#ifndef BASE_SIZED_H
#define BASE_SIZED_H

#include <stdint.h>
#include <string.h>

enum sized_verdict {
    SIZED_SOUND,
    SIZED_WRONG_SIZE,
    SIZED_SETS_LATER_FIELD
};

/* Copies a caller's struct, of any version, into this version's; NULL gives zeros. If that fails,
 * `*culprit` is the size that it states, or the first byte that this version lacks and it sets. */
static inline enum sized_verdict sized_read(const void *given, void *own, size_t size,
                                            size_t *culprit)
{
    const uint32_t largest = 4096;
    uint32_t given_size;
    memset(own, 0, size);
    if (!given)
        return SIZED_SOUND;
    memcpy(&given_size, given, sizeof given_size);
    *culprit = given_size;
    if (given_size < sizeof given_size || given_size > largest || given_size % 4 != 0)
        return SIZED_WRONG_SIZE;
    for (*culprit = size; *culprit < given_size; ++*culprit)
        if (((const char *)given)[*culprit] != 0)
            return SIZED_SETS_LATER_FIELD;
    memcpy(own, given, given_size < size ? given_size : size);
    return SIZED_SOUND;
}

#endif
