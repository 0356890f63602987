/* Timing work with the device's own clock. */
#ifndef POLYGPU_BENCHMARK_H
#define POLYGPU_BENCHMARK_H

#include <polygpu/base.h>

PGPU_BEGIN

#define PGPU_NO_WARM_UP UINT32_MAX
#define PGPU_MAX_ITERATIONS 10000000

typedef struct pgpu_benchmark_options {
    uint32_t struct_size;
    uint32_t iterations; /* samples to take; 7 by default */
    uint32_t warm_up;    /* untimed runs before them; 2 by default, or PGPU_NO_WARM_UP */
    uint32_t reserved;
    double timeout_seconds; /* for each run; none by default */
    pgpu_stream *stream;
} pgpu_benchmark_options;
#define PGPU_BENCHMARK_OPTIONS(...) PGPU_SIZED(pgpu_benchmark_options, __VA_ARGS__)

/* Owned by the library; later versions may append fields. */
typedef struct pgpu_timing {
    const double *samples_ms; /* in the order taken */
    size_t sample_count;
    /* Samples of zero or less, from timestamps that were missing or reversed. They stay in
     * samples_ms, and are left out of the figures below. */
    size_t invalid_count;
    double mean_ms;
    double median_ms;
    double minimum_ms;
    double maximum_ms;
    double deviation_ms; /* the sample standard deviation */
    bool simulated; /* the CPU took this long to simulate the work, which says nothing of a GPU */
} pgpu_timing;

/* Waits for earlier work on the stream, warms up, then times the launch one run at a time. Blocks.
 * The caller releases `timing`. Fails as pgpu_launch_run does, with PGPU_TIMEOUT, or with
 * PGPU_DRIVER_ERROR if no sample is valid. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_benchmark(pgpu_launch *launch,
                                                  const pgpu_benchmark_options *options,
                                                  pgpu_timing **timing);

/* Enqueues one round of work on `stream`. Any status but PGPU_OK ends the benchmark with it. */
typedef pgpu_status pgpu_pipeline(void *user, pgpu_stream *stream);

/* As pgpu_benchmark, timing all that `pipeline` enqueues. It is called on this thread. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_benchmark_pipeline(pgpu_device *device,
                                                           pgpu_pipeline *pipeline, void *user,
                                                           const pgpu_benchmark_options *options,
                                                           pgpu_timing **timing);

PGPU_API void pgpu_timing_release(pgpu_timing *timing);

PGPU_END

#endif
