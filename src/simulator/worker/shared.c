/* Shared memory: the running block's, which lies in slots, and that of the other blocks of its
 * cluster, which lies in their homes. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "simulator/worker/tracking.h"

enum {
    HOME_GAP = 1024 /* before each variable, and the alignment of each */
};

struct cell {
    struct touch write, reads[2];
    struct updates updates;
};

struct slot slots[MAX_SLOTS];
unsigned char *shared_memory;

/* The slots that the kernel can reach. */
static struct used {
    struct slot *slot;
    bool unchecked;
} used[MAX_SLOTS];
static size_t used_count, home_bytes;

void shared_prepare(void)
{
    /* Code finds a shared variable by a 32-bit distance from the thread pointer. */
    const size_t size = (size_t)MAX_SLOTS * SLOT_BYTES;
    shared_memory = os_pages_allocate(size);
    const int64_t distance = (intptr_t)shared_memory - (intptr_t)__builtin_thread_pointer();
    must(distance > INT32_MIN && distance < INT32_MAX - (int64_t)size ? shared_memory : NULL);
}

void shared_use(size_t slot, uint64_t size, bool unchecked)
{
    slots[slot] = (struct slot){size, NULL, used_count, home_bytes + HOME_GAP};
    used[used_count++] = (struct used){&slots[slot], unchecked};
    home_bytes += HOME_GAP + size + -size % HOME_GAP;
}

void shared_begin_pass(void)
{
    while (used_count > 0)
        used[--used_count].slot->size = 0;
    home_bytes = 0;
    shared_use(0, launch.request.shared_bytes, false);
}

void shared_create(struct block *made)
{
    made->home = must(aligned_alloc(HOME_GAP, home_bytes + HOME_GAP));
    made->ledgers = must(calloc(used_count, sizeof *made->ledgers));
    for (size_t i = 0; launch.tracks && i < used_count; i++)
        if (!used[i].unchecked)
            made->ledgers[i].quiet = must(calloc(used[i].slot->size / 4 + 1, sizeof(uint32_t)));
}

void shared_destroy(struct block *made)
{
    for (size_t i = 0; made->ledgers && i < used_count; i++) {
        free(made->ledgers[i].cells);
        free(made->ledgers[i].quiet);
    }
    free(made->ledgers);
    free(made->home);
}

static unsigned char *bytes_of(const struct slot *slot)
{
    return slot_bytes((size_t)(slot - slots));
}

void shared_enter(void)
{
    for (size_t i = 0; i < used_count; i++) {
        struct slot *slot = used[i].slot;
        slot->quiet = block->ledgers[i].quiet;
        if (block->has_started)
            memcpy(bytes_of(slot), block->home + slot->home_offset, slot->size);
        else
            memset(bytes_of(slot), POISON_BYTE, slot->size);
    }
}

void shared_park(void)
{
    for (size_t i = 0; i < used_count; i++)
        memcpy(block->home + used[i].slot->home_offset, bytes_of(used[i].slot), used[i].slot->size);
}

static void resize_cells(struct ledger *ledger, uint64_t size, unsigned shift)
{
    struct cell *cells = must(calloc((size >> shift) + 1, sizeof *cells));
    for (size_t i = 0; ledger->cells && i <= size >> shift; i++) {
        const struct cell *old = &ledger->cells[(i << shift) >> ledger->shift];
        cells[i] = *old;
        cells[i].updates.clock = NULL;
        clock_join(&cells[i].updates.clock, old->updates.clock);
    }
    free(ledger->cells);
    ledger->cells = cells;
    ledger->shift = shift;
}

/* For how long more reads of a cell that has just been read would tell nothing new: until the next
 * barrier if two warps have read it, or for the rest of a warp's turn if two of its lanes have. */
static uint32_t quiet_time(const struct cell *cell)
{
    const uint32_t since = block->barrier_time;
    const struct touch *reads = cell->reads;
    if (reads[0].time < since || reads[1].time < since || cell->write.time >= since ||
        cell->updates.touches[0].time >= since || cell->updates.touches[1].time >= since ||
        launch.cluster_size > 1)
        return 0;
    if ((reads[0].thread ^ reads[1].thread) >= launch.request.warp_size)
        return since;
    return reads[0].time == now && reads[1].time == now && reads[0].thread != reads[1].thread ? now
                                                                                              : 0;
}

