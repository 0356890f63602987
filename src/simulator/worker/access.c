/* Every read and write of a kernel comes through here before it happens. */
#include <inttypes.h>
#include <string.h>

#include "simulator/worker/tracking.h"

enum {
    ACCESSES_PER_TURN = 1 << 16,
    ACCESSES_PER_BLIND_TURN = 1 << 11,
    NEAR_NULL = 1 << 24
};

const char *const access_nouns[] = {[ACCESS_READ] = "read",
                                    [ACCESS_WRITE] = "write",
                                    [ACCESS_LOAD] = "read",
                                    [ACCESS_STORE] = "write",
                                    [ACCESS_EXCHANGE] = "atomic update",
                                    [ACCESS_SWAP] = "atomic update",
                                    [ACCESS_TEST] = "atomic update",
                                    [ACCESS_COUNT] = "atomic update",
                                    [ACCESS_OBSERVE] = "atomic update"};
int turn_left;

int access_turn_length(void)
{
    return launch.polls_blindly ? ACCESSES_PER_BLIND_TURN : ACCESSES_PER_TURN;
}

/* A thread that has run for long may be spinning. */
static __attribute__((noinline)) void end_turn(void)
{
    thread_poll(POLL_SURELY, launch.polls_blindly ? STALL_GRID : STALL_NONE);
}

void access_tick(void)
{
    if (UNLIKELY(--turn_left <= 0))
        end_turn();
}

static void check_elsewhere(const struct event *event)
{
    const struct fault fault = {.pc = event->pc};
    const struct module *module = launch.module;
    const uintptr_t address = event->address;
    const size_t size = event->size;
    const char *noun = access_nouns[event->access];
    if (contains((uintptr_t)module->code, module->code_size, address, size) ||
        contains((uintptr_t)&builtins, sizeof builtins, address, size)) {
        if (modifies(event->access))
            fail(fault, "a write to constant memory");
        return;
    }
    if (shared_access_remote(event))
        return;
    if (address - (uintptr_t)stacks < (size_t)MAX_THREADS * STACK_BYTES)
        fail(fault, "a %s of a local variable of another thread", noun);
    /* g++ turns the address of a local that is being returned into a null pointer. */
    if (address + NEAR_NULL < (uintptr_t)2 * NEAR_NULL && *module->image.returned_local)
        fail(fault, "use of a local array after its function returned it at %s",
             module->image.returned_local);
    if (address + NEAR_NULL < (uintptr_t)2 * NEAR_NULL)
        fail(fault, "a null pointer: a %zu-byte %s at offset %" PRIdPTR, size, noun,
             (intptr_t)address);
    fail(fault,
         "a host pointer, or another that is not to device memory: a %zu-byte %s at %#" PRIxPTR,
         size, noun, address);
}

static __attribute__((noinline)) void route(uintptr_t address, size_t size, enum access access,
                                            const void *pc)
{
    struct event event = {address, size, access, pc};
    if (UNLIKELY(turn_left <= 0))
        end_turn();
    if (contains((uintptr_t)current->stack, STACK_BYTES, address, size)) {
        if (access >= ACCESS_EXCHANGE)
            fail((struct fault){.pc = pc}, "an atomic update of a local variable");
        if (launch.trial == TRIAL_LOCALS)
            locals_check(address, size, access_nouns[access], pc);
        return;
    }
    if (access != ACCESS_READ)
        races_settle();
    /* The first write after a fence may be a signal, though it is not volatile. */
    if (UNLIKELY(current->has_just_fenced) && modifies(access)) {
        current->has_just_fenced = false;
        current->fence_time = access == ACCESS_WRITE ? 0 : current->fence_time;
        event.access = access == ACCESS_WRITE && size <= sizeof(uint64_t) ? ACCESS_STORE : access;
    }
    if (UNLIKELY(launch.trial == TRIAL_VIEWS) && address - ALIAS_BASE < DEVICE_SPAN)
        event.address = views_translate(&event);
    if (event.address - DEVICE_BASE < DEVICE_SPAN)
        global_access(&event);
    else if (is_shared(address))
        shared_access(&event);
    else
        check_elsewhere(&event);
}

/* Whether a read is in bounds and tells nothing new, as most are. */
static inline __attribute__((always_inline)) bool is_quiet(uintptr_t address, size_t size,
                                                           const void *pc)
{
    if (!is_shared(address)) {
        const struct watch *watch = *global_cached(address);
        return contains(watch->region.start, watch->region.size, address, size) &&
               (watch->ignores_reads ||
                global_was_read(watch, address - watch->region.start, size, pc));
    }
    const uintptr_t in_slots = address - (uintptr_t)shared_memory;
    const struct slot *slot = &slots[in_slots / SLOT_BYTES];
    const size_t offset = in_slots % SLOT_BYTES - SLOT_LEAD;
    if (!contains(0, slot->size, offset, size))
        return false;
    for (size_t i = 0; slot->quiet && i < (size + 3) / 4; i++)
        if (slot->quiet[offset / 4 + i] != block->barrier_time &&
            slot->quiet[offset / 4 + i] != now)
            return false;
    return true;
}

static inline __attribute__((always_inline)) void check(uintptr_t address, size_t size,
                                                        enum access access, const void *pc)
{
    if (UNLIKELY(--turn_left <= 0) || access != ACCESS_READ || !is_quiet(address, size, pc))
        route(address, size, access, pc);
}

