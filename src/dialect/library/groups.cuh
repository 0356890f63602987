/* <cooperative_groups.h>: blocks, tiles, coalesced groups, clusters and the grid. */
#pragma once
#pragma GCC system_header

namespace pgpu_dev
{
/* Gives a value of any type from another thread, a word at a time. */
template <class Value, class Fetch> PGPU_DEV_INLINE Value exchange(const Value &value, Fetch fetch)
{
    struct words {
        pgpu_dev_word each[(sizeof(Value) + 7) / 8];
    } all = {};
    Value result = value;
    __builtin_memcpy(&all, (const void *)&value, sizeof value);
    for (pgpu_dev_word &word : all.each)
        word = fetch(word);
    __builtin_memcpy((void *)&result, &all, sizeof value);
    return result;
}

template <class Value>
PGPU_DEV_INLINE Value from_lane(pgpu_dev_lanes mask, const Value &value, unsigned lane)
{
    return exchange(
        value, [=](pgpu_dev_word word) __attribute__((always_inline)) {
            return pgpu_dev_warp(PGPU_DEV_SHUFFLE, mask, word, lane);
        });
}

PGPU_DEV_INLINE unsigned rank_in_block()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

PGPU_DEV_INLINE pgpu_dev_word volume(dim3 size)
{
    return (pgpu_dev_word)size.x * size.y * size.z;
}

PGPU_DEV_INLINE pgpu_dev_word rank_of(dim3 index, dim3 size)
{
    return ((pgpu_dev_word)index.z * size.y + index.y) * size.x + index.x;
}

/* The lanes of the calling thread's part of its warp. */
PGPU_DEV_INLINE pgpu_dev_lanes lanes_around(unsigned size)
{
    return pgpu_dev_lanes(-1) >> (warpSize - size) << pgpu_dev_lane() / size * size;
}

/* The lane that is the rank-th of a mask. */
PGPU_DEV_INLINE unsigned lane_of(pgpu_dev_lanes mask, unsigned rank)
{
    const unsigned first = __builtin_ctzll(mask);
    if (((mask >> first) & ((mask >> first) + 1)) == 0)
        return first + rank;
    for (; rank > 0; rank--)
        mask &= mask - 1;
    return __builtin_ctzll(mask);
}
} // namespace pgpu_dev

/* clang-format off */
#define PGPU_DEV_STATIC(...) static PGPU_DEV_DEFINE(__VA_ARGS__)
#define PGPU_DEV_EACH_AXIS(a, op, b) dim3(a.x op b.x, a.y op b.y, a.z op b.z)
/* An arrival does nothing, and the wait is a whole barrier. */
#define PGPU_DEV_SPLIT_BARRIER                                                                    \
    struct arrival_token {};                                                                      \
    PGPU_DEV_STATIC(arrival_token, barrier_arrive, (), {})                                        \
    PGPU_DEV_STATIC(void, barrier_wait, (arrival_token = {}), sync())

namespace cooperative_groups
{
/* Any group. One within a warp has `lanes`; a tile of several warps has only a size. */
class thread_group
{
  public:
    enum pgpu_kind { PGPU_LANES, PGPU_TEAM, PGPU_BLOCK, PGPU_CLUSTER, PGPU_GRID } pgpu_of;
    pgpu_dev_word pgpu_size, pgpu_rank;
    pgpu_dev_lanes pgpu_lanes;

