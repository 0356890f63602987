/* A recursive-descent parser for expressions, with C's operators and Python's. */
#include <errno.h>
#include <stdlib.h>

#include "base/expression.h"

/* NOLINTBEGIN(misc-no-recursion): MAX_NESTING bounds it */

enum {
    MAX_NESTING = 200,
    MAX_WEIGHT = 4096
};

struct parser {
    struct scope *scope;
    struct expression *expression;
    const char *at;
    enum dialect dialect;
    size_t visible; /* how many of the scope's defines may be named */
    bool failed;
    int depth;
};

typedef uint32_t reader(struct parser *parser);

/* Keeps the first problem, and ends the text so that parsing winds down. */
#define REFUSE(parser, ...)                                                \
    ((void)((parser)->failed || scope_fail((parser)->scope, __VA_ARGS__)), \
     (parser)->failed = true, (parser)->at = "", 0U)

static uint32_t add(struct parser *parser, struct node node)
{
    struct expression *expression = parser->expression;
    const uint32_t index = expression->count > 0 ? expression->count : 1;
    if (parser->failed)
        return 0;
    if ((index & (index - 1)) == 0) {
        struct node *nodes = realloc(expression->nodes, 2 * sizeof *nodes * index);
        if (!nodes)
            return REFUSE(parser, SCOPE_OUT_OF_MEMORY);
        expression->nodes = nodes;
        nodes[0] = (struct node){0};
    }
    node.is_python = parser->dialect == DIALECT_PYTHON;
    node.weight = 1;
    for (size_t i = 0; i < COUNT(node.operands); i++)
        node.weight += expression->nodes[node.operands[i]].weight;
    if (node.weight > MAX_WEIGHT)
        return REFUSE(parser, "it has more than %d parts", MAX_WEIGHT);
    expression->nodes[index] = node;
    expression->count = index + 1;
    return index;
}

static uint32_t combine(struct parser *parser, enum operation operation, uint32_t a, uint32_t b)
{
    return add(parser, (struct node){operation, .operands = {a, b}});
}

static uint32_t constant(struct parser *parser, struct value value)
{
    return add(parser, (struct node){OP_CONSTANT, .value = value});
}

/* Consumes the token if it is next. A word is not taken from the start of a longer name. */
static bool take(struct parser *parser, const char *token)
{
    const size_t length = strlen(token);
    parser->at += strspn(parser->at, " \t\r\n");
    if (strncmp(parser->at, token, length) != 0 ||
        (char_is_in_identifier(*token) && char_is_in_identifier(parser->at[length])))
        return false;
    parser->at += length;
    return true;
}

static void demand(struct parser *parser, const char *token)
{
    if (!take(parser, token))
        (void)REFUSE(parser, "a '%s' is missing at '%.20s'", token, parser->at);
}

static uint32_t nest(struct parser *parser, reader *read)
{
    const uint32_t node = ++parser->depth > MAX_NESTING
                              ? REFUSE(parser, "it is nested more than %d deep", MAX_NESTING)
                              : read(parser);
    parser->depth--;
    return node;
}

static reader read_conditional, read_unary;

/* Reads items up to `closing`, and joins them with `operation`. With a `sought` node, each item is
 * first compared with it. */
static uint32_t read_items(struct parser *parser, enum operation operation, uint32_t sought,
                           const char *closing)
{
    uint32_t joined = 0;
    do {
        if (joined && take(parser, closing))
            return joined;
        uint32_t item = nest(parser, read_conditional);
        item = sought ? combine(parser, OP_EQUAL, sought, item) : item;
        joined = joined ? combine(parser, operation, joined, item) : item;
    } while (take(parser, ","));
    demand(parser, closing);
    return joined;
}

static uint32_t read_call(struct parser *parser, enum operation operation)
{
    const bool takes_many = operation == OP_MIN || operation == OP_MAX;
    if (takes_many && !take(parser, "["))
        return read_items(parser, operation, 0, ")");
    uint32_t node = takes_many ? read_items(parser, operation, 0, "]") : read_conditional(parser);
    if (operation == OP_CEIL_DIVIDE) {
        demand(parser, ",");
        node = combine(parser, operation, node, read_conditional(parser));
    } else if (!takes_many) {
        node = combine(parser, operation, node, 0);
    }
    demand(parser, ")");
    return node;
}

