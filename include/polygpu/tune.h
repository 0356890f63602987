/* The tuner: searching a kernel's parameters for the fastest configuration, and keeping the
 * results. Link polygpu-tune. docs/tuning.md is the manual, and gives the syntax of the strings,
 * which is the command's. So a message names a field by the command's option for it.
 *
 *     const pgpu_search_options options =
 *         PGPU_SEARCH_OPTIONS(.parameters = PGPU_LIST("BLOCK=32..1024:*2"), .job = &job);
 *     PGPU_SCOPED(pgpu_search, search);
 *     PGPU_CHECK(pgpu_search_create(&options, &search));
 *     PGPU_CHECK(pgpu_search_run(search));
 */
#ifndef POLYGPU_TUNE_H
#define POLYGPU_TUNE_H

#include <polygpu/polygpu.h>

PGPU_BEGIN

typedef struct pgpu_search pgpu_search;
typedef struct pgpu_results pgpu_results;

/* What became of a configuration. These are the kinds of `invalidity` in T4 results. */
typedef enum pgpu_verdict {
    PGPU_VERDICT_CORRECT = 0,
    PGPU_VERDICT_COMPILE = 1,     /* it did not compile */
    PGPU_VERDICT_CONSTRAINTS = 2, /* it exceeded a limit, or made an expression fail */
    PGPU_VERDICT_CORRECTNESS = 3, /* it gave a wrong answer */
    PGPU_VERDICT_RUNTIME = 4,     /* it failed to run, or crashed */
    PGPU_VERDICT_TIMEOUT = 5
} pgpu_verdict;

/* One configuration, and what it scored. The library allocates this struct, and later versions may
 * append fields. */
typedef struct pgpu_trial {
    const char *const *defines; /* "NAME=VALUE", as pgpu_compile_options takes them */
    const char *label;          /* the parameters that vary: "BX=16 BY=4" */
    uint64_t index; /* in results, its place in the order of evaluation, from 0; otherwise 0 */
    /* Between ask and tell, the caller or pgpu_search_measure sets the next three. */
    pgpu_verdict verdict;
    double value;        /* of the objective, and lower is better; NaN until it is set */
    const char *message; /* why it failed, or "" */
    const char *unit;    /* of the objective, set by the library: "ms", "simulated ms", "J" or "" */
    double milliseconds; /* the job's median time, or 0 */
    double joules;       /* the job's energy in one run, or 0 if the sensors were not read */
    const char *log;     /* the compiler's output, for a job in this process; or "" */
} pgpu_trial;

/* An array in memory, which a job's arguments name as they would a NumPy file: "in:NAME". */
typedef struct pgpu_input {
    const char *name;
    const pgpu_array *array; /* dense, and on the host */
} pgpu_input;

/* Flags for pgpu_job.flags. */
enum {
    /* Compile and run in the calling process, one configuration at a time, and not in workers. A
     * kernel that crashes then takes the process with it, and a timeout or a lost device ends the
     * search. */
    PGPU_JOB_IN_PROCESS = 1,
    PGPU_JOB_RESTORE_FROM_HOST = 2 /* time as with pgpu_benchmark_options.restore */
};

/* As a tolerance, allows no difference, because 0 selects the default. */
#define PGPU_NO_TOLERANCE (-1.0)

/* One kernel with its arguments, described so that a worker process can compile, run, check and
 * time any configuration of it. Each list of strings ends with NULL, or is NULL. */
