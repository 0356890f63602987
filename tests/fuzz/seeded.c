/* seeded [compilers]: runs the targets that need no real compiler, or those that do, on their seeds
 * and on the same mutations of them each time. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "fuzz.h"
#include "support.h"

enum {
    MUTANTS_OF_A_SEED = 1500,
    MOST_CHANGES = 3,
    LONGEST_CHANGE = 24
};

static const struct fuzz_target *target;
static uint64_t state;
static size_t accepted, refused;

static size_t below(size_t limit)
{
    return random_next(&state) % limit;
}

static size_t mutate(unsigned char *bytes, size_t size)
{
    static const char telling[] = "\0\1\xFF\x80 \n\"#$(),*-.019:<[\\]";
    const size_t at = below(size);
    const size_t length = 1 + below(size - at < LONGEST_CHANGE ? size - at : LONGEST_CHANGE);
    switch (below(5)) {
    case 0:
        bytes[at] ^= (unsigned char)(1 << below(8));
        return size;
    case 1:
        bytes[at] = (unsigned char)telling[below(sizeof telling - 1)];
        return size;
    case 2:
        memmove(bytes + below(size - length + 1), bytes + at, length);
        return size;
    case 3:
        memmove(bytes + at, bytes + at + length, size - at - length);
        return size - length;
    default:
        memmove(bytes + at + length, bytes + at, size - at);
        return size + length;
    }
}

static void try_seed(const void *seed, size_t seed_size)
{
    unsigned char *bytes = malloc(seed_size + (size_t)MOST_CHANGES * LONGEST_CHANGE);
    HOLDS(bytes && fuzz_feed(target, seed, seed_size));
    for (size_t i = 0; i < MUTANTS_OF_A_SEED; i++) {
        size_t size = seed_size;
        memcpy(bytes, seed, size);
        for (size_t changes = 1 + below(MOST_CHANGES); changes > 0 && size > 0; changes--)
            size = mutate(bytes, size);
        ++*(fuzz_feed(target, bytes, size) ? &accepted : &refused);
    }
    free(bytes);
}

int main(int count, char **arguments)
{
    const bool compilers = count > 1 && strcmp(arguments[1], "compilers") == 0;
    for (size_t i = 0; (target = fuzz_target_at(i)); i++) {
        if (target->needs_compilers != compilers)
            continue;
        fprintf(stderr, "%s: ", target->name);
        accepted = refused = state = 0;
        fuzz_each_seed(target, try_seed);
        fprintf(stderr, "%zu accepted, %zu refused\n", accepted, refused);
        if (compilers && accepted + refused == 0)
            return skip_without("nvrtc", "neither it nor hiprtc makes a seed");
        HOLDS(accepted > 0 && refused > 0);
    }
    return 0;
}
