/* A heap whose objects move at every collection, and carry their associations with them. */
#ifndef EXAMPLE_HEAP_H
#define EXAMPLE_HEAP_H

#include <assoc/assoc.h>

typedef struct object {
    struct object *twin; /* the collector's */
    struct object *link;
    size_t number;
} object;

enum { HEAP_OBJECTS = 1024, HEAP_ROOTS = 16 };

/* Owners and values are objects, under ASSOC_ASSIGN. Keys are anything that does not move. */
extern assoc_store *associations;
extern object *heap_roots[HEAP_ROOTS];

/* A thread uses objects, roots and the store only between these two. */
void heap_enter(void);
void heap_leave(void);

/* The safepoints. Each may move every object, and updates only roots, links and associations. */
object *heap_new(size_t number);
void heap_collect(void);

#endif
