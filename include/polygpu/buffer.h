/* Device memory. Sizes and offsets are in bytes, and zero bytes is always legal.
 *
 * Every copy is ordered on a stream. One that touches host memory blocks until it is done, so the
 * caller may reuse that memory at once; one between buffers of a device does not block. One between
 * two devices blocks, and is ordered on `stream` on that stream's device, and on the default stream
 * on the other. A range outside its buffer and ranges that overlap are PGPU_BAD_ARGUMENT.
 */
#ifndef POLYGPU_BUFFER_H
#define POLYGPU_BUFFER_H

#include <polygpu/base.h>

PGPU_BEGIN

/* As the size or the count of a view: all that is left. */
#define PGPU_REST UINT64_MAX

/* The contents start out undefined. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_create(pgpu_device *device, uint64_t size,
                                                      pgpu_buffer **buffer);

/* A buffer that is part of another, and keeps it alive. It can be copied at any offset; as a
 * kernel argument it needs the device's view_alignment, and that of its elements. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_view(pgpu_buffer *buffer, uint64_t offset,
                                                    uint64_t size, pgpu_buffer **view);
/* The same, counted in elements. With PGPU_REST, what is left must be whole elements. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_view_elements(pgpu_buffer *buffer,
                                                             uint64_t element_size,
                                                             uint64_t displacement, uint64_t count,
                                                             pgpu_buffer **view);
PGPU_API void pgpu_buffer_release(pgpu_buffer *buffer);

/* 0 for NULL. */
PGPU_API uint64_t pgpu_buffer_size(const pgpu_buffer *buffer);

PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_upload(pgpu_buffer *buffer, uint64_t offset,
                                                      const void *host, uint64_t size,
                                                      pgpu_stream *stream);
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_download(pgpu_buffer *buffer, uint64_t offset,
                                                        void *host, uint64_t size,
                                                        pgpu_stream *stream);
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_copy(pgpu_buffer *to, uint64_t to_offset,
                                                    pgpu_buffer *from, uint64_t from_offset,
                                                    uint64_t size, pgpu_stream *stream);

/* Repeats a pattern of any length that divides `size`. Does not block for a pattern of 1, 2 or 4
 * bytes at a multiple of its length from the start of the allocation. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_fill(pgpu_buffer *buffer, uint64_t offset,
                                                    uint64_t size, const void *pattern,
                                                    size_t pattern_size, pgpu_stream *stream);

/* One side of a 2D copy. Set `buffer` or `host`. */
typedef struct pgpu_rows {
    pgpu_buffer *buffer;
    void *host;
    uint64_t offset; /* to the first byte of the first row */
    uint64_t pitch;  /* from one row to the next; 0 means the copy's width */
} pgpu_rows;

/* Copies `height` rows of `width` bytes. At least one side is a buffer. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_copy_2d(const pgpu_rows *to, const pgpu_rows *from,
                                                       uint64_t width, uint64_t height,
                                                       pgpu_stream *stream);

/* Pinned host memory, which the device copies at full speed. Releasing it waits for the device's
 * streams. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_host_buffer_create(pgpu_device *device, uint64_t size,
                                                           pgpu_host_buffer **host);
PGPU_API void pgpu_host_buffer_release(pgpu_host_buffer *host);
/* These give NULL and 0 if it is empty or NULL. */
PGPU_API uint64_t pgpu_host_buffer_size(const pgpu_host_buffer *host);
PGPU_API void *pgpu_host_buffer_data(const pgpu_host_buffer *host);

/* These do not block. Leave that part of the host buffer alone until the stream is past the copy.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_upload_async(pgpu_buffer *buffer, uint64_t offset,
                                                            pgpu_host_buffer *host,
                                                            uint64_t host_offset, uint64_t size,
                                                            pgpu_stream *stream);
PGPU_API PGPU_MUST_USE pgpu_status pgpu_buffer_download_async(pgpu_buffer *buffer, uint64_t offset,
                                                              pgpu_host_buffer *host,
                                                              uint64_t host_offset, uint64_t size,
                                                              pgpu_stream *stream);

PGPU_END

#endif