static uint32_t read_python(struct parser *parser)
{
    const enum dialect outer = parser->dialect;
    parser->dialect = DIALECT_PYTHON;
    const uint32_t node = read_conditional(parser);
    parser->dialect = outer;
    demand(parser, ")");
    return node;
}

/* A derived define stands for its own expression. */
static uint32_t read_define(struct parser *parser, size_t index)
{
    const char *define = parser->scope->defines[index];
    const char *rest = define + define_name_length(define);
    if (parser->scope->used)
        parser->scope->used[index] = true;
    if (*rest != ':')
        return add(parser, (struct node){OP_DEFINE, .define = index,
                                         .value = value_of_text(*rest ? rest + 1 : "1")});
    struct parser inner = *parser;
    inner.at = rest + strlen(":=");
    inner.dialect = DIALECT_PLAIN;
    inner.visible = index;
    const uint32_t node = read_conditional(&inner);
    parser->failed = inner.failed;
    return *inner.at || inner.failed ? REFUSE(parser, "'%.20s' is left over", inner.at) : node;
}

/* Finds the last visible define of that name. */
static bool find_define(const struct parser *parser, const char *name, size_t length, size_t *found)
{
    const struct scope_index *index = parser->scope->index;
    if (index && !index->has_repeats)
        return map_find_bytes(&index->first, name, length, found) && *found < parser->visible;
    for (*found = parser->visible; (*found)-- > 0;) {
        const char *define = parser->scope->defines[*found];
        if (define_name_length(define) == length && strncmp(define, name, length) == 0)
            return true;
    }
    return false;
}

static uint32_t read_name(struct parser *parser)
{
    static const struct {
        const char *name;
        enum operation operation;
    } functions[] = {
        {"ceil_div", OP_CEIL_DIVIDE}, {"min", OP_MIN},     {"max", OP_MAX},     {"abs", OP_ABS},
        {"int", OP_TRUNCATE},         {"floor", OP_FLOOR}, {"ceil", OP_CEILING}};
    const char *name = parser->at;
    for (size_t i = 0; i < COUNT(functions); i++, parser->at = name)
        if (take(parser, functions[i].name) && take(parser, "("))
            return read_call(parser, functions[i].operation);
    if (take(parser, "python") && take(parser, "("))
        return read_python(parser);

    /* An index is part of a name, as in ProblemSize[0]. */
    size_t whole = string_identifier_length(name);
    const size_t digits = name[whole] == '[' ? strspn(name + whole + 1, "0123456789") : 0;
    whole += digits > 0 && name[whole + 1 + digits] == ']' ? digits + strlen("[]") : 0;
    for (size_t length = whole; length > 0; length--) {
        const bool ends =
            length == whole || (parser->dialect == DIALECT_SHAPE && name[length] == 'x');
        size_t define;
        parser->at = name + length;
        if (ends && find_define(parser, name, length, &define))
            return read_define(parser, define);
    }
    parser->at = name + whole;
    if (string_is_word(name, whole, "true") || string_is_word(name, whole, "false"))
        return constant(parser, value_whole(whole == strlen("true")));
    return REFUSE(parser, "there is no define %.*s (a word needs quotes)",
                  (int)(whole < 60 ? whole : 60), name);
}

static uint32_t read_number(struct parser *parser)
{
    const char *const digits = "0123456789";
    const char *start = parser->at;
    const char *whole_end = start + strspn(start, digits);
    const char *end = whole_end;
    if (*end == '.' && end[1] != '.')
        end += 1 + strspn(end + 1, digits);
    if (*end == 'e' || *end == 'E') {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        end = strspn(exponent, digits) > 0 ? exponent + strspn(exponent, digits) : end;
    }
    if (end > whole_end) {
        char copy[64] = "";
        struct value value = {.kind = VALUE_REAL};
        if ((size_t)(end - start) < sizeof copy)
            memcpy(copy, start, (size_t)(end - start));
        parser->at = end;
        return string_to_real(copy, &value.real) ? constant(parser, value)
                                                 : REFUSE(parser, "'%.20s' is not a number", start);
    }
    char *rest;
    errno = 0;
    const int64_t whole = strtoll(start, &rest, parser->dialect == DIALECT_SHAPE ? 10 : 0);
    parser->at = rest;
    return errno == 0 ? constant(parser, value_whole(whole))
                      : REFUSE(parser, "a number does not fit 64 bits");
}

