/* Checking and recording the accesses to device memory.
 *
 * A region that is only read needs no history, and one that is accessed by words needs none for
 * each byte. A run assumes the least, and starts again if that turns out wrong. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "simulator/worker/tracking.h"

enum {
    /* After this many restarts, every region gets the fullest history from its first access. */
    MAX_RESTARTS = 8
};

struct watch *watches;
size_t watch_count;

struct watch *cached_watches[CACHED_WATCHES];

static struct watch nothing;
static unsigned restarts;

static size_t chunk_count(const struct watch *watch)
{
    return (watch->region.size / TRACT_BYTES + 1) * (TRACT_BYTES / CHUNK_BYTES);
}

static size_t chunks_bytes(const struct watch *watch)
{
    return chunk_count(watch) * sizeof(struct chunk) + watch->region.size / TRACT_BYTES + 1;
}

static size_t cell_count(const struct watch *watch)
{
    return chunk_count(watch) * CHUNK_BYTES >> watch->shift;
}

static size_t history_bytes(const struct watch *watch)
{
    return chunk_count(watch) * CHUNK_BYTES +
           cell_count(watch) * (3 * sizeof(struct touch) + sizeof(struct updates));
}

static void *map_zeros(size_t size)
{
    void *mapped =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return must(mapped == MAP_FAILED ? NULL : mapped);
}

static void map_arrays(struct watch *watch)
{
    if (watch->is_seen && !watch->chunks) {
        watch->chunks = map_zeros(chunks_bytes(watch));
        watch->tracts = (void *)(watch->chunks + chunk_count(watch));
    }
    if (watch->is_tracked && !watch->original) {
        watch->original = map_zeros(history_bytes(watch));
        watch->writes = (void *)(watch->original + chunk_count(watch) * CHUNK_BYTES);
        watch->reads = watch->writes + cell_count(watch);
        watch->updates = (void *)(watch->reads + 2 * cell_count(watch));
    }
}

static void unmap_arrays(struct watch *watch)
{
    if (watch->chunks)
        munmap(watch->chunks, chunks_bytes(watch));
    if (watch->original)
        munmap(watch->original, history_bytes(watch));
    watch->chunks = NULL;
    watch->original = NULL;
}

void global_begin_launch(void)
{
    for (size_t i = 0; i < watch_count; i++)
        unmap_arrays(&watches[i]);
    free(watches);
    watch_count = launch.request.region_count + 1;
    watches = must(calloc(watch_count, sizeof *watches));
    watches[0].region = (struct region){DEVICE_BASE, launch.request.heap_bytes, false, false};
    for (size_t i = 1; i < watch_count; i++)
        watches[i].region = launch.regions[i - 1];
    for (size_t i = 0; i < CACHED_WATCHES; i++)
        cached_watches[i] = &nothing;
    restarts = 0;
}

static void grant(struct wish wish)
{
    struct watch *watch = &watches[wish.region - 1];
    watch->is_seen = true;
    watch->is_tracked = wish.is_tracked || restarts >= MAX_RESTARTS;
    watch->shift = restarts >= MAX_RESTARTS ? 0 : wish.shift;
}

static struct wish own_wish;

void global_begin_run(void)
{
    for (size_t i = 0; i < watch_count; i++) {
        effects_undo(&watches[i]);
        unmap_arrays(&watches[i]);
    }
    struct wish *wish = crew_wish && crew_wish->region ? crew_wish : &own_wish;
    if (wish->region) {
        launch.is_serial |= ++restarts >= MAX_RESTARTS;
        grant(*wish);
        wish->region = 0;
    }
    for (size_t i = 0; i < watch_count; i++) {
        if (restarts >= MAX_RESTARTS && watches[i].is_seen)
            grant((struct wish){.region = i + 1});
        map_arrays(&watches[i]);
        watches[i].ignores_reads = watches[i].region.read_only || !launch.tracks;
    }
}

/* Makes a watch able to record an access that needs cells of this size. */
static __attribute__((noinline)) void widen(struct watch *watch, bool is_tracked, unsigned shift)
{
    const struct wish wish = {(size_t)(watch - watches) + 1, is_tracked, shift};
    *(is_helper ? crew_wish : &own_wish) = wish;
    if (is_helper)
        crew_disband();
    if (watch->is_seen)
        launch_restart();
    own_wish.region = 0;
    grant(wish);
    map_arrays(watch);
}

struct watch *global_find(uintptr_t address)
{
    size_t low = 0;
    for (size_t high = watch_count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(watches[middle].region.start <= address ? &low : &high) = middle;
    }
    return contains(watches[low].region.start, watches[low].region.size, address, 1) ? &watches[low]
                                                                                     : NULL;
}

void global_read_witness(uint64_t witness, struct stretch *stretch)
{
    stretch->block = (uint32_t)(~witness >> (WITNESS_SITE_BITS + WITNESS_THREAD_BITS));
    stretch->thread = (~witness >> WITNESS_SITE_BITS) % MAX_THREADS;
    stretch->place =
        module_locate(launch.module, launch.module->code + ~witness % (1U << WITNESS_SITE_BITS));
}

