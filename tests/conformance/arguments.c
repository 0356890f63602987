#include <stdio.h>

#include "conformance.h"

#define FOUR_THREADS (.grid = {1}, .block = {4})

struct padded {
    char first;
    int64_t second;
    short third;
};

TEST(a_list_serves_two_kernels_and_is_restored)
{
    float y[] = {10, 20, 30, 40};
    const float x[] = {1, 2, 3, 4};
    pgpu_argument_list *list;
    OK(pgpu_ready_argument_list(device,
                                PGPU_ARGUMENTS(INOUT(PGPU_F32, y), IN(PGPU_F32, x),
                                               pgpu_argument_f32(2), pgpu_argument_i32(3)),
                                &list));
    pgpu_launch *scale = launch_native("scale", list, GEOMETRY(.size = {4}, .block = {4}));
    pgpu_launch *accumulate =
        launch_native("accumulate", list, GEOMETRY(.size = {4}, .block = {4}));
    OK(pgpu_launch_run(scale, NULL));
    OK(pgpu_launch_run(accumulate, NULL));
    OK(pgpu_argument_list_download(list, NULL));
    assert_values(y, 5, 8, 11, 40);

    OK(pgpu_argument_list_restore(list, NULL));
    OK(pgpu_launch_run(accumulate, NULL));
    OK(pgpu_argument_list_download(list, NULL));
    assert_values(y, 13, 24, 35, 40);
    pgpu_launch_release(scale);
    pgpu_launch_release(accumulate);
    pgpu_argument_list_release(list);
}

TEST(an_output_starts_as_zeros_and_restores_to_zeros)
{
    float y[] = {9, 9, 9, 9};
    const float x[] = {1, 2, 3, 4};
    pgpu_argument_list *list;
    OK(pgpu_ready_argument_list(device,
                                PGPU_ARGUMENTS(OUT(PGPU_F32, y), IN(PGPU_F32, x),
                                               pgpu_argument_f32(0), pgpu_argument_i32(2)),
                                &list));
    pgpu_launch *launch = launch_native("accumulate", list, GEOMETRY(.size = {4}, .block = {4}));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_argument_list_download(list, NULL));
    assert_values(y, 1, 2, 0, 0);
    OK(pgpu_argument_list_restore(list, NULL));
    OK(pgpu_argument_list_download(list, NULL));
    assert_values(y, 0, 0, 0, 0);
    pgpu_launch_release(launch);
    pgpu_argument_list_release(list);
}

static void replace(pgpu_argument_list *list, size_t index, pgpu_argument argument)
{
    OK(pgpu_argument_list_replace(list, index, &argument, NULL));
}

TEST(a_launch_follows_a_replaced_argument_and_checks_it)
{
    float y[4];
    const float x[] = {1, 2, 3, 4};
    const float longer[] = {5, 6, 7, 8, 9};
    pgpu_argument_list *list;
    OK(pgpu_ready_argument_list(device,
                                PGPU_ARGUMENTS(OUT(PGPU_F32, y), IN(PGPU_F32, x),
                                               pgpu_argument_f32(2), pgpu_argument_i32(4)),
                                &list));
    pgpu_launch *launch = launch_native("accumulate", list, GEOMETRY(.size = {4}, .block = {4}));
    OK(pgpu_launch_run(launch, NULL));
    replace(list, 1, IN(PGPU_F32, longer));
    replace(list, 2, pgpu_argument_f64(100));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_launch_run(launch, NULL), "index 2", "f64", "f32");
    replace(list, 2, pgpu_argument_f32(100));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_argument_list_download(list, NULL));
    assert_values(y, 108, 110, 112, 114);
    pgpu_launch_release(launch);
    pgpu_argument_list_release(list);
}