static uint32_t read_string(struct parser *parser)
{
    const char *start = parser->at + 1;
    const char *end = strchr(start, *parser->at);
    if (!end)
        return REFUSE(parser, "the quote at '%.20s' is not closed", parser->at);
    parser->at = end + 1;
    return constant(parser,
                    (struct value){VALUE_TEXT, .text = start, .length = (size_t)(end - start)});
}

static uint32_t read_operand(struct parser *parser)
{
    if (take(parser, "(")) {
        const uint32_t node = read_conditional(parser);
        demand(parser, ")");
        return node;
    }
    if (*parser->at == '\'' || *parser->at == '"')
        return read_string(parser);
    if (string_identifier_length(parser->at) > 0)
        return read_name(parser);
    if (strspn(parser->at + (*parser->at == '.'), "0123456789") > 0)
        return read_number(parser);
    return REFUSE(parser, "a number or a name is missing at '%.20s'", parser->at);
}

static uint32_t read_unary(struct parser *parser)
{
    if (take(parser, "-"))
        return combine(parser, OP_NEGATE, nest(parser, read_unary), 0);
    if (take(parser, "+"))
        return nest(parser, read_unary);
    if (take(parser, "!"))
        return combine(parser, OP_NOT, nest(parser, read_unary), 0);
    if (take(parser, "~"))
        return combine(parser, OP_COMPLEMENT, nest(parser, read_unary), 0);
    const uint32_t base = nest(parser, read_operand);
    return take(parser, "**") ? combine(parser, OP_POWER, base, nest(parser, read_unary)) : base;
}

/* A higher rank binds tighter. Python ranks its comparisons below the bitwise operators. */
enum {
    RANK_NOT = 3,
    RANK_PYTHON_COMPARISON,
    RANK_EQUALITY = 8,
    RANK_ORDER
};

/* Longer tokens come first, so that << is not read as <. "not" stands for "not in". */
static const struct binary {
    const char *token;
    enum operation operation;
    int rank;
} binaries[] = {{"||", OP_OR, 1},
                {"or", OP_OR, 1},
                {"&&", OP_AND, 2},
                {"and", OP_AND, 2},
                {"==", OP_EQUAL, RANK_EQUALITY},
                {"!=", OP_UNEQUAL, RANK_EQUALITY},
                {"in", OP_EQUAL, RANK_EQUALITY},
                {"not", OP_UNEQUAL, RANK_EQUALITY},
                {"<=", OP_AT_MOST, RANK_ORDER},
                {">=", OP_AT_LEAST, RANK_ORDER},
                {"<<", OP_SHIFT_LEFT, 10},
                {">>", OP_SHIFT_RIGHT, 10},
                {"//", OP_FLOOR_DIVIDE, 12},
                {"|", OP_BIT_OR, 5},
                {"^", OP_BIT_XOR, 6},
                {"&", OP_BIT_AND, 7},
                {"<", OP_LESS, RANK_ORDER},
                {">", OP_GREATER, RANK_ORDER},
                {"+", OP_ADD, 11},
                {"-", OP_SUBTRACT, 11},
                {"*", OP_MULTIPLY, 12},
                {"/", OP_DIVIDE, 12},
                {"%", OP_REMAINDER, 12}};

static bool compares(const struct binary *binary)
{
    return binary->rank == RANK_EQUALITY || binary->rank == RANK_ORDER;
}

static int rank_of(const struct parser *parser, const struct binary *binary)
{
    return parser->dialect == DIALECT_PYTHON && compares(binary) ? RANK_PYTHON_COMPARISON
                                                                 : binary->rank;
}

