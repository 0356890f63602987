/* What the library knows of an array argument and a driver does not. A simulator checks it. */
#ifndef DRIVER_VIEW_H
#define DRIVER_VIEW_H

#include <stdint.h>

enum {
    MAX_VIEWS = 64 /* of one launch */
};

struct view {
    uint32_t parameter; /* the index of the pointer to its first byte */
    uint32_t read_only;
    uint64_t size;
};

#endif
