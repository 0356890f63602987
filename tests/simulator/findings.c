/* Reports as data, the setting that turns checks off, and the bugs that take more than one launch.
 */
#include <stdlib.h>

#include "simulator.h"

#define ONE_BLOCK PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {64})

/* Every test compiles all of these, so that the cache does it once. Tests name their lines. */
static const char *const source =
    "__global__ void fill(int *y, int value) { y[threadIdx.x] = value; }\n"
    "__global__ void copy(int *y, const int *x) { y[threadIdx.x] = x[threadIdx.x]; }\n"
    "__global__ void fill_every_other(int *y, int first) { y[first + 2 * threadIdx.x] = 1; }\n"
    "__global__ void count(int *y) { atomicAdd(y, 1); }\n"
    "__global__ void three_bugs(int *y) { __shared__ int never[64];\n"
    "  y[64] = threadIdx.x + 2;\n"
    "  int v = never[threadIdx.x];\n"
    "  y[threadIdx.x] = (1 << threadIdx.x) + (v == 5); }\n"
    /* Each block takes long enough for the others to go to other cores. */
    "__global__ void long_grid(int *y, int mistaken) { __shared__ unsigned tile[64];\n"
    "  unsigned v = blockIdx.x; tile[threadIdx.x] = threadIdx.x; __syncthreads();\n"
    "  for (int i = 0; i < 200; i++) v = 3 * v + tile[i % 64];\n"
    "  if (threadIdx.x == 0) y[1 + atomicAdd(y, 1)] = blockIdx.x + (v == 1);\n"
    "  if (threadIdx.x == 9) y[1000 + blockIdx.x - (blockIdx.x >= mistaken)] += 2; }\n"
    "__global__ void to_the_end(int *y, int *end) { for (; y < end; y++) *y = 1; }\n";

static pgpu_buffer *buffer;
static pgpu_stream *streams[2];
static int32_t out[2000];

static int set_up(void **state)
{
    OK(open_device(state) ? PGPU_NO_DRIVER : PGPU_OK);
    OK(pgpu_compile(device,
                    &PGPU_COMPILE_OPTIONS(.source = {.path = "k.cu", .text = source},
                                          .flags = PGPU_COMPILE_CACHE),
                    &program));
    OK(pgpu_buffer_create(device, sizeof out, &buffer));
    for (size_t i = 0; i < COUNT(streams); i++)
        OK(pgpu_stream_create(device, &streams[i]));
    return 0;
}

static int tear_down(void **state)
{
    for (size_t i = 0; i < COUNT(streams); i++)
        pgpu_stream_release(streams[i]);
    pgpu_buffer_release(buffer);
    return close_device(state);
}

static void open_again(const char *checks)
{
    tear_down(NULL);
    setenv("POLYGPU_SIM_CHECKS", checks, 1);
    set_up(NULL);
    unsetenv("POLYGPU_SIM_CHECKS");
}

static pgpu_argument part(uint64_t first, uint64_t count)
{
    pgpu_argument argument = pgpu_argument_buffer(buffer, PGPU_I32);
    argument.array.offset = first * sizeof(int32_t);
    argument.array.shape[0] = count;
    return argument;
}

static void enqueue(pgpu_stream *stream, const char *name, const pgpu_argument *arguments,
                    size_t count)
{
    pgpu_kernel *kernel;
    OK(pgpu_program_get_kernel(program, name, &kernel));
    OK(pgpu_kernel_enqueue(kernel, arguments, count, &ONE_BLOCK, stream));
    pgpu_kernel_release(kernel);
}
#define ENQUEUE(stream, name, ...) enqueue(stream, name, PGPU_ARGUMENTS(__VA_ARGS__))
#define FILL(stream, first, value) \
    ENQUEUE(stream, "fill", part(first, 64), pgpu_argument_i32(value))
#define WAIT pgpu_device_wait(device, PGPU_NO_TIMEOUT)

static void assert_report(size_t index, const char *check, uint32_t line, uint32_t thread,
                          uint32_t other_line)
{
    const pgpu_report *report = pgpu_device_get_report(device, index);
    assert_non_null(report);
    assert_string_equal(report->check, check);
    assert_string_equal(report->file, "k.cu");
    assert_int_equal(report->line, line);
    assert_int_equal(report->thread[0], thread);
    assert_int_equal(report->other_line, other_line);
    assert_contains(pgpu_last_error()->message, report->message);
}