/* Consumes the next operator if its rank is at least `least_rank`; otherwise returns NULL. */
static const struct binary *take_binary(struct parser *parser, int least_rank)
{
    const char *before = parser->at;
    const struct binary *binary = binaries;
    while (binary < binaries + COUNT(binaries) && !take(parser, binary->token))
        binary++;
    if (binary < binaries + COUNT(binaries) && rank_of(parser, binary) >= least_rank)
        return binary;
    parser->at = before;
    return NULL;
}

static uint32_t read_binary(struct parser *parser, int least_rank);

static uint32_t read_membership(struct parser *parser, uint32_t sought, bool is_negated)
{
    if (is_negated)
        demand(parser, "in");
    const bool is_tuple = take(parser, "(");
    if (!is_tuple)
        demand(parser, "[");
    const uint32_t found = read_items(parser, OP_OR, sought, is_tuple ? ")" : "]");
    return is_negated ? combine(parser, OP_NOT, found, 0) : found;
}

/* a <= b <= c means a <= b && b <= c. But a < b == c has a use in C too, so it is refused. */
static uint32_t read_chain(struct parser *parser, uint32_t left, const struct binary *first)
{
    const bool is_python = parser->dialect == DIALECT_PYTHON;
    uint32_t chain = 0;
    for (const struct binary *binary = first; binary;
         binary = take_binary(parser, is_python ? RANK_PYTHON_COMPARISON : RANK_EQUALITY)) {
        if (rank_of(parser, binary) != rank_of(parser, first))
            return REFUSE(parser, "'%s' after '%s' is ambiguous: use parentheses or &&",
                          binary->token, first->token);
        const bool is_membership = char_is_in_identifier(*binary->token);
        const uint32_t right =
            is_membership
                ? read_membership(parser, left, binary->operation == OP_UNEQUAL)
                : read_binary(parser, (is_python ? RANK_PYTHON_COMPARISON : RANK_ORDER) + 1);
        const uint32_t link =
            is_membership ? right : combine(parser, binary->operation, left, right);
        chain = chain ? combine(parser, OP_AND, chain, link) : link;
        if (is_membership)
            break;
        left = right;
    }
    return chain;
}

static uint32_t read_negated(struct parser *parser)
{
    return combine(parser, OP_NOT, read_binary(parser, RANK_NOT), 0);
}

static uint32_t read_binary(struct parser *parser, int least_rank)
{
    uint32_t node = least_rank <= RANK_NOT && take(parser, "not") ? nest(parser, read_negated)
                                                                  : read_unary(parser);
    for (const struct binary *binary; (binary = take_binary(parser, least_rank));)
        node = compares(binary) ? read_chain(parser, node, binary)
                                : combine(parser, binary->operation, node,
                                          read_binary(parser, binary->rank + 1));
    return node;
}

/* Reads C's `c ? a : b` or Python's `a if c else b`. */
static uint32_t read_conditional(struct parser *parser)
{
    const uint32_t first = read_binary(parser, 1);
    const bool is_c = take(parser, "?");
    if (!is_c && !take(parser, "if"))
        return first;
    const uint32_t second = nest(parser, read_conditional);
    demand(parser, is_c ? ":" : "else");
    const uint32_t otherwise = nest(parser, read_conditional);
    return add(parser, (struct node){OP_CHOOSE, .operands = {is_c ? first : second,
                                                             is_c ? second : first, otherwise}});
}

/* NOLINTEND(misc-no-recursion) */

bool expression_parse_first(struct scope *scope, const char **text, enum dialect dialect,
                            struct expression *expression)
{
    struct parser parser = {scope, expression, *text, dialect,
                            .visible = scope->index ? scope->index->count : 0};
    *expression = (struct expression){0};
    while (scope->defines && scope->defines[parser.visible])
        parser.visible++;
    expression->root = read_conditional(&parser);
    *text = parser.at;
    return !parser.failed;
}

bool expression_parse(struct scope *scope, const char *text, struct expression *expression)
{
    return expression_parse_first(scope, &text, DIALECT_PLAIN, expression) &&
           (!*text || scope_fail(scope, "'%.20s' is left over%s", text,
                                 *text == '=' ? "; compare with ==" : ""));
}

void expression_free(struct expression *expression)
{
    free(expression->nodes);
    *expression = (struct expression){0};
}
