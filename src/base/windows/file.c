/* Reading and writing whole files, and a file that several processes add to in turn. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/windows/win32.h"

int open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags, HANDLE *handle)
{
    wchar_t *wide = widen_path(path);
    *handle = wide ? CreateFileW(wide, access, SHARE_ALL, NULL, disposition,
                                 flags | FILE_FLAG_BACKUP_SEMANTICS, NULL)
                   : INVALID_HANDLE_VALUE;
    const int error = *handle == INVALID_HANDLE_VALUE ? last_errno() : 0;
    free(wide);
    return error;
}

int make_descriptor(HANDLE handle, int *file)
{
    if ((*file = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT)) >= 0)
        return 0;
    CloseHandle(handle);
    return EMFILE;
}

HANDLE handle_of(int file)
{
    return (HANDLE)_get_osfhandle(file);
}

void os_close(int file)
{
    if (file >= 0)
        _close(file);
}

/* A reader, an indexer or a virus scanner may hold a file in a way that keeps writers out. Sleeps a
 * little and returns true, until the time since the first call is up. `deadline` starts at 0. */
static bool waits_for_holder(double *deadline)
{
    const double patience = 5;
    *deadline = *deadline > 0 ? *deadline : os_seconds() + patience;
    Sleep(5);
    return os_seconds() < *deadline;
}

static int open_file(const char *path, DWORD access, DWORD disposition, int *file)
{
    HANDLE handle;
    BY_HANDLE_FILE_INFORMATION found;
    *file = -1;
    int error;
    double deadline = 0;
    do
        error = open_handle(path, access, disposition, 0, &handle);
    while (error == EBUSY && (access & GENERIC_WRITE) && waits_for_holder(&deadline));
    if (error)
        return error;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &found) ||
        !(found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
        return make_descriptor(handle, file);
    CloseHandle(handle);
    return EISDIR;
}

int os_file_open_input(const char *path, int *file)
{
    return open_file(path, GENERIC_READ, OPEN_EXISTING, file);
}

int os_file_open_output(const char *path, int *file)
{
    return open_file(path, GENERIC_WRITE, CREATE_ALWAYS, file);
}

bool os_file_size(int file, uint64_t *size)
{
    LARGE_INTEGER found = {0};
    const bool is_regular =
        GetFileType(handle_of(file)) == FILE_TYPE_DISK && GetFileSizeEx(handle_of(file), &found);
    *size = (uint64_t)found.QuadPart;
    return is_regular;
}

static int read_rest(int file, size_t limit, struct text *contents)
{
    char chunk[16384];
    for (DWORD size; !contents->failed && contents->size <= limit;) {
        if (!ReadFile(handle_of(file), chunk, sizeof chunk, &size, NULL))
            return GetLastError() == ERROR_BROKEN_PIPE ? 0 : last_errno();
        if (size == 0)
            return 0;
        text_append_bytes(contents, chunk, size);
    }
    return contents->failed ? ENOMEM : EFBIG;
}

int os_file_read(const char *path, size_t limit, struct text *contents)
{
    int file;
    uint64_t size;
    int error = os_file_open_input(path, &file);
    if (!error)
        error =
            os_file_size(file, &size) && size > limit ? EFBIG : read_rest(file, limit, contents);
    os_close(file);
    return error;
}

void os_file_name_open(int file, char path[OS_OPEN_PATH_CAPACITY])
{
    (void)file;
    *path = '\0';
}

uint64_t os_file_size_limit(void)
{
    return UINT64_MAX;
}

int os_file_write(int file, const struct os_bytes *parts, size_t count)
{
    const size_t most = 1 << 30;
    for (const struct os_bytes *part = parts; part < parts + count; part++) {
        DWORD size;
        for (size_t done = 0; done < part->size; done += size)
            if (!WriteFile(handle_of(file), (const char *)part->data + done,
                           (DWORD)(part->size - done < most ? part->size - done : most), &size,
                           NULL))
                return last_errno();
    }
    return 0;
}

int os_file_create(const char *path, const void *contents, size_t size)
{
    struct text folder = {0};
    int file;
    os_path_folder(path, &folder);
    os_folder_create(text_string(&folder)); /* opening reports any failure that matters */
    text_free(&folder);
    int error = open_file(path, GENERIC_WRITE, CREATE_NEW, &file);
    error = error ? error : os_file_write(file, &(struct os_bytes){contents, size}, 1);
    os_close(file);
    return error;
}

static bool mark_for_removal(int file, bool is_marked)
{
    return SetFileInformationByHandle(handle_of(file), FileDispositionInfo,
                                      &(FILE_DISPOSITION_INFO){is_marked},
                                      sizeof(FILE_DISPOSITION_INFO));
}

