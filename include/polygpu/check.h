/* Error handling for a program that has nothing better to do after a failure than to stop. The
 * library itself never prints or exits, so polygpu.h leaves this header out.
 *
 *     PGPU_CHECK(pgpu_device_open("auto", NULL, &device));
 */
#ifndef POLYGPU_CHECK_H
#define POLYGPU_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#include <polygpu/polygpu.h>

/* Evaluates a call once. Unless it gives PGPU_OK, prints any compiler log and then the file, the
 * line and the message to standard error, and ends the process with status 1. */
#define PGPU_CHECK(...) pgpu_check_((__VA_ARGS__), __FILE__, __LINE__)

static inline void pgpu_check_(pgpu_status status, const char *file, int line)
{
    if (status == PGPU_OK)
        return;
    const pgpu_error *error = pgpu_last_error();
    fprintf(stderr, "%s%s:%d: %s\n", error->log, file, line,
            error->status == status ? error->message : pgpu_status_name(status));
    exit(1);
}

#endif
