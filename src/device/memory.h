/* What the files about device memory share. */
#ifndef DEVICE_MEMORY_H
#define DEVICE_MEMORY_H

#include "device/devices.h"

/* buffer.c */

void buffer_free_memory(pgpu_buffer *buffer);

/* pool.c */

/* Gives the buffer an allocation of its size that nothing uses any more, if there is one. */
bool pool_take(pgpu_buffer *buffer);
/* Keeps the buffer's allocation, or returns false. Records no error. */
bool pool_give(const pgpu_buffer *buffer);
/* Frees all that the pool keeps. Returns whether there was any. */
bool pool_trim(pgpu_device *device);

/* pinned.c */

bool host_is_pinned(pgpu_device *device, const void *host);

/* staging.c */

/* Blocks until a copy that is staged is done, or returns false, having recorded no error. */
bool staging_copy(const pgpu_rows *to, const pgpu_rows *from, uint64_t size);
void staging_trim(pgpu_device *device);

/* across.c */

/* A checked copy between buffers of two devices. Blocks. */
pgpu_status copy_across(pgpu_rows to, pgpu_rows from, uint64_t width, uint64_t height,
                        pgpu_stream *stream);

#endif
