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

PGPU_DEV_INLINE void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system)
{
    if (order >= memory_order_release && scope != thread_scope_thread)
        pgpu_dev_fence(scope != thread_scope_block);
}

#define PGPU_DEV_ORDER_PARAMETER memory_order order = memory_order_seq_cst
#define PGPU_DEV_FETCH(name, Operand, kind, ...)                                                  \
    PGPU_DEV_INLINE Value name(Operand value, PGPU_DEV_ORDER_PARAMETER) const                     \
    {                                                                                             \
        atomic_thread_fence(order, Scope);                                                        \
        return PGPU_DEV_UPDATE(Value, pgpu_word(), PGPU_DEV_##kind, __VA_ARGS__);                 \
    }
#define PGPU_DEV_FETCH_AND_ASSIGN(name, op, Operand, kind)                                        \
    PGPU_DEV_FETCH(name, Operand, kind, old op value)                                             \
    PGPU_DEV_DEFINE(Value, operator op##=, (Operand value) const, name(value) op value)

/* `Holder` is the word itself, or a pointer to it. */
template <class Value, thread_scope Scope, class Holder> struct pgpu_atomic {
    typedef Value value_type;
    typedef std::conditional_t<std::is_pointer_v<Value>, ptrdiff_t, Value> difference_type;
    static constexpr bool is_always_lock_free = true;
    alignas(sizeof(Holder)) mutable Holder pgpu_held;

    PGPU_DEV_INLINE Value *pgpu_word() const
    {
        if constexpr (__is_same(Holder, Value))
            return &pgpu_held;
        else
            return pgpu_held;
    }
    PGPU_DEV_DEFINE(bool, is_lock_free, () const, true)
    PGPU_DEV_DEFINE(Value, load, (memory_order = memory_order_seq_cst) const, pgpu_dev_get(pgpu_word()))
    PGPU_DEV_INLINE operator Value() const { return load(); }
    PGPU_DEV_FETCH(exchange, Value, EXCHANGE, value)
    PGPU_DEV_DEFINE(void, store, (Value value, PGPU_DEV_ORDER_PARAMETER) const, (void)exchange(value, order))
    PGPU_DEV_DEFINE(Value, operator=, (Value value) const, (store(value), value))
    PGPU_DEV_FETCH(fetch_min, Value, TEST, value < old ? value : old)
    PGPU_DEV_FETCH(fetch_max, Value, TEST, old < value ? value : old)
    PGPU_DEV_FETCH_AND_ASSIGN(fetch_add, +, difference_type, COUNT)
    PGPU_DEV_FETCH_AND_ASSIGN(fetch_sub, -, difference_type, COUNT)
    PGPU_DEV_FETCH_AND_ASSIGN(fetch_xor, ^, Value, COUNT)
    PGPU_DEV_FETCH_AND_ASSIGN(fetch_and, &, Value, TEST)
    PGPU_DEV_FETCH_AND_ASSIGN(fetch_or, |, Value, TEST)
    PGPU_DEV_DEFINE(Value, operator++, () const, *this += 1) PGPU_DEV_DEFINE(Value, operator++, (int) const, fetch_add(1))
    PGPU_DEV_DEFINE(Value, operator--, () const, *this -= 1) PGPU_DEV_DEFINE(Value, operator--, (int) const, fetch_sub(1))

    PGPU_DEV_INLINE bool compare_exchange_strong(Value &expected, Value value, PGPU_DEV_ORDER_PARAMETER,
                                                 memory_order = memory_order_relaxed) const
    {
        const pgpu_dev_word wanted = pgpu_dev_pack(expected);
        atomic_thread_fence(order, Scope);
        expected = PGPU_DEV_UPDATE(Value, pgpu_word(), PGPU_DEV_SWAP, pgpu_dev_pack(old) == wanted ? value : old);
        return pgpu_dev_pack(expected) == wanted;
    }
    PGPU_DEV_DEFINE(bool, compare_exchange_weak,
                    (Value &expected, Value value, PGPU_DEV_ORDER_PARAMETER, memory_order = memory_order_relaxed) const,
                    compare_exchange_strong(expected, value, order))

    PGPU_DEV_INLINE void wait(Value old, memory_order = memory_order_seq_cst) const
    {
        while (pgpu_dev_pack(load()) == pgpu_dev_pack(old))
            continue;
    }
    PGPU_DEV_INLINE void notify_one() const {}
    PGPU_DEV_INLINE void notify_all() const {}
};

template <class Value, thread_scope Scope = thread_scope_system> struct atomic : pgpu_atomic<Value, Scope, Value> {
    atomic() = default;
    PGPU_DEV_INLINE constexpr atomic(Value value) : pgpu_atomic<Value, Scope, Value>{value} {}
    using pgpu_atomic<Value, Scope, Value>::operator=;
};

template <class Value, thread_scope Scope = thread_scope_system> struct atomic_ref : pgpu_atomic<Value, Scope, Value *> {
    PGPU_DEV_INLINE explicit constexpr atomic_ref(Value &word) : pgpu_atomic<Value, Scope, Value *>{&word} {}
    using pgpu_atomic<Value, Scope, Value *>::operator=;
};

template <thread_scope Scope, ptrdiff_t Most = 0x7FFFFFFF> struct counting_semaphore {
    atomic<int, Scope> pgpu_count;
    counting_semaphore() = default;
    PGPU_DEV_INLINE constexpr counting_semaphore(ptrdiff_t count) : pgpu_count(count) {}
    PGPU_DEV_DEFINE(void, release, (ptrdiff_t count = 1), (void)pgpu_count.fetch_add(count, memory_order_release))
    PGPU_DEV_INLINE bool try_acquire()
    {
        int count = pgpu_count.load();
        return count > 0 && pgpu_count.compare_exchange_strong(count, count - 1, memory_order_acquire);
    }
    PGPU_DEV_INLINE void acquire() { while (!try_acquire()) continue; }
};
template <thread_scope Scope> using binary_semaphore = counting_semaphore<Scope, 1>;

namespace std
{
using cuda::atomic, cuda::atomic_ref, cuda::atomic_thread_fence;

struct atomic_flag {
    atomic<int> pgpu_word;
    PGPU_DEV_DEFINE(bool, test, (PGPU_DEV_ORDER_PARAMETER) const, pgpu_word.load(order))
    PGPU_DEV_DEFINE(bool, test_and_set, (PGPU_DEV_ORDER_PARAMETER), pgpu_word.exchange(1, order))
    PGPU_DEV_DEFINE(void, clear, (PGPU_DEV_ORDER_PARAMETER), pgpu_word.store(0, order))
};
} // namespace std
} // namespace cuda
/* clang-format on */
