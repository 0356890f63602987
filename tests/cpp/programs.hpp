/* Compiling, constants, named textures and bundles. */
#include "fixture.hpp"

static const char *const gain_text =
    "PGPU_CONSTANT(float, gain, 2);\n"
    "PGPU_KERNEL void k(PGPU_GLOBAL float *y PGPU_USES_CONSTANT(gain)) {}";

/* Defines k, which copies the two floats of its constant to y, and returns its source. */
static pgpu::source define_gain_kernel()
{
    define("k", "float *y", [](mock_launch launch) {
        std::memcpy(launch->arguments[0], pgpu_mock_variable(mock, "gain"), sizeof(float[2]));
    });
    return pgpu::source::text("k.pgpu", gain_text).kernels({"k"}).constants({"gain"});
}

static floats gain_of(const pgpu::kernel &kernel)
{
    floats y(2);
    kernel(one(), y);
    return y;
}

TEST(a_program_lists_and_finds_its_kernels)
{
    const auto code = pgpu::source::text("two.pgpu", "PGPU_KERNEL void first() {}\n"
                                                     "PGPU_KERNEL void second() {}");
    const auto program = device.compile_program(code.kernels({"first", "second"}));
    assert_true(program.kernel_names() == std::vector<std::string>({"first", "second"}));
    program.kernel("second")(one());
    assert_string_equal(pgpu_mock_get_launch(mock, 0)->kernel, "second");
    assert_throws(PGPU_NOT_FOUND, program.kernel("third"));
    assert_throws(PGPU_FILE_ERROR,
                  device.compile_program(pgpu::source::file("absent.pgpu").kernels({"k"})));
}

TEST(compile_settings_reach_the_compiler)
{
    device.compile_program(source_of_k().include_folders({"/usr"}).options({"-w"}));
    const std::string calls = pgpu_mock_calls(mock, PGPU_MOCK_EXACT);
    assert_non_null(std::strstr(calls.c_str(), "-I/usr"));
    assert_non_null(std::strstr(calls.c_str(), "-w"));
    assert_throws(PGPU_FILE_ERROR,
                  device.compile_program(source_of_k().with_host_code().linked({"absent.pgpu"})));
    if (profile == PGPU_MOCK_OPENCL_GPU)
        return;
    /* These mocks find a kernel whose name is anywhere in the text, where defines are put. */
    const auto code =
        pgpu::source::text("k.pgpu", "PGPU_KERNEL void NAME() {}").kernels({"chosen"});
    assert_throws(PGPU_NOT_FOUND, device.compile_program(code));
    assert_throws(PGPU_OK, device.compile_program(code.defines({"A", "NAME=chosen"})));
}

TEST(constants_are_set_from_containers)
{
    auto program = device.compile_program(define_gain_kernel());
    program.set_constant("gain", floats{3, 4});
    assert_true(gain_of(program.kernel("k")) == floats({3, 4}));
    if (profile != PGPU_MOCK_OPENCL_GPU) /* whose compiler does not know a constant's type */
        assert_throws(PGPU_BAD_ARGUMENT, program.set_constant("gain", std::vector<double>{3}));
}

TEST(a_kernel_sets_a_constant_from_a_list_or_a_value)
{
    auto kernel = device.compile(define_gain_kernel());
    kernel.set_constant("gain", {1.f, 2.f});
    assert_true(gain_of(kernel) == floats({1, 2}));
    kernel.set_constant("gain", 3.f);
    assert_true(gain_of(kernel) == floats({3, 2}));
    kernel.set_constant("gain", pgpu::vec{4.f, 5.f});
    assert_true(gain_of(kernel) == floats({4, 5}));
    assert_throws(PGPU_BAD_ARGUMENT, kernel.set_constant("gain", {1.f, 2.f, 3.f}));
    if (profile != PGPU_MOCK_OPENCL_GPU) /* whose compiler does not know a constant's type */
        assert_throws(PGPU_BAD_ARGUMENT, kernel.set_constant("gain", 3.0));
}

