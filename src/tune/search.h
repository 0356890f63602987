/* The inside of a search, which the files of this folder share. */
#ifndef TUNE_SEARCH_H
#define TUNE_SEARCH_H

#include "base/geometry.h"
#include "tune/job/trial.h"
#include "tune/results.h"
#include "tune/strategy.h"

/* A configuration between ask and tell. */
struct trial {
    pgpu_trial shown; /* comes first, so that a pointer to it is one to the trial */
    struct configuration configuration;
    struct strings reference_names;
    bool is_final; /* a leader's turn, which is no new evaluation */
    double compile_ms;
    json_t *result; /* as measured, or NULL */
    struct text log;
    struct trial *next; /* in the search's list */
};

/* Recorded results that stand in for a job. */
struct replay {
    json_t *document;
    struct map by_number; /* from key_of a number to its index among the results */
};

struct crew;

struct pgpu_search {
    os_mutex mutex;
    pgpu_search_options options; /* of its pointers, only the callbacks' outlive creation */
    struct strings parameters, fixed, conditions;
    struct text problem, objective, path;

    struct space space;
    struct order order;
    struct strategy *strategy;
    struct history history;
    uint64_t drawn; /* how many configurations the order has given, to any shard */
    uint64_t total; /* as in pgpu_progress */
    struct trial *trials;
    bool has_stopped;   /* by `progress` or by the check */
    bool lacks_verdict; /* the check gave none, so the last trial has no result */
    double began;       /* by os_seconds, less the time that earlier runs and a replay have taken */
    double last_call;   /* of `progress` */
    double last_sync;   /* of the results file */

    struct text heading; /* the first line of the results file */
    bool must_rewrite;   /* the file has results that the search has replaced, or will */

    json_t *metadata, *results;
    double best; /* NaN if nothing is valid yet */

    struct replay replay;
    bool has_job;
    struct plan plan;
    struct arrays arrays;
    /* The reference's defines: each is fixed, derived, or "" to take the trial's own. */
    struct strings reference;
    struct job job;    /* for a job in this process */
    struct crew *crew; /* for any other */
};

/* search.c. The caller holds the mutex. */

pgpu_status search_ask(pgpu_search *search, const char *const *wanted, struct trial **trial);
pgpu_status search_tell(pgpu_search *search, struct trial *trial);
/* Makes a trial of a configuration, which is no part of the history. */
pgpu_status search_make_trial(pgpu_search *search, uint64_t number, struct trial **trial);
void search_drop_trial(pgpu_search *search, struct trial *trial);
/* Adds a result that has its configuration and its number. Takes a reference of its own. */
pgpu_status search_adopt(pgpu_search *search, json_t *result);
/* Reports progress, at most five times a second unless `is_urgent`. Returns whether to go on. */
bool search_report(pgpu_search *search, const pgpu_trial *trial, bool is_urgent);
/* The limits of a run and of a compile, in seconds; 0 for none. */
void search_get_timeouts(const pgpu_search *search, double seconds[2]);
bool search_is_out_of_time(const pgpu_search *search);
/* Gives a result a trial's configuration and objective. */
pgpu_status search_complete(const pgpu_search *search, const struct trial *trial, json_t *result);

/* run.c */

/* Sets trial->result. It stays NULL if the search was stopped first. */
pgpu_status search_measure(pgpu_search *search, struct trial *trial);
/* Asks the job's check. */
pgpu_status search_check(pgpu_search *search, const struct trial *trial, const pgpu_array *arrays,
                         size_t count);
struct effort search_effort(const pgpu_search *search, const struct trial *trial);

/* final.c */

/* Times the leaders again, in turns, so that the first in rank is one that has been through that.
 */
pgpu_status search_hold_final(pgpu_search *search);

/* reference.c */

/* Checks the job's words for its reference. `first` is the first valid configuration. */
pgpu_status reference_prepare(pgpu_search *search, const struct configuration *first);
/* Sets trial->reference_names. */
pgpu_status reference_choose(pgpu_search *search, struct trial *trial);

/* identity.c */

/* Describes the problem as T4 metadata, and reads the job's files for that. `names` are those of
 * any configuration. */
pgpu_status identity_describe(pgpu_search *search, const char *const *names);
/* Appends a file's name that is the same for the same problem and seed. */
pgpu_status identity_name_file(const json_t *metadata, uint64_t seed, struct text *path);

/* journal.c */

/* Adopts this shard's results from the file, or starts it. */
pgpu_status journal_open(pgpu_search *search);
pgpu_status journal_append(pgpu_search *search, const json_t *result);
/* If it must, writes the file anew, with the search's results in place of those of the same
 * configurations. */
pgpu_status journal_settle(pgpu_search *search);

/* t1.c */

/* What a T1 file adds to a search's options. A zeroed struct is empty. */
struct t1 {
    json_t *document;
    struct strings parameters, conditions, arguments, constants, options;
    struct text problem, source, extents, block, shared;
    struct map by_name;    /* the place of each of `parameters` */
    struct map by_extreme; /* the place in `extremes` of each "max(NAME)" and "min(NAME)" so far */
    struct strings extremes;
    size_t listed_bytes; /* for t1_read_values */
    const char *kernels[2];
    pgpu_compile_options compile;
    pgpu_job job;
    double share; /* of the space to evaluate, or 0 */
};

/* Reads options->t1_file, and points the options at what it and they say together. The job, if
 * there is one, is of this version. */
pgpu_status t1_read(pgpu_search_options *options, struct t1 *t1);
void t1_free(struct t1 *t1);

/* t1_job.c */

pgpu_status t1_read_job(const json_t *kernel, const pgpu_search_options *options, struct t1 *t1);

/* t1_values.c */

/* Adds the values of a Python list, such as "[1] + [2**i for i in range(1, 5)]". Adds their
 * length to `*listed_bytes`, which has a limit for all the lists of a file together. */
pgpu_status t1_read_values(const char *text, size_t *listed_bytes, struct strings *values);

/* replay.c */

/* Reads the results, and narrows the space to their configurations. */
pgpu_status replay_open(pgpu_search *search, const char *path);
pgpu_status replay_measure(pgpu_search *search, struct trial *trial);
void replay_free(struct replay *replay);

/* crew.c */

/* Starts the worker that runs kernels, and has it open the device meanwhile. */
pgpu_status crew_create(pgpu_search *search);
/* Waits for that, and gives the device's metadata; or NULL if the search was stopped first. */
pgpu_status crew_describe_device(struct crew *crew, json_t **metadata);
/* Whether a trial could start compiling now. */
bool crew_has_room(const struct crew *crew);
/* The count of trials that were submitted and have not come back. */
size_t crew_count(const struct crew *crew);
pgpu_status crew_submit(struct crew *crew, struct trial *trial);
/* Waits up to a fifth of a second, and gives a trial with its result, or NULL. */
pgpu_status crew_collect(struct crew *crew, struct trial **trial);
/* Stops the workers that are busy, and forgets every trial. */
void crew_abandon(struct crew *crew);
/* From the start of the first compile to the end of the last. */
double crew_compile_seconds(const struct crew *crew);
void crew_free(struct crew *crew);

#endif
