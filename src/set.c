/* The plain setter. */
#include "write.h"

/* Builds its own change, so that the fast path's can live in registers. */
static OUT_OF_LINE assoc_status set_slowly(assoc_store *store, uintptr_t name, uintptr_t key,
                                           uintptr_t value, unsigned cell)
{
    struct change change;
    change_to(&change, name, (struct entry){key, value, cell});
    if (assoc_update(&store->map, &change) != DONE) {
        entry_release(store, change.entry);
        return ASSOC_NO_MEMORY;
    }
    notify(store, &change);
    return ASSOC_OK;
}

/* Clears a key, or sets it weakly. */
static OUT_OF_LINE assoc_status set_unusually(assoc_store *store, uintptr_t name, uintptr_t key,
                                              uintptr_t value, unsigned cell)
{
    struct entry entry = {key, value, cell};
    assoc_status status = own(store, &entry);
    return status == ASSOC_OK ? set_slowly(store, name, key, entry.value, cell) : status;
}

/* Out of line, since `retain` may have moved the caller to another thread (thread.h). */
static OUT_OF_LINE assoc_status put(assoc_store *store, uintptr_t name, uintptr_t key,
                                    uintptr_t value, unsigned cell)
{
    struct map *map = &store->map;
    fast_section section;
    if (UNLIKELY(!assoc_own_thread) || !grace_try_enter(&section))
        return set_slowly(store, name, key, value, cell);
    struct change change;
    change_init(&change, PUT, name, (struct entry){key, value, cell});
    uintptr_t hash = hash_name(map->seed, name);
    enum outcome outcome = edit_table(map, map_table(map, hash), OBJECT_LINE, FAST, hash, &change);
    if (UNLIKELY(outcome == IN_RECORD))
        outcome = edit_table(map, record_table(change.effect.record), KEY_LINE, FAST,
                             hash_name(map->seed, key), &change);
    grace_leave(section);
    if (UNLIKELY(outcome != DONE))
        return set_slowly(store, name, key, value, cell);
    notify(store, &change);
    return ASSOC_OK;
}

assoc_status assoc_set(assoc_store *store, void *object, const void *key, void *value,
                       assoc_policy policy)
{
    struct entry entry;
    assoc_status status = admit(store, object, key, value, policy, &entry);
    if (UNLIKELY(status != ASSOC_OK) || UNLIKELY(!object))
        return status;
    uintptr_t name = name_of(object);
    if (UNLIKELY(!value) || (UNLIKELY(!(entry.cell & CELL_OWNED)) && cell_is_weak(entry.cell)))
        return set_unusually(store, name, entry.key, entry.value, entry.cell);
    if (LIKELY(entry.cell & CELL_OWNED) && UNLIKELY(!(entry.value = retain_or_copy(store, entry))))
        return ASSOC_COPY_FAILED;
    return put(store, name, entry.key, entry.value, entry.cell);
}
