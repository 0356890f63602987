#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "driver/rtc_api.h"
#include "fixture.h"

#define VALUE(type, c_type, ...) pgpu_argument_value((c_type[]){__VA_ARGS__}, type, 1)
#define F64 pgpu_argument_f64(1)
#define F32 pgpu_argument_f32(1)

static const char *const kernels[] = {"k", NULL};
static const pgpu_compile_options any_kernel = {
    .struct_size = sizeof any_kernel,
    .source = {.path = "k.pgpu", .text = "PGPU_KERNEL void k() {}"},
    .kernels = kernels};
static const pgpu_launch_options one_thread = {sizeof one_thread, .grid = {1}, .block = {1}};
static const pgpu_specialisation *found;

static pgpu_status make(const char *const *parameters, const char *const *signatures)
{
    pgpu_signature given[8] = {0};
    size_t count = 0;
    for (; signatures && signatures[count]; count++)
        given[count].text = signatures[count];
    pgpu_dispatcher_release(dispatcher);
    return pgpu_dispatcher_create(device,
                                  &PGPU_DISPATCHER_OPTIONS(.compile = &any_kernel,
                                                           .names = parameters, .signatures = given,
                                                           .signature_count = count),
                                  &dispatcher);
}

#define LISTED(...) OK(make(NULL, PGPU_LIST(__VA_ARGS__)))
#define RESOLVE(...) pgpu_dispatcher_resolve(dispatcher, PGPU_ARGUMENTS(__VA_ARGS__), &found)
#define CHOOSES(wanted, ...) \
    (OK(RESOLVE(__VA_ARGS__)), assert_string_equal(found->signature.text, wanted))
#define CALL(...) pgpu_dispatcher_call(dispatcher, PGPU_ARGUMENTS(__VA_ARGS__), &one_thread, NULL)

static pgpu_argument every_other(pgpu_argument argument)
{
    argument.array.flags |= PGPU_ARRAY_STRIDED;
    argument.array.strides[0] = 2 * (int64_t)pgpu_type_size(argument.array.type);
    argument.array.shape[0] /= 2;
    return argument;
}

static float floats[4];
#define DENSE pgpu_argument_in(floats, PGPU_F32, 4)

ON(ALL, each_list_of_types_is_compiled_once_and_exactly)
{
    OK(make(NULL, NULL));
    assert_int_equal(pgpu_dispatcher_count(dispatcher), 0);
    CHOOSES("(float32[::1], float64)", DENSE, F64);
    const pgpu_specialisation *first = found;
    const uint64_t each = totals->compiles;
    CHOOSES("(float32[::1], float32)", DENSE, F32);
    CHOOSES("(float32[:], float64)", every_other(DENSE), F64);
    OK(RESOLVE(pgpu_argument_out(floats, PGPU_F32, 1), pgpu_argument_f64(7)));
    assert_ptr_equal(found, first);
    assert_ptr_equal(pgpu_dispatcher_get(dispatcher, 0), first);
    assert_null(pgpu_dispatcher_get(dispatcher, 3));
    assert_int_equal(pgpu_dispatcher_count(dispatcher), 3);
    assert_int_equal(totals->compiles, 3 * each);
}

ON(H100, the_best_signature_wins)
{
    LISTED("(f4, f4)", "(f8, f8)", "(i8, i8)", "(c16, c16)");
    CHOOSES("(float32, float32)", F32, F32);
    CHOOSES("(float64, float64)", F32, F64);
    CHOOSES("(float64, float64)", pgpu_argument_i64(1), F32);
    CHOOSES("(int64, int64)", pgpu_argument_i32(1), pgpu_argument_i32(1));
    CHOOSES("(complex128, complex128)", VALUE(PGPU_C64, float, 1, 2), pgpu_argument_i32(1));
    LISTED("(f4, f8, f8)", "(c16, c16, c16)");
    CHOOSES("(complex128, complex128, complex128)", F64, F64, F64);
    LISTED("(f4)", "(i4)");
    CHOOSES("(float32)", F64);
    CHOOSES("(int32)", pgpu_argument_i64(INT32_MIN));
    CHOOSES("(float32)", pgpu_argument_i64(INT32_MAX + INT64_C(1)));
    assert_int_equal(pgpu_dispatcher_count(dispatcher), 2);
}

