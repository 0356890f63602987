/* The files that the command writes. */
#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "cli.h"

static outcome explain(const char *path, int error)
{
    return error ? FAILURE("cannot write %s: %s", path, strerror(error)) : DONE;
}

outcome file_replace(const char *path, const void *head, size_t head_size, const void *body,
                     size_t body_size)
{
    const struct os_bytes parts[] = {{head, head_size}, {body, body_size}};
    return explain(path, os_file_replace(path, parts, COUNT(parts), OS_FILE_OF_USER));
}

outcome file_check_apart(const char *output, const char *other, const char *what)
{
    if (other && os_file_would_replace(output, other))
        return MISUSE("writing %s would overwrite %s, %s", output, other, what);
    return DONE;
}

outcome file_check_writable(const char *path)
{
    return explain(path, os_file_check_output(path));
}
