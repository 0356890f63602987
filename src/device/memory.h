/* Declarations shared by this folder's files on buffers, the pool, pinned memory and copies. */
#ifndef DEVICE_MEMORY_H
#define DEVICE_MEMORY_H

#include "device/devices.h"

/* buffer.c */

void buffer_free_memory(pgpu_buffer *buffer);

/* pool.c */

/* Gives the buffer an idle pooled allocation of exactly its size, or returns false. */
bool pool_take(pgpu_buffer *buffer);
/* Moves the buffer's allocation into the pool, or returns false. Records no error. */
bool pool_give(const pgpu_buffer *buffer);
/* Frees every allocation in the pool. Returns whether there were any. */
bool pool_trim(pgpu_device *device);

/* pinned.c */

bool host_is_pinned(pgpu_device *device, const void *host);

/* staging.c */

/* Runs a staged copy and blocks until it is done. Returns false on failure, with no error
 * recorded. */
bool staging_copy(const pgpu_rows *to, const pgpu_rows *from, uint64_t size);
void staging_trim(pgpu_device *device);

/* across.c */

/* A checked copy between buffers of two devices. Blocks. */
pgpu_status copy_across(pgpu_rows to, pgpu_rows from, uint64_t width, uint64_t height,
                        pgpu_stream *stream);

#endif
