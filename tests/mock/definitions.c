/* What a test tells the mock about its kernels, and the little that the mock reads from a source.
 */
#include "fixture.h"

#define EMPTY_KERNEL "PGPU_KERNEL void k() {}"

static const char *verify_after_a_launch(void)
{
    OK(ready(NULL, 0));
    OK(LAUNCH(.grid = {1}, .block = {1}));
    OK(pgpu_launch_run(launch, NULL));
    release_all();
    const char *report = pgpu_mock_verify(mock);
    OK(open_device());
    return report;
}

ON(ALL, a_definition_that_is_misspelt_is_reported_until_both_are_defined)
{
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "kk"));
    OK(compile_source("k.pgpu", EMPTY_KERNEL));
    REPORTS(verify_after_a_launch(), "'k' ran with no definition", "'kk'");

    REMAKE(.flags = 0);
    OK(open_device());
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "kk"));
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "k"));
    OK(compile_source("k.pgpu", EMPTY_KERNEL));
    assert_null(verify_after_a_launch());
}

ON(ALL, a_definition_that_comes_too_late_is_reported)
{
    OK(compile_source("k.pgpu", EMPTY_KERNEL));
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "k"));
    REPORTS(verify_after_a_launch(), "after the compile");
}

ON(ALL, the_size_of_a_misspelt_constant_is_reported)
{
    pgpu_mock_define_variable(mock, "gain", 16);
    OK(compile_source("k.pgpu", "PGPU_CONSTANT(float, gains, N);\n"
                                "PGPU_KERNEL void k(int n PGPU_USES_CONSTANT(gains)) {}"));
    OK(pgpu_copy_constant_memory(program, "gains", "", 1, NULL));
    release_all();
    REPORTS(pgpu_mock_verify(mock), "'gains' has no size", "'gain'");
}

ON(CUHIP, parameters_may_be_spelt_as_cuda_spells_them)
{
    const int64_t wide = 0;
    compile_kernel("long int a, std::size_t b, ptrdiff_t c, __nv_bfloat16 d, "
                   "const __grid_constant__ int e, int global, float local");
    OK(READY(pgpu_argument_value(&wide, PGPU_I64, 1), pgpu_argument_u64(0),
             pgpu_argument_value(&wide, PGPU_I64, 1), pgpu_argument_value(&wide, PGPU_BF16, 1),
             pgpu_argument_i32(0), pgpu_argument_i32(0), pgpu_argument_f32(0)));
    OK(LAUNCH(.grid = {1}, .block = {1}));
}

ON(ALL, only_the_whole_word_error_fails_a_compile)
{
    pgpu_mock_set_compile_log(mock, "warning: max_error is unused\n0 errors");
    OK(compile_source("k.pgpu", EMPTY_KERNEL));
    pgpu_mock_set_compile_log(mock, "k.pgpu(1): error: no");
    REFUSED(PGPU_COMPILE_FAILED, compile_source("k.pgpu", EMPTY_KERNEL), "error: no");
}

ON(ALL, a_comment_hides_a_kernel_and_a_literal_opens_no_comment)
{
    OK(compile_source("k.pgpu", "char s[] = \"a\\\"/*\";" EMPTY_KERNEL "/**/"));
    OK(compile_source("k.pgpu", "char c = '\"', s[] = \"/*\";" EMPTY_KERNEL "/**/"));
    REFUSED(PGPU_NOT_FOUND, compile_source("k.pgpu", "char c = '\"'; /*" EMPTY_KERNEL "*/"), "'k'");
}

ON(ALL, shared_memory_can_be_raised_and_lowered)
{
    for (uint64_t bytes = 1 << 10; bytes <= 1 << 20; bytes <<= 10) {
        REMAKE(.max_shared_bytes = bytes);
        OK(open_device());
        assert_int_equal(pgpu_device_get_info(device)->max_shared_bytes, bytes);
    }
}

ON(H100, options_of_a_later_version_are_taken_unless_they_set_a_new_field)
{
    struct {
        pgpu_mock_options known;
        uint64_t later;
    } options = {{.struct_size = sizeof options}, 0};
    pgpu_mock *made = pgpu_mock_create(&options.known);
    assert_non_null(made);
    pgpu_mock_release(made);
    options.later = 1;
    assert_null(pgpu_mock_create(&options.known));
}

ON(ALL, std_is_a_name_unless_it_is_a_namespace)
{
    compile_kernel("float std, cuda::std::int32_t n");
    OK(READY(pgpu_argument_f32(0), pgpu_argument_f32(0)));
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {1}, .block = {1}), "index 1", "i32");
}

ON(CUHIP, a_word_in_a_newer_program_hides_no_constant)
{
    OK(compile_source("k.cu", "__constant__ char gain[1]; __global__ void k() {}"));
    OK(pgpu_copy_constant_memory(program, "gain", "\7", 1, NULL));
    pgpu_program *older = program;
    program = NULL;
    OK(compile_source("k.cu", "__global__ void k(int gain) {}"));
    assert_int_equal(*(char *)pgpu_mock_variable(mock, "gain"), 7);
    pgpu_program_release(older);
}