static pgpu_status run_three_bugs(void)
{
    return run("three_bugs", PGPU_ARGUMENTS(pgpu_argument_out(out, PGPU_I32, 65)), ONE_BLOCK);
}

TEST(one_run_gives_each_of_its_bugs_once)
{
    assert_null(pgpu_device_get_report(device, 0));
    REFUSED(PGPU_DEVICE_LOST, run_three_bugs(), "three_bugs");
    assert_report(0, "unset", 7, 0, 0);
    assert_report(1, "races", 6, 1, 6);
    assert_report(2, "undefined", 8, 32, 0);
    assert_null(pgpu_device_get_report(device, 3));
}

TEST(a_setting_turns_kinds_of_check_off)
{
    pgpu_device *other;
    open_again("all,-races,-unset");
    REFUSED(PGPU_DEVICE_LOST, run_three_bugs(), "is shifted by 32");
    assert_null(pgpu_device_get_report(device, 1));
    open_again("races");
    REFUSED(PGPU_DEVICE_LOST, run_three_bugs(), "a race");
    assert_null(pgpu_device_get_report(device, 1));
    for (const char *const *checks = PGPU_LIST("-undefined, -races, -unset", "none"); *checks;
         checks++) {
        open_again(*checks);
        OK(run_three_bugs());
        assert_int_equal(out[5], 32);
    }
    setenv("POLYGPU_SIM_CHECKS", "all,-race", 1);
    REFUSED(PGPU_NO_DRIVER, pgpu_device_open(spec, NULL, &other), "'race'", "races");
    unsetenv("POLYGPU_SIM_CHECKS");
}

static pgpu_status run_long_grid(int mistaken)
{
    return run(
        "long_grid",
        PGPU_ARGUMENTS(pgpu_argument_out(out, PGPU_I32, COUNT(out)), pgpu_argument_i32(mistaken)),
        PGPU_LAUNCH_OPTIONS(.grid = {900}, .block = {64}));
}

TEST(a_long_grid_gives_the_results_and_the_report_of_running_its_blocks_in_order)
{
    OK(run_long_grid(900));
    for (int i = 0; i < 900; i++) {
        assert_int_equal(out[1 + i], i);
        assert_int_equal(out[1000 + i], 2);
    }
    REFUSED(PGPU_DEVICE_LOST, run_long_grid(700), "block (700, 0, 0), thread (9, 0, 0), at k.cu:13",
            "it writes what thread (9, 0, 0) of block (699, 0, 0) wrote");
}

TEST(memory_is_set_by_kernels_and_copies_and_stays_unset_through_a_copy)
{
    FILL(NULL, 0, 1);
    OK(pgpu_buffer_upload(buffer, 256, out, 100, NULL));
    OK(pgpu_buffer_fill(buffer, 356, 156, "", 1, NULL));
    OK(pgpu_buffer_copy(buffer, 1004, buffer, 0, 1000, NULL));
    ENQUEUE(NULL, "copy", part(1000, 64), part(251, 64));
    ENQUEUE(NULL, "copy", part(1000, 64), part(251 + 64, 64));
    OK(WAIT);
    ENQUEUE(NULL, "copy", part(1000, 64), part(251 + 65, 64));
    REFUSED(PGPU_DEVICE_LOST, WAIT, "global memory that nothing has written");
    assert_report(0, "unset", 2, 63, 0);
}

TEST(a_kernel_that_leaves_its_view_is_caught_though_it_lands_in_another)
{
    OK(pgpu_buffer_fill(buffer, 0, sizeof out, "", 1, NULL));
    ENQUEUE(NULL, "copy", part(0, 64), part(64, 64));
    OK(run("to_the_end", PGPU_ARGUMENTS(part(10, 20), part(30, 0)),
           PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1})));
    ENQUEUE(NULL, "copy", part(64, 64), part(4, 60));
    REFUSED(PGPU_DEVICE_LOST, WAIT,
            "an access outside a view: a 4-byte read at offset 240 of 240 bytes");
    assert_report(0, "bounds", 2, 60, 0);
}

TEST(a_write_to_a_read_only_array_is_caught)
{
    pgpu_argument read_only = pgpu_argument_buffer(buffer, PGPU_I32);
    read_only.array.flags = PGPU_ARRAY_READ_ONLY;
    FILL(NULL, 0, 1);
    OK(run("copy", PGPU_ARGUMENTS(pgpu_argument_out(out, PGPU_I32, 64), read_only), ONE_BLOCK));
    ENQUEUE(NULL, "fill", read_only, pgpu_argument_i32(2));
    REFUSED(PGPU_DEVICE_LOST, WAIT, "a write to a read-only array");
    assert_report(0, "bounds", 1, 0, 0);
}

