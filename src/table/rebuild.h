/* Builds a table's successor. One mechanism grows a table, shrinks it, sheds its spill bits and
 * worn lines, and gets around a stalled draft, at both levels:
 *
 *   close -> count -> allocate -> freeze -> copy
 *
 * Any number of threads may do this at once, each into a table of its own. One of them wins the
 * step that publishes, which is the caller's.
 *
 * I8: a writer takes its draft and then looks for TABLE_CLOSED; a closer raises TABLE_CLOSED and
 *     then revokes the drafts that it finds. So once a closer has passed a line, no entry enters
 *     it. The count is an upper bound, and empty lines need no freezing.
 * I9: whoever freezes a line of a reachable table already has the memory for its successor. Until
 *     then removals go on in place, which is why they never fail. */
#ifndef ASSOC_REBUILD_H
#define ASSOC_REBUILD_H

#include "table/table.h"

/* Returns how many lines have one of the `kept` bits: from now on, an upper bound. */
size_t assoc_table_close(struct table *table, uintptr_t kept);

/* Returns an empty private table with room for `lines`; assoc_empty_table for none; or NULL. */
struct table *assoc_table_successor(struct heap *heap, struct table *table, size_t lines);

/* Freezes the lines of a closed table that have one of the `kept` bits, and copies them. */
void assoc_table_copy(struct table *table, struct table *successor, uintptr_t seed, uintptr_t kept);

/* If another thread has closed the table, waits a bounded moment and says whether it has gone. */
bool assoc_table_await_successor(struct table *table);

/* Stops the last writers in a record that is no longer reachable. Its lines are then final.
 * Returns the union of their control words. */
uintptr_t assoc_table_freeze(struct table *table);

/* Looks at a few lines, picked by `hash`, and says whether a shrink is worth a count. */
bool assoc_table_looks_sparse(struct table *table, uintptr_t hash);

/* Whether a shrink has been refused memory, and another would probably be. */
bool assoc_table_is_starved(struct heap *heap, struct table *table, uintptr_t hash);

/* Counts the occupied lines, and says whether a table for them would be much smaller. */
bool assoc_table_is_oversized(struct table *table, size_t *lines);

#endif
