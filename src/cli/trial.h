/* One configuration, run, checked and timed; and what is shown of the results. A result is a JSON
 * object of the T4 auto-tuning results format, version 1.0.0. */
#ifndef CLI_TRIAL_H
#define CLI_TRIAL_H

#include "job.h"
#include "space.h"

/* trial.c */

/* `*result` is NULL if the failure is the whole command's. */
outcome trial_run(struct job *job, struct scope scope, json_t **result);
/* For a configuration that was not timed. */
json_t *trial_failure(struct scope scope, const char *invalidity, const char *message);
/* Why the library's last call failed, as T4 puts it. */
const char *trial_invalidity(enum stage stage);
json_t *trial_metadata(const struct job *job);

/* results.c */

/* The value of a measurement, or 0. */
double result_measurement(const json_t *result, const char *name);
/* The time by which a result is ranked; 0 if it is not valid. */
double result_time(const json_t *result);
const char *result_unit(const json_t *result);
/* Whether its kernel ran and went wrong, so that its worker cannot be trusted with another. */
bool result_may_have_done_harm(const json_t *result);
const char *result_text(const json_t *object, const char *key);
outcome results_print_json(json_t *metadata, json_t *results);
void results_print_one(const json_t *metadata, const json_t *result);
/* Each result has a "label". */
void results_print_ranking(const json_t *metadata, const json_t *results);

/* sweep.c */

/* Adds to `results` until all are tried or the user interrupts. */
outcome sweep_run(struct space *space, const struct sources *sources, json_t **metadata,
                  json_t *results);

/* sweep_worker.c */

enum task {
    TASK_OPEN,    /* the answer is the metadata */
    TASK_COMPILE, /* into the cache, for the target in the body if there is one; the answer is the
                     time it took, or a result */
    TASK_RUN
};

struct request {
    uint64_t task, number;
};

/* Its body is JSON, unless the outcome ends the sweep. */
struct answer {
    outcome outcome;
    bool spent;            /* the worker's device may be of no more use */
    bool compiles_offline; /* the device that has been opened does */
    bool asks; /* this is no answer yet, and its body is the path of an array that is needed */
};

/* sweep_arrays.c */

/* The arrays that a sweep has read for its workers. Zeroed, there are none. */
struct arrays {
    struct map by_path;
    struct npy_array *items;
    size_t count;
};

/* Sends the array from a file, which is read only the first time that it is asked for. */
outcome arrays_serve(struct arrays *arrays, const char *path, int channel);
void arrays_free(struct arrays *arrays);
/* A worker's npy_reader. */
outcome arrays_ask(const char *path, struct npy_array *npy);

#endif
