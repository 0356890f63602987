/* A simulated kernel's printf, assert and trap. */
#include <signal.h>
#include <string.h>

#include "base/worker.h"
#include "simulator/worker/worker.h"

enum {
    PIECE = 1 << 20,
    MAX_HELD = 256 << 20
};

/* Sends the output so far. Blocks SIGALRM meanwhile, since its handler may send a reply that would
 * cut into this one. */
static void send_output(void)
{
    sigset_t tick;
    sigemptyset(&tick);
    sigaddset(&tick, SIGALRM);
    sigprocmask(SIG_BLOCK, &tick, NULL);
    static const struct reply reply = {.more_follows = true};
    message_send(WORKER_CHANNEL, &reply, sizeof reply, &launch.output);
    text_free(&launch.output);
    sigprocmask(SIG_UNBLOCK, &tick, NULL);
}

/* Buffers a kernel's output. The pass for local arrays shows its output only after a fault, so it
 * cannot send any early. */
PRINTF_LIKE(1, 0) static void print(const char *format, va_list arguments)
{
    if (launch.pass == PASS_LOCALS && launch.output.size >= MAX_HELD)
        return;
    text_append_list(&launch.output, format, arguments);
    if (launch.pass == PASS_LOCALS && launch.output.size >= MAX_HELD)
        text_append(&launch.output, "\n[what the kernel printed from here to its fault is lost]\n");
    if (launch.output.failed) {
        launch.output.failed = false;
        must(NULL);
    }
    if (launch.pass == PASS_RACES && launch.output.size >= PIECE)
        send_output();
}

static void check_string(const char *string, const void *pc)
{
    do
        access_check(string, 1, ACCESS_READ, pc);
    while (*string++);
}

/* Walks printf's arguments by the format, and checks the memory behind each %s. Returns their
 * count. */
static int check_arguments(const char *format, va_list arguments, const void *pc)
{
    int count = 0;
    for (const char *at = format; (at = strchr(at, '%')); at++) {
        const size_t length = strspn(++at, "-+ #0123456789.*hlzjt");
        for (const char *flag = at; flag < at + length; flag++)
            if (*flag == '*')
                (void)va_arg(arguments, int);
        at += length;
        const char *string = NULL;
        if (*at == 's')
            string = va_arg(arguments, const char *);
        else if (*at && strchr("aAeEfFgG", *at))
            (void)va_arg(arguments, double); /* NOLINT(bugprone-branch-clone) */
        else if (*at && strchr("cdiopuxX", *at))
            (void)va_arg(arguments, long long);
        else if (*at != '%')
            fail((struct fault){.code = CUHIP_LAUNCH_FAILED, .pc = pc},
                 "printf has no conversion '%%%.1s'", at);
        if (string)
            check_string(string, pc);
        count += *at != '%';
    }
    return count;
}

int pgpu_sim_printf(const char *format, ...)
{
    va_list arguments;
    check_string(format, CALLER);
    va_start(arguments, format);
    const int count = check_arguments(format, arguments, CALLER);
    va_end(arguments);
    va_start(arguments, format);
    print(format, arguments);
    va_end(arguments);
    return count;
}

void pgpu_sim_trap(const char *assertion)
{
    if (assertion)
        fail((struct fault){.code = CUHIP_ASSERT, .pc = CALLER}, "a failed assertion: %s",
             assertion);
    fail((struct fault){.code = CUHIP_LAUNCH_FAILED, .pc = CALLER}, "a trap");
}
