/* Barriers, shuffles and votes. */
#pragma GCC system_header

PGPU_SIM_INLINE int pgpu_sim_unanimous(pgpu_sim_votes votes)
{
    return votes.yes == votes.all;
}

#define __syncthreads() ((void)pgpu_sim_barrier(__COUNTER__, 0))
#define __syncthreads_count(...) (pgpu_sim_barrier(__COUNTER__, (__VA_ARGS__)).yes)
#define __syncthreads_or(...) (int(__syncthreads_count(__VA_ARGS__) > 0))
#define __syncthreads_and(...) pgpu_sim_unanimous(pgpu_sim_barrier(__COUNTER__, (__VA_ARGS__)))

/* The lanes of an operation: those in a mask, or all that have come here together. */
struct pgpu_sim_group {
    bool masked;
    pgpu_sim_lanes mask;

    PGPU_SIM_INLINE pgpu_sim_word call(int operation, pgpu_sim_word value, unsigned lane = 0) const
    {
        return masked ? pgpu_sim_warp(operation, mask, value, lane)
                      : pgpu_sim_converged(operation, value, lane);
    }
};
#define PGPU_SIM_HERE (pgpu_sim_group{false, 0})
#define PGPU_SIM_IN(mask) (pgpu_sim_group{true, (pgpu_sim_lanes)(mask)})

PGPU_SIM_INLINE unsigned pgpu_sim_lane()
{
    return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % warpSize;
}

/* The last argument gives the lane to read, from `own` and the `first` of its part of the warp. */
#define PGPU_SIM_SHUFFLE_FROM(name, ...)                                              \
    template <class T>                                                                \
    PGPU_SIM_INLINE T pgpu_sim_##name(pgpu_sim_group group, T value, unsigned n,      \
                                      unsigned width = warpSize)                      \
    {                                                                                 \
        if (width == 0 || width > warpSize || (width & (width - 1)))                  \
            pgpu_sim_trap("a shuffle's width is a power of 2, and at most warpSize"); \
        const unsigned own = pgpu_sim_lane(), first = own & -width;                   \
        return pgpu_sim_unpack<T>(                                                    \
            group.call(PGPU_SIM_SHUFFLE, pgpu_sim_pack(value), __VA_ARGS__));         \
    }
#ifdef __HIP__
#define PGPU_SIM_DISTANCE n
#else
#define PGPU_SIM_DISTANCE (n % warpSize)
#endif
PGPU_SIM_SHUFFLE_FROM(shfl, first + n % width)
PGPU_SIM_SHUFFLE_FROM(shfl_up, own - first >= PGPU_SIM_DISTANCE ? own - PGPU_SIM_DISTANCE : own)
PGPU_SIM_SHUFFLE_FROM(shfl_down,
                      PGPU_SIM_DISTANCE < first + width - own ? own + PGPU_SIM_DISTANCE : own)
PGPU_SIM_SHUFFLE_FROM(shfl_xor,
                      (own ^ PGPU_SIM_DISTANCE) < first + width ? own ^ PGPU_SIM_DISTANCE : own)

PGPU_SIM_INLINE pgpu_sim_lanes pgpu_sim_ballot(pgpu_sim_group group, int vote)
{
    return group.call(PGPU_SIM_BALLOT, vote != 0);
}

#define __shfl_sync(mask, ...) pgpu_sim_shfl(PGPU_SIM_IN(mask), __VA_ARGS__)
#define __shfl_up_sync(mask, ...) pgpu_sim_shfl_up(PGPU_SIM_IN(mask), __VA_ARGS__)
#define __shfl_down_sync(mask, ...) pgpu_sim_shfl_down(PGPU_SIM_IN(mask), __VA_ARGS__)
#define __shfl_xor_sync(mask, ...) pgpu_sim_shfl_xor(PGPU_SIM_IN(mask), __VA_ARGS__)
#define __ballot_sync(mask, ...) pgpu_sim_ballot(PGPU_SIM_IN(mask), __VA_ARGS__)
#define __any_sync(mask, ...) (int(__ballot_sync(mask, __VA_ARGS__) != 0))
#define __all_sync(mask, ...) (int(__ballot_sync(mask, !(__VA_ARGS__)) == 0))
#define __activemask() pgpu_sim_ballot(PGPU_SIM_HERE, 1)

#ifdef __HIP__
#define __shfl(...) pgpu_sim_shfl(PGPU_SIM_HERE, __VA_ARGS__)
#define __shfl_up(...) pgpu_sim_shfl_up(PGPU_SIM_HERE, __VA_ARGS__)
#define __shfl_down(...) pgpu_sim_shfl_down(PGPU_SIM_HERE, __VA_ARGS__)
#define __shfl_xor(...) pgpu_sim_shfl_xor(PGPU_SIM_HERE, __VA_ARGS__)
#define __ballot(...) pgpu_sim_ballot(PGPU_SIM_HERE, __VA_ARGS__)
#define __any(...) (int(__ballot(__VA_ARGS__) != 0))
#define __all(...) (int(__ballot(!(__VA_ARGS__)) == 0))
#define __builtin_amdgcn_wave_barrier() ((void)PGPU_SIM_HERE.call(PGPU_SIM_SYNC, 0))
#define __lane_id pgpu_sim_lane
#endif

PGPU_SIM_INLINE void __syncwarp(pgpu_sim_lanes mask = -1)
{
    PGPU_SIM_IN(mask).call(PGPU_SIM_SYNC, 0);
}

template <class T> PGPU_SIM_INLINE pgpu_sim_lanes __match_any_sync(pgpu_sim_lanes mask, T value)
{
    return PGPU_SIM_IN(mask).call(PGPU_SIM_MATCH, pgpu_sim_pack(value));
}

template <class T>
PGPU_SIM_INLINE pgpu_sim_lanes __match_all_sync(pgpu_sim_lanes mask, T value, int *same)
{
    const pgpu_sim_lanes present = __ballot_sync(mask, 1);
    *same = __match_any_sync(mask, value) == present;
    return *same ? mask : 0;
}

PGPU_SIM_INLINE int __uni_sync(pgpu_sim_lanes mask, int vote)
{
    const pgpu_sim_lanes present = __ballot_sync(mask, 1);
    return __match_any_sync(mask, vote != 0) == present;
}

/* The last argument folds `next` into `total`. */
#define PGPU_SIM_REDUCE(T, name, ...)                                       \
    PGPU_SIM_INLINE T __reduce_##name##_sync(pgpu_sim_lanes mask, T value)  \
    {                                                                       \
        pgpu_sim_lanes rest = __ballot_sync(mask, 1);                       \
        T total = __shfl_sync(mask, value, __builtin_ctzll(rest));          \
        while (rest &= rest - 1) {                                          \
            const T next = __shfl_sync(mask, value, __builtin_ctzll(rest)); \
            total = __VA_ARGS__;                                            \
        }                                                                   \
        return total;                                                       \
    }
/* clang-format off */
PGPU_SIM_REDUCE(int, add, total + next) PGPU_SIM_REDUCE(unsigned, add, total + next)
PGPU_SIM_REDUCE(int, min, min(total, next)) PGPU_SIM_REDUCE(unsigned, min, min(total, next))
PGPU_SIM_REDUCE(int, max, max(total, next)) PGPU_SIM_REDUCE(unsigned, max, max(total, next))
PGPU_SIM_REDUCE(unsigned, and, total & next) PGPU_SIM_REDUCE(unsigned, or, total | next)
PGPU_SIM_REDUCE(unsigned, xor, total ^ next)
    /* clang-format on */