TEST(streams_race_whichever_is_waited_for_first)
{
    for (size_t first = 0; first < 2; first++) {
        open_again("all");
        FILL(NULL, 0, 1);
        OK(WAIT);
        FILL(streams[0], 0, 2);
        ENQUEUE(streams[1], "copy", part(100, 64), part(0, 64));
        OK(pgpu_stream_wait(streams[first], PGPU_NO_TIMEOUT));
        REFUSED(PGPU_DEVICE_LOST, pgpu_stream_wait(streams[!first], 60), "a race between streams",
                first ? "it writes offset 0 of 8000 bytes, which kernel 'copy' reads"
                      : "it reads offset 0 of 8000 bytes, which kernel 'fill' writes");
        assert_report(0, "streams", first ? 1 : 2, 0, first ? 2 : 1);
    }
}

TEST(a_copy_races_with_a_kernel_and_with_a_copy)
{
    FILL(streams[0], 0, 2);
    OK(pgpu_buffer_download(buffer, 252, out, 8, streams[1]));
    REFUSED(PGPU_DEVICE_LOST, WAIT, "kernel 'fill'", "it writes offset 252", "which a copy reads");
    open_again("all");
    OK(pgpu_buffer_fill(buffer, 0, 100, "", 1, streams[0]));
    OK(pgpu_buffer_copy(buffer, 200, buffer, 99, 10, streams[1]));
    REFUSED(PGPU_DEVICE_LOST, WAIT, "offset 99", "which a copy");
    assert_string_equal(pgpu_device_get_report(device, 0)->kernel, "");
}

TEST(streams_that_are_ordered_or_touch_other_bytes_do_not_race)
{
    pgpu_event *event;
    OK(pgpu_event_create(device, &event));
    FILL(streams[0], 0, 0);
    FILL(streams[0], 64, 0);
    OK(pgpu_event_record(event, streams[0]));
    OK(pgpu_stream_follow(NULL, event));
    OK(pgpu_event_record(event, NULL));
    OK(pgpu_stream_follow(streams[1], event));
    for (int i = 0; i < 2; i++) {
        ENQUEUE(streams[i], "copy", part(200 + 64 * (uint64_t)i, 64), part(64, 64));
        ENQUEUE(streams[i], "fill_every_other", part(500, 128), pgpu_argument_i32(i));
        ENQUEUE(streams[i], "count", part(0, 1));
    }
    OK(WAIT);
    OK(pgpu_buffer_download(buffer, 0, out, 4, NULL));
    assert_int_equal(out[0], 128);
    pgpu_event_release(event);
}

static pgpu_status fork_with_a_race(void *event, pgpu_stream *stream)
{
    OK(pgpu_event_record(event, stream));
    OK(pgpu_stream_follow(streams[0], event));
    FILL(stream, 0, 1);
    FILL(streams[0], 63, 2);
    return PGPU_OK;
}

TEST(the_branches_of_a_sequence_race)
{
    pgpu_event *event;
    pgpu_sequence *sequence;
    OK(pgpu_event_create(device, &event));
    OK(pgpu_sequence_record(device, fork_with_a_race, event, &sequence));
    OK(pgpu_sequence_run(sequence, NULL));
    REFUSED(PGPU_DEVICE_LOST, WAIT, "a race between streams", "offset 252");
    pgpu_sequence_release(sequence);
    pgpu_event_release(event);
}

int test_findings(void)
{
#define ENTRY(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        ENTRY(one_run_gives_each_of_its_bugs_once),
        ENTRY(a_setting_turns_kinds_of_check_off),
        ENTRY(a_long_grid_gives_the_results_and_the_report_of_running_its_blocks_in_order),
        ENTRY(memory_is_set_by_kernels_and_copies_and_stays_unset_through_a_copy),
        ENTRY(a_kernel_that_leaves_its_view_is_caught_though_it_lands_in_another),
        ENTRY(a_write_to_a_read_only_array_is_caught),
        ENTRY(streams_race_whichever_is_waited_for_first),
        ENTRY(a_copy_races_with_a_kernel_and_with_a_copy),
        ENTRY(streams_that_are_ordered_or_touch_other_bytes_do_not_race),
        ENTRY(the_branches_of_a_sequence_race),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
