/* <cooperative_groups/reduce.h>, <cooperative_groups/scan.h> and
 * <cooperative_groups/memcpy_async.h>. Within a warp, values are combined in the order that a GPU
 * uses, so floats round alike. */
#pragma once
#pragma GCC system_header
#include "atomic.cuh"
#include "groups.cuh"

namespace pgpu_dev
{
/* Queues this thread's part of a group's copy. */
template <class Group>
PGPU_DEV_INLINE void copy_together(const Group &group, void *to, const void *from, size_t size)
{
    const size_t unit = size % 4 == 0 ? 4 : 1;
    const size_t share = (size / unit + group.size() - 1) / group.size() * unit;
    const size_t start = share * group.thread_rank();
    if (start < size)
        pgpu_dev_copy_later((char *)to + start, (const char *)from + start,
                            min(share, size - start), 0);
}
} // namespace pgpu_dev

/* clang-format off */
namespace cooperative_groups
{
#define PGPU_DEV_OPERATION(name, ...)                                                             \
    template <class Value> struct name {                                                          \
        PGPU_DEV_DEFINE(Value, operator(), (Value a, Value b) const, __VA_ARGS__)                 \
    };
PGPU_DEV_OPERATION(plus, a + b) PGPU_DEV_OPERATION(less, b < a ? b : a)
PGPU_DEV_OPERATION(greater, a < b ? b : a) PGPU_DEV_OPERATION(bit_and, a & b)
PGPU_DEV_OPERATION(bit_or, a | b) PGPU_DEV_OPERATION(bit_xor, a ^ b)

template <class Group, class Value, class Operation = plus<Value>>
PGPU_DEV_INLINE Value inclusive_scan(const Group &group, Value value, Operation operation = {})
{
    for (unsigned by = 1; by < group.size(); by *= 2) {
        const Value earlier = group.shfl_up(value, by);
        if (by <= group.thread_rank())
            value = operation(value, earlier);
    }
    return value;
}

template <class Group, class Value, class Operation = plus<Value>>
PGPU_DEV_INLINE Value exclusive_scan(const Group &group, Value value, Operation operation = {})
{
    const Value earlier = group.shfl_up(inclusive_scan(group, value, operation), 1);
    return group.thread_rank() > 0 ? earlier : Value{};
}

template <class Group, class Value, class Operation>
PGPU_DEV_INLINE auto reduce(const Group &group, Value given, Operation operation)
{
    decltype(operation(given, given)) value = given;
    if (group.size() & (group.size() - 1))
        return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
    for (unsigned bits = group.size() / 2; bits > 0; bits /= 2)
        value = operation(value, group.shfl_xor(value, bits));
    return value;
}

/* Folds the group's total into an atomic, and gives every thread what that held before. */
template <class Group, class Atomic, class Value, class Operation>
PGPU_DEV_INLINE Value pgpu_fold_into(const Group &group, Atomic &word, Value value, Operation operation)
{
    const Value total = reduce(group, value, operation);
    Value before = {};
    if (group.thread_rank() == 0)
        before = PGPU_DEV_UPDATE(Value, word.pgpu_word(), PGPU_DEV_COUNT, operation(old, total));
    return group.shfl(before, 0);
}
#define PGPU_DEV_UPDATING(Result, name, ...)                                                      \
    template <class Group, class Atomic, class Value, class Operation = plus<Value>>              \
    PGPU_DEV_INLINE Result name(const Group &group, Atomic &&word, Value value, Operation operation = {}) \
    {                                                                                             \
        const Value before = pgpu_fold_into(group, word, value, operation);                       \
        return __VA_ARGS__;                                                                       \
    }
PGPU_DEV_UPDATING(void, reduce_update_async, (void)before)
PGPU_DEV_UPDATING(Value, inclusive_scan_update, operation(before, inclusive_scan(group, value, operation)))
template <class Group, class Atomic, class Value, class Operation = plus<Value>>
PGPU_DEV_INLINE Value exclusive_scan_update(const Group &group, Atomic &&word, Value value, Operation operation = {})
{
    const Value before = pgpu_fold_into(group, word, value, operation);
    const Value earlier = exclusive_scan(group, value, operation);
    return group.thread_rank() > 0 ? operation(before, earlier) : before;
}

template <class Group, class Size>
PGPU_DEV_INLINE void memcpy_async(const Group &group, void *to, const void *from, Size bytes)
{
    pgpu_dev::copy_together(group, to, from, bytes);
    pgpu_dev_copies_commit();
}

template <class Group, class Value>
PGPU_DEV_INLINE void memcpy_async(const Group &group, Value *to, size_t room, const Value *from, size_t count)
{
    memcpy_async(group, (void *)to, from, min(room, count) * sizeof *to);
}

template <unsigned Kept, class Group> PGPU_DEV_INLINE void wait_prior(const Group &group)
{
    pgpu_dev_copies_wait(Kept);
    group.sync();
}

template <class Group> PGPU_DEV_DEFINE(void, wait, (const Group &group), wait_prior<0>(group))
} // namespace cooperative_groups
/* clang-format on */