typedef struct pgpu_job {
    uint32_t struct_size;
    uint32_t flags;            /* PGPU_JOB_* flags */
    const char *device;        /* as for pgpu_device_open */
    const pgpu_driver *driver; /* a mock's, which must outlive the search; implies IN_PROCESS */
    /* The source, whose first kernel is the one that runs. A path with no language may be a bundle
     * or compiled code. In a compiler's option, {EXPRESSION} stands for its value. */
    const pgpu_compile_options *compile;
    pgpu_geometry geometry;
    const char *const *arguments; /* "rand:f32:NxN", "expect:c.npy", "i32:N" */
    const char *const *constants; /* "NAME=FILE.npy" */
    const char *const *textures;  /* "NAME=FILE.npy,filter=linear" */
    const pgpu_input *inputs;
    size_t input_count;
    /* What gives the right answers: any of "NAME=VALUE", "KERNEL" and "FILE:KERNEL". */
    const char *const *reference;
    double rtol, atol; /* the type's own by default, or PGPU_NO_TOLERANCE */
    /* Judges a configuration after its first run, on the thread that runs the search. `arrays` has
     * one host array for each argument, valid during the call; a scalar's is zeroed. Returns NULL
     * if they are right, or else what is wrong. If it cannot tell, returning "" ends the search
     * with no result for this configuration. */
    const char *(*check)(void *user, const pgpu_trial *trial, const pgpu_array *arrays,
                         size_t count);
    void *user;                              /* passed to `check` */
    const pgpu_benchmark_options *benchmark; /* with no stream, list or observers; or NULL */
    const char *flops, *bytes;               /* expressions for the work in one run, or NULL */
    uint64_t compilers;                      /* at once; one for each processor by default */
    double compile_timeout_seconds;          /* 600 by default; may be infinite */
} pgpu_job;
#define PGPU_JOB(...) PGPU_SIZED(pgpu_job, __VA_ARGS__)

typedef enum pgpu_strategy {
    /* Learns from the results which configuration to try next. With a job, it takes few samples of
     * one that is clearly slower, and pgpu_search_run ends by timing the leaders again. */
    PGPU_STRATEGY_DEFAULT = 0,
    PGPU_STRATEGY_IN_ORDER = 1,
    PGPU_STRATEGY_RANDOM = 2
} pgpu_strategy;

/* How far a search has got. Later versions may append fields. */
typedef struct pgpu_progress {
    const pgpu_trial *trial; /* the one that has just ended, or NULL */
    uint64_t done;           /* counting results that were in the file already */
    uint64_t total;          /* what `done` will reach; 0 if that is not known */
    double best;             /* the lowest value so far; NaN if there is none */
} pgpu_progress;

/* Flags for pgpu_search_options.flags. */
enum {
    /* `results` is a folder, in which the file is named after the kernel, and a hash of the problem
     * and the seed. The results' metadata has its path as `file`. */
    PGPU_SEARCH_NAME_RESULTS = 1
};

/* Each list of strings ends with NULL, or is NULL. */
typedef struct pgpu_search_options {
    uint32_t struct_size;
    uint32_t flags;                /* PGPU_SEARCH_* flags */
    const char *const *parameters; /* "BX=16,32..256:32", "TILE:=BX*4" */
    const char *const *conditions; /* "BX*BY <= 1024" */
    const char *problem;           /* sizes for the expressions, as in "M=4096,N=64"; or NULL */
    const pgpu_job *job;           /* NULL if the caller measures the trials */
    /* A T1 file, which gives the space, the job and the budget. The other options add to it or
     * replace its own. */
    const char *t1_file;
    /* With no job, this tells the problem and the device from others in a results file. */
    const char *name;
    const char *objective; /* "time" by default, "energy", or a name for the caller's own values */
    const char *results;   /* a file that gets each result at once, and that the search resumes */
    const char *replay;    /* T4 results, which pgpu_search_measure reads in place of the job */
    /* The budget. With neither, the default strategy makes 200 evaluations, and the others all. */
    uint64_t evaluations;
    double seconds;
    uint64_t seed;
    uint32_t shard, shard_count; /* this search's part of the space, counted from 0 */
    pgpu_strategy strategy;
    uint32_t reserved;
    /* A further condition. The callbacks run on the thread of the call that needs them, and may not
     * use the search. Either may be NULL. */
    bool (*accepts)(void *user, const char *const *defines);
    /* Called with each result, and about five times a second while the search waits for a worker or
     * looks for a valid configuration. Returning false ends the search, with no failure. */
    bool (*progress)(void *user, const pgpu_progress *progress);
    void *user;
} pgpu_search_options;
#define PGPU_SEARCH_OPTIONS(...) PGPU_SIZED(pgpu_search_options, __VA_ARGS__)

