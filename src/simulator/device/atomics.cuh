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

/* Whether the name goes on from "atomic" with CAS or Exch, of which locks and loops are built. */
#define pgpu_sim_swaps(name) (name[6] == 'C' || name[6] == 'E')

/* The last argument gives the new value from `old`. */
#define PGPU_SIM_SCOPED(T, name, parameters, ...)                                                \
    PGPU_SIM_INLINE T name(T *address, PGPU_SIM_OPEN parameters)                                 \
    {                                                                                            \
        const T old =                                                                            \
            pgpu_sim_unpack<T>(pgpu_sim_atomic_load(address, sizeof(T), pgpu_sim_swaps(#name))); \
        pgpu_sim_atomic_store(address, sizeof(T), pgpu_sim_pack<T>(__VA_ARGS__));                \
        return old;                                                                              \
    }
#define PGPU_SIM_ATOMIC(T, name, ...)                     \
    PGPU_SIM_SCOPED(T, atomic##name, __VA_ARGS__)         \
    PGPU_SIM_SCOPED(T, atomic##name##_block, __VA_ARGS__) \
    PGPU_SIM_SCOPED(T, atomic##name##_system, __VA_ARGS__)

/* clang-format off */
#define PGPU_SIM_ORDERED_ATOMICS(T)                                                               \
    PGPU_SIM_ATOMIC(T, Min, (T value), min(old, value))                                           \
    PGPU_SIM_ATOMIC(T, Max, (T value), max(old, value))
#define PGPU_SIM_INTEGER_ATOMICS(T)                                                               \
    PGPU_SIM_ORDERED_ATOMICS(T)                                                                   \
    PGPU_SIM_ATOMIC(T, Add, (T value), old + value)                                               \
    PGPU_SIM_ATOMIC(T, Sub, (T value), old - value)                                               \
    PGPU_SIM_ATOMIC(T, And, (T value), old & value)                                               \
    PGPU_SIM_ATOMIC(T, Or, (T value), old | value)                                                \
    PGPU_SIM_ATOMIC(T, Xor, (T value), old ^ value)                                               \
    PGPU_SIM_ATOMIC(T, Exch, (T value), value)                                                    \
    PGPU_SIM_ATOMIC(T, CAS, (T expected, T value), old == expected ? value : old)
PGPU_SIM_INTEGER_ATOMICS(int)
PGPU_SIM_INTEGER_ATOMICS(unsigned)
PGPU_SIM_INTEGER_ATOMICS(pgpu_sim_word)
PGPU_SIM_ORDERED_ATOMICS(long long)
PGPU_SIM_ATOMIC(unsigned short, CAS, (unsigned short expected, unsigned short value),
                old == expected ? value : old)
PGPU_SIM_ATOMIC(unsigned, Inc, (unsigned most), old >= most ? 0 : old + 1)
PGPU_SIM_ATOMIC(unsigned, Dec, (unsigned most), old == 0 || old > most ? most : old - 1)
PGPU_SIM_ATOMIC(float, Add, (float value), old + value)
PGPU_SIM_ATOMIC(float, Exch, (float value), value)
PGPU_SIM_ATOMIC(double, Add, (double value), old + value)
#ifdef __HIP__
PGPU_SIM_ORDERED_ATOMICS(float)
PGPU_SIM_ORDERED_ATOMICS(double)
#endif

PGPU_SIM_DEFINE(void, __threadfence_block, (), pgpu_sim_fence(0))
PGPU_SIM_DEFINE(void, __threadfence, (), pgpu_sim_fence(1))
PGPU_SIM_DEFINE(void, __threadfence_system, (), pgpu_sim_fence(1))
PGPU_SIM_DEFINE(void, __nanosleep, (unsigned), pgpu_sim_yield())
/* clang-format on */
