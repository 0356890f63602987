/* Streams, events, threads and timing. */
#include <pthread.h>

#include "conformance.h"

enum {
    ROUNDS = 20000
};

static uint32_t spun(uint32_t state, int rounds)
{
    for (int i = 0; i < rounds; i++)
        state = (state ^ state >> 7) * 1664525 + 1013904223;
    return state;
}

struct spinner {
    uint32_t state[1];
    pgpu_argument_list *list;
    pgpu_launch *launch;
};

static void spinner_create(struct spinner *spinner)
{
    spinner->state[0] = 1;
    OK(pgpu_ready_argument_list(
        device, PGPU_ARGUMENTS(INOUT(PGPU_U32, spinner->state), pgpu_argument_i32(ROUNDS)),
        &spinner->list));
    spinner->launch = launch_native("spin", spinner->list, GEOMETRY(.grid = {1}, .block = {1}));
}

static void assert_spun_and_release(struct spinner *spinner, int runs, pgpu_stream *stream)
{
    OK(pgpu_argument_list_download(spinner->list, stream));
    assert_int_equal(spinner->state[0], spun(1, runs * ROUNDS));
    pgpu_launch_release(spinner->launch);
    pgpu_argument_list_release(spinner->list);
}

TEST(events_order_two_streams)
{
    struct spinner spinner;
    pgpu_stream *streams[2];
    pgpu_event *event;
    spinner_create(&spinner);
    OK(pgpu_stream_create(device, &streams[0]));
    OK(pgpu_stream_create(device, &streams[1]));
    OK(pgpu_event_create(device, &event));
    for (int turn = 0; turn < 4; turn++) {
        OK(pgpu_stream_follow(streams[turn % 2], event));
        OK(pgpu_launch_run(spinner.launch, streams[turn % 2]));
        OK(pgpu_event_record(event, streams[turn % 2]));
    }
    OK(pgpu_stream_follow(NULL, event));
    pgpu_event_release(event);
    assert_spun_and_release(&spinner, 4, NULL);
    OK(pgpu_stream_wait(streams[0], 60));
    pgpu_stream_release(streams[0]);
    pgpu_stream_release(streams[1]);
}

TEST(events_measure_device_time)
{
    struct spinner spinner;
    pgpu_event *start;
    pgpu_event *stop;
    bool reached = false;
    double milliseconds;
    spinner_create(&spinner);
    OK(pgpu_event_create(device, &start));
    OK(pgpu_event_create(device, &stop));
    OK(pgpu_event_query(stop, &reached));
    assert_true(reached);
    OK(pgpu_event_record(start, NULL));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_event_elapsed(start, stop, &milliseconds), "stop", "never");
    OK(pgpu_launch_run(spinner.launch, NULL));
    OK(pgpu_event_record(stop, NULL));
    OK(pgpu_event_wait(stop, 60));
    OK(pgpu_event_query(start, &reached));
    assert_true(reached);
    OK(pgpu_event_elapsed(start, stop, &milliseconds));
    assert_true(milliseconds > 0);
    pgpu_event_release(start);
    pgpu_event_release(stop);
    assert_spun_and_release(&spinner, 1, NULL);
}

static void assert_sound_and_release(pgpu_timing *timing, size_t samples)
{
    assert_int_equal(timing->sample_count, samples);
    assert_int_equal(timing->invalid_count, 0);
    assert_true(0 < timing->minimum_ms && timing->minimum_ms <= timing->median_ms &&
                timing->median_ms <= timing->maximum_ms);
    for (size_t i = 0; i < samples; i++)
        assert_true(timing->minimum_ms <= timing->samples_ms[i] &&
                    timing->samples_ms[i] <= timing->maximum_ms);
    pgpu_timing_release(timing);
}

TEST(a_benchmark_warms_up_twice_and_takes_seven_samples)
{
    struct spinner spinner;
    pgpu_timing *timing;
    spinner_create(&spinner);
    OK(pgpu_benchmark(spinner.launch, &PGPU_BENCHMARK_OPTIONS(.flags = PGPU_BENCHMARK_NO_RESTORE),
                      &timing));
    assert_sound_and_release(timing, 7);
    assert_spun_and_release(&spinner, 9, NULL);
}

