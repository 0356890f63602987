/* Operations that the lanes of a warp do together. Between them, lanes are never in step. */
#include <math.h>

#include "simulator/worker/tracking.h"

#define LANE(lane) (1ULL << (lane))
#define EACH_LANE(lane, lanes)                                           \
    for (unsigned lane = 0; lane < MAX_LANES && (lanes) >> lane; lane++) \
        if (LANE(lane) & (lanes))

enum {
    MAX_LOOP_ROUNDS = 1 << 20 /* iterations before lanes stop waiting for a loop to end */
};

pgpu_dev_word warp_wait(int operation, bool masked, const void *pc)
{
    current->pc = pc;
    current->operation = operation;
    current->masked = masked;
    thread_wait(THREAD_IN_WARP);
    return current->result;
}

pgpu_dev_word pgpu_dev_warp(int operation, pgpu_dev_word mask, pgpu_dev_word value, unsigned lane)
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

pgpu_dev_word pgpu_dev_converged(int operation, pgpu_dev_word value, unsigned lane)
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
static pgpu_dev_word find_lanes(const struct thread *first, const struct thread *like)
{
    pgpu_dev_word lanes = 0;
    for (unsigned i = 0; i < launch.request.warp_size && first->number + i < launch.thread_count;
         i++) {
        const struct thread *one = &first[i];
        if (like ? waits_with(one, like) : one->state != THREAD_DONE)
            lanes |= LANE(i);
    }
    return lanes;
}

static pgpu_dev_word lanes_with(const struct thread *first, pgpu_dev_word lanes,
                                pgpu_dev_word value)
{
    pgpu_dev_word found = 0;
    EACH_LANE (lane, lanes)
        found |= first[lane].value == value ? LANE(lane) : 0;
    return found;
}

static struct pgpu_dev_product *product_of(const struct thread *lane)
{
    return pointer_to(lane->value);
}

/* Every element is a double, which holds the products of the narrower types exactly. */
static void multiply(struct thread *first, pgpu_dev_word lanes)
{
    enum {
        LANES = 32
    };
    current = &first[__builtin_ctzll(lanes)];
    if (lanes != LANE(LANES) - 1)
        fail((struct fault){.code = CUHIP_LAUNCH_FAILED, .pc = current->pc},
             "a product of matrices needs all %d lanes of its warp", LANES);
    const int m = product_of(first)->m, n = product_of(first)->n, k = product_of(first)->k;
    double a[LANES * COUNT(product_of(first)->a)];
    double b[COUNT(a)];
    for (int i = 0; i < m * k; i++)
        a[i] = product_of(&first[i / (m * k / LANES)])->a[i % (m * k / LANES)];
    for (int i = 0; i < k * n; i++)
        b[i] = product_of(&first[i / (k * n / LANES)])->b[i % (k * n / LANES)];
    for (int lane = 0; lane < LANES; lane++)
        for (int i = 0; i < m * n / LANES; i++) {
            double *sum = &product_of(&first[lane])->c[i];
            const int row = PGPU_DEV_ROW(m, lane, i), column = PGPU_DEV_COLUMN(m, lane, i);
            for (int j = 0; j < k; j++)
                *sum = fma(a[row * k + j], b[j * n + column], *sum); /* NOLINT(*CallAndMessage) */
        }
}

static void complete(struct thread *first, pgpu_dev_word lanes, int operation)
{
    const pgpu_dev_word ballot = operation == PGPU_DEV_BALLOT ? lanes_with(first, lanes, 1) : 0;
    EACH_LANE (lane, lanes) {
        struct thread *one = &first[lane];
        one->state = THREAD_READY;
        one->result = operation == PGPU_DEV_MATCH ? lanes_with(first, lanes, one->value) : ballot;
        if (operation == PGPU_DEV_SHUFFLE)
            one->result = lanes & LANE(one->lane_to_read) ? first[one->lane_to_read].value
                                                          : lanes_read_absent(one);
    }
    if (operation == PGPU_DEV_MULTIPLY)
        multiply(first, lanes);
    if (operation == PGPU_DEV_SYNC || (launch.request.lockstep && operation != PGPU_DEV_LOOP))
        order_sync_lanes(first, lanes);
    if (launch.tracks)
        order_share(first, MAX_LANES - (size_t)__builtin_clzll(lanes), lanes);
}

/* Lets the lanes that have come go on without the others. */
static void break_deadlock(struct thread *first, struct thread *stuck)
{
    const pgpu_dev_word present = find_lanes(first, stuck);
    const struct thread *other =
        &first[__builtin_ctzll(stuck->mask & find_lanes(first, NULL) & ~present)];
    current = stuck;
    report_and_go_on(
        (struct fault){CUHIP_LAUNCH_FAILED, CHECK_BARRIERS, stuck->pc, other->pc, 0, false},
        "a divergent warp operation: its mask %#llx names thread %s, which waits at", stuck->mask,
        thread_name(block->number, other->number));
    complete(first, present, stuck->operation);
}

bool warp_release(struct thread *first, bool settled)
{
    const pgpu_dev_word alive = find_lanes(first, NULL);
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
    first->loop_rounds = behind && behind->operation == PGPU_DEV_LOOP && behind != ahead
                             ? first->loop_rounds + 1
                             : 0;
    if (first->loop_rounds > 0 && first->loop_rounds % MAX_LOOP_ROUNDS == 0)
        behind = ahead;
    if (behind)
        complete(first, find_lanes(first, behind), behind->operation);
    else if (stuck)
        break_deadlock(first, stuck);
    return behind || stuck;
}
