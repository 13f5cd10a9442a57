#include "handoff/weak.h"

assoc_status assoc_slot_create(assoc_store *store, uintptr_t key, uintptr_t *value)
{
    struct slot *slot = heap_allocate(&store->map.heap, sizeof *slot);
    if (!slot)
        return ASSOC_NO_MEMORY;
    *slot = (struct slot){.references = {1}};
    if (!store->host.weak_init(context_for(store, key), &slot->word, (void *)*value)) {
        heap_free(&store->map.heap, slot, sizeof *slot);
        return ASSOC_COPY_FAILED;
    }
    *value = (uintptr_t)slot;
    return ASSOC_OK;
}

void assoc_slot_release(assoc_store *store, uintptr_t key, uintptr_t value)
{
    struct slot *slot = (struct slot *)value;
    if (ACQ_REL_WOULD_DO(fetch_add(&slot->references, UINTPTR_MAX)) == 1) {
        store->host.weak_destroy(context_for(store, key), &slot->word);
        heap_free(&store->map.heap, slot, sizeof *slot);
    }
}
