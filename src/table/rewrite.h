/* Changes the tables in place, outside the protocol: no other thread may be in a call on the store.
 * One may fork, so each store leaves them whole, and a block is unlinked before it is freed. */
#ifndef ASSOC_REWRITE_H
#define ASSOC_REWRITE_H

#include "table/map.h"

/* Returns the entry's new value, or 0 to drop it. */
typedef uintptr_t entry_rewriter(void *argument, uintptr_t name, struct entry entry);

/* They allocate nothing. A table that they leave sparse is shrunk by its next insert, and the
 * second frees those that it leaves empty. */
void assoc_rewrite_object(struct map *map, uintptr_t name, entry_rewriter *rewriter,
                          void *argument);
void assoc_rewrite_map(struct map *map, entry_rewriter *rewriter, void *argument);

/* Empties the line of `from`, if that of `to` has come to hold its entries. */
void assoc_rewrite_finish_move(struct map *map, uintptr_t from, uintptr_t to);

#endif
