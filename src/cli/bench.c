/* polygpu bench: times one configuration in this process, or a sweep of them in workers. */
#include <unistd.h>

#include "trial.h"

static outcome show(const struct options *options, json_t *metadata, json_t *results, bool ranks)
{
    if (options->json)
        return results_print_json(metadata, results);
    if (ranks)
        results_print_ranking(metadata, results);
    else if (result_time(json_array_get(results, 0)) > 0)
        results_print_one(metadata, json_array_get(results, 0));
    return DONE;
}

static outcome bench_one(struct space *space, const struct sources *sources, json_t *results)
{
    const struct options *options = space->options;
    struct job job = {.options = options, .sources = sources, .read = npy_read};
    json_t *result;
    uint64_t number;
    bool passes;
    CHECK(space_next(space, &number, &passes));
    if (!passes)
        return FAILURE("no configuration passes --where");
    CHECK(job_check_outputs(options, sources, space_select(space, number)));
    /* What a kernel prints must stay out of the JSON. */
    const int output = options->json ? dup(STDOUT_FILENO) : -1;
    if (output >= 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    outcome ran = trial_run(&job, space_select(space, number), &result);
    if (output >= 0) {
        fflush(stdout);
        dup2(output, STDOUT_FILENO);
        close(output);
    }
    json_array_append_new(results, result);
    json_t *metadata = job.device && result ? trial_metadata(&job) : NULL;
    if (metadata && show(options, metadata, results, false) != DONE)
        ran = FAILED;
    json_decref(metadata);
    return job_finish(&job, ran);
}

static outcome bench_many(struct space *space, struct sources *sources, json_t *results)
{
    json_t *metadata = NULL;
    sources_freeze(sources);
    outcome result = sweep_run(space, sources, &metadata, results);
    bool any_valid = false;
    for (size_t i = 0; i < json_array_size(results); i++)
        any_valid |= result_time(json_array_get(results, i)) > 0;
    if (json_array_size(results) > 0 && show(space->options, metadata, results, true) != DONE)
        result = FAILED;
    json_decref(metadata);
    CHECK(result);
    if (space->taken == 0 && !space_has_next(space))
        return FAILURE("no configuration passes --where");
    return any_valid ? DONE : FAILURE("no configuration is valid");
}

static outcome check_usage(struct space *space)
{
    const struct words *conditions = &space->options->conditions;
    struct scope scope = space_select(space, 0);
    bool writes;
    scope.dry = true;
    for (size_t i = 0; i < conditions->count; i++)
        if (!expression_evaluate(&scope, conditions->items[i], &(int64_t){0}))
            return MISUSE("--where '%.200s': %s", conditions->items[i], scope.problem);
    CHECK(job_check_usage(space->options, scope, &writes));
    if (writes && space->size > 1)
        return MISUSE("a sweep writes no files; compare with expect: or inexpect: instead");
    return DONE;
}

outcome command_bench(const struct options *options)
{
    struct space space;
    struct sources sources = {0};
    json_t *results = must(json_array());
    outcome result = space_create(options, true, &space);
    if (result == DONE)
        result = check_usage(&space);
    if (result == DONE)
        result = job_read_sources(options, space_select(&space, 0), &sources);
    if (result == DONE)
        result = space.size == 1 ? bench_one(&space, &sources, results)
                                 : bench_many(&space, &sources, results);
    sources_free(&sources);
    json_decref(results);
    space_free(&space);
    return result;
}
