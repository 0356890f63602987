/* SPIR-V on the OpenCL mock. tests/compilers/test_spirv.py has what real tools make. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "backend_opencl/opencl.h"
#include "fixture.h"
#include "spirv_files.h"

#define RUN(name, geometry, ...) \
    run(name, PGPU_LAUNCH_OPTIONS geometry, PGPU_ARGUMENTS(__VA_ARGS__))
#define ONE_THREAD (.grid = {1}, .block = {1})

#define WITH_ROOM (.grid = {1}, .block = {1}, .shared_bytes = 64)

static float floats[4];

static pgpu_status load(struct module module)
{
    pgpu_program_release(program);
    return pgpu_program_load(device, MODULE_BYTES(module), &program);
}

static void open_with_spirv(void)
{
    REMAKE(.driver_version = 210);
    OK(open_device());
}

static pgpu_status run(const char *name, pgpu_launch_options options,
                       const pgpu_argument *arguments, size_t count)
{
    pgpu_kernel_release(kernel);
    OK(pgpu_program_get_kernel(program, name, &kernel));
    return pgpu_kernel_run(kernel, arguments, count, &options);
}

ON(OPENCL, a_device_without_spirv_says_which_drivers_have_it)
{
    REFUSED(PGPU_UNSUPPORTED, load(make_plain_module(false)), "takes no SPIR-V", "rusticl");
    REFUSED(PGPU_UNSUPPORTED, compile_source("k.cu", "__global__ void k() {}"), "takes no SPIR-V");
    REFUSED(PGPU_UNSUPPORTED, pgpu_program_load(device, "code", 4, &program), "but SPIR-V");
}

ON(OPENCL, a_machine_without_llvm_says_what_to_install)
{
    open_with_spirv();
    setenv("POLYGPU_LLVM_SPIRV", scratch_file("tools/llvm-spirv-98", "", 0), 1);
    const pgpu_status status = compile_source("k.cu", "__global__ void k() {}");
    unsetenv("POLYGPU_LLVM_SPIRV");
    REFUSED(PGPU_NO_DRIVER, status, "without clang-98", "llvm-spirv-15");
}

ON(OPENCL, a_users_module_has_its_arguments_checked)
{
    const pgpu_argument y = pgpu_argument_out(floats, PGPU_F32, 4);
    const pgpu_argument n = pgpu_argument_i32(4);
    const pgpu_argument record = pgpu_argument_struct(floats, 12);
    open_with_spirv();
    OK(load(make_plain_module(true)));
    OK(RUN("k", WITH_ROOM, y, n, record));
    assert_int_equal(pgpu_mock_get_launch(mock, 0)->shared_bytes, 64);
    REFUSED(PGPU_BAD_ARGUMENT, RUN("k", WITH_ROOM, y, pgpu_argument_f32(4), record), "index 1",
            "`n`");
    REFUSED(PGPU_BAD_ARGUMENT,
            RUN("k", WITH_ROOM, pgpu_argument_in(floats, PGPU_I32, 4), n, record), "index 0",
            "f32 pointer");
    REFUSED(PGPU_BAD_ARGUMENT, RUN("k", WITH_ROOM, y, n, pgpu_argument_struct(floats, 8)),
            "index 2", "struct of 12");
    REFUSED(PGPU_UNSUPPORTED, pgpu_program_read_variable(program, "table", floats, 4, NULL),
            "have a kernel write 'table'");
}

ON(OPENCL, a_users_module_has_named_constants_textures_and_its_required_block)
{
    const pgpu_array texels = pgpu_array_2d(floats, PGPU_F32, 2, 2);
    open_with_spirv();
    OK(load(make_plain_module(false)));
    OK(pgpu_copy_constant_memory(program, "table", floats, sizeof floats, NULL));
    OK(pgpu_copy_texture_memory(program, "t", &texels, NULL, NULL));
    OK(run("fixed", PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {8, 2}), NULL, 0));
    REFUSED(PGPU_RESOURCE_LIMIT, run("fixed", PGPU_LAUNCH_OPTIONS ONE_THREAD, NULL, 0),
            "requires 8");
}

ON(OPENCL, a_module_that_is_damaged_or_for_another_use_is_refused_with_the_cause)
{
    const struct {
        size_t index;
        uint32_t word;
        pgpu_status status;
        const char *cause;
    } edits[] = {{1, 0x10600, PGPU_DRIVER_ERROR, "version 1.6"},
                 {3, 2, PGPU_FILE_ERROR, "past the module's bound"},
                 {3, (1 << 22) + 1, PGPU_FILE_ERROR, "limit of 4194304"},
                 {5, 17, PGPU_FILE_ERROR, "goes past its end"},
                 {8, 0, PGPU_UNSUPPORTED, "Vulkan"},
                 {11, 5, PGPU_UNSUPPORTED, "shader"},
                 {13, 0x41414141, PGPU_FILE_ERROR, "name has no end"}};
    enum {
        HEAD_WORDS = 10
    }; /* these make a whole module, with no kernel */
    open_with_spirv();
    for (size_t i = 0; i < COUNT(edits); i++) {
        struct module module = make_plain_module(false);
        module.words[edits[i].index] = edits[i].word;
        REFUSED(edits[i].status, load(module), edits[i].cause);
    }
    for (struct module module = make_plain_module(false); --module.count > 0;)
        assert_int_equal(load(module),
                         module.count == HEAD_WORDS ? PGPU_NOT_FOUND : PGPU_FILE_ERROR);
}

