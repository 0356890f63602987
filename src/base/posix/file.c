/* Reading and writing whole files. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/magic.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/os.h"

#define OWN_DESCRIPTORS "/proc/self/fd"

enum {
    MAX_LINKS = 40
};

int os_file_read(const char *path, size_t limit, struct text *contents)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno;
    char chunk[16384];
    struct stat status;
    int error = 0;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && (uint64_t)status.st_size > limit)
        error = EFBIG;
    for (ssize_t size; !error && (size = read(file, chunk, sizeof chunk)) != 0;) {
        if (size > 0)
            text_append_bytes(contents, chunk, (size_t)size);
        if (size < 0 && errno != EINTR)
            error = errno;
        else if (contents->failed || contents->size > limit)
            error = contents->failed ? ENOMEM : EFBIG;
    }
    close(file);
    return error;
}

int os_file_open_input(const char *path, int *file)
{
    *file = open(path, O_RDONLY | O_CLOEXEC);
    return *file < 0 ? errno : 0;
}

bool os_file_size(int file, uint64_t *size)
{
    struct stat status = {0};
    const bool is_regular = fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    *size = (uint64_t)status.st_size;
    return is_regular;
}

void os_file_name_open(int file, char path[OS_OPEN_PATH_CAPACITY])
{
    (void)snprintf(path, OS_OPEN_PATH_CAPACITY, "/proc/self/fd/%d", file);
}

uint64_t os_file_size_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur
                                                                                   : UINT64_MAX;
}

int os_file_write(int file, const struct os_bytes *parts, size_t count)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return errno;
    /* A write past the process's limit would end it with SIGXFSZ. */
    uint64_t end = (uint64_t)status.st_size;
    for (size_t i = 0; i < count; i++)
        end += parts[i].size;
    if (S_ISREG(status.st_mode) && end > os_file_size_limit())
        return EFBIG;

    for (const struct os_bytes *part = parts; part < parts + count; part++) {
        for (size_t done = 0; done < part->size;) {
            const ssize_t size = write(file, (const char *)part->data + done, part->size - done);
            if (size < 0 && errno != EINTR)
                return errno;
            done += size > 0 ? (size_t)size : 0;
        }
    }
    return 0;
}

/* Closes the file. Returns `error` if that is nonzero, and otherwise the result of closing. */
static int close_after(int error, int file)
{
    return close(file) != 0 && !error ? errno : error;
}

int os_file_create(const char *path, const void *contents, size_t size)
{
    char folder[PATH_MAX];
    const size_t length = strlen(path);
    if (length >= sizeof folder)
        return ENAMETOOLONG;
    *strrchr(memcpy(folder, path, length + 1), '/') = '\0';
    os_folder_create(folder); /* open reports any failure that matters */
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return errno;
    return close_after(os_file_write(file, &(struct os_bytes){contents, size}, 1), file);
}

/* Where a path leads once its links are followed. No file need be there. */
struct destination {
    char path[PATH_MAX];
    char folder[PATH_MAX];
    const char *name; /* the last part of `path` */
    bool exists;
    struct stat status; /* if it exists */
    bool is_stream;     /* a pipe, a device, or a file that is open already, as /dev/stdout is */
    int descriptor;     /* this process's descriptor for the stream; or -1 */
};

