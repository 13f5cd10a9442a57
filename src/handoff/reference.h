/* Moves references between the store, its readers and the host: both halves of the hand-off that
 * hazard.h describes. What calls the host here does not run inside a section. */
#ifndef ASSOC_REFERENCE_H
#define ASSOC_REFERENCE_H

#include "handoff/hazard.h"
#include "handoff/weak.h"

/* Whether the store has a reference: the host's to a value, or its own to a slot. */
INLINE bool cell_is_counted(unsigned cell)
{
    return cell & (CELL_OWNED | CELL_ATOMIC);
}

INLINE void entry_retain(assoc_store *store, struct entry entry)
{
    if (LIKELY(entry.cell & CELL_OWNED))
        host_retain(store, entry.key, entry.value);
    else
        slot_retain(entry.value);
}

INLINE void entry_release(assoc_store *store, struct entry entry)
{
    if (LIKELY(entry.cell & CELL_OWNED))
        host_release(store, entry.key, entry.value);
    else if (entry.cell & CELL_ATOMIC)
        assoc_slot_release(store, entry.key, entry.value);
}

/* A reference that is released when its scope ends, by an exception too, unless it is passed on. */
struct held {
    assoc_store *store;
    struct entry entry;
};

#define HELD ON_EXIT(held_release) struct held

INLINE void held_release(struct held *held)
{
    entry_release(held->store, held->entry);
}

/* One of the host's references, if `value` is not 0. */
INLINE struct entry owned(uintptr_t key, uintptr_t value)
{
    return (struct entry){key, value, value ? CELL_LIVE | CELL_OWNED : 0};
}

INLINE void *held_pass_on(struct held *held)
{
    held->entry.cell = 0;
    return (void *)held->entry.value;
}

/* Which owned values a reader wants retained: those whose cell has all of these bits. */
enum wanted { WANT_OWNED = CELL_OWNED, WANT_ATOMIC = CELL_OWNED | CELL_ATOMIC, WANT_NONE = 1 << 8 };

/* A weak entry is wanted by all, since it has no value to lend. */
INLINE bool is_wanted(unsigned cell, enum wanted wanted)
{
    return LIKELY((cell & wanted) == wanted) || cell_is_weak(cell);
}

/* What a key stood for at one moment, and the references that the reader got with it. */
struct reading {
    struct entry entry; /* a weak entry has its target as its value; a dead one is empty (Y3) */
    struct held value;  /* if that was wanted, or is a weak entry's target */
    struct held slot;   /* of a weak entry, dead or alive */
};

#define READING ON_EXIT(reading_release) struct reading

/* The slot goes first, since only the other release can throw. */
INLINE void reading_release(struct reading *reading)
{
    held_release(&reading->slot);
    held_release(&reading->value);
}

/* The entry as it is stored. While the reading lasts a weak one's target stays alive, and no other
 * slot can come to have its slot's address. */
INLINE struct entry reading_stored(const struct reading *reading)
{
    return reading->slot.entry.cell ? reading->slot.entry : reading->entry;
}

struct reading assoc_reference_read(assoc_store *store, uintptr_t name, uintptr_t key,
                                    enum wanted wanted);

/* Releases one of the caller's two references. If that throws, the other goes too. */
void assoc_reference_drop_spare(assoc_store *store, uintptr_t key, uintptr_t value, unsigned cell);

/* Pays a displaced entry's readers. If that throws, the store's reference has been released. */
void assoc_reference_pay(assoc_store *store, uintptr_t name, uintptr_t key, uintptr_t value,
                         unsigned cell, uintptr_t control);

/* Makes the store's reference to an entry the caller's, to do with as it likes. The caller has
 * displaced it from a line that had this control word. */
INLINE void reference_take_over(assoc_store *store, uintptr_t name, struct entry entry,
                                uintptr_t control)
{
    if (cell_is_counted(entry.cell) && UNLIKELY(may_have_readers(control)))
        assoc_reference_pay(store, name, entry.key, entry.value, entry.cell, control);
}

INLINE void reference_release(assoc_store *store, uintptr_t name, struct entry entry,
                              uintptr_t control)
{
    reference_take_over(store, name, entry, control);
    entry_release(store, entry);
}

/* The entry is still in its line, and whoever displaces it will see the reader's lane there. */
INLINE bool confirm_in_place(struct sighting seen, uintptr_t lane)
{
    if (LIKELY(seen.control & lane))
        return load(&seen.line->control) == seen.control;
    /* The displacing CAS is on the same word. */
    return ACQ_REL_WOULD_DO(cas(&seen.line->control, seen.control, seen.control | lane));
}

#endif
