#include "memory/spares.h"

#include "memory/reclaimer.h"
#include "tuning.h"

#include <string.h>

static bool try_enter(struct spare_bin *bin)
{
    return !ACQ_REL_WOULD_DO(exchange(&bin->busy, true));
}

/* Pairs with the exchange in try_enter(). Relaxed, the next thread could see stale lists. */
static void leave(struct spare_bin *bin, size_t bytes_added)
{
    store_relaxed(&bin->bytes, load_relaxed(&bin->bytes) + bytes_added);
    store_release(&bin->busy, false);
}

static struct block *pop(struct spare_bin *bin, bool large)
{
    if (!try_enter(bin))
        return NULL;
    struct block *block = bin->lists[large];
    if (block) {
        bin->lists[large] = block->next;
        bin->counts[large]--;
    }
    leave(bin, block ? -block->size : 0);
    return block;
}

static bool push(struct spare_bin *bin, bool large, struct block *block)
{
    if (!try_enter(bin))
        return false;
    bool room = bin->counts[large] < ASSOC_SPARES;
    if (room) {
        block->next = bin->lists[large];
        bin->lists[large] = block;
        bin->counts[large]++;
    }
    leave(bin, room ? block->size : 0);
    return room;
}

struct block *assoc_spares_take(struct spares *spares, struct heap *heap, bool large, size_t size)
{
    struct block *block = pop(&spares->bins[heap_own_bin()], large);
    if (!block && (block = heap_allocate(heap, size))) {
        memset(block, 0, size);
        block->size = size;
    }
    return block;
}

void assoc_spares_give(struct spares *spares, struct heap *heap, bool large, struct block *block)
{
    if (!push(&spares->bins[heap_own_bin()], large, block))
        assoc_retire(heap, block);
}

/* Takes no more than a bin can hold, however fast other threads refill it. */
void assoc_spares_retire_all(struct spares *spares, struct heap *heap)
{
    for (size_t list = 0; list < 2 * (size_t)HEAP_BINS; list++) {
        struct spare_bin *bin = &spares->bins[list / 2];
        struct block *block;
        for (size_t taken = 0;
             taken < ASSOC_SPARES && load_relaxed(&bin->bytes) && (block = pop(bin, list % 2));
             taken++)
            assoc_heap_retire(heap, block);
    }
}

size_t assoc_spares_bytes(struct spares *spares)
{
    size_t bytes = 0;
    for (size_t bin = 0; bin < HEAP_BINS; bin++)
        bytes += load_relaxed(&spares->bins[bin].bytes);
    return bytes;
}
