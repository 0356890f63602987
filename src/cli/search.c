/* polygpu bench and polygpu tune, which run a search of the tuner's library and show its results.
 */
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "base/os.h"
#include "cli.h"
#include "tune/space/space.h"

struct display {
    const struct options *options;
    bool is_one; /* a single configuration, which bench times in this process */
    bool is_stuck;
    uint64_t shown;
};

static bool show_progress(void *user, const pgpu_progress *progress)
{
    struct display *display = user;
    const pgpu_trial *trial = progress->trial;
    const bool is_terminal = os_errors_go_to_terminal();
    if (trial && display->is_one) {
        print_log(trial->log);
        display->is_stuck = trial->verdict == PGPU_VERDICT_TIMEOUT;
    } else if (trial) {
        if (display->shown++ == 0 && progress->done > 1)
            fprintf(stderr, "going on from %" PRIu64 " earlier results\n", progress->done - 1);
        fprintf(stderr, "%s[%" PRIu64, is_terminal ? "\r\033[K" : "", progress->done);
        if (progress->total > 0)
            fprintf(stderr, "/%" PRIu64, progress->total);
        if (trial->verdict == PGPU_VERDICT_CORRECT)
            fprintf(stderr, "] %s: %.4g %s, best %.4g%s", trial->label, trial->value, trial->unit,
                    progress->best, is_terminal ? "" : "\n");
        else
            fprintf(stderr, "] %s: %.*s\n", trial->label,
                    *trial->message ? (int)strcspn(trial->message, "\n") : INT_MAX,
                    *trial->message ? trial->message : verdict_phrase(trial->verdict));
    }
    return !os_was_interrupted();
}

/* A launcher inside a Slurm job sets its own variables, so Slurm's come last. */
static outcome read_rank(uint64_t *index, uint64_t *count)
{
    static const char *const names[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                           {"PMI_RANK", "PMI_SIZE"},
                                           {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
                                           {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
                                           {"SLURM_PROCID", "SLURM_NTASKS"}};
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *rank = os_getenv(names[i][0]);
        const char *size = os_getenv(names[i][1]);
        if (rank && size)
            return parse_unsigned(rank, index) && parse_unsigned(size, count)
                       ? DONE
                       : MISUSE("%s=%s and %s=%s are not a rank and a count", names[i][0], rank,
                                names[i][1], size);
    }
    *index = 0;
    *count = 1;
    return DONE;
}

static outcome read_shard(const char *text, pgpu_search_options *search)
{
    uint64_t index = 0;
    uint64_t count = 0;
    if (strcmp(text, "auto") == 0) {
        CHECK(read_rank(&index, &count));
    } else {
        char *rest = must(strdup(text));
        char *first = strsep(&rest, "/");
        if (!rest || !parse_unsigned(first, &index) || !parse_unsigned(rest, &count))
            count = 0;
        free(first);
    }
    if (index >= count || count > UINT32_MAX)
        return MISUSE("--shard is auto, or I/N with I from 0 to N - 1, not '%s'", text);
    fprintf(stderr, "shard %" PRIu64 " of %" PRIu64 "\n", index, count);
    search->shard = (uint32_t)index;
    search->shard_count = (uint32_t)count;
    return DONE;
}

/* A space that is malformed is left for the search to refuse. */
static bool has_one_configuration(const struct options *options)
{
    struct space space;
    const bool has_one =
        space_create(
            &(struct space_description){options->problem, .parameters = options->defines.items},
            &space) == PGPU_OK &&
        space.size == 1;
    space_free(&space);
    return has_one && !options->t1_file;
}

/* What a kernel in this process prints must stay out of the JSON. */
static outcome run(pgpu_search *search, const struct display *display)
{
    const int output = display->options->json && display->is_one ? os_output_divert() : -1;
    const pgpu_status status = pgpu_search_run(search);
    fflush(stdout);
    if (output >= 0)
        os_output_restore(output);
    fputs(display->shown > 0 && os_errors_go_to_terminal() ? "\r\033[K" : "", stderr);
    return check_user_status(status);
}

static outcome show(const pgpu_results *results, const struct display *display, bool is_shard)
{
    const pgpu_trial *best = pgpu_results_get(results, 0);
    size_t count = 0;
    while (pgpu_results_get(results, count))
        count++;
    if (os_was_interrupted())
        show_error("interrupted after %zu configurations", count);
    if (display->options->json && (best || is_shard))
        CHECK(print_json(results_document(results)));
    else if (best && !display->is_one)
        print_ranking(results, display->options->replay);
    else if (best && best->verdict == PGPU_VERDICT_CORRECT)
        print_one(results);
    /* A shard that failed would make its launcher end the others. */
    if (is_shard || (best && best->verdict == PGPU_VERDICT_CORRECT))
        return DONE;
    if (display->is_one && best)
        return FAILURE("%s", best->message);
    return FAILURE("%s", best ? "no configuration is valid" : "no configuration was evaluated");
}

static outcome conduct(pgpu_search_options *wanted, struct display *display)
{
    PGPU_SCOPED(pgpu_search, search);
    PGPU_SCOPED(pgpu_results, results);
    CHECK(display->options->shard ? read_shard(display->options->shard, wanted) : DONE);
    if (!display->is_one)
        os_signals_only_interrupt();
    CHECK(check_user_status(pgpu_search_create(wanted, &search)));
    const outcome ran = run(search, display);
    const bool is_stuck =
        display->is_one && (display->is_stuck || pgpu_last_error()->status == PGPU_TIMEOUT);
    CHECK(library(pgpu_search_results(search, &results)));
    const outcome shown = ran == DONE || pgpu_results_get(results, 0)
                              ? show(results, display, wanted->shard_count > 1)
                              : DONE;
    if (is_stuck)
        end_at_once();
    return ran == DONE ? shown : ran;
}

static outcome search(const struct options *options, pgpu_search_options wanted)
{
    struct request request;
    struct display display = {
        options, wanted.strategy != PGPU_STRATEGY_DEFAULT && has_one_configuration(options),
        .shown = 0};
    request_make(options, &request);
    request.job.flags |= display.is_one ? PGPU_JOB_IN_PROCESS : 0;
    wanted.parameters = options->defines.items;
    wanted.conditions = options->conditions.items;
    wanted.problem = options->problem;
    wanted.job = &request.job;
    wanted.t1_file = options->t1_file;
    wanted.objective = options->objective;
    wanted.replay = options->replay;
    wanted.seed = options->seed;
    wanted.progress = show_progress;
    wanted.user = &display;
    const outcome result = conduct(&wanted, &display);
    request_free(&request);
    return result;
}

outcome command_bench(const struct options *options)
{
    return search(options,
                  PGPU_SEARCH_OPTIONS(.results = options->results, .evaluations = options->sample,
                                      .strategy = options->sample > 0 ? PGPU_STRATEGY_RANDOM
                                                                      : PGPU_STRATEGY_IN_ORDER));
}

/* A replay measures nothing that could be lost. */
outcome command_tune(const struct options *options)
{
    const bool names_results = !options->results && !options->replay;
    return search(options,
                  PGPU_SEARCH_OPTIONS(.flags = names_results ? PGPU_SEARCH_NAME_RESULTS : 0,
                                      .results = names_results ? "." : options->results,
                                      .evaluations = options->evaluations,
                                      .seconds = options->seconds));
}
