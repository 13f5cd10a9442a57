#include "slots.h"

#include "memory.h"
#include "system.h"

#include <runtime/ledger.h>

enum { MAX_TARGETS = 8 };

static struct slots {
    void *targets[MAX_TARGETS];
    unsigned target_count, live;
} slots;

static void use(void **slot, bool writes)
{
    system_step();
    memory_use(slot, HERE);
    if (system_is_racing())
        (writes ? machine_write : machine_read)(slot, HERE);
}

static bool weak_init(void *context, void **slot, void *target)
{
    (void)context;
    use(slot, true);
    *slot = target;
    slots.live++;
    return true;
}

static void *weak_load(void *context, void **slot)
{
    (void)context;
    use(slot, false);
    CHECK(*slot, "Y1: a slot is loaded after it was destroyed");
    value_retain(*slot);
    return *slot;
}

static void weak_destroy(void *context, void **slot)
{
    (void)context;
    use(slot, true);
    CHECK(*slot, "Y1: a slot is destroyed twice");
    *slot = NULL;
    slots.live--;
}

void slots_reset(void)
{
    slots = (struct slots){0};
}

void slots_configure(assoc_config *config)
{
    config->weak_init = weak_init;
    config->weak_load = weak_load;
    config->weak_destroy = weak_destroy;
}

void slots_keep(void *target)
{
    CHECK(slots.target_count < MAX_TARGETS, "the scenario has too many weak entries");
    value_retain(target);
    slots.targets[slots.target_count++] = target;
}

void slots_finish(void)
{
    CHECK(slots.live == 0, "Y1: a slot is never destroyed");
    while (slots.target_count)
        value_release(slots.targets[--slots.target_count]);
}
