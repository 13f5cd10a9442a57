/* Threads hang owners on one shared table, and values on those, until the heap has filled many
 * times. Nothing but associations keeps them alive. */
#include "../require.h"
#include "heap.h"

#include <pthread.h>

enum { THREADS = 4, KEYS = 10, ROUNDS = 5000, TABLE = THREADS };

static char keys[THREADS][KEYS], value_key; /* only their addresses matter */

static void set(object *owner, const void *key, object *value)
{
    require_ok(assoc_set(associations, owner, key, value, ASSOC_ASSIGN));
}

static void attach(const void *key, object **root, size_t number)
{
    *root = heap_new(number);
    require(!assoc_get(associations, *root, &value_key), "a new object inherits nothing");
    object *value = heap_new(number); /* may move the owner, hence the root */
    value->link = *root;
    set(*root, &value_key, value);
    set(heap_roots[TABLE], key, *root);
    *root = NULL;
}

static void check(const void *key, size_t number)
{
    const object *owner = assoc_get(associations, heap_roots[TABLE], key);
    require(owner && owner->number == number, "an entry follows its owner and its value");
    const object *value = assoc_get(associations, owner, &value_key);
    require(value && value->number == number && value->link == owner, "so does a value's own");
}

static void *work(void *argument)
{
    size_t thread = (size_t)argument;
    heap_enter();
    for (size_t round = 0; round < ROUNDS; round++) {
        const void *key = &keys[thread][round % KEYS];
        if (round >= KEYS)
            check(key, round - KEYS);
        attach(key, &heap_roots[thread], round);
    }
    heap_leave();
    return NULL;
}

int main(void)
{
    require_ok(assoc_store_create(&(assoc_config){.size = sizeof(assoc_config)}, &associations));
    heap_enter();
    heap_roots[TABLE] = heap_new(0);
    heap_leave();

    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        require(pthread_create(&threads[i], NULL, work, (void *)i) == 0, "a thread starts");
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);

    heap_enter();
    const object *before = heap_roots[TABLE];
    heap_collect();
    require(heap_roots[TABLE] != before, "a collection moves the table");
    require(count_associations(associations) == (size_t)2 * THREADS * KEYS,
            "only live entries stay");
    heap_roots[TABLE] = NULL;
    heap_collect();
    require(count_associations(associations) == 0, "a value that points at its owner dies with it");
    heap_leave();

    assoc_store_destroy(associations);
    printf("%d threads, %d rounds each: every entry followed its owner\n", THREADS, ROUNDS);
    return 0;
}
