/* The value of a weak entry: a slot, whose word the host clears when the target dies. The store
 * counts references to the slot itself, and hands it off like any owned value. So a slot outlives
 * its last load, and needs no grace period. */
#ifndef ASSOC_WEAK_H
#define ASSOC_WEAK_H

#include "store.h"

struct slot {
    atomic_word references; /* as for any reference count, acq_rel would do */
    void *word;
};

/* Replaces a target by a slot for it, with one reference. */
assoc_status assoc_slot_create(assoc_store *store, uintptr_t key, uintptr_t *value);

/* Destroys the slot with its last reference. It does not throw. */
void assoc_slot_release(assoc_store *store, uintptr_t key, uintptr_t slot);

INLINE void slot_retain(uintptr_t slot)
{
    RELAXED_WOULD_DO(
        fetch_add(&((struct slot *)slot)->references, 1)); /* it is held, so relaxed would do */
}

/* Returns the target with a reference, or NULL if it is dead. */
INLINE void *slot_load(const assoc_store *store, uintptr_t key, uintptr_t slot)
{
    return store->host.weak_load(context_for(store, key), &((struct slot *)slot)->word);
}

#endif
