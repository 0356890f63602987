/* Child processes, and the memory files and channels that are shared with them. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os.h"

enum {
    MAX_FILES = 8
};

/* The caller frees the list. */
static char **make_environment(enum os_process_role role)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **settings = calloc(count + 2, sizeof *settings);
    size_t kept = 0;
    for (size_t i = 0; settings && i < count; i++)
        if (role == OS_PROCESS_SELF || (!string_starts_with(environ[i], "LC_ALL=") &&
                                        !string_starts_with(environ[i], "LD_PRELOAD=")))
            settings[kept++] = environ[i];
    if (settings && role != OS_PROCESS_SELF)
        settings[kept] = (char *)"LC_ALL=C";
    return settings;
}

static int spawn(const char *const *arguments, const posix_spawn_file_actions_t *actions,
                 enum os_process_role role, os_process *process)
{
    posix_spawnattr_t attributes;
    int error = posix_spawnattr_init(&attributes);
    if (error)
        return error;
    if (role == OS_PROCESS_JANITOR)
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    char **settings = make_environment(role);
    pid_t child = 0;
    error = settings ? posix_spawnp(&child, arguments[0], actions, &attributes,
                                    (char *const *)arguments, settings)
                     : ENOMEM;
    *process = child;
    free(settings);
    posix_spawnattr_destroy(&attributes);
    return error;
}

int os_process_start(const char *const *arguments, const int *files, size_t file_count,
                     enum os_process_role role, os_process *process)
{
    posix_spawn_file_actions_t actions;
    int error = file_count <= MAX_FILES ? posix_spawn_file_actions_init(&actions) : EINVAL;
    if (error)
        return error;
    /* Duplicate each file above the target range first, or one dup2 could overwrite the source of a
     * later one. */
    int copies[MAX_FILES];
    for (size_t i = 0; i < file_count; i++) {
        copies[i] = files[i] < 0 ? -1 : fcntl(files[i], F_DUPFD_CLOEXEC, MAX_FILES + 1);
        if (!error && files[i] >= 0)
            error = copies[i] < 0
                        ? errno
                        : posix_spawn_file_actions_adddup2(&actions, copies[i], (int)i + 1);
    }
    error = error ? error : spawn(arguments, &actions, role, process);
    for (size_t i = 0; i < file_count; i++)
        os_close(copies[i]);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

int os_process_wait(os_process process)
{
    int status = 0;
    while (waitpid((pid_t)process, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

void os_process_kill(os_process process)
{
    kill((pid_t)process, SIGKILL);
}

void os_append_crash(int status, struct text *text)
{
    text_append_string(text, strsignal(-status));
}

int os_memory_file_create(uint64_t size, int *file)
{
    *file = memfd_create("polygpu", MFD_CLOEXEC);
    if (*file >= 0 && ftruncate(*file, (off_t)size) == 0)
        return 0;
    const int error = errno;
    os_close(*file);
    *file = -1;
    return error;
}

void *os_memory_file_map(int file, uint64_t offset, size_t size)
{
    void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
    return mapped == MAP_FAILED ? NULL : mapped;
}

void *os_memory_file_move(void *mapped, size_t size, uintptr_t address)
{
    void *wanted = (void *)address; /* NOLINT(performance-no-int-to-ptr) */
    void *place = mmap(wanted, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (place == wanted &&
        mremap(mapped, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, place) == place)
        return place;
    if (place != MAP_FAILED)
        munmap(place, size);
    return NULL;
}

bool os_memory_file_clear(void *mapped, size_t size)
{
    return madvise(mapped, size, MADV_REMOVE) == 0;
}

void os_memory_file_discard(int file, void *mapped, uint64_t offset, size_t size)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    munmap(mapped, size);
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)offset,
              (off_t)((size + page - 1) / page * page));
}

void os_memory_file_read(int file, struct text *contents)
{
    char chunk[16384];
    ssize_t size;
    for (off_t at = 0; (size = pread(file, chunk, sizeof chunk, at)) > 0; at += size)
        text_append_bytes(contents, chunk, (size_t)size);
}

int os_channel_create(int ends[2])
{
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
}

bool os_channel_write(int end, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t sent = send(end, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

bool os_channel_read(int end, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got = recv(end, (char *)bytes + done, size - done, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool os_channel_wait(int end, double seconds)
{
    const double until = os_seconds() + seconds;
    const double longest = 1000;
    for (;;) {
        const double left = seconds < 0 ? longest : until - os_seconds();
        const int milliseconds = left > 0 ? (int)(1000 * (left < longest ? left : longest)) + 1 : 0;
        if (poll(&(struct pollfd){.fd = end, .events = POLLIN}, 1, milliseconds) > 0)
            return true;
        if (left <= 0)
            return false;
    }
}

int os_channels_wait(const int *ends, size_t count, double seconds, bool *are_ready)
{
    struct pollfd *polled = calloc(count, sizeof *polled);
    if (!polled)
        return ENOMEM;
    for (size_t i = 0; i < count; i++)
        polled[i] = (struct pollfd){.fd = ends[i], .events = POLLIN};
    const int error = poll(polled, count, (int)(seconds * 1000)) < 0 && errno != EINTR ? errno : 0;
    for (size_t i = 0; i < count; i++)
        are_ready[i] = polled[i].revents != 0;
    free(polled);
    return error;
}

void os_channel_await_end(int end)
{
    while (poll(&(struct pollfd){.fd = end, .events = POLLRDHUP}, 1, -1) <= 0)
        continue;
}

void os_close(int file)
{
    if (file >= 0)
        close(file);
}
