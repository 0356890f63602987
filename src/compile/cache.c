/* The compile cache: the format of an entry, and the newest entries in memory in front of the
 * disk. */
#include <stdlib.h>
#include <string.h>

#include "compile/cache_entries.h"

#define MAGIC "PGPUCACH"

enum {
    VERSION = 3,
    SLOTS = 1024,
    MAX_BYTES_IN_MEMORY = 64 << 20
};

/* A direct-mapped table: each key has one slot, and a new entry evicts the slot's occupant. */
static struct slot {
    struct cache_key key;
    struct text entry;
} slots[SLOTS];
static size_t bytes_in_memory;
static os_mutex mutex = OS_MUTEX_INITIALIZER;

/* Locks the table in memory, or returns false in the child of a fork, where the mutex may be held
 * for ever. Only the first process to get here uses the table. */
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

static struct slot *slot_of(const struct cache_key *key)
{
    return &slots[hash_bytes(key->digits, HASH_DIGITS) % SLOTS];
}

static void evict(struct slot *slot)
{
    bytes_in_memory -= slot->entry.size;
    text_free(&slot->entry);
    slot->key = (struct cache_key){0};
}

/* Stores an entry in memory, taking ownership of its bytes. */
static void keep_in_memory(const struct cache_key *key, struct text *entry)
{
    static size_t next_victim;
    if (entry->size > MAX_BYTES_IN_MEMORY || !lock_memory()) {
        text_free(entry);
        return;
    }
    evict(slot_of(key));
    while (bytes_in_memory + entry->size > MAX_BYTES_IN_MEMORY)
        evict(&slots[next_victim++ % SLOTS]);
    *slot_of(key) = (struct slot){*key, *entry};
    bytes_in_memory += entry->size;
    os_unlock(&mutex);
}

/* Returns false if a file has changed since the compile began, since the compiler may have read it
 * before that. */
static bool put_stamps(const struct strings *files, double start, struct text *entry)
{
    wire_put(entry, files->count);
    for (size_t i = 0; i < files->count; i++) {
        struct os_file_facts facts;
        if (os_file_inspect(files->items[i], &facts) != 0 || facts.age < os_seconds() - start)
            return false;
        wire_put_string(entry, files->items[i]);
        wire_put_bytes(entry, facts.stamp, sizeof facts.stamp);
    }
    return true;
}

static bool stamps_still_hold(struct wire_reader *reader)
{
    for (size_t left = wire_take_count(reader); left > 0; left--) {
        struct os_file_facts facts;
        size_t size;
        const char *path = wire_take_bytes(reader, NULL);
        const char *stamp = wire_take_bytes(reader, &size);
        if (os_file_inspect(path, &facts) != 0 || size != sizeof facts.stamp ||
            memcmp(stamp, facts.stamp, size) != 0)
            return false;
    }
    return true;
}

static bool read_entry(const struct cache_key *key, const struct text *entry,
                       pgpu_artifact *artifact)
{
    struct wire_reader reader;
    uint64_t version = VERSION;
    if (wire_open(entry, MAGIC, &version, &reader) == WIRE_OK &&
        strcmp(wire_take_bytes(&reader, NULL), key->digits) == 0 && stamps_still_hold(&reader) &&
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
        const struct slot *slot = slot_of(key);
        found =
            strcmp(slot->key.digits, key->digits) == 0 && read_entry(key, &slot->entry, artifact);
        os_unlock(&mutex);
    }
    if (found)
        return true;
    /* An entry from disk is not added to the table, since the system's page cache has it. */
    struct text entry = {0};
    found = disk_find(key, &entry) && read_entry(key, &entry, artifact);
    text_free(&entry);
    return found;
}

void cache_keep(const struct cache_key *key, const pgpu_artifact *artifact, double start)
{
    struct text entry = {0};
    wire_begin(&entry, MAGIC, VERSION);
    wire_put_string(&entry, key->digits);
    const bool is_current = put_stamps(&artifact->files_read, start, &entry);
    artifact_put(artifact, &entry);
    wire_seal(&entry);
    if (entry.failed || !is_current) {
        text_free(&entry);
        return;
    }
    disk_keep(key, &entry);
    keep_in_memory(key, &entry);
}

pgpu_status pgpu_cache_clear(void)
{
    if (lock_memory()) {
        for (size_t i = 0; i < SLOTS && bytes_in_memory > 0; i++)
            evict(&slots[i]);
        os_unlock(&mutex);
    }
    return disk_clear();
}
