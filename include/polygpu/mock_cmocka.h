/* cmocka assertions over a mock. Each fails at the line that uses it. */
#ifndef POLYGPU_MOCK_CMOCKA_H
#define POLYGPU_MOCK_CMOCKA_H

#include <polygpu/mock.h>
#include <polygpu/polygpu.h>

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>

PGPU_BEGIN
#include <cmocka.h>
PGPU_END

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

/* The calls since the last expectation are exactly these, in this order. */
#define pgpu_assert_calls(mock, ...) \
    pgpu_assert_no_report(pgpu_mock_expect(mock, PGPU_MOCK_EXACT, __VA_ARGS__))

/* They include these, in this order. */
#define pgpu_assert_calls_include(mock, ...) \
    pgpu_assert_no_report(pgpu_mock_expect(mock, PGPU_MOCK_SUBSEQUENCE, __VA_ARGS__))

/* They are exactly those in a trace file, which POLYGPU_UPDATE_TRACES=1 rewrites. */
#define pgpu_assert_trace(mock, path) \
    pgpu_assert_no_report(pgpu_mock_expect_file(mock, PGPU_MOCK_EXACT, path))

#define pgpu_assert_no_calls(mock) pgpu_assert_calls(mock, "%s", "")

/* Nothing was misused or leaked. */
#define pgpu_assert_clean(mock) pgpu_assert_no_report(pgpu_mock_verify(mock))

/* A polygpu call succeeds. */
#define pgpu_assert_ok(call)                                       \
    do {                                                           \
        if ((call) != PGPU_OK)                                     \
            fail_msg("%s: %s", #call, pgpu_last_error()->message); \
    } while (0)

#endif