TEST(a_texture_is_bound_by_name)
{
    float seen = 0;
    define("k", "int n",
           [&](mock_launch) { seen = static_cast<float *>(pgpu_mock_variable(mock, "image"))[3]; });
    const auto code =
        pgpu::source::text("k.pgpu", "PGPU_TEXTURE_2D(image);\n"
                                     "PGPU_KERNEL void k(int n PGPU_USES_TEXTURE_2D(image)) {}");
    auto program = device.compile_program(code.kernels({"k"}));
    pgpu_texture_options options{};
    options.filter = PGPU_FILTER_LINEAR;
    floats pixels = {1, 2, 3, 4};
    program.bind_texture("image", {device, pgpu::texels(pixels, {1, 2}, 2), options});
    program.kernel("k")(one(), 1);
    assert_true(seen == 4);

    auto kernel = device.compile(code.kernels({"k"}));
    pixels[3] = 5;
    kernel.bind_texture("image", {device, pgpu::texels(pixels, {1, 2}, 2)});
    kernel(one(), 1);
    assert_true(seen == 5);
}

/* A bundle of the gain kernel, with a default variant for a problem of one size. */
static pgpu::bundle gain_bundle(bool lists_constants = false)
{
    define_gain_kernel();
    const char *const kernels[] = {"k", nullptr}, *const defines[] = {"B=4", nullptr};
    auto options = pgpu_sized(pgpu_compile_options{});
    options.source.path = "k.pgpu";
    options.source.text = gain_text;
    options.kernels = kernels;
    const char *const constants[] = {"gain", nullptr};
    options.constants = lists_constants ? constants : nullptr;
    pgpu::bundle bundle(
        pgpu::create<pgpu_bundle>(pgpu_bundle_create, nullptr, pgpu_mock_driver(mock), &options));
    auto variant = pgpu_sized(pgpu_variant{});
    variant.kernel = "k";
    variant.problem = "N=8";
    variant.defines = defines;
    variant.geometry.size = "N";
    variant.geometry.block = "B";
    pgpu::check(pgpu_bundle_add(bundle.get(), pgpu_mock_driver(mock), &variant));
    return bundle;
}

TEST(a_bundle_is_read_and_loaded)
{
    const auto made = gain_bundle();
    size_t count = 0;
    const void *bytes = pgpu_bundle_bytes(made.get(), &count);
    auto program = pgpu::bundle(bytes, count).load(device);
    program.set_constant("gain", pgpu::to_bytes(floats{3, 4}));
    assert_true(gain_of(program.kernel("k")) == floats({3, 4}));
    assert_throws(PGPU_BAD_ARGUMENT, program.set_constant("gain", 3.f));
    assert_throws(PGPU_FILE_ERROR, pgpu::bundle("absent.bundle"));
}

TEST(a_choice_runs_with_its_geometry_and_outlives_its_bundle)
{
    int n = 12;
    auto choice = gain_bundle().choose(device, "k", {n});
    assert_true(choice.match() == PGPU_MATCH_DEFAULT && choice.geometry().options.block[0] == 4);
    assert_true(choice.defines() == std::vector<std::string>{"B=4"});
    choice.set_constant("gain", pgpu::to_bytes(pgpu::vec{5.f, 6.f}));
    floats y(2);
    choice(y);
    assert_true(y == floats({5, 6}));
    const pgpu::buffer<float> z(device, 2);
    choice.enqueue({}, z);
    assert_true(z.download() == y);
    for (size_t i = 0; i < 2; i++)
        assert_int_equal(pgpu_mock_get_launch(mock, i)->grid[0], 3);
    assert_true(gain_of(choice) == y);

    choice = gain_bundle(true).choose(device, "k", {n});
    choice.set_constant("gain", {7.f, 8.f});
    assert_true(gain_of(choice) == floats({7, 8}));
    assert_throws(PGPU_BAD_ARGUMENT, gain_bundle().choose(device, "k"));
}
