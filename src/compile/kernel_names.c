/* The kernels that a source seems to define, for a compile that names none. This only looks at
 * words and brackets, so it also finds kernels that an #if leaves out; the compiler has the last
 * word. */
#include <string.h>

#include "compile/compile.h"

enum {
    DEEPEST = 32 /* of braces around a kernel */
};

struct scanner {
    const char *at;
    size_t length; /* of the token there; 0 at the end */
    bool starts_line;
};

static bool is(const struct scanner *it, const char *token)
{
    return it->length == strlen(token) && strncmp(it->at, token, it->length) == 0;
}

/* To the end of the line, and of any lines that it continues. */
static const char *skip_line(const char *at)
{
    while (*at && *at != '\n')
        at += *at == '\\' && at[1] ? 2 + (at[1] == '\r' && at[2] == '\n') : 1;
    return at;
}

/* A quote that does not close on its line is a token by itself. */
static size_t measure_literal(const char *start)
{
    for (const char *at = start + 1; *at && *at != '\n'; at += *at == '\\' && at[1] ? 2 : 1)
        if (*at == *start)
            return (size_t)(at + 1 - start);
    return 1;
}

/* Moves to the next token that is in no comment and no directive. */
static void advance(struct scanner *it)
{
    for (it->at += it->length;;) {
        const char *end;
        if (*it->at && strchr(" \t\r\n\f\v", *it->at))
            it->starts_line |= *it->at++ == '\n';
        else if (string_starts_with(it->at, "//") || (*it->at == '#' && it->starts_line))
            it->at = skip_line(it->at);
        else if (string_starts_with(it->at, "/*"))
            it->at = (end = strstr(it->at + 2, "*/")) ? end + 2 : it->at + strlen(it->at);
        else
            break;
    }
    it->starts_line = false;
    it->length = string_identifier_length(it->at);
    if (it->length == 0 && *it->at)
        it->length = *it->at == '"' || *it->at == '\'' ? measure_literal(it->at) : 1;
}

static void skip_parentheses(struct scanner *it)
{
    for (int depth = 0; it->length > 0;) {
        depth += is(it, "(") - is(it, ")");
        advance(it);
        if (depth == 0)
            return;
    }
}

static bool marks_kernel(const struct scanner *it, pgpu_language language)
{
    if (language == PGPU_LANGUAGE_OPENCL)
        return is(it, "kernel") || is(it, "__kernel");
    return is(it, "__global__") || is(it, "PGPU_KERNEL");
}

/* The name is the word before the last parentheses ahead of the body, attributes aside. Stops at
 * the end of the declaration's head. */
static void read_kernel(struct scanner *it, const char *scope, struct strings *names)
{
    struct scanner name = {0};
    for (struct scanner word = {0}; it->length > 0 && !is(it, "{") && !is(it, ";");) {
        if (!is(it, "(")) {
            word = *it;
            advance(it);
            continue;
        }
        if (word.at && !is(&word, "__attribute__") && string_identifier_length(word.at) > 0)
            name = word;
        skip_parentheses(it);
    }
    struct text whole = {0};
    if (name.at && is(it, "{"))
        text_append(&whole, "%s%.*s", scope, (int)name.length, name.at);
    if (whole.size > 0 && !strings_contain(names, whole.data))
        strings_add(names, "%s", whole.data);
    names->failed |= whole.failed;
    text_free(&whole);
}

/* Appends "a::b::" for `namespace a::b {`, and stops at the brace. */
static void read_namespace(struct scanner *it, struct text *scope)
{
    struct text names = {0};
    for (advance(it); it->length > 0 && !is(it, "{") && !is(it, ";"); advance(it))
        if (!is(it, ":"))
            text_append(&names, "%.*s::", (int)it->length, it->at);
    if (is(it, "{"))
        text_append_string(scope, text_string(&names));
    scope->failed |= names.failed;
    text_free(&names);
}

void kernel_names_find(const char *text, pgpu_language language, struct strings *names)
{
    struct scanner it = {.at = text, .starts_line = true};
    struct text scope = {0};
    size_t outer_scopes[DEEPEST] = {0}; /* the scope's size outside each open brace */
    size_t depth = 0;
    bool in_template = false;
    for (advance(&it); it.length > 0; advance(&it)) {
        const size_t before = scope.size;
        in_template |= is(&it, "template");
        if (is(&it, "namespace") && language != PGPU_LANGUAGE_OPENCL)
            read_namespace(&it, &scope);
        else if (marks_kernel(&it, language) && !in_template)
            read_kernel(&it, text_string(&scope), names);
        in_template &= !is(&it, "{") && !is(&it, ";");
        if (is(&it, "{") && depth++ < DEEPEST)
            outer_scopes[depth - 1] = before;
        if (is(&it, "}") && depth > 0 && --depth < DEEPEST && scope.data)
            scope.data[scope.size = outer_scopes[depth]] = '\0';
    }
    names->failed |= scope.failed;
    text_free(&scope);
}
