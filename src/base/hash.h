#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* XXH3: the same on every machine and in every version. */
uint64_t hash_bytes(const void *bytes, size_t size);

#endif
