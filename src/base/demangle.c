/* A recursive-descent reader of mangled names. Each function appends what it reads, and returns
 * false for a form that it does not know. */
#include "base/demangle.h"

#include <stdlib.h>

enum {
    MAX_DEPTH = 32,
    LONGEST_TYPE = 4096 /* references to earlier types can double a name's length at each step */
};

struct reader {
    const char *at;
    struct strings earlier;   /* the names and types that S_, S0_, S1_... refer to */
    struct strings arguments; /* the template arguments that T_, T0_, T1_... refer to */
    int depth;
    bool failed;      /* memory ran out */
    bool is_template; /* the name that was read last ends in template arguments */
};

static bool read_type(struct reader *reader, struct text *text);

static bool take(struct reader *reader, const char *prefix)
{
    const bool found = string_starts_with(reader->at, prefix);
    reader->at += found ? strlen(prefix) : 0;
    return found;
}

static void free_text(struct reader *reader, struct text *text)
{
    reader->failed |= text->failed;
    text_free(text);
}

static bool remember(struct reader *reader, const struct text *text)
{
    strings_add(&reader->earlier, "%s", text_string(text));
    return text->size < LONGEST_TYPE;
}

static bool read_reference(struct reader *reader, const struct strings *list, int base,
                           struct text *text)
{
    char *end = (char *)reader->at;
    const size_t index = *end == '_' ? 0 : strtoul(reader->at, &end, base) + 1;
    if (*end != '_' || index >= list->count || (*reader->at >= 'a' && *reader->at <= 'z'))
        return false;
    text_append_string(text, list->items[index]);
    reader->at = end + 1;
    return true;
}

