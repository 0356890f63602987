#include <pthread.h>
#include <string.h>

#include "conformance.h"

static pgpu_dispatcher *dispatcher;

/* Makes `dispatcher`, from a source whose kernel is called k. */
static void make(const char *path, const char *text, const char *kernel,
                 const char *const *parameters, const char *const *signatures)
{
    pgpu_signature list[8] = {0};
    size_t count = 0;
    for (; signatures && signatures[count]; count++)
        list[count].text = signatures[count];
    const pgpu_compile_options compile =
        PGPU_COMPILE_OPTIONS(.source = {.path = path, .text = text}, .kernels = PGPU_LIST(kernel));
    pgpu_dispatcher_release(dispatcher);
    OK(pgpu_dispatcher_create(device,
                              &PGPU_DISPATCHER_OPTIONS(.compile = &compile, .names = parameters,
                                                       .signatures = list,
                                                       .signature_count = count),
                              &dispatcher));
}

#define CALL(threads, ...)                                        \
    pgpu_dispatcher_call(dispatcher, PGPU_ARGUMENTS(__VA_ARGS__), \
                         &GEOMETRY(.grid = {1}, .block = {threads}), NULL)
#define VALUE(type, array) pgpu_argument_value(array, type, 1)

static const char sum[] = "PGPU_KERNEL void k(PGPU_GLOBAL R *r, X x, Y y) { r[0] = x + y; }";

TEST(one_source_takes_any_mix_of_integer_float_and_complex)
{
    const float first[2] = {1.5F, -2};
    const float second[2] = {0.25F, 8};
    int64_t whole[1];
    float real[1];
    float pair[2];
    make("k.pgpu", sum, "k", PGPU_LIST("R", "X", "Y"), NULL);
    OK(CALL(1, OUT(PGPU_I64, whole), pgpu_argument_i64(INT64_C(1) << 40), pgpu_argument_i32(-1)));
    assert_values(whole, (INT64_C(1) << 40) - 1);
    OK(CALL(1, OUT(PGPU_F32, real), pgpu_argument_f32(12.25F), pgpu_argument_i32(7)));
    assert_values(real, 19.25F);
    OK(CALL(1, OUT(PGPU_C64, pair), VALUE(PGPU_C64, first), pgpu_argument_i32(3)));
    assert_values(pair, 4.5F, -2);
    OK(CALL(1, OUT(PGPU_C64, pair), VALUE(PGPU_C64, second), VALUE(PGPU_C64, first)));
    assert_values(pair, 1.75F, 6);
    assert_int_equal(pgpu_dispatcher_count(dispatcher), 4);

    OK(CALL(1, OUT(PGPU_F32, real), pgpu_argument_f32(1), pgpu_argument_i32(2)));
    assert_values(real, 3);
    assert_int_equal(pgpu_dispatcher_count(dispatcher), 4);
    assert_string_equal(pgpu_dispatcher_get(dispatcher, 1)->signature.text,
                        "(float32[::1], float32, int32)");
}

TEST(doubles_join_the_mix)
{
    const double wide[2] = {1.5, -2};
    const float narrow[2] = {0.25F, 8};
    double real[1];
    double pair[2];
    need(has(PGPU_FEATURE_F64), "double");
    make("k.pgpu", sum, "k", PGPU_LIST("R", "X", "Y"), NULL);
    OK(CALL(1, OUT(PGPU_F64, real), pgpu_argument_f64(12.25), pgpu_argument_i32(7)));
    assert_values(real, 19.25);
    OK(CALL(1, OUT(PGPU_C128, pair), VALUE(PGPU_C128, wide), pgpu_argument_i32(3)));
    assert_values(pair, 4.5, -2);
    OK(CALL(1, OUT(PGPU_C128, pair), VALUE(PGPU_C64, narrow), VALUE(PGPU_C128, wide)));
    assert_values(pair, 1.75, 6);
    assert_string_equal(pgpu_dispatcher_get(dispatcher, 0)->signature.text,
                        "(float64[::1], float64, int32)");
}

