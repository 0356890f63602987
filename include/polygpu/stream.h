/* Streams order work on a device. Events order one stream after another, and measure time.
 *
 *     PGPU_SCOPED(pgpu_stream, stream);
 *     PGPU_SCOPED(pgpu_event, done);
 *     PGPU_CHECK(pgpu_stream_create(device, &stream));
 *     PGPU_CHECK(pgpu_event_create(device, &done));
 *     PGPU_CHECK(pgpu_launch_run(launch, stream));
 *     PGPU_CHECK(pgpu_event_record(done, stream));
 *     PGPU_CHECK(pgpu_stream_follow(NULL, done)); // the default stream waits for the launch
 */
#ifndef POLYGPU_STREAM_H
#define POLYGPU_STREAM_H

#include <polygpu/base.h>

PGPU_BEGIN

/* A callback that enqueues one round of work on `stream`, for pgpu_sequence_record or
 * pgpu_benchmark_pipeline. The callback runs on the thread that called that function, and any
 * status but PGPU_OK makes that function fail with the same status. */
typedef pgpu_status pgpu_pipeline(void *user, pgpu_stream *stream);

/* Creates a stream. Work on one stream runs in order. Any two streams are independent, the default
 * stream included. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_stream_create(pgpu_device *device, pgpu_stream **stream);

/* Creates a stream whose kernels start ahead of those of streams with a lower `priority`. Other
 * streams have 0, and a priority outside the device's range is the nearest one inside it. Any but 0
 * is PGPU_UNSUPPORTED on a device without PGPU_FEATURE_PRIORITIES. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_stream_create_with_priority(pgpu_device *device,
                                                                    int priority,
                                                                    pgpu_stream **stream);

/* A function for pgpu_stream_call. It must not call polygpu or a GPU's driver, nor wait for a
 * thread that does. */
typedef void pgpu_callback(void *user);

/* Calls `callback` once the work that is now on `stream` is done, and holds back later work until
 * it returns. With PGPU_FEATURE_CALLBACKS, a thread of the driver makes the call, or on a mock the
 * next wait does. Without it, this function blocks and makes the call. There is no call if this
 * function fails or the device is lost. `stream` cannot be NULL here: use
 * pgpu_device_default_stream. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_stream_call(pgpu_stream *stream, pgpu_callback *callback,
                                                    void *user);

/* Blocks until the stream's work is done, and then releases the stream. Releasing the stream
 * that pgpu_sequence_record gives its pipeline does nothing. */
PGPU_API void pgpu_stream_release(pgpu_stream *stream);

/* Returns the stream that a NULL stream stands for, or NULL for a NULL device. The default stream
 * is valid as long as the device is, and releasing it does nothing. */
PGPU_API pgpu_stream *pgpu_device_default_stream(pgpu_device *device);

/* Blocks until the stream is idle. Fails with PGPU_TIMEOUT after `timeout_seconds`, unless the
 * timeout is PGPU_NO_TIMEOUT. `stream` cannot be NULL here: use pgpu_device_default_stream. Even an
 * idle stream takes some microseconds to answer; to poll, record an event and query the event. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_stream_wait(pgpu_stream *stream, double timeout_seconds);

/* Makes later work on `stream` wait until the event's latest record is reached. A NULL stream is
 * the default stream of the event's device. If the event belongs to another backend, or to another
 * OpenCL device, the host waits for the event. Otherwise the call blocks only while another thread
 * is waiting for the event. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_stream_follow(pgpu_stream *stream, pgpu_event *event);

/* Creates an event. An event that has never been recorded counts as reached. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_event_create(pgpu_device *device, pgpu_event **event);

/* Releases an event, whether or not it has been reached. */
PGPU_API void pgpu_event_release(pgpu_event *event);

/* Records the event at the present end of `stream`, in place of any earlier record. The event is
 * reached when the work before the record is done. The stream must belong to the event's device.
 * Blocks only while another thread is waiting for the event. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_event_record(pgpu_event *event, pgpu_stream *stream);

/* Sets `*reached` to whether the event's latest record is reached. Blocks only while another thread
 * is waiting for the event. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_event_query(pgpu_event *event, bool *reached);

/* Blocks until the event is reached. Fails with PGPU_TIMEOUT after `timeout_seconds`, unless the
 * timeout is PGPU_NO_TIMEOUT. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_event_wait(pgpu_event *event, double timeout_seconds);

/* Gives the device time from the record of `start` to the record of `stop`, in milliseconds. Blocks
 * until both are reached. Fails with PGPU_BAD_ARGUMENT if either event was never recorded, or if
 * the events belong to different devices. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_event_elapsed(pgpu_event *start, pgpu_event *stop,
                                                      double *milliseconds);

PGPU_END

#endif