static void record(const struct block *owner, const struct slot *slot, size_t offset,
                   const struct event *event)
{
    struct ledger *ledger = &owner->ledgers[slot->ledger];
    const unsigned shift = (unsigned)__builtin_ctzll(offset | event->size | 1 << WORD_SHIFT);
    if (UNLIKELY(!ledger->cells || shift < ledger->shift))
        resize_cells(ledger, slot->size, shift);
    struct history history = {
        .floor = owner->start_time, .address = event->address, .size = (size_t)1 << ledger->shift};
    bool is_set = false;
    uint32_t quiet = shift == WORD_SHIFT && event->access == ACCESS_READ ? UINT32_MAX : 0;
    struct cell *cell = &ledger->cells[offset >> ledger->shift];
    for (; history.address < event->address + event->size;
         history.address += history.size, cell++) {
        is_set |=
            cell->write.time >= history.floor || cell->updates.touches[0].time >= history.floor;
        history.write = &cell->write;
        history.reads = cell->reads;
        history.updates = &cell->updates;
        races_note(&history, event);
        const uint32_t own = quiet ? quiet_time(cell) : 0;
        quiet = quiet == UINT32_MAX || quiet == own ? own : 0;
    }
    if (UNLIKELY(!is_set) && needs_value(event->access))
        races_report_unset(event, "shared");
    for (size_t i = offset / 4; (quiet || modifies(event->access)) && 4 * i < offset + event->size;
         i++)
        ledger->quiet[i] = is_set ? quiet : 0;
}

static void check(const struct block *owner, const struct slot *slot, size_t offset,
                  const struct event *event)
{
    if (!UNLIKELY(!contains(0, slot->size, offset, event->size))) {
        if (owner->ledgers[slot->ledger].quiet)
            record(owner, slot, offset, event);
    } else if (launch.request.checks & CHECK_BOUNDS) {
        fail((struct fault){.check = CHECK_BOUNDS, .pc = event->pc},
             "an access outside a shared array: a %zu-byte %s at offset %td of %" PRIu64 " %sbytes",
             event->size, access_nouns[event->access], (ptrdiff_t)offset, slot->size,
             slot == slots ? "dynamic " : "");
    }
}

/* Finds the variable that a shared address is in or near, and returns the block that it belongs to;
 * or NULL for any other address. */
static struct block *locate(uintptr_t address, const struct slot **slot, size_t *offset)
{
    const uintptr_t in_slots = address - (uintptr_t)shared_memory;
    if (is_shared(address)) {
        *slot = &slots[in_slots / SLOT_BYTES];
        *offset = in_slots % SLOT_BYTES - SLOT_LEAD;
        return block;
    }
    for (size_t rank = 0; rank < launch.cluster_size; rank++) {
        struct block *owner = block->cluster->blocks[rank];
        const uintptr_t in_home = address - (uintptr_t)owner->home;
        if (owner == block || in_home >= home_bytes + HOME_GAP)
            continue;
        size_t i = used_count - 1;
        while (i > 0 && in_home + HOME_GAP / 2 < used[i].slot->home_offset)
            i--;
        *slot = used[i].slot;
        *offset = in_home - used[i].slot->home_offset;
        return owner;
    }
    return NULL;
}

void shared_access(const struct event *event)
{
    const uintptr_t in_slots = event->address - (uintptr_t)shared_memory;
    check(block, &slots[in_slots / SLOT_BYTES], in_slots % SLOT_BYTES - SLOT_LEAD, event);
}

bool shared_access_remote(const struct event *event)
{
    const struct slot *slot;
    size_t offset;
    const struct block *owner = locate(event->address, &slot, &offset);
    if (owner && (!owner->has_started || owner->has_ended))
        fail((struct fault){.code = CUHIP_LAUNCH_FAILED, .pc = event->pc},
             "an access to the shared memory of block (%u, %u, %u), which may %s: it needs a "
             "barrier of the cluster %s",
             owner->index[0], owner->index[1], owner->index[2],
             owner->has_ended ? "have ended" : "not have started",
             owner->has_ended ? "after it" : "before it");
    if (owner)
        check(owner, slot, offset, event);
    return owner;
}

void shared_forget(uintptr_t address, size_t size)
{
    const struct slot *slot;
    size_t offset;
    if (locate(address, &slot, &offset) != block || !slot->quiet || size == 0 ||
        !contains(0, slot->size, offset, size))
        return;
    const struct ledger *ledger = &block->ledgers[slot->ledger];
    for (size_t i = offset >> ledger->shift; i < (offset + size) >> ledger->shift; i++)
        ledger->cells[i].write.time = ledger->cells[i].updates.touches[0].time = 0;
}

void *pgpu_dev_map_shared(const void *address, unsigned rank)
{
    const struct slot *slot;
    size_t offset;
    if (!locate((uintptr_t)address, &slot, &offset))
        fail((struct fault){.pc = CALLER}, "an address outside shared memory is mapped to a block");
    if (rank >= launch.cluster_size)
        fail((struct fault){.pc = CALLER}, "a cluster of %u blocks has no rank %u",
             launch.cluster_size, rank);
    const struct block *owner = block->cluster->blocks[rank];
    return (owner == block ? bytes_of(slot) : owner->home + slot->home_offset) + (ptrdiff_t)offset;
}

int pgpu_dev_shared_rank(const void *address)
{
    const struct slot *slot;
    const struct block *owner = locate((uintptr_t)address, &slot, &(size_t){0});
    for (uint32_t rank = 0; rank < launch.cluster_size; rank++)
        if (block->cluster->blocks[rank] == owner)
            return (int)rank;
    return -1;
}
