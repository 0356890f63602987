/* A block's threads. Each has a stack, and runs until it ends, waits, or has had its turn. */
#include <string.h>
#include <sys/mman.h>

#include "base/os.h"
#include "simulator/worker/worker.h"

struct thread threads[MAX_THREADS], *current;
struct builtins builtins;
unsigned char *stacks;

static void *scheduler;
static struct pgpu_sim_votes votes;

enum {
    SAVED_REGISTERS = 6,
    ROUNDS_IN_A_TURN = 1024,
    /* The bottom of each stack is a guard region. The rest is what a GPU gives a thread, and some
     * to spare. */
    GUARD_BYTES = 256 << 10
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
}

void thread_wait(enum thread_state state)
{
    races_end_turn();
    current->state = state;
    switch_stacks(&current->stack_pointer, scheduler);
}

static void thread_main(void)
{
    launch.entry(launch.values);
    thread_wait(THREAD_DONE);
}

static void thread_start(uint32_t number)
{
    const uint32_t *size = launch.request.block;
    unsigned char *stack = stacks + (size_t)number * STACK_BYTES;
    if (!threads[number].stack)
        mprotect(stack, GUARD_BYTES, PROT_NONE);
    /* Stack tops are staggered, or they would all map to the same cache lines. */
    uintptr_t *top = (void *)(stack + STACK_BYTES - KEPT_FRAME_BYTES - (size_t)(number % 64) * 320);
    top[-2] = (uintptr_t)thread_main;
    threads[number] = (struct thread){
        .stack_pointer = top - 2 - SAVED_REGISTERS,
        .stack = stack,
        .number = number,
        .index = {number % size[0], number / size[0] % size[1], number / size[0] / size[1]}};
}

/* Runs a warp's threads. Returns whether any has yielded and can still run. */
static bool run_warp(struct thread *first, const struct thread *end)
{
    for (unsigned round = 1;; round++) {
        bool yielded = false;
        bool waiting = false;
        for (current = first; current < end; current++) {
            if (current->state == THREAD_READY) {
                memcpy(builtins.thread, current->index, sizeof builtins.thread);
                switch_stacks(&scheduler, current->stack_pointer);
            }
            yielded |= current->state == THREAD_READY;
            waiting |= current->state == THREAD_IN_WARP;
        }
        current = first;
        if (!(waiting && warp_release(first, !yielded)) || yielded)
            return yielded;
        if (round == ROUNDS_IN_A_TURN)
            return true;
    }
}

/* Releases the threads at a barrier. As on the hardware, threads that have ended are not waited
 * for. Returns whether any threads are left. */
static bool release_barrier(void)
{
    const struct thread *leader = NULL;
    votes = (struct pgpu_sim_votes){0};
    for (struct thread *thread = threads; thread < threads + launch.thread_count; thread++) {
        if (thread->state == THREAD_DONE)
            continue;
        leader = leader ? leader : thread;
        current = thread;
        if (thread->site != leader->site || path_compare(thread, leader) != 0)
            fail((struct fault){CUHIP_LAUNCH_FAILED, thread->pc, leader->pc, 0},
                 "a divergent barrier: this thread waits here, and thread %s%s at",
                 thread_name(leader->number),
                 thread->site == leader->site ? ", through another call," : "");
        votes.yes += thread->value != 0;
        votes.all++;
        thread->state = THREAD_READY;
    }
    races_barrier();
    return leader;
}

void block_run(void)
{
    const uint32_t count = launch.thread_count;
    const uint32_t lanes = launch.request.warp_size;
    for (uint32_t i = 0; i < count; i++)
        thread_start(i);
    for (bool more = true; more;) {
        more = false;
        for (uint32_t i = 0; i < count; i += lanes)
            more |= run_warp(&threads[i], &threads[i + lanes < count ? i + lanes : count]);
        more = more || release_barrier();
    }
}

struct pgpu_sim_votes pgpu_sim_barrier(int site, int vote)
{
    current->pc = CALLER;
    path_take(__builtin_frame_address(0), current->pc);
    current->site = site;
    current->value = vote != 0;
    thread_wait(THREAD_AT_BARRIER);
    /* `votes` is still this barrier's: the next cannot be released until this thread reaches it or
     * ends. */
    return votes;
}

void pgpu_sim_yield(void)
{
    thread_wait(THREAD_READY);
}
