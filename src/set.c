/* The calls that write one key. */
#include "handoff/reference.h"
#include "table/update.h"

/* The checks that come before anything is retained. `*cell` is 0 when the call clears. */
INLINE assoc_status admit(assoc_store *store, void *object, const void *value, assoc_policy policy,
                          unsigned *cell)
{
    *cell = value ? cell_for(policy) : 0;
    if (UNLIKELY(!store))
        return ASSOC_INVALID;
    const assoc_config *host = &store->host;
    if (value && UNLIKELY(!object || !*cell || (*cell & CELL_OWNED && !host->release) ||
                          (*cell & CELL_COPIED && !host->copy)))
        return ASSOC_INVALID;
    if (host->forbids && object && host->forbids(host->context, object))
        return ASSOC_FORBIDDEN;
    return ASSOC_OK;
}

/* Returns what to store, or NULL if the copy failed. */
INLINE void *own(const assoc_config *host, void *value, unsigned cell)
{
    if (cell & CELL_OWNED)
        return (cell & CELL_COPIED ? host->copy : host->retain)(host->context, value);
    return value;
}

INLINE assoc_status status_of(enum outcome outcome)
{
    return outcome == DONE ? ASSOC_OK : outcome == CONFLICT ? ASSOC_CONFLICT : ASSOC_NO_MEMORY;
}

/* The callbacks after a swap. An object that had no entry displaced none, so at most one runs, and
 * an exception from it leaves nothing undone. */
INLINE void notify(assoc_store *store, uintptr_t name, const struct effect *effect)
{
    if (!effect->first)
        reference_release(store, name, effect->displaced[0]);
    else if (store->host.first_association)
        store->host.first_association(store->host.context, object_named(name));
}

/* Carries a PUT or a CLEAR through, with its callbacks. */
static assoc_status write_key(assoc_store *store, struct change *change)
{
    enum outcome outcome = assoc_update(&store->map, change);
    if (outcome == DONE)
        notify(store, change->name, &change->effect);
    else if (change->entry.cell & CELL_OWNED)
        store->host.release(store->host.context, (void *)change->entry.value);
    return status_of(outcome);
}

INLINE struct change change_to(uintptr_t name, struct entry entry)
{
    return (struct change){.verb = entry.cell ? PUT : CLEAR, .name = name, .entry = entry};
}

/* Builds its own change, so that the one in assoc_set() can live in registers. */
static OUT_OF_LINE assoc_status set_by_search(assoc_store *store, uintptr_t name, uintptr_t key,
                                              uintptr_t value, unsigned cell)
{
    struct change change = change_to(name, (struct entry){key, value, cell});
    return write_key(store, &change);
}

assoc_status assoc_set(assoc_store *store, void *object, const void *key, void *value,
                       assoc_policy policy)
{
    unsigned cell;
    assoc_status status = admit(store, object, value, policy, &cell);
    if (UNLIKELY(status != ASSOC_OK) || UNLIKELY(!object))
        return status;
    uintptr_t name = name_of(object);
    if (UNLIKELY(!value))
        return set_by_search(store, name, (uintptr_t)key, 0, 0);
    value = own(&store->host, value, cell);
    if (UNLIKELY(!value))
        return ASSOC_COPY_FAILED;

    struct change change = {
        .verb = PUT, .name = name, .entry = {(uintptr_t)key, (uintptr_t)value, cell}};
    if (UNLIKELY(update_at_a_glance(&store->map, &change) != DONE))
        return set_by_search(store, name, (uintptr_t)key, (uintptr_t)value, cell);
    notify(store, name, &change.effect);
    return ASSOC_OK;
}

assoc_status assoc_compare_and_set(assoc_store *store, void *object, const void *key,
                                   const void *expected, void *value, assoc_policy policy)
{
    unsigned cell;
    assoc_status status = admit(store, object, value, policy, &cell);
    if (status != ASSOC_OK || !object)
        return status;
    value = own(&store->host, value, cell);
    if (cell && !value)
        return ASSOC_COPY_FAILED;
    struct change change =
        change_to(name_of(object), (struct entry){(uintptr_t)key, (uintptr_t)value, cell});
    change.conditional = true;
    change.expected = (uintptr_t)expected;
    return write_key(store, &change);
}

/* Clears only a value that a lookup has just seen. A bare CLEAR could come late to a detached
 * record, and bring back a value that a collector has swept meanwhile (X6). */
static struct entry displace(struct map *map, uintptr_t name, uintptr_t key)
{
    struct change change = {.verb = CLEAR, .name = name, .entry.key = key, .conditional = true};
    /* Retries when another thread has changed the value. */
    do {
        assoc_grace_enter();
        change.expected = map_lookup(map, name, key).entry.value;
        assoc_grace_leave();
        if (!change.expected)
            return (struct entry){0};
    } while (assoc_update(map, &change) == CONFLICT);
    return change.effect.displaced[0];
}

void *assoc_take(assoc_store *store, const void *object, const void *key, assoc_policy *policy)
{
    uintptr_t name = name_of(object);
    struct entry taken = store ? displace(&store->map, name, (uintptr_t)key) : (struct entry){0};
    reference_take_over(store, name, taken);
    if (policy)
        *policy = policy_of(taken.cell);
    return (void *)taken.value;
}

/* Stores an owned value if the key is empty, and else releases it. `*winner`, if wanted, gets
 * whichever value is stored, as assoc_get_retained() gives it. */
static assoc_status offer(assoc_store *store, void *object, struct entry entry, void **winner)
{
    const assoc_config *host = &store->host;
    void *value = (void *)entry.value;
    HELD stored = {store, entry.cell & CELL_OWNED ? value : NULL};
    /* Once stored, the value may be displaced at once, so the caller's share comes first. */
    HELD share = {store, winner && host->retain ? host->retain(host->context, value) : NULL};

    struct change change = change_to(name_of(object), entry);
    change.conditional = true;
    enum outcome outcome;
    /* Retries when another thread has cleared the value that was in the way. */
    do
        outcome = assoc_update(&store->map, &change);
    while (outcome == CONFLICT && winner &&
           !(*winner = assoc_get_retained(store, object, (const void *)entry.key)));

    if (outcome == DONE) {
        held_pass_on(&stored);
        notify(store, change.name, &change.effect);
        if (winner)
            *winner = host->retain ? held_pass_on(&share) : value;
    }
    return status_of(outcome);
}

assoc_status assoc_get_or_set(assoc_store *store, void *object, const void *key, void *value,
                              assoc_policy policy, void **winner)
{
    if (winner)
        *winner = NULL;
    unsigned cell;
    assoc_status status = value ? admit(store, object, value, policy, &cell) : ASSOC_INVALID;
    if (status != ASSOC_OK)
        return status;
    /* A lazy initialiser nearly always finds its value, and should then cost only a get. */
    if (winner && (*winner = assoc_get_retained(store, object, key)))
        return ASSOC_CONFLICT;
    value = own(&store->host, value, cell);
    if (!value)
        return ASSOC_COPY_FAILED;
    /* Guards the winner's reference while offer() releases the loser, which may throw. */
    HELD found = {store, NULL};
    status = offer(store, object, (struct entry){(uintptr_t)key, (uintptr_t)value, cell},
                   winner ? &found.value : NULL);
    if (winner)
        *winner = held_pass_on(&found);
    return status;
}
