/* A scanner for the target and the symbol declarations in PTX text. */
#include "base/ptx.h"

#include <stdlib.h>

#include "base/text.h"

struct declaration {
    bool is_extern, is_kernel, is_function, is_variable;
    uint64_t size;
    const char *name;
};

static bool is_directive(const char *word, const char *directive)
{
    return string_starts_with(word, directive) && word[strlen(directive)] == ' ';
}

/* Parses a line such as ".visible .const .align 4 .b8 table[12];". `name` is NULL if the line
 * declares no kernel, function or variable. */
static struct declaration read_declaration(const char *at)
{
    struct declaration parsed = {0};
    for (; *at && strchr(".(0123456789", *at); at += strspn(at, " )")) {
        parsed.is_extern |= is_directive(at, ".extern");
        parsed.is_kernel |= is_directive(at, ".entry");
        parsed.is_function |= is_directive(at, ".func");
        parsed.is_variable |= is_directive(at, ".global") || is_directive(at, ".const");
        if (*at == '.' && at[1] && strchr("bfsu", at[1]))
            parsed.size = strtoul(at + 2, NULL, 10) / 8;
        at += strcspn(at, *at == '(' ? ")\n" : " \n");
    }
    const size_t length = string_identifier_length(at);
    if (length > 0 && (parsed.is_kernel || parsed.is_function || parsed.is_variable))
        parsed.name = at;
    if (at[length] == '[')
        parsed.size *= strtoull(at + length + 1, NULL, 10);
    return parsed;
}

int ptx_target(const char *ptx)
{
    const char *const directive = "\n.target sm_";
    const char *at = string_starts_with(ptx, "//") ? strstr(ptx, directive) : NULL;
    return at ? (int)strtol(at + strlen(directive), NULL, 10) : 0;
}

bool ptx_find_symbol(const char *ptx, const char *name, struct elf_symbol *symbol)
{
    while ((ptx = strstr(ptx, "\n."))) {
        const struct declaration parsed = read_declaration(++ptx);
        if (parsed.name && !parsed.is_extern && !parsed.is_function &&
            string_starts_with(parsed.name, name) &&
            string_identifier_length(parsed.name) == strlen(name)) {
            *symbol = (struct elf_symbol){.size = parsed.size, .is_function = parsed.is_kernel};
            return true;
        }
    }
    return false;
}

const char *ptx_next_undefined(const char *ptx)
{
    while ((ptx = strstr(ptx, "\n.extern "))) {
        const struct declaration parsed = read_declaration(++ptx);
        if (parsed.name)
            return parsed.name;
    }
    return NULL;
}

const char *ptx_next_kernel(const char *ptx)
{
    while ((ptx = strstr(ptx, "\n."))) {
        const struct declaration parsed = read_declaration(++ptx);
        if (parsed.name && parsed.is_kernel && !parsed.is_extern)
            return parsed.name;
    }
    return NULL;
}
