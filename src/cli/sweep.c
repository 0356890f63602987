/* Scheduling a tuning sweep. Several worker processes compile into the cache, and one runs what
 * they have compiled. Workers are processes because NVRTC gains little from threads, and a kernel
 * that crashes or hangs takes its process with it. */
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/scratch.h"
#include "trial.h"

enum {
    MAX_COMPILERS = 256,
    BACKLOG = 2 * MAX_COMPILERS, /* compiled or being compiled, and not yet run */
    CANDIDATES_PER_ROUND = 1 << 16,
    MAX_TO_COUNT = 1 << 22
};

struct item {
    uint64_t number;
    double compile_ms;
};

struct slot {
    struct worker worker;
    bool busy;
    enum task task;
    struct item item;
    double since;
    size_t runs; /* kernels that this worker has run, counting the current one */
};

struct sweep {
    struct space *space;
    const struct sources *sources;
    struct arrays arrays;
    json_t *metadata, *results;
    bool compiles_offline;
    uint64_t total;                       /* 0 if it would take long to count */
    struct slot slots[1 + MAX_COMPILERS]; /* slot 0 runs kernels; the others compile */
    size_t slot_count, compiling;
    struct item ready[BACKLOG];
    size_t ready_first, ready_count;
    double compiling_began, compiling_ended, fastest;
};

static bool is_gpu(const struct sweep *sweep)
{
    return json_is_true(json_object_get(sweep->metadata, "gpu"));
}

static outcome start_worker(const struct sweep *sweep, struct slot *slot)
{
    const int error =
        worker_start(sweep->space->options->worker_command, -1, OS_PROCESS_SELF, &slot->worker);
    if (error)
        return FAILURE("cannot start a worker: %s", strerror(error));
    slot->runs = 0;
    sources_send(sweep->sources, slot->worker.channel);
    return DONE;
}

static outcome assign(struct sweep *sweep, struct slot *slot, enum task task, struct item item)
{
    /* CUDA and HIP compile with no device, whose context would take longer than a compile. */
    const char *target = result_text(sweep->metadata, "architecture");
    CHECK(slot->worker.process ? DONE : start_worker(sweep, slot));
    slot->runs += task == TASK_RUN;
    slot->busy = true;
    slot->task = task;
    slot->item = item;
    slot->since = os_seconds();
    sweep->compiling += task == TASK_COMPILE;
    /* A failed send means that the worker has died, which shows when its answer is read. */
    message_send(slot->worker.channel, &(struct request){task, item.number}, sizeof(struct request),
                 &(struct text){.data = (char *)target,
                                .size = sweep->compiles_offline ? strlen(target) : 0});
    return DONE;
}

static bool can_compile_more(const struct sweep *sweep)
{
    return space_has_next(sweep->space) && sweep->ready_count + sweep->compiling < BACKLOG - 1 &&
           sweep->compiling < sweep->slot_count - 1;
}

/* Assigns compiles and runs to idle workers. A CPU device is never timed while compiles run, so
 * once a configuration is ready, no new compile starts until it has run. */
static outcome assign_work(struct sweep *sweep, bool *more_to_do)
{
    const bool running = sweep->slots[0].busy || sweep->ready_count > 0;
    const bool may_compile = sweep->metadata && (is_gpu(sweep) || !running);
    for (size_t candidates = 0;
         may_compile && can_compile_more(sweep) && candidates < CANDIDATES_PER_ROUND;
         candidates++) {
        struct slot *slot = &sweep->slots[1];
        struct item item = {0};
        bool passes;
        CHECK(space_next(sweep->space, &item.number, &passes));
        while (slot->busy)
            slot++;
        CHECK(passes ? assign(sweep, slot, TASK_COMPILE, item) : DONE);
    }
    *more_to_do = may_compile && can_compile_more(sweep);
    if (sweep->slots[0].busy || sweep->ready_count == 0 || (!is_gpu(sweep) && sweep->compiling > 0))
        return DONE;
    sweep->ready_count--;
    return assign(sweep, &sweep->slots[0], TASK_RUN, sweep->ready[sweep->ready_first++ % BACKLOG]);
}

