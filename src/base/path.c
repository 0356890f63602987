/* What the systems' paths have in common. */
#include <errno.h>

#include "base/os.h"

void os_path_folder(const char *path, struct text *folder)
{
    const size_t length = (size_t)(os_path_name(path) - path);
    const bool is_root = length == 1 + os_path_drive_length(path);
    if (length > 0)
        text_append_bytes(folder, path, is_root ? length : length - 1);
    else
        text_append_string(folder, ".");
}

bool os_path_is_foreign(const char *path)
{
    return OS_IS_WINDOWS && path[0] == '/' && path[1] != '/';
}

int os_file_find_in(const struct strings *folders, size_t first, const char *name, bool *found)
{
    struct text path = {0};
    *found = false;
    for (size_t i = first; i < folders->count && !*found; i++) {
        struct os_file_facts facts = {0};
        path.size = 0;
        text_append(&path, "%s/%s", folders->items[i], name);
        *found = !path.failed && os_file_inspect(path.data, &facts) == 0 && !facts.is_folder;
    }
    const int error = path.failed ? ENOMEM : 0;
    text_free(&path);
    return error;
}
