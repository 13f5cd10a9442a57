/* The calls that write a key only if it holds what they expect. */
#include "write.h"

/* Stores the caller's entry, and takes its reference, if the key still holds `old`. Gives RETRY if
 * only a look at a weak entry's target could tell. */
static enum outcome replace(uintptr_t name, struct entry old, struct held *stored)
{
    struct change change;
    change_from(&change, name, old, stored->entry);
    enum outcome outcome = assoc_update(&stored->store->map, &change);
    if (outcome == DONE) {
        held_pass_on(stored);
        notify(stored->store, &change);
    }
    bool weak = change.expects_weak || cell_is_weak(change.effect.displaced.cell);
    return outcome == CONFLICT && weak ? RETRY : outcome;
}

/* The same, if the key stands for `expected`. */
static assoc_status write_if(uintptr_t name, uintptr_t expected, struct held *stored)
{
    enum outcome outcome = replace(name, (struct entry){.value = expected}, stored);
    /* Retries when another thread has changed the key. */
    while (outcome == RETRY) {
        READING now = assoc_reference_read(stored->store, name, stored->entry.key, WANT_NONE);
        outcome =
            now.entry.value == expected ? replace(name, reading_stored(&now), stored) : CONFLICT;
    }
    return outcome == DONE ? ASSOC_OK : outcome == CONFLICT ? ASSOC_CONFLICT : ASSOC_NO_MEMORY;
}

assoc_status assoc_compare_and_set(assoc_store *store, void *object, const void *key,
                                   const void *expected, void *value, assoc_policy policy)
{
    struct entry entry;
    assoc_status status = admit(store, object, key, value, policy, &entry);
    if (status == ASSOC_OK)
        status = own(store, &entry);
    if (status != ASSOC_OK || !object)
        return status;
    HELD stored = {store, entry};
    return write_if(name_of(object), (uintptr_t)expected, &stored);
}

/* Clears only a value that a lookup has just seen. A bare CLEAR could come late to a detached
 * record, and bring back a value that a collector has swept meanwhile (X6). */
static struct entry take(assoc_store *store, uintptr_t name, uintptr_t key)
{
    /* Retries when another thread has changed the value. */
    for (;;) {
        READING now = assoc_reference_read(store, name, key, WANT_NONE);
        struct entry old = reading_stored(&now);
        if (!old.cell)
            return old;
        struct change change;
        change_from(&change, name, old, (struct entry){.key = key});
        if (assoc_update(&store->map, &change) != DONE)
            continue;
        if (change.expects_weak) {
            notify(store, &change);
            held_pass_on(&now.value);
            return now.entry;
        }
        reference_take_over(store, name, change.effect.displaced, change.effect.control);
        return change.effect.displaced;
    }
}

void *assoc_take(assoc_store *store, const void *object, const void *key, assoc_policy *policy)
{
    struct entry taken = store ? take(store, name_of(object), (uintptr_t)key) : (struct entry){0};
    if (policy)
        *policy = policy_of(taken.cell);
    return (void *)taken.value;
}

/* Stores an owned entry if the key is empty, and else releases it. `*winner`, if wanted, gets
 * whichever value is stored, as assoc_get_retained() gives it. */
static assoc_status offer(assoc_store *store, void *object, struct entry entry, uintptr_t target,
                          struct held *winner)
{
    HELD stored = {store, entry};
    if (!winner)
        return write_if(name_of(object), 0, &stored);
    /* Once stored, the value may be displaced at once, so the caller's share comes first. */
    HELD share = {store, {entry.key, cell_is_weak(entry.cell) ? target : entry.value, 0}};
    if (store->host.retain)
        share.entry = owned(entry.key, (uintptr_t)host_retain(store, entry.key, share.entry.value));

    assoc_status status;
    /* Retries when another thread has cleared the value that was in the way. */
    while ((status = write_if(name_of(object), 0, &stored)) == ASSOC_CONFLICT) {
        void *found = assoc_get_retained(store, object, (const void *)entry.key);
        winner->entry = (struct entry){entry.key, (uintptr_t)found, found ? share.entry.cell : 0};
        if (found)
            break;
    }
    if (status == ASSOC_OK) {
        winner->entry = share.entry;
        held_pass_on(&share);
    }
    return status;
}

assoc_status assoc_get_or_set(assoc_store *store, void *object, const void *key, void *value,
                              assoc_policy policy, void **winner)
{
    if (winner)
        *winner = NULL;
    struct entry entry;
    assoc_status status = value ? admit(store, object, key, value, policy, &entry) : ASSOC_INVALID;
    if (status != ASSOC_OK)
        return status;
    /* A lazy initialiser nearly always finds its value, and should then cost only a get. */
    if (winner)
        *winner = assoc_get_retained(store, object, key);
    if (winner && *winner)
        return ASSOC_CONFLICT;
    status = own(store, &entry);
    if (status != ASSOC_OK)
        return status;
    /* Guards the winner's reference while offer() releases the loser, which may throw. */
    HELD found = {.store = store};
    status = offer(store, object, entry, (uintptr_t)value, winner ? &found : NULL);
    if (winner)
        *winner = held_pass_on(&found);
    return status;
}
