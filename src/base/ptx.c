/* A scanner for the target and the symbol declarations in PTX text. */
#include "base/ptx.h"

#include <stdlib.h>

#include "base/text.h"

#define SPACES " \t\r\n"
/* What may start a comment or a string, and what ends a declaration's head. No scan passes one of
 * these unawares, so every scan agrees on where a declaration ends. */
#define OPENERS "/\""
#define HEAD_ENDS ";{"

enum {
    IS_EXTERN = 1,
    IS_KERNEL = 2,
    IS_FUNCTION = 4,
    IS_VARIABLE = 8
};

struct declaration {
    unsigned traits;
    struct ptx_parameter type;
    const char *name;
};

size_t ptx_name_length(const char *name)
{
    size_t length = 0;
    while (char_is_in_identifier(name[length]) || name[length] == '$')
        length++;
    return length;
}

/* Returns `at` itself if no comment starts there. One that is not closed goes to the end. */
static const char *skip_comment(const char *at)
{
    if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
        return at;
    if (at[1] == '/')
        return at + strcspn(at, "\n");
    for (at += strlen("/*"); *at && !(at[0] == '*' && at[1] == '/');)
        at++;
    return *at ? at + strlen("*/") : at;
}

static const char *skip_comments(const char *at)
{
    for (const char *start = NULL; at != start;) {
        start = at;
        at = skip_comment(at + strspn(at, SPACES));
    }
    return at;
}

/* Finds the first of `marks` outside comments and strings, or the end. `marks` includes OPENERS,
 * which are not reported. */
static const char *find_mark(const char *at, const char *marks)
{
    for (;;) {
        at += strcspn(at, marks);
        if (*at == '"') {
            at += 1 + strcspn(at + 1, "\"\n");
            at += *at == '"';
        } else if (*at == '/') {
            const char *end = skip_comment(at);
            at = end > at ? end : at + 1;
        } else {
            return at;
        }
    }
}

static bool is_directive(const char *word, const char *directive)
{
    return string_starts_with(word, directive) && !char_is_in_identifier(word[strlen(directive)]);
}

/* Parses a line such as ".visible .const .align 4 .b8 table[12];". */
static struct declaration read_declaration(const char *at)
{
    struct declaration parsed = {0};
    for (; *at && strchr(".(0123456789", *at); at += strspn(at, " \t)")) {
        parsed.traits |= is_directive(at, ".extern") * IS_EXTERN |
                         is_directive(at, ".entry") * IS_KERNEL |
                         is_directive(at, ".func") * IS_FUNCTION |
                         (is_directive(at, ".global") || is_directive(at, ".const")) * IS_VARIABLE;
        if (*at == '.' && at[1] && strchr("bfsu", at[1]) && at[2] >= '0' && at[2] <= '9')
            parsed.type = (struct ptx_parameter){strtoul(at + 2, NULL, 10) / 8, at[1]};
        at += strcspn(at, *at == '(' ? ")\n" OPENERS HEAD_ENDS : SPACES OPENERS HEAD_ENDS);
    }
    const size_t length = ptx_name_length(at);
    parsed.name = length > 0 ? at : NULL;
    if (at[length] == '[')
        parsed.type =
            (struct ptx_parameter){parsed.type.size * strtoull(at + length + 1, NULL, 10), 'b'};
    return parsed;
}

/* Finds the next declaration with any of the `wanted` traits. Its name is NULL if there is none. */
static struct declaration next_declaration(const char *ptx, unsigned wanted, bool is_extern)
{
    while (*(ptx = find_mark(ptx, "\n" OPENERS))) {
        ptx += strspn(ptx, SPACES);
        const struct declaration parsed =
            *ptx == '.' ? read_declaration(ptx) : (struct declaration){0};
        if (parsed.name && (parsed.traits & wanted) && !(parsed.traits & IS_EXTERN) == !is_extern)
            return parsed;
    }
    return (struct declaration){0};
}

int ptx_target(const char *ptx)
{
    const char *start = skip_comments(string_skip_mark(ptx));
    const char *target = string_starts_with(start, ".version") ? strstr(start, ".target") : NULL;
    target = target ? strstr(target, "sm_") : NULL;
    return target ? (int)strtol(target + strlen("sm_"), NULL, 10) : 0;
}

static struct declaration find_declaration(const char *ptx, const char *name)
{
    struct declaration parsed = {.name = ptx};
    do
        parsed = next_declaration(parsed.name, IS_KERNEL | IS_VARIABLE, false);
    while (parsed.name && !(string_starts_with(parsed.name, name) &&
                            ptx_name_length(parsed.name) == strlen(name)));
    return parsed;
}

bool ptx_find_symbol(const char *ptx, const char *name, struct elf_symbol *symbol)
{
    const struct declaration found = find_declaration(ptx, name);
    if (found.name)
        *symbol =
            (struct elf_symbol){.size = found.type.size, .is_function = found.traits & IS_KERNEL};
    return found.name != NULL;
}

const char *ptx_follow_pointer(const char *ptx, const char *variable)
{
    const char *name = find_declaration(ptx, variable).name;
    const char *value = name ? name + strlen(variable) : "";
    return string_starts_with(value, " = ") ? value + strlen(" = ") : NULL;
}

const char *ptx_next_kernel(const char *ptx)
{
    /* A kernel may be declared ahead of its definition, which alone has a body. */
    const char *name = NULL;
    while (*(ptx = find_mark(ptx, name ? "\n" OPENERS HEAD_ENDS : "\n" OPENERS))) {
        if (*ptx == '{')
            return name;
        if (*ptx == ';') {
            name = NULL;
            continue;
        }
        ptx += strspn(ptx, SPACES);
        const struct declaration parsed =
            *ptx == '.' ? read_declaration(ptx) : (struct declaration){0};
        if (parsed.name && (parsed.traits & (IS_KERNEL | IS_EXTERN)) == IS_KERNEL)
            name = ptx = parsed.name;
    }
    return NULL;
}

const char *ptx_next_variable(const char *ptx)
{
    return next_declaration(ptx, IS_VARIABLE, false).name;
}

const char *ptx_next_undefined(const char *ptx)
{
    return next_declaration(ptx, IS_KERNEL | IS_FUNCTION | IS_VARIABLE, true).name;
}

const char *ptx_next_parameter(const char *name, struct ptx_parameter *parameter)
{
    const char *at = name + ptx_name_length(name);
    at = skip_comments(at + (*at == '[' ? strspn(at, "[0123456789]") : 0));
    if (*at != '(' && *at != ',')
        return NULL;
    at = skip_comments(at + 1);
    const struct declaration parsed =
        is_directive(at, ".param") ? read_declaration(at) : (struct declaration){0};
    *parameter = parsed.type;
    return parsed.name;
}

const char *ptx_find_directive(const char *name, const char *directive)
{
    const char *found = memmem(name, strcspn(name, "{"), directive, strlen(directive));
    return found ? found + strlen(directive) : NULL;
}
