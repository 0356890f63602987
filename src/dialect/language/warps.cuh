/* Barriers, shuffles and votes. */
#pragma GCC system_header

PGPU_DEV_INLINE int pgpu_dev_unanimous(pgpu_dev_votes votes)
{
    return votes.yes == votes.all;
}

#define __syncthreads() pgpu_dev_sync(__COUNTER__)
#define __syncthreads_count(...) (pgpu_dev_barrier(__COUNTER__, (__VA_ARGS__)).yes)
#define __syncthreads_or(...) (int(__syncthreads_count(__VA_ARGS__) > 0))
#define __syncthreads_and(...) pgpu_dev_unanimous(pgpu_dev_barrier(__COUNTER__, (__VA_ARGS__)))

/* The lanes of an operation: those in a mask, or all that have come here together. */
struct pgpu_dev_group {
    pgpu_dev_lanes masked, mask;

    PGPU_DEV_INLINE pgpu_dev_word call(int operation, pgpu_dev_word value, unsigned lane = 0) const
    {
        return masked ? pgpu_dev_warp(operation, mask, value, lane)
                      : pgpu_dev_converged(operation, value, lane);
    }
};
#define PGPU_DEV_HERE (pgpu_dev_group{false, 0})
#define PGPU_DEV_IN(mask) (pgpu_dev_group{true, (pgpu_dev_lanes)(mask)})

PGPU_DEV_INLINE unsigned pgpu_dev_lane()
{
    return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % warpSize;
}

/* The last argument gives the lane to read, from `own` and the `first` of its part of the warp. */
#define PGPU_DEV_SHUFFLE_FROM(name, ...)                                              \
    template <class T>                                                                \
    PGPU_DEV_INLINE T pgpu_dev_##name(pgpu_dev_group group, T value, unsigned n,      \
                                      unsigned width = warpSize)                      \
    {                                                                                 \
        if (width == 0 || width > warpSize || (width & (width - 1)))                  \
            pgpu_dev_trap("a shuffle's width is a power of 2, and at most warpSize"); \
        const unsigned own = pgpu_dev_lane(), first = own & -width;                   \
        return pgpu_dev_unpack<T>(                                                    \
            group.call(PGPU_DEV_SHUFFLE, pgpu_dev_pack(value), __VA_ARGS__));         \
    }
#ifdef __HIP__
#define PGPU_DEV_DISTANCE n
#else
#define PGPU_DEV_DISTANCE (n % warpSize)
#endif
PGPU_DEV_SHUFFLE_FROM(shfl, first + n % width)
PGPU_DEV_SHUFFLE_FROM(shfl_up, own - first >= PGPU_DEV_DISTANCE ? own - PGPU_DEV_DISTANCE : own)
PGPU_DEV_SHUFFLE_FROM(shfl_down,
                      PGPU_DEV_DISTANCE < first + width - own ? own + PGPU_DEV_DISTANCE : own)
PGPU_DEV_SHUFFLE_FROM(shfl_xor,
                      (own ^ PGPU_DEV_DISTANCE) < first + width ? own ^ PGPU_DEV_DISTANCE : own)

PGPU_DEV_INLINE pgpu_dev_lanes pgpu_dev_ballot(pgpu_dev_group group, int vote)
{
    return group.call(PGPU_DEV_BALLOT, vote != 0);
}

#define __shfl_sync(mask, ...) pgpu_dev_shfl(PGPU_DEV_IN(mask), __VA_ARGS__)
#define __shfl_up_sync(mask, ...) pgpu_dev_shfl_up(PGPU_DEV_IN(mask), __VA_ARGS__)
#define __shfl_down_sync(mask, ...) pgpu_dev_shfl_down(PGPU_DEV_IN(mask), __VA_ARGS__)
#define __shfl_xor_sync(mask, ...) pgpu_dev_shfl_xor(PGPU_DEV_IN(mask), __VA_ARGS__)
#define __ballot_sync(mask, ...) pgpu_dev_ballot(PGPU_DEV_IN(mask), __VA_ARGS__)
#define __any_sync(mask, ...) (int(__ballot_sync(mask, __VA_ARGS__) != 0))
#define __all_sync(mask, ...) (int(__ballot_sync(mask, !(__VA_ARGS__)) == 0))
#define __activemask() pgpu_dev_ballot(PGPU_DEV_HERE, 1)

#ifdef __HIP__
#define __shfl(...) pgpu_dev_shfl(PGPU_DEV_HERE, __VA_ARGS__)
#define __shfl_up(...) pgpu_dev_shfl_up(PGPU_DEV_HERE, __VA_ARGS__)
#define __shfl_down(...) pgpu_dev_shfl_down(PGPU_DEV_HERE, __VA_ARGS__)
#define __shfl_xor(...) pgpu_dev_shfl_xor(PGPU_DEV_HERE, __VA_ARGS__)
#define __ballot(...) pgpu_dev_ballot(PGPU_DEV_HERE, __VA_ARGS__)
#define __any(...) (int(__ballot(__VA_ARGS__) != 0))
#define __all(...) (int(__ballot(!(__VA_ARGS__)) == 0))
#define __builtin_amdgcn_wave_barrier() ((void)PGPU_DEV_HERE.call(PGPU_DEV_SYNC, 0))
#define __lane_id pgpu_dev_lane
#endif

PGPU_DEV_INLINE void __syncwarp(pgpu_dev_lanes mask = -1)
{
    PGPU_DEV_IN(mask).call(PGPU_DEV_SYNC, 0);
}

template <class T> PGPU_DEV_INLINE pgpu_dev_lanes __match_any_sync(pgpu_dev_lanes mask, T value)
{
    return PGPU_DEV_IN(mask).call(PGPU_DEV_MATCH, pgpu_dev_pack(value));
}

template <class T>
PGPU_DEV_INLINE pgpu_dev_lanes __match_all_sync(pgpu_dev_lanes mask, T value, int *same)
{
    const pgpu_dev_lanes present = __ballot_sync(mask, 1);
    *same = __match_any_sync(mask, value) == present;
    return *same ? mask : 0;
}

PGPU_DEV_INLINE int __uni_sync(pgpu_dev_lanes mask, int vote)
{
    const pgpu_dev_lanes present = __ballot_sync(mask, 1);
    return __match_any_sync(mask, vote != 0) == present;
}

/* The last argument folds `next` into `total`. */
#define PGPU_DEV_REDUCE(T, name, ...)                                       \
    PGPU_DEV_INLINE T __reduce_##name##_sync(pgpu_dev_lanes mask, T value)  \
    {                                                                       \
        pgpu_dev_lanes rest = __ballot_sync(mask, 1);                       \
        T total = __shfl_sync(mask, value, __builtin_ctzll(rest));          \
        while (rest &= rest - 1) {                                          \
            const T next = __shfl_sync(mask, value, __builtin_ctzll(rest)); \
            total = __VA_ARGS__;                                            \
        }                                                                   \
        return total;                                                       \
    }
/* clang-format off */
PGPU_DEV_REDUCE(int, add, total + next) PGPU_DEV_REDUCE(unsigned, add, total + next)
PGPU_DEV_REDUCE(int, min, min(total, next)) PGPU_DEV_REDUCE(unsigned, min, min(total, next))
PGPU_DEV_REDUCE(int, max, max(total, next)) PGPU_DEV_REDUCE(unsigned, max, max(total, next))
PGPU_DEV_REDUCE(unsigned, and, total & next) PGPU_DEV_REDUCE(unsigned, or, total | next)
PGPU_DEV_REDUCE(unsigned, xor, total ^ next)
    /* clang-format on */
