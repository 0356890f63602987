/* A sequence: work that is recorded once and then run many times. It is a graph on CUDA and HIP,
 * and is replayed step by step on OpenCL. */
#ifndef POLYGPU_SEQUENCE_H
#define POLYGPU_SEQUENCE_H

#include <polygpu/stream.h>

PGPU_BEGIN

/* Calls `pipeline` once, with a stream that records instead of running. That stream takes launches,
 * dispatched calls with no host arrays, and those copies and fills within the device that do not
 * block; anything else is PGPU_BAD_ARGUMENT. Each step keeps the arguments that it has then, and
 * keeps them alive. Named constants and textures are not among those: bind each name before
 * recording. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_sequence_record(pgpu_device *device,
                                                        pgpu_pipeline *pipeline, void *user,
                                                        pgpu_sequence **sequence);
PGPU_API void pgpu_sequence_release(pgpu_sequence *sequence);

/* Enqueues every step, in order. Does not block. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_sequence_run(pgpu_sequence *sequence, pgpu_stream *stream);

PGPU_END

#endif
