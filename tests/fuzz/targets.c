#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"

void fuzz_fail(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

const struct fuzz_target *fuzz_target_at(size_t index)
{
    const struct fuzz_target *lists[] = {code_targets, command_targets, recorded_targets,
                                         stored_targets, text_targets};
    for (size_t i = 0; i < COUNT(lists); i++)
        for (const struct fuzz_target *target = lists[i]; target->name; target++)
            if (index-- == 0)
                return target;
    return NULL;
}

void fuzz_each_seed(const struct fuzz_target *target, seed_taker *take)
{
    for (size_t i = 0; i < COUNT(target->texts) && target->texts[i]; i++)
        take(target->texts[i], strlen(target->texts[i]));
    if (target->make_seeds)
        target->make_seeds(take);
}

bool fuzz_feed(const struct fuzz_target *target, const void *bytes, size_t size)
{
    char *copy = calloc(size + 1, 1);
    HOLDS(copy);
    const bool accepted = target->read(memcpy(copy, bytes, size), size);
    free(copy);
    return accepted;
}
