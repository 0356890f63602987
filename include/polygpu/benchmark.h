/* Timing a launch, or any work on a stream, with the device's own clock. docs/benchmarking.md is
 * the manual.
 *
 *     PGPU_SCOPED(pgpu_timing, timing);
 *     PGPU_CHECK(pgpu_benchmark(launch, &PGPU_BENCHMARK_OPTIONS(.iterations = 20), &timing));
 *     printf("%g ms\n", timing->median_ms);
 */
#ifndef POLYGPU_BENCHMARK_H
#define POLYGPU_BENCHMARK_H

#include <polygpu/stream.h>

PGPU_BEGIN

/* As pgpu_benchmark_options.warm_up, asks for no warm-up runs, because 0 selects the default. */
#define PGPU_NO_WARM_UP UINT32_MAX

/* The most samples, and the largest count of warm-up runs, that a benchmark accepts. */
#define PGPU_MAX_ITERATIONS 10000000

/* Flags for pgpu_benchmark_options.flags. A flag and its NO_ form cannot both be set. */
enum {
    /* A gate holds the stream until all of a sample is enqueued, so that the host's pace is not
     * timed. Gating is on by default for a launch that is warmed up, on a real driver with
     * PGPU_FEATURE_GATES. */
    PGPU_BENCHMARK_GATE = 1,
    PGPU_BENCHMARK_NO_GATE = 2,
    PGPU_BENCHMARK_COLD = 4,    /* flush the device's cache before each run */
    PGPU_BENCHMARK_SENSORS = 8, /* read power, clock and temperature, if NVML is there */
    /* Before each run, the arrays that the work has changed get back their starting contents, from
     * copies on the device. Restoring is on by default, except with a mock's driver. */
    PGPU_BENCHMARK_RESTORE = 16,
    PGPU_BENCHMARK_NO_RESTORE = 32
};

/* Callbacks around each sample, which run on the benchmark's thread. An observer sees every sample,
 * even one that is then taken again, but no warm-up run. Any callback may be NULL. No callback may
 * use the launch or the stream that is being timed. */
typedef struct pgpu_observer {
    void (*before)(void *user);
    void (*during)(void *user); /* called at least once, and repeatedly while the sample runs */
    void (*after)(void *user, double milliseconds);
    void *user; /* passed to each callback */
} pgpu_observer;

typedef struct pgpu_benchmark_options {
    uint32_t struct_size;
    uint32_t flags;         /* PGPU_BENCHMARK_* flags */
    uint32_t iterations;    /* the least number of samples; 7 by default */
    uint32_t warm_up;       /* untimed runs before sampling; 2 by default, or PGPU_NO_WARM_UP */
    double warm_up_seconds; /* the least time to spend warming up */
    /* The noise target: sampling goes on until half the confidence interval is this share of the
     * median, such as 0.01, or until `budget_seconds` is spent. */
    double noise;
    /* Sampling goes on past `iterations` until this time is spent or the noise target is met. The
     * default is 2 seconds with a noise target, and otherwise 0. */
    double budget_seconds;
    double timeout_seconds;      /* the deadline of each run; none by default */
    double flops, bytes;         /* operations and bytes in one run, for the rates in pgpu_timing */
    pgpu_stream *stream;         /* the stream that the work runs on */
    pgpu_argument_list *restore; /* a list to upload again before each run, untimed */
    const pgpu_observer *observers;
    size_t observer_count;
} pgpu_benchmark_options;
#define PGPU_BENCHMARK_OPTIONS(...) PGPU_SIZED(pgpu_benchmark_options, __VA_ARGS__)

/* The result of a benchmark, in milliseconds per run. The library allocates this struct, and later
 * versions may append fields. */
typedef struct pgpu_timing {
    const double *samples_ms; /* in the order taken, with the overhead subtracted */
    size_t sample_count;
    /* The count of samples of zero or less, from timestamps that were missing or reversed. Invalid
     * samples stay in samples_ms, but are left out of the statistics. */
    size_t invalid_count;
    double mean_ms;
    double median_ms;
    double minimum_ms;
    double maximum_ms;
    double deviation_ms;    /* the sample standard deviation */
    double quartiles_ms[2]; /* the lower and the upper quartile */
    /* The 95% confidence interval of the median; PGPU_UNKNOWN with fewer than 6 valid samples. */
    double confidence_ms[2];
    double noise; /* half of confidence_ms's width, as a share of the median; or PGPU_UNKNOWN */
    double overhead_ms; /* the cost of gated timing itself; PGPU_UNKNOWN with no gate */
    /* The rates at the median time. A rate is PGPU_UNKNOWN if the options gave no count, on a
     * simulator, and for work too short to tell from the overhead, whose samples are 1 ns. */
    double gflops, gigabytes_per_second;
    /* The mean power, the mean clock and the highest temperature, from PGPU_BENCHMARK_SENSORS. Each
     * may be PGPU_UNKNOWN. */
    double watts, clock_mhz, celsius;
    bool throttled; /* power or heat held the clock down at some reading */
    bool gated;     /* the samples were taken behind a gate: see PGPU_BENCHMARK_GATE */
    bool simulated; /* the times are the CPU's, simulating the work, and say nothing of a GPU */
    bool restored;  /* every run started from the same arrays: see PGPU_BENCHMARK_RESTORE */
} pgpu_timing;

/* Waits for earlier work on the stream, warms up, and then times the launch one run at a time.
 * Blocks until done. The caller releases `timing`.
 *
 * Each run sees the arrays as they are at this call, with one exception: an out or in-out array
 * that only benchmarks and kernels of this name have used is first restored, as by
 * pgpu_argument_list_restore, unless its buffer has been handed out. Afterwards, the outputs hold
 * the result of one run.
 *
 * Fails as pgpu_launch_run does; with PGPU_BAD_ARGUMENT for a launch whose grid is empty; with
 * PGPU_TIMEOUT if a run misses its deadline; or with PGPU_DRIVER_ERROR if no sample is valid.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_benchmark(pgpu_launch *launch,
                                                  const pgpu_benchmark_options *options,
                                                  pgpu_timing **timing);

/* Times all the work that one call of `pipeline` enqueues, and otherwise behaves as pgpu_benchmark.
 * A pipeline is gated only with PGPU_BENCHMARK_GATE. If the pipeline blocks behind a gate, the gate
 * opens within half a second, and the samples are taken again without a gate.
 *
 * To find the buffers to restore, the benchmark watches two untimed runs, even with no warm-up,
 * unless just one run is asked for. If the second run uses other buffers than the first, the
 * pipeline carries state from run to run, and nothing is restored.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_benchmark_pipeline(pgpu_device *device,
                                                           pgpu_pipeline *pipeline, void *user,
                                                           const pgpu_benchmark_options *options,
                                                           pgpu_timing **timing);

/* Releases a timing, with its samples. */
PGPU_API void pgpu_timing_release(pgpu_timing *timing);

PGPU_END

#endif
