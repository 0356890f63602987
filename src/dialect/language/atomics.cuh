/* Atomics and fences. */
#pragma GCC system_header

/* The last argument gives the new value from `old`. `operation` names it, for a device that has an
 * instruction for it. */
#define PGPU_DEV_SCOPED(T, name, operation, kind, parameters, ...)                    \
    PGPU_DEV_INLINE T name(T *address, PGPU_DEV_OPEN parameters)                      \
    {                                                                                 \
        return PGPU_DEV_COMBINE(T, address, PGPU_DEV_##kind, operation, __VA_ARGS__); \
    }
#define PGPU_DEV_ATOMIC(T, name, ...)                           \
    PGPU_DEV_SCOPED(T, atomic##name, name, __VA_ARGS__)         \
    PGPU_DEV_SCOPED(T, atomic##name##_block, name, __VA_ARGS__) \
    PGPU_DEV_SCOPED(T, atomic##name##_system, name, __VA_ARGS__)

/* clang-format off */
#define PGPU_DEV_ORDERED_ATOMICS(T)                                                               \
    PGPU_DEV_ATOMIC(T, Min, TEST, (T value), min(old, value))                                     \
    PGPU_DEV_ATOMIC(T, Max, TEST, (T value), max(old, value))
#define PGPU_DEV_INTEGER_ATOMICS(T)                                                               \
    PGPU_DEV_ORDERED_ATOMICS(T)                                                                   \
    PGPU_DEV_ATOMIC(T, Add, COUNT, (T value), old + value)                                        \
    PGPU_DEV_ATOMIC(T, Sub, COUNT, (T value), old - value)                                        \
    PGPU_DEV_ATOMIC(T, And, TEST, (T value), old & value)                                         \
    PGPU_DEV_ATOMIC(T, Or, TEST, (T value), old | value)                                          \
    PGPU_DEV_ATOMIC(T, Xor, COUNT, (T value), old ^ value)                                        \
    PGPU_DEV_ATOMIC(T, Exch, EXCHANGE, (T value), value)                                          \
    PGPU_DEV_ATOMIC(T, CAS, SWAP, (T expected, T value), old == expected ? value : old)
PGPU_DEV_INTEGER_ATOMICS(int)
PGPU_DEV_INTEGER_ATOMICS(unsigned)
PGPU_DEV_INTEGER_ATOMICS(pgpu_dev_word)
PGPU_DEV_ORDERED_ATOMICS(long long)
PGPU_DEV_ATOMIC(unsigned short, CAS, SWAP, (unsigned short expected, unsigned short value),
                old == expected ? value : old)
PGPU_DEV_ATOMIC(unsigned, Inc, COUNT, (unsigned value), old >= value ? 0 : old + 1)
PGPU_DEV_ATOMIC(unsigned, Dec, COUNT, (unsigned value), old == 0 || old > value ? value : old - 1)
PGPU_DEV_ATOMIC(float, Add, COUNT, (float value), old + value)
PGPU_DEV_ATOMIC(float, Exch, EXCHANGE, (float value), value)
PGPU_DEV_ATOMIC(double, Add, COUNT, (double value), old + value)
PGPU_DEV_DEFINE(float2, atomicAdd, (float2 *to, float2 v),
                float2{atomicAdd(&to->x, v.x), atomicAdd(&to->y, v.y)})
PGPU_DEV_DEFINE(float4, atomicAdd, (float4 *to, float4 v),
                float4{atomicAdd(&to->x, v.x), atomicAdd(&to->y, v.y), atomicAdd(&to->z, v.z),
                       atomicAdd(&to->w, v.w)})
#ifdef __HIP__
PGPU_DEV_ORDERED_ATOMICS(float)
PGPU_DEV_ORDERED_ATOMICS(double)
#endif

PGPU_DEV_DEFINE(void, __threadfence_block, (), pgpu_dev_fence(0))
PGPU_DEV_DEFINE(void, __threadfence, (), pgpu_dev_fence(1))
PGPU_DEV_DEFINE(void, __threadfence_system, (), pgpu_dev_fence(1))
PGPU_DEV_DEFINE(void, __nanosleep, (unsigned), pgpu_dev_yield())
/* clang-format on */