TEST(complex_numbers_multiply_and_divide)
{
    const float a[2] = {1, 2};
    const float b[2] = {3, -4};
    float out[6];
    make("k.pgpu",
         "PGPU_KERNEL void k(PGPU_GLOBAL T *r, T a, T b)\n"
         "{ r[0] = a * b; r[1] = r[0] / b; r[2] = pgpu_imaginary(a) * -b; }",
         "k", PGPU_LIST("T", "T", "T"), NULL);
    OK(CALL(1, OUT(PGPU_C64, out), VALUE(PGPU_C64, a), VALUE(PGPU_C64, b)));
    const float wanted[] = {11, 2, 1, 2, -6, 8};
    for (size_t i = 0; i < COUNT(out); i++)
        assert_float_equal(out[i], wanted[i], 1e-5);
    if (!has(PGPU_FEATURE_F64))
        return;
    const double wide[2][2] = {{1, 2}, {3, -4}};
    double wide_out[6];
    OK(CALL(1, OUT(PGPU_C128, wide_out), VALUE(PGPU_C128, wide[0]), VALUE(PGPU_C128, wide[1])));
    for (size_t i = 0; i < COUNT(wide_out); i++)
        assert_float_equal(wide_out[i], wanted[i], 1e-5);
}

TEST(the_backends_own_language_is_generic_too)
{
    int32_t whole[2] = {3, 4};
    float real[2] = {0.5F, 1};
    if (in_opencl_c)
        make("k.cl", "__kernel void k(__global T *x, T f) { x[get_local_id(0)] *= f; }", "k",
             PGPU_LIST("T", "T"), NULL);
    else
        make("k.cu",
             "__device__ int twice(int x) { return 2 * x; }\n"
             "__device__ float twice(float x) { return x + x; }\n"
             "template <class T> __global__ void k(T *x, T f)\n"
             "{ x[threadIdx.x] *= twice(f) / 2; }",
             "k<T>", PGPU_LIST("T", "T"), NULL);
    OK(CALL(2, INOUT(PGPU_I32, whole), pgpu_argument_i32(5)));
    OK(CALL(2, INOUT(PGPU_F32, real), pgpu_argument_f32(0.25F)));
    assert_values(whole, 15, 20);
    assert_values(real, 0.125F, 0.25F);
    REFUSED(PGPU_BAD_ARGUMENT, CALL(2, INOUT(PGPU_F32, real), pgpu_argument_i32(5)),
            "(float32[::1], int32)", "index 1");
}

static const char copy[] = "PGPU_KERNEL void k(PGPU_ARRAY(T, to), PGPU_ARRAY(const T, from))\n"
                           "{ int i = pgpu_global_index(0); PGPU_AT(to, i) = PGPU_AT(from, i); }";

static pgpu_argument strided(pgpu_argument_kind kind, void *host, uint64_t offset, int64_t down,
                             int64_t across)
{
    pgpu_argument argument = {.kind = kind, .array = pgpu_array_2d(host, PGPU_I32, 2, 3)};
    argument.array.flags = PGPU_ARRAY_STRIDED;
    argument.array.offset = offset * sizeof(int32_t);
    argument.array.strides[0] = down * (int64_t)sizeof(int32_t);
    argument.array.strides[1] = across * (int64_t)sizeof(int32_t);
    return argument;
}

