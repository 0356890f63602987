/* cmocka assertions over a mock. A failed assertion is reported at the line that uses it.
 *
 *     pgpu_buffer *buffer;
 *     pgpu_mock_forget(mock);
 *     pgpu_assert_ok(pgpu_buffer_create(device, 20, &buffer));
 *     pgpu_assert_calls(mock, "cuMemAlloc(20) -> $buffer");
 */
#ifndef POLYGPU_MOCK_CMOCKA_H
#define POLYGPU_MOCK_CMOCKA_H

#include <polygpu/mock.h>
#include <polygpu/polygpu.h>

/* cmocka.h needs these two headers to be included first. */
#include <setjmp.h>
#include <stdarg.h>

PGPU_BEGIN
#include <cmocka.h>
PGPU_END

/* Asserts that a mock's check returns NULL, and otherwise prints the check's whole report. */
#define pgpu_assert_no_report(check)                                                        \
    do {                                                                                    \
        const char *pgpu_report_ = (check);                                                 \
        if (pgpu_report_) {                                                                 \
            /* cmocka cuts each message short, so the report goes out a piece at a time. */ \
            for (; *pgpu_report_; pgpu_report_++)                                           \
                print_error("%c", *pgpu_report_);                                           \
            fail();                                                                         \
        }                                                                                   \
    } while (0)

/* Asserts that the calls since the last expectation are exactly the given calls, in order. The
 * arguments after `mock` are a printf format for a trace: see pgpu_mock_expect. */
#define pgpu_assert_calls(mock, ...) \
    pgpu_assert_no_report(pgpu_mock_expect(mock, PGPU_MOCK_EXACT, __VA_ARGS__))

/* Asserts that the calls since the last expectation include the given calls, in order. */
#define pgpu_assert_calls_include(mock, ...) \
    pgpu_assert_no_report(pgpu_mock_expect(mock, PGPU_MOCK_SUBSEQUENCE, __VA_ARGS__))

/* Asserts that the calls since the last expectation are exactly those in a trace file. Setting
 * POLYGPU_UPDATE_TRACES to 1 rewrites the file instead of failing. */
#define pgpu_assert_trace(mock, path) \
    pgpu_assert_no_report(pgpu_mock_expect_file(mock, PGPU_MOCK_EXACT, path))

/* Asserts that there was no call since the last expectation, housekeeping aside. */
#define pgpu_assert_no_calls(mock) pgpu_assert_calls(mock, "%s", "")

/* Asserts that nothing was misused or leaked: see pgpu_mock_verify. */
#define pgpu_assert_clean(mock) pgpu_assert_no_report(pgpu_mock_verify(mock))

/* Asserts that a polygpu call returns PGPU_OK, and otherwise prints the call and its error. */
#define pgpu_assert_ok(call)                                       \
    do {                                                           \
        if ((call) != PGPU_OK)                                     \
            fail_msg("%s: %s", #call, pgpu_last_error()->message); \
    } while (0)

#endif
