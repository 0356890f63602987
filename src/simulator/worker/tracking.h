/* What the worker remembers about the accesses to shared and global memory. */
#ifndef SIMULATOR_WORKER_TRACKING_H
#define SIMULATOR_WORKER_TRACKING_H

#include <string.h>

#include "simulator/worker/worker.h"

enum {
    WORD_SHIFT = 2 /* the log of the bytes in the largest cell of a history */
};

/* An access that is about to happen. */
struct event {
    uintptr_t address;
    size_t size;
    enum access access;
    const void *pc;
};

static inline bool contains(uint64_t start, uint64_t extent, uintptr_t address, size_t size)
{
    return address - start < extent && size <= extent - (address - start);
}

/* The bytes at an address as a number, or the first eight of them. */
static inline uint64_t word_at(uintptr_t address, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, pointer_to(address), size < sizeof word ? size : sizeof word);
    return word;
}

static inline bool modifies(enum access access)
{
    return access != ACCESS_READ && access != ACCESS_LOAD && access != ACCESS_OBSERVE;
}

/* Whether what an access does depends on the bytes that were there. */
static inline bool needs_value(enum access access)
{
    return access == ACCESS_READ || access == ACCESS_LOAD || access >= ACCESS_SWAP;
}

static inline uint32_t site_of(const void *pc)
{
    return (uint32_t)((uintptr_t)pc - (uintptr_t)launch.module->code);
}

/* clocks.c: a clock maps keys to times. Clocks are immutable and share their parts; NULL is the
 * empty one. */

uint32_t clock_get(const struct clock *clock, uint64_t key);
/* Raises each time in `*clock` to the other clock's, or one time to the given one. */
void clock_join(struct clock **clock, struct clock *other);
void clock_raise(struct clock **clock, uint64_t key, uint32_t time);
/* Copies the times of keys that match `from` above their low bits to the keys that match `to`. */
void clock_copy_keys(struct clock **clock, uint64_t from, uint64_t to, unsigned low_bits);
void clock_clear(struct clock **clock);
/* Frees every clock. */
void clocks_reset(void);

/* order.c */

/* An access that has happened. */
struct touch {
    uint32_t block;
    uint32_t time; /* 0 if there has been no access */
    uint32_t site;
    uint16_t thread;
    uint8_t access;
    uint8_t idiom; /* see races.c */
};

/* Ticks at each barrier, sync and fence, and as a warp's turn begins. */
extern uint32_t now;
uint32_t order_tick(void);
void order_begin_block(struct block *made);
void order_barrier(void);
void order_sync_lanes(struct thread *first, pgpu_dev_word lanes);
/* Lets threads learn what fences have told the others. `lanes` is all ones for more than 64. */
void order_share(struct thread *first, size_t count, pgpu_dev_word lanes);
/* Puts a thread's accesses so far, and those before them, into its clock. */
void order_fence(struct thread *thread, bool beyond_block);
/* Adds all that the current block has done to a clock, at a barrier. */
void order_arrive(struct clock **clock);
bool order_by_fences(const struct touch *touch);

/* Whether barriers, or the order of one thread, put an access before the current thread's next. */
static inline bool order_in_block(const struct touch *touch)
{
    const uint32_t lanes = launch.request.warp_size;
    return touch->block == block->number &&
           (touch->time < block->barrier_time || touch->thread == current->number ||
            ((touch->thread ^ current->number) < lanes &&
             touch->time < block->synced[current->number * lanes + (touch->thread & (lanes - 1))]));
}

/* races.c */

/* The volatile writes and atomics on one cell, and the clock that they pass on. */
struct updates {
    struct touch touches[2];
    struct clock *clock;
    bool are_guarded; /* threads read the cell to see whether they need their atomic */
};

/* What is known about one cell: a word, or less where accesses have covered part of one. `reads`
 * and `updates` may be NULL if there are none, unless the event would go there. */
struct history {
    struct touch *write, *reads /* two */;
    struct updates *updates;
    uint32_t floor; /* accesses before this time do not count */
    bool is_global;
    uintptr_t address;
    size_t size;
};

void races_note(const struct history *history, const struct event *event);
/* Reports the last write if it conflicted with another access and has changed the bytes. */
void races_settle(void);
void races_begin_run(void);
void races_report_unset(const struct event *event, const char *memory);

/* shared.c */

enum {
    /* Each shared variable lies alone in a slot, far from both ends. Slot 0 is dynamic shared
     * memory. */
    SLOT_BYTES = 1 << 20,
    SLOT_LEAD = SLOT_BYTES / 4,
    MAX_SLOTS = 1024
};

/* One block's history of one shared variable. */
struct ledger {
    struct cell *cells;
    unsigned shift; /* the log of a cell's bytes */
    /* For each word: more reads tell nothing new while this is `now`, or the last barrier's time.
     */
    uint32_t *quiet;
};

extern struct slot {
    uint64_t size;
    const uint32_t *quiet; /* the current block's; NULL if accesses are not recorded */
    size_t ledger, home_offset;
} slots[MAX_SLOTS];
extern unsigned char *shared_memory;

static inline unsigned char *slot_bytes(size_t slot)
{
    return shared_memory + slot * SLOT_BYTES + SLOT_LEAD;
}

