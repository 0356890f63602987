/* The messages between the simulator and its worker process. REQUEST_LOAD and REQUEST_LAUNCH get a
 * reply; the other requests get none.
 *
 * Device memory is one sparse file. The worker maps all of it at DEVICE_BASE, so a device address
 * is a valid pointer in the worker, and in no other process. */
#ifndef SIMULATOR_PROTOCOL_H
#define SIMULATOR_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>

#define DEVICE_BASE (UINT64_C(1) << 45)
#define DEVICE_SPAN (UINT64_C(1) << 44)
/* Each allocation starts at a multiple of DEVICE_GAP, with at least as many free bytes before
 * it. */
#define DEVICE_GAP (UINT64_C(1) << 21)

#define WORKER_STAMP "polygpu " POLYGPU_VERSION

enum {
    POISON_BYTE = 0xCD
};

enum request_kind {
    REQUEST_LOAD,   /* the body has an address for each part that is a variable, then the image */
    REQUEST_LAUNCH, /* regions in rising order, textures, and the values, each padded to 16 */
    REQUEST_UNLOAD,
    REQUEST_STOP /* makes a launch that is still running end in a fault */
};

struct request {
    char stamp[32];
    enum request_kind kind;
    uint64_t module;
    uint64_t part_count;
    uint64_t kernel; /* the kernel's PGPU_SIM_EXPORT index */
    uint32_t grid[3], block[3];
    uint64_t shared_bytes;
    uint32_t warp_size;
    bool lockstep; /* every warp operation puts the lanes' accesses in order */
    uint64_t region_count, texture_count;
};

/* Memory that a kernel may use. */
struct region {
    uint64_t start, size;
    uint64_t read_only;
    uint64_t padding;
};

/* A texture object or a surface object. */
struct texture {
    uint64_t handle;
    uint64_t texels;
    int32_t extent[3];
    uint32_t shape, channels;           /* a shape as device/calls.h spells it */
    int32_t format, filter, address[3]; /* as the driver spells them */
    uint32_t flags;
    uint32_t is_surface;
};

/* The location of an instruction in a module's image. */
struct place {
    uint32_t pass;
    uint32_t part; /* the section's index; 0 if the location is unknown */
    uint64_t offset;
};

/* The worker's reply. The message's body is what the kernel printed. */
struct reply {
    /* The driver's result; the fields that describe a fault are set only if nonzero. */
    int32_t code;
    bool more_follows; /* this reply only carries output, and another follows */
    double seconds;
    uint32_t block[3], thread[3];
    struct place place;
    char what[512];
    struct place other_place; /* a second location, printed at the end of `what` */
    uint64_t address;         /* in device memory, for the simulator to explain; or 0 */
};

#endif
