#include "driver/trace_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"

static FILE *open_file(const char *path)
{
    char process[24];
    struct text name = {0};
    snprintf(process, sizeof process, "%ld", os_process_id());
    text_append(&name, "%s", path);
    text_replace(&name, "%p", process);
    FILE *file = name.failed ? NULL : fopen(name.data, "we");
    const int error = name.failed ? ENOMEM : errno;
    text_free(&name);
    errno = error;
    return file;
}

static void write_line(void *file, const struct trace_line *line)
{
    if (trace_is_poll(line))
        return;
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
        file = open_file(path);
        if (!file || fputs(TRACE_HEADING "\n", file) < 0)
            status =
                FAIL(PGPU_FILE_ERROR, "cannot write POLYGPU_TRACE=%s: %s", path, strerror(errno));
    }
    *observer = (struct trace_observer){.after = write_line, .user = file};
    os_unlock(&mutex);
    return status;
}
