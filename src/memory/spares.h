/* Blocks of two sizes, kept for reuse in bins by thread. Readers may still be in them, so they
 * leave only by being retired. A bin that another thread is using is passed over, never awaited. */
#ifndef ASSOC_SPARES_H
#define ASSOC_SPARES_H

#include "memory/heap.h"

struct spares {
    struct spare_bin {
        alignas(CACHE_LINE) atomic_word busy; /* a try-lock, for which acq_rel would do */
        atomic_word bytes;
        struct block *lists[2];
        size_t counts[2];
    } bins[HEAP_BINS];
};

/* Returns a spare, or else a new block that is zero but for its size, or else NULL. */
struct block *assoc_spares_take(struct spares *spares, struct heap *heap, bool large, size_t size);

/* Keeps the block, or retires it. */
void assoc_spares_give(struct spares *spares, struct heap *heap, bool large, struct block *block);

/* For a caller that goes on to free what the heap has retired. */
void assoc_spares_retire_all(struct spares *spares, struct heap *heap);

size_t assoc_spares_bytes(struct spares *spares);

#endif
