/* What the host sees of a simulator. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "simulator.h"

#define THREADS(count) PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {count})

static int32_t out[128];

static pgpu_status compile(const char *text)
{
    pgpu_program_release(program);
    return pgpu_compile(
        device,
        &PGPU_COMPILE_OPTIONS(.source = {.path = "k.cu", .text = text}, .kernels = PGPU_LIST("k")),
        &program);
}

static pgpu_status run_k(pgpu_launch_options options)
{
    return run("k", (pgpu_argument[]){pgpu_argument_out(out, PGPU_I32, COUNT(out))}, 1, options);
}

static pgpu_launch *make_launch(pgpu_argument argument, pgpu_launch_options options)
{
    pgpu_kernel *kernel;
    pgpu_argument_list *list;
    pgpu_launch *launch;
    OK(pgpu_program_get_kernel(program, "k", &kernel));
    OK(pgpu_ready_argument_list(device, &argument, 1, &list));
    OK(pgpu_launch_create(kernel, list, &options, &launch));
    pgpu_argument_list_release(list);
    pgpu_kernel_release(kernel);
    return launch;
}

TEST(a_fault_names_its_block_and_thread_and_shows_at_the_next_wait)
{
    pgpu_buffer *buffer;
    OK(compile("__global__ void k(int *out) {\n"
               "  if (blockIdx.y == 2 && threadIdx.x == 3 && threadIdx.z == 1)\n"
               "    out[128] = 1; }"));
    pgpu_launch *launch = make_launch(pgpu_argument_out(out, PGPU_I32, COUNT(out)),
                                      PGPU_LAUNCH_OPTIONS(.grid = {1, 4}, .block = {4, 1, 2}));
    OK(pgpu_launch_run(launch, NULL));
    const char *report =
        "kernel 'k', block (0, 2, 0), thread (3, 0, 1), at k.cu:3: an access outside";
    REFUSED(PGPU_DEVICE_LOST, pgpu_device_wait(device, PGPU_NO_TIMEOUT), report);
    assert_int_equal(pgpu_last_error()->native_code, 700);
    REFUSED(PGPU_DEVICE_LOST, pgpu_buffer_create(device, 4, &buffer), "lost earlier", report);
    pgpu_launch_release(launch);
}

#define ENDLESS "__global__ void k(int *out) {\n  while (threadIdx.x == 5) {}\n}"

TEST(a_kernel_past_its_deadline_is_stopped)
{
    OK(compile(ENDLESS));
    pgpu_launch *launch = make_launch(pgpu_argument_out(out, PGPU_I32, 1), THREADS(8));
    OK(pgpu_launch_run(launch, NULL));
    REFUSED(PGPU_TIMEOUT, pgpu_device_wait(device, 0.2), "kernel 'k'",
            "thread (5, 0, 0), at k.cu:2", "was stopped after 0.2 s");
    REFUSED(PGPU_DEVICE_LOST, pgpu_device_wait(device, PGPU_NO_TIMEOUT), "its deadline");
    pgpu_launch_release(launch);
}

TEST(a_setting_gives_every_kernel_a_deadline)
{
    close_device(NULL);
    setenv("POLYGPU_SIM_DEADLINE", "soon", 1);
    REFUSED(PGPU_NO_DRIVER, pgpu_device_open(spec, NULL, &device), "DEADLINE=soon");
    setenv("POLYGPU_SIM_DEADLINE", "0.2", 1);
    OK(pgpu_device_open(spec, NULL, &device));
    unsetenv("POLYGPU_SIM_DEADLINE");
    OK(compile("__global__ void k(volatile int *out) {\n while (!*out) __syncthreads(); }"));
    REFUSED(PGPU_DEVICE_LOST, run_k(THREADS(128)), "k.cu:2: it was still running at its deadline");
}

TEST(one_lost_simulator_leaves_another_alone)
{
    pgpu_device *other;
    pgpu_buffer *buffer;
    OK(pgpu_device_open(spec, NULL, &other));
    OK(compile("__global__ void k(int *out) { out[-1] = 0; }"));
    REFUSED(PGPU_DEVICE_LOST, run_k(THREADS(1)), "offset -4");
    OK(pgpu_buffer_create(other, 4, &buffer));
    pgpu_buffer_release(buffer);
    pgpu_device_release(other);
}

TEST(fresh_memory_is_poisoned)
{
    pgpu_buffer *buffer;
    close_device(NULL);
    setenv("POLYGPU_SIM_CHECKS", "all,-unset", 1);
    OK(pgpu_device_open(spec, NULL, &device));
    unsetenv("POLYGPU_SIM_CHECKS");
    OK(compile("__global__ void k(int *out) {\n"
               "  __shared__ volatile int fixed[2]; extern __shared__ int dynamic[];\n"
               "  volatile int local[2]; int *own = out + 4 * blockIdx.x;\n"
               "  own[0] = fixed[1]; own[1] = dynamic[0]; own[2] = local[blockIdx.x];\n"
               "  fixed[1] = dynamic[0] = local[0] = local[1] = 0; }"));
    OK(pgpu_buffer_create(device, 32, &buffer));
    pgpu_launch *launch =
        make_launch(pgpu_argument_buffer(buffer, PGPU_I32),
                    PGPU_LAUNCH_OPTIONS(.grid = {2}, .block = {1}, .shared_bytes = 4));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_buffer_download(buffer, 0, out, 32, NULL));
    for (size_t i = 0; i < 8; i++)
        assert_int_equal((uint32_t)out[i], i % 4 == 2 ? 0xFEFEFEFE : 0xCDCDCDCD);
    pgpu_launch_release(launch);
    pgpu_buffer_release(buffer);
}

TEST(a_kernel_that_runs_twice_prints_and_writes_once)
{
    char printed[64] = "";
    OK(compile("__device__ int runs;\n"
               "__global__ void k(int *out) { volatile int local[2] = {7, 8};\n"
               "  *out += ++runs; printf(\"%s %d %.1f\\n\", \"hi\", local[threadIdx.x], 0.5f); }"));
    FILE *capture = tmpfile();
    fflush(stdout);
    const int kept = dup(STDOUT_FILENO);
    dup2(fileno(capture), STDOUT_FILENO);
    const pgpu_status status = run_k(THREADS(1));
    dup2(kept, STDOUT_FILENO);
    close(kept);
    OK(status);
    assert_true(pread(fileno(capture), printed, sizeof printed - 1, 0) > 0);
    fclose(capture);
    assert_string_equal(printed, "hi 7 0.5\n");
    assert_int_equal(out[0], 1);
}

TEST(a_warp_is_as_wide_as_the_devices)
{
    OK(compile(on_hip ? "__global__ void k(int *out) { int v = threadIdx.x;\n"
                        "  if (v % 2) v += __popcll(__ballot(1)) - 32;\n"
                        "  for (int d = warpSize / 2; d; d /= 2) v += __shfl_xor(v, d);\n"
                        "  out[threadIdx.x] = v * __all(v) + __popcll(__ballot(1)); }"
                      : "__global__ void k(int *out) { int v = threadIdx.x;\n"
                        "  for (int d = warpSize / 2; d; d /= 2) v += __shfl_xor_sync(~0u, v, d);\n"
                        "  out[threadIdx.x] = v + __popc(__activemask()); }"));
    OK(run_k(THREADS(128)));
    const int32_t width = on_hip ? 64 : 32;
    assert_int_equal(pgpu_device_get_info(device)->warp_size, width);
    for (int32_t i = 0; i < 128; i++)
        assert_int_equal(out[i], i / width * width * width + width * (width - 1) / 2 + width);
}

TEST(lanes_come_back_together_after_a_branch_and_in_each_round_of_a_loop)
{
    OK(compile("#ifdef __HIPCC_RTC__\n#define __activemask() __ballot(1)\n#endif\n"
               "__device__ __noinline__ int here() { return __popcll(__activemask()); }\n"
               "__global__ void k(int *out) { int sum = 0;\n"
               "  for (int i = 0; i < *out + 4; i++) {\n"
               "    sum += here();\n"
               "    if (threadIdx.x % 4 == i) sum += 1000 * here();\n"
               "  }\n"
               "  out[1 + threadIdx.x] = sum + here(); }"));
    OK(run_k(THREADS(32)));
    for (size_t i = 1; i <= 32; i++)
        assert_int_equal(out[i], 8 * 1000 + 5 * 32);
}

TEST(what_it_cannot_run_is_named)
{
    REFUSED(PGPU_COMPILE_FAILED, compile("__global__ void k() {\n asm volatile(\"\"); }"), "k.cu:2",
            "inline PTX");
    REFUSED(PGPU_COMPILE_FAILED,
            compile("#ifdef PGPU_SIMULATOR\n#include <cub/device/device_scan.cuh>\n#endif\n"
                    "__global__ void k() {}"),
            "device_scan.cuh", "only the vendor's own compiler");
    OK(compile("__global__ void other() { asm(\"\"); } __global__ void k() {}"));
    OK(compile(
        "__global__ void k(int *out) {\n#ifndef PGPU_SIMULATOR\n asm volatile(\"\");\n#endif\n}"));
}

/* These are refused with no help from a vendor's compiler, which is kept from seeing them. */
#define UNSEEN(text) "#ifdef PGPU_SIMULATOR\n" text "\n#else\n__global__ void k() {}\n#endif"