static void show_progress(struct sweep *sweep, const json_t *result)
{
    const bool terminal = isatty(STDERR_FILENO);
    const double time = result_time(result);
    const char *message = result_text(result, "message");
    if (time > 0 && (sweep->fastest == 0 || time < sweep->fastest))
        sweep->fastest = time;
    fprintf(stderr, "%s[%zu", terminal ? "\r\033[K" : "", json_array_size(sweep->results));
    if (sweep->total > 0)
        fprintf(stderr, "/%" PRIu64, sweep->total);
    fprintf(stderr, "] %s: ", result_text(result, "label"));
    if (time > 0)
        fprintf(stderr, "%.4g %s, best %.4g%s", time, result_unit(result), sweep->fastest,
                terminal ? "" : "\n");
    else
        fprintf(stderr, "%.*s\n", (int)strcspn(message, "\n"), message);
}

static void record_result(struct sweep *sweep, const struct slot *slot, json_t *result)
{
    const struct item item = slot->item;
    /* An earlier kernel may have corrupted the worker's memory, so a failure is retried in a fresh
     * worker. */
    if (slot->task == TASK_RUN && slot->runs > 1 && result_may_have_done_harm(result) &&
        strcmp(result_text(result, "invalidity"), "timeout") != 0) {
        sweep->ready[--sweep->ready_first % BACKLOG] = item;
        sweep->ready_count++;
        json_decref(result);
        return;
    }
    char *label = space_describe(sweep->space, item.number);
    json_t *compiling = json_object_get(json_object_get(result, "times"), "compilation_time");
    json_real_set(compiling, json_real_value(compiling) + item.compile_ms);
    json_object_set_new(result, "label", json_text(label));
    free(label);
    json_array_append_new(sweep->results, result);
    show_progress(sweep, result);
}

static bool is_overdue(const struct sweep *sweep, const struct slot *slot)
{
    const double limit = sweep->space->options->compile_timeout;
    return slot->task == TASK_COMPILE && limit > 0 && os_seconds() > slot->since + limit;
}

static outcome reap(struct sweep *sweep, struct slot *slot)
{
    char message[96];
    const int status = worker_stop(&slot->worker);
    const char *invalidity = slot->task == TASK_COMPILE ? "compile" : "runtime";
    if (is_overdue(sweep, slot)) {
        invalidity = "timeout";
        snprintf(message, sizeof message, "compiling took more than %g s",
                 sweep->space->options->compile_timeout);
    } else if (status < 0)
        snprintf(message, sizeof message, "the worker crashed: %s", strsignal(-status));
    else
        snprintf(message, sizeof message, "the worker ended with status %d", status);
    if (slot->task == TASK_OPEN)
        return FAILURE("cannot open the device: %s", message);
    if (!signals_have_interrupted())
        record_result(
            sweep, slot,
            trial_failure(space_select(sweep->space, slot->item.number), invalidity, message));
    return DONE;
}

static void accept_answer(struct sweep *sweep, struct slot *slot, json_t *body)
{
    if (slot->task == TASK_OPEN) {
        sweep->metadata = body;
        sweep->compiling_began = sweep->compiling_ended = os_seconds();
    } else if (json_is_real(body)) {
        slot->item.compile_ms = json_real_value(body);
        sweep->ready[(sweep->ready_first + sweep->ready_count++) % BACKLOG] = slot->item;
        json_decref(body);
    } else {
        record_result(sweep, slot, body);
    }
}

static outcome collect(struct sweep *sweep, struct slot *slot)
{
    struct answer answer;
    struct text body = {0};
    const bool alive = message_receive(slot->worker.channel, &answer, sizeof answer, &body);
    outcome result = sources_check_unchanged(sweep->sources);
    if (result != DONE || (alive && answer.wants_array)) {
        if (result == DONE)
            result = arrays_serve(&sweep->arrays, body.data, slot->worker.channel);
        text_free(&body);
        return result;
    }
    slot->busy = false;
    sweep->compiles_offline |= alive && answer.compiles_offline;
    if (slot->task == TASK_COMPILE) {
        sweep->compiling--;
        sweep->compiling_ended = os_seconds();
    }
    if (alive && answer.outcome == DONE)
        accept_answer(sweep, slot, must(json_loads(text_string(&body), JSON_DECODE_ANY, NULL)));
    else if (alive)
        show_error("%s", text_string(&body));
    text_free(&body);
    if (alive && answer.must_restart)
        worker_stop(&slot->worker);
    return alive ? answer.outcome : reap(sweep, slot);
}

