/* A store's memory: the host's allocator, and the blocks that wait for a grace period. */
#ifndef ASSOC_HEAP_H
#define ASSOC_HEAP_H

#include "atomics.h"

#include <assoc/assoc.h>
#include <stdalign.h>
#include <sys/queue.h>

/* The start of whatever can be retired. Readers never look at it, so retiring needs no memory. */
struct block {
    struct block *next;
    size_t size;
};

/* Retired blocks are spread over bins by thread, so that no one line takes every push. */
enum { HEAP_BINS = 32 };

struct heap {
    void *(*allocate)(void *context, size_t size, size_t alignment);
    void (*deallocate)(void *context, void *block, size_t size, size_t alignment);
    void *context;
    bool manual;

    /* The reclaimer's fields. The last two are under its lock. */
    atomic_word has_retired;
    bool in_progress;
    LIST_ENTRY(heap) link;

    /* A block moves retired -> waiting -> expired -> freed, always as part of a whole list. */
    struct bin {
        alignas(CACHE_LINE) atomic_word retired;
        struct block *waiting; /* for the grace period now running; under the reclaimer's lock */
        atomic_word expired;
        atomic_word bytes; /* retired less freed by this bin's threads; only the sum has meaning */
    } bins[HEAP_BINS];
};

void assoc_heap_init(struct heap *heap, const assoc_config *config);

/* Blocks are whole cache lines, and aligned to one. */
static inline size_t heap_round(size_t size)
{
    return (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

static inline void *heap_allocate(const struct heap *heap, size_t size)
{
    return heap->allocate(heap->context, heap_round(size), CACHE_LINE);
}

static inline void heap_free(const struct heap *heap, void *block, size_t size)
{
    heap->deallocate(heap->context, block, heap_round(size), CACHE_LINE);
}

/* Also frees what has expired in this thread's bin. One background thread could not keep up with
 * many that retire; this way freeing grows with retiring. */
void assoc_heap_retire(struct heap *heap, struct block *block);

/* The reclaimer's steps before and after a grace period. The first says whether any block is
 * waiting or expired. The second frees those that no retiring thread has come for. */
bool assoc_heap_gather(struct heap *heap);
void assoc_heap_expire(struct heap *heap);

/* Empties the bins into one list, to be freed after a grace period. */
struct block *assoc_heap_take_all(struct heap *heap);
void assoc_heap_free_list(struct heap *heap, struct block *list);

size_t assoc_heap_retired_bytes(struct heap *heap);

#endif
