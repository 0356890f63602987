/* The two ways to use another process: a worker that takes and gives messages, and a tool whose
 * output is collected. Functions that return an int give 0 or an errno value. */
#ifndef BASE_WORKER_H
#define BASE_WORKER_H

#include "base/os.h"

/* The descriptor numbers at which a worker finds its channel and its shared file. */
enum {
    WORKER_CHANNEL = 3,
    WORKER_SHARED_FILE = 4
};

/* A zeroed struct is a worker that is not running. */
struct worker {
    os_process process;
    int channel;
};

int worker_start(const char *const *arguments, int shared_file, enum os_process_role role,
                 struct worker *worker);
/* Kills the worker, and returns its status as os_process_wait does. */
int worker_stop(struct worker *worker);

/* A message is a fixed head and a body of any size. These return false once the other side has
 * gone, or if memory runs out. */
bool message_send(int channel, const void *head, size_t head_size, const struct text *body);
bool message_receive(int channel, void *head, size_t head_size, struct text *body);

struct tool {
    os_process process;
    int output;
};

int tool_start(const char *const *arguments, struct tool *tool);
/* Gives ENOMEM for a list that has run out of memory. */
int tool_start_words(const struct strings *words, struct tool *tool);
/* Waits for the tool and appends its stdout and stderr. Returns as os_process_wait does. */
int tool_finish(const struct tool *tool, struct text *output);
/* Starts and finishes a tool, and returns whether it succeeded. If it cannot start, appends why. */
bool tool_run(const char *const *arguments, struct text *output);

#endif
