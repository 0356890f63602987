/* Streams, events and benchmarks, on the scripted clock. */
#include <math.h>

#include "fixture.h"

static int32_t counter;

static void script(const double *milliseconds, size_t count)
{
    counter = 0;
    launch_counter(&counter, 1);
    pgpu_mock_script_clock(mock, milliseconds, count);
}
#define SCRIPT(...) script((double[]){__VA_ARGS__}, COUNT(((double[]){__VA_ARGS__})))
#define BENCHMARK(...) pgpu_benchmark(launch, &PGPU_BENCHMARK_OPTIONS(__VA_ARGS__), &timing)

ON(ALL, warm_up_absorbs_slow_first_samples)
{
    SCRIPT(900, 500, 3, 1, 2, 7, 5, 4, 13);
    OK(pgpu_benchmark(launch, NULL, &timing));
    assert_true(timing->sample_count == 7 && timing->invalid_count == 0);
    assert_true(timing->minimum_ms == 1 && timing->maximum_ms == 13);
    assert_true(timing->median_ms == 4 && timing->mean_ms == 5);
    assert_true(fabs(timing->deviation_ms - sqrt(98.0 / 6)) < 1e-9);
}

ON(ALL, zero_and_reversed_timestamps_are_flagged_and_left_out)
{
    SCRIPT(2, 0, -1, 5);
    OK(BENCHMARK(.iterations = 4, .warm_up = PGPU_NO_WARM_UP));
    assert_true(timing->invalid_count == 2 && timing->samples_ms[2] == -1);
    assert_true(timing->median_ms == 3.5 && timing->minimum_ms == 2);
    pgpu_timing_release(timing);
    SCRIPT(0);
    REFUSED(PGPU_DRIVER_ERROR, BENCHMARK(.iterations = 2), "all 2 samples");
}

ON(H100, unsound_benchmark_options_are_refused)
{
    SCRIPT(1);
    REFUSED(PGPU_BAD_ARGUMENT, BENCHMARK(.iterations = UINT32_MAX), "limit is 10000000");
    REFUSED(PGPU_BAD_ARGUMENT, BENCHMARK(.timeout_seconds = -1), "-1 seconds");
    REFUSED(PGPU_BAD_ARGUMENT, BENCHMARK(.timeout_seconds = NAN), "nan");
}

static pgpu_status run_twice(void *user, pgpu_stream *on)
{
    pgpu_status status = pgpu_launch_run(user, on);
    return status == PGPU_OK ? pgpu_launch_run(user, on) : status;
}

static pgpu_status give_up(void *user, pgpu_stream *on)
{
    (void)user, (void)on;
    return PGPU_UNSUPPORTED;
}

ON(ALL, a_pipeline_is_timed_whole_and_its_failure_passed_on)
{
    SCRIPT(1.5);
    REFUSED(PGPU_UNSUPPORTED, pgpu_benchmark_pipeline(device, give_up, NULL, NULL, &timing),
            "the pipeline returned");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_benchmark_pipeline(device, run_twice, NULL, NULL, &timing),
            "the pipeline: ", "`launch`");
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_benchmark_pipeline(device, run_twice, launch,
                               &PGPU_BENCHMARK_OPTIONS(.stream = stream, .timeout_seconds = 60),
                               &timing));
    assert_true(timing->median_ms == 3 && totals->launches == 18);
}

ON(ALL, events_measure_what_lies_between_them)
{
    pgpu_event *stop;
    double milliseconds;
    bool reached = false;
    SCRIPT(8, 2.5);
    OK(pgpu_event_create(device, &event));
    OK(pgpu_event_create(device, &stop));
    OK(pgpu_event_query(event, &reached));
    assert_true(reached);
    OK(pgpu_event_wait(event, PGPU_NO_TIMEOUT));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_event_record(event, NULL));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_event_elapsed(event, stop, &milliseconds), "stop event");
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_event_record(stop, NULL));
    OK(pgpu_event_elapsed(event, stop, &milliseconds));
    assert_true(milliseconds == 2.5);
    pgpu_event_release(stop);
}

ON(ALL, work_stays_pending_until_its_own_stream_is_waited_for)
{
    SCRIPT(1);
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_event_create(device, &event));
    OK(pgpu_launch_run(launch, stream));
    OK(pgpu_argument_list_download(list, NULL));
    assert_true(counter == 0 && totals->pending == 1);
    OK(pgpu_event_record(event, stream));
    OK(pgpu_stream_follow(NULL, event));
    OK(pgpu_argument_list_download(list, NULL));
    assert_true(counter == 1 && totals->pending == 0);

    OK(pgpu_launch_run(launch, stream));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_device_wait(device, PGPU_NO_TIMEOUT));
    assert_int_equal(totals->pending, 0);
}

