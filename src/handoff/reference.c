#include "handoff/reference.h"

/* A frozen cell takes no lane and confirms nothing, since its successor may have changed. A new
 * lookup does confirm: whatever displaces the entry that it finds comes after the announcement. */
static bool confirm_as_stray(assoc_store *store, uintptr_t name, struct entry entry)
{
    fetch_add(&assoc_strays.count, 1);
    struct entry now = map_lookup(&store->map, name, entry.key).entry;
    return now.value == entry.value && (now.cell & CELL_POLICY) == (entry.cell & CELL_POLICY);
}

static void stop_straying(const bool *stray)
{
    if (*stray)
        fetch_add(&assoc_strays.count, UINTPTR_MAX);
}

struct entry assoc_reference_acquire(assoc_store *store, uintptr_t name, uintptr_t key,
                                     unsigned when)
{
    struct announcement *announcement = assoc_announcement_idle();
    /* Retries when a writer has moved on, or another reader has shown its lane. */
    for (;;) {
        assoc_grace_enter();
        struct sighting seen = map_lookup(&store->map, name, key);
        if ((seen.entry.cell & when) != when) {
            assoc_grace_leave();
            return seen.entry;
        }
        uintptr_t idle = announcement_post(announcement, store, name, seen.entry);
        ON_EXIT(stop_straying) bool stray = seen.spot.control & LINE_FROZEN;
        bool confirmed = stray ? confirm_as_stray(store, name, seen.entry)
                               : confirm_in_place(&seen, announcement->lane);
        assoc_grace_leave();
        if (reference_settle(store, announcement, idle, confirmed, (void *)seen.entry.value))
            return seen.entry;
    }
}

void assoc_reference_drop_spare(assoc_store *store, void *value)
{
    HELD kept = {store, value};
    store->host.release(store->host.context, value);
    held_pass_on(&kept);
}

void assoc_reference_pay(assoc_store *store, uintptr_t name, uintptr_t key, uintptr_t value,
                         unsigned cell)
{
    struct entry entry = {key, value, cell};
    unsigned lanes = lanes_to_pay(cell);
    /* A reference that one reader no longer needed goes to the next, and is released only after
     * the last: `release` may throw, and every reader must be paid first. */
    bool spare = false;
    for (struct announcement *each = NULL; (each = assoc_announcement_next(each, lanes));) {
        uintptr_t state = announcement_match(each, store, name, entry);
        if (state) {
            if (!spare)
                store->host.retain(store->host.context, (void *)entry.value);
            spare = !announcement_pay(each, state);
        }
    }
    if (spare)
        assoc_reference_drop_spare(store, (void *)entry.value);
}
