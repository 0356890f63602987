/* Buffers, and the bytes that copies and fills leave in them. */
#include "fixture.h"

static void assert_holds(const char *expected)
{
    char bytes[32] = "";
    OK(pgpu_buffer_download(buffer, 0, bytes, pgpu_buffer_size(buffer), NULL));
    assert_string_equal(bytes, expected);
}

static void create_holding(const char *text)
{
    OK(pgpu_buffer_create(device, strlen(text), &buffer));
    OK(pgpu_buffer_upload(buffer, 0, text, strlen(text), NULL));
}

ON(ALL, copies_honour_offsets_and_views)
{
    pgpu_buffer *view;
    create_holding("abcdefghijkl");
    OK(pgpu_buffer_view(buffer, 5, 6, &view));
    OK(pgpu_buffer_upload(view, 1, "XY", 2, NULL));
    OK(pgpu_buffer_copy(buffer, 1, view, 2, 3, NULL));
    pgpu_buffer_release(view);
    assert_holds("aYijefXYijkl");
    assert_true(totals->bytes_uploaded == 14 && totals->bytes_copied == 3 &&
                totals->bytes_downloaded == 12);
}

ON(ALL, a_pattern_of_any_length_fills)
{
    create_holding("................");
    OK(pgpu_buffer_fill(buffer, 0, 16, "abcd", 4, NULL));
    OK(pgpu_buffer_fill(buffer, 2, 4, "EF", 2, NULL));
    OK(pgpu_buffer_fill(buffer, 1, 2, "-", 1, NULL));
    OK(pgpu_buffer_fill(buffer, 7, 9, "xyz", 3, NULL));
    assert_holds("a--FEFcxyzxyzxyz");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_fill(buffer, 0, 4, "xyz", 3, NULL), "does not divide");
}

ON(ALL, rows_are_copied_in_every_direction)
{
    char rows[] = "......";
    pgpu_buffer *other;
    create_holding("............");
    OK(pgpu_buffer_create(device, 8, &other));
    const pgpu_rows middle = {.buffer = other, .offset = 1, .pitch = 5};
    const pgpu_rows left = {.buffer = buffer, .offset = 4, .pitch = 4};
    OK(pgpu_buffer_copy_2d(&middle, &(pgpu_rows){.host = (char[]){"ab-cd"}, .pitch = 3}, 2, 2,
                           NULL));
    OK(pgpu_buffer_copy_2d(&left, &middle, 2, 2, NULL));
    pgpu_buffer_release(other);
    OK(pgpu_buffer_copy_2d(&(pgpu_rows){.buffer = buffer, .offset = 6, .pitch = 4}, &left, 1, 2,
                           NULL));
    OK(pgpu_buffer_copy_2d(&(pgpu_rows){.host = rows}, &left, 3, 2, NULL));
    assert_string_equal(rows, "abacdc");
    assert_holds("....aba.cdc.");
}

ON(ALL, a_bad_range_is_refused_before_the_driver_sees_it)
{
    char bytes[16];
    pgpu_buffer *view;
    create_holding("abcdefgh");
    pgpu_mock_forget(mock);
    const pgpu_rows host = {.host = bytes};
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_upload(buffer, 4, bytes, 5, NULL), "5 bytes at offset 4",
            "of 8 bytes");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_download(buffer, UINT64_MAX, bytes, 2, NULL), "source");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_download(buffer, 0, NULL, 2, NULL), "NULL");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_copy(buffer, 0, buffer, 3, 4, NULL), "overlap");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_view(buffer, 8, 1, &view), "do not fit");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_copy_2d(&host, &host, 1, 1, NULL), "neither");
    REFUSED(PGPU_BAD_ARGUMENT,
            pgpu_buffer_copy_2d(&host, &(pgpu_rows){.buffer = buffer, .pitch = 1}, 2, 2, NULL),
            "pitch");
    REFUSED(PGPU_BAD_ARGUMENT,
            pgpu_buffer_copy_2d(&host, &(pgpu_rows){.buffer = buffer}, 4, UINT64_MAX, NULL),
            "overflow");
    OK(pgpu_buffer_upload(buffer, 8, NULL, 0, NULL));
    OK(pgpu_buffer_fill(buffer, 8, 0, "x", 1, NULL));
    pgpu_assert_no_calls(mock);
}

ON(ALL, a_buffer_reaches_past_32_bits)
{
    const uint64_t last = UINT64_C(1) << 32;
    char byte = 0;
    OK(pgpu_buffer_create(device, last + 1, &buffer));
    OK(pgpu_buffer_upload(buffer, last, "x", 1, NULL));
    OK(pgpu_buffer_upload(buffer, 0, "y", 1, NULL));
    OK(pgpu_buffer_download(buffer, last, &byte, 1, NULL));
    assert_int_equal(byte, 'x');
}

ON(ALL, memory_runs_out_at_the_budget_and_comes_back)
{
    pgpu_buffer *second;
    REMAKE(.memory_bytes = 100);
    OK(open_device());
    REFUSED(PGPU_OUT_OF_MEMORY, pgpu_buffer_create(device, 101, &buffer), "at most 100");
    OK(pgpu_buffer_create(device, 60, &buffer));
    REFUSED(PGPU_OUT_OF_MEMORY, pgpu_buffer_create(device, 41, &second), "41 bytes");
    assert_string_equal(pgpu_last_error()->call, pick("cuMemAlloc", "hipMalloc", "clCreateBuffer"));
    assert_int_equal(pgpu_last_error()->native_code, profile == PGPU_MOCK_OPENCL_GPU ? -4 : 2);
    pgpu_buffer_release(buffer);
    OK(pgpu_buffer_create(device, 100, &buffer));
}

ON(H100, a_pitch_that_the_driver_refuses_is_copied_row_by_row)
{
    char bytes[6];
    pgpu_buffer *to;
    OK(pgpu_buffer_create(device, 6, &buffer));
    OK(pgpu_buffer_create(device, 4, &to));
    OK(pgpu_buffer_upload(buffer, 0, "ab-cd-", 6, NULL));
    pgpu_mock_fail(mock, &PGPU_MOCK_FAULT(.call = "cuMemcpy2DAsync", .code = 1));
    OK(pgpu_buffer_copy_2d(&(pgpu_rows){.buffer = to}, &(pgpu_rows){.buffer = buffer, .pitch = 3},
                           2, 2, NULL));
    OK(pgpu_buffer_download(to, 0, bytes, 4, NULL));
    assert_memory_equal(bytes, "abcd", 4);
    pgpu_buffer_release(to);
}

ON(H100, a_refusal_tells_another_handle_from_another_device)
{
    pgpu_buffer *view;
    create_holding("abc");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_view(buffer, 4, PGPU_REST, &view),
            "0 bytes at offset 4");
    for (int same = 0; same < 2; same++) {
        pgpu_device_release(other_device);
        OK(pgpu_device_open(same ? "cuda:0" : "cuda:1",
                            &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)), &other_device));
        REFUSED(PGPU_BAD_ARGUMENT,
                pgpu_buffer_fill(buffer, 0, 1, "x", 1, pgpu_device_default_stream(other_device)),
                same ? "another handle of cuda:0" : "another device (cuda:1) than cuda:0");
    }
}