    PGPU_DEV_INLINE thread_group(pgpu_kind kind, pgpu_dev_word size, pgpu_dev_word rank,
                                 pgpu_dev_lanes lanes = 0)
        : pgpu_of(kind), pgpu_size(size), pgpu_rank(rank), pgpu_lanes(lanes) {}
    PGPU_DEV_DEFINE(pgpu_dev_word, size, () const, pgpu_size)
    PGPU_DEV_DEFINE(pgpu_dev_word, num_threads, () const, pgpu_size)
    PGPU_DEV_DEFINE(pgpu_dev_word, thread_rank, () const, pgpu_rank)
    PGPU_DEV_INLINE void sync() const
    {
        if (pgpu_of == PGPU_LANES)
            __syncwarp(pgpu_lanes);
        else if (pgpu_of == PGPU_TEAM)
            pgpu_dev_team(pgpu_size, 0, 0);
        else if (pgpu_of == PGPU_BLOCK)
            pgpu_dev_sync(PGPU_DEV_ANY_SITE);
        else
            pgpu_dev_meet(pgpu_of == PGPU_GRID ? PGPU_DEV_GRID : PGPU_DEV_CLUSTER);
    }
};

class thread_block : public thread_group
{
  public:
    PGPU_DEV_INLINE thread_block() : thread_group(PGPU_BLOCK, size(), thread_rank()) {}
    PGPU_DEV_STATIC(void, sync, (), pgpu_dev_sync(PGPU_DEV_ANY_SITE))
    PGPU_DEV_SPLIT_BARRIER
    PGPU_DEV_STATIC(unsigned, size, (), pgpu_dev::volume(blockDim))
    PGPU_DEV_STATIC(unsigned, num_threads, (), size())
    PGPU_DEV_STATIC(unsigned, thread_rank, (), pgpu_dev::rank_in_block())
    PGPU_DEV_STATIC(dim3, group_index, (), blockIdx)
    PGPU_DEV_STATIC(dim3, thread_index, (), threadIdx)
    PGPU_DEV_STATIC(dim3, dim_threads, (), blockDim)
    PGPU_DEV_STATIC(dim3, group_dim, (), blockDim)
};

/* The blocks that are `dim_blocks()` in size and lie around this one. */
#define PGPU_DEV_GROUP_OF_BLOCKS(Count, scope, extent)                                            \
    PGPU_DEV_STATIC(void, sync, (), pgpu_dev_meet(scope))                                         \
    PGPU_DEV_SPLIT_BARRIER                                                                        \
    PGPU_DEV_STATIC(dim3, dim_blocks, (), extent)                                                 \
    PGPU_DEV_STATIC(dim3, block_index, (), PGPU_DEV_EACH_AXIS(blockIdx, %, extent))               \
    PGPU_DEV_STATIC(dim3, dim_threads, (), PGPU_DEV_EACH_AXIS(blockDim, *, extent))               \
    PGPU_DEV_STATIC(dim3, thread_index, (),                                                       \
                    PGPU_DEV_EACH_AXIS(PGPU_DEV_EACH_AXIS(block_index(), *, blockDim), +, threadIdx)) \
    PGPU_DEV_STATIC(Count, num_blocks, (), pgpu_dev::volume(extent))                              \
    PGPU_DEV_STATIC(Count, block_rank, (), pgpu_dev::rank_of(block_index(), extent))              \
    PGPU_DEV_STATIC(Count, num_threads, (), num_blocks() * thread_block::size())                  \
    PGPU_DEV_STATIC(Count, size, (), num_threads())                                               \
    PGPU_DEV_STATIC(Count, thread_rank, (),                                                       \
                    block_rank() * thread_block::size() + thread_block::thread_rank())

class cluster_group : public thread_group
{
  public:
    PGPU_DEV_INLINE cluster_group() : thread_group(PGPU_CLUSTER, size(), thread_rank()) {}
    PGPU_DEV_GROUP_OF_BLOCKS(unsigned, PGPU_DEV_CLUSTER, pgpu_dev_cluster_size)
    PGPU_DEV_STATIC(unsigned, query_shared_rank, (const void *address), pgpu_dev_shared_rank(address))
    template <class Value> PGPU_DEV_STATIC(Value *, map_shared_rank, (Value *address, int rank),
                                           (Value *)pgpu_dev_map_shared((const void *)address, rank))
};

class grid_group : public thread_group
{
  public:
    PGPU_DEV_INLINE grid_group() : thread_group(PGPU_GRID, size(), thread_rank()) {}
    PGPU_DEV_GROUP_OF_BLOCKS(pgpu_dev_word, PGPU_DEV_GRID, gridDim)
    PGPU_DEV_STATIC(bool, is_valid, (), pgpu_dev_is_cooperative)
    PGPU_DEV_STATIC(dim3, group_dim, (), gridDim)
    PGPU_DEV_STATIC(dim3, dim_clusters, (), PGPU_DEV_EACH_AXIS(gridDim, /, pgpu_dev_cluster_size))
    PGPU_DEV_STATIC(dim3, cluster_index, (), PGPU_DEV_EACH_AXIS(blockIdx, /, pgpu_dev_cluster_size))
    PGPU_DEV_STATIC(pgpu_dev_word, num_clusters, (), pgpu_dev::volume(dim_clusters()))
    PGPU_DEV_STATIC(pgpu_dev_word, cluster_rank, (), pgpu_dev::rank_of(cluster_index(), dim_clusters()))
};

/* What tiles and coalesced groups share: a part of a parent group, whose threads exchange values. */
class pgpu_part : public thread_group
{
    unsigned pgpu_index, pgpu_count;