static bool read_word(struct reader *reader, struct text *text)
{
    char *word;
    take(reader, "L");
    const size_t length = strtoul(reader->at, &word, 10);
    if (length == 0 || strnlen(word, length) < length)
        return false;
    /* These stand for an anonymous namespace and for internal linkage. */
    if (!string_starts_with(word, "_GLOBAL__N") && !string_starts_with(word, "_INTERNAL_")) {
        text_separate(text, "::");
        text_append_bytes(text, word, length);
    }
    reader->at = word + length;
    return true;
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it */

/* An integer is written bare, and an enumerator as a cast, since its name is not known. */
static bool read_literal(struct reader *reader, struct text *text)
{
    const bool is_bool = *reader->at == 'b';
    const bool is_builtin = *reader->at >= 'a' && *reader->at <= 'z';
    struct text type = {0};
    const bool typed = read_type(reader, &type);
    if (!is_builtin)
        text_append(text, "(%s)", text_string(&type));
    free_text(reader, &type);
    text_append_string(text, take(reader, "n") ? "-" : "");
    const size_t digits = strspn(reader->at, "0123456789");
    if (is_bool)
        text_append_string(text, *reader->at == '0' ? "false" : "true");
    else
        text_append_bytes(text, reader->at, digits);
    reader->at += digits;
    return typed && take(reader, "E");
}

/* Reads template arguments, or a pack of them, up to their E. */
static bool read_arguments(struct reader *reader, struct text *text)
{
    struct strings arguments = {0};
    struct text list = {0};
    bool known = ++reader->depth < MAX_DEPTH;
    while (known && !take(reader, "E")) {
        struct text argument = {0};
        known = take(reader, "L")   ? read_literal(reader, &argument)
                : take(reader, "J") ? read_arguments(reader, &argument)
                                    : read_type(reader, &argument);
        strings_add(&arguments, "%s", text_string(&argument));
        text_separate(&list, argument.size > 0 ? ", " : "");
        text_append_string(&list, text_string(&argument));
        known &= list.size < LONGEST_TYPE;
        free_text(reader, &argument);
    }
    text_append_string(text, text_string(&list));
    reader->failed |= arguments.failed;
    free_text(reader, &list);
    if (--reader->depth == 0) {
        strings_free(&reader->arguments);
        reader->arguments = arguments;
    } else {
        strings_free(&arguments);
    }
    return known;
}

/* Reads a name into an empty text. Each start of the name can be referred to later; the whole name
 * only if it is a type's. */
static bool read_name(struct reader *reader, bool is_type, struct text *text)
{
    const bool nested = take(reader, "N");
    for (bool is_last = false; !is_last;) {
        bool is_new = true;
        bool known;
        if (take(reader, "I")) {
            text_append_string(text, "<");
            known = read_arguments(reader, text);
            text_append_string(text, ">");
        } else if (take(reader, "St")) {
            text_append_string(text, "std");
            continue;
        } else if (take(reader, "S")) {
            is_new = false;
            known = read_reference(reader, &reader->earlier, 36, text);
        } else {
            known = read_word(reader, text);
        }
        is_last = nested ? take(reader, "E") : *reader->at != 'I';
        if (!known || (is_new && (is_type || !is_last) && !remember(reader, text)))
            return false;
    }
    reader->is_template = string_ends_with(text_string(text), ">");
    return true;
}

static bool read_builtin(struct reader *reader, struct text *text)
{
    static const char *const types[][2] = {{"v", "void"},
                                           {"b", "bool"},
                                           {"c", "char"},
                                           {"a", "signed char"},
                                           {"h", "unsigned char"},
                                           {"s", "short"},
                                           {"t", "unsigned short"},
                                           {"i", "int"},
                                           {"j", "unsigned int"},
                                           {"l", "long"},
                                           {"m", "unsigned long"},
                                           {"x", "long long"},
                                           {"y", "unsigned long long"},
                                           {"n", "__int128"},
                                           {"o", "unsigned __int128"},
                                           {"f", "float"},
                                           {"d", "double"},
                                           {"DF16_", "_Float16"}};
    for (size_t i = 0; i < COUNT(types); i++) {
        if (take(reader, types[i][0])) {
            text_append_string(text, types[i][1]);
            return true;
        }
    }
    return false;
}

static bool read_qualified(struct reader *reader, struct text *text)
{
    take(reader, "r");
    const bool is_volatile = take(reader, "V");
    const bool is_const = take(reader, "K");
    struct text inner = {0};
    const bool known = read_type(reader, &inner);
    if (string_ends_with(text_string(&inner), "*"))
        text_append(text, "%s%s", inner.data, is_const ? "const" : "");
    else
        text_append(text, "%s%s%s", is_const ? "const " : "", is_volatile ? "volatile " : "",
                    text_string(&inner));
    free_text(reader, &inner);
    return known;
}

static bool read_compound(struct reader *reader, struct text *text)
{
    bool known;
    if (take(reader, "P")) {
        known = read_type(reader, text);
        text_append_string(text, string_ends_with(text_string(text), "*") ? "*" : " *");
    } else if (take(reader, "T")) {
        known = read_reference(reader, &reader->arguments, 10, text);
    } else if (*reader->at && strchr("rVK", *reader->at)) {
        known = read_qualified(reader, text);
    } else {
        return read_name(reader, true, text);
    }
    return known && remember(reader, text);
}

/* Reads a type into an empty text. */
static bool read_type(struct reader *reader, struct text *text)
{
    const bool known =
        ++reader->depth < MAX_DEPTH && (read_builtin(reader, text) || read_compound(reader, text));
    reader->depth--;
    return known;
}

/* NOLINTEND(misc-no-recursion) */

static bool read_parameters(struct reader *reader, struct strings *parameters)
{
    /* A template's instance starts with its result, which for a kernel is void. */
    bool known = (!reader->is_template || take(reader, "v")) && *reader->at;
    while (known && *reader->at && strcmp(reader->at, "v") != 0) {
        struct text type = {0};
        known = read_type(reader, &type);
        strings_add(parameters, "%s", text_string(&type));
        free_text(reader, &type);
    }
    return known;
}

bool demangle(const char *symbol, struct demangled *found)
{
    struct reader reader = {.at = symbol};
    *found = (struct demangled){0};
    const bool is_mangled = take(&reader, "_Z");
    const bool is_read = is_mangled && read_name(&reader, false, &found->name);
    found->is_understood = is_read || !is_mangled;
    found->has_parameters = is_read && read_parameters(&reader, &found->parameters);
    if (!is_read) {
        free_text(&reader, &found->name);
        text_append_string(&found->name, symbol);
    }
    const bool failed =
        reader.failed || found->name.failed || found->parameters.failed || reader.earlier.failed;
    strings_free(&reader.earlier);
    strings_free(&reader.arguments);
    return !failed;
}

void demangled_append_parameters(struct demangled *found)
{
    if (!found->has_parameters)
        return;
    text_append_string(&found->name, "(");
    for (size_t i = 0; i < found->parameters.count; i++)
        text_append(&found->name, "%s%s", i > 0 ? ", " : "", found->parameters.items[i]);
    text_append_string(&found->name, ")");
}

void demangled_free(struct demangled *found)
{
    text_free(&found->name);
    strings_free(&found->parameters);
}

bool names_are_equal(const char *left, const char *right)
{
    for (;; left++, right++) {
        left += strspn(left, " ");
        right += strspn(right, " ");
        if (*left != *right || !*left)
            return *left == *right;
    }
}
