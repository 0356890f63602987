/* Takes one sample: restores and flushes first, gates the work, calls the observers, and subtracts
 * the overhead of timing. */
#include "timing/timing.h"

enum {
    FLUSH_BYTES = 256 << 20, /* as large as the last-level cache of any GPU */
    CALIBRATION_RUNS = 21
};

static void call_during(void *user)
{
    struct sampler *sampler = user;
    const pgpu_benchmark_options *options = sampler->options;
    sensors_read(&sampler->sensors);
    for (size_t i = 0; i < options->observer_count; i++)
        if (options->observers[i].during)
            options->observers[i].during(options->observers[i].user);
}

static pgpu_status finish(void *user)
{
    struct sampler *sampler = user;
    const pgpu_benchmark_options *options = sampler->options;
    gate_open(&sampler->keeper);
    if (sampler->observed && (options->observer_count > 0 || sampler->sensors.gpu))
        return event_poll(&sampler->stop, options->timeout_seconds, call_during, sampler);
    return event_await(&sampler->stop, options->timeout_seconds);
}

static pgpu_status run_pipeline(void *user, pgpu_stream *stream)
{
    struct sampler *sampler = user;
    struct watcher *outer = use_watch(restorer_watcher(sampler->restorer));
    const pgpu_status status = pipeline_run(&sampler->pipeline, stream);
    use_watch(outer);
    return status;
}

pgpu_status sampler_open(struct sampler *sampler, struct sample work,
                         const pgpu_benchmark_options *options)
{
    pgpu_device *device = options->stream->device;
    *sampler = (struct sampler){
        .sample = work, .options = options, .start.device = device, .stop.device = device};
    sampler->pipeline = (struct pipeline){work.pipeline, work.user};
    sampler->sample.pipeline = run_pipeline;
    sampler->sample.user = sampler;
    sampler->sample.stream = options->stream;
    sampler->sample.start = &sampler->start;
    sampler->sample.stop = &sampler->stop;
    sampler->sample.finish = finish;
    sampler->sample.sampler = sampler;
    sensors_open(device, options->flags & PGPU_BENCHMARK_SENSORS, &sampler->sensors);
    TRY(stream_wait(options->stream, options->timeout_seconds));
    TRY(BACKEND_TRY_OPTIONAL(device, event_create, &sampler->start));
    TRY(BACKEND_TRY_OPTIONAL(device, event_create, &sampler->stop));
    if (options->flags & PGPU_BENCHMARK_RESTORE)
        TRY(restorer_open(work.launch, options, &sampler->restorer));
    if (!(options->flags & PGPU_BENCHMARK_COLD))
        return PGPU_OK;
    const int64_t most = device->info.memory_bytes / 8;
    return pgpu_buffer_create(device, (uint64_t)(most < FLUSH_BYTES ? most : FLUSH_BYTES),
                              &sampler->flush);
}

void sampler_close(struct sampler *sampler, pgpu_status status)
{
    const struct vtable *vtable = sampler->start.device->vtable;
    gate_release(&sampler->keeper);
    vtable->event_destroy(&sampler->start);
    vtable->event_destroy(&sampler->stop);
    /* Freeing the flush buffer would wait for the work that timed out, so pool it instead. */
    if (sampler->flush && status == PGPU_TIMEOUT)
        sampler->flush->pooled = true;
    pgpu_buffer_release(sampler->flush);
    restorer_close(sampler->restorer, status);
}

static pgpu_status time_once(struct sampler *sampler, const struct sample *sample,
                             double *milliseconds)
{
    sampler->gated = sampler->gated && gate_close(&sampler->keeper, sample->stream);
    const pgpu_status status = BACKEND_TRY(sample->stream->device, benchmark, sample, milliseconds);
    gate_open(&sampler->keeper);
    sampler->gated &= !sampler->keeper.forced;
    return status;
}

pgpu_status sampler_take(struct sampler *sampler, bool observed, double overhead_ms,
                         double *milliseconds)
{
    const pgpu_benchmark_options *options = sampler->options;
    const size_t observers = observed ? options->observer_count : 0;
    TRY(restorer_before_run(sampler->restorer));
    if (options->restore)
        TRY(pgpu_argument_list_restore(options->restore, options->stream));
    if (sampler->flush)
        TRY(pgpu_buffer_fill(sampler->flush, 0, sampler->flush->size, "", 1, options->stream));
    for (size_t i = 0; i < observers; i++)
        if (options->observers[i].before)
            options->observers[i].before(options->observers[i].user);
    sampler->observed = observed;
    const bool was_timing = history_set_timing(sampler->restorer != NULL);
    const pgpu_status status = time_once(sampler, &sampler->sample, milliseconds);
    if (sampler->sample.launch)
        launch_note_run(sampler->sample.launch, options->stream);
    history_set_timing(was_timing);
    TRY(status);
    restorer_after_run(sampler->restorer);
    if (sampler->gated && *milliseconds > 0)
        *milliseconds = *milliseconds > overhead_ms + SHORTEST_SAMPLE_MS
                            ? *milliseconds - overhead_ms
                            : SHORTEST_SAMPLE_MS;
    for (size_t i = 0; i < observers; i++)
        if (options->observers[i].after)
            options->observers[i].after(options->observers[i].user, *milliseconds);
    return PGPU_OK;
}

/* Runs `launch`, or does nothing if it is NULL. */
static pgpu_status run_empty(void *launch, pgpu_stream *stream)
{
    return launch ? pgpu_launch_run(launch, stream) : PGPU_OK;
}

static pgpu_status time_empty(struct sampler *sampler, pgpu_launch *launch, double *median_ms)
{
    double samples[CALIBRATION_RUNS];
    struct sample sample = sampler->sample;
    sample.launch = NULL;
    sample.pipeline = run_empty;
    sample.user = launch;
    TRY(run_empty(launch, sample.stream));
    /* Once most of the runs agree, the rest cannot move the median. */
    size_t count = 0;
    for (size_t agree = 0; count < CALIBRATION_RUNS && agree <= CALIBRATION_RUNS / 2; count++) {
        TRY(time_once(sampler, &sample, &samples[count]));
        agree += samples[count] == samples[0];
    }
    *median_ms = statistics_median(samples, count);
    return PGPU_OK;
}

/* Estimates the overhead of timing. It is at least the time measured around no work, and at most
 * the time around an empty kernel, so the midpoint is wrong by at most half their difference. */
static pgpu_status calibrate(struct sampler *sampler, pgpu_device *device)
{
    double least = 0;
    double most = 0;
    sampler->observed = false;
    TRY(time_empty(sampler, NULL, &least));
    const pgpu_source empty = {.path = "empty.pgpu", .text = "PGPU_KERNEL void pgpu_empty() {}"};
    pgpu_launch *launch = launch_own_kernel(device, empty, "pgpu_empty", NULL, 0,
                                            &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1}));
    const bool bounded = launch != NULL;
    const pgpu_status status = bounded ? time_empty(sampler, launch, &most) : PGPU_OK;
    pgpu_launch_release(launch);
    device->gate.overhead_ms = bounded ? (least + most) / 2 : least;
    device->gate.calibrated = status == PGPU_OK && sampler->gated;
    return status;
}

pgpu_status sampler_gate(struct sampler *sampler, double *overhead_ms)
{
    pgpu_device *device = sampler->start.device;
    sampler->gated = gate_acquire(device, &sampler->keeper);
    if (sampler->gated && !device->gate.calibrated)
        TRY(calibrate(sampler, device));
    *overhead_ms = sampler->gated ? device->gate.overhead_ms : 0;
    return PGPU_OK;
}
