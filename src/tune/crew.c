/* The worker processes of a search. Several compile into the cache, and one runs what they have
 * compiled. They are processes because NVRTC gains little from threads, and a kernel that crashes
 * or hangs takes its process with it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/scratch.h"
#include "base/wire.h"
#include "tune/search.h"
#include "tune/worker/messages.h"

enum {
    MAX_COMPILERS = 256,
    BACKLOG = 2 * MAX_COMPILERS /* compiled or being compiled, and not yet run */
};

struct slot {
    struct worker worker;
    bool busy;
    enum task task;
    struct trial *trial;
    double since;
    size_t runs; /* kernels that this worker has run, counting the current one */
};

struct crew {
    pgpu_search *search;
    struct text program;
    struct scratch scratch;
    bool has_cache;
    json_t *device;
    struct slot slots[1 + MAX_COMPILERS]; /* slot 0 runs kernels; the others compile */
    size_t slot_count, compiling;
    struct trial *ready[BACKLOG];
    size_t ready_first, ready_count;
    double compiling_began, compiling_ended;
};

static bool device_is(const struct crew *crew, const char *key)
{
    return json_is_true(json_object_get(crew->device, key));
}

static pgpu_status start_worker(const struct crew *crew, struct slot *slot)
{
    struct greeting greeting = {POLYGPU_VERSION, "", crew->has_cache};
    const int error =
        worker_start(PGPU_LIST(crew->program.data), -1, OS_PROCESS_SELF, &slot->worker);
    if (error)
        return FAIL(PGPU_FILE_ERROR, "cannot start %s: %s", crew->program.data, strerror(error));
    slot->runs = 0;
    snprintf(greeting.scratch, sizeof greeting.scratch, "%s", text_string(&crew->scratch.path));
    /* A failed send means that the worker has died, which shows when its answer is read. */
    message_send(slot->worker.channel, &greeting, sizeof greeting, &crew->search->plan.bytes);
    return PGPU_OK;
}

static pgpu_status assign(struct crew *crew, struct slot *slot, enum task task, struct trial *trial)
{
    struct request request;
    struct text body = {0};
    TRY(slot->worker.process ? PGPU_OK : start_worker(crew, slot));
    memset(&request, 0, sizeof request);
    request.task = task;
    if (trial)
        request.effort = search_effort(crew->search, trial);
    /* CUDA and HIP compile with no device, whose context would take longer than a compile. */
    wire_put_string(&body, device_is(crew, "compiles_offline")
                               ? json_get_text(crew->device, "architecture")
                               : "");
    wire_put_list(&body, trial ? strings_list(&trial->configuration.names) : NULL);
    wire_put_list(&body, trial ? strings_list(&trial->reference_names) : NULL);
    const bool is_whole = !body.failed;
    message_send(slot->worker.channel, &request, sizeof request, &body);
    text_free(&body);
    slot->runs += task == TASK_RUN;
    slot->busy = true;
    slot->task = task;
    slot->trial = trial;
    slot->since = os_seconds();
    crew->compiling += task == TASK_COMPILE;
    return is_whole ? PGPU_OK : FAIL_HOST_MEMORY();
}

