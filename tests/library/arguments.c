/* Argument lists, and matching them to kernels. */
#include "fixture.h"

static float floats[4] = {1, 2, 3, 4};
#define ONE_THREAD .grid = {1}, .block = {1}

static pgpu_status match(const char *parameter, pgpu_argument argument)
{
    compile_kernel(parameter);
    OK(READY(argument));
    return LAUNCH(ONE_THREAD);
}

ON(ALL, a_scalar_must_have_the_type_of_its_parameter)
{
    OK(match("float x", pgpu_argument_f32(1)));
    OK(match("int n", pgpu_argument_u32(1)));
    OK(match("ulong n", pgpu_argument_i64(1)));
    REFUSED(PGPU_BAD_ARGUMENT, match("float x", pgpu_argument_i32(1)), "kernel 'k'",
            "index 0 is i32", "parameter is f32");
    REFUSED(PGPU_BAD_ARGUMENT, match("float x", pgpu_argument_f64(1)), "is f64", "is f32");
    REFUSED(PGPU_BAD_ARGUMENT, match("int n", pgpu_argument_u64(1)), "is u64", "is i32");
    REFUSED(PGPU_BAD_ARGUMENT, match("__global float *x", pgpu_argument_u64(1)), "f32 pointer");
    assert_int_equal(totals->launches, 0);
}

ON(ALL, vectors_complex_numbers_and_structs_go_by_value)
{
    OK(match("float4 v", pgpu_argument_value(floats, PGPU_F32, 4)));
    OK(match("float2 z", pgpu_argument_value(floats, PGPU_C64, 1)));
    OK(match("struct[16] s", pgpu_argument_struct(floats, 16)));
    OK(pgpu_launch_run(launch, NULL));
    assert_memory_equal(pgpu_mock_get_launch(mock, 0)->arguments[0], floats, 16);
    REFUSED(PGPU_BAD_ARGUMENT, match("float4 v", pgpu_argument_value(floats, PGPU_F32, 2)), "f32x2",
            "f32x4");
    REFUSED(PGPU_BAD_ARGUMENT, match("struct[16] s", pgpu_argument_struct(floats, 12)),
            "struct of 12 bytes", "struct of 16 bytes");
}

ON(ALL, an_array_matches_its_element_a_vector_of_it_and_void)
{
    const pgpu_argument array = pgpu_argument_in(floats, PGPU_F32, 4);
    OK(match("__global const float *x", array));
    OK(match("__global float4 *x", array));
    OK(match("__global void *x", array));
    OK(match("__global int *x", pgpu_argument_in(floats, PGPU_UNTYPED, 16)));
    REFUSED(PGPU_BAD_ARGUMENT, match("__global int *x", array), "f32 array", "i32 pointer");
    REFUSED(PGPU_BAD_ARGUMENT, match("float x", array), "f32 array");
    REFUSED(PGPU_BAD_ARGUMENT, match("__global void *x", pgpu_argument_local(4)), "local memory",
            "untyped pointer");
}

ON(ALL, one_argument_too_few_or_too_many_is_refused)
{
    compile_kernel("int n, float x");
    OK(READY(pgpu_argument_i32(1)));
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(ONE_THREAD), "takes 2", "got 1", "index 1 is missing");
    OK(READY(pgpu_argument_i32(1), pgpu_argument_f32(1), pgpu_argument_f32(1)));
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(ONE_THREAD), "index 2 is one too many");
}

ON(ALL, a_kernel_of_unknown_parameters_is_reported_as_unchecked)
{
    const pgpu_kernel_properties *properties;
    OK(compile_source("k.pgpu", "PGPU_KERNEL void k(float x) {}"));
    OK(pgpu_kernel_get_properties(kernel, &properties));
    assert_int_equal(properties->parameter_count, PGPU_UNKNOWN);
    OK(READY(pgpu_argument_i32(1), pgpu_argument_in(floats, PGPU_F32, 4)));
    OK(LAUNCH(ONE_THREAD));
    OK(pgpu_launch_run(launch, NULL));
    assert_int_equal(pgpu_mock_get_launch(mock, 0)->argument_count, 0);
}

ON(ALL, an_empty_array_needs_no_memory_and_no_call)
{
    compile_kernel("__global float *x");
    pgpu_mock_forget(mock);
    OK(READY(pgpu_argument_inout(NULL, PGPU_F32, 0)));
    pgpu_assert_no_calls(mock);
    OK(LAUNCH(.size = {0}, .block = {64}));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_argument_list_download(list, NULL));
    assert_int_equal(totals->launches, 0);
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_benchmark(launch, NULL, &timing), "nothing to time");
}

