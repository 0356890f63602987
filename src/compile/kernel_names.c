/* Guesses the kernels of a source from its words and brackets, with no preprocessor. unnamed.c
 * has the compiler correct the guess. */
#include <string.h>

#include "compile/compile.h"

enum {
    MAX_DEPTH = 32 /* the deepest nesting of braces that is tracked */
};

struct scanner {
    const char *at;
    size_t length; /* of the token at `at`; 0 at the end of the text */
    bool starts_line;
};

static bool token_is(const struct scanner *scanner, const char *token)
{
    return scanner->length == strlen(token) && strncmp(scanner->at, token, scanner->length) == 0;
}

/* A quote that does not close on its line is a token by itself. */
static size_t measure_literal(const char *start)
{
    for (const char *at = start + 1; *at && *at != '\n'; at += *at == '\\' && at[1] ? 2 : 1)
        if (*at == *start)
            return (size_t)(at + 1 - start);
    return 1;
}

static const char *skip_block_comment(const char *at)
{
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : at + strlen(at);
}

/* Skips a directive or a line comment, either of which a backslash continues. A block comment in a
 * directive may span lines too. */
static const char *skip_line(const char *at)
{
    for (bool in_comment = false; *at && *at != '\n';) {
        in_comment |= string_starts_with(at, "//");
        if (!in_comment && string_starts_with(at, "/*"))
            at = skip_block_comment(at);
        else if (!in_comment && *at == '"')
            at += measure_literal(at);
        else
            at += *at == '\\' && at[1] ? 2 + (at[1] == '\r' && at[2] == '\n') : 1;
    }
    return at;
}

/* Moves to the next token that is in no comment and no directive. */
static void advance(struct scanner *scanner)
{
    for (scanner->at += scanner->length;;) {
        if (*scanner->at && strchr(" \t\r\n\f\v", *scanner->at))
            scanner->starts_line |= *scanner->at++ == '\n';
        else if (string_starts_with(scanner->at, "//") ||
                 (*scanner->at == '#' && scanner->starts_line))
            scanner->at = skip_line(scanner->at);
        else if (string_starts_with(scanner->at, "/*"))
            scanner->at = skip_block_comment(scanner->at);
        else
            break;
    }
    scanner->starts_line = false;
    scanner->length = string_identifier_length(scanner->at);
    if (scanner->length == 0 && *scanner->at)
        scanner->length =
            *scanner->at == '"' || *scanner->at == '\'' ? measure_literal(scanner->at) : 1;
}

static void skip_parentheses(struct scanner *scanner)
{
    for (int depth = 0; scanner->length > 0;) {
        depth += token_is(scanner, "(") - token_is(scanner, ")");
        advance(scanner);
        if (depth == 0)
            return;
    }
}

static bool marks_kernel(const struct scanner *scanner, pgpu_language language)
{
    if (language == PGPU_LANGUAGE_OPENCL)
        return token_is(scanner, "kernel") || token_is(scanner, "__kernel");
    return token_is(scanner, "__global__") || token_is(scanner, "PGPU_KERNEL");
}

/* Adds a kernel's name: the word before the last parentheses ahead of the body, attributes aside.
 * Stops at the '{' or ';' that ends the declaration's head. */
static void read_kernel(struct scanner *scanner, const char *scope, struct strings *names)
{
    struct scanner name = {0};
    for (struct scanner word = {0};
         scanner->length > 0 && !token_is(scanner, "{") && !token_is(scanner, ";");) {
        if (!token_is(scanner, "(")) {
            word = *scanner;
            advance(scanner);
            continue;
        }
        if (word.at && !token_is(&word, "__attribute__") && string_identifier_length(word.at) > 0)
            name = word;
        skip_parentheses(scanner);
    }
    struct text qualified = {0};
    if (name.at && token_is(scanner, "{"))
        text_append(&qualified, "%s%.*s", scope, (int)name.length, name.at);
    if (qualified.size > 0 && !strings_contain(names, qualified.data))
        strings_add(names, "%s", qualified.data);
    names->failed |= qualified.failed;
    text_free(&qualified);
}

/* Appends "a::b::" for `namespace a::b {`, and stops at the brace. */
static void read_namespace(struct scanner *scanner, struct text *scope)
{
    struct text names = {0};
    for (advance(scanner);
         scanner->length > 0 && !token_is(scanner, "{") && !token_is(scanner, ";");
         advance(scanner))
        if (!token_is(scanner, ":"))
            text_append(&names, "%.*s::", (int)scanner->length, scanner->at);
    if (token_is(scanner, "{"))
        text_append_string(scope, text_string(&names));
    scope->failed |= names.failed;
    text_free(&names);
}

void kernel_names_find(const char *text, pgpu_language language, struct strings *names)
{
    struct scanner scanner = {.at = text, .starts_line = true};
    struct text scope = {0};
    size_t outer_scopes[MAX_DEPTH] = {0}; /* the scope's size outside each open brace */
    size_t depth = 0;
    bool in_template = false;
    for (advance(&scanner); scanner.length > 0; advance(&scanner)) {
        const size_t before = scope.size;
        in_template |= token_is(&scanner, "template");
        if (token_is(&scanner, "namespace") && language != PGPU_LANGUAGE_OPENCL)
            read_namespace(&scanner, &scope);
        else if (marks_kernel(&scanner, language) && !in_template)
            read_kernel(&scanner, text_string(&scope), names);
        in_template &= !token_is(&scanner, "{") && !token_is(&scanner, ";");
        if (token_is(&scanner, "{") && depth++ < MAX_DEPTH)
            outer_scopes[depth - 1] = before;
        if (token_is(&scanner, "}") && depth > 0 && --depth < MAX_DEPTH && scope.data)
            scope.data[scope.size = outer_scopes[depth]] = '\0';
    }
    names->failed |= scope.failed;
    text_free(&scope);
}
