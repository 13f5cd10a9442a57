#include "associations.h"

#include <assoc/assoc.h>

static assoc_store *store;
static GQuark hook;

static void *retain(G_GNUC_UNUSED void *context, void *value)
{
    return g_object_ref(value);
}

static void release(G_GNUC_UNUSED void *context, void *value)
{
    g_object_unref(value);
}

/* A GWeakRef is one word that must not move, which is what a slot is. */
G_STATIC_ASSERT(sizeof(GWeakRef) == sizeof(void *));

static bool weak_init(G_GNUC_UNUSED void *context, void **slot, void *target)
{
    g_weak_ref_init((GWeakRef *)slot, target);
    return true;
}

static void *weak_load(G_GNUC_UNUSED void *context, void **slot)
{
    return g_weak_ref_get((GWeakRef *)slot);
}

static void weak_destroy(G_GNUC_UNUSED void *context, void **slot)
{
    g_weak_ref_clear((GWeakRef *)slot);
}

static void on_finalize(void *owner)
{
    assoc_dispose(store, owner);
}

/* This can run again for one owner, so it installs the hook only if there is none:
 * g_object_set_qdata_full would fire the old hook, and drop the new value. A weak reference would
 * fire too early, at g_object_run_dispose. */
static void watch(G_GNUC_UNUSED void *context, void *owner)
{
    g_object_replace_qdata(owner, hook, NULL, owner, on_finalize, NULL);
}

static void check(assoc_status status)
{
    if (status != ASSOC_OK)
        g_error("libassoc: %s", assoc_status_message(status));
}

void associations_init(void)
{
    hook = g_quark_from_static_string("associations");
    assoc_config config = {
        .size = sizeof config,
        .retain = retain,
        .release = release,
        .first_association = watch,
        .weak_init = weak_init,
        .weak_load = weak_load,
        .weak_destroy = weak_destroy,
    };
    check(assoc_store_create(&config, &store));
}

void association_set(GObject *owner, const void *key, GObject *value)
{
    check(assoc_set(store, owner, key, value, ASSOC_RETAIN_NONATOMIC));
}

void association_set_weak(GObject *owner, const void *key, GObject *value)
{
    check(assoc_set(store, owner, key, value, ASSOC_WEAK));
}

GObject *association_dup(GObject *owner, const void *key)
{
    return assoc_get_retained(store, owner, key);
}

GObject *association_peek(GObject *owner, const void *key)
{
    return assoc_get(store, owner, key);
}
