/* Atomics and fences. */
#pragma GCC system_header

template <size_t Size> struct pgpu_sim_unsigned;
#define PGPU_SIM_UNSIGNED(T)                          \
    template <> struct pgpu_sim_unsigned<sizeof(T)> { \
        typedef T type;                               \
    };
PGPU_SIM_UNSIGNED(unsigned char)
PGPU_SIM_UNSIGNED(unsigned short)
PGPU_SIM_UNSIGNED(unsigned)
PGPU_SIM_UNSIGNED(pgpu_sim_word)

template <class T> PGPU_SIM_INLINE pgpu_sim_word pgpu_sim_pack(T value)
{
    return __builtin_bit_cast(typename pgpu_sim_unsigned<sizeof(T)>::type, value);
}

template <class T> PGPU_SIM_INLINE T pgpu_sim_unpack(pgpu_sim_word word)
{
    return __builtin_bit_cast(T, (typename pgpu_sim_unsigned<sizeof(T)>::type)word);
}

/* Gives a word's old value. The last argument gives the new one from `old`. */
#define PGPU_SIM_UPDATE(T, address, kind, ...)                                           \
    ({                                                                                   \
        const pgpu_sim_word bits = pgpu_sim_atomic_load(address, sizeof(T), kind);       \
        const T old = pgpu_sim_unpack<T>(bits);                                          \
        pgpu_sim_atomic_store(address, sizeof(T), pgpu_sim_pack<T>(__VA_ARGS__));        \
        pgpu_sim_unpack<T>(pgpu_sim_observe(bits, (pgpu_sim_word)(address), sizeof(T))); \
    })

template <class T> PGPU_SIM_INLINE T pgpu_sim_get(const volatile T *address)
{
    const pgpu_sim_word found = pgpu_sim_atomic_load(address, sizeof(T), PGPU_SIM_GET);
    return pgpu_sim_unpack<T>(pgpu_sim_observe(found, (pgpu_sim_word)address, 0));
}

#define PGPU_SIM_SCOPED(T, name, kind, parameters, ...)                   \
    PGPU_SIM_INLINE T name(T *address, PGPU_SIM_OPEN parameters)          \
    {                                                                     \
        return PGPU_SIM_UPDATE(T, address, PGPU_SIM_##kind, __VA_ARGS__); \
    }
#define PGPU_SIM_ATOMIC(T, name, ...)                     \
    PGPU_SIM_SCOPED(T, atomic##name, __VA_ARGS__)         \
    PGPU_SIM_SCOPED(T, atomic##name##_block, __VA_ARGS__) \
    PGPU_SIM_SCOPED(T, atomic##name##_system, __VA_ARGS__)

/* clang-format off */
#define PGPU_SIM_ORDERED_ATOMICS(T)                                                               \
    PGPU_SIM_ATOMIC(T, Min, TEST, (T value), min(old, value))                                     \
    PGPU_SIM_ATOMIC(T, Max, TEST, (T value), max(old, value))
#define PGPU_SIM_INTEGER_ATOMICS(T)                                                               \
    PGPU_SIM_ORDERED_ATOMICS(T)                                                                   \
    PGPU_SIM_ATOMIC(T, Add, COUNT, (T value), old + value)                                        \
    PGPU_SIM_ATOMIC(T, Sub, COUNT, (T value), old - value)                                        \
    PGPU_SIM_ATOMIC(T, And, TEST, (T value), old & value)                                         \
    PGPU_SIM_ATOMIC(T, Or, TEST, (T value), old | value)                                          \
    PGPU_SIM_ATOMIC(T, Xor, COUNT, (T value), old ^ value)                                        \
    PGPU_SIM_ATOMIC(T, Exch, EXCHANGE, (T value), value)                                          \
    PGPU_SIM_ATOMIC(T, CAS, SWAP, (T expected, T value), old == expected ? value : old)
PGPU_SIM_INTEGER_ATOMICS(int)
PGPU_SIM_INTEGER_ATOMICS(unsigned)
PGPU_SIM_INTEGER_ATOMICS(pgpu_sim_word)
PGPU_SIM_ORDERED_ATOMICS(long long)
PGPU_SIM_ATOMIC(unsigned short, CAS, SWAP, (unsigned short expected, unsigned short value),
                old == expected ? value : old)
PGPU_SIM_ATOMIC(unsigned, Inc, COUNT, (unsigned most), old >= most ? 0 : old + 1)
PGPU_SIM_ATOMIC(unsigned, Dec, COUNT, (unsigned most), old == 0 || old > most ? most : old - 1)
PGPU_SIM_ATOMIC(float, Add, COUNT, (float value), old + value)
PGPU_SIM_ATOMIC(float, Exch, EXCHANGE, (float value), value)
PGPU_SIM_ATOMIC(double, Add, COUNT, (double value), old + value)
PGPU_SIM_DEFINE(float2, atomicAdd, (float2 *to, float2 v),
                float2{atomicAdd(&to->x, v.x), atomicAdd(&to->y, v.y)})
PGPU_SIM_DEFINE(float4, atomicAdd, (float4 *to, float4 v),
                float4{atomicAdd(&to->x, v.x), atomicAdd(&to->y, v.y), atomicAdd(&to->z, v.z),
                       atomicAdd(&to->w, v.w)})
#ifdef __HIP__
PGPU_SIM_ORDERED_ATOMICS(float)
PGPU_SIM_ORDERED_ATOMICS(double)
#endif

PGPU_SIM_DEFINE(void, __threadfence_block, (), pgpu_sim_fence(0))
PGPU_SIM_DEFINE(void, __threadfence, (), pgpu_sim_fence(1))
PGPU_SIM_DEFINE(void, __threadfence_system, (), pgpu_sim_fence(1))
PGPU_SIM_DEFINE(void, __nanosleep, (unsigned), pgpu_sim_yield())
/* clang-format on */
