/* Tests of both programs that need no driver: their calls on the mocks, and their numbers on the
 * simulator. */
#include <polygpu/mock_cmocka.h>

#include "edges.h"
#include "nbody.h"

static pgpu_status run_both(pgpu_mock *mock, void *user)
{
    (void)user;
    uint8_t frames[3][20][20] = {0};
    float bodies[2][100][4] = {0};
    pgpu_device *device;
    const bool failed =
        pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)), &device) ||
        find_edges(device, (uint8_t *)frames, 3, 20, 20) ||
        advance(device, bodies[0], bodies[1], 100, 0.1F, 10);
    pgpu_device_release(device);
    return failed ? pgpu_last_error()->status : PGPU_OK;
}

static void each_byte_crosses_once_each_way(void **options)
{
    pgpu_mock *mock = pgpu_mock_create(*options);
    const pgpu_mock_totals *totals = pgpu_mock_get_totals(mock);
    pgpu_assert_ok(run_both(mock, NULL));
    assert_int_equal(totals->launches, 3 * 3 + 10 * 3);
    assert_int_equal(totals->bytes_uploaded, 3 * 400 + 2 * 1600);
    assert_int_equal(totals->bytes_downloaded, totals->bytes_uploaded);
    pgpu_assert_clean(mock);
    pgpu_mock_release(mock);
}

static void nothing_leaks_whichever_driver_call_fails(void **options)
{
    pgpu_assert_no_report(pgpu_mock_sweep(*options, run_both, NULL));
}

static void two_frames_are_under_way_at_once_and_a_step_is_one_call(void **options)
{
    pgpu_mock *mock = pgpu_mock_create(*options);
    pgpu_assert_ok(run_both(mock, NULL));
    assert_int_equal(pgpu_mock_count(mock, "cuGraphLaunch"), 10);
    pgpu_assert_calls_include(mock, "cuMemcpyDtoHAsync(*, stream2)\n"
                                    "cuMemcpyDtoHAsync(*, stream3)\n"
                                    "cuStreamSynchronize(stream2)\n"
                                    "cuMemcpyHtoDAsync(*, stream2)\n"
                                    "cuStreamSynchronize(stream3)");
    pgpu_mock_release(mock);
}

static void an_edge_is_found_where_dark_meets_light(void **spec)
{
    uint8_t frames[3][6] = {{0, 0, 0, 200, 200, 200}, {0}, {200, 0, 0, 0, 0, 0}};
    pgpu_device *device;
    pgpu_assert_ok(pgpu_device_open(*spec, NULL, &device));
    pgpu_assert_ok(find_edges(device, (uint8_t *)frames, 3, 6, 1));
    pgpu_device_release(device);
    assert_memory_equal(frames, ((uint8_t[3][6]){{0, 0, 255, 255}, {0}, {0, 255}}), sizeof frames);
}

static void two_bodies_fall_towards_each_other(void **spec)
{
    float bodies[2][4] = {{0, 0, 0, 3}, {0, 0, 2, 1}};
    float velocities[2][4] = {0};
    pgpu_device *device;
    pgpu_assert_ok(pgpu_device_open(*spec, NULL, &device));
    pgpu_assert_ok(advance(device, bodies, velocities, 2, 0.1F, 1));
    pgpu_device_release(device);
    assert_float_equal(velocities[0][2], 0.025F, 1e-6F);
    assert_float_equal(velocities[1][2], -0.075F, 1e-6F);
    assert_float_equal(bodies[1][2], 1.99625F, 1e-6F);
}

int main(void)
{
    pgpu_mock_options cuda = PGPU_MOCK_OPTIONS(.profile = PGPU_MOCK_H100);
    pgpu_mock_options hip = PGPU_MOCK_OPTIONS(.profile = PGPU_MOCK_MI250);
    pgpu_mock_options opencl = PGPU_MOCK_OPTIONS(.profile = PGPU_MOCK_OPENCL_GPU);
#define ON_EACH(test)                                                              \
    cmocka_unit_test_prestate(test, &cuda), cmocka_unit_test_prestate(test, &hip), \
        cmocka_unit_test_prestate(test, &opencl)
    const struct CMUnitTest tests[] = {
        ON_EACH(each_byte_crosses_once_each_way),
        ON_EACH(nothing_leaks_whichever_driver_call_fails),
        cmocka_unit_test_prestate(two_frames_are_under_way_at_once_and_a_step_is_one_call, &cuda),
        cmocka_unit_test_prestate(an_edge_is_found_where_dark_meets_light, (char[]){"sim-cuda"}),
        cmocka_unit_test_prestate(two_bodies_fall_towards_each_other, (char[]){"sim-hip"}),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
