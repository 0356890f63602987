/* Parsing the lists and ranges of -D into a sweep's search space, and enumerating the space. */
#include "space.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "npy_array.h"

/* Reads FIRST..LAST or FIRST..LAST:STEP. Any other text is a plain value. */
static outcome read_range(const char *define, const char *value, struct axis *axis)
{
    char *copy = must(strdup(value));
    char *dots = strstr(copy, "..");
    char *step = dots ? strchr(dots, ':') : NULL;
    int64_t last = 0;
    if (dots)
        *dots = '\0';
    if (step)
        *step++ = '\0';
    const bool is_range = dots && element_parse(PGPU_I64, copy, &axis->first);
    axis->step = 1;
    const bool valid = is_range && element_parse(PGPU_I64, dots + 2, &last) &&
                       (!step || element_parse(PGPU_I64, step, &axis->step)) && axis->step > 0 &&
                       last >= axis->first;
    free(copy);
    if (valid)
        axis->count = ((uint64_t)last - (uint64_t)axis->first) / (uint64_t)axis->step + 1;
    if (is_range && (!valid || axis->count == 0))
        return MISUSE("-D %s: a range is FIRST..LAST or FIRST..LAST:STEP, and rises", define);
    return DONE;
}

static outcome read_axis(const char *define, bool sweeps, struct axis *axis)
{
    char *value = axis->text = must(strdup(define));
    strsep(&value, "=");
    if (value && must_group_thousands(value))
        return MISUSE("-D %s is ambiguous: write one number with no commas, or a list with no "
                      "leading zeros",
                      define);
    if (value && sweeps)
        CHECK(read_range(define, value, axis));
    if (!value || axis->count > 0) {
        axis->count += !value;
        axis->step = value ? axis->step : 0;
        return DONE;
    }
    words_add(&axis->values, value);
    char *to = value;
    for (const char *from = value; *from; from++) {
        const bool ends = sweeps && *from == ',';
        from += *from == '\\' && from[1] == ',';
        *to++ = (char)(ends ? '\0' : *from);
        if (ends)
            words_add(&axis->values, to);
    }
    *to = '\0';
    axis->count = axis->values.count;
    for (size_t i = 0; axis->count > 1 && i < axis->count; i++)
        if (!*axis->values.items[i] || strstr(axis->values.items[i], ".."))
            return MISUSE(
                "-D %s: a list cannot have a range or an empty value; \\, is a plain comma",
                define);
    return DONE;
}

outcome space_create(const struct options *options, bool sweeps, struct space *space)
{
    const struct words *defines = &options->defines;
    *space = (struct space){.options = options,
                            .axes = must(calloc(defines->count + 1, sizeof *space->axes)),
                            .size = 1,
                            .defines = must(calloc(defines->count + 1, sizeof *space->defines))};
    for (size_t i = 0; i < defines->count; i++) {
        struct axis *axis = &space->axes[i];
        CHECK(read_axis(defines->items[i], sweeps, axis));
        space->defines[i] = must(malloc(strlen(defines->items[i]) + sizeof "-9223372036854775808"));
        if (axis->count > (UINT64_C(1) << 62) / space->size)
            return MISUSE("the defines have more than 2^62 combinations");
        space->size *= axis->count;
        for (size_t j = 0; j < i; j++)
            if (strcmp(axis->text, space->axes[j].text) == 0 &&
                axis->count + space->axes[j].count > 2)
                return MISUSE("%s is swept, so it cannot be defined twice", axis->text);
    }
    return DONE;
}

void space_free(struct space *space)
{
    for (size_t i = 0; i < space->options->defines.count; i++) {
        free(space->axes[i].text);
        free(space->axes[i].values.items);
        free(space->defines[i]);
    }
    free(space->axes);
    free(space->defines);
}

struct scope space_select(struct space *space, uint64_t number)
{
    for (size_t i = space->options->defines.count; i-- > 0; number /= space->axes[i].count) {
        const struct axis *axis = &space->axes[i];
        const uint64_t place = number % axis->count;
        char *end = stpcpy(space->defines[i], axis->text);
        if (axis->values.count > 0)
            stpcpy(stpcpy(end, "="), axis->values.items[place]);
        else if (axis->step > 0)
            sprintf(end, "=%" PRId64,
                    (int64_t)((uint64_t)axis->first + place * (uint64_t)axis->step));
    }
    return (struct scope){.defines = (const char *const *)space->defines};
}

char *space_describe(struct space *space, uint64_t number)
{
    char *text;
    size_t size;
    FILE *file = must(open_memstream(&text, &size));
    space_select(space, number);
    for (size_t i = 0; space->defines[i]; i++)
        if (space->axes[i].count > 1)
            fprintf(file, "%s%s", ftell(file) > 0 ? " " : "", space->defines[i]);
    fclose(file);
    return must(text);
}

/* A seeded permutation of the numbers below `size`: a Feistel network over the fewest bits that
 * hold them, applied until the result is one of them. */
static uint64_t shuffle(uint64_t number, uint64_t size, uint64_t seed)
{
    int half = 1;
    while (size > UINT64_C(1) << 2 * half)
        half++;
    const uint64_t mask = (UINT64_C(1) << half) - 1;
    do {
        uint64_t keys = seed;
        for (int round = 0; round < 8; round++) {
            uint64_t state = random_next(&keys) ^ (number & mask);
            number = (number & mask) << half | ((number >> half ^ random_next(&state)) & mask);
        }
    } while (number >= size);
    return number;
}

bool space_has_next(const struct space *space)
{
    const uint64_t sample = space->options->sample;
    return space->visited < space->size && (sample == 0 || space->taken < sample);
}

outcome space_next(struct space *space, uint64_t *number, bool *passes)
{
    const struct options *options = space->options;
    *number = space->visited++;
    if (options->sample > 0)
        *number = shuffle(*number, space->size, options->seed);
    struct scope scope = space_select(space, *number);
    int64_t value = 1;
    for (size_t i = 0; value && i < options->conditions.count; i++) {
        if (expression_evaluate(&scope, options->conditions.items[i], &value))
            continue;
        char *which = space_describe(space, *number);
        show_error("--where '%.200s'%s%s: %s", options->conditions.items[i], *which ? " at " : "",
                   which, scope.problem);
        free(which);
        return MISUSED;
    }
    *passes = value != 0;
    space->taken += *passes;
    return DONE;
}
