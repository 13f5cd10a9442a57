/* Changes values in place, outside the protocol: no other thread may be in a call on the store. */
#ifndef ASSOC_REWRITE_H
#define ASSOC_REWRITE_H

#include "table/map.h"

/* Returns the entry's new value, or 0 to drop it. */
typedef uintptr_t entry_rewriter(void *argument, uintptr_t name, struct entry entry);

void assoc_rewrite_object(struct map *map, uintptr_t name, entry_rewriter *rewriter,
                          void *argument);
void assoc_rewrite_map(struct map *map, entry_rewriter *rewriter, void *argument);

#endif
