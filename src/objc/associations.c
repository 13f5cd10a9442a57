/* The public calls of libassoc-objc, over one store for the process. */
#include "forbidden.h"
#include "keys.h"
#include "lazy_store.h"

#undef assoc_objc_set
#undef assoc_objc_get

static lazy_store associations;

/* What keeps calls off the fast paths, in one word so that they make one test. */
enum { NO_STORE = 1, CLONES = 2, HOOKS = 4, BANS = 8 };
static atomic_uint detours = NO_STORE;

/* A clone holds its prototype under one of these, and the other in place of a nil. */
static char prototype_key, cleared;

static assoc_store *make_store(void)
{
    assoc_store *store = assoc_objc_store_of(&associations, assoc_objc_messages);
    if (detours & NO_STORE)
        detours &= ~(unsigned)NO_STORE;
    return store;
}

INLINE assoc_policy stored_as(objc_AssociationPolicy policy)
{
#ifdef __GNUSTEP_RUNTIME__
    /* libobjc2's own getter retains and autoreleases these too, and programs may lean on that. */
    bool nonatomic = policy == ASSOC_RETAIN_NONATOMIC || policy == ASSOC_COPY_NONATOMIC;
    return nonatomic ? policy | ASSOC_RETAIN : policy;
#else
    return (uint32_t)policy; /* a caller with GNUstep Base's prototype passes an enum */
#endif
}

static assoc_status clear(assoc_store *store, id object, const void *key)
{
    bool is_clone = detours & CLONES && assoc_get(store, object, &prototype_key);
    return assoc_set(store, object, key, is_clone ? &cleared : NULL, ASSOC_ASSIGN);
}

/* Finishes a set that did not simply store its value. */
static OUT_OF_LINE void clear_or_fail(id object, const void *key, assoc_policy policy,
                                      assoc_status status)
{
    if (status == ASSOC_COPY_FAILED)
        status = clear(store_if_any(&associations), object, key);
    if (status != ASSOC_OK)
        FAIL("objc_setAssociatedObject: on object %p of class %s, with policy %#lo: %s",
             (void *)object, object ? object_getClassName(object) : "Nil", (unsigned long)policy,
             status == ASSOC_FORBIDDEN ? "the class does not allow associated objects"
                                       : assoc_status_message(status));
}

static void set_key(id object, const void *key, id value, objc_AssociationPolicy policy)
{
    assoc_store *store = make_store();
    assoc_status status = assoc_objc_is_forbidden(object) ? ASSOC_FORBIDDEN
                          : value ? assoc_set(store, object, key, value, stored_as(policy))
                                  : clear(store, object, key);
    if (status != ASSOC_OK)
        clear_or_fail(object, key, policy, status);
}

INLINE bool may_set_quickly(id value)
{
    return !(detours & (NO_STORE | HOOKS | BANS)) && value;
}

INLINE void set_quickly(id object, const void *key, id value, objc_AssociationPolicy policy)
{
    assoc_store *store = store_if_any(&associations);
    assoc_status status = assoc_set(store, object, key, value, stored_as(policy));
    if (UNLIKELY(status != ASSOC_OK))
        clear_or_fail(object, key, policy, status);
}

INLINE void set_through(objc_hook_setAssociatedObject hook, id object, const void *address,
                        id value, objc_AssociationPolicy policy)
{
    struct key key = assoc_objc_key_to_set(address);
    if (hook == set_key && may_set_quickly(value))
        set_quickly(object, key.stored, value, policy);
    else
        hook(object, key.stored, value, policy);
    if (key.is_mixed)
        assoc_set(store_if_any(&associations), object, address, NULL, ASSOC_ASSIGN);
}

static void last_hook(id object, const void *address, id value, objc_AssociationPolicy policy)
{
    set_through(set_key, object, address, value, policy);
}

static _Atomic(objc_hook_setAssociatedObject) first_hook = last_hook;

static OUT_OF_LINE void set_slowly(id object, const void *address, id value,
                                   objc_AssociationPolicy policy)
{
    objc_hook_setAssociatedObject hook = first_hook;
    set_through(hook == last_hook ? set_key : hook, object, address, value, policy);
}

void objc_setAssociatedObject(id object, const void *key, id value, objc_AssociationPolicy policy)
{
    bool is_plain = *filter_at(key) == SET_AS_PLAIN;
    const void *stored = LIKELY(is_plain) ? key : find_name(key);
    if (LIKELY((is_plain || stored) && may_set_quickly(value)))
        set_quickly(object, stored, value, policy);
    else
        set_slowly(object, key, value, policy);
}

static OUT_OF_LINE void learn_and_set(id object, SEL key, id value, objc_AssociationPolicy policy)
{
    assoc_objc_learn_selector(key);
    set_slowly(object, key, value, policy);
}

