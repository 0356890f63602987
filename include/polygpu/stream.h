/* Streams order work; events order streams and measure time. */
#ifndef POLYGPU_STREAM_H
#define POLYGPU_STREAM_H

#include <polygpu/base.h>

PGPU_BEGIN

/* Enqueues one round of work on `stream`. It is called on the caller's thread, and any status but
 * PGPU_OK ends that call with it. */
typedef pgpu_status pgpu_pipeline(void *user, pgpu_stream *stream);

/* Work on one stream runs in order; two streams are independent, the default one included.
 * Releasing a stream blocks until its work is done. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_stream_create(pgpu_device *device, pgpu_stream **stream);
PGPU_API void pgpu_stream_release(pgpu_stream *stream);

/* Valid as long as the device is; releasing it does nothing. NULL for a NULL device. */
PGPU_API pgpu_stream *pgpu_device_default_stream(pgpu_device *device);

/* Blocks until the stream is idle, or fails with PGPU_TIMEOUT. Here `stream` cannot be NULL. Even
 * an idle one takes some microseconds to answer: to poll, record an event and query it. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_stream_wait(pgpu_stream *stream, double timeout_seconds);

/* Holds back later work on `stream` until the event's latest record is reached. A NULL stream is
 * the default one of the event's device. Blocks as pgpu_event_record does. If the event is of
 * another backend, or of another OpenCL device, the host waits for it. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_stream_follow(pgpu_stream *stream, pgpu_event *event);

/* An event that was never recorded counts as reached. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_event_create(pgpu_device *device, pgpu_event **event);
PGPU_API void pgpu_event_release(pgpu_event *event);

/* Marks the present end of the stream, in place of any earlier record. Does not block, unless
 * another thread is waiting for this event. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_event_record(pgpu_event *event, pgpu_stream *stream);

/* Tells whether the event is reached. Blocks only as pgpu_event_record does. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_event_query(pgpu_event *event, bool *reached);

/* Blocks until the event is reached, or fails with PGPU_TIMEOUT. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_event_wait(pgpu_event *event, double timeout_seconds);

/* Device time between two records. Blocks until both are reached; fails if one was never made. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_event_elapsed(pgpu_event *start, pgpu_event *stop,
                                                      double *milliseconds);

PGPU_END

#endif
