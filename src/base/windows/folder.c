/* Folders of files that are private to the user. */
#include <wchar.h>

#include "base/scratch.h"
#include "base/windows/win32.h"

#define IN_USE "/.in-use"

static uint64_t join(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

static struct os_file_facts make_facts(DWORD attributes, uint64_t size, FILETIME written)
{
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    const uint64_t ticks = join(written.dwHighDateTime, written.dwLowDateTime);
    return (struct os_file_facts){
        .size = size,
        .age = (double)(int64_t)(join(now.dwHighDateTime, now.dwLowDateTime) - ticks) * 1e-7,
        .stamp = {0, ticks / 10000000, ticks % 10000000},
        .is_folder = attributes & FILE_ATTRIBUTE_DIRECTORY};
}

/* A link that was opened as itself is nobody's private file. */
static int inspect(HANDLE handle, struct os_file_facts *facts)
{
    BY_HANDLE_FILE_INFORMATION found;
    if (GetFileType(handle) != FILE_TYPE_DISK) {
        *facts = (struct os_file_facts){.is_pipe = true};
        return 0;
    }
    if (!GetFileInformationByHandle(handle, &found))
        return last_errno();
    *facts = make_facts(found.dwFileAttributes, join(found.nFileSizeHigh, found.nFileSizeLow),
                        found.ftLastWriteTime);
    facts->stamp[0] = join(found.nFileIndexHigh, found.nFileIndexLow);
    facts->is_private =
        !(found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) && is_private(handle);
    return 0;
}

int os_file_inspect(const char *path, struct os_file_facts *facts)
{
    HANDLE handle;
    int error = open_handle(path, READ_CONTROL | FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0, &handle);
    if (error)
        return error;
    error = inspect(handle, facts);
    CloseHandle(handle);
    return error;
}

int os_file_read_private(const char *path, size_t limit, struct text *contents,
                         struct os_file_facts *facts)
{
    HANDLE handle;
    int error =
        open_handle(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT, &handle);
    if (error)
        return error;
    if (!(error = inspect(handle, facts)))
        error = facts->is_folder || facts->is_pipe              ? EINVAL
                : !facts->is_private                            ? EPERM
                : facts->size > limit || facts->size > MAXDWORD ? EFBIG
                                                                : 0;
    DWORD size = 0;
    char *bytes = error ? NULL : calloc(facts->size + 1, 1);
    if (bytes && ReadFile(handle, bytes, (DWORD)facts->size, &size, NULL) && size == facts->size) {
        *contents = (struct text){bytes, size, facts->size + 1, false};
    } else {
        free(bytes);
        error = error ? error : EIO;
    }
    CloseHandle(handle);
    return error;
}

void os_file_touch(const char *path)
{
    HANDLE handle;
    FILETIME now;
    if (open_handle(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, 0, &handle) != 0)
        return;
    GetSystemTimePreciseAsFileTime(&now);
    SetFileTime(handle, NULL, &now, &now);
    CloseHandle(handle);
}

static int call_with(BOOL (*function)(const wchar_t *), const char *path)
{
    wchar_t *wide = widen_path(path);
    const int error = wide && function(wide) ? 0 : last_errno();
    free(wide);
    return error;
}

int os_file_remove(const char *path)
{
    return call_with(DeleteFileW, path);
}

static BOOL create_private(const wchar_t *path)
{
    return private_attributes() && CreateDirectoryW(path, private_attributes());
}

int os_folder_create(const char *path)
{
    const int error = call_with(create_private, path);
    if (error != ENOENT)
        return error;
    char *above = string_copy(path);
    for (size_t i = 1; above && *path && path[i]; i++)
        if (path[i] == '/' || path[i] == '\\') {
            above[i] = '\0';
            call_with(create_private, above);
            above[i] = '/';
        }
    free(above);
    return call_with(create_private, path);
}

int os_folder_check_writable(const char *path)
{
    struct text folder = {0};
    HANDLE handle;
    int error = ENOENT;
    text_append_string(&folder, path);
    for (size_t size = SIZE_MAX; error == ENOENT && folder.size < size;) {
        struct text above = {0};
        error = open_handle(text_string(&folder), FILE_ADD_FILE, OPEN_EXISTING, 0, &handle);
        os_path_folder(text_string(&folder), &above);
        size = folder.size;
        text_free(&folder);
        folder = above;
    }
    if (!error)
        CloseHandle(handle);
    text_free(&folder);
    return error;
}

/* A link counts as a file. */
int os_folder_list(const char *path, os_file_visitor *visit, void *user)
{
    struct text name = {0};
    WIN32_FIND_DATAW entry = {0};
    text_append(&name, "%s/*", path);
    wchar_t *wide = widen_path(text_string(&name));
    HANDLE folder = wide ? FindFirstFileW(wide, &entry) : INVALID_HANDLE_VALUE;
    const int error = folder == INVALID_HANDLE_VALUE ? last_errno() : 0;
    for (bool has_entry = !error; has_entry; has_entry = FindNextFileW(folder, &entry)) {
        const bool is_link = entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT;
        const struct os_file_facts facts =
            make_facts(is_link ? 0 : entry.dwFileAttributes,
                       join(entry.nFileSizeHigh, entry.nFileSizeLow), entry.ftLastWriteTime);
        text_free(&name);
        append_narrowed(&name, entry.cFileName);
        if (!name.failed)
            visit(user, name.data, &facts);
    }
    if (!error)
        FindClose(folder);
    text_free(&name);
    free(wide);
    return error;
}

static void remove_entry(void *folder, const char *name, const struct os_file_facts *facts)
{
    struct text path = {0};
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return;
    text_append(&path, "%s/%s", (const char *)folder, name);
    if (!path.failed && facts->is_folder)
        os_folder_remove(path.data);
    else if (!path.failed && os_file_remove(path.data) != 0)
        call_with(RemoveDirectoryW, path.data);
    text_free(&path);
}

void os_folder_remove(const char *path)
{
    os_folder_list(path, remove_entry, (void *)path);
    call_with(RemoveDirectoryW, path);
}

/* A minute is time enough for a new folder to have been marked. */
static void remove_if_abandoned(void *parent, const char *name, const struct os_file_facts *facts)
{
    struct text path = {0};
    struct os_file_facts own = {0};
    if (!facts->is_folder || facts->age < 60 || !string_starts_with(name, SCRATCH_PREFIX))
        return;
    text_append(&path, "%s/%s" IN_USE, (const char *)parent, name);
    if (!path.failed && !os_path_exists(path.data)) {
        path.data[path.size - strlen(IN_USE)] = '\0';
        if (os_file_inspect(path.data, &own) == 0 && own.is_private)
            os_folder_remove(path.data);
    }
    text_free(&path);
}

/* The folder has a file that goes when this process ends. A process's first folder removes those
 * that have lost theirs. */
int os_scratch_create(const char *path, struct os_janitor *janitor)
{
    static LONG has_swept;
    struct text other = {0};
    HANDLE mark;
    os_path_folder(path, &other);
    if (!InterlockedExchange(&has_swept, true))
        os_folder_list(text_string(&other), remove_if_abandoned, other.data);
    text_free(&other);
    text_append(&other, "%s" IN_USE, path);
    int error = other.failed ? ENOMEM : os_folder_create(path);
    if (!error &&
        !(error = open_handle(other.data, DELETE, CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE, &mark)))
        error = make_descriptor(mark, &janitor->file);
    text_free(&other);
    return error;
}

void os_scratch_remove(const char *path, struct os_janitor *janitor)
{
    os_close(janitor->file);
    os_folder_remove(path);
}
