/* What a simulated kernel calls in the worker. This is both C and C++. */
#ifndef PGPU_SIM_CALLS_H
#define PGPU_SIM_CALLS_H

typedef unsigned long long pgpu_sim_word;

/* What each lane of a warp operation gets back. */
enum pgpu_sim_warp_operation {
    PGPU_SIM_SYNC,     /* nothing; but the lanes' accesses to memory are put in order */
    PGPU_SIM_MULTIPLY, /* its part of a product; the value points to a pgpu_sim_product */
    PGPU_SIM_SHUFFLE,  /* the value of the lane that it names */
    PGPU_SIM_BALLOT,   /* the lanes whose value is not 0 */
    PGPU_SIM_MATCH,    /* the lanes whose value is its own */
    PGPU_SIM_LOOP      /* nothing; the worker's own, at the end of a round */
};

enum pgpu_sim_scope {
    PGPU_SIM_BLOCK,
    PGPU_SIM_CLUSTER,
    PGPU_SIM_GRID
};

enum {
    PGPU_SIM_ANY_SITE = 1 << 30, /* of a barrier that threads may reach by different calls */
    PGPU_SIM_CLUSTER_BASE = 32   /* more than any extent of a cluster */
};

enum pgpu_sim_atomic {
    PGPU_SIM_GET,
    PGPU_SIM_EXCHANGE,
    PGPU_SIM_SWAP, /* compare and swap */
    PGPU_SIM_TEST, /* one that is often skipped after a plain read: a minimum, a maximum, an or */
    PGPU_SIM_COUNT /* any other */
};

/* One lane's part of c += a * b, for matrices of m by k and k by n. Lane 0 has the first elements
 * of `a` and `b`, row by row, and the next lane has those after them. */
struct pgpu_sim_product {
    int m, n, k;
    double a[16], b[16], c[8];
};

/* The row and the column of a lane's i-th element of `c`: tiles of 8 by 8, going down and then
 * across, of which each lane has two neighbours. */
#define PGPU_SIM_ROW(m, lane, i) ((lane) / 4 + (i) / 2 % ((m) / 8) * 8)
#define PGPU_SIM_COLUMN(m, lane, i) ((lane) % 4 * 2 + (i) % 2 + (i) / 2 / ((m) / 8) * 8)

/* Arithmetic with one rounding, in a mode that is named as CUDA's suffixes are. */
enum pgpu_sim_arithmetic {
    PGPU_SIM_FMA,
    PGPU_SIM_ADD,
    PGPU_SIM_MUL,
    PGPU_SIM_DIV,
    PGPU_SIM_SQRT
};
enum pgpu_sim_rounding {
    pgpu_sim_rn,
    pgpu_sim_rz,
    pgpu_sim_ru,
    pgpu_sim_rd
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
/* A barrier of the whole cluster or grid. */
void pgpu_sim_meet(int scope);
/* A barrier of `size` threads in a row. Gives the value of the one of that rank among them. */
pgpu_sim_word pgpu_sim_team(unsigned size, pgpu_sim_word value, unsigned rank);
pgpu_sim_word pgpu_sim_warp(int operation, pgpu_sim_word mask, pgpu_sim_word value, unsigned lane);
/* The same, for whichever lanes have come here together. */
pgpu_sim_word pgpu_sim_converged(int operation, pgpu_sim_word value, unsigned lane);
/* No other thread runs between these two. */
pgpu_sim_word pgpu_sim_atomic_load(const volatile void *address, unsigned size, int kind);
void pgpu_sim_atomic_store(volatile void *address, unsigned size, pgpu_sim_word value);
/* Gives back what an atomic found. g++ drops this call where the kernel ignores that. The size is 0
 * after an atomic that only reads. */
pgpu_sim_word pgpu_sim_observe(pgpu_sim_word found, pgpu_sim_word address, unsigned size)
    __attribute__((__const__));
void pgpu_sim_fence(int beyond_block);
void pgpu_sim_yield(void);
long long pgpu_sim_clock(void);
/* The address of the same shared memory in another block of the cluster. */
void *pgpu_sim_map_shared(const void *address, unsigned rank);
/* Which block of the cluster a shared address belongs to; or -1 for another address. */
int pgpu_sim_shared_rank(const void *address);
int pgpu_sim_is_global(const void *address);
int pgpu_sim_is_constant(const void *address);
/* Queues a copy of `size` bytes, followed by `zeros` of zero. */
void pgpu_sim_copy_later(void *to, const void *from, unsigned long size, unsigned long zeros);
/* Ends a batch of this thread's queued copies. */
void pgpu_sim_copies_commit(void);
/* Does the copies of all batches but the latest `kept`. */
void pgpu_sim_copies_wait(unsigned kept);
double pgpu_sim_round_double(int arithmetic, int rounding, double x, double y, double z);
float pgpu_sim_round_float(int arithmetic, int rounding, float x, float y, float z);
/* Rounds to a format with `digits` bits of precision and `exponent_bits` of exponent. */
double pgpu_sim_round_to(long double x, int digits, int exponent_bits, int rounding);
double pgpu_sim_erfcinv(double x);
double pgpu_sim_erfinv(double x);
double pgpu_sim_erfcx(double x);
double pgpu_sim_bessel_i(int order, double x);
/* A layer goes in place of z. */
struct pgpu_sim_texel pgpu_sim_texture(pgpu_sim_word texture, unsigned shape, int as_float, float x,
                                       float y, float z);
/* One channel of the four texels that a linear filter would blend. */
struct pgpu_sim_texel pgpu_sim_gather(pgpu_sim_word texture, int as_float, float x, float y,
                                      int channel);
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
