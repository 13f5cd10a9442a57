/* The plain setter. */
#include "write.h"

/* Builds its own change, so that the one in assoc_set() can live in registers. */
static OUT_OF_LINE assoc_status set_by_search(assoc_store *store, uintptr_t name, uintptr_t key,
                                              uintptr_t value, unsigned cell)
{
    struct change change;
    change_to(&change, name, (struct entry){key, value, cell});
    if (assoc_update(&store->map, &change) != DONE) {
        entry_release(store, change.entry);
        return ASSOC_NO_MEMORY;
    }
    notify(store, name, &change.effect);
    return ASSOC_OK;
}

/* Clears a key, or sets it weakly. */
static OUT_OF_LINE assoc_status set_unusually(assoc_store *store, uintptr_t name, uintptr_t key,
                                              uintptr_t value, unsigned cell)
{
    struct entry entry = {key, value, cell};
    assoc_status status = own(store, &entry);
    return status == ASSOC_OK ? set_by_search(store, name, key, entry.value, cell) : status;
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

    struct change change;
    change_init(&change, PUT, name, entry);
    if (UNLIKELY(put_at_a_glance(&store->map, &change) != DONE))
        return set_by_search(store, name, entry.key, entry.value, entry.cell);
    notify(store, name, &change.effect);
    return ASSOC_OK;
}
