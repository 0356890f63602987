/* A channel is the two ends of a named pipe. Its transfers overlap, since otherwise one thread's
 * read would hold up every other call on that end. */
#include <inttypes.h>
#include <stdio.h>

#include "base/windows/win32.h"

int os_channel_create(int ends[2])
{
    const DWORD room = 1 << 16;
    char name[64];
    (void)snprintf(name, sizeof name, "\\\\.\\pipe\\polygpu-%016" PRIx64, os_random());
    /* If anyone else connects first, the second call fails. */
    HANDLE first = CreateNamedPipeA(
        name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_REJECT_REMOTE_CLIENTS, 1, room, room, 0, NULL);
    int error = first == INVALID_HANDLE_VALUE ? last_errno() : make_descriptor(first, &ends[0]);
    if (error)
        return error;
    HANDLE second = CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                                FILE_FLAG_OVERLAPPED, NULL);
    if ((error = second == INVALID_HANDLE_VALUE ? last_errno() : make_descriptor(second, &ends[1])))
        os_close(ends[0]);
    return error;
}

static bool transfer(int end, char *bytes, size_t size, bool writes)
{
    const size_t most = 1 << 24;
    HANDLE pipe = handle_of(end);
    HANDLE event = CreateEventW(NULL, true, false, NULL);
    for (DWORD done = 0; event && size > 0; bytes += done, size -= done) {
        OVERLAPPED progress = {.hEvent = event};
        const DWORD part = (DWORD)(size < most ? size : most);
        const bool has_ended = writes ? WriteFile(pipe, bytes, part, NULL, &progress)
                                      : ReadFile(pipe, bytes, part, NULL, &progress);
        if ((!has_ended && GetLastError() != ERROR_IO_PENDING) ||
            !GetOverlappedResult(pipe, &progress, &done, true))
            break;
    }
    if (event)
        CloseHandle(event);
    return size == 0;
}

bool os_channel_write(int end, const void *bytes, size_t size)
{
    return transfer(end, (char *)bytes, size, true);
}

bool os_channel_read(int end, void *bytes, size_t size)
{
    return transfer(end, bytes, size, false);
}

static bool is_ready(int end)
{
    DWORD waiting = 0;
    return end >= 0 &&
           (!PeekNamedPipe(handle_of(end), NULL, 0, NULL, &waiting, NULL) || waiting > 0);
}

/* A read of no bytes ends when there are some. Starting one resets its event, so they all share the
 * event only once all have started. */
int os_channels_wait(const int *ends, size_t count, double seconds, bool *are_ready)
{
    OVERLAPPED *reads = calloc(count, sizeof *reads);
    HANDLE event = reads ? CreateEventW(NULL, true, false, NULL) : NULL;
    bool any = false;
    for (size_t i = 0; event && i < count; i++) {
        reads[i].hEvent = event;
        are_ready[i] = ends[i] >= 0 &&
                       !ReadFile(handle_of(ends[i]), &(char){0}, 0, NULL, &reads[i]) &&
                       GetLastError() == ERROR_IO_PENDING;
    }
    for (size_t i = 0; i < count; i++)
        any |= is_ready(ends[i]);
    if (event && !any)
        WaitForSingleObject(event, seconds < 0 ? INFINITE : (DWORD)(seconds * 1000));
    for (size_t i = 0; event && i < count; i++) {
        if (are_ready[i])
            CancelIoEx(handle_of(ends[i]), &reads[i]);
        while (are_ready[i] && !HasOverlappedIoCompleted((volatile OVERLAPPED *)&reads[i]))
            os_yield();
        are_ready[i] = is_ready(ends[i]);
    }
    free(reads);
    return event && CloseHandle(event) ? 0 : ENOMEM;
}

bool os_channel_wait(int end, double seconds)
{
    const double until = os_seconds() + seconds;
    bool has_bytes = false;
    for (double left = seconds; os_channels_wait(&end, 1, left, &has_bytes) == 0 && !has_bytes;)
        if (seconds >= 0 && (left = until - os_seconds()) < 1e-3)
            break;
    return has_bytes;
}

void os_channel_await_end(int end)
{
    while (PeekNamedPipe(handle_of(end), NULL, 0, NULL, NULL, NULL))
        Sleep(50);
}