static __attribute__((noinline)) void mark_read(struct watch *watch, size_t offset, uint64_t mask,
                                                uint64_t witness)
{
    struct chunk *chunk = &watch->chunks[offset / CHUNK_BYTES];
    uint64_t *word = &chunk->read[offset % CHUNK_BYTES / 64];
    if (is_helper)
        __atomic_fetch_or(word, mask, __ATOMIC_RELAXED);
    else
        *word |= mask;
    uint64_t old = chunk->reader;
    if (old == 0)
        watch->tracts[offset / TRACT_BYTES] = true;
    while (old < witness && !__atomic_compare_exchange_n(&chunk->reader, &old, witness, true,
                                                         __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

static void mark_written(struct watch *watch, size_t offset, uint64_t mask, uint64_t witness)
{
    struct chunk *chunk = &watch->chunks[offset / CHUNK_BYTES];
    const size_t start = offset - offset % CHUNK_BYTES;
    if (chunk->writer == 0) {
        memcpy(watch->original + start, pointer_to(watch->region.start + start), CHUNK_BYTES);
        watch->tracts[offset / TRACT_BYTES] = true;
    }
    /* A helper may be killed at any point, and a writer means that the original is there. */
    if (chunk->writer < witness)
        __atomic_store_n(&chunk->writer, witness, __ATOMIC_RELEASE);
    chunk->written[offset % CHUNK_BYTES / 64] |= mask;
}

/* Records the part of an access that is within 64 bytes. */
static void track(struct watch *watch, size_t offset, size_t size, uint64_t mask,
                  const struct event *event)
{
    struct chunk *chunk = &watch->chunks[offset / CHUNK_BYTES];
    struct history history = {.floor = 1,
                              .is_global = true,
                              .address = watch->region.start + offset,
                              .size = (size_t)1 << watch->shift};
    if (is_helper)
        crew_lock((uintptr_t)chunk);
    if (modifies(event->access))
        mark_written(watch, offset, mask, witness_at(event->pc));
    chunk->has_reads |= event->access == ACCESS_READ || event->access == ACCESS_LOAD;
    chunk->has_updates |= event->access >= ACCESS_STORE;
    chunk->updated[offset % CHUNK_BYTES / 64] |= event->access >= ACCESS_STORE ? mask : 0;
    for (size_t i = offset >> watch->shift; i < (offset + size) >> watch->shift; i++) {
        history.write = &watch->writes[i];
        history.reads = chunk->has_reads ? &watch->reads[2 * i] : NULL;
        history.updates = chunk->has_updates ? &watch->updates[i] : NULL;
        races_note(&history, event);
        history.address += history.size;
    }
    if (is_helper)
        crew_unlock((uintptr_t)chunk);
}

static inline void record(struct watch *watch, const struct event *event)
{
    const uint64_t *set_bits = set_bits_of(watch);
    const size_t start = event->address - watch->region.start;
    const size_t end = start + event->size;
    const unsigned shift = (unsigned)__builtin_ctzll(start | end | 1 << WORD_SHIFT);
    if (UNLIKELY(watch->is_tracked ? shift < watch->shift
                                   : !watch->is_seen || modifies(event->access)))
        widen(watch, watch->is_tracked || modifies(event->access), shift);

    bool is_set = !watch->region.may_be_unset || !needs_value(event->access);
    for (size_t offset = start, size; offset < end; offset += size) {
        size = 64 - offset % 64 < end - offset ? 64 - offset % 64 : end - offset;
        const uint64_t mask = UINT64_MAX >> (64 - size) << offset % 64;
        const struct chunk *chunk = &watch->chunks[offset / CHUNK_BYTES];
        const size_t word = offset % CHUNK_BYTES / 64;
        const uint64_t witness = witness_at(event->pc);
        is_set = is_set || ((chunk->written[word] | set_bits[offset / 64]) & mask);
        if (event->access == ACCESS_READ &&
            ((chunk->read[word] & mask) != mask || chunk->reader < witness))
            mark_read(watch, offset, mask, witness);
        if (watch->is_tracked)
            track(watch, offset, size, mask, event);
    }
    if (UNLIKELY(!is_set))
        races_report_unset(event, "global");
}

void global_access(const struct event *event)
{
    struct watch **cached = global_cached(event->address);
    struct watch *watch = *cached;
    if (UNLIKELY(!contains(watch->region.start, watch->region.size, event->address, event->size))) {
        watch = global_find(event->address);
        if (watch == watches)
            heap_check(event);
        if (!watch ||
            !contains(watch->region.start, watch->region.size, event->address, event->size)) {
            if (launch.request.checks & CHECK_BOUNDS)
                fail((struct fault){.check = CHECK_BOUNDS,
                                    .pc = event->pc,
                                    .address = event->address},
                     "a %zu-byte %s", event->size, access_nouns[event->access]);
            return;
        }
        *cached = watch == watches ? &nothing : watch;
    }
    if (UNLIKELY(watch->region.read_only && modifies(event->access)))
        fail((struct fault){.pc = event->pc}, "a write to constant memory");
    if (launch.tracks && !watch->region.read_only)
        record(watch, event);
}

void global_forget(uintptr_t address, size_t size)
{
    const struct watch *watch = global_find(address);
    if (!watch->original)
        return;
    const size_t first = (address - watch->region.start) >> watch->shift;
    const size_t count = size >> watch->shift;
    memset(watch->writes + first, 0, count * sizeof *watch->writes);
    memset(watch->reads + 2 * first, 0, 2 * count * sizeof *watch->reads);
    memset(watch->updates + first, 0, count * sizeof *watch->updates);
}

int pgpu_dev_is_constant(const void *address)
{
    const struct watch *watch = global_find((uintptr_t)address);
    return watch && watch->region.read_only;
}

int pgpu_dev_is_global(const void *address)
{
    return is_global((uintptr_t)address) && !pgpu_dev_is_constant(address);
}
