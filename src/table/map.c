#include "table/map.h"

struct sighting assoc_map_lookup(struct map *map, uintptr_t name, uintptr_t key)
{
    uintptr_t hash = hash_name(map->seed, name);
    /* Retries when a writer has moved on. */
    for (;;) {
        struct table *table = map_table(map, hash);
        struct spot object;
        struct pending pending;
        struct sighting seen;
        if (table_find(table, OBJECT_LINE, SLOW, name, hash, &object) == ABSENT)
            return (struct sighting){0};
        if (read_found_line(&object, name, &pending) &&
            map_try_read(map, SLOW, object, key, &seen) && map_confirms(map, table, hash, object))
            return seen;
    }
}
