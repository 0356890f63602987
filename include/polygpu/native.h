/* The driver's own handles, in both directions. This header needs none of the vendor's.
 *
 *              CUDA         HIP            OpenCL
 *     context  CUcontext    NULL           cl_context
 *     id       NULL         NULL           cl_device_id
 *     stream   CUstream     hipStream_t    cl_command_queue
 *     event    CUevent      hipEvent_t     cl_event
 *     buffer   a pointer    a pointer      cl_mem
 *
 * What is adopted stays the caller's: it is never retained or destroyed, and must outlive the
 * handle and that handle's children. What is handed out stays polygpu's, and lasts as long as its
 * handle. Nothing here blocks. */
#ifndef POLYGPU_NATIVE_H
#define POLYGPU_NATIVE_H

#include <polygpu/buffer.h>
#include <polygpu/device.h>

PGPU_BEGIN

/* Opens one device of a context; a NULL `id` is its first. Fails as pgpu_device_open does, and with
 * PGPU_UNSUPPORTED for any backend but "opencl": CUDA and HIP share the primary context without
 * being told. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_device_adopt(const char *backend, void *context, void *id,
                                                     const pgpu_device_options *options,
                                                     pgpu_device **device);

/* On CUDA and HIP, NULL is the legacy default stream. Releasing the stream waits for it. Fails with
 * PGPU_BAD_ARGUMENT for one of another device or context, and with PGPU_UNSUPPORTED for the
 * per-thread stream or a queue that runs out of order. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_stream_adopt(pgpu_device *device, void *native,
                                                     pgpu_stream **stream);

/* For a cl_mem, `size` may be PGPU_REST. Releasing the buffer waits for the device's streams. Fails
 * with PGPU_BAD_ARGUMENT for memory that is not this device's. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_adopt(pgpu_device *device, void *native,
                                                     uint64_t size, pgpu_buffer **buffer);

/* Either output may be NULL. pgpu_device_info.index is the ordinal of CUDA and HIP. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_device_get_native(pgpu_device *device, void **context,
                                                          void **id);
PGPU_API PGPU_MUST_USE pgpu_status pgpu_stream_get_native(pgpu_device *device, pgpu_stream *stream,
                                                          void **native);
/* A cl_event is NULL before the first record, and lasts until the next. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_event_get_native(pgpu_event *event, void **native);

/* The buffer starts `*offset` bytes into `*native`. That is 0 but for a view on OpenCL, which is
 * refused if `offset` is NULL. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_get_native(pgpu_buffer *buffer, void **native,
                                                          uint64_t *offset);

PGPU_END

#endif
