/* Opening devices, and their lives among threads, forks and faults. */
#include <pthread.h>
#include <stdio.h>

#include "base/os.h"
#include "fixture.h"

static pgpu_status open_spec(const char *spec)
{
    pgpu_device_release(other_device);
    return pgpu_device_open(spec, &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)),
                            &other_device);
}

ON(H100, a_spec_has_any_letter_case_and_never_falls_back)
{
    OK(open_spec("CUDA:1"));
    assert_string_equal(pgpu_device_get_info(other_device)->spec, "cuda:1");
    REFUSED(PGPU_NO_DEVICE, open_spec("cuda:2"), "the last is cuda:1");
    REFUSED(PGPU_NO_DRIVER, open_spec("opencl"), "for cuda, not opencl");
    REFUSED(PGPU_BAD_ARGUMENT, open_spec("vulkan"), "'vulkan'", "cuda hip opencl");
    REFUSED(PGPU_BAD_ARGUMENT, open_spec("cuda:"), "needs a number");
    REFUSED(PGPU_BAD_ARGUMENT, open_spec("cuda:-1"), "needs a number");
    REFUSED(PGPU_UNSUPPORTED,
            pgpu_device_open("cuda", &PGPU_DEVICE_OPTIONS(.language = PGPU_LANGUAGE_OPENCL),
                             &other_device),
            "OpenCL source");
}

ON(H100, options_of_another_version_are_read_by_their_size)
{
    struct {
        pgpu_device_options known;
        uint64_t later;
    } newer = {{sizeof newer, .driver = pgpu_mock_driver(mock)}, 1};
    REFUSED(PGPU_UNSUPPORTED, pgpu_device_open("cuda", &newer.known, &other_device), "at byte 48");
    newer.known.struct_size = 0;
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_device_open("cuda", &newer.known, &other_device), "macro");
    newer.known.struct_size = sizeof newer;
    newer.later = 0;
    OK(pgpu_device_open("cuda", &newer.known, &other_device));
}

ON(ALL, a_backend_lists_its_devices_and_versions)
{
    pgpu_backend_info *backend;
    OK(pgpu_backend_query(pick("cuda", "hip", "opencl"), pgpu_mock_driver(mock), &backend));
    assert_true(backend->available && backend->device_count == 2);
    assert_string_equal(backend->version, pick("CUDA 13.0", "HIP 6.3", "OpenCL 1.2 mock"));
    if (profile == PGPU_MOCK_OPENCL_GPU)
        assert_contains(*backend->compiler ? backend->compiler_version : backend->compiler_reason,
                        "clang");
    else
        assert_string_equal(backend->compiler_version, pick("NVRTC 13.0", "hiprtc 9.0", ""));
    const pgpu_device_info *info = backend->devices[1];
    assert_string_equal(info->architecture,
                        pick("sm_90", "gfx90a:sramecc+:xnack-", "OpenCL C 1.2"));
    assert_int_equal(info->max_block[2], profile == PGPU_MOCK_MI250 ? 1024 : 64);
    assert_int_equal(info->max_texture[1][1], profile == PGPU_MOCK_H100 ? 65536 : 16384);
    pgpu_backend_info_release(backend);
}

ON(OPENCL, a_broken_platform_gives_a_shorter_list_and_a_reason)
{
    pgpu_backend_info *backend;
    REMAKE(.flags = PGPU_MOCK_BROKEN_PLATFORM);
    OK(pgpu_backend_query("opencl", pgpu_mock_driver(mock), &backend));
    assert_int_equal(backend->device_count, 1);
    assert_contains(backend->reason, "'Broken OpenCL' was left out");
    pgpu_backend_info_release(backend);
    OK(open_device());
}

ON(ALL, a_driver_that_finds_nothing_says_why)
{
    pgpu_backend_info *backend;
    pgpu_mock_fail(mock, &PGPU_MOCK_FAULT(.call = pick("cuInit", "hipInit", "clGetPlatformIDs"),
                                          .code = profile == PGPU_MOCK_OPENCL_GPU ? -1001 : 100,
                                          .for_good = 1));
    REFUSED(PGPU_NO_DEVICE, open_other_device(),
            pick("no GPU", OS_CHOOSE("/dev/kfd", "no AMD GPU"), "no platform"));
    OK(pgpu_backend_query(pick("cuda", "hip", "opencl"), pgpu_mock_driver(mock), &backend));
    assert_false(backend->available);
    assert_string_equal(backend->reason, pgpu_last_error()->message);
    pgpu_backend_info_release(backend);
}

ON(ALL, a_missing_required_symbol_is_named)
{
    const char *symbol = pick("cuMemAlloc", "hipMalloc", "clCreateBuffer");
    REMAKE(.flags = 0);
    pgpu_mock_remove_symbol(mock, symbol);
    REFUSED(PGPU_NO_DRIVER, open_device(), "lacks the symbol", symbol);
}

