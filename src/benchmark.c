/* Warm-up, sampling and statistics. A backend only takes single samples. */
#include <math.h>
#include <stdlib.h>

#include "front.h"

enum {
    DEFAULT_ITERATIONS = 7,
    DEFAULT_WARM_UP = 2
};

struct timing {
    pgpu_timing result;
    double samples[]; /* in the order taken, and then as many again for sorting */
};

static pgpu_status read_options(const pgpu_benchmark_options *given, pgpu_device *device,
                                pgpu_benchmark_options *options)
{
    TRY(OPTIONS_READ(pgpu_benchmark_options, given, options));
    TRY(options_check_timeout(options->timeout_seconds));
    if (options->iterations == 0)
        options->iterations = DEFAULT_ITERATIONS;
    if (options->warm_up == 0)
        options->warm_up = DEFAULT_WARM_UP;
    else if (options->warm_up == PGPU_NO_WARM_UP)
        options->warm_up = 0;
    if (options->iterations > PGPU_MAX_ITERATIONS || options->warm_up > PGPU_MAX_ITERATIONS)
        return FAIL(PGPU_BAD_ARGUMENT, "%u iterations after %u to warm up: the limit is %d of each",
                    options->iterations, options->warm_up, PGPU_MAX_ITERATIONS);
    return stream_choose(device, &options->stream);
}

static pgpu_status take_samples(const struct sample *sample, const pgpu_benchmark_options *options,
                                double *samples)
{
    pgpu_device *device = sample->stream->device;
    double ignored;
    TRY(stream_wait(sample->stream, options->timeout_seconds));
    TRY(BACKEND_TRY(device, event_create, sample->start));
    TRY(BACKEND_TRY(device, event_create, sample->stop));
    for (uint32_t i = 0; i < options->warm_up; i++)
        TRY(BACKEND_TRY(device, benchmark, sample, &ignored));
    for (uint32_t i = 0; i < options->iterations; i++)
        TRY(BACKEND_TRY(device, benchmark, sample, &samples[i]));
    return PGPU_OK;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static pgpu_status summarise(struct timing *timing, size_t taken)
{
    double *valid = timing->samples + taken;
    size_t count = 0;
    double sum = 0;
    for (size_t i = 0; i < taken; i++) {
        if (timing->samples[i] > 0) {
            valid[count++] = timing->samples[i];
            sum += timing->samples[i];
        }
    }
    if (count == 0)
        return FAIL(PGPU_DRIVER_ERROR, "all %zu samples have zero or reversed timestamps", taken);

    qsort(valid, count, sizeof *valid, compare);
    double mean = sum / (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (valid[i] - mean) * (valid[i] - mean);
    timing->result = (pgpu_timing){
        .samples_ms = timing->samples,
        .sample_count = taken,
        .invalid_count = taken - count,
        .mean_ms = mean,
        .median_ms = (valid[(count - 1) / 2] + valid[count / 2]) / 2,
        .minimum_ms = valid[0],
        .maximum_ms = valid[count - 1],
        .deviation_ms = count > 1 ? sqrt(squares / (double)(count - 1)) : 0,
    };
    return PGPU_OK;
}

/* `work` comes with its launch or its pipeline set. */
static pgpu_status measure(struct sample work, const pgpu_benchmark_options *options,
                           pgpu_timing **timing)
{
    struct timing *made = calloc(1, sizeof *made + 2 * sizeof(double) * options->iterations);
    if (!made)
        return FAIL_HOST_MEMORY();
    pgpu_device *device = options->stream->device;
    pgpu_event start = {.device = device};
    pgpu_event stop = {.device = device};
    work.stream = options->stream;
    work.start = &start;
    work.stop = &stop;
    work.timeout_seconds = options->timeout_seconds;
    work.wait = event_await;

    pgpu_status status = take_samples(&work, options, made->samples);
    device->vtable->event_destroy(&start);
    device->vtable->event_destroy(&stop);
    if (status == PGPU_OK)
        status = summarise(made, options->iterations);
    made->result.simulated = device->info.features & PGPU_FEATURE_SIMULATED;
    if (status == PGPU_OK)
        *timing = &made->result;
    else
        free(made);
    return status;
}

pgpu_status pgpu_benchmark(pgpu_launch *launch, const pgpu_benchmark_options *options,
                           pgpu_timing **timing)
{
    REQUIRE_OUTPUT(timing);
    REQUIRE(launch);
    pgpu_benchmark_options chosen;
    TRY(read_options(options, launch->device, &chosen));
    if (launch->grid[0] == 0)
        return FAIL(PGPU_BAD_ARGUMENT, "the launch's grid is empty, so there is nothing to time");
    os_lock(&launch->mutex);
    pgpu_status status = launch_refresh(launch);
    if (status == PGPU_OK)
        status = measure((struct sample){.launch = launch}, &chosen, timing);
    os_unlock(&launch->mutex);
    return status;
}

struct pipeline {
    pgpu_pipeline *function;
    void *user;
};

/* A pipeline may return a failure of its own, for which nothing has been recorded. */
static pgpu_status run_pipeline(void *context, pgpu_stream *stream)
{
    const struct pipeline *pipeline = context;
    unsigned before = error_count();
    pgpu_status status = pipeline->function(pipeline->user, stream);
    if (status != PGPU_OK && error_count() == before)
        return FAIL(status, "the pipeline returned '%s'", pgpu_status_name(status));
    return error_explain(status, "the pipeline");
}

pgpu_status pgpu_benchmark_pipeline(pgpu_device *device, pgpu_pipeline *pipeline, void *user,
                                    const pgpu_benchmark_options *options, pgpu_timing **timing)
{
    REQUIRE_OUTPUT(timing);
    REQUIRE(device);
    REQUIRE(pipeline);
    pgpu_benchmark_options chosen;
    TRY(read_options(options, device, &chosen));
    struct pipeline given = {pipeline, user};
    return measure((struct sample){.pipeline = run_pipeline, .user = &given}, &chosen, timing);
}

void pgpu_timing_release(pgpu_timing *timing)
{
    free(timing);
}
