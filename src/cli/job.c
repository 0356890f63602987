/* Describing the command line's kernel and arguments as a job. */
#include <math.h>
#include <stdlib.h>

#include "cli.h"

static double tolerance(double given)
{
    return given < 0 ? 0 : given == 0 ? PGPU_NO_TOLERANCE : given;
}

void request_make(const struct options *options, struct request *request)
{
    const struct words *words = &options->positional;
    const size_t named = options->t1_file || words->count < 2 ? words->count > 0 : 2;
    const char *path = named == 2 ? words->items[0] : NULL;
    const pgpu_language language =
        options->language ? options->language : pgpu_language_of_path(path);
    *request = (struct request){
        .kernels = {path ? words->items[1] : NULL},
        .linked = must(calloc(options->linked.count + 1, sizeof *request->linked))};
    for (size_t i = 0; i < options->linked.count; i++) {
        const pgpu_language own = pgpu_language_of_path(options->linked.items[i]);
        request->linked[i] =
            (pgpu_source){.path = options->linked.items[i], .language = own ? own : language};
    }
    request->compile =
        PGPU_COMPILE_OPTIONS(.flags = PGPU_COMPILE_HOST_CODE |
                                      (options->fast_math ? PGPU_COMPILE_FAST_MATH : 0),
                             .source = {.path = path, .language = language},
                             .linked = request->linked, .linked_count = options->linked.count,
                             .kernels = request->kernels, .include_folders = options->folders.items,
                             .options = options->compiler_options.items);
    request->benchmark =
        PGPU_BENCHMARK_OPTIONS(.flags = (options->cold ? PGPU_BENCHMARK_COLD : 0U) |
                                        (options->no_gate ? PGPU_BENCHMARK_NO_GATE : 0U) |
                                        (options->no_restore ? PGPU_BENCHMARK_NO_RESTORE : 0U) |
                                        (options->sensors ? PGPU_BENCHMARK_SENSORS : 0U),
                               .iterations = (uint32_t)options->iterations,
                               .warm_up_seconds = options->warm_up, .noise = options->noise,
                               .budget_seconds = options->budget,
                               .timeout_seconds = options->timeout);
    request->job =
        PGPU_JOB(.flags = options->restore ? PGPU_JOB_RESTORE_FROM_HOST : 0,
                 .device = options->device, .compile = &request->compile,
                 .geometry = {options->grid, options->size, options->block, options->cluster,
                              options->shared, options->cooperative ? PGPU_LAUNCH_COOPERATIVE : 0},
                 .arguments = words->items ? words->items + named : NULL,
                 .constants = options->constants.items, .textures = options->textures.items,
                 .reference = options->reference.items, .rtol = tolerance(options->rtol),
                 .atol = tolerance(options->atol), .benchmark = &request->benchmark,
                 .flops = options->flops, .bytes = options->bytes, .compilers = options->jobs,
                 .compile_timeout_seconds =
                     options->compile_timeout > 0 ? options->compile_timeout : INFINITY);
}

void request_free(struct request *request)
{
    free(request->linked);
}
