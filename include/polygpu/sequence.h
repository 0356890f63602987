/* A sequence is work that is recorded once and then run many times. A sequence is a graph with
 * PGPU_FEATURE_GRAPHS, unless on HIP it has a cooperative launch, and is otherwise replayed.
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

#include <polygpu/argument.h>
#include <polygpu/stream.h>

PGPU_BEGIN

/* Creates a sequence by calling `pipeline` once, with `user` and a stream that records work instead
 * of running it. The recording stream accepts launches, dispatched calls with no host arrays, and
 * copies and fills within the device that do not block; anything else is PGPU_BAD_ARGUMENT. So is
 * such work on a stream of the device that is not recording, since it would run at once and be left
 * out. If the pipeline fails, this call fails with the same status.
 *
 * A stream becomes a branch of the sequence when it follows an event that was recorded on the
 * recording stream or on another branch. Until this call returns, it then records what this thread
 * gives it. The default stream cannot be a branch. Such an event stands for a place in the
 * sequence, and is refused elsewhere until it is recorded again. A run ends when all its branches
 * have.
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

/* Enqueues the sequence on `stream` without blocking. A sequence with no
 * steps does nothing. Fails with PGPU_BAD_ARGUMENT on a recording stream: sequences do not nest. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_sequence_run(pgpu_sequence *sequence, pgpu_stream *stream);

/* Replaces the argument at `index` of one launch, for later runs. Runs that are enqueued already
 * see the old argument. `launch` counts, from 0, the runs of launches, the enqueued kernels and the
 * dispatched calls in the order that they were recorded. The first replacement makes a graph again,
 * and later ones change it in place; on HIP, and before CUDA 12.3, the sequence is replayed from
 * then on.
 *
 * Fails as pgpu_launch_create does, and with PGPU_BAD_ARGUMENT for a host array, for an array that
 * a dispatcher took as strided, or for a number past the end. The sequence then stays as it was.
 * A launch of no threads has a number, and takes any replacement. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_sequence_replace(pgpu_sequence *sequence, size_t launch,
                                                         size_t index,
                                                         const pgpu_argument *argument);

PGPU_END

#endif