TEST(what_no_gpu_could_run_is_refused)
{
    REFUSED(PGPU_NOT_FOUND, compile(UNSEEN("__device__ void k() {}")), "not a __global__");
    REFUSED(PGPU_NOT_FOUND, compile(UNSEEN("__global__ void j() {}")), "'k'");
    REFUSED(
        PGPU_COMPILE_FAILED,
        compile(UNSEEN("extern \"C\" int puts(const char *); __global__ void k() { puts(\"\"); }")),
        "'puts'");
    REFUSED(PGPU_COMPILE_FAILED,
            compile(UNSEEN("__device__ int a = printf(\"x\"); __global__ void k() {}")),
            "needs code to initialize");
    REFUSED(PGPU_RESOURCE_LIMIT,
            compile(UNSEEN("__global__ void k(int *y) { __shared__ int s[20000]; *y = s[*y]; }")),
            "80000 bytes");
    OK(compile("__global__ void __launch_bounds__(96) k(int *out) {}"));
    OK(run_k(THREADS(96)));
    REFUSED(PGPU_RESOURCE_LIMIT, run_k(THREADS(97)), "limit of 96");
}

TEST(source_that_the_vendors_compiler_rejects_is_rejected)
{
    pgpu_backend_info *vendor;
    OK(pgpu_backend_query(on_hip ? "hip" : "cuda", NULL, &vendor));
    const bool installed = *vendor->compiler;
    pgpu_backend_info_release(vendor);
    if (!installed && skip_without(on_hip ? "hiprtc" : "nvrtc", "it is not installed") != 1)
        skip();
    REFUSED(PGPU_COMPILE_FAILED, compile("__global__ int k() { return 1; }"), "void");
}

