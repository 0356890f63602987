/* The process in which simulated kernels run: its loader, its scheduler and its checks. The process
 * has one OS thread, on which a block's threads take turns, so its state is global. To use more
 * cores it forks, as crew.c describes. */
#ifndef SIMULATOR_WORKER_WORKER_H
#define SIMULATOR_WORKER_WORKER_H

#include <stddef.h>
#include <sys/queue.h>

#include "dialect/language/calls.h"
#include "driver/cuhip_types.h"
#include "simulator/protocol.h"
#include "simulator/unit.h"

#define CALLER __builtin_return_address(0)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

enum {
    MAX_THREADS = 1024,
    MAX_LANES = 64,
    MAX_CLUSTER = 16,
    STACK_BYTES = 1 << 20,
    /* The part of a stack that holds frames which are kept after their function returns. */
    KEPT_FRAME_BYTES = 128 << 10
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
    THREAD_IN_TEAM,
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
    pgpu_dev_word mask, value, result;
    unsigned lane_to_read;
    unsigned loop_rounds; /* of a first lane: for how long its warp has waited for a loop to end */
    size_t kept_frames_used, next_frame;
    size_t depth;        /* how many of the thread's steps are in use */
    struct clock *clock; /* the accesses that fences have put before the thread's own */
    uint32_t fence_time;
    bool has_just_fenced; /* and has written nothing since */
    uintptr_t tested;     /* the word of its latest atomic of the kind ACCESS_TEST */
    /* The latest volatile or atomic read, and how much the thread seems to be waiting. */
    uintptr_t polled;
    uint64_t polled_value;
    uint32_t impatience;
    struct text *copies; /* those that it has queued; or NULL */
};

struct path {
    size_t length;
    const void *calls[32]; /* the call stack where a thread waits, outermost first */
};

/* The latest basic block in each function of a thread that has not returned. */
struct steps {
    struct step {
        const void *frame, *called_from, *pc;
    } steps[32];
};

TAILQ_HEAD(blocks, block);

/* A barrier among blocks. */
struct meeting {
    struct blocks waiting;
    uint64_t count;
    struct clock *clock;
};

struct cluster {
    struct block *blocks[MAX_CLUSTER];
    size_t living;
    struct meeting meeting;
};

/* How far a block must look for the one that it is waiting for. */
enum stall {
    STALL_NONE,
    STALL_CLUSTER,
    STALL_GRID
};

struct block {
    TAILQ_ENTRY(block) link;
    struct block *made_before;
    uint32_t number; /* from 1, x first */
    uint32_t index[3];
    struct cluster *cluster;
    struct cluster own_cluster; /* in use in a cluster's first block */
    struct thread *threads;
    struct path *paths;
    struct steps *steps;
    bool has_started, has_ended;
    bool wants_turn, has_turn; /* at the atomics of global memory: see crew.c */
    enum stall stall;
    uint32_t in_teams;
    struct pgpu_dev_votes votes; /* at the last barrier */
    long long cycles;
    /* Accesses before `start_time` were another block's. Those before `barrier_time` cannot race
     * with this block's later ones. */
    uint32_t start_time, barrier_time;
    /* For each thread and lane: the lane's accesses before this time are before the thread's. */
    uint32_t *synced;
    struct ledger *ledgers; /* one for each shared variable that the kernel can reach */
    /* Where its shared memory and its stacks are while another block runs. */
    unsigned char *home;
    struct text parked;
};

struct builtins {
    uint32_t thread[3], block[3], block_size[3], grid_size[3], cluster_size[3], is_cooperative;
};

/* Why a grid is being run. The writes of any trial are thrown away. */
enum trial {
    TRIAL_NONE,
    TRIAL_LOCALS, /* with the checks for local arrays */
    TRIAL_VIEWS,  /* with an address of its own for each view */
    TRIAL_LANES   /* with other values from the lanes that are absent from a shuffle */
};

