/* How C++ values reach a kernel. */
#include "fixture.hpp"

struct particle {
    float mass;
    int32_t charge;
    int32_t spin;
};
enum class colour : uint16_t {
    red = 1,
    blue = 513
};

using pgpu::detail::type_of;
static_assert(type_of<long long>() == PGPU_I64 && type_of<unsigned long long>() == PGPU_U64);
static_assert(type_of<long>() == (sizeof(long) == 8 ? PGPU_I64 : PGPU_I32));
static_assert(type_of<char>() == (std::is_signed_v<char> ? PGPU_I8 : PGPU_U8));
static_assert(type_of<short>() == PGPU_I16 && type_of<char32_t>() == PGPU_U32);
static_assert(type_of<bool>() == PGPU_BOOL && type_of<colour>() == PGPU_U16);
static_assert(type_of<std::complex<float>>() == PGPU_C64);
static_assert(type_of<std::complex<double>>() == PGPU_C128);
static_assert(type_of<particle>() == PGPU_UNTYPED);
static_assert(!pgpu::detail::is_container<std::vector<bool>>);
static_assert(!pgpu::detail::is_container<std::list<float>>);
static_assert(!pgpu::detail::is_container<float *>);
static_assert(type_of<std::array<std::array<const int16_t, 2>, 3>>() == PGPU_I16);
static_assert(type_of<std::array<particle, 2>>() == PGPU_UNTYPED);

TEST(scalars_arrive_by_value)
{
    bool right = false;
    const auto kernel = kernel_with(
        device,
        "signed char a, unsigned short b, int c, long d, long long e, unsigned long f, float g, "
        "double h",
        [&](mock_launch launch) {
            right =
                value_at<int8_t>(launch, 0) == 'a' && value_at<colour>(launch, 1) == colour::blue &&
                value_at<int>(launch, 2) == -3 && value_at<int64_t>(launch, 3) == -4 &&
                value_at<int64_t>(launch, 4) == 5LL << 40 && value_at<uint64_t>(launch, 5) == 6 &&
                value_at<float>(launch, 6) == 7.5f && value_at<double>(launch, 7) == 8.25;
        });
    const int c = -3;
    size_t f = 6;
    kernel(one(), 'a', colour::blue, c, -4L, 5LL << 40, f, 7.5f, 8.25);
    assert_true(right);
}

TEST(bools_complex_numbers_and_structs_arrive_by_value)
{
    bool right = false;
    const auto kernel =
        kernel_with(device, "bool a, float2 b, double2 c, struct[12] d", [&](mock_launch l) {
            right = value_at<bool>(l, 0) && value_at<std::complex<float>>(l, 1).imag() == 2 &&
                    value_at<std::complex<double>>(l, 2).imag() == 4 &&
                    value_at<particle>(l, 3).spin == 7;
        });
    kernel(one(), true, std::complex<float>(1, 2), std::complex<double>(3, 4), particle{5, 6, 7});
    assert_true(right);
}

TEST(a_vec_arrives_by_value)
{
    bool right = false;
    const auto kernel = kernel_with(device, "float4 a, double4 b", [&](mock_launch launch) {
        right = array_at<float>(launch, 0)[3] == 4 && array_at<double>(launch, 1)[3] == 8;
    });
    const std::array<double, 4> b = {5, 6, 7, 8};
    kernel(one(), pgpu::vec{1.f, 2.f, 3.f, 4.f}, pgpu::vec{b});
    assert_true(right);
    assert_throws(PGPU_BAD_ARGUMENT, kernel(one(), pgpu::vec{1, 2, 3, 4}, pgpu::vec{b}));
    assert_throws(PGPU_BAD_ARGUMENT, kernel(one(), pgpu::vec{1.f, 2.f}, pgpu::vec{b}));
}

TEST(arguments_of_the_wrong_type_are_refused)
{
    const auto kernel = kernel_with(device, "float *y, float factor");
    floats y(3);
    assert_throws(PGPU_BAD_ARGUMENT, kernel(one(), y, 2.0));
    assert_throws(PGPU_BAD_ARGUMENT, kernel(one(), std::vector<int>(3), 2.0f));
    assert_throws(PGPU_BAD_ARGUMENT, kernel(one(), pgpu::buffer<int>(device, 3), 2.0f));
    assert_throws(PGPU_BAD_ARGUMENT, kernel(one()));
}

#if defined(__FLT16_MAX__) && defined(__SSE2__)
static_assert(type_of<_Float16>() == PGPU_F16);

TEST(halves_are_not_taken_for_floats)
{
    const auto kernel = kernel_with(device, "float *y");
    std::vector<_Float16> halves(4);
    assert_throws(PGPU_BAD_ARGUMENT, kernel(one(), halves));
    assert_throws(PGPU_BAD_ARGUMENT, kernel(one(), pgpu::buffer(device, halves)));
}
#endif

