/* What a thread keeps for other threads to read: the log of its write (table/log.h) and its hazard
 * pointers (hazard.h).
 *
 * These are never freed. A thread that exits leaves them to the next, even if a hazard pointer is
 * posted, since a fiber may be parked in `retain`. A forked child never reuses those of a vanished
 * thread. They lie in mapped memory, where a leak checker does not see the pointers that linger.
 *
 * Threads are dealt into lanes, and each lane is a binary tree. */
#ifndef ASSOC_THREAD_H
#define ASSOC_THREAD_H

#include "table/line.h"

#include <stdalign.h>

struct log {
    alignas(CACHE_LINE) uintptr_t stamp; /* the upper half of a control word that names it */
    atomic_word serial;                  /* how many times the steps have been written */
    struct {
        atomic_word place, word;
    } steps[LINE_WORDS];
};

struct hazard {
    alignas(CACHE_LINE) atomic_word posted; /* only the reader writes this */
    /* The value alone would not do, since its address may come back under another key. */
    atomic_word name, key, value;
    atomic_word state;
    uint32_t gets_to_go; /* before it may become private */
    uint32_t times_private;
};

/* A manual store's writers must not call membarrier, so its readers have hazard pointers of their
 * own, which are never private. */
enum store_kind { ORDINARY_STORE, MANUAL_STORE, STORE_KINDS };

struct thread {
    struct hazard hazards[STORE_KINDS];
    struct log log;
    uintptr_t lane;        /* its bit of LINE_LANES */
    struct thread *deeper; /* another of these for the same thread, for a get inside `retain` */
    /* The move that it is making, if `map` is set, for a forked child to finish. */
    struct {
        atomic_word map, from, to;
    } move;

    /* Apart, so that a walk through the lane disturbs the owner no more than it must. */
    alignas(CACHE_LINE) atomic_word awake[STORE_KINDS]; /* see I18 */
    atomic_word last_seen[STORE_KINDS];                 /* each state, when a writer last pruned */
    atomic_word children[2];
    struct thread *parent;
    atomic_word taken;
};

/* NULL until the thread first stores a value or reads one with a reference. A fiber may change
 * threads in any callback, and a compiler keeps this variable's address across calls. So a function
 * must not read it both before and after a callback. */
extern HIDDEN _Thread_local struct thread *assoc_own_thread;

extern HIDDEN atomic_word assoc_lanes[ASSOC_LANES];

/* Runs once, before the first store. Returns false if the system is out of resources. */
bool assoc_threads_start(void);

/* Fills `*own`, which is assoc_own_thread or a `deeper` that follows from it. Returns false if
 * there is no memory. */
bool assoc_thread_adopt(struct thread **own);

/* Whether the caller has assoc_own_thread, or could be given it. */
INLINE bool thread_is_equipped(void)
{
    return LIKELY(assoc_own_thread) || assoc_thread_adopt(&assoc_own_thread);
}

/* The log that a busy control word names. */
struct log *assoc_thread_log(uintptr_t control);

/* Passes each to `function`, whether a thread has it now or not. */
void assoc_threads_each(void (*function)(struct thread *));

#endif