ON(MI250, rocm_7_is_taken_and_rocm_5_refused_by_name)
{
    REMAKE(.driver_version = 70051831);
    OK(open_device());
    REMAKE(.driver_version = 50221153);
    REFUSED(PGPU_NO_DRIVER, open_device(), "ROCm 5", "6 or 7");
}

ON(ALL, a_handle_of_another_device_is_refused)
{
    int32_t counter = 0;
    pgpu_buffer *own;
    const pgpu_array texels = pgpu_array_1d(&counter, PGPU_I32, 1);
    launch_counter(&counter, 1);
    OK(open_other_device());
    OK(pgpu_stream_create(other_device, &stream));
    OK(pgpu_buffer_create(other_device, 4, &buffer));
    OK(pgpu_texture_create(other_device, &texels, NULL, NULL, &texture));
    OK(pgpu_argument_list_get_buffer(list, 0, &own));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_upload(own, 0, "", 1, stream),
            "stream belongs to another");
    pgpu_buffer_release(own);
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_launch_run(launch, stream), "stream belongs to another");
    REFUSED(PGPU_BAD_ARGUMENT, READY(pgpu_argument_buffer(buffer, PGPU_I32)),
            "buffer belongs to another");
    REFUSED(PGPU_BAD_ARGUMENT, READY(pgpu_argument_texture(texture)), "texture belongs to another");
    OK(pgpu_ready_argument_list(other_device, NULL, 0, &list));
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {1}, .block = {1}), "list belongs to another");
}

ON(CUHIP, each_call_puts_back_what_was_current)
{
    OK(open_other_device());
    pgpu_mock_forget(mock);
    OK(pgpu_buffer_create(other_device, 4, &buffer));
    pgpu_assert_no_report(pgpu_mock_expect(
        mock, PGPU_MOCK_HOUSEKEEPING, "%s",
        pick("cuCtxGetCurrent()\ncuCtxPushCurrent(context2)\ncuMemAlloc(4) -> "
             "memory1\ncuCtxPopCurrent()",
             "hipGetDevice() -> 0\nhipSetDevice(1)\nhipMalloc(4) -> memory1\nhipSetDevice(0)",
             "")));
}

ON(ALL, releasing_with_work_in_flight_is_safe)
{
    int32_t counter = 0;
    launch_counter(&counter, 1);
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_launch_run(launch, stream));
    OK(pgpu_launch_run(launch, NULL));
    release_all();
    assert_true(totals->live_objects == 0 && totals->pending == 0);
}

static void *run_launch(void *unused)
{
    pgpu_stream *own;
    pgpu_status status = pgpu_stream_create(device, &own);
    for (int i = 0; i < 50 && status == PGPU_OK; i++) {
        const pgpu_argument step = pgpu_argument_i32(1);
        status = pgpu_launch_run(launch, own) || pgpu_event_record(event, own) ||
                         pgpu_argument_list_replace(list, 1, &step, own) ||
                         pgpu_event_wait(event, 60)
                     ? PGPU_DRIVER_ERROR
                     : PGPU_OK;
    }
    pgpu_stream_release(own);
    return status == PGPU_OK ? unused : &device;
}

static void *release_everything(void *unused)
{
    release_all();
    return unused;
}

ON(ALL, handles_are_made_on_one_thread_run_on_others_and_freed_on_another)
{
    int32_t counter = 0;
    pthread_t threads[4];
    void *failure;
    launch_counter(&counter, 1);
    OK(pgpu_event_create(device, &event));
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_launch, NULL), 0);
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_true(pthread_join(threads[i], &failure) == 0 && !failure);
    OK(pgpu_argument_list_download(list, NULL));
    assert_int_equal(counter, 200);
    assert_int_equal(pthread_create(threads, NULL, release_everything, NULL), 0);
    assert_int_equal(pthread_join(*threads, NULL), 0);
    assert_int_equal(totals->live_objects, 0);
}

static void *wait_for_a_minute(void *status)
{
    *(pgpu_status *)status = pgpu_device_wait(device, 60);
    return NULL;
}

/* The first wait only succeeds if the others come back while it lasts. */
ON(ALL, one_wait_does_not_hold_up_another)
{
    int32_t counter = 0;
    pthread_t thread;
    pgpu_status first;
    pgpu_stream *passing;
    launch_counter(&counter, 1);
    pgpu_mock_hang(mock, true);
    OK(pgpu_launch_run(launch, NULL));
    pgpu_mock_forget(mock);
    assert_int_equal(pthread_create(&thread, NULL, wait_for_a_minute, &first), 0);
    while (pgpu_mock_count(mock, pick("cuEventRecord", "hipEventRecord", "clEnqueueMarker*")) == 0)
        sched_yield();
    REFUSED(PGPU_TIMEOUT, pgpu_device_wait(device, 0.001), "did not end");
    OK(pgpu_stream_create(device, &passing));
    pgpu_stream_release(passing);
    pgpu_mock_hang(mock, false);
    assert_int_equal(pthread_join(thread, NULL), 0);
    OK(first);
}

