/* Sequences. */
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
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_event_record(event, on), "can only record");
    pgpu_stream_release(on);
    OK(pgpu_buffer_fill(buffer, 0, 3, "a", 1, on));
    return pgpu_stream_wait(on, PGPU_NO_TIMEOUT);
}

ON(ALL, what_blocks_cannot_be_recorded)
{
    OK(pgpu_buffer_create(device, 4, &buffer));
    OK(pgpu_event_create(device, &event));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_sequence_record(device, try_to_block, NULL, &sequence),
            "the pipeline: a sequence can only record");
}

static pgpu_status run_once(void *user, pgpu_stream *on)
{
    return pgpu_launch_run(user, on);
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
