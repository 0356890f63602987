/* Device memory, pinned host memory and copies. Sizes and offsets are in bytes, and a size of zero
 * is always legal.
 *
 *     float x[256] = {0};
 *     PGPU_SCOPED(pgpu_buffer, buffer);
 *     PGPU_CHECK(pgpu_buffer_create(device, sizeof x, &buffer));
 *     PGPU_CHECK(pgpu_buffer_upload(buffer, 0, x, sizeof x, NULL));
 *     PGPU_CHECK(pgpu_buffer_download(buffer, 0, x, sizeof x, NULL));
 *
 * Every copy is ordered on a stream. Except for the _async functions, a copy that touches host
 * memory blocks until done, so the caller may reuse that memory at once. A copy between buffers of
 * one device does not block. A copy between two devices blocks; it is ordered on `stream` on that
 * stream's device, and on the default stream on the other device.
 *
 * A range outside its buffer, ranges that overlap, and a write to the buffer of a read-only tensor
 * are PGPU_BAD_ARGUMENT.
 */
#ifndef POLYGPU_BUFFER_H
#define POLYGPU_BUFFER_H

#include <polygpu/base.h>

PGPU_BEGIN

/* As the size or the count of a view, selects everything up to the end of the buffer. */
#define PGPU_REST UINT64_MAX

/* Allocates `size` bytes on a device. The contents start out undefined. Fails with
 * PGPU_OUT_OF_MEMORY if the device has no room, or if `size` is over its max_buffer_bytes. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_create(pgpu_device *device, uint64_t size,
                                                      pgpu_buffer **buffer);

/* Creates a buffer of managed memory, which the driver moves to whichever side touches it. The host
 * reads and writes it at `*data`, which is NULL for an empty buffer. Call pgpu_device_wait first:
 * on some systems, such as Windows, WSL and Jetson, touching it while any kernel runs is a crash.
 * Fails as pgpu_buffer_create does, and with PGPU_UNSUPPORTED on a device without
 * PGPU_FEATURE_MANAGED. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_create_managed(pgpu_device *device, uint64_t size,
                                                              pgpu_buffer **buffer, void **data);

/* Creates a view: a buffer that shares `size` bytes of `buffer`, from `offset`, and keeps that
 * memory alive. `size` may be PGPU_REST. A view at any offset can be copied. As a kernel argument,
 * a view must be aligned for its elements, and for a kernel in OpenCL C must also start at a
 * multiple of the device's view_alignment. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_view(pgpu_buffer *buffer, uint64_t offset,
                                                    uint64_t size, pgpu_buffer **view);

/* Creates a view as pgpu_buffer_view does, with `displacement` and `count` in elements of
 * `element_size` bytes, which cannot be 0. If `count` is PGPU_REST, the rest of the buffer must be
 * whole elements. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_view_elements(pgpu_buffer *buffer,
                                                             uint64_t element_size,
                                                             uint64_t displacement, uint64_t count,
                                                             pgpu_buffer **view);

/* Releases a buffer or a view. The memory lasts until no view, argument list, tensor or sequence
 * refers to it. Freeing managed memory waits for the device's streams. */
PGPU_API void pgpu_buffer_release(pgpu_buffer *buffer);

/* Returns the size of a buffer or a view in bytes, or 0 for NULL. */
PGPU_API uint64_t pgpu_buffer_size(const pgpu_buffer *buffer);

/* Copies `size` bytes from `host` into the buffer at `offset`, and blocks until done. `host` may be
 * NULL if `size` is 0. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_upload(pgpu_buffer *buffer, uint64_t offset,
                                                      const void *host, uint64_t size,
                                                      pgpu_stream *stream);

/* Copies `size` bytes from the buffer at `offset` into `host`, and blocks until done. `host` may be
 * NULL if `size` is 0. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_download(pgpu_buffer *buffer, uint64_t offset,
                                                        void *host, uint64_t size,
                                                        pgpu_stream *stream);

/* Copies `size` bytes between two buffers, or between two ranges of one buffer that do not overlap.
 * Blocks only if the buffers belong to different devices. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_copy(pgpu_buffer *to, uint64_t to_offset,
                                                    pgpu_buffer *from, uint64_t from_offset,
                                                    uint64_t size, pgpu_stream *stream);

/* Fills `size` bytes of the buffer, from `offset`, by repeating a pattern. `pattern_size` may be
 * any nonzero length that divides `size`. The pattern is copied before the call returns. Does not
 * block for a pattern of 1, 2 or 4 bytes that starts at a multiple of its length from the start of
 * the allocation. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_fill(pgpu_buffer *buffer, uint64_t offset,
                                                    uint64_t size, const void *pattern,
                                                    size_t pattern_size, pgpu_stream *stream);

/* One side of a 2D copy. Set `buffer` or `host`. */
typedef struct pgpu_rows {
    pgpu_buffer *buffer;
    void *host;
    uint64_t offset; /* bytes to the start of the first row */
    uint64_t pitch;  /* bytes from one row to the next; 0 means the copy's width */
} pgpu_rows;

/* Copies `height` rows of `width` bytes. Blocks if one side is on the host, or if the sides belong
 * to different devices. Fails with PGPU_BAD_ARGUMENT if neither side is a buffer, or if a nonzero
 * pitch is less than `width`. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_copy_2d(const pgpu_rows *to, const pgpu_rows *from,
                                                       uint64_t width, uint64_t height,
                                                       pgpu_stream *stream);

/* Allocates `size` bytes of pinned host memory, which the device copies at full speed and can copy
 * asynchronously. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_host_buffer_create(pgpu_device *device, uint64_t size,
                                                           pgpu_host_buffer **host);

/* Waits for all of the device's streams, and then frees the pinned memory. */
PGPU_API void pgpu_host_buffer_release(pgpu_host_buffer *host);

/* Returns the size of a host buffer in bytes, or 0 for NULL. */
PGPU_API uint64_t pgpu_host_buffer_size(const pgpu_host_buffer *host);

/* Returns the address of the pinned memory, which is valid as long as the host buffer is. Returns
 * NULL if the host buffer is empty or NULL. */
PGPU_API void *pgpu_host_buffer_data(const pgpu_host_buffer *host);

/* Enqueues a copy of `size` bytes from a host buffer into a buffer of the same device, without
 * blocking. Leave that range of the host buffer alone until the stream is past the copy. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_upload_async(pgpu_buffer *buffer, uint64_t offset,
                                                            pgpu_host_buffer *host,
                                                            uint64_t host_offset, uint64_t size,
                                                            pgpu_stream *stream);

/* Enqueues a copy of `size` bytes from a buffer into a host buffer of the same device, without
 * blocking. Leave that range of the host buffer alone until the stream is past the copy. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_download_async(pgpu_buffer *buffer, uint64_t offset,
                                                              pgpu_host_buffer *host,
                                                              uint64_t host_offset, uint64_t size,
                                                              pgpu_stream *stream);

PGPU_END

#endif
