/* The mock's own checks: each must fail when it should, and say where. */
#include <stdio.h>
#include <stdlib.h>

#include "fixture.h"

static void allocate_and_fill(void)
{
    pgpu_buffer_release(buffer);
    pgpu_mock_forget(mock);
    OK(pgpu_buffer_create(device, 8, &buffer));
    OK(pgpu_buffer_fill(buffer, 4, 4, "\7", 1, NULL));
}

static const char *expect(uint32_t how, const char *trace)
{
    allocate_and_fill();
    return pgpu_mock_expect(mock, how, "%s", trace);
}

ON(H100, a_mismatch_shows_expected_beside_actual_and_marks_the_first_difference)
{
    assert_string_equal(expect(PGPU_MOCK_EXACT, "cuMemAlloc(8) -> *\ncuMemFree(*)"),
                        "the driver calls are not as expected; '>' marks the first difference\n"
                        "  expected           | actual\n"
                        "  cuMemAlloc(8) -> * | cuMemAlloc(8) -> memory1\n"
                        "> cuMemFree(*)       | cuMemsetD8Async(memory1+4, 7, 4, stream1)\n");
}

ON(H100, an_exact_sequence_fails_on_an_extra_a_missing_or_a_moved_call)
{
    assert_null(expect(PGPU_MOCK_EXACT, "# a comment\r\n  cuMemAlloc(*\r\n\r\ncuMemset*  "));
    REPORTS(expect(PGPU_MOCK_EXACT, "cuMemAlloc(*"), "> (nothing)");
    REPORTS(expect(PGPU_MOCK_EXACT, "*\n*\ncuMemFree(*"), "> cuMemFree(* | (nothing)");
    REPORTS(expect(PGPU_MOCK_EXACT, "cuMemset*\ncuMemAlloc(*"), "> cuMemset*");
    REPORTS(expect(PGPU_MOCK_EXACT, "cuMemAlloc(80) -> *\n*"), "> cuMemAlloc(80)");
    pgpu_assert_no_calls(mock);
}

ON(H100, a_subsequence_skips_calls_but_keeps_their_order)
{
    assert_null(expect(PGPU_MOCK_SUBSEQUENCE, "cuMemset*"));
    REPORTS(expect(PGPU_MOCK_SUBSEQUENCE, "cuMemset*\ncuMemAlloc(*"), "> cuMemAlloc(*");
}

ON(H100, many_stars_end_and_still_try_each_word_for_a_name)
{
    REPORTS(expect(PGPU_MOCK_EXACT, "********************************!"), "> ***");
    assert_null(expect(PGPU_MOCK_SUBSEQUENCE, "*e*m*m*m*1)"));
    assert_null(expect(PGPU_MOCK_SUBSEQUENCE, "cuMemset*$size, *, $size, *"));
}

ON(H100, a_name_stands_for_one_word_across_expectations)
{
    assert_null(expect(PGPU_MOCK_EXACT, "cuMemAlloc(8) -> $first\ncuMemsetD8Async($first+4, *"));
    REPORTS(expect(PGPU_MOCK_EXACT, "cuMemAlloc(8) -> $first\n*"), "> cuMemAlloc(8) -> $first");
    REPORTS(expect(PGPU_MOCK_EXACT, "cuMemAlloc($n) -> *\ncuMemsetD8Async(*, 7, $n, *"),
            "> cuMemset");
}

ON(H100, housekeeping_is_out_of_view_unless_asked_for)
{
    allocate_and_fill();
    assert_null(strstr(pgpu_mock_calls(mock, 0), "cuCtx"));
    assert_contains(pgpu_mock_calls(mock, PGPU_MOCK_HOUSEKEEPING), "cuCtxPushCurrent(context1)\n");
    assert_int_equal(pgpu_mock_count(mock, "cuMem*"), 2);
    REPORTS(expect(PGPU_MOCK_HOUSEKEEPING, "cuMemAlloc(*\ncuMemset*"), "| cuCtxGetCurrent");
}

ON(H100, long_data_is_spelt_by_its_size_and_hash)
{
    char bytes[4096] = {0};
    OK(READY(pgpu_argument_in(bytes, PGPU_U8, sizeof bytes)));
    const char *zeros = BYTES(bytes);
    bytes[4000] = 1;
    assert_true(strlen(zeros) < 64 && strcmp(zeros, BYTES(bytes)) != 0);
    pgpu_assert_calls_include(mock, "cuMemcpyHtoDAsync(memory1, %s, 4096, *", zeros);
}

