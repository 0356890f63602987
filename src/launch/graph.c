/* Running a sequence's steps: as the driver's graph, or else one by one on streams of its own. */
#include <stdlib.h>

#include "launch/launches.h"

/* These streams are not on the device's list, so that nothing waits for one during a capture. A run
 * joins them to its own stream, which is. */
static void close_branches(pgpu_sequence *sequence)
{
    pgpu_device *device = sequence->device;
    for (size_t i = 0; sequence->marks && i < sequence->mark_count; i++)
        if (sequence->marks[i].device)
            BACKEND_DESTROY(device, event_destroy, &sequence->marks[i]);
    for (size_t i = 0; sequence->branches && i < sequence->branch_count; i++)
        if (sequence->branches[i].device)
            BACKEND_DESTROY(device, stream_destroy, &sequence->branches[i]);
    free(sequence->marks);
    free(sequence->branches);
    sequence->marks = NULL;
    sequence->branches = NULL;
}

static pgpu_status open_branches(pgpu_sequence *sequence)
{
    pgpu_device *device = sequence->device;
    sequence->branches = calloc(sequence->branch_count + 1, sizeof *sequence->branches);
    sequence->marks = calloc(sequence->mark_count + 1, sizeof *sequence->marks);
    if (!sequence->branches || !sequence->marks)
        return FAIL_HOST_MEMORY();
    for (size_t i = 0; i < sequence->branch_count; i++) {
        sequence->branches[i].device = device;
        TRY(BACKEND_TRY(device, stream_create, &sequence->branches[i]));
    }
    for (size_t i = 0; i < sequence->mark_count; i++) {
        sequence->marks[i].device = device;
        TRY(BACKEND_TRY_OPTIONAL(device, event_create, &sequence->marks[i]));
    }
    return PGPU_OK;
}

static pgpu_status run_step(pgpu_sequence *sequence, struct step *step, pgpu_stream *trunk)
{
    pgpu_device *device = sequence->device;
    pgpu_stream *stream = step->branch > 0 ? &sequence->branches[step->branch - 1] : trunk;
    if (step->branch > 0)
        stream->captures = trunk->captures;
    if (step->kind == STEP_MARK)
        return BACKEND_TRY(device, event_record, &sequence->marks[step->mark], stream);
    if (step->kind == STEP_FOLLOW)
        return BACKEND_TRY(device, stream_follow, stream, &sequence->marks[step->mark]);
    TRY(step->run(step, stream));
    return step->launch && stream->captures && sequence->is_editable
               ? BACKEND_TRY(device, sequence_note_node, step, stream)
               : PGPU_OK;
}

static pgpu_status replay(void *user, pgpu_stream *stream)
{
    pgpu_sequence *sequence = user;
    pgpu_status status = PGPU_OK;
    for (size_t i = 0; i < sequence->count && status == PGPU_OK; i++)
        status = run_step(sequence, &sequence->steps[i], stream);
    /* After a failure, nothing else would wait for the branches. */
    for (size_t i = 0; status != PGPU_OK && !stream->captures && i < sequence->branch_count; i++)
        status = stream_wait_after(&sequence->branches[i], status);
    return status;
}

/* Callback for memory_try. */
static pgpu_status capture(void *object)
{
    pgpu_sequence *sequence = object;
    pgpu_device *device = sequence->device;
    pgpu_stream stream = {.device = device, .captures = true};
    pgpu_status status = BACKEND_TRY(device, stream_create, &stream);
    if (status == PGPU_OK)
        status = BACKEND_TRY(device, sequence_create, sequence, replay, &stream);
    device->vtable->stream_destroy(&stream);
    return status;
}

pgpu_status graph_create(pgpu_sequence *sequence)
{
    const uint64_t features = sequence->device->info.features;
    /* A simulator finds races between branches only on streams, and sees no view in a changed node.
     */
    const bool is_checked = (features & PGPU_FEATURE_SIMULATED) &&
                            (sequence->branch_count > 0 || sequence->is_editable);
    pgpu_status status = open_branches(sequence);
    if (status == PGPU_OK && sequence->count > 0 && (features & PGPU_FEATURE_GRAPHS) && !is_checked)
        status = memory_try(sequence->device, capture, sequence);
    if (status != PGPU_OK || sequence->native.pointer)
        close_branches(sequence);
    return status;
}

pgpu_status graph_run(pgpu_sequence *sequence, pgpu_stream *stream)
{
    if (!sequence->native.pointer)
        return replay(sequence, stream);
    const struct step *end = sequence->steps + sequence->count;
    const bool watched = sequence->device->watchers > 0;
    for (const struct step *step = sequence->steps; watched && step < end; step++)
        TRY(use_announce(step, stream));
    TRY(BACKEND_TRY(sequence->device, sequence_run, sequence, stream));
    for (const struct step *step = sequence->steps; step < end; step++) {
        if (step->launch)
            launch_note_run(step->launch, stream);
        TRY(watched ? use_conclude(step, stream) : PGPU_OK);
    }
    return PGPU_OK;
}

/* Finding a graph's nodes costs a driver call for each, so only a sequence that changes pays. */
pgpu_status graph_update(pgpu_sequence *sequence, const struct step *step)
{
    const union native first = sequence->native;
    if (!first.pointer)
        return PGPU_OK;
    if (sequence->is_editable)
        return BACKEND_TRY(sequence->device, sequence_update, sequence, step);
    sequence->native.pointer = NULL;
    sequence->is_editable = true;
    const pgpu_status status = graph_create(sequence);
    sequence->is_editable = status == PGPU_OK;
    *(status == PGPU_OK ? &sequence->native_retired : &sequence->native) = first;
    return status;
}

void graph_destroy(pgpu_sequence *sequence)
{
    if (sequence->native.pointer || sequence->native_retired.pointer || sequence->branch_count > 0)
        device_drain(sequence->device);
    BACKEND_DESTROY(sequence->device, sequence_destroy, sequence);
    close_branches(sequence);
}
