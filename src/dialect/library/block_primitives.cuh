/* CUB's reduction, scan, load and store of a block. Each warp leaves its total in the temporary
 * storage, so using that again with no barrier is a race, as it is on a GPU. */
#pragma once
#pragma GCC system_header
#include "warp_primitives.cuh"

/* clang-format off */
namespace cub
{
enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
#define PGPU_DEV_ARRANGEMENTS(name, prefix)                                                       \
    enum name { prefix##_DIRECT, prefix##_STRIPED, prefix##_VECTORIZE, prefix##_TRANSPOSE,        \
                prefix##_WARP_TRANSPOSE, prefix##_WARP_TRANSPOSE_TIMESLICED };
PGPU_DEV_ARRANGEMENTS(BlockLoadAlgorithm, BLOCK_LOAD) PGPU_DEV_ARRANGEMENTS(BlockStoreAlgorithm, BLOCK_STORE)

template <class Value, int Threads> struct pgpu_warp_totals {
    static constexpr int pgpu_warps = (Threads + warpSize - 1) / warpSize;
    struct TempStorage { alignas(Value) char pgpu_bytes[(pgpu_warps + 1) * sizeof(Value)]; };
    Value *pgpu_totals;

    PGPU_DEV_INLINE pgpu_warp_totals(TempStorage &storage) : pgpu_totals((Value *)&storage) {}
    PGPU_DEV_INLINE pgpu_warp_totals() { __shared__ TempStorage own; pgpu_totals = (Value *)&own; }
};

template <class Value, class Operation, int Count>
PGPU_DEV_INLINE Value pgpu_fold(const Value (&values)[Count], Operation operation)
{
    Value total = values[0];
    for (int i = 1; i < Count; i++)
        total = operation(total, values[i]);
    return total;
}

/* Only the first thread gets the whole result. */
template <class Value, int Wide, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int High = 1, int Deep = 1, int = 0>
struct BlockReduce : pgpu_warp_totals<Value, Wide * High * Deep> {
    static constexpr int pgpu_threads = Wide * High * Deep;
    using pgpu_warp_totals<Value, pgpu_threads>::pgpu_warp_totals;

    template <class Operation> PGPU_DEV_INLINE Value Reduce(Value value, Operation operation, int count = pgpu_threads)
    {
        const int rank = pgpu_dev::rank_in_block(), warp = rank / warpSize;
        count = min(count, pgpu_threads);
        value = WarpReduce<Value>::Reduce(value, operation, count - warp * warpSize);
        if (rank % warpSize == 0)
            this->pgpu_totals[warp] = value;
        __syncthreads();
        for (int i = 1; rank == 0 && i * warpSize < count; i++)
            value = operation(value, this->pgpu_totals[i]);
        return value;
    }
    template <int Count, class Operation> PGPU_DEV_DEFINE(Value, Reduce, (Value (&values)[Count], Operation operation),
                                                          Reduce(pgpu_fold(values, operation), operation))
    PGPU_DEV_DEFINE(Value, Sum, (Value value, int count = pgpu_threads), Reduce(value, cub::Sum(), count))
    template <int Count> PGPU_DEV_DEFINE(Value, Sum, (Value (&values)[Count]), Reduce(values, cub::Sum()))
};

template <class Value, int Wide, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int High = 1, int Deep = 1, int = 0>
class BlockScan : public pgpu_warp_totals<Value, Wide * High * Deep>
{
    static constexpr int pgpu_threads = Wide * High * Deep;

    /* `extra` is nothing, a place for the block's total, or a function that the first warp gives the
     * total and that returns the initial value. */
    template <bool IsInclusive, int Count, class Operation, class... Extra>
    PGPU_DEV_INLINE void pgpu_scan(const Value (&values)[Count], Value (&out)[Count], const Value *initial,
                                   Operation operation, Extra &...extra)
    {
        const int rank = pgpu_dev::rank_in_block(), warp = rank / warpSize;
        Value *const totals = this->pgpu_totals;
        Value inclusive = pgpu_fold(values, operation), before = inclusive;
        WarpScan<Value>::Scan(inclusive, inclusive, before, operation);
        if (rank % warpSize == warpSize - 1 || rank == pgpu_threads - 1)
            totals[warp] = inclusive;
        __syncthreads();
        Value total = totals[0];
        for (int i = 1; i < this->pgpu_warps; i++) {
            if (i == warp)
                before = rank % warpSize > 0 ? operation(total, before) : total;
            total = operation(total, totals[i]);
        }
        if constexpr ((__is_same(Extra, Value) && ...)) {
            ((extra = total), ...);
        } else {
            if (warp == 0)
                total = (extra(total), ...);
            if (rank == 0)
                totals[this->pgpu_warps] = total;
            __syncthreads();
            initial = &totals[this->pgpu_warps];
        }
        if (initial)
            before = rank > 0 ? operation(*initial, before) : *initial;
        for (int i = 0; i < Count; i++) {
            const Value after = i > 0 || rank > 0 || initial ? operation(before, values[i]) : values[i];
            out[i] = IsInclusive ? after : before;
            before = after;
        }
    }