static outcome run_event_loop(struct sweep *sweep)
{
    const int milliseconds_between_looks_for_a_signal = 200;
    CHECK(assign(sweep, &sweep->slots[0], TASK_OPEN, (struct item){0}));
    while (!signals_have_interrupted()) {
        struct pollfd channels[COUNT(sweep->slots)];
        bool more_to_do;
        CHECK(assign_work(sweep, &more_to_do));
        if (!more_to_do && !sweep->slots[0].busy && sweep->compiling == 0)
            break;
        for (size_t i = 0; i < sweep->slot_count; i++)
            channels[i] = (struct pollfd){
                sweep->slots[i].busy ? sweep->slots[i].worker.channel : -1, POLLIN, 0};
        if (poll(channels, sweep->slot_count,
                 more_to_do ? 0 : milliseconds_between_looks_for_a_signal) < 0 &&
            errno != EINTR)
            return FAILURE("cannot wait for the workers: %s", strerror(errno));
        for (struct slot *slot = sweep->slots; slot < sweep->slots + sweep->slot_count; slot++)
            if (channels[slot - sweep->slots].revents)
                CHECK(collect(sweep, slot));
            else if (slot->busy && is_overdue(sweep, slot))
                os_process_kill(slot->worker.process);
    }
    return DONE;
}

static outcome count(struct space *space, uint64_t *total)
{
    uint64_t number;
    bool passes;
    const uint64_t sample = space->options->sample;
    *total = sample > 0 && sample < space->size ? sample : space->size;
    if (space->options->conditions.count == 0)
        return DONE;
    while (space_has_next(space) && space->visited < MAX_TO_COUNT && !signals_have_interrupted())
        CHECK(space_next(space, &number, &passes));
    *total = space_has_next(space) ? 0 : space->taken;
    space->visited = space->taken = 0;
    return DONE;
}

static bool is_usable(const pgpu_cache_info *cache)
{
    return !*cache->reason && access(cache->folder, W_OK) == 0;
}

/* Workers pass compiled code through the cache, so if none is usable the sweep uses its scratch
 * folder as one. */
static outcome find_cache(const struct scratch *scratch)
{
    pgpu_cache_info *cache;
    CHECK(check_user_status(pgpu_cache_query(&cache)));
    if (*cache->folder && cache->limit_bytes > 0)
        os_folder_create(cache->folder);
    pgpu_cache_info_release(cache);
    CHECK(check_user_status(pgpu_cache_query(&cache)));
    if (!is_usable(cache) && scratch->path.size > 0) {
        setenv("POLYGPU_CACHE_DIR", scratch->path.data, 1);
        unsetenv("POLYGPU_CACHE_LIMIT");
    }
    pgpu_cache_info_release(cache);
    return DONE;
}

outcome sweep_run(struct space *space, const struct sources *sources, json_t **metadata,
                  json_t *results)
{
    const uint64_t jobs = space->options->jobs > 0 ? space->options->jobs : os_processor_count();
    struct sweep *sweep = must(calloc(1, sizeof *sweep));
    struct scratch scratch = {0};
    sweep->space = space;
    sweep->sources = sources;
    sweep->results = results;
    sweep->slot_count = 1 + (jobs < MAX_COMPILERS ? jobs : MAX_COMPILERS);
    signals_only_interrupt();
    /* Workers are killed, and their compilers' temporary files must go with them. */
    if (scratch_create(&scratch) == 0)
        setenv("TMPDIR", scratch.path.data, 1);
    outcome result = count(space, &sweep->total);
    if (result == DONE)
        result = find_cache(&scratch);
    if (result == DONE)
        result = run_event_loop(sweep);

    for (size_t i = 0; i < sweep->slot_count; i++)
        if (sweep->slots[i].worker.process)
            os_process_kill(sweep->slots[i].worker.process);
    for (size_t i = 0; i < sweep->slot_count; i++)
        worker_stop(&sweep->slots[i].worker);
    scratch_remove(&scratch);
    arrays_free(&sweep->arrays);
    const bool interrupted = signals_have_interrupted();
    fputs(isatty(STDERR_FILENO) ? "\r\033[K" : "", stderr);
    if (interrupted)
        show_error("interrupted after %zu configurations", json_array_size(results));
    *metadata = sweep->metadata;
    json_object_set_new(*metadata, "interrupted", json_boolean(interrupted));
    json_object_set_new(*metadata, "compile_seconds",
                        json_real(sweep->compiling_ended - sweep->compiling_began));
    free(sweep);
    return result;
}
