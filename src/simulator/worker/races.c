/* Detecting data races. Two threads race if they access the same bytes, one of them writes, and
 * nothing orders them: a barrier, a warp's sync, or a fence in the first and then an atomic in the
 * second.
 *
 * Shared memory is tracked byte for byte. Tracking global memory would take space in proportion to
 * the grid, so a table of fixed size catches only lost updates there, such as `*total += x`. */
#include <stdlib.h>
#include <string.h>

#include "simulator/worker/worker.h"

enum {
    WORD_SHIFT = 2,
    REMEMBERED_WRITES = 1 << 14,
    REMEMBERED_READS = 1 << 10,
    LONGEST_SUSPECT_WRITE = 1 << 16
};

struct touch {
    uint32_t time; /* 0 if there has been no access */
    uint16_t thread;
    uint16_t access;
    const void *pc;
};

/* The access history of one word of shared memory; or of one byte, once any access to the variable
 * has covered part of a word. */
struct cell {
    struct touch write, reads[2];
};

/* A logical clock that ticks at each barrier, sync and fence. Accesses before `barrier_time` cannot
 * race with later ones. */
static uint32_t now, barrier_time;
static uint64_t block_number;
static bool fenced;
/* synced[thread][lane]: the lane's accesses before this time are ordered before the thread's. */
static uint32_t synced[MAX_THREADS][MAX_LANES];

static struct global_write {
    uintptr_t address;
    uint64_t block;
    struct touch touch;
} global_writes[REMEMBERED_WRITES];
static uint64_t first_block_of_launch;
/* What the current thread has read in this turn. */
static struct global_read {
    uintptr_t address;
    uint64_t turn;
} global_reads[REMEMBERED_READS];
static uint64_t turn;

/* A write that races unless it leaves the bytes as they are. */
static struct {
    const void *address;
    size_t size;
    unsigned char bytes[LONGEST_SUSPECT_WRITE];
    const void *pc;
    struct touch other;
    enum {
        IN_SHARED,
        IN_GLOBAL,
        ACROSS_BLOCKS
    } where;
} suspect_write;

static void forget_cells(void)
{
    for (struct slot *slot = slots; slot < slots + MAX_SLOTS; slot++) {
        free(slot->cells);
        slot->cells = NULL;
        slot->cell_shift = 0;
    }
}

void races_begin_launch(void)
{
    forget_cells();
    first_block_of_launch = block_number + 1;
    fenced = false;
}

void races_begin_block(void)
{
    if (now > INT32_MAX) {
        forget_cells();
        memset(synced, 0, sizeof synced);
        now = 0;
    }
    block_number++;
    races_barrier();
}

void races_barrier(void)
{
    barrier_time = ++now;
}

void races_sync_lanes(const struct thread *first, pgpu_sim_word lanes)
{
    uint32_t known[MAX_LANES] = {0};
    now++;
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        known[lane] = lanes >> lane & 1 ? now : 0;
        /* Ordering is transitive: what any lane in the sync has seen of an absent lane, all have
         * seen afterwards. */
        for (unsigned one = 0; !(lanes >> lane & 1) && one < MAX_LANES && lanes >> one; one++)
            if (lanes >> one & 1 && synced[first->number + one][lane] > known[lane])
                known[lane] = synced[first->number + one][lane];
        if (lane + 1 == launch.request.warp_size)
            break;
    }
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        if (lanes >> lane & 1)
            memcpy(synced[first->number + lane], known, sizeof known);
}

void races_fence(bool beyond_block)
{
    current->fence_time = ++now;
    fenced |= beyond_block;
}

static bool is_unordered(const struct touch *touch)
{
    if (touch->time < barrier_time || touch->thread == current->number)
        return false;
    const uint32_t lanes = launch.request.warp_size;
    if ((touch->thread ^ current->number) < lanes &&
        touch->time < synced[current->number][touch->thread & (lanes - 1)])
        return false;
    const uint32_t fence_time = threads[touch->thread].fence_time;
    return touch->time >= fence_time || current->atomic_time < fence_time;
}

static _Noreturn void report(enum access access, const void *pc, const struct touch *other)
{
    static const char *const present[] = {"reads", "writes", "atomically updates",
                                          "atomically swaps"};
    static const char *const past[] = {"read", "wrote", "atomically updated", "atomically swapped"};
    const bool same_warp = (other->thread ^ current->number) < launch.request.warp_size;
    fail((struct fault){CUHIP_LAUNCH_FAILED, pc, other->pc, 0},
         "a race on shared memory: with no __syncthreads%s between, it %s what thread %s %s at",
         same_warp ? " or __syncwarp" : "", present[access], thread_name(other->thread),
         past[other->access]);
}

static void check_suspect_write(void)
{
    const void *address = suspect_write.address;
    suspect_write.address = NULL;
    if (!address || memcmp(address, suspect_write.bytes, suspect_write.size) == 0)
        return;
    if (suspect_write.where == IN_SHARED)
        report(ACCESS_WRITE, suspect_write.pc, &suspect_write.other);
    fail((struct fault){CUHIP_LAUNCH_FAILED, suspect_write.pc, suspect_write.other.pc, 0},
         "a race on global memory: it updates, with no atomic, what thread %s%s wrote at",
         thread_name(suspect_write.other.thread),
         suspect_write.where == ACROSS_BLOCKS ? " of another block" : "");
}

void races_end_turn(void)
{
    check_suspect_write();
    turn++;
}

