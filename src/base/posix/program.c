/* How the command's process and the tuner's worker start, and how they end on a signal. */
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/os.h"

static volatile sig_atomic_t interrupted;

/* Closes the channels, waits for the janitors, and re-raises the signal. A janitor is the process
 * that removes a scratch folder once its channel closes, so nothing is left when the shell sees
 * this process end. */
static void end_after_janitors(int number)
{
    const int files_to_look_at = 1024;
    const int milliseconds = 1000;
    /* Forwards the signal to the main thread, which writes the files and blocks signals while one
     * has a temporary name. */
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
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void interrupt(int number)
{
    (void)number;
    interrupted = true;
}

/* Installs `handler` for the terminating signals. An ignored signal stays ignored, as under
 * nohup. */
static void install_handler(void (*handler)(int), int flags)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE, SIGXCPU};
    for (size_t i = 0; i < COUNT(endings); i++) {
        struct sigaction before;
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(endings[i], &(struct sigaction){.sa_handler = handler, .sa_flags = flags},
                      NULL);
    }
}

char **os_command_start(int *count, char **arguments) /* NOLINT(*-non-const-parameter) */
{
    (void)count;
    /* Opens /dev/null for each closed standard stream, or the next file opened would get that
     * stream's output. Standard output is opened read-only, so that writing to it still fails. */
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        if (fcntl(file, F_GETFD) < 0)
            open("/dev/null", file == STDERR_FILENO ? O_WRONLY : O_RDONLY);
    (void)signal(SIGXFSZ, SIG_IGN);
    install_handler(end_after_janitors, SA_RESTART);
    return arguments;
}

void os_signals_only_interrupt(void)
{
    install_handler(interrupt, SA_RESTART);
    /* A shell's background job starts with Ctrl-C ignored, but can still be sent it. */
    sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
}

bool os_was_interrupted(void)
{
    return interrupted;
}

void os_worker_start(void)
{
    const int endings[] = {SIGINT, SIGHUP, SIGTERM, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < COUNT(endings); i++)
        (void)signal(endings[i], SIG_IGN);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

void os_exit_at_once(int status)
{
    _exit(status);
}

bool os_errors_go_to_terminal(void)
{
    return isatty(STDERR_FILENO);
}

int os_output_divert(void)
{
    const int saved = dup(STDOUT_FILENO);
    if (saved >= 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    return saved;
}

void os_output_restore(int saved)
{
    dup2(saved, STDOUT_FILENO);
    os_close(saved);
}
