/* The compile cache, in memory and on disk. It is on for real drivers, and off for mocks,
 * simulators and under POLYGPU_TRACE; a compile's flags override that. A cache that cannot be used
 * is never an error, but a POLYGPU_CACHE_LIMIT that is not a size is. */
#ifndef POLYGPU_CACHE_H
#define POLYGPU_CACHE_H

#include <polygpu/base.h>

PGPU_BEGIN

/* No string is NULL. Later versions may append fields. */
typedef struct pgpu_cache_info {
    const char *folder; /* "" if there is none */
    const char *reason; /* why the disk is not used; or "" */
    uint64_t entries;
    uint64_t bytes;
    uint64_t limit_bytes;
} pgpu_cache_info;

/* Looks at the folder. The caller releases `info`. Fails if POLYGPU_CACHE_LIMIT is not a size. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_cache_query(pgpu_cache_info **info);
PGPU_API void pgpu_cache_info_release(pgpu_cache_info *info);

/* Removes every entry, and nothing else, from this process's memory and from the folder. Fails with
 * PGPU_FILE_ERROR. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_cache_clear(void);

PGPU_END

#endif
