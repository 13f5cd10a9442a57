#include "handoff/reference.h"

#include "memory/grace.h"

static void count_stray(uintptr_t name, uintptr_t change)
{
    fetch_add(&assoc_strays.all, change);
    fetch_add(strays_of(name), change);
}

static bool is_still_there(assoc_store *store, uintptr_t name, struct entry entry)
{
    struct entry now = assoc_map_lookup(&store->map, name, entry.key).entry;
    return now.value == entry.value && now.cell == entry.cell;
}

/* Takes a reference to what was just seen, and ends the section. Fails if a writer has moved on,
 * or has put the hazard pointer to sleep, or if another reader has shown its lane. */
static bool try_acquire(assoc_store *store, uintptr_t name, struct sighting seen)
{
    struct thread *thread = assoc_hazard_prepare(store->kind);
    struct hazard *hazard = &thread->hazards[store->kind];
    bool posted = hazard_post(hazard, store, name, seen.entry);
    /* A frozen line confirms nothing, since its successor may have changed. Nor does a busy one,
     * whose control word can come back. A new lookup does confirm: whatever displaces the entry
     * that it finds comes after the post. */
    bool stray = posted && seen.control & (LINE_FROZEN | LINE_BUSY);
    if (stray)
        count_stray(name, 1);
    bool confirmed = stray ? is_still_there(store, name, seen.entry)
                           : posted && confirm_in_place(seen, thread->lane);
    assoc_grace_leave();
    if (confirmed)
        entry_retain(store, seen.entry);
    if (stray)
        count_stray(name, UINTPTR_MAX);
    bool paid = hazard_end(hazard);
    if (paid && confirmed)
        assoc_reference_drop_spare(store, seen.entry.key, seen.entry.value, seen.entry.cell);
    /* Unconfirmed, the payment may be the last reference, which a get must not drop. It is a right
     * answer too: the payer found it under this very key. */
    return confirmed || paid;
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
        struct sighting seen = assoc_map_lookup(&store->map, name, key);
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

/* The caller, unless its hazard pointer is in use. Its later gets will see what it has done. */
INLINE const struct thread *spared_reader(enum store_kind kind)
{
    struct thread *own = assoc_own_thread;
    return own && hazard_is_idle(&own->hazards[kind]) ? own : NULL;
}

static OUT_OF_LINE void pay_readers(assoc_store *store, uintptr_t name, uintptr_t key,
                                    uintptr_t value, unsigned cell, uintptr_t control)
{
    struct entry entry = {key, value, cell};
    enum store_kind kind = store->kind;
    unsigned lanes = lanes_to_pay(name, control);
    const struct thread *spared = spared_reader(kind);
    /* A reference that one reader no longer needed goes to the next, and is released only after
     * the last: `release` may throw, and every reader must be paid first. */
    bool spare = false, fenced = false;
    FOR_EACH_READER(each, lanes, kind) {
        if (each == spared)
            continue;
        struct hazard *hazard = &each->hazards[kind];
        uintptr_t state = load(&hazard->state);
        if (UNLIKELY(!(state & HAZARD_FENCED)) && !fenced) {
            assoc_hazards_share(lanes, spared);
            fenced = true;
            state = load_acquire(&hazard->state);
        }
        if (UNLIKELY(hazard_match(hazard, state, store, name, entry))) {
            if (!spare)
                entry_retain(store, entry);
            spare = !hazard_pay(hazard, state);
        } else if (UNLIKELY(scramble(control ^ name) % ASSOC_PRUNE_PERIOD == 0)) {
            assoc_hazard_prune(each, kind);
        }
    }
    if (spare)
        assoc_reference_drop_spare(store, key, value, cell);
}

/* Often no hazard pointer but the writer's is awake in these lanes. Finding that out here spares
 * the set-up of pay_readers(). */
void assoc_reference_pay(assoc_store *store, uintptr_t name, uintptr_t key, uintptr_t value,
                         unsigned cell, uintptr_t control)
{
    enum store_kind kind = store->kind;
    const struct thread *spared = spared_reader(kind);
    FOR_EACH_READER(each, lanes_to_pay(name, control), kind) {
        if (each != spared) {
            pay_readers(store, name, key, value, cell, control);
            return;
        }
    }
}
