/* Associations between GObjects, which go when their owner is finalized. */
#ifndef EXAMPLE_GOBJECT_ASSOCIATIONS_H
#define EXAMPLE_GOBJECT_ASSOCIATIONS_H

#include <glib-object.h>

/* Call it once, before the others. */
void associations_init(void);

/* Keeps a reference to `value` under `key`; NULL clears the key. As with qdata, it is too late to
 * call this once GObject's own finalize has begun on `owner`. */
void association_set(GObject *owner, const void *key, GObject *value);

/* The same, but keeps no reference: the key reads as empty once `value` has been disposed of. */
void association_set_weak(GObject *owner, const void *key, GObject *value);

/* Returns a new reference, or NULL. It is safe against a concurrent set, and against the death of
 * a weak value. */
GObject *association_dup(GObject *owner, const void *key);

/* Returns a borrowed pointer, or NULL. */
GObject *association_peek(GObject *owner, const void *key);

#endif
