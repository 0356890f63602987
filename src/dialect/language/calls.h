/* What the dialect's headers call. The simulator's worker defines it all, and backend_spirv's
 * headers what OpenCL can do. This is both C and C++. */
#ifndef PGPU_DEV_CALLS_H
#define PGPU_DEV_CALLS_H

typedef unsigned long long pgpu_dev_word;

/* What each lane of a warp operation gets back. */
enum pgpu_dev_warp_operation {
    PGPU_DEV_SYNC,     /* nothing; but the lanes' accesses to memory are put in order */
    PGPU_DEV_MULTIPLY, /* its part of a product; the value points to a pgpu_dev_product */
    PGPU_DEV_SHUFFLE,  /* the value of the lane that it names */
    PGPU_DEV_BALLOT,   /* the lanes whose value is not 0 */
    PGPU_DEV_MATCH,    /* the lanes whose value is its own */
    PGPU_DEV_LOOP      /* nothing; the worker's own, at the end of a round */
};

enum pgpu_dev_scope {
    PGPU_DEV_BLOCK,
    PGPU_DEV_CLUSTER,
    PGPU_DEV_GRID
};

enum {
    PGPU_DEV_ANY_SITE = 1 << 30, /* of a barrier that threads may reach by different calls */
    PGPU_DEV_CLUSTER_BASE = 32   /* more than any extent of a cluster */
};

enum pgpu_dev_atomic {
    PGPU_DEV_GET,
    PGPU_DEV_EXCHANGE,
    PGPU_DEV_SWAP, /* compare and swap */
    PGPU_DEV_TEST, /* one that is often skipped after a plain read: a minimum, a maximum, an or */
    PGPU_DEV_COUNT /* any other */
};

/* One lane's part of c += a * b, for matrices of m by k and k by n. Lane 0 has the first elements
 * of `a` and `b`, row by row, and the next lane has those after them. */
struct pgpu_dev_product {
    int m, n, k;
    double a[16], b[16], c[8];
};

/* The row and the column of a lane's i-th element of `c`: tiles of 8 by 8, going down and then
 * across, of which each lane has two neighbours. */
#define PGPU_DEV_ROW(m, lane, i) ((lane) / 4 + (i) / 2 % ((m) / 8) * 8)
#define PGPU_DEV_COLUMN(m, lane, i) ((lane) % 4 * 2 + (i) % 2 + (i) / 2 / ((m) / 8) * 8)

/* Arithmetic with one rounding, in a mode that is named as CUDA's suffixes are. */
enum pgpu_dev_arithmetic {
    PGPU_DEV_FMA,
    PGPU_DEV_ADD,
    PGPU_DEV_MUL,
    PGPU_DEV_DIV,
    PGPU_DEV_SQRT
};
enum pgpu_dev_rounding {
    pgpu_dev_rn,
    pgpu_dev_rz,
    pgpu_dev_ru,
    pgpu_dev_rd
};

struct pgpu_dev_votes {
    int yes, all;
};

/* The shape of a texture or a surface is its dimensions, and at most one of these. */
enum {
    PGPU_DEV_LAYERED = 4,
    PGPU_DEV_LINEAR = 8
};

/* How a surface is accessed: one of the vendors' boundary modes, and any of the rest. */
enum {
    PGPU_DEV_ZERO,
    PGPU_DEV_CLAMP,
    PGPU_DEV_TRAP,
    PGPU_DEV_WRITE = 4,
    PGPU_DEV_BY_CHANNEL = 8, /* each lane is a channel of one texel, whatever their sizes */
    PGPU_DEV_IN_TEXELS = 16  /* x does not count bytes */
};

struct pgpu_dev_texel {
    unsigned x, y, z, w; /* the bits of floats or integers */
};

/* A `site` tells one call in the source from the others. */
struct pgpu_dev_votes pgpu_dev_barrier(int site, int vote);
/* A barrier of the whole cluster or grid. */
void pgpu_dev_meet(int scope);
/* A barrier of `size` threads in a row. Gives the value of the one of that rank among them. */
pgpu_dev_word pgpu_dev_team(unsigned size, pgpu_dev_word value, unsigned rank);
pgpu_dev_word pgpu_dev_warp(int operation, pgpu_dev_word mask, pgpu_dev_word value, unsigned lane);
/* The same, for whichever lanes have come here together. */
pgpu_dev_word pgpu_dev_converged(int operation, pgpu_dev_word value, unsigned lane);
/* No other thread runs between these two. */
pgpu_dev_word pgpu_dev_atomic_load(const volatile void *address, unsigned size, int kind);
void pgpu_dev_atomic_store(volatile void *address, unsigned size, pgpu_dev_word value);
/* Gives back what an atomic found. g++ drops this call where the kernel ignores that. The size is 0
 * after an atomic that only reads. */
pgpu_dev_word pgpu_dev_observe(pgpu_dev_word found, pgpu_dev_word address, unsigned size)
    __attribute__((__const__));
void pgpu_dev_fence(int beyond_block);
void pgpu_dev_yield(void);
long long pgpu_dev_clock(void);
/* The address of the same shared memory in another block of the cluster. */
void *pgpu_dev_map_shared(const void *address, unsigned rank);
/* Which block of the cluster a shared address belongs to; or -1 for another address. */
int pgpu_dev_shared_rank(const void *address);
int pgpu_dev_is_global(const void *address);
int pgpu_dev_is_constant(const void *address);
/* Queues a copy of `size` bytes, followed by `zeros` of zero. */
void pgpu_dev_copy_later(void *to, const void *from, unsigned long size, unsigned long zeros);
/* Ends a batch of this thread's queued copies. */
void pgpu_dev_copies_commit(void);
/* Does the copies of all batches but the latest `kept`. */
void pgpu_dev_copies_wait(unsigned kept);
double pgpu_dev_round_double(int arithmetic, int rounding, double x, double y, double z);
float pgpu_dev_round_float(int arithmetic, int rounding, float x, float y, float z);
double pgpu_dev_erfcinv(double x);
double pgpu_dev_erfinv(double x);
double pgpu_dev_erfcx(double x);
double pgpu_dev_bessel_i(int order, double x);
/* A layer goes in place of z. */
struct pgpu_dev_texel pgpu_dev_texture(pgpu_dev_word texture, unsigned shape, int as_float, float x,
                                       float y, float z);
/* One channel of the four texels that a linear filter would blend. */
struct pgpu_dev_texel pgpu_dev_gather(pgpu_dev_word texture, int as_float, float x, float y,
                                      int channel);
struct pgpu_dev_texel pgpu_dev_fetch(pgpu_dev_word texture, int as_float, int index);
struct pgpu_dev_texel pgpu_dev_surface(pgpu_dev_word surface, unsigned shape, unsigned how, int x,
                                       int y, int z, unsigned lanes, unsigned lane_bytes,
                                       struct pgpu_dev_texel value);
void *pgpu_dev_copy(void *to, const void *from, unsigned long size);
void *pgpu_dev_fill(void *to, int byte, unsigned long size);
#ifndef PGPU_SPIRV /* which has no variadic functions */
int pgpu_dev_printf(const char *format, ...) __attribute__((format(__printf__, 1, 2)));
#endif
/* `assertion` is NULL for a trap. */
void pgpu_dev_trap(const char *assertion) __attribute__((noreturn));

#endif
