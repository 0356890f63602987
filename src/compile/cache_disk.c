/* The compile cache on disk. An entry is a file named by its key, written whole and then renamed
 * into place. */
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "compile/cache_entries.h"

#define SUFFIX ".entry"
#define DEFAULT_LIMIT (UINT64_C(1) << 30)

enum {
    LARGEST_ENTRY = 1 << 30,
    /* The age in seconds past which a hit renews an entry's time stamp, and a half-written entry
     * counts as abandoned. */
    STALE = 600
};

pgpu_status disk_read_limit(uint64_t *limit)
{
    const char *setting = os_getenv("POLYGPU_CACHE_LIMIT");
    *limit = DEFAULT_LIMIT;
    if (!setting)
        return PGPU_OK;
    const size_t digits = strspn(setting, "0123456789");
    const char *unit = setting + digits;
    const char *const *units = PGPU_LIST("", "k", "m", "g");
    for (size_t i = 0; units[i] && digits > 0 && digits <= 18; i++)
        if (string_is_word(unit, strlen(unit), units[i]) &&
            range_multiply(strtoull(setting, NULL, 10), UINT64_C(1) << 10 * i, limit))
            return PGPU_OK;
    return FAIL(PGPU_BAD_ARGUMENT, "POLYGPU_CACHE_LIMIT=%s is not a size such as 0, 4096 or 500M",
                setting);
}

static void find_folder(struct text *folder)
{
    const char *own = os_getenv("POLYGPU_CACHE_DIR");
    if (own)
        text_append_string(folder, own);
    else
        os_cache_folder(folder);
    if (!own && folder->size > 0)
        text_append_string(folder, "/polygpu");
}

/* Returns why the cache folder cannot be used, or NULL. An entry is code that will run, so nobody
 * but the user may be able to write to the folder. */
static const char *open_folder(bool create, struct text *folder)
{
    struct os_file_facts facts;
    find_folder(folder);
    if (folder->size == 0)
        return OS_CHOOSE("none of POLYGPU_CACHE_DIR, XDG_CACHE_HOME and HOME",
                         "neither POLYGPU_CACHE_DIR nor LOCALAPPDATA") " names a folder";
    if (create)
        os_folder_create(folder->data);
    const int error = os_file_inspect(folder->data, &facts);
    if (error)
        return error == ENOENT ? "it does not exist yet" : "it cannot be read";
    if (!facts.is_folder)
        return "it is not a folder";
    return facts.is_private ? NULL : "it belongs to another user, or others can write to it";
}

/* Whether a file is an entry, complete or being written. The folder may hold other files too. */
static bool is_entry_name(const char *name)
{
    return strspn(name, "0123456789abcdef") == HASH_DIGITS &&
           string_starts_with(name + HASH_DIGITS, SUFFIX);
}

struct listing {
    struct listed {
        char name[HASH_DIGITS + 48];
        struct os_file_facts facts;
    } * files;
    size_t count;
    uint64_t bytes;
    bool failed;
};

static void add_file(void *user, const char *name, const struct os_file_facts *facts)
{
    struct listing *listing = user;
    if (!is_entry_name(name) || facts->is_folder || strlen(name) >= sizeof listing->files->name)
        return;
    /* The capacity doubles each time the count is a power of two. */
    if ((listing->count & (listing->count - 1)) == 0) {
        struct listed *files = realloc(listing->files, (2 * listing->count + 1) * sizeof *files);
        listing->failed |= !files;
        if (!files)
            return;
        listing->files = files;
    }
    listing->files[listing->count].facts = *facts;
    memcpy(listing->files[listing->count++].name, name, strlen(name) + 1);
    listing->bytes += facts->size;
}

static int remove_file(const char *folder, const char *name)
{
    struct text path = {0};
    text_append(&path, "%s/%s", folder, name);
    const int error = path.failed ? ENOMEM : os_file_remove(path.data);
    text_free(&path);
    return error == ENOENT ? 0 : error;
}

static int by_age(const void *a, const void *b)
{
    const double first = ((const struct listed *)a)->facts.age;
    const double second = ((const struct listed *)b)->facts.age;
    return (first < second) - (first > second);
}

