/* One compile of CUDA or HIP source, by the run-time compiler or by a full one. backend_spirv's
 * clang is a full one too. */
#ifndef BACKEND_CUHIP_JOB_H
#define BACKEND_CUHIP_JOB_H

#include "backend_cuhip/cuhip.h"
#include "base/scratch.h"

struct job {
    const struct target *target;
    const struct table *compiler;
    const struct compile_request *request;
    size_t own_folder_count; /* the request's folders after these are the toolkit's */
    const char *file_name;   /* of the source, for the run-time compiler */
    struct strings options;  /* the vendor's, to which the request's are added */
    void (*pre_include)(struct strings *options, const char *header);
    const char *name_marker; /* a diagnostic that contains this is about a name expression */
    /* Whether a cast that picks an overload must be made in a constant ahead of the name. */
    bool casts_early;
    struct text appendix; /* what follows the source */
    /* The name expressions: each kernel and its probe, and then a probe for each constant. */
    struct strings expressions;
    struct strings lowered; /* the symbol for each expression, from the compiler */
};

/* job.c */

/* A simulator's compiler takes whole files itself. */
static inline bool job_needs_full_compiler(const struct job *job)
{
    return job->request->mode == MODE_WHOLE && !job->target->connection->compiler;
}

/* Fills in the artifact's log, code, lowered names and parameters, and frees the job's lists. */
pgpu_status job_compile(struct job *job, pgpu_artifact *artifact);
void job_clear(struct job *job);
/* Lists the headers in memory that the compiler gets, with no fallbacks if it `has_cuda_headers`.
 * The caller frees the list; NULL if memory runs out. */
pgpu_header *job_list_headers(const struct job *job, bool has_cuda_headers, size_t *count);
/* Fails with PGPU_NOT_FOUND if a wrong kernel or constant name caused the log's first error. */
pgpu_status job_check_names(const struct job *job, const char *log);
/* Fails with PGPU_UNSUPPORTED, listing the targets that there are. */
pgpu_status job_refuse_target(const char *compiler_name, const char *target,
                              const struct strings *known);

/* probe.c */

/* Fills in the job's expressions, and adds what they need to its appendix. */
pgpu_status probes_write(const pgpu_artifact *artifact, struct job *job);
/* Reads the lowered names into the artifact's kernels and constants. A probe's name in an unknown
 * form leaves the kernel's arguments unchecked. */
pgpu_status probes_read(const struct strings *lowered, pgpu_artifact *artifact);

/* rtc.c */

pgpu_status rtc_compile(struct job *job, pgpu_artifact *artifact);

/* full.c and full_search.c */

/* A full compiler takes no name expressions, so each becomes a pointer with this name and its
 * index, which both instantiates a template and leads to its symbol. */
#define POINTER_PREFIX "pgpu_lowered_"

/* A compile by another process, all of whose files are in a scratch folder. */
struct full_job {
    struct job *job;
    const struct full_compiler *compiler;
    const char *program;
    struct scratch scratch;
    struct text source, output, files_read; /* paths; the last is a makefile's rule */
    struct strings preprocessor_options;    /* as GCC spells them, each in one word */
    struct text ptx; /* if the compiler keeps it, the pointers to kernels are read from this */
    struct text *log;
};

struct full_compiler {
    const char *title;
    const char *setting; /* the environment variable that names the program */
    /* Shell patterns, best first. One starts with "../" to be relative to the run-time compiler's
     * folder, with "$NAME/" for a variable's value, or with no folder to be sought in PATH. */
    const char *const *places;
    const char *const *settings; /* environment variables that change its output */
    /* What its log says if it is installed but cannot work, which counts as being absent. */
    const char *const *signs_of_absence;
    const char *source_name;
    bool has_cuda_headers; /* so it needs none of the supplied fallbacks */
    bool lowers_names;     /* `run` fills in the job's lowered names */
    /* Changes the list of the headers' names and texts. May be NULL. */
    void (*complete_headers)(struct strings *files);
    /* Makes the output and the list of files read. */
    pgpu_status (*run)(struct full_job *job);
};

/* Appends the program's path, or fails with PGPU_NO_DRIVER and a remedy. */
pgpu_status full_find(const struct connection *connection, struct text *program);
/* Adds the programs at one of a full_compiler's places. `library` is the run-time compiler, or "".
 */
void full_match_place(const char *place, const char *library, struct strings *found);
pgpu_status full_compile(struct job *job, const struct full_compiler *compiler, const char *program,
                         pgpu_artifact *artifact);
/* Runs the program that is the first of `words`. Adds its output to the log, and frees `words`. */
pgpu_status full_run_words(struct full_job *full, struct strings *words);
/* Runs the program with the job's options, the user's options and then `words`. Adds its output to
 * the log, and frees `words`. */
pgpu_status full_run(struct full_job *full, struct strings *words);
/* Appends what the last run made. */
pgpu_status full_read_output(const struct full_job *full, struct text *output);
/* The same for text, whose lines then end with LF alone. */
pgpu_status full_read_text(const struct full_job *full, struct text *output);
/* Writes a file, whose path is appended, in the scratch folder. */
pgpu_status full_write(const struct full_job *full, const char *name, const struct text *contents,
                       struct text *path);

#endif
