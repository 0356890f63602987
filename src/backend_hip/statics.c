/* Makes static __constant__ and __device__ variables reachable by name on HIP. */
#include "backend_hip/hip_backend.h"
#include "base/tokens.h"

/* Adds the names that a plain declaration at file scope gives static device variables, and moves to
 * its last token. A declaration with brackets other than [] is passed over. */
static void read_declaration(struct scanner *scanner, struct strings *names)
{
    bool is_static = false;
    bool is_on_device = false;
    bool is_plain = true;
    bool in_value = false;
    for (struct scanner previous = {.at = ""};
         scanner->length > 0 && !token_is_any(&previous, PGPU_LIST(";", "}"));) {
        is_static |= token_is(scanner, "static");
        is_on_device |= token_is_any(scanner, PGPU_LIST("__constant__", "__device__"));
        is_plain &= !token_is_any(scanner, in_value ? PGPU_LIST("<")
                                                    : PGPU_LIST("(", "<", "{", "constexpr"));
        if (is_static && is_on_device && is_plain && !in_value &&
            string_identifier_length(previous.at) > 0 &&
            token_is_any(scanner, PGPU_LIST("[", "=", ",", ";")))
            strings_add(names, "%.*s", (int)previous.length, previous.at);
        in_value = token_is(scanner, "=") || (in_value && !token_is(scanner, ","));
        if (token_is_any(scanner, PGPU_LIST("(", "[", "{")))
            scanner_find_closing(scanner);
        previous = in_value && token_is(scanner, "}") ? previous : *scanner;
        scanner_advance(scanner);
    }
}

static void find_statics(const char *text, struct strings *names)
{
    const bool may_have =
        strstr(text, "static") && (strstr(text, "__constant__") || strstr(text, "__device__"));
    for (struct scanner scanner = scanner_start(may_have ? text : ""); scanner.length > 0;)
        read_declaration(&scanner, names);
}

void hip_expose_statics(const struct compile_request *request, bool only_listed,
                        struct text *appendix)
{
    const struct includes *files = &request->snapshot.includes;
    struct strings names = {0};
    struct map seen = {0};
    struct text uses = {0};
    find_statics(text_string(&request->source), &names);
    for (size_t i = 0; i < request->header_count; i++)
        find_statics(request->headers[i].text, &names);
    for (size_t i = 0; request->files && i < files->file_count; i++)
        find_statics(text_string(&files->files[i].text), &names);

    /* A declaration may be under a false #if. Then ::NAME finds the stand-in, which it otherwise
     * ignores. A function for both sides counts as the host's, and keeps its body in host_code.c.
     */
    for (size_t i = 0; !only_listed && i < names.count; i++) {
        const char *name = names.items[i];
        if (map_find(&seen, name, NULL))
            continue;
        map_add(&seen, name, i);
        text_append(&uses,
                    "#ifndef %s\nnamespace " STATICS_MARK
                    " { extern __device__ int %s; } using namespace " STATICS_MARK ";\n"
                    "static __host__ __device__ void " STATICS_MARK
                    "_%zu() { (void)&::%s; }\n#endif\n",
                    name, name, i, name);
    }
    for (const char *const *name = request->constants; *name; name++)
        text_append(&uses, "static __host__ __device__ void pgpu_listed_%td() { (void)&%s; }\n",
                    name - request->constants, *name);
    if (uses.size > 0)
        text_append(appendix, "#ifdef __clang__\n%s#endif\n", uses.data);
    appendix->failed |= names.failed || seen.failed || uses.failed;
    strings_free(&names);
    map_free(&seen);
    text_free(&uses);
}
