/* What a simulated kernel calls in the worker. This is both C and C++. */
#ifndef PGPU_SIM_CALLS_H
#define PGPU_SIM_CALLS_H

typedef unsigned long long pgpu_sim_word;

/* What each lane of a warp operation gets back. */
enum pgpu_sim_warp_operation {
    PGPU_SIM_SYNC,    /* nothing; but the lanes' accesses to memory are put in order */
    PGPU_SIM_SHUFFLE, /* the value of the lane that it names */
    PGPU_SIM_BALLOT,  /* the lanes whose value is not 0 */
    PGPU_SIM_MATCH,   /* the lanes whose value is its own */
    PGPU_SIM_LOOP     /* nothing; the worker's own, at the end of a round */
};

struct pgpu_sim_votes {
    int yes, all;
};

/* The shape of a texture or a surface is its dimensions, and at most one of these. */
enum {
    PGPU_SIM_LAYERED = 4,
    PGPU_SIM_LINEAR = 8
};

/* How a surface is accessed: one of the vendors' boundary modes, and any of the rest. */
enum {
    PGPU_SIM_ZERO,
    PGPU_SIM_CLAMP,
    PGPU_SIM_TRAP,
    PGPU_SIM_WRITE = 4,
    PGPU_SIM_BY_CHANNEL = 8, /* each lane is a channel of one texel, whatever their sizes */
    PGPU_SIM_IN_TEXELS = 16  /* x does not count bytes */
};

struct pgpu_sim_texel {
    unsigned x, y, z, w; /* the bits of floats or integers */
};

/* A `site` tells one call in the source from the others. */
struct pgpu_sim_votes pgpu_sim_barrier(int site, int vote);
pgpu_sim_word pgpu_sim_warp(int operation, pgpu_sim_word mask, pgpu_sim_word value, unsigned lane);
/* The same, for whichever lanes have come here together. */
pgpu_sim_word pgpu_sim_converged(int operation, pgpu_sim_word value, unsigned lane);
/* No other thread runs between these two. */
pgpu_sim_word pgpu_sim_atomic_load(const volatile void *address, unsigned size, int swaps);
void pgpu_sim_atomic_store(volatile void *address, unsigned size, pgpu_sim_word value);
void pgpu_sim_fence(int beyond_block);
void pgpu_sim_yield(void);
/* A layer goes in place of z. */
struct pgpu_sim_texel pgpu_sim_texture(pgpu_sim_word texture, unsigned shape, int as_float, float x,
                                       float y, float z);
struct pgpu_sim_texel pgpu_sim_fetch(pgpu_sim_word texture, int as_float, int index);
struct pgpu_sim_texel pgpu_sim_surface(pgpu_sim_word surface, unsigned shape, unsigned how, int x,
                                       int y, int z, unsigned lanes, unsigned lane_bytes,
                                       struct pgpu_sim_texel value);
void *pgpu_sim_copy(void *to, const void *from, unsigned long size);
void *pgpu_sim_fill(void *to, int byte, unsigned long size);
int pgpu_sim_printf(const char *format, ...) __attribute__((format(__printf__, 1, 2)));
/* `assertion` is NULL for a trap. */
void pgpu_sim_trap(const char *assertion) __attribute__((noreturn));

#endif