ON(H100, a_trace_file_is_a_golden_test_that_one_setting_refreshes)
{
    const char *path = scratch_file("golden.trace", "cuInit(0)\n", 10);
    unsetenv("POLYGPU_UPDATE_TRACES");
    allocate_and_fill();
    REPORTS(pgpu_mock_expect_file(mock, PGPU_MOCK_EXACT, path), path, "> cuInit(0)",
            "POLYGPU_UPDATE_TRACES=1");
    REPORTS(pgpu_mock_expect_file(mock, PGPU_MOCK_EXACT, "absent.trace"),
            "cannot read absent.trace");
    for (int round = 0; round < 2; round++) {
        setenv("POLYGPU_UPDATE_TRACES", round == 0 ? "1" : "0", 1);
        REMAKE(.flags = 0);
        OK(open_device());
        allocate_and_fill();
        pgpu_assert_trace(mock, path);
    }
    path = scratch_file("golden.trace", "# polygpu trace 2\n", 18);
    REPORTS(pgpu_mock_expect_file(mock, PGPU_MOCK_EXACT, path), "this polygpu reads");
}

ON(ALL, a_leak_is_reported_with_the_call_that_made_it)
{
    OK(pgpu_buffer_create(device, 24, &buffer));
    assert_null(pgpu_mock_verify_use(mock));
    REPORTS(pgpu_mock_verify(mock), "leaked: the allocation made by", "24) -> memory1");
}

ON(ALL, a_wait_that_would_never_end_is_reported)
{
    int32_t counter = 0;
    launch_counter(&counter, 1);
    pgpu_mock_hang(mock, true);
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_device_wait(device, PGPU_NO_TIMEOUT));
    REPORTS(pgpu_mock_verify_use(mock), "wait for ever for the kernel 'k'");
}

static unsigned failures_of_five_allocations(pgpu_mock_fault fault)
{
    unsigned failures = 0;
    pgpu_mock_fail(mock, &fault);
    for (unsigned i = 0; i < 5; i++) {
        pgpu_buffer_release(buffer);
        failures |= (unsigned)(pgpu_buffer_create(device, 4, &buffer) != PGPU_OK) << i;
    }
    assert_int_equal(pgpu_mock_fail(mock, NULL), failures != 0);
    return failures;
}

ON(ALL, a_fault_hits_the_nth_or_a_named_call_once_or_for_good)
{
    const char *name = pick("cuMemAlloc", "hipMalloc", "clCreateBuffer");
    assert_int_equal(failures_of_five_allocations(PGPU_MOCK_FAULT(.nth = 2)), 0x02);
    assert_int_equal(failures_of_five_allocations(PGPU_MOCK_FAULT(.call = name)), 0x01);
    assert_int_equal(failures_of_five_allocations(PGPU_MOCK_FAULT(.nth = 4, .for_good = 1)), 0x18);
    assert_int_equal(failures_of_five_allocations(PGPU_MOCK_FAULT(.nth = 6)), 0);
}

ON(H100, a_mistake_in_setting_up_is_reported)
{
    pgpu_mock_fail(mock, &PGPU_MOCK_FAULT(.call = "cuMalloc"));
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = "flaot x"));
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.registers = 1));
    REPORTS(pgpu_mock_verify_use(mock), "'cuMalloc'", "flaot x", "no name");
    assert_null(pgpu_mock_create(&PGPU_MOCK_OPTIONS(.profile = (pgpu_mock_profile)99)));
    REFUSED(PGPU_BAD_ARGUMENT,
            pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(NULL)),
                             &other_device),
            "refused to make");
}

/* Leaks its first buffer if the second cannot be made. */
static pgpu_status careless(pgpu_mock *on, void *user)
{
    pgpu_device *own;
    pgpu_buffer *buffers[2] = {0};
    pgpu_status status =
        pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(on)), &own);
    for (size_t i = 0; i < 2 && status == PGPU_OK; i++)
        status = pgpu_buffer_create(own, 10 + i, &buffers[i]);
    if (status != PGPU_OK && buffers[0])
        *(pgpu_buffer **)user = buffers[0];
    else
        pgpu_buffer_release(buffers[0]);
    pgpu_buffer_release(buffers[1]);
    pgpu_device_release(own);
    return status;
}

/* The leaked buffer's mock is gone, so the buffer can only be kept in sight of a leak checker. */
pgpu_buffer *leaked_on_purpose;

ON(H100, a_sweep_finds_a_leak_on_an_error_path)
{
    REPORTS(pgpu_mock_sweep(NULL, careless, &leaked_on_purpose), "failing, from cuMemAlloc(11)",
            "leaked: the allocation made by cuMemAlloc(10)");
}

ON(H100, a_count_may_stop_after_the_name_or_the_arguments_and_must_name_a_call)
{
    OK(pgpu_buffer_create(device, 16, &buffer));
    assert_int_equal(pgpu_mock_count(mock, "cuMemAlloc"), 1);
    assert_int_equal(pgpu_mock_count(mock, "cuMemAlloc(16)"), 1);
    assert_int_equal(pgpu_mock_count(mock, " cuMemAlloc(16) -> *\n"), 1);
    assert_int_equal(pgpu_mock_count(mock, "cuMemAlloc(1)"), 0);
    pgpu_assert_no_report(pgpu_mock_verify_use(mock));
    assert_int_equal(pgpu_mock_count(mock, "cuMemAloc*"), 0);
    REPORTS(pgpu_mock_verify_use(mock), "'cuMemAloc*'");
    REPORTS(pgpu_mock_expect(mock, PGPU_MOCK_SUBSEQUENCE, "cuCtxPushCurrent(nonsense)"),
            "nonsense");
}

