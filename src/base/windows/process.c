/* Child processes. */
#include <stdio.h>

#include "base/windows/win32.h"

enum {
    MAX_FILES = 8,
    KILLED = 9,
    /* The C runtime's flags for a descriptor. */
    IS_OPEN = 0x01,
    IS_PIPE = 0x08,
    IS_DEVICE = 0x40
};

/* Quotes a word as the C runtime reads it: backslashes are doubled only before a quotation mark. */
static void append_word(struct text *line, const char *word)
{
    text_separate(line, " ");
    text_append_string(line, "\"");
    for (size_t slashes = 0;; word++) {
        for (size_t i = 0; (*word == '"' || !*word) && i < slashes + (*word == '"'); i++)
            text_append_string(line, "\\");
        if (!*word)
            break;
        slashes = *word == '\\' ? slashes + 1 : 0;
        text_append_bytes(line, word, 1);
    }
    text_append_string(line, "\"");
}

/* The child's C runtime reads its descriptors from a count, their flags, and their handles. */
struct inheritance {
    HANDLE by_number[1 + MAX_FILES], valid[1 + MAX_FILES];
    size_t valid_count;
    unsigned char table[sizeof(int) + (1 + MAX_FILES) * (1 + sizeof(HANDLE))];
};

static void hand_down(const int *files, size_t file_count, struct inheritance *given)
{
    const int count = 1 + MAX_FILES;
    memcpy(given->table, &count, sizeof count);
    for (size_t i = 0; i < (size_t)count; i++) {
        HANDLE own = i > 0 && i <= file_count && files[i - 1] >= 0 ? handle_of(files[i - 1])
                     : i <= 2 ? GetStdHandle(STD_INPUT_HANDLE - (DWORD)i)
                              : NULL;
        HANDLE *copy = &given->by_number[i];
        if (own && own != INVALID_HANDLE_VALUE &&
            DuplicateHandle(GetCurrentProcess(), own, GetCurrentProcess(), copy, 0, true,
                            DUPLICATE_SAME_ACCESS)) {
            const DWORD type = GetFileType(own);
            given->valid[given->valid_count++] = *copy;
            given->table[sizeof count + i] = IS_OPEN | (type == FILE_TYPE_PIPE   ? IS_PIPE
                                                        : type == FILE_TYPE_CHAR ? IS_DEVICE
                                                                                 : 0);
        } else {
            *copy = INVALID_HANDLE_VALUE;
        }
    }
    memcpy(given->table + sizeof count + count, given->by_number, sizeof given->by_number);
}

/* The child gets the listed handles alone, whatever other threads are starting. */
static int create(const wchar_t *program, wchar_t *line, struct inheritance *given,
                  os_process *process)
{
    _Alignas(16) char room[128];
    STARTUPINFOEXW start = {.StartupInfo = {.cb = sizeof start,
                                            .dwFlags = STARTF_USESTDHANDLES,
                                            .cbReserved2 = sizeof given->table,
                                            .lpReserved2 = given->table,
                                            .hStdInput = given->by_number[0],
                                            .hStdOutput = given->by_number[1],
                                            .hStdError = given->by_number[2]},
                            .lpAttributeList = (void *)room};
    PROCESS_INFORMATION made;
    if (!InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &(SIZE_T){sizeof room}))
        return last_errno();
    const bool is_made =
        UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  given->valid, given->valid_count * sizeof(HANDLE), NULL, NULL) &&
        CreateProcessW(program, line, NULL, NULL, true,
                       EXTENDED_STARTUPINFO_PRESENT | (GetConsoleCP() ? 0 : CREATE_NO_WINDOW), NULL,
                       NULL, &start.StartupInfo, &made);
    const int error = is_made ? 0 : last_errno();
    DeleteProcThreadAttributeList(start.lpAttributeList);
    if (is_made) {
        CloseHandle(made.hThread);
        *process = (os_process)made.hProcess;
    }
    return error;
}

/* A batch file would have its words read by the shell, so only a program is run. */
int os_process_start(const char *const *arguments, const int *files, size_t file_count,
                     enum os_process_role role, os_process *process)
{
    struct inheritance given = {0};
    struct text line = {0};
    const size_t length = strlen(arguments[0]);
    (void)role;
    if (file_count > MAX_FILES)
        return EINVAL;
    if (length < 4 || _stricmp(arguments[0] + length - 4, ".exe") != 0)
        return ENOEXEC;
    for (const char *const *word = arguments; *word; word++)
        append_word(&line, *word);
    wchar_t *program = widen(arguments[0]);
    wchar_t *wide = line.failed ? NULL : widen(line.data);
    hand_down(files, file_count, &given);
    const int error = program && wide ? create(program, wide, &given, process) : ENOMEM;
    for (size_t i = 0; i < given.valid_count; i++)
        CloseHandle(given.valid[i]);
    free(program);
    free(wide);
    text_free(&line);
    return error;
}

/* An exception that ends a process gives it a status with the top bit set. */
int os_process_wait(os_process process)
{
    DWORD status = 0;
    WaitForSingleObject((HANDLE)process, INFINITE);
    GetExitCodeProcess((HANDLE)process, &status);
    CloseHandle((HANDLE)process);
    return (int)status;
}

void os_process_kill(os_process process)
{
    TerminateProcess((HANDLE)process, (UINT)-KILLED);
}

void os_append_crash(int status, struct text *text)
{
    if (status == -KILLED)
        text_append_string(text, "Killed");
    else if ((DWORD)status == EXCEPTION_ACCESS_VIOLATION)
        text_append_string(text, "Access violation");
    else
        text_append(text, "Exception 0x%X", (unsigned)status);
}
