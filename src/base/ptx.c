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

/* Reads a line such as ".visible .const .align 4 .b8 table[12];". Gives no name for any other. */
static struct declaration read_declaration(const char *at)
{
    struct declaration it = {0};
    for (; *at && strchr(".(0123456789", *at); at += strspn(at, " )")) {
        it.is_extern |= is_directive(at, ".extern");
        it.is_kernel |= is_directive(at, ".entry");
        it.is_function |= is_directive(at, ".func");
        it.is_variable |= is_directive(at, ".global") || is_directive(at, ".const");
        if (*at == '.' && at[1] && strchr("bfsu", at[1]))
            it.size = strtoul(at + 2, NULL, 10) / 8;
        at += strcspn(at, *at == '(' ? ")\n" : " \n");
    }
    const size_t length = string_identifier_length(at);
    if (length > 0 && (it.is_kernel || it.is_function || it.is_variable))
        it.name = at;
    if (at[length] == '[')
        it.size *= strtoull(at + length + 1, NULL, 10);
    return it;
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
        const struct declaration it = read_declaration(++ptx);
        if (it.name && !it.is_extern && !it.is_function && string_starts_with(it.name, name) &&
            string_identifier_length(it.name) == strlen(name)) {
            *symbol = (struct elf_symbol){.size = it.size, .is_function = it.is_kernel};
            return true;
        }
    }
    return false;
}

const char *ptx_next_undefined(const char *ptx)
{
    while ((ptx = strstr(ptx, "\n.extern "))) {
        const struct declaration it = read_declaration(++ptx);
        if (it.name)
            return it.name;
    }
    return NULL;
}
