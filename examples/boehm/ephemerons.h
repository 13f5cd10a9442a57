/* A store as the ephemeron table of Boehm's collector. An entry keeps its value alive, but neither
 * its owner nor its key, and goes when either of those is collected. */
#ifndef EXAMPLE_EPHEMERONS_H
#define EXAMPLE_EPHEMERONS_H

#define GC_THREADS
#include <assoc/assoc.h>
#include <gc.h>

extern assoc_store *ephemerons;

/* Call it in place of GC_INIT. */
assoc_status ephemerons_start(void);

/* As GC_MALLOC, for an object that can own entries. Never pass it to GC_FREE or GC_REALLOC,
 * and write no further than `size`. */
void *owner_new(size_t size);

/* The owner comes from owner_new, and the key is any object of the collector's; otherwise the
 * status is ASSOC_INVALID. So it is under incremental collection, which would miss the write. A
 * NULL value clears the key. */
assoc_status ephemeron_set(void *owner, const void *key, void *value);
void *ephemeron_get(const void *owner, const void *key);

#endif
