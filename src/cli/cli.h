/* The polygpu command: its subcommands, and the options, diagnostics and parsing that they share.
 * The command reaches devices through the public API alone, and uses src/base for files and workers
 * and src/compile for source snapshots. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include <jansson.h>
#include <stdio.h>

#include <polygpu/polygpu.h>

#include "base/text.h"

/* The exit status, which every function that can fail returns after printing why. */
typedef enum outcome {
    DONE = 0,
    FAILED = 1,
    MISUSED = 2
} outcome;

#define CHECK(expression)                \
    do {                                 \
        outcome checked_ = (expression); \
        if (checked_ != DONE)            \
            return checked_;             \
    } while (0)

/* report.c */

void show_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* For a sweep's worker: stops printing errors and logs. The worker sends last_complaint to the
 * sweep instead. */
void keep_complaints_quiet(void);
const char *last_complaint(void);
#define FAILURE(...) (show_error(__VA_ARGS__), FAILED)
#define MISUSE(...) (show_error(__VA_ARGS__), MISUSED)
/* Prints the library's error, with the compiler's log if there is one. */
void complain_of_library(void);
static inline outcome library(pgpu_status status)
{
    if (status == PGPU_OK)
        return DONE;
    complain_of_library();
    return FAILED;
}
/* Like library(), but PGPU_BAD_ARGUMENT gives MISUSED: for calls whose arguments come straight from
 * the command line. */
static inline outcome check_user_status(pgpu_status status)
{
    outcome result = library(status);
    return status == PGPU_BAD_ARGUMENT ? MISUSED : result;
}
void print_log(const char *log);
/* Ends the process if memory has run out, since the command has nothing better to do then. */
void *must(void *allocation);
/* A JSON string, with U+FFFD for bytes that are not UTF-8. */
json_t *json_text(const char *text);
/* A JSON number, or null for PGPU_UNKNOWN. */
json_t *json_figure(int64_t figure);
/* Prints a document and releases it. */
outcome print_json(json_t *document);

/* signals.c */

/* Installs handlers so that a terminating signal leaves no temporary file. */
void signals_prepare(void);
/* Makes terminating signals, SIGPIPE included, only set signals_have_interrupted. */
void signals_only_interrupt(void);
bool signals_have_interrupted(void);

/* file.c */

/* Atomically replaces a file with `head` followed by `body`. */
outcome file_replace(const char *path, const void *head, size_t head_size, const void *body,
                     size_t body_size);
/* Refuses an output that would overwrite `other`, which may be NULL. */
outcome file_check_apart(const char *output, const char *other, const char *what);
outcome file_check_writable(const char *path);

/* numbers.c */

/* The parse functions must consume all of `text` to succeed, and print nothing. */
bool parse_unsigned(const char *text, uint64_t *value);
bool parse_real(const char *text, double *value);
/* Parses an integer as a C compiler does: 010 is 8. */
bool parse_define(const char *text, int64_t *value);
/* Whether the text could be one number with commas between its thousands, as 65,536 could; and
 * whether it must be, since a group starts with a zero, as in 1,024. */
bool could_group_thousands(const char *text);
bool must_group_thousands(const char *text);
/* SplitMix64. */
uint64_t random_next(uint64_t *state);

/* options.c */

enum command {
    COMMAND_INFO = 1,
    COMMAND_COMPILE = 2,
    COMMAND_RUN = 4,
    COMMAND_BENCH = 8,
    COMMAND_CACHE = 16
};

/* A list of borrowed strings, such as the command line's. `items` ends with NULL. */
struct words {
    const char **items;
    size_t count;
};

void words_add(struct words *words, const char *word);

struct options {
    struct words positional, defines, folders, compiler_options, constants, textures, targets;
    struct words conditions, linked;
    const char *device, *output, *code_output;
    pgpu_language language; /* of the source: from --language, or else from its name */
    const char *grid, *size, *block, *cluster, *shared, *flops, *bytes; /* expressions */
    bool help, json, fast_math, cooperative, cold, no_gate, restore, no_restore, sensors;
    uint64_t iterations, seed, sample, jobs;
    double rtol, atol; /* negative if not given */
    double timeout, compile_timeout, warm_up, noise, budget;
    const char **worker_command; /* this command line, for a worker; ends with NULL */
};

outcome options_parse(enum command command, char **arguments, size_t count,
                      struct options *options);
void options_free(struct options *options);

/* The commands, each in the file of its name; run is in job.c. */

outcome command_cache(const struct options *options);
outcome command_info(const struct options *options);
outcome command_compile(const struct options *options);
outcome command_run(const struct options *options);
outcome command_bench(const struct options *options);
#define SWEEP_WORKER "sweep-worker"
outcome command_sweep_worker(const struct options *options);

#endif
