/* Detecting data races. Two threads race if they access the same bytes, one of them writes, and
 * neither comes before the other. These idioms are no race:
 *
 * - a store that leaves the bytes as they are, as when threads all store one value;
 * - volatile accesses and atomics among themselves, though in shared memory a volatile write
 *   needs a fence before it; and in global memory a volatile read beside any write;
 * - a plain read beside a swap, or beside an atomic that it may spare, such as a minimum;
 * - marking a word that threads test, as a search does with a flag or with the level of a node. */
#include <string.h>

#include "simulator/worker/tracking.h"

enum {
    LONGEST_SUSPECT_WRITE = 1 << 16,
    MAX_MARKS = 16
};

enum idiom {
    IDIOM_NONE,
    IDIOM_MARKS,       /* a write over 0, -1 or INT_MAX in a word that threads test */
    IDIOM_CLEARS,      /* the same over 1 */
    IDIOM_TAKES_RESULT /* a read of what atomics make, which cannot be meant to spare one */
};

/* The one value with which each write in the source marks words. */
static struct mark {
    uint32_t site;
    uint64_t value;
} marks[MAX_MARKS];
static size_t mark_count;

/* A write that races unless it leaves the bytes as they are. */
static struct {
    struct event event; /* with a size of 0 if there is none */
    struct touch other;
    bool is_global;
    enum idiom idiom;
    unsigned char bytes[LONGEST_SUSPECT_WRITE];
} suspect;

