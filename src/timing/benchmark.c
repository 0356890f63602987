/* The benchmark loop: its options, the warm-up, and the rule for when to stop sampling. */
#include <math.h>
#include <stdlib.h>

#include "timing/timing.h"

enum {
    DEFAULT_ITERATIONS = 7,
    DEFAULT_WARM_UP = 2,
    DEFAULT_BUDGET_SECONDS = 2
};

struct timing {
    pgpu_timing result;
    double *samples; /* `capacity` slots in the order taken, then as many again for sorting */
    size_t capacity;
};

static pgpu_status check_amounts(const pgpu_benchmark_options *options)
{
    const char *const names[] = {"warm_up_seconds", "noise", "budget_seconds", "flops", "bytes"};
    const double amounts[] = {options->warm_up_seconds, options->noise, options->budget_seconds,
                              options->flops, options->bytes};
    for (size_t i = 0; i < COUNT(amounts); i++)
        if (!isfinite(amounts[i]) || amounts[i] < 0)
            return FAIL(PGPU_BAD_ARGUMENT, "%s is %g; it must be finite and at least 0", names[i],
                        amounts[i]);
    if (options->iterations > PGPU_MAX_ITERATIONS ||
        (options->warm_up > PGPU_MAX_ITERATIONS && options->warm_up != PGPU_NO_WARM_UP))
        return FAIL(PGPU_BAD_ARGUMENT, "%u iterations after %u to warm up: the limit is %d of each",
                    options->iterations, options->warm_up, PGPU_MAX_ITERATIONS);
    return options_check_timeout(options->timeout_seconds);
}

/* Validates the options and fills in defaults. Afterwards PGPU_BENCHMARK_GATE and
 * PGPU_BENCHMARK_RESTORE are set exactly if those features are on. */
static pgpu_status read_options(const pgpu_benchmark_options *given, pgpu_device *device,
                                bool gates_by_default, pgpu_benchmark_options *options)
{
    bool gates;
    bool restores;
    TRY(OPTIONS_READ(pgpu_benchmark_options, given, options));
    TRY(options_check_flags(options->flags, PGPU_BENCHMARK_GATE | PGPU_BENCHMARK_NO_GATE |
                                                PGPU_BENCHMARK_COLD | PGPU_BENCHMARK_SENSORS |
                                                PGPU_BENCHMARK_RESTORE |
                                                PGPU_BENCHMARK_NO_RESTORE));
    TRY(check_amounts(options));
    if (options->observer_count > 0)
        REQUIRE(options->observers);
    /* A kernel's first run may load it, which cannot be done behind a gate. */
    TRY(OPTIONS_SWITCH(options->flags, PGPU_BENCHMARK_GATE, PGPU_BENCHMARK_NO_GATE,
                       gates_by_default && options->warm_up != PGPU_NO_WARM_UP, &gates));
    TRY(OPTIONS_SWITCH(options->flags, PGPU_BENCHMARK_RESTORE, PGPU_BENCHMARK_NO_RESTORE,
                       device->defaults.restores, &restores));
    options->flags |= (gates ? PGPU_BENCHMARK_GATE : 0) | (restores ? PGPU_BENCHMARK_RESTORE : 0);
    if (options->iterations == 0)
        options->iterations = DEFAULT_ITERATIONS;
    if (options->warm_up == 0)
        options->warm_up = DEFAULT_WARM_UP;
    else if (options->warm_up == PGPU_NO_WARM_UP)
        options->warm_up = 0;
    if (options->noise > 0 && options->budget_seconds == 0)
        options->budget_seconds = DEFAULT_BUDGET_SECONDS;
    return stream_choose(device, &options->stream);
}

/* Measures elapsed time by the host's clock or the summed device time, whichever is ahead. */
struct stopwatch {
    double start, device_ms;
};

static bool has_passed(const struct stopwatch *watch, double seconds)
{
    return watch->device_ms >= seconds * 1e3 || os_seconds() >= watch->start + seconds;
}

static pgpu_status warm_up(struct sampler *sampler)
{
    const pgpu_benchmark_options *options = sampler->options;
    struct stopwatch watch = {os_seconds(), 0};
    for (uint64_t i = 0; i < options->warm_up || !has_passed(&watch, options->warm_up_seconds);
         i++) {
        double milliseconds;
        TRY(sampler_take(sampler, false, 0, &milliseconds));
        watch.device_ms += fmax(milliseconds, 0);
    }
    return PGPU_OK;
}

static pgpu_status add_sample(struct timing *timing, double milliseconds)
{
    pgpu_timing *result = &timing->result;
    if (result->sample_count == timing->capacity) {
        const size_t capacity = 2 * timing->capacity + DEFAULT_ITERATIONS;
        double *samples = realloc(timing->samples, 2 * capacity * sizeof *samples);
        if (!samples)
            return FAIL_HOST_MEMORY();
        result->samples_ms = timing->samples = samples;
        timing->capacity = capacity;
    }
    timing->samples[result->sample_count++] = milliseconds;
    result->invalid_count += !(milliseconds > 0);
    return PGPU_OK;
}

/* Whether the noise has fallen to `target`. The test sorts the samples, so it runs only when their
 * number has grown by an eighth. */