static pgpu_status ready_array(pgpu_argument_kind kind, pgpu_array array)
{
    return READY(((pgpu_argument){.kind = kind, .array = array}));
}

ON(H100, an_unsound_array_is_refused_with_its_cause)
{
    pgpu_array array = pgpu_array_3d(floats, PGPU_F32, 1 << 30, 1 << 30, 1 << 30);
    REFUSED(PGPU_BAD_ARGUMENT, ready_array(PGPU_ARGUMENT_IN, array), "index 0", "overflows");
    array.dimensions = 9;
    REFUSED(PGPU_BAD_ARGUMENT, ready_array(PGPU_ARGUMENT_IN, array), "9 dimensions");
    REFUSED(PGPU_BAD_ARGUMENT, READY(pgpu_argument_in(floats, (pgpu_type)99, 1)), "99 is not");
    REFUSED(PGPU_BAD_ARGUMENT, READY(pgpu_argument_in(NULL, PGPU_F32, 1)), "NULL");
    REFUSED(PGPU_BAD_ARGUMENT, READY(pgpu_argument_value(NULL, PGPU_F32, 1)), "NULL");
    REFUSED(PGPU_BAD_ARGUMENT, READY(pgpu_argument_struct(floats, 40000)), "limit is 32764");
    REFUSED(PGPU_BAD_ARGUMENT, READY(pgpu_argument_buffer(NULL, PGPU_F32)), "buffer is NULL");
    REFUSED(PGPU_BAD_ARGUMENT, READY(pgpu_argument_texture(NULL)), "texture is NULL");
    array = pgpu_array_1d(floats, PGPU_F32, 4);
    REFUSED(PGPU_BAD_ARGUMENT, ready_array((pgpu_argument_kind)0, array), "not a kind");
    REFUSED(PGPU_BAD_ARGUMENT, ready_array(PGPU_ARGUMENT_VALUE, array), "exactly one element");
    array.flags = PGPU_ARRAY_READ_ONLY;
    REFUSED(PGPU_BAD_ARGUMENT, ready_array(PGPU_ARGUMENT_OUT, array), "read-only");
    pgpu_assert_no_calls(mock);
}

ON(H100, strides_must_be_row_major_except_on_an_axis_of_one)
{
    pgpu_array array = pgpu_array_2d(floats, PGPU_F32, 2, 2);
    array.flags = PGPU_ARRAY_STRIDED;
    array.strides[0] = 4;
    array.strides[1] = 8;
    REFUSED(PGPU_BAD_ARGUMENT, ready_array(PGPU_ARGUMENT_IN, array), "axis 1 has a stride of 8");
    array.shape[1] = 1;
    array.offset = 8;
    OK(ready_array(PGPU_ARGUMENT_IN, array));
    assert_int_equal(pgpu_mock_count(mock, "cuMemcpyHtoDAsync(*, <0000404000008040>, 8, *"), 1);
}

ON(ALL, outputs_are_read_back_and_inputs_restored)
{
    int32_t counter = 100;
    launch_counter(&counter, 5);
    for (int round = 0; round < 2; round++) {
        OK(pgpu_launch_run(launch, NULL));
        OK(pgpu_launch_run(launch, NULL));
        OK(pgpu_argument_list_download(list, NULL));
        assert_int_equal(counter, 110);
        OK(pgpu_argument_list_restore(list, NULL));
    }
    OK(pgpu_kernel_run(
        kernel, (pgpu_argument[]){pgpu_argument_out(&counter, PGPU_I32, 1), pgpu_argument_i32(7)},
        2, &PGPU_LAUNCH_OPTIONS(ONE_THREAD)));
    assert_int_equal(counter, 7);
}

ON(ALL, a_replaced_argument_is_used_and_checked_from_the_next_run)
{
    int32_t first = 0;
    int32_t second = 50;
    launch_counter(&first, 1);
    const uint64_t bytes = totals->live_bytes;
    const pgpu_argument changes[] = {pgpu_argument_inout(&second, PGPU_I32, 1),
                                     pgpu_argument_i32(20), pgpu_argument_f32(1),
                                     pgpu_argument_texture(NULL)};
    OK(pgpu_argument_list_replace(list, 0, &changes[0], NULL));
    OK(pgpu_argument_list_replace(list, 1, &changes[1], NULL));
    assert_int_equal(totals->live_bytes, bytes);
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_argument_list_replace(list, 1, &changes[3], NULL), "index 1");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_argument_list_replace(list, 2, &changes[1], NULL),
            "no index 2");
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_argument_list_download(list, NULL));
    assert_true(first == 0 && second == 70);
    OK(pgpu_argument_list_replace(list, 1, &changes[2], NULL));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_launch_run(launch, NULL), "index 1 is f32");
}