/* Creates a search. Reads the job's files, opens its device, and reads any earlier results. Blocks
 * until done, and keeps no pointer into `options` but the callbacks and their `user`.
 *
 * Fails with PGPU_BAD_ARGUMENT for a malformed string, with PGPU_NOT_FOUND if no configuration
 * meets the conditions, and as pgpu_device_open does. Fails with PGPU_FILE_ERROR for a file that
 * cannot be used, as when `results` is of another source, device or problem; that file is left as
 * it was. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_search_create(const pgpu_search_options *options,
                                                      pgpu_search **search);

/* Releases a search, with its workers and any trials that were not told. */
PGPU_API void pgpu_search_release(pgpu_search *search);

/* Asks, measures and tells until the search ends, with compiles running ahead of the device. Needs
 * a job or a replay. A configuration that fails is a result; the call fails only if the search
 * cannot go on, and the results so far are kept. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_search_run(pgpu_search *search);

/* Gives the next configuration to try, or NULL once the budget or the space is used up. Several may
 * be out at once. With `wanted`, the caller's own strategy chooses: a "NAME=VALUE" for each
 * parameter that varies. That fails with PGPU_BAD_ARGUMENT if it is outside the space, and with
 * PGPU_NOT_FOUND if it breaks a condition, is another shard's, or has been given before. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_search_ask(pgpu_search *search, const char *const *wanted,
                                                   pgpu_trial **trial);

/* Compiles, runs, checks and times the job in the trial's configuration, and fills in the trial.
 * Blocks until done, and fails as pgpu_search_run does. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_search_measure(pgpu_search *search, pgpu_trial *trial);

/* Records a trial, and releases it. Fails with PGPU_BAD_ARGUMENT, and keeps the trial, if a correct
 * one has no finite value. Fails with PGPU_FILE_ERROR if the results file cannot be written. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_search_tell(pgpu_search *search, pgpu_trial *trial);

/* Gives the results so far. The caller releases them, and they do not need the search. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_search_results(pgpu_search *search, pgpu_results **results);

/* Reads T4 results of any tuner, which may be gzipped, of up to 1 GiB. Fails with PGPU_FILE_ERROR
 * if the file cannot be read or is not that. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_results_open(const char *path, pgpu_results **results);

/* Releases results, with their trials and their text. */
PGPU_API void pgpu_results_release(pgpu_results *results);

/* Gives new results that have the configurations of both, such as two shards. Fails with
 * PGPU_BAD_ARGUMENT unless both are known to be of one source, device and problem. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_results_merge(const pgpu_results *first,
                                                      const pgpu_results *second,
                                                      pgpu_results **merged);

/* Returns the trial at a rank: the best at 0, and the failed ones last. Returns NULL past the last,
 * or for NULL results. The trial is valid as long as the results are. */
PGPU_API const pgpu_trial *pgpu_results_get(const pgpu_results *results, size_t rank);

/* Returns the results as a T4 document, in the order of evaluation, valid as long as they are.
 * Returns "" for NULL results. */
PGPU_API const char *pgpu_results_json(const pgpu_results *results);

/* Creates a bundle as pgpu_bundle_create does, and adds the winner of each of the `count` results
 * as a variant, for pgpu_bundle_choose. A kernel's default is its winner in the first of its
 * results, with the defines of `options` in place of the parameters that they name, and with its
 * compiler options in place of all but the search's -D and -I. If `options` names no kernels, the
 * results' are taken. The constants that a search set join its `constants`, without their values.
 *
 * Fails with PGPU_FILE_ERROR for results that are of another source or kernel, that no job of this
 * library measured, or that have no valid configuration. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_results_bundle(pgpu_results *const *results, size_t count,
                                                       const char *const *targets,
                                                       const pgpu_driver *driver,
                                                       const pgpu_compile_options *options,
                                                       pgpu_bundle **bundle);

#ifdef PGPU_SCOPED
PGPU_DEFINE_SCOPED_(pgpu_search)
PGPU_DEFINE_SCOPED_(pgpu_results)
#endif

PGPU_END

#endif