    /* Packs the bits of the group's lanes, so that they go by rank. */
    PGPU_DEV_INLINE pgpu_dev_lanes pgpu_by_rank(pgpu_dev_lanes bits) const
    {
        pgpu_dev_lanes packed = 0;
        for (pgpu_dev_lanes rest = pgpu_lanes, bit = 1; rest; rest &= rest - 1, bit *= 2)
            packed |= bits & rest & -rest ? bit : 0;
        return packed;
    }

  public:
    PGPU_DEV_INLINE pgpu_part(thread_group group, unsigned index, unsigned count)
        : thread_group(group), pgpu_index(index), pgpu_count(count) {}
    PGPU_DEV_DEFINE(unsigned, size, () const, pgpu_size)
    PGPU_DEV_DEFINE(unsigned, num_threads, () const, pgpu_size)
    PGPU_DEV_DEFINE(unsigned, thread_rank, () const, pgpu_rank)
    PGPU_DEV_DEFINE(unsigned, meta_group_rank, () const, pgpu_index)
    PGPU_DEV_DEFINE(unsigned, meta_group_size, () const, pgpu_count)

    template <class Value> PGPU_DEV_INLINE Value shfl(Value value, unsigned rank) const
    {
        const unsigned count = size();
        if (pgpu_of == PGPU_LANES)
            return pgpu_dev::from_lane(pgpu_lanes, value, pgpu_dev::lane_of(pgpu_lanes, rank % count));
        return pgpu_dev::exchange(value, [=](pgpu_dev_word word) __attribute__((always_inline)) {
            return pgpu_dev_team(count, word, rank);
        });
    }
    template <class Value> PGPU_DEV_DEFINE(Value, shfl_up, (Value value, unsigned by) const,
                                           shfl(value, by <= pgpu_rank ? pgpu_rank - by : pgpu_rank))
    template <class Value> PGPU_DEV_DEFINE(Value, shfl_down, (Value value, unsigned by) const,
                                           shfl(value, pgpu_rank + by < pgpu_size ? pgpu_rank + by : pgpu_rank))
    template <class Value> PGPU_DEV_DEFINE(Value, shfl_xor, (Value value, unsigned bits) const,
                                           shfl(value, (pgpu_rank ^ bits) < pgpu_size ? pgpu_rank ^ bits : pgpu_rank))

    PGPU_DEV_INLINE int any(int vote) const
    {
        if (pgpu_of == PGPU_LANES)
            return __any_sync(pgpu_lanes, vote);
        for (unsigned bits = 1; bits < size(); bits *= 2)
            vote |= shfl_xor(vote, bits);
        return vote != 0;
    }
    PGPU_DEV_DEFINE(int, all, (int vote) const, !any(!vote))
    PGPU_DEV_DEFINE(pgpu_dev_lanes, ballot, (int vote) const, pgpu_by_rank(__ballot_sync(pgpu_lanes, vote)))
    template <class Value> PGPU_DEV_DEFINE(pgpu_dev_lanes, match_any, (Value value) const,
                                           pgpu_by_rank(__match_any_sync(pgpu_lanes, value)))
    template <class Value> PGPU_DEV_DEFINE(pgpu_dev_lanes, match_all, (Value value, int &same) const,
                                           pgpu_by_rank(__match_all_sync(pgpu_lanes, value, &same)))
};

PGPU_DEV_DEFINE(thread_group, pgpu_group_of, (pgpu_dev_lanes lanes),
                thread_group(thread_group::PGPU_LANES, __popcll(lanes),
                             __popcll(lanes & ((pgpu_dev_lanes(1) << pgpu_dev_lane()) - 1)), lanes))

class coalesced_group : public pgpu_part
{
  public:
    PGPU_DEV_INLINE coalesced_group(pgpu_dev_lanes lanes, unsigned index, unsigned count)
        : pgpu_part(pgpu_group_of(lanes), index, count) {}
};

template <unsigned Size, class Parent = void> class thread_block_tile : public pgpu_part
{
    static_assert(Size > 0 && Size <= 1024 && (Size & (Size - 1)) == 0, "a tile's size is a power of 2");

  public:
    PGPU_DEV_INLINE thread_block_tile(unsigned index, unsigned count)
        : pgpu_part(thread_group(Size > warpSize ? PGPU_TEAM : PGPU_LANES, Size, thread_rank(),
                                 pgpu_dev::lanes_around(Size > warpSize ? warpSize : Size)),
                    index, count) {}
    template <class Other> PGPU_DEV_INLINE thread_block_tile(const thread_block_tile<Size, Other> &other)
        : pgpu_part(other) {}
    static constexpr unsigned size() { return Size; }
    static constexpr unsigned num_threads() { return Size; }
    PGPU_DEV_STATIC(unsigned, thread_rank, (), pgpu_dev::rank_in_block() % Size)
};

template <unsigned Threads = 1024> struct block_tile_memory {};

PGPU_DEV_DEFINE(thread_block, this_thread_block, (), {})
template <unsigned Threads>
PGPU_DEV_DEFINE(thread_block, this_thread_block, (block_tile_memory<Threads> &), {})
PGPU_DEV_DEFINE(cluster_group, this_cluster, (), {})
PGPU_DEV_DEFINE(grid_group, this_grid, (), {})
PGPU_DEV_DEFINE(thread_block_tile<1>, this_thread, (), {pgpu_dev::rank_in_block(), thread_block::size()})
/* This is a template so that a source which does not call it has no lanes to trace. */
template <class = void> PGPU_DEV_DEFINE(coalesced_group, coalesced_threads, (), {__activemask(), 0, 1})

template <unsigned Size, class Parent>
PGPU_DEV_INLINE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent)
{
    return {unsigned(parent.thread_rank() / Size), unsigned((parent.size() + Size - 1) / Size)};
}

