/* CUDA's barriers and warps of 32 lanes. OpenCL's drivers get most of these wrong unless the
 * threads take turns. */
#include <string.h>

#include "conformance.h"

enum {
    BLOCKS = 2,
    THREADS = 96
};

static pgpu_program *program;

/* `wanted` is an expression of the block `b` and the thread `t`. */
#define GIVES(kernel, wanted)                                                               \
    do {                                                                                    \
        int y[BLOCKS * THREADS];                                                            \
        OK(RUN(program, kernel, (.grid = {BLOCKS}, .block = {THREADS}), OUT(PGPU_I32, y))); \
        for (int b = 0; b < BLOCKS; b++)                                                    \
            for (int t = 0; t < THREADS; t++)                                               \
                assert_int_equal(y[b * THREADS + t], wanted);                               \
    } while (0)

TEST(the_kernels_compile)
{
    program = compile_file("meetings", "cu", NULL);
}

TEST(a_barrier_waits_for_the_threads_that_have_not_left)
{
    GIVES("reversed", 95 - t + 100 * b);
    GIVES("after_some_have_left", t < 40 ? 3 * (39 - t) + 2 : -1);
    GIVES("counted", 132);
}

TEST(a_thread_keeps_its_own_values_across_a_barrier)
{
    GIVES("passed_on", (t + 1) % 96 + (t + 2) % 96 + 100);
    GIVES("own_arrays", 2 + (t % 4 != 1 || t % 32 < 16 ? 0 : b == 0 ? t : 4 * t));
}

TEST(a_warp_has_32_lanes)
{
    GIVES("whole_warps", (t ^ 17) + 100 * (t % 8 < 5 ? t + 3 : t) + 10000 * (5 + t / 32));
    GIVES("tiles", (t & -8) * 8 + 28 + 1000 * ((t & -8) + 2));
}

TEST(warps_go_their_own_ways)
{
    GIVES("one_warp", t < 32 ? 95 * 96 / 2 : 0);
    GIVES("rounds_that_differ", (t / 32 + 1) * (t | 31) + t / 32 * (t / 32 + 1) / 2);
}

TEST(lanes_go_their_own_ways)
{
    GIVES("halves_of_a_warp", (t & -32) + (t % 2 ? 5 : 1008));
    GIVES("fewer_each_round", t == 0 ? 32 : t == 1 ? 16 : t < 4 ? 8 : t < 8 ? 4 : t < 16 ? 2 : 1);
}

TEST(a_thread_that_waits_for_a_lock_lets_its_holder_run)
{
    GIVES("under_a_lock", 2 * THREADS);
}

int test_meetings(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_kernels_compile),
        cmocka_unit_test(a_barrier_waits_for_the_threads_that_have_not_left),
        cmocka_unit_test(a_thread_keeps_its_own_values_across_a_barrier),
        cmocka_unit_test(a_warp_has_32_lanes),
        cmocka_unit_test(warps_go_their_own_ways),
        cmocka_unit_test(lanes_go_their_own_ways),
        cmocka_unit_test(a_thread_that_waits_for_a_lock_lets_its_holder_run)};
    /* HIP's warps have other sizes and masks. */
    if (strcmp(info->backend, "hip") == 0)
        return 0;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    pgpu_program_release(program);
    return failures;
}
