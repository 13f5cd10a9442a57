/* Marking an owner marks its values, and each collection ends by sweeping the store. The collector
 * cannot see the store's tables, which come from malloc.
 *
 * An owner has no mark procedure of its own, because the collector may skip one and scan the object
 * conservatively. It does so for GC_register_finalizer_ignore_self, and for small objects after its
 * mark stack has overflowed. So an owner's last word points to a marker, which any scan finds. The
 * marker has the procedure, and is never finalizable or small. */
#include "ephemerons.h"

#include <gc/gc_mark.h>
#include <gc/gc_tiny_fl.h>
#include <stdatomic.h>

assoc_store *ephemerons;
static int owner_kind, marker_kind;
static bool world_is_stopped; /* under the collector's lock */

struct marker {
    void *next_free; /* the collector's, while the marker is on a free list */
    void *owner;     /* NULL until it is in use; the procedure does not mark it */
};

/* The collector's shortcut covers objects of up to four granules. */
enum { MARKER_BYTES = 4 * GC_GRANULE_BYTES + 1 };

struct mark_stack {
    struct GC_ms_entry *top, *limit;
};

static bool mark_and_go_on(void *argument, void *owner, const void *key, void *value,
                           assoc_policy policy)
{
    (void)owner, (void)key, (void)policy;
    struct mark_stack *stack = argument;
    stack->top = GC_MARK_AND_PUSH(value, stack->top, stack->limit, NULL);
    return true;
}

static bool mark_and_keep(void *stack, void *owner, const void *key, void *value,
                          assoc_policy policy)
{
    return !mark_and_go_on(stack, owner, key, value, policy);
}

/* What only a finalizer can reach is marked after the pause, when tables may be replaced. A sweep
 * that removes nothing is safe then, and unlike assoc_visit it cannot fail. */
static struct GC_ms_entry *mark_values(GC_word *marker, struct GC_ms_entry *top,
                                       struct GC_ms_entry *limit, GC_word unused)
{
    (void)unused;
    void *owner = ((struct marker *)marker)->owner;
    if (!owner)
        return top;
    struct mark_stack stack = {top, limit};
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
    owner_kind = (int)GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, true, true);
    GC_word descriptor = GC_MAKE_PROC(GC_new_proc(mark_values), 0);
    marker_kind = (int)GC_new_kind(GC_new_free_list(), descriptor, false, true);
    GC_set_on_collection_event(on_event);
    return ASSOC_OK;
}

void *owner_new(size_t size)
{
    size_t total = size + sizeof(struct marker *);
    return total < size ? NULL : GC_generic_malloc(total, owner_kind);
}

/* Of two threads that race here, either one's marker will do. */
static bool give_marker(void *owner)
{
    struct marker *_Atomic *last_word = (void *)((char *)owner + GC_size(owner) - sizeof(void *));
    if (*last_word)
        return true;
    struct marker *marker = GC_generic_malloc(MARKER_BYTES, marker_kind);
    if (!marker)
        return false;
    marker->owner = owner;
    *last_word = marker;
    return true;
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
    if (value && !give_marker(owner))
        return ASSOC_NO_MEMORY;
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
