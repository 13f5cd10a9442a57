/* Hazard pointers, but the writer does not defer its release: it pays the reader.
 *
 * The reader posts the entry that it is about to retain, then confirms that the entry is still
 * there. A writer that has displaced an entry looks through the hazard pointers before it lets go
 * of the store's reference, and pays each reader that it finds with a reference of its own.
 *
 * A reader needs a fence after it posts, and another as it ends. A *private* hazard pointer does
 * without both. A writer that has to look at one first makes it *shared*: it raises a flag and
 * calls membarrier, as in folly's hazard pointers. Its reader then fences for itself, for a while.
 *
 * I11: post-then-confirm and displace-then-look are sequentially consistent, so the reader sees
 *      the entry gone or the writer sees it posted.
 * I12: a reader confirms only on a line that shows its lane and is neither frozen nor busy, or
 *      while it counts as a stray of that object. So a writer need look only through the lanes that
 *      the line showed, unless the object may have strays.
 * I13: a payment is a CAS on a state that holds a serial number, so it reaches the post that it was
 *      meant for, or none.
 * I18: each thread in a lane's tree counts the hazard pointers at and below it that are awake. A
 *      count rises before one wakes and falls after it sleeps, so it is never too low. Writers skip
 *      what counts nothing, and so pay no heed to threads that do not read.
 * I21: once a state is SHARED, each store to `posted` is either visible, or followed by an atomic
 *      step that raises the serial number. Only such a hazard pointer is paid or put to sleep.
 * I22: no hazard pointer becomes private while a writer is making some shared. */
#ifndef ASSOC_HAZARD_H
#define ASSOC_HAZARD_H

#include "handoff/thread.h"
#include "scramble.h"

/* `posted`: 0 -> the store's address plus the entry's cell -> HAZARD_ENDING -> 0.
 * The middle step keeps the thread's next get away while a fiber ends this one elsewhere. */
enum { HAZARD_ENDING = 1 };

/* `state`: private, with no flag -> ASKED -> SHARED -> private, or ASLEEP and back. */
enum {
    HAZARD_ASKED = 1,  /* by a writer, to use atomic steps */
    HAZARD_FENCED = 2, /* and the reader is sure to have noticed */
    HAZARD_SHARED = HAZARD_ASKED | HAZARD_FENCED,
    HAZARD_PAID = 4,
    HAZARD_ASLEEP = 8,
    HAZARD_FLAGS = 0xff,
    HAZARD_SERIAL = 0x100,
};

enum { STRAY_BITS = 10 };

/* The readers that have confirmed, or are about to, without showing their lane: in all, and by the
 * object's hash. A count that a fork leaves too high costs only time. */
extern HIDDEN struct strays {
    alignas(CACHE_LINE) atomic_word all;
    atomic_word by_hash[1 << STRAY_BITS];
} assoc_strays;

INLINE void hazard_init(struct hazard *hazard)
{
    store_relaxed(&hazard->state, HAZARD_SHARED | HAZARD_ASLEEP);
    hazard->gets_to_go = ASSOC_PRIVATE_AFTER(0);
}

/* The reader's side. */

/* Returns one of the caller's whose hazard pointer of this kind is idle, and has just been woken if
 * need be. Aborts if that needs memory and there is none. */
struct thread *assoc_hazard_prepare(enum store_kind kind);

/* For a thread that exits: puts its idle hazard pointers to sleep. */
void assoc_hazards_rest(struct thread *thread);

/* Pairs with the last store in hazard_end(), which a fiber may have made on another thread. */
INLINE bool hazard_is_idle(struct hazard *hazard)
{
    return !load_acquire(&hazard->posted);
}

/* Posts an entry in an idle hazard pointer. Returns false if that needs assoc_hazard_prepare(): the
 * reader must then end it without confirming.
 * The release stores pair with the loads in hazard_match(). A writer that sees a word of a later
 * post also sees that this one has ended. */
INLINE bool hazard_post(struct hazard *hazard, const void *store, uintptr_t name,
                        struct entry entry)
{
    store_release(&hazard->name, name);
    store_release(&hazard->key, entry.key);
    store_release(&hazard->value, entry.value);
    store_release(&hazard->posted, (uintptr_t)store + entry.cell);
    light_fence();
    if (LIKELY(!(load_relaxed(&hazard->state) & HAZARD_FLAGS)))
        return true;
    if (UNLIKELY(fetch_add(&hazard->state, HAZARD_SERIAL) & HAZARD_ASLEEP) || !hazard->gets_to_go)
        return false;
    hazard->gets_to_go--;
    return true;
}

