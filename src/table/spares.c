#include "table/spares.h"

#include "memory/reclaimer.h"

#include <string.h>

static size_t array_bytes(bool large)
{
    return ARRAY_BYTES(large ? ASSOC_LARGE_CELLS : ASSOC_SMALL_CELLS);
}

static struct block *as_block(struct array *array, bool large)
{
    _Static_assert(offsetof(struct array, cells) == offsetof(struct block, size), "see array.h");
    store_release(&array->cells[0].key, array_bytes(large));
    return (struct block *)array;
}

static bool try_enter(struct spare_bin *bin)
{
    return !ACQ_REL_WOULD_DO(exchange(&bin->busy, true));
}

/* Pairs with the exchange in try_enter(). Relaxed, the next thread could see stale lists. */
static void leave(struct spare_bin *bin, bool large, size_t added)
{
    store_relaxed(&bin->counts[large], load_relaxed(&bin->counts[large]) + added);
    store_release(&bin->busy, false);
}

static struct array *pop(struct spare_bin *bin, bool large)
{
    if (!load_relaxed(&bin->counts[large]) || !try_enter(bin))
        return NULL;
    struct array *array = bin->lists[large];
    if (array)
        bin->lists[large] = array->next;
    leave(bin, large, array ? SIZE_MAX : 0);
    return array;
}

static bool push(struct spare_bin *bin, bool large, struct array *array)
{
    if (!try_enter(bin))
        return false;
    bool room = load_relaxed(&bin->counts[large]) < ASSOC_SPARES;
    if (room) {
        array->next = bin->lists[large];
        bin->lists[large] = array;
    }
    leave(bin, large, room);
    return room;
}

struct array *assoc_spares_take(struct spares *spares, struct heap *heap, uintptr_t control)
{
    bool large = control & LINE_LARGE;
    struct array *array = pop(&spares->bins[heap_own_bin()], large);
    if (array)
        return array;
    array = heap_allocate(heap, array_bytes(large));
    return array ? memset(array, 0, array_bytes(large)) : NULL;
}

void assoc_spares_give(struct spares *spares, struct heap *heap, uintptr_t control,
                       struct array *array)
{
    bool large = control & LINE_LARGE;
    if (control & LINE_TAINTED || !push(&spares->bins[heap_own_bin()], large, array))
        assoc_retire(heap, as_block(array, large));
}

/* Takes no more than a bin can hold, however fast other threads refill it. */
void assoc_spares_retire_all(struct spares *spares, struct heap *heap)
{
    for (size_t list = 0; list < 2 * (size_t)HEAP_BINS; list++) {
        struct array *array;
        for (size_t taken = 0;
             taken < ASSOC_SPARES && (array = pop(&spares->bins[list / 2], list % 2)); taken++)
            assoc_heap_retire(heap, as_block(array, list % 2));
    }
}

size_t assoc_spares_bytes(struct spares *spares)
{
    size_t bytes = 0;
    for (size_t list = 0; list < 2 * (size_t)HEAP_BINS; list++)
        bytes += load_relaxed(&spares->bins[list / 2].counts[list % 2]) * array_bytes(list % 2);
    return bytes;
}
