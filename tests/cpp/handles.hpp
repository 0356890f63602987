/* Ownership and errors. */
#include "fixture.hpp"

template <class... T>
constexpr bool
    move_only = ((std::is_nothrow_move_constructible_v<T> && std::is_nothrow_move_assignable_v<T> &&
                  !std::is_copy_constructible_v<T> && !std::is_copy_assignable_v<T>)&&...);
static_assert(move_only<pgpu::device, pgpu::program, pgpu::kernel, pgpu::stream, pgpu::event,
                        pgpu::buffer<float>, pgpu::texture, pgpu::launch, pgpu::sequence,
                        pgpu::bundle, pgpu::choice, pgpu::handle<pgpu_tensor>>);

TEST(a_move_hands_over_the_object_and_frees_the_old_one)
{
    pgpu::buffer<float> from(device, {1, 2, 3}), to(device, 100);
    const uint64_t before = pgpu_mock_get_totals(mock)->live_bytes;
    to = std::move(from);
    assert_null(from.get()); // NOLINT(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
    assert_int_equal(before - pgpu_mock_get_totals(mock)->live_bytes, sizeof(float[100]));
    assert_true(to.download() == floats({1, 2, 3}));
    pgpu_buffer_release(to.release());
}

TEST(any_c_object_can_be_owned)
{
    const auto pinned = pgpu::create<pgpu_host_buffer>(pgpu_host_buffer_create, device.get(), 64U);
    assert_int_equal(pgpu_host_buffer_size(pinned.get()), 64);
    assert_non_null(device.info().backend);
}

TEST(objects_can_be_members_that_start_empty)
{
    const struct {
        pgpu::program program;
        pgpu::kernel kernel;
        pgpu::event event;
        pgpu::texture texture;
        pgpu::launch launch;
        pgpu::sequence sequence;
        pgpu::bundle bundle;
        pgpu::choice choice;
    } empty = {};
    assert_throws(PGPU_BAD_ARGUMENT, empty.program.kernel("k"));
    assert_throws(PGPU_BAD_ARGUMENT, empty.kernel(one()));
    assert_throws(PGPU_BAD_ARGUMENT, empty.event.record());
    assert_throws(PGPU_BAD_ARGUMENT, empty.texture.read({}));
    assert_throws(PGPU_BAD_ARGUMENT, empty.launch.download());
    assert_throws(PGPU_BAD_ARGUMENT, empty.sequence.run());
    assert_throws(PGPU_BAD_ARGUMENT, empty.bundle.load(device));
    assert_throws(PGPU_BAD_ARGUMENT, empty.choice());
}

TEST(a_failed_compile_throws_its_log)
{
    pgpu_mock_set_compile_log(mock, "k.pgpu:1: error: no");
    const auto error = thrown_by([&] { device.compile(source_of_k()); });
    assert_int_equal(error.status, PGPU_COMPILE_FAILED);
    assert_string_equal(error.what(), pgpu_last_error()->message);
    assert_throws(PGPU_BAD_ARGUMENT, pgpu::check(pgpu_stream_wait(nullptr, 1)));
    assert_non_null(std::strstr(error.log.c_str(), "error: no"));
}

TEST(a_driver_failure_throws_its_call_and_code)
{
    auto fault = pgpu_sized(pgpu_mock_fault{});
    fault.call = profile == PGPU_MOCK_H100    ? "cuMemAlloc"
                 : profile == PGPU_MOCK_MI250 ? "hipMalloc"
                                              : "clCreateBuffer";
    pgpu_mock_fail(mock, &fault);
    const auto error = thrown_by([&] { return pgpu::buffer<float>(device, 4); });
    assert_int_equal(error.status, PGPU_OUT_OF_MEMORY);
    assert_string_equal(error.call.c_str(), fault.call);
    assert_int_not_equal(error.native_code, 0);
}

TEST(check_does_not_blame_an_earlier_failure)
{
    assert_throws(PGPU_BAD_ARGUMENT, pgpu::check(pgpu_stream_wait(nullptr, 1)));
    assert_throws(PGPU_OK, pgpu::check(PGPU_OK));
    assert_string_equal(thrown_by([] { pgpu::check(PGPU_TIMEOUT); }).what(),
                        pgpu_status_name(PGPU_TIMEOUT));
}