ON(H100, what_cannot_convert_is_refused_with_the_given_types)
{
    LISTED("(i4)", "(u1)");
    REFUSED(PGPU_BAD_ARGUMENT, RESOLVE(F32), "(float32) fit no", "(int32), (uint8)");
    REFUSED(PGPU_BAD_ARGUMENT, RESOLVE(pgpu_argument_u32(UINT32_MAX)), "(uint32) fit no");
    REFUSED(PGPU_BAD_ARGUMENT, RESOLVE(F32, F32), "(float32, float32) fit no");
    CHOOSES("(int32)", pgpu_argument_i64(-1));
    LISTED("(f8)", "(f8[:])");
    REFUSED(PGPU_BAD_ARGUMENT, RESOLVE(VALUE(PGPU_C64, float, 1, 0)), "(complex64) fit no");
    REFUSED(PGPU_BAD_ARGUMENT, RESOLVE(DENSE), "(float32[::1]) fit no");
    LISTED("void(f4[:], i4)");
    CHOOSES("(float32[:], int32)", DENSE, pgpu_argument_i32(1));
    LISTED("(f4[::1])");
    REFUSED(PGPU_BAD_ARGUMENT, RESOLVE(every_other(DENSE)), "(float32[:]) fit no");
    LISTED("(f4[:])", "(f4[::1])");
    CHOOSES("(float32[::1])", DENSE);
}

ON(H100, a_tie_names_just_the_tied_signatures)
{
    LISTED("(f32, f64)", "(f64, f32)", "(i64, i64)");
    REFUSED(PGPU_BAD_ARGUMENT, RESOLVE(F64, F64), "(float64, float64) fit",
            ": (float32, float64), (float64, float32)");
    assert_null(strstr(pgpu_last_error()->message, "int64"));
}

static void assert_converts(pgpu_argument given, const char *type, const void *wanted, size_t size)
{
    char text[32];
    snprintf(text, sizeof text, "struct[%zu] x", size);
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = text));
    snprintf(text, sizeof text, "(%s)", type);
    LISTED(text);
    OK(CALL(given));
    assert_memory_equal(pgpu_mock_get_launch(mock, totals->launches - 1)->arguments[0], wanted,
                        size);
}

#define CONVERTS(given, type, c_type, ...) \
    assert_converts(given, type, (c_type[]){__VA_ARGS__}, sizeof((c_type[]){__VA_ARGS__}))

ON(H100, a_converted_scalar_arrives_with_its_value)
{
    CONVERTS(pgpu_argument_i64(-128), "int8", int8_t, -128);
    CONVERTS(pgpu_argument_i32(65535), "uint16", uint16_t, 65535);
    CONVERTS(VALUE(PGPU_I8, int8_t, -5), "int32", int32_t, -5);
    CONVERTS(VALUE(PGPU_BOOL, bool, true), "int64", int64_t, 1);
    CONVERTS(pgpu_argument_u64(UINT64_MAX), "float32", float, 0x1p64F);
    CONVERTS(pgpu_argument_f64(0.1), "float32", float, 0.1F);
    CONVERTS(pgpu_argument_i32(-3), "complex64", float, -3, 0);
    CONVERTS(VALUE(PGPU_C64, float, 1.5F, -2), "complex128", double, 1.5, -2);
    CONVERTS(pgpu_argument_f32(-1.5F), "float16", uint16_t, 0xBE00);
    CONVERTS(pgpu_argument_f64(65519), "float16", uint16_t, 0x7BFF);
    CONVERTS(pgpu_argument_f64(0x1p-24), "float16", uint16_t, 1);
    CONVERTS(pgpu_argument_f32(NAN), "bfloat16", uint16_t, 0x7FFF);
    CONVERTS(pgpu_argument_i32(257), "bfloat16", uint16_t, 0x4380);
    CONVERTS(VALUE(PGPU_F16, uint16_t, 0x8001), "float64", double, -0x1p-24);
    CONVERTS(VALUE(PGPU_BF16, uint16_t, 0x7F80), "float32", float, INFINITY);
}

