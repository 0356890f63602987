/* The kinds of launch, memory and stream that only some devices have. */
#include "fixture.h"

static void compile_with(pgpu_mock_kernel definition, const char *text)
{
    definition.name = "k";
    definition.parameters = "int n";
    pgpu_mock_define_kernel(mock, &definition);
    OK(compile_source("k.pgpu", text));
    OK(READY(pgpu_argument_i32(1)));
    pgpu_mock_forget(mock);
}
#define COMPILE_WITH(...) \
    compile_with(PGPU_MOCK_KERNEL(__VA_ARGS__), "PGPU_KERNEL void k(int n) {}")
#define COOPERATIVE .flags = PGPU_LAUNCH_COOPERATIVE

static int64_t resident(pgpu_launch_options options)
{
    int64_t blocks;
    OK(pgpu_kernel_resident_blocks(kernel, &options, &blocks));
    return blocks;
}
#define RESIDENT(...) resident(PGPU_LAUNCH_OPTIONS(__VA_ARGS__))

static pgpu_status run_launch(void *user, pgpu_stream *on)
{
    return pgpu_launch_run(user, on);
}

ON(CUHIP, a_cooperative_grid_must_be_resident)
{
    const uint64_t units = (uint64_t)pgpu_device_get_info(device)->compute_units;
    COMPILE_WITH(.registers = 0);
    assert_int_equal(RESIDENT(.block = {256}), 8 * units);
    assert_int_equal(RESIDENT(.block = {256}, .shared_bytes = 60 << 10),
                     (profile == PGPU_MOCK_H100 ? 3 : 1) * units);
    REFUSED(PGPU_RESOURCE_LIMIT, LAUNCH(.grid = {units + 1, 2}, .block = {1024}, COOPERATIVE),
            pick("266 blocks is over the 264", "210 blocks is over the 208", ""));
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {1}, .block = {1}, .flags = 2), "unknown flags");
    OK(LAUNCH(.grid = {units, 2}, .block = {1024}, COOPERATIVE));
    pgpu_mock_forget(mock);
    OK(pgpu_launch_run(launch, NULL));
    pgpu_assert_calls(mock, "%s(*)",
                      pick("cuLaunchCooperativeKernel", "hipModuleLaunchCooperativeKernel", ""));
    assert_true(pgpu_mock_get_launch(mock, 0)->is_cooperative);

    OK(pgpu_sequence_record(device, run_launch, launch, &sequence));
    pgpu_mock_forget(mock);
    OK(pgpu_sequence_run(sequence, NULL));
    pgpu_assert_calls(mock, "%s(*)", pick("cuGraphLaunch", "hipModuleLaunchCooperativeKernel", ""));
    assert_true(pgpu_mock_get_launch(mock, totals->launches - 1)->is_cooperative);
}

ON(OLD_CUDA | OPENCL, a_kind_of_launch_that_the_device_lacks_is_named)
{
    COMPILE_WITH(.registers = 0);
    REFUSED(PGPU_UNSUPPORTED, LAUNCH(.grid = {1}, .block = {1}, COOPERATIVE),
            "no cooperative launches");
    REFUSED(PGPU_UNSUPPORTED, LAUNCH(.grid = {1, 2}, .block = {1}, .cluster = {1, 2}),
            "no clusters");
    OK(LAUNCH(.grid = {1}, .block = {1}, .cluster = {1, 1, 1}));
    OK(pgpu_launch_run(launch, NULL));
    assert_int_equal(RESIDENT(.block = {1024}),
                     profile == PGPU_MOCK_OPENCL_GPU ? PGPU_UNKNOWN : 32);
}

