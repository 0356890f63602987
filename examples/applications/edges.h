#ifndef EDGES_H
#define EDGES_H

#include <polygpu/polygpu.h>

/* Replaces each of `count` frames of 8-bit pixels with a map of its edges. Two frames are under way
 * at once, so that one is copied while the other is worked on. */
pgpu_status find_edges(pgpu_device *device, uint8_t *frames, size_t count, int width, int height);

#endif
