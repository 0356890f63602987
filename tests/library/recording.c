/* Sequences. */
#include <stdlib.h>

#include "fixture.h"

static int32_t counter;

/* Adds 1 and then 10, copies the sum to `buffer`, and marks the place after it. */
static pgpu_status count_and_copy(void *user, pgpu_stream *on)
{
    const pgpu_argument ten = pgpu_argument_i32(10);
    pgpu_buffer *sum;
    (void)user;
    OK(pgpu_argument_list_get_buffer(list, 0, &sum));
    OK(pgpu_launch_run(launch, on));
    OK(pgpu_argument_list_replace(list, 1, &ten, NULL));
    OK(pgpu_launch_run(launch, on));
    OK(pgpu_buffer_copy(buffer, 0, sum, 0, 4, on));
    OK(pgpu_buffer_fill(buffer, 4, 4, &(int32_t){-1}, 4, on));
    pgpu_buffer_release(sum);
    return PGPU_OK;
}

static void assert_sequence_counts(size_t graph_launches)
{
    int32_t seen[2];
    counter = 0;
    launch_counter(&counter, 1);
    OK(pgpu_buffer_create(device, sizeof seen, &buffer));
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_sequence_record(device, count_and_copy, NULL, &sequence));
    assert_true(totals->launches == 0 && totals->pending == 0);
    pgpu_launch_release(launch);
    launch = NULL;
    OK(ready(NULL, 0));
    compile_kernel("");

    pgpu_mock_forget(mock);
    for (int round = 0; round < 3; round++)
        OK(pgpu_sequence_run(sequence, stream));
    assert_int_equal(pgpu_mock_count(mock, pick("cuGraphLaunch", "hipGraphLaunch", "clFlush")),
                     graph_launches);
    assert_int_equal(totals->pending, 12);
    OK(pgpu_buffer_download(buffer, 0, seen, sizeof seen, stream));
    assert_true(seen[0] == 33 && seen[1] == -1);
    OK(pgpu_sequence_run(sequence, NULL));
}

ON(ALL, a_sequence_keeps_each_step_as_it_was_recorded)
{
    assert_sequence_counts(profile == PGPU_MOCK_OPENCL_GPU ? 0 : 3);
}

ON(H100, a_driver_with_no_graphs_replays_the_steps)
{
    REMAKE(.flags = 0);
    pgpu_mock_remove_symbol(mock, "cuGraphLaunch");
    OK(open_device());
    assert_sequence_counts(0);
}

static pgpu_status try_to_block(void *user, pgpu_stream *on)
{
    (void)user;
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_upload(buffer, 0, "abc", 3, on), "can only record");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_fill(buffer, 0, 3, "abc", 3, on), "can only record");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_stream_call(on, free, NULL), "can only record");
    pgpu_stream_release(on);
    OK(pgpu_buffer_fill(buffer, 0, 3, "a", 1, on));
    return pgpu_stream_wait(on, PGPU_NO_TIMEOUT);
}

ON(ALL, what_blocks_cannot_be_recorded)
{
    OK(pgpu_buffer_create(device, 4, &buffer));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_sequence_record(device, try_to_block, NULL, &sequence),
            "the pipeline: a sequence can only record");
}

static pgpu_status forget_the_stream(void *user, pgpu_stream *on)
{
    const pgpu_launch_options geometry = PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1});
    pgpu_status *statuses = user;
    statuses[0] = pgpu_launch_run(launch, NULL);
    statuses[1] = pgpu_launch_run(launch, stream);
    statuses[2] = pgpu_buffer_fill(buffer, 0, 4, "", 1, NULL);
    statuses[3] = pgpu_buffer_copy(buffer, 0, buffer, 4, 4, NULL);
    statuses[4] = pgpu_sequence_run(sequence, NULL);
    statuses[5] = pgpu_kernel_enqueue(
        kernel, PGPU_ARGUMENTS(pgpu_argument_buffer(buffer, PGPU_I32), pgpu_argument_i32(1)),
        &geometry, NULL);
    const pgpu_status uploaded = pgpu_buffer_upload(buffer, 0, "abc", 4, NULL);
    return uploaded == PGPU_OK ? pgpu_launch_run(launch, on) : uploaded;
}

static pgpu_status run_once(void *user, pgpu_stream *on)
{
    return pgpu_launch_run(user, on);
}

