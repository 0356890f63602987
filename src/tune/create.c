/* From a caller's options to a search that is ready to be asked. */
#include <math.h>
#include <stdlib.h>

#include "base/options.h"
#include "tune/search.h"

enum {
    DEFAULT_EVALUATIONS = 200,
    SHORT_SEARCH = 100
};

static pgpu_status check_options(const pgpu_search_options *options)
{
    TRY(options_check_flags(options->flags, PGPU_SEARCH_NAME_RESULTS));
    TRY(options_check_reserved(options->reserved));
    if (!(options->seconds >= 0))
        return FAIL(PGPU_BAD_ARGUMENT, "the budget is %g seconds; it cannot be less than 0",
                    options->seconds);
    if ((unsigned)options->strategy > PGPU_STRATEGY_RANDOM)
        return FAIL(PGPU_BAD_ARGUMENT, "the strategy %d is unknown", (int)options->strategy);
    if (options->shard > 0 && options->shard >= options->shard_count)
        return FAIL(PGPU_BAD_ARGUMENT, "there is no shard %u among %u, which are counted from 0",
                    options->shard, options->shard_count);
    if ((options->flags & PGPU_SEARCH_NAME_RESULTS) ? !options->results
                                                    : options->results && !*options->results)
        return FAIL(PGPU_BAD_ARGUMENT, "the results have no path");
    return PGPU_OK;
}

static bool gives_up(void *user)
{
    pgpu_search *search = user;
    return !search_report(search, NULL, false) || search_is_out_of_time(search);
}

static pgpu_status make_space(pgpu_search *search, const pgpu_compile_options *compile)
{
    const pgpu_search_options *options = &search->options;
    strings_add_list(&search->fixed, compile->defines);
    strings_add_list(&search->parameters, options->parameters);
    strings_add_list(&search->conditions, options->conditions);
    if (options->problem)
        text_append_string(&search->problem, options->problem);
    text_append_string(&search->objective, options->objective ? options->objective : "time");
    search->results = json_array();
    search->metadata = json_pack("{s:s, s:o}", "timeunit", "milliseconds", "kernel",
                                 json_text(list_count(compile->kernels) > 0 ? compile->kernels[0]
                                           : options->name                  ? options->name
                                                                            : ""));
    if (search->fixed.failed || search->parameters.failed || search->conditions.failed ||
        search->problem.failed || search->objective.failed || !search->results || !search->metadata)
        return FAIL_HOST_MEMORY();
    return space_create(
        &(struct space_description){
            search->problem.data, strings_list(&search->fixed), strings_list(&search->parameters),
            strings_list(&search->conditions), options->accepts, gives_up, options->user, search},
        &search->space);
}

/* Settles the budget, and how configurations are chosen. `share` of the space bounds the budget. */
static pgpu_status choose_strategy(pgpu_search *search, double share)
{
    pgpu_search_options *options = &search->options;
    struct space *space = &search->space;
    const uint64_t shards = options->shard_count > 0 ? options->shard_count : 1;
    const uint64_t valid = space->is_listed ? space->valid_count : space->size;
    const uint64_t own = valid / shards + (options->shard < valid % shards);
    const bool learns = options->strategy == PGPU_STRATEGY_DEFAULT;
    const uint64_t part = (uint64_t)ceil(fmin(share, 1) * (double)own);
    if (part > 0 && (options->evaluations == 0 || part < options->evaluations))
        options->evaluations = part;
    if (learns && options->evaluations == 0 && options->seconds == 0)
        options->evaluations = DEFAULT_EVALUATIONS;
    const bool takes_all = space->is_listed && (options->evaluations == 0 ||
                                                options->evaluations >= (learns ? own : valid));
    search->total = options->seconds > 0    ? 0
                    : takes_all             ? own
                    : learns || shards == 1 ? options->evaluations
                                            : 0;
    search->history.shard = options->shard;
    search->history.shard_count = shards;
    search->order = (struct order){space, options->strategy != PGPU_STRATEGY_IN_ORDER,
                                   options->seed, .visited = 0};
    /* If everything is tried, there is nothing to learn. A short search then ends with its longest
     * compile, which tends to be one with large values, so those start first. */
    const bool is_complete = takes_all && options->seconds == 0;
    search->order.descends = learns && is_complete && own <= SHORT_SEARCH;
    return learns && space->varying_count > 0 && !is_complete
               ? strategy_create(space, options->seed, &search->strategy)
               : PGPU_OK;
}

/* Gives the space's size if the search was stopped first. */
static pgpu_status find_first(pgpu_search *search, uint64_t *number)
{
    struct order order = {.space = &search->space, .is_random = !search->space.is_listed};
    const pgpu_status status = order_next(&order, number);
    order_free(&order);
    TRY(status);
    if (*number < search->space.size || search->has_stopped)
        return PGPU_OK;
    return !search->space.is_listed && search_is_out_of_time(search)
               ? FAIL(PGPU_NOT_FOUND,
                      "no configuration that meets the conditions was found in %g s",
                      search->options.seconds)
               : FAIL(PGPU_NOT_FOUND, "no configuration meets the conditions");
}

static pgpu_status add_inputs(pgpu_search *search, const pgpu_job *job)
{
    if (job->input_count > 0)
        REQUIRE(job->inputs);
    for (size_t i = 0; i < job->input_count; i++)
        TRY(arrays_add(&search->arrays, job->inputs[i].name, job->inputs[i].array));
    search->arrays.are_used_once =
        search->space.size == 1 && job->input_count == 0 && !search->plan.has_reference;
    return PGPU_OK;
}

