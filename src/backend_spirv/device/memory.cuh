/* Atomics, fences and copies. */
#pragma GCC system_header

extern "C" {
PGPU_DEV_INLINE void pgpu_dev_fence(int beyond_block)
{
    if (beyond_block)
        __spirv_MemoryBarrier(PGPU_DEVICE_SCOPE, PGPU_ALL_MEMORY);
    else
        __spirv_MemoryBarrier(PGPU_BLOCK_SCOPE, PGPU_ALL_MEMORY);
}

PGPU_DEV_DEFINE(void *, pgpu_dev_copy, (void *to, const void *from, size_t size),
                __builtin_memcpy(to, from, size))

PGPU_DEV_INLINE void *pgpu_dev_fill(void *to, int byte, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = byte;
    return to;
}

/* An asynchronous copy is done at once. */
PGPU_DEV_INLINE void pgpu_dev_copy_later(void *to, const void *from, size_t size, size_t zeros)
{
    pgpu_dev_fill((char *)pgpu_dev_copy(to, from, size) + size, 0, zeros);
}

PGPU_DEV_INLINE void pgpu_dev_copies_commit()
{
}

PGPU_DEV_INLINE void pgpu_dev_copies_wait(unsigned)
{
}
}

/* Atomics have 32 or 64 bits, so a smaller value is a part of the word around it. */
template <class T> struct pgpu_atomic_place {
    typedef typename pgpu_dev_unsigned<sizeof(T) < 4 ? 4 : sizeof(T)>::type Word;
    Word *word;
    unsigned shift;

    PGPU_DEV_INLINE pgpu_atomic_place(const volatile T *address)
    {
        const unsigned lead = sizeof(T) < 4 ? (size_t)address % 4 : 0;
        word = (Word *)((char *)address - lead);
        shift = 8 * lead;
    }
    PGPU_DEV_DEFINE(Word, load, () const,
                    __spirv_AtomicLoad(word, PGPU_DEVICE_SCOPE, PGPU_ALL_MEMORY))
    PGPU_DEV_DEFINE(T, part_of, (Word all) const, pgpu_dev_unpack<T>(all >> shift))
};

template <class T> PGPU_DEV_INLINE T pgpu_dev_get(const volatile T *address)
{
    const pgpu_atomic_place<T> place(address);
    pgpu_poll();
    return place.part_of(place.load());
}

template <class T, class Change> PGPU_DEV_INLINE T pgpu_update(T *address, Change change)
{
    const pgpu_atomic_place<T> place(address);
    for (auto all = place.load();;) {
        const T old = place.part_of(all);
        const decltype(all) flips = pgpu_dev_pack(old) ^ pgpu_dev_pack<T>(change(old));
        const auto found =
            __spirv_AtomicCompareExchange(place.word, PGPU_DEVICE_SCOPE, PGPU_ALL_MEMORY,
                                          PGPU_ALL_MEMORY, all ^ flips << place.shift, all);
        if (found == all)
            return old;
        all = found;
    }
}

/* The first is chosen if there is an instruction for the operation and the type. */
template <class Operation, class T, class Change,
          class = decltype(pgpu_fetch((Operation *)nullptr, (T *)nullptr, T()))>
PGPU_DEV_DEFINE(T, pgpu_combine, (Operation * operation, T *address, T value, Change),
                pgpu_fetch(operation, address, value))
template <class T, class Change>
PGPU_DEV_DEFINE(T, pgpu_combine, (void *, T *address, T, Change change),
                pgpu_update(address, change))
struct pgpu_CAS;
struct pgpu_Inc;
struct pgpu_Dec;

/* Adding or or-ing a constant 0 is how people read a flag. */
template <class T> PGPU_DEV_INLINE void pgpu_poll_if_waiting(int kind, T value)
{
    if constexpr (__is_integral(T))
        kind = __builtin_constant_p(value) && value == 0 ? PGPU_DEV_GET : kind;
    if (kind == PGPU_DEV_GET || kind == PGPU_DEV_EXCHANGE || kind == PGPU_DEV_SWAP)
        pgpu_poll();
}

#define PGPU_DEV_UPDATE(T, address, kind, ...) \
    (pgpu_poll_if_waiting(kind, 1), pgpu_update<T>(address, [&](T old) { return __VA_ARGS__; }))
#define PGPU_DEV_COMBINE(T, address, kind, operation, ...)                                        \
    (pgpu_poll_if_waiting(kind, value), pgpu_combine((pgpu_##operation *)nullptr, address, value, \
                                                     [&](T old) { return __VA_ARGS__; }))
