/* Which accesses come before which.
 *
 * Barriers and warp syncs order a block's own accesses. A fence puts all that is before a thread
 * into its clock. A clock passes from thread to thread through barriers, warp operations, and a
 * volatile or atomic write that another thread reads. The reader needs no fence of its own, since
 * NVIDIA's own examples have none. */
#include <string.h>

#include "simulator/worker/tracking.h"

uint32_t now;

enum {
    /* A key is a block, whether only that block may rely on it, and a thread or WHOLE_BLOCK. */
    WHOLE_BLOCK = MAX_THREADS,
    THREAD_BITS = 11
};

static uint64_t key_of(uint32_t block_number, bool beyond_block, uint32_t thread)
{
    return ((uint64_t)block_number << 1 | !beyond_block) << THREAD_BITS | thread;
}

uint32_t order_tick(void)
{
    /* After four billion turns, no order can be told any more. */
    if (UNLIKELY(now == UINT32_MAX))
        launch.request.checks &= ~(uint32_t)CHECK_RACES;
    else
        now++;
    return now;
}

void order_begin_block(struct block *made)
{
    made->start_time = made->barrier_time = order_tick();
}

void order_share(struct thread *first, size_t count, pgpu_dev_word lanes)
{
    struct clock *all = NULL;
    for (size_t i = 0; i < count; i++)
        if (UNLIKELY(first[i].clock) && (lanes >> i % MAX_LANES & 1))
            clock_join(&all, first[i].clock);
    for (size_t i = 0; all && i < count; i++) {
        if (!(lanes >> i % MAX_LANES & 1))
            continue;
        clock_clear(&first[i].clock);
        clock_join(&first[i].clock, all);
    }
    if (all)
        clock_clear(&all);
}

void order_barrier(void)
{
    if (!launch.tracks)
        return;
    block->barrier_time = order_tick();
    order_share(threads, launch.thread_count, ~0ULL);
}

void order_sync_lanes(struct thread *first, pgpu_dev_word lanes)
{
    const uint32_t width = launch.request.warp_size;
    uint32_t *synced = &block->synced[(size_t)first->number * width];
    uint32_t known[MAX_LANES] = {0};
    if (!launch.tracks)
        return;
    order_tick();
    for (size_t lane = 0; lane < width; lane++) {
        known[lane] = lanes >> lane & 1 ? now : 0;
        /* Ordering is transitive: what any lane in the sync has seen of an absent lane, all have
         * seen afterwards. */
        for (size_t one = 0; !(lanes >> lane & 1) && one < width && lanes >> one; one++)
            if (lanes >> one & 1 && synced[one * width + lane] > known[lane])
                known[lane] = synced[one * width + lane];
    }
    for (size_t lane = 0; lane < width; lane++)
        if (lanes >> lane & 1)
            memcpy(synced + lane * width, known, width * sizeof *known);
}

void order_fence(struct thread *thread, bool beyond_block)
{
    const uint32_t width = launch.request.warp_size;
    const uint32_t *synced = &block->synced[(size_t)thread->number * width];
    const uint64_t first = key_of(block->number, beyond_block, 0);
    if (!launch.tracks)
        return;
    thread->fence_time = order_tick();
    if (beyond_block) {
        clock_copy_keys(&thread->clock, key_of(block->number, false, 0), first, THREAD_BITS);
        clock_raise(&thread->clock, first + WHOLE_BLOCK, block->barrier_time);
    }
    clock_raise(&thread->clock, first + thread->number, now);
    for (uint32_t lane = 0; lane < width; lane++)
        if (synced[lane] > block->barrier_time)
            clock_raise(&thread->clock, first + (thread->number & -width) + lane, synced[lane]);
}

void order_arrive(struct clock **clock)
{
    if (!launch.tracks)
        return;
    clock_join(clock, threads->clock);
    clock_raise(clock, key_of(block->number, true, WHOLE_BLOCK), block->barrier_time);
}

bool order_by_fences(const struct touch *touch)
{
    const struct clock *clock = current->clock;
    return clock && (touch->time < clock_get(clock, key_of(touch->block, true, WHOLE_BLOCK)) ||
                     touch->time < clock_get(clock, key_of(touch->block, true, touch->thread)) ||
                     (touch->block == block->number &&
                      touch->time < clock_get(clock, key_of(touch->block, false, touch->thread))));
}

void pgpu_dev_fence(int beyond_block)
{
    races_settle();
    order_fence(current, beyond_block);
    current->has_just_fenced = launch.tracks;
    thread_poll(POLL_WEAKLY, STALL_GRID);
}