static void split_path(struct destination *destination)
{
    const char *slash = strrchr(destination->path, '/');
    destination->name = slash ? slash + 1 : destination->path;
    (void)snprintf(destination->folder, sizeof destination->folder, "%.*s.",
                   (int)(destination->name - destination->path), destination->path);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* A link under /proc stands for a file that some process has open, whatever name it now has. */
static bool leads_to_open_file(struct destination *destination)
{
    struct statfs system;
    struct stat own;
    if (!destination->exists || statfs(destination->folder, &system) != 0 ||
        system.f_type != PROC_SUPER_MAGIC)
        return false;
    const int number = (int)strtol(destination->name, NULL, 10);
    if (fstat(number, &own) == 0 && is_same_file(&own, &destination->status))
        destination->descriptor = number;
    return destination->is_stream = true;
}

static int find_destination(const char *path, bool follows_links, struct destination *destination)
{
    char link[PATH_MAX];
    destination->exists = destination->is_stream = false;
    destination->descriptor = -1;
    if (snprintf(destination->path, sizeof destination->path, "%s", path) >= PATH_MAX)
        return ENAMETOOLONG;
    split_path(destination);
    if (!follows_links)
        return 0;
    /* Using stat also lets the kernel refuse a link that it would not follow itself. */
    destination->exists = stat(path, &destination->status) == 0;
    if (!destination->exists && errno != ENOENT)
        return errno;
    destination->is_stream = destination->exists && !S_ISREG(destination->status.st_mode);

    for (int links = 0; links < MAX_LINKS; links++) {
        const ssize_t size = readlink(destination->path, link, sizeof link);
        if (size <= 0 || leads_to_open_file(destination))
            return 0;
        const size_t start = *link == '/' ? 0 : (size_t)(destination->name - destination->path);
        if (start + (size_t)size >= PATH_MAX)
            return ENAMETOOLONG;
        memcpy(destination->path + start, link, (size_t)size);
        destination->path[start + (size_t)size] = '\0';
        split_path(destination);
    }
    return ELOOP;
}

static int open_destination(const struct destination *destination, int *file)
{
    *file =
        destination->descriptor >= 0
            ? fcntl(destination->descriptor, F_DUPFD_CLOEXEC, 0)
            : open(destination->path,
                   O_WRONLY | O_CLOEXEC | (destination->is_stream ? O_APPEND : O_CREAT | O_TRUNC),
                   0666);
    return *file < 0 ? errno : 0;
}

int os_file_open_output(const char *path, int *file)
{
    struct destination destination;
    const int error = find_destination(path, true, &destination);
    return error ? error : open_destination(&destination, file);
}

static int write_contents(int file, const struct destination *destination,
                          const struct os_bytes *parts, size_t count, enum os_file_owner owner)
{
    /* Only a privileged process can keep another user's ownership, so that may fail. */
    if (destination->exists &&
        fchown(file, destination->status.st_uid, destination->status.st_gid) != 0)
        (void)!fchown(file, (uid_t)-1, destination->status.st_gid);
    if (destination->exists)
        fchmod(file, destination->status.st_mode & 0777);
    const int error = os_file_write(file, parts, count);
    return !error && owner == OS_FILE_OF_USER && fsync(file) != 0 && errno != EINVAL ? errno
                                                                                     : error;
}

/* Replaces a file atomically. With O_TMPFILE the new file has no name until it is complete, so even
 * SIGKILL leaves no partial file; on other file systems it has a temporary name from the start.
 * Either way, this thread blocks signals while the temporary name exists. */
static int write_and_rename(const struct destination *destination, const struct os_bytes *parts,
                            size_t count, enum os_file_owner owner)
{
    const mode_t mode = owner == OS_FILE_OF_USER ? 0666 : 0600;
    char temporary[PATH_MAX];
    char unnamed[sizeof OWN_DESCRIPTORS + 16];
    if (snprintf(temporary, sizeof temporary, "%.*s%.200s.%016" PRIx64,
                 (int)(destination->name - destination->path), destination->path, destination->name,
                 os_random()) >= PATH_MAX)
        return ENAMETOOLONG;
    int file = os_path_exists(OWN_DESCRIPTORS)
                   ? open(destination->folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode)
                   : -1;
    int error = file >= 0 ? write_contents(file, destination, parts, count, owner) : 0;
    if (error)
        return close_after(error, file);

    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    (void)snprintf(unnamed, sizeof unnamed, OWN_DESCRIPTORS "/%d", file);
    if (file < 0 || linkat(AT_FDCWD, unnamed, AT_FDCWD, temporary, AT_SYMLINK_FOLLOW) != 0) {
        os_close(file);
        file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        error = file < 0 ? errno : write_contents(file, destination, parts, count, owner);
    }
    if (file >= 0 && !(error = close_after(error, file)) &&
        rename(temporary, destination->path) != 0)
        error = errno;
    if (file >= 0 && error)
        unlink(temporary);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

static int check_writable(const struct destination *destination)
{
    if (destination->exists && S_ISDIR(destination->status.st_mode))
        return EISDIR;
    if (destination->descriptor < 0 && destination->exists &&
        faccessat(AT_FDCWD, destination->path, W_OK, AT_EACCESS) != 0)
        return errno;
    return destination->is_stream || faccessat(AT_FDCWD, destination->folder, W_OK, AT_EACCESS) == 0
               ? 0
               : errno;
}

int os_file_check_output(const char *path)
{
    struct destination destination;
    const int error = find_destination(path, true, &destination);
    return error ? error : check_writable(&destination);
}

int os_file_replace(const char *path, const struct os_bytes *parts, size_t count,
                    enum os_file_owner owner)
{
    struct destination destination;
    int file;
    int error = find_destination(path, owner == OS_FILE_OF_USER, &destination);
    if (error || (error = check_writable(&destination)))
        return error;
    if (!destination.is_stream)
        return write_and_rename(&destination, parts, count, owner);
    error = open_destination(&destination, &file);
    return error ? error : close_after(os_file_write(file, parts, count), file);
}

bool os_file_would_replace(const char *output, const char *other)
{
    struct destination a;
    struct destination b;
    if (find_destination(output, true, &a) != 0 || find_destination(other, true, &b) != 0 ||
        (a.is_stream && (b.is_stream || !S_ISREG(a.status.st_mode))))
        return false;
    if (a.exists || b.exists)
        return a.exists && b.exists && is_same_file(&a.status, &b.status);
    return strcmp(a.name, b.name) == 0 && stat(a.folder, &a.status) == 0 &&
           stat(b.folder, &b.status) == 0 && is_same_file(&a.status, &b.status);
}
