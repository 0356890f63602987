/* Finds the vendor's full compiler, and tells it from any other for the cache. */
#include <inttypes.h>
#include <string.h>

#include "backend_cuhip/job.h"

static void match_file(const char *place, const char *library, struct strings *found)
{
    struct text root = {0};
    if (string_starts_with(place, "../") && *library) {
        os_path_folder(library, &root);
        os_path_match(text_string(&root), place, found);
    } else if (*place == '$') {
        text_append_bytes(&root, place + 1, strcspn(place + 1, "/"));
        const char *value = os_getenv(text_string(&root));
        if (value && os_path_is_absolute(value))
            os_path_match(value, strchr(place, '/') + 1, found);
    } else if (*place == '/' && !os_path_is_foreign(place)) {
        os_path_match("", place + 1, found);
    }
    /* A relative entry of PATH would let the current folder choose the program. */
    for (const char *rest = strchr(place, '/') ? NULL : os_getenv("PATH"); rest && !found->count;) {
        const size_t length = strcspn(rest, OS_LIST_SEPARATOR);
        root.size = 0;
        text_append_bytes(&root, rest, length);
        if (os_path_is_absolute(rest))
            os_path_match(text_string(&root), place, found);
        rest = rest[length] ? rest + length + 1 : NULL;
    }
    found->failed |= root.failed;
    text_free(&root);
}

void full_match_place(const char *place, const char *library, struct strings *found)
{
    struct text file = {0};
    text_append_string(&file, place);
    if (!string_ends_with(place, OS_PROGRAM_SUFFIX))
        text_append_string(&file, OS_PROGRAM_SUFFIX);
    match_file(text_string(&file), library, found);
    found->failed |= file.failed;
    text_free(&file);
}

pgpu_status full_find(const struct connection *connection, struct text *program)
{
    const struct full_compiler *compiler = vendor_of(connection)->full_compiler;
    const char *given = os_getenv(compiler->setting);
    struct strings found = {0};
    struct text library = {0};
    cuhip_find_compiler_file(connection, &library);
    if (given && os_path_name(given) != given)
        strings_add(&found, "%s", given);
    else if (given)
        full_match_place(given, "", &found);
    for (const char *const *place = compiler->places; !given && *place && !found.count; place++)
        full_match_place(*place, text_string(&library), &found);
    text_append_string(program, found.count > 0 ? found.items[0] : "");
    const bool failed = found.failed || library.failed || program->failed;
    strings_free(&found);
    text_free(&library);
    if (failed)
        return FAIL_HOST_MEMORY();
    if (os_path_exists(program->data))
        return PGPU_OK;
    return given
               ? FAIL(PGPU_NO_DRIVER, "%s names %s, which does not exist", compiler->setting, given)
               : FAIL(PGPU_NO_DRIVER,
                      "install %s, or set %s to it, or move the kernels to a file of their own",
                      compiler->title, compiler->setting);
}

bool cuhip_identify_full_compiler(const struct connection *connection, struct text *identity)
{
    struct text program = {0};
    struct os_file_facts facts;
    const bool known = !connection->compiler && full_find(connection, &program) == PGPU_OK &&
                       os_file_inspect(program.data, &facts) == 0;
    for (size_t i = 0; known && i < COUNT(facts.stamp); i++)
        text_append(identity, "\n%s %" PRIx64, program.data, facts.stamp[i]);
    for (const char *const *name = vendor_of(connection)->full_compiler->settings; *name; name++)
        text_append(identity, "\n%s", os_getenv(*name) ? os_getenv(*name) : "");
    text_free(&program);
    return known;
}
