/* Builds a table's successor. One mechanism grows a table, splits it, shrinks it, sheds its spill
 * bits and worn lines, and gets around a sealed line, for objects and for records alike:
 *
 *   close -> count -> allocate -> freeze -> copy
 *
 * Any number of threads may do this at once, each into a table of its own. One of them wins the
 * step that publishes, which is the caller's. A copy shares the arrays and records of the original.
 *
 * I8: an insert claims its line and then looks for TABLE_CLOSED. A closer raises TABLE_CLOSED, and
 *     then seals each line that is claimed, or is bound but has nothing to keep. So once a closer
 *     has passed, only the lines that it counted can come to have anything, under the same names.
 * I9: whoever freezes a line of a reachable table already has the memory for its successor. Until
 *     then removals go on in place, which is why they never fail. */
#ifndef ASSOC_REBUILD_H
#define ASSOC_REBUILD_H

#include "table/trie.h"

/* Says whether to rebuild the table now. Threads take turns: each gives those before it a bounded
 * time, so that a slow builder costs one more copy and not one a thread. One that does not publish
 * ends its turn, so that nobody waits for it. */
bool assoc_table_take_turn(struct table *table);
void assoc_table_end_turn(struct table *table);

/* Closes the table, and returns how many lines have one of the `kept` bits: from now on, an upper
 * bound. With none kept, it seals every line that could take a write. */
size_t assoc_table_close(struct table *table, uintptr_t kept);

/* Returns an empty private table with room for `lines`; assoc_empty_table for none; or NULL. */
struct table *assoc_table_for(struct heap *heap, enum line_size size, size_t lines);

/* The same, to follow `table`, which has `above` branches above it. */
struct table *assoc_table_successor(struct heap *heap, struct table *table, size_t lines,
                                    size_t above);

/* The same for a closed table, or a branch over several if it has grown too large. `lines` includes
 * one that the name with this hash may add. */
void *assoc_table_successors(struct heap *heap, struct table *table, size_t lines, size_t above,
                             uintptr_t seed, uintptr_t hash);

/* Freezes the lines of a closed table that have one of the `kept` bits, and copies them. */
void assoc_table_copy(struct table *table, void *successor, size_t above, uintptr_t seed,
                      uintptr_t kept);

/* Stops the last writers in a record's table that is no longer reachable. Its lines are then final.
 * Returns the union of their control words. */
uintptr_t assoc_table_freeze(struct table *table);

/* Looks at a few lines, picked by `name`, and says whether a shrink is worth a count. */
bool assoc_table_looks_sparse(struct table *table, uintptr_t name);

/* Counts the occupied lines, and says whether a table for them would be much smaller. */
bool assoc_table_is_oversized(struct table *table, size_t *lines);

#endif