static bool has_converged(struct timing *timing, double target, size_t *next_check)
{
    pgpu_timing *result = &timing->result;
    const size_t valid = result->sample_count - result->invalid_count;
    if (target == 0 || valid < *next_check)
        return false;
    *next_check = valid + valid / 8 + 1;
    statistics_summarise(result, timing->samples + timing->capacity);
    return result->noise <= target;
}

static pgpu_status take_samples(struct sampler *sampler, struct timing *timing)
{
    const pgpu_benchmark_options *options = sampler->options;
    pgpu_timing *result = &timing->result;
    struct stopwatch watch = {os_seconds(), 0};
    size_t next_check = MIN_FOR_AN_INTERVAL;
    result->gated = sampler->gated;
    result->sample_count = result->invalid_count = 0;
    do {
        double milliseconds;
        TRY(sampler_take(sampler, true, result->overhead_ms, &milliseconds));
        TRY(add_sample(timing, milliseconds));
        watch.device_ms += fmax(milliseconds, 0);
    } while (result->gated == sampler->gated && result->sample_count < PGPU_MAX_ITERATIONS &&
             (result->sample_count < options->iterations ||
              !(has_passed(&watch, options->budget_seconds) ||
                has_converged(timing, options->noise, &next_check))));
    return PGPU_OK;
}

static double rate_of(double count, const pgpu_timing *timing)
{
    return count > 0 && !timing->simulated && timing->median_ms > SHORTEST_SAMPLE_MS
               ? count / timing->median_ms * 1e-6
               : PGPU_UNKNOWN;
}

static pgpu_status run(struct sampler *sampler, struct timing *timing)
{
    const pgpu_benchmark_options *options = sampler->options;
    pgpu_timing *result = &timing->result;
    /* Calibration may compile, so it comes before the warm-up. The warm-up itself is not gated. */
    if (options->flags & PGPU_BENCHMARK_GATE)
        TRY(sampler_gate(sampler, &result->overhead_ms));
    const bool gated = sampler->gated;
    sampler->gated = false;
    TRY(warm_up(sampler));
    sampler->gated = gated;
    do
        TRY(take_samples(sampler, timing));
    while (result->gated != sampler->gated);
    if (result->invalid_count == result->sample_count)
        return FAIL(PGPU_DRIVER_ERROR, "all %zu samples have zero or reversed timestamps",
                    result->sample_count);

    TRY(restorer_finish(sampler->restorer, &result->restored));
    statistics_summarise(result, timing->samples + timing->capacity);
    sensors_report(&sampler->sensors, result);
    result->overhead_ms = result->gated ? result->overhead_ms : PGPU_UNKNOWN;
    result->simulated = options->stream->device->info.features & PGPU_FEATURE_SIMULATED;
    result->gflops = rate_of(options->flops, result);
    result->gigabytes_per_second = rate_of(options->bytes, result);
    return PGPU_OK;
}

static pgpu_status measure(struct sample work, const pgpu_benchmark_options *options,
                           pgpu_timing **timing)
{
    struct sampler sampler;
    struct timing *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_HOST_MEMORY();
    pgpu_status status = sampler_open(&sampler, work, options);
    if (status == PGPU_OK)
        status = run(&sampler, made);
    sampler_close(&sampler, status);
    if (status == PGPU_OK)
        *timing = &made->result;
    else
        pgpu_timing_release(&made->result);
    return status;
}

pgpu_status pgpu_benchmark(pgpu_launch *launch, const pgpu_benchmark_options *options,
                           pgpu_timing **timing)
{
    REQUIRE_OUTPUT(timing);
    REQUIRE(launch);
    pgpu_benchmark_options chosen;
    TRY(read_options(options, launch->device, launch->device->defaults.optimises, &chosen));
    if (launch->grid[0] == 0)
        return FAIL(PGPU_BAD_ARGUMENT, "the launch's grid is empty, so there is nothing to time");
    os_lock(&launch->mutex);
    pgpu_status status = launch_refresh(launch);
    if (status == PGPU_OK)
        status = measure((struct sample){.launch = launch}, &chosen, timing);
    os_unlock(&launch->mutex);
    return status;
}

pgpu_status pgpu_benchmark_pipeline(pgpu_device *device, pgpu_pipeline *pipeline, void *user,
                                    const pgpu_benchmark_options *options, pgpu_timing **timing)
{
    REQUIRE_OUTPUT(timing);
    REQUIRE(device);
    REQUIRE(pipeline);
    pgpu_benchmark_options chosen;
    TRY(read_options(options, device, false, &chosen));
    /* With only one run, there is nothing to restore. */
    if (chosen.warm_up == 0 && chosen.iterations == 1 &&
        chosen.warm_up_seconds + chosen.budget_seconds == 0)
        chosen.flags &= ~(uint32_t)PGPU_BENCHMARK_RESTORE;
    if ((chosen.flags & PGPU_BENCHMARK_RESTORE) && chosen.warm_up < WATCHED_RUNS)
        chosen.warm_up = WATCHED_RUNS;
    return measure((struct sample){.pipeline = pipeline, .user = user}, &chosen, timing);
}

void pgpu_timing_release(pgpu_timing *timing)
{
    if (timing)
        free(((struct timing *)timing)->samples);
    free(timing);
}