static void scale_gains(const pgpu_mock_launch *run, void *user)
{
    float *gains = pgpu_mock_variable(user, "filter::gains");
    for (int i = 0; i < *(int *)run->arguments[1]; i++)
        ((float *)run->arguments[0])[i] = gains[i] *= 2;
}

static void load_cuda(void)
{
    open_with_spirv();
    pgpu_mock_define_kernel(mock,
                            &PGPU_MOCK_KERNEL(.name = "k", .body = scale_gains, .user = mock));
    OK(load(make_cuda_module()));
}

ON(OPENCL, a_cuda_kernel_has_its_own_name_types_and_variables)
{
    const pgpu_argument y = pgpu_argument_out(floats, PGPU_F32, 4);
    float gains[4];
    load_cuda();
    assert_null(pgpu_program_kernel_name(program, 1));
    OK(pgpu_copy_constant_memory(program, "filter::gains", (float[]){1, 2, 3}, 12, NULL));
    OK(RUN("k", ONE_THREAD, y, pgpu_argument_i32(2)));
    OK(pgpu_program_read_variable(program, "filter::gains", gains, sizeof gains, NULL));
    assert_memory_equal(floats, ((float[]){2, 4, 0, 0}), sizeof floats);
    assert_memory_equal(gains, ((float[]){2, 4, 3, 0}), sizeof gains);
    REFUSED(PGPU_BAD_ARGUMENT,
            RUN("k", ONE_THREAD, pgpu_argument_in(floats, PGPU_I32, 4), pgpu_argument_i32(0)),
            "f32 pointer");
    REFUSED(PGPU_BAD_ARGUMENT,
            pgpu_copy_constant_memory(program, "filter::gains", (float[5]){0}, 20, NULL),
            "holds 16");
    REFUSED(PGPU_NOT_FOUND, pgpu_program_read_variable(program, "gains", gains, 4, NULL),
            "'gains'");
}

ON(OPENCL, a_cuda_kernel_takes_a_view_at_any_element)
{
    PGPU_SCOPED(pgpu_buffer, view);
    load_cuda();
    OK(pgpu_copy_constant_memory(program, "filter::gains", &(float){4}, 4, NULL));
    OK(pgpu_buffer_create(device, sizeof floats, &buffer));
    OK(pgpu_buffer_fill(buffer, 0, sizeof floats, &(float){1}, 4, NULL));
    OK(pgpu_buffer_view(buffer, 4, 8, &view));
    OK(RUN("k", ONE_THREAD, pgpu_argument_buffer(view, PGPU_F32), pgpu_argument_i32(1)));
    OK(pgpu_buffer_download(buffer, 0, floats, sizeof floats, NULL));
    assert_memory_equal(floats, ((float[]){1, 8, 1, 1}), sizeof floats);
}

ON(OPENCL, a_cuda_kernels_bound_and_its_warps_memory_are_limits)
{
    const pgpu_argument none[] = {pgpu_argument_null(), pgpu_argument_i32(0)};
    load_cuda();
    const uint64_t room = (uint64_t)pgpu_device_get_info(device)->max_shared_bytes - 1664;
    OK(RUN("k", (.grid = {1}, .block = {64}, .shared_bytes = room), none[0], none[1]));
    REFUSED(PGPU_RESOURCE_LIMIT,
            RUN("k", (.grid = {1}, .block = {64}, .shared_bytes = room + 1), none[0], none[1]),
            "1664 bytes that its warps need");
    REFUSED(PGPU_RESOURCE_LIMIT, RUN("k", (.grid = {1}, .block = {65}), none[0], none[1]),
            "limit of 64");
}

/* Readies a launch, and writes what its next run is taken to have reported. */
static void ready_reporter(struct pgpu_spirv_reports head, const char *records)
{
    PGPU_SCOPED(pgpu_buffer, ring);
    load_cuda();
    OK(RUN("k", ONE_THREAD, pgpu_argument_null(), pgpu_argument_i32(0)));
    OK(READY(pgpu_argument_null(), pgpu_argument_i32(0)));
    OK(LAUNCH(.grid = {1}, .block = {1}));
    OK(pgpu_buffer_adopt(device, state_of(device)->reports.rings->buffer, PGPU_REST, &ring));
    OK(pgpu_buffer_upload(ring, 0, &head, sizeof head, NULL));
    for (unsigned at = head.taken; records && at != head.written; at++)
        OK(pgpu_buffer_upload(ring, sizeof head + at % PGPU_SPIRV_RING_BYTES, records++, 1, NULL));
    pgpu_mock_forget(mock);
}

static pgpu_status wait_for_the_device(void)
{
    return pgpu_device_wait(device, PGPU_NO_TIMEOUT);
}

