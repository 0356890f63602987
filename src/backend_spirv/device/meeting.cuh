/* Barriers and warps.
 *
 * OpenCL's barrier is right only if every thread of the block reaches the same call, and some
 * drivers ask as much of a subgroup's operations. CUDA lets threads leave, and lanes and warps go
 * their own ways. So a kernel runs in one of two modes. Where LLVM can show that all threads meet
 * at the same places, each meeting is a barrier. Otherwise the threads take turns: each is a
 * coroutine that stops at a meeting, and turns.cuh says which may go on. */
#pragma GCC system_header
#include "spirv_contract.h"

enum pgpu_mode {
    PGPU_TOGETHER,
    PGPU_IN_TURNS,
    PGPU_ON_TRIAL /* never run, but given to LLVM's analysis */
};

/* What a thread waits for. */
enum pgpu_state {
    PGPU_GONE,
    PGPU_FOR_NOTHING,
    PGPU_FOR_BLOCK,
    PGPU_FOR_LANES, /* those of its mask */
    PGPU_FOR_SITE,  /* the lanes that can still come to the call whose number is in its mask */
    PGPU_FOR_TEAM   /* as many threads as its mask says */
};

struct pgpu_slot {
    pgpu_dev_word value;
    unsigned mask;
    unsigned short state, has_run;
};

struct pgpu_warp {
    unsigned gone, for_lanes, for_team; /* the lanes that are in each state */
    unsigned short masks_differ;        /* among those that wait for lanes */
    unsigned short open_site;           /* at which lanes may go on; or 0 */
};

struct pgpu_exchange {
    /* The latest turn after which any thread may run, and any was short of the block's barrier. */
    unsigned runs, held_back, unused[30];
    pgpu_warp warps[PGPU_SPIRV_MAX_THREADS / 32];
    pgpu_slot slots[1]; /* as many as there are threads in whole warps */
};
static_assert(__builtin_offsetof(pgpu_exchange, slots) == PGPU_SPIRV_HEAD_BYTES &&
              sizeof(pgpu_slot) == PGPU_SPIRV_SLOT_BYTES);

struct pgpu_thread {
    void **arguments;
    void *shared;
    pgpu_exchange *exchange;
    pgpu_spirv_reports *reports;
    pgpu_dev_word value; /* what it gives at a meeting, and then what it gets */
    unsigned state, mask, operation, source;
    unsigned turn, polls;
    bool may_run;
};

/* Once a kernel is all in one function, edits.c gives these their arguments, and shell.c defines
 * them. */
extern "C" {
PGPU_SPIRV_CONSTANT void *pgpu_get_self();
PGPU_SPIRV_CONSTANT int pgpu_get_mode();
int pgpu_get_site();
bool pgpu_suspend(); /* returns true to the thread that stops, and false when it goes on */
void pgpu_leave();
/* survey.c looks for these. */
void pgpu_note_meeting(), pgpu_note_exchange(), pgpu_note_report();
}

