/* Cheney's copying collector. An object's associations are scanned with its fields, so a value is
 * copied only if its owner was: a value that points at its owner keeps neither alive. */
#include "heap.h"

#include "../require.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

assoc_store *associations;
object *heap_roots[HEAP_ROOTS];

static object spaces[2][HEAP_OBJECTS], *space = spaces[0];
static atomic_size_t used;

/* Returns the object's new address. The original and its copy are each other's twin. */
static object *forward(object *old)
{
    if (!old)
        return NULL;
    if (!old->twin) {
        object *copy = &space[used++];
        *copy = *old;
        copy->twin = old;
        old->twin = copy;
    }
    return old->twin;
}

static void *forward_value(void *unused, void *owner, const void *key, void *value,
                           assoc_policy policy)
{
    (void)unused, (void)owner, (void)key, (void)policy;
    return forward(value);
}

static void *drop_if_left_behind(void *old_space, void *owner, const void *key, void *value,
                                 assoc_policy policy)
{
    (void)key, (void)policy;
    return (uintptr_t)owner - (uintptr_t)old_space < sizeof spaces[0] ? NULL : value;
}

static void collect(void)
{
    object *old_space = space;
    space = spaces[old_space == spaces[0]];
    used = 0;
    for (size_t i = 0; i < HEAP_ROOTS; i++)
        heap_roots[i] = forward(heap_roots[i]);
    /* The move is here and not in forward(), since a rewriter must not call the store. */
    for (object *copy = space; copy < space + used; copy++) {
        require_ok(assoc_move(associations, copy->twin, copy));
        assoc_rewrite(associations, copy, forward_value, NULL);
        copy->link = forward(copy->link);
        copy->twin = NULL;
    }
    assoc_rewrite(associations, NULL, drop_if_left_behind, old_space);
    memset(old_space, 0, sizeof spaces[0]);
    require(used < HEAP_OBJECTS, "the heap has room");
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static size_t running, collections;

void heap_enter(void)
{
    pthread_mutex_lock(&lock);
    running++;
    pthread_mutex_unlock(&lock);
}

void heap_leave(void)
{
    pthread_mutex_lock(&lock);
    running--;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

/* The last thread to stop collects. No safepoint is inside a call on the store, which is what
 * assoc_rewrite and assoc_move need. */
void heap_collect(void)
{
    pthread_mutex_lock(&lock);
    used = HEAP_OBJECTS; /* stops the others at their next allocation */
    running--;
    size_t seen = collections;
    while (running > 0 && collections == seen)
        pthread_cond_wait(&changed, &lock);
    if (collections == seen) {
        collect();
        collections++;
        pthread_cond_broadcast(&changed);
    }
    running++;
    pthread_mutex_unlock(&lock);
}

object *heap_new(size_t number)
{
    size_t at;
    while ((at = used++) >= HEAP_OBJECTS)
        heap_collect();
    space[at].number = number;
    return &space[at];
}
