/* A small reference-counted runtime whose objects carry associations. */
#ifndef RUNTIME_H
#define RUNTIME_H

#include <assoc/assoc.h>
#include <stdatomic.h>

/* The first member of every object. */
typedef struct object {
    atomic_size_t references;
    atomic_size_t weak_references;         /* one for each weak slot, and one while it lives */
    atomic_bool has_associations;          /* spares most deaths a call of assoc_dispose */
    void (*finalize)(struct object *self); /* may be NULL */
} object;

/* runtime.c. The store's values are objects, retained or held under ASSOC_WEAK. */
extern assoc_store *associations;
assoc_status runtime_start(void);
void runtime_stop(void);
size_t runtime_allocated_objects(void);

/* Returns `size` zeroed bytes that begin with an object, with one reference. */
void *object_new(size_t size, void (*finalize)(object *self));
void *object_retain(object *self);
void object_release(object *self);

/* pool.c. Each thread has a stack of pools. Popping one releases what was handed to it. */
size_t pool_push(void);
void pool_pop(size_t pool);
void object_autorelease(object *self);

#endif
