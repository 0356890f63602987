/* Geometry, limits and kernel properties. */
#include "fixture.h"

static void compile_with(pgpu_mock_kernel definition)
{
    definition.name = "k";
    definition.parameters = "int n";
    pgpu_mock_define_kernel(mock, &definition);
    OK(compile_source("k.pgpu", "PGPU_KERNEL void k(int n PGPU_USES_SHARED) {}"));
    OK(READY(pgpu_argument_i32(1)));
    pgpu_mock_forget(mock);
}
#define COMPILE_WITH(...) compile_with(PGPU_MOCK_KERNEL(__VA_ARGS__))

ON(ALL, each_axis_reaches_the_driver_and_a_size_rounds_up)
{
    COMPILE_WITH(.registers = 0);
    OK(LAUNCH(.size = {9, 9, 9}, .block = {2, 3, 5}, .shared_bytes = 48));
    OK(pgpu_launch_run(launch, NULL));
    const pgpu_mock_launch *seen = pgpu_mock_get_launch(mock, 0);
    assert_string_equal(seen->kernel, "k");
    assert_memory_equal(seen->grid, ((uint64_t[]){5, 3, 2}), sizeof seen->grid);
    assert_memory_equal(seen->block, ((uint64_t[]){2, 3, 5}), sizeof seen->block);
    assert_int_equal(seen->shared_bytes, 48);
    assert_null(pgpu_mock_get_launch(mock, 1));
}

ON(ALL, a_readied_launch_is_one_driver_call)
{
    int32_t counter = 0;
    launch_counter(&counter, 1);
    OK(pgpu_launch_run(launch, NULL));
    pgpu_assert_calls(mock, "%s(*)",
                      pick("cuLaunchKernel", "hipModuleLaunchKernel", "clEnqueueNDRangeKernel"));
}

ON(ALL, a_stream_does_not_wait_for_the_legacy_default_one)
{
    pgpu_mock_forget(mock);
    OK(pgpu_stream_create(device, &stream));
    pgpu_assert_calls(
        mock, "%s -> *",
        pick("cuStreamCreate(1)", "hipStreamCreateWithFlags(1)", "clCreateCommandQueue(*)"));
}

ON(ALL, a_block_over_a_limit_names_the_value_and_the_limit)
{
    COMPILE_WITH(.max_threads = 256);
    OK(LAUNCH(.grid = {1}, .block = {256}));
    REFUSED(PGPU_RESOURCE_LIMIT, LAUNCH(.grid = {1}, .block = {257}), "257", "own limit of 256");
    REFUSED(PGPU_RESOURCE_LIMIT, LAUNCH(.grid = {1}, .block = {64, 32}), "2048", "limit of 1024");
    REFUSED(PGPU_RESOURCE_LIMIT, LAUNCH(.grid = {1}, .block = {1, 1, 2000}), "z extent of 2000");
    REFUSED(PGPU_RESOURCE_LIMIT, LAUNCH(.grid = {1, 1U << 31}, .block = {1}),
            "y extent of 2147483648");
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {1}), "x extent is 0");
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {1}, .size = {1}, .block = {1}), "both");
}

ON(ALL, the_limits_of_a_profile_can_be_changed)
{
    REMAKE(.max_threads_per_block = 128, .max_shared_bytes = 1000);
    OK(open_device());
    COMPILE_WITH(.registers = 0);
    OK(LAUNCH(.grid = {1}, .block = {128}, .shared_bytes = 1000));
    OK(pgpu_launch_run(launch, NULL));
    REFUSED(PGPU_RESOURCE_LIMIT, LAUNCH(.grid = {1}, .block = {129}), "limit of 128");
    REFUSED(PGPU_RESOURCE_LIMIT, LAUNCH(.grid = {1}, .block = {1}, .shared_bytes = 1001),
            "limit of 1000");
}

ON(MI250, on_hip_the_threads_along_an_axis_fit_32_bits)
{
    COMPILE_WITH(.registers = 0);
    REFUSED(PGPU_RESOURCE_LIMIT, LAUNCH(.grid = {1 << 22}, .block = {1024}), "4294967296 threads");
}

ON(H100, cuda_opts_in_to_shared_memory_when_static_memory_tips_it_over)
{
    COMPILE_WITH(.shared_bytes = 1024);
    OK(LAUNCH(.grid = {1}, .block = {1}, .shared_bytes = 47 << 10));
    assert_int_equal(pgpu_mock_count(mock, "cuFuncSetAttribute(*"), 0);
    OK(LAUNCH(.grid = {1}, .block = {1}, .shared_bytes = (47 << 10) + 1));
    OK(pgpu_launch_run(launch, NULL));
    pgpu_assert_calls_include(mock, "cuFuncSetAttribute(function1, 8, %d)", 226 << 10);
}

