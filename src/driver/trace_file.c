/* The observer that writes trace lines to the POLYGPU_TRACE file. */
#include "driver/trace_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"

static os_mutex mutex = OS_MUTEX_INITIALIZER;

static int open_file(const char *path, int *file)
{
    char process[24];
    struct text name = {0};
    snprintf(process, sizeof process, "%ld", os_process_id());
    text_append(&name, "%s", path);
    text_replace(&name, "%p", process);
    int error = name.failed ? ENOMEM : os_file_open_output(name.data, file);
    text_free(&name);
    const char heading[] = TRACE_HEADER "\n";
    if (!error && (error = os_file_write(*file, &(struct os_bytes){heading, strlen(heading)}, 1)))
        os_close(*file);
    *file = error ? -1 : *file;
    return error;
}

/* Writes unbuffered, so that the trace is complete up to a crash. */
static void write_line(void *file, const struct trace_line *line)
{
    const struct os_bytes parts[] = {{line->text.data, line->text.size}, {"\n", 1}};
    if (trace_is_poll(line))
        return;
    os_lock(&mutex);
    (void)os_file_write(*(int *)file, parts, COUNT(parts));
    os_unlock(&mutex);
}

pgpu_status trace_file_open(struct trace_observer *observer)
{
    static int file = -1;

    *observer = (struct trace_observer){0};
    const char *path = os_getenv("POLYGPU_TRACE");
    if (!path)
        return PGPU_OK;

    os_lock(&mutex);
    const int error = file < 0 ? open_file(path, &file) : 0;
    os_unlock(&mutex);
    if (error)
        return FAIL(PGPU_FILE_ERROR, "cannot write POLYGPU_TRACE=%s: %s", path, strerror(error));
    *observer = (struct trace_observer){.after = write_line, .user = &file};
    return PGPU_OK;
}
