/* Recording a sequence: its steps, and the streams and events that make its branches. */
#include <stdlib.h>

#include "device/devices.h"

struct branch {
    struct branch *next;
    const pgpu_stream *origin; /* the user's stream; NULL once that is released */
    pgpu_stream recorder;
};

/* The recordings that this thread is inside, innermost first. */
static _Thread_local struct recording {
    struct recording *outer;
    pgpu_sequence *sequence;
    struct branch *branches;
} * current;

static struct branch *find_branch(const pgpu_stream *stream)
{
    for (const struct recording *recording = current; recording; recording = recording->outer)
        for (struct branch *branch = recording->branches; branch; branch = branch->next)
            if (branch->origin == stream)
                return branch;
    return NULL;
}

pgpu_stream *recording_redirect(pgpu_stream *stream)
{
    struct branch *branch = find_branch(stream);
    return branch ? &branch->recorder : stream;
}

pgpu_status recording_refuse_stray(const pgpu_device *device)
{
    for (const struct recording *recording = current; recording; recording = recording->outer)
        if (recording->sequence->device == device)
            return FAIL(PGPU_BAD_ARGUMENT,
                        "the work would run now, and not be recorded; give it the recording "
                        "stream, or one that has followed an event of that");
    return PGPU_OK;
}

void recording_forget(const pgpu_stream *stream)
{
    struct branch *branch = find_branch(stream);
    if (branch)
        branch->origin = NULL;
}

pgpu_status recording_add(const pgpu_stream *recorder, struct step step)
{
    pgpu_sequence *sequence = recorder->recording;
    step.branch = recorder->branch;
    os_lock(&sequence->mutex);
    struct step *steps = realloc(sequence->steps, (sequence->count + 1) * sizeof *steps);
    if (steps) {
        step.launches_before = sequence->launch_count;
        sequence->launch_count += step.launch != NULL;
        sequence->steps = steps;
        steps[sequence->count++] = step;
    }
    os_unlock(&sequence->mutex);
    if (steps)
        return PGPU_OK;
    if (step.release)
        step.release(&step);
    return FAIL_HOST_MEMORY();
}

static size_t count_one_more(pgpu_sequence *sequence, size_t *count)
{
    os_lock(&sequence->mutex);
    const size_t before = (*count)++;
    os_unlock(&sequence->mutex);
    return before;
}

void recording_skip_launch(const pgpu_stream *recorder)
{
    count_one_more(recorder->recording, &recorder->recording->launch_count);
}

pgpu_status recording_mark(const pgpu_stream *recorder, pgpu_event *event)
{
    pgpu_sequence *sequence = recorder->recording;
    const size_t mark = event->sequence == sequence->serial
                            ? event->mark
                            : count_one_more(sequence, &sequence->mark_count);
    TRY(recording_add(recorder, (struct step){.kind = STEP_MARK, .mark = mark}));
    event->sequence = sequence->serial;
    event->mark = mark;
    return PGPU_OK;
}

pgpu_status recording_check_outside(const pgpu_event *event)
{
    return event->sequence
               ? FAIL(PGPU_BAD_ARGUMENT, "the event was last recorded in a sequence, so only that "
                                         "sequence's streams can follow it")
               : PGPU_OK;
}

/* Makes `*stream` a branch of the sequence that the event is in, and changes it to the recorder. */
static pgpu_status add_branch(pgpu_stream **stream, const pgpu_event *event)
{
    pgpu_device *device = (*stream)->device;
    struct recording *recording = current;
    while (recording && recording->sequence->serial != event->sequence)
        recording = recording->outer;
    if (!recording)
        return recording_check_outside(event);
    pgpu_sequence *sequence = recording->sequence;
    if (device != sequence->device)
        return device_refuse_other(sequence->device, "stream", device);
    if (*stream == &device->stream)
        return FAIL(
            PGPU_BAD_ARGUMENT,
            "the default stream cannot be a branch of a sequence; create a stream for that");
    struct branch *branch = malloc(sizeof *branch);
    if (!branch)
        return FAIL_HOST_MEMORY();
    *branch = (struct branch){recording->branches,
                              *stream,
                              {.device = device,
                               .recording = sequence,
                               .branch = count_one_more(sequence, &sequence->branch_count) + 1}};
    recording->branches = branch;
    *stream = &branch->recorder;
    return PGPU_OK;
}

pgpu_status recording_follow(pgpu_stream *stream, const pgpu_event *event)
{
    if (!stream->recording)
        TRY(add_branch(&stream, event));
    if (!stream->recording)
        return PGPU_OK;
    if (event->sequence == stream->recording->serial)
        return recording_add(stream, (struct step){.kind = STEP_FOLLOW, .mark = event->mark});
    return event->recorded || event->sequence
               ? FAIL(PGPU_BAD_ARGUMENT,
                      "a sequence cannot follow an event that was recorded outside it")
               : PGPU_OK;
}

static pgpu_status join(pgpu_stream *trunk, const struct branch *branch)
{
    pgpu_event end = {0};
    TRY(recording_mark(&branch->recorder, &end));
    return recording_follow(trunk, &end);
}

pgpu_status recording_run(pgpu_sequence *sequence, struct pipeline pipeline)
{
    static _Atomic(uint64_t) serials;
    pgpu_device *device = sequence->device;
    pgpu_stream trunk = {.device = device, .recording = sequence};
    /* Not on the stack: a test's failed assertion may jump out of the pipeline. */
    struct recording *recording = calloc(1, sizeof *recording);
    if (!recording)
        return FAIL_HOST_MEMORY();
    *recording = (struct recording){current, sequence, NULL};
    sequence->serial = ++serials;
    current = recording;
    device->recordings++;
    pgpu_status status = pipeline_run(&pipeline, &trunk);
    device->recordings--;
    current = recording->outer;
    for (struct branch *branch = recording->branches, *next; branch; branch = next) {
        next = branch->next;
        status = status == PGPU_OK ? join(&trunk, branch) : status;
        free(branch);
    }
    free(recording);
    return status;
}
