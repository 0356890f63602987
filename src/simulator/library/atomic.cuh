/* <cuda/atomic> and <cuda/semaphore>. An order that releases is a fence before the operation; the
 * worker lets every read acquire. */
#pragma once
#pragma GCC system_header
#include "standard.cuh"

/* clang-format off */
namespace cuda
{
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread };

namespace std
{
enum memory_order {
    memory_order_relaxed, memory_order_consume, memory_order_acquire,
    memory_order_release, memory_order_acq_rel, memory_order_seq_cst
};
} // namespace std
using std::memory_order, std::memory_order_relaxed, std::memory_order_consume, std::memory_order_acquire,
    std::memory_order_release, std::memory_order_acq_rel, std::memory_order_seq_cst;

PGPU_SIM_INLINE void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system)
{
    if (order >= memory_order_release && scope != thread_scope_thread)
        pgpu_sim_fence(scope != thread_scope_block);
}

#define PGPU_SIM_ORDER_PARAMETER memory_order order = memory_order_seq_cst
#define PGPU_SIM_FETCH(name, Operand, kind, ...)                                                  \
    PGPU_SIM_INLINE Value name(Operand value, PGPU_SIM_ORDER_PARAMETER) const                     \
    {                                                                                             \
        atomic_thread_fence(order, Scope);                                                        \
        return PGPU_SIM_UPDATE(Value, pgpu_word(), PGPU_SIM_##kind, __VA_ARGS__);                 \
    }
#define PGPU_SIM_FETCH_AND_ASSIGN(name, op, Operand, kind)                                        \
    PGPU_SIM_FETCH(name, Operand, kind, old op value)                                             \
    PGPU_SIM_DEFINE(Value, operator op##=, (Operand value) const, name(value) op value)

/* `Holder` is the word itself, or a pointer to it. */
template <class Value, thread_scope Scope, class Holder> struct pgpu_atomic {
    typedef Value value_type;
    typedef std::conditional_t<std::is_pointer_v<Value>, ptrdiff_t, Value> difference_type;
    static constexpr bool is_always_lock_free = true;
    alignas(sizeof(Holder)) mutable Holder pgpu_held;

    PGPU_SIM_INLINE Value *pgpu_word() const
    {
        if constexpr (__is_same(Holder, Value))
            return &pgpu_held;
        else
            return pgpu_held;
    }
    PGPU_SIM_DEFINE(bool, is_lock_free, () const, true)
    PGPU_SIM_DEFINE(Value, load, (memory_order = memory_order_seq_cst) const, pgpu_sim_get(pgpu_word()))
    PGPU_SIM_INLINE operator Value() const { return load(); }
    PGPU_SIM_FETCH(exchange, Value, EXCHANGE, value)
    PGPU_SIM_DEFINE(void, store, (Value value, PGPU_SIM_ORDER_PARAMETER) const, (void)exchange(value, order))
    PGPU_SIM_DEFINE(Value, operator=, (Value value) const, (store(value), value))
    PGPU_SIM_FETCH(fetch_min, Value, TEST, value < old ? value : old)
    PGPU_SIM_FETCH(fetch_max, Value, TEST, old < value ? value : old)
    PGPU_SIM_FETCH_AND_ASSIGN(fetch_add, +, difference_type, COUNT)
    PGPU_SIM_FETCH_AND_ASSIGN(fetch_sub, -, difference_type, COUNT)
    PGPU_SIM_FETCH_AND_ASSIGN(fetch_xor, ^, Value, COUNT)
    PGPU_SIM_FETCH_AND_ASSIGN(fetch_and, &, Value, TEST)
    PGPU_SIM_FETCH_AND_ASSIGN(fetch_or, |, Value, TEST)
    PGPU_SIM_DEFINE(Value, operator++, () const, *this += 1) PGPU_SIM_DEFINE(Value, operator++, (int) const, fetch_add(1))
    PGPU_SIM_DEFINE(Value, operator--, () const, *this -= 1) PGPU_SIM_DEFINE(Value, operator--, (int) const, fetch_sub(1))

    PGPU_SIM_INLINE bool compare_exchange_strong(Value &expected, Value value, PGPU_SIM_ORDER_PARAMETER,
                                                 memory_order = memory_order_relaxed) const
    {
        const pgpu_sim_word wanted = pgpu_sim_pack(expected);
        atomic_thread_fence(order, Scope);
        expected = PGPU_SIM_UPDATE(Value, pgpu_word(), PGPU_SIM_SWAP, pgpu_sim_pack(old) == wanted ? value : old);
        return pgpu_sim_pack(expected) == wanted;
    }
    PGPU_SIM_DEFINE(bool, compare_exchange_weak,
                    (Value &expected, Value value, PGPU_SIM_ORDER_PARAMETER, memory_order = memory_order_relaxed) const,
                    compare_exchange_strong(expected, value, order))

    PGPU_SIM_INLINE void wait(Value old, memory_order = memory_order_seq_cst) const
    {
        while (pgpu_sim_pack(load()) == pgpu_sim_pack(old))
            continue;
    }
    PGPU_SIM_INLINE void notify_one() const {}
    PGPU_SIM_INLINE void notify_all() const {}
};

template <class Value, thread_scope Scope = thread_scope_system> struct atomic : pgpu_atomic<Value, Scope, Value> {
    atomic() = default;
    PGPU_SIM_INLINE constexpr atomic(Value value) : pgpu_atomic<Value, Scope, Value>{value} {}
    using pgpu_atomic<Value, Scope, Value>::operator=;
};

template <class Value, thread_scope Scope = thread_scope_system> struct atomic_ref : pgpu_atomic<Value, Scope, Value *> {
    PGPU_SIM_INLINE explicit constexpr atomic_ref(Value &word) : pgpu_atomic<Value, Scope, Value *>{&word} {}
    using pgpu_atomic<Value, Scope, Value *>::operator=;
};

template <thread_scope Scope, ptrdiff_t Most = 0x7FFFFFFF> struct counting_semaphore {
    atomic<int, Scope> pgpu_count;
    PGPU_SIM_INLINE constexpr counting_semaphore(ptrdiff_t count = 0) : pgpu_count(count) {}
    PGPU_SIM_DEFINE(void, release, (ptrdiff_t count = 1), (void)pgpu_count.fetch_add(count, memory_order_release))
    PGPU_SIM_INLINE bool try_acquire()
    {
        int count = pgpu_count.load();
        return count > 0 && pgpu_count.compare_exchange_strong(count, count - 1, memory_order_acquire);
    }
    PGPU_SIM_INLINE void acquire() { while (!try_acquire()) continue; }
};
template <thread_scope Scope> using binary_semaphore = counting_semaphore<Scope, 1>;

namespace std
{
using cuda::atomic, cuda::atomic_ref, cuda::atomic_thread_fence;

struct atomic_flag {
    atomic<int> pgpu_word;
    PGPU_SIM_DEFINE(bool, test, (PGPU_SIM_ORDER_PARAMETER) const, pgpu_word.load(order))
    PGPU_SIM_DEFINE(bool, test_and_set, (PGPU_SIM_ORDER_PARAMETER), pgpu_word.exchange(1, order))
    PGPU_SIM_DEFINE(void, clear, (PGPU_SIM_ORDER_PARAMETER), pgpu_word.store(0, order))
};
} // namespace std
} // namespace cuda
/* clang-format on */
