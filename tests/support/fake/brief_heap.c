/* All that a store asks of the reclaimer between its creation and its destruction, with no tables.
 */
#include "check.h"
#include "system.h"

#include <memory/reclaimer.h>

static void retire_a_block(struct heap *heap)
{
    struct block *block = heap_allocate(heap, CACHE_LINE);
    CHECK(block, "a brief heap needs its memory");
    block->size = CACHE_LINE;
    assoc_retire(heap, block);
    assoc_reclaimer_keep_pace(heap);
}

void fake_live_a_brief_heap(const assoc_config *config, bool collects)
{
    struct heap first;
    assoc_heap_init(&first, config);
    first.manual = false;
    struct heap *heap = heap_allocate(&first, sizeof *heap);
    CHECK(heap, "a brief heap needs its memory");
    *heap = first;

    fake_begin_brief_heap();
    assoc_reclaimer_add(heap);
    retire_a_block(heap);
    if (collects) {
        assoc_reclaim(heap);
        CHECK(!assoc_heap_retired_bytes(heap), "M3: a collect leaves something retired");
        retire_a_block(heap);
    }
    assoc_reclaimer_remove(heap);
    fake_end_brief_heap();

    assoc_heap_free_list(heap, assoc_heap_take_all(heap));
    heap_free(&first, heap, sizeof *heap);
}
