/* One kernel with its arguments, as the run and bench commands share it. A job takes one
 * configuration after another, and keeps its device, and its arrays while their sizes stay. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "operand.h"
#include "sources.h"

/* How far a configuration got. */
enum stage {
    STAGE_EXPRESSIONS,
    STAGE_INPUT, /* a failure here is the whole command's */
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
    pgpu_program *program;
    pgpu_kernel *kernel;
    pgpu_argument_list *list;
    pgpu_launch *launch;
    enum stage stage;
    double compile_ms;
};

/* Reads the command line as far as that needs no file, no device and no values. `*writes` tells
 * whether an argument names a file to write. */
outcome job_check_usage(const struct options *options, struct scope scope, bool *writes);
/* Refuses, before any work, outputs that would be lost or would overwrite what should stay. */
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

#endif
