#include "handoff/reference.h"

#include "memory/grace.h"

static void count_stray(uintptr_t name, uintptr_t change)
{
    fetch_add(&assoc_readers.strays, change);
    fetch_add(strays_of(name), change);
}

static bool is_still_there(assoc_store *store, uintptr_t name, struct entry entry)
{
    struct entry now = map_lookup(&store->map, name, entry.key).entry;
    return now.value == entry.value && (now.cell & CELL_POLICY) == (entry.cell & CELL_POLICY);
}

/* Takes a reference to what was just seen, and ends the section. Fails if a writer has moved on,
 * or has put the announcement to sleep, or if another reader has shown its lane. */
static bool try_acquire(assoc_store *store, uintptr_t name, struct sighting seen)
{
    struct announcement *announcement = assoc_announcement_idle();
    uintptr_t idle;
    if (!announcement_try_post(announcement, store, name, seen.entry, &idle)) {
        assoc_grace_leave();
        return false;
    }
    /* A frozen line takes no lane and confirms nothing, since its successor may have changed. A new
     * lookup does confirm: whatever displaces the entry that it finds comes after the announcement.
     */
    bool stray = seen.spot.control & LINE_FROZEN;
    if (stray)
        count_stray(name, 1);
    bool confirmed = stray ? is_still_there(store, name, seen.entry)
                           : confirm_in_place(seen.spot, announcement->lane);
    assoc_grace_leave();
    if (confirmed)
        entry_retain(store, seen.entry);
    if (stray)
        count_stray(name, UINTPTR_MAX);
    return reference_settle(store, announcement, idle, confirmed, seen.entry);
}

/* Says whether the slot that the reading holds gave an answer. A target that lives now was alive
 * when the slot was seen. One that is dead may have died after its entry was replaced. */
static bool try_load(uintptr_t name, struct reading *reading)
{
    assoc_store *store = reading->slot.store;
    struct entry slot = reading->slot.entry;
    uintptr_t target = (uintptr_t)slot_load(store, slot.key, slot.value);
    reading->value.entry = owned(slot.key, target);
    reading->entry = target ? (struct entry){slot.key, target, slot.cell} : (struct entry){0};
    if (target)
        return true;
    assoc_grace_enter();
    bool attached = is_still_there(store, name, slot);
    assoc_grace_leave();
    return attached;
}

struct reading assoc_reference_read(assoc_store *store, uintptr_t name, uintptr_t key,
                                    enum wanted wanted)
{
    /* Retries when a writer has moved on, or another reader has shown its lane. */
    for (;;) {
        assoc_grace_enter();
        struct sighting seen = map_lookup(&store->map, name, key);
        struct reading reading = {seen.entry, .value.store = store, .slot.store = store};
        bool weak = cell_is_weak(seen.entry.cell);
        if (!is_wanted(seen.entry.cell, wanted)) {
            assoc_grace_leave();
            return reading;
        }
        if (!try_acquire(store, name, seen))
            continue;
        (weak ? &reading.slot : &reading.value)->entry = seen.entry;
        if (!weak || try_load(name, &reading))
            return reading;
        held_release(&reading.slot);
    }
}

void assoc_reference_drop_spare(assoc_store *store, uintptr_t key, uintptr_t value, unsigned cell)
{
    HELD kept = {store, {key, value, cell}};
    entry_release(store, kept.entry);
    held_pass_on(&kept);
}

void assoc_reference_pay(assoc_store *store, uintptr_t name, uintptr_t key, uintptr_t value,
                         unsigned cell, uintptr_t control)
{
    struct entry entry = {key, value, cell};
    bool prune = scramble(control ^ name) % ASSOC_PRUNE_PERIOD == 0;
    /* A reference that one reader no longer needed goes to the next, and is released only after
     * the last: `release` may throw, and every reader must be paid first. */
    bool spare = false;
    for (unsigned lanes = lanes_to_pay(name, control); lanes; lanes &= lanes - 1) {
        for (struct announcement *each = if_awake(&assoc_readers.lanes[lowest_bit(lanes)]); each;
             each = announcement_next(each)) {
            uintptr_t state = announcement_match(each, store, name, entry);
            if (UNLIKELY(state)) {
                if (!spare)
                    entry_retain(store, entry);
                spare = !announcement_pay(each, state);
            } else if (UNLIKELY(prune)) {
                assoc_announcement_prune(each);
            }
        }
    }
    if (spare)
        assoc_reference_drop_spare(store, key, value, cell);
}
