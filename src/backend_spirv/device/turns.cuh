/* What all the threads of a block do between their turns: see meeting.cuh. */
#pragma GCC system_header

/* As on a GPU, lanes are together again wherever they can be: those at the earliest site go on,
 * once no other lane is running. Now and then they go on anyway, since the others may be waiting
 * for them. */
PGPU_DEV_INLINE pgpu_warp pgpu_summarize(const pgpu_slot *slots, unsigned turn)
{
    pgpu_warp warp = {~pgpu_lanes_present()};
    unsigned any = 0, all = ~0u, earliest = ~0u, has_run = 0;
    for (unsigned lane = 0; lane < 32; lane++) {
        const unsigned state = warp.gone >> lane & 1 ? PGPU_GONE : slots[lane].state;
        warp.gone |= (unsigned)(state == PGPU_GONE) << lane;
        warp.for_lanes |= (unsigned)(state == PGPU_FOR_LANES) << lane;
        warp.for_team |= (unsigned)(state == PGPU_FOR_TEAM) << lane;
        any |= state == PGPU_FOR_LANES ? slots[lane].mask : 0;
        all &= state == PGPU_FOR_LANES ? slots[lane].mask : ~0u;
        earliest =
            state == PGPU_FOR_SITE && slots[lane].mask < earliest ? slots[lane].mask : earliest;
        has_run |= state != PGPU_GONE && slots[lane].has_run;
    }
    warp.open_site = has_run && turn % 4096 != 0 ? 0 : earliest;
    warp.masks_differ = any != all;
    return warp;
}

/* The lanes that wait for the same as this thread. */
PGPU_DEV_INLINE unsigned pgpu_find_fellows(const pgpu_thread *self)
{
    const pgpu_warp &warp = self->exchange->warps[pgpu_rank() / 32];
    if (self->state == PGPU_FOR_LANES && !warp.masks_differ)
        return warp.for_lanes;
    const pgpu_slot *slots = self->exchange->slots + (pgpu_rank() & -32);
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < 32; lane++)
        lanes |= (unsigned)(slots[lane].state == self->state && slots[lane].mask == self->mask)
                 << lane;
    return lanes & ~warp.gone;
}

/* Returns whether the thread's meeting is complete, and if so gives the thread its result. */
PGPU_DEV_INLINE bool pgpu_settle(pgpu_thread *self)
{
    const pgpu_exchange *exchange = self->exchange;
    unsigned lanes = 0, missing = 0;
    if (self->state <= PGPU_FOR_BLOCK)
        return self->state == PGPU_FOR_NOTHING ||
               (self->state == PGPU_FOR_BLOCK && exchange->held_back != self->turn);
    if (self->state == PGPU_FOR_TEAM) {
        const unsigned first = pgpu_rank() & -self->mask;
        for (unsigned rank = first; rank < first + self->mask && rank < pgpu_threads(); rank += 32)
            missing |= ~(exchange->warps[rank / 32].gone | exchange->warps[rank / 32].for_team);
    } else {
        lanes = pgpu_find_fellows(self);
    }
    if (self->state == PGPU_FOR_LANES) {
        missing = self->mask & ~(lanes | exchange->warps[pgpu_rank() / 32].gone);
        lanes &= self->mask;
    }
    if (self->state == PGPU_FOR_SITE)
        missing = self->mask != exchange->warps[pgpu_rank() / 32].open_site;
    if (!missing)
        self->value = pgpu_answer(exchange->slots, self->operation, lanes, self->source);
    return !missing;
}

/* shell.c has the loop that calls these four. */
extern "C" void pgpu_begin_turns(void *thread)
{
    pgpu_thread *self = (pgpu_thread *)thread;
    self->may_run = true;
    self->exchange->runs = self->exchange->held_back = 0;
    pgpu_barrier();
}

extern "C" bool pgpu_begin_turn(void *thread)
{
    pgpu_thread *self = (pgpu_thread *)thread;
    self->state = self->may_run ? PGPU_GONE : self->state;
    return self->may_run;
}

/* Returns whether another turn is needed, which is the same for all threads. */
extern "C" bool pgpu_end_turn(void *thread)
{
    pgpu_thread *self = (pgpu_thread *)thread;
    pgpu_exchange *exchange = self->exchange;
    const unsigned rank = pgpu_rank(), turn = ++self->turn;
    exchange->slots[rank] = {self->value, self->mask, (unsigned short)self->state, self->may_run};
    if (self->state != PGPU_GONE && self->state != PGPU_FOR_BLOCK)
        exchange->held_back = turn;
    pgpu_barrier();
    if (rank % 32 == 0 && exchange->held_back == turn)
        exchange->warps[rank / 32] = pgpu_summarize(exchange->slots + rank, turn);
    pgpu_barrier();
    self->may_run = pgpu_settle(self);
    if (self->may_run || self->state == PGPU_FOR_SITE)
        exchange->runs = turn;
    pgpu_barrier();
    return exchange->runs == turn;
}

extern "C" void pgpu_end_turns(void *thread)
{
    const pgpu_thread *self = (pgpu_thread *)thread;
    if (self->state != PGPU_GONE && self->reports)
        pgpu_report_fault(self->reports, "a barrier that some of its threads will never reach", "");
}
