/* Paths. Those that are given may have either slash, and those that are made have forward ones. */
#include <ctype.h>
#include <wchar.h>

#include "base/windows/win32.h"

#define LONG_PREFIX L"\\\\?\\"
#define LONG_SHARE LONG_PREFIX "UNC\\"

wchar_t *widen_in_full(const char *path)
{
    wchar_t *given = widen(path);
    const DWORD size = given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
    wchar_t *full = size > 0 ? calloc(size, sizeof *full) : NULL;
    if (full && GetFullPathNameW(given, size, full, NULL) >= size) {
        free(full);
        full = NULL;
    }
    free(given);
    return full;
}

wchar_t *widen_path(const char *path)
{
    wchar_t *full = widen_in_full(path);
    const size_t room = full ? wcslen(full) + COUNT(LONG_SHARE) : 0;
    wchar_t *whole = full ? calloc(room, sizeof *whole) : NULL;
    const bool is_share = full && wcsncmp(full, L"\\\\", 2) == 0;
    if (!whole)
        SetLastError(*path ? ERROR_NOT_ENOUGH_MEMORY : ERROR_FILE_NOT_FOUND);
    else if (is_share && (full[2] == '?' || full[2] == '.'))
        wcscpy_s(whole, room, full);
    else if (wcscpy_s(whole, room, is_share ? LONG_SHARE : LONG_PREFIX) == 0)
        wcscat_s(whole, room, is_share ? full + 2 : full);
    free(full);
    return whole;
}

void append_path(struct text *path, const wchar_t *wide)
{
    const size_t start = path->size;
    if (wcsncmp(wide, LONG_SHARE, wcslen(LONG_SHARE)) == 0) {
        text_append_string(path, "//");
        wide += wcslen(LONG_SHARE);
    } else if (wcsncmp(wide, LONG_PREFIX, wcslen(LONG_PREFIX)) == 0) {
        wide += wcslen(LONG_PREFIX);
    }
    append_narrowed(path, wide);
    for (size_t i = start; i < path->size; i++)
        if (path->data[i] == '\\')
            path->data[i] = '/';
}

size_t os_path_drive_length(const char *path)
{
    return isalpha((unsigned char)*path) && path[1] == ':' && path[2] && strchr("/\\", path[2]) ? 2
                                                                                                : 0;
}

bool os_path_is_absolute(const char *path)
{
    return *path == '/' || *path == '\\' || os_path_drive_length(path) > 0;
}

const char *os_path_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

bool os_path_exists(const char *path)
{
    wchar_t *wide = widen_path(path);
    const bool exists = wide && GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES;
    free(wide);
    return exists;
}

bool os_path_resolve(const char *path, struct text *resolved)
{
    HANDLE handle;
    if (open_handle(path, 0, OPEN_EXISTING, 0, &handle) != 0)
        return false;
    const DWORD size = GetFinalPathNameByHandleW(handle, NULL, 0, 0);
    wchar_t *wide = size > 0 ? calloc(size + 1, sizeof *wide) : widen_path(path);
    if (wide && (size == 0 || GetFinalPathNameByHandleW(handle, wide, size + 1, 0) <= size))
        append_path(resolved, wide);
    resolved->failed |= !wide;
    free(wide);
    CloseHandle(handle);
    return true;
}

/* A pattern has '*', and ranges such as [0-9]. */
static bool matches(const char *name, const char *pattern, const char *end)
{
    const char *after_star = NULL;
    const char *tried = NULL;
    while (*name) {
        const bool is_range = end - pattern >= 5 && *pattern == '[';
        if (pattern < end && *pattern == '*') {
            after_star = ++pattern;
            tried = name;
        } else if (is_range ? *name >= pattern[1] && *name <= pattern[3]
                            : pattern < end && tolower((unsigned char)*name) ==
                                                   tolower((unsigned char)*pattern)) {
            pattern += is_range ? 5 : 1;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++tried;
        } else {
            return false;
        }
    }
    return pattern + strspn(pattern, "*") >= end;
}

struct search {
    const char *folder, *pattern, *end;
    struct strings *found;
};

static void add_if_matching(void *user, const char *name, const struct os_file_facts *facts)
{
    const struct search *search = user;
    (void)facts;
    if (*name != '.' && matches(name, search->pattern, search->end))
        strings_add(search->found, "%s/%s", search->folder, name);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)b, *(char *const *)a);
}

void os_path_match(const char *folder, const char *pattern, struct strings *paths)
{
    struct strings found = {0};
    strings_add(&found, "%s", folder);
    for (size_t length; *pattern; pattern += length + (pattern[length] == '/')) {
        struct strings next = {.failed = found.failed};
        length = strcspn(pattern, "/");
        for (size_t i = 0; i < found.count; i++)
            if (strcspn(pattern, "*[") < length)
                os_folder_list(found.items[i], add_if_matching,
                               &(struct search){found.items[i], pattern, pattern + length, &next});
            else
                strings_add(&next, "%s/%.*s", found.items[i], (int)length, pattern);
        strings_free(&found);
        found = next;
    }
    if (found.count > 0)
        qsort(found.items, found.count, sizeof *found.items, compare_paths);
    for (size_t i = 0; i < found.count; i++)
        if (os_path_exists(found.items[i]))
            strings_add(paths, "%s", found.items[i]);
    paths->failed |= found.failed;
    strings_free(&found);
}

bool os_path_is_plain(const char *path)
{
    return !path[strspn(path, OS_PLAIN_CHARACTERS ":~")];
}

/* Making a link needs a privilege, but most volumes give each file a second name that is plain. */
int os_path_make_plain(const char *path, const char *link, struct text *plain)
{
    (void)link;
    wchar_t *wide = widen(path);
    struct text found = {0};
    if (wide)
        append_path(&found, wide);
    const DWORD size =
        wide && !os_path_is_plain(text_string(&found)) ? GetShortPathNameW(wide, NULL, 0) : 0;
    wchar_t *brief = size > 0 ? calloc(size, sizeof *brief) : NULL;
    if (brief && GetShortPathNameW(wide, brief, size) < size) {
        text_free(&found);
        append_path(&found, brief);
    }
    const int error = !wide || found.failed                   ? ENOMEM
                      : os_path_is_plain(text_string(&found)) ? 0
                                                              : EILSEQ;
    if (!error)
        text_append_string(plain, text_string(&found));
    text_free(&found);
    free(wide);
    free(brief);
    return error;
}

void os_temporary_folder(struct text *folder)
{
    wchar_t wide[MAX_PATH + 1] = {0};
    struct text own = {0};
    if (os_getenv("TMPDIR") && os_path_make_plain(os_getenv("TMPDIR"), NULL, folder) == 0)
        return;
    const DWORD length = GetTempPathW(MAX_PATH, wide);
    wide[length > 0 && length <= MAX_PATH ? length - 1 : 0] = 0;
    append_path(&own, wide);
    /* Every user may make a folder in the system's own. */
    if (os_path_make_plain(text_string(&own), NULL, folder) != 0 &&
        GetWindowsDirectoryW(wide, MAX_PATH)) {
        append_path(folder, wide);
        text_append_string(folder, "/Temp");
    }
    text_free(&own);
}

void os_cache_folder(struct text *folder)
{
    const char *local = os_getenv("LOCALAPPDATA");
    if (local && os_path_is_absolute(local))
        text_append_string(folder, local);
}
