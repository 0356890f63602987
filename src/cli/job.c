#include "job.h"

#include <stdlib.h>
#include <time.h>

static outcome read_inputs(struct job *job)
{
    const struct options *options = job->options;
    const struct words *constants = &options->constants;
    job->operand_count = options->positional.count - 2;
    job->named_count = constants->count + options->textures.count;
    job->operands = must(calloc(job->operand_count + 1, sizeof *job->operands));
    job->named = must(calloc(job->named_count + 1, sizeof *job->named));
    for (size_t i = 0; i < job->operand_count; i++)
        CHECK(operand_parse(options->positional.items[i + 2], &job->operands[i]));
    for (size_t i = 0; i < job->named_count; i++) {
        bool is_texture = i >= constants->count;
        CHECK(named_parse(is_texture ? options->textures.items[i - constants->count]
                                     : constants->items[i],
                          is_texture, &job->named[i]));
    }

    for (size_t i = 0; i < job->operand_count; i++)
        CHECK(operand_load(&job->operands[i], options->seed ^ (uint64_t)i << 48));
    for (size_t i = 0; i < job->named_count; i++)
        CHECK(npy_read(job->named[i].path, &job->named[i].data));
    return DONE;
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static outcome compile(struct job *job)
{
    const char *kernels[2];
    const pgpu_compile_options options = compile_options(job->options, kernels);
    double start = milliseconds();
    outcome result = from_user(pgpu_compile(job->device, &options, &job->program));
    job->compile_ms = milliseconds() - start;
    CHECK(result);
    print_log(pgpu_program_log(job->program));
    return library(pgpu_program_get_kernel(job->program, NULL, &job->kernel));
}

static outcome run_once(struct job *job)
{
    for (size_t i = 0; i < job->named_count; i++)
        CHECK(named_copy(&job->named[i], job->program));
    pgpu_argument *arguments = must(calloc(job->operand_count + 1, sizeof *arguments));
    for (size_t i = 0; i < job->operand_count; i++)
        arguments[i] = job->operands[i].argument;
    pgpu_status status =
        pgpu_ready_argument_list(job->device, arguments, job->operand_count, &job->list);
    free(arguments);
    CHECK(library(status));
    CHECK(library(pgpu_launch_create(job->kernel, job->list, &job->options->launch, &job->launch)));
    CHECK(library(pgpu_launch_run(job->launch, NULL)));
    CHECK(library(pgpu_device_wait(job->device, job->options->timeout)));
    return library(pgpu_argument_list_download(job->list, NULL));
}

static outcome compare_outputs(const struct job *job, bool verbose)
{
    outcome result = DONE;
    for (size_t i = 0; i < job->operand_count; i++) {
        const struct operand *operand = &job->operands[i];
        if (!operand->reference)
            continue;
        if (tensor_compare(&operand->data, &operand->expected, operand->reference,
                           job->options->rtol, job->options->atol) != DONE)
            result = FAILED;
        else if (verbose)
            printf("argument %zu matches %s\n", i, operand->reference);
    }
    return result;
}

static outcome write_outputs(const struct job *job, bool verbose)
{
    outcome result = DONE;
    for (size_t i = 0; i < job->operand_count; i++) {
        const struct operand *operand = &job->operands[i];
        if (operand->output && npy_write(operand->output, &operand->data) != DONE)
            result = FAILED;
        if (verbose && operand->argument.kind == PGPU_ARGUMENT_OUT && !operand->output &&
            !operand->reference) {
            printf("argument %zu: ", i);
            tensor_summarise(&operand->data);
        }
    }
    return result;
}

outcome job_run(struct job *job, const struct options *options, bool verbose)
{
    *job = (struct job){.options = options};
    CHECK(read_inputs(job));
    CHECK(open_device(options, &job->device));
    job->stage = STAGE_COMPILE;
    CHECK(compile(job));
    job->stage = STAGE_RUN;
    CHECK(run_once(job));
    /* Outputs are written even after a mismatch, since they help to find its cause. */
    outcome compared = compare_outputs(job, verbose);
    outcome written = write_outputs(job, verbose);
    job->stage = compared == DONE ? STAGE_OUTPUT : STAGE_CHECK;
    return compared == DONE ? written : compared;
}

outcome job_finish(struct job *job, outcome result)
{
    /* The kernel is still running, and releasing anything would wait for it. */
    if (pgpu_last_error()->status == PGPU_TIMEOUT) {
        fflush(NULL);
        _Exit(FAILED);
    }
    pgpu_launch_release(job->launch);
    pgpu_argument_list_release(job->list);
    pgpu_kernel_release(job->kernel);
    pgpu_program_release(job->program);
    pgpu_device_release(job->device);
    for (size_t i = 0; i < job->operand_count; i++)
        operand_free(&job->operands[i]);
    for (size_t i = 0; i < job->named_count; i++)
        named_free(&job->named[i]);
    free(job->operands);
    free(job->named);
    return result;
}

outcome command_run(const struct options *options)
{
    struct job job;
    return job_finish(&job, job_run(&job, options, true));
}
