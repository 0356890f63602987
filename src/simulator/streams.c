/* Races between streams.
 *
 * Work runs only when something waits for it, so the host learns of its end before it can enqueue
 * more. It can therefore race only with work that is waiting as it runs, and that does not follow
 * it through an event. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "mock/objects.h"
#include "simulator/simulator.h"

/* A launch or a copy that has run. */
struct past {
    struct past *next;
    uint64_t horizon; /* the number of the last work that was waiting then */
    /* The streams whose next work comes after it, and the numbers of the events that do. */
    struct text followers, records;
    struct text stretches; /* those of each use in turn */
    uint64_t counts[USE_COUNT];
    struct text kernel; /* empty for a copy */
    uint64_t module;
    uint64_t grid[3], block[3];
};

static bool has(const struct text *list, uint64_t number)
{
    for (size_t i = 0; i < list->size / sizeof number; i++)
        if (((const uint64_t *)(const void *)list->data)[i] == number)
            return true;
    return false;
}

static void add(struct text *list, uint64_t number)
{
    if (!has(list, number))
        text_append_bytes(list, &number, sizeof number);
}

static void past_free(struct past *past)
{
    text_free(&past->followers);
    text_free(&past->records);
    text_free(&past->stretches);
    text_free(&past->kernel);
    free(past);
}

/* Forgets the work that nothing from `number` on can race with. The list is newest first. */
static void forget_before(struct simulator *simulator, uint64_t number)
{
    struct past **link = &simulator->past;
    while (*link && (*link)->horizon >= number)
        link = &(*link)->next;
    for (struct past *past; (past = *link); past_free(past))
        *link = past->next;
}

void streams_free(struct simulator *simulator)
{
    forget_before(simulator, UINT64_MAX);
}

static size_t list_rows(uint64_t start, size_t pitch, const struct operation *copy,
                        struct text *list)
{
    const size_t rows = pitch == copy->width ? 1 : copy->height;
    for (size_t row = 0; start && row < rows; row++) {
        const struct stretch stretch = {.start = start + row * pitch,
                                        .size = copy->width * (copy->height / rows)};
        text_append_bytes(list, &stretch, sizeof stretch);
    }
    return start ? rows : 0;
}

/* Returns NULL if memory runs out. */
static struct past *describe(pgpu_mock *mock, const struct operation *work)
{
    struct past *past = calloc(1, sizeof *past);
    struct reply reply;
    if (!past)
        return NULL;
    past->horizon = mock->operation_count;
    add(&past->followers, work->stream);
    if (work->kind == OPERATION_COPY) {
        past->counts[USE_READ] =
            list_rows(work->from_address ? work->from_address : (uintptr_t)work->from,
                      work->from_pitch, work, &past->stretches);
        past->counts[USE_WRITE] =
            list_rows(work->to_address ? work->to_address : (uintptr_t)work->to, work->to_pitch,
                      work, &past->stretches);
    } else {
        simulator_send(mock, (struct request){.kind = REQUEST_FOOTPRINT}, NULL);
        simulator_receive(mock, &reply, &past->stretches);
        memcpy(past->counts, reply.stretch_counts, sizeof past->counts);
        past->stretches.failed |= reply.report_count > 0;
        text_append_string(&past->kernel, work->launch.kernel);
        past->module = work->function->parent->handle;
        memcpy(past->grid, work->launch.grid, sizeof past->grid);
        memcpy(past->block, work->launch.block, sizeof past->block);
    }
    if (!past->stretches.failed && !past->followers.failed)
        return past;
    past_free(past);
    return NULL;
}

/* A walk through the stretches of one use by one piece of work. */
struct side {
    const struct past *past;
    size_t use;
    const struct stretch *at, *end;
};

static struct side side_of(const struct past *past, size_t use)
{
    const struct stretch *first = (const void *)text_string(&past->stretches);
    for (size_t earlier = 0; earlier < use; earlier++)
        first += past->counts[earlier];
    return (struct side){past, use, first, first + past->counts[use]};
}

static void to_index(uint32_t number, const uint64_t size[3], uint32_t index[3])
{
    for (size_t axis = 0; size[0] > 0 && axis < 3; number /= (uint32_t)size[axis++])
        index[axis] = number % (uint32_t)size[axis];
}

