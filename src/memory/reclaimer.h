/* Frees retired blocks after a grace period: on the process's one background thread, or on request.
 * It only frees. It never reads a table, and calls nothing of the host's but `deallocate`. */
#ifndef ASSOC_RECLAIMER_H
#define ASSOC_RECLAIMER_H

#include "memory/heap.h"

/* Runs once, before the first store. Returns false if the system is out of memory. */
bool assoc_reclaimer_start(void);

/* Between these two calls the background thread looks after the heap, unless it is manual. */
void assoc_reclaimer_add(struct heap *heap);
void assoc_reclaimer_remove(struct heap *heap);

/* Hands over a block that no new section can reach. Lock-free, except in starting the thread. */
void assoc_retire(struct heap *heap, struct block *block);

/* Waits for a grace period, and frees all that the heap had retired before. Says whether that
 * was anything. */
bool assoc_reclaim(struct heap *heap);

#endif
