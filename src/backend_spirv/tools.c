/* Finds LLVM's programs, and tells them from any others for the cache. */
#include <inttypes.h>
#include <stdlib.h>

#include "backend_spirv/pipeline.h"

#define SETTING "POLYGPU_LLVM_SPIRV"
#define REMEDY                                                                     \
    "install clang, LLVM and llvm-spirv of one version from 15 on (on Debian 12: " \
    "clang-15 llvm-15 llvm-spirv-15), or set " SETTING " to llvm-spirv"

enum {
    OLDEST_VERSION = 15
};

static const char *const names[TOOL_COUNT] = {
    [CLANG] = "clang", [OPT] = "opt", [LINKER] = "llvm-link", [TRANSLATOR] = "llvm-spirv"};

/* The version in the name of a tool such as llvm-spirv-15 or llvm-spirv-15.exe; or -1. */
static long version_of(const char *path)
{
    const char *dash = strrchr(path, '-');
    const size_t digits = dash ? strspn(dash + 1, "0123456789") : 0;
    if (digits == 0 || (dash[1 + digits] && strcmp(dash + 1 + digits, OS_PROGRAM_SUFFIX) != 0))
        return -1;
    return strtol(dash + 1, NULL, 10);
}

/* Adds the tools that go with a translator: those beside it, or else those in PATH. Appends the
 * name of the first that is absent. */
static void add_set(const char *translator, struct strings *paths, struct text *absent)
{
    const long version = version_of(translator);
    struct text folder = {0};
    os_path_folder(translator, &folder);
    for (size_t i = 0; i < TRANSLATOR && paths->count == i; i++) {
        struct text name = {0};
        struct strings found = {0};
        text_append_string(&name, names[i]);
        if (version >= 0)
            text_append(&name, "-%ld", version);
        text_append_string(&name, OS_PROGRAM_SUFFIX);
        os_path_match(text_string(&folder), text_string(&name), &found);
        if (found.count == 0)
            full_match_place(text_string(&name), "", &found);
        if (found.count > 0)
            strings_add(paths, "%s", found.items[0]);
        else if (absent->size == 0)
            text_append_string(absent, text_string(&name));
        paths->failed |= name.failed || found.failed || folder.failed;
        text_free(&name);
        strings_free(&found);
    }
    strings_add(paths, "%s", translator);
    text_free(&folder);
}

pgpu_status tools_find(struct strings *paths)
{
    const char *given = os_getenv(SETTING);
    struct strings translators = {0};
    struct text absent = {0};
    if (!given)
        full_match_place("llvm-spirv-[0-9][0-9]", "", &translators);
    if (!given || os_path_name(given) == given) {
        struct strings plain = {0};
        full_match_place(given ? given : names[TRANSLATOR], "", &plain);
        strings_add_list(&translators, strings_list(&plain));
        translators.failed |= plain.failed;
        strings_free(&plain);
    } else if (os_path_exists(given)) {
        strings_add(&translators, "%s", given);
    }
    for (size_t i = 0; i < translators.count && paths->count < TOOL_COUNT && !paths->failed; i++) {
        const long version = version_of(translators.items[i]);
        strings_free(paths);
        if (version < 0 || version >= OLDEST_VERSION)
            add_set(translators.items[i], paths, &absent);
    }
    pgpu_status status = PGPU_OK;
    if (paths->failed || translators.failed || absent.failed)
        status = FAIL_HOST_MEMORY();
    else if (given && translators.count == 0)
        status = FAIL(PGPU_NO_DRIVER, SETTING " names %s, which does not exist", given);
    else if (paths->count < TOOL_COUNT)
        status =
            FAIL(PGPU_NO_DRIVER, "CUDA source cannot be compiled for OpenCL without %s: " REMEDY,
                 absent.size > 0 ? absent.data : names[TRANSLATOR]);
    strings_free(&translators);
    text_free(&absent);
    return status;
}

pgpu_status spirv_describe_compiler(const struct connection *connection,
                                    struct backend_report *report)
{
    struct strings paths = {0};
    struct text version = {0};
    const pgpu_status status = tools_find(&paths);
    if (status == PGPU_OK && report) {
        text_append_string(&report->compiler, paths.items[CLANG]);
        strings_add(&report->targets, "%s", connection->backend->target_prefix);
        if (tool_run(PGPU_LIST(paths.items[CLANG], "-dumpversion"), &version))
            text_append(&report->compiler_version, "clang %.*s",
                        (int)strcspn(text_string(&version), "\r\n"), text_string(&version));
    }
    strings_free(&paths);
    text_free(&version);
    return status;
}

bool spirv_identify(const struct target *target, struct text *identity, struct strings *folders)
{
    struct strings paths = {0};
    bool known = tools_find(&paths) == PGPU_OK;
    (void)target;
    (void)folders; /* its headers are polygpu's own */
    text_append(identity, "%" PRIx64, spirv_hash_headers());
    for (size_t i = 0; known && i < paths.count; i++) {
        struct os_file_facts facts;
        known = os_file_inspect(paths.items[i], &facts) == 0;
        for (size_t j = 0; known && j < COUNT(facts.stamp); j++)
            text_append(identity, "\n%s %" PRIx64, paths.items[i], facts.stamp[j]);
    }
    strings_free(&paths);
    return known;
}

/* The same tools take a file with host code. */
bool spirv_identify_full_compiler(const struct connection *connection, struct text *identity)
{
    (void)connection;
    (void)identity;
    return true;
}
