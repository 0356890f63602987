/* Gates, stopping rules, observers and what happens between samples, on the scripted clock. */
#include <math.h>
#include <stdlib.h>

#include "fixture.h"

static int32_t counter;

#define CLOCK(...) \
    pgpu_mock_script_clock(mock, (double[]){__VA_ARGS__}, COUNT(((double[]){__VA_ARGS__})))

static pgpu_status benchmark(pgpu_benchmark_options options)
{
    if (!launch) {
        counter = 0;
        launch_counter(&counter, 1);
    }
    pgpu_timing_release(timing);
    return pgpu_benchmark(launch, &options, &timing);
}
#define BENCHMARK(...) benchmark(PGPU_BENCHMARK_OPTIONS(__VA_ARGS__))

ON(CUHIP, a_gate_holds_each_sample_and_its_overhead_is_taken_off)
{
    CLOCK(0.5);
    OK(BENCHMARK(.iterations = 1));
    assert_true(!timing->gated && timing->overhead_ms == PGPU_UNKNOWN);
    OK(BENCHMARK(.flags = PGPU_BENCHMARK_GATE));
    assert_true(timing->gated && timing->overhead_ms == 0.25);

    CLOCK(9, 4, 0.125);
    pgpu_mock_forget(mock);
    OK(BENCHMARK(.flags = PGPU_BENCHMARK_GATE, .warm_up = 1, .iterations = 2));
    assert_true(timing->samples_ms[0] == 3.75 && timing->samples_ms[1] == 1e-6);
    assert_true(timing->noise == PGPU_UNKNOWN);
    assert_int_equal(pgpu_mock_count(mock, "*WaitValue32"), 2);

    /* Over several samples, the calls would include any order. */
    pgpu_mock_forget(mock);
    OK(BENCHMARK(.flags = PGPU_BENCHMARK_GATE, .warm_up = 1, .iterations = 1));
    pgpu_assert_calls_include(mock, "*WaitValue32(stream1, pinned1, *)\n*EventRecord(*)\n"
                                    "*LaunchKernel(*)\n*EventRecord(*)\n*EventSynchronize(*)");
}

ON(H100, work_that_is_lost_in_the_overhead_has_no_rate)
{
    OK(BENCHMARK(.flags = PGPU_BENCHMARK_GATE));
    CLOCK(0.25);
    OK(BENCHMARK(.flags = PGPU_BENCHMARK_GATE, .flops = 1));
    assert_true(timing->median_ms == 1e-6 && timing->gflops == PGPU_UNKNOWN);
}

ON(ALL, with_no_gate_to_be_had_samples_are_plain)
{
    if (profile != PGPU_MOCK_OPENCL_GPU)
        pgpu_mock_fail(mock, &PGPU_MOCK_FAULT(.call = pick("cuStreamWaitValue32",
                                                           "hipStreamWaitValue32", NULL),
                                              .code = 801, .for_good = 1));
    OK(BENCHMARK(.flags = PGPU_BENCHMARK_GATE));
    assert_true(!timing->gated && timing->median_ms == 1 && timing->sample_count == 7);
}

static pgpu_status run_and_wait(void *user, pgpu_stream *on)
{
    const pgpu_status status = pgpu_launch_run(user, on);
    return status == PGPU_OK ? pgpu_stream_wait(on, PGPU_NO_TIMEOUT) : status;
}

ON(H100, a_pipeline_that_blocks_behind_a_gate_is_let_through_and_timed_again)
{
    launch_counter(&counter, 1);
    OK(pgpu_benchmark_pipeline(device, run_and_wait, launch,
                               &PGPU_BENCHMARK_OPTIONS(.flags = PGPU_BENCHMARK_GATE), &timing));
    assert_true(!timing->gated && timing->sample_count == 7 && timing->minimum_ms == 1);
}

ON(ALL, a_deadline_holds_behind_a_gate_and_after_a_flush)
{
    REMAKE(.memory_bytes = 8000);
    OK(open_device());
    OK(BENCHMARK(.flags = PGPU_BENCHMARK_GATE));
    pgpu_mock_hang(mock, true);
    REFUSED(PGPU_TIMEOUT,
            BENCHMARK(.flags = PGPU_BENCHMARK_GATE | PGPU_BENCHMARK_COLD, .timeout_seconds = 1e-3,
                      .warm_up = PGPU_NO_WARM_UP),
            "may still be running");
    pgpu_mock_hang(mock, false);
}

ON(ALL, warming_up_and_sampling_go_on_for_their_times)
{
    CLOCK(1e6);
    OK(BENCHMARK(.warm_up_seconds = 4500, .budget_seconds = 11500));
    assert_true(timing->sample_count == 12 && totals->launches == 17);
    OK(BENCHMARK(.iterations = 3, .budget_seconds = 1));
    assert_int_equal(timing->sample_count, 3);
}

