/* polygpu bench. Its JSON is the T4 auto-tuning results format, version 1.0.0. */
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "job.h"

static void print_timing(const struct job *job, const pgpu_timing *timing)
{
    const struct options *options = job->options;
    const pgpu_device_info *device = pgpu_device_get_info(job->device);
    printf("%s on %s (%s), %zu samples\n", options->positional.items[1], device->spec, device->name,
           timing->sample_count);
    printf("  median %.4g ms, mean %.4g, minimum %.4g, maximum %.4g, deviation %.2g\n",
           timing->median_ms, timing->mean_ms, timing->minimum_ms, timing->maximum_ms,
           timing->deviation_ms);
    if (timing->invalid_count > 0)
        printf("  %zu with zero or reversed timestamps were left out\n", timing->invalid_count);
    if (timing->simulated) {
        puts("  these are times of the simulation, and say nothing of a GPU");
        return;
    }
    if (options->flops > 0)
        printf("  %.4g GFLOP/s\n", options->flops / timing->median_ms * 1e-6);
    if (options->bytes > 0)
        printf("  %.4g GB/s\n", options->bytes / timing->median_ms * 1e-6);
}

/* The defines, with those that are whole numbers as numbers. */
static json_t *configuration_json(const struct words *defines)
{
    json_t *configuration = must(json_object());
    for (size_t i = 0; i < defines->count; i++) {
        char *value = must(strdup(defines->items[i]));
        char *name = strsep(&value, "=");
        int64_t number = 1;
        bool whole = !value || element_parse(PGPU_I64, value, &number);
        json_object_set_new(configuration, name, whole ? json_integer(number) : json_text(value));
        free(name);
    }
    return configuration;
}

static void add_measurement(json_t *measurements, const char *name, double value, const char *unit)
{
    if (value > 0)
        json_array_append_new(
            measurements, json_pack("{s:s, s:f, s:s}", "name", name, "value", value, "unit", unit));
}

static const char *invalidity(const struct job *job)
{
    if (job->stage == STAGE_CHECK)
        return "correctness";
    if (pgpu_last_error()->status == PGPU_TIMEOUT)
        return "timeout";
    if (pgpu_last_error()->status == PGPU_RESOURCE_LIMIT)
        return "constraints";
    return job->stage == STAGE_COMPILE ? "compile" : "runtime";
}

/* `timing` is NULL if the job failed. */
static outcome print_results(const struct job *job, const pgpu_timing *timing)
{
    const struct options *options = job->options;
    json_t *runtimes = must(json_array());
    json_t *measurements = must(json_array());
    for (size_t i = 0; timing && !timing->simulated && i < timing->sample_count; i++)
        if (timing->samples_ms[i] > 0)
            json_array_append_new(runtimes, json_real(timing->samples_ms[i]));
    if (timing && timing->simulated) {
        add_measurement(measurements, "simulated time", timing->median_ms, "ms");
    } else if (timing) {
        add_measurement(measurements, "time", timing->median_ms, "ms");
        add_measurement(measurements, "GFLOP/s", options->flops / timing->median_ms * 1e-6,
                        "GFLOP/s");
        add_measurement(measurements, "GB/s", options->bytes / timing->median_ms * 1e-6, "GB/s");
    }

    char timestamp[32];
    struct tm utc;
    time_t now = time(NULL);
    strftime(timestamp, sizeof timestamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    json_t *result = json_pack(
        "{s:s, s:o, s:[s], s:{s:f, s:o}, s:s, s:i, s:o}", "timestamp", timestamp, "configuration",
        configuration_json(&options->defines), "objectives", "time", "times", "compilation_time",
        job->compile_ms, "runtimes", runtimes, "invalidity", timing ? "correct" : invalidity(job),
        "correctness", timing != NULL, "measurements", measurements);
    const pgpu_device_info *device = pgpu_device_get_info(job->device);
    return print_json(
        json_pack("{s:s, s:{s:s, s:o, s:o, s:b}, s:[o]}", "schema_version", "1.0.0", "metadata",
                  "timeunit", "milliseconds", "kernel", json_text(options->positional.items[1]),
                  "device", json_text(device->name), "simulated",
                  (device->features & PGPU_FEATURE_SIMULATED) != 0, "results", must(result)));
}

static outcome measure(const struct job *job, pgpu_timing **timing)
{
    CHECK(library(pgpu_argument_list_restore(job->list, NULL)));
    return library(
        pgpu_benchmark(job->launch,
                       &PGPU_BENCHMARK_OPTIONS(.iterations = (uint32_t)job->options->iterations,
                                               .timeout_seconds = job->options->timeout),
                       timing));
}

outcome command_bench(const struct options *options)
{
    struct job job;
    pgpu_timing *timing = NULL;
    /* What a kernel prints must stay out of the JSON. */
    const int output = options->json ? dup(STDOUT_FILENO) : -1;
    if (output >= 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    outcome result = job_run(&job, options, false);
    if (result == DONE)
        result = measure(&job, &timing);
    if (output >= 0) {
        fflush(stdout);
        dup2(output, STDOUT_FILENO);
        close(output);
    }
    if (options->json && job.stage != STAGE_INPUT && print_results(&job, timing) != DONE)
        result = FAILED;
    if (!options->json && timing)
        print_timing(&job, timing);
    pgpu_timing_release(timing);
    return job_finish(&job, result);
}
