/* This program stands between the C library and its own malloc, which --wrap cannot. */
#include "scenario.h"

#include <dlfcn.h>
#include <stdlib.h>

static _Thread_local size_t mallocs;

void *malloc(size_t size)
{
    static void *(*next)(size_t);
    if (!next)
        *(void **)&next = dlsym(RTLD_NEXT, "malloc");
    mallocs++;
    return next(size);
}

static void *allocate(void *context, size_t size, size_t alignment)
{
    (void)context;
    return aligned_alloc(alignment, size);
}

static void deallocate(void *context, void *block, size_t size, size_t alignment)
{
    (void)context, (void)size, (void)alignment;
    free(block);
}

static bool count(void *seen, void *object, const void *key, void *value, assoc_policy policy)
{
    (void)object, (void)key, (void)value, (void)policy;
    ++*(size_t *)seen;
    return true;
}

SCENARIO(S5_a_store_with_an_allocator_never_calls_malloc)
{
    store = new_store((assoc_config){sizeof(assoc_config), .allocate = allocate,
                                     .deallocate = deallocate, .flags = ASSOC_MANUAL_COLLECT});
    set_keys(OBJECT, 0, 1, A, ASSOC_ASSIGN);
    size_t before = mallocs;
    for (size_t keys = 1; keys <= 4096; keys *= 2) {
        size_t seen = 0;
        set_keys(OBJECT, 0, keys, A, ASSOC_ASSIGN);
        require(assoc_visit(store, OBJECT, count, &seen) == ASSOC_OK);
        assoc_visit_stopped(store, NULL, count, &seen);
        require(assoc_move(store, OBJECT, object_at(1)) == ASSOC_OK);
        assoc_remove_if(store, NULL, count, &seen);
        assoc_collect(store);
        require(seen == 3 * keys && stats_of(store).associations == 0);
    }
    assoc_store_destroy(store);
    require(mallocs == before);
}
