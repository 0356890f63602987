/* Memory, clocks, the environment and errors. */
#include <stdio.h>

#include "base/windows/win32.h"

#include <bcrypt.h>

enum {
    LONGEST_VALUE = 32768 /* of an environment variable */
};

int last_errno(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_PARAMETER:
        return EINVAL;
    case ERROR_BAD_EXE_FORMAT:
        return ENOEXEC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
        return EPIPE;
    default:
        return EIO;
    }
}

/* Windows counts these against its commit limit at once, though it gives memory only when touched.
 */
void *os_pages_allocate(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void os_pages_free(void *pages, size_t size)
{
    (void)size;
    VirtualFree(pages, 0, MEM_RELEASE);
}

long os_process_id(void)
{
    return (long)GetCurrentProcessId();
}

uint64_t os_random(void)
{
    uint64_t bits = (uint64_t)(os_seconds() * 1e9) ^ (uint64_t)GetCurrentProcessId() << 40;
    BCryptGenRandom(NULL, (UCHAR *)&bits, sizeof bits, BCRYPT_USE_SYSTEM_PREFERRED_RNG);
    return bits;
}

double os_seconds(void)
{
    LARGE_INTEGER ticks;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

/* A plain sleep lasts until the next tick, of which there may be only 64 a second. */
void os_sleep(double seconds)
{
    const DWORD high_resolution = 2;
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, high_resolution, TIMER_ALL_ACCESS);
    const LARGE_INTEGER due = {.QuadPart = -(LONGLONG)(seconds * 1e7)};
    if (timer && SetWaitableTimer(timer, &due, 0, NULL, NULL, false))
        WaitForSingleObject(timer, INFINITE);
    else
        Sleep((DWORD)(seconds * 1e3));
    if (timer)
        CloseHandle(timer);
}

/* Each value that has been read is kept for good, as the environment's own would be. */
const char *os_getenv(const char *name)
{
    static os_mutex mutex = OS_MUTEX_INITIALIZER;
    static wchar_t wide[LONGEST_VALUE];
    static char value[3 * LONGEST_VALUE];
    static struct kept {
        struct kept *next;
        char value[];
    } * latest;
    wchar_t wide_name[128] = {0};
    struct kept *kept = NULL;
    MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, COUNT(wide_name) - 1);
    os_lock(&mutex);
    const DWORD length = GetEnvironmentVariableW(wide_name, wide, COUNT(wide));
    if (length > 0 && length < COUNT(wide)) {
        const size_t size =
            (size_t)WideCharToMultiByte(CP_UTF8, 0, wide, -1, value, sizeof value, NULL, NULL);
        for (kept = latest; kept && strcmp(kept->value, value) != 0;)
            kept = kept->next;
        if (!kept && (kept = LocalAlloc(LPTR, sizeof *kept + size))) {
            memcpy(kept->value, value, size);
            kept->next = latest;
            latest = kept;
        }
    }
    os_unlock(&mutex);
    return kept ? kept->value : NULL;
}

/* The C runtime has a copy of the environment, and changes the system's along with it. */
bool os_setenv(const char *name, const char *value)
{
    wchar_t *wide[] = {widen(name), widen(value ? value : "")};
    const bool is_set = wide[0] && wide[1] && _wputenv_s(wide[0], wide[1]) == 0;
    free(wide[0]);
    free(wide[1]);
    return is_set;
}

/* GetVersionEx gives the version that the program's manifest asks for. */
static BOOL name_system(INIT_ONCE *once, void *name, void **result)
{
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    (void)once, (void)result;
    os_function *ask = os_library_function(GetModuleHandleW(L"ntdll.dll"), "RtlGetVersion");
    ((LONG(*)(OSVERSIONINFOW *))ask)(&version);
    (void)snprintf(name, 64, "Windows %lu.%lu.%lu x86_64", version.dwMajorVersion,
                   version.dwMinorVersion, version.dwBuildNumber);
    return true;
}

const char *os_system(void)
{
    static INIT_ONCE once;
    static char name[64];
    InitOnceExecuteOnce(&once, name_system, name, NULL);
    return name;
}
