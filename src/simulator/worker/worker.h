/* The process in which simulated kernels run. It has one thread, on which a block's threads take
 * turns, and it ends at the first fault. So its state is global. */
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
    MOST_THREADS = 1024,
    MOST_LANES = 64,
    /* Each shared variable lies alone in a slot, far from both its ends. The first is dynamic. */
    SLOT_BYTES = 1 << 20,
    SLOT_LEAD = SLOT_BYTES / 4,
    MOST_SLOTS = 1024,
    STACK_BYTES = 1 << 20
};

/* The part of a thread's stack that holds frames which are kept after their function returns. */
enum {
    KEPT_FRAME_BYTES = 128 << 10
};

struct slot {
    uint64_t size;
    bool unchecked;
    struct cell *cells; /* what races.c knows of it */
    unsigned cell_shift;
};

struct module {
    struct module *next;
    uint64_t handle;
    struct text message; /* which holds the image */
    struct image image;
    unsigned char *code; /* of both passes, with their literals */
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
    unsigned char *stack; /* its lowest byte */
    enum thread_state state;
    uint32_t number, index[3];
    /* Where it waits, and with what. */
    const void *pc;
    int site, operation;
    bool masked;
    pgpu_sim_word mask, value, result;
    unsigned lane_to_read;
    size_t kept_frames_used, next_frame;
    size_t depth; /* of the steps of its path */
    uint32_t fence_time, atomic_time;
    bool may_hold_lock; /* in global memory */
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

extern struct thread threads[MOST_THREADS], *current;
extern struct builtins builtins;
extern struct slot slots[MOST_SLOTS];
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

/* What a fault is about, beyond its words. Any field may be 0. */
struct fault {
    int code; /* the driver's result; an illegal address by default */
    const void *pc, *other_pc;
    uint64_t address;
};
/* Reports that the current thread has failed, and ends the process. */
_Noreturn void fail(struct fault fault, const char *format, ...) PRINTF_LIKE(2, 3);
/* Fails if the allocation is NULL. */
void *must(void *allocation);
/* Such as "(3, 0, 0)". Valid until the next call. */
const char *thread_name(uint32_t number);
void faults_catch(void);
/* While this is on, a running kernel is stopped when a request comes or the simulator goes. */
void faults_watch(bool on);

/* loader.c */

/* Takes over the message. Returns the name of a function that it cannot supply, or NULL. */
const char *module_load(const struct request *request, struct text *message);
void module_unload(uint64_t handle);
const struct module *module_find(uint64_t handle);
struct place module_locate(const struct module *module, const void *pc);

/* launch.c */

void memory_map(void);
/* Returns the seconds that it took. */
double launch_run(const struct request *request, const struct text *message);

/* threads.c */

extern unsigned char *stacks;
void threads_prepare(void);
void block_run(void);
/* Lets other threads run until the current one is ready again. */
void thread_wait(enum thread_state state);

/* warps.c */

/* Ends the operations that are complete in the warp that starts at `first`. `settled` says that
 * none of its threads can run. Returns whether there were any. */
bool warp_release(struct thread *first, bool settled);

/* Waits with the mask and the value that the thread has been given. */
pgpu_sim_word warp_wait(int operation, bool masked, const void *pc);

/* paths.c */

extern struct path {
    const void *calls[32]; /* where it waits, from the outermost function in */
    size_t length;
    struct step { /* the latest block of code in each function that has not returned */
        const void *frame, *called_from, *pc;
    } steps[32];
} paths[MOST_THREADS];

/* `own_frame` is that of the worker's function which the kernel has called. */
void path_take(const void *own_frame, const void *pc);
/* Below 0 if the first is earlier in the code. */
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
/* For an address in the current thread's stack. */
void locals_check(uintptr_t address, size_t size, const char *verb, const void *pc);

/* races.c */

void races_begin_launch(void);
void races_begin_block(void);
void races_barrier(void);
void races_sync_lanes(const struct thread *first, pgpu_sim_word lanes);
void races_fence(bool beyond_block);
void races_note_shared(size_t slot, size_t offset, size_t size, enum access access, const void *pc);
void races_note_global(uintptr_t address, size_t size, enum access access, const void *pc);
/* Judges a write that was only a race if it changed anything. */
void races_settle(void);

/* symbols.c */

/* What an undefined name in a kernel stands for; or 0. */
uintptr_t symbol_find(const char *name);

struct symbol {
    const char *name;
    void (*function)(void);
};
#define SYMBOL(name, function) {name, (void (*)(void))(function)},
/* The functions that g++'s checks call. Each list ends with an empty entry. */
extern const struct symbol access_symbols[], locals_symbols[], undefined_symbols[];

#endif
