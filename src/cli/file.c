#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tensor.h"

struct contents {
    const void *head, *body;
    size_t head_size, body_size;
};

/* Closes the file. Returns 0 or an errno value. */
static int write_all(FILE *file, const struct contents *contents, bool durable)
{
    if (!file)
        return errno;
    bool written = fwrite(contents->head, 1, contents->head_size, file) == contents->head_size &&
                   fwrite(contents->body, 1, contents->body_size, file) == contents->body_size &&
                   fflush(file) == 0 && (!durable || fsync(fileno(file)) == 0);
    int error = written ? 0 : errno;
    return fclose(file) != 0 && error == 0 ? errno : error;
}

static int write_and_rename(const char *path, mode_t mode, const struct contents *contents)
{
    size_t capacity = strlen(path) + sizeof ".XXXXXX";
    char *temporary = must(malloc(capacity));
    snprintf(temporary, capacity, "%s.XXXXXX", path);
    int descriptor = mkstemp(temporary);
    int error = descriptor < 0 ? errno : write_all(fdopen(descriptor, "wb"), contents, true);
    if (error == 0 && (chmod(temporary, mode) != 0 || rename(temporary, path) != 0))
        error = errno;
    if (error != 0 && descriptor >= 0)
        unlink(temporary);
    free(temporary);
    return error;
}

outcome file_replace(const char *path, const void *head, size_t head_size, const void *body,
                     size_t body_size)
{
    const struct contents contents = {head, body, head_size, body_size};
    struct stat status;
    int error;
    if (stat(path, &status) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        error = write_and_rename(path, 0666 & ~mask, &contents);
    } else if (!S_ISREG(status.st_mode)) {
        /* A pipe or a device cannot be replaced, only written to. */
        error = write_all(fopen(path, "wb"), &contents, false);
    } else {
        /* A link stays a link, to the new contents. */
        char *target = realpath(path, NULL);
        error = target && access(target, W_OK) == 0
                    ? write_and_rename(target, status.st_mode & 0777, &contents)
                    : errno;
        free(target);
    }
    return error ? FAILURE("cannot write %s: %s", path, strerror(error)) : DONE;
}