ON(ALL, shared_memory_reaches_the_limit_and_no_further)
{
    COMPILE_WITH(.shared_bytes = 1024);
    const uint64_t room = (uint64_t)pgpu_device_get_info(device)->max_shared_bytes - 1024;
    OK(LAUNCH(.grid = {1}, .block = {1}, .shared_bytes = room));
    OK(pgpu_launch_run(launch, NULL));
    REFUSED(PGPU_RESOURCE_LIMIT, LAUNCH(.grid = {1}, .block = {1}, .shared_bytes = room + 1),
            "1024 of static");
    REFUSED(PGPU_RESOURCE_LIMIT, LAUNCH(.grid = {1}, .block = {1}, .shared_bytes = UINT64_MAX),
            "dynamic");
}

ON(OPENCL, local_parameters_take_their_sizes)
{
    compile_kernel("__local int *a, __local int *b");
    OK(READY(pgpu_argument_local(100)));
    OK(LAUNCH(.grid = {1}, .block = {1}, .shared_bytes = 20));
    pgpu_assert_calls_include(mock,
                              "clSetKernelArg(*, 0, 100, null)\nclSetKernelArg(*, 1, 20, null)");
    OK(READY(pgpu_argument_local(40000), pgpu_argument_local(40000)));
    REFUSED(PGPU_RESOURCE_LIMIT, LAUNCH(.grid = {1}, .block = {1}), "80000");
    compile_kernel("int n");
    OK(READY(pgpu_argument_i32(1)));
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {1}, .block = {1}, .shared_bytes = 8), "no __local");
}

ON(OPENCL, a_required_block_is_enforced)
{
    OK(compile_source("k.cl",
                      "__kernel __attribute__((reqd_work_group_size(8, 2, 1))) void k() {}"));
    OK(ready(NULL, 0));
    OK(LAUNCH(.grid = {1}, .block = {8, 2}));
    REFUSED(PGPU_RESOURCE_LIMIT, LAUNCH(.grid = {1}, .block = {8}), "y extent is 1", "requires 2");
}

ON(ALL, properties_are_known_or_unknown_but_never_a_false_zero)
{
    const pgpu_kernel_properties *properties;
    const bool opencl = profile == PGPU_MOCK_OPENCL_GPU;
    COMPILE_WITH(.registers = 40, .shared_bytes = 400, .constant_bytes = 12, .local_bytes = 64,
                 .max_threads = 512);
    OK(pgpu_kernel_get_properties(kernel, &properties));
    assert_int_equal(properties->registers, opencl ? PGPU_UNKNOWN : 40);
    assert_int_equal(properties->shared_bytes, 400);
    assert_int_equal(properties->constant_bytes, profile == PGPU_MOCK_H100 ? 12 : PGPU_UNKNOWN);
    assert_int_equal(properties->local_bytes, 64);
    assert_int_equal(properties->max_threads, 512);
}

ON(ALL, occupancy_falls_with_shared_memory)
{
    double light;
    double heavy;
    COMPILE_WITH(.registers = 0);
    OK(pgpu_kernel_occupancy(kernel, 256, 0, &light));
    OK(pgpu_kernel_occupancy(kernel, 256, (uint64_t)pgpu_device_get_info(device)->max_shared_bytes,
                             &heavy));
    assert_true(profile == PGPU_MOCK_OPENCL_GPU ? light == PGPU_UNKNOWN
                                                : light == 1 && heavy == 0.125);
    REFUSED(PGPU_RESOURCE_LIMIT, pgpu_kernel_occupancy(kernel, 4096, 0, &light), "4096");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_kernel_occupancy(kernel, 0, 0, &light), "one thread");
}

ON(H100, a_missing_optional_symbol_turns_its_feature_off)
{
    double occupancy;
    REMAKE(.flags = 0);
    pgpu_mock_remove_symbol(mock, "cuOccupancyMaxActiveBlocksPerMultiprocessor");
    OK(open_device());
    assert_false(pgpu_device_get_info(device)->features & PGPU_FEATURE_OCCUPANCY);
    COMPILE_WITH(.registers = 0);
    OK(pgpu_kernel_occupancy(kernel, 32, 0, &occupancy));
    assert_true(occupancy == PGPU_UNKNOWN);
}

ON(ALL, a_zero_extent_beside_a_block_that_uses_its_axis_is_ambiguous)
{
    compile_kernel("int n");
    OK(READY(pgpu_argument_i32(1)));
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.size = {64, 0}, .block = {16, 16}), "y extent", "ambiguous");
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {4, 0, 2}, .block = {16}), "y extent", "ambiguous");
    OK(LAUNCH(.size = {64, 1}, .block = {16, 16}));
    OK(LAUNCH(.size = {0, 0}, .block = {16, 16}));
    OK(LAUNCH(.size = {64}, .block = {16}));
}

ON(H100, a_portable_kernel_has_no_more_threads_than_its_indices_can_count)
{
    OK(compile_source("k.pgpu", "PGPU_KERNEL void k(int n) {}"));
    OK(READY(pgpu_argument_i32(1)));
    REFUSED(PGPU_RESOURCE_LIMIT, LAUNCH(.grid = {1 << 25}, .block = {256}), "32 bits");
}