ON(H100, signatures_are_text_or_structs)
{
    const pgpu_parameter parameters[] = {{PGPU_F32, 4, 2, PGPU_FORM_STRIDED},
                                         {.type = PGPU_UNTYPED, .lanes = 12},
                                         {.dimensions = 2, .form = PGPU_FORM_TEXTURE}};
    const pgpu_specialisation *same;
    OK(make(NULL, NULL));
    OK(pgpu_dispatcher_find(dispatcher, &(pgpu_signature){NULL, parameters, 3}, &found));
    assert_string_equal(found->signature.text, "(float32x4[:, :], structx12, texture2d)");
    OK(pgpu_dispatcher_find(dispatcher, &(pgpu_signature){.text = found->signature.text}, &same));
    assert_ptr_equal(found, same);

    const char *const wrong[][2] = {{"f4(f4)", "returns nothing"},
                                    {"(float)", "no type such as"},
                                    {"(f4[::2])", "'::1'"},
                                    {"(f4 f4)", "missing"},
                                    {"(f4) x", "follows its end"},
                                    {"(texture4d)", "4 dimensions"},
                                    {"(f4[:,:,:,:,:,:,:,:,:])", "9 dimensions"}};
    for (size_t i = 0; i < COUNT(wrong); i++)
        REFUSED(PGPU_BAD_ARGUMENT, make(NULL, PGPU_LIST(wrong[i][0])), wrong[i][0], wrong[i][1]);
    LISTED("()");
    REFUSED(PGPU_NOT_FOUND,
            pgpu_dispatcher_find(dispatcher, &(pgpu_signature){.text = "(f4)"}, &found),
            "(float32)");
}

ON(ALL, a_pinned_dispatcher_cannot_be_specialised_again)
{
    pgpu_dispatcher *pinned;
    OK(make(NULL, NULL));
    assert_false(pgpu_dispatcher_is_pinned(dispatcher));
    OK(pgpu_dispatcher_specialise(dispatcher, PGPU_ARGUMENTS(F64), &pinned));
    pgpu_dispatcher_release(dispatcher);
    dispatcher = pinned;
    assert_true(pgpu_dispatcher_is_pinned(dispatcher));
    CHOOSES("(float64)", F32);
    assert_int_equal(pgpu_dispatcher_count(dispatcher), 1);
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_dispatcher_specialise(dispatcher, PGPU_ARGUMENTS(F64), &pinned),
            "pinned to (float64)");
    LISTED("(f4)");
    assert_true(pgpu_dispatcher_is_pinned(dispatcher));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_dispatcher_specialise(dispatcher, PGPU_ARGUMENTS(F32), &pinned),
            "pinned");
}

ON(H100, a_later_call_is_one_launch_and_keeps_no_buffer)
{
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = "float *x, int n"));
    OK(make(PGPU_LIST("T x", ""), NULL));
    for (int32_t round = 0; round < 2; round++) {
        OK(pgpu_buffer_create(device, 16, &buffer));
        pgpu_mock_forget(mock);
        OK(CALL(pgpu_argument_buffer(buffer, PGPU_F32), pgpu_argument_i32(round)));
        if (round > 0)
            pgpu_assert_calls(mock, "cuLaunchKernel(*, %s)", BYTES(((int32_t[]){round})));
        pgpu_buffer_release(buffer);
        buffer = NULL;
        assert_int_equal(totals->live_bytes, 0);
    }
}

