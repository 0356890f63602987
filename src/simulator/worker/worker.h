/* The process in which simulated kernels run: its loader, its scheduler and its checks. The process
 * has one OS thread, on which a block's threads take turns, and it exits at the first fault, so its
 * state is global. */
#ifndef SIMULATOR_WORKER_WORKER_H
#define SIMULATOR_WORKER_WORKER_H

#include <stddef.h>

#include "driver/cuhip_types.h"
#include "simulator/device/calls.h"
#include "simulator/protocol.h"
#include "simulator/unit.h"

#define CALLER __builtin_return_address(0)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

enum {
    MAX_THREADS = 1024,
    MAX_LANES = 64,
    /* Each shared variable lies alone in a slot, far from both ends. Slot 0 is dynamic shared
     * memory. */
    SLOT_BYTES = 1 << 20,
    SLOT_LEAD = SLOT_BYTES / 4,
    MAX_SLOTS = 1024,
    STACK_BYTES = 1 << 20
};

/* The part of a thread's stack that holds frames which are kept after their function returns. */
enum {
    KEPT_FRAME_BYTES = 128 << 10
};

struct slot {
    uint64_t size;
    bool unchecked;
    struct cell *cells; /* the access history that races.c keeps */
    unsigned cell_shift;
};

struct module {
    struct module *next;
    uint64_t handle;
    struct text message; /* the load request's body, which `image` points into */
    struct image image;
    unsigned char *code; /* the code and literals of both passes */
    size_t code_size;
    uintptr_t *addresses[PASS_COUNT]; /* of each part */
    size_t slot_count;
};

enum thread_state {
    THREAD_READY,
    THREAD_AT_BARRIER,
    THREAD_IN_WARP,
    THREAD_DONE
};

struct thread {
    void *stack_pointer;
    unsigned char *stack; /* the lowest byte of the stack */
    enum thread_state state;
    uint32_t number, index[3];
    /* The barrier or warp operation that the thread waits at, and its operands. */
    const void *pc;
    int site, operation;
    bool masked;
    pgpu_sim_word mask, value, result;
    unsigned lane_to_read;
    size_t kept_frames_used, next_frame;
    size_t depth; /* how many `steps` of the thread's path are in use */
    uint32_t fence_time, atomic_time;
    bool may_hold_lock; /* has done an atomic swap in global memory */
};

struct builtins {
    uint32_t thread[3], block[3], block_size[3], grid_size[3];
};

/* The launch in progress. */
extern struct launch {
    struct request request;
    const struct module *module;
    const struct region *regions;
    const struct texture *textures;
    void (*entry)(void **values);
    void **values;
    enum pass pass;
    uint32_t thread_count;
    struct text output;
} launch;

extern struct thread threads[MAX_THREADS], *current;
extern struct builtins builtins;
extern struct slot slots[MAX_SLOTS];
extern unsigned char *shared_memory;

static inline void *pointer_to(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static inline unsigned char *slot_bytes(size_t slot)
{
    return shared_memory + slot * SLOT_BYTES + SLOT_LEAD;
}

/* fault.c */

/* The details of a fault, besides its message. Any field may be 0. */
struct fault {
    int code; /* the driver's result; an illegal address by default */
    const void *pc, *other_pc;
    uint64_t address;
};
/* Reports that the current thread has failed, and ends the process. */
_Noreturn void fail(struct fault fault, const char *format, ...) PRINTF_LIKE(2, 3);
/* Fails if the allocation is NULL. */
void *must(void *allocation);
/* A thread's index as text, such as "(3, 0, 0)". Valid until the next call. */
const char *thread_name(uint32_t number);
void faults_catch(void);
/* While watching is on, a running kernel is stopped when a request arrives or the channel
 * closes. */
void faults_watch(bool on);

/* loader.c */

/* Loads a module, and takes over `message`. Returns the name of an unresolved symbol, or NULL. */
const char *module_load(const struct request *request, struct text *message);
void module_unload(uint64_t handle);
const struct module *module_find(uint64_t handle);
struct place module_locate(const struct module *module, const void *pc);

/* launch.c */

void memory_map(void);
/* Runs a launch, and returns the seconds that it took. */
double launch_run(const struct request *request, const struct text *message);

/* threads.c */

extern unsigned char *stacks;
void threads_prepare(void);
void block_run(void);
/* Lets other threads run until the current one is ready again. */
void thread_wait(enum thread_state state);

/* warps.c */

/* Completes the warp operations whose lanes have all arrived, in the warp that starts at `first`.
 * `settled` says that no thread of the warp can run. Returns whether any operation completed. */
bool warp_release(struct thread *first, bool settled);

/* Waits at a warp operation, with the operands already stored in `current`. Returns the result. */
pgpu_sim_word warp_wait(int operation, bool masked, const void *pc);

/* paths.c */

extern struct path {
    const void *calls[32]; /* the call stack where the thread waits, outermost first */
    size_t length;
    struct step { /* the latest basic block in each function that has not returned */
        const void *frame, *called_from, *pc;
    } steps[32];
} paths[MAX_THREADS];

/* Records the current thread's call stack. `own_frame` is the frame of the worker function that the
 * kernel called. */
void path_take(const void *own_frame, const void *pc);
/* Compares two threads' paths. Negative if `one` is earlier in the code. */
int path_compare(const struct thread *one, const struct thread *other);
void path_step(void);

/* access.c */

enum access {
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_ATOMIC,
    ACCESS_SWAP /* an atomic exchange, or compare and swap */
};
void access_begin(void);
void access_check(const volatile void *address, size_t size, enum access access, const void *pc);

/* locals.c */

void locals_prepare(void);
/* Checks an access to an address in the current thread's stack. */
void locals_check(uintptr_t address, size_t size, const char *verb, const void *pc);

/* races.c */

void races_begin_launch(void);
void races_begin_block(void);
void races_barrier(void);
void races_sync_lanes(const struct thread *first, pgpu_sim_word lanes);
void races_fence(bool beyond_block);
void races_note_shared(size_t slot, size_t offset, size_t size, enum access access, const void *pc);
void races_note_global(uintptr_t address, size_t size, enum access access, const void *pc);
/* Ends a thread's turn. Reports the last write if it conflicted with another access and changed the
 * bytes. */
void races_end_turn(void);

/* texture.c */

/* The texture or surface of that handle and shape, for a "read" or a "write". Fails otherwise. */
const struct texture *texture_find(pgpu_sim_word handle, bool is_surface, unsigned shape,
                                   const char *verb, const void *pc);
size_t texture_channel_bytes(const struct texture *texture);

/* symbols.c */

/* The address that a kernel's undefined symbol resolves to; or 0. */
uintptr_t symbol_find(const char *name);

struct symbol {
    const char *name;
    void (*function)(void);
};
#define SYMBOL(name, function) {name, (void (*)(void))(function)},
/* The functions that g++'s checks call. Each list ends with an empty entry. */
extern const struct symbol access_symbols[], locals_symbols[], undefined_symbols[];

#endif