/* Says whether it was paid: the caller then owns one reference to the value. The one word decides
 * that, and a writer that misses the end only looks in vain. */
INLINE bool hazard_end(struct hazard *hazard)
{
    store_release(&hazard->posted, HAZARD_ENDING);
    light_fence();
    bool paid = UNLIKELY(load_relaxed(&hazard->state) & HAZARD_FLAGS) &&
                UNLIKELY(ACQ_REL_WOULD_DO(fetch_add(&hazard->state, HAZARD_SERIAL)) & HAZARD_PAID);
    if (paid)
        RELAXED_WOULD_DO(fetch_and(&hazard->state, ~(uintptr_t)HAZARD_PAID));
    store_release(&hazard->posted, 0);
    return paid;
}

INLINE atomic_word *strays_of(uintptr_t name)
{
    return &assoc_strays.by_hash[name * HASH_MULTIPLIER >> (64 - STRAY_BITS)];
}

/* The writer's side. */

/* Whether a writer that has replaced `control` may have readers to pay (I12). */
INLINE bool may_have_readers(uintptr_t control)
{
    return (control & LINE_LANES) | load(&assoc_strays.all);
}

/* The lanes that it must then look through, a bit for each. */
INLINE unsigned lanes_to_pay(uintptr_t name, uintptr_t control)
{
    bool strays = UNLIKELY(load_acquire(&assoc_strays.all)) && load(strays_of(name));
    return (unsigned)((strays ? LINE_LANES : control & LINE_LANES) >> LANE_SHIFT);
}

/* The subtree at `link`, if something in it is awake. A link is older than the lane or the count
 * that led to it, so it need only be acquired. */
INLINE struct thread *if_awake(atomic_word *link, enum store_kind kind)
{
    struct thread *node = (struct thread *)load_acquire(link);
    return node && load(&node->awake[kind]) ? node : NULL;
}

/* Goes on through a lane in preorder, and ends with NULL. */
INLINE struct thread *next_awake(struct thread *node, enum store_kind kind)
{
    struct thread *next = if_awake(&node->children[0], kind);
    if (!next)
        next = if_awake(&node->children[1], kind);
    for (; !next && node->parent; node = node->parent) {
        if ((uintptr_t)node == load_relaxed(&node->parent->children[0]))
            next = if_awake(&node->parent->children[1], kind);
    }
    return next;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `each` is a name to declare
#define FOR_EACH_READER(each, lanes, kind)                                                         \
    for (unsigned each##_lanes = (lanes); each##_lanes; each##_lanes &= each##_lanes - 1)          \
        for (struct thread *each = if_awake(&assoc_lanes[lowest_bit(each##_lanes)], kind); each;   \
             each = next_awake(each, kind))
// NOLINTEND(bugprone-macro-parentheses)

/* Makes the hazard pointers in these lanes shared, all but `spared`'s, with one membarrier. One
 * that is not shared afterwards has since taken an atomic step, and so sees what the caller did. */
void assoc_hazards_share(unsigned lanes, const struct thread *spared);

/* Puts a hazard pointer to sleep if it has not been used since the last such call. */
void assoc_hazard_prune(struct thread *thread, enum store_kind kind);

/* Whether a hazard pointer that had this state is owed a payment for the entry. */
INLINE bool hazard_match(struct hazard *hazard, uintptr_t state, const void *store, uintptr_t name,
                         struct entry entry)
{
    return (state & HAZARD_FLAGS) == HAZARD_SHARED &&
           load_acquire(&hazard->posted) == (uintptr_t)store + entry.cell &&
           load_acquire(&hazard->value) == entry.value && load_acquire(&hazard->key) == entry.key &&
           load_acquire(&hazard->name) == name;
}

/* Hands the reader a reference. It fails if the reader has been paid, has ended, or has yet to
 * confirm. It only has to order the retain before the reader's release. */
INLINE bool hazard_pay(struct hazard *hazard, uintptr_t state)
{
    return ACQ_REL_WOULD_DO(cas(&hazard->state, state, state | HAZARD_PAID));
}

#endif
