/* The process that compiles or runs configurations for a search. */
#include <stdio.h>
#include <stdlib.h>

#include "base/wire.h"
#include "base/worker.h"
#include "tune/worker/messages.h"

static pgpu_status fail_for_channel(void)
{
    return FAIL(PGPU_OUT_OF_MEMORY, "the search's worker is out of memory");
}

static pgpu_status ask_for_array(void *unused, const char *path, bool is_raw, struct npy_array *npy)
{
    const struct answer question = {.kind = is_raw ? ANSWER_WANTS_RAW_ARRAY : ANSWER_WANTS_ARRAY};
    struct text contents = {0};
    (void)unused;
    const bool received =
        message_send(WORKER_CHANNEL, &question, sizeof question,
                     &(struct text){.data = (char *)path, .size = strlen(path)}) &&
        message_receive(WORKER_CHANNEL, npy, sizeof *npy, &contents);
    npy->array.host = contents.data;
    return received ? PGPU_OK : fail_for_channel();
}

static pgpu_status ask_for_check(void *unused, const pgpu_array *arrays, size_t count)
{
    const struct answer question = {.kind = ANSWER_WANTS_CHECK};
    struct text fault = {0};
    bool is_right = false;
    (void)unused;
    bool is_sent =
        message_send(WORKER_CHANNEL, &question, sizeof question,
                     &(struct text){.data = (char *)arrays, .size = count * sizeof *arrays});
    for (size_t i = 0; is_sent && i < count; i++) {
        uint64_t size = 0;
        is_sent = (!arrays[i].host || pgpu_array_size(&arrays[i], &size) == PGPU_OK) &&
                  message_send(WORKER_CHANNEL, NULL, 0,
                               &(struct text){.data = arrays[i].host, .size = size});
    }
    const pgpu_status status =
        !is_sent || !message_receive(WORKER_CHANNEL, &is_right, sizeof is_right, &fault)
            ? fail_for_channel()
        : is_right ? PGPU_OK
                   : FAIL(PGPU_BAD_ARGUMENT, "%s", text_string(&fault));
    text_free(&fault);
    return status;
}

/* Reports only errors in the source and exceeded limits. Any other failure may be local to this
 * worker, and is left for the worker that runs kernels to find. */
static pgpu_status compile(struct job *job, const char *const *names, const char *target,
                           json_t **body)
{
    const struct plan *plan = job->plan;
    pgpu_compile_options options = plan->sources.options;
    struct strings expanded = {0};
    PGPU_SCOPED(pgpu_artifact, artifact);
    PGPU_SCOPED(pgpu_program, program);
    TRY(*target ? PGPU_OK : job_open(job));
    const double start = os_seconds();
    pgpu_status status =
        program_expand_options(options.options, &(struct scope){.defines = names}, &expanded, NULL);
    options.defines = names + plan->problem_count;
    options.options = strings_list(&expanded);
    if (status == PGPU_OK)
        status = *target ? pgpu_compile_offline(target, NULL, &options, &artifact)
                         : pgpu_compile(job->device, &options, &program);
    const double milliseconds = (os_seconds() - start) * 1e3;
    strings_free(&expanded);
    *body = status == PGPU_COMPILE_FAILED || status == PGPU_RESOURCE_LIMIT
                ? t4_from_verdict(trial_verdict(STAGE_COMPILE, status), pgpu_last_error()->message)
                : json_real(milliseconds);
    t4_add_compile_time(*body, milliseconds);
    return PGPU_OK;
}

static pgpu_status preload(struct job *job, const char *const *names, json_t **body)
{
    (void)job_preload(job, names);
    *body = json_null();
    return PGPU_OK;
}

static void take_list(struct wire_reader *reader, struct strings *list)
{
    for (size_t count = wire_take_count(reader); count > 0; count--)
        strings_add(list, "%s", wire_take_bytes(reader, NULL));
}

