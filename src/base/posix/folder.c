/* Folders of files that are private to the user. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/os.h"

static struct os_file_facts facts_of(const struct stat *status)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (struct os_file_facts){.size = (uint64_t)status->st_size,
                                  .age = (double)(now.tv_sec - status->st_mtim.tv_sec) +
                                         (double)(now.tv_nsec - status->st_mtim.tv_nsec) * 1e-9,
                                  .stamp = {status->st_ino, (uint64_t)status->st_mtim.tv_sec,
                                            (uint64_t)status->st_mtim.tv_nsec},
                                  .is_folder = S_ISDIR(status->st_mode),
                                  .is_pipe = S_ISFIFO(status->st_mode),
                                  .is_private = status->st_uid == geteuid() &&
                                                !(status->st_mode & (S_IWGRP | S_IWOTH))};
}

int os_file_inspect(const char *path, struct os_file_facts *facts)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno;
    *facts = facts_of(&status);
    return 0;
}

int os_file_read_private(const char *path, size_t limit, struct text *contents,
                         struct os_file_facts *facts)
{
    struct stat status;
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return errno;
    int error = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? 0 : EINVAL;
    if (!error) {
        *facts = facts_of(&status);
        error = !facts->is_private ? EPERM : facts->size > limit ? EFBIG : 0;
    }
    char *bytes = error ? NULL : malloc(facts->size + 1);
    if (bytes && read(file, bytes, facts->size) == status.st_size) {
        bytes[facts->size] = '\0';
        *contents = (struct text){bytes, facts->size, facts->size + 1, false};
    } else {
        free(bytes);
        error = error ? error : EIO;
    }
    close(file);
    return error;
}

void os_file_touch(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

int os_file_remove(const char *path)
{
    return unlink(path) == 0 ? 0 : errno;
}

int os_folder_create(const char *path)
{
    char folder[PATH_MAX];
    if (mkdir(path, 0700) == 0)
        return 0;
    if (errno != ENOENT)
        return errno;
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0700);
    }
    return mkdir(path, 0700) == 0 ? 0 : errno;
}

int os_folder_check_writable(const char *path)
{
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%s/.", path);
    while (access(folder, W_OK | X_OK) != 0) {
        const int error = errno;
        folder[strlen(folder) - strlen("/.")] = '\0';
        char *slash = strrchr(folder, '/');
        if (error != ENOENT || !slash)
            return error;
        memcpy(slash, "/.", sizeof "/.");
    }
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

void os_folder_remove(const char *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int os_folder_list(const char *path, os_file_visitor *visit, void *user)
{
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        const struct os_file_facts facts = facts_of(&status);
        visit(user, entry->d_name, &facts);
    }
    closedir(folder);
    return 0;
}