TEST(times_are_marked_as_simulated)
{
    pgpu_timing *timing;
    OK(compile("__global__ void k(int *out) { out[threadIdx.x] = 1; }"));
    pgpu_launch *launch = make_launch(pgpu_argument_out(out, PGPU_I32, 128), THREADS(128));
    OK(pgpu_benchmark(launch, NULL, &timing));
    assert_true(timing->simulated);
    assert_int_equal(pgpu_device_get_info(device)->features &
                         (PGPU_FEATURE_SIMULATED | PGPU_FEATURE_GPU),
                     PGPU_FEATURE_SIMULATED);
    pgpu_timing_release(timing);
    pgpu_launch_release(launch);
}

TEST(a_mock_can_run_kernels_and_still_check_calls)
{
    close_device(NULL);
    assert_null(pgpu_mock_create(
        &PGPU_MOCK_OPTIONS(.flags = PGPU_MOCK_EXECUTE, .profile = PGPU_MOCK_OPENCL_GPU)));
    pgpu_mock *mock =
        pgpu_mock_create(&PGPU_MOCK_OPTIONS(.flags = PGPU_MOCK_EXECUTE,
                                            .profile = on_hip ? PGPU_MOCK_MI300 : PGPU_MOCK_H100,
                                            .max_threads_per_block = 4));
    OK(pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)), &device));
    OK(compile("__global__ void k(int *out) { out[threadIdx.x] = threadIdx.x * 2; }"));
    OK(run_k(THREADS(4)));
    assert_int_equal(out[3], 6);
    REFUSED(PGPU_RESOURCE_LIMIT, run_k(THREADS(5)), "limit of 4");
    pgpu_assert_calls_include(mock, "*LaunchKernel(function1, 1, 1, 1, 4, 1, 1, 0, *, &memory1)");
    close_device(NULL);
    pgpu_assert_clean(mock);
    pgpu_mock_release(mock);
}