static pgpu_status serve(struct job *job, const struct request *request, const struct text *bytes,
                         json_t **body)
{
    struct wire_reader reader = {bytes->data, bytes->data + bytes->size, false};
    struct strings names = {0};
    struct strings reference_names = {0};
    struct text log = {0};
    const char *target = wire_take_bytes(&reader, NULL);
    take_list(&reader, &names);
    take_list(&reader, &reference_names);
    const struct assignment assignment = {strings_list(&names), strings_list(&reference_names),
                                          request->effort, ask_for_check, NULL};
    const pgpu_status status =
        names.failed || reference_names.failed ? FAIL_HOST_MEMORY()
        : request->task == TASK_OPEN           ? trial_describe_device(job, body)
        : request->task == TASK_PRELOAD        ? preload(job, assignment.names, body)
        : request->task == TASK_COMPILE        ? compile(job, assignment.names, target, body)
                                               : trial_run(job, &assignment, &log, body);
    strings_free(&names);
    strings_free(&reference_names);
    text_free(&log);
    return status;
}

static bool send_answer(pgpu_status status, json_t *body)
{
    char *json = status == PGPU_OK ? json_dumps(body, JSON_ENCODE_ANY) : NULL;
    status = status == PGPU_OK && !json ? FAIL_HOST_MEMORY() : status;
    const char *text = json ? json : pgpu_last_error()->message;
    fflush(stdout);
    const bool is_sent =
        message_send(WORKER_CHANNEL, &(struct answer){ANSWER_FINAL, status}, sizeof(struct answer),
                     &(struct text){.data = (char *)text, .size = strlen(text)});
    free(json);
    json_decref(body);
    return is_sent;
}

/* Workers are killed, and their compilers' temporary files must go with them. They pass compiled
 * code through the cache, so the scratch folder stands in for one that is not usable. */
static pgpu_status settle_in(const struct greeting *greeting, struct plan *plan)
{
    if (strcmp(greeting->version, POLYGPU_VERSION) != 0)
        return FAIL(PGPU_UNSUPPORTED, "the tuner is of polygpu %.31s, but its worker is of %s",
                    greeting->version, POLYGPU_VERSION);
    TRY(plan_receive(plan));
    if (*greeting->scratch)
        os_setenv("TMPDIR", greeting->scratch);
    if (*greeting->scratch && !greeting->has_cache) {
        os_setenv("POLYGPU_CACHE_DIR", greeting->scratch);
        os_setenv("POLYGPU_CACHE_LIMIT", NULL);
    }
    plan->sources.options.flags &= ~(uint32_t)PGPU_COMPILE_NO_CACHE;
    plan->sources.options.flags |= PGPU_COMPILE_CACHE;
    plan->reference.options.flags = plan->sources.options.flags;
    return PGPU_OK;
}

/* Ends the worker with its search, even in the middle of a kernel or a compile. */
static void *watch_search(void *unused)
{
    (void)unused;
    os_channel_await_end(WORKER_CHANNEL);
    os_exit_at_once(EXIT_FAILURE);
}

int main(void)
{
    static struct greeting greeting;
    static struct plan plan;
    static struct job job = {.plan = &plan, .reader = {ask_for_array, NULL}};
    struct request request;
    struct text bytes = {0};
    os_thread watcher;
    os_worker_start();
    if (!message_receive(WORKER_CHANNEL, &greeting, sizeof greeting, &plan.bytes)) {
        fputs(TUNE_WORKER_NAME " is started by polygpu's tuner, and not by hand\n", stderr);
        return EXIT_FAILURE;
    }
    const pgpu_status settled = settle_in(&greeting, &plan);
    os_thread_start(watch_search, NULL, &watcher);
    while (message_receive(WORKER_CHANNEL, &request, sizeof request, &bytes)) {
        json_t *body = NULL;
        const pgpu_status status =
            settled == PGPU_OK ? serve(&job, &request, &bytes, &body) : settled;
        if (!send_answer(status, body))
            break;
    }
    os_exit_at_once(EXIT_FAILURE);
}
