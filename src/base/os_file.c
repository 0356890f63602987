/* Reading and writing whole files. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/magic.h>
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
    MOST_LINKS = 40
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

/* Gives `error` if that is one, and otherwise the result of closing the file. */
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
    int descriptor;     /* by which this process has the stream open; or -1 */
};

static void split_path(struct destination *it)
{
    const char *slash = strrchr(it->path, '/');
    it->name = slash ? slash + 1 : it->path;
    (void)snprintf(it->folder, sizeof it->folder, "%.*s.", (int)(it->name - it->path), it->path);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* A link under /proc stands for a file that some process has open, whatever name it now has. */
static bool leads_to_open_file(struct destination *it)
{
    struct statfs system;
    struct stat own;
    if (!it->exists || statfs(it->folder, &system) != 0 || system.f_type != PROC_SUPER_MAGIC)
        return false;
    const int number = (int)strtol(it->name, NULL, 10);
    if (fstat(number, &own) == 0 && is_same_file(&own, &it->status))
        it->descriptor = number;
    return it->is_stream = true;
}

static int find_destination(const char *path, bool follows_links, struct destination *it)
{
    char link[PATH_MAX];
    it->exists = it->is_stream = false;
    it->descriptor = -1;
    if (snprintf(it->path, sizeof it->path, "%s", path) >= PATH_MAX)
        return ENAMETOOLONG;
    split_path(it);
    if (!follows_links)
        return 0;
    /* This also lets the system refuse a link that it would not follow itself. */
    it->exists = stat(path, &it->status) == 0;
    if (!it->exists && errno != ENOENT)
        return errno;
    it->is_stream = it->exists && !S_ISREG(it->status.st_mode);

    for (int links = 0; links < MOST_LINKS; links++) {
        const ssize_t size = readlink(it->path, link, sizeof link);
        if (size <= 0 || leads_to_open_file(it))
            return 0;
        const size_t start = *link == '/' ? 0 : (size_t)(it->name - it->path);
        if (start + (size_t)size >= PATH_MAX)
            return ENAMETOOLONG;
        memcpy(it->path + start, link, (size_t)size);
        it->path[start + (size_t)size] = '\0';
        split_path(it);
    }
    return ELOOP;
}

static int open_destination(const struct destination *it, int *file)
{
    *file = it->descriptor >= 0
                ? fcntl(it->descriptor, F_DUPFD_CLOEXEC, 0)
                : open(it->path,
                       O_WRONLY | O_CLOEXEC | (it->is_stream ? O_APPEND : O_CREAT | O_TRUNC), 0666);
    return *file < 0 ? errno : 0;
}

int os_file_open_output(const char *path, int *file)
{
    struct destination it;
    const int error = find_destination(path, true, &it);
    return error ? error : open_destination(&it, file);
}

static int fill(int file, const struct destination *it, const struct os_bytes *parts, size_t count,
                enum os_file_owner owner)
{
    /* Only a privileged process can keep another user's ownership, so that may fail. */
    if (it->exists && fchown(file, it->status.st_uid, it->status.st_gid) != 0)
        (void)!fchown(file, (uid_t)-1, it->status.st_gid);
    if (it->exists)
        fchmod(file, it->status.st_mode & 0777);
    const int error = os_file_write(file, parts, count);
    return !error && owner == OS_FILE_OF_USER && fsync(file) != 0 && errno != EINVAL ? errno
                                                                                     : error;
}

/* The new file has no name until it is whole, so even SIGKILL leaves no part of it behind. Where
 * the file system cannot do that, it has a temporary name from the start. Either way, this thread
 * takes no signal while that name exists. */
static int write_and_rename(const struct destination *it, const struct os_bytes *parts,
                            size_t count, enum os_file_owner owner)
{
    const mode_t mode = owner == OS_FILE_OF_USER ? 0666 : 0600;
    char temporary[PATH_MAX];
    char unnamed[sizeof OWN_DESCRIPTORS + 16];
    if (snprintf(temporary, sizeof temporary, "%.*s%.200s.%016" PRIx64, (int)(it->name - it->path),
                 it->path, it->name, os_random()) >= PATH_MAX)
        return ENAMETOOLONG;
    int file = os_path_exists(OWN_DESCRIPTORS)
                   ? open(it->folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode)
                   : -1;
    int error = file >= 0 ? fill(file, it, parts, count, owner) : 0;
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
        error = file < 0 ? errno : fill(file, it, parts, count, owner);
    }
    if (file >= 0 && !(error = close_after(error, file)) && rename(temporary, it->path) != 0)
        error = errno;
    if (file >= 0 && error)
        unlink(temporary);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

static int check_writable(const struct destination *it)
{
    if (it->exists && S_ISDIR(it->status.st_mode))
        return EISDIR;
    if (it->descriptor < 0 && it->exists && faccessat(AT_FDCWD, it->path, W_OK, AT_EACCESS) != 0)
        return errno;
    return it->is_stream || faccessat(AT_FDCWD, it->folder, W_OK, AT_EACCESS) == 0 ? 0 : errno;
}

int os_file_check_output(const char *path)
{
    struct destination it;
    const int error = find_destination(path, true, &it);
    return error ? error : check_writable(&it);
}

int os_file_replace(const char *path, const struct os_bytes *parts, size_t count,
                    enum os_file_owner owner)
{
    struct destination it;
    int file;
    int error = find_destination(path, owner == OS_FILE_OF_USER, &it);
    if (error || (error = check_writable(&it)))
        return error;
    if (!it.is_stream)
        return write_and_rename(&it, parts, count, owner);
    error = open_destination(&it, &file);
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