PGPU_DEV_INLINE coalesced_group tiled_partition(const thread_group &parent, unsigned size)
{
    if (size == 0 || size > warpSize || (size & (size - 1)))
        pgpu_dev_trap("a tile's size is a power of 2, and at most warpSize");
    const unsigned index = parent.thread_rank() / size;
    const unsigned count = min(size, unsigned(parent.size() - index * size));
    pgpu_dev_lanes lanes = 0;
    for (unsigned i = 0; i < count; i++)
        lanes |= pgpu_dev_lanes(1) << (parent.pgpu_of == thread_group::PGPU_LANES
                                           ? pgpu_dev::lane_of(parent.pgpu_lanes, index * size + i)
                                           : pgpu_dev_lane() / size * size + i);
    return {lanes, index, unsigned((parent.size() + size - 1) / size)};
}

template <class Label> PGPU_DEV_INLINE coalesced_group labeled_partition(const pgpu_part &parent, Label label)
{
    const pgpu_dev_lanes lanes = __match_any_sync(parent.pgpu_lanes, label);
    const unsigned leader = __builtin_ctzll(lanes);
    const pgpu_dev_lanes leaders = __ballot_sync(parent.pgpu_lanes, leader == pgpu_dev_lane());
    return {lanes, unsigned(__popcll(leaders & ((pgpu_dev_lanes(1) << leader) - 1))),
            unsigned(__popcll(leaders))};
}

PGPU_DEV_INLINE coalesced_group binary_partition(const pgpu_part &parent, bool side)
{
    const pgpu_dev_lanes lanes = __match_any_sync(parent.pgpu_lanes, (int)side);
    return lanes == parent.pgpu_lanes ? coalesced_group(lanes, 0, 1) : coalesced_group(lanes, side, 2);
}

template <class Group> PGPU_DEV_DEFINE(void, sync, (const Group &group), group.sync())
template <class Group> PGPU_DEV_DEFINE(auto, thread_rank, (const Group &group), group.thread_rank())
template <class Group> PGPU_DEV_DEFINE(auto, group_size, (const Group &group), group.size())

template <class Group, class Function, class... Arguments>
PGPU_DEV_INLINE void invoke_one(const Group &group, Function &&function, Arguments &&...arguments)
{
    if (group.thread_rank() == 0)
        function(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
PGPU_DEV_INLINE auto invoke_one_broadcast(const Group &group, Function &&function, Arguments &&...arguments)
{
    decltype(function(static_cast<Arguments &&>(arguments)...)) result{};
    if (group.thread_rank() == 0)
        result = function(static_cast<Arguments &&>(arguments)...);
    return group.shfl(result, 0);
}
} // namespace cooperative_groups
/* clang-format on */
