/* Every read and write of a kernel comes through here before it happens. */
#include <inttypes.h>
#include <string.h>

#include "simulator/worker/worker.h"

enum {
    ACCESSES_PER_TURN = 1 << 16, /* accesses before a thread, which may be spinning, yields */
    CACHED_REGIONS = 256,
    NEAR_NULL = 1 << 24
};

static const char *const verbs[] = {[ACCESS_READ] = "read",
                                    [ACCESS_WRITE] = "write",
                                    [ACCESS_ATOMIC] = "atomic update",
                                    [ACCESS_SWAP] = "atomic update"};
static struct region cache[CACHED_REGIONS];
static int turn_left;

void access_begin(void)
{
    memset(cache, 0, sizeof cache);
    turn_left = ACCESSES_PER_TURN;
}

static bool contains(uint64_t start, uint64_t extent, uintptr_t address, size_t size)
{
    return address - start < extent && size <= extent - (address - start);
}

static _Noreturn void refuse_shared(size_t slot, ptrdiff_t offset, size_t size, enum access access,
                                    const void *pc)
{
    fail((struct fault){.pc = pc},
         "an access outside a shared array: a %zu-byte %s at offset %td of %" PRIu64 " %sbytes",
         size, verbs[access], offset, slots[slot].size, slot == 0 ? "dynamic " : "");
}

static const struct region *find_region(uintptr_t address, size_t size, enum access access,
                                        const void *pc)
{
    size_t low = 0;
    for (size_t high = launch.request.region_count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(launch.regions[middle].start <= address ? &low : &high) = middle;
    }
    const struct region *region = &launch.regions[low];
    if (launch.request.region_count == 0 || !contains(region->start, region->size, address, size))
        fail((struct fault){.pc = pc, .address = address}, "a %zu-byte %s", size, verbs[access]);
    return region;
}

static void check_elsewhere(uintptr_t address, size_t size, enum access access, const void *pc)
{
    const struct fault fault = {.pc = pc};
    const struct module *module = launch.module;
    if (contains((uintptr_t)current->stack, STACK_BYTES, address, size)) {
        if (access >= ACCESS_ATOMIC)
            fail(fault, "an atomic update of a local variable");
        if (launch.pass == PASS_LOCALS)
            locals_check(address, size, verbs[access], pc);
        return;
    }
    if (contains((uintptr_t)module->code, module->code_size, address, size) ||
        contains((uintptr_t)&builtins, sizeof builtins, address, size)) {
        if (access != ACCESS_READ)
            fail(fault, "a write to constant memory");
        return;
    }
    if (address - (uintptr_t)stacks < (size_t)MAX_THREADS * STACK_BYTES)
        fail(fault, "a %s of a local variable of another thread", verbs[access]);
    /* g++ turns the address of a local that is being returned into a null pointer. */
    if (address + NEAR_NULL < (uintptr_t)2 * NEAR_NULL && *module->image.returned_local)
        fail(fault, "use of a local array after its function returned it at %s",
             module->image.returned_local);
    if (address + NEAR_NULL < (uintptr_t)2 * NEAR_NULL)
        fail(fault, "a null pointer: a %zu-byte %s at offset %" PRIdPTR, size, verbs[access],
             (intptr_t)address);
    fail(fault,
         "a host pointer, or another that is not to device memory: a %zu-byte %s at %#" PRIxPTR,
         size, verbs[access], address);
}

static inline __attribute__((always_inline)) void check(uintptr_t address, size_t size,
                                                        enum access access, const void *pc)
{
    if (UNLIKELY(--turn_left <= 0)) {
        turn_left = ACCESSES_PER_TURN;
        pgpu_sim_yield();
    }
    const uintptr_t in_shared = address - (uintptr_t)shared_memory;
    if (in_shared < (uintptr_t)MAX_SLOTS * SLOT_BYTES) {
        const size_t slot = in_shared / SLOT_BYTES;
        const size_t offset = in_shared % SLOT_BYTES - SLOT_LEAD;
        if (UNLIKELY(!contains(0, slots[slot].size, offset, size)))
            refuse_shared(slot, (ptrdiff_t)offset, size, access, pc);
        if (launch.pass == PASS_RACES && !slots[slot].unchecked)
            races_note_shared(slot, offset, size, access, pc);
    } else if (address - DEVICE_BASE < DEVICE_SPAN) {
        struct region *region = &cache[address / DEVICE_GAP % CACHED_REGIONS];
        if (UNLIKELY(!contains(region->start, region->size, address, size)))
            *region = *find_region(address, size, access, pc);
        if (UNLIKELY(access != ACCESS_READ && region->read_only))
            fail((struct fault){.pc = pc}, "a write to constant memory");
        if (launch.pass == PASS_RACES && !region->read_only)
            races_note_global(address, size, access, pc);
    } else {
        check_elsewhere(address, size, access, pc);
    }
}

void access_check(const volatile void *address, size_t size, enum access access, const void *pc)
{
    if (size > 0)
        check((uintptr_t)address, size, access, pc);
}

#define DEFINE_SIZE(size)                           \
    static void read_##size(uintptr_t address)      \
    {                                               \
        check(address, size, ACCESS_READ, CALLER);  \
    }                                               \
    static void write_##size(uintptr_t address)     \
    {                                               \
        check(address, size, ACCESS_WRITE, CALLER); \
    }
#define LIST_SIZE(size)                        \
    SYMBOL("__tsan_read" #size, read_##size)   \
    SYMBOL("__tsan_write" #size, write_##size) \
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

void *pgpu_sim_copy(void *to, const void *from, unsigned long size)
{
    access_check(from, size, ACCESS_READ, CALLER);
    access_check(to, size, ACCESS_WRITE, CALLER);
    return memmove(to, from, size);
}

void *pgpu_sim_fill(void *to, int byte, unsigned long size)
{
    access_check(to, size, ACCESS_WRITE, CALLER);
    return memset(to, byte, size);
}

pgpu_sim_word pgpu_sim_atomic_load(const volatile void *address, unsigned size, int swaps)
{
    const int accesses_before_the_store = 64;
    pgpu_sim_word value = 0;
    if ((uintptr_t)address % size != 0)
        fail((struct fault){.code = CUDA_MISALIGNED_ADDRESS, .pc = CALLER},
             "a misaligned access: an atomic needs an address that is a multiple of %u", size);
    /* Atomics shorten the turn, since a thread that repeats them is probably waiting for
     * another. */
    turn_left -= ACCESSES_PER_TURN / 64;
    access_check(address, size, swaps ? ACCESS_SWAP : ACCESS_ATOMIC, CALLER);
    turn_left += accesses_before_the_store;
    memcpy(&value, (const void *)address, size);
    return value;
}

void pgpu_sim_atomic_store(volatile void *address, unsigned size, pgpu_sim_word value)
{
    memcpy((void *)address, &value, size);
}

void pgpu_sim_fence(int beyond_block)
{
    races_fence(beyond_block);
}
