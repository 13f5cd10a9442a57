/* Where arrays come from and go to. Spares are kept in bins by thread, so a steady stream of short
 * lives allocates nothing. Readers may still be in a spare, so it leaves only by being retired. A
 * bin that another thread is using is passed over, never awaited. */
#ifndef ASSOC_SPARES_H
#define ASSOC_SPARES_H

#include "memory/heap.h"
#include "table/array.h"

struct spares {
    struct spare_bin {
        alignas(CACHE_LINE) atomic_word busy; /* a try-lock */
        struct array *lists[2];               /* of small and of large ones */
        atomic_word counts[2];
    } bins[HEAP_BINS];
};

/* Returns an array of the size that the control word names, or NULL. */
struct array *assoc_spares_take(struct spares *spares, struct heap *heap, uintptr_t control);

/* Keeps or retires the array that a line with this control word had. */
void assoc_spares_give(struct spares *spares, struct heap *heap, uintptr_t control,
                       struct array *array);

/* For a caller that goes on to free what the heap has retired. */
void assoc_spares_retire_all(struct spares *spares, struct heap *heap);

size_t assoc_spares_bytes(struct spares *spares);

#endif