ON(H100, a_cluster_reaches_the_driver_and_must_divide_the_grid)
{
    COMPILE_WITH(.registers = 0);
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {4, 5}, .block = {1}, .cluster = {2, 3}),
            "y extent of 5", "cluster's 3");
    REFUSED(PGPU_RESOURCE_LIMIT, LAUNCH(.grid = {32}, .block = {1}, .cluster = {32}),
            "cluster of 32");
    REFUSED(PGPU_RESOURCE_LIMIT, LAUNCH(.grid = {1}, .block = {1}, .cluster = {UINT64_MAX}),
            "over 255");
    assert_int_equal(RESIDENT(.block = {1024}, .cluster = {16}), 256);
    REFUSED(PGPU_RESOURCE_LIMIT,
            LAUNCH(.grid = {272}, .block = {1024}, .cluster = {16}, COOPERATIVE), "over the 256");
    OK(LAUNCH(.grid = {8, 4}, .block = {32}, .cluster = {4, 4}, COOPERATIVE));
    pgpu_mock_forget(mock);
    OK(pgpu_launch_run(launch, NULL));
    pgpu_assert_calls(
        mock, "cuLaunchKernelEx(grid=8x4x1, block=32x1x1, *, cluster=4x4x1, cooperative, *)");
    OK(pgpu_sequence_record(device, run_launch, launch, &sequence));
    OK(pgpu_sequence_run(sequence, NULL));
    const pgpu_mock_launch *seen = pgpu_mock_get_launch(mock, totals->launches - 1);
    assert_memory_equal(seen->cluster, ((uint64_t[]){4, 4, 1}), sizeof seen->cluster);
}

ON(H100, the_cluster_in_the_source_is_checked_too)
{
    compile_with(PGPU_MOCK_KERNEL(.cluster = {2, 3, 1}),
                 "PGPU_KERNEL void __cluster_dims__(2, 3) k(int n) {}");
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {2}, .block = {1}), "y extent of 1", "cluster's 3");
    REFUSED(PGPU_RESOURCE_LIMIT, LAUNCH(.grid = {6, 6}, .block = {1}, .cluster = {3, 2}), "is 3",
            "requires 2");
    OK(LAUNCH(.size = {0}, .block = {1}));
    OK(LAUNCH(.grid = {2, 6}, .block = {1}));
    OK(pgpu_launch_run(launch, NULL));
    assert_int_equal(pgpu_mock_get_launch(mock, 0)->cluster[1], 3);
}

ON(ALL, the_suggested_block_is_the_largest_with_the_best_occupancy)
{
    uint64_t threads;
    COMPILE_WITH(.max_threads = 900);
    OK(pgpu_kernel_suggest_block(kernel, 0, &threads));
    assert_int_equal(threads, profile == PGPU_MOCK_OPENCL_GPU ? 256 : 512);
    REFUSED(PGPU_RESOURCE_LIMIT, pgpu_kernel_suggest_block(kernel, 1 << 20, &threads),
            "shared memory");
    if (profile == PGPU_MOCK_MI250) {
        OK(pgpu_kernel_suggest_block(kernel, 40 << 10, &threads));
        assert_int_equal(threads, 896);
    }
}

ON(OPENCL, the_suggested_block_is_the_one_that_is_required)
{
    uint64_t threads;
    OK(compile_source("k.cl",
                      "kernel __attribute__((reqd_work_group_size(4, 3, 2))) void k(int n) {}"));
    OK(pgpu_kernel_suggest_block(kernel, 0, &threads));
    assert_int_equal(threads, 24);
}

static void write_total(const pgpu_mock_launch *run, void *user)
{
    (void)user;
    memcpy(pgpu_mock_variable(mock, "total"), run->arguments[0], sizeof(int));
}

ON(CUHIP, a_variable_is_read_after_a_run_on_another_stream)
{
    int total = 0;
    pgpu_mock_define_variable(mock, "total", 4);
    compile_with(PGPU_MOCK_KERNEL(.body = write_total),
                 "__device__ int total; PGPU_KERNEL void k(int n) {}");
    OK(pgpu_stream_create(device, &stream));
    OK(LAUNCH(.grid = {1}, .block = {1}));
    OK(pgpu_launch_run(launch, stream));
    OK(pgpu_program_read_variable(program, "total", &total, 4, NULL));
    assert_int_equal(total, 1);
    OK(pgpu_program_read_variable(program, "total", NULL, 0, NULL));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_program_read_variable(program, "total", &total, 5, NULL),
            "holds 4");
}