static struct culprit culprit_of(const pgpu_mock *mock, const struct past *past)
{
    return (struct culprit){text_string(&past->kernel),
                            past->module ? object_at(mock, past->module) : NULL};
}

static void report_race(pgpu_mock *mock, struct side own, struct side other)
{
    static const char *const verbs[] = {"reads", "writes", "updates"};
    const uint64_t address = own.at->start > other.at->start ? own.at->start : other.at->start;
    const struct object *memory = object_at(mock, address);
    const bool is_kernel = other.past->kernel.size > 0;
    struct report report = {
        .check = CHECK_STREAMS, .place = own.at->place, .other_place = other.at->place};
    struct text what = {0};
    text_append(&what, "a race between streams: with no event or wait between, %s %s ",
                own.past->kernel.size > 0 ? "it" : "a copy", verbs[own.use]);
    if (memory)
        text_append(&what, "offset %" PRIu64 " of %" PRIu64 " bytes", address - memory->handle,
                    memory->size);
    else
        text_append(&what, "host memory");
    text_append(&what, ", which %s%.100s%s %s on another stream%s",
                is_kernel ? "kernel '" : "a copy", text_string(&other.past->kernel),
                is_kernel ? "'" : "", verbs[other.use], is_kernel ? " at" : "");
    (void)snprintf(report.what, sizeof report.what, "%s", text_string(&what));
    text_free(&what);
    to_index(own.at->block, own.past->grid, report.block);
    to_index(own.at->thread, own.past->block, report.thread);
    report_add(mock, &report, culprit_of(mock, own.past), culprit_of(mock, other.past));
}

/* Moves both sides on to their first overlap, and returns whether there is one. */
static bool find_overlap(struct side *a, struct side *b)
{
    if (a->at == a->end || b->at == b->end || a->end[-1].start + a->end[-1].size <= b->at->start ||
        b->end[-1].start + b->end[-1].size <= a->at->start)
        return false;
    while (a->at < a->end && b->at < b->end) {
        if (a->at->start + a->at->size <= b->at->start)
            a->at++;
        else if (b->at->start + b->at->size <= a->at->start)
            b->at++;
        else
            return true;
    }
    return false;
}

static void compare(pgpu_mock *mock, int device, const struct past *now, const struct past *earlier)
{
    for (size_t uses = 0; uses < (size_t)USE_COUNT * USE_COUNT; uses++) {
        struct side a = side_of(now, uses / USE_COUNT);
        struct side b = side_of(earlier, uses % USE_COUNT);
        if ((a.use == b.use && a.use != USE_WRITE) || !find_overlap(&a, &b))
            continue;
        if (!mock->lost[device])
            text_free(&mock->simulator->fault);
        mock->lost[device] = CUHIP_LAUNCH_FAILED;
        report_race(mock, now->kernel.size > 0 ? a : b, now->kernel.size > 0 ? b : a);
    }
}

static bool is_rival(const struct past *past, const struct operation *work)
{
    return work->number <= past->horizon && !has(&past->followers, work->stream);
}

static void note_work(pgpu_mock *mock, const struct operation *work)
{
    struct simulator *simulator = mock->simulator;
    const struct operation *waiting = mock->queue;
    const struct past *rival = simulator->past;
    while (waiting && !(waiting->stream != work->stream && operation_is_work(waiting)))
        waiting = waiting->next;
    while (rival && !is_rival(rival, work))
        rival = rival->next;
    struct past *now = waiting || rival ? describe(mock, work) : NULL;
    if (!now)
        return;
    for (; rival; rival = rival->next)
        if (is_rival(rival, work))
            compare(mock, work->device, now, rival);
    now->next = simulator->past;
    simulator->past = now;
}

void streams_note(pgpu_mock *mock, const struct operation *operation)
{
    forget_before(mock->simulator, mock->queue->number);
    if (operation_is_work(operation)) {
        note_work(mock, operation);
        return;
    }
    /* The host may open a gate after it has waited for anything. */
    for (struct past *past = mock->simulator->past; past; past = past->next) {
        if (operation->kind == OPERATION_RECORD && has(&past->followers, operation->stream))
            text_append_bytes(&past->records, &operation->number, sizeof operation->number);
        if (operation->kind == OPERATION_GATE ||
            (operation->kind == OPERATION_WAIT_EVENT && has(&past->records, operation->follow)))
            add(&past->followers, operation->stream);
    }
}
