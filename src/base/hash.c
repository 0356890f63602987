/* Hashing with xxHash, compiled inline. */
#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

void hash_128_hex(const void *bytes, size_t size, char digits[HASH_DIGITS + 1])
{
    const XXH128_hash_t hash = XXH3_128bits(bytes, size);
    const size_t half = HASH_DIGITS / 2;
    for (size_t i = 0; i < HASH_DIGITS; i++)
        digits[i] =
            "0123456789abcdef"[(i < half ? hash.low64 : hash.high64) >> 4 * (i % half) & 15];
    digits[HASH_DIGITS] = '\0';
}
