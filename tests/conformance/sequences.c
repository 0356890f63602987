/* Sequences with branches, and with arguments that are replaced. */
#include <string.h>

#include "conformance.h"

enum {
    BRANCHES = 3
};

/* Each step is y[to] = 10 * y[from] + digit, so a number spells the steps that led to it. */
#define APPEND                                                                                    \
    "PGPU_KERNEL void k(PGPU_GLOBAL int *y, int to, int from, int digit) { y[to] = 10 * y[from] " \
    "+ digit; }"

static pgpu_kernel *kernel;
static pgpu_buffer *numbers;
static pgpu_stream *streams[BRANCHES];
static pgpu_event *event;

static pgpu_status append(pgpu_stream *stream, int to, int from, int digit)
{
    return pgpu_kernel_enqueue(kernel,
                               PGPU_ARGUMENTS(pgpu_argument_buffer(numbers, PGPU_I32),
                                              pgpu_argument_i32(to), pgpu_argument_i32(from),
                                              pgpu_argument_i32(digit)),
                               &GEOMETRY(.grid = {1}, .block = {1}), stream);
}

static void order(pgpu_stream *leader, pgpu_stream *follower)
{
    OK(pgpu_event_record(event, leader));
    OK(pgpu_stream_follow(follower, event));
}

/* The last branch starts from another, and is never joined. */
static pgpu_status fork_and_join(void *user, pgpu_stream *stream)
{
    (void)user;
    OK(append(stream, 0, 3, 1));
    order(stream, streams[0]);
    order(stream, streams[1]);
    OK(append(streams[0], 1, 0, 2));
    OK(append(streams[1], 2, 0, 3));
    order(streams[1], streams[2]);
    OK(pgpu_buffer_copy(numbers, 16, numbers, 8, 4, streams[2]));
    OK(append(streams[2], 4, 4, 4));
    order(streams[0], stream);
    return append(stream, 3, 1, 5);
}

static void download(int values[5], pgpu_stream *stream)
{
    OK(pgpu_buffer_download(numbers, 0, values, 5 * sizeof *values, stream));
}

TEST(branches_keep_their_order_and_end_with_the_run)
{
    int values[5];
    pgpu_sequence *sequence;
    OK(pgpu_sequence_record(device, fork_and_join, NULL, &sequence));
    OK(pgpu_device_wait(device, 60));
    download(values, streams[0]);
    assert_values(values, 0, 0, 0, 0, 0);
    OK(pgpu_sequence_run(sequence, NULL));
    download(values, NULL);
    assert_values(values, 1, 12, 13, 125, 134);
    OK(pgpu_sequence_run(sequence, streams[1]));
    download(values, streams[1]);
    assert_values(values, 1251, 12512, 12513, 125125, 125134);
    pgpu_sequence_release(sequence);
}

TEST(a_replaced_argument_reaches_only_later_runs)
{
    int values[5];
    pgpu_sequence *sequence;
    pgpu_buffer *other;
    OK(pgpu_sequence_record(device, fork_and_join, NULL, &sequence));
    OK(pgpu_sequence_run(sequence, NULL));
    OK(pgpu_sequence_replace(sequence, 1, 3, (pgpu_argument[]){pgpu_argument_i32(7)}));
    OK(pgpu_sequence_run(sequence, NULL));
    OK(pgpu_sequence_replace(sequence, 4, 3, (pgpu_argument[]){pgpu_argument_i32(8)}));
    REFUSED(PGPU_BAD_ARGUMENT,
            pgpu_sequence_replace(sequence, 0, 3, (pgpu_argument[]){pgpu_argument_f32(9)}),
            "launch 0", "index 3", "f32");
    OK(pgpu_sequence_run(sequence, NULL));
    download(values, NULL);
    assert_values(values, 1251751, 12517517, 12517513, 125175178, 125175134);

    OK(pgpu_buffer_create(device, sizeof values, &other));
    OK(pgpu_buffer_fill(other, 0, sizeof values, &(int){6}, sizeof(int), NULL));
    OK(pgpu_buffer_fill(numbers, 0, sizeof values, "", 1, NULL));
    OK(pgpu_sequence_replace(sequence, 3, 0,
                             (pgpu_argument[]){pgpu_argument_buffer(other, PGPU_I32)}));
    OK(pgpu_sequence_run(sequence, NULL));
    download(values, NULL);
    assert_values(values, 1, 17, 13, 178, 13);
    OK(pgpu_buffer_download(other, 0, values, sizeof values, NULL));
    assert_values(values, 6, 6, 6, 6, 64);
    pgpu_buffer_release(other);
    pgpu_sequence_release(sequence);
}

static pgpu_status run_together(void *options, pgpu_stream *stream)
{
    return pgpu_kernel_enqueue(
        kernel, PGPU_ARGUMENTS(pgpu_argument_buffer(numbers, PGPU_I32), pgpu_argument_i32(0)),
        options, stream);
}

TEST(a_launch_keeps_its_cluster_and_its_cooperation_when_it_is_changed)
{
    int values[5];
    pgpu_sequence *sequence;
    if (!(info->features & PGPU_FEATURE_CLUSTERS))
        skip();
    pgpu_kernel_release(kernel);
    OK(pgpu_compile_kernel(
        device,
        &PGPU_COMPILE_OPTIONS(
                .source =
                    {.path = "k.cu",
                     .text = "#include <cooperative_groups.h>\n__global__ void k(int *y, int add) "
                             "{ y[0] = cooperative_groups::this_cluster().num_blocks() + add;"
                             "y[1] = cooperative_groups::this_grid().is_valid(); }"}),
        &kernel));
    OK(pgpu_sequence_record(
        device, run_together,
        &GEOMETRY(.grid = {4}, .block = {1}, .cluster = {2}, .flags = PGPU_LAUNCH_COOPERATIVE),
        &sequence));
    for (int add = 10; add <= 20; add += 10) {
        OK(pgpu_sequence_replace(sequence, 0, 1, (pgpu_argument[]){pgpu_argument_i32(add)}));
        OK(pgpu_sequence_run(sequence, NULL));
        download(values, NULL);
        assert_values(values, add + 2, 1);
    }
    pgpu_sequence_release(sequence);
}

static int create_all(void **state)
{
    (void)state;
    OK(pgpu_compile_kernel(
        device, &PGPU_COMPILE_OPTIONS(.source = {.path = "k.pgpu", .text = APPEND}), &kernel));
    OK(pgpu_buffer_create(device, 5 * sizeof(int), &numbers));
    OK(pgpu_buffer_upload(numbers, 0, (int[5]){0}, 5 * sizeof(int), NULL));
    OK(pgpu_event_create(device, &event));
    for (size_t i = 0; i < BRANCHES; i++)
        OK(pgpu_stream_create(device, &streams[i]));
    return 0;
}

static int release_all(void **state)
{
    (void)state;
    for (size_t i = 0; i < BRANCHES; i++)
        pgpu_stream_release(streams[i]);
    pgpu_event_release(event);
    pgpu_buffer_release(numbers);
    pgpu_kernel_release(kernel);
    return 0;
}

#define WITH_ALL(test) cmocka_unit_test_setup_teardown(test, create_all, release_all)

int test_sequences(void)
{
    const struct CMUnitTest tests[] = {
        WITH_ALL(branches_keep_their_order_and_end_with_the_run),
        WITH_ALL(a_replaced_argument_reaches_only_later_runs),
        WITH_ALL(a_launch_keeps_its_cluster_and_its_cooperation_when_it_is_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
