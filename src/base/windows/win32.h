/* What the Windows implementation of base/os.h shares. Names are UTF-8 above it and wide below, and
 * a file is one of the C runtime's descriptors. */
#ifndef BASE_WINDOWS_WIN32_H
#define BASE_WINDOWS_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <io.h>
#include <stdlib.h>

#include "base/os.h"

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* The errno value that is nearest to GetLastError's. */
int last_errno(void);

/* These give NULL, and set the last error, on failure. The caller frees the string. */
wchar_t *widen(const char *string);
wchar_t *widen_in_full(const char *path);
/* In full, and in the form that has no limit of 260 characters. */
wchar_t *widen_path(const char *path);
void append_narrowed(struct text *text, const wchar_t *wide);
/* With forward slashes, and no prefix for length. */
void append_path(struct text *path, const wchar_t *wide);

/* Shares the file in every way, as POSIX does. A folder opens too. */
int open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags, HANDLE *handle);
/* Takes the handle over, even on failure. */
int make_descriptor(HANDLE handle, int *file);
HANDLE handle_of(int file);

/* Whether only this user, the system and administrators can change the file. */
bool is_private(HANDLE handle);
/* Gives a file the access list of another in the same folder, where the file system has such. */
void copy_permissions(const wchar_t *from, const wchar_t *to);
/* For a folder that only the user, the system and administrators can reach. NULL on failure. */
SECURITY_ATTRIBUTES *private_attributes(void);

#endif
