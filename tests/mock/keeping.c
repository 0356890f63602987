/* What the caller or an enqueued run has been given stays as it was. */
#include "fixture.h"

static void copy_first(const pgpu_mock_launch *run, void *user)
{
    (void)user;
    *(int32_t *)run->arguments[0] = *(const int32_t *)run->arguments[1];
}

static void launch_copier(int32_t *to, const int32_t *from)
{
    const char *parameters = "__global int *y, __global int *x";
    pgpu_mock_define_kernel(
        mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = parameters, .body = copy_first));
    OK(compile_source("k.pgpu", "PGPU_KERNEL void k(PGPU_GLOBAL int *y, PGPU_GLOBAL int *x) {}"));
    OK(READY(pgpu_argument_out(to, PGPU_I32, 1), pgpu_argument_in(from, PGPU_I32, 1)));
    OK(LAUNCH(.grid = {1}, .block = {1}));
}

static void replace_input(int32_t value)
{
    const pgpu_argument argument = pgpu_argument_in(&value, PGPU_I32, 1);
    OK(pgpu_argument_list_replace(list, 1, &argument, NULL));
}

ON(ALL, a_buffer_taken_from_a_list_keeps_its_contents)
{
    int32_t y;
    launch_copier(&y, &(int32_t){1});
    OK(pgpu_argument_list_get_buffer(list, 1, &buffer));
    replace_input(2);
    OK(pgpu_buffer_download(buffer, 0, &y, sizeof y, NULL));
    assert_int_equal(y, 1);
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_argument_list_download(list, NULL));
    assert_int_equal(y, 2);
}

ON(ALL, a_run_on_another_stream_sees_the_input_that_it_was_enqueued_with)
{
    int32_t y;
    launch_copier(&y, &(int32_t){1});
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_launch_run(launch, stream));
    replace_input(2);
    OK(pgpu_argument_list_download(list, stream));
    assert_int_equal(y, 1);
}

ON(ALL, a_restore_comes_after_a_run_on_another_stream)
{
    int32_t counter = 5;
    launch_counter(&counter, 1);
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_launch_run(launch, stream));
    OK(pgpu_argument_list_restore(list, NULL));
    OK(pgpu_argument_list_download(list, stream));
    assert_int_equal(counter, 5);
}

static void copy_constant(const pgpu_mock_launch *run, void *user)
{
    (void)user;
    *(int32_t *)run->arguments[0] = *(const int32_t *)pgpu_mock_variable(mock, "gain");
}

ON(ALL, a_run_on_another_stream_sees_the_constant_that_it_was_enqueued_with)
{
    int32_t y;
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = "__global int *y",
                                                    .body = copy_constant));
    OK(compile_source("k.pgpu",
                      "PGPU_CONSTANT(int, gain, 1);\n"
                      "PGPU_KERNEL void k(PGPU_GLOBAL int *y PGPU_USES_CONSTANT(gain)) {}"));
    OK(pgpu_copy_constant_memory(program, "gain", &(int32_t){1}, sizeof y, NULL));
    OK(READY(pgpu_argument_out(&y, PGPU_I32, 1)));
    OK(LAUNCH(.grid = {1}, .block = {1}));
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_launch_run(launch, stream));
    OK(pgpu_copy_constant_memory(program, "gain", &(int32_t){2}, sizeof y, NULL));
    OK(pgpu_argument_list_download(list, stream));
    assert_int_equal(y, 1);
}