/* The launch in progress. */
extern struct launch {
    struct request request;
    const struct module *module;
    const struct region *regions;
    const struct texture *textures;
    const struct view *views;
    void (*entry)(void **values);
    void **values;
    uint32_t thread_count, cluster_size;
    uint64_t block_count;
    enum trial trial;
    bool tracks;        /* accesses are recorded, and writes can be undone */
    bool polls_blindly; /* the code does not tell volatile reads from others */
    bool is_serial;     /* its blocks affect each other, so one process must run them all */
    uint64_t work;      /* accesses since the first report */
} launch;

extern struct block *block;
extern struct thread *threads, *current;
extern struct builtins builtins;

static inline void *pointer_to(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static inline uint64_t digest_add(uint64_t digest, uint64_t word)
{
    digest = (digest ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return digest ^ digest >> 29;
}

/* launch.c */

void memory_map(void);
/* Runs a launch, and returns the seconds that it took. */
double launch_run(const struct request *request, const struct text *message);
/* Undoes the run in progress, and starts it again. */
_Noreturn void launch_restart(void);
/* Leaves the run in progress. */
_Noreturn void launch_escape(void);

/* reports.c */

/* The details of a bug, besides its message. Any field may be 0. */
struct fault {
    int code; /* the driver's result; an illegal address by default */
    enum check check;
    const void *pc, *other_pc;
    uint64_t address;
    bool is_final; /* no other run can safely follow */
};
/* Reports a bug of the current thread after which it cannot go on. */
_Noreturn void fail(struct fault fault, const char *format, ...) PRINTF_LIKE(2, 3);
/* Whether report_and_go_on would do anything. */
bool report_is_wanted(struct fault fault);
void report_and_go_on(struct fault fault, const char *format, ...) PRINTF_LIKE(2, 3);
struct report report_make(struct fault fault, const char *format, ...) PRINTF_LIKE(2, 3);
void reports_add(const struct report *report);
size_t reports_count(void);
/* Forgets all but the first `count`. */
void reports_rewind(size_t count);
/* Counts work, and ends the run if there has been a report and much work since. */
void reports_spend(uint64_t accesses);
/* Sends the reports and ends the process, if there are any. */
void reports_finish(void);
/* Fails if the allocation is NULL. */
void *must(void *allocation);
/* Such as "(3, 0, 0)", or "(3, 0, 0) of block (1, 0, 0)" in another block. Valid until the next
 * call. */
const char *thread_name(uint32_t block_number, uint32_t number);

/* signals.c */

void signals_catch(void);
/* While watching is on, a running kernel is stopped when a request arrives or the channel
 * closes. */
void signals_watch(bool on);

/* output.c */

/* What the kernel has printed and the worker has not sent. */
extern struct text output;
void output_begin_launch(void);
void output_begin_run(void);
/* A hash of all that this run has printed. */
uint64_t output_digest(void);
/* Keeps this run's output, to be shown if its fault is. */
void output_hold(void);
/* Puts what was kept in place of later output. */
void output_use_held(void);

/* loader.c */

/* Loads a module, and takes over `message`. Returns the name of an unresolved symbol, or NULL. */
const char *module_load(const struct request *request, struct text *message);
void module_unload(uint64_t handle);
const struct module *module_find(uint64_t handle);
struct place module_locate(const struct module *module, const void *pc);

/* grid.c */

void grid_run(void);
/* Runs one block that waits for no other. */
void grid_run_block(uint64_t index);

/* crew.c */

void crew_begin_run(void);
/* Runs the blocks from `first` on in several processes, if that is safe and pays. */
bool crew_run(uint64_t first);
/* Says that blocks affect each other. A helper process ends, and the run starts again. */
void crew_disband(void);
/* Waits until every earlier block has ended. */
void crew_take_turn(void);
bool crew_has_turn(void);
/* Whether this process is one of several. */
extern bool is_helper;
/* What a helper that gives up leaves for the worker. */
extern struct wish {
    uint64_t region; /* its index plus 1; or 0 */
    bool is_tracked;
    unsigned shift;
} * crew_wish;
void crew_lock(uintptr_t key);
void crew_unlock(uintptr_t key);

/* blocks.c */

struct block *block_create(const uint32_t index[3]);
/* Makes a block the current one, and parks the one that was. */
void block_enter(struct block *next);
void block_destroy(struct block *ended);
/* Frees every block. */
void blocks_reset(void);

/* threads.c */

extern unsigned char *stacks;
void threads_prepare(void);
void threads_start(void);
/* The end of the part of a stack that calls use. */
unsigned char *thread_stack_top(const struct thread *thread);
/* Runs the current block until it ends, stalls or reaches a barrier among blocks. Returns a thread
 * at that barrier, whose `site` is the negative of its scope; or NULL. */
const struct thread *threads_run(void);
/* Lets other threads run until the current one is ready again. */
void thread_wait(enum thread_state state);
/* Notes a sign that the current thread is waiting for another, and yields after enough of them. */
void thread_poll(unsigned weight, enum stall reach);
enum {
    POLL_WEAKLY = 1,
    POLL_CLEARLY = 256,
    POLL_SURELY = 4096
};

/* warps.c */

/* Completes the warp operations whose lanes have all arrived, in the warp that starts at `first`.
 * `settled` says that no thread of the warp can run. Returns whether any operation completed. */
bool warp_release(struct thread *first, bool settled);

/* Waits at a warp operation, with the operands already stored in `current`. Returns the result. */
pgpu_dev_word warp_wait(int operation, bool masked, const void *pc);

/* lanes.c */

/* What the thread gets by shuffling from a lane that takes no part. */
pgpu_dev_word lanes_read_absent(struct thread *reader);
/* After a run that has made such shuffles, reports one whose value matters. `run` runs the grid
 * again, and returns whether it ended well. */
void lanes_check(bool (*run)(enum trial));
void lanes_begin_launch(void);

/* paths.c */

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
    ACCESS_REPEAT, /* a write that left the bytes as they were */
    /* The rest synchronise, and do not race with each other. */
    ACCESS_LOAD,  /* a volatile or atomic read */
    ACCESS_STORE, /* a volatile write */
    ACCESS_EXCHANGE,
    ACCESS_SWAP,
    ACCESS_TEST,
    ACCESS_COUNT,
    ACCESS_OBSERVE /* no access: the thread uses what its atomic found */
};
extern const char *const access_nouns[];
/* How many more accesses the current thread can make before it yields. */
extern int turn_left;
int access_turn_length(void);
/* Counts as an access, so that a loop with none still yields. */
void access_tick(void);
void access_check(const volatile void *address, size_t size, enum access access, const void *pc);

/* copies.c */

/* Does the current thread's queued copies, as it ends. */
void copies_finish(void);

/* locals.c */

void locals_prepare(void);
/* Checks an access to an address in the current thread's stack. */
void locals_check(uintptr_t address, size_t size, const char *verb, const void *pc);
/* The marks for a stack's bytes, one for every eight. */
unsigned char *locals_marks(const void *address);

/* texture.c */

/* The texture or surface of that handle and shape, for a "read" or a "write". Fails otherwise. */
const struct texture *texture_find(pgpu_dev_word handle, bool is_surface, unsigned shape,
                                   const char *verb, const void *pc);
size_t texture_channel_bytes(const struct texture *texture);

/* symbols.c */

/* The address that an undefined symbol of the unit resolves to; or 0. */
uintptr_t symbol_find(const struct unit *unit, const char *name);

struct symbol {
    const char *name;
    void (*function)(void);
};
#define SYMBOL(name, function) {name, (void (*)(void))(function)},
/* The functions that g++'s own code calls. Each list ends with an empty entry. */
extern const struct symbol access_symbols[], heap_symbols[], locals_symbols[], undefined_symbols[];

#endif
