/* A search space: parameters, and conditions on them. Each combination of values has a number, from
 * which its defines are worked out, so none is ever stored. The first parameter varies slowest. */
#ifndef TUNE_SPACE_SPACE_H
#define TUNE_SPACE_SPACE_H

#include "base/error.h"
#include "base/expression.h"
#include "base/map.h"
#include "base/numbers.h"

/* One define, with the values that it takes. */
struct axis {
    struct text name;
    enum {
        AXIS_LIST,
        AXIS_RANGE,
        AXIS_BARE, /* it has no value */
        AXIS_DERIVED
    } kind;
    uint64_t count;
    struct strings texts;          /* of a list */
    struct value *values;          /* of a list */
    struct map by_text, by_number; /* of a list: the first place of each text, and of each double */
    int64_t first, step;           /* of a range */
    struct expression derivation;
    uint64_t stride; /* how far apart the numbers of two neighbouring values are */
};

struct condition {
    const char *text;
    struct expression expression;
    uint64_t *uses; /* for each node, a bit for each of the `varying` axes that it depends on */
};

/* Valid configurations with consecutive numbers. */
struct run {
    uint64_t first, count;
    uint64_t before; /* the count of valid configurations in earlier runs */
};

/* What a space is made from. Each list ends with NULL, or is NULL, and must outlive the space. */
struct space_description {
    const char *problem;           /* "N=4096,M=64": names for expressions, which are no defines */
    const char *const *fixed;      /* defines whose commas and dots are plain text */
    const char *const *parameters; /* defines with lists and ranges */
    const char *const *conditions;
    bool (*accepts)(void *user, const char *const *defines); /* a further condition, or NULL */
    bool (*gives_up)(void *user); /* asked now and then in a long walk, or NULL */
    void *user, *gives_up_user;
};

enum {
    MAX_AXES = 4096,
    MAX_VARYING = 62
};

struct space {
    struct space_description description;
    struct axis *axes; /* the problem's sizes, and then the defines */
    size_t axis_count, problem_count;
    size_t varying[MAX_VARYING], varying_count; /* indexes of the axes with several values */
    uint64_t size;                              /* of all combinations, valid or not */
    struct condition *conditions;
    size_t condition_count;
    struct strings symbols;   /* each axis as a define, for parsing expressions */
    struct scope_index index; /* of `symbols` */
    struct value *values;     /* of each axis, in the configuration that was looked at last */

    bool is_listed; /* `runs` holds every valid configuration */
    struct run *runs;
    size_t run_count;
    uint64_t valid_count; /* in `runs` */
};

/* axis.c */

/* Whatever the outcome, end with axis_free. `earlier` has the defines that a derived one may use.
 */
pgpu_status axis_read(const char *define, bool has_lists, struct scope earlier, struct axis *axis);
void axis_free(struct axis *axis);
/* For an axis that is not derived. */
struct value axis_value(const struct axis *axis, uint64_t place);
/* Finds a value by its text, or else as a number. */
bool axis_find(const struct axis *axis, struct value value, uint64_t *place);

/* space.c */

/* Whatever the outcome, end with space_free. */
pgpu_status space_create(const struct space_description *description, struct space *space);
void space_free(struct space *space);

static inline uint64_t space_place(const struct space *space, uint64_t number, size_t axis)
{
    return number / space->axes[axis].stride % space->axes[axis].count;
}

/* The defines of a configuration. A zeroed struct is empty. */
struct configuration {
    uint64_t number;
    struct strings names;       /* the problem's sizes and then the defines */
    const char *const *defines; /* points into `names` */
    struct text label;          /* the parameters that vary, as in "BX=16 BY=4" */
};

/* Whatever the outcome, end with configuration_free. Fails if a derived define does. */
pgpu_status space_select(struct space *space, uint64_t number, struct configuration *configuration);
void configuration_free(struct configuration *configuration);

static inline struct scope configuration_scope(const struct configuration *configuration)
{
    return (struct scope){.defines = strings_list(&configuration->names)};
}

/* Gives the names of the one configuration that fixed and derived defines make. Whatever the
 * outcome, the caller frees them. */
pgpu_status space_resolve(const char *problem, const char *const *defines, struct strings *names);
/* Adds a define for each value of a list that is no number, since it may name a header. */
void space_list_words(const struct space *space, struct strings *defines);
/* Finds the combination that has these defines, which must name every parameter that varies. */
pgpu_status space_find(const struct space *space, const char *const *defines, uint64_t *number);
/* Tells whether a combination meets every condition. */
pgpu_status space_passes(struct space *space, uint64_t number, bool *passes);

/* bounds.c */

/* Combinations whose varying axes before `axis` have space->values, whose `axis` is at a place from
 * `low` to `high`, and whose later axes are free. `axis` counts among the varying ones. */
struct box {
    size_t axis;
    uint64_t low, high;
};

/* Whether a part of the condition that depends on the box's axis, or on none, is sure to be false
 * throughout the box. If so, `*culprits` has a bit for each varying axis that this part depends on.
 */
bool condition_fails_throughout(const struct space *space, const struct condition *condition,
                                struct box box, uint64_t *culprits);

/* walk.c */

/* Lists the valid configurations, unless that would take long. */
pgpu_status space_list(struct space *space);
/* Makes these the only valid configurations, of those that meet the conditions. Sorts `numbers`. */
pgpu_status space_restrict(struct space *space, uint64_t *numbers, size_t count);
/* Finds the first valid configuration from `from` on. Gives space->size if there is none, or if the
 * description's `gives_up` does. */
pgpu_status space_seek(struct space *space, uint64_t from, uint64_t *number);
/* For a listed space: the number of the index-th valid configuration, and the reverse. */
uint64_t space_number_at(const struct space *space, uint64_t index);
bool space_index_of(const struct space *space, uint64_t number, uint64_t *index);
/* Which of `count` shards a valid configuration belongs to. In a listed space, the shards' sizes
 * differ by at most one. */
uint64_t space_shard_of(const struct space *space, uint64_t number, uint64_t count);

/* order.c */

/* Goes through the valid configurations, each once. Set the first four fields and zero the rest.
 */
struct order {
    struct space *space;
    bool is_random;
    uint64_t seed;
    bool descends; /* for a listed space, in place of `is_random` */
    uint64_t visited;
    struct map given; /* for a random order of a space that is not listed */
};

/* Gives space->size after the last. */
pgpu_status order_next(struct order *order, uint64_t *number);
void order_free(struct order *order);

/* A configuration's number as the key of a map. */
struct key {
    char text[20];
};
struct key key_of(uint64_t number);

#endif
