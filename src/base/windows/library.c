/* Shared libraries. None is ever looked for in the current folder or in PATH, nor is any that one
 * of them needs. */
#include "base/windows/win32.h"

enum {
    LONGEST_PATH = 32768
};

static void append_reason(const char *path, DWORD error, struct text *reason)
{
    wchar_t words[256] = {0};
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  error, 0, words, COUNT(words), NULL);
    while (length > 0 && wcschr(L".\r\n", words[length - 1]))
        words[--length] = 0;
    text_append(reason, "%s: ", path);
    if (error == ERROR_MOD_NOT_FOUND && os_path_is_absolute(path) && os_path_exists(path))
        text_append_string(reason, "a library that it needs is missing");
    else
        append_narrowed(reason, words);
}

void *os_library_open(const char *path, struct text *reason)
{
    const bool is_name = os_path_name(path) == path;
    wchar_t *wide = is_name ? widen(path) : widen_in_full(path);
    const DWORD places =
        LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | (is_name ? 0 : LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR);
    DWORD mode;
    /* Otherwise a damaged file opens a message box. */
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    void *library = wide ? LoadLibraryExW(wide, NULL, places) : NULL;
    if (!library)
        append_reason(path, GetLastError(), reason);
    SetThreadErrorMode(mode, NULL);
    free(wide);
    return library;
}

/* A program names the library of each function that it links, and that name finds the loaded copy.
 */
void *os_library_open_provider(const char *function)
{
    (void)function;
    return NULL;
}

void os_library_add_first_folders(struct strings *folders)
{
    struct text program = {0};
    struct text folder = {0};
    wchar_t system[MAX_PATH] = {0};
    os_library_path(NULL, &program);
    os_path_folder(text_string(&program), &folder);
    if (program.size > 0)
        strings_add(folders, "%s", text_string(&folder));
    folder.size = 0;
    if (GetSystemDirectoryW(system, MAX_PATH)) {
        append_path(&folder, system);
        strings_add(folders, "%s", text_string(&folder));
    }
    folders->failed |= program.failed || folder.failed;
    text_free(&program);
    text_free(&folder);
}

void os_library_find(const char *name, bool listed, struct text *path)
{
    wchar_t *wide = listed ? NULL : widen(name);
    HMODULE loaded = wide ? GetModuleHandleW(wide) : NULL;
    free(wide);
    if (loaded)
        os_library_path(loaded, path);
}

void os_library_close(void *library)
{
    FreeLibrary(library);
}

os_function *os_library_function(void *library, const char *name)
{
    return (os_function *)GetProcAddress(library, name);
}

void os_library_path(void *library, struct text *path)
{
    struct text given = {0};
    wchar_t *wide = calloc(LONGEST_PATH, sizeof *wide);
    if (wide && GetModuleFileNameW(library, wide, LONGEST_PATH - 1))
        append_path(&given, wide);
    if (!os_path_resolve(text_string(&given), path))
        text_append_string(path, text_string(&given));
    path->failed |= !wide || given.failed;
    text_free(&given);
    free(wide);
}

void os_library_own_path(struct text *path)
{
    static const wchar_t within[] = L"";
    HMODULE own;
    if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                               GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                           within, &own))
        os_library_path(own, path);
}
