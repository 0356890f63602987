/* Non-cryptographic hashes that are stable enough to store on disk. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* 64-bit XXH3, which gives the same value on every machine and in every version. */
uint64_t hash_bytes(const void *bytes, size_t size);

enum {
    HASH_DIGITS = 32
};
/* 128-bit XXH3, as a NUL-terminated hexadecimal string. */
void hash_128_hex(const void *bytes, size_t size, char digits[HASH_DIGITS + 1]);

#endif
