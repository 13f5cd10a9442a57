/* A debug build's check of all that can be seen in the tables at one moment. */
#ifndef ASSOC_INVARIANTS_H
#define ASSOC_INVARIANTS_H

#include <assoc/assoc.h>

/* Returns a description of an invariant that the store breaks, or NULL. Any other thread that is in
 * the store must be stopped, but may be stopped anywhere. It is not built with NDEBUG. */
const char *assoc_broken_invariant(assoc_store *store);

#endif
