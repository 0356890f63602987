/* Structs that start with their size, and only ever grow at the end. */
#ifndef BASE_SIZED_H
#define BASE_SIZED_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The last field that each struct had in its first release. No caller's struct ends before it. */
#define SIZED_FIRST_END_pgpu_benchmark_options observer_count
#define SIZED_FIRST_END_pgpu_compile_options alternative_count
#define SIZED_FIRST_END_pgpu_cuda_array stream
#define SIZED_FIRST_END_pgpu_device_options reserved
#define SIZED_FIRST_END_pgpu_dispatcher_options signature_count
#define SIZED_FIRST_END_pgpu_launch_options shared_bytes
#define SIZED_FIRST_END_pgpu_mock_fault for_good
#define SIZED_FIRST_END_pgpu_mock_kernel user
#define SIZED_FIRST_END_pgpu_mock_options architecture
#define SIZED_FIRST_END_pgpu_texture_options address
#define SIZED_LEAST(type) \
    (offsetof(type, SIZED_FIRST_END_##type) + sizeof((type *)NULL)->SIZED_FIRST_END_##type)

enum sized_verdict {
    SIZED_SOUND,
    SIZED_WRONG_SIZE,
    SIZED_SETS_LATER_FIELD
};

/* Copies a caller's struct, of any version, into this version's; NULL gives zeros. If that fails,
 * `*culprit` is the size that it states, or the first byte that this version lacks and it sets. */
static inline enum sized_verdict sized_read(const void *given, void *own, size_t least, size_t size,
                                            size_t *culprit)
{
    const uint32_t largest = 4096;
    uint32_t given_size;
    memset(own, 0, size);
    if (!given)
        return SIZED_SOUND;
    memcpy(&given_size, given, sizeof given_size);
    *culprit = given_size;
    if (given_size < least || given_size > largest || given_size % 4 != 0)
        return SIZED_WRONG_SIZE;
    for (*culprit = size; *culprit < given_size; ++*culprit)
        if (((const char *)given)[*culprit] != 0)
            return SIZED_SETS_LATER_FIELD;
    memcpy(own, given, given_size < size ? given_size : size);
    return SIZED_SOUND;
}

#endif
