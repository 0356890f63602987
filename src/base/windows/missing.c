#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size)
{
    for (size_t at = 0; at + wanted_size <= size; at++)
        if (memcmp((const char *)bytes + at, wanted, wanted_size) == 0)
            return (char *)bytes + at;
    return NULL;
}

char *strsep(char **rest, const char *separators)
{
    char *part = *rest;
    char *end = part ? strpbrk(part, separators) : NULL;
    *rest = end ? end + 1 : NULL;
    if (end)
        *end = '\0';
    return part;
}

char *strndup(const char *string, size_t most)
{
    const size_t length = strnlen(string, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, string, length) : NULL;
}

/* MinGW's tsearch does not balance its tree, so keys that come in order would make it a list. This
 * is a treap: a node lies below those whose addresses have a greater hash. */
struct knot {
    const void *key;
    struct knot *below[2];
};

typedef int comparison(const void *, const void *);

static uint64_t rank_of(const struct knot *knot)
{
    const uint64_t mixed = (uintptr_t)knot * UINT64_C(0x9E3779B97F4A7C15);
    return (mixed ^ mixed >> 32) * UINT64_C(0xD6E8FEB86659FD93);
}

static struct knot **find(const void *key, struct knot **place, comparison *compare)
{
    for (int order; *place && (order = compare(key, (*place)->key)) != 0;)
        place = &(*place)->below[order > 0];
    return place;
}

void *tfind(const void *key, void *const *root, comparison *compare)
{
    return *find(key, (struct knot **)root, compare);
}

void *tsearch(const void *key, void **root, comparison *compare)
{
    struct knot *added = tfind(key, root, compare);
    if (added || !(added = calloc(1, sizeof *added)))
        return added;
    added->key = key;
    struct knot **place = (struct knot **)root;
    while (*place && rank_of(*place) > rank_of(added))
        place = &(*place)->below[compare(key, (*place)->key) > 0];
    struct knot **ends[2] = {&added->below[0], &added->below[1]};
    for (struct knot *rest = *place; rest;) {
        const int side = compare(key, rest->key) < 0;
        *ends[side] = rest;
        ends[side] = &rest->below[!side];
        rest = *ends[side];
    }
    *ends[0] = *ends[1] = NULL;
    return *place = added;
}

void *tdelete(const void *key, void **root, comparison *compare)
{
    struct knot **place = find(key, (struct knot **)root, compare);
    struct knot *removed = *place;
    if (!removed)
        return NULL;
    struct knot **parts = removed->below;
    while (parts[0] && parts[1]) {
        const int side = rank_of(parts[1]) > rank_of(parts[0]);
        *place = parts[side];
        place = &parts[side]->below[!side];
        parts[side] = *place;
    }
    *place = parts[0] ? parts[0] : parts[1];
    free(removed);
    return root;
}