static inline bool is_shared(uintptr_t address)
{
    return address - (uintptr_t)shared_memory < (uintptr_t)MAX_SLOTS * SLOT_BYTES;
}

void shared_prepare(void);
/* Forgets the variables of the last kernel, and gives dynamic shared memory its size. */
void shared_begin_pass(void);
void shared_use(size_t slot, uint64_t size, bool unchecked);
void shared_create(struct block *made);
void shared_destroy(struct block *made);
/* Move the current block's shared memory from its home, and back. */
void shared_enter(void);
void shared_park(void);
/* Checks and records an access to the slots. */
void shared_access(const struct event *event);
/* The same for the home of another block of the cluster. Returns false for any other address. */
bool shared_access_remote(const struct event *event);
/* Makes bytes of the current block unset again. Does nothing for any other address. */
void shared_forget(uintptr_t address, size_t size);

/* global.c */

enum {
    CHUNK_BYTES = 256,
    TRACT_BYTES = 1 << 16,
    WITNESS_SITE_BITS = 26,
    WITNESS_THREAD_BITS = 10
};

/* Which of CHUNK_BYTES have been read and written. A witness is the complement of the least block,
 * thread and site that has, so that it does not depend on the order of blocks; or 0. */
struct chunk {
    uint64_t read[CHUNK_BYTES / 64], written[CHUNK_BYTES / 64];
    uint64_t
        updated[CHUNK_BYTES / 64]; /* those of `written` that atomics or volatile writes have */
    uint64_t reader, writer;
    bool has_reads, has_updates;
};

/* What a run has done to one region. Its arrays are shared with helpers, and take memory only where
 * they are touched. */
struct watch {
    struct region region;
    bool ignores_reads;
    bool is_seen;
    /* Until a region is written, its reads need no history. */
    bool is_tracked;
    unsigned shift; /* the log of a cell's bytes */
    struct chunk *chunks;
    unsigned char *tracts; /* whether anything in each TRACT_BYTES has been touched */
    unsigned char *original;
    struct touch *writes, *reads;
    struct updates *updates;
};

/* One for the heap, and then one for each region. */
extern struct watch *watches;
extern size_t watch_count;

enum {
    CACHED_WATCHES = 256
};
extern struct watch *cached_watches[CACHED_WATCHES];

/* This includes the addresses that views have in their trial. */
static inline bool is_global(uintptr_t address)
{
    return address - DEVICE_BASE < 2 * DEVICE_SPAN;
}

/* A bit for each byte of the region: whether an earlier launch or copy has written it. */
static inline uint64_t *set_bits_of(const struct watch *watch)
{
    return pointer_to(launch.request.set_bits + (watch->region.start - DEVICE_BASE) / 8);
}

/* Where the watch for an address is remembered. That place may hold another. */
static inline struct watch **global_cached(uintptr_t address)
{
    return &cached_watches[address / DEVICE_GAP % CACHED_WATCHES];
}

static inline uint64_t witness_at(const void *pc)
{
    return ~(((uint64_t)(block->number - 1) << WITNESS_THREAD_BITS | current->number)
                 << WITNESS_SITE_BITS |
             site_of(pc) % (1U << WITNESS_SITE_BITS));
}

/* Whether an earlier thread has read the same bytes of a region that nothing writes. */
static inline bool global_was_read(const struct watch *watch, size_t offset, size_t size,
                                   const void *pc)
{
    if (watch->is_tracked || !watch->chunks || offset % 64 + size > 64)
        return false;
    const struct chunk *chunk = &watch->chunks[offset / CHUNK_BYTES];
    const uint64_t mask = UINT64_MAX >> (64 - size) << offset % 64;
    return (chunk->read[offset % CHUNK_BYTES / 64] & mask) == mask &&
           chunk->reader >= witness_at(pc);
}

void global_begin_launch(void);
/* Undoes the writes of the last run, and forgets its accesses. */
void global_begin_run(void);
/* Checks and records an access to device memory. */
void global_access(const struct event *event);
/* The watch of the region that holds an address, or NULL. */
struct watch *global_find(uintptr_t address);
/* Forgets the accesses to memory that is being allocated anew. */
void global_forget(uintptr_t address, size_t size);
/* Fills in the block, thread and place that a witness stands for. */
void global_read_witness(uint64_t witness, struct stretch *stretch);

/* effects.c */

void effects_undo(const struct watch *watch);
/* Marks all that the run has written as set. */
void effects_commit(void);
/* A hash of the changes that the run has made. */
uint64_t effects_digest(void);
/* Appends the stretches that the run has used in one way, and returns their count. */
size_t effects_list(enum use use, struct text *stretches);

/* views.c */

#define ALIAS_BASE (DEVICE_BASE + DEVICE_SPAN)
/* Gives each view an address of its own, in the launch's values. Returns false, and changes
 * nothing, if no view forbids what its allocation allows. */
bool views_begin(void);
void views_end(void);
/* Checks an access near a view's own address, and returns the true address. */
uintptr_t views_translate(const struct event *event);

/* heap.c */

void heap_begin_launch(void);
/* Undoes the allocations of the last run. */
void heap_begin_run(void);
void heap_check(const struct event *event);

#endif
