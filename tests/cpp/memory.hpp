/* Buffers and textures, and the order of their copies. */
#include "fixture.hpp"

TEST(buffers_count_in_elements)
{
    pgpu::buffer<float> buffer(device, {1, 2, 3, 4});
    assert_int_equal(buffer.size(), 4);
    buffer.upload({8, 9}, 1);
    assert_true(buffer.download() == floats({1, 8, 9, 4}));
    float tail[2];
    buffer.download_to(tail, 2);
    assert_true(tail[0] == 9 && tail[1] == 4);
    assert_int_equal(pgpu::buffer<double>(device, 5).size(), 5);
    assert_int_equal(pgpu::buffer<int>(device, {5}).size(), 1);
    assert_true(pgpu::buffer(device, floats()).download().empty());
}

TEST(buffers_refuse_ranges_that_overrun_or_wrap)
{
    pgpu::buffer<float> buffer(device, 4);
    const size_t wraps = SIZE_MAX / sizeof(float) + 2;
    assert_throws(PGPU_BAD_ARGUMENT, buffer.upload(floats(5)));
    assert_throws(PGPU_BAD_ARGUMENT, buffer.upload({1}, wraps));
    assert_throws(PGPU_OUT_OF_MEMORY, pgpu::buffer<float>(device, wraps));
}

TEST(a_buffer_can_start_empty)
{
    pgpu::buffer<float> buffer;
    assert_true(!buffer && buffer.size() == 0);
    assert_throws(PGPU_BAD_ARGUMENT, buffer.fill(1));
    buffer = {device, floats{1, 2}};
    assert_true(buffer.download() == floats({1, 2}));
}

TEST(a_buffer_is_filled_and_copied)
{
    pgpu::buffer<double> buffer(device, 4);
    buffer.fill(0.1);
    buffer.copy_from(pgpu::buffer<double>(device, {8, 9}), 1);
    assert_true(buffer.download() == std::vector<double>({0.1, 8, 9, 0.1}));
    assert_throws(PGPU_BAD_ARGUMENT, buffer.copy_from(pgpu::buffer<double>(device, 5)));
}

TEST(a_buffer_of_bools_is_downloaded)
{
    const pgpu::buffer<bool> flags(device, {true, false, true});
    assert_true(flags.download() == std::vector<bool>({true, false, true}));
}

TEST(a_buffer_takes_over_a_view)
{
    const pgpu::buffer<float> whole(device, {1, 2, 3});
    pgpu::buffer<float> tail(
        device, pgpu::create<pgpu_buffer>(pgpu_buffer_view, whole.get(), sizeof(float), PGPU_REST));
    tail.fill(7);
    assert_true(whole.download() == floats({1, 7, 7}));
}

/* The work that is still enqueued after `action`, which starts with a kernel on another stream. */
static uint64_t pending_after(const pgpu::device &device, const std::function<void()> &action)
{
    const pgpu::stream busy(device);
    const auto kernel = kernel_with(device, "int n");
    kernel.enqueue(busy, one(), 1);
    action();
    return pgpu_mock_get_totals(mock)->pending;
}
#define assert_pending(count, ...) \
    assert_int_equal(pending_after(device, [&] { (void)(__VA_ARGS__); }), count)

TEST(a_download_sees_a_kernel_on_another_stream)
{
    const auto add = adding_kernel(device);
    const pgpu::stream other(device);
    const pgpu::buffer<float> y(device, {1, 2, 3}), x(device, {10, 20, 30});
    add.enqueue(other, one(), y, x);
    assert_true(y.download() == floats({11, 22, 33}));

    floats z = {1, 2, 3};
    const pgpu::launch launch(device, add, one(), z, y);
    launch.run(other);
    launch.download();
    assert_true(z == floats({12, 24, 36}));
}

