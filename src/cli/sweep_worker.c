/* The process that compiles or runs configurations for a sweep. It is this command again, with the
 * sweep's own arguments. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/worker.h"
#include "trial.h"

static outcome open_once(struct job *job)
{
    return job->device ? DONE : program_open_device(job->options, job->sources, &job->device);
}

static outcome compile(struct job *job, struct scope scope, const char *target, json_t **body)
{
    pgpu_compile_options options = job->sources->options;
    pgpu_artifact *artifact = NULL;
    pgpu_program *program = NULL;
    options.defines = scope.defines;
    if (job->sources->compiled.size > 0) {
        *body = json_real(0);
        return DONE;
    }
    CHECK(*target ? DONE : open_once(job));
    const double start = os_seconds();
    const pgpu_status status = *target ? pgpu_compile_offline(target, NULL, &options, &artifact)
                                       : pgpu_compile(job->device, &options, &program);
    /* Reports only errors in the source and exceeded limits. Any other failure may be local to this
     * worker, and is left for the worker that runs kernels to find. */
    if (status == PGPU_COMPILE_FAILED || status == PGPU_RESOURCE_LIMIT)
        *body = trial_failure(scope, trial_invalidity(STAGE_COMPILE), pgpu_last_error()->message);
    else
        *body = json_real((os_seconds() - start) * 1e3);
    pgpu_artifact_release(artifact);
    pgpu_program_release(program);
    return DONE;
}

static struct answer serve(struct job *job, struct scope scope, uint64_t task, const char *target,
                           json_t **body)
{
    if (task == TASK_COMPILE)
        return (struct answer){.outcome = compile(job, scope, target, body)};
    const outcome opened = open_once(job);
    if (opened != DONE || task == TASK_OPEN) {
        *body = opened == DONE ? trial_metadata(job) : NULL;
        return (struct answer){.outcome = opened,
                               .compiles_offline =
                                   opened == DONE &&
                                   pgpu_device_get_info(job->device)->compiles_offline};
    }
    const outcome ran = trial_run(job, scope, body);
    if (!*body || (ran == MISUSED && job->stage != STAGE_EXPRESSIONS) ||
        (job->stage == STAGE_COMPILE && pgpu_last_error()->status == PGPU_FILE_ERROR))
        return (struct answer){.outcome = ran, .must_restart = true};
    return (struct answer){.must_restart = result_may_have_done_harm(*body)};
}

outcome command_sweep_worker(const struct options *options)
{
    struct sources sources = {0};
    struct job job = {.options = options, .sources = &sources, .read = arrays_ask};
    struct space space;
    struct request request;
    struct text target = {0};
    /* The sweep's own process decides what a signal does, and what is shown. */
    signal(SIGINT, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    keep_complaints_quiet();
    outcome result = space_create(options, true, &space);
    if (result == DONE && !sources_receive(options, WORKER_CHANNEL, &sources))
        result = FAILED;
    sources.options.flags |= PGPU_COMPILE_CACHE;
    while (result == DONE && message_receive(WORKER_CHANNEL, &request, sizeof request, &target)) {
        json_t *body = NULL;
        const struct answer answer = serve(&job, space_select(&space, request.number), request.task,
                                           text_string(&target), &body);
        char *text = must(answer.outcome == DONE ? json_dumps(body, JSON_ENCODE_ANY)
                                                 : strdup(last_complaint()));
        fflush(stdout);
        if (!message_send(WORKER_CHANNEL, &answer, sizeof answer,
                          &(struct text){.data = text, .size = strlen(text)}))
            result = FAILED;
        free(text);
        json_decref(body);
    }
    text_free(&target);
    space_free(&space);
    sources_free(&sources);
    return job_finish(&job, result);
}
