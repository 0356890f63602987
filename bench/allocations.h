#ifndef BENCH_ALLOCATIONS_H
#define BENCH_ALLOCATIONS_H

#include <stddef.h>

/* The heap allocations that libpolygpu has made since this was first called. */
size_t allocations_by_polygpu(void);

#endif
