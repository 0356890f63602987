/* What the files about benchmarks share. */
#ifndef TIMING_TIMING_H
#define TIMING_TIMING_H

#include "front.h"

#define SHORTEST_SAMPLE_MS 1e-6

enum {
    FEWEST_FOR_AN_INTERVAL = 6
};

/* statistics.c */

/* Fills in the figures that follow from timing->samples_ms, which must be valid for one at least.
 * `room` holds as many. */
void statistics_summarise(pgpu_timing *timing, double *room);
/* Sorts the values. */
double statistics_median(double *values, size_t count);

/* gate.c */

/* One benchmark's hold on its device's gate. */
struct gatekeeper {
    pgpu_device *device;      /* NULL if it has none */
    _Atomic(uint32_t) closed; /* what the word must reach to open the latest gate */
    atomic_bool forced;
    os_thread watchdog;
    int alarm[2];
};

/* Returns false if the device's gate cannot be had. Records no error. */
bool gate_acquire(pgpu_device *device, struct gatekeeper *keeper);
void gate_release(struct gatekeeper *keeper);
/* Holds back later work on the stream. Returns false if it cannot, recording no error. */
bool gate_close(struct gatekeeper *keeper, pgpu_stream *stream);
void gate_open(struct gatekeeper *keeper);

/* sensors.c */

struct sensors {
    void *gpu; /* NULL if there is nothing to read */
    double next_reading;
    double sums[2], counts[2]; /* of watts and of MHz */
    double hottest;
    bool throttled;
};

/* Finds the device in NVML, if `wanted`. Records no error. */
void sensors_open(pgpu_device *device, bool wanted, struct sensors *sensors);
/* An observer's `during`. */
void sensors_read(void *sensors);
void sensors_report(const struct sensors *sensors, pgpu_timing *timing);

/* sampler.c */

/* Takes single samples of one piece of work. */
struct sampler {
    struct sample sample;
    const pgpu_benchmark_options *options;
    pgpu_event start, stop;
    struct gatekeeper keeper;
    struct sensors sensors;
    pgpu_buffer *flush;
    bool gated;    /* the next sample will be, and each so far was since it last changed */
    bool observed; /* the one under way is */
};

/* `work` has its launch or its pipeline. Whatever the outcome, end with sampler_close. */
pgpu_status sampler_open(struct sampler *sampler, struct sample work,
                         const pgpu_benchmark_options *options);
void sampler_close(struct sampler *sampler, pgpu_status status);
/* Turns `gated` on if it can, and gives what gated timing adds to a sample. */
pgpu_status sampler_gate(struct sampler *sampler, double *overhead_ms);
/* Clears `gated` if the gate did not hold. */
pgpu_status sampler_take(struct sampler *sampler, bool observed, double overhead_ms,
                         double *milliseconds);

#endif