/* Until the file is complete, it goes when it is closed, as it is when this process is killed. */
static int write_temporary(const char *path, const struct os_bytes *parts, size_t count, bool syncs)
{
    int file;
    int error = open_file(path, GENERIC_WRITE | DELETE, CREATE_NEW, &file);
    if (error)
        return error;
    const bool is_marked = mark_for_removal(file, true);
    if (!(error = os_file_write(file, parts, count)) &&
        ((syncs && !FlushFileBuffers(handle_of(file))) ||
         (is_marked && !mark_for_removal(file, false))))
        error = last_errno();
    os_close(file);
    return error;
}

/* Renames in one step, even over a file that is open. File systems that cannot do so differ in the
 * error that they give. */
static int rename_as_posix(const char *temporary, const wchar_t *to)
{
    /* Older headers of MinGW lack FileRenameInfoEx and its flags. */
    enum {
        RENAME_INFO_EX = 22,
        REPLACE_IF_EXISTS = 1,
        POSIX_SEMANTICS = 2
    };
    HANDLE handle;
    const size_t name_size = wcslen(to) * sizeof *to;
    FILE_RENAME_INFO *request = calloc(1, sizeof *request + name_size);
    int error = request ? open_handle(temporary, DELETE, OPEN_EXISTING, 0, &handle) : ENOMEM;
    if (!error) {
        memcpy(request, &(DWORD){REPLACE_IF_EXISTS | POSIX_SEMANTICS}, sizeof(DWORD));
        request->FileNameLength = (DWORD)name_size;
        memcpy((char *)request + offsetof(FILE_RENAME_INFO, FileName), to, name_size + sizeof *to);
        if (!SetFileInformationByHandle(handle, (FILE_INFO_BY_HANDLE_CLASS)RENAME_INFO_EX, request,
                                        (DWORD)(sizeof *request + name_size)))
            error = last_errno();
        CloseHandle(handle);
    }
    free(request);
    return error;
}

/* Of the older calls only ReplaceFile works while the old file is open. It takes several steps, and
 * may fail with that file already gone. */
static int rename_in_steps(const wchar_t *from, const wchar_t *to, bool keeps_permissions)
{
    return (keeps_permissions &&
            ReplaceFileW(to, from, NULL, REPLACEFILE_IGNORE_MERGE_ERRORS, NULL, NULL)) ||
                   MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING)
               ? 0
               : last_errno();
}

static int move_over(const char *temporary, const char *path, bool keeps_permissions)
{
    wchar_t *from = widen_path(temporary);
    wchar_t *to = widen_path(path);
    int error = ENOMEM;
    double deadline = 0;
    if (from && to) {
        if (keeps_permissions)
            copy_permissions(to, from);
        do {
            error = rename_as_posix(temporary, to);
            if (error && error != EBUSY && error != EACCES)
                error = rename_in_steps(from, to, keeps_permissions);
        } while ((error == EBUSY || error == EACCES) && waits_for_holder(&deadline));
    }
    free(from);
    free(to);
    return error;
}

int os_file_check_output(const char *path)
{
    int file;
    struct text folder = {0};
    int error = open_file(path, GENERIC_WRITE, OPEN_EXISTING, &file);
    os_close(file);
    if (error != ENOENT)
        return error;
    os_path_folder(path, &folder);
    error = os_path_exists(text_string(&folder)) ? os_folder_check_writable(folder.data) : ENOENT;
    text_free(&folder);
    return error;
}

int os_file_replace(const char *path, const struct os_bytes *parts, size_t count,
                    enum os_file_owner owner)
{
    int file = -1;
    const bool is_users = owner == OS_FILE_OF_USER;
    int error = is_users ? open_file(path, GENERIC_WRITE, OPEN_EXISTING, &file) : ENOENT;
    const bool exists = error == 0;
    const bool is_stream = exists && !os_file_size(file, &(uint64_t){0});
    error = is_stream ? os_file_write(file, parts, count) : error;
    os_close(file);
    if (is_stream || (error && error != ENOENT))
        return error;

    struct text target = {0};
    struct text temporary = {0};
    if (!exists || !os_path_resolve(path, &target))
        text_append_string(&target, path);
    const char *name = os_path_name(text_string(&target));
    text_append(&temporary, "%.*s%.200s.%016" PRIx64, (int)(name - text_string(&target)),
                text_string(&target), name, os_random());
    error = target.failed || temporary.failed
                ? ENOMEM
                : write_temporary(temporary.data, parts, count, is_users);
    bool is_only_copy = false;
    if (!error && (error = move_over(temporary.data, target.data, exists)))
        is_only_copy = exists && !os_path_exists(target.data);
    if (error && !temporary.failed && !is_only_copy)
        os_file_remove(temporary.data);
    text_free(&target);
    text_free(&temporary);
    return error;
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *found)
{
    HANDLE handle;
    if (open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0, &handle) != 0)
        return false;
    const bool is_known =
        GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, found);
    CloseHandle(handle);
    return is_known;
}