ON(ALL, a_timeout_does_not_claim_that_the_kernel_was_stopped)
{
    bool reached = true;
    SCRIPT(1);
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_event_create(device, &event));
    pgpu_mock_hang(mock, true);
    REFUSED(PGPU_TIMEOUT, BENCHMARK(.timeout_seconds = 1e-3, .stream = stream), "0.001 s",
            "may still be running");
    OK(pgpu_event_record(event, stream));
    OK(pgpu_event_query(event, &reached));
    assert_false(reached);
    REFUSED(PGPU_TIMEOUT, pgpu_event_wait(event, 1e-3), "may still be running");
    REFUSED(PGPU_TIMEOUT, pgpu_stream_wait(stream, 1e-3), "may still be running");
    REFUSED(PGPU_TIMEOUT, pgpu_device_wait(device, 1e-3), "may still be running");
    pgpu_mock_hang(mock, false);
    OK(pgpu_event_wait(event, 60));
    OK(pgpu_stream_wait(stream, PGPU_NO_TIMEOUT));
}

ON(ALL, restoring_copies_only_what_changes_and_uploads_nothing)
{
    static int32_t input[1 << 18];
    counter = 5;
    launch_counter(&counter, 1);
    OK(pgpu_benchmark(launch, &PGPU_BENCHMARK_OPTIONS(.flags = PGPU_BENCHMARK_RESTORE), &timing));
    OK(pgpu_argument_list_download(list, NULL));
    assert_true(counter == 6 && timing->restored);

    compile_kernel("__global int *x");
    OK(READY(pgpu_argument_in(input, PGPU_I32, COUNT(input))));
    OK(LAUNCH(.grid = {1}, .block = {1}));
    const pgpu_mock_totals before = *totals;
    pgpu_timing_release(timing);
    OK(pgpu_benchmark(launch, &PGPU_BENCHMARK_OPTIONS(.flags = PGPU_BENCHMARK_RESTORE), &timing));
    assert_int_equal(totals->bytes_uploaded, before.bytes_uploaded);
    assert_int_equal(totals->bytes_copied - before.bytes_copied, sizeof input);
}

#define RESTORING(...) (&PGPU_BENCHMARK_OPTIONS(.flags = PGPU_BENCHMARK_RESTORE, __VA_ARGS__))

static void count_in_first(const pgpu_mock_launch *run, void *user)
{
    (void)user;
    ++*(int32_t *)run->arguments[0];
}

static void launch_on_a_buffer(uint64_t size)
{
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = "__global int *x",
                                                    .body = count_in_first));
    OK(compile_source("k.pgpu", "PGPU_KERNEL void k(PGPU_GLOBAL int *x) {}"));
    OK(pgpu_buffer_create(device, size, &buffer));
    OK(pgpu_buffer_fill(buffer, 0, size, "", 1, NULL));
    OK(READY(pgpu_argument_buffer(buffer, PGPU_I32)));
    OK(LAUNCH(.grid = {1}, .block = {1}));
}

static void assert_counted(int32_t wanted)
{
    OK(pgpu_buffer_download(buffer, 0, &counter, sizeof counter, NULL));
    assert_int_equal(counter, wanted);
}

ON(ALL, an_array_with_no_room_for_a_copy_is_restored_from_the_host)
{
    REMAKE(.memory_bytes = 1 << 20);
    OK(open_device());
    launch_on_a_buffer(600 << 10);
    OK(pgpu_benchmark(launch, RESTORING(.iterations = 3), &timing));
    assert_counted(1);
    assert_int_equal(totals->bytes_copied, 0);
}

ON(H100, the_cache_is_warmed_after_a_large_restore_unless_it_is_to_be_cold)
{
    launch_on_a_buffer(2 << 20);
    OK(pgpu_benchmark(launch, RESTORING(.iterations = 1, .warm_up = 1), &timing));
    assert_int_equal(totals->launches, 4);
    assert_string_equal(pgpu_mock_get_launch(mock, 2)->kernel, "pgpu_warm");
    pgpu_timing_release(timing);
    OK(pgpu_benchmark(launch,
                      &PGPU_BENCHMARK_OPTIONS(.flags = PGPU_BENCHMARK_RESTORE | PGPU_BENCHMARK_COLD,
                                              .iterations = 1, .warm_up = 1),
                      &timing));
    assert_int_equal(totals->launches, 6);
    assert_counted(2);
}