ON(ALL, a_view_reaches_the_kernel_at_its_offset)
{
    int32_t values[64] = {0};
    pgpu_buffer *view;
    launch_counter(values, 1);
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_argument_list_get_buffer(list, 1, &buffer), "not an array");
    OK(READY(pgpu_argument_in(values, PGPU_I32, 64)));
    OK(pgpu_argument_list_get_buffer(list, 0, &buffer));
    for (uint64_t offset = 2; offset <= 128; offset *= 4) {
        OK(pgpu_buffer_view(buffer, offset, 4, &view));
        const pgpu_status status =
            READY(pgpu_argument_buffer(view, PGPU_I32), pgpu_argument_i32(9));
        pgpu_buffer_release(view);
        if (offset == 2)
            REFUSED(PGPU_BAD_ARGUMENT, status, "cannot start at byte 2");
        else
            OK(status);
    }
    OK(LAUNCH(ONE_THREAD));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_buffer_download(buffer, 0, values, sizeof values, NULL));
    assert_true(values[0] == 0 && values[32] == 9);
}

ON(CUHIP, the_mock_reads_arrays_and_fixed_width_types_as_c_does)
{
    float y[1];
    compile_kernel("float y[], uint32_t a, int64_t b");
    OK(READY(pgpu_argument_out(y, PGPU_F32, 1), pgpu_argument_u32(1), pgpu_argument_i64(2)));
    OK(LAUNCH(.grid = {1}, .block = {1}));
}

ON(CUHIP, an_array_for_a_vector_must_be_aligned)
{
    compile_kernel("float4 *x");
    OK(pgpu_buffer_create(device, 64, &buffer));
    pgpu_argument array = pgpu_argument_buffer(buffer, PGPU_F32);
    array.array.shape[0] = 4;
    array.array.offset = 4;
    OK(READY(array));
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {1}, .block = {1}), "index 0", "16 bytes");
    array.array.offset = 16;
    OK(READY(array));
    OK(LAUNCH(.grid = {1}, .block = {1}));
}

ON(OPENCL, an_atomic_has_the_type_of_its_value)
{
    compile_kernel("__global atomic_int *count");
    OK(READY(pgpu_argument_in(&(float){0}, PGPU_F32, 1)));
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {1}, .block = {1}), "f32", "i32");
    OK(READY(pgpu_argument_in(&(int32_t){0}, PGPU_I32, 1)));
    OK(LAUNCH(.grid = {1}, .block = {1}));
}

ON(OPENCL, two_views_of_one_buffer_are_two_sub_buffers)
{
    pgpu_buffer *views[2];
    compile_kernel("__global int *a, __global int *b");
    OK(pgpu_buffer_create(device, 8192, &buffer));
    for (size_t i = 0; i < 2; i++)
        OK(pgpu_buffer_view(buffer, i * 4096, 4096, &views[i]));
    OK(READY(pgpu_argument_buffer(views[0], PGPU_I32), pgpu_argument_buffer(views[1], PGPU_I32)));
    pgpu_buffer_release(views[0]);
    pgpu_buffer_release(views[1]);
    OK(LAUNCH(.grid = {1}, .block = {1}));
    assert_int_equal(pgpu_mock_count(mock, "clCreateSubBuffer"), 2);
    assert_null(strstr(pgpu_mock_calls(mock, 0), "&memory1)"));
}

ON(OPENCL, an_image_that_is_written_takes_no_texture)
{
    const pgpu_array texels = pgpu_array_2d(&(float){0}, PGPU_F32, 1, 1);
    compile_kernel("__write_only image2d_t image");
    OK(pgpu_texture_create(device, &texels, NULL, NULL, &texture));
    OK(READY(pgpu_argument_texture(texture)));
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {1}, .block = {1}), "index 0", "given as a surface");
}

ON(ALL, a_replaced_value_must_fit_too)
{
    const pgpu_argument negative = pgpu_argument_i32(-1);
    compile_kernel("unsigned n");
    OK(READY(pgpu_argument_i32(1)));
    OK(LAUNCH(.grid = {1}, .block = {1}));
    OK(pgpu_argument_list_replace(list, 0, &negative, NULL));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_launch_run(launch, NULL), "-1 does not fit u32");
}
