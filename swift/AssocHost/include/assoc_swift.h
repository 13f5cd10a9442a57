/* The process's store of Swift objects. Owners and values are class instances. These calls abort
 * with a message when memory runs out, as Swift's own do. */
#ifndef ASSOC_SWIFT_H
#define ASSOC_SWIFT_H

#include <assoc/assoc.h>

/* Runs once in a process. */
assoc_store *assoc_swift_create(void);

/* As assoc_set and assoc_get_or_set, but an owner in its deinit stores nothing. The second returns
 * the winner, retained. */
void assoc_swift_set(assoc_store *store, void *owner, const void *key, void *value, bool weakly);
void *assoc_swift_get_or_set(assoc_store *store, void *owner, const void *key, void *value,
                             bool weakly);

void assoc_swift_remove_all(assoc_store *store, void *owner);

/* Reaps until it finds no dead owner, and returns how many it reaped. */
size_t assoc_swift_reap(assoc_store *store);

#endif