static void reopen_with_a_pool(void)
{
    REMAKE(.memory_bytes = 8000);
    OK(pgpu_device_open(
        "auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock), .flags = PGPU_DEVICE_POOL),
        &device));
}

ON(CUHIP, free_bytes_count_the_pool)
{
    int64_t bytes;
    reopen_with_a_pool();
    OK(pgpu_buffer_create(device, 100, &buffer));
    OK(pgpu_device_free_bytes(device, &bytes));
    assert_int_equal(bytes, 7900);
    pgpu_buffer_release(buffer);
    buffer = NULL;
    OK(pgpu_device_free_bytes(device, &bytes));
    assert_int_equal(bytes, 8000);
    assert_int_equal(totals->live_bytes, 100);
}

ON(CUHIP, managed_memory_is_never_taken_from_the_pool_or_given_to_it)
{
    void *data;
    reopen_with_a_pool();
    OK(pgpu_buffer_create(device, 8, &buffer));
    for (int i = 0; i < 3; i++) {
        pgpu_buffer_release(buffer);
        assert_int_equal(totals->live_bytes, 8);
        OK(pgpu_buffer_create_managed(device, 8, &buffer, &data));
        memcpy(data, "abcdefg", 8);
        OK(pgpu_buffer_upload(buffer, 4, data, 2, NULL));
        assert_string_equal(data, "abcdabg");
    }
}

ON(OLD_CUDA, gpus_with_no_nvlink_are_given_no_peer_access)
{
    PGPU_SCOPED(pgpu_buffer, far);
    REMAKE(.device_count = 2);
    OK(open_device());
    OK(open_other_device());
    OK(pgpu_buffer_create(device, 8, &buffer));
    OK(pgpu_buffer_create(other_device, 8, &far));
    OK(pgpu_buffer_copy(buffer, 0, far, 0, 8, NULL));
    assert_int_equal(pgpu_mock_count(mock, "cuCtxEnablePeerAccess"), 0);
    assert_int_equal(pgpu_mock_count(mock, "cuMemcpyDtoDAsync"), 1);
}

ON(CUHIP, a_copy_between_two_devices_of_one_driver_stays_off_the_host)
{
    pgpu_buffer *far;
    char text[8] = "";
    REMAKE(.device_count = 2);
    OK(open_device());
    OK(open_other_device());
    OK(pgpu_buffer_create(device, 8, &buffer));
    OK(pgpu_buffer_create(other_device, 8, &far));
    OK(pgpu_buffer_fill(far, 0, 8, "ab", 2, NULL));
    pgpu_mock_forget(mock);
    OK(pgpu_buffer_copy(buffer, 0, far, 1, 3, NULL));
    pgpu_assert_calls(
        mock, "%s",
        pick("cuDeviceGetP2PAttribute(*\ncuCtxEnablePeerAccess(*)\ncuStreamSynchronize(*)"
             "\ncuMemcpyDtoDAsync(*)"
             "\ncuStreamSynchronize(*)",
             "hipStreamSynchronize(*)\nhipMemcpyDtoDAsync(*)\nhipStreamSynchronize(*)", ""));
    OK(pgpu_buffer_copy(buffer, 3, far, 0, 2, NULL));
    pgpu_assert_calls(mock, "*Synchronize(*)\n*DtoDAsync(*)\n*Synchronize(*)");
    OK(pgpu_buffer_copy_2d(&(pgpu_rows){.buffer = buffer, .offset = 5},
                           &(pgpu_rows){.buffer = far, .pitch = 2}, 1, 2, NULL));
    assert_int_equal(totals->bytes_downloaded, profile == PGPU_MOCK_H100 ? 0 : 2);
    pgpu_buffer_release(far);
    OK(pgpu_buffer_download(buffer, 0, text, 7, NULL));
    assert_string_equal(text, "bababaa");
}

