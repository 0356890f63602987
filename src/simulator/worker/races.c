/* Detecting data races. Two threads race if they access the same bytes, one of them writes, and
 * neither comes before the other. These idioms are no race:
 *
 * - a store that leaves the bytes as they are, as when threads all store one value;
 * - volatile accesses and atomics among themselves, though in shared memory a volatile write needs
 * a fence before it;
 * - a plain read beside an atomic that it may spare, such as a compare-and-swap or a minimum;
 * - setting a flag to 1 that threads keep reading, in order to end a search. */
#include <string.h>

#include "simulator/worker/tracking.h"

enum {
    LONGEST_SUSPECT_WRITE = 1 << 16
};

/* A write that races unless it leaves the bytes as they are. */
static struct {
    struct event event; /* with a size of 0 if there is none */
    struct touch other;
    bool is_global, may_raise_flag;
    unsigned char bytes[LONGEST_SUSPECT_WRITE];
} suspect;

void races_begin_run(void)
{
    suspect.event.size = 0;
    now = 0;
}

static void report_race(const struct event *event, const struct touch *other, bool is_global)
{
    static const char *const verbs[][2] = {
        [ACCESS_READ] = {"reads", "read"},
        [ACCESS_WRITE] = {"writes", "wrote"},
        [ACCESS_REPEAT] = {"writes", "wrote"},
        [ACCESS_LOAD] = {"reads", "read"},
        [ACCESS_STORE] = {"writes", "wrote"},
        [ACCESS_EXCHANGE] = {"atomically swaps", "atomically swapped"},
        [ACCESS_TEST] = {"atomically updates", "atomically updated"},
        [ACCESS_COUNT] = {"atomically updates", "atomically updated"}};
    const struct fault fault = {
        CUHIP_LAUNCH_FAILED, CHECK_RACES, event->pc, launch.module->code + other->site, 0, false};
    if (!report_is_wanted(fault))
        return;
    const bool same_warp = (other->thread ^ current->number) < launch.request.warp_size;
    const char *lacking = other->block == block->number
                              ? (same_warp ? "__syncthreads or __syncwarp" : "__syncthreads")
                              : (is_global ? "fence and atomic" : "barrier of the cluster");
    report_and_go_on(fault, "a race on %s memory: with no %s between, it %s what thread %s %s at",
                     is_global ? "global" : "shared", lacking, verbs[event->access][0],
                     thread_name(other->block, other->thread), verbs[other->access][1]);
}

void races_report_unset(const struct event *event, const char *memory)
{
    report_and_go_on((struct fault){CUHIP_LAUNCH_FAILED, CHECK_UNSET, .pc = event->pc},
                     "a use of %s memory that nothing has written: a %zu-byte %s", memory,
                     event->size, access_nouns[event->access]);
}

static bool holds_one(const struct event *event)
{
    uint64_t value = 0;
    if (event->size <= sizeof value)
        memcpy(&value, pointer_to(event->address), event->size);
    return value == 1;
}

void races_settle(void)
{
    if (!UNLIKELY(suspect.event.size))
        return;
    const struct event event = suspect.event;
    suspect.event.size = 0;
    if (memcmp(pointer_to(event.address), suspect.bytes, event.size) != 0 &&
        !(suspect.may_raise_flag && holds_one(&event)))
        report_race(&event, &suspect.other, suspect.is_global);
}

/* Adds a cell to the suspect write, or makes it the start of one. */
static void add_to_suspect(const struct history *cell, const struct event *event,
                           const struct touch *other, bool may_raise_flag)
{
    if (suspect.event.size == 0) {
        suspect.event = (struct event){cell->address, 0, ACCESS_WRITE, event->pc};
        suspect.other = *other;
        suspect.is_global = cell->is_global;
        suspect.may_raise_flag = may_raise_flag;
    }
    const size_t size = suspect.event.size;
    if (cell->address == suspect.event.address + size &&
        size + cell->size <= sizeof suspect.bytes) {
        memcpy(suspect.bytes + size, pointer_to(cell->address), cell->size);
        suspect.event.size += cell->size;
    }
}

static bool synchronises(enum access access)
{
    return access >= ACCESS_LOAD;
}

static bool can_race(enum access access, enum access earlier)
{
    if (!modifies(access) && (!modifies(earlier) || earlier == ACCESS_REPEAT))
        return false;
    if (synchronises(access) && synchronises(earlier))
        return false;
    const enum access change = access == ACCESS_READ ? earlier : access;
    return (access != ACCESS_READ && earlier != ACCESS_READ) ||
           (change != ACCESS_EXCHANGE && change != ACCESS_TEST);
}

/* The first of `count` earlier accesses that races with this one; or NULL. */
static inline const struct touch *find_race(const struct history *cell, enum access access,
                                            const struct touch *touches, size_t count)
{
    for (const struct touch *touch = touches; touch && touch < touches + count; touch++) {
        if (touch->time < cell->floor || order_in_block(touch))
            continue;
        if (touch->block != block->number && !(synchronises(access) && synchronises(touch->access)))
            crew_disband();
        if (can_race(access, touch->access) && !order_by_fences(touch))
            return touch;
    }
    return NULL;
}

