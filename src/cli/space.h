/* The configurations of a sweep. Each has a number, from which its defines are worked out, so none
 * is ever stored. */
#ifndef CLI_SPACE_H
#define CLI_SPACE_H

#include "expression.h"

struct axis {
    char *text;          /* the name, and after it each value, with a zero after each */
    struct words values; /* empty for a range, and for a define with no value */
    int64_t first, step;
    uint64_t count;
};

struct space {
    const struct options *options;
    struct axis *axes;
    uint64_t size;
    char **defines;          /* of the configuration that was selected last; ends with NULL */
    uint64_t visited, taken; /* by space_next */
};

/* Without `sweeps`, each define has one value. Whatever the outcome, end with space_free. */
outcome space_create(const struct options *options, bool sweeps, struct space *space);
void space_free(struct space *space);

/* The scope lasts until the next is selected. */
struct scope space_select(struct space *space, uint64_t number);
/* "BX=16 BY=4": the defines that vary. The caller frees it. */
char *space_describe(struct space *space, uint64_t number);

/* Looks at the next configuration, in order or as --sample shuffles them, and tells whether it
 * passes every --where. There must be one. */
outcome space_next(struct space *space, uint64_t *number, bool *passes);
bool space_has_next(const struct space *space);

#endif