/* clang-format off */
PGPU_DEV_DEFINE(pgpu_thread *, pgpu_self, (), (pgpu_thread *)pgpu_get_self())
PGPU_DEV_DEFINE(unsigned, pgpu_rank, (), (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)
PGPU_DEV_DEFINE(unsigned, pgpu_threads, (), blockDim.x * blockDim.y * blockDim.z)
PGPU_DEV_DEFINE(unsigned, pgpu_lanes_present, (),
                pgpu_threads() - (pgpu_rank() & -32) >= 32 ? ~0u : (1u << pgpu_threads() % 32) - 1)
PGPU_DEV_DEFINE(void, pgpu_barrier, (), __spirv_ControlBarrier(PGPU_BLOCK_SCOPE, PGPU_BLOCK_SCOPE, PGPU_ALL_MEMORY))
/* clang-format on */

/* Returns from the kernel, however deep the call: edits.c makes `unreachable` a return. */
[[noreturn]] PGPU_DEV_INLINE void pgpu_exit()
{
    pgpu_leave();
    __builtin_unreachable();
}

PGPU_DEV_INLINE void pgpu_meet(pgpu_state state, unsigned mask = 0)
{
    pgpu_thread *self = pgpu_self();
    if (pgpu_get_mode() == PGPU_TOGETHER) {
        pgpu_barrier();
    } else if (pgpu_get_mode() == PGPU_ON_TRIAL) {
        pgpu_note_meeting();
    } else {
        self->state = state;
        self->mask = mask;
        if (pgpu_suspend())
            pgpu_exit();
    }
}

/* For an atomic with which a thread may be waiting. Pausing each time would make the threads of a
 * block defeat each other's compare-and-swap. */
PGPU_DEV_INLINE void pgpu_poll()
{
    if (pgpu_get_mode() == PGPU_ON_TRIAL ||
        (pgpu_get_mode() == PGPU_IN_TURNS && ++pgpu_self()->polls % 8 == 0))
        pgpu_meet(PGPU_FOR_NOTHING);
}

/* The result of an operation among `lanes`, whose values are in their slots. `source` is a rank. */
PGPU_DEV_INLINE pgpu_dev_word pgpu_answer(const pgpu_slot *slots, unsigned operation,
                                          unsigned lanes, unsigned source)
{
    if (operation == PGPU_DEV_SHUFFLE)
        return slots[source].value;
    const pgpu_slot *warp = slots + (pgpu_rank() & -32);
    const pgpu_dev_word wanted = operation == PGPU_DEV_BALLOT ? 1 : slots[pgpu_rank()].value;
    unsigned found = 0;
    for (unsigned lane = 0; operation != PGPU_DEV_SYNC && lane < 32; lane++)
        found |= (unsigned)(warp[lane].value == wanted) << lane;
    return found & lanes;
}

PGPU_DEV_INLINE pgpu_dev_word pgpu_exchange_values(pgpu_state state, unsigned mask,
                                                   unsigned operation, pgpu_dev_word value,
                                                   unsigned source)
{
    pgpu_thread *self = pgpu_self();
    pgpu_note_exchange();
    if (pgpu_get_mode() == PGPU_IN_TURNS) {
        self->value = value;
        self->operation = operation;
        self->source = source;
        pgpu_meet(state, mask);
        return self->value;
    }
    if (operation != PGPU_DEV_SYNC) {
        self->exchange->slots[pgpu_rank()].value = value;
        pgpu_meet(state);
        value = pgpu_answer(self->exchange->slots, operation,
                            pgpu_lanes_present() & (state == PGPU_FOR_LANES ? mask : ~0u), source);
    }
    pgpu_meet(state);
    return value;
}

/* The calls of calls.h. */

#define pgpu_dev_sync(site) pgpu_meet(PGPU_FOR_BLOCK)

extern "C" {
void pgpu_lacks_matrices();

PGPU_DEV_INLINE pgpu_dev_votes pgpu_dev_barrier(int, int vote)
{
    __shared__ unsigned counts;
    counts = 0;
    pgpu_meet(PGPU_FOR_BLOCK);
    pgpu_count_up(&counts, 1 << 16 | (vote != 0));
    pgpu_meet(PGPU_FOR_BLOCK);
    const unsigned found = counts;
    pgpu_meet(PGPU_FOR_BLOCK);
    return {int(found & 0xFFFF), int(found >> 16)};
}

PGPU_DEV_INLINE pgpu_dev_word pgpu_dev_team(unsigned size, pgpu_dev_word value, unsigned rank)
{
    const unsigned source = (pgpu_rank() & -size) + rank % size;
    return pgpu_exchange_values(PGPU_FOR_TEAM, size, PGPU_DEV_SHUFFLE, value,
                                source < pgpu_threads() ? source : 0);
}

PGPU_DEV_INLINE pgpu_dev_word pgpu_dev_warp(int operation, pgpu_dev_word mask, pgpu_dev_word value,
                                            unsigned lane)
{
    if (operation == PGPU_DEV_MULTIPLY)
        pgpu_lacks_matrices();
    return pgpu_exchange_values(PGPU_FOR_LANES, mask, operation, value,
                                (pgpu_rank() & -32) + lane % 32);
}

PGPU_DEV_INLINE pgpu_dev_word pgpu_dev_converged(int operation, pgpu_dev_word value, unsigned lane)
{
    return pgpu_exchange_values(PGPU_FOR_SITE, pgpu_get_site(), operation, value,
                                (pgpu_rank() & -32) + lane % 32);
}

PGPU_DEV_DEFINE(void, pgpu_dev_yield, (), pgpu_meet(PGPU_FOR_NOTHING))
}
