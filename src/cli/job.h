/* One kernel with its arguments, shared by the run and bench commands. A job runs one configuration
 * after another. It keeps its device, and keeps its arrays until their shapes change. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "operand.h"
#include "sources.h"

/* How far a configuration got. */
enum stage {
    STAGE_EXPRESSIONS,
    STAGE_INPUT, /* a failure at this stage ends the whole command */
    STAGE_COMPILE,
    STAGE_RUN,
    STAGE_CHECK,
    STAGE_OUTPUT
};

struct job {
    const struct options *options;
    const struct sources *sources;
    npy_reader *read;
    struct operand *operands; /* NULL until they are loaded */
    struct named *named;
    size_t named_count;
    pgpu_launch_options geometry;
    double flops, bytes;
    pgpu_device *device;
    pgpu_kernel *kernel;
    pgpu_argument_list *list;
    pgpu_launch *launch;
    enum stage stage;
    double compile_ms;
};

/* Checks what can be checked of the command line with no file, no device and no values of defines.
 * `*writes` tells whether an argument names a file to write. */
outcome job_check_usage(const struct options *options, struct scope scope, bool *writes);
/* sources_read, which also refuses a define that compiled code leaves with no use. */
outcome job_read_sources(const struct options *options, struct scope scope,
                         struct sources *sources);
/* Refuses, before any work, an output that cannot be written or that would overwrite a source, a
 * reference or another output. */
outcome job_check_outputs(const struct options *options, const struct sources *sources,
                          struct scope scope);
/* Whether any output is compared. */
bool job_verifies(const struct job *job);
/* Reads the inputs, compiles, runs the kernel once, and compares and writes its outputs. With
 * `verbose`, also prints a line for each. Start from a job with only its first three fields set,
 * and whatever the outcome, end with job_finish. */
outcome job_run(struct job *job, struct scope scope, bool verbose);
/* Releases the job and returns `result`; after a timeout, ends the process with it. */
outcome job_finish(struct job *job, outcome result);
/* Undoes what a run wrote to the arguments. */
outcome job_restore(const struct job *job);

#endif