TEST(copies_with_no_stream_wait_for_every_stream)
{
    floats host(4);
    pgpu::buffer<float> buffer(device, host), other(device, host);
    const auto image = pgpu::texels(host, {2, 2});
    auto resident = image;
    resident.host = nullptr;
    resident.buffer = buffer.get();
    pgpu::texture texture(device, image), second;
    assert_pending(0, buffer.upload(host));
    assert_pending(0, buffer.download_to(host));
    assert_pending(0, buffer.fill(1));
    assert_pending(0, buffer.copy_from(other));
    assert_pending(0, texture.write(image));
    assert_pending(0, texture.write(resident));
    assert_pending(0, texture.read(image));
    assert_pending(0, second = {device, resident});
    const pgpu::launch launch(device, kernel_with(device, "int n"), one(), 1);
    assert_pending(0, launch.benchmark());
}

TEST(copies_on_a_stream_leave_other_streams_alone)
{
    floats host(4);
    const pgpu::stream on(device);
    pgpu::buffer<float> buffer(device, host), other;
    pgpu::texture texture(device, pgpu::texels(host, {2, 2}));
    assert_pending(1, other = {device, host});
    assert_pending(1, buffer.upload(host, 0, on));
    assert_pending(1, buffer.download(on));
    assert_pending(1, texture.read(pgpu::texels(host, {2, 2}), on));
    assert_pending(3, buffer.fill(1, on), other.copy_from(buffer, 0, on));
    assert_true(other.download(on) == floats(4, 1));
}

TEST(a_buffer_keeps_its_device_through_copies_and_swaps)
{
    pgpu_device_options options{};
    options.driver = pgpu_mock_driver(mock);
    pgpu::buffer<float> here(device, {1, 2}), there(pgpu::device("auto", options), 2);
    const pgpu::stream on(device);
    assert_pending(0, there.copy_from(here, 0, on));
    here.swap(there);
    assert_pending(0, there.download());
    assert_true(here.download() == floats({1, 2}));
}

TEST(a_texture_is_an_argument_and_can_be_rewritten)
{
    float seen = 0;
    const bool opencl = profile == PGPU_MOCK_OPENCL_GPU;
    define("k", opencl ? "image2d_t image, sampler_t sampler" : "cudaTextureObject_t image",
           [&](mock_launch launch) { seen = array_at<float>(launch, 0)[5]; });
    const auto kernel =
        device.compile(pgpu::source::text(opencl ? "k.cl" : "k.cu", "void k() {}").kernels({"k"}));
    const floats pixels = {1, 2, 3, 4, 5, 6}, nines(6, 9);
    pgpu::texture image(device, pgpu::texels(pixels, {2, 3}));
    kernel(one(), image);
    assert_true(seen == 6);
    image.write(pgpu::texels(nines, {2, 3}));
    kernel(one(), image);
    assert_true(seen == 9);
}

TEST(a_texture_is_read_into_writable_texels_alone)
{
    const floats pixels = {1, 2, 3, 4}, fixed(4);
    const pgpu::texture image(device, pgpu::texels(pixels, {2, 2}));
    assert_throws(PGPU_BAD_ARGUMENT, image.read(pgpu::texels(fixed, {2, 2})));
    assert_true(fixed == floats(4));
    floats copy(4);
    image.read(pgpu::texels(copy, {2, 2}));
    assert_true(copy == pixels);
}

TEST(texels_take_any_integers_and_pixels_that_are_arrays)
{
    const std::vector<std::array<uint8_t, 4>> pixels(6);
    int height = 2;
    size_t width = 3;
    const pgpu_array image = pgpu::texels(pixels, {height, width}, 4);
    assert_true(image.type == PGPU_U8 && image.lanes == 4 && image.dimensions == 2);
    assert_true(image.shape[0] == 2 && image.shape[1] == 3);
    assert_string_equal(thrown_by([&] {
                            pgpu::texels(pixels, {-height, width}, 4);
                        }).what(),
                        "an extent cannot be -2");
}

TEST(texels_must_fill_their_shape)
{
    const floats five(5), single(1);
    assert_string_equal(thrown_by([&] {
                            pgpu::texels(five, {2, 3});
                        }).what(),
                        "the texels' shape takes 24 bytes, but the container holds 20");
    assert_throws(PGPU_BAD_ARGUMENT, pgpu::texels(single, {1, 1, 1, 1, 1, 1, 1, 1, 1}));
}
