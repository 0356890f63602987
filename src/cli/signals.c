/* How the command's process starts, and how it ends on a signal. */
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cli.h"

static volatile sig_atomic_t interrupted;

/* Each scratch folder has a janitor, which removes it once its channel closes. Waiting for them
 * means that nothing is left by the time the shell sees this process end. */
static void end_after_janitors(int number)
{
    const int files_to_look_at = 1024;
    const int milliseconds = 1000;
    /* The first thread writes the files, and holds signals back while one has a temporary name. */
    if (syscall(SYS_gettid) != getpid()) {
        syscall(SYS_tgkill, getpid(), getpid(), number);
        return;
    }
    struct stat status;
    for (int file = STDERR_FILENO + 1; file < files_to_look_at; file++)
        if (fstat(file, &status) == 0 && S_ISSOCK(status.st_mode))
            close(file);
    for (int i = 0; i < milliseconds && waitpid(-1, NULL, WNOHANG) >= 0; i++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    signal(number, SIG_DFL);
    raise(number);
}

static void interrupt(int number)
{
    (void)number;
    interrupted = true;
}

/* One that is ignored stays so, as under nohup. */
static void handle(void (*handler)(int), int flags)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE, SIGXCPU};
    for (size_t i = 0; i < COUNT(endings); i++) {
        struct sigaction before;
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(endings[i], &(struct sigaction){.sa_handler = handler, .sa_flags = flags},
                      NULL);
    }
}

void signals_prepare(void)
{
    /* Otherwise the next file to be opened would get what is meant for a closed stream. Output to
     * a closed standard output must still fail. */
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        if (fcntl(file, F_GETFD) < 0)
            open("/dev/null", file == STDERR_FILENO ? O_WRONLY : O_RDONLY);
    signal(SIGXFSZ, SIG_IGN);
    handle(end_after_janitors, SA_RESTART);
}

void signals_only_interrupt(void)
{
    handle(interrupt, SA_RESTART);
    /* A shell's background job starts with Ctrl-C ignored, but can still be sent it. */
    sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
}

bool signals_have_interrupted(void)
{
    return interrupted;
}