ON(ALL, a_lost_device_keeps_its_first_cause_and_releases_quietly)
{
    int32_t counter = 0;
    char first[512];
    launch_counter(&counter, 1);
    pgpu_mock_crash_next_kernel(mock);
    OK(pgpu_launch_run(launch, NULL));
    REFUSED(PGPU_DEVICE_LOST, pgpu_argument_list_download(list, NULL),
            pick("ILLEGAL_ADDRESS", "IllegalAddress", "earlier work"));
    snprintf(first, sizeof first, "%s", pgpu_last_error()->message);
    const int32_t code = pgpu_last_error()->native_code;
    REFUSED(PGPU_DEVICE_LOST, pgpu_buffer_create(device, 4, &buffer), "lost earlier", first);
    release_all();
    assert_int_equal(pgpu_last_error()->native_code, code);
    assert_contains(pgpu_last_error()->message, "lost earlier");
}

ON(ALL, a_fault_shows_in_a_wait_with_a_deadline)
{
    int32_t counter = 0;
    launch_counter(&counter, 1);
    pgpu_mock_crash_next_kernel(mock);
    OK(pgpu_launch_run(launch, NULL));
    REFUSED(PGPU_DEVICE_LOST, pgpu_device_wait(device, 60), "failed");
}

ON(H100, null_is_refused_by_name_and_fine_to_release)
{
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_create(NULL, 1, &buffer),
            "pgpu_buffer_create: `device` is NULL");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_create(device, 1, NULL), "`buffer` is NULL");
    pgpu_artifact_release(NULL);
    pgpu_backend_info_release(NULL);
    assert_null(pgpu_device_get_info(NULL));
    assert_string_equal(pgpu_status_name(PGPU_RESOURCE_LIMIT), "resource limit");
    assert_string_equal(pgpu_version(), POLYGPU_VERSION);
    assert_contains(pgpu_system(), OS_CHOOSE("Linux", "Windows"));
    assert_string_equal(pgpu_backend_name(2), "opencl");
    assert_string_equal(pgpu_backend_name(4), "sim-hip");
    assert_null(pgpu_backend_name(5));
}

ON(MI250, on_hip_an_event_keeps_its_stream_and_a_failure_is_not_left_behind)
{
    OK(pgpu_event_create(device, &event));
    for (int round = 0; round < 3; round++) {
        OK(pgpu_stream_create(device, &stream));
        OK(pgpu_event_record(event, stream));
        pgpu_stream_release(stream);
        OK(pgpu_event_wait(event, PGPU_NO_TIMEOUT));
    }
    stream = NULL;
    assert_int_equal(pgpu_mock_count(mock, "hipStreamCreateWithFlags"), 1);

    pgpu_mock_fail(mock, &PGPU_MOCK_FAULT(.call = "hipMalloc"));
    assert_int_equal(pgpu_buffer_create(device, 4, &buffer), PGPU_OUT_OF_MEMORY);
    pgpu_assert_no_report(pgpu_mock_expect(mock, PGPU_MOCK_SUBSEQUENCE | PGPU_MOCK_HOUSEKEEPING,
                                           "hipMalloc(4) failed *\nhipGetLastError()*"));
}

ON(MI250, on_hip_a_poll_does_not_leave_not_ready_as_the_last_error)
{
    int32_t counter = 0;
    bool reached = true;
    launch_counter(&counter, 1);
    OK(pgpu_event_create(device, &event));
    pgpu_mock_hang(mock, true);
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_event_record(event, NULL));
    pgpu_mock_forget(mock);
    OK(pgpu_event_query(event, &reached));
    pgpu_mock_hang(mock, false);
    assert_false(reached);
    pgpu_assert_no_report(
        pgpu_mock_expect(mock, PGPU_MOCK_HOUSEKEEPING,
                         "hipGetDevice() -> 0\nhipEventQuery(*) failed *\nhipSetDevice(0)"));
}

ON(MI250, what_an_early_rocm_6_gets_wrong_is_not_asked_of_it)
{
    pgpu_array texels = pgpu_array_2d(NULL, PGPU_F32, 2, 2);
    REMAKE(.driver_version = 60032830);
    OK(open_device());
    assert_false(pgpu_device_get_info(device)->features & PGPU_FEATURE_GRAPHS);
    OK(pgpu_buffer_create(device, 32, &buffer));
    texels.buffer = buffer;
    OK(pgpu_texture_create(device, &texels, NULL, NULL, &texture));
    texels.offset = 16;
    REFUSED(PGPU_UNSUPPORTED, pgpu_texture_write(texture, &texels, NULL), "offset");
}