void access_check(const volatile void *address, size_t size, enum access access, const void *pc)
{
    if (size > 0)
        check((uintptr_t)address, size, access, pc);
}

/* Lets the block's other threads get as far, and then waits for the block's turn. */
static void await_turn(uintptr_t address)
{
    while (is_global(address) && !block->has_turn && launch.trial != TRIAL_LOCALS) {
        block->wants_turn = true;
        thread_wait(THREAD_READY);
    }
}

/* Notes that the thread has read a word which another may change. Reading the same value again is
 * a clear sign that it waits for that. */
static void note_poll(uintptr_t address, uint64_t value)
{
    const bool is_same = current->polled == address && current->polled_value == value;
    current->polled = address;
    current->polled_value = value;
    if (is_global(address) && launch.trial == TRIAL_LOCALS)
        crew_disband();
    if (address - (uintptr_t)current->stack >= STACK_BYTES)
        thread_poll(is_same ? POLL_CLEARLY : POLL_WEAKLY, is_global(address)        ? STALL_GRID
                                                          : launch.cluster_size > 1 ? STALL_CLUSTER
                                                                                    : STALL_NONE);
}

/* The thread may yield once the address is known to be good, and then has to look again. */
static void load(uintptr_t address, size_t size, const void *pc)
{
    await_turn(address);
    check(address, size, ACCESS_LOAD, pc);
    note_poll(address, word_at(address, size));
    if (current->impatience == 0)
        route(address, size, ACCESS_LOAD, pc);
}

static void store(uintptr_t address, size_t size, const void *pc)
{
    await_turn(address);
    check(address, size, ACCESS_STORE, pc);
}

#define DEFINE_SIZE(size)                           \
    static void read_##size(uintptr_t address)      \
    {                                               \
        check(address, size, ACCESS_READ, CALLER);  \
    }                                               \
    static void write_##size(uintptr_t address)     \
    {                                               \
        check(address, size, ACCESS_WRITE, CALLER); \
    }                                               \
    static void load_##size(uintptr_t address)      \
    {                                               \
        load(address, size, CALLER);                \
    }                                               \
    static void store_##size(uintptr_t address)     \
    {                                               \
        store(address, size, CALLER);               \
    }
#define LIST_SIZE(size)                                 \
    SYMBOL("__tsan_read" #size, read_##size)            \
    SYMBOL("__tsan_write" #size, write_##size)          \
    SYMBOL("__tsan_volatile_read" #size, load_##size)   \
    SYMBOL("__tsan_volatile_write" #size, store_##size) \
    SYMBOL("__asan_load" #size, read_##size) SYMBOL("__asan_store" #size, write_##size)
#define SIZES(X) X(1) X(2) X(4) X(8) X(16)
SIZES(DEFINE_SIZE)

static void read_range(const void *address, size_t size)
{
    access_check(address, size, ACCESS_READ, CALLER);
}

static void write_range(void *address, size_t size)
{
    access_check(address, size, ACCESS_WRITE, CALLER);
}

/* clang-format off */
const struct symbol access_symbols[] = {
    SIZES(LIST_SIZE)
    SYMBOL("__tsan_read_range", read_range) SYMBOL("__tsan_write_range", write_range)
    SYMBOL("__asan_loadN", read_range) SYMBOL("__asan_storeN", write_range)
    SYMBOL("__tsan_vptr_update", write_8)
    {0}};
/* clang-format on */

void *pgpu_dev_copy(void *to, const void *from, unsigned long size)
{
    access_check(from, size, ACCESS_READ, CALLER);
    access_check(to, size, ACCESS_WRITE, CALLER);
    return memmove(to, from, size);
}

void *pgpu_dev_fill(void *to, int byte, unsigned long size)
{
    access_check(to, size, ACCESS_WRITE, CALLER);
    return memset(to, byte, size);
}

pgpu_dev_word pgpu_dev_atomic_load(const volatile void *address, unsigned size, int kind)
{
    static const enum access accesses[] = {[PGPU_DEV_GET] = ACCESS_LOAD,
                                           [PGPU_DEV_EXCHANGE] = ACCESS_EXCHANGE,
                                           [PGPU_DEV_SWAP] = ACCESS_SWAP,
                                           [PGPU_DEV_TEST] = ACCESS_TEST,
                                           [PGPU_DEV_COUNT] = ACCESS_COUNT};
    const int accesses_before_the_store = 64;
    if ((uintptr_t)address % size != 0)
        fail((struct fault){.code = CUDA_MISALIGNED_ADDRESS, .pc = CALLER},
             "a misaligned access: an atomic needs an address that is a multiple of %u", size);
    await_turn((uintptr_t)address);
    if (turn_left < 2 * accesses_before_the_store)
        end_turn();
    check((uintptr_t)address, size, accesses[kind], CALLER);
    return word_at((uintptr_t)address, size);
}

void pgpu_dev_atomic_store(volatile void *address, unsigned size, pgpu_dev_word value)
{
    memcpy((void *)address, &value, size);
}

pgpu_dev_word pgpu_dev_observe(pgpu_dev_word found, pgpu_dev_word address, unsigned size)
{
    if (size > 0)
        route(address, size, ACCESS_OBSERVE, CALLER);
    note_poll(address, found);
    return found;
}
