/* CUB's operators, and its reduction and scan of a warp. */
#pragma once
#pragma GCC system_header
#include "groups.cuh"
#include "standard.cuh"

/* clang-format off */
namespace cub
{
typedef cuda::std::plus<> Sum;
typedef cuda::maximum<> Max;
typedef cuda::minimum<> Min;
struct NullType {};

template <class Key, class Value> struct KeyValuePair {
    Key key;
    Value value;
    KeyValuePair() = default;
    PGPU_DEV_INLINE KeyValuePair(const Key &key, const Value &value) : key(key), value(value) {}
};
#define PGPU_DEV_ARGUMENT_OF(name, op)                                                            \
    struct name {                                                                                 \
        template <class Pair> PGPU_DEV_DEFINE(Pair, operator(), (const Pair &a, const Pair &b) const, \
            b.value op a.value || (b.value == a.value && b.key < a.key) ? b : a)                  \
    };
PGPU_DEV_ARGUMENT_OF(ArgMax, >) PGPU_DEV_ARGUMENT_OF(ArgMin, <)

/* `Lanes` lanes in a row. */
template <int Lanes> struct pgpu_row {
    struct TempStorage { char pgpu_unused; };
    static PGPU_DEV_DEFINE(int, pgpu_rank, (), pgpu_dev_lane() % Lanes)
    template <class Value> static PGPU_DEV_DEFINE(Value, pgpu_from, (const Value &value, int rank),
        pgpu_dev::from_lane(pgpu_dev::lanes_around(Lanes), value, pgpu_dev_lane() / Lanes * Lanes + rank))
};

/* Only the first lane gets the whole result. */
template <class Value, int Lanes = warpSize, int = 0> struct WarpReduce : pgpu_row<Lanes> {
    PGPU_DEV_INLINE WarpReduce(typename pgpu_row<Lanes>::TempStorage &) {}

    template <class Operation> static PGPU_DEV_INLINE Value Reduce(Value value, Operation operation, int count = Lanes)
    {
        const int rank = WarpReduce::pgpu_rank();
        for (int by = 1; by < Lanes; by *= 2) {
            const bool is_there = rank + by < min(count, Lanes);
            const Value later = WarpReduce::pgpu_from(value, is_there ? rank + by : rank);
            if (is_there)
                value = operation(value, later);
        }
        return value;
    }
    template <class Operation> static PGPU_DEV_INLINE Value TailSegmentedReduce(Value value, bool is_tail, Operation operation)
    {
        const pgpu_dev_lanes tails = __ballot_sync(pgpu_dev::lanes_around(Lanes), is_tail) >> pgpu_dev_lane();
        return Reduce(value, operation, tails ? WarpReduce::pgpu_rank() + __ffsll(tails) : Lanes);
    }
    template <class Operation> static PGPU_DEV_DEFINE(Value, HeadSegmentedReduce, (Value value, bool is_head, Operation operation),
        TailSegmentedReduce(value, __ballot_sync(pgpu_dev::lanes_around(Lanes), is_head) >> pgpu_dev_lane() & 2, operation))
    static PGPU_DEV_DEFINE(Value, Sum, (Value value, int count = Lanes), Reduce(value, cub::Sum(), count))
    static PGPU_DEV_DEFINE(Value, Max, (Value value, int count = Lanes), Reduce(value, cub::Max(), count))
    static PGPU_DEV_DEFINE(Value, Min, (Value value, int count = Lanes), Reduce(value, cub::Min(), count))
    static PGPU_DEV_DEFINE(Value, HeadSegmentedSum, (Value value, bool is_head), HeadSegmentedReduce(value, is_head, cub::Sum()))
    static PGPU_DEV_DEFINE(Value, TailSegmentedSum, (Value value, bool is_tail), TailSegmentedReduce(value, is_tail, cub::Sum()))
};

template <class Value, int Lanes = warpSize, int = 0> struct WarpScan : pgpu_row<Lanes> {
    PGPU_DEV_INLINE WarpScan(typename pgpu_row<Lanes>::TempStorage &) {}

    static PGPU_DEV_DEFINE(Value, Broadcast, (Value value, unsigned rank), WarpScan::pgpu_from(value, rank))
    /* With no initial value, the first lane's exclusive result means nothing. */
    template <class Operation> static PGPU_DEV_INLINE void Scan(Value value, Value &inclusive, Value &exclusive, Operation operation)
    {
        const int rank = WarpScan::pgpu_rank();
        for (int by = 1; by < Lanes; by *= 2) {
            const Value earlier = Broadcast(value, by <= rank ? rank - by : rank);
            if (by <= rank)
                value = operation(earlier, value);
        }
        exclusive = Broadcast(value, max(rank - 1, 0));
        inclusive = value;
    }
    template <class Operation>
    static PGPU_DEV_INLINE void Scan(Value value, Value &inclusive, Value &exclusive, Value initial, Operation operation)
    {
        Scan(value, inclusive, exclusive, operation);
        inclusive = operation(initial, inclusive);
        exclusive = WarpScan::pgpu_rank() > 0 ? operation(initial, exclusive) : initial;
    }

#define PGPU_DEV_IS_OPERATION class Operation, class = decltype(std::declval<Operation>()(std::declval<Value>(), std::declval<Value>()))
/* Defines a scan with and without the warp's total. */
#define PGPU_DEV_WARP_SCAN(name, result, parameters, ...)                                         \
    template <PGPU_DEV_IS_OPERATION> static PGPU_DEV_INLINE void name(Value value, Value &out, PGPU_DEV_OPEN parameters) \
    {                                                                                             \
        Value inclusive = value, exclusive = value;                                               \
        Scan(value, inclusive, exclusive, __VA_ARGS__);                                           \
        out = result;                                                                             \
    }                                                                                             \
    template <PGPU_DEV_IS_OPERATION>                                                              \
    static PGPU_DEV_INLINE void name(Value value, Value &out, PGPU_DEV_OPEN parameters, Value &total) \
    {                                                                                             \
        Value inclusive = value, exclusive = value;                                               \
        Scan(value, inclusive, exclusive, operation);                                             \
        total = Broadcast(inclusive, Lanes - 1);                                                  \
        name(value, out, __VA_ARGS__);                                                            \
    }
    PGPU_DEV_WARP_SCAN(InclusiveScan, inclusive, (Operation operation), operation)
    PGPU_DEV_WARP_SCAN(InclusiveScan, inclusive, (Value initial, Operation operation), initial, operation)
    PGPU_DEV_WARP_SCAN(ExclusiveScan, exclusive, (Operation operation), operation)
    PGPU_DEV_WARP_SCAN(ExclusiveScan, exclusive, (Value initial, Operation operation), initial, operation)
    template <class... Total> static PGPU_DEV_DEFINE(void, InclusiveSum, (Value value, Value &out, Total &...total),
                                                     InclusiveScan(value, out, cub::Sum(), total...))
    template <class... Total> static PGPU_DEV_DEFINE(void, ExclusiveSum, (Value value, Value &out, Total &...total),
                                                     ExclusiveScan(value, out, Value{}, cub::Sum(), total...))
};
} // namespace cub
/* clang-format on */
