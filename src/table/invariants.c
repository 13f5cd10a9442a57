#include "table/invariants.h"

#ifndef NDEBUG

#include "table/walk.h"

static const char *check_table(struct map *map, struct table *table);

static const char *check_array(struct spot spot)
{
    struct array *array = line_link(spot);
    unsigned live = array_live(spot.control);
    if (live == 0 || live >> array_cells(spot.control))
        return "an array is empty, or has a live cell past its end";
    for (; live; live &= live - 1) {
        size_t index = lowest_bit(live), found = 0;
        struct entry entry = array_entry(spot, array, 0, index);
        if (!array_entry_for(spot, array, entry.key, &found).value || found != index)
            return "I2: a live cell of an array has a wrong tag, no value, or another's key";
    }
    return NULL;
}

static const char *check_entries(struct map *map, struct spot spot, enum line_size size)
{
    struct pending pending;
    read_through_log(&spot, &pending);
    if (spot.control & LINE_LINKED) {
        if (size == KEY_LINE || (spot.control & LINE_LINKED) == LINE_LINKED)
            return "a line has two forms";
        return spot.control & LINE_ARRAY ? check_array(spot)
                                         : check_table(map, record_table(line_link(spot)));
    }
    for (size_t index = 0; index < (size == KEY_LINE ? 1 : LINE_KEYS); index++) {
        struct entry entry = line_entry(spot, size, index);
        if (entry.cell && !entry.value)
            return "I2: a live cell has no value";
        if (entry.cell && line_index_for(spot, size, entry.key) != index)
            return "I5: a key word hides an earlier cell";
    }
    return NULL;
}

static const char *check_line(struct map *map, struct table *table, struct line *line)
{
    struct spot spot = {.line = line, .control = load_relaxed(&line->control)}, found;
    if (!(spot.control & LINE_OCCUPIED) && spot.control & (LINE_FORM | LINE_LANES))
        return "an empty line has a form or a lane";
    if (!(spot.control & LINE_BOUND))
        return spot.control & LINE_OCCUPIED ? "I6: an occupied line is not bound" : NULL;
    if (spot.control & LINE_FROZEN && !(load_relaxed(&table->state) & TABLE_CLOSED))
        return "I8: a line of an open table is frozen";
    uintptr_t name = load_relaxed(&line->name), hash = hash_name(map->seed, name);
    if (table_find(table, table->line_size, SLOW, name, hash, &found) != PRESENT)
        return "I7: a probe misses a bound line";
    if (found.line != line)
        return "I6: two lines are bound to one name";
    if (table->line_size == OBJECT_LINE && spot.control & LINE_OCCUPIED &&
        map_table(map, hash) != table)
        return "I17: an object's route does not lead to its table";
    return check_entries(map, spot, table->line_size);
}

static const char *check_table(struct map *map, struct table *table)
{
    if (load_relaxed(&table->state) & (TABLE_SUPERSEDED | TABLE_RETIRED))
        return "I17: a table that was replaced is reachable";
    FOR_EACH_LINE(line, table) {
        const char *broken = check_line(map, table, line);
        if (broken)
            return broken;
    }
    return NULL;
}

const char *assoc_broken_invariant(assoc_store *store)
{
    struct map *map = (struct map *)store; /* its first member */
    const char *broken = NULL;
    for (uintptr_t route = 0; !broken && route < ROUTES;)
        broken = check_table(map, walk_next_table(map, &route));
    return broken;
}

#endif