void races_begin_run(void)
{
    suspect.event.size = mark_count = 0;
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
        [ACCESS_SWAP] = {"atomically swaps", "atomically swapped"},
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

/* Whether a write that may mark a word has left the value that it leaves in all others. */
static bool is_mark(enum idiom idiom, uint32_t site, const struct event *word)
{
    const uint64_t value = word_at(word->address, word->size);
    if (idiom != IDIOM_MARKS)
        return idiom == IDIOM_CLEARS && value == 0;
    crew_disband();
    for (size_t i = 0; i < mark_count; i++)
        if (marks[i].site == site)
            return marks[i].value == value;
    if (mark_count < MAX_MARKS)
        marks[mark_count++] = (struct mark){site, value};
    return true;
}

void races_settle(void)
{
    if (!UNLIKELY(suspect.event.size))
        return;
    const struct event event = suspect.event;
    suspect.event.size = 0;
    if (memcmp(pointer_to(event.address), suspect.bytes, event.size) != 0 &&
        !is_mark(suspect.idiom, site_of(event.pc), &event))
        report_race(&event, &suspect.other, suspect.is_global);
}

/* Adds a cell to the suspect write, or makes it the start of one. */
static void add_to_suspect(const struct history *cell, const struct event *event,
                           const struct touch *other, enum idiom idiom)
{
    if (suspect.event.size == 0) {
        suspect.event = (struct event){cell->address, 0, ACCESS_WRITE, event->pc};
        suspect.other = *other;
        suspect.is_global = cell->is_global;
        suspect.idiom = modifies(other->access) ? IDIOM_NONE : idiom;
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

static bool can_race(const struct touch *touch, const struct touch *earlier, bool is_global)
{
    if (!modifies(touch->access) &&
        (!modifies(earlier->access) || earlier->access == ACCESS_REPEAT))
        return false;
    if (synchronises(touch->access) && synchronises(earlier->access))
        return false;
    if (modifies(touch->access) && modifies(earlier->access))
        return true;
    const struct touch *read = modifies(touch->access) ? earlier : touch;
    const enum access change = read == touch ? earlier->access : touch->access;
    if (read->access == ACCESS_LOAD)
        return !is_global;
    return change == ACCESS_TEST ? read->idiom == IDIOM_TAKES_RESULT
                                 : change != ACCESS_EXCHANGE && change != ACCESS_SWAP;
}

/* The first of `count` earlier accesses that races with this one; or NULL. */
static inline const struct touch *find_race(const struct history *cell, const struct touch *touch,
                                            const struct touch *touches, size_t count)
{
    for (const struct touch *earlier = touches; earlier && earlier < touches + count; earlier++) {
        if (earlier->time < cell->floor || order_in_block(earlier))
            continue;
        if (earlier->block != block->number &&
            !(synchronises(touch->access) && synchronises(earlier->access)))
            crew_disband();
        if (can_race(touch, earlier, cell->is_global) && !order_by_fences(earlier))
            return earlier;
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

/* In global memory, threads of a graph algorithm read what others are lowering, so only a read
 * after the thread's own atomic counts there. */
static bool takes_result(const struct history *cell, const struct event *event)
{
    return !cell->updates->are_guarded && (!cell->is_global || current->tested == event->address);
}

static void note_read(const struct history *cell, const struct event *event, struct touch *touch)
{
    if (UNLIKELY(has_updates(cell))) {
        const bool is_recent =
            cell->is_global || cell->updates->touches[0].time >= block->barrier_time;
        touch->idiom = is_recent && takes_result(cell, event) ? IDIOM_TAKES_RESULT : IDIOM_NONE;
        clock_join(&current->clock, cell->updates->clock);
    }
    const struct touch *other = find_race(cell, touch, cell->write, 1);
    if (!other && UNLIKELY(has_updates(cell)))
        other = find_race(cell, touch, cell->updates->touches, 2);
    if (UNLIKELY(other) && !is_mark(other->idiom, other->site, event))
        report_race(event, other, cell->is_global);
    if (cell->reads)
        remember(cell->reads, touch, cell->floor);
}

static const struct touch *find_any_race(const struct history *cell, const struct touch *touch)
{
    const struct touch *other = find_race(cell, touch, cell->write, 1);
    other = other ? other : find_race(cell, touch, cell->reads, 2);
    return other || !cell->updates ? other : find_race(cell, touch, cell->updates->touches, 2);
}

/* A word that threads test has been read by the one that writes it, or by several. */
static enum idiom idiom_of_write(const struct history *cell, const struct event *event)
{
    const struct touch *reads = cell->reads;
    if (!reads || reads[0].time < cell->floor ||
        (reads[1].time < cell->floor && !order_in_block(&reads[0])) ||
        event->size > sizeof(uint64_t) || (!cell->is_global && event->access != ACCESS_STORE))
        return IDIOM_NONE;
    const uint64_t old = word_at(event->address, event->size);
    const uint64_t ones = UINT64_MAX >> (64 - 8 * event->size);
    return old == 0 || old == ones || old == ones / 2 ? IDIOM_MARKS
           : old == 1                                 ? IDIOM_CLEARS
                                                      : IDIOM_NONE;
}

static void note_write(const struct history *cell, const struct event *event, struct touch *touch)
{
    touch->access = ACCESS_WRITE;
    touch->idiom = (uint8_t)idiom_of_write(cell, event);
    const struct touch *other = find_any_race(cell, touch);
    if (UNLIKELY(other)) {
        add_to_suspect(cell, event, other, touch->idiom);
        touch->access = ACCESS_REPEAT;
    }
    *cell->write = *touch;
}

/* Whether a plain read since the last barrier may have been a test before an atomic. */
static bool has_guard(const struct history *cell)
{
    for (const struct touch *read = cell->reads; read && read < cell->reads + 2; read++)
        if (read->time >= cell->floor && read->idiom != IDIOM_TAKES_RESULT &&
            (read->block != block->number || read->time >= block->barrier_time))
            return true;
    return false;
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
    const struct touch *other = find_any_race(cell, touch);
    touch->idiom =
        (uint8_t)(touch->access == ACCESS_STORE ? idiom_of_write(cell, event) : IDIOM_NONE);
    other = !other && loses_update(cell, event) ? cell->updates->touches : other;
    if (other && touch->access == ACCESS_STORE)
        add_to_suspect(cell, event, other, touch->idiom);
    else if (other)
        report_race(event, other, cell->is_global);

    cell->updates->are_guarded =
        (has_updates(cell) && cell->updates->are_guarded) || has_guard(cell);
    current->tested = touch->access == ACCESS_TEST ? event->address : current->tested;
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
                          (uint8_t)event->access, IDIOM_NONE};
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
