/* The compile cache. It can only lose entries, never give a wrong one: a key covers all that goes
 * into a compile, and an entry holds its own key under a checksum. */
#ifndef COMPILE_CACHE_ENTRIES_H
#define COMPILE_CACHE_ENTRIES_H

#include "compile/compile.h"

struct cache_key {
    char digits[HASH_DIGITS + 1];
};

/* cache_key.c */

/* Returns false if some input of the compile cannot be known, so it must not be cached. Records no
 * error. */
bool cache_make_key(const struct target *target, const struct compile_request *request,
                    struct cache_key *key);
/* Turns a key into the one for the same compile by the full compiler. Returns false if there is no
 * such compiler. */
bool cache_extend_key(const struct target *target, struct cache_key *key);

/* cache.c */

/* Decides whether a compile uses the cache. Fails for conflicting flags or an invalid
 * POLYGPU_CACHE_LIMIT. */
pgpu_status cache_choose(const struct connection *connection, uint32_t flags, bool *wanted);
/* On a miss, leaves the artifact empty. An entry misses once any of its files_read has changed. */
bool cache_find(const struct cache_key *key, pgpu_artifact *artifact);
/* `start` is when the compile began, by os_seconds. */
void cache_keep(const struct cache_key *key, const pgpu_artifact *artifact, double start);

/* cache_disk.c */

pgpu_status disk_read_limit(uint64_t *limit);
bool disk_find(const struct cache_key *key, struct text *entry);
void disk_keep(const struct cache_key *key, const struct text *entry);
pgpu_status disk_clear(void);

#endif