void assoc_objc_set_by_selector(id object, SEL key, id value, objc_AssociationPolicy policy)
{
    const void *name = find_name(key);
    if (LIKELY(name && may_set_quickly(value)))
        set_quickly(object, name, value, policy);
    else
        learn_and_set(object, key, value, policy);
}

void objc_setHook_setAssociatedObject(objc_hook_setAssociatedObject new_hook,
                                      objc_hook_setAssociatedObject *old_hook)
{
    if (!new_hook || !old_hook)
        FAIL("objc_setHook_setAssociatedObject: an argument is NULL");
    detours |= HOOKS;
    objc_hook_setAssociatedObject current = first_hook;
    do /* A retry means that another thread installed its hook. */
        *old_hook = current;
    while (!atomic_compare_exchange_strong(&first_hook, &current, new_hook));
}

void assoc_objc_forbid_class(Class cls)
{
    detours |= BANS;
    assoc_objc_add_forbidden(cls);
}

/* A set stores under the name before it clears the address. This asks again for the name after the
 * address has missed, so it cannot lose a value that is moving. */
static void *get_own(assoc_store *store, id object, const void *address)
{
    struct key key = assoc_objc_key_to_get(address);
    if (key.stored == address || key.is_mixed) {
        void *value = assoc_get(store, object, address);
        if (value)
            return value;
        key = assoc_objc_key_to_get(address);
    }
    return key.stored == address ? NULL : assoc_get(store, object, key.stored);
}

static OUT_OF_LINE id get_slowly(id object, const void *address)
{
    assoc_store *store = store_if_any(&associations);
    if (!store)
        return nil;
    void *value;
    do
        value = get_own(store, object, address);
    while (!value && detours & CLONES && (object = assoc_get(store, object, &prototype_key)));
    return value == &cleared ? nil : value;
}

INLINE bool may_get_quickly(void)
{
    return !(detours & (NO_STORE | CLONES));
}

/* After a miss it checks that the key is still plain, as get_own() does. */
static OUT_OF_LINE id get_plain(assoc_store *store, id object, const void *key)
{
    id value = assoc_get(store, object, key);
    if (LIKELY(value) || LIKELY(!(*filter_at(key) & HAS_SELECTOR)))
        return value;
    return get_slowly(object, key);
}

id objc_getAssociatedObject(id object, const void *key)
{
    if (UNLIKELY(!may_get_quickly()))
        return get_slowly(object, key);
    if (!(*filter_at(key) & HAS_SELECTOR))
        return get_plain(store_if_any(&associations), object, key);
    const void *name = find_name(key);
    if (LIKELY(name))
        return assoc_get(store_if_any(&associations), object, name);
    return get_slowly(object, key);
}

static OUT_OF_LINE id learn_and_get(id object, SEL key)
{
    assoc_objc_learn_selector(key);
    return get_slowly(object, key);
}

id assoc_objc_get_by_selector(id object, SEL key)
{
    const void *name = find_name(key);
    if (LIKELY(name && may_get_quickly()))
        return assoc_get(store_if_any(&associations), object, name);
    return learn_and_get(object, key);
}

void objc_removeAssociatedObjects(id object)
{
    assoc_store *store = store_if_any(&associations);
    assoc_status status = store ? assoc_remove_all(store, object) : ASSOC_OK;
    if (status != ASSOC_OK)
        FAIL("objc_removeAssociatedObjects: %s", assoc_status_message(status));
}

void assoc_objc_dispose(id object)
{
    assoc_store *store = store_if_any(&associations);
    if (store)
        assoc_dispose(store, object);
}

void assoc_objc_inherit(id clone, id prototype)
{
    detours |= CLONES;
    assoc_policy policy = ASSOC_RETAIN_NONATOMIC | ASSOC_SYSTEM;
    clear_or_fail(clone, &prototype_key, policy,
                  assoc_set(make_store(), clone, &prototype_key, prototype, policy));
}

/* This is beside the public calls so that a static link takes it along with them, and has the first
 * priority so that it then runs before the program's constructors and +load methods. */
__attribute__((constructor(101))) static void start(void)
{
    assoc_objc_check_runtime();
    assoc_objc_watch_deallocation();
}

/* Apple's names, for programs that were built without our header or against release 0.1.0. */
#undef objc_setAssociatedObject
#undef objc_getAssociatedObject
#undef objc_removeAssociatedObjects
#define ALIAS_OF(name) __attribute__((alias(#name), visibility("default"))) __typeof__(name)
ALIAS_OF(assoc_objc_set) objc_setAssociatedObject;
ALIAS_OF(assoc_objc_get) objc_getAssociatedObject;
ALIAS_OF(assoc_objc_remove_all) objc_removeAssociatedObjects;
