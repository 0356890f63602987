/* What the C tests share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <polygpu/mock_cmocka.h>
#include <polygpu/native.h>
#include <polygpu/polygpu.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define OK(call) expect_status(PGPU_OK, (call), NULL, __FILE__, __LINE__)

/* The call fails with this status, and its message has each of the phrases. */
#define REFUSED(status, call, ...) \
    expect_status((status), (call), PGPU_LIST(__VA_ARGS__), __FILE__, __LINE__)

#define assert_contains(text, phrase) expect_phrase((text), (phrase), __FILE__, __LINE__)

/* Defines a test that takes no state. */
#define TEST(name) static void name(void **state __attribute__((unused)))

void expect_status(pgpu_status expected, pgpu_status actual, const char *const *phrases,
                   const char *file, int line);
void expect_phrase(const char *text, const char *phrase, const char *file, int line);

/* Says why a whole program cannot run, and gives its exit status: a skip; or a failure if
 * POLYGPU_TEST_REQUIRE, a list such as "opencl,nvrtc", has `what`. */
int skip_without(const char *what, const char *reason);

/* A folder that is removed at exit. The path is valid until then. */
const char *scratch_folder(void);
/* Writes a file there, making its folders, and returns its path until the next call. */
const char *scratch_file(const char *name, const void *contents, size_t size);
/* The same for a file of zeros, which takes no room where files can have holes. */
const char *scratch_sparse_file(const char *name, long size);

#endif
