/* The order in which blocks run. Each runs to its end before the next starts, unless it waits for
 * another. Then it is parked, and more blocks start, up to as many as the device would hold. */
#include "simulator/worker/tracking.h"

static struct blocks runnable;
static struct meeting whole_grid;
static uint64_t resident;

static void meeting_open(struct meeting *meeting)
{
    *meeting = (struct meeting){0};
    TAILQ_INIT(&meeting->waiting);
}

static void meeting_try_to_end(struct meeting *meeting, uint64_t expected)
{
    if (meeting->count == 0 || meeting->count < expected)
        return;
    struct block *waiting;
    TAILQ_FOREACH (waiting, &meeting->waiting, link)
        for (uint32_t i = 0; i < launch.thread_count; i++)
            clock_join(&waiting->threads[i].clock, meeting->clock);
    TAILQ_CONCAT(&runnable, &meeting->waiting, link);
    clock_clear(&meeting->clock);
    meeting->count = 0;
}

static void meeting_join(struct meeting *meeting, uint64_t expected)
{
    order_arrive(&meeting->clock);
    TAILQ_INSERT_TAIL(&meeting->waiting, block, link);
    meeting->count++;
    meeting_try_to_end(meeting, expected);
}

/* Makes the blocks of the index-th cluster the next to run. */
static void start_cluster(uint64_t index)
{
    const uint32_t *size = launch.request.cluster;
    struct cluster *cluster = NULL;
    for (uint32_t rank = launch.cluster_size; rank-- > 0;) {
        uint32_t at[3];
        uint64_t outer = index;
        for (uint32_t axis = 0, inner = rank; axis < 3; inner /= size[axis++]) {
            const uint32_t clusters = launch.request.grid[axis] / size[axis];
            at[axis] = (uint32_t)(outer % clusters) * size[axis] + inner % size[axis];
            outer /= clusters;
        }
        struct block *made = block_create(at);
        if (!cluster) {
            cluster = &made->own_cluster;
            cluster->living = launch.cluster_size;
            meeting_open(&cluster->meeting);
        }
        made->cluster = cluster;
        cluster->blocks[rank] = made;
        TAILQ_INSERT_HEAD(&runnable, made, link);
    }
    resident += launch.cluster_size;
}

static void end_block(void)
{
    struct cluster *cluster = block->cluster;
    meeting_try_to_end(&cluster->meeting, --cluster->living);
    if (cluster->living > 0)
        return;
    resident -= launch.cluster_size;
    for (uint32_t rank = 0; rank < launch.cluster_size; rank++)
        block_destroy(cluster->blocks[rank]);
}

/* Runs the first runnable block for as long as it can. Returns whether it waits for the grid. */
static bool run_next(void)
{
    struct block *next = TAILQ_FIRST(&runnable);
    TAILQ_REMOVE(&runnable, next, link);
    block_enter(next);
    const struct thread *leader = threads_run();
    if (block->has_ended) {
        end_block();
        return false;
    }
    if (!leader)
        TAILQ_INSERT_TAIL(&runnable, block, link);
    else if (leader->site == -PGPU_DEV_CLUSTER)
        meeting_join(&block->cluster->meeting, block->cluster->living);
    else
        meeting_join(&whole_grid, launch.block_count);
    return block->stall == STALL_GRID;
}

static _Noreturn void report_deadlock(void)
{
    block_enter(TAILQ_FIRST(&whole_grid.waiting));
    for (current = threads; current->state == THREAD_DONE;)
        current++;
    fail((struct fault){CUHIP_LAUNCH_FAILED, CHECK_BARRIERS, .pc = current->pc},
         "a divergent barrier: this block waits here for the grid, of which another block never "
         "comes");
}

void grid_run_block(uint64_t index)
{
    start_cluster(index);
    while (resident > 0)
        if (run_next())
            crew_disband();
}

void grid_run(void)
{
    const uint64_t clusters = launch.block_count / launch.cluster_size;
    TAILQ_INIT(&runnable);
    meeting_open(&whole_grid);
    resident = 0;
    launch.is_serial |= launch.cluster_size > 1 || launch.request.is_cooperative;
    bool wants_more = false;
    for (uint64_t next = 0; next < clusters || resident > 0;) {
        if (resident == 0 && crew_run(next))
            return;
        if (next < clusters && (wants_more || TAILQ_EMPTY(&runnable)) &&
            (resident == 0 || resident + launch.cluster_size <= launch.request.resident_blocks))
            start_cluster(next++);
        if (TAILQ_EMPTY(&runnable))
            report_deadlock();
        wants_more = run_next();
        launch.is_serial |= wants_more;
    }
}
