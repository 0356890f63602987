/* Which modes a compile tries, and what it says when none works. A scripted backend stands for the
 * compilers, with lines from their real logs. */
#include <stdio.h>
#include <string.h>

#include "compile/compile.h"
#include "support.h"

#define UNDEFINED "k.cu(2): error: identifier \"INFINITY\" is undefined\n"
#define TYPO "k.cu(3): error: expected a \";\"\n"
#define NO_IOSTREAM "k.cu(1): catastrophic error: cannot open source file \"iostream\"\n"
#define AMBIGUOUS "error: cannot determine which instance of overloaded function \"k\" is intended"
#define ABSENT "install it"
#define PROGRAM "#include <iostream>\nint main() {}"

/* For each mode: NULL to succeed, ABSENT for no compiler, or else the log of a failure. */
struct script {
    const char *logs[MODE_WHOLE + 1];
    const char *text;
    uint32_t flags;
};

static struct script script;
static char asked[64]; /* the last name that an ambiguous kernel was asked for by */
static char tried[8];  /* a letter for each mode that was tried */

static pgpu_status compile_by_script(const struct target *target, struct compile_request *request,
                                     pgpu_artifact *artifact)
{
    (void)target;
    const char *log = script.logs[request->mode];
    if (log && strcmp(log, AMBIGUOUS) == 0) {
        snprintf(asked, sizeof asked, "%s", artifact->kernels->name);
        text_append_string(&artifact->log, log);
        return strchr(asked, '(') ? PGPU_OK : FAIL(PGPU_NOT_FOUND, "no single one");
    }
    tried[strlen(tried)] = "pisw"[request->mode];
    if (log && strcmp(log, ABSENT) == 0)
        return FAIL(PGPU_NO_DRIVER, ABSENT);
    text_append_string(&artifact->log, log ? log : "");
    return log ? FAIL(PGPU_COMPILE_FAILED, "it failed") : PGPU_OK;
}

static bool identify_nothing(const struct connection *connection, struct text *identity)
{
    (void)connection;
    (void)identity;
    return false;
}

static pgpu_status compile_with(struct script given)
{
    static const struct vtable vtable = {.compile = compile_by_script,
                                         .identify_full_compiler = identify_nothing};
    static const struct backend backend = {
        .languages = {PGPU_LANGUAGE_CUDA}, .finds_system_headers = true, .vtable = &vtable};
    pgpu_artifact artifact = {0};
    script = given;
    memset(tried, 0, sizeof tried);
    const pgpu_status status = artifact_compile(
        &(struct target){&(struct connection){.backend = &backend}, NULL, "sm_90"},
        &PGPU_COMPILE_OPTIONS(.flags = PGPU_COMPILE_NO_CACHE | given.flags,
                              .source = {.path = "k.cu", .text = given.text ? given.text : "k"},
                              .kernels = PGPU_LIST("k"), .defines = PGPU_LIST("TILE=8", "N=64")),
        &artifact);
    if (status == PGPU_OK)
        assert_string_equal(artifact.kernels->name, "k");
    artifact_clear(&artifact);
    return status;
}
#define COMPILE(...) compile_with((struct script){__VA_ARGS__})
#define WHOLE .flags = PGPU_COMPILE_HOST_CODE

TEST(a_source_that_compiles_is_compiled_once)
{
    OK(COMPILE(.text = PROGRAM, WHOLE));
    assert_string_equal(tried, "p");
}

TEST(an_unknown_name_brings_in_what_nvcc_has)
{
    OK(COMPILE(.logs = {UNDEFINED}));
    assert_string_equal(tried, "pi");
}

TEST(the_error_shown_is_the_sources_own)
{
    REFUSED(PGPU_COMPILE_FAILED, COMPILE(.logs = {UNDEFINED TYPO, TYPO}), "k.cu(3)");
    REFUSED(PGPU_COMPILE_FAILED, COMPILE(.logs = {TYPO, "k.cu(1): error: a clash\n" TYPO}, WHOLE),
            "k.cu(3)");
    assert_string_equal(pgpu_last_error()->log, TYPO);
    assert_string_equal(tried, "pi");
}

TEST(a_limit_or_an_assertion_is_not_tried_again)
{
    REFUSED(
        PGPU_RESOURCE_LIMIT,
        COMPILE(.logs = {"ptxas error   : k uses too much shared data\n"}, .text = PROGRAM, WHOLE),
        "too much");
    assert_string_equal(tried, "p");
    REFUSED(PGPU_COMPILE_FAILED,
            COMPILE(.logs = {"k.cu(1): error: static assertion failed\n"}, .text = PROGRAM, WHOLE),
            "assertion");
    assert_string_equal(tried, "p");
}

TEST(the_systems_library_is_not_mixed_with_the_supplied_one)
{
    OK(COMPILE(.logs = {"/usr/include/c++/12/tuple:9:1: error: unknown type\n"},
               .text = "#include <tuple>"));
    assert_string_equal(tried, "ps");
    OK(COMPILE(.logs = {UNDEFINED, UNDEFINED}, .text = "#include <limits>"));
    assert_string_equal(tried, "pis");
    REFUSED(PGPU_COMPILE_FAILED,
            COMPILE(.logs = {TYPO, TYPO, NO_IOSTREAM}, .text = "#include <limits>"), "k.cu(3)");
}

