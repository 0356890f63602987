/* The portable language, with the same host code on every backend. */
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/os.h"
#include "conformance.h"

static pgpu_program *program;

static bool is_close(double complex actual, double complex wanted)
{
    return cabs(actual - wanted) <= 1e-5 * cabs(wanted);
}

#define assert_close(actual, wanted) assert_true(is_close(actual, wanted))
#define VALUE(type, c_type, value) pgpu_argument_value(&(c_type){value}, type, 1)

TEST(a_constant_starts_as_zeros_and_knows_its_size)
{
    const float eleven[11] = {1, 2, 3};
    float out[10];
    OK(RUN(program, "constants", (.grid = {1}, .block = {10}), OUT(PGPU_F32, out)));
    assert_values(out, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    OK(pgpu_copy_constant_memory(program, "table", eleven, 2 * sizeof(float), NULL));
    OK(RUN(program, "constants", (.grid = {1}, .block = {10}), OUT(PGPU_F32, out)));
    assert_values(out, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0);
    REFUSED(PGPU_BAD_ARGUMENT,
            pgpu_copy_constant_memory(program, "table", eleven, sizeof eleven, NULL), "44 bytes",
            "holds 40");
}

TEST(indices_run_along_three_axes)
{
    uint32_t out[12];
    OK(RUN(program, "indices", (.grid = {5, 6, 7}, .block = {4, 3, 2}), OUT(PGPU_U32, out)));
    assert_values(out, 3, 2, 1, 4, 5, 6, 4, 3, 2, 5, 6, 7);
}

TEST(integers_have_their_stated_widths)
{
    int64_t out[5];
    OK(RUN(program, "integers", ONE_THREAD, OUT(PGPU_I64, out), VALUE(PGPU_I8, int8_t, -100),
           VALUE(PGPU_U8, uint8_t, 200), VALUE(PGPU_I16, int16_t, -30000),
           VALUE(PGPU_U16, uint16_t, 60000), pgpu_argument_i32(-7), pgpu_argument_u32(0xF0000001),
           pgpu_argument_i64(-(INT64_C(1) << 40)), pgpu_argument_u64(UINT64_C(1) << 63)));
    assert_values(out, 30100, INT64_C(0xF0000001) - 7, (INT64_C(1) << 62) - (INT64_C(1) << 40), 516,
                  -5);
}

TEST(names_for_floats_and_vectors_of_three_agree_with_the_host)
{
    const double x = 2.25;
    float out[5];
    OK(RUN(program, "more_maths", ONE_THREAD, OUT(PGPU_F32, out), pgpu_argument_f32((float)x)));
    assert_close(out[0], sqrt(x) + 0.5 + exp(x) + log(x) + tanh(x) + x * x + 2 * x + 1);
    assert_close(out[1], 1 + 3 + x + 2 + erf(x) + 4 * x);
    assert_close(out[2], 10 * sin(x) + cos(x));
    assert_values(out + 3, -1 + 20 + 250 + 6 + 3, 11 + 106);
}

TEST(maths_and_vectors_agree_with_the_host)
{
    const double x = 2.25;
    float out[5];
    OK(RUN(program, "maths", ONE_THREAD, OUT(PGPU_F32, out), pgpu_argument_f32((float)x),
           pgpu_argument_value((float[]){2, 4, 6, 8}, PGPU_F32, 4)));
    assert_close(out[0], sqrt(x) + 1 / sqrt(x) + exp(x) + log(x) + x * x * x + x * x + x);
    assert_close(out[1], sin(x) + cos(x) + tanh(x) + atan2(x, 2) + x + 2 + 3);
    assert_values(out + 2, 15, -300, 1324);
}

TEST(halves_load_store_and_round_to_even)
{
    /* 1, -0.5, 1 + 2^-10 (whose triple is a tie), the smallest, the largest */
    const uint16_t in[] = {0x3C00, 0xB800, 0x3C01, 0x0001, 0x7BFF};
    uint16_t out[5];
    OK(RUN(program, "halves", (.grid = {1}, .block = {5}), OUT(PGPU_F16, out), IN(PGPU_F16, in)));
    assert_values(out, 0x4200, 0xBE00, 0x4202, 0x0003, 0x7C00);
    REFUSED(PGPU_BAD_ARGUMENT,
            RUN(program, "halves", ONE_THREAD, OUT(PGPU_F32, out), IN(PGPU_F16, in)), "f32 array",
            "f16 pointer");
}

TEST(complex_arithmetic_agrees_with_the_host)
{
    const float complex a = 1 + 2 * I;
    const float complex b = 3 - 4 * I;
    float complex out[5];
    double complex wide[1];
    OK(RUN(program, "complexes", ONE_THREAD, OUT(PGPU_C64, out),
           pgpu_argument_value(&a, PGPU_C64, 1), pgpu_argument_value(&b, PGPU_C64, 1)));
    const float complex wanted[] = {a + b, a * b, a / b, conjf(a) * 5, cexpf(a)};
    for (size_t i = 0; i < COUNT(wanted); i++)
        assert_close(out[i], wanted[i]);
    if (!has(PGPU_FEATURE_F64))
        return;
    OK(RUN(program, "wide_complexes", ONE_THREAD, OUT(PGPU_C128, wide),
           pgpu_argument_value(&a, PGPU_C64, 1), pgpu_argument_value(&b, PGPU_C64, 1)));
    assert_true(cabs(wide[0] - (double complex)a / b) < 1e-15);
}

TEST(a_kernel_has_doubles_if_the_device_does)
{
    int32_t y[1];
    pgpu_program *own = compile_text("k.pgpu", "PGPU_KERNEL void k(PGPU_GLOBAL int *y, int n) {\n"
                                               "#ifdef PGPU_HAS_F64\n"
                                               "*y = (int)(((double)n + 1) - n);\n"
                                               "#endif\n}");
    OK(RUN(own, "k", ONE_THREAD, OUT(PGPU_I32, y), pgpu_argument_i32(1 << 30)));
    assert_values(y, has(PGPU_FEATURE_F64));
    pgpu_program_release(own);
}

TEST(an_opencl_device_that_claims_halves_computes_with_them)
{
    uint16_t y[] = {0x3E00, 0xC000}; /* 1.5, -2 */
    need(on_opencl && has(PGPU_FEATURE_F16), "cl_khr_fp16");
    pgpu_program *own = compile_text("k.cl", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                                             "kernel void k(global half *y) { y[0] *= y[1]; }");
    OK(RUN(own, "k", ONE_THREAD, INOUT(PGPU_F16, y)));
    assert_values(y, 0xC200);
    pgpu_program_release(own);
}

TEST(atomics_add_up_in_shared_and_global_memory)
{
    int32_t count[1];
    float total[1];
    OK(RUN(program, "atomics", (.grid = {4}, .block = {32}), OUT(PGPU_I32, count),
           OUT(PGPU_F32, total)));
    assert_int_equal(count[0], 128 * -64);
    assert_true(total[0] == 128 * 16);
}

TEST(a_block_sum_reaches_every_thread_of_any_block)
{
    const uint32_t blocks[][2] = {{1, 1}, {7, 3}, {64, 1}, {33, 3}, {100, 7}, {32, 32}};
    static int32_t out[1024];
    static double wide[1024];
    for (size_t i = 0; i < COUNT(blocks); i++) {
        uint32_t threads = blocks[i][0] * blocks[i][1];
        if (threads > info->max_threads_per_block)
            continue;
        OK(RUN(program, "sums", (.grid = {1}, .block = {blocks[i][0], blocks[i][1]}),
               OUT(PGPU_I32, out)));
        for (uint32_t rank = 0; rank < threads; rank++)
            assert_int_equal(out[rank], threads * (threads + 1) / 2);
        if (!has(PGPU_FEATURE_F64))
            continue;
        OK(RUN(program, "wide_sums", (.grid = {1}, .block = {blocks[i][0], blocks[i][1]}),
               OUT(PGPU_F64, wide)));
        for (uint32_t rank = 0; rank < threads; rank++)
            assert_true(wide[rank] == threads / 4.0);
    }
}

TEST(dynamic_shared_memory_is_no_argument)
{
    int32_t values[] = {1, 2, 3, 4, 5};
    OK(RUN(program, "reverse", (.grid = {1}, .block = {5}, .shared_bytes = sizeof values),
           INOUT(PGPU_I32, values)));
    assert_values(values, 5, 4, 3, 2, 1);
}

TEST(printf_reaches_standard_output)
{
    need(!OS_IS_WINDOWS, "a driver that shares its descriptors with the C runtime");
    char printed[64] = "";
    FILE *capture = tmpfile();
    assert_non_null(capture);
    fflush(stdout);
    int original = dup(STDOUT_FILENO);
    dup2(fileno(capture), STDOUT_FILENO);
    pgpu_status status =
        RUN(program, "greet", ONE_THREAD, pgpu_argument_i32(7), pgpu_argument_f32(1.5F));
    fflush(stdout);
    dup2(original, STDOUT_FILENO);
    close(original);
    OK(status);
    rewind(capture);
    assert_non_null(fgets(printed, sizeof printed, capture));
    assert_string_equal(printed, "hello 7 1.50\n");
    fclose(capture);
}

static int compile_features(void **state)
{
    (void)state;
    program = compile_file("features", "pgpu",
                           PGPU_LIST("constants", "indices", "integers", "maths", "more_maths",
                                     "halves", "complexes", "atomics", "sums", "reverse", "greet",
                                     has(PGPU_FEATURE_F64) ? "wide_complexes" : NULL, "wide_sums"));
    return 0;
}

TEST(launch_bounds_hold_on_every_backend)
{
    int32_t y[1];
    need(!has_quirk(TELLS_NO_ATTRIBUTES), "a driver that tells of attributes");
    pgpu_program *bounded = compile_text(
        "k.pgpu", "PGPU_KERNEL void PGPU_MAX_THREADS(2 * 32) k(PGPU_GLOBAL int *y) {}");
    OK(RUN(bounded, "k", (.grid = {1}, .block = {32, 2}), OUT(PGPU_I32, y)));
    REFUSED(PGPU_RESOURCE_LIMIT, RUN(bounded, "k", (.grid = {1}, .block = {65}), OUT(PGPU_I32, y)),
            "limit of 64");
    pgpu_program_release(bounded);
}

int test_portable(void)
{
    const struct CMUnitTest portable[] = {
        cmocka_unit_test(a_constant_starts_as_zeros_and_knows_its_size),
        cmocka_unit_test(indices_run_along_three_axes),
        cmocka_unit_test(integers_have_their_stated_widths),
        cmocka_unit_test(names_for_floats_and_vectors_of_three_agree_with_the_host),
        cmocka_unit_test(maths_and_vectors_agree_with_the_host),
        cmocka_unit_test(halves_load_store_and_round_to_even),
        cmocka_unit_test(complex_arithmetic_agrees_with_the_host),
        cmocka_unit_test(a_kernel_has_doubles_if_the_device_does),
        cmocka_unit_test(an_opencl_device_that_claims_halves_computes_with_them),
        cmocka_unit_test(atomics_add_up_in_shared_and_global_memory),
        cmocka_unit_test(a_block_sum_reaches_every_thread_of_any_block),
        cmocka_unit_test(dynamic_shared_memory_is_no_argument),
        cmocka_unit_test(printf_reaches_standard_output),
        cmocka_unit_test(launch_bounds_hold_on_every_backend),
    };
    int failures = cmocka_run_group_tests(portable, compile_features, NULL);
    pgpu_program_release(program);
    return failures;
}
