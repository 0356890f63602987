/* 64-bit integers in a program of Microsoft's compiler, which rounds a long double to 53 bits. */
#include "launch/numbers.h"
#include "tune/job/npy_array.h"

#include "support.h"

#define LARGE 18446744073709551557U
#define LARGE_TEXT "18446744073709551557"

static int round_as_a_double(void **state)
{
    const uint16_t control = 0x27F;
    volatile long double one = 1;
    (void)state;
    __asm__ volatile("fldcw %0" : : "m"(control) : "memory");
    return one + 0x1p-60L != 1;
}

TEST(an_element_is_read_and_spelled_exactly)
{
    uint64_t value = 0;
    struct text text = {0};
    assert_true(element_parse(PGPU_U64, LARGE_TEXT, &value));
    assert_int_equal(value, LARGE);
    element_append(&text, PGPU_U64, &value, 0);
    assert_string_equal(text.data, LARGE_TEXT);
    text_free(&text);
}

TEST(an_output_that_is_wrong_by_one_is_found)
{
    uint64_t values[] = {LARGE, LARGE + 1};
    struct npy_array arrays[2];
    for (size_t i = 0; i < COUNT(arrays); i++)
        arrays[i] = (struct npy_array){
            .array = {
                .host = &values[i], .type = PGPU_U64, .lanes = 1, .dimensions = 1, .shape = {1}}};
    assert_int_equal(npy_compare(&arrays[0], &arrays[1], "y", (struct tolerance){0, 0}),
                     PGPU_BAD_ARGUMENT);
    assert_int_equal(npy_compare(&arrays[0], &arrays[1], "y", (struct tolerance){0, 1}), PGPU_OK);
}

TEST(an_argument_is_converted_and_described_exactly)
{
    pgpu_argument argument = {.kind = PGPU_ARGUMENT_VALUE, .array = {.type = PGPU_U64, .lanes = 1}};
    uint64_t value = 0;
    struct text text = {0};
    memcpy(argument.value, &(uint64_t){LARGE}, sizeof value);
    assert_true(value_adapt(&argument, PGPU_U64, &value));
    assert_int_equal(value, LARGE);
    value_describe(&argument, &text);
    assert_string_equal(text.data, LARGE_TEXT);
    text_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_element_is_read_and_spelled_exactly),
        cmocka_unit_test(an_output_that_is_wrong_by_one_is_found),
        cmocka_unit_test(an_argument_is_converted_and_described_exactly)};
    return cmocka_run_group_tests(tests, round_as_a_double, NULL);
}