TEST(launch_bounds_take_any_constant)
{
    OK(compile("const int A = 16; constexpr unsigned B = 32; enum { C = 48 };\n"
               "__global__ void __launch_bounds__(A) a() {}\n"
               "__global__ void __launch_bounds__(B, 2) b() {}\n"
               "__global__ void __launch_bounds__(C) k(int *out) { *out = 1; }"));
    OK(run_k(THREADS(48)));
    REFUSED(PGPU_RESOURCE_LIMIT, run_k(THREADS(49)), "limit of 48");
}

/* Each has a size of its own, so that the library's pool has none to give. */
static void *address_of_a_new_buffer(pgpu_buffer **buffer)
{
    static uint64_t size;
    void *address;
    OK(pgpu_buffer_create(device, 1 + size++ % 100, buffer));
    OK(pgpu_buffer_get_native(*buffer, &address, &(uint64_t){0}));
    return address;
}

TEST(an_address_comes_back_but_only_long_after_it_was_freed)
{
    pgpu_buffer *live;
    pgpu_buffer *buffer;
    const void *kept = address_of_a_new_buffer(&live);
    const void *first = address_of_a_new_buffer(&buffer);
    pgpu_buffer_release(buffer);
    int count = 0;
    for (const void *address = NULL; address != first && count < 40000; count++) {
        address = address_of_a_new_buffer(&buffer);
        pgpu_buffer_release(buffer);
        assert_ptr_not_equal(address, kept);
    }
    assert_in_range(count, 1024, 39999);
    pgpu_buffer_release(live);
}

TEST(no_number_depends_on_the_locale)
{
    pgpu_device *other;
    if (!setlocale(LC_NUMERIC, "decimal-comma")) {
        assert_int_not_equal(skip_without("locales", "there is no such locale"), 1);
        skip();
    }
    setenv("POLYGPU_SIM_DEADLINE", "0.5", 1);
    const pgpu_status opened = pgpu_device_open(spec, NULL, &other);
    unsetenv("POLYGPU_SIM_DEADLINE");
    pgpu_device_release(other);
    const pgpu_status waited = pgpu_device_wait(device, -0.5);
    setlocale(LC_NUMERIC, "C");
    OK(opened);
    REFUSED(PGPU_BAD_ARGUMENT, waited, "-0.5");
}

int test_behaviour(void)
{
#define ENTRY(test) cmocka_unit_test_setup_teardown(test, open_device, close_device)
    const struct CMUnitTest tests[] = {
        ENTRY(a_fault_names_its_block_and_thread_and_shows_at_the_next_wait),
        ENTRY(a_kernel_past_its_deadline_is_stopped),
        ENTRY(a_setting_gives_every_kernel_a_deadline),
        ENTRY(one_lost_simulator_leaves_another_alone),
        ENTRY(fresh_memory_is_poisoned),
        ENTRY(a_kernel_that_runs_twice_prints_and_writes_once),
        ENTRY(a_warp_is_as_wide_as_the_devices),
        ENTRY(lanes_come_back_together_after_a_branch_and_in_each_round_of_a_loop),
        ENTRY(what_it_cannot_run_is_named),
        ENTRY(what_no_gpu_could_run_is_refused),
        ENTRY(source_that_the_vendors_compiler_rejects_is_rejected),
        ENTRY(times_are_marked_as_simulated),
        ENTRY(a_mock_can_run_kernels_and_still_check_calls),
        ENTRY(launch_bounds_take_any_constant),
        ENTRY(an_address_comes_back_but_only_long_after_it_was_freed),
        ENTRY(no_number_depends_on_the_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
