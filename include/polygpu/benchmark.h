/* Timing work with the device's own clock. docs/benchmarking.md is the manual. */
#ifndef POLYGPU_BENCHMARK_H
#define POLYGPU_BENCHMARK_H

#include <polygpu/stream.h>

PGPU_BEGIN

#define PGPU_NO_WARM_UP UINT32_MAX
#define PGPU_MAX_ITERATIONS 10000000

enum {
    /* A gate holds the stream until all of a sample is enqueued, so that the host's pace is not
     * timed. It is on by default for a launch that is warmed up, on a real driver with
     * PGPU_FEATURE_GATES. */
    PGPU_BENCHMARK_GATE = 1,
    PGPU_BENCHMARK_NO_GATE = 2,
    PGPU_BENCHMARK_COLD = 4,    /* flush the device's cache before each run */
    PGPU_BENCHMARK_SENSORS = 8, /* read power, clock and temperature, if NVML is there */
    /* Before each run, the arrays that the work has changed get back what they held at the start,
     * from copies on the device. It is on by default, but for a mock's driver. */
    PGPU_BENCHMARK_RESTORE = 16,
    PGPU_BENCHMARK_NO_RESTORE = 32
};

/* Sees each sample, even one that is then taken again, but no warm-up, on the benchmark's thread.
 * Any function may be NULL. None may use the launch or the stream that is being timed. */
typedef struct pgpu_observer {
    void (*before)(void *user);
    void (*during)(void *user); /* at least once, and again and again while the sample runs */
    void (*after)(void *user, double milliseconds);
    void *user;
} pgpu_observer;

typedef struct pgpu_benchmark_options {
    uint32_t struct_size;
    uint32_t flags;
    uint32_t iterations;    /* samples to take at least; 7 by default */
    uint32_t warm_up;       /* untimed runs before them; 2 by default, or PGPU_NO_WARM_UP */
    double warm_up_seconds; /* warming up goes on until this has passed too */
    /* Sampling goes on until half the confidence interval is this share of the median, such as
     * 0.01, or until the budget is spent. With only a noise target, the budget is 2 seconds. */
    double noise;
    double budget_seconds;
    double timeout_seconds; /* the deadline of each run; none by default */
    double flops, bytes;    /* the work in one run, for the rates */
    pgpu_stream *stream;
    pgpu_argument_list *restore; /* uploaded again before each run, outside the timed span */
    const pgpu_observer *observers;
    size_t observer_count;
} pgpu_benchmark_options;
#define PGPU_BENCHMARK_OPTIONS(...) PGPU_SIZED(pgpu_benchmark_options, __VA_ARGS__)

/* Owned by the library; later versions may append fields. */
typedef struct pgpu_timing {
    const double *samples_ms; /* in the order taken, with the overhead taken off */
    size_t sample_count;
    /* Samples of zero or less, from timestamps that were missing or reversed. They stay in
     * samples_ms, and are left out of the figures below. */
    size_t invalid_count;
    double mean_ms;
    double median_ms;
    double minimum_ms;
    double maximum_ms;
    double deviation_ms;    /* the sample standard deviation */
    double quartiles_ms[2]; /* the lower and the upper */
    /* These are PGPU_UNKNOWN with fewer than 6 samples. */
    double confidence_ms[2]; /* holds the true median 95 times in 100 */
    double noise;            /* half of that interval, as a share of the median */
    double overhead_ms;      /* of gated timing itself; otherwise PGPU_UNKNOWN */
    /* At the median; PGPU_UNKNOWN with no count, on a simulator, and for work that is too
     * short to tell from the overhead, whose samples are 1 ns. */
    double gflops, gigabytes_per_second;
    /* The means of power and clock, and the highest temperature; each may be PGPU_UNKNOWN. */
    double watts, clock_mhz, celsius;
    bool throttled; /* power or heat held the clock down at some reading */
    bool gated;
    bool simulated; /* the CPU took this long to simulate the work, which says nothing of a GPU */
    bool restored;  /* every run started from the same arrays: see PGPU_BENCHMARK_RESTORE */
} pgpu_timing;

/* Waits for earlier work on the stream, warms up, then times the launch one run at a time. Each run
 * sees the arrays as they are at this call. But an out or in-out array that only benchmarks and
 * kernels of this name have used is first restored, as by pgpu_argument_list_restore, unless its
 * buffer has been handed out. Outputs are left as one run leaves them. Blocks. The caller releases
 * `timing`. Fails as pgpu_launch_run does, with PGPU_TIMEOUT, or with PGPU_DRIVER_ERROR if no
 * sample is valid. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_benchmark(pgpu_launch *launch,
                                                  const pgpu_benchmark_options *options,
                                                  pgpu_timing **timing);

/* As pgpu_benchmark, timing all that `pipeline` enqueues. If it blocks behind a gate, the gate
 * opens within half a second, and the samples are taken again without one. To restore the buffers
 * that it uses, it is watched in two untimed runs, even with no warm-up. If the second uses other
 * buffers than the first, the pipeline carries state from run to run, and nothing is restored. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_benchmark_pipeline(pgpu_device *device,
                                                           pgpu_pipeline *pipeline, void *user,
                                                           const pgpu_benchmark_options *options,
                                                           pgpu_timing **timing);

PGPU_API void pgpu_timing_release(pgpu_timing *timing);

PGPU_END

#endif
