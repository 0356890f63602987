/* Jobs in the test's own process: how they are checked, and how much of the device's time they
 * take. */
#include <stdlib.h>

#include "base/os.h"
#include "tune.h"

pgpu_results *finish(pgpu_search *search)
{
    pgpu_results *results;
    OK(pgpu_search_run(search));
    OK(pgpu_search_results(search, &results));
    pgpu_search_release(search);
    return results;
}

static size_t references;

/* Adds x[0] to x[n - 1] into one partial sum for each block, and doubles x. With blocks of 3 it
 * misses the last value, and with blocks of 5 it does not double. */
static void add_up(const pgpu_mock_launch *call, void *user)
{
    float *sums = call->arguments[0];
    float *x = call->arguments[1];
    const uint64_t n = (uint64_t) * (int32_t *)call->arguments[2];
    references += user != NULL;
    for (uint64_t i = 0; i < n; i++) {
        sums[i % call->grid[0]] += call->block[0] == 3 && i == n - 1 && !user ? 0 : x[i];
        x[i] *= call->block[0] == 5 && !user ? 1 : 2;
    }
}

static pgpu_job make_job(void)
{
    static const char *const kernels[] = {"k", NULL};
    static const pgpu_compile_options compile = {
        sizeof compile,
        .source = {.path = "k.pgpu", .text = "PGPU_KERNEL void k() {} PGPU_KERNEL void plain() {}"},
        .kernels = kernels};
    static const char *const arguments[] = {"sum:f32:G", "check:rand:f32:N", "i32:N", NULL};
    const char *parameters = "__global float *sums, __global float *x, int n";
    pgpu_mock_define_kernel(
        mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = parameters, .body = add_up));
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "plain", .parameters = parameters,
                                                    .body = add_up, .user = &references));
    references = 0;
    return PGPU_JOB(.driver = pgpu_mock_driver(mock), .compile = &compile,
                    .geometry = {.grid = "G", .block = "B"}, .arguments = arguments);
}

static void assert_odd_blocks_are_wrong(const pgpu_results *results, size_t count)
{
    assert_int_equal(count_of(results, PGPU_VERDICT_CORRECT), count / 2);
    assert_int_equal(count_of(results, PGPU_VERDICT_CORRECTNESS), count / 2);
    for (size_t rank = count / 2; rank < count; rank++) {
        const pgpu_trial *trial = pgpu_results_get(results, rank);
        assert_contains(trial->message,
                        value_of(trial->defines, "B") == 3 ? ": the sum is" : "values differ");
    }
}

ON(ALL, a_reference_configuration_gives_the_answers)
{
    pgpu_search *search;
    pgpu_job job = make_job();
    job.reference = PGPU_LIST("B=2, G=7");
    OK(CREATE(search, .parameters = PGPU_LIST("B=3,2,4,5", "G=1,4"), .problem = "N=20",
              .job = &job));
    pgpu_results *results = finish(search);
    assert_odd_blocks_are_wrong(results, 8);
    assert_contains(pgpu_results_json(results), "\"verified\":true");
    pgpu_results_release(results);
}

ON(H100, a_reference_kernel_runs_once_for_each_shape_of_the_data)
{
    pgpu_search *search;
    pgpu_job job = make_job();
    job.reference = PGPU_LIST("plain");
    OK(CREATE(search, .parameters = PGPU_LIST("HALF=5,150", "N:=2*HALF", "B=2..5", "G=1,4"),
              .job = &job, .strategy = PGPU_STRATEGY_IN_ORDER));
    pgpu_results *results = finish(search);
    assert_odd_blocks_are_wrong(results, 16);
    assert_int_equal(references, 2);
    pgpu_results_release(results);
}

ON(H100, a_reference_that_cannot_run_ends_the_search)
{
    PGPU_SCOPED(pgpu_search, search);
    pgpu_job job = make_job();
    const pgpu_search_options options =
        PGPU_SEARCH_OPTIONS(.parameters = PGPU_LIST("B=1,2", "G=1", "N=4"), .job = &job);
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_search_create(&options, &search),
            "sum:f32:G has nothing to be compared with");
    job.reference = PGPU_LIST("C=1");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_search_create(&options, &search), "no define C");
    job.reference = PGPU_LIST("plain", "other.cu:plain");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_search_create(&options, &search), "two kernels");
    job.reference = PGPU_LIST("B=9999");
    OK(pgpu_search_create(&options, &search));
    REFUSED(PGPU_RESOURCE_LIMIT, pgpu_search_run(search),
            "the reference with B=9999 G=1 N=4 failed");
    pgpu_search_release(search);
    job.reference = PGPU_LIST("B=1");
    job.arguments = PGPU_LIST("sum:f32:G", "fill:f32:N:nan", "i32:N");
    OK(pgpu_search_create(&options, &search));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_search_run(search), "argument 0 is all NaN");
}

