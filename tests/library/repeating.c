/* Calls that are like the one before, weak scalars, and interrupted waits. */
#include "fixture.h"

#define ONE_THREAD (&PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1}))

static pgpu_argument weak(pgpu_argument scalar)
{
    scalar.array.flags |= PGPU_ARRAY_WEAK;
    return scalar;
}

static pgpu_status add_to(pgpu_buffer *counter, pgpu_argument step)
{
    return pgpu_kernel_enqueue(
        kernel, PGPU_ARGUMENTS(pgpu_argument_buffer(counter, PGPU_I32), step), ONE_THREAD, NULL);
}

static pgpu_buffer *make_counter(pgpu_device *on)
{
    pgpu_buffer *counter;
    OK(pgpu_buffer_create(on, 4, &counter));
    OK(pgpu_buffer_fill(counter, 0, 4, "", 1, NULL));
    return counter;
}

static int32_t value_in(pgpu_buffer *counter)
{
    int32_t value;
    OK(pgpu_buffer_download(counter, 0, &value, 4, NULL));
    return value;
}

ON(ALL, a_like_call_has_its_own_arguments_and_keeps_no_buffer)
{
    launch_counter(&(int32_t){0}, 1);
    const uint64_t bytes = totals->live_bytes;
    pgpu_buffer *counters[] = {make_counter(device), make_counter(device)};
    for (int i = 0; i < 6; i++)
        OK(add_to(counters[i % 2],
                  i < 3 ? pgpu_argument_i32(1 << i) : weak(pgpu_argument_i64(1 << i))));
    assert_int_equal(value_in(counters[0]), 21);
    assert_int_equal(value_in(counters[1]), 42);
    pgpu_buffer_release(counters[0]);
    pgpu_buffer_release(counters[1]);
    assert_int_equal(totals->live_bytes, bytes);
}

ON(ALL, a_like_call_is_checked_as_the_first_was)
{
    launch_counter(&(int32_t){0}, 1);
    OK(open_other_device());
    buffer = make_counter(device);
    pgpu_buffer *elsewhere = make_counter(other_device);
    const pgpu_argument one = weak(pgpu_argument_i64(1));
    OK(add_to(buffer, one));
    REFUSED(PGPU_BAD_ARGUMENT, add_to(elsewhere, one), "device");
    REFUSED(PGPU_BAD_ARGUMENT, add_to(buffer, weak(pgpu_argument_i64(1LL << 31))),
            "2147483648, does not fit i32");
    REFUSED(PGPU_BAD_ARGUMENT, add_to(buffer, weak(pgpu_argument_f64(1))), "wrong kind");
    REFUSED(PGPU_BAD_ARGUMENT, add_to(buffer, pgpu_argument_i64(1)), "is i64");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_kernel_enqueue(kernel, &one, 1, ONE_THREAD, NULL), "takes 2");
    OK(pgpu_kernel_enqueue(kernel, PGPU_ARGUMENTS(pgpu_argument_buffer(buffer, PGPU_I32), one),
                           &PGPU_LAUNCH_OPTIONS(.grid = {3}, .block = {1}), NULL));
    assert_int_equal(pgpu_mock_get_launch(mock, 1)->grid[0], 3);
    assert_int_equal(value_in(buffer), 2);
    pgpu_buffer_release(elsewhere);
}

ON(ALL, a_weak_scalar_in_a_list_suits_each_kernel)
{
    int32_t counter = 0;
    launch_counter(&counter, 1);
    const pgpu_argument step = weak(pgpu_argument_u64(7));
    OK(pgpu_argument_list_replace(list, 1, &step, NULL));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_argument_list_download(list, NULL));
    assert_int_equal(counter, 7);
    compile_kernel("__global int *y, float by");
    OK(LAUNCH(.grid = {1}, .block = {1}));
    OK(pgpu_launch_run(launch, NULL));
    assert_true(*(float *)pgpu_mock_get_launch(mock, totals->launches - 1)->arguments[1] == 7);
}

ON(ALL, a_weak_scalar_needs_a_known_type)
{
    OK(compile_source("k.pgpu", "PGPU_KERNEL void k(int n) {}"));
    OK(READY(weak(pgpu_argument_i64(1))));
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {1}, .block = {1}), "needs a type of its own");
}

ON(ALL, a_dispatcher_gives_a_weak_scalar_the_type_of_its_name)
{
    pgpu_mock_define_kernel(
        mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = "__global float *y, float by, short n"));
    const pgpu_compile_options compile = PGPU_COMPILE_OPTIONS(
            .source = {.path = "k.pgpu",
                       .text = "PGPU_KERNEL void k(PGPU_GLOBAL T *y, T by, short n) {}"},
            .kernels = PGPU_LIST("k"));
    OK(pgpu_dispatcher_create(
        device, &PGPU_DISPATCHER_OPTIONS(.compile = &compile, .names = PGPU_LIST("T", "T", "")),
        &dispatcher));
    buffer = make_counter(device);
    for (int i = 0; i < 3; i++) {
        OK(pgpu_dispatcher_call(dispatcher,
                                PGPU_ARGUMENTS(pgpu_argument_buffer(buffer, PGPU_F32),
                                               weak(pgpu_argument_f64(i)),
                                               weak(pgpu_argument_i64(-i))),
                                ONE_THREAD, NULL));
        void *const *seen = pgpu_mock_get_launch(mock, (uint64_t)i)->arguments;
        assert_true(*(float *)seen[1] == (float)i && *(short *)seen[2] == -i);
    }
    assert_int_equal(pgpu_dispatcher_count(dispatcher), 1);
}

static bool is_interrupted(void *gives_up)
{
    return *(bool *)gives_up;
}

ON(ALL, an_interrupted_wait_ends_and_can_be_made_again)
{
    static bool gives_up;
    int32_t counter = 0;
    release_all();
    OK(pgpu_device_open("auto",
                        &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock),
                                             .is_interrupted = is_interrupted, .user = &gives_up),
                        &device));
    gives_up = false;
    launch_counter(&counter, 5);
    buffer = make_counter(device);
    OK(pgpu_event_create(device, &event));
    pgpu_mock_hang(mock, true);
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_event_record(event, NULL));
    gives_up = true;
    REFUSED(PGPU_TIMEOUT, pgpu_device_wait(device, PGPU_NO_TIMEOUT), "still be running");
    REFUSED(PGPU_TIMEOUT, pgpu_event_wait(event, PGPU_NO_TIMEOUT), "still be running");
    REFUSED(PGPU_TIMEOUT, pgpu_argument_list_download(list, NULL), "still be running");
    REFUSED(PGPU_TIMEOUT, pgpu_buffer_download(buffer, 0, &counter, 4, NULL), "still be running");
    gives_up = false;
    pgpu_mock_hang(mock, false);
    OK(pgpu_argument_list_download(list, NULL));
    assert_int_equal(counter, 5);
}
