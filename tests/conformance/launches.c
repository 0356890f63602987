/* Geometry, shared memory, limits and kernel properties. */
#include <stdio.h>
#include <stdlib.h>

#include "conformance.h"

static pgpu_kernel_properties properties_of(const char *name)
{
    pgpu_kernel *kernel;
    const pgpu_kernel_properties *properties;
    OK(pgpu_program_get_kernel(native, name, &kernel));
    OK(pgpu_kernel_get_properties(kernel, &properties));
    pgpu_kernel_properties copy = *properties;
    pgpu_kernel_release(kernel);
    return copy;
}

TEST(a_grid_counts_blocks_and_a_size_rounds_up_to_them)
{
    const pgpu_launch_options same[] = {GEOMETRY(.grid = {2, 3, 2}, .block = {4, 2, 2}),
                                        GEOMETRY(.size = {5, 6, 3}, .block = {4, 2, 2})};
    for (size_t which = 0; which < COUNT(same); which++) {
        int out[4][6][8];
        OK(run(native, "place", PGPU_ARGUMENTS(OUT(PGPU_I32, out)), same[which]));
        for (int i = 0; i < 4 * 6 * 8; i++)
            assert_int_equal(out[i / 48][i / 8 % 6][i % 8],
                             i / 48 * 10000 + i / 8 % 6 * 100 + i % 8);
    }
}

TEST(a_block_can_have_as_many_threads_as_the_device_says)
{
    /* CUDA's own limit goes with its source, which often counts on it. */
    const bool is_capped = on_opencl && !in_opencl_c && info->max_threads_per_block > 1024;
    const uint32_t threads = is_capped ? 1024 : (uint32_t)info->max_threads_per_block;
    int *out = calloc(threads, sizeof *out);
    assert_non_null(out);
    OK(RUN(native, "place", (.grid = {1}, .block = {threads}),
           pgpu_argument_out(out, PGPU_I32, threads)));
    assert_int_equal(out[threads - 1], threads - 1);
    free(out);
}

TEST(a_block_over_a_limit_names_the_value_and_the_limit)
{
    int out[64];
    char value[32];
    char limit[32];
    const uint32_t rows = (uint32_t)info->max_threads_per_block / 32 + 1;
    snprintf(value, sizeof value, "%u threads", 32 * rows);
    snprintf(limit, sizeof limit, "limit of %d", (int)info->max_threads_per_block);
    REFUSED(PGPU_RESOURCE_LIMIT,
            RUN(native, "place", (.grid = {1}, .block = {32, rows}), OUT(PGPU_I32, out)), value,
            limit);
    OK(RUN(native, "bounded", (.grid = {1}, .block = {64}), OUT(PGPU_I32, out)));
    REFUSED(PGPU_RESOURCE_LIMIT,
            RUN(native, "bounded", (.grid = {1}, .block = {128}), OUT(PGPU_I32, out)), "128", "64");
    REFUSED(
        PGPU_RESOURCE_LIMIT,
        RUN(native, "place", (.grid = {1, UINT64_C(1) << 32}, .block = {1}), OUT(PGPU_I32, out)),
        "y extent of 4294967296");
}

static pgpu_status use_shared(int64_t bytes)
{
    int out[32];
    int words = (int)(bytes / 4);
    pgpu_status status =
        RUN(native, "use_shared", (.grid = {1}, .block = {32}, .shared_bytes = (uint64_t)bytes),
            OUT(PGPU_I32, out), pgpu_argument_i32(words));
    for (int i = 0; status == PGPU_OK && i < 32; i++)
        assert_int_equal(out[i], 99 - i + words - 1 - i);
    return status;
}

TEST(dynamic_shared_memory_reaches_the_devices_limit_unasked)
{
    const int64_t room = info->max_shared_bytes - properties_of("use_shared").shared_bytes;
    OK(use_shared(128));
    /* Here it is the static 400 bytes that tip a CUDA kernel over what it gets by default. */
    if (room >= 48 << 10)
        OK(use_shared(48 << 10));
    OK(use_shared(room));
    REFUSED(PGPU_RESOURCE_LIMIT, use_shared(room + 4), "dynamic", "static", "limit");
}