TEST(elements_that_are_arrays_have_the_type_of_their_lanes)
{
    const auto add = adding_kernel(device);
    std::vector<std::array<float, 2>> y = {{1, 2}, {3, 4}};
    add(one(), y, pgpu::buffer(device, y));
    assert_true(y[1][0] == 6 && y[1][1] == 4);
    std::vector<std::array<double, 2>> doubles(2);
    assert_throws(PGPU_BAD_ARGUMENT, add(one(), y, doubles));
    assert_throws(PGPU_BAD_ARGUMENT, add(one(), y, pgpu::buffer(device, doubles)));
}

TEST(triples_are_refused_where_they_are_padded_otherwise)
{
    const auto kernel = kernel_with(device, "float3 *points");
    std::vector<std::array<float, 3>> packed(4);
    const pgpu::buffer<pgpu::vec<float, 4>> padded(device, 3);
    const bool pads = profile == PGPU_MOCK_OPENCL_GPU;
    assert_throws(pads ? PGPU_BAD_ARGUMENT : PGPU_OK, kernel(one(), packed));
    assert_throws(pads ? PGPU_OK : PGPU_BAD_ARGUMENT, kernel(one(), padded));
}

TEST(writable_containers_are_read_back)
{
    const auto add = adding_kernel(device);
    floats y = {1, 2, 3};
    std::array<float, 3> x = {10, 20, 30};
    add(one(), y, x);
    assert_true(y == floats({11, 22, 33}) && x[2] == -1);

    float row[3] = {1, 2, 3}, column[3][1] = {{4}, {5}, {6}};
    add(one(), row, column);
    assert_true(row[2] == 9 && column[2][0] == -1);
}

TEST(const_containers_and_temporaries_are_only_inputs)
{
    const auto add = adding_kernel(device);
    floats y = {1, 2, 3}, x = {10, 20, 30};
    add(one(), y, std::as_const(x));
    add(one(), y, floats{100, 200, 300});
    assert_true(y == floats({111, 222, 333}) && x == floats({10, 20, 30}));
    assert_int_equal(pgpu_mock_get_totals(mock)->bytes_downloaded, 2 * sizeof(float[3]));
}

TEST(a_view_of_const_elements_is_only_an_input)
{
    std::initializer_list<float> view = {10, 20, 30};
    floats y = {1, 2, 3};
    adding_kernel(device)(one(), y, view);
    assert_true(y[2] == 33 && view.begin()[2] == 30);
}

TEST(a_view_of_writable_elements_is_read_back_however_it_is_held)
{
    class span
    {
        floats *owner;

      public:
        explicit span(floats *values) : owner(values)
        {
        }
        [[nodiscard]] float *data() const
        {
            return owner->data();
        }
        [[nodiscard]] size_t size() const
        {
            return owner->size();
        }
    };
    floats y = {1, 2, 3};
    const floats x = {10, 20, 30};
    const span view(&y);
    const auto add = adding_kernel(device);
    add(one(), view, x);
    add(one(), span{&y}, x);
    assert_true(y == floats({21, 42, 63}));
}

TEST(in_and_out_set_the_direction)
{
    floats y = {1, 2, 3}, x = {10, 20, 30};
    adding_kernel(device)(one(), pgpu::out(y), pgpu::in(x));
    assert_true(y == floats({10, 20, 30}) && x == y);
}

TEST(containers_of_structs_go_as_bytes)
{
    const auto kernel = kernel_with(device, "float *particles", [](mock_launch launch) {
        array_at<particle>(launch, 0)[1].spin *= 2;
    });
    std::vector<particle> particles = {{1, 2, 3}, {4, 5, 6}};
    kernel(one(), particles);
    assert_int_equal(particles[1].spin, 12);

    const pgpu::buffer resident(device, particles);
    kernel(one(), resident);
    assert_int_equal(resident.download()[1].spin, 24);
}

TEST(bytes_and_large_structs_match_any_pointer)
{
    floats y = {1, 2, 3};
    const auto add = adding_kernel(device);
    add(one(), y, pgpu::to_bytes(floats{10, 20, 30}));
    struct table {
        float values[20000];
    };
    std::vector<table> tables(1);
    tables[0].values[2] = 300;
    add(one(), y, tables);
    assert_true(y == floats({11, 22, 333}));
}

TEST(null_empty_and_c_arguments_pass_through)
{
    bool right = false;
    const auto kernel = kernel_with(device, "float *a, float *b, int c", [&](mock_launch launch) {
        right = !launch->arguments[0] && value_at<int>(launch, 2) == 7;
    });
    floats empty;
    kernel(one(), nullptr, empty, pgpu_argument_i32(7));
    assert_true(right);
}