TEST(strided_arrays_have_specialisations_of_their_own)
{
    int32_t from[12] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    int32_t to[12];
    const pgpu_argument dense = strided(PGPU_ARGUMENT_OUT, to, 0, 3, 1);
    make("k.pgpu", copy, "k", PGPU_LIST("T to", "T from"), NULL);
    OK(CALL(6, dense, strided(PGPU_ARGUMENT_IN, from, 1, 3, 1)));
    assert_values(to, 1, 2, 3, 4, 5, 6);
    OK(CALL(6, dense, strided(PGPU_ARGUMENT_IN, from, 0, 1, 2)));
    assert_values(to, 0, 2, 4, 1, 3, 5);
    OK(CALL(6, dense, strided(PGPU_ARGUMENT_IN, from, 11, -6, -1)));
    assert_values(to, 11, 10, 9, 5, 4, 3);
    OK(CALL(6, dense, strided(PGPU_ARGUMENT_IN, from, 7, 0, 1)));
    assert_values(to, 7, 8, 9, 7, 8, 9);
    assert_int_equal(pgpu_dispatcher_count(dispatcher), 2);
    assert_string_equal(pgpu_dispatcher_get(dispatcher, 1)->signature.text,
                        "(int32[:, ::1], int32[:, :])");

    memset(to, -1, sizeof to);
    OK(CALL(6, strided(PGPU_ARGUMENT_OUT, to, 1, 6, 2), strided(PGPU_ARGUMENT_IN, from, 0, 3, 1)));
    assert_values(to, -1, 0, -1, 1, -1, 2, -1, 3, -1, 4, -1, 5);
}

TEST(a_strided_array_in_a_buffer_gets_its_shape_and_strides)
{
    int64_t seen[6];
    pgpu_buffer *buffers[2];
    pgpu_argument array = strided(PGPU_ARGUMENT_BUFFER, NULL, 5, 1, 4);
    make(
        "k.pgpu",
        "PGPU_KERNEL void k(PGPU_GLOBAL U *seen, PGPU_ARRAY(T, x)) {\n"
        "seen[0] = x_layout.dimensions; seen[1] = x_layout.shape[0]; seen[2] = x_layout.shape[1];\n"
        "seen[3] = x_layout.strides[0]; seen[4] = x_layout.strides[1]; seen[5] = PGPU_AT(x, 4); }",
        "k", PGPU_LIST("U", "T x"), NULL);
    OK(pgpu_buffer_create(device, sizeof seen, &buffers[0]));
    OK(pgpu_buffer_create(device, 64, &buffers[1]));
    array.array.buffer = buffers[1];
    for (int32_t round = 1; round <= 2; round++) {
        OK(pgpu_buffer_fill(buffers[1], 10 * sizeof round, sizeof round, &round, sizeof round,
                            NULL));
        OK(CALL(1, pgpu_argument_buffer(buffers[0], PGPU_I64), array));
        OK(pgpu_buffer_download(buffers[0], 0, seen, sizeof seen, NULL));
        assert_values(seen, 2, 2, 3, 1, 4, round);
    }
    pgpu_buffer_release(buffers[0]);
    pgpu_buffer_release(buffers[1]);
}

TEST(scalars_are_converted_to_a_listed_signature)
{
    int64_t whole[1];
    make("k.pgpu", sum, "k", PGPU_LIST("R", "X", "Y"), PGPU_LIST("(int64[::1], int64, int64)"));
    OK(CALL(1, OUT(PGPU_I64, whole), pgpu_argument_i32(-3), pgpu_argument_u32(UINT32_MAX)));
    assert_values(whole, UINT32_MAX - 3);
    if (!has(PGPU_FEATURE_F64))
        return;
    double real[1];
    make("k.pgpu", sum, "k", PGPU_LIST("R", "X", "Y"),
         PGPU_LIST("(float64[::1], float32, int64)", "void(f8[::1], f8, f8)"));
    OK(CALL(1, OUT(PGPU_F64, real), pgpu_argument_f32(0.5F), pgpu_argument_i32(-3)));
    assert_values(real, -2.5);
    OK(CALL(1, OUT(PGPU_F64, real), pgpu_argument_f64(0.1), pgpu_argument_u32(2)));
    assert_values(real, 2.1);
    assert_int_equal(pgpu_dispatcher_count(dispatcher), 2);
}

static const pgpu_kernel_properties *properties_for(const char *signature)
{
    const pgpu_specialisation *found;
    OK(pgpu_dispatcher_find(dispatcher, &(pgpu_signature){.text = signature}, &found));
    return found->properties;
}

