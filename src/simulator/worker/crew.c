/* Running blocks on several cores, with the results and the reports of running them in order.
 *
 * The worker starts a grid alone, and forks helpers for the rest if that is long. A block's atomics
 * on global memory wait for its turn, when all earlier blocks have ended. If blocks touch the same
 * bytes in any other way, or if anything is to be reported, the helpers are dismissed, the writes
 * are undone, and the worker runs the whole grid alone. */
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os.h"
#include "simulator/worker/worker.h"

enum {
    MAX_HELPERS = 256,
    LOCKS = 1024,
    CACHE_LINE = 64,
    /* A helper's exit status. */
    HAS_REPLIED = 1,
    HAS_GIVEN_UP = 2
};

/* A fork takes about half a millisecond. */
#define SECONDS_ALONE 1e-3
#define SECONDS_WORTH_SHARING 5e-3
#define SECONDS_WORTH_A_TURN 30e-6

static struct crew {
    struct wish wish;
    atomic_bool is_dismissed;
    _Alignas(CACHE_LINE) _Atomic(uint64_t) next;
    struct {
        _Alignas(CACHE_LINE) _Atomic(uint64_t) block; /* or an earlier one; all ones for none */
        _Atomic(pid_t) process;
    } helpers[MAX_HELPERS];
    struct {
        _Alignas(CACHE_LINE) atomic_bool is_taken;
    } locks[LOCKS];
} * crew;
struct wish *crew_wish;
bool is_helper;

static size_t helper_count;
static uint64_t own_block;
/* While the worker is alone: when it began, when its block took its turn, and all time in turns. */
static double start, turn_start, seconds_in_turns;

void crew_begin_run(void)
{
    start = os_seconds();
    turn_start = seconds_in_turns = 0;
}

void crew_disband(void)
{
    if (is_helper)
        _exit(HAS_GIVEN_UP);
    launch.is_serial = true;
}

static void back_off(unsigned *tries)
{
    if (++*tries < 2000)
        sched_yield();
    else
        os_sleep(1e-4);
}

bool crew_has_turn(void)
{
    for (size_t i = 0; is_helper && i < helper_count; i++)
        if (crew->helpers[i].block < own_block)
            return false;
    return true;
}

void crew_take_turn(void)
{
    if (!is_helper && !launch.is_serial)
        turn_start = os_seconds();
    for (unsigned tries = 0; !crew_has_turn();)
        back_off(&tries);
}

static atomic_bool *lock_of(uintptr_t key)
{
    return &crew->locks[(key * UINT64_C(0x9E3779B97F4A7C15) >> 32) % LOCKS].is_taken;
}

void crew_lock(uintptr_t key)
{
    atomic_bool *lock = lock_of(key);
    for (unsigned tries = 0; atomic_exchange_explicit(lock, true, memory_order_acquire);)
        back_off(&tries);
}

void crew_unlock(uintptr_t key)
{
    atomic_store_explicit(lock_of(key), false, memory_order_release);
}

static _Noreturn void help(size_t index)
{
    signals_watch(true);
    crew->helpers[index].block = 0;
    while ((own_block = crew->next++) < launch.block_count) {
        crew->helpers[index].block = own_block;
        grid_run_block(own_block);
    }
    crew->helpers[index].block = UINT64_MAX;
    _exit(0);
}

/* Each helper starts others, so that all are there after a few forks' time. They are all children
 * of the worker, which only waits for them. */
static void start_helpers(void)
{
    const pid_t worker = getpid();
    size_t index = 0;
    for (size_t first = 0, end = helper_count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (syscall(SYS_clone, SIGCHLD | (is_helper ? CLONE_PARENT : 0), 0, 0, 0, 0) != 0) {
            end = middle;
            continue;
        }
        is_helper = true;
        index = middle;
        first = middle + 1;
        crew->helpers[index].process = getpid();
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != worker || crew->is_dismissed)
            _exit(HAS_GIVEN_UP);
    }
    if (is_helper)
        help(index);
}

/* Waits for every helper, and kills the rest once one has failed. Gives that one's status. */
static int await_helpers(void)
{
    int failure = 0;
    for (;;) {
        int status;
        const pid_t ended = wait(&status);
        if (ended < 0 && errno != EINTR)
            return failure;
        if (ended > 0 && !failure && status != 0)
            failure = WIFEXITED(status) ? WEXITSTATUS(status) : HAS_GIVEN_UP;
        crew->is_dismissed = failure != 0;
        for (size_t i = 0; ended > 0 && i < helper_count; i++) {
            const pid_t process = crew->helpers[i].process;
            if (process == ended)
                crew->helpers[i].process = 0;
            else if (failure && process > 0)
                kill(process, SIGKILL);
        }
    }
}

static bool is_worth_it(uint64_t done)
{
    if (launch.is_serial || done == 0 || launch.block_count - done < 2)
        return false;
    const double time = os_seconds();
    const double each = (time - start) / (double)done;
    seconds_in_turns += turn_start > 0 ? time - turn_start : 0;
    turn_start = 0;
    if (time - start < SECONDS_ALONE)
        return false;
    helper_count = os_processor_count();
    launch.is_serial = helper_count < 2 ||
                       each * (double)(launch.block_count - done) < SECONDS_WORTH_SHARING ||
                       (seconds_in_turns > 0 &&
                        (each < SECONDS_WORTH_A_TURN || seconds_in_turns > (time - start) / 2));
    return !launch.is_serial;
}

bool crew_run(uint64_t first)
{
    if (!is_worth_it(first))
        return false;
    if (!crew) {
        void *mapped =
            mmap(NULL, sizeof *crew, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        crew = must(mapped == MAP_FAILED ? NULL : mapped);
        crew_wish = &crew->wish;
    }
    memset(crew, 0, sizeof *crew);
    crew->next = first;
    helper_count = helper_count < MAX_HELPERS ? helper_count : MAX_HELPERS;
    helper_count =
        helper_count < launch.block_count - first ? helper_count : launch.block_count - first;

    for (size_t i = 0; i < helper_count; i++)
        crew->helpers[i].block = UINT64_MAX;
    signals_watch(false);
    start_helpers();
    const int failure = await_helpers();
    if (failure == HAS_REPLIED)
        _exit(HAS_REPLIED);
    signals_watch(true);
    if (failure && !launch.request.checks)
        fail((struct fault){.code = CUHIP_LAUNCH_FAILED}, "a process of the simulator was killed");
    launch.is_serial = failure ? crew->wish.region == 0 : crew->next == first;
    if (failure)
        launch_restart();
    return crew->next > first;
}
