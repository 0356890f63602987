#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* XXH3: the same on every machine and in every version. */
uint64_t hash_bytes(const void *bytes, size_t size);

enum {
    HASH_DIGITS = 32
};
/* Its 128-bit form, in hexadecimal and with a terminator. */
void hash_widely(const void *bytes, size_t size, char digits[HASH_DIGITS + 1]);

#endif
