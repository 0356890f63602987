/* What CUDA C++ has and OpenCL C lacks. */
#include "conformance.h"

static pgpu_program *program;

TEST(the_kernels_compile)
{
    program = compile_file("dialect", "cu", NULL);
}

TEST(a_parameter_is_its_arguments_bytes_whatever_its_class)
{
    int y[4];
    OK(RUN(program, "classes", ONE_THREAD, OUT(PGPU_I32, y),
           pgpu_argument_value(&(int16_t){-3}, PGPU_I16, 1), pgpu_argument_struct(&(int){7}, 4),
           pgpu_argument_value(&(bool){true}, PGPU_BOOL, 1)));
    assert_values(y, -3, 7, 8, 1);
}

TEST(every_form_of_dynamic_shared_memory_starts_at_one_address)
{
    float y[8];
    OK(RUN(program, "dynamic_forms", (.grid = {1}, .block = {8}, .shared_bytes = sizeof y),
           OUT(PGPU_F32, y)));
    assert_values(y, 74, 65, 56, 47, 34, 25, 16, 7);
}

TEST(a_lambda_reaches_dynamic_shared_memory)
{
    int y[4];
    OK(RUN(program, "captured", (.grid = {1}, .block = {4}, .shared_bytes = sizeof y),
           OUT(PGPU_I32, y)));
    assert_values(y, ' ', '=', ' ', 'a');
}

TEST(a_pointer_may_be_to_any_memory)
{
    int y[6] = {[4] = 1, 2};
    OK(RUN(program, "any_memory", (.grid = {1}, .block = {4}), INOUT(PGPU_I32, y)));
    assert_values(y, 3, 20, 302, 5);
}

TEST(variables_start_as_declared_and_last_between_runs)
{
    int total;
    short taps[3];
    const pgpu_launch_options three = GEOMETRY(.grid = {1}, .block = {3});
    OK(run(program, "add_taps", NULL, 0, three));
    OK(pgpu_copy_constant_memory(program, "filter::taps", (short[]){10, 20}, 4, NULL));
    OK(run(program, "add_taps", NULL, 0, three));
    OK(pgpu_program_read_variable(program, "total", &total, sizeof total, NULL));
    OK(pgpu_program_read_variable(program, "filter::taps", taps, sizeof taps, NULL));
    assert_int_equal(total, 5 + 6 + 33);
    assert_values(taps, 10, 20, 3);
}

TEST(a_branch_may_choose_an_axis)
{
    int y[6];
    for (int flip = 0; flip < 2; flip++) {
        OK(RUN(program, "either_axis", (.grid = {3, 2}, .block = {1}), OUT(PGPU_I32, y),
               pgpu_argument_i32(flip)));
        for (int i = 0; i < 6; i++)
            assert_int_equal(y[i], flip ? i % 3 : i / 3);
    }
}

TEST(atomics_take_floats_and_wide_integers)
{
    float sum[1];
    uint64_t most[1];
    uint32_t ring[1];
    OK(RUN(program, "atomics", (.grid = {4}, .block = {64}), OUT(PGPU_F32, sum),
           OUT(PGPU_U64, most), OUT(PGPU_U32, ring)));
    assert_values(sum, 256 * 32);
    assert_values(most, UINT64_C(255) << 33);
    assert_values(ring, 56);
}

int test_dialect(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_kernels_compile),
        cmocka_unit_test(a_parameter_is_its_arguments_bytes_whatever_its_class),
        cmocka_unit_test(every_form_of_dynamic_shared_memory_starts_at_one_address),
        cmocka_unit_test(a_lambda_reaches_dynamic_shared_memory),
        cmocka_unit_test(a_pointer_may_be_to_any_memory),
        cmocka_unit_test(variables_start_as_declared_and_last_between_runs),
        cmocka_unit_test(a_branch_may_choose_an_axis),
        cmocka_unit_test(atomics_take_floats_and_wide_integers)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    pgpu_program_release(program);
    return failures;
}
