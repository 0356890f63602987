#include "support.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

static char folder[128];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void)
{
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/polygpu-test-XXXXXX",
                 parent && *parent ? parent : "/tmp");
        assert_non_null(mkdtemp(folder));
        assert_int_equal(atexit(remove_folder), 0);
    }
    return folder;
}

const char *scratch_file(const char *name, const void *contents, size_t size)
{
    static char path[512];
    snprintf(path, sizeof path, "%s/%s", scratch_folder(), name);
    for (char *slash = strchr(path + strlen(folder) + 1, '/'); slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    /* A file that is emptied and written again is sent to the disk at once by ext4. */
    const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    assert_int_equal(write(file, contents, size), size);
    assert_int_equal(ftruncate(file, (off_t)size) || close(file), 0);
    return path;
}
