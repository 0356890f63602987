/* A kernel's malloc and free. Allocations go round a ring with gaps between them, and a mark for
 * each granule says what is there. */
#include <string.h>

#include "simulator/worker/tracking.h"

enum {
    GRANULE = 16,
    /* A mark is a count of usable bytes, and these. */
    BYTES = 31,
    FREED = 32,
    WRITTEN = 64,
    FIRST = 128,
    /* The share of the ring that can be in use, which is the 8 MiB that CUDA gives by default. */
    RING_SHARE = 4
};

static struct heap {
    size_t cursor, used; /* in granules */
    unsigned char marks[LARGEST_HEAP / GRANULE + 1];
} heap, before_launch;
static bool has_changed;

void heap_begin_launch(void)
{
    has_changed = false;
}

void heap_begin_run(void)
{
    if (has_changed)
        heap = before_launch;
}

static void begin_change(void)
{
    if (launch.request.checks)
        crew_disband();
    if (!has_changed)
        before_launch = heap;
    has_changed = true;
}

/* Moves the cursor to `count` free granules with a free one on each side. */
static bool find_room(size_t count, size_t ring)
{
    size_t run = 0;
    for (size_t tried = 0; tried < 2 * ring && run < count + 2; tried++) {
        heap.cursor = heap.cursor + 1 < ring ? heap.cursor + 1 : 0;
        run = heap.marks[heap.cursor] & BYTES || heap.cursor == 0 ? 0 : run + 1;
    }
    return run == count + 2;
}

static void *allocate(size_t size)
{
    const size_t ring = launch.request.heap_bytes / GRANULE;
    const size_t count = size / GRANULE + (size % GRANULE > 0);
    begin_change();
    if (count == 0 || count > ring / RING_SHARE - heap.used || !find_room(count, ring))
        return NULL;
    const size_t first = heap.cursor - count;
    memset(heap.marks + first - 1, 0, count + 2);
    memset(heap.marks + first, GRANULE, count);
    heap.marks[first + count - 1] = (unsigned char)((size - 1) % GRANULE + 1);
    heap.marks[first] |= FIRST;
    heap.used += count;
    global_forget(DEVICE_BASE + first * GRANULE, count * GRANULE);
    return pointer_to(DEVICE_BASE + first * GRANULE);
}

static void release(void *pointer)
{
    const uintptr_t offset = (uintptr_t)pointer - DEVICE_BASE;
    if (!pointer)
        return;
    begin_change();
    const bool is_inside = offset < launch.request.heap_bytes && offset % GRANULE == 0;
    if (!is_inside || !(heap.marks[offset / GRANULE] & FIRST))
        fail((struct fault){.pc = CALLER}, "a free of memory that %s",
             is_inside && heap.marks[offset / GRANULE] == FREED ? "is free already"
                                                                : "malloc did not give");
    for (size_t i = offset / GRANULE; heap.marks[i] & BYTES; i++, heap.used--)
        heap.marks[i] = FREED;
}

void heap_check(const struct event *event)
{
    const size_t start = event->address - DEVICE_BASE;
    const size_t end = start + event->size;
    bool is_set = false;
    begin_change();
    for (size_t i = start / GRANULE; i * GRANULE < end && i < COUNT(heap.marks); i++) {
        const size_t needed = end - i * GRANULE < GRANULE ? end - i * GRANULE : GRANULE;
        if ((heap.marks[i] & BYTES) < needed && (launch.request.checks & CHECK_BOUNDS))
            fail((struct fault){.check = CHECK_BOUNDS, .pc = event->pc}, "%s: a %zu-byte %s",
                 heap.marks[i] == FREED ? "use of memory that the kernel has freed"
                                        : "an access outside what malloc gave",
                 event->size, access_nouns[event->access]);
        is_set |= heap.marks[i] & WRITTEN;
        heap.marks[i] |= modifies(event->access) ? WRITTEN : 0;
    }
    if (!is_set && needs_value(event->access))
        races_report_unset(event, "heap");
}

/* clang-format off */
const struct symbol heap_symbols[] = {
    SYMBOL("malloc", allocate) SYMBOL("_Znwm", allocate) SYMBOL("_Znam", allocate)
    SYMBOL("free", release) SYMBOL("_ZdlPv", release) SYMBOL("_ZdaPv", release)
    SYMBOL("_ZdlPvm", release) SYMBOL("_ZdaPvm", release)
    {0}};
/* clang-format on */
