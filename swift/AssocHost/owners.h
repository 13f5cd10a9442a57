/* The list of Swift objects that have values, from which the dead are reaped. */
#ifndef ASSOC_SWIFT_OWNERS_H
#define ASSOC_SWIFT_OWNERS_H

#include "include/assoc_swift.h"

/* Lists a live owner that is not yet listed, and now and then reaps some others. */
assoc_status assoc_swift_add_owner(assoc_store *store, void *owner);

#endif