ON(CUHIP, a_call_that_is_like_the_last_is_checked_as_well)
{
    pgpu_buffer *foreign;
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = "float *x, int n"));
    OK(make(PGPU_LIST("T x", ""), NULL));
    OK(pgpu_buffer_create(device, 64, &buffer));
    OK(pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)),
                        &other_device));
    OK(pgpu_buffer_create(other_device, 64, &foreign));
    const pgpu_argument whole = pgpu_argument_buffer(buffer, PGPU_F32);
    const pgpu_argument one = pgpu_argument_i32(1);
    pgpu_argument bad[] = {whole, whole, whole, whole, whole};
    const char *const phrases[] = {"do not fit", "cannot start at byte 2", "another handle", "NULL",
                                   "reserved"};
    bad[0].array.offset = 16;
    bad[1].array.offset = 2;
    bad[1].array.shape[0] = 1;
    bad[2].array.buffer = foreign;
    bad[3].array.buffer = NULL;
    bad[4].reserved = 1;
    for (size_t i = 0; i < COUNT(bad); i++) {
        OK(CALL(whole, one));
        REFUSED(PGPU_BAD_ARGUMENT, CALL(bad[i], one), "index 0", phrases[i]);
    }
    pgpu_buffer_release(foreign);

    pgpu_argument part = whole;
    part.array.offset = 32;
    part.array.shape[0] = 8;
    OK(CALL(whole, one));
    pgpu_mock_forget(mock);
    OK(CALL(part, pgpu_argument_i32(7)));
    pgpu_assert_calls(mock, "*LaunchKernel(*+32*%s*)", BYTES(((int32_t[]){7})));
    OK(pgpu_dispatcher_call(dispatcher, PGPU_ARGUMENTS(whole, one),
                            &PGPU_LAUNCH_OPTIONS(.grid = {5}, .block = {3}), NULL));
    pgpu_assert_calls(mock, "*LaunchKernel(*, 5, 1, 1, 3, *)");
}

ON(H100, mistakes_in_a_call_are_named)
{
    pgpu_argument odd = every_other(DENSE);
    REFUSED(PGPU_BAD_ARGUMENT, make(PGPU_LIST("float x"), NULL), "'float x'");
    OK(make(PGPU_LIST("T x"), NULL));
    REFUSED(PGPU_BAD_ARGUMENT, CALL(DENSE, F32), "1 arguments, not 2");
    REFUSED(PGPU_BAD_ARGUMENT, CALL(pgpu_argument_local(4)), "index 0", "not a value");
    REFUSED(PGPU_UNSUPPORTED, CALL(pgpu_argument_struct(floats, 12)), "index 0", "no name");
    odd.array.strides[0] = 6;
    REFUSED(PGPU_BAD_ARGUMENT, CALL(odd), "stride of 6 bytes");
    odd.array.strides[0] = INT64_MIN;
    REFUSED(PGPU_BAD_ARGUMENT, CALL(odd), "overflows");

    OK(pgpu_buffer_create(device, 8, &buffer));
    odd = pgpu_argument_buffer(buffer, PGPU_F32);
    odd.array.flags = PGPU_ARRAY_STRIDED;
    odd.array.strides[0] = -4;
    REFUSED(PGPU_BAD_ARGUMENT, CALL(odd), "before its buffer");
    odd.array.strides[0] = 8;
    REFUSED(PGPU_BAD_ARGUMENT, CALL(odd), "do not fit");
}

ON(H100, a_specialisation_that_failed_is_not_listed_and_is_tried_again)
{
    OK(make(NULL, NULL));
    pgpu_mock_set_compile_log(mock, "k.pgpu(1): error: no");
    REFUSED(PGPU_COMPILE_FAILED, CALL(F32), "k for (float32)", "error: no");
    assert_int_equal(pgpu_dispatcher_count(dispatcher), 0);
    pgpu_mock_set_compile_log(mock, "");
    OK(CALL(F32));
    assert_int_equal(pgpu_dispatcher_count(dispatcher), 1);
}

