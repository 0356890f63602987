/* The form of a source whose kernels take views at any offset.
 *
 * A macro with each kernel's name appends an offset for each of its pointers, and a prologue in its
 * body adds them. A second kernel that called the first would need no edit of the body, but PoCL
 * gives every block the same local arrays of a kernel that is called. */
#include "backend_opencl/opencl.h"
#include "base/tokens.h"

/* PGPU_PROLOGUE_(name) is the prologue of that kernel, and nothing for any other function. */
static const char definitions[] =
    "#define PGPU_SECOND_(first, second, ...) second\n"
    "#define PGPU_CHOOSE_(...) PGPU_SECOND_(__VA_ARGS__)\n"
    "#define PGPU_PROLOGUE_OF_(name) PGPU_CHOOSE_(" OPENCL_OFFSETS_PREFIX "##name, , )\n"
    "#define PGPU_PROLOGUE_(name) PGPU_PROLOGUE_OF_(name)\n";

/* A prologue also takes back the macro pgpu_lacks_NAME, so a body that was missed is an error. */
static void define_kernel(const struct compiled_kernel *kernel, struct text *start,
                          struct text *end)
{
    const char *name = kernel->name;
    text_append(start, "#pragma push_macro(\"pgpu_lacks_%s\")\n#define pgpu_lacks_%s\n", name,
                name);
    text_append(start,
                "#define " OPENCL_OFFSETS_PREFIX
                "%s ~, _Pragma(\"pop_macro(\\\"pgpu_lacks_%s\\\")\")",
                name, name);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const struct parameter *parameter = &kernel->parameters[i];
        if (parameter_points(parameter))
            text_append(start, " *(%s char **)&%s += pgpu_offset_%zu;",
                        parameter->kind == PARAMETER_CONSTANT ? "__constant" : "__global",
                        parameter->name, i);
    }
    text_append(start, "\n#define %s(...) %s(__VA_ARGS__", name, name);
    for (size_t i = 0; i < kernel->parameter_count; i++)
        if (parameter_points(&kernel->parameters[i]))
            text_append(start, ", ulong pgpu_offset_%zu", i);
    text_append(start, ")\n");
    text_append(end,
                "\n\n#ifdef pgpu_lacks_%s\n#error the body of %s was not found: write `void`, its "
                "name, its parameters and its brace together\n#endif\n",
                name, name);
}

/* Moves from the start of a function's name to the bracket of its parameters, over pasted pieces
 * and a macro's arguments. Gives the token after the parameters. */
static struct scanner skip_name(struct scanner *scanner)
{
    for (scanner_advance(scanner); token_is(scanner, "@") && *scanner_peek(*scanner).at == '@';
         scanner_advance(scanner)) {
        scanner_advance(scanner);
        scanner_advance(scanner);
    }
    struct scanner after = *scanner;
    while (token_is(&after, "(")) {
        *scanner = after;
        scanner_find_closing(&after);
        scanner_advance(&after);
    }
    return after;
}

/* Appends `text`, with a prologue in the body of each function that returns nothing. `plain` is the
 * same text with no directives or joined lines, so that the scanner reads macros too. */
static void insert_prologues(const char *text, const char *plain, struct text *edited)
{
    size_t copied = 0;
    for (struct scanner scanner = scanner_start(plain); scanner.length > 0;
         scanner_advance(&scanner)) {
        if (!token_is(&scanner, "void"))
            continue;
        struct scanner name = scanner_peek(scanner);
        while (token_is_any(&name, PGPU_LIST("PGPU_MAX_THREADS", "__attribute__"))) {
            scanner_advance(&name);
            scanner_find_closing(&name);
            scanner_advance(&name);
        }
        struct scanner parameters = name;
        const struct scanner body = skip_name(&parameters);
        if (!char_is_in_identifier(*name.at) || !token_is(&parameters, "(") ||
            !token_is(&body, "{"))
            continue;
        text_append_bytes(edited, text + copied, (size_t)(body.at + 1 - plain) - copied);
        copied = (size_t)(body.at + 1 - plain);
        text_append_string(edited, " PGPU_PROLOGUE_(");
        for (; name.at < parameters.at; scanner_advance(&name))
            text_append_bytes(edited, text + (name.at - plain), name.length);
        text_append_string(edited, ") ");
        scanner = body;
    }
    text_append_string(edited, text + copied);
}

static void edit(const char *text, struct text *edited)
{
    char *plain = string_copy(text);
    for (char *at = plain; at && *at; at++) {
        if (*at == '#')
            *at = '@';
        if (at[0] == '\\' && (at[1] == '\n' || at[1] == '\r'))
            *at = ' ';
    }
    if (plain)
        insert_prologues(text, plain, edited);
    edited->failed |= !plain;
    free(plain);
}

pgpu_status opencl_edit_for_offsets(const pgpu_artifact *artifact, struct compile_request *request,
                                    struct strings *texts)
{
    struct text source = {0};
    struct text end = {0};
    text_append_string(&source, definitions);
    for (size_t i = 0; i < artifact->kernel_count; i++)
        define_kernel(&artifact->kernels[i], &source, &end);
    text_append_string(&source, "#line 1\n");
    edit(text_string(&request->source), &source);
    text_append_string(&source, text_string(&end));
    source.failed |= end.failed;
    text_free(&end);
    text_free(&request->source);
    request->source = source;
    for (size_t i = 0; i < request->header_count; i++) {
        struct text header = {0};
        edit(request->headers[i].text, &header);
        strings_add(texts, "%s", text_string(&header));
        texts->failed |= header.failed;
        text_free(&header);
        if (texts->failed)
            break;
        request->headers[i].text = texts->items[texts->count - 1];
    }
    return source.failed || texts->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}