ON(ALL, work_that_would_be_left_out_of_a_sequence_is_refused)
{
    PGPU_SCOPED(pgpu_sequence, second);
    pgpu_status statuses[6];
    launch_counter(&counter, 1);
    OK(pgpu_buffer_create(device, 8, &buffer));
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_sequence_record(device, run_once, launch, &sequence));
    OK(pgpu_sequence_record(device, forget_the_stream, statuses, &second));
    for (size_t i = 0; i < COUNT(statuses); i++)
        REFUSED(PGPU_BAD_ARGUMENT, statuses[i], "would run now");
}

static pgpu_status record_another(void *user, pgpu_stream *on)
{
    const pgpu_status status = pgpu_sequence_record(device, run_once, user, &sequence);
    return status == PGPU_OK ? run_once(user, on) : status;
}

ON(ALL, a_pipeline_may_record_a_sequence_of_its_own)
{
    PGPU_SCOPED(pgpu_sequence, outer);
    counter = 0;
    launch_counter(&counter, 1);
    OK(pgpu_sequence_record(device, record_another, launch, &outer));
    OK(pgpu_sequence_run(sequence, NULL));
    OK(pgpu_sequence_run(outer, NULL));
    OK(pgpu_argument_list_download(list, NULL));
    assert_int_equal(counter, 2);
}

ON(H100, a_recorded_array_is_not_reused_by_a_replacement)
{
    int32_t other = 50;
    const pgpu_argument replacement = pgpu_argument_inout(&other, PGPU_I32, 1);
    counter = 7;
    launch_counter(&counter, 1);
    OK(pgpu_argument_list_get_buffer(list, 0, &buffer));
    OK(pgpu_sequence_record(device, run_once, launch, &sequence));
    OK(pgpu_argument_list_replace(list, 0, &replacement, NULL));
    OK(pgpu_sequence_run(sequence, NULL));
    OK(pgpu_buffer_download(buffer, 0, &counter, 4, NULL));
    assert_int_equal(counter, 8);
}

static pgpu_status copy_on_the_host(void *bytes, pgpu_stream *on)
{
    const pgpu_array to = pgpu_array_1d(bytes, PGPU_U8, 1);
    const pgpu_array from = pgpu_array_1d("x", PGPU_U8, 1);
    return pgpu_array_copy(&to, &from, on);
}

ON(H100, a_copy_on_the_host_cannot_be_recorded)
{
    char byte = 0;
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_sequence_record(device, copy_on_the_host, &byte, &sequence),
            "record");
    assert_int_equal(byte, 0);
}

static pgpu_status run_on_both(void *user, pgpu_stream *on)
{
    (void)user;
    OK(pgpu_event_record(event, on));
    OK(pgpu_stream_follow(stream, event));
    OK(pgpu_launch_run(launch, stream));
    return pgpu_launch_run(launch, on);
}

static void record_both(void)
{
    counter = 0;
    launch_counter(&counter, 1);
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_event_create(device, &event));
    pgpu_mock_forget(mock);
    OK(pgpu_sequence_record(device, run_on_both, NULL, &sequence));
}

ON(ALL, a_branch_has_a_stream_of_its_own_and_is_joined)
{
    record_both();
    assert_int_equal(totals->pending, 0);
    if (profile == PGPU_MOCK_OPENCL_GPU) {
        pgpu_mock_forget(mock);
        OK(pgpu_sequence_run(sequence, NULL));
    }
    const char *record = pick("cuEventRecord", "hipEventRecord", "");
    const char *wait = pick("cuStreamWaitEvent", "hipStreamWaitEvent", "");
    const char *run = pick("cuLaunchKernel", "hipModuleLaunchKernel", "");
    if (*run)
        pgpu_assert_calls_include(
            mock,
            "%s($start, $trunk)\n%s($branch, $start, 0)\n%s(*, $branch*)\n%s(*, $trunk*)\n%s($end, "
            "$branch)\n%s($trunk, $end, 0)",
            record, wait, run, run, record, wait);
    else
        pgpu_assert_calls_include(
            mock, "clEnqueueMarkerWithWaitList($trunk) -> "
                  "$start\nclEnqueueBarrierWithWaitList($branch, $start)\n"
                  "clEnqueueNDRangeKernel($branch, *)\nclEnqueueNDRangeKernel($trunk, *)\n"
                  "clEnqueueMarkerWithWaitList($branch) -> "
                  "$end\nclEnqueueBarrierWithWaitList($trunk, $end)");
    /* The user's stream is its own again. */
    OK(pgpu_launch_run(launch, stream));
    OK(pgpu_argument_list_download(list, stream));
    assert_int_equal(counter, 1);
}

