/* Timing one configuration, and describing it as a T4 result. */
#include "trial.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The defines, with those that are whole numbers as numbers. */
static json_t *configuration_json(const char *const *defines)
{
    json_t *configuration = must(json_object());
    for (; *defines; defines++) {
        char *value = must(strdup(*defines));
        char *name = strsep(&value, "=");
        int64_t number = 1;
        bool whole = !value || parse_define(value, &number);
        json_object_set_new(configuration, name, whole ? json_integer(number) : json_text(value));
        free(name);
    }
    return configuration;
}

static json_t *make_result(struct scope scope, const char *invalidity)
{
    char timestamp[32];
    struct tm utc;
    time_t now = time(NULL);
    strftime(timestamp, sizeof timestamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    return must(json_pack("{s:s, s:o, s:[s], s:{s:f, s:[]}, s:s, s:i, s:[]}", "timestamp",
                          timestamp, "configuration", configuration_json(scope.defines),
                          "objectives", "time", "times", "compilation_time", 0.0, "runtimes",
                          "invalidity", invalidity, "correctness",
                          strcmp(invalidity, "correct") == 0, "measurements"));
}

json_t *trial_failure(struct scope scope, const char *invalidity, const char *message)
{
    json_t *result = make_result(scope, invalidity);
    json_object_set_new(result, "message", json_text(message));
    return result;
}

static json_t *describe_timing(struct scope scope, const pgpu_timing *timing)
{
    const struct {
        const char *name, *unit;
        double value;
    } figures[] = {{timing->simulated ? "simulated time" : "time", "ms", timing->median_ms},
                   {"GFLOP/s", "GFLOP/s", timing->gflops},
                   {"GB/s", "GB/s", timing->gigabytes_per_second},
                   {"mean", "ms", timing->mean_ms},
                   {"minimum", "ms", timing->minimum_ms},
                   {"maximum", "ms", timing->maximum_ms},
                   {"deviation", "ms", timing->deviation_ms},
                   {"lower quartile", "ms", timing->quartiles_ms[0]},
                   {"upper quartile", "ms", timing->quartiles_ms[1]},
                   {"confidence from", "ms", timing->confidence_ms[0]},
                   {"confidence to", "ms", timing->confidence_ms[1]},
                   {"overhead", "ms", timing->overhead_ms},
                   {"samples", "", (double)timing->sample_count},
                   {"invalid samples", "", (double)timing->invalid_count},
                   {"power", "W", timing->watts},
                   {"clock", "MHz", timing->clock_mhz},
                   {"temperature", "C", timing->celsius},
                   {"throttled", "", timing->clock_mhz < 0 ? PGPU_UNKNOWN : timing->throttled}};
    json_t *result = make_result(scope, "correct");
    json_t *runtimes = json_object_get(json_object_get(result, "times"), "runtimes");
    for (size_t i = 0; !timing->simulated && i < timing->sample_count; i++)
        if (timing->samples_ms[i] > 0)
            json_array_append_new(runtimes, json_real(timing->samples_ms[i]));
    for (size_t i = 0; i < (timing->simulated ? 1 : COUNT(figures)); i++)
        if (figures[i].value >= 0)
            json_array_append_new(json_object_get(result, "measurements"),
                                  json_pack("{s:s, s:f, s:s}", "name", figures[i].name, "value",
                                            figures[i].value, "unit", figures[i].unit));
    return result;
}

const char *trial_invalidity(enum stage stage)
{
    if (stage == STAGE_CHECK)
        return "correctness";
    if (stage == STAGE_EXPRESSIONS)
        return "constraints";
    if (pgpu_last_error()->status == PGPU_TIMEOUT)
        return "timeout";
    if (pgpu_last_error()->status == PGPU_RESOURCE_LIMIT)
        return "constraints";
    return stage == STAGE_COMPILE ? "compile" : "runtime";
}

static outcome measure(const struct job *job, pgpu_timing **timing)
{
    const struct options *given = job->options;
    const pgpu_benchmark_options options =
        PGPU_BENCHMARK_OPTIONS(.flags = (given->cold ? PGPU_BENCHMARK_COLD : 0U) |
                                        (given->no_gate ? PGPU_BENCHMARK_NO_GATE : 0U) |
                                        (given->no_restore ? PGPU_BENCHMARK_NO_RESTORE : 0U) |
                                        (given->sensors ? PGPU_BENCHMARK_SENSORS : 0U),
                               .iterations = (uint32_t)given->iterations,
                               .warm_up_seconds = given->warm_up, .noise = given->noise,
                               .budget_seconds = given->budget, .timeout_seconds = given->timeout,
                               .flops = job->flops, .bytes = job->bytes,
                               .restore = given->restore ? job->list : NULL);
    CHECK(job_restore(job));
    return library(pgpu_benchmark(job->launch, &options, timing));
}

outcome trial_run(struct job *job, struct scope scope, json_t **result)
{
    pgpu_timing *timing = NULL;
    outcome ran = job_run(job, scope, false);
    if (ran == DONE)
        ran = measure(job, &timing);
    *result = NULL;
    if (job->stage == STAGE_INPUT)
        return ran;
    *result = timing ? describe_timing(scope, timing)
                     : trial_failure(scope, trial_invalidity(job->stage), last_complaint());
    json_object_set_new(json_object_get(*result, "times"), "compilation_time",
                        json_real(job->compile_ms));
    pgpu_timing_release(timing);
    return ran;
}

json_t *trial_metadata(const struct job *job)
{
    const pgpu_device_info *device = pgpu_device_get_info(job->device);
    return must(json_pack("{s:s, s:o, s:o, s:s, s:o, s:b, s:b, s:b}", "timeunit", "milliseconds",
                          "kernel", json_text(job->options->positional.items[1]), "device",
                          json_text(device->name), "spec", device->spec, "architecture",
                          json_text(device->architecture), "verified", job_verifies(job), "gpu",
                          (device->features & PGPU_FEATURE_GPU) != 0, "simulated",
                          (device->features & PGPU_FEATURE_SIMULATED) != 0));
}
