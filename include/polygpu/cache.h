/* The compile cache, which keeps compiled code in memory and on disk.
 *
 *     PGPU_SCOPED(pgpu_cache_info, info);
 *     PGPU_CHECK(pgpu_cache_query(&info));
 *     printf("%llu bytes in %s\n", (unsigned long long)info->bytes, info->folder);
 *
 * The cache is on for real drivers, and off for mocks, for simulators and under POLYGPU_TRACE.
 * PGPU_COMPILE_CACHE and PGPU_COMPILE_NO_CACHE override that default for one compile. A cache that
 * cannot be used is never an error, but a POLYGPU_CACHE_LIMIT that is not a size is an error.
 */
#ifndef POLYGPU_CACHE_H
#define POLYGPU_CACHE_H

#include <polygpu/base.h>

PGPU_BEGIN

/* The state of the cache on disk. No string is NULL. Later versions may append fields. */
typedef struct pgpu_cache_info {
    const char *folder;   /* the cache's folder, or "" if there is none */
    const char *reason;   /* why the disk is not used, or "" */
    uint64_t entries;     /* the count of entries in the folder */
    uint64_t bytes;       /* the size of the cache's files */
    uint64_t limit_bytes; /* set by POLYGPU_CACHE_LIMIT; 0 turns the cache off */
} pgpu_cache_info;

/* Lists the cache's folder and reports what it holds. The caller releases `info`. Fails with
 * PGPU_BAD_ARGUMENT if POLYGPU_CACHE_LIMIT is not a size such as 4096 or 500M. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_cache_query(pgpu_cache_info **info);

/* Releases the result of pgpu_cache_query, with its strings. */
PGPU_API void pgpu_cache_info_release(pgpu_cache_info *info);

/* Removes every cache entry from this process's memory and from the folder, and leaves other files
 * alone. Fails with PGPU_FILE_ERROR. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_cache_clear(void);

PGPU_END

#endif
