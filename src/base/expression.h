/* Expressions over a list of defines, for a tuner's conditions and for the geometry that a bundle
 * stores. docs/tuning.md gives the syntax. */
#ifndef BASE_EXPRESSION_H
#define BASE_EXPRESSION_H

#include <polygpu/base.h>

#include "base/map.h"
#include "base/text.h"

struct value {
    enum {
        VALUE_WHOLE,
        VALUE_REAL,
        VALUE_TEXT
    } kind;
    int64_t whole;
    double real;      /* set for a whole number too */
    const char *text; /* borrowed, and not terminated; NULL for a number that was computed */
    size_t length;
};

static inline struct value value_whole(int64_t whole)
{
    return (struct value){.kind = VALUE_WHOLE, .whole = whole, .real = (double)whole};
}

/* Reads a define's value as a C compiler would: 010 is 8, and 0.5f is a half. */
struct value value_of_text(const char *text);
/* Appends the value as a define would spell it. */
void value_append(struct value value, struct text *text);

/* Finds defines by name, for a scope that has many and parses many expressions. A zeroed struct is
 * empty. Running out of memory is remembered in `first.failed`, and map_free(&first) ends it. */
struct scope_index {
    struct map first; /* the position of the first define with each name */
    size_t count;
    bool has_repeats;
};

/* Call it for each of the scope's defines, in order. */
void scope_index_add(struct scope_index *index, const char *define);

struct scope {
    /* "NAME", "NAME=VALUE", or "NAME:=EXPRESSION" over earlier ones. Ends with NULL, or is NULL. */
    const char *const *defines;
    bool dry;   /* only check the syntax and the names; every value is then 1 */
    bool *used; /* set for each define that is looked up; or NULL */
    char problem[160];
    const struct scope_index *index; /* of `defines`; or NULL */
};

#define SCOPE_OUT_OF_MEMORY "the host is out of memory"

/* The status for the scope's problem. */
static inline pgpu_status scope_status(const struct scope *scope)
{
    return strcmp(scope->problem, SCOPE_OUT_OF_MEMORY) == 0 ? PGPU_OUT_OF_MEMORY
                                                            : PGPU_BAD_ARGUMENT;
}

/* The length of the name at the start of a define. */
size_t define_name_length(const char *define);
/* The value of the last define of that name, or NULL. */
const char *scope_look_up(const struct scope *scope, const char *name, size_t length);

enum operation {
    OP_CONSTANT,
    OP_DEFINE,
    OP_NEGATE,
    OP_NOT,
    OP_COMPLEMENT,
    OP_ABS,
    OP_TRUNCATE,
    OP_FLOOR,
    OP_CEILING,
    OP_CHOOSE,
    OP_OR,
    OP_AND,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_MIN,
    OP_MAX,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_POWER,
    OP_DIVIDE,
    OP_FLOOR_DIVIDE,
    OP_CEIL_DIVIDE,
    OP_REMAINDER,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_BIT_AND,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT
};

struct node {
    enum operation operation;
    bool is_python;       /* /, %, `and` and `or` follow Python's rules */
    uint32_t operands[3]; /* indexes of earlier nodes; 0 for none */
    uint32_t weight;      /* the most nodes that an evaluation visits */
    size_t define;        /* of OP_DEFINE: its index in the scope */
    struct value value;   /* of OP_CONSTANT, and of OP_DEFINE as it was when parsed */
};

/* A parsed expression, which points into its text and its scope's defines. Node 0 stands for no
 * operand. A zeroed struct is empty. */
struct expression {
    struct node *nodes;
    uint32_t count, root;
};

/* The functions below return false on failure, and say why in scope->problem. */

/* expression_parser.c */

/* Parses all of `text`. Whatever the outcome, end with expression_free. */
bool expression_parse(struct scope *scope, const char *text, struct expression *expression);
enum dialect {
    DIALECT_PLAIN,
    DIALECT_SHAPE, /* an x ends a number and may end a name, so 0x4 is two values */
    DIALECT_PYTHON
};
/* Parses the expression that starts at `*text`, and leaves `*text` at what follows. */
bool expression_parse_first(struct scope *scope, const char **text, enum dialect dialect,
                            struct expression *expression);
void expression_free(struct expression *expression);

/* expression.c */

/* Evaluates a node. `values` replaces the value of each of the scope's defines, or is NULL. */
bool expression_compute(struct scope *scope, const struct expression *expression, uint32_t node,
                        const struct value *values, struct value *value);
/* Likewise, for whether the whole expression is not zero. */
bool expression_holds(struct scope *scope, const struct expression *expression,
                      const struct value *values, bool *holds);
/* Parses and evaluates the expression that starts at `*text`, and moves past it. */
bool expression_read(struct scope *scope, const char **text, enum dialect dialect,
                     struct value *value);
/* These parse and evaluate all of `text`. */
bool expression_evaluate(struct scope *scope, const char *text, int64_t *whole);
bool expression_evaluate_real(struct scope *scope, const char *text, double *real);
/* Reads up to `*count` whole numbers of at least 0, with a comma or an x between them, and leaves
 * `*text` at what follows. */
bool expression_read_list(struct scope *scope, const char **text, char separator, uint64_t *values,
                          size_t *count);
bool scope_fail(struct scope *scope, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
