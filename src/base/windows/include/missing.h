/* What the source takes from glibc, and MinGW lacks. It goes ahead of every file. */
#ifndef BASE_WINDOWS_MISSING_H
#define BASE_WINDOWS_MISSING_H

#include <stddef.h>

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
char *strsep(char **rest, const char *separators);
char *strndup(const char *string, size_t most);

#endif