static pgpu_status find_program(struct text *program)
{
    struct text library = {0};
    struct text folder = {0};
    os_library_own_path(&library);
    os_path_folder(text_string(&library), &folder);
    /* The worker's folder relative to the library: in a build tree, and when installed. */
    for (const char *const *place = PGPU_LIST("worker", OS_CHOOSE("polygpu", "."));
         *place && !os_path_exists(text_string(program)); place++) {
        text_free(program);
        text_append(program, "%s/%s/" TUNE_WORKER_NAME OS_PROGRAM_SUFFIX, text_string(&folder),
                    *place);
    }
    const bool failed = library.failed || folder.failed || program->failed;
    text_free(&library);
    text_free(&folder);
    return failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

static pgpu_status find_cache(struct crew *crew)
{
    PGPU_SCOPED(pgpu_cache_info, cache);
    if (crew->search->plan.sources.options.flags & PGPU_COMPILE_NO_CACHE)
        return PGPU_OK;
    TRY(pgpu_cache_query(&cache));
    const bool is_new = *cache->folder && cache->limit_bytes > 0 && !os_path_exists(cache->folder);
    crew->has_cache = (is_new ? os_folder_create(cache->folder) == 0 : !*cache->reason) &&
                      os_folder_check_writable(cache->folder) == 0;
    return PGPU_OK;
}

pgpu_status crew_create(pgpu_search *search)
{
    const uint64_t wanted = search->plan.job.compilers;
    const uint64_t compilers = wanted > 0 ? wanted : os_processor_count();
    struct crew *crew = search->crew = calloc(1, sizeof *crew);
    if (!crew)
        return FAIL_HOST_MEMORY();
    crew->search = search;
    crew->slot_count = 1 + (compilers < MAX_COMPILERS ? compilers : MAX_COMPILERS);
    TRY(find_program(&crew->program));
    TRY(find_cache(crew));
    /* With no such folder, only a killed compiler's temporary files are left behind. */
    (void)scratch_create(&crew->scratch);
    return assign(crew, &crew->slots[0], TASK_OPEN, NULL);
}

/* A CPU device is never timed while compiles run, so once a configuration is ready, no new compile
 * starts until it has run. */
bool crew_has_room(const struct crew *crew)
{
    const bool is_running = crew->slots[0].busy || crew->ready_count > 0;
    return (device_is(crew, "gpu") || !is_running) && crew_count(crew) < BACKLOG - 1 &&
           crew->compiling < crew->slot_count - 1;
}

size_t crew_count(const struct crew *crew)
{
    return crew->compiling + crew->ready_count + crew->slots[0].busy;
}

static void make_ready(struct crew *crew, struct trial *trial)
{
    crew->ready[(crew->ready_first + crew->ready_count++) % BACKLOG] = trial;
}

pgpu_status crew_submit(struct crew *crew, struct trial *trial)
{
    struct slot *slot = &crew->slots[1];
    if (trial->is_final || crew->search->plan.sources.compiled.size > 0) {
        make_ready(crew, trial);
        return PGPU_OK;
    }
    if (crew->compiling_began == 0) {
        crew->compiling_began = crew->compiling_ended = os_seconds();
        TRY(device_is(crew, "gpu") ? assign(crew, &crew->slots[0], TASK_PRELOAD, trial) : PGPU_OK);
    }
    while (slot->busy)
        slot++;
    return assign(crew, slot, TASK_COMPILE, trial);
}

static pgpu_status start_run(struct crew *crew)
{
    if (crew->slots[0].busy || crew->ready_count == 0 ||
        (!device_is(crew, "gpu") && crew->compiling > 0))
        return PGPU_OK;
    crew->ready_count--;
    return assign(crew, &crew->slots[0], TASK_RUN, crew->ready[crew->ready_first++ % BACKLOG]);
}

/* A kernel that went wrong may have corrupted its worker, which is therefore replaced. If the
 * worker had run other kernels, one of those may be to blame, so the new one tries again. */
static struct trial *accept_result(struct crew *crew, struct slot *slot, json_t *result)
{
    const pgpu_verdict verdict = t4_verdict(result);
    const bool went_wrong = verdict == PGPU_VERDICT_RUNTIME || verdict == PGPU_VERDICT_CORRECTNESS;
    if (went_wrong || verdict == PGPU_VERDICT_TIMEOUT)
        worker_stop(&slot->worker);
    if (went_wrong && slot->task == TASK_RUN && slot->runs > 1) {
        crew->ready[--crew->ready_first % BACKLOG] = slot->trial;
        crew->ready_count++;
        json_decref(result);
        return NULL;
    }
    t4_add_compile_time(result, slot->trial->compile_ms);
    slot->trial->result = result;
    return slot->trial;
}

static double compile_limit(const struct crew *crew)
{
    double limits[2];
    search_get_timeouts(crew->search, limits);
    return limits[1] > 0 ? limits[1] : INFINITY;
}

static bool is_overdue(const struct crew *crew, const struct slot *slot)
{
    return slot->task == TASK_COMPILE && os_seconds() > slot->since + compile_limit(crew);
}

/* Makes a result of a worker that has died. */
static pgpu_status reap(struct crew *crew, struct slot *slot, json_t **result)
{
    struct text message = {0};
    const int status = worker_stop(&slot->worker);
    pgpu_verdict verdict = slot->task == TASK_COMPILE ? PGPU_VERDICT_COMPILE : PGPU_VERDICT_RUNTIME;
    if (is_overdue(crew, slot)) {
        verdict = PGPU_VERDICT_TIMEOUT;
        text_append(&message, "compiling took more than %g s", compile_limit(crew));
    } else if (status < 0) {
        text_append_string(&message, "the worker crashed: ");
        os_append_crash(status, &message);
    } else {
        text_append(&message, "the worker ended with status %d", status);
    }
    *result = slot->task == TASK_OPEN ? NULL : t4_from_verdict(verdict, text_string(&message));
    const pgpu_status reaped =
        slot->task == TASK_OPEN
            ? FAIL(PGPU_DRIVER_ERROR, "cannot open the device: %s", text_string(&message))
            : PGPU_OK;
    text_free(&message);
    return reaped;
}

static pgpu_status serve_array(struct crew *crew, const struct slot *slot, const char *path,
                               bool is_raw)
{
    struct npy_array *npy;
    TRY(arrays_find(&crew->search->arrays, path, is_raw, &npy));
    /* Only a worker that replaces this one will ask again. */
    const bool is_aside = npy_bytes(npy) >= LARGE_ON_A_CPU && crew->device &&
                          !device_is(crew, "gpu") && crew->scratch.path.size > 0 &&
                          arrays_set_aside(&crew->search->arrays, npy, crew->scratch.path.data);
    message_send(slot->worker.channel, npy, sizeof *npy,
                 &(struct text){.data = npy->array.host, .size = npy_bytes(npy)});
    if (is_aside) {
        free(npy->array.host);
        npy->array.host = NULL;
    }
    return PGPU_OK;
}

/* `body` has the arrays' descriptions. */
static void serve_check(struct crew *crew, const struct slot *slot, const struct text *body)
{
    pgpu_array *arrays = (pgpu_array *)(void *)body->data;
    const size_t count = body->size / sizeof *arrays;
    bool is_whole = true;
    for (size_t i = 0; i < count; i++) {
        struct text contents = {0};
        is_whole = is_whole && message_receive(slot->worker.channel, NULL, 0, &contents);
        arrays[i].host = arrays[i].host ? text_take(&contents) : NULL;
        text_free(&contents);
    }
    const bool is_right =
        is_whole && search_check(crew->search, slot->trial, arrays, count) == PGPU_OK;
    const char *fault = is_right ? "" : pgpu_last_error()->message;
    if (is_whole)
        message_send(slot->worker.channel, &is_right, sizeof is_right,
                     &(struct text){.data = (char *)fault, .size = strlen(fault)});
    else
        os_process_kill(slot->worker.process);
    for (size_t i = 0; i < count; i++)
        free(arrays[i].host);
}

/* `answer` is NULL if the worker has died. */
static pgpu_status accept_answer(struct crew *crew, struct slot *slot, const struct answer *answer,
                                 const char *text, struct trial **finished)
{
    json_t *body = NULL;
    slot->busy = false;
    if (slot->task == TASK_COMPILE) {
        crew->compiling--;
        crew->compiling_ended = os_seconds();
    }
    if (answer && answer->status != PGPU_OK)
        return FAIL(answer->status, "%s", text);
    /* Whatever has stopped the search may have killed the worker too. */
    if (!answer && !search_report(crew->search, NULL, true)) {
        worker_stop(&slot->worker);
        return PGPU_OK;
    }
    if (slot->task == TASK_PRELOAD) {
        if (!answer)
            worker_stop(&slot->worker);
        return PGPU_OK;
    }
    TRY(answer ? PGPU_OK : reap(crew, slot, &body));
    if (!(body = answer ? json_loads(text, JSON_DECODE_ANY, NULL) : body))
        return FAIL_HOST_MEMORY();
    if (slot->task == TASK_OPEN) {
        crew->device = body;
    } else if (json_is_real(body)) {
        slot->trial->compile_ms = json_real_value(body);
        make_ready(crew, slot->trial);
        json_decref(body);
    } else {
        *finished = accept_result(crew, slot, body);
    }
    return PGPU_OK;
}

static pgpu_status listen_to(struct crew *crew, struct slot *slot, struct trial **finished)
{
    const struct plan *plan = &crew->search->plan;
    struct answer answer;
    struct text body = {0};
    TRY(sources_check_unchanged(&plan->sources));
    TRY(sources_check_unchanged(&plan->reference));
    const bool is_alive = message_receive(slot->worker.channel, &answer, sizeof answer, &body);
    pgpu_status status = PGPU_OK;
    if (!is_alive || answer.kind == ANSWER_FINAL)
        status = accept_answer(crew, slot, is_alive ? &answer : NULL, text_string(&body), finished);
    else if (answer.kind == ANSWER_WANTS_CHECK)
        serve_check(crew, slot, &body);
    else
        status = serve_array(crew, slot, body.data, answer.kind == ANSWER_WANTS_RAW_ARRAY);
    text_free(&body);
    return status;
}

pgpu_status crew_collect(struct crew *crew, struct trial **trial)
{
    const double seconds = 0.2;
    int channels[COUNT(crew->slots)];
    bool have_spoken[COUNT(crew->slots)];
    *trial = NULL;
    TRY(start_run(crew));
    for (size_t i = 0; i < crew->slot_count; i++)
        channels[i] = crew->slots[i].busy ? crew->slots[i].worker.channel : -1;
    const int error = os_channels_wait(channels, crew->slot_count, seconds, have_spoken);
    if (error)
        return FAIL(PGPU_OUT_OF_MEMORY, "cannot wait for the workers: %s", strerror(error));
    for (size_t i = 0; i < crew->slot_count && !*trial; i++)
        if (have_spoken[i])
            TRY(listen_to(crew, &crew->slots[i], trial));
        else if (crew->slots[i].busy && is_overdue(crew, &crew->slots[i]))
            os_process_kill(crew->slots[i].worker.process);
    return PGPU_OK;
}

pgpu_status crew_describe_device(struct crew *crew, json_t **metadata)
{
    while (!crew->device && search_report(crew->search, NULL, false))
        TRY(crew_collect(crew, &(struct trial *){NULL}));
    *metadata = json_incref(crew->device);
    return PGPU_OK;
}

static void stop_workers(struct crew *crew, bool even_idle)
{
    for (struct slot *slot = crew->slots; slot < crew->slots + crew->slot_count; slot++)
        if (slot->worker.process && (slot->busy || even_idle))
            os_process_kill(slot->worker.process);
    for (struct slot *slot = crew->slots; slot < crew->slots + crew->slot_count; slot++) {
        if (slot->busy || even_idle)
            worker_stop(&slot->worker);
        slot->busy = false;
    }
    crew->compiling = crew->ready_count = 0;
}

void crew_abandon(struct crew *crew)
{
    stop_workers(crew, false);
}

double crew_compile_seconds(const struct crew *crew)
{
    return crew->compiling_ended - crew->compiling_began;
}

void crew_free(struct crew *crew)
{
    if (!crew)
        return;
    stop_workers(crew, true);
    scratch_remove(&crew->scratch);
    text_free(&crew->program);
    json_decref(crew->device);
    free(crew);
}
