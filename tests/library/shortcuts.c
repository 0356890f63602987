/* The calls and macros that shorten the main job. */
#include <stdio.h>

#include "fixture.h"

static pgpu_status compile_unnamed(const char *path, const char *text)
{
    const pgpu_header header = {"h.h", "PGPU_KERNEL void from_header(int n) {}"};
    const bool has_header = strstr(text, header.name);
    pgpu_program_release(program);
    return pgpu_compile(device,
                        &PGPU_COMPILE_OPTIONS(.source = {.path = path, .text = text},
                                              .headers = &header, .header_count = has_header),
                        &program);
}

static void assert_kernels(const char *const *names)
{
    size_t i = 0;
    for (; names[i]; i++)
        assert_string_equal(pgpu_program_kernel_name(program, i), names[i]);
    assert_null(pgpu_program_kernel_name(program, i));
}

ON(ALL, a_program_lists_its_kernels_when_none_is_named)
{
    OK(compile_unnamed("k.pgpu", "PGPU_KERNEL void first(int n) {}\n"
                                 "PGPU_KERNEL void\nsecond(int n)\n{\n}"));
    assert_kernels(PGPU_LIST("first", "second"));
    assert_null(pgpu_program_kernel_name(NULL, 0));
}

ON(CUHIP, the_search_for_kernels_follows_namespaces_and_headers)
{
    OK(compile_unnamed("k.pgpu", "#include \"h.h\"\n"
                                 "namespace a::b { namespace { __global__ void x() { {} } } }\n"
                                 "namespace alias = a;\n"
                                 "extern \"C\" __global__ void __launch_bounds__(64) y() {}\n"));
    assert_kernels(PGPU_LIST("a::b::x", "y", "from_header"));
}

ON(CUHIP, what_only_looks_like_a_kernel_is_not_one)
{
    OK(compile_unnamed("k.cu", "// __global__ void a() {} \\\n __global__ void b() {}\n"
                               "/* __global__ void c() {} */\n"
                               "#define D \\\r\n __global__ void d() {}\n"
                               "#define N \"/*\" /* not a\n template */\n"
                               "__global__ void j() {}\n"
                               "const char *text = \"\\\" __global__ void e() {}\";\n"
                               "template <class T> __global__ void f(T) {}\n"
                               "__global__ void g();\n"
                               "__global__ void k() {}\n"));
    assert_kernels(PGPU_LIST("j", "k"));
    REFUSED(PGPU_BAD_ARGUMENT, compile_unnamed("k.cu", "template <int> __global__ void f() {}"),
            "no kernel was found in k.cu", "template");
}

ON(ALL, one_call_makes_a_kernel_that_keeps_its_program)
{
    const pgpu_source two = {.path = "k.pgpu",
                             .text = "PGPU_KERNEL void a(int n) {} PGPU_KERNEL void b(int n) {}"};
    REFUSED(PGPU_BAD_ARGUMENT,
            pgpu_compile_kernel(device, &PGPU_COMPILE_OPTIONS(.source = two), &kernel), "'a', 'b'");
    assert_null(kernel);
    OK(pgpu_compile_kernel(device, &PGPU_COMPILE_OPTIONS(.source = two, .kernels = PGPU_LIST("b")),
                           &kernel));
    assert_string_equal(pgpu_program_kernel_name(pgpu_kernel_get_program(kernel), 0), "b");
    assert_null(pgpu_kernel_get_program(NULL));
}

static pgpu_status enqueue_step(void *step, pgpu_stream *on)
{
    return pgpu_kernel_enqueue(
        kernel,
        PGPU_ARGUMENTS(pgpu_argument_buffer(buffer, PGPU_I32), pgpu_argument_i32(*(int *)step)),
        &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1}), on);
}

static void make_counter(int32_t *counter)
{
    launch_counter(counter, 1);
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_buffer_create(device, sizeof *counter, &buffer));
    OK(pgpu_buffer_upload(buffer, 0, counter, sizeof *counter, stream));
    pgpu_mock_forget(mock);
}

ON(ALL, an_enqueue_does_not_block)
{
    int32_t counter = 1;
    make_counter(&counter);
    OK(enqueue_step(&(int){10}, stream));
    OK(enqueue_step(&(int){100}, stream));
    assert_int_equal(pgpu_mock_count(mock, pick("*Synchronize*", "*Synchronize*", "clFinish*")), 0);
    assert_int_equal(pgpu_mock_count(mock, pick("cuLaunchKernel*", "hipModuleLaunchKernel*",
                                                "clEnqueueNDRangeKernel*")),
                     2);
    OK(pgpu_buffer_download(buffer, 0, &counter, sizeof counter, stream));
    assert_int_equal(counter, 111);
}

ON(ALL, an_enqueue_can_be_recorded)
{
    int32_t counter = 1;
    make_counter(&counter);
    OK(pgpu_sequence_record(device, enqueue_step, &(int){10}, &sequence));
    OK(pgpu_sequence_run(sequence, stream));
    OK(pgpu_sequence_run(sequence, stream));
    OK(pgpu_buffer_download(buffer, 0, &counter, sizeof counter, stream));
    assert_int_equal(counter, 21);
}

ON(ALL, an_enqueue_refuses_a_host_array_and_checks_its_arguments)
{
    int32_t counter = 0;
    const pgpu_launch_options one = PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1});
    make_counter(&counter);
    REFUSED(PGPU_BAD_ARGUMENT,
            pgpu_kernel_enqueue(
                kernel,
                PGPU_ARGUMENTS(pgpu_argument_inout(&counter, PGPU_I32, 1), pgpu_argument_i32(1)),
                &one, stream),
            "index 0 is a host array");
    REFUSED(PGPU_BAD_ARGUMENT,
            pgpu_kernel_enqueue(kernel, PGPU_ARGUMENTS(pgpu_argument_null(), pgpu_argument_null()),
                                &one, stream),
            "index 1", "a null pointer");
    assert_null(pgpu_mock_get_launch(mock, 0));
}

ON(H100 | OPENCL, a_scoped_handle_is_released_with_its_scope)
{
    const char *const release = pick("cuStreamDestroy*", NULL, "clReleaseCommandQueue*");
    {
        PGPU_SCOPED(pgpu_stream, scoped);
        PGPU_SCOPED(pgpu_buffer, never_made);
        OK(pgpu_stream_create(device, &scoped));
        assert_int_equal(pgpu_mock_count(mock, release), 0);
    }
    assert_int_equal(pgpu_mock_count(mock, release), 1);
}

ON(H100, the_version_macros_agree_with_the_library)
{
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", PGPU_VERSION_MAJOR, PGPU_VERSION_MINOR,
             PGPU_VERSION_PATCH);
    assert_string_equal(pgpu_version(), version);
    assert_true(PGPU_VERSION_AT_LEAST(PGPU_VERSION_MAJOR, PGPU_VERSION_MINOR));
    assert_true(PGPU_VERSION_AT_LEAST(PGPU_VERSION_MAJOR - 1, 99));
    assert_false(PGPU_VERSION_AT_LEAST(PGPU_VERSION_MAJOR, PGPU_VERSION_MINOR + 1));
}