#define WITH_SHARED(declaration)                                                   \
    "PGPU_KERNEL void k(PGPU_GLOBAL T *x, int i) { PGPU_SHARED " declaration ";\n" \
    "s[pgpu_thread_index(0)] = x[pgpu_thread_index(0)]; pgpu_barrier(); *x = s[i]; }"

static void assert_shared(const char *signature, int64_t bytes)
{
    assert_in_range(properties_for(signature)->shared_bytes, bytes,
                    bytes + expected->own_shared_bytes);
}

TEST(each_signature_has_its_own_properties)
{
    make("k.pgpu", WITH_SHARED("float s[100]"), "k", PGPU_LIST("T", ""), NULL);
    assert_shared("(f4[::1], i4)", 400);
    make("k.pgpu", WITH_SHARED("T s[10]"), "k", PGPU_LIST("T", ""), NULL);
    assert_shared("(f4[::1], i4)", 40);
    assert_shared("(i8[::1], i4)", 80);

    make("k.pgpu",
         "PGPU_KERNEL void k(PGPU_GLOBAL T *x, int n) { volatile T own[1000];\n"
         "for (int i = 0; i < n; i++) own[i] = x[i]; *x = own[n / 2]; }",
         "k", PGPU_LIST("T", ""), PGPU_LIST("(f4[::1], i4)", "(i8[::1], i4)"));
    for (size_t i = 0; i < 2; i++) {
        const int64_t bytes = pgpu_dispatcher_get(dispatcher, i)->properties->local_bytes;
        assert_true(expected->local_bytes ? bytes >= 4000 << i : bytes == PGPU_UNKNOWN);
    }
}

static void *add_own_number(void *number)
{
    int32_t *own = number;
    const pgpu_argument given = *own % 2 ? pgpu_argument_i32(*own) : pgpu_argument_i64(*own);
    const pgpu_status status =
        CALL(1, pgpu_argument_out(own, PGPU_I32, 1), given, pgpu_argument_i32(100));
    return status == PGPU_OK ? own : NULL;
}

TEST(sixteen_threads_share_two_specialisations)
{
    need(!has_quirk(ABORTS_WITH_THREADS), "a driver that two threads can use");
    pthread_t threads[16];
    int32_t numbers[16];
    make("k.pgpu", sum, "k", PGPU_LIST("R", "X", "Y"), NULL);
    for (int32_t i = 0; i < 16; i++) {
        numbers[i] = i;
        assert_int_equal(pthread_create(&threads[i], NULL, add_own_number, &numbers[i]), 0);
    }
    for (int32_t i = 0; i < 16; i++) {
        void *result;
        assert_int_equal(pthread_join(threads[i], &result), 0);
        assert_non_null(result);
        assert_int_equal(numbers[i], i + 100);
    }
    assert_int_equal(pgpu_dispatcher_count(dispatcher), 2);
}

static const char weighted[] =
    "PGPU_CONSTANT(float, gain, 2);\n"
    "PGPU_TEXTURE_1D(table);\n"
    "PGPU_KERNEL void k(PGPU_GLOBAL T *y PGPU_USES_CONSTANT(gain) PGPU_USES_TEXTURE_1D(table))\n"
    "{ *y = gain[0] + gain[1] + pgpu_read_1d(float, table, 0.5f); }";

