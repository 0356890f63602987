/* What the tests take from POSIX, and MinGW lacks. It goes ahead of each of their files. */
#ifndef TESTS_WINDOWS_POSIX_H
#define TESTS_WINDOWS_POSIX_H

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#define pipe(ends) _pipe(ends, 4096, O_BINARY)
#define setenv(name, value, replaces) _putenv_s(name, value)
#define unsetenv(name) _putenv_s(name, "")

#endif
