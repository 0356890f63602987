/* <cuda/barrier>, <cuda/pipeline> and <cuda_pipeline.h>. A copy is done when its thread waits for
 * it or arrives at a barrier, and not before. */
#pragma once
#pragma GCC system_header
#include "atomic.cuh"
#include "collectives.cuh"

/* clang-format off */
PGPU_DEV_INLINE void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeros = 0)
{
    if (((size_t)to | (size_t)from) % size != 0)
        pgpu_dev_trap("both addresses of an asynchronous copy are multiples of its size");
    pgpu_dev_copy_later(to, from, size - zeros, zeros);
}
PGPU_DEV_DEFINE(void, __pipeline_commit, (), pgpu_dev_copies_commit())
PGPU_DEV_DEFINE(void, __pipeline_wait_prior, (size_t kept), pgpu_dev_copies_wait(kept))

namespace cuda
{
struct pgpu_no_completion {
    PGPU_DEV_INLINE void operator()() {}
};

template <thread_scope Scope, class Completion = pgpu_no_completion> class barrier
{
    /* From the top: the phase, the arrivals that each phase expects, and those that this one lacks. */
    static constexpr int pgpu_bits = 24;
    static constexpr pgpu_dev_word pgpu_mask = (1 << pgpu_bits) - 1;
    pgpu_dev_word pgpu_state;
    [[no_unique_address]] Completion pgpu_completion;

    PGPU_DEV_DEFINE(pgpu_dev_word, pgpu_phase, () const, pgpu_dev_get(&pgpu_state) >> 2 * pgpu_bits)
    PGPU_DEV_INLINE pgpu_dev_word pgpu_add(pgpu_dev_word change)
    {
        pgpu_dev_fence(Scope != thread_scope_block);
        return PGPU_DEV_UPDATE(pgpu_dev_word, &pgpu_state, PGPU_DEV_COUNT, old + change);
    }

  public:
    typedef pgpu_dev_word arrival_token;
    barrier() = default;
    PGPU_DEV_INLINE barrier(ptrdiff_t count, Completion completion = Completion())
        : pgpu_state((pgpu_dev_word)count << pgpu_bits | count), pgpu_completion(completion) {}
    friend PGPU_DEV_DEFINE(void, init, (barrier *place, ptrdiff_t count), (void)new (place) barrier(count))
    friend PGPU_DEV_DEFINE(void, init, (barrier *place, ptrdiff_t count, Completion completion),
                           (void)new (place) barrier(count, completion))
    static constexpr ptrdiff_t max() { return (1 << 20) - 1; }

    PGPU_DEV_INLINE arrival_token arrive(ptrdiff_t count = 1)
    {
        pgpu_dev_copies_commit();
        pgpu_dev_copies_wait(0);
        const pgpu_dev_word state = pgpu_add(-count);
        if ((state & pgpu_mask) < (pgpu_dev_word)count)
            pgpu_dev_trap("no more threads arrive at a barrier than it expects");
        if ((state & pgpu_mask) == (pgpu_dev_word)count) {
            pgpu_completion();
            pgpu_add((1ULL << 2 * pgpu_bits) + (state >> pgpu_bits & pgpu_mask));
        }
        return state >> 2 * pgpu_bits;
    }
    PGPU_DEV_DEFINE(bool, try_wait, (arrival_token token) const, pgpu_phase() != token)
    PGPU_DEV_DEFINE(bool, try_wait_parity, (bool parity) const, pgpu_phase() % 2 != parity)
    PGPU_DEV_INLINE void wait(arrival_token token) const { while (!try_wait(token)) continue; }
    PGPU_DEV_INLINE void wait_parity(bool parity) const { while (!try_wait_parity(parity)) continue; }
    PGPU_DEV_DEFINE(void, arrive_and_wait, (), wait(arrive()))
    PGPU_DEV_DEFINE(void, arrive_and_drop, (), (pgpu_add(-1ULL << pgpu_bits), (void)arrive()))
};

template <size_t Alignment> struct aligned_size_t {
    static constexpr size_t align = Alignment;
    size_t value;
    PGPU_DEV_INLINE explicit constexpr aligned_size_t(size_t size) : value(size) {}
    PGPU_DEV_INLINE constexpr operator size_t() const { return value; }
};

template <class Size, class Waiter>
PGPU_DEV_DEFINE(void, memcpy_async, (void *to, const void *from, Size size, Waiter &),
                pgpu_dev_copy_later(to, from, size, 0))
template <class Group, class Size, class Waiter>
PGPU_DEV_DEFINE(void, memcpy_async, (const Group &group, void *to, const void *from, Size size, Waiter &),
                pgpu_dev::copy_together(group, to, from, size))

enum class pipeline_role { producer, consumer };

template <thread_scope Scope> struct pgpu_stage {
    barrier<Scope> produced, consumed;
};

template <thread_scope Scope, unsigned char Stages> struct pipeline_shared_state {
    pgpu_stage<Scope> pgpu_stages[Stages];
    unsigned pgpu_producers;
};

/* `pgpu_head` and `pgpu_tail` count the stages that this thread has committed and released. */
template <thread_scope Scope> struct pipeline {
    pgpu_stage<Scope> *pgpu_stages;
    unsigned pgpu_count, pgpu_head, pgpu_tail;

    PGPU_DEV_DEFINE(void, producer_acquire, (),
                    pgpu_stages[pgpu_head % pgpu_count].consumed.wait_parity(pgpu_head / pgpu_count % 2 == 0))
    PGPU_DEV_DEFINE(void, producer_commit, (), (void)pgpu_stages[pgpu_head++ % pgpu_count].produced.arrive())
    PGPU_DEV_DEFINE(void, consumer_wait, (),
                    pgpu_stages[pgpu_tail % pgpu_count].produced.wait_parity(pgpu_tail / pgpu_count % 2))
    PGPU_DEV_DEFINE(void, consumer_release, (), (void)pgpu_stages[pgpu_tail++ % pgpu_count].consumed.arrive())
};

/* A thread's own pipeline moves on when it waits, so it need not release. */
template <> struct pipeline<thread_scope_thread> {
    unsigned pgpu_head, pgpu_tail;

    PGPU_DEV_INLINE void producer_acquire() {}
    PGPU_DEV_DEFINE(void, producer_commit, (), (pgpu_head++, pgpu_dev_copies_commit()))
    PGPU_DEV_DEFINE(void, consumer_wait, (), pgpu_dev_copies_wait(pgpu_head > pgpu_tail ? pgpu_head - ++pgpu_tail : 0))
    PGPU_DEV_INLINE void consumer_release() {}
};

PGPU_DEV_DEFINE(pipeline<thread_scope_thread>, make_pipeline, (), {})

template <unsigned char Kept> PGPU_DEV_INLINE void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &own)
{
    pgpu_dev_copies_wait(Kept);
    own.pgpu_tail = own.pgpu_head > own.pgpu_tail + Kept ? own.pgpu_head - Kept : own.pgpu_tail;
}

