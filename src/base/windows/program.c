/* How the command's process and the tuner's worker start, and what Ctrl-C does to them. */
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/windows/win32.h"

#include <shellapi.h>

static atomic_bool interrupted;
static UINT console_encoding;

static void restore_console(void)
{
    (void)fflush(NULL);
    SetConsoleOutputCP(console_encoding);
}

char **os_command_start(int *count, char **arguments)
{
    static struct strings words;
    (void)arguments;
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    if ((console_encoding = GetConsoleOutputCP()) && SetConsoleOutputCP(CP_UTF8))
        (void)atexit(restore_console);
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    for (int i = 0; wide && i < *count; i++) {
        struct text word = {0};
        append_narrowed(&word, wide[i]);
        strings_add(&words, "%s", text_string(&word));
        words.failed |= word.failed;
        text_free(&word);
    }
    LocalFree(wide);
    return wide && !words.failed ? (char **)strings_list(&words) : NULL;
}

static BOOL interrupt(DWORD event)
{
    interrupted = true;
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

void os_signals_only_interrupt(void)
{
    SetConsoleCtrlHandler(interrupt, true);
}

bool os_was_interrupted(void)
{
    return interrupted;
}

/* A crash must end the worker, and not open a message box. */
void os_worker_start(void)
{
    os_signals_only_interrupt();
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    _dup2(_fileno(stderr), _fileno(stdout));
}

/* Any other exit runs each library's own ending, which in a driver may wait for a kernel. */
void os_exit_at_once(int status)
{
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    _Exit(status);
}

bool os_errors_go_to_terminal(void)
{
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

int os_output_divert(void)
{
    const int saved = _dup(_fileno(stdout));
    if (saved >= 0)
        _dup2(_fileno(stderr), _fileno(stdout));
    return saved;
}

void os_output_restore(int saved)
{
    _dup2(saved, _fileno(stdout));
    os_close(saved);
}
