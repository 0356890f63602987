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

static void add_one_and_ten(const pgpu_mock_launch *run, void *user)
{
    (void)user;
    *(int32_t *)run->arguments[0] += 1;
    *(int32_t *)run->arguments[1] += 10;
}

static void run_and_download(void)
{
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_argument_list_download(list, NULL));
}

static void launch_on_two(pgpu_argument first, pgpu_argument second)
{
    pgpu_mock_define_kernel(mock,
                            &PGPU_MOCK_KERNEL(.name = "k", .body = add_one_and_ten,
                                              .parameters = "__global int *a, __global int *b"));
    OK(compile_source("k.pgpu", "PGPU_KERNEL void k(PGPU_GLOBAL int *a, PGPU_GLOBAL int *b) {}"));
    OK(READY(first, second));
    OK(LAUNCH(.grid = {1}, .block = {1}));
    run_and_download();
}

static void replace(size_t index, pgpu_argument argument)
{
    OK(pgpu_argument_list_replace(list, index, &argument, NULL));
}

#define OUT(number) pgpu_argument_out(&(number), PGPU_I32, 1)
#define INOUT(number) pgpu_argument_inout(&(number), PGPU_I32, 1)

ON(ALL, two_outputs_can_be_swapped)
{
    int32_t a = 100;
    int32_t b = 200;
    int32_t kept;
    launch_on_two(OUT(a), INOUT(b));
    OK(pgpu_argument_list_get_buffer(list, 1, &buffer));
    replace(0, OUT(b));
    replace(1, INOUT(a));
    run_and_download();
    assert_true(a == 11 && b == 1);
    OK(pgpu_buffer_download(buffer, 0, &kept, sizeof kept, NULL));
    assert_int_equal(kept, 210);
}

ON(ALL, a_replacement_that_is_another_output_shares_its_buffer)
{
    int32_t a = 100;
    int32_t b = 200;
    launch_on_two(INOUT(a), INOUT(b));
    a = 500;
    replace(1, INOUT(a));
    run_and_download();
    assert_int_equal(a, 511);
    replace(0, OUT(a));
    run_and_download();
    assert_int_equal(a, 522);
    replace(1, INOUT(b));
    run_and_download();
    assert_true(a == 523 && b == 220);
}
