/* Typed keys that live in modules, and what a host does before it unloads one. */
#ifndef EXAMPLE_KEYS_H
#define EXAMPLE_KEYS_H

#include <assoc/assoc.h>
#include <stdatomic.h>

/* A module has one static instance for each of its keys, and sets values under ASSOC_RETAIN. */
struct key {
    void *(*retain)(void *value);
    void (*release)(void *value);
    atomic_size_t references; /* that the store has taken under this key, and not yet released */
};

assoc_status keys_create_store(assoc_store **store);

/* Gives back the reference that assoc_get_retained or assoc_take returned. */
void key_release(struct key *key, void *value);

/* Removes the key's entries from every object. Call it once no thread sets the key any more. */
void key_remove_everywhere(assoc_store *store, struct key *key);

/* After that, says whether the key's module may be unloaded. Until then, some thread holds one of
 * its values, or is about to release one. */
bool key_is_idle(const struct key *key);

#endif
