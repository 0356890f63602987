/* A library must not handle its host's signals, and SIGKILL cannot be handled at all. So each
 * temporary folder has a janitor: a shell that waits until its channel to this process closes, and
 * then removes the folder. It tries twice, since a compiler that has outlived this process may
 * still add a file. */
#include "base/worker.h"

static const char janitor_script[] =
    "trap '' HUP INT QUIT TERM; read -r line <&3; for try in 1 2; do "
    "[ ! -e \"$0\" ] || command -p rm -rf -- \"$0\" 2>/dev/null; done";
_Static_assert(WORKER_CHANNEL == 3, "the script reads that descriptor");

int os_scratch_create(const char *path, struct os_janitor *janitor)
{
    const char *const command[] = {"/bin/sh", "-c", janitor_script, path, NULL};
    struct worker shell = {0};
    /* Without a shell, as in some containers, the folder is still usable, with no janitor. */
    (void)worker_start(command, -1, OS_PROCESS_JANITOR, &shell);
    const int error = os_folder_create(path);
    if (error)
        worker_stop(&shell);
    *janitor = (struct os_janitor){shell.process, shell.channel};
    return error;
}

void os_scratch_remove(const char *path, struct os_janitor *janitor)
{
    /* The removal stops short if another process removes a folder inside this one meanwhile. */
    for (int tries = 0; tries < 3 && os_path_exists(path); tries++)
        os_folder_remove(path);
    worker_stop(&(struct worker){janitor->process, janitor->file});
}
