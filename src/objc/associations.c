/* The public calls of libassoc-objc, over one store for the process. */
#include "forbidden.h"
#include "keys.h"

#undef assoc_objc_set
#undef assoc_objc_get

static lazy_store associations;

/* A clone holds its prototype under one of these, and the other in place of a nil. */
static char prototype_key, cleared;
static atomic_bool clones_exist;

/* Relaxed will do: whoever handed this thread a clone has set the flag before. */
INLINE bool may_be_clone(void)
{
    return atomic_load_explicit(&clones_exist, memory_order_relaxed);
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
    bool is_clone = may_be_clone() && assoc_get(store, object, &prototype_key);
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
    assoc_store *store = assoc_objc_store_of(&associations, assoc_objc_messages);
    assoc_status status = assoc_objc_is_forbidden(object) ? ASSOC_FORBIDDEN
                          : value ? assoc_set(store, object, key, value, stored_as(policy))
                                  : clear(store, object, key);
    clear_or_fail(object, key, policy, status);
}

static OUT_OF_LINE void set_through(objc_hook_setAssociatedObject hook, id object,
                                    const void *address, id value, objc_AssociationPolicy policy)
{
    const void *name = assoc_objc_name_at(address);
    hook(object, name ? name : address, value, policy);
    if (name)
        assoc_set(store_if_any(&associations), object, address, NULL, ASSOC_ASSIGN);
}

/* The end of the chain of hooks. */
static void set(id object, const void *address, id value, objc_AssociationPolicy policy)
{
    assoc_store *store = store_if_any(&associations);
    const void *key;
    if (UNLIKELY(!store || !value || any_class_is_forbidden() ||
                 !find_settled_key(address, &key))) {
        set_through(set_key, object, address, value, policy);
        return;
    }
    assoc_status status = assoc_set(store, object, key, value, stored_as(policy));
    if (UNLIKELY(status != ASSOC_OK))
        clear_or_fail(object, key, policy, status);
}

static _Atomic(objc_hook_setAssociatedObject) setter = set;

void objc_setAssociatedObject(id object, const void *key, id value, objc_AssociationPolicy policy)
{
    /* Pairs with the CAS that installs a hook. Relaxed, it could run before its old_hook is set. */
    objc_hook_setAssociatedObject hook = atomic_load_explicit(&setter, memory_order_acquire);
    if (LIKELY(hook == set))
        set(object, key, value, policy);
    else
        set_through(hook, object, key, value, policy);
}

void objc_setHook_setAssociatedObject(objc_hook_setAssociatedObject new_hook,
                                      objc_hook_setAssociatedObject *old_hook)
{
    if (!new_hook || !old_hook)
        FAIL("objc_setHook_setAssociatedObject: an argument is NULL");
    objc_hook_setAssociatedObject current = atomic_load(&setter);
    do /* A retry means that another thread installed its hook. */
        *old_hook = current;
    while (!atomic_compare_exchange_strong(&setter, &current, new_hook));
}

/* It asks for the name after the address has missed, so it cannot lose an entry that is moving. */
static OUT_OF_LINE id search(assoc_store *store, id object, const void *address)
{
    if (!store)
        return nil;
    void *value;
    do {
        value = assoc_get(store, object, address);
        const void *name = value ? NULL : assoc_objc_name_at(address);
        if (name)
            value = assoc_get(store, object, name);
    } while (!value && may_be_clone() && (object = assoc_get(store, object, &prototype_key)));
    return value == &cleared ? nil : value;
}

id objc_getAssociatedObject(id object, const void *key)
{
    assoc_store *store = store_if_any(&associations);
    const void *settled;
    if (UNLIKELY(!store || may_be_clone() || !find_settled_key(key, &settled)))
        return search(store, object, key);
    return assoc_get(store, object, settled);
}

INLINE bool is_settled_selector(SEL selector)
{
    const void *key;
    return find_settled_key(selector, &key) && key != selector;
}

void assoc_objc_set_by_selector(id object, SEL key, id value, objc_AssociationPolicy policy)
{
    if (UNLIKELY(!is_settled_selector(key)))
        assoc_objc_learn_selector(key);
    objc_setAssociatedObject(object, key, value, policy);
}

id assoc_objc_get_by_selector(id object, SEL key)
{
    if (UNLIKELY(!is_settled_selector(key)) && store_if_any(&associations))
        assoc_objc_learn_selector(key);
    return objc_getAssociatedObject(object, key);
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
    atomic_store(&clones_exist, true);
    assoc_policy policy = ASSOC_RETAIN_NONATOMIC | ASSOC_SYSTEM;
    assoc_store *store = assoc_objc_store_of(&associations, assoc_objc_messages);
    clear_or_fail(clone, &prototype_key, policy,
                  assoc_set(store, clone, &prototype_key, prototype, policy));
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