    template <bool IsInclusive, class... Rest> PGPU_DEV_INLINE void pgpu_scan(Value value, Value &out, Rest &&...rest)
    {
        Value one[1] = {value};
        pgpu_scan<IsInclusive, 1>(one, one, rest...);
        out = one[0];
    }

  public:
    using pgpu_warp_totals<Value, pgpu_threads>::pgpu_warp_totals;

#define PGPU_DEV_BLOCK_SCAN(name, is_inclusive)                                                   \
    template <class In, class Out, PGPU_DEV_IS_OPERATION, class... Extra>                         \
    PGPU_DEV_DEFINE(void, name##Scan, (const In &in, Out &out, Operation operation, Extra &...extra), \
                    pgpu_scan<is_inclusive>(in, out, (const Value *)nullptr, operation, extra...)) \
    template <class In, class Out, PGPU_DEV_IS_OPERATION, class... Extra>                         \
    PGPU_DEV_DEFINE(void, name##Scan, (const In &in, Out &out, const Value &initial, Operation operation, Extra &...extra), \
                    pgpu_scan<is_inclusive>(in, out, &initial, operation, extra...))
    PGPU_DEV_BLOCK_SCAN(Inclusive, true) PGPU_DEV_BLOCK_SCAN(Exclusive, false)
    template <class In, class Out, class... Extra> PGPU_DEV_DEFINE(void, InclusiveSum, (const In &in, Out &out, Extra &...extra),
                                                                   InclusiveScan(in, out, cub::Sum(), extra...))
    template <class In, class Out, class... Extra> PGPU_DEV_DEFINE(void, ExclusiveSum, (const In &in, Out &out, Extra &...extra),
                                                                   ExclusiveScan(in, out, Value{}, cub::Sum(), extra...))
};

/* Which of a block's items a thread has. */
template <int Threads, int Count, bool IsStriped> struct pgpu_arrangement {
    struct TempStorage { char pgpu_unused; };
    pgpu_arrangement() = default;
    PGPU_DEV_INLINE pgpu_arrangement(TempStorage &) {}
    static PGPU_DEV_DEFINE(int, pgpu_index, (int i),
                           IsStriped ? i * Threads + pgpu_dev::rank_in_block() : pgpu_dev::rank_in_block() * Count + i)
};

template <class Value, int Wide, int Count, BlockLoadAlgorithm How = BLOCK_LOAD_DIRECT, int High = 1, int Deep = 1, int = 0>
struct BlockLoad : pgpu_arrangement<Wide * High * Deep, Count, How == BLOCK_LOAD_STRIPED> {
    using pgpu_arrangement<Wide * High * Deep, Count, How == BLOCK_LOAD_STRIPED>::pgpu_arrangement;
    template <class From, class... Filler>
    PGPU_DEV_INLINE void Load(From from, Value (&items)[Count], int valid = Wide * High * Deep * Count, Filler... filler)
    {
        for (int i = 0; i < Count; i++)
            if (this->pgpu_index(i) < valid)
                items[i] = from[this->pgpu_index(i)];
            else
                ((items[i] = filler), ...);
    }
};

template <class Value, int Wide, int Count, BlockStoreAlgorithm How = BLOCK_STORE_DIRECT, int High = 1, int Deep = 1, int = 0>
struct BlockStore : pgpu_arrangement<Wide * High * Deep, Count, How == BLOCK_STORE_STRIPED> {
    using pgpu_arrangement<Wide * High * Deep, Count, How == BLOCK_STORE_STRIPED>::pgpu_arrangement;
    template <class To> PGPU_DEV_INLINE void Store(To to, Value (&items)[Count], int valid = Wide * High * Deep * Count)
    {
        for (int i = 0; i < Count; i++)
            if (this->pgpu_index(i) < valid)
                to[this->pgpu_index(i)] = items[i];
    }
};
} // namespace cub
/* clang-format on */
