/* Whole-number expressions over the defines: C's operators on int64, with ceil_div, min and max. */
#ifndef CLI_EXPRESSION_H
#define CLI_EXPRESSION_H

#include "cli.h"

struct scope {
    const char *const *defines; /* "NAME=VALUE"; ends with NULL, or is NULL */
    bool dry;                   /* only check the syntax and the names; every value is then 1 */
    bool *used;                 /* set for each define that is looked up; or NULL */
    char problem[160];
};

/* The value of the last define of that name, or NULL. */
const char *scope_look_up(const struct scope *scope, const char *name, size_t length);

/* Both functions return false on failure, and say why in scope->problem. */

bool expression_evaluate(struct scope *scope, const char *text, int64_t *value);
/* Reads up to `*count` values of at least 0, with `separator` between them, and leaves `*text` at
 * what follows. If `separator` is 'x', numbers are decimal, so that 0x4 is two values. */
bool expression_read_list(struct scope *scope, const char **text, char separator, uint64_t *values,
                          size_t *count);

#endif
