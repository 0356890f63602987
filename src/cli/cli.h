/* The polygpu command: its subcommands, and the options, diagnostics and parsing that they share.
 * It reaches devices, searches and results through the public API, and runs or compiles a single
 * configuration with the parts of src/tune/job. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include <stdio.h>

#include "base/numbers.h"
#include "base/os.h"
#include "tune/job/t4.h"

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

/* output.c */

void show_error(const char *format, ...) PRINTF_LIKE(1, 2);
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
/* A JSON number, or null for PGPU_UNKNOWN. */
json_t *json_figure(int64_t figure);
/* Prints a document and releases it. */
outcome print_json(json_t *document);

/* Ends the process as failed, with no clean-up: a kernel that has timed out is still running, and a
 * driver would wait for it. */
_Noreturn void end_at_once(void);

/* options.c */

enum command {
    COMMAND_INFO = 1,
    COMMAND_COMPILE = 2,
    COMMAND_RUN = 4,
    COMMAND_BENCH = 8,
    COMMAND_CACHE = 16,
    COMMAND_TUNE = 32,
    COMMAND_REPORT = 64
};

/* A list of borrowed strings, such as the command line's. `items` ends with NULL. */
struct words {
    const char **items;
    size_t count;
};

void words_add(struct words *words, const char *word);

struct options {
    struct words positional, defines, folders, compiler_options, constants, textures, targets;
    struct words conditions, linked, reference, tuned;
    const char *device, *output, *code_output, *results, *replay, *shard, *problem, *objective;
    const char *t1_file;    /* in place of a source and a kernel */
    pgpu_language language; /* of the source: from --language, or else from its name */
    const char *grid, *size, *block, *cluster, *shared, *flops, *bytes; /* expressions */
    bool help, json, fast_math, cooperative, cold, no_gate, restore, no_restore, sensors;
    uint64_t iterations, seed, sample, jobs, evaluations;
    double rtol, atol; /* negative if not given */
    double timeout, compile_timeout, warm_up, noise, budget, seconds;
};

outcome options_parse(enum command command, char **arguments, size_t count,
                      struct options *options);
void options_free(struct options *options);

/* job.c */

/* The command line as a job, which points into this struct and into the options. */
struct request {
    pgpu_job job;
    pgpu_compile_options compile;
    pgpu_benchmark_options benchmark;
    const char *kernels[2];
    pgpu_source *linked;
};

/* The defines are left out, since only a search may read lists in them. */
void request_make(const struct options *options, struct request *request);
void request_free(struct request *request);

/* groups.c */

/* Results files, with those of one source, device and problem merged. */
struct groups {
    pgpu_results **items;
    const char **paths; /* of the first file of each */
    size_t count;
};

/* Whatever the outcome, end with groups_free. */
outcome groups_read(const struct words *paths, struct groups *groups);
void groups_free(struct groups *groups);
/* The caller releases the document. */
json_t *results_document(const pgpu_results *results);

/* ranking.c */

/* What befell a configuration that is not valid, as in "did not compile". */
const char *verdict_phrase(pgpu_verdict verdict);
void print_one(const pgpu_results *results);
/* `title` stands for a device that the results do not name. */
void print_ranking(const pgpu_results *results, const char *title);

/* The commands, each in the file of its name; bench and tune are in search.c. */

outcome command_cache(const struct options *options);
outcome command_info(const struct options *options);
outcome command_compile(const struct options *options);
outcome command_run(const struct options *options);
outcome command_bench(const struct options *options);
outcome command_tune(const struct options *options);
outcome command_report(const struct options *options);

#endif
