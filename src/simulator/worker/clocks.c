/* Vector clocks, as binary tries with no single children. A grid's last block may learn of a
 * million threads, one block at a time, so a join must cost only as much as two clocks differ. */
#include <stdlib.h>

#include "simulator/worker/tracking.h"

struct clock {
    uint64_t key; /* of a leaf; or the bits above `bit` that all keys below share */
    uint64_t bit; /* the one that tells the sides apart; 0 in a leaf */
    struct clock *sides[2];
    uint64_t serial, covered; /* `covered` is the serial of a clock that adds nothing to this one */
    uint32_t time, references;
};

static struct slab {
    struct slab *next;
    struct clock clocks[1024];
} * slabs;
static size_t unused_in_slab;
static struct clock *spare;
static uint64_t serial;

void clocks_reset(void)
{
    for (struct slab *slab; (slab = slabs); free(slab))
        slabs = slab->next;
    unused_in_slab = 0;
    spare = NULL;
}

static struct clock *make(struct clock contents)
{
    struct clock *made = spare;
    if (!made && unused_in_slab == 0) {
        struct slab *slab = must(malloc(sizeof *slab));
        slab->next = slabs;
        slabs = slab;
        unused_in_slab = COUNT(slab->clocks);
    }
    if (made)
        spare = made->sides[0];
    else
        made = &slabs->clocks[--unused_in_slab];
    *made = contents;
    made->serial = ++serial;
    made->references = 1;
    return made;
}

static struct clock *hold(struct clock *clock)
{
    if (clock)
        clock->references++;
    return clock;
}

/* NOLINTBEGIN(misc-no-recursion): a trie is at most as deep as a key has bits */
static void drop(struct clock *clock)
{
    if (!clock || --clock->references > 0)
        return;
    drop(clock->sides[0]);
    drop(clock->sides[1]);
    clock->sides[0] = spare;
    spare = clock;
}

/* The bits that all keys under a branch at `bit` share. */
static uint64_t above(uint64_t bit)
{
    return bit ? ~(2 * bit - 1) : UINT64_MAX;
}

static struct clock *join(struct clock *a, struct clock *b);

/* Joins `b` into a branch whose keys surround its own. */
static struct clock *join_into_branch(struct clock *a, struct clock *b)
{
    struct clock *sides[2];
    for (size_t side = 0; side < 2; side++)
        sides[side] = join(a->sides[side], a->bit == b->bit                   ? b->sides[side]
                                           : side == ((b->key & a->bit) != 0) ? b
                                                                              : NULL);
    struct clock *same = sides[0] == a->sides[0] && sides[1] == a->sides[1]   ? a
                         : sides[0] == b->sides[0] && sides[1] == b->sides[1] ? b
                                                                              : NULL;
    if (!same)
        return make((struct clock){.key = a->key, .bit = a->bit, .sides = {sides[0], sides[1]}});
    drop(sides[0]);
    drop(sides[1]);
    same->covered = same == a ? b->serial : a->serial;
    return hold(same);
}

static struct clock *join(struct clock *a, struct clock *b)
{
    if (!a || !b || a == b)
        return hold(a ? a : b);
    if (a->covered == b->serial || b->covered == a->serial)
        return hold(a->covered == b->serial ? a : b);
    if (a->bit < b->bit)
        return join(b, a);
    const uint64_t difference = (a->key ^ b->key) & above(a->bit);
    if (difference == 0 && a->bit > 0)
        return join_into_branch(a, b);
    if (difference == 0)
        return hold(a->time > b->time || (a->time == b->time && a->serial < b->serial) ? a : b);
    const uint64_t bit = UINT64_C(1) << (63 - __builtin_clzll(difference));
    const bool is_second = a->key & bit;
    return make((struct clock){.key = a->key & above(bit),
                               .bit = bit,
                               .sides = {hold(is_second ? b : a), hold(is_second ? a : b)}});
}

static void copy_keys(struct clock **clock, const struct clock *part, uint64_t from, uint64_t to,
                      uint64_t mask)
{
    if (!part || ((part->key ^ from) & mask & above(part->bit)))
        return;
    if (part->bit == 0)
        clock_raise(clock, (part->key & ~mask) | to, part->time);
    copy_keys(clock, part->sides[0], from, to, mask);
    copy_keys(clock, part->sides[1], from, to, mask);
}
/* NOLINTEND(misc-no-recursion) */

uint32_t clock_get(const struct clock *clock, uint64_t key)
{
    while (clock && clock->bit)
        clock = clock->sides[(key & clock->bit) != 0];
    return clock && clock->key == key ? clock->time : 0;
}

void clock_join(struct clock **clock, struct clock *other)
{
    struct clock *old = *clock;
    *clock = join(old, other);
    drop(old);
}

void clock_raise(struct clock **clock, uint64_t key, uint32_t time)
{
    if (clock_get(*clock, key) >= time)
        return;
    struct clock *leaf = make((struct clock){.key = key, .time = time});
    clock_join(clock, leaf);
    drop(leaf);
}

void clock_copy_keys(struct clock **clock, uint64_t from, uint64_t to, unsigned low_bits)
{
    struct clock *old = hold(*clock);
    copy_keys(clock, old, from, to, UINT64_MAX << low_bits);
    drop(old);
}

void clock_clear(struct clock **clock)
{
    drop(*clock);
    *clock = NULL;
}
