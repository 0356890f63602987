/* The messages between the simulator and its worker process. A request that loads, launches or asks
 * for a footprint gets a reply; the others get none.
 *
 * Device memory is one sparse file. The worker maps all of it at DEVICE_BASE, so a device address
 * is a valid pointer in the worker, and in no other process. */
#ifndef SIMULATOR_PROTOCOL_H
#define SIMULATOR_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>

#include "driver/view.h"

#define DEVICE_BASE (UINT64_C(1) << 45)
#define DEVICE_SPAN (UINT64_C(1) << 44)
/* Each allocation starts at a multiple of DEVICE_GAP, with at least as many free bytes before
 * it. */
#define DEVICE_GAP (UINT64_C(1) << 21)
/* The file starts with the memory that a kernel's malloc gives out. */
#define LARGEST_HEAP (UINT64_C(32) << 20)

#define WORKER_STAMP "polygpu " POLYGPU_VERSION

enum {
    POISON_BYTE = 0xCD
};

/* The kinds of check that POLYGPU_SIM_CHECKS can turn off. */
enum check {
    CHECK_BOUNDS = 1,
    CHECK_RACES = 2,
    CHECK_UNSET = 4,
    CHECK_UNDEFINED = 8,
    CHECK_LANES = 16,
    CHECK_BARRIERS = 32,
    CHECK_STREAMS = 64,
    CHECK_ALL = 127
};

enum request_kind {
    REQUEST_LOAD,   /* the body has an address for each part that is a variable, then the image */
    REQUEST_LAUNCH, /* regions in rising order, textures, views, and values padded to 16 */
    REQUEST_FOOTPRINT, /* of the last launch */
    REQUEST_UNLOAD,
    REQUEST_STOP /* makes a launch that is still running end in a fault */
};

struct request {
    char stamp[32];
    enum request_kind kind;
    uint32_t checks;
    uint64_t module;
    uint64_t part_count;
    uint64_t kernel; /* the kernel's PGPU_DEV_EXPORT index */
    uint32_t grid[3], block[3], cluster[3];
    uint32_t is_cooperative;
    uint64_t shared_bytes;
    uint64_t resident_blocks; /* how many the device holds at once */
    uint32_t warp_size;
    bool lockstep; /* every warp operation puts the lanes' accesses in order */
    uint64_t region_count, texture_count, view_count;
    uint64_t heap_bytes;
    uint64_t set_bits; /* the address of a bit for each byte of the file: whether it was written */
};

/* Memory that a kernel may use. */
struct region {
    uint64_t start, size;
    uint64_t read_only;
    uint64_t may_be_unset; /* otherwise its bits mean nothing */
};

/* A texture object or a surface object. */
struct texture {
    uint64_t handle;
    uint64_t texels;
    int32_t extent[3];
    uint32_t shape, channels;           /* a shape as calls.h spells it */
    int32_t format, filter, address[3]; /* as the driver spells them */
    uint32_t flags;
    uint32_t is_surface;
};

/* The location of an instruction in a module's image. */
struct place {
    uint32_t pass;
    uint32_t part; /* the section's index; 0 if the location is unknown */
    uint32_t offset;
};

/* One bug. */
struct report {
    int32_t code;   /* the driver's result */
    uint32_t check; /* 0 for a fault that cannot be passed over */
    uint32_t block[3], thread[3];
    struct place place;
    struct place other_place; /* a second location, printed at the end of `what` */
    uint64_t address;         /* in device memory, for the simulator to explain; or 0 */
    char what[320];
};

enum use {
    USE_READ,
    USE_WRITE,
    USE_UPDATE, /* by atomics or volatile writes */
    USE_COUNT
};

/* Bytes that a launch has used in one way, and the first thread to do so near them. Blocks and
 * threads are numbered from 0, x first. */
struct stretch {
    uint64_t start, size;
    uint32_t block, thread;
    struct place place;
};

/* A launch's reply has reports in its body, and then what the kernel printed. A footprint has the
 * stretches of each use in turn, in rising order. */
struct reply {
    uint32_t report_count;
    bool more_follows; /* this reply only carries output, and another follows */
    uint64_t stretch_counts[USE_COUNT];
    double seconds;
};

#endif
