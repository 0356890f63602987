/* One configuration, run, checked and timed; and what is shown of the results. A result is a JSON
 * object of the T4 auto-tuning results format, version 1.0.0. */
#ifndef CLI_TRIAL_H
#define CLI_TRIAL_H

#include "job.h"
#include "space.h"

/* trial.c */

/* Runs, checks and times one configuration. `*result` is NULL after a failure that ends the whole
 * command. */
outcome trial_run(struct job *job, struct scope scope, json_t **result);
/* Makes the result of a configuration that failed before it could be timed. */
json_t *trial_failure(struct scope scope, const char *invalidity, const char *message);
/* The T4 "invalidity" for a failure at `stage`, judged by the library's last error. */
const char *trial_invalidity(enum stage stage);
json_t *trial_metadata(const struct job *job);

/* results.c */

/* The value of a measurement, or 0. */
double result_measurement(const json_t *result, const char *name);
/* The time by which a result is ranked; 0 if it is not valid. */
double result_time(const json_t *result);
const char *result_unit(const json_t *result);
/* Whether the result's kernel ran and went wrong, so that its worker cannot be trusted with
 * another. */
bool result_may_have_done_harm(const json_t *result);
const char *result_text(const json_t *object, const char *key);
outcome results_print_json(json_t *metadata, json_t *results);
void results_print_one(const json_t *metadata, const json_t *result);
/* Prints a sweep's results, fastest first. Each result must have a "label". */
void results_print_ranking(const json_t *metadata, const json_t *results);

/* sweep.c */

/* Runs a sweep, adding to `results` until every configuration is tried or the user interrupts. */
outcome sweep_run(struct space *space, const struct sources *sources, json_t **metadata,
                  json_t *results);

/* sweep_worker.c */

enum task {
    TASK_OPEN, /* the answer is the metadata */
    /* Compiles into the cache, offline if the body names a target; the answer is the milliseconds
     * taken, or a failed result. */
    TASK_COMPILE,
    TASK_RUN
};

struct request {
    uint64_t task, number;
};

/* A worker's answer. The message's body is JSON if `outcome` is DONE; otherwise it is an error
 * message, and the sweep ends. */
struct answer {
    outcome outcome;
    bool must_restart;     /* the worker's device may be unusable */
    bool compiles_offline; /* the opened device's target compiles without a device */
    bool wants_array;      /* not an answer, but a request for the array whose path is the body */
};

/* sweep_arrays.c */

/* The arrays that a sweep has read for its workers. A zeroed struct is empty. */
struct arrays {
    struct map by_path;
    struct npy_array *items;
    size_t count;
};

/* Sends the array from a file, which is read only the first time that it is asked for. */
outcome arrays_serve(struct arrays *arrays, const char *path, int channel);
void arrays_free(struct arrays *arrays);
/* A worker's npy_reader, which asks the sweep's process for the array. */
outcome arrays_ask(const char *path, struct npy_array *npy);

#endif