static pgpu_status close_the_device(void)
{
    release_all();
    return PGPU_OK;
}

static pgpu_status listen_to(pgpu_status (*step)(void), char printed[256])
{
    FILE *file = tmpfile();
    const int own = dup(STDOUT_FILENO);
    assert_true(file && own >= 0 && fflush(stdout) == 0 && dup2(fileno(file), STDOUT_FILENO) >= 0);
    const pgpu_status status = step();
    dup2(own, STDOUT_FILENO);
    close(own);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    printed[fread(printed, 1, 255, file)] = '\0';
    fclose(file);
    return status;
}

ON(OPENCL, what_a_kernel_prints_comes_out_once_at_a_wait)
{
    static const char record[] = "%5s|%hhd|%.1f|%llx|%n%%\n\0\4"
                                 "\3ab\0"
                                 "\0\xFF\1\0\0\0\0\0\0"
                                 "\1\0\0\xC0\x3F\0\0\0\0"
                                 "\0\1\0\0\0\2\0\0";
    const unsigned start = UINT32_MAX - 9;
    const unsigned end = start + (unsigned)sizeof record;
    char printed[256];
    ready_reporter((struct pgpu_spirv_reports){start, end, end, .lost = 3}, record);
    OK(pgpu_launch_run(launch, NULL));
    OK(listen_to(wait_for_the_device, printed));
    assert_string_equal(printed,
                        "   ab|-1|1.5|200000001|%n%\n"
                        "[3 calls of printf are lost, since more than 16 MiB were waiting]\n");
    OK(listen_to(wait_for_the_device, printed));
    assert_string_equal(printed, "");
}

ON(OPENCL, two_streams_share_a_ring_only_one_after_the_other)
{
    ready_reporter((struct pgpu_spirv_reports){0}, NULL);
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_launch_run(launch, stream));
    OK(pgpu_device_wait(device, PGPU_NO_TIMEOUT));
    assert_int_equal(pgpu_mock_count(mock, "clCreateBuffer"), 1);
    pgpu_stream_release(stream);
    OK(pgpu_stream_create(device, &stream));
    pgpu_mock_forget(mock);
    OK(pgpu_launch_run(launch, stream));
    OK(pgpu_device_wait(device, PGPU_NO_TIMEOUT));
    assert_int_equal(pgpu_mock_count(mock, "clCreateBuffer"), 0);
}

static const struct pgpu_spirv_reports trap = {
    .has_fault = 2, .block = {1, 2, 3}, .thread = {4}, .fault = "a trap"};

ON(OPENCL, a_kernels_fault_loses_the_device_though_its_program_is_gone)
{
    ready_reporter(trap, NULL);
    OK(pgpu_launch_run(launch, NULL));
    pgpu_launch_release(launch);
    pgpu_kernel_release(kernel);
    pgpu_program_release(program);
    launch = NULL, kernel = NULL, program = NULL;
    REFUSED(PGPU_DEVICE_LOST, pgpu_device_wait(device, PGPU_NO_TIMEOUT),
            "block (1, 2, 3), thread (4, 0, 0), at a trap");
}

ON(OPENCL, an_event_gives_a_kernels_fault_though_more_kernels_follow)
{

    static const char record[] = "why\n\0";
    struct pgpu_spirv_reports head = trap;
    char printed[256];
    head.reserved = head.written = sizeof record;
    ready_reporter(head, record);
    OK(pgpu_event_create(device, &event));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_event_record(event, NULL));
    OK(pgpu_launch_run(launch, NULL));
    REFUSED(PGPU_DEVICE_LOST, pgpu_event_wait(event, PGPU_NO_TIMEOUT), "a trap");
    OK(listen_to(close_the_device, printed));
    assert_string_equal(printed, "why\n");
}

ON(OPENCL, a_benchmark_ends_at_a_kernels_fault)
{
    ready_reporter(trap, NULL);
    REFUSED(PGPU_DEVICE_LOST, pgpu_benchmark(launch, NULL, &timing), "a trap");
    assert_in_range(pgpu_mock_count(mock, "clEnqueueNDRangeKernel"), 1, 2);
}

ON(OPENCL, reports_that_a_kernel_has_written_over_are_not_read)
{
    ready_reporter((struct pgpu_spirv_reports){.reserved = 1 << 30, .written = 1 << 30}, NULL);
    OK(pgpu_launch_run(launch, NULL));
    REFUSED(PGPU_DEVICE_LOST, pgpu_device_wait(device, PGPU_NO_TIMEOUT), "outside its memory");
}

ON(OPENCL, a_build_that_fails_names_what_the_device_lacks)
{
    struct module module = make_plain_module(false);
    open_with_spirv();
    module.words[6] = 12; /* its capability becomes Int64Atomics */
    pgpu_mock_fail(mock,
                   &PGPU_MOCK_FAULT(.call = "clBuildProgram", .code = CL_BUILD_PROGRAM_FAILURE));
    REFUSED(PGPU_UNSUPPORTED, load(module), "has no atomics of 64 bits");
}
