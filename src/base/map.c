/* A string-keyed map on top of tsearch. */
#include "base/map.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct pair {
    const char *key;
    size_t value;
    char copy[];
};

static int compare(const void *a, const void *b)
{
    return strcmp(((const struct pair *)a)->key, ((const struct pair *)b)->key);
}

bool map_find(const struct map *map, const char *key, size_t *value)
{
    const struct pair wanted = {.key = key};
    struct pair *const *found = tfind(&wanted, &map->tree, compare);
    if (found && value)
        *value = (*found)->value;
    return found != NULL;
}

void map_add(struct map *map, const char *key, size_t value)
{
    const size_t size = strlen(key) + 1;
    struct pair *entry = malloc(sizeof *entry + size);
    struct pair *const *stored = NULL;
    if (entry) {
        entry->key = memcpy(entry->copy, key, size);
        entry->value = value;
        stored = tsearch(entry, &map->tree, compare);
    }
    map->failed |= !stored;
    if (!stored || *stored != entry)
        free(entry);
}

void map_free(struct map *map)
{
    while (map->tree) {
        struct pair *entry = *(struct pair **)map->tree;
        tdelete(entry, &map->tree, compare);
        free(entry);
    }
    *map = (struct map){0};
}
