/* A file that several processes add to in turn, even on several machines. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os.h"

/* The holder of the lock may have replaced the file, so the name is looked at again afterwards. */
int os_file_open_locked(const char *path, struct os_locked_file *locked)
{
    int *file = &locked->file;
    bool *is_locked = &locked->is_locked;
    locked->lock = -1;
    for (;; close(*file)) {
        struct stat opened;
        struct stat named;
        if (stat(path, &named) == 0 && !S_ISREG(named.st_mode))
            return ESPIPE;
        *file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (*file < 0)
            return errno;
        *is_locked = fcntl(*file, F_OFD_SETLKW, &(struct flock){.l_type = F_WRLCK}) == 0;
        if ((*is_locked || errno != EINTR) && fstat(*file, &opened) == 0 &&
            stat(path, &named) == 0 && opened.st_ino == named.st_ino)
            return 0;
    }
}

bool os_file_starts_with(int file, struct os_bytes start)
{
    char *found = malloc(start.size + 1);
    const bool is_same = found && pread(file, found, start.size, 0) == (ssize_t)start.size &&
                         memcmp(found, start.data, start.size) == 0;
    free(found);
    return is_same;
}

int os_file_read_end(int file, void *bytes, size_t size)
{
    const off_t end = lseek(file, 0, SEEK_END);
    if (end >= 0 && (uint64_t)end < size)
        return ENODATA;
    errno = EIO;
    return end >= 0 && pread(file, bytes, size, end - (off_t)size) == (ssize_t)size ? 0 : errno;
}

int os_file_replace_end(int file, struct os_bytes old_end, struct os_bytes new_end, bool syncs)
{
    const off_t start = lseek(file, -(off_t)old_end.size, SEEK_END);
    if (start < 0)
        return errno;
    const int error = os_file_write(file, &new_end, 1);
    if (!error)
        return syncs && fdatasync(file) != 0 ? errno : 0;
    const bool is_restored = pwrite(file, old_end.data, old_end.size, start) >= 0 &&
                             ftruncate(file, start + (off_t)old_end.size) == 0;
    return is_restored ? error : errno;
}