static int distance(const struct touch *one, const struct touch *other)
{
    return one->block != other->block ? 2
                                      : (one->thread ^ other->thread) >= launch.request.warp_size;
}

/* Keeps two accesses that are far apart: enough that a thread in any warp or block finds one from
 * another, if there was one. */
static void remember(struct touch kept[2], const struct touch *touch, uint32_t floor)
{
    if (kept[0].time < floor || order_in_block(&kept[0]))
        kept[0] = *touch;
    else if (kept[1].time < floor || order_in_block(&kept[1]) ||
             distance(&kept[0], touch) >= distance(&kept[0], &kept[1]))
        kept[1] = *touch;
}

static bool has_updates(const struct history *cell)
{
    return cell->updates && cell->updates->touches[0].time >= cell->floor;
}

static void note_read(const struct history *cell, const struct event *event, struct touch *touch)
{
    const struct touch *other = find_race(cell, event->access, cell->write, 1);
    if (UNLIKELY(has_updates(cell))) {
        clock_join(&current->clock, cell->updates->clock);
        other = other ? other : find_race(cell, event->access, cell->updates->touches, 2);
    }
    if (UNLIKELY(other) && !(other->may_raise_flag && holds_one(event)))
        report_race(event, other, cell->is_global);
    remember(cell->reads, touch, cell->floor);
}

static const struct touch *find_any_race(const struct history *cell, enum access access)
{
    const struct touch *other = find_race(cell, access, cell->write, 1);
    other = other ? other : find_race(cell, access, cell->reads, 2);
    return other || !cell->updates ? other : find_race(cell, access, cell->updates->touches, 2);
}

/* A flag has been read by the thread that sets it, or by several. */
static bool looks_like_flag(const struct history *cell)
{
    const struct touch *reads = cell->reads;
    return reads && reads[0].time >= cell->floor &&
           (reads[1].time >= cell->floor || order_in_block(&reads[0]));
}

static void note_write(const struct history *cell, const struct event *event, struct touch *touch)
{
    const struct touch *other = find_any_race(cell, ACCESS_WRITE);
    touch->may_raise_flag =
        (cell->is_global || event->access == ACCESS_STORE) && looks_like_flag(cell);
    touch->access = other ? ACCESS_REPEAT : ACCESS_WRITE;
    if (UNLIKELY(other))
        add_to_suspect(cell, event, other, touch->may_raise_flag && !modifies(other->access));
    *cell->write = *touch;
}

/* Whether a volatile write follows a single volatile read of what another thread stored, as in
 * `*total += x`. */
static bool loses_update(const struct history *cell, const struct event *event)
{
    const struct touch *last = &cell->updates->touches[0];
    return event->access == ACCESS_STORE && current->polled == event->address && !current->clock &&
           current->impatience < POLL_CLEARLY && has_updates(cell) &&
           last->access == ACCESS_STORE && !order_in_block(last);
}

static void note_update(const struct history *cell, const struct event *event, struct touch *touch)
{
    const struct touch *other = find_any_race(cell, touch->access);
    touch->may_raise_flag = touch->access == ACCESS_STORE && looks_like_flag(cell);
    other = !other && loses_update(cell, event) ? cell->updates->touches : other;
    if (other && touch->access == ACCESS_STORE)
        add_to_suspect(cell, event, other, touch->may_raise_flag && !modifies(other->access));
    else if (other)
        report_race(event, other, cell->is_global);

    if (!has_updates(cell))
        clock_clear(&cell->updates->clock);
    if (current->clock && cell->is_global)
        crew_disband();
    clock_join(&cell->updates->clock, current->clock);
    /* Whoever reads what a fence has published comes after that write too. */
    if (touch->access <= ACCESS_EXCHANGE && current->fence_time > cell->floor)
        touch->time = current->fence_time - 1;
    remember(cell->updates->touches, touch, cell->floor);
}

/* A thread that uses an atomic's result comes after all earlier atomics on the cell. */
static void note_observation(const struct history *cell, struct touch *touch)
{
    if (!has_updates(cell))
        return;
    struct touch *touches = cell->updates->touches;
    const bool is_second = touches[1].block == touch->block && touches[1].thread == touch->thread &&
                           touches[1].time >= cell->floor;
    clock_join(&current->clock, cell->updates->clock);
    touch->access = touches[is_second].access;
    touch->site = touches[is_second].site;
    touches[0] = *touch;
    touches[1].time = 0;
}

void races_note(const struct history *cell, const struct event *event)
{
    struct touch touch = {block->number,          now,
                          site_of(event->pc),     (uint16_t)current->number,
                          (uint8_t)event->access, false};
    /* A plain write after a fence, to a word that atomics use, opens a lock or resets a count. */
    if (event->access == ACCESS_WRITE && UNLIKELY(current->clock) && has_updates(cell))
        touch.access = ACCESS_STORE;
    if (event->access == ACCESS_OBSERVE)
        note_observation(cell, &touch);
    else if (!modifies(event->access))
        note_read(cell, event, &touch);
    else if (touch.access == ACCESS_WRITE ||
             (event->access == ACCESS_STORE && !cell->is_global && !current->clock))
        note_write(cell, event, &touch);
    else
        note_update(cell, event, &touch);
}