static void note_suspect_write(const void *address, size_t size, const void *pc,
                               const struct touch *other)
{
    suspect_write.address = address;
    suspect_write.size = size < LONGEST_SUSPECT_WRITE ? size : LONGEST_SUSPECT_WRITE;
    memcpy(suspect_write.bytes, address, suspect_write.size);
    suspect_write.pc = pc;
    suspect_write.other = *other;
    suspect_write.where = IN_SHARED;
}

static void resize_cells(struct slot *slot, unsigned shift)
{
    struct cell *cells = must(calloc((slot->size >> shift) + 1, sizeof *cells));
    for (size_t i = 0; slot->cells && i < slot->size; i++)
        cells[i] = slot->cells[i >> WORD_SHIFT];
    free(slot->cells);
    slot->cells = cells;
    slot->cell_shift = shift;
}

/* Records a read. Two readers are kept: enough that a writer in any warp finds one from another
 * warp, if there was one. */
static void note_read(struct cell *cell, struct touch touch)
{
    if (UNLIKELY(is_unordered(&cell->write)) && cell->write.access != ACCESS_SWAP)
        report(ACCESS_READ, touch.pc, &cell->write);
    if (!is_unordered(&cell->reads[0]))
        cell->reads[0] = touch;
    else if (cell->reads[1].time < barrier_time ||
             (cell->reads[0].thread ^ touch.thread) >= launch.request.warp_size ||
             !is_unordered(&cell->reads[1]))
        cell->reads[1] = touch;
}

/* Returns the earlier access that a write or an atomic races with, or NULL. */
static const struct touch *find_conflict(const struct cell *cell, enum access access)
{
    if (is_unordered(&cell->write) &&
        (access == ACCESS_WRITE || cell->write.access == ACCESS_WRITE))
        return &cell->write;
    /* A compare-and-swap loop starts with a plain read that may be stale, so swaps do not race with
     * reads. */
    for (size_t i = 0; access != ACCESS_SWAP && i < COUNT(cell->reads); i++)
        if (is_unordered(&cell->reads[i]))
            return &cell->reads[i];
    return NULL;
}

static __attribute__((noinline)) void note_shared(size_t index, size_t offset, size_t size,
                                                  enum access access, const void *pc)
{
    struct slot *slot = &slots[index];
    const unsigned shift = (offset | size) % (1 << WORD_SHIFT) == 0 ? WORD_SHIFT : 0;
    if (UNLIKELY(!slot->cells || shift < slot->cell_shift))
        resize_cells(slot, shift);
    const struct touch touch = {now, (uint16_t)current->number, (uint16_t)access, pc};
    struct cell *cell = &slot->cells[offset >> slot->cell_shift];
    const struct cell *end = cell + (size >> slot->cell_shift);
    if (access == ACCESS_READ) {
        for (; cell < end; cell++)
            note_read(cell, touch);
        return;
    }

    check_suspect_write();
    if (access != ACCESS_WRITE)
        current->atomic_time = now;
    for (; cell < end; cell++) {
        const struct touch *other = find_conflict(cell, access);
        /* Threads that all store the same value do no harm. */
        if (other && access == ACCESS_WRITE && cell->write.time >= barrier_time &&
            cell->write.access == ACCESS_WRITE)
            note_suspect_write(slot_bytes(index) + offset, size, pc, other);
        else if (other)
            report(access, pc, other);
        cell->write = touch;
    }
}

/* Has a fast path for the commonest access: a read of a word that nothing has written since the
 * barrier, and whose two recorded readers make a third redundant. */
void races_note_shared(size_t index, size_t offset, size_t size, enum access access, const void *pc)
{
    const struct slot *slot = &slots[index];
    if (access == ACCESS_READ && size == 4 && offset % 4 == 0 && slot->cell_shift == WORD_SHIFT) {
        const struct cell *cell = &slot->cells[offset / 4];
        const uint32_t first = cell->reads[0].thread;
        const uint32_t lanes = launch.request.warp_size;
        if (cell->write.time < barrier_time && cell->reads[1].time >= barrier_time &&
            ((first ^ cell->reads[1].thread) >= lanes ||
             ((first ^ current->number) < lanes && now == barrier_time)))
            return;
    }
    note_shared(index, offset, size, access, pc);
}

static size_t hash_address(uintptr_t address)
{
    return address * UINT64_C(0x9E3779B97F4A7C15) >> 32;
}

void races_note_global(uintptr_t address, size_t size, enum access access, const void *pc)
{
    struct global_read *read = &global_reads[hash_address(address) % REMEMBERED_READS];
    if (access == ACCESS_READ) {
        *read = (struct global_read){address, turn};
        return;
    }
    check_suspect_write();
    if (access != ACCESS_WRITE) {
        current->atomic_time = now;
        current->may_hold_lock |= access == ACCESS_SWAP;
        return;
    }
    struct global_write *last = &global_writes[hash_address(address) % REMEMBERED_WRITES];
    /* After a device-wide fence nothing is reported, since one block may be passing data to
     * another. */
    if (last->address == address && last->block >= first_block_of_launch && !fenced &&
        !current->may_hold_lock && read->address == address && read->turn == turn &&
        (last->block != block_number || is_unordered(&last->touch))) {
        note_suspect_write(pointer_to(address), size, pc, &last->touch);
        suspect_write.where = last->block == block_number ? IN_GLOBAL : ACROSS_BLOCKS;
    }
    *last = (struct global_write){
        address, block_number, {now, (uint16_t)current->number, ACCESS_WRITE, pc}};
}
