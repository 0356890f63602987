/* Geometry, streams, launches and sequences. */
#include "fixture.hpp"

TEST(geometry_reaches_the_driver)
{
    const auto kernel = kernel_with(device, "int n");
    kernel(pgpu::size(1000).block(256), 1);
    kernel(pgpu::grid(2, 3, 4).block(16, 8, 2), 1);
    const uint64_t grids[2][3] = {{4, 1, 1}, {2, 3, 4}}, blocks[2][3] = {{256, 1, 1}, {16, 8, 2}};
    for (size_t i = 0; i < 2; i++) {
        assert_memory_equal(pgpu_mock_get_launch(mock, i)->grid, grids[i], sizeof grids[i]);
        assert_memory_equal(pgpu_mock_get_launch(mock, i)->block, blocks[i], sizeof blocks[i]);
    }
    assert_throws(PGPU_RESOURCE_LIMIT, kernel(pgpu::grid(1).block(1 << 20), 1));
}

TEST(dynamic_shared_memory_reaches_the_driver)
{
    define("k", "int n");
    const auto code = pgpu::source::text("k.pgpu", "PGPU_KERNEL void k(int n PGPU_USES_SHARED) {}");
    device.compile(code.kernels({"k"}))(one().shared(512), 1);
    assert_int_equal(pgpu_mock_get_launch(mock, 0)->shared_bytes, 512);
    if (device.info().features & PGPU_FEATURE_CLUSTERS) {
        device.compile(code)(pgpu::grid(4, 2).block(1).cluster(2, 2).cooperative(), 1);
        assert_int_equal(pgpu_mock_get_launch(mock, 1)->cluster[1], 2);
        assert_true(pgpu_mock_get_launch(mock, 1)->is_cooperative);
    }
}

TEST(an_extent_of_zero_runs_nothing)
{
    const auto kernel = kernel_with(device, "int n");
    kernel(pgpu::size(0).block(64), 1);
    kernel(pgpu::size(8, 0).block(8, 8), 1);
    kernel(pgpu::grid(8, 8, 0).block(8), 1);
    assert_int_equal(pgpu_mock_get_totals(mock)->launches, 0);
}

TEST(an_extent_is_any_integer_that_is_not_negative)
{
    enum {
        threads = 4
    };
    int width = 9;
    long height = 2;
    kernel_with(device, "int n")(pgpu::size(width, height).block(threads, height), 1);
    assert_int_equal(pgpu_mock_get_launch(mock, 0)->grid[0], 3);
    assert_throws(PGPU_BAD_ARGUMENT, pgpu::size(-width));
    assert_throws(PGPU_BAD_ARGUMENT, pgpu::grid(1).block(1, -height));
}

TEST(enqueue_does_not_block_and_events_order_streams)
{
    const auto add = adding_kernel(device);
    const pgpu::buffer<float> y(device, {1, 2, 3}), x(device, {10, 20, 30});
    const pgpu::stream first(device), second(device);
    const pgpu::event start(device), end(device);
    start.record(first);
    add.enqueue(first, one(), y, x);
    end.record(first);
    assert_true(pgpu_mock_get_totals(mock)->pending > 0);
    second.follow(end);
    assert_true(y.download(second) == floats({11, 22, 33}));
    end.wait();
    assert_float_equal(end.milliseconds_since(start), 1, 0.1);

    add.enqueue({}, one(), y, x);
    first.wait();
    device.wait();
    assert_int_equal(pgpu_mock_get_totals(mock)->pending, 0);
    assert_true(y.download() == floats({10, 21, 32}));
}

TEST(waiting_for_an_empty_stream_says_what_to_do)
{
    const auto error = thrown_by([] { pgpu::stream{}.wait(); });
    assert_int_equal(error.status, PGPU_BAD_ARGUMENT);
    assert_non_null(std::strstr(error.what(), "device.wait()"));
}

TEST(a_launch_runs_many_times_and_downloads_when_asked)
{
    floats y = {1, 2, 3};
    const pgpu::launch launch(device, adding_kernel(device), one(), y,
                              pgpu::buffer<float>(device, {10, 20, 30}));
    launch.run();
    launch.run();
    assert_true(y == floats({1, 2, 3}));
    launch.download();
    assert_true(y == floats({10, 21, 32}));
}

TEST(a_benchmark_follows_its_options)
{
    const pgpu::launch launch(device, kernel_with(device, "int n"), one(), 1);
    assert_int_equal(launch.benchmark()->sample_count, 7);
    const double times[] = {2, 9, 4};
    pgpu_mock_script_clock(mock, times, 3);
    pgpu_benchmark_options options{};
    options.iterations = 3;
    options.warm_up = PGPU_NO_WARM_UP;
    assert_float_equal(launch.benchmark(options)->median_ms, 4, 0.1);
}

TEST(a_sequence_is_recorded_once_and_run_many_times)
{
    const auto add = adding_kernel(device);
    pgpu::buffer<float> y(device, {1, 2, 3}), x(device, 3), z(device, {0, 0, 0});
    int calls = 0;
    auto sequence = device.record([&](const pgpu::stream &on) {
        calls++;
        x.fill(10, on);
        add.enqueue(on, one(), y, x);
    });
    assert_true(y.download() == floats({1, 2, 3}));
    const pgpu::stream other(device);
    sequence.run(other);
    sequence.run(other);
    assert_true(y.download() == floats({21, 22, 23}));
    sequence.replace(0, 0, z);
    sequence.run();
    assert_true(z.download() == floats({10, 10, 10}));
    assert_int_equal(calls, 1);
}

TEST(an_exception_passes_through_a_recording_unchanged)
{
    pgpu::buffer<float> y(device, {1, 2, 3});
    int caught = 0;
    try {
        device.record([&](const pgpu::stream &on) {
            y.fill(7, on);
            throw 42;
        });
    } catch (int code) {
        caught = code;
    }
    assert_int_equal(caught, 42);
    const auto error = thrown_by([&] { device.record([&](const auto &on) { y.download(on); }); });
    assert_non_null(std::strstr(error.what(), "a sequence can only record"));
    assert_true(y.download() == floats({1, 2, 3}));
}