static pgpu_status run_twice(void *launch, pgpu_stream *stream)
{
    pgpu_status status = pgpu_launch_run(launch, stream);
    return status == PGPU_OK ? pgpu_launch_run(launch, stream) : status;
}

TEST(a_pipeline_is_timed_on_its_own_stream)
{
    struct spinner spinner;
    pgpu_stream *stream;
    pgpu_timing *timing;
    spinner_create(&spinner);
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_benchmark_pipeline(device, run_twice, spinner.launch,
                               &PGPU_BENCHMARK_OPTIONS(.flags = PGPU_BENCHMARK_NO_RESTORE,
                                                       .iterations = 3, .warm_up = PGPU_NO_WARM_UP,
                                                       .timeout_seconds = 60, .stream = stream),
                               &timing));
    assert_sound_and_release(timing, 3);
    assert_spun_and_release(&spinner, 6, stream);
    pgpu_stream_release(stream);
}

static void *run_on_thread(void *launch)
{
    return pgpu_launch_run(launch, NULL) == PGPU_OK ? launch : NULL;
}

static void *release_on_thread(void *launch)
{
    pgpu_launch_release(launch);
    return launch;
}

static void on_thread(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    void *result;
    assert_int_equal(pthread_create(&thread, NULL, function, argument), 0);
    assert_int_equal(pthread_join(thread, &result), 0);
    assert_non_null(result);
}

TEST(a_launch_is_made_run_and_freed_on_three_threads)
{
    struct spinner spinner;
    spinner_create(&spinner);
    on_thread(run_on_thread, spinner.launch);
    on_thread(release_on_thread, spinner.launch);
    spinner.launch = NULL;
    assert_spun_and_release(&spinner, 1, NULL);
}

TEST(everything_can_be_released_with_work_in_flight)
{
    pgpu_device *own;
    pgpu_program *program;
    pgpu_kernel *kernel;
    pgpu_argument_list *list;
    pgpu_launch *launch;
    pgpu_buffer *buffer;
    uint32_t word[1] = {1};
    const char *path = in_opencl_c ? "tests/kernels/native.cl" : "tests/kernels/native.cu";
    OK(pgpu_device_open(info->spec, NULL, &own));
    OK(pgpu_compile(own, &PGPU_COMPILE_OPTIONS(.source.path = path, .kernels = PGPU_LIST("spin")),
                    &program));
    OK(pgpu_program_get_kernel(program, NULL, &kernel));
    OK(pgpu_ready_argument_list(own, PGPU_ARGUMENTS(IN(PGPU_U32, word), pgpu_argument_i32(ROUNDS)),
                                &list));
    OK(pgpu_argument_list_get_buffer(list, 0, &buffer));
    OK(pgpu_launch_create(kernel, list, &GEOMETRY(.grid = {1}, .block = {1}), &launch));
    pgpu_device_release(own);
    pgpu_program_release(program);
    pgpu_kernel_release(kernel);
    pgpu_argument_list_release(list);
    OK(pgpu_launch_run(launch, NULL));
    pgpu_launch_release(launch);
    OK(pgpu_buffer_download(buffer, 0, word, sizeof word, NULL));
    assert_int_equal(word[0], spun(1, ROUNDS));
    pgpu_buffer_release(buffer);
}

int test_streams(void)
{
    const struct CMUnitTest streams[] = {
        cmocka_unit_test(events_order_two_streams),
        cmocka_unit_test(events_measure_device_time),
        cmocka_unit_test(a_benchmark_warms_up_twice_and_takes_seven_samples),
        cmocka_unit_test(a_pipeline_is_timed_on_its_own_stream),
        cmocka_unit_test(a_launch_is_made_run_and_freed_on_three_threads),
        cmocka_unit_test(everything_can_be_released_with_work_in_flight),
    };
    return cmocka_run_group_tests(streams, NULL, NULL);
}
