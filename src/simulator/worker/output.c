/* A simulated kernel's printf, assert and trap. */
#include <signal.h>
#include <string.h>

#include "base/worker.h"
#include "simulator/worker/worker.h"

struct text output;

enum {
    PIECE = 1 << 20,
    MAX_HELD = 256 << 20
};

/* A run that starts again prints the same again, so its first `sent` bytes are dropped. */
static uint64_t printed, sent, digest;
static struct text held;

void output_begin_launch(void)
{
    sent = 0;
}

void output_begin_run(void)
{
    text_free(&output);
    printed = digest = 0;
}

uint64_t output_digest(void)
{
    return digest;
}

void output_hold(void)
{
    held = output;
    output = (struct text){0};
}

void output_use_held(void)
{
    if (printed < held.size && sent == 0)
        output = held;
}

/* Sends the output so far. Blocks SIGALRM meanwhile, since its handler may send a reply that would
 * cut into this one. */
static void send_output(void)
{
    sigset_t tick;
    sigemptyset(&tick);
    sigaddset(&tick, SIGALRM);
    sigprocmask(SIG_BLOCK, &tick, NULL);
    static const struct reply reply = {.more_follows = true};
    message_send(WORKER_CHANNEL, &reply, sizeof reply, &output);
    sent += output.size;
    text_free(&output);
    sigprocmask(SIG_UNBLOCK, &tick, NULL);
}

/* Buffers a kernel's output. A trial's is shown only after a fault, so it cannot be sent early. */
PRINTF_LIKE(1, 0) static void print(const char *format, va_list arguments)
{
    const bool is_trial = launch.trial != TRIAL_NONE;
    const size_t before = output.size;
    crew_disband();
    text_append_list(&output, format, arguments);
    if (output.failed) {
        output.failed = false;
        must(NULL);
    }
    for (size_t i = before; i < output.size; i++)
        digest = digest_add(digest, (unsigned char)output.data[i]);
    printed += output.size - before;
    if (printed <= sent || (is_trial && before >= MAX_HELD))
        output.size = before;
    else if (is_trial && output.size >= MAX_HELD)
        text_append(&output, "\n[what the kernel printed from here to its fault is lost]\n");
    if (!is_trial && output.size >= PIECE)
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

int pgpu_dev_printf(const char *format, ...)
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

void pgpu_dev_trap(const char *assertion)
{
    if (assertion)
        fail((struct fault){.code = CUHIP_ASSERT, .pc = CALLER}, "a failed assertion: %s",
             assertion);
    fail((struct fault){.code = CUHIP_LAUNCH_FAILED, .pc = CALLER}, "a trap");
}