static const char *check_total(void *user, const pgpu_trial *trial, const pgpu_array *arrays,
                               size_t count)
{
    const float *sums = arrays[0].host;
    ++*(int *)user;
    if (count != 3 || arrays[2].host || (long)arrays[0].shape[0] != value_of(trial->defines, "G") ||
        arrays[1].shape[1] != 2)
        return "the arrays are not as given";
    return sums[0] + sums[1] == 21 ? NULL : "not 21";
}

static const char *judge_once(void *calls, const pgpu_trial *trial, const pgpu_array *arrays,
                              size_t count)
{
    (void)trial, (void)arrays, (void)count;
    return ++*(int *)calls == 1 ? NULL : "";
}

ON(H100, a_check_that_cannot_tell_ends_the_search_with_no_result)
{
    pgpu_search *search;
    int calls = 0;
    pgpu_job job = make_job();
    job.arguments = PGPU_LIST("out:f32:G", "rand:f32:6", "number:2*3");
    job.check = judge_once;
    job.user = &calls;
    OK(CREATE(search, .parameters = PGPU_LIST("B=2..4", "G=2"), .job = &job));
    pgpu_results *results = finish(search);
    assert_int_equal(calls, 2);
    assert_int_equal(count_of(results, PGPU_VERDICT_CORRECT), 1);
    assert_null(pgpu_results_get(results, 1));
    pgpu_results_release(results);
}

ON(H100, a_lost_device_ends_a_search_in_this_process)
{
    pgpu_search *search;
    pgpu_results *results;
    pgpu_job job = make_job();
    job.arguments = PGPU_LIST("out:f32:G", "rand:f32:6", "i32:6");
    OK(CREATE(search, .parameters = PGPU_LIST("B=2..4", "G=2"), .job = &job));
    pgpu_mock_crash_next_kernel(mock);
    REFUSED(PGPU_DEVICE_LOST, pgpu_search_run(search), "cannot go on");
    OK(pgpu_search_results(search, &results));
    assert_int_equal(count_of(results, PGPU_VERDICT_RUNTIME), 1);
    assert_null(pgpu_results_get(results, 1));
    pgpu_results_release(results);
    pgpu_search_release(search);
}

ON(ALL, a_callback_checks_the_outputs_of_arrays_in_memory)
{
    pgpu_search *search;
    float x[] = {1, 2, 3, 4, 5, 6};
    int calls = 0;
    const pgpu_array array = pgpu_array_2d(x, PGPU_F32, 3, 2);
    pgpu_job job = make_job();
    job.arguments = PGPU_LIST("out:f32:G", "in:x", "i32:6");
    job.inputs = &(pgpu_input){"x", &array};
    job.input_count = 1;
    job.check = check_total;
    job.user = &calls;
    OK(CREATE(search, .parameters = PGPU_LIST("B=2..4", "G=2"), .job = &job));
    x[0] = 99;
    pgpu_results *results = finish(search);
    assert_int_equal(calls, 3);
    assert_int_equal(count_of(results, PGPU_VERDICT_CORRECT), 2);
    assert_string_equal(pgpu_results_get(results, 2)->label, "B=3");
    assert_string_equal(pgpu_results_get(results, 2)->message, "not 21");
    pgpu_results_release(results);
}

/* Copies this large are restored on the device, and the kernel overwrites its input. */
ON(H100, every_configuration_starts_from_the_arrays_as_given)
{
    pgpu_search *search;
    pgpu_job job = make_job();
    job.arguments = PGPU_LIST("check:fill:f32:1:1=>fill:f32:1:13", "fill:f32:2**21:3", "i32:4");
    OK(CREATE(search, .parameters = PGPU_LIST("B=2,4,6,8", "G=1"), .job = &job));
    pgpu_results *results = finish(search);
    assert_int_equal(count_of(results, PGPU_VERDICT_CORRECT), 4);
    assert_true(totals->bytes_uploaded < 16 << 20);
    pgpu_results_release(results);
}

/* Measures one configuration whose runs take these times, and gives how many runs that took. */
static uint64_t measure(pgpu_search *search, const char *define, const double *times, size_t count)
{
    pgpu_trial *trial;
    const uint64_t before = totals->launches;
    pgpu_mock_script_clock(mock, times, count);
    OK(pgpu_search_ask(search, PGPU_LIST(define), &trial));
    OK(pgpu_search_measure(search, trial));
    assert_float_equal(trial->value, times[count - 1], 1e-3);
    assert_true(trial->milliseconds == trial->value);
    OK(pgpu_search_tell(search, trial));
    return totals->launches - before;
}
#define MEASURE(define, ...) \
    measure(search, define, (double[]){__VA_ARGS__}, COUNT(((double[]){__VA_ARGS__})))

