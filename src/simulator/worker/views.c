/* Checking that a kernel stays within each view. An address alone cannot tell which view it came
 * from, so in a trial each view is mapped at an address of its own, far from the others. */
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>

#include "base/worker.h"
#include "simulator/worker/tracking.h"

#define ALIAS_SPAN (UINT64_C(1) << 38)
#define ALIAS_LEAD (ALIAS_SPAN / 2)

enum {
    MAX_ALIASES = DEVICE_SPAN / ALIAS_SPAN
};

/* An alias maps the whole of its view's allocation, from ALIAS_LEAD into its span. */
static struct alias {
    const struct region *region;
    uint64_t start, size;
    bool read_only;
} aliases[MAX_ALIASES];
static size_t alias_count;

static uint64_t *pointer_of(const struct view *view)
{
    return launch.values[view->parameter];
}

static uintptr_t base_of(const struct alias *alias)
{
    return ALIAS_BASE + (uintptr_t)(alias - aliases) * ALIAS_SPAN + ALIAS_LEAD;
}

/* A kernel may compare or subtract pointers to views that overlap, and an empty view may mark the
 * end of another, so those share an alias. */
static struct alias *find_alias(const struct region *region, uint64_t start, uint64_t size)
{
    for (struct alias *alias = aliases; alias < aliases + alias_count; alias++)
        if (alias->region == region &&
            (size == 0 || alias->size == 0 ||
             (start < alias->start + alias->size && alias->start < start + size)))
            return alias;
    return NULL;
}

static void add_alias(const struct region *region, const struct view *view)
{
    const uint64_t start = *pointer_of(view);
    struct alias *alias = find_alias(region, start, view->size);
    if (!alias && alias_count < MAX_ALIASES && region->size <= ALIAS_LEAD)
        aliases[alias_count++] = (struct alias){region, start, view->size, view->read_only};
    if (!alias)
        return;
    const uint64_t end = alias->start + alias->size;
    alias->start = start < alias->start ? start : alias->start;
    alias->size = (start + view->size > end ? start + view->size : end) - alias->start;
    alias->read_only &= view->read_only;
}

static const struct region *region_of(const struct view *view)
{
    const struct watch *watch = global_find(*pointer_of(view));
    watch = watch || view->size > 0 ? watch : global_find(*pointer_of(view) - 1);
    return watch ? &watch->region : NULL;
}

bool views_begin(void)
{
    const struct view *end = launch.views + launch.request.view_count;
    bool is_needed = false;
    alias_count = 0;
    for (const struct view *view = launch.views; view < end; view++)
        if (region_of(view))
            add_alias(region_of(view), view);
    for (const struct alias *alias = aliases; alias < aliases + alias_count; alias++)
        is_needed |= alias->read_only || alias->size < alias->region->size;
    if (!is_needed)
        return false;

    for (const struct alias *alias = aliases; alias < aliases + alias_count; alias++) {
        void *base = pointer_to(base_of(alias));
        must(mmap(base, alias->region->size, PROT_READ | PROT_WRITE, MAP_SHARED, WORKER_SHARED_FILE,
                  (off_t)(alias->region->start - DEVICE_BASE)) == base
                 ? base
                 : NULL);
    }
    for (const struct view *view = launch.views; view < end; view++) {
        const struct alias *alias = find_alias(region_of(view), *pointer_of(view), view->size);
        if (alias)
            *pointer_of(view) += base_of(alias) - alias->region->start;
    }
    return true;
}

static const struct alias *alias_at(uintptr_t address)
{
    const size_t index = (address - ALIAS_BASE) / ALIAS_SPAN;
    return index < alias_count ? &aliases[index] : NULL;
}

void views_end(void)
{
    for (const struct view *view = launch.views; view < launch.views + launch.request.view_count;
         view++) {
        const struct alias *alias = alias_at(*pointer_of(view));
        if (alias)
            *pointer_of(view) -= base_of(alias) - alias->region->start;
    }
    for (const struct alias *alias = aliases; alias < aliases + alias_count; alias++)
        munmap(pointer_to(base_of(alias)), alias->region->size);
}

uintptr_t views_translate(const struct event *event)
{
    const struct fault fault = {.check = CHECK_BOUNDS, .pc = event->pc};
    const struct alias *alias = alias_at(event->address);
    /* The run with true addresses reports whatever is outside the allocation. */
    if (!alias || !contains(base_of(alias), alias->region->size, event->address, event->size))
        fail(fault, "a bad pointer");
    const uintptr_t address = event->address - base_of(alias) + alias->region->start;
    if (event->access != ACCESS_OBSERVE &&
        !contains(alias->start, alias->size, address, event->size))
        report_and_go_on(fault,
                         "an access outside a view: a %zu-byte %s at offset %" PRId64 " of %" PRIu64
                         " bytes",
                         event->size, access_nouns[event->access],
                         (int64_t)(address - alias->start), alias->size);
    else if (alias->read_only && modifies(event->access))
        report_and_go_on(fault, "a write to a read-only array, at offset %" PRIu64,
                         address - alias->start);
    return address;
}
