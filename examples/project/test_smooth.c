/* Tests of smooth() on the mock CUDA, HIP and OpenCL drivers. */
#include <polygpu/mock_cmocka.h>

#include "smooth.h"

static const float weights[3] = {0.25F, 0.5F, 0.25F};
static const float x[302] = {4, 8, 16, 32};
static float y[300];

/* Stands in for the kernel, on the bytes that reached the mock device. */
static void on_the_cpu(const pgpu_mock_launch *launch, void *mock)
{
    float *out = launch->arguments[0];
    const float *in = launch->arguments[1];
    const float *w = pgpu_mock_variable(mock, "weights");
    for (int i = 0; i < *(const int *)launch->arguments[2]; i++)
        out[i] = w[0] * in[i] + w[1] * in[i + 1] + w[2] * in[i + 2];
}

static pgpu_status run(pgpu_mock *mock, void *user)
{
    (void)user;
    pgpu_device *device;
    pgpu_mock_define_kernel(mock,
                            &PGPU_MOCK_KERNEL(.name = "smooth", .body = on_the_cpu, .user = mock,
                                              .parameters = "float *y, float *x, int count"));
    pgpu_status status =
        pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)), &device);
    if (status == PGPU_OK)
        status = smooth(device, y, x, 300, weights);
    pgpu_device_release(device);
    return status;
}

static void it_launches_once_and_copies_no_more_than_it_must(void **options)
{
    pgpu_mock *mock = pgpu_mock_create(*options);
    y[0] = 0;
    pgpu_assert_ok(run(mock, NULL));
    assert_float_equal(y[0], 9, 0);
    assert_int_equal(pgpu_mock_get_totals(mock)->launches, 1);
    assert_int_equal(pgpu_mock_get_launch(mock, 0)->grid[0], 3);
    assert_int_equal(pgpu_mock_get_totals(mock)->bytes_downloaded, sizeof y);
    pgpu_assert_clean(mock);
    pgpu_mock_release(mock);
}

static void it_leaks_nothing_whichever_driver_call_fails(void **options)
{
    pgpu_assert_no_report(pgpu_mock_sweep(*options, run, NULL));
}

static void on_cuda_the_weights_arrive_before_the_launch(void **options)
{
    pgpu_mock *mock = pgpu_mock_create(*options);
    pgpu_assert_ok(run(mock, NULL));
    pgpu_assert_calls_include(mock,
                              "cuModuleGetGlobal(*, \"weights\") -> $weights, 12\n"
                              "cuMemcpyHtoDAsync($weights, %s, 12, $stream)\n"
                              "cuLaunchKernel(*, 3, 1, 1, 128, 1, 1, 0, $stream, *)",
                              pgpu_mock_bytes(mock, weights, sizeof weights));
    pgpu_mock_release(mock);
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
        ON_EACH(it_launches_once_and_copies_no_more_than_it_must),
        ON_EACH(it_leaks_nothing_whichever_driver_call_fails),
        cmocka_unit_test_prestate(on_cuda_the_weights_arrive_before_the_launch, &cuda),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