TEST(constants_and_textures_reach_every_specialisation)
{
    need(has_images(), "images");
    float y[1] = {0};
    int32_t whole[1];
    const pgpu_array both = pgpu_array_1d((float[]){1, 20}, PGPU_F32, 2);
    const pgpu_array first = pgpu_array_1d((float[]){3}, PGPU_F32, 1);
    const pgpu_array texels = pgpu_array_1d((float[]){400}, PGPU_F32, 1);
    const pgpu_array wide = pgpu_array_1d((double[]){3}, PGPU_F64, 1);
    const pgpu_argument matrix = {PGPU_ARGUMENT_OUT, .array = pgpu_array_2d(y, PGPU_F32, 1, 1)};
    const pgpu_compile_options compile =
        PGPU_COMPILE_OPTIONS(.source = {.path = "k.pgpu", .text = weighted},
                             .kernels = PGPU_LIST("k"), .constants = PGPU_LIST("gain"));
    pgpu_texture *texture;
    pgpu_dispatcher_release(dispatcher);
    OK(pgpu_dispatcher_create(
        device, &PGPU_DISPATCHER_OPTIONS(.compile = &compile, .names = PGPU_LIST("T")),
        &dispatcher));
    OK(pgpu_texture_create(device, &texels, NULL, NULL, &texture));
    OK(pgpu_dispatcher_bind_texture(dispatcher, "table", texture, NULL));
    pgpu_texture_release(texture);
    OK(pgpu_dispatcher_set_constant(dispatcher, "gain", &both, NULL));
    OK(CALL(1, OUT(PGPU_F32, y)));
    assert_values(y, 421);
    OK(pgpu_dispatcher_set_constant(dispatcher, "gain", &first, NULL));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_dispatcher_set_constant(dispatcher, "gain", &wide, NULL),
            "f64");
    OK(CALL(1, matrix));
    assert_values(y, 423);
    OK(CALL(1, OUT(PGPU_I32, whole)));
    assert_values(whole, 423);
    OK(CALL(1, OUT(PGPU_F32, y)));
    assert_values(y, 423);
}

TEST(a_constant_of_one_specialisation_is_an_error_for_another)
{
    float y[1] = {0};
    const pgpu_argument matrix = {PGPU_ARGUMENT_OUT, .array = pgpu_array_2d(y, PGPU_F32, 1, 1)};
    const pgpu_specialisation *one;
    make("k.pgpu",
         "PGPU_CONSTANT(float, gain, 1);\n"
         "PGPU_KERNEL void k(PGPU_GLOBAL T *y PGPU_USES_CONSTANT(gain)) { *y = *gain; }",
         "k", PGPU_LIST("T"), NULL);
    OK(pgpu_dispatcher_resolve(dispatcher, PGPU_ARGUMENTS(OUT(PGPU_F32, y)), &one));
    OK(pgpu_copy_constant_memory(one->program, "gain", &(float){2}, sizeof(float), NULL));
    OK(CALL(1, OUT(PGPU_F32, y)));
    assert_values(y, 2);
    REFUSED(PGPU_BAD_ARGUMENT, CALL(1, matrix), "'gain' was given to",
            "pgpu_dispatcher_set_constant");
    OK(pgpu_dispatcher_resolve(dispatcher, &matrix, 1, &one));
    OK(pgpu_copy_constant_memory(one->program, "gain", &(float){3}, sizeof(float), NULL));
    OK(CALL(1, matrix));
    assert_values(y, 3);
}

int test_dispatching(void)
{
    const struct CMUnitTest dispatching[] = {
        cmocka_unit_test(one_source_takes_any_mix_of_integer_float_and_complex),
        cmocka_unit_test(doubles_join_the_mix),
        cmocka_unit_test(complex_numbers_multiply_and_divide),
        cmocka_unit_test(the_backends_own_language_is_generic_too),
        cmocka_unit_test(strided_arrays_have_specialisations_of_their_own),
        cmocka_unit_test(a_strided_array_in_a_buffer_gets_its_shape_and_strides),
        cmocka_unit_test(scalars_are_converted_to_a_listed_signature),
        cmocka_unit_test(each_signature_has_its_own_properties),
        cmocka_unit_test(sixteen_threads_share_two_specialisations),
        cmocka_unit_test(constants_and_textures_reach_every_specialisation),
        cmocka_unit_test(a_constant_of_one_specialisation_is_an_error_for_another),
    };
    const int failures = cmocka_run_group_tests(dispatching, NULL, NULL);
    pgpu_dispatcher_release(dispatcher);
    return failures;
}
