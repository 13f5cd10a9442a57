#include "host.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MOST_OBJECTS = 1 << 18 };

/* As in a shared_ptr, the strong references together hold one weak one. */
static struct object {
    atomic_size_t strong, weak;
    size_t id;
    struct object *next_free;
} objects[MOST_OBJECTS], *first_free;

static pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER;
static size_t used, made;
static atomic_size_t alive, refs;

static _Thread_local size_t calls[CALLBACKS];
static _Thread_local void (*hooks[CALLBACKS])(void);
static _Thread_local bool refusing;

assoc_store *store;
assoc_reaper *reaper;

void *object_new(void)
{
    pthread_mutex_lock(&heap_lock);
    require(first_free || used < MOST_OBJECTS);
    struct object *object = first_free ? first_free : &objects[used++];
    first_free = object->next_free;
    *object = (struct object){.strong = 1, .weak = 1, .id = ++made};
    pthread_mutex_unlock(&heap_lock);
    alive++;
    return object;
}

static void drop_weak(struct object *object)
{
    if (--object->weak > 0)
        return;
    CHECK(!assoc_get(store, object, NULL), "the next object at this address would inherit a value");
    pthread_mutex_lock(&heap_lock);
    object->next_free = first_free;
    first_free = object;
    pthread_mutex_unlock(&heap_lock);
}

void *object_retain(void *object)
{
    require(((struct object *)object)->strong++ > 0);
    return object;
}

void object_release(void *object)
{
    size_t before = ((struct object *)object)->strong--;
    require(before > 0);
    if (before == 1) {
        alive--;
        drop_weak(object);
    }
}

size_t object_id(const void *object)
{
    return ((const struct object *)object)->id;
}

static void called(enum callback callback)
{
    calls[callback]++;
    if (hooks[callback])
        hooks[callback]();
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
    called(RELEASE);
}

/* A reference is not the object's address, so that a mix-up of the two shows. */
static void *weak_ref(void *context, void *address)
{
    struct object *object = address;
    require(context == objects && object->strong > 0);
    called(WEAK_REF);
    if (refusing)
        return NULL;
    object->weak++;
    refs++;
    return (char *)object + 1;
}

static struct object *referent(void *context, void *ref)
{
    struct object *object = (struct object *)((char *)ref - 1);
    require(context == objects && object->weak > 0);
    return object;
}

static bool expired(void *context, void *ref)
{
    called(EXPIRED);
    return atomic_load_explicit(&referent(context, ref)->strong, memory_order_relaxed) == 0;
}

static void weak_unref(void *context, void *ref)
{
    require(refs-- > 0);
    drop_weak(referent(context, ref));
    called(WEAK_UNREF);
}

const assoc_reaper_config reaper_config = {sizeof reaper_config, objects, weak_ref, expired,
                                           weak_unref};

void open_host(uint64_t flags)
{
    assoc_config config = {sizeof config, .retain = retain, .release = release, .flags = flags};
    require(assoc_store_create(&config, &store) == ASSOC_OK);
    require(assoc_reaper_create(store, &reaper_config, &reaper) == ASSOC_OK);
}

void close_host(void)
{
    for (int callback = 0; callback < CALLBACKS; callback++)
        hooks[callback] = NULL;
    assoc_reaper_destroy(reaper);
    require(refs == 0 && alive == 0);
    assoc_store_destroy(store);
}

void attach(void *owner, void *value)
{
    require(assoc_reaper_add(reaper, owner) == ASSOC_OK);
    require(assoc_set(store, owner, NULL, value, ASSOC_RETAIN) == ASSOC_OK);
    object_release(value);
}

void *owner_new(void)
{
    void *owner = object_new();
    require(!assoc_get(store, owner, NULL));
    attach(owner, object_new());
    return owner;
}

void make_dead_owners(size_t count)
{
    while (count-- > 0)
        object_release(owner_new());
}

size_t live_objects(void)
{
    return alive;
}

size_t weak_refs(void)
{
    return refs;
}

size_t calls_of(enum callback callback)
{
    return calls[callback];
}

void during(enum callback callback, void (*hook)(void))
{
    hooks[callback] = hook;
}

void refuse_weak_refs(bool refuse)
{
    refusing = refuse;
}