ON(OPENCL, a_backend_that_has_no_source_is_an_error)
{
    pgpu_compile_options compile = any_kernel;
    compile.source.path = "k.cu";
    REFUSED(
        PGPU_UNSUPPORTED,
        pgpu_dispatcher_create(device, &PGPU_DISPATCHER_OPTIONS(.compile = &compile), &dispatcher),
        "takes no SPIR-V");
}

/* A compiler in front of the mock's, which holds each compile until `wanted` have begun and every
 * thread has had time to ask for one. */
static struct {
    const struct table *inner;
    _Atomic(int) begun, wanted, yet_to_call;
} gate;

static int compile_together(void *self, rtc_program job, int count, const char *const *options)
{
    const time_t start = time(NULL);
    for (gate.begun++; gate.begun < gate.wanted || gate.yet_to_call > 0; sched_yield())
        if (time(NULL) > start + 60)
            return RTC_OUT_OF_MEMORY;
    usleep(10000);
    (void)self;
    return TABLE_CALL(gate.inner, nvrtcCompileProgram, job, count, options);
}

static void *call_with(void *argument)
{
    gate.yet_to_call--;
    return pgpu_dispatcher_call(dispatcher, argument, 1, &one_thread, NULL) ? NULL : argument;
}

static void call_from_threads(const pgpu_argument *arguments, size_t count, int compiles)
{
    static pgpu_driver driver;
    static struct table compiler;
    pthread_t threads[16];
    driver = *pgpu_mock_driver(mock);
    gate.inner = driver.compiler;
    gate.begun = 0;
    gate.wanted = compiles;
    gate.yet_to_call = COUNT(threads);
    compiler = *gate.inner;
    compiler.entries[nvrtcCompileProgram_index] = (os_function *)compile_together;
    driver.compiler = &compiler;
    pgpu_device_release(device);
    OK(pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.driver = &driver), &device));
    OK(make(NULL, NULL));
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_int_equal(
            pthread_create(&threads[i], NULL, call_with, (void *)&arguments[i % count]), 0);
    for (size_t i = 0; i < COUNT(threads); i++) {
        void *result;
        assert_int_equal(pthread_join(threads[i], &result), 0);
        assert_non_null(result);
    }
    assert_int_equal(totals->compiles, compiles);
    assert_int_equal(totals->launches, COUNT(threads));
}

ON(H100, sixteen_threads_with_the_same_first_call_compile_once)
{
    call_from_threads(PGPU_ARGUMENTS(F32), 1);
}

ON(H100, different_first_calls_compile_side_by_side)
{
    call_from_threads(PGPU_ARGUMENTS(F32, F64, pgpu_argument_i32(1), pgpu_argument_i64(1)), 4);
}

ON(OPENCL, a_calls_checks_do_not_depend_on_the_call_before)
{
    pgpu_compile_options compile = any_kernel;
    compile.source =
        (pgpu_source){.path = "k.cl", .text = "__kernel void k(int n, __local int *s) {}"};
    OK(pgpu_dispatcher_create(device, &PGPU_DISPATCHER_OPTIONS(.compile = &compile), &dispatcher));
    OK(pgpu_dispatcher_call(dispatcher, PGPU_ARGUMENTS(pgpu_argument_i32(1)),
                            &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1}, .shared_bytes = 64),
                            NULL));
    REFUSED(PGPU_BAD_ARGUMENT, CALL(pgpu_argument_i32(1)), "takes 2 arguments");
}

ON(H100, headers_are_found_after_the_current_folder_has_changed)
{
    char home[1024];
    pgpu_compile_options compile = any_kernel;
    compile.source = (pgpu_source){.path = "k.cu"};
    scratch_file("k.cu", "#include \"body.h\"", 17);
    scratch_file("body.h", "__global__ void k() {}", 22);
    assert_true(getcwd(home, sizeof home) && chdir(scratch_folder()) == 0);
    const pgpu_status status =
        pgpu_dispatcher_create(device, &PGPU_DISPATCHER_OPTIONS(.compile = &compile), &dispatcher);
    assert_true(chdir(home) == 0 && status == PGPU_OK);
    OK(CALL(F32));
}

