/* A block's threads. Each has a stack, and runs until it ends, waits, or has had its turn. */
#include <string.h>
#include <sys/mman.h>

#include "base/os.h"
#include "simulator/worker/tracking.h"

struct thread *threads, *current;
struct builtins builtins;
unsigned char *stacks;

static void *scheduler;
static uint32_t guarded_count;

enum {
    SAVED_REGISTERS = 6,
    ROUNDS_IN_A_TURN = 1024,
    /* The bottom of each stack is a guard region. The rest is what a GPU gives a thread, and some
     * to spare. */
    GUARD_BYTES = 256 << 10,
    ACCESSES_IN_A_SWITCH = 16
};

/* swapcontext would make a system call each time, and be ten times as slow. */
void switch_stacks(void **save, void *load);
__asm__(".text\n"
        ".globl switch_stacks\n"
        "switch_stacks:\n"
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi)\n"
        "mov %rsi, %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "ret\n");

void threads_prepare(void)
{
    stacks = must(os_pages_allocate((size_t)MAX_THREADS * STACK_BYTES));
    /* No thread is alive when the worker forks, so there is nothing to copy. */
    madvise(stacks, (size_t)MAX_THREADS * STACK_BYTES, MADV_WIPEONFORK);
}

void thread_wait(enum thread_state state)
{
    races_settle();
    current->state = state;
    switch_stacks(&current->stack_pointer, scheduler);
}

void thread_poll(unsigned weight, enum stall reach)
{
    if ((current->impatience += weight) < POLL_SURELY)
        return;
    current->impatience = 0;
    block->stall = reach > block->stall ? reach : block->stall;
    thread_wait(THREAD_READY);
}

void pgpu_dev_yield(void)
{
    thread_poll(POLL_CLEARLY, STALL_GRID);
}

/* Each reading takes long, so that a loop which waits for the clock soon ends. */
long long pgpu_dev_clock(void)
{
    const int cycles_in_a_reading = 4096;
    return block->cycles += cycles_in_a_reading;
}

static void thread_main(void)
{
    launch.entry(launch.values);
    if (current->copies)
        copies_finish();
    thread_wait(THREAD_DONE);
}

/* Stack tops are staggered, or they would all map to the same cache lines. */
unsigned char *thread_stack_top(const struct thread *thread)
{
    return thread->stack + STACK_BYTES - KEPT_FRAME_BYTES - (size_t)(thread->number % 64) * 320;
}

void threads_start(void)
{
    const uint32_t *size = launch.request.block;
    for (; guarded_count < launch.thread_count; guarded_count++)
        mprotect(stacks + (size_t)guarded_count * STACK_BYTES, GUARD_BYTES, PROT_NONE);
    struct thread *thread = threads;
    for (uint32_t z = 0, number = 0; z < size[2]; z++)
        for (uint32_t y = 0; y < size[1]; y++)
            for (uint32_t x = 0; x < size[0]; x++, number++, thread++) {
                *thread = (struct thread){.stack = stacks + (size_t)number * STACK_BYTES,
                                          .number = number,
                                          .index = {x, y, z}};
                uintptr_t *top = (void *)thread_stack_top(thread);
                top[-2] = (uintptr_t)thread_main;
                thread->stack_pointer = top - 2 - SAVED_REGISTERS;
            }
}

/* Runs a warp's threads. Returns whether any has yielded and can still run. */
static bool run_warp(struct thread *first, const struct thread *end)
{
    const int turn = access_turn_length();
    order_tick();
    for (unsigned round = 1;; round++) {
        bool yielded = false;
        bool waiting = false;
        uint64_t work = 0;
        for (current = first; current < end; current++) {
            if (current->state == THREAD_READY) {
                memcpy(builtins.thread, current->index, sizeof builtins.thread);
                turn_left = turn;
                switch_stacks(&scheduler, current->stack_pointer);
                work += (uint64_t)(turn - turn_left + ACCESSES_IN_A_SWITCH);
            }
            yielded |= current->state == THREAD_READY;
            waiting |= current->state == THREAD_IN_WARP;
        }
        current = first;
        reports_spend(work);
        if (!(waiting && warp_release(first, !yielded)) || yielded)
            return yielded;
        if (round == ROUNDS_IN_A_TURN)
            return true;
    }
}