bool os_file_would_replace(const char *output, const char *other)
{
    BY_HANDLE_FILE_INFORMATION a;
    BY_HANDLE_FILE_INFORMATION b;
    if (identify(output, &a))
        return identify(other, &b) && a.dwVolumeSerialNumber == b.dwVolumeSerialNumber &&
               a.nFileIndexHigh == b.nFileIndexHigh && a.nFileIndexLow == b.nFileIndexLow;
    wchar_t *wide[] = {widen_path(output), widen_path(other)};
    const bool is_same = wide[0] && wide[1] && wcsncmp(wide[0], L"\\\\.", 3) != 0 &&
                         CompareStringOrdinal(wide[0], -1, wide[1], -1, true) == CSTR_EQUAL;
    free(wide[0]);
    free(wide[1]);
    return is_same;
}

/* Windows' own locks would keep readers out, and an open file cannot be replaced in one step. So
 * the lock is a file beside it, which one process at a time can open, and which goes when it is
 * closed. */
static int take_lock(const char *path, int *lock)
{
    struct text name = {0};
    text_append(&name, "%s.lock", path);
    wchar_t *wide = widen_path(text_string(&name));
    HANDLE handle = INVALID_HANDLE_VALUE;
    int error = wide ? EBUSY : ENOMEM;
    /* Access is denied, for a moment, to a file that is on its way out. */
    for (int denials = 0; error == EBUSY || (error == EACCES && denials++ < 50);) {
        handle =
            CreateFileW(wide, GENERIC_WRITE, 0, NULL, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, NULL);
        if ((error = handle == INVALID_HANDLE_VALUE ? last_errno() : 0))
            Sleep(1);
    }
    free(wide);
    text_free(&name);
    return error ? error : make_descriptor(handle, lock);
}

int os_file_open_locked(const char *path, struct os_locked_file *locked)
{
    struct os_file_facts facts;
    *locked = (struct os_locked_file){-1, -1, true};
    if (os_file_inspect(path, &facts) == 0 && (facts.is_pipe || facts.is_folder))
        return ESPIPE;
    int error = take_lock(path, &locked->lock);
    if (!error &&
        (error = open_file(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, &locked->file)))
        os_close(locked->lock);
    return error;
}

static bool read_at(int file, int64_t offset, int origin, void *bytes, size_t size)
{
    return size <= INT_MAX && _lseeki64(file, offset, origin) >= 0 &&
           _read(file, bytes, (unsigned)size) == (int)size;
}

bool os_file_starts_with(int file, struct os_bytes start)
{
    char *found = malloc(start.size + 1);
    const bool is_same = found && read_at(file, 0, SEEK_SET, found, start.size) &&
                         memcmp(found, start.data, start.size) == 0;
    free(found);
    return is_same;
}

int os_file_read_end(int file, void *bytes, size_t size)
{
    uint64_t whole;
    if (os_file_size(file, &whole) && whole < size)
        return ENODATA;
    return read_at(file, -(int64_t)size, SEEK_END, bytes, size) ? 0 : EIO;
}

int os_file_replace_end(int file, struct os_bytes old_end, struct os_bytes new_end, bool syncs)
{
    const int64_t start = _lseeki64(file, -(int64_t)old_end.size, SEEK_END);
    if (start < 0)
        return errno;
    const int error = os_file_write(file, &new_end, 1);
    if (!error)
        return syncs && !FlushFileBuffers(handle_of(file)) ? last_errno() : 0;
    const bool is_restored = _lseeki64(file, start, SEEK_SET) >= 0 &&
                             os_file_write(file, &old_end, 1) == 0 && SetEndOfFile(handle_of(file));
    return is_restored ? error : last_errno();
}

/* The system keeps such a file in memory for as long as it can. */
int os_memory_file_create(uint64_t size, int *file)
{
    struct text path = {0};
    HANDLE handle;
    *file = -1;
    os_temporary_folder(&path);
    text_append(&path, "/polygpu-%016" PRIx64, os_random());
    int error = open_handle(text_string(&path), GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                            FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, &handle);
    text_free(&path);
    if (!error && !(error = make_descriptor(handle, file)) &&
        (error = _chsize_s(*file, (int64_t)size)))
        os_close(*file);
    return error;
}

void os_memory_file_read(int file, struct text *contents)
{
    if (_lseeki64(file, 0, SEEK_SET) == 0)
        read_rest(file, SIZE_MAX, contents);
}

/* Nothing is mapped from such a file here. */
bool os_memory_file_clear(void *mapped, size_t size)
{
    (void)mapped, (void)size;
    return false;
}