/* Counts in a buffer of its own, which it makes and releases, and then in `buffer`. */
static pgpu_status count_by_way_of_a_temporary(void *user, pgpu_stream *on)
{
    pgpu_buffer *temporary;
    pgpu_launch *own;
    (void)user;
    OK(pgpu_buffer_create(device, sizeof counter, &temporary));
    OK(pgpu_buffer_copy(temporary, 0, buffer, 0, sizeof counter, on));
    OK(pgpu_launch_ready(program, "k", PGPU_ARGUMENTS(pgpu_argument_buffer(temporary, PGPU_I32)),
                         &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1}), &own));
    OK(pgpu_launch_run(own, on));
    OK(pgpu_buffer_copy(buffer, 0, temporary, 0, sizeof counter, on));
    pgpu_launch_release(own);
    pgpu_buffer_release(temporary);
    return PGPU_OK;
}

ON(ALL, a_pipeline_with_buffers_of_its_own_is_restored)
{
    launch_on_a_buffer(64);
    OK(pgpu_benchmark_pipeline(device, count_by_way_of_a_temporary, NULL,
                               RESTORING(.iterations = 3), &timing));
    assert_true(timing->restored);
    assert_counted(1);
}

ON(ALL, a_restoring_benchmark_of_a_hung_kernel_times_out_and_leaks_nothing)
{
    launch_on_a_buffer(64);
    pgpu_mock_hang(mock, true);
    REFUSED(PGPU_TIMEOUT, pgpu_benchmark(launch, RESTORING(.timeout_seconds = 0.01), &timing),
            "0.01");
    pgpu_mock_hang(mock, false);
    OK(pgpu_device_wait(device, PGPU_NO_TIMEOUT));
}

ON(ALL, a_benchmark_undoes_its_own_kernel_but_keeps_what_another_has_prepared)
{
    pgpu_program *other;
    pgpu_kernel *prepare;
    pgpu_launch *preparing;
    counter = 5;
    launch_counter(&counter, 1);
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "prepare", .body = count_in_first,
                                                    .parameters = "__global int *x, int n"));
    OK(pgpu_compile(
        device,
        &PGPU_COMPILE_OPTIONS(
                .source = {.path = "k.pgpu",
                           .text = "PGPU_KERNEL void prepare(PGPU_GLOBAL int *x, int n) {}"},
                .kernels = PGPU_LIST("prepare")),
        &other));
    OK(pgpu_program_get_kernel(other, NULL, &prepare));
    OK(pgpu_launch_create(prepare, list, &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1}),
                          &preparing));
    for (int prepares = 0; prepares < 4; prepares++) {
        OK(pgpu_argument_list_restore(list, NULL));
        OK(pgpu_launch_run(prepares % 2 ? preparing : launch, NULL));
        pgpu_timing_release(timing);
        OK(pgpu_benchmark(launch, RESTORING(.iterations = 2), &timing));
        OK(pgpu_argument_list_download(list, NULL));
        assert_int_equal(counter, 6 + prepares % 2);
    }
    OK(pgpu_argument_list_restore(list, NULL));
    for (int turn = 0; turn < 3; turn++) {
        pgpu_timing_release(timing);
        OK(pgpu_benchmark(turn % 2 ? preparing : launch, RESTORING(.iterations = 2), &timing));
    }
    OK(pgpu_argument_list_download(list, NULL));
    assert_int_equal(counter, 6);
    pgpu_launch_release(preparing);
    pgpu_kernel_release(prepare);
    pgpu_program_release(other);
}

static pgpu_status count_on_the_host(void *user, pgpu_stream *on)
{
    (void)user, (void)on;
    return pgpu_kernel_run(kernel, PGPU_ARGUMENTS(pgpu_argument_inout(&counter, PGPU_I32, 1)),
                           &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1}));
}

ON(H100, a_pipeline_that_keeps_its_state_on_the_host_is_not_called_restored)
{
    launch_on_a_buffer(64);
    OK(pgpu_benchmark_pipeline(device, count_on_the_host, NULL, RESTORING(.iterations = 2),
                               &timing));
    assert_false(timing->restored);
}