static pgpu_status start_job(pgpu_search *search, const pgpu_job *job,
                             const struct configuration *first)
{
    struct plan *plan = &search->plan;
    const char *const *names = strings_list(&first->names);
    struct strings words = {0};
    search->has_job = true;
    plan->seed = search->options.seed;
    plan->problem_count = search->space.problem_count;
    plan->needs_energy = strcmp(search->objective.data, "energy") == 0;
    plan->has_many = search->space.size > 1;
    plan->repeats_compiles =
        search->space.size > (job->compilers > 0 ? job->compilers : os_processor_count());
    space_list_words(&search->space, &words);
    strings_add_list(&words, first->defines);
    const pgpu_status status =
        words.failed ? FAIL_HOST_MEMORY() : plan_create(job, strings_list(&words), plan);
    strings_free(&words);
    TRY(status);
    TRY(setting_check(plan, names, search->space.size == 1 && !search->options.results));
    TRY(plan->has_reference ? reference_prepare(search, first) : PGPU_OK);
    TRY(add_inputs(search, job));
    search->job = (struct job){.plan = plan, .reader = {arrays_read, &search->arrays}};
    return job->driver || (job->flags & PGPU_JOB_IN_PROCESS) ? PGPU_OK : crew_create(search);
}

static pgpu_status describe_device(pgpu_search *search)
{
    json_t *device = NULL;
    TRY(search->crew ? crew_describe_device(search->crew, &device)
                     : trial_describe_device(&search->job, &device));
    const bool is_whole = !device || json_object_update(search->metadata, device) == 0;
    json_decref(device);
    return is_whole ? PGPU_OK : FAIL_HOST_MEMORY();
}

static pgpu_status open_results(pgpu_search *search)
{
    const pgpu_search_options *options = &search->options;
    if (!options->results || search->has_stopped)
        return PGPU_OK;
    text_append_string(&search->path, options->results);
    TRY(options->flags & PGPU_SEARCH_NAME_RESULTS
            ? identity_name_file(search->metadata, options->seed, &search->path)
            : PGPU_OK);
    return search->path.failed ? FAIL_HOST_MEMORY() : journal_open(search);
}

static pgpu_status start_from(pgpu_search *search, const struct configuration *first)
{
    const pgpu_search_options *options = &search->options;
    TRY(options->job && !options->replay ? start_job(search, options->job, first) : PGPU_OK);
    /* The files are read while a worker opens the device. */
    TRY(identity_describe(search, strings_list(&first->names)));
    TRY(search->has_job ? describe_device(search) : PGPU_OK);
    return open_results(search);
}

static pgpu_status start(pgpu_search *search, struct t1 *t1)
{
    pgpu_search_options *options = &search->options;
    pgpu_compile_options compile;
    struct configuration first = {0};
    uint64_t number;
    TRY(options->t1_file ? t1_read(options, t1) : PGPU_OK);
    TRY(OPTIONS_READ(pgpu_compile_options, options->job ? options->job->compile : NULL, &compile));
    TRY(make_space(search, &compile));
    TRY(options->replay ? replay_open(search, options->replay) : space_list(&search->space));
    TRY(find_first(search, &number));
    TRY(choose_strategy(search, t1->share));
    if (search->has_stopped)
        return PGPU_OK;
    pgpu_status status = space_select(&search->space, number, &first);
    if (status == PGPU_OK)
        status = start_from(search, &first);
    configuration_free(&first);
    return status;
}

pgpu_status pgpu_search_create(const pgpu_search_options *options, pgpu_search **search)
{
    REQUIRE_OUTPUT(search);
    REQUIRE(options);
    pgpu_search_options chosen;
    pgpu_job job;
    struct t1 t1 = {0};
    TRY(OPTIONS_READ(pgpu_search_options, options, &chosen));
    TRY(OPTIONS_READ(pgpu_job, chosen.job, &job));
    TRY(check_options(&chosen));
    chosen.job = chosen.job ? &job : NULL;
    pgpu_search *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_HOST_MEMORY();
    os_mutex_init(&made->mutex);
    made->options = chosen;
    made->best = NAN;
    made->began = made->last_call = os_seconds();
    const pgpu_status status = start(made, &t1);
    made->options.job = NULL;
    t1_free(&t1);
    if (status == PGPU_OK)
        *search = made;
    else
        pgpu_search_release(made);
    return status;
}

void pgpu_search_release(pgpu_search *search)
{
    if (!search)
        return;
    crew_free(search->crew);
    if (search->job.plan)
        job_finish(&search->job);
    while (search->trials)
        search_drop_trial(search, search->trials);
    arrays_free(&search->arrays);
    plan_free(&search->plan);
    replay_free(&search->replay);
    json_decref(search->metadata);
    json_decref(search->results);
    free(search->history.observations);
    map_free(&search->history.by_number);
    strategy_free(search->strategy);
    order_free(&search->order);
    space_free(&search->space);
    struct strings *lists[] = {&search->reference, &search->parameters, &search->fixed,
                               &search->conditions};
    for (size_t i = 0; i < COUNT(lists); i++)
        strings_free(lists[i]);
    text_free(&search->problem);
    text_free(&search->objective);
    text_free(&search->path);
    text_free(&search->heading);
    os_mutex_destroy(&search->mutex);
    free(search);
}
