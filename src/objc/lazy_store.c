#include "lazy_store.h"

assoc_store *assoc_objc_store_of(lazy_store *lazy, assoc_config (*configure)(void))
{
    assoc_store *store = store_if_any(lazy), *created;
    if (store)
        return store;
    assoc_config config = configure ? configure() : (assoc_config){.size = sizeof config};
    assoc_status status = assoc_store_create(&config, &created);
    if (status != ASSOC_OK)
        FAIL("libassoc-objc: cannot create a store: %s", assoc_status_message(status));
    if (atomic_compare_exchange_strong(lazy, &store, created))
        return created;
    assoc_store_destroy(created);
    return store;
}
