/* Moves references between the store, its readers and the host: both halves of the hand-off that
 * announce.h describes. Everything here calls the host, so none of it runs inside a section. */
#ifndef ASSOC_REFERENCE_H
#define ASSOC_REFERENCE_H

#include "handoff/announce.h"
#include "memory/grace.h"
#include "store.h"

/* A reference that is released when its scope ends, by an exception too, unless it is passed on. */
struct held {
    assoc_store *store;
    void *value;
};

#define HELD ON_EXIT(held_release) struct held

INLINE void held_release(struct held *held)
{
    if (held->value)
        held->store->host.release(held->store->host.context, held->value);
}

INLINE void *held_pass_on(struct held *held)
{
    void *value = held->value;
    held->value = NULL;
    return value;
}

/* Returns the entry under `key`. If its cell has all of the `when` bits, which include CELL_OWNED,
 * the caller owns a reference to the value. */
struct entry assoc_reference_acquire(assoc_store *store, uintptr_t name, uintptr_t key,
                                     unsigned when);

/* Releases one of the caller's two references. If that throws, the other goes too. */
void assoc_reference_drop_spare(assoc_store *store, void *value);

/* Pays a displaced entry's readers. If that throws, the store's reference has been released. */
void assoc_reference_pay(assoc_store *store, uintptr_t name, uintptr_t key, uintptr_t value,
                         unsigned cell);

/* Makes the store's reference to a displaced entry the caller's, to do with as it likes. */
INLINE void reference_take_over(assoc_store *store, uintptr_t name, struct entry entry)
{
    if (entry.cell & CELL_OWNED && UNLIKELY(lanes_to_pay(entry.cell)))
        assoc_reference_pay(store, name, entry.key, entry.value, entry.cell);
}

INLINE void reference_release(assoc_store *store, uintptr_t name, struct entry entry)
{
    if (entry.cell & CELL_OWNED) {
        reference_take_over(store, name, entry);
        store->host.release(store->host.context, (void *)entry.value);
    }
}

/* The entry is still in its cell, and whoever displaces it will see the reader's lane there. */
INLINE bool confirm_in_place(const struct sighting *seen, unsigned lane)
{
    struct spot spot = seen->spot;
    if (LIKELY(seen->entry.cell & lane))
        return line_unchanged(spot.line, spot.control);
    return cas(&spot.line->control, spot.control, spot.control | cell_placed(lane, seen->offset));
}

/* Ends an announcement, after the section. Says whether the reader now owns a reference. */
INLINE bool reference_settle(assoc_store *store, struct announcement *announcement, uintptr_t idle,
                             bool confirmed, void *value)
{
    if (LIKELY(confirmed))
        store->host.retain(store->host.context, value);
    bool paid = announcement_end(announcement, idle);
    if (UNLIKELY(paid) && confirmed)
        assoc_reference_drop_spare(store, value);
    /* Unconfirmed, the payment may be the last reference, which a get must not drop. It is a right
     * answer too: the payer found it under this very key. */
    return confirmed || paid;
}

#endif