ON(H100, a_subsequence_tries_each_word_for_a_name)
{
    pgpu_buffer *first;
    OK(pgpu_buffer_create(device, 16, &first));
    OK(pgpu_buffer_create(device, 16, &buffer));
    OK(pgpu_buffer_upload(buffer, 0, "x", 1, NULL));
    pgpu_assert_calls_include(mock, "cuMemAlloc(16) -> $x\ncuMemcpyHtoDAsync($x, *)");
    pgpu_buffer_release(first);
    REPORTS(pgpu_mock_expect(mock, PGPU_MOCK_EXACT, "cuMemFree($x)"), "memory1");
}

ON(ALL, a_star_or_a_name_in_a_source_is_no_wildcard)
{
    OK(compile_source("k.pgpu", "PGPU_KERNEL void k() { 4 * 8 + $x; }"));
    const char *golden = pgpu_mock_calls(mock, PGPU_MOCK_EXACT);
    const char *path = scratch_file("star.trace", golden, strlen(golden));
    assert_contains(golden, "4 \\052 8 + \\044x");
    unsetenv("POLYGPU_UPDATE_TRACES");
    REMAKE(.flags = 0);
    OK(open_device());
    pgpu_mock_forget(mock);
    OK(compile_source("k.pgpu", "PGPU_KERNEL void k() { 4 - 8 + y; }"));
    REPORTS(pgpu_mock_expect_file(mock, PGPU_MOCK_EXACT, path), "first difference");
}

ON(ALL, the_polls_of_a_wait_are_not_among_the_calls_but_a_query_is)
{
    const char *poll = pick("cuEventQuery", "hipEventQuery", "clGetEventInfo");
    int32_t counter = 0;
    bool reached;
    launch_counter(&counter, 1);
    pgpu_mock_hang(mock, true);
    OK(pgpu_event_create(device, &event));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_event_record(event, NULL));
    REFUSED(PGPU_TIMEOUT, pgpu_event_wait(event, 1e-4), "did not end");
    assert_int_equal(pgpu_mock_count(mock, poll), 0);
    OK(pgpu_event_query(event, &reached));
    assert_int_equal(pgpu_mock_count(mock, poll), 1);
    pgpu_mock_hang(mock, false);
}

ON(H100, a_check_that_could_not_fail_is_refused)
{
    REPORTS(pgpu_mock_expect(mock, 0x100, "%s", ""), "unknown flags 0x100");
    REMAKE(.flags = PGPU_MOCK_NO_RECORD);
    REPORTS(pgpu_mock_expect(mock, PGPU_MOCK_EXACT, "%s", ""), "NO_RECORD");
    REPORTS(pgpu_mock_expect_file(mock, PGPU_MOCK_EXACT, scratch_file("empty", "", 0)),
            "NO_RECORD");
    assert_int_equal(pgpu_mock_count(mock, "cuInit"), 0);
    REPORTS(pgpu_mock_verify_use(mock), "NO_RECORD");
    assert_string_equal(pgpu_mock_calls(mock, PGPU_MOCK_EXACT), "");
    REPORTS(pgpu_mock_verify_use(mock), "NO_RECORD");
}

ON(H100, a_subsequence_tries_other_words_only_for_names_that_come_again)
{
    for (size_t i = 0; i < 200; i++) {
        pgpu_buffer_release(buffer);
        OK(pgpu_buffer_create(device, 4, &buffer));
    }
    const char *report = pgpu_mock_expect(mock, PGPU_MOCK_SUBSEQUENCE,
                                          "cuMemAlloc(4) -> $a\ncuMemAlloc(4) -> $b\n"
                                          "cuMemAlloc(4) -> $c\ncuMemAlloc(4) -> $d\ncuInit($a)");
    REPORTS(report, "> cuInit($a)");
    assert_null(strstr(report, "gave up"));
}

static pgpu_status careless_with_a_fault_of_its_own(pgpu_mock *on, void *user)
{
    pgpu_mock_fail(on, &PGPU_MOCK_FAULT(.call = "cuLaunchKernel"));
    return careless(on, user);
}

pgpu_buffer *leaked_on_purpose_too;

ON(H100, a_fault_of_the_scenario_leaves_that_of_the_sweep_alone)
{
    REPORTS(pgpu_mock_sweep(NULL, careless_with_a_fault_of_its_own, &leaked_on_purpose_too),
            "failing, from cuMemAlloc(11)", "leaked");
}
