#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void expect_phrase(const char *text, const char *phrase, const char *file, int line)
{
    if (strstr(text, phrase))
        return;
    print_error("'%s' is not in: %s\n", phrase, text);
    _fail(file, line);
}

void expect_status(pgpu_status expected, pgpu_status actual, const char *const *phrases,
                   const char *file, int line)
{
    const pgpu_error *error = pgpu_last_error();
    if (actual != expected || (actual != PGPU_OK && error->status != actual)) {
        print_error("expected '%s', got '%s'; the last error is: %s\n%s",
                    pgpu_status_name(expected), pgpu_status_name(actual), error->message,
                    error->log);
        _fail(file, line);
    }
    for (; phrases && *phrases; phrases++)
        expect_phrase(error->message, *phrases, file, line);
}

int skip_without(const char *what, const char *reason)
{
    const char *required = getenv("POLYGPU_TEST_REQUIRE");
    char list[256];
    char entry[64];
    snprintf(list, sizeof list, ",%s,", required ? required : "");
    snprintf(entry, sizeof entry, ",%s,", what);
    bool fails = strstr(list, entry);
    printf("%s: %s is absent: %s\n", fails ? "FAILED" : "SKIPPED", what, reason);
    return fails ? 1 : 77;
}

const char *scratch_sparse_file(const char *name, long size)
{
    const char *path = scratch_file(name, "", 0);
    FILE *file = fopen(path, "wb");
    if (!file || fseek(file, size - 1, SEEK_SET) != 0 || fputc(0, file) != 0 || fclose(file) != 0)
        abort();
    return path;
}
