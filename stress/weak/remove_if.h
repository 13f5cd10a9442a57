/* assoc_remove_if, told to a history as the reads and the one conditional clear that it made. */
#ifndef WEAK_REMOVE_IF_H
#define WEAK_REMOVE_IF_H

#include "script.h"

#include <runtime/call.h>

/* Goes through the whole store, and calls the step's key dead the first time that it is shown.
 * `was_set` says which keys can have had a value by the time that it returns. */
void remove_if_make(assoc_store *on, struct step step, struct history *history,
                    bool was_set[OBJECTS][KEYS]);

/* Has to hear of each release. */
void remove_if_observe(void *value);

#endif
