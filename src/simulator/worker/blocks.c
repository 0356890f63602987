/* The state of a block. All blocks use the same addresses for their stacks and their shared memory,
 * so a block that waits for another has those bytes copied away. */
#include <stdlib.h>
#include <string.h>

#include "simulator/worker/tracking.h"

struct block *block;

static struct block *latest;
static struct blocks spare = TAILQ_HEAD_INITIALIZER(spare);

static struct block *allocate(void)
{
    struct block *made = must(calloc(1, sizeof *made));
    made->made_before = latest;
    latest = made;
    made->threads = must(calloc(launch.thread_count, sizeof *made->threads));
    made->paths = must(malloc(launch.thread_count * sizeof *made->paths));
    made->synced =
        must(calloc((size_t)launch.thread_count * launch.request.warp_size, sizeof *made->synced));
    shared_create(made);
    return made;
}

struct block *block_create(const uint32_t index[3])
{
    const uint32_t *grid = launch.request.grid;
    struct block *made = TAILQ_FIRST(&spare);
    if (made)
        TAILQ_REMOVE(&spare, made, link);
    else
        made = allocate();
    memcpy(made->index, index, sizeof made->index);
    made->number = (index[2] * grid[1] + index[1]) * grid[0] + index[0] + 1;
    made->has_started = made->has_ended = made->wants_turn = made->has_turn = false;
    made->cycles = 0;
    order_begin_block(made);
    return made;
}

void block_destroy(struct block *ended)
{
    for (uint32_t i = 0; i < launch.thread_count; i++)
        if (ended->threads[i].clock)
            clock_clear(&ended->threads[i].clock);
    TAILQ_INSERT_HEAD(&spare, ended, link);
    block = block == ended ? NULL : block;
}

void blocks_reset(void)
{
    for (struct block *made; (made = latest); free(made)) {
        latest = made->made_before;
        shared_destroy(made);
        text_free(&made->parked);
        free(made->threads);
        free(made->paths);
        free(made->steps);
        free(made->synced);
    }
    TAILQ_INIT(&spare);
    block = NULL;
    current = NULL;
}

/* Saves bytes in `parked`, or with `*at` not NULL takes them back from there. */
static void move(void *bytes, size_t size, const char **at)
{
    if (!*at) {
        text_append_bytes(&block->parked, bytes, size);
        return;
    }
    memcpy(bytes, *at, size);
    *at += size;
}

static void move_stacks(const char *at)
{
    for (const struct thread *thread = threads; thread < threads + launch.thread_count; thread++) {
        if (thread->state == THREAD_DONE)
            continue;
        const size_t used =
            (size_t)(thread_stack_top(thread) - (unsigned char *)thread->stack_pointer);
        unsigned char *kept = thread->stack + STACK_BYTES - KEPT_FRAME_BYTES;
        move(thread->stack_pointer, used, &at);
        if (launch.trial != TRIAL_LOCALS)
            continue;
        move(kept, thread->kept_frames_used, &at);
        move(locals_marks(kept), thread->kept_frames_used / 8, &at);
        move(locals_marks(thread->stack_pointer), used / 8, &at);
        if (!at)
            memset(locals_marks(thread->stack_pointer), 0, used / 8);
    }
}

void block_enter(struct block *next)
{
    if (block == next)
        return;
    if (block && !block->has_ended) {
        shared_park();
        block->parked.size = 0;
        move_stacks(NULL);
        must(block->parked.failed ? NULL : block);
    }
    block = next;
    threads = block->threads;
    memcpy(builtins.block, block->index, sizeof builtins.block);
    shared_enter();
    if (block->has_started)
        move_stacks(text_string(&block->parked));
    else
        threads_start();
    block->has_started = true;
}
