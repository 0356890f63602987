/* A recursive-descent evaluator for the integer expressions on the command line. */
#include "expression.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(misc-no-recursion): MAX_NESTING bounds it */

enum {
    MAX_NESTING = 200
};

struct parser {
    struct scope *scope;
    const char *at;
    bool in_shape; /* an x ends a number, and may end a name */
    bool failed;
    int unused; /* above 0 in an operand that && || or ?: leaves out */
    int depth;
};

__attribute__((format(printf, 2, 3))) static int64_t fail(struct parser *parser, const char *format,
                                                          ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!parser->failed)
        vsnprintf(parser->scope->problem, sizeof parser->scope->problem, format, arguments);
    va_end(arguments);
    parser->failed = true;
    parser->at = "";
    return 1;
}

static int64_t fail_if_used(struct parser *parser, const char *problem)
{
    return parser->unused > 0 ? 1 : fail(parser, "%s", problem);
}

static bool take(struct parser *parser, const char *token)
{
    parser->at += strspn(parser->at, " \t");
    if (!string_starts_with(parser->at, token))
        return false;
    parser->at += strlen(token);
    return true;
}

static void demand(struct parser *parser, const char *token)
{
    if (!take(parser, token))
        fail(parser, "a '%s' is missing at '%.20s'", token, parser->at);
}

static int64_t read_conditional(struct parser *parser);

static int64_t divide(struct parser *parser, int64_t a, int64_t b, bool remainder)
{
    if (b == 0 || (a == INT64_MIN && b == -1))
        return fail_if_used(parser, b == 0 ? "it divides by zero" : "it overflows");
    return remainder ? a % b : a / b;
}

static int64_t read_call(struct parser *parser, const char *name)
{
    const int64_t a = read_conditional(parser);
    demand(parser, ",");
    const int64_t b = read_conditional(parser);
    demand(parser, ")");
    if (strcmp(name, "ceil_div") != 0)
        return (a < b) == (strcmp(name, "min") == 0) ? a : b;
    return divide(parser, a, b, false) + (b != 0 && b != -1 && a % b != 0 && (a < 0) == (b < 0));
}

const char *scope_look_up(const struct scope *scope, const char *name, size_t length)
{
    const char *value = NULL;
    for (const char *const *define = scope->defines; define && *define; define++) {
        if (strcspn(*define, "=") != length || strncmp(*define, name, length) != 0)
            continue;
        value = (*define)[length] ? *define + length + 1 : "1";
        if (scope->used)
            scope->used[define - scope->defines] = true;
    }
    return value;
}

static int64_t read_name(struct parser *parser)
{
    static const char *const functions[] = {"ceil_div", "min", "max"};
    const char *name = parser->at;
    size_t whole = 0;
    while (isalnum((unsigned char)name[whole]) || name[whole] == '_')
        whole++;
    parser->at += whole;
    for (size_t i = 0; i < COUNT(functions); i++)
        if (strlen(functions[i]) == whole && !strncmp(name, functions[i], whole) &&
            take(parser, "("))
            return read_call(parser, functions[i]);

    for (size_t length = whole; length > 0; length--) {
        const bool ends = length == whole || (parser->in_shape && name[length] == 'x');
        const char *text = ends ? scope_look_up(parser->scope, name, length) : NULL;
        int64_t value;
        if (!text)
            continue;
        parser->at = name + length;
        if (parse_define(text, &value))
            return value;
        return fail(parser, "%.*s is '%.40s', which is not a whole number", (int)length, name,
                    text);
    }
    return fail(parser, "there is no define %.*s", (int)(whole < 60 ? whole : 60), name);
}

static int64_t read_number(struct parser *parser)
{
    char *end;
    errno = 0;
    const int64_t value = strtoll(parser->at, &end, parser->in_shape ? 10 : 0);
    parser->at = end;
    return errno == 0 ? value : fail(parser, "a number does not fit 64 bits");
}

static int64_t read_operand(struct parser *parser)
{
    if (take(parser, "(")) {
        const int64_t value = read_conditional(parser);
        demand(parser, ")");
        return value;
    }
    if (isdigit((unsigned char)*parser->at))
        return read_number(parser);
    if (isalpha((unsigned char)*parser->at) || *parser->at == '_')
        return read_name(parser);
    return fail(parser, "a number or a name is missing at '%.20s'", parser->at);
}

static int64_t nest(struct parser *parser, int64_t (*read)(struct parser *))
{
    const int64_t value = ++parser->depth > MAX_NESTING
                              ? fail(parser, "it is nested more than %d deep", MAX_NESTING)
                              : read(parser);
    parser->depth--;
    return value;
}

static int64_t read_unary(struct parser *parser)
{
    if (take(parser, "-")) {
        const int64_t value = nest(parser, read_unary);
        return value == INT64_MIN ? fail_if_used(parser, "it overflows") : -value;
    }
    if (take(parser, "+"))
        return nest(parser, read_unary);
    if (take(parser, "!"))
        return !nest(parser, read_unary);
    return take(parser, "~") ? ~nest(parser, read_unary) : nest(parser, read_operand);
}

enum {
    EQUALITY = 6,
    ORDER = 7
};

/* The binary operators. Longer tokens come first, so that << is not read as <. `letter` identifies
 * an operator, and a higher `rank` binds tighter. */
