/* Operations that the lanes of a warp do together. Between them, lanes are never in step. */
#include <string.h>

#include "simulator/worker/worker.h"

#define LANE(lane) (1ULL << (lane))
#define EACH_LANE(lane, lanes)                                           \
    for (unsigned lane = 0; lane < MAX_LANES && (lanes) >> lane; lane++) \
        if (LANE(lane) & (lanes))

enum {
    MAX_LOOP_ROUNDS = 1 << 20 /* iterations before lanes stop waiting for a loop to end */
};

pgpu_sim_word warp_wait(int operation, bool masked, const void *pc)
{
    current->pc = pc;
    current->operation = operation;
    current->masked = masked;
    thread_wait(THREAD_IN_WARP);
    return current->result;
}

pgpu_sim_word pgpu_sim_warp(int operation, pgpu_sim_word mask, pgpu_sim_word value, unsigned lane)
{
    const unsigned own = current->number % launch.request.warp_size;
    if (!(mask & LANE(own)))
        fail((struct fault){.code = CUHIP_LAUNCH_FAILED, .pc = CALLER},
             "a warp operation whose mask %#llx leaves out lane %u, which calls it", mask, own);
    current->mask = mask;
    current->value = value;
    current->lane_to_read = lane;
    return warp_wait(operation, true, CALLER);
}

pgpu_sim_word pgpu_sim_converged(int operation, pgpu_sim_word value, unsigned lane)
{
    current->value = value;
    current->lane_to_read = lane;
    path_take(__builtin_frame_address(0), CALLER);
    return warp_wait(operation, false, CALLER);
}

static bool waits_with(const struct thread *one, const struct thread *like)
{
    return one->state == THREAD_IN_WARP && one->operation == like->operation &&
           one->masked == like->masked &&
           (one->masked ? one->mask == like->mask : path_compare(one, like) == 0);
}

/* The lanes that have not ended; or, with `like`, the lanes that wait at the same operation as
 * `like`. */
static pgpu_sim_word find_lanes(const struct thread *first, const struct thread *like)
{
    pgpu_sim_word lanes = 0;
    for (unsigned i = 0; i < launch.request.warp_size && first->number + i < launch.thread_count;
         i++) {
        const struct thread *one = &first[i];
        if (like ? waits_with(one, like) : one->state != THREAD_DONE)
            lanes |= LANE(i);
    }
    return lanes;
}

static pgpu_sim_word lanes_with(const struct thread *first, pgpu_sim_word lanes,
                                pgpu_sim_word value)
{
    pgpu_sim_word found = 0;
    EACH_LANE (lane, lanes)
        found |= first[lane].value == value ? LANE(lane) : 0;
    return found;
}

static void complete(struct thread *first, pgpu_sim_word lanes, int operation)
{
    const pgpu_sim_word ballot = operation == PGPU_SIM_BALLOT ? lanes_with(first, lanes, 1) : 0;
    EACH_LANE (lane, lanes) {
        struct thread *one = &first[lane];
        one->state = THREAD_READY;
        one->result = operation == PGPU_SIM_MATCH ? lanes_with(first, lanes, one->value) : ballot;
        if (operation == PGPU_SIM_SHUFFLE && (lanes & LANE(one->lane_to_read)))
            one->result = first[one->lane_to_read].value;
        else if (operation == PGPU_SIM_SHUFFLE)
            memset(&one->result, POISON_BYTE, sizeof one->result);
    }
    if (operation == PGPU_SIM_SYNC || (launch.request.lockstep && operation != PGPU_SIM_LOOP))
        races_sync_lanes(first, lanes);
}

static _Noreturn void report_deadlock(struct thread *first, struct thread *stuck)
{
    const pgpu_sim_word absent = stuck->mask & find_lanes(first, NULL) & ~find_lanes(first, stuck);
    const struct thread *other = &first[__builtin_ctzll(absent)];
    current = stuck;
    fail((struct fault){CUHIP_LAUNCH_FAILED, stuck->pc, other->pc, 0},
         "a divergent warp operation: its mask %#llx names thread %s, which waits at", stuck->mask,
         thread_name(other->number));
}

bool warp_release(struct thread *first, bool settled)
{
    const pgpu_sim_word alive = find_lanes(first, NULL);
    struct thread *behind = NULL;
    struct thread *ahead = NULL;
    struct thread *stuck = NULL;
    bool released = false;
    EACH_LANE (lane, alive) {
        struct thread *one = &first[lane];
        if (one->state != THREAD_IN_WARP)
            continue;
        if (!one->masked) {
            behind = !behind || path_compare(one, behind) < 0 ? one : behind;
            ahead = !ahead || path_compare(one, ahead) > 0 ? one : ahead;
        } else if (find_lanes(first, one) == (one->mask & alive)) {
            complete(first, one->mask & alive, one->operation);
            released = true;
        } else {
            stuck = stuck ? stuck : one;
        }
    }
    if (released || !settled)
        return released;
    /* Looping lanes may be spinning on the lanes that are ahead, which CUDA allows, so the lanes
     * ahead are released eventually. */
    static unsigned rounds;
    rounds = behind && behind->operation == PGPU_SIM_LOOP && behind != ahead ? rounds + 1 : 0;
    if (rounds > 0 && rounds % MAX_LOOP_ROUNDS == 0)
        behind = ahead;
    if (behind)
        complete(first, find_lanes(first, behind), behind->operation);
    else if (stuck)
        report_deadlock(first, stuck);
    return behind;
}
