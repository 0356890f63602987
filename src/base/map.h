/* A map from strings to numbers. Running out of memory is remembered in `failed`. A zeroed struct
 * is empty. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>

struct map {
    void *tree;
    bool failed;
};

/* Returns whether the key is there. `value` may be NULL. */
bool map_find(const struct map *map, const char *key, size_t *value);
/* Copies the key. A key that is there already keeps its value. */
void map_add(struct map *map, const char *key, size_t value);
/* The same, for a key that is not terminated. */
bool map_find_bytes(const struct map *map, const void *key, size_t size, size_t *value);
void map_add_bytes(struct map *map, const void *key, size_t size, size_t value);
void map_free(struct map *map);

#endif
