#include <stdio.h>
#include <stdlib.h>

#include "conformance.h"

#define TEN_THREADS (.grid = {1}, .block = {10})

static const float ten[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};

TEST(one_upload_is_read_by_two_kernels)
{
    float out[10];
    OK(pgpu_copy_constant_memory(native, "weights", ten, sizeof ten, NULL));
    OK(RUN(native, "copy_weights", TEN_THREADS, OUT(PGPU_F32, out)));
    assert_memory_equal(out, ten, sizeof ten);
    OK(RUN(native, "negate_weights", TEN_THREADS, OUT(PGPU_F32, out)));
    assert_values(out, -1, -2, -3, -4, -5, -6, -7, -8, -9, -10);
}

TEST(a_launch_sees_later_copies_shorter_or_longer)
{
    float out[3];
    pgpu_program *program = compile_file("native", NULL, PGPU_LIST("copy_weights"));
    pgpu_kernel *kernel;
    pgpu_argument_list *list;
    pgpu_launch *launch;
    OK(pgpu_copy_constant_memory(program, "weights", ten, 3 * sizeof(float), NULL));
    OK(pgpu_program_get_kernel(program, NULL, &kernel));
    OK(pgpu_ready_argument_list(device, PGPU_ARGUMENTS(OUT(PGPU_F32, out)), &list));
    OK(pgpu_launch_create(kernel, list, &GEOMETRY(.grid = {1}, .block = {3}), &launch));

    OK(pgpu_copy_constant_memory(program, "weights", ten + 5, 5 * sizeof(float), NULL));
    OK(pgpu_copy_constant_memory(program, "weights", &(float){42}, sizeof(float), NULL));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_argument_list_download(list, NULL));
    assert_values(out, 42, 7, 8);
    pgpu_launch_release(launch);
    pgpu_argument_list_release(list);
    pgpu_kernel_release(kernel);
    pgpu_program_release(program);
}

TEST(too_many_bytes_are_refused_with_both_sizes)
{
    /* A plain OpenCL parameter declares no size, so the device's limit stands in. */
    const size_t capacity = in_opencl_c ? (size_t)info->max_constant_bytes : sizeof ten;
    char given[32];
    char held[32];
    void *bytes = calloc(capacity + 4, 1);
    snprintf(given, sizeof given, "%zu bytes", capacity + 4);
    snprintf(held, sizeof held, "holds %zu", capacity);
    REFUSED(PGPU_BAD_ARGUMENT,
            pgpu_copy_constant_memory(native, "weights", bytes, capacity + 4, NULL), given, held,
            "'weights'");
    free(bytes);
}

TEST(a_misspelt_constant_is_refused_with_its_name)
{
    REFUSED(PGPU_NOT_FOUND, pgpu_copy_constant_memory(native, "wieghts", ten, sizeof ten, NULL),
            "'wieghts'");
}

TEST(an_opencl_constant_that_is_not_bound_stays_positional)
{
    float out[10];
    pgpu_program *program = compile_file("native", NULL, PGPU_LIST("negate_weights"));
    REFUSED(PGPU_BAD_ARGUMENT, RUN(program, NULL, TEN_THREADS, OUT(PGPU_F32, out)), "`weights`",
            "copied first");
    OK(RUN(program, NULL, TEN_THREADS, IN(PGPU_F32, ten), OUT(PGPU_F32, out)));
    assert_values(out, -1, -2, -3);
    pgpu_program_release(program);
}

TEST(a_constants_type_is_checked)
{
    const double wide[] = {1, 2};
    float out[2];
    pgpu_program *program;
    const pgpu_array doubles = pgpu_array_1d(wide, PGPU_F64, 2);
    const pgpu_array floats = pgpu_array_1d(ten, PGPU_F32, 2);
    pgpu_compile_options options =
        PGPU_COMPILE_OPTIONS(.source.path = in_opencl_c ? "tests/kernels/native.cl"
                                                        : "tests/kernels/native.cu",
                             .kernels = PGPU_LIST("copy_weights"),
                             .constants = PGPU_LIST("weights"));
    OK(pgpu_compile(device, &options, &program));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_program_set_constant(program, "weights", &doubles, NULL),
            "'weights'", "f32", "f64");
    OK(pgpu_program_set_constant(program, "weights", &floats, NULL));
    OK(RUN(program, NULL, (.grid = {1}, .block = {2}), OUT(PGPU_F32, out)));
    assert_values(out, 1, 2);
    pgpu_array weak = pgpu_array_1d((double[]){3, 4, 1e39}, PGPU_F64, 2);
    weak.flags = PGPU_ARRAY_WEAK;
    OK(pgpu_program_set_constant(program, "weights", &weak, NULL));
    weak.offset = sizeof(double);
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_program_set_constant(program, "weights", &weak, NULL),
            "1e+39 does not fit f32");
    REFUSED(PGPU_NOT_FOUND, pgpu_program_set_constant(program, "weigths", &floats, NULL),
            "weigths");
    OK(RUN(program, NULL, (.grid = {1}, .block = {2}), OUT(PGPU_F32, out)));
    assert_values(out, 3, 4);
    pgpu_program_release(program);

    REFUSED(PGPU_BAD_ARGUMENT, pgpu_program_set_constant(native, "weights", &floats, NULL),
            "list it in `constants`");
    options.constants = PGPU_LIST("weigths");
    REFUSED(PGPU_NOT_FOUND, pgpu_compile(device, &options, &program), "weigths");
}

int test_constants(void)
{
    const struct CMUnitTest constants[] = {
        cmocka_unit_test(one_upload_is_read_by_two_kernels),
        cmocka_unit_test(a_launch_sees_later_copies_shorter_or_longer),
        cmocka_unit_test(too_many_bytes_are_refused_with_both_sizes),
        cmocka_unit_test(a_misspelt_constant_is_refused_with_its_name),
        cmocka_unit_test(a_constants_type_is_checked),
    };
    const struct CMUnitTest opencl[] = {
        cmocka_unit_test(an_opencl_constant_that_is_not_bound_stays_positional)};
    return cmocka_run_group_tests(constants, NULL, NULL) +
           (in_opencl_c ? cmocka_run_group_tests(opencl, NULL, NULL) : 0);
}
