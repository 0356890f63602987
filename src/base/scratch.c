/* Temporary folders that are removed even if this process is killed. A library must not handle its
 * host's signals, and SIGKILL cannot be handled at all. So each folder has a janitor: a shell that
 * waits until its channel to this process closes, and then removes the folder. The janitor tries
 * twice, since a compiler that has outlived this process may still add a file. */
#include "base/scratch.h"

#include <errno.h>
#include <inttypes.h>

static const char janitor_script[] =
    "trap '' HUP INT QUIT TERM; read -r line <&3; for try in 1 2; do "
    "[ ! -e \"$0\" ] || command -p rm -rf -- \"$0\" 2>/dev/null; done";
_Static_assert(WORKER_CHANNEL == 3, "the script reads that descriptor");

int scratch_create(struct scratch *scratch)
{
    const char *parent = os_getenv("TMPDIR");
    text_append(&scratch->path, "%s/" SCRATCH_PREFIX "%0*" PRIx64,
                parent && os_path_is_plain(parent) ? parent : "/tmp", SCRATCH_DIGITS, os_random());
    const char *const command[] = {"/bin/sh", "-c", janitor_script, scratch->path.data, NULL};
    int error = ENOMEM;
    if (!scratch->path.failed) {
        /* Without a shell, as in some containers, the folder is still usable, with no janitor. */
        (void)worker_start(command, -1, OS_PROCESS_JANITOR, &scratch->janitor);
        error = os_folder_create(scratch->path.data);
    }
    if (error) {
        worker_stop(&scratch->janitor);
        text_free(&scratch->path);
    }
    return error;
}

void scratch_remove(struct scratch *scratch)
{
    if (scratch->path.size == 0)
        return;
    /* The removal stops short if another process removes a folder inside this one meanwhile. */
    for (int tries = 0; tries < 3 && os_path_exists(scratch->path.data); tries++)
        os_folder_remove(scratch->path.data);
    worker_stop(&scratch->janitor);
    text_free(&scratch->path);
}