TEST(properties_are_right_or_unknown)
{
    const pgpu_kernel_properties shared = properties_of("use_shared");
    assert_in_range(shared.shared_bytes, 400, 400 + expected->own_shared_bytes);
    assert_int_equal(shared.parameter_count, in_opencl_c ? 3 : 2);
    assert_int_equal(properties_of("bounded").max_threads, 64);
    assert_true(expected->registers ? shared.registers > 0 : shared.registers == PGPU_UNKNOWN);
    assert_int_equal(properties_of("copy_weights").constant_bytes,
                     expected->constant_bytes ? 40 : PGPU_UNKNOWN);
    assert_int_equal(properties_of("scale").local_bytes, expected->local_bytes ? 0 : PGPU_UNKNOWN);
    if (expected->local_bytes)
        assert_in_range(properties_of("use_stack").local_bytes, 4000, 4200);
}

TEST(occupancy_falls_as_shared_memory_grows)
{
    pgpu_kernel *kernel;
    double light;
    double heavy;
    OK(pgpu_program_get_kernel(native, "scale", &kernel));
    OK(pgpu_kernel_occupancy(kernel, 256, 0, &light));
    OK(pgpu_kernel_occupancy(kernel, 256, (uint64_t)info->max_shared_bytes - 64, &heavy));
    if (info->features & PGPU_FEATURE_OCCUPANCY)
        assert_true(0 < heavy && heavy < light && light <= 1);
    else
        assert_true(light == PGPU_UNKNOWN && heavy == PGPU_UNKNOWN);
    pgpu_kernel_release(kernel);
}

TEST(an_opencl_local_parameter_can_be_positional)
{
    int out[32];
#define BLOCK .grid = {1}, .block = {32}
    OK(RUN(native, "use_shared", (BLOCK), OUT(PGPU_I32, out), pgpu_argument_i32(32),
           pgpu_argument_local(128)));
    assert_int_equal(out[0], 99 + 31);
    REFUSED(PGPU_RESOURCE_LIMIT,
            RUN(native, "use_shared", (BLOCK), OUT(PGPU_I32, out), pgpu_argument_i32(32),
                pgpu_argument_local(1 << 30)),
            "1073741824 bytes");
    REFUSED(PGPU_BAD_ARGUMENT, RUN(native, "place", (BLOCK, .shared_bytes = 8), OUT(PGPU_I32, out)),
            "no __local parameter");
}

TEST(an_enqueue_takes_buffers_and_null_pointers)
{
    /* llvmpipe reads an address that is the same for all threads even in a branch that none takes.
     */
    const char *text = "PGPU_KERNEL void k(PGPU_GLOBAL int *sum, PGPU_GLOBAL const int *optional)"
                       "{ *sum += optional ? optional[pgpu_thread_index(0)] : 1; }";
    int sum = 10;
    PGPU_SCOPED(pgpu_kernel, kernel);
    PGPU_SCOPED(pgpu_stream, stream);
    PGPU_SCOPED(pgpu_buffer, buffer);
    OK(pgpu_compile_kernel(
        device, &PGPU_COMPILE_OPTIONS(.source = {.path = "k.pgpu", .text = text}), &kernel));
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_buffer_create(device, sizeof sum, &buffer));
    OK(pgpu_buffer_upload(buffer, 0, &sum, sizeof sum, stream));
    const pgpu_argument given = pgpu_argument_buffer(buffer, PGPU_I32);
    OK(pgpu_kernel_enqueue(kernel, PGPU_ARGUMENTS(given, given), &GEOMETRY ONE_THREAD, stream));
    OK(pgpu_kernel_enqueue(kernel, PGPU_ARGUMENTS(given, pgpu_argument_null()),
                           &GEOMETRY ONE_THREAD, stream));
    OK(pgpu_buffer_download(buffer, 0, &sum, sizeof sum, stream));
    assert_int_equal(sum, 21);
}

int test_launches(void)
{
    const struct CMUnitTest launches[] = {
        cmocka_unit_test(a_grid_counts_blocks_and_a_size_rounds_up_to_them),
        cmocka_unit_test(a_block_can_have_as_many_threads_as_the_device_says),
        cmocka_unit_test(a_block_over_a_limit_names_the_value_and_the_limit),
        cmocka_unit_test(dynamic_shared_memory_reaches_the_devices_limit_unasked),
        cmocka_unit_test(properties_are_right_or_unknown),
        cmocka_unit_test(an_enqueue_takes_buffers_and_null_pointers),
        cmocka_unit_test(occupancy_falls_as_shared_memory_grows),
    };
    const struct CMUnitTest opencl[] = {
        cmocka_unit_test(an_opencl_local_parameter_can_be_positional)};
    return cmocka_run_group_tests(launches, NULL, NULL) +
           (in_opencl_c ? cmocka_run_group_tests(opencl, NULL, NULL) : 0);
}
