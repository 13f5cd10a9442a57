/* Swift's references as a store's callbacks, and the writes to that store. */
#include "owners.h"
#include "runtime.h"

#include <stdio.h>
#include <stdlib.h>

static void *retain(void *context, void *value)
{
    (void)context;
    return swift_retain(value);
}

static void release(void *context, void *value)
{
    (void)context;
    swift_release(value);
}

static bool weak_init(void *context, void **slot, void *target)
{
    (void)context;
    swift_weakInit(slot, target);
    return true;
}

static void *weak_load(void *context, void **slot)
{
    (void)context;
    return swift_weakLoadStrong(slot);
}

static void weak_destroy(void *context, void **slot)
{
    (void)context;
    swift_weakDestroy(slot);
}

static void check(assoc_status status)
{
    if (status == ASSOC_OK || status == ASSOC_CONFLICT)
        return;
    fprintf(stderr, "Assoc: %s\n", assoc_status_message(status));
    abort();
}

static assoc_store *only_store;

/* The setter keeps the owner alive until this has run. */
static void first_association(void *context, void *owner)
{
    (void)context;
    check(assoc_swift_add_owner(only_store, owner));
}

assoc_store *assoc_swift_create(void)
{
    static const assoc_config values = {.size = sizeof values,
                                        .retain = retain,
                                        .release = release,
                                        .first_association = first_association,
                                        .weak_init = weak_init,
                                        .weak_load = weak_load,
                                        .weak_destroy = weak_destroy};
    check(assoc_store_create(&values, &only_store));
    return only_store;
}

/* An emptied owner would have another first association, and so would be listed twice. */
static void keep_from_emptying(assoc_store *store, void *owner)
{
    static char mark;
    if (!swift_isDeallocating(owner))
        check(assoc_set(store, owner, &mark, &mark, ASSOC_ASSIGN | ASSOC_SYSTEM));
}

/* An owner in its deinit may be reaped at any moment. A value that came just after that would pass
 * to the next object at its address. */
void assoc_swift_set(assoc_store *store, void *owner, const void *key, void *value, bool weakly)
{
    if (!value)
        keep_from_emptying(store, owner);
    if (!value || !swift_isDeallocating(owner))
        check(assoc_set(store, owner, key, value, weakly ? ASSOC_WEAK : ASSOC_RETAIN));
}

void *assoc_swift_get_or_set(assoc_store *store, void *owner, const void *key, void *value,
                             bool weakly)
{
    if (swift_isDeallocating(owner))
        return swift_retain(value);
    void *winner;
    check(assoc_get_or_set(store, owner, key, value, weakly ? ASSOC_WEAK : ASSOC_RETAIN, &winner));
    return winner;
}

void assoc_swift_remove_all(assoc_store *store, void *owner)
{
    keep_from_emptying(store, owner);
    check(assoc_remove_all(store, owner));
}
