/* Objects, and all that ties them to the store: the callbacks, and one call at death.
 *
 * An object has two counts, as under std::make_shared. It dies with its last reference, and its
 * memory goes with its last weak slot. So a weak load can always read the count, with no lock. */
#include "runtime.h"

#include <stdlib.h>

assoc_store *associations;
static atomic_size_t allocated_objects;

void *object_new(size_t size, void (*finalize)(object *self))
{
    object *self = calloc(1, size);
    if (!self)
        abort();
    atomic_init(&self->references, 1);
    atomic_init(&self->weak_references, 1);
    self->finalize = finalize;
    atomic_fetch_add_explicit(&allocated_objects, 1, memory_order_relaxed);
    return self;
}

void *object_retain(object *self)
{
    atomic_fetch_add_explicit(&self->references, 1, memory_order_relaxed);
    return self;
}

static void release_weakly(object *self)
{
    if (atomic_fetch_sub_explicit(&self->weak_references, 1, memory_order_acq_rel) > 1)
        return;
    free(self);
    atomic_fetch_sub_explicit(&allocated_objects, 1, memory_order_relaxed);
}

void object_release(object *self)
{
    /* Orders every owner's use of the object, its sets included, before the death below. */
    if (atomic_fetch_sub_explicit(&self->references, 1, memory_order_acq_rel) > 1)
        return;
    if (self->finalize)
        self->finalize(self);
    if (self->has_associations)
        assoc_dispose(associations, self);
    release_weakly(self);
}

static void *retain(void *context, void *value)
{
    (void)context;
    return object_retain(value);
}

static void release(void *context, void *value)
{
    (void)context;
    object_release(value);
}

static void autorelease(void *context, void *value)
{
    (void)context;
    object_autorelease(value);
}

static bool weak_init(void *context, void **slot, void *target)
{
    (void)context;
    atomic_fetch_add_explicit(&((object *)target)->weak_references, 1, memory_order_relaxed);
    *slot = target;
    return true;
}

static void *weak_load(void *context, void **slot)
{
    (void)context;
    object *target = *slot;
    /* Retries when another thread has changed the count. It never rises from 0. */
    for (size_t seen = target->references; seen > 0;)
        if (atomic_compare_exchange_weak(&target->references, &seen, seen + 1))
            return target;
    return NULL;
}

static void weak_destroy(void *context, void **slot)
{
    (void)context;
    release_weakly(*slot);
}

/* The setter holds a reference, so the bit is set before the owner can die. It is no shortcut for
 * a get: another thread's set may return while this callback has yet to run. */
static void first_association(void *context, void *owner)
{
    (void)context;
    ((object *)owner)->has_associations = true;
}

assoc_status runtime_start(void)
{
    const assoc_config config = {
        .size = sizeof config,
        .retain = retain,
        .release = release,
        .autorelease = autorelease,
        .first_association = first_association,
        .weak_init = weak_init,
        .weak_load = weak_load,
        .weak_destroy = weak_destroy,
    };
    return assoc_store_create(&config, &associations);
}

void runtime_stop(void)
{
    assoc_store_destroy(associations);
}

size_t runtime_allocated_objects(void)
{
    return allocated_objects;
}
