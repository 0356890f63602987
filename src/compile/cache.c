/* Entries, and the newest of them in memory. */
#include <stdlib.h>
#include <string.h>

#include "compile/cache_entries.h"

#define MAGIC "PGPUCACH"

enum {
    VERSION = 2,
    PLACES = 1024,
    MOST_BYTES_IN_MEMORY = 64 << 20
};

/* Each key has one place, which the latest to want it takes. */
static struct place {
    struct cache_key key;
    struct text entry;
} places[PLACES];
static size_t bytes_in_memory;
static os_mutex mutex = OS_MUTEX_INITIALIZER;

/* In the child of a fork the lock may be held for ever, so only the first process uses these. */
static bool lock_memory(void)
{
    static _Atomic(unsigned) owner;
    unsigned none = 0;
    atomic_compare_exchange_strong(&owner, &none, os_process_generation());
    if (owner != os_process_generation())
        return false;
    os_lock(&mutex);
    return true;
}

static struct place *place_of(const struct cache_key *key)
{
    return &places[hash_bytes(key->digits, HASH_DIGITS) % PLACES];
}

static void vacate(struct place *place)
{
    bytes_in_memory -= place->entry.size;
    text_free(&place->entry);
    place->key = (struct cache_key){0};
}

/* Takes over the entry. */
static void remember(const struct cache_key *key, struct text *entry)
{
    static size_t next_to_go;
    if (entry->size > MOST_BYTES_IN_MEMORY || !lock_memory()) {
        text_free(entry);
        return;
    }
    vacate(place_of(key));
    while (bytes_in_memory + entry->size > MOST_BYTES_IN_MEMORY)
        vacate(&places[next_to_go++ % PLACES]);
    *place_of(key) = (struct place){*key, *entry};
    bytes_in_memory += entry->size;
    os_unlock(&mutex);
}

static bool read_entry(const struct cache_key *key, const struct text *entry,
                       pgpu_artifact *artifact)
{
    struct wire_reader reader;
    uint64_t version = VERSION;
    if (wire_open(entry, MAGIC, &version, &reader) == WIRE_SOUND &&
        strcmp(wire_take_bytes(&reader, NULL), key->digits) == 0 &&
        artifact_take(&reader, STORED_VERSION, artifact) && !reader.failed)
        return true;
    artifact_clear(artifact);
    return false;
}

pgpu_status cache_choose(const struct connection *connection, uint32_t flags, bool *wanted)
{
    uint64_t limit = 0;
    TRY(OPTIONS_SWITCH(flags, PGPU_COMPILE_CACHE, PGPU_COMPILE_NO_CACHE,
                       connection_is_plain(connection), wanted));
    TRY(*wanted ? disk_read_limit(&limit) : PGPU_OK);
    *wanted &= limit > 0;
    return PGPU_OK;
}

bool cache_find(const struct cache_key *key, pgpu_artifact *artifact)
{
    bool found = false;
    if (lock_memory()) {
        const struct place *place = place_of(key);
        found =
            strcmp(place->key.digits, key->digits) == 0 && read_entry(key, &place->entry, artifact);
        os_unlock(&mutex);
    }
    if (found)
        return true;
    /* The system keeps a file that was read in memory already. */
    struct text entry = {0};
    found = disk_find(key, &entry) && read_entry(key, &entry, artifact);
    text_free(&entry);
    return found;
}

void cache_keep(const struct cache_key *key, const pgpu_artifact *artifact)
{
    struct text entry = {0};
    wire_begin(&entry, MAGIC, VERSION);
    wire_put_string(&entry, key->digits);
    artifact_put(artifact, &entry);
    wire_seal(&entry);
    if (entry.failed) {
        text_free(&entry);
        return;
    }
    disk_keep(key, &entry);
    remember(key, &entry);
}

pgpu_status pgpu_cache_clear(void)
{
    if (lock_memory()) {
        for (size_t i = 0; i < PLACES && bytes_in_memory > 0; i++)
            vacate(&places[i]);
        os_unlock(&mutex);
    }
    return disk_clear();
}
