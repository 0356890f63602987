/* What the tests of the C++ layer share. Each test runs on a CUDA, a HIP and an OpenCL mock, and
 * must leave its mock clean. */
#ifndef POLYGPU_TESTS_CPP_FIXTURE_HPP
#define POLYGPU_TESTS_CPP_FIXTURE_HPP

#include <polygpu/polygpu.hpp>

#include <cstring>
#include <functional>
#include <list>

/* This comes last, since cmocka's fail() macro would break the standard headers. */
#include <polygpu/mock_cmocka.h>

using floats = std::vector<float>;
using mock_launch = const pgpu_mock_launch *;
using kernel_body = std::function<void(mock_launch)>;

template <class T> T *array_at(mock_launch launch, size_t index)
{
    return static_cast<T *>(launch->arguments[index]);
}

template <class T> T value_at(mock_launch launch, size_t index)
{
    T value;
    std::memcpy(&value, launch->arguments[index], sizeof value);
    return value;
}

inline pgpu_mock_profile profile;
inline pgpu_mock *mock;
inline std::list<kernel_body> bodies;

/* Tells the mock a kernel's parameters, and what stands in for its code. */
inline void define(
    const char *name, const char *parameters, kernel_body body = [](mock_launch) {})
{
    auto definition = pgpu_sized(pgpu_mock_kernel{});
    definition.name = name;
    definition.parameters = parameters;
    definition.user = &bodies.emplace_back(std::move(body));
    definition.body = [](mock_launch launch, void *user) {
        (*static_cast<kernel_body *>(user))(launch);
    };
    pgpu_mock_define_kernel(mock, &definition);
}

inline pgpu::source source_of_k()
{
    return pgpu::source::text("k.pgpu", "PGPU_KERNEL void k() {}").kernels({"k"});
}

inline pgpu::kernel kernel_with(
    const pgpu::device &device, const char *parameters, kernel_body body = [](mock_launch) {})
{
    define("k", parameters, std::move(body));
    return device.compile(source_of_k());
}

/* Adds x to y, for three elements, and then spoils x. */
inline pgpu::kernel adding_kernel(const pgpu::device &device)
{
    return kernel_with(device, "float *y, float *x", [](mock_launch launch) {
        for (size_t i = 0; i < 3; i++)
            array_at<float>(launch, 0)[i] += std::exchange(array_at<float>(launch, 1)[i], -1.0f);
    });
}

inline pgpu::geometry one()
{
    return pgpu::grid(1).block(1);
}

inline pgpu::error thrown_by(const std::function<void()> &action)
{
    try {
        action();
    } catch (const pgpu::error &error) {
        return error;
    }
    return pgpu::error({PGPU_OK, 0, "nothing was thrown", "", ""});
}
#define assert_throws(expected, ...) \
    assert_int_equal(thrown_by([&] { (void)(__VA_ARGS__); }).status, expected)

using test_body = void(const pgpu::device &);
bool add_test(const char *name, test_body *body) noexcept;
#define TEST(name)                                                              \
    static test_body name;                                                      \
    [[maybe_unused]] static const bool name##_is_added = add_test(#name, name); \
    static void name([[maybe_unused]] const pgpu::device &device)

#endif
