/* The configurations of a sweep. Each has a number, from which its defines are worked out, so none
 * is ever stored. */
#ifndef CLI_SPACE_H
#define CLI_SPACE_H

#include "expression.h"

struct axis {
    char *text;          /* the name and then each value, all NUL-terminated */
    struct words values; /* empty for a range, and for a define with no value */
    int64_t first, step;
    uint64_t count;
};

struct space {
    const struct options *options;
    struct axis *axes;
    uint64_t size;
    char **defines;          /* of the configuration that was selected last; ends with NULL */
    uint64_t visited, taken; /* how many space_next has tried, and how many passed */
};

/* Builds the space from the -D options. Unless `sweeps`, each define has one value. End with
 * space_free, even after a failure. */
outcome space_create(const struct options *options, bool sweeps, struct space *space);
void space_free(struct space *space);

/* Returns the defines of configuration `number`, which are valid until another is selected. */
struct scope space_select(struct space *space, uint64_t number);
/* Describes the defines that vary, as in "BX=16 BY=4". The caller frees the string. */
char *space_describe(struct space *space, uint64_t number);

/* Moves to the next configuration, in order or as --sample shuffles them, and tells whether it
 * passes every --where. space_has_next must be true. */
outcome space_next(struct space *space, uint64_t *number, bool *passes);
bool space_has_next(const struct space *space);

#endif