ON(H100, sampling_stops_at_the_noise_target_or_else_at_the_budget)
{
    CLOCK(100, 300, 200);
    OK(BENCHMARK(.warm_up = PGPU_NO_WARM_UP, .noise = 0.01, .budget_seconds = 1000));
    assert_true(timing->sample_count == 10 && timing->noise == 0);
    CLOCK(1e5, 2e5, 3e5, 4e5, 5e5, 6e5, 7e5, 8e5, 9e5);
    OK(BENCHMARK(.warm_up = PGPU_NO_WARM_UP, .noise = 0.01, .budget_seconds = 4000));
    assert_true(timing->sample_count == 9 && timing->noise > 0.01);
    REFUSED(PGPU_BAD_ARGUMENT, BENCHMARK(.noise = -1), "noise is -1");
    REFUSED(PGPU_BAD_ARGUMENT, BENCHMARK(.budget_seconds = INFINITY), "budget_seconds is inf");
}

ON(H100, quartiles_the_interval_and_rates)
{
    double times[101];
    for (size_t i = 0; i < COUNT(times); i++)
        times[i] = (double)(i * 37 % 101 + 1);
    pgpu_mock_script_clock(mock, times, COUNT(times));
    OK(BENCHMARK(.warm_up = PGPU_NO_WARM_UP, .iterations = 101, .flops = 102e6));
    assert_true(timing->quartiles_ms[0] == 26 && timing->quartiles_ms[1] == 76);
    /* The binomial distribution gives the 41st and the 61st of 101. */
    assert_true(timing->confidence_ms[0] == 41 && timing->confidence_ms[1] == 61);
    assert_true(fabs(timing->noise - 10.0 / 51) < 1e-12 && fabs(timing->gflops - 2) < 1e-12);
    assert_true(timing->gigabytes_per_second == PGPU_UNKNOWN);
}

ON(H100, inputs_are_restored_and_the_cache_flushed_outside_the_timed_span)
{
    REMAKE(.memory_bytes = 8000);
    OK(open_device());
    counter = 0;
    launch_counter(&counter, 1);
    OK(BENCHMARK(.flags = PGPU_BENCHMARK_COLD, .restore = list));
    assert_int_equal(pgpu_mock_count(mock, "cuMemsetD8Async(*, 0, 1000, stream1)"), 9);
    OK(pgpu_argument_list_download(list, NULL));
    assert_int_equal(counter, 1);

    /* Over several samples, the calls would include any order. */
    pgpu_mock_forget(mock);
    OK(BENCHMARK(.flags = PGPU_BENCHMARK_COLD, .restore = list, .warm_up = PGPU_NO_WARM_UP,
                 .iterations = 1));
    pgpu_assert_calls_include(mock, "cuMemcpyHtoDAsync(*)\ncuMemsetD8Async(*)\ncuEventRecord(*)\n"
                                    "cuLaunchKernel(*)\ncuEventRecord(*)");
}

static void note(void *story, char letter)
{
    ((char *)story)[strlen(story)] = letter;
}

static void before(void *story)
{
    note(story, totals->pending == 0 ? 'b' : '?');
}

static void during(void *story)
{
    note(story, totals->pending > 0 ? 'd' : '?');
}

static void after(void *story, double milliseconds)
{
    note(story, (char)('0' + milliseconds));
}

ON(ALL, observers_see_before_during_and_after_each_sample)
{
    char story[16] = "";
    const pgpu_observer observers[] = {{before, during, after, story}, {0}};
    CLOCK(9, 9, 3, 4);
    OK(BENCHMARK(.iterations = 2, .observers = observers, .observer_count = 2));
    assert_string_equal(story, "bd3bd4");
}

ON(ALL, sensors_are_read_where_nvml_knows_the_device)
{
    OK(BENCHMARK(.flags = PGPU_BENCHMARK_SENSORS));
    assert_true(timing->watts == PGPU_UNKNOWN && timing->celsius == PGPU_UNKNOWN);
    setenv("POLYGPU_NVML_LIBRARY", FAKE_NVML, 1);
    OK(BENCHMARK(.flags = PGPU_BENCHMARK_SENSORS));
    assert_true(timing->watts == 650.5 && timing->clock_mhz == 1410 && timing->celsius == 83);
    assert_true(timing->throttled);

    release_all();
    OK(open_other_device());
    device = other_device;
    other_device = NULL;
    OK(BENCHMARK(.flags = PGPU_BENCHMARK_SENSORS));
    unsetenv("POLYGPU_NVML_LIBRARY");
    assert_true(timing->clock_mhz == PGPU_UNKNOWN && !timing->throttled);
}
