/* Checking accesses to local arrays. Code from -fsanitize=address marks the red zones around them
 * in shadow memory, a byte for every eight, and asks for frames that can be marked dead on
 * return. */
#include <string.h>
#include <sys/mman.h>

#include "simulator/worker/worker.h"

enum {
    SHADOW_OFFSET = 0x7FFF8000,
    GRANULE = 8,
    AFTER_RETURN = 0xF5,
    AFTER_SCOPE = 0xF8,
    BETWEEN_FRAMES = 0xFA,
    SMALLEST_FRAME = 64,
    GAP = 512
};

static unsigned char *shadow_of(uintptr_t address)
{
    return pointer_to(address / GRANULE + SHADOW_OFFSET);
}

unsigned char *locals_marks(const void *address)
{
    return shadow_of((uintptr_t)address);
}

void locals_prepare(void)
{
    const size_t page = 4096;
    unsigned char *start = shadow_of((uintptr_t)stacks);
    start -= (uintptr_t)start % page;
    must(mmap(start, (size_t)MAX_THREADS * STACK_BYTES / GRANULE + page, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) == start
             ? start
             : NULL);
}

static uintptr_t kept_frames(void)
{
    return (uintptr_t)current->stack + STACK_BYTES - KEPT_FRAME_BYTES;
}

void locals_check(uintptr_t address, size_t size, const char *verb, const void *pc)
{
    const struct fault fault = {.check = CHECK_BOUNDS, .pc = pc, .is_final = true};
    for (uintptr_t at = address; at < address + size; at = at / GRANULE * GRANULE + GRANULE) {
        /* A mark of 0 makes the whole granule accessible, and 1 to 7 that many of its first
         * bytes. */
        const unsigned char mark =
            at < kept_frames() + current->kept_frames_used ? *shadow_of(at) : BETWEEN_FRAMES;
        if (mark == AFTER_RETURN || at < (uintptr_t)__builtin_frame_address(0))
            fail(fault, "use of a local array after its function returned: a %zu-byte %s", size,
                 verb);
        if (mark == AFTER_SCOPE)
            fail(fault,
                 "use of a local array after its function returned or its block ended: a %zu-byte "
                 "%s",
                 size, verb);
        if (mark >= GRANULE || (mark > 0 && address + size > at / GRANULE * GRANULE + mark))
            fail(fault, "an access outside a local array: a %zu-byte %s", size, verb);
    }
}

/* The end of the last granule in a range that a running function owns, or 0. */
static size_t find_living(size_t start, size_t end)
{
    const unsigned char *marks = shadow_of(kept_frames());
    for (size_t at = end < current->kept_frames_used ? end : current->kept_frames_used; at > start;
         at -= GRANULE)
        if (marks[at / GRANULE - 1] != AFTER_RETURN && marks[at / GRANULE - 1] != BETWEEN_FRAMES)
            return at;
    return 0;
}

/* Allocates a frame from a ring with gaps, so that a dead frame is not reused for long. Returns 0
 * if live frames fill the ring; g++ then uses the stack itself. */
static uintptr_t take_frame(size_t size, size_t class_size)
{
    static unsigned char ignored;
    const size_t span = GAP + class_size;
    size_t start = current->next_frame;
    for (bool wrapped = false;;) {
        if (start + span + GAP > KEPT_FRAME_BYTES) {
            if (wrapped)
                return 0;
            wrapped = true;
            start = 0;
        }
        const size_t living = find_living(start, start + span + GAP);
        if (living == 0)
            break;
        start = living + -living % SMALLEST_FRAME;
    }
    current->next_frame = start + span;
    if (current->kept_frames_used < current->next_frame)
        current->kept_frames_used = current->next_frame;
    const uintptr_t frame = kept_frames() + start + GAP;
    memset(shadow_of(frame - GAP), BETWEEN_FRAMES, span / GRANULE);
    memset(shadow_of(frame), 0, size / GRANULE);
    /* On return, instrumented code clears a flag through a pointer in the last word of the frame's
     * size class. */
    *(void **)pointer_to(frame + class_size - sizeof(void *)) = &ignored;
    return frame;
}

static void mark_dead(uintptr_t frame, size_t size)
{
    memset(shadow_of(frame), AFTER_RETURN, size / GRANULE);
}

static void mark_out_of_scope(uintptr_t address, size_t size)
{
    memset(shadow_of(address), AFTER_SCOPE, (size + GRANULE - 1) / GRANULE);
}

static void mark_in_scope(uintptr_t address, size_t size)
{
    memset(shadow_of(address), 0, size / GRANULE);
    if (size % GRANULE != 0)
        *shadow_of(address + size) = (unsigned char)(size % GRANULE);
}

#define DEFINE_CLASS(class)                                         \
    static uintptr_t take_frame_##class(size_t size)                \
    {                                                               \
        return take_frame(size, (size_t)SMALLEST_FRAME << (class)); \
    }
#define LIST_CLASS(class)                                     \
    SYMBOL("__asan_stack_malloc_" #class, take_frame_##class) \
    SYMBOL("__asan_stack_free_" #class, mark_dead)
#define CLASSES(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10)
CLASSES(DEFINE_CLASS)

/* clang-format off */
const struct symbol locals_symbols[] = {
    CLASSES(LIST_CLASS)
    SYMBOL("__asan_poison_stack_memory", mark_out_of_scope)
    SYMBOL("__asan_unpoison_stack_memory", mark_in_scope)
    {0}};
/* clang-format on */
