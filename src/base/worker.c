/* Starting and stopping helper processes, and exchanging messages with them. */
#include "base/worker.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

int worker_start(const char *const *arguments, int shared_file, enum os_process_role role,
                 struct worker *worker)
{
    int ends[2];
    int error = os_channel_create(ends);
    if (error)
        return error;
    const int files[] = {-1, -1, [WORKER_CHANNEL - 1] = ends[1], shared_file};
    error = os_process_start(arguments, files, COUNT(files), role, &worker->process);
    os_close(ends[1]);
    worker->channel = ends[0];
    if (error) {
        os_close(ends[0]);
        *worker = (struct worker){0};
    }
    return error;
}

int worker_stop(struct worker *worker)
{
    if (!worker->process)
        return 0;
    os_process_kill(worker->process);
    os_close(worker->channel);
    const int status = os_process_wait(worker->process);
    *worker = (struct worker){0};
    return status;
}

bool message_send(int channel, const void *head, size_t head_size, const struct text *body)
{
    const uint64_t size = body ? body->size : 0;
    return !(body && body->failed) && os_channel_write(channel, head, head_size) &&
           os_channel_write(channel, &size, sizeof size) &&
           os_channel_write(channel, body ? body->data : NULL, size);
}

bool message_receive(int channel, void *head, size_t head_size, struct text *body)
{
    uint64_t size;
    text_free(body);
    if (!os_channel_read(channel, head, head_size) || !os_channel_read(channel, &size, sizeof size))
        return false;
    body->data = size < SIZE_MAX ? calloc(size + 1, 1) : NULL;
    if (!body->data)
        return false;
    body->size = size;
    body->capacity = size + 1;
    return os_channel_read(channel, body->data, size);
}

int tool_start(const char *const *arguments, struct tool *tool)
{
    int error = os_memory_file_create(0, &tool->output);
    if (!error)
        error = os_process_start(arguments, (int[]){tool->output, tool->output}, 2, OS_PROCESS_TOOL,
                                 &tool->process);
    if (error)
        os_close(tool->output);
    return error;
}

int tool_start_words(const struct strings *words, struct tool *tool)
{
    const char **arguments = words->failed ? NULL : calloc(words->count + 1, sizeof *arguments);
    for (size_t i = 0; arguments && i < words->count; i++)
        arguments[i] = words->items[i];
    const int error = arguments ? tool_start(arguments, tool) : ENOMEM;
    free(arguments);
    return error;
}

int tool_finish(const struct tool *tool, struct text *output)
{
    const int status = os_process_wait(tool->process);
    os_memory_file_read(tool->output, output);
    os_close(tool->output);
    return status;
}

bool tool_run(const char *const *arguments, struct text *output)
{
    struct tool tool;
    const int error = tool_start(arguments, &tool);
    if (error)
        text_append(output, "%s", strerror(error));
    return !error && tool_finish(&tool, output) == 0;
}
