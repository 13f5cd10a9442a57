/* What the calls that write one key share: the order of the callbacks around the swap (W1). */
#ifndef ASSOC_WRITE_H
#define ASSOC_WRITE_H

#include "handoff/reference.h"
#include "table/update.h"

/* The checks that come before anything is retained. `*entry` is empty when the call clears. */
INLINE assoc_status admit(assoc_store *store, void *object, const void *key, void *value,
                          assoc_policy policy, struct entry *entry)
{
    unsigned bits = POLICY_BITS(policy);
    *entry = (struct entry){(uintptr_t)key, (uintptr_t)value, value ? CELL_LIVE | bits : 0};
    if (UNLIKELY(!store) || (value && UNLIKELY(!object || store->accepted[bits] != policy)))
        return ASSOC_INVALID;
    const assoc_config *host = &store->host;
    if (host->forbids && object && host->forbids(host->context, object))
        return ASSOC_FORBIDDEN;
    return ASSOC_OK;
}

/* Returns what to store under an owning policy, or 0 if the copy failed. */
INLINE uintptr_t retain_or_copy(assoc_store *store, struct entry entry)
{
    void *(*take)(void *, void *) =
        entry.cell & CELL_COPIED ? store->host.copy : store->host.retain;
    return (uintptr_t)take(context_for(store, entry.key), (void *)entry.value);
}

/* Turns the entry's value into what is to be stored, with the store's reference. */
INLINE assoc_status own(assoc_store *store, struct entry *entry)
{
    if (cell_is_weak(entry->cell))
        return assoc_slot_create(store, entry->key, &entry->value);
    if (!(entry->cell & CELL_OWNED))
        return ASSOC_OK;
    entry->value = retain_or_copy(store, *entry);
    return entry->value ? ASSOC_OK : ASSOC_COPY_FAILED;
}

INLINE void change_to(struct change *change, uintptr_t name, struct entry entry)
{
    change_init(change, entry.cell ? PUT : CLEAR, name, entry);
}

/* A change that is made only if the key still holds `old`, which may be empty or a slot. */
INLINE void change_from(struct change *change, uintptr_t name, struct entry old, struct entry entry)
{
    change_to(change, name, entry);
    change->conditional = true;
    change->expected = old.value;
    change->expects_weak = cell_is_weak(old.cell);
}

/* Clears the object's weak entries whose targets have died. It is in sweep.c. */
void assoc_sweep_dead(assoc_store *store, uintptr_t name);

/* The callbacks after a swap. An object that had no entry displaced none, so at most one of the
 * first two runs, and an exception from it leaves nothing undone. */
INLINE void notify(assoc_store *store, const struct change *change)
{
    const struct effect *effect = &change->effect;
    if (!effect->first)
        reference_release(store, change->name, effect->displaced, effect->control);
    else if (store->host.first_association)
        store->host.first_association(store->host.context, object_named(change->name));
    /* The rebuild has paid for a look at each entry (Y4). */
    if (effect->rebuilt && effect->record && cell_is_weak(change->entry.cell))
        assoc_sweep_dead(store, change->name);
}

#endif
