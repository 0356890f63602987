/* One kernel with its arguments, as the run and bench commands share it. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "operand.h"

/* How far a job got. */
enum stage {
    STAGE_INPUT,
    STAGE_COMPILE,
    STAGE_RUN,
    STAGE_CHECK,
    STAGE_OUTPUT
};

struct job {
    const struct options *options;
    struct operand *operands;
    size_t operand_count;
    struct named *named;
    size_t named_count;
    pgpu_device *device;
    pgpu_program *program;
    pgpu_kernel *kernel;
    pgpu_argument_list *list;
    pgpu_launch *launch;
    enum stage stage;
    double compile_ms;
};

/* Reads the inputs, compiles, runs the kernel once, and compares and writes its outputs. With
 * `verbose`, also prints a line for each. Whatever the outcome, end with job_finish. */
outcome job_run(struct job *job, const struct options *options, bool verbose);
/* Releases the job and returns `result`; after a timeout, ends the process with it. */
outcome job_finish(struct job *job, outcome result);

#endif