static const struct binary {
    const char *token;
    char letter;
    int rank;
} binaries[] = {{"||", 'o', 1},        {"&&", 'a', 2},     {"==", 'e', EQUALITY},
                {"!=", 'n', EQUALITY}, {"<=", 'l', ORDER}, {">=", 'g', ORDER},
                {"<<", 'L', 8},        {">>", 'R', 8},     {"|", '|', 3},
                {"^", '^', 4},         {"&", '&', 5},      {"<", '<', ORDER},
                {">", '>', ORDER},     {"+", '+', 9},      {"-", '-', 9},
                {"*", '*', 10},        {"/", '/', 10},     {"%", '%', 10}};

static int64_t apply(struct parser *parser, char letter, int64_t a, int64_t b)
{
    int64_t result = 0;
    bool overflows = false;
    if ((letter == 'L' || letter == 'R') && (b < 0 || b > 62))
        return fail_if_used(parser, "it shifts by less than 0 or more than 62");
    /* clang-format off */
    switch (letter) {
    case 'o': return a || b;
    case 'a': return a && b;
    case 'e': return a == b;
    case 'n': return a != b;
    case 'l': return a <= b;
    case 'g': return a >= b;
    case '<': return a < b;
    case '>': return a > b;
    case '|': return a | b;
    case '^': return a ^ b;
    case '&': return a & b;
    case 'R': return a >> b;
    case 'L': overflows = __builtin_mul_overflow(a, INT64_C(1) << b, &result); break;
    case '*': overflows = __builtin_mul_overflow(a, b, &result); break;
    case '+': overflows = __builtin_add_overflow(a, b, &result); break;
    case '-': overflows = __builtin_sub_overflow(a, b, &result); break;
    default: return divide(parser, a, b, letter == '%');
    }
    /* clang-format on */
    return overflows ? fail_if_used(parser, "it overflows") : result;
}

/* Consumes the next operator if its rank is at least `least_rank`; otherwise returns NULL. */
static const struct binary *take_binary(struct parser *parser, int least_rank)
{
    const char *before = parser->at;
    const struct binary *binary = binaries;
    while (binary < binaries + COUNT(binaries) && !take(parser, binary->token))
        binary++;
    if (binary < binaries + COUNT(binaries) && binary->rank >= least_rank)
        return binary;
    parser->at = before;
    return NULL;
}

static int64_t read_binary(struct parser *parser, int least_rank);

/* a <= b <= c means a <= b && b <= c. But a < b == c has a use in C too, so it is refused. */
static int64_t read_chain(struct parser *parser, int64_t left, const struct binary *first)
{
    bool holds = true;
    for (const struct binary *binary = first; binary; binary = take_binary(parser, EQUALITY)) {
        if (binary->rank != first->rank)
            return fail(parser, "'%s' after '%s' is ambiguous: use parentheses or &&",
                        binary->token, first->token);
        parser->unused += !holds;
        const int64_t right = read_binary(parser, ORDER + 1);
        parser->unused -= !holds;
        holds = holds && apply(parser, binary->letter, left, right);
        left = right;
    }
    return holds;
}

static int64_t read_binary(struct parser *parser, int least_rank)
{
    int64_t value = read_unary(parser);
    for (const struct binary *binary; (binary = take_binary(parser, least_rank));) {
        if (binary->rank == EQUALITY || binary->rank == ORDER) {
            value = read_chain(parser, value, binary);
            continue;
        }
        const bool decided = binary->letter == (value ? 'o' : 'a');
        parser->unused += decided;
        const int64_t right = read_binary(parser, binary->rank + 1);
        parser->unused -= decided;
        value = apply(parser, binary->letter, value, right);
    }
    return value;
}

static int64_t read_conditional(struct parser *parser)
{
    const int64_t condition = read_binary(parser, 1);
    int64_t branches[2];
    if (!take(parser, "?"))
        return condition;
    for (int i = 0; i < 2; i++) {
        const bool left_out = (condition != 0) == i;
        parser->unused += left_out;
        branches[i] = nest(parser, read_conditional);
        parser->unused -= left_out;
        if (i == 0)
            demand(parser, ":");
    }
    return branches[!condition];
}

/* NOLINTEND(misc-no-recursion) */

bool expression_evaluate(struct scope *scope, const char *text, int64_t *value)
{
    struct parser parser = {.scope = scope, .at = text, .unused = scope->dry};
    *value = read_conditional(&parser);
    *value = scope->dry ? 1 : *value;
    if (*parser.at)
        fail(&parser, "'%.20s' is left over", parser.at);
    return !parser.failed;
}

bool expression_read_list(struct scope *scope, const char **text, char separator, uint64_t *values,
                          size_t *count)
{
    const size_t capacity = *count;
    struct parser parser = {scope, *text, separator == 'x', .unused = scope->dry};
    *count = 0;
    do {
        const int64_t value = read_conditional(&parser);
        if (*count == capacity)
            fail(&parser, "there are more than %zu values", capacity);
        else if (value < 0 && !scope->dry)
            fail(&parser, "%lld is negative", (long long)value);
        else
            values[(*count)++] = scope->dry ? 1 : (uint64_t)value;
    } while (take(&parser, (char[]){separator, '\0'}));
    *text = parser.at;
    return !parser.failed;
}
