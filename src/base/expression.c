/* The values of defines, and the evaluation of expressions over them. */
#include "base/expression.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

bool scope_fail(struct scope *scope, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    string_format_list(scope->problem, sizeof scope->problem, format, arguments);
    va_end(arguments);
    return false;
}

size_t define_name_length(const char *define)
{
    const size_t length = strcspn(define, "=");
    return length - (length > 0 && define[length] && define[length - 1] == ':');
}

void scope_index_add(struct scope_index *index, const char *define)
{
    const size_t length = define_name_length(define);
    index->has_repeats |= map_find_bytes(&index->first, define, length, NULL);
    map_add_bytes(&index->first, define, length, index->count++);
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

static struct value value_real(double real)
{
    return (struct value){.kind = VALUE_REAL, .real = real};
}

struct value value_of_text(const char *text)
{
    const size_t length = strlen(text);
    struct value value = {.kind = VALUE_TEXT};
    char *end;
    char digits[64] = "";
    errno = 0;
    const int64_t whole = strtoll(text, &end, 0);
    if (length > 0 && length < sizeof digits && strpbrk(text, ".eE"))
        memcpy(digits, text, length - (strchr("fF", text[length - 1]) != NULL));
    if (end > text && !end[strspn(end, "uUlL")] && errno == 0)
        value = value_whole(whole);
    else if (string_is_word(text, length, "true") || string_is_word(text, length, "false"))
        value = value_whole(length == strlen("true"));
    else if (string_to_real(digits, &value.real) && isfinite(value.real))
        value.kind = VALUE_REAL;
    value.text = text;
    value.length = length;
    return value;
}

void value_append(struct value value, struct text *text)
{
    if (value.text) {
        text_append_bytes(text, value.text, value.length);
    } else if (value.kind == VALUE_WHOLE) {
        text_append(text, "%" PRId64, value.whole);
    } else {
        /* The fewest digits that give the number back. */
        struct text digits = {0};
        double again = NAN;
        for (int precision = 15; precision <= 17 && again != value.real; precision++) {
            text_free(&digits);
            text_append(&digits, "%.*g", precision, value.real);
            string_to_real(text_string(&digits), &again);
        }
        text_append(text, "%s%s", text_string(&digits),
                    strpbrk(text_string(&digits), ".e") ? "" : ".0");
        text->failed |= digits.failed;
        text_free(&digits);
    }
}

struct evaluation {
    struct scope *scope;
    const struct node *nodes;
    const struct value *values;
    bool failed;
};

static struct value fail(struct evaluation *evaluation, const char *problem)
{
    if (!evaluation->failed)
        scope_fail(evaluation->scope, "%s", problem);
    evaluation->failed = true;
    return value_whole(1);
}

static struct value check_real(struct evaluation *evaluation, double real)
{
    return isfinite(real) ? value_real(real) : fail(evaluation, "it overflows");
}

static struct value round_to_whole(struct evaluation *evaluation, double rounded)
{
    return fabs(rounded) < 0x1p63 ? value_whole((int64_t)rounded)
                                  : fail(evaluation, "it overflows");
}

static struct value apply_unary(struct evaluation *evaluation, enum operation operation,
                                struct value a)
{
    const bool is_whole = a.kind == VALUE_WHOLE;
    if (operation == OP_NOT)
        return value_whole(a.real == 0);
    if (operation == OP_COMPLEMENT)
        return is_whole ? value_whole(~a.whole) : fail(evaluation, "~ needs a whole number");
    if (operation == OP_NEGATE || (operation == OP_ABS && a.real < 0))
        return !is_whole              ? value_real(-a.real)
               : a.whole == INT64_MIN ? fail(evaluation, "it overflows")
                                      : value_whole(-a.whole);
    if (is_whole || operation == OP_ABS)
        return a;
    return round_to_whole(evaluation, operation == OP_FLOOR     ? floor(a.real)
                                      : operation == OP_CEILING ? ceil(a.real)
                                                                : trunc(a.real));
}

static struct value raise_whole(struct evaluation *evaluation, int64_t base, int64_t exponent)
{
    int64_t power = 1;
    for (; exponent > 0; exponent /= 2)
        if ((exponent % 2 == 1 && __builtin_mul_overflow(power, base, &power)) ||
            (exponent > 1 && __builtin_mul_overflow(base, base, &base)))
            return fail(evaluation, "it overflows");
    return value_whole(power);
}

static struct value divide_whole(struct evaluation *evaluation, const struct node *node, int64_t a,
                                 int64_t b)
{
    if (a == INT64_MIN && b == -1)
        return fail(evaluation, "it overflows");
    const bool is_inexact = a % b != 0;
    const bool is_negative = (a < 0) != (b < 0);
    if (node->operation == OP_REMAINDER)
        return value_whole(a % b + (node->is_python && is_inexact && is_negative ? b : 0));
    return value_whole(a / b + (node->operation == OP_CEIL_DIVIDE && is_inexact && !is_negative) -
                       (node->operation == OP_FLOOR_DIVIDE && is_inexact && is_negative));
}

static struct value apply_whole(struct evaluation *evaluation, const struct node *node, int64_t a,
                                int64_t b)
{
    int64_t result = 0;
    bool overflows = false;
    if (node->operation >= OP_SHIFT_LEFT && (b < 0 || b > 62))
        return fail(evaluation, "it shifts by less than 0 or more than 62");
    /* clang-format off */
    switch (node->operation) {
    case OP_BIT_OR: result = a | b; break;
    case OP_BIT_XOR: result = a ^ b; break;
    case OP_BIT_AND: result = a & b; break;
    case OP_SHIFT_RIGHT: result = a >> b; break;
    case OP_SHIFT_LEFT: overflows = __builtin_mul_overflow(a, INT64_C(1) << b, &result); break;
    case OP_MULTIPLY: overflows = __builtin_mul_overflow(a, b, &result); break;
    case OP_ADD: overflows = __builtin_add_overflow(a, b, &result); break;
    case OP_SUBTRACT: overflows = __builtin_sub_overflow(a, b, &result); break;
    case OP_POWER: return raise_whole(evaluation, a, b);
    default: return divide_whole(evaluation, node, a, b);
    }
    /* clang-format on */
    return overflows ? fail(evaluation, "it overflows") : value_whole(result);
}

static struct value apply_real(struct evaluation *evaluation, const struct node *node, double a,
                               double b)
{
    /* clang-format off */
    switch (node->operation) {
    case OP_ADD: return check_real(evaluation, a + b);
    case OP_SUBTRACT: return check_real(evaluation, a - b);
    case OP_MULTIPLY: return check_real(evaluation, a * b);
    case OP_POWER: return check_real(evaluation, pow(a, b));
    case OP_DIVIDE: return check_real(evaluation, a / b);
    case OP_FLOOR_DIVIDE: return check_real(evaluation, floor(a / b));
    case OP_CEIL_DIVIDE: return check_real(evaluation, ceil(a / b));
    case OP_REMAINDER: break;
    default: return fail(evaluation, "a bitwise operator needs whole numbers");
    }
    /* clang-format on */
    const double rest = fmod(a, b);
    return value_real(rest + (node->is_python && rest != 0 && (rest < 0) != (b < 0) ? b : 0));
}

static struct value apply_binary(struct evaluation *evaluation, const struct node *node,
                                 struct value a, struct value b)
{
    const enum operation operation = node->operation;
    const bool are_whole = a.kind == VALUE_WHOLE && b.kind == VALUE_WHOLE;
    const int order = are_whole ? (a.whole > b.whole) - (a.whole < b.whole)
                                : (a.real > b.real) - (a.real < b.real);
    /* clang-format off */
    switch (operation) {
    case OP_EQUAL: return value_whole(order == 0);
    case OP_UNEQUAL: return value_whole(order != 0);
    case OP_LESS: return value_whole(order < 0);
    case OP_AT_MOST: return value_whole(order <= 0);
    case OP_GREATER: return value_whole(order > 0);
    case OP_AT_LEAST: return value_whole(order >= 0);
    case OP_MIN: return order <= 0 ? a : b;
    case OP_MAX: return order >= 0 ? a : b;
    default: break;
    }
    /* clang-format on */
    if (operation >= OP_DIVIDE && operation <= OP_REMAINDER && b.real == 0)
        return fail(evaluation, "it divides by zero");
    const bool gives_real =
        (operation == OP_DIVIDE && node->is_python) || (operation == OP_POWER && b.real < 0);
    return are_whole && !gives_real ? apply_whole(evaluation, node, a.whole, b.whole)
                                    : apply_real(evaluation, node, a.real, b.real);
}

/* Refuses text, which is the value of node `index`. */
static struct value as_number(struct evaluation *evaluation, uint32_t index, struct value value)
{
    if (value.kind != VALUE_TEXT || evaluation->failed)
        return evaluation->failed ? value_whole(1) : value;
    const struct node *node = &evaluation->nodes[index];
    const char *name =
        node->operation == OP_DEFINE ? evaluation->scope->defines[node->define] : "a value";
    scope_fail(evaluation->scope, "%.*s is '%.*s', which is not a number",
               (int)define_name_length(name), name, (int)(value.length < 40 ? value.length : 40),
               value.text);
    evaluation->failed = true;
    return value_whole(1);
}

/* NOLINTBEGIN(misc-no-recursion): a node's weight bounds it */

static struct value compute(struct evaluation *evaluation, uint32_t index);

static struct value compute_number(struct evaluation *evaluation, uint32_t index)
{
    return as_number(evaluation, index, compute(evaluation, index));
}

static struct value compute_logic(struct evaluation *evaluation, const struct node *node)
{
    struct value value = compute_number(evaluation, node->operands[0]);
    if (node->operation == OP_CHOOSE)
        return compute(evaluation, node->operands[value.real != 0 ? 1 : 2]);
    if ((value.real != 0) == (node->operation == OP_AND))
        value = compute_number(evaluation, node->operands[1]);
    return node->is_python ? value : value_whole(value.real != 0);
}

static struct value compute(struct evaluation *evaluation, uint32_t index)
{
    const struct node *node = &evaluation->nodes[index];
    const enum operation operation = node->operation;
    if (operation <= OP_DEFINE)
        return operation == OP_DEFINE && evaluation->values ? evaluation->values[node->define]
                                                            : node->value;
    if (operation < OP_CHOOSE)
        return apply_unary(evaluation, operation, compute_number(evaluation, node->operands[0]));
    if (operation <= OP_AND)
        return compute_logic(evaluation, node);
    struct value a = compute(evaluation, node->operands[0]);
    struct value b = compute(evaluation, node->operands[1]);
    if (a.kind == VALUE_TEXT || b.kind == VALUE_TEXT) {
        if (operation <= OP_UNEQUAL)
            return value_whole((a.text && b.text && a.length == b.length &&
                                memcmp(a.text, b.text, a.length) == 0) == (operation == OP_EQUAL));
        a = as_number(evaluation, node->operands[0], a);
        b = as_number(evaluation, node->operands[1], b);
    }
    return apply_binary(evaluation, node, a, b);
}

/* NOLINTEND(misc-no-recursion) */

bool expression_compute(struct scope *scope, const struct expression *expression, uint32_t node,
                        const struct value *values, struct value *value)
{
    struct evaluation evaluation = {scope, expression->nodes, values, false};
    *value = scope->dry ? value_whole(1) : compute(&evaluation, node);
    return !evaluation.failed;
}

static bool compute_root(struct scope *scope, const struct expression *expression,
                         const struct value *values, struct value *number)
{
    struct evaluation evaluation = {scope, expression->nodes, values, false};
    *number = scope->dry ? value_whole(1) : compute_number(&evaluation, expression->root);
    return !evaluation.failed;
}

bool expression_holds(struct scope *scope, const struct expression *expression,
                      const struct value *values, bool *holds)
{
    struct value number;
    const bool computed = compute_root(scope, expression, values, &number);
    *holds = number.real != 0;
    return computed;
}

bool expression_read(struct scope *scope, const char **text, enum dialect dialect,
                     struct value *value)
{
    struct expression expression;
    const bool read = expression_parse_first(scope, text, dialect, &expression) &&
                      expression_compute(scope, &expression, expression.root, NULL, value);
    expression_free(&expression);
    return read;
}

static bool read_number(struct scope *scope, const char **text, enum dialect dialect,
                        struct value *number)
{
    struct expression expression;
    const bool read = expression_parse_first(scope, text, dialect, &expression) &&
                      compute_root(scope, &expression, NULL, number);
    expression_free(&expression);
    return read;
}

static bool read_whole(struct scope *scope, const char **text, enum dialect dialect, int64_t *whole)
{
    struct value number;
    if (!read_number(scope, text, dialect, &number))
        return false;
    if (number.kind == VALUE_REAL &&
        (number.real != trunc(number.real) || fabs(number.real) >= 0x1p63))
        return scope_fail(scope, "%g is not a whole number", number.real);
    *whole = number.kind == VALUE_REAL ? (int64_t)number.real : number.whole;
    return true;
}

static bool has_ended(struct scope *scope, const char *rest)
{
    return !*rest || scope_fail(scope, "'%.20s' is left over", rest);
}

bool expression_evaluate(struct scope *scope, const char *text, int64_t *whole)
{
    return read_whole(scope, &text, DIALECT_PLAIN, whole) && has_ended(scope, text);
}

bool expression_evaluate_real(struct scope *scope, const char *text, double *real)
{
    struct value number = {0};
    const bool read = read_number(scope, &text, DIALECT_PLAIN, &number) && has_ended(scope, text);
    *real = number.real;
    return read;
}

bool expression_read_list(struct scope *scope, const char **text, char separator, uint64_t *values,
                          size_t *count)
{
    const size_t capacity = *count;
    for (*count = 0;; ++*text) {
        int64_t whole = 0;
        if (!read_whole(scope, text, separator == 'x' ? DIALECT_SHAPE : DIALECT_PLAIN, &whole))
            return false;
        if (*count == capacity)
            return scope_fail(scope, "there are more than %zu values", capacity);
        if (whole < 0)
            return scope_fail(scope, "%" PRId64 " is negative", whole);
        values[(*count)++] = (uint64_t)whole;
        if (**text != separator)
            return true;
    }
}
