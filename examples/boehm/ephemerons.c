/* Marking an owner marks its values, and each collection ends by sweeping the store. The collector
 * cannot see the store's tables, which come from malloc. */
#include "ephemerons.h"

#include <gc/gc_mark.h>

assoc_store *ephemerons;
static int owner_kind;
static bool world_is_stopped; /* under the collector's lock */

struct mark_stack {
    struct GC_ms_entry *top, *limit;
};

static void mark(struct mark_stack *stack, void *pointer)
{
    stack->top = GC_MARK_AND_PUSH(pointer, stack->top, stack->limit, NULL);
}

static bool mark_and_go_on(void *stack, void *owner, const void *key, void *value,
                           assoc_policy policy)
{
    (void)owner, (void)key, (void)policy;
    mark(stack, value);
    return true;
}

static bool mark_and_keep(void *stack, void *owner, const void *key, void *value,
                          assoc_policy policy)
{
    return !mark_and_go_on(stack, owner, key, value, policy);
}

/* What only a finalizer can reach is marked after the pause, when tables may be replaced. A sweep
 * that removes nothing is safe then, and unlike assoc_visit it cannot fail. */
static struct GC_ms_entry *mark_owner(GC_word *owner, struct GC_ms_entry *top,
                                      struct GC_ms_entry *limit, GC_word unused)
{
    (void)unused;
    struct mark_stack stack = {top, limit};
    for (size_t i = 0, words = GC_size(owner) / sizeof *owner; i < words; i++)
        mark(&stack, (void *)owner[i]);
    if (world_is_stopped)
        assoc_visit_stopped(ephemerons, owner, mark_and_go_on, &stack);
    else
        assoc_remove_if(ephemerons, owner, mark_and_keep, &stack);
    return stack.top;
}

/* A block in which nothing survived has been freed already, with its mark bits. */
static bool survived(const void *object)
{
    void *base = GC_base((void *)object);
    return base && GC_is_marked(base);
}

static bool is_dead(void *unused, void *owner, const void *key, void *value, assoc_policy policy)
{
    (void)unused, (void)value, (void)policy;
    return !survived(owner) || !survived(key);
}

/* The sweep may allocate, so it cannot run in the pause: a stopped thread may hold malloc's lock.
 * At GC_EVENT_RECLAIM_END the world runs and the marks are final, but the collector still has its
 * lock, so no dead object's address has been reused. */
static void on_event(GC_EventType event)
{
    if (event == GC_EVENT_POST_STOP_WORLD)
        world_is_stopped = true;
    else if (event == GC_EVENT_PRE_START_WORLD)
        world_is_stopped = false;
    else if (event == GC_EVENT_RECLAIM_END)
        assoc_remove_if(ephemerons, NULL, is_dead, NULL);
}

/* The store comes first. Fork handlers prepare in reverse order, so a fork then takes the
 * collector's lock before the library's, as the sweep does. */
assoc_status ephemerons_start(void)
{
    assoc_status status =
        assoc_store_create(&(assoc_config){.size = sizeof(assoc_config)}, &ephemerons);
    if (status != ASSOC_OK)
        return status;
    GC_set_handle_fork(1);
    GC_INIT();
    GC_word descriptor = GC_MAKE_PROC(GC_new_proc(mark_owner), 0);
    owner_kind = (int)GC_new_kind(GC_new_free_list(), descriptor, false, true);
    GC_set_on_collection_event(on_event);
    return ASSOC_OK;
}

void *owner_new(size_t size)
{
    return GC_generic_malloc(size, owner_kind);
}

static bool is_owner(void *object)
{
    return object && GC_base(object) == object && GC_get_kind_and_size(object, NULL) == owner_kind;
}

/* A call need not keep its arguments where the collector looks, and it disguises the owner. */
assoc_status ephemeron_set(void *owner, const void *key, void *value)
{
    if (!is_owner(owner) || !GC_base((void *)key) || GC_is_incremental_mode())
        return ASSOC_INVALID;
    assoc_status status = assoc_set(ephemerons, owner, key, value, ASSOC_ASSIGN);
    GC_reachable_here(owner);
    GC_reachable_here(key);
    GC_reachable_here(value);
    return status;
}

void *ephemeron_get(const void *owner, const void *key)
{
    void *value = assoc_get(ephemerons, owner, key);
    GC_reachable_here(owner);
    GC_reachable_here(key);
    return value;
}