ON(OPENCL, a_copy_between_two_handles_of_one_context_stays_off_the_host)
{
    void *context;
    pgpu_buffer *far;
    char text[5] = "";
    OK(pgpu_device_get_native(device, &context, NULL));
    OK(pgpu_device_adopt("opencl", context, NULL,
                         &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)), &other_device));
    OK(pgpu_buffer_create(device, 4, &buffer));
    OK(pgpu_buffer_create(other_device, 8, &far));
    OK(pgpu_buffer_fill(far, 0, 8, "ab", 2, NULL));
    OK(pgpu_buffer_copy(buffer, 0, far, 1, 4, NULL));
    assert_int_equal(totals->bytes_downloaded, 0);
    pgpu_buffer_release(far);
    OK(pgpu_buffer_download(buffer, 0, text, 4, NULL));
    assert_string_equal(text, "baba");
}

ON(CUHIP, a_higher_priority_is_a_lower_number_to_the_driver)
{
    pgpu_mock_forget(mock);
    for (int priority = 2; priority > -2; priority -= 3) {
        pgpu_stream_release(stream);
        pgpu_mock_forget(mock);
        OK(pgpu_stream_create_with_priority(device, priority, &stream));
        pgpu_assert_calls(mock, "*StreamCreateWithPriority(1, %d) -> *", -priority);
    }
}

static void count_call(void *user)
{
    ++*(int *)user;
}

static pgpu_status record_a_call(void *user, pgpu_stream *on)
{
    return pgpu_stream_call(on, count_call, user);
}

ON(ALL, a_callback_comes_after_the_work_and_never_after_a_fault)
{
    int32_t counter = 0;
    int calls = 0;
    launch_counter(&counter, 1);
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_sequence_record(device, record_a_call, &calls, &sequence),
            "can only record");
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_stream_call(pgpu_device_default_stream(device), count_call, &calls));
    assert_int_equal(calls, profile == PGPU_MOCK_OPENCL_GPU);
    OK(pgpu_device_wait(device, PGPU_NO_TIMEOUT));
    pgpu_mock_crash_next_kernel(mock);
    OK(pgpu_launch_run(launch, NULL));
    const pgpu_status status =
        pgpu_stream_call(pgpu_device_default_stream(device), count_call, &calls);
    assert_int_equal(status ? status : pgpu_device_wait(device, PGPU_NO_TIMEOUT), PGPU_DEVICE_LOST);
    assert_int_equal(calls, 1);
}

ON(ALL | MI300, native_handles_are_given_where_there_are_any)
{
    void *handles[5];
    const pgpu_array texels = pgpu_array_1d((float[2]){0}, PGPU_F32, 2);
    COMPILE_WITH(.registers = 0);
    OK(pgpu_program_get_native(program, &handles[0]));
    OK(pgpu_kernel_get_native(kernel, &handles[1]));
    OK(pgpu_kernel_get_native(kernel, &handles[2]));
    assert_true(handles[0] && handles[1] && handles[0] != handles[1] && handles[1] == handles[2]);
    OK(pgpu_texture_create(device, &texels, NULL, NULL, &texture));
    const pgpu_status status = pgpu_texture_get_native(texture, &handles[3], &handles[4], NULL);
    if (profile == PGPU_MOCK_MI300)
        REFUSED(PGPU_UNSUPPORTED, status, "texture units");
    else
        assert_true(status == PGPU_OK && handles[3] && handles[4] && handles[3] != handles[4]);
}

ON(ALL, a_code_that_polygpu_does_not_act_on_has_its_name)
{
    const int code = profile == PGPU_MOCK_OPENCL_GPU ? -72 : 901;
    pgpu_mock_fail(mock, &PGPU_MOCK_FAULT(.code = code));
    REFUSED(PGPU_DRIVER_ERROR, pgpu_stream_create(device, &stream),
            pick("CUDA_ERROR_STREAM_CAPTURE_INVALIDATED", "hipErrorStreamCaptureInvalidated",
                 "CL_MAX_SIZE_RESTRICTION_EXCEEDED"));
}