ON(H100, slow_configurations_get_few_samples_and_the_leaders_take_turns)
{
    pgpu_search *search;
    pgpu_job job = make_job();
    job.arguments = PGPU_LIST("out:f32:1", "out:f32:1", "i32:1");
    OK(CREATE(search, .parameters = PGPU_LIST("B=1..5", "G=1"), .job = &job));
    assert_int_equal(MEASURE("B=1", 10), 5);
    assert_int_equal(MEASURE("B=2", 30), 1);
    assert_int_equal(MEASURE("B=3", 12), 2);
    assert_int_equal(MEASURE("B=4", 12, 10.2), 6);
    assert_int_equal(MEASURE("B=5", 9.9), 5);

    /* B=5 was lucky. Each turn is one run to warm up and three samples. */
    double times[36];
    const uint64_t blocks[] = {5, 1, 4};
    for (size_t i = 0; i < COUNT(times); i++)
        times[i] = (double[]){10.5, 10.1, 10}[i / 4 % 3];
    const size_t before = totals->launches;
    pgpu_mock_script_clock(mock, times, COUNT(times));
    pgpu_results *results = finish(search);
    assert_int_equal(totals->launches - before, COUNT(times));
    for (size_t i = 0; i < COUNT(times); i++)
        assert_int_equal(pgpu_mock_get_launch(mock, before + i)->block[0], blocks[i / 4 % 3]);
    assert_string_equal(pgpu_results_get(results, 0)->label, "B=4");
    assert_string_equal(pgpu_results_get(results, 2)->label, "B=5");
    assert_float_equal(pgpu_results_get(results, 2)->value, 10.5, 1e-3);
    assert_contains(pgpu_results_json(results), "{\"name\":\"samples\",\"value\":9.0");
    pgpu_results_release(results);
}

ON(H100, a_caller_ranks_measured_trials_by_its_own_objective)
{
    PGPU_SCOPED(pgpu_search, search);
    PGPU_SCOPED(pgpu_results, results);
    pgpu_job job = make_job();
    job.arguments = PGPU_LIST("out:f32:1", "out:f32:1", "i32:1");
    OK(CREATE(search, .parameters = PGPU_LIST("B=1..3", "G=1"), .job = &job, .objective = "cost"));
    for (pgpu_trial *trial; OK(pgpu_search_ask(search, NULL, &trial)), trial;) {
        OK(pgpu_search_measure(search, trial));
        trial->value = trial->milliseconds / (double)value_of(trial->defines, "B");
        OK(pgpu_search_tell(search, trial));
    }
    OK(pgpu_search_results(search, &results));
    assert_string_equal(pgpu_results_get(results, 0)->label, "B=3");
    assert_float_equal(pgpu_results_get(results, 0)->milliseconds, 1, 1e-6);
}

static const char *check_input(void *user, const pgpu_trial *trial, const pgpu_array *arrays,
                               size_t count)
{
    if (count != 2 || memcmp(arrays[0].host, user, 3 * sizeof(int16_t)) != 0 ||
        arrays[0].type != PGPU_I16)
        return "the input did not arrive";
    return value_of(trial->defines, "B") == 2 ? "two is wrong" : NULL;
}

ON(H100, a_worker_gets_arrays_from_memory_and_sends_them_to_the_callback)
{
    pgpu_search *search;
    int16_t x[] = {4, 5, 6};
    const pgpu_array array = pgpu_array_1d(x, PGPU_I16, 3);
    pgpu_job job = make_job();
    setenv("POLYGPU_CUDA_LIBRARY", DROP_IN OS_CHOOSE("/libcuda.so.1", "/nvcuda.dll"), 1);
    setenv("POLYGPU_NVRTC_LIBRARY", DROP_IN OS_CHOOSE("/libnvrtc.so.13", "/nvrtc64_130_0.dll"), 1);
    job =
        PGPU_JOB(.device = "cuda", .compile = job.compile, .geometry = {.grid = "1", .block = "B"},
                 .arguments = PGPU_LIST("check:in:x", "f32:B/2.0"),
                 .inputs = &(pgpu_input){"x", &array}, .input_count = 1, .check = check_input,
                 .user = x);
    OK(CREATE(search, .parameters = PGPU_LIST("B=1..4"), .job = &job));
    pgpu_trial *trial;
    OK(pgpu_search_ask(search, PGPU_LIST("B=2"), &trial));
    OK(pgpu_search_measure(search, trial));
    assert_string_equal(trial->message, "two is wrong");
    OK(pgpu_search_tell(search, trial));
    pgpu_results *results = finish(search);
    assert_int_equal(count_of(results, PGPU_VERDICT_CORRECT), 3);
    assert_int_equal(totals->launches, 0);
    pgpu_results_release(results);
}