template <class Waiter> PGPU_DEV_INLINE void pipeline_producer_commit(pipeline<thread_scope_thread> &, Waiter &) {}

/* With no producers given, every thread is both a producer and a consumer. */
template <class Group, thread_scope Scope, unsigned char Stages>
PGPU_DEV_INLINE pipeline<Scope> make_pipeline(const Group &group, pipeline_shared_state<Scope, Stages> *state,
                                              size_t producers = 0)
{
    for (unsigned i = 0; i < Stages && group.thread_rank() == 0; i++) {
        init(&state->pgpu_stages[i].produced, producers ? producers : group.size());
        init(&state->pgpu_stages[i].consumed, group.size() - producers);
    }
    group.sync();
    return {state->pgpu_stages, Stages};
}

template <class Group, thread_scope Scope, unsigned char Stages>
PGPU_DEV_INLINE pipeline<Scope> make_pipeline(const Group &group, pipeline_shared_state<Scope, Stages> *state,
                                              pipeline_role role)
{
    if (group.thread_rank() == 0)
        state->pgpu_producers = 0;
    group.sync();
    atomicAdd(&state->pgpu_producers, role == pipeline_role::producer);
    group.sync();
    return make_pipeline(group, state, state->pgpu_producers);
}

namespace std
{
template <class Completion = pgpu_no_completion> using barrier = cuda::barrier<thread_scope_system, Completion>;
} // namespace std
} // namespace cuda
/* clang-format on */