TEST(wrong_types_and_counts_are_refused_with_their_place)
{
    float values[4] = {0};
    const pgpu_argument array = INOUT(PGPU_F32, values);
    const pgpu_argument real = pgpu_argument_f32(1);
    const pgpu_argument count = pgpu_argument_i32(4);
#define SCALE(...) RUN(native, "scale", FOUR_THREADS, __VA_ARGS__)
    OK(SCALE(array, array, real, pgpu_argument_u32(4)));
    REFUSED(PGPU_BAD_ARGUMENT, SCALE(array, array, pgpu_argument_f64(1), count), "'scale'",
            "index 2 is f64", "is f32");
    REFUSED(PGPU_BAD_ARGUMENT, SCALE(array, array, count, count), "index 2 is i32", "is f32");
    REFUSED(PGPU_BAD_ARGUMENT, SCALE(array, array, real, pgpu_argument_i64(4)), "index 3 is i64");
    REFUSED(PGPU_BAD_ARGUMENT, SCALE(array, IN(PGPU_I32, values), real, count),
            "index 1 is i32 array", "f32 pointer");
    REFUSED(PGPU_BAD_ARGUMENT, SCALE(array, pgpu_argument_u64(0), real, count), "index 1 is u64");
    REFUSED(PGPU_BAD_ARGUMENT, SCALE(array, array, array, count), "index 2 is f32 array");
    REFUSED(PGPU_BAD_ARGUMENT, SCALE(array, pgpu_argument_local(4), real, count), "local memory");
    REFUSED(PGPU_BAD_ARGUMENT, SCALE(array, array, real), "takes 4", "got 3", "index 3 is missing");
    REFUSED(PGPU_BAD_ARGUMENT, SCALE(array, array, real, count, count), "index 4 is one too many");
}

TEST(chars_vectors_and_padded_structs_arrive_intact)
{
    float out[11];
    const struct padded padded = {-7, 0x500010000, -300};
    const pgpu_argument letter = pgpu_argument_value("A", PGPU_I8, 1);
    const pgpu_argument four = pgpu_argument_value((float[]){1, 2, 3, 4}, PGPU_F32, 4);
    const pgpu_argument three = pgpu_argument_value((float[]){5, 6, 7}, PGPU_F32, 3);
#define BY_VALUE(...) RUN(native, "by_value", ONE_THREAD, OUT(PGPU_F32, out), letter, __VA_ARGS__)
    OK(BY_VALUE(four, pgpu_argument_struct(&padded, sizeof padded), three));
    assert_values(out, 65, 1, 2, 3, 4, -7, 0x500010000, -300, 5, 6, 7);
    REFUSED(PGPU_BAD_ARGUMENT, BY_VALUE(four, pgpu_argument_struct(&padded, 16), three),
            "struct of 16 bytes", "struct of 24 bytes");
    REFUSED(PGPU_BAD_ARGUMENT, BY_VALUE(three, pgpu_argument_struct(&padded, sizeof padded), three),
            "f32x3", "f32x4");
}

TEST(half_bfloat16_bool_and_complex_arrive_intact)
{
    float out[5];
    OK(RUN(native, "small_values", ONE_THREAD, OUT(PGPU_F32, out),
           pgpu_argument_value(&(uint16_t){0x3E00}, PGPU_F16, 1),
           pgpu_argument_value(&(uint16_t){0xC020}, PGPU_BF16, 1),
           pgpu_argument_value(&(bool){true}, PGPU_BOOL, 1),
           pgpu_argument_value((float[]){3, -4}, PGPU_C64, 1)));
    assert_values(out, 1.5F, -2.5F, 1, 3, -4);
}

TEST(doubles_arrive_intact)
{
    double out[4];
    need(has(PGPU_FEATURE_F64), "double");
    OK(RUN(native, "doubles", ONE_THREAD, OUT(PGPU_F64, out), pgpu_argument_value("A", PGPU_I8, 1),
           pgpu_argument_f64(0.1), pgpu_argument_value((double[]){5, 1e300}, PGPU_C128, 1)));
    assert_values(out, 65, 0.1, 5, 1e300);
}

TEST(an_array_matches_vector_struct_and_unsigned_pointers)
{
    float vector[4];
    struct padded padded[1];
    int32_t word[1];
    OK(RUN(native, "pointers", ONE_THREAD, OUT(PGPU_F32, vector), OUT(PGPU_F64, padded),
           OUT(PGPU_I32, word)));
    assert_true(vector[3] == 1 && padded[0].third == 2 && word[0] == 3);
    OK(RUN(native, "pointers", ONE_THREAD, OUT(PGPU_UNTYPED, vector), OUT(PGPU_UNTYPED, padded),
           OUT(PGPU_UNTYPED, word)));
    REFUSED(PGPU_BAD_ARGUMENT,
            RUN(native, "pointers", ONE_THREAD, OUT(PGPU_I32, vector), OUT(PGPU_F64, padded),
                OUT(PGPU_I32, word)),
            "i32 array", "f32x4 pointer");
}