ON(ALL, a_call_with_host_arrays_keeps_to_its_own_stream)
{
    float x[2] = {0};
    OK(make(NULL, NULL));
    OK(pgpu_stream_create(device, &stream));
    pgpu_mock_forget(mock);
    OK(pgpu_dispatcher_call(dispatcher, PGPU_ARGUMENTS(pgpu_argument_inout(x, PGPU_F32, 2)),
                            &one_thread, stream));
    assert_int_equal(totals->bytes_uploaded, sizeof x);
    assert_null(strstr(pgpu_mock_calls(mock, 0), pick("stream1", "stream1", "queue1")));
    assert_contains(pgpu_mock_calls(mock, 0), pick("stream2", "stream2", "queue2"));
}

ON(H100, an_error_has_the_callers_index_whatever_layouts_are_hidden)
{
    float x[4] = {0};
    pgpu_mock_define_kernel(
        mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = "float *x, struct[144] layout, int n"));
    OK(make(NULL, NULL));
    REFUSED(PGPU_BAD_ARGUMENT, CALL(every_other(pgpu_argument_in(x, PGPU_F32, 4)), F32),
            "the argument at index 1 is f32");
}

ON(H100, a_scalar_is_not_narrowed_to_an_infinity_or_a_zero)
{
    LISTED("(float32)");
    REFUSED(PGPU_BAD_ARGUMENT, CALL(pgpu_argument_f64(1e300)), "1e+300, does not fit f32");
    OK(CALL(pgpu_argument_f64(1e30)));
    OK(CALL(pgpu_argument_f64(INFINITY)));
    REFUSED(PGPU_BAD_ARGUMENT, CALL(pgpu_argument_f64(-1e300)), "does not fit f32");
    REFUSED(PGPU_BAD_ARGUMENT, CALL(pgpu_argument_f64(1e-300)), "does not fit f32");
    LISTED("(float16)");
    REFUSED(PGPU_BAD_ARGUMENT, CALL(pgpu_argument_i32(65520)), "65520, does not fit f16");
}

ON(H100, strided_outputs_may_interleave_but_not_overlap)
{
    float x[9] = {0};
    OK(make(NULL, NULL));
    OK(CALL(every_other(pgpu_argument_out(x, PGPU_F32, 6)),
            every_other(pgpu_argument_out(x + 1, PGPU_F32, 6))));
    REFUSED(PGPU_BAD_ARGUMENT,
            CALL(every_other(pgpu_argument_out(x, PGPU_F32, 6)),
                 every_other(pgpu_argument_out(x + 2, PGPU_F32, 6))),
            "index 0 and index 1", "overlap");
}

ON(H100, a_constant_that_was_refused_can_be_set_right)
{
    const pgpu_compile_options compile =
        PGPU_COMPILE_OPTIONS(.source = {.path = "k.cu",
                                        .text = "__constant__ float w[2]; __global__ void k() {}"},
                             .kernels = kernels);
    const pgpu_array three = pgpu_array_1d(floats, PGPU_UNTYPED, 3 * sizeof(float));
    const pgpu_array two = pgpu_array_1d(floats, PGPU_UNTYPED, 2 * sizeof(float));
    OK(pgpu_dispatcher_create(device, &PGPU_DISPATCHER_OPTIONS(.compile = &compile), &dispatcher));
    OK(pgpu_dispatcher_set_constant(dispatcher, "w", &three, NULL));
    REFUSED(PGPU_BAD_ARGUMENT, CALL(F32), "12 bytes", "'w'");
    OK(pgpu_dispatcher_set_constant(dispatcher, "w", &two, NULL));
    OK(CALL(F32));
}
