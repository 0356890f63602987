/* Paths. */
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/os.h"

bool os_path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool os_path_is_absolute(const char *path)
{
    return *path == '/';
}

size_t os_path_drive_length(const char *path)
{
    (void)path;
    return 0;
}

const char *os_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool os_path_resolve(const char *path, struct text *resolved)
{
    char buffer[PATH_MAX];
    if (!realpath(path, buffer))
        return false;
    text_append(resolved, "%s", buffer);
    return true;
}

void os_path_match(const char *folder, const char *pattern, struct strings *paths)
{
    struct text whole = {0};
    for (; *folder; folder++)
        text_append(&whole, "%s%c", strchr("*?[\\", *folder) ? "\\" : "", *folder);
    text_append(&whole, "/%s", pattern);
    glob_t found = {0};
    if (!whole.failed && glob(text_string(&whole), 0, NULL, &found) == 0)
        for (size_t i = found.gl_pathc; i-- > 0;)
            strings_add(paths, "%s", found.gl_pathv[i]);
    paths->failed |= whole.failed;
    globfree(&found);
    text_free(&whole);
}

bool os_path_is_plain(const char *path)
{
    return !path[strspn(path, OS_PLAIN_CHARACTERS)];
}

int os_path_make_plain(const char *path, const char *link, struct text *plain)
{
    if (symlink(path, link) != 0)
        return errno;
    text_append_string(plain, link);
    return 0;
}

void os_temporary_folder(struct text *folder)
{
    const char *given = os_getenv("TMPDIR");
    text_append_string(folder, given && os_path_is_plain(given) ? given : "/tmp");
}

void os_cache_folder(struct text *folder)
{
    const char *shared = os_getenv("XDG_CACHE_HOME");
    const char *home = os_getenv("HOME");
    if (shared && *shared == '/')
        text_append_string(folder, shared);
    else if (home && *home == '/')
        text_append(folder, "%s/.cache", home);
}
