/* Trace files as expectations. */
#include <stdlib.h>
#include <string.h>

#include "mock/checks.h"

#define UPDATE_SETTING "POLYGPU_UPDATE_TRACES"

enum {
    LARGEST_TRACE = 1 << 30
};

static const char *rewrite(pgpu_mock *mock, const char *path, const char *calls)
{
    struct text text = {0};
    text_append(&text, TRACE_HEADER "\n%s", calls);
    int error = text.failed ? 0
                            : os_file_replace(path, &(struct os_bytes){text.data, text.size}, 1,
                                              OS_FILE_OF_USER);
    if (!error && !text.failed) {
        text_free(&text);
        return NULL;
    }
    text_free(&text);
    text_append(&text, "cannot write %s: %s\n", path, error ? strerror(error) : "out of memory");
    return mock_lend_locking(mock, &text);
}

/* A file with no heading is taken to be of this version. */
static bool is_of_another_version(const char *trace)
{
    const size_t length = strlen(TRACE_HEADER);
    return strncmp(trace, TRACE_HEADER, length - 1) == 0 &&
           !(string_starts_with(trace, TRACE_HEADER) && strchr("\r\n ", trace[length]));
}

const char *pgpu_mock_expect_file(pgpu_mock *mock, uint32_t how, const char *path)
{
    struct text file = {0};
    struct text report = {0};
    if (calls_refuse_check(mock, how, &report))
        return mock_lend_locking(mock, &report);
    const char *calls = pgpu_mock_calls(mock, how);
    const int error = os_file_read(path, LARGEST_TRACE, &file);
    const char *trace = string_skip_mark(text_string(&file));
    const char *mismatch = pgpu_mock_expect(mock, how, "%s", trace);
    const bool foreign = is_of_another_version(trace);
    if (error)
        text_append(&report, "cannot read %s: %s\n", path, strerror(error));
    else if (foreign)
        text_append(&report, "%s starts with '%.*s', and this polygpu reads '" TRACE_HEADER "'\n",
                    path, (int)strcspn(trace, "\r\n"), trace);
    else if (mismatch)
        text_append(&report, "%s: %s", path, mismatch);
    text_free(&file);
    if (!error && !foreign && !mismatch)
        return NULL;

    const char *update = os_getenv(UPDATE_SETTING);
    if (update && strcmp(update, "1") == 0 && !foreign) {
        text_free(&report);
        return rewrite(mock, path, calls);
    }
    if (!foreign)
        text_append(&report,
                    "if the calls are right, " UPDATE_SETTING "=1 writes them to the file\n");
    return mock_lend_locking(mock, &report);
}