ON(ALL, an_event_of_a_sequence_is_refused_outside_it_until_it_is_recorded_again)
{
    bool reached;
    record_both();
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_stream_follow(stream, event), "in a sequence");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_event_wait(event, PGPU_NO_TIMEOUT), "in a sequence");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_event_wait(event, 1), "in a sequence");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_event_query(event, &reached), "in a sequence");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_event_elapsed(event, event, &(double){0}), "in a sequence");
    OK(pgpu_event_record(event, stream));
    OK(pgpu_event_wait(event, PGPU_NO_TIMEOUT));
}

static pgpu_status misuse_branches(void *user, pgpu_stream *on)
{
    pgpu_stream *made;
    (void)user;
    OK(pgpu_stream_follow(on, event));
    OK(pgpu_event_record(event, stream));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_stream_follow(on, event), "outside it");
    OK(pgpu_event_record(event, on));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_stream_follow(NULL, event), "default stream");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_stream_follow(pgpu_device_default_stream(other_device), event),
            "stream");
    OK(pgpu_stream_create(device, &made));
    OK(pgpu_stream_follow(made, event));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_stream_wait(made, PGPU_NO_TIMEOUT), "can only record");
    pgpu_stream_release(made);
    /* This one probably has the same address, and is no branch. */
    OK(pgpu_stream_create(device, &made));
    OK(pgpu_stream_wait(made, PGPU_NO_TIMEOUT));
    pgpu_stream_release(made);
    return PGPU_OK;
}

ON(ALL, what_cannot_be_a_branch_is_refused)
{
    REMAKE(.device_count = 2);
    OK(open_device());
    OK(open_other_device());
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_event_create(device, &event));
    OK(pgpu_sequence_record(device, misuse_branches, NULL, &sequence));
    OK(pgpu_sequence_run(sequence, NULL));
}

#define REPLACE(launch, index, argument) \
    pgpu_sequence_replace(sequence, launch, index, (pgpu_argument[]){argument})

ON(ALL, replacing_an_argument_changes_one_launch_of_later_runs)
{
    record_both();
    OK(pgpu_sequence_run(sequence, NULL));
    OK(REPLACE(1, 1, pgpu_argument_i32(10)));
    OK(pgpu_sequence_run(sequence, NULL));
    pgpu_mock_forget(mock);
    OK(REPLACE(0, 1, pgpu_argument_i32(100)));
    OK(pgpu_sequence_run(sequence, NULL));
    if (profile == PGPU_MOCK_H100)
        pgpu_assert_calls(mock,
                          "cuGraphExecKernelNodeSetParams($graph, *)\ncuGraphLaunch($graph, *)");
    REFUSED(PGPU_BAD_ARGUMENT, REPLACE(2, 1, pgpu_argument_i32(1)), "no launch 2", "of 2");
    REFUSED(PGPU_BAD_ARGUMENT, REPLACE(1, 2, pgpu_argument_i32(1)), "launch 1", "index 2");
    REFUSED(PGPU_BAD_ARGUMENT, REPLACE(1, 1, pgpu_argument_f32(1)), "f32");
    REFUSED(PGPU_BAD_ARGUMENT, REPLACE(1, 0, pgpu_argument_in(&counter, PGPU_I32, 1)),
            "host array");
    OK(pgpu_sequence_run(sequence, NULL));
    OK(pgpu_argument_list_download(list, NULL));
    assert_int_equal(counter, 2 + 11 + 110 + 110);
}

static pgpu_status run_after_nothing(void *user, pgpu_stream *on)
{
    pgpu_launch *empty;
    (void)user;
    OK(pgpu_launch_create(kernel, list, &PGPU_LAUNCH_OPTIONS(.block = {1}), &empty));
    OK(pgpu_launch_run(empty, on));
    pgpu_launch_release(empty);
    OK(pgpu_buffer_fill(buffer, 0, 4, "", 1, on));
    return pgpu_launch_run(launch, on);
}

ON(ALL, an_empty_launch_has_a_number_too_and_a_fill_has_none)
{
    counter = 0;
    launch_counter(&counter, 1);
    OK(pgpu_buffer_create(device, 4, &buffer));
    OK(pgpu_sequence_record(device, run_after_nothing, NULL, &sequence));
    OK(REPLACE(1, 1, pgpu_argument_i32(5)));
    OK(REPLACE(0, 1, pgpu_argument_i32(7)));
    OK(REPLACE(1, 0, pgpu_argument_buffer(buffer, PGPU_I32)));
    OK(pgpu_sequence_run(sequence, NULL));
    OK(pgpu_buffer_download(buffer, 0, &counter, 4, NULL));
    assert_int_equal(counter, 5);
}