TEST(empty_arrays_work_with_an_empty_grid_or_any_other)
{
    for (uint64_t threads = 0; threads < 2; threads++)
        OK(RUN(native, "scale", (.size = {threads}, .block = {4}),
               pgpu_argument_out(NULL, PGPU_F32, 0), pgpu_argument_in(NULL, PGPU_F32, 0),
               pgpu_argument_f32(1), pgpu_argument_i32(0)));
}

static pgpu_status scale_into_view(pgpu_buffer *buffer, uint64_t offset)
{
    const float x[] = {1, 2, 3, 4};
    pgpu_buffer *view;
    OK(pgpu_buffer_view(buffer, offset, sizeof x, &view));
    pgpu_status status = RUN(native, "scale", FOUR_THREADS, pgpu_argument_buffer(view, PGPU_F32),
                             IN(PGPU_F32, x), pgpu_argument_f32(3), pgpu_argument_i32(4));
    pgpu_buffer_release(view);
    return status;
}

TEST(a_view_is_an_argument_or_is_refused_with_the_alignment)
{
    const uint64_t aligned = in_opencl_c ? (uint64_t)info->view_alignment : sizeof(float);
    float around[6];
    pgpu_buffer *buffer;
    OK(pgpu_buffer_create(device, 2 * aligned + 64, &buffer));
    OK(pgpu_buffer_fill(buffer, 0, 2 * aligned + 64, &(float){-1}, sizeof(float), NULL));
    OK(scale_into_view(buffer, aligned));
    OK(pgpu_buffer_download(buffer, aligned - sizeof(float), around, sizeof around, NULL));
    assert_values(around, -1, 3, 6, 9, 12, -1);
    REFUSED(PGPU_BAD_ARGUMENT, scale_into_view(buffer, 2), "f32", "byte 2");
    if (in_opencl_c) {
        char phrase[64];
        snprintf(phrase, sizeof phrase, "alignment of %d bytes", (int)aligned);
        REFUSED(PGPU_UNSUPPORTED, scale_into_view(buffer, 4), "byte 4", phrase);
    }
    pgpu_buffer_release(buffer);
}

TEST(a_typedef_does_not_hide_a_type)
{
    pgpu_program *program;
    float y[4] = {0};
    double wide[1];
    const char *text = "typedef float real; typedef float4 quad; typedef struct { int a; } one;\n"
                       "PGPU_KERNEL void k(PGPU_GLOBAL real *y, real a, quad q, PGPU_GLOBAL one *o)"
                       "{ *y = a + q.y; }";
    OK(pgpu_compile(device,
                    &PGPU_COMPILE_OPTIONS(.source = {.path = "k.pgpu", .text = text},
                                          .kernels = PGPU_LIST("k")),
                    &program));
    const pgpu_argument quad = pgpu_argument_value((float[]){1, 2, 3, 4}, PGPU_F32, 4);
    const pgpu_argument any = IN(PGPU_F32, y);
    OK(RUN(program, "k", ONE_THREAD, OUT(PGPU_F32, y), pgpu_argument_f32(3), quad, any));
    assert_values(y, 5);
    REFUSED(PGPU_BAD_ARGUMENT,
            RUN(program, "k", ONE_THREAD, OUT(PGPU_F32, y), pgpu_argument_i32(3), quad, any),
            "index 1");
    REFUSED(PGPU_BAD_ARGUMENT,
            RUN(program, "k", ONE_THREAD, OUT(PGPU_F64, wide), pgpu_argument_f32(3), quad, any),
            "index 0");
    pgpu_program_release(program);
}

