/* What two_copies.c loads. It keeps a store, and so a reclaimer of its own. */
#include "check.h"

#include <assoc/assoc.h>

static assoc_store *store;

__attribute__((constructor)) static void on_load(void)
{
    require(assoc_store_create(&(assoc_config){.size = sizeof(assoc_config)}, &store) == ASSOC_OK);
}

__attribute__((destructor)) static void on_unload(void)
{
    assoc_store_destroy(store);
}

void use_own_copy(void);

void use_own_copy(void)
{
    char object, keys[40];
    for (size_t k = 0; k < COUNT(keys); k++)
        require(assoc_set(store, &object, &keys[k], &object, ASSOC_ASSIGN) == ASSOC_OK);
    assoc_dispose(store, &object);
    assoc_collect(store);
}
