#include "memory/heap.h"

#include "tuning.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Absent from musl. Weak, it also leaves a static program free to bring its own malloc. */
extern int malloc_trim(size_t pad) __attribute__((weak));

enum { TRIM_UNITS = (8 << 20) / ASSOC_BACKLOG_UNIT };

/* The units that all stores hold from malloc, and the most since the last trim. Both are hints. */
static atomic_word held, peak;

static void *system_allocate(void *context, size_t size, size_t alignment)
{
    (void)context;
    void *block = aligned_alloc(alignment, size);
    size_t units = block ? pace_units(block, size) : 0;
    if (units) {
        size_t now = RELAXED_WOULD_DO(fetch_add(&held, units)) + units;
        if (now > load_relaxed(&peak))
            store_relaxed(&peak, now);
    }
    return block;
}

/* free() alone keeps a large table's pages, and a store that had emptied would still take half of
 * its peak. Tables cannot be mapped instead: a leak checker would not see their values (S3). */
static void system_deallocate(void *context, void *block, size_t size, size_t alignment)
{
    (void)context, (void)alignment;
    size_t units = pace_units(block, size);
    if (units)
        RELAXED_WOULD_DO(fetch_add(&held, -units));
    if (size >= ASSOC_RETURN_PAGES_FROM) {
        /* The first page stays: under Arm's memory tagging, free() checks a tag there. */
        size_t page = (size_t)getpagesize(), head = page - (uintptr_t)block % page;
        /* On huge pages Linux 5.18 to 6.0 round the length up, and would wipe the neighbours. They
         * refuse a start that is not a huge page's, and none is smaller than 16 pages. */
        if (((uintptr_t)block + head) % (16 * page) == 0)
            head += page;
        if (size > head)
            madvise((char *)block + head, (size - head) / page * page, MADV_DONTNEED);
    }
    free(block);
}

/* malloc_trim locks each of the host's arenas in turn, so only a large shrink is worth it. */
void assoc_heap_trim(const struct heap *heap)
{
    if (heap->allocate != system_allocate || !malloc_trim)
        return;
    KEEP_ERRNO;
    size_t most = load_relaxed(&peak), now = load_relaxed(&held);
    if (now + TRIM_UNITS + most / 4 <= most && RELAXED_WOULD_DO(cas(&peak, most, now)))
        malloc_trim(0);
}

void assoc_heap_init(struct heap *heap, const assoc_config *config)
{
    *heap = (struct heap){
        .allocate = config->allocate ? config->allocate : system_allocate,
        .deallocate = config->deallocate ? config->deallocate : system_deallocate,
        .context = config->context,
        .manual = config->flags & ASSOC_MANUAL_COLLECT,
    };
}

/* A round that misses a list here finds it in assoc_heap_expire(), and so is followed by another.
 */
static struct block *take_list(atomic_word *top)
{
    if (!load_relaxed(top))
        return NULL;
    return (struct block *)ACQ_REL_WOULD_DO(exchange(top, 0)); /* it only passes a list on */
}

void assoc_heap_free_list(struct heap *heap, struct block *list)
{
    size_t freed = 0;
    while (list) {
        struct block block = *list;
        heap_free(heap, list, block.size);
        freed += block.size;
        list = block.next;
    }
    if (freed)
        RELAXED_WOULD_DO(fetch_add(&heap->bins[heap_own_bin()].bytes, -freed));
}

void assoc_heap_retire(struct heap *heap, struct block *block)
{
    struct bin *bin = &heap->bins[heap_own_bin()];
    RELAXED_WOULD_DO(fetch_add(&bin->bytes, block->size));
    /* Retries when another push, or a take, has finished. Only whole lists leave, so no ABA. */
    do
        block->next = (struct block *)load_relaxed(&bin->retired);
    while (!cas(&bin->retired, (uintptr_t)block->next, (uintptr_t)block));
    assoc_heap_free_list(heap, take_list(&bin->expired));
}

void assoc_heap_gather(struct heap *heap)
{
    for (struct bin *bin = heap->bins; bin < heap->bins + HEAP_BINS; bin++) {
        /* A list is still waiting only in the child of a fork. */
        if (!bin->waiting)
            bin->waiting = take_list(&bin->retired);
    }
}

bool assoc_heap_expire(struct heap *heap)
{
    bool more = false;
    for (struct bin *bin = heap->bins; bin < heap->bins + HEAP_BINS; bin++) {
        more |= bin->waiting || load(&bin->retired);
        if (!bin->waiting && !load_relaxed(&bin->expired))
            continue;
        /* A list that the retiring threads miss goes next time. */
        uintptr_t unclaimed = ACQ_REL_WOULD_DO(exchange(&bin->expired, (uintptr_t)bin->waiting));
        bin->waiting = NULL;
        assoc_heap_free_list(heap, (struct block *)unclaimed);
    }
    return more;
}

static struct block *join(struct block *front, struct block *back)
{
    struct block **end = &front;
    while (*end)
        end = &(*end)->next;
    *end = back;
    return front;
}

struct block *assoc_heap_take_all(struct heap *heap)
{
    struct block *list = NULL;
    for (struct bin *bin = heap->bins; bin < heap->bins + HEAP_BINS; bin++) {
        list = join(take_list(&bin->retired), join(take_list(&bin->expired), list));
        if (bin->waiting) {
            list = join(bin->waiting, list);
            bin->waiting = NULL;
        }
    }
    return list;
}

size_t assoc_heap_retired_bytes(struct heap *heap)
{
    size_t bytes = 0;
    for (struct bin *bin = heap->bins; bin < heap->bins + HEAP_BINS; bin++)
        bytes += RELAXED_WOULD_DO(load(&bin->bytes));
    /* In a race the sum may take in a block's freeing and miss its retirement. */
    return (intptr_t)bytes < 0 ? 0 : bytes;
}
