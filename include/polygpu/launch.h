/* A launch: a kernel, its arguments and a geometry, checked once and then cheap to run. */
#ifndef POLYGPU_LAUNCH_H
#define POLYGPU_LAUNCH_H

#include <polygpu/argument.h>

PGPU_BEGIN

/* Extents are x, y, z; a zero y or z means 1. Set `grid` or `size`. If the x of both is zero, as
 * for an empty array, the launch does nothing; so for an image with no rows, make x zero. A
 * zero is refused as ambiguous in a size whose block is over 1 there, and in a y before a z. */
typedef struct pgpu_launch_options {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t grid[3];  /* blocks, on every backend */
    uint64_t size[3];  /* threads, rounded up to whole blocks */
    uint64_t block[3]; /* threads in a block; x is required */
    /* Dynamic shared memory per block. On OpenCL it goes to the kernel's last __local parameter,
     * which is then left out of the positional arguments. */
    uint64_t shared_bytes;
} pgpu_launch_options;
#define PGPU_LAUNCH_OPTIONS(...) PGPU_SIZED(pgpu_launch_options, __VA_ARGS__)

/* Checks the arguments against the kernel's parameters (PGPU_BAD_ARGUMENT), and the geometry
 * against the device and the kernel (PGPU_RESOURCE_LIMIT). Keeps the kernel and the list alive.
 * Copy a plain OpenCL kernel's named constants and textures first. Does not wait for the device. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_launch_create(pgpu_kernel *kernel, pgpu_argument_list *list,
                                                      const pgpu_launch_options *options,
                                                      pgpu_launch **launch);
/* pgpu_program_get_kernel, pgpu_ready_argument_list and pgpu_launch_create in one. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_launch_ready(pgpu_program *program, const char *kernel,
                                                     const pgpu_argument *arguments, size_t count,
                                                     const pgpu_launch_options *options,
                                                     pgpu_launch **launch);
PGPU_API void pgpu_launch_release(pgpu_launch *launch);

/* Valid as long as the launch is, and not to be released. NULL for a NULL launch. */
PGPU_API pgpu_argument_list *pgpu_launch_get_list(pgpu_launch *launch);

/* Enqueues the kernel. Neither blocks nor allocates, but for the first run after an argument was
 * replaced: that checks again, failing as pgpu_launch_create does, and frees what was replaced. A
 * fault in the kernel is reported by a later wait or download. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_launch_run(pgpu_launch *launch, pgpu_stream *stream);

/* Readies the arguments, runs the kernel once and downloads its outputs. Blocks until done, and
 * fails as those steps do. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_kernel_run(pgpu_kernel *kernel,
                                                   const pgpu_argument *arguments, size_t count,
                                                   const pgpu_launch_options *options);

/* Checks the arguments and enqueues the kernel once, without blocking. The arguments are values,
 * buffers, textures and null pointers; a host array is PGPU_BAD_ARGUMENT. They may be released at
 * once. Fails as pgpu_launch_create does. To run the same arguments often, make a launch. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_kernel_enqueue(pgpu_kernel *kernel,
                                                       const pgpu_argument *arguments, size_t count,
                                                       const pgpu_launch_options *options,
                                                       pgpu_stream *stream);

PGPU_END

#endif
