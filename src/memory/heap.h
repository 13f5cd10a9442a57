/* A store's memory: the host's allocator, and the blocks that wait for a grace period. */
#ifndef ASSOC_HEAP_H
#define ASSOC_HEAP_H

#include "atomics.h"
#include "memory/os.h"
#include "memory/pace.h"

#include <assoc/assoc.h>
#include <stdalign.h>

/* The start of whatever can be retired. Retiring writes only `next`, which no reader looks at. */
struct block {
    struct block *next;
    size_t size;
};

/* Retired blocks are spread over bins by thread, so that no one line takes every push. */
#ifndef HEAP_BINS
#define HEAP_BINS 32
#endif

struct heap {
    void *(*allocate)(void *context, size_t size, size_t alignment);
    void (*deallocate)(void *context, void *block, size_t size, size_t alignment);
    void *context;
    bool manual;

    /* The reclaimer's fields. */
    atomic_word queued;
    struct heap *next_queued, *next_listed;
    struct heap **listed_at; /* the link that points here, or NULL */

    /* A block moves retired -> waiting -> expired -> freed, always as part of a whole list. */
    struct bin {
        alignas(CACHE_LINE) atomic_word retired;
        struct block *waiting; /* for the grace period now running; under the reclaimer's lock */
        atomic_word expired;
        atomic_word bytes; /* retired less freed by this bin's threads: only a statistic */
    } bins[HEAP_BINS];
};

void assoc_heap_init(struct heap *heap, const assoc_config *config);

static inline size_t heap_round(size_t size)
{
    return (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

/* A block of whole cache lines is aligned to one, and any other to a word. */
static inline size_t heap_alignment(size_t size)
{
    return size % CACHE_LINE ? sizeof(uintptr_t) : CACHE_LINE;
}

static inline void *heap_allocate(const struct heap *heap, size_t size)
{
    KEEP_ERRNO;
    void *block = heap->allocate(heap->context, size, heap_alignment(size));
    size_t units = pace_units(block, size);
    if (UNLIKELY(units) && block)
        assoc_pace_allocated(units);
    return block;
}

static inline void heap_free(const struct heap *heap, void *block, size_t size)
{
    KEEP_ERRNO;
    heap->deallocate(heap->context, block, size, heap_alignment(size));
}

/* A thread keeps to one bin, and so mostly frees what it retired itself: allocators are slow to
 * take back another thread's blocks. */
static inline size_t heap_own_bin(void)
{
    return assoc_os_thread_number() % HEAP_BINS;
}

/* Also frees what has expired in this thread's bin. One background thread could not keep up with
 * many that retire; this way freeing grows with retiring. */
void assoc_heap_retire(struct heap *heap, struct block *block);

/* The reclaimer's steps before and after a grace period. The second frees the blocks that expired
 * last time, if no retiring thread has come for them, and says whether another round is needed. */
void assoc_heap_gather(struct heap *heap);
bool assoc_heap_expire(struct heap *heap);

/* Empties the bins into one list, to be freed after a grace period. */
struct block *assoc_heap_take_all(struct heap *heap);
void assoc_heap_free_list(struct heap *heap, struct block *list);

/* After a large shrink under the default allocator, has malloc give its free pages back. */
void assoc_heap_trim(const struct heap *heap);

size_t assoc_heap_retired_bytes(struct heap *heap);

#endif