/* Releases the team that starts at `first`, if all its threads have come or ended. */
static bool release_team(struct thread *first, uint32_t size)
{
    const uint32_t rest = launch.thread_count - first->number;
    const uint32_t count = size < rest ? size : rest;
    for (const struct thread *one = first; one < first + count; one++)
        if (one->state != THREAD_DONE && (one->state != THREAD_IN_TEAM || one->mask != size))
            return false;
    for (struct thread *one = first; one < first + count; one++) {
        if (one->state == THREAD_DONE)
            continue;
        one->result = first[one->lane_to_read % count].value;
        one->state = THREAD_READY;
        block->in_teams--;
        order_fence(one, false);
    }
    order_share(first, count, ~0ULL);
    return true;
}

static bool release_teams(void)
{
    bool released = false;
    for (uint32_t i = 0; block->in_teams > 0 && i < launch.thread_count; i++)
        if (threads[i].state == THREAD_IN_TEAM)
            released |= release_team(&threads[i - i % threads[i].mask], (uint32_t)threads[i].mask);
    return released;
}

static void report_divergence(struct thread *thread, const struct thread *leader)
{
    const struct fault fault = {
        CUHIP_LAUNCH_FAILED, CHECK_BARRIERS, thread->pc, leader->pc, 0, false};
    current = thread;
    if (report_is_wanted(fault))
        report_and_go_on(fault, "a divergent barrier: this thread waits here, and thread %s%s at",
                         thread_name(block->number, leader->number),
                         thread->site == leader->site ? ", through another call," : "");
}

/* Releases the threads at a barrier. As on the hardware, threads that have ended are not waited
 * for. Returns one of the threads, or NULL if none is left. */
static const struct thread *release_barrier(void)
{
    const bool compares = launch.request.checks & CHECK_BARRIERS;
    const struct thread *leader = NULL;
    block->votes = (struct pgpu_dev_votes){0};
    for (struct thread *thread = threads; thread < threads + launch.thread_count; thread++) {
        if (thread->state == THREAD_DONE)
            continue;
        leader = leader ? leader : thread;
        if (compares && (thread->state != leader->state || thread->state == THREAD_IN_TEAM ||
                         thread->site != leader->site ||
                         (thread->site >= 0 && thread->site != PGPU_DEV_ANY_SITE &&
                          path_compare(thread, leader) != 0)))
            report_divergence(thread, leader);
        block->votes.yes += thread->value != 0;
        block->votes.all++;
    }
    for (struct thread *thread = threads; leader && thread < threads + launch.thread_count;
         thread++)
        thread->state = thread->state == THREAD_DONE ? THREAD_DONE : THREAD_READY;
    block->in_teams = 0;
    if (leader)
        order_barrier();
    return leader;
}

const struct thread *threads_run(void)
{
    const uint32_t count = launch.thread_count;
    const uint32_t lanes = launch.request.warp_size;
    for (block->stall = STALL_NONE; block->stall == STALL_NONE;) {
        bool more = false;
        for (uint32_t i = 0; i < count; i += lanes)
            more |= run_warp(&threads[i], &threads[i + lanes < count ? i + lanes : count]);
        if (block->wants_turn && !block->has_turn)
            crew_take_turn();
        block->has_turn = block->wants_turn;
        if (release_teams() || more)
            continue;
        const struct thread *leader = release_barrier();
        block->has_ended = !leader;
        if (!leader || leader->site < 0)
            return leader;
    }
    return NULL;
}

static void wait_at(enum thread_state state, int site, const void *own_frame, const void *pc)
{
    current->pc = pc;
    current->site = site;
    if (launch.request.checks & CHECK_BARRIERS)
        path_take(own_frame, pc);
    thread_wait(state);
}

struct pgpu_dev_votes pgpu_dev_barrier(int site, int vote)
{
    current->value = vote != 0;
    wait_at(THREAD_AT_BARRIER, site, __builtin_frame_address(0), CALLER);
    /* The votes are still this barrier's: the next cannot be released until this thread reaches it
     * or ends. */
    return block->votes;
}

void pgpu_dev_meet(int scope)
{
    if (scope == PGPU_DEV_GRID && !launch.request.is_cooperative)
        fail((struct fault){.code = CUHIP_LAUNCH_FAILED, .pc = CALLER},
             "a barrier of the whole grid needs a cooperative launch (PGPU_LAUNCH_COOPERATIVE, or "
             "--cooperative)");
    wait_at(THREAD_AT_BARRIER, -scope, __builtin_frame_address(0), CALLER);
}

pgpu_dev_word pgpu_dev_team(unsigned size, pgpu_dev_word value, unsigned rank)
{
    current->mask = size;
    current->value = value;
    current->lane_to_read = rank;
    block->in_teams++;
    wait_at(THREAD_IN_TEAM, 0, __builtin_frame_address(0), CALLER);
    return current->result;
}
