/* A string-keyed map on top of tsearch. */
#include "base/map.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct pair {
    const char *key;
    size_t size, value;
    char copy[];
};

static int compare(const void *first, const void *second)
{
    const struct pair *a = first;
    const struct pair *b = second;
    return a->size == b->size ? memcmp(a->key, b->key, a->size) : a->size < b->size ? -1 : 1;
}

bool map_find_bytes(const struct map *map, const void *key, size_t size, size_t *value)
{
    const struct pair wanted = {.key = key, .size = size};
    struct pair *const *found = tfind(&wanted, &map->tree, compare);
    if (found && value)
        *value = (*found)->value;
    return found != NULL;
}

bool map_find(const struct map *map, const char *key, size_t *value)
{
    return map_find_bytes(map, key, strlen(key), value);
}

void map_add(struct map *map, const char *key, size_t value)
{
    map_add_bytes(map, key, strlen(key), value);
}

void map_add_bytes(struct map *map, const void *key, size_t size, size_t value)
{
    struct pair *entry = malloc(sizeof *entry + size);
    struct pair *const *stored = NULL;
    if (entry) {
        entry->key = memcpy(entry->copy, key, size);
        entry->size = size;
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
