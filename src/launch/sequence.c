/* Sequences: recording work once and replaying it, as a graph where the device has graphs. */
#include <stdlib.h>

#include "launch/launches.h"

static pgpu_status replay(void *user, pgpu_stream *stream)
{
    const pgpu_sequence *sequence = user;
    for (size_t i = 0; i < sequence->count; i++)
        TRY(sequence->steps[i].run(&sequence->steps[i], stream));
    return PGPU_OK;
}

/* Captures on a private stream, so that nothing else can wait for the stream during the capture. */
static pgpu_status make_graph(void *object)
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

pgpu_status pgpu_sequence_record(pgpu_device *device, pgpu_pipeline *pipeline, void *user,
                                 pgpu_sequence **sequence)
{
    REQUIRE_OUTPUT(sequence);
    REQUIRE(device);
    REQUIRE(pipeline);
    TRY(device_check(device));
    pgpu_sequence *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_HOST_MEMORY();
    made->device = device_retain(device);
    os_mutex_init(&made->mutex);
    pgpu_stream recorder = {.device = device, .recording = made};
    pgpu_status status = pipeline_run(&(struct pipeline){pipeline, user}, &recorder);
    if (status == PGPU_OK && made->count > 0 && (device->info.features & PGPU_FEATURE_GRAPHS))
        status = memory_try(device, make_graph, made);
    if (status == PGPU_OK)
        *sequence = made;
    else
        pgpu_sequence_release(made);
    return status;
}

void pgpu_sequence_release(pgpu_sequence *sequence)
{
    if (!sequence)
        return;
    if (sequence->native.pointer)
        device_drain(sequence->device);
    BACKEND_DESTROY(sequence->device, sequence_destroy, sequence);
    for (size_t i = 0; i < sequence->count; i++)
        sequence->steps[i].release(&sequence->steps[i]);
    os_mutex_destroy(&sequence->mutex);
    pgpu_device_release(sequence->device);
    free(sequence->steps);
    free(sequence);
}

static pgpu_status run_graph(pgpu_sequence *sequence, pgpu_stream *stream)
{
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

pgpu_status pgpu_sequence_run(pgpu_sequence *sequence, pgpu_stream *stream)
{
    REQUIRE(sequence);
    TRY(stream_choose(sequence->device, &stream));
    if (!sequence->native.pointer)
        return replay(sequence, stream);
    os_lock(&sequence->mutex);
    const pgpu_status status = run_graph(sequence, stream);
    os_unlock(&sequence->mutex);
    return status;
}
