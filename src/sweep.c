/* The two sweeps. Both walk the tables, ask the host about each entry, and clear the key by a
 * compare-and-set. assoc_sweep holds a reference to an owned value from before the question until
 * after the clear, so no newer value can have that address (G5). assoc_remove_if holds none. */
#include "memory/reclaimer.h"
#include "table/walk.h"
#include "write.h"

struct sweep {
    assoc_store *store;
    enum wanted wanted;
    assoc_judge judge; /* or else is_dead */
    assoc_visitor is_dead;
    void *argument;
    /* The object whose record it is in. A removal only tries to shrink a record, and an emptied
     * one has to go, or the next set would not be a first. */
    const void *owner;
};

static void leave_record(struct sweep *sweep)
{
    if (sweep->owner)
        assoc_update_compact_object(&sweep->store->map, name_of(sweep->owner));
    sweep->owner = NULL;
}

static void be_in_record(struct sweep *sweep, uintptr_t name)
{
    if (sweep->owner != object_named(name))
        leave_record(sweep);
    sweep->owner = object_named(name);
}

static bool try_clear(struct sweep *sweep, uintptr_t name, struct entry stored)
{
    struct change change;
    change_from(&change, name, stored, (struct entry){.key = stored.key});
    if (assoc_update(&sweep->store->map, &change) != DONE)
        return false;
    if (UNLIKELY(change.effect.record)) /* it may have come since the walk read the object */
        be_in_record(sweep, name);
    notify(sweep->store, &change);
    return true;
}

/* Clears the key if it still stands for the value shown, or has a dead target (Y3). */
static void clear_if_still(struct sweep *sweep, uintptr_t name, struct entry stored,
                           uintptr_t shown)
{
    /* Retries when another thread has set the key, perhaps to that value in a new slot. */
    for (bool over = try_clear(sweep, name, stored); !over;) {
        READING now = assoc_reference_read(sweep->store, name, stored.key, WANT_NONE);
        over = !reading_stored(&now).cell || (now.entry.cell && now.entry.value != shown) ||
               try_clear(sweep, name, reading_stored(&now));
    }
}

INLINE assoc_verdict ask(const struct sweep *sweep, uintptr_t name, struct entry entry)
{
    if (sweep->judge)
        return HOST_SHOW(sweep->judge, sweep->argument, name, entry);
    return HOST_SHOW(sweep->is_dead, sweep->argument, name, entry) ? ASSOC_REMOVE : ASSOC_KEEP;
}

/* Carries out the verdict on an entry, and says whether the sweep goes on. */
INLINE bool obey(struct sweep *sweep, assoc_verdict verdict, uintptr_t name, struct entry stored,
                 uintptr_t shown)
{
    if (verdict == ASSOC_REMOVE)
        clear_if_still(sweep, name, stored, shown);
    return verdict != ASSOC_STOP;
}

/* The walk has no reference to what it saw, so the key is read again, with one. */
static OUT_OF_LINE bool sweep_held(struct sweep *sweep, uintptr_t name, uintptr_t key)
{
    READING now = assoc_reference_read(sweep->store, name, key, sweep->wanted);
    struct entry stored = reading_stored(&now);
    if (!stored.cell)
        return true;
    assoc_verdict verdict = now.entry.cell ? ask(sweep, name, now.entry) : ASSOC_REMOVE;
    return obey(sweep, verdict, name, stored, now.entry.value);
}

static bool sweep_entry(void *argument, uintptr_t name, struct entry entry)
{
    struct sweep *sweep = argument;
    if (UNLIKELY(!entry.cell)) {
        be_in_record(sweep, name);
        leave_record(sweep);
        return true;
    }
    if (is_wanted(entry.cell, sweep->wanted))
        return sweep_held(sweep, name, entry.key);
    return obey(sweep, ask(sweep, name, entry), name, entry, entry.value);
}

static void sweep_through(struct sweep what, const void *object, size_t part, size_t parts)
{
    ON_EXIT(leave_record) struct sweep sweep = what;
    struct map *map = &sweep.store->map;
    if (object)
        assoc_walk_object(map, name_of(object), sweep_entry, &sweep);
    else
        assoc_walk_part(map, part, parts, sweep_entry, &sweep);
    assoc_reclaimer_keep_pace(&map->heap);
}

assoc_status assoc_sweep(assoc_store *store, size_t part, size_t parts, assoc_judge judge,
                         void *argument)
{
    if (!store || !judge || part >= parts)
        return ASSOC_INVALID;
    sweep_through((struct sweep){store, WANT_OWNED, .judge = judge, .argument = argument}, NULL,
                  part, parts);
    return ASSOC_OK;
}

void assoc_remove_if(assoc_store *store, const void *object, assoc_visitor is_dead, void *argument)
{
    if (store && is_dead)
        sweep_through((struct sweep){store, WANT_NONE, .is_dead = is_dead, .argument = argument},
                      object, 0, 1);
}

static assoc_verdict keep(void *argument, void *object, const void *key, void *value,
                          assoc_policy policy)
{
    (void)argument, (void)object, (void)key, (void)value, (void)policy;
    return ASSOC_KEEP;
}

void assoc_sweep_dead(assoc_store *store, uintptr_t name)
{
    sweep_through((struct sweep){store, WANT_NONE, .judge = keep}, object_named(name), 0, 1);
}
