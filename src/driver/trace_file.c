#include "driver/trace_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"

static void write_line(void *file, const struct trace_line *line)
{
    /* Flushed at once, so that the trace of a crash reaches up to it. */
    (void)fprintf(file, "%s\n", text_string(&line->text));
    (void)fflush(file);
}

pgpu_status trace_file_open(struct trace_observer *observer)
{
    static os_mutex mutex = OS_MUTEX_INITIALIZER;
    static FILE *file;

    *observer = (struct trace_observer){0};
    const char *path = os_setting("POLYGPU_TRACE");
    if (!path)
        return PGPU_OK;

    pgpu_status status = PGPU_OK;
    os_lock(&mutex);
    if (!file) {
        file = fopen(path, "we");
        if (!file || fputs(TRACE_HEADING "\n", file) < 0)
            status =
                FAIL(PGPU_FILE_ERROR, "cannot write POLYGPU_TRACE=%s: %s", path, strerror(errno));
    }
    *observer = (struct trace_observer){.after = write_line, .user = file};
    os_unlock(&mutex);
    return status;
}
