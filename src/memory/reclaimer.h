/* Frees retired blocks after a grace period: on the process's one background thread, or on request.
 * It only frees. It never reads a table, and calls nothing of the host's but `deallocate`. */
#ifndef ASSOC_RECLAIMER_H
#define ASSOC_RECLAIMER_H

#include "memory/heap.h"

/* Runs in the child of a fork, which has no background thread. */
void assoc_reclaimer_forget_parent(void);

/* Between these two calls the background thread looks after the heap, unless it is manual. Removing
 * the last such heap waits until the thread has gone. */
void assoc_reclaimer_add(struct heap *heap);
void assoc_reclaimer_remove(struct heap *heap);

/* Hands over a block that no new section can reach. Lock-free, except in starting the thread. */
void assoc_retire(struct heap *heap, struct block *block);

/* A call that has changed or retired something runs this after its section. If this thread has
 * added to a large backlog, it pauses for a bounded time. If the system refuses the background
 * thread, it does that thread's work instead, and so may wait for a grace period. */
void assoc_reclaimer_keep_pace(struct heap *heap);

/* Frees all that the heap has retired, after a grace period. Says whether that was anything. */
bool assoc_reclaim(struct heap *heap);

#endif
