/* Sharing the driver's own handles with other code: adopting a native handle, and getting the
 * native handle behind a polygpu object. This header needs none of the vendor's headers.
 *
 *     void *native;
 *     PGPU_CHECK(pgpu_stream_get_native(device, NULL, &native)); // a CUstream on CUDA
 *
 * Each native handle is passed as a void pointer:
 *
 *              CUDA         HIP            OpenCL
 *     context  CUcontext    NULL           cl_context
 *     id       NULL         NULL           cl_device_id
 *     stream   CUstream     hipStream_t    cl_command_queue
 *     event    CUevent      hipEvent_t     cl_event
 *     buffer   a pointer    a pointer      cl_mem
 *     program  CUmodule     hipModule_t    cl_program
 *     kernel   CUfunction   hipFunction_t  cl_kernel
 *     storage  CUarray      hipArray_t     cl_mem
 *     sampler  CUtexObject  hipTextureObject_t  cl_sampler
 *     surface  CUsurfObject hipSurfaceObject_t  NULL
 *
 * An adopted native handle stays the caller's: polygpu never retains or destroys it, and it must
 * outlive the polygpu handle and that handle's children. A native handle that polygpu hands out
 * stays polygpu's, and lasts as long as the polygpu handle. No function here waits for work on the
 * device.
 */
#ifndef POLYGPU_NATIVE_H
#define POLYGPU_NATIVE_H

#include <polygpu/buffer.h>
#include <polygpu/device.h>

PGPU_BEGIN

/* Opens one device of an existing OpenCL context; a NULL `id` selects the context's first device.
 * Fails as pgpu_device_open does, and with PGPU_UNSUPPORTED for any backend but "opencl". CUDA and
 * HIP need no adoption, because pgpu_device_open already shares the primary context. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_device_adopt(const char *backend, void *context, void *id,
                                                     const pgpu_device_options *options,
                                                     pgpu_device **device);

/* Wraps a native stream or command queue as a stream. On CUDA and HIP, a NULL `native` is the
 * legacy default stream. A stream of one of the device's green contexts needs CUDA 12.8. Releasing
 * the stream waits for its work. Fails with PGPU_BAD_ARGUMENT for a stream of another device or
 * context, and with PGPU_UNSUPPORTED for the per-thread stream or an out-of-order queue. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_stream_adopt(pgpu_device *device, void *native,
                                                     pgpu_stream **stream);

/* Wraps `size` bytes of native device memory as a buffer. For a cl_mem, `size` may be PGPU_REST.
 * `native` may be NULL if `size` is 0. Releasing the buffer waits for the device's streams. Fails
 * with PGPU_BAD_ARGUMENT for memory that is not this device's. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_adopt(pgpu_device *device, void *native,
                                                     uint64_t size, pgpu_buffer **buffer);

/* Gives a device's native context and id. Either output may be NULL. On CUDA and HIP, the device's
 * ordinal is pgpu_device_info.index. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_device_get_native(pgpu_device *device, void **context,
                                                          void **id);

/* Gives a stream's native stream or command queue. Fails with PGPU_BAD_ARGUMENT for a stream of
 * another device, or for the recording stream of pgpu_sequence_record. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_stream_get_native(pgpu_device *device, pgpu_stream *stream,
                                                          void **native);

/* Gives an event's native event. A cl_event is NULL before the first pgpu_event_record, and lasts
 * only until the next. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_event_get_native(pgpu_event *event, void **native);

/* Gives a buffer's native memory. The buffer starts `*offset` bytes into `*native`. The offset is 0
 * except for a view on OpenCL. `offset` may be NULL, but a nonzero offset is then
 * PGPU_BAD_ARGUMENT. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_get_native(pgpu_buffer *buffer, void **native,
                                                          uint64_t *offset);

/* Gives a program's native module or program. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_program_get_native(pgpu_program *program, void **native);

/* Gives a kernel's native function or kernel. polygpu's own launches never use this cl_kernel, so
 * its arguments are the caller's to set. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_kernel_get_native(pgpu_kernel *kernel, void **native);

/* Gives a texture's native storage, sampler and surface. Any output may be NULL. A texture that is
 * not writable has no surface, and on CUDA and HIP one that is in place has no storage. Fails with
 * PGPU_UNSUPPORTED for a texture that is read in software, which only portable kernels can use. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_texture_get_native(pgpu_texture *texture, void **storage,
                                                           void **sampler, void **surface);

PGPU_END

#endif
