/* Copies and fills on the device, which a stream either enqueues or records in a sequence. */
#include "device/devices.h"

static pgpu_status run_transfer(const struct step *step, pgpu_stream *stream)
{
    TRY(use_announce(step, stream));
    if (step->pattern_size > 0)
        TRY(BACKEND_TRY(stream->device, buffer_fill, &step->to, step->width, step->pattern,
                        step->pattern_size, stream));
    else
        TRY(BACKEND_TRY(stream->device, buffer_copy, &step->to, &step->from, step->width,
                        step->height, stream));
    return use_conclude(step, stream);
}

static void release_transfer(const struct step *step)
{
    pgpu_buffer_release(step->to.buffer);
    pgpu_buffer_release(step->from.buffer);
}

pgpu_status step_enqueue(const struct step *transfer, pgpu_stream *stream)
{
    if (!stream->recording)
        return run_transfer(transfer, stream);
    struct step step = *transfer;
    step.run = run_transfer;
    step.release = release_transfer;
    if (step.to.buffer)
        retain(&step.to.buffer->references);
    if (step.from.buffer)
        retain(&step.from.buffer->references);
    return recording_add(stream, step);
}
