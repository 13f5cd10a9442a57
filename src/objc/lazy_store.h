/* A store that is created by its first write. Until then a read is one load, and the program can
 * still call assoc_host_runs_urcu_fork_hooks. */
#ifndef ASSOC_OBJC_LAZY_STORE_H
#define ASSOC_OBJC_LAZY_STORE_H

#include "library.h"

typedef _Atomic(assoc_store *) lazy_store;

INLINE assoc_store *store_if_any(lazy_store *lazy)
{
    /* Pairs with the CAS that creates it. Relaxed, a reader could see a store before its fields. */
    return atomic_load_explicit(lazy, memory_order_acquire);
}

/* Returns the store, which it creates if need be: with no callbacks, if `configure` is NULL. */
assoc_store *assoc_objc_store_of(lazy_store *lazy, assoc_config (*configure)(void));

#endif
