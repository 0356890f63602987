/* Guesses the kernels of a source from its words and brackets, with no preprocessor. unnamed.c
 * has the compiler correct the guess. */
#include <string.h>

#include "base/tokens.h"
#include "compile/compile.h"

enum {
    MAX_DEPTH = 32 /* the deepest nesting of braces that is tracked */
};

static bool marks_kernel(const struct scanner *scanner, pgpu_language language)
{
    if (language == PGPU_LANGUAGE_OPENCL)
        return token_is(scanner, "kernel") || token_is(scanner, "__kernel");
    return token_is(scanner, "__global__") || token_is(scanner, "PGPU_KERNEL");
}

/* Appends the tokens of a parameter list on one line, without its comments. */
static void append_parameters(struct scanner scanner, struct text *text)
{
    struct scanner last = scanner;
    scanner_find_closing(&last);
    for (const char *end = scanner.at; scanner.length > 0 && scanner.at <= last.at;
         scanner_advance(&scanner)) {
        text_append(text, "%s%.*s", scanner.at > end ? " " : "", (int)scanner.length, scanner.at);
        end = scanner.at + scanner.length;
    }
}

/* Adds a kernel's name: the word before the last parentheses ahead of the body, attributes aside.
 * Stops at the '{' or ';' that ends the declaration's head. */
static void read_kernel(struct scanner *scanner, const char *scope, enum name_form form,
                        bool is_template, struct strings *names)
{
    struct scanner name = {0};
    for (struct scanner word = {0};
         scanner->length > 0 && !token_is(scanner, "{") && !token_is(scanner, ";");) {
        if (!token_is(scanner, "(")) {
            word = *scanner;
            scanner_advance(scanner);
            continue;
        }
        if (word.at && !token_is(&word, "__attribute__") && string_identifier_length(word.at) > 0)
            name = word;
        scanner_find_closing(scanner);
        scanner_advance(scanner);
    }
    struct text qualified = {0};
    if (name.at && token_is(scanner, "{"))
        text_append(&qualified, "%s%.*s%s", scope, (int)name.length, name.at,
                    is_template ? "<...>" : "");
    if (qualified.size > 0 && form == NAME_WITH_PARAMETERS)
        append_parameters(scanner_peek(name), &qualified);
    if (qualified.size > 0 && !strings_contain(names, qualified.data))
        strings_add(names, "%s", qualified.data);
    names->failed |= qualified.failed;
    text_free(&qualified);
}

/* Appends "a::b::" for `namespace a::b {`, and stops at the brace. */
static void read_namespace(struct scanner *scanner, struct text *scope)
{
    struct text names = {0};
    for (scanner_advance(scanner);
         scanner->length > 0 && !token_is(scanner, "{") && !token_is(scanner, ";");
         scanner_advance(scanner))
        if (!token_is(scanner, ":"))
            text_append(&names, "%.*s::", (int)scanner->length, scanner->at);
    if (token_is(scanner, "{"))
        text_append_string(scope, text_string(&names));
    scope->failed |= names.failed;
    text_free(&names);
}

static void read_text(const char *text, pgpu_language language, enum name_form form,
                      struct strings *names)
{
    struct text scope = {0};
    size_t outer_scopes[MAX_DEPTH] = {0}; /* the scope's size outside each open brace */
    size_t depth = 0;
    bool in_template = false;
    for (struct scanner scanner = scanner_start(text); scanner.length > 0;
         scanner_advance(&scanner)) {
        const size_t before = scope.size;
        in_template |= token_is(&scanner, "template");
        if (token_is(&scanner, "namespace") && language != PGPU_LANGUAGE_OPENCL)
            read_namespace(&scanner, &scope);
        else if (marks_kernel(&scanner, language) && (!in_template || form == NAME_OR_TEMPLATE))
            read_kernel(&scanner, text_string(&scope), form, in_template, names);
        in_template &= !token_is(&scanner, "{") && !token_is(&scanner, ";");
        if (token_is(&scanner, "{") && depth++ < MAX_DEPTH)
            outer_scopes[depth - 1] = before;
        if (token_is(&scanner, "}") && depth > 0 && --depth < MAX_DEPTH && scope.data)
            scope.data[scope.size = outer_scopes[depth]] = '\0';
    }
    names->failed |= scope.failed;
    text_free(&scope);
}

void kernel_names_find(const struct compile_request *request, enum name_form form,
                       struct strings *names)
{
    const char *text;
    for (size_t i = 0; (text = snapshot_text_at(&request->snapshot, i)); i++)
        read_text(text, request->language, form, names);
}
