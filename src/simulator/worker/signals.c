/* Crashes, and requests to stop. */
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <ucontext.h>

#include "base/worker.h"
#include "simulator/worker/worker.h"

enum {
    WATCH_MICROSECONDS = 10000,
    STOP_MICROSECONDS = 100,
    MAX_STOP_ATTEMPTS = 2000
};

static void set_timer(long microseconds)
{
    const struct timeval period = {.tv_usec = microseconds};
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
}

/* The instruction that a signal has interrupted, as the address that a call there would return to.
 */
static const void *interrupted(const void *context)
{
    return pointer_to((uintptr_t)((const ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] + 1);
}

/* NOLINTBEGIN(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c): these do not return to the
 * kernel */
static void on_crash(int number, siginfo_t *details, void *context)
{
    const struct fault fault = {.code = CUHIP_LAUNCH_FAILED,
                                .pc = interrupted(context),
                                .is_final = launch.trial == TRIAL_LOCALS};
    const uintptr_t address = (uintptr_t)details->si_addr;
    if (number == SIGSEGV && current && address - (uintptr_t)current->stack < STACK_BYTES)
        fail(fault, "a stack overflow: its local arrays or its recursion need over 512 KiB");
    if (number == SIGFPE)
        fail(fault, "an integer division that overflows");
    fail(fault, "a crash (%s)", strsignal(number));
}

/* Polls for a request to stop. After one, waits a little for a tick that lands in the kernel's own
 * code, so that the fault can name a line. */
static void on_tick(int number, siginfo_t *details, void *context)
{
    static unsigned attempts;
    (void)number, (void)details;
    if (!os_channel_wait(WORKER_CHANNEL, 0) || !crew_has_turn()) {
        attempts = 0;
        return;
    }
    if (module_locate(launch.module, interrupted(context)).part || attempts++ == MAX_STOP_ATTEMPTS)
        fail((struct fault){.code = CUHIP_WATCHDOG, .pc = interrupted(context)},
             "it was still running at its deadline");
    set_timer(STOP_MICROSECONDS);
}
/* NOLINTEND(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c) */

void signals_catch(void)
{
    static char stack[1 << 17];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_crash,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigprocmask(SIG_SETMASK, &action.sa_mask, NULL);
    sigaddset(&action.sa_mask, SIGALRM);
    const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
    for (size_t i = 0; i < COUNT(crashes); i++)
        sigaction(crashes[i], &action, NULL);
    action.sa_sigaction = on_tick;
    sigaction(SIGALRM, &action, NULL);
    /* The parent process decides what Ctrl-C means. If the parent exits, the channel closes and the
     * worker ends. */
    (void)signal(SIGINT, SIG_IGN);
}

void signals_watch(bool on)
{
    set_timer(on ? WATCH_MICROSECONDS : 0);
}