TEST(host_code_starts_a_process_only_if_that_is_allowed)
{
    REFUSED(PGPU_COMPILE_FAILED, COMPILE(.logs = {NO_IOSTREAM}, .text = PROGRAM), "iostream",
            "has host code", "PGPU_COMPILE_HOST_CODE");
    assert_string_equal(tried, "p");
    OK(COMPILE(.logs = {NO_IOSTREAM}, .text = PROGRAM, WHOLE));
    assert_string_equal(tried, "pw");
    REFUSED(PGPU_COMPILE_FAILED,
            COMPILE(.logs = {NO_IOSTREAM, [MODE_WHOLE] = TYPO}, .text = PROGRAM, WHOLE), "k.cu(3)");
}

TEST(a_plain_main_becomes_device_code_only_for_want_of_a_full_compiler)
{
    const char *log = "k.cu(2): error: host functions are not allowed in JIT mode\n";
    OK(COMPILE(.logs = {log}, .text = "int main() {}", WHOLE));
    assert_string_equal(tried, "pw");
    OK(COMPILE(.logs = {log, [MODE_WHOLE] = ABSENT}, .text = "int main() {}", WHOLE));
    assert_string_equal(tried, "pwi");
}

TEST(with_no_full_compiler_only_host_code_is_blamed_on_that)
{
    for (const char *const *text = PGPU_LIST(PROGRAM, "#include <iostream>"); *text; text++)
        REFUSED(PGPU_COMPILE_FAILED,
                COMPILE(.logs = {NO_IOSTREAM, [MODE_WHOLE] = ABSENT}, .text = *text, WHOLE),
                "has host code", ABSENT);
    REFUSED(PGPU_COMPILE_FAILED,
            COMPILE(.logs = {"k.cu(1): error: cannot open source file \"mine.h\"\n", [MODE_WHOLE] =
                                                                                         ABSENT},
                    .text = "#include \"mine.h\" // main()", WHOLE),
            "mine.h", "looked among");
    assert_null(strstr(pgpu_last_error()->message, "host code"));
}

TEST(an_error_in_a_vendors_header_names_the_define_and_the_users_line)
{
    const char *const logs[] = {"cub/a.cuh(7): error: expected a \">\"\n  template <int N> struct "
                                "a;\n at line 12 of k.cu\n",
                                "In file included from k.cu:12:\ncub/a.cuh:7:1: error: expected "
                                "'>'\n 7 | template <int N>\n"};
    for (size_t i = 0; i < COUNT(logs); i++)
        REFUSED(PGPU_COMPILE_FAILED, COMPILE(.logs = {logs[i], logs[i]}), "reached from k.cu:12",
                "the define N=64");
    const char *own = "k.cu(7): error: expected a \">\"\n  template <int N> struct a;\n";
    REFUSED(PGPU_COMPILE_FAILED, COMPILE(.logs = {own, own}), "k.cu(7)");
    assert_null(strstr(pgpu_last_error()->message, "define"));
}

TEST(a_known_error_comes_with_its_remedy)
{
    const char *log = "k.cu(2): error: identifier \"__shfl_down\" is undefined\n";
    REFUSED(PGPU_COMPILE_FAILED, COMPILE(.logs = {log, log}), "__shfl_sync");
}

TEST(a_kernel_may_share_its_name_with_a_host_function)
{
    OK(COMPILE(.logs = {AMBIGUOUS},
               .text = "void k(int); __global__ void k(a::b *y, // out\n int n) {}"));
    assert_string_equal(asked, "k(a::b *y, int n)");
    REFUSED(PGPU_NOT_FOUND,
            COMPILE(.logs = {AMBIGUOUS},
                    .text = "__global__ void k(int) {} __global__ void k(float x) {}"),
            "'k(int)' or 'k(float x)'");
    REFUSED(PGPU_NOT_FOUND, COMPILE(.logs = {AMBIGUOUS}), "give the parameters too");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_source_that_compiles_is_compiled_once),
        cmocka_unit_test(an_unknown_name_brings_in_what_nvcc_has),
        cmocka_unit_test(the_error_shown_is_the_sources_own),
        cmocka_unit_test(a_limit_or_an_assertion_is_not_tried_again),
        cmocka_unit_test(the_systems_library_is_not_mixed_with_the_supplied_one),
        cmocka_unit_test(host_code_starts_a_process_only_if_that_is_allowed),
        cmocka_unit_test(a_plain_main_becomes_device_code_only_for_want_of_a_full_compiler),
        cmocka_unit_test(with_no_full_compiler_only_host_code_is_blamed_on_that),
        cmocka_unit_test(an_error_in_a_vendors_header_names_the_define_and_the_users_line),
        cmocka_unit_test(a_kernel_may_share_its_name_with_a_host_function),
        cmocka_unit_test(a_known_error_comes_with_its_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