/* Removes the oldest entries until the rest fit, and returns their size. */
static uint64_t evict(const char *folder, uint64_t limit)
{
    struct listing listing = {0};
    os_folder_list(folder, add_file, &listing);
    if (listing.count > 0)
        qsort(listing.files, listing.count, sizeof *listing.files, by_age);
    for (size_t i = 0; i < listing.count; i++) {
        const struct listed *file = &listing.files[i];
        const bool abandoned = !string_ends_with(file->name, SUFFIX) && file->facts.age > STALE;
        if ((listing.bytes > limit || abandoned) && remove_file(folder, file->name) == 0)
            listing.bytes -= file->facts.size;
    }
    free(listing.files);
    return listing.bytes;
}

bool disk_find(const struct cache_key *key, struct text *entry)
{
    struct text path = {0};
    struct os_file_facts facts;
    bool found = !open_folder(false, &path);
    text_append(&path, "/%s" SUFFIX, key->digits);
    found =
        found && !path.failed && os_file_read_private(path.data, LARGEST_ENTRY, entry, &facts) == 0;
    if (found && facts.age > STALE)
        os_file_touch(path.data);
    text_free(&path);
    return found;
}

void disk_keep(const struct cache_key *key, const struct text *entry)
{
    /* Listing the folder is slow, so eviction runs only once this process has used a share of the
     * free space that it last saw. Other processes may be filling the rest. */
    static _Atomic(int64_t) allowance;
    const uint64_t share = 16;
    struct text folder = {0};
    struct text path = {0};
    uint64_t limit = 0;
    if (disk_read_limit(&limit) == PGPU_OK && entry->size <= limit && !open_folder(true, &folder))
        text_append(&path, "%s/%s" SUFFIX, folder.data, key->digits);
    if (path.size > 0 && os_file_replace(path.data, &(struct os_bytes){entry->data, entry->size}, 1,
                                         OS_FILE_OF_CACHE) == 0) {
        const int64_t size = (int64_t)entry->size;
        const int64_t left = atomic_fetch_sub(&allowance, size) - size;
        if (left <= 0 || (uint64_t)left > limit / share) {
            const uint64_t used = evict(folder.data, limit);
            allowance = used < limit ? (int64_t)((limit - used) / share) : 0;
        }
    }
    text_free(&folder);
    text_free(&path);
}

pgpu_status disk_clear(void)
{
    struct text folder = {0};
    struct listing listing = {0};
    int error = 0;
    find_folder(&folder);
    if (folder.size > 0)
        error = os_folder_list(folder.data, add_file, &listing);
    error = error == ENOENT ? 0 : error;
    for (size_t i = 0; i < listing.count && !error; i++)
        error = remove_file(folder.data, listing.files[i].name);
    pgpu_status status = listing.failed || folder.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
    if (error)
        status = FAIL(error == ENOMEM ? PGPU_OUT_OF_MEMORY : PGPU_FILE_ERROR, "cannot clear %s: %s",
                      folder.data, strerror(error));
    free(listing.files);
    text_free(&folder);
    return status;
}

struct query {
    pgpu_cache_info info;
    struct text folder;
};

pgpu_status pgpu_cache_query(pgpu_cache_info **info)
{
    REQUIRE_OUTPUT(info);
    uint64_t limit;
    TRY(disk_read_limit(&limit));
    struct query *query = calloc(1, sizeof *query);
    if (!query)
        return FAIL_HOST_MEMORY();
    struct listing listing = {0};
    const char *reason = open_folder(false, &query->folder);
    if (!reason)
        os_folder_list(query->folder.data, add_file, &listing);
    if (limit == 0)
        reason = "POLYGPU_CACHE_LIMIT is 0";
    query->info = (pgpu_cache_info){.folder = text_string(&query->folder),
                                    .reason = reason ? reason : "",
                                    .bytes = listing.bytes,
                                    .limit_bytes = limit};
    for (size_t i = 0; i < listing.count; i++)
        query->info.entries += string_ends_with(listing.files[i].name, SUFFIX);
    free(listing.files);
    if (listing.failed || query->folder.failed) {
        pgpu_cache_info_release(&query->info);
        return FAIL_HOST_MEMORY();
    }
    *info = &query->info;
    return PGPU_OK;
}

void pgpu_cache_info_release(pgpu_cache_info *info)
{
    if (info)
        text_free(&((struct query *)info)->folder);
    free(info);
}