TEST(one_array_as_two_outputs_gets_the_writes_to_both)
{
    int32_t y[4] = {7, 7, 7, 7};
    pgpu_program *program = compile_text(
        "k.pgpu",
        "PGPU_KERNEL void k(PGPU_GLOBAL int *a, PGPU_GLOBAL int *b) { a[0] = 1; b[1] = 2; }");
    OK(RUN(program, "k", ONE_THREAD, OUT(PGPU_I32, y), INOUT(PGPU_I32, y)));
    assert_values(y, 1, 2, 7, 7);
    OK(RUN(program, "k", ONE_THREAD, OUT(PGPU_I32, y), OUT(PGPU_I32, y)));
    assert_values(y, 1, 2, 0, 0);
    REFUSED(PGPU_BAD_ARGUMENT,
            RUN(program, "k", ONE_THREAD, OUT(PGPU_I32, y), pgpu_argument_out(y + 1, PGPU_I32, 2)),
            "index 1", "overlaps the output at index 0");
    pgpu_program_release(program);
}

TEST(an_integer_of_the_other_sign_must_fit)
{
    int64_t y[2];
    pgpu_program *program = compile_text(
        "k.pgpu",
        "PGPU_KERNEL void k(PGPU_GLOBAL pgpu_i64 *y, int i, unsigned u) { y[0] = i; y[1] = u; }");
#define GIVE(i, u) \
    RUN(program, "k", ONE_THREAD, OUT(PGPU_I64, y), pgpu_argument_u32(i), pgpu_argument_i32(u))
    OK(GIVE(INT32_MAX, INT32_MAX));
    assert_values(y, INT32_MAX, INT32_MAX);
    REFUSED(PGPU_BAD_ARGUMENT, GIVE(3000000000U, 0), "index 1", "3000000000 does not fit i32");
    REFUSED(PGPU_BAD_ARGUMENT, GIVE(0, -1), "index 2", "-1 does not fit u32");
    pgpu_program_release(program);
}

TEST(an_array_of_triples_must_have_the_devices_layout)
{
    float x[12] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    float y[1];
    pgpu_program *program =
        in_opencl_c
            ? compile_text("k.cl",
                           "kernel void k(global float *y, global float3 *x) { *y = x[1].x; }")
            : compile_text("k.cu", "__global__ void k(float *y, float3 *x) { *y = x[1].x; }");
    const pgpu_argument threes = {PGPU_ARGUMENT_IN, .array = pgpu_array_2d(x, PGPU_F32, 4, 3)};
    const pgpu_argument fours = {PGPU_ARGUMENT_IN, .array = pgpu_array_2d(x, PGPU_F32, 3, 4)};
    REFUSED(PGPU_BAD_ARGUMENT,
            RUN(program, "k", ONE_THREAD, OUT(PGPU_F32, y), in_opencl_c ? threes : fours),
            in_opencl_c ? "16 bytes" : "12 bytes");
    OK(RUN(program, "k", ONE_THREAD, OUT(PGPU_F32, y), in_opencl_c ? fours : threes));
    assert_values(y, in_opencl_c ? 4 : 3);
    pgpu_program_release(program);
}

int test_arguments(void)
{
    const struct CMUnitTest arguments[] = {
        cmocka_unit_test(a_list_serves_two_kernels_and_is_restored),
        cmocka_unit_test(an_output_starts_as_zeros_and_restores_to_zeros),
        cmocka_unit_test(a_launch_follows_a_replaced_argument_and_checks_it),
        cmocka_unit_test(wrong_types_and_counts_are_refused_with_their_place),
        cmocka_unit_test(chars_vectors_and_padded_structs_arrive_intact),
        cmocka_unit_test(half_bfloat16_bool_and_complex_arrive_intact),
        cmocka_unit_test(doubles_arrive_intact),
        cmocka_unit_test(an_array_matches_vector_struct_and_unsigned_pointers),
        cmocka_unit_test(empty_arrays_work_with_an_empty_grid_or_any_other),
        cmocka_unit_test(a_typedef_does_not_hide_a_type),
        cmocka_unit_test(a_view_is_an_argument_or_is_refused_with_the_alignment),
        cmocka_unit_test(one_array_as_two_outputs_gets_the_writes_to_both),
        cmocka_unit_test(an_integer_of_the_other_sign_must_fit),
        cmocka_unit_test(an_array_of_triples_must_have_the_devices_layout),
    };
    return cmocka_run_group_tests(arguments, NULL, NULL);
}
