/* Runs the tests of the C++ layer. The topics are headers, since compiling each by itself takes
 * twice as long. */
#include "arguments.hpp"
#include "handles.hpp"
#include "memory.hpp"
#include "programs.hpp"
#include "running.hpp"

/* Runs a test on a fresh mock. No exception may pass through cmocka, which is C. */
static void on_a_mock(void **state)
{
    auto mock_options = pgpu_sized(pgpu_mock_options{});
    mock_options.profile = profile;
    mock = pgpu_mock_create(&mock_options);
    pgpu_device_options options{};
    options.driver = pgpu_mock_driver(mock);
    const auto error =
        thrown_by([&] { reinterpret_cast<test_body *> (*state)(pgpu::device("auto", options)); });
    if (error.status != PGPU_OK)
        fail_msg("%s", error.what());
    pgpu_assert_clean(mock);
    pgpu_mock_release(mock);
    bodies.clear();
}

static std::vector<CMUnitTest> &tests()
{
    static std::vector<CMUnitTest> all;
    return all;
}

bool add_test(const char *name, test_body *body) noexcept
{
    tests().push_back({name, on_a_mock, nullptr, nullptr, reinterpret_cast<void *>(body)});
    return true;
}

int main()
{
    int failures = 0;
    for (const auto &[name, each] : {std::pair{"cuda", PGPU_MOCK_H100},
                                     {"hip", PGPU_MOCK_MI250},
                                     {"opencl", PGPU_MOCK_OPENCL_GPU}}) {
        profile = each;
        failures += _cmocka_run_group_tests(name, tests().data(), tests().size(), nullptr, nullptr);
    }
    return failures != 0;
}
