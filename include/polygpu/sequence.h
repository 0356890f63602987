/* A sequence is work that is recorded once and then run many times. A sequence is a graph on CUDA
 * and HIP, and is replayed step by step on OpenCL.
 *
 *     static pgpu_status step(void *launch, pgpu_stream *stream)
 *     {
 *         return pgpu_launch_run(launch, stream);
 *     }
 *
 *     PGPU_SCOPED(pgpu_sequence, sequence);
 *     PGPU_CHECK(pgpu_sequence_record(device, step, launch, &sequence));
 *     PGPU_CHECK(pgpu_sequence_run(sequence, NULL));
 */
#ifndef POLYGPU_SEQUENCE_H
#define POLYGPU_SEQUENCE_H

#include <polygpu/stream.h>

PGPU_BEGIN

/* Creates a sequence by calling `pipeline` once, with `user` and a stream that records work instead
 * of running it. The recording stream accepts launches, dispatched calls with no host arrays, and
 * copies and fills within the device that do not block; anything else is PGPU_BAD_ARGUMENT. If the
 * pipeline fails, this call fails with the same status.
 *
 * Each step keeps the arguments that it has when it is recorded, and keeps them alive. Named
 * constants and textures are not recorded with a step: bind each name before recording.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_sequence_record(pgpu_device *device,
                                                        pgpu_pipeline *pipeline, void *user,
                                                        pgpu_sequence **sequence);

/* Releases a sequence and the arguments that it keeps. Releasing a sequence that is a graph waits
 * for the device's streams. */
PGPU_API void pgpu_sequence_release(pgpu_sequence *sequence);

/* Enqueues every step of the sequence on `stream`, in order, without blocking. A sequence with no
 * steps does nothing. Fails with PGPU_BAD_ARGUMENT on a recording stream: sequences do not nest. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_sequence_run(pgpu_sequence *sequence, pgpu_stream *stream);

PGPU_END

#endif
