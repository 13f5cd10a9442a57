/* What the public calls share: the store, and the translation of policies. */
#ifndef ASSOC_STORE_H
#define ASSOC_STORE_H

#include "table/map.h"

struct assoc_store {
    struct map map;
    assoc_config host;
};

enum { POLICY_ATOMIC = ASSOC_RETAIN ^ ASSOC_RETAIN_NONATOMIC };

_Static_assert((int)ASSOC_RETAIN_NONATOMIC == CELL_OWNED &&
                   (int)ASSOC_COPY_NONATOMIC == (CELL_OWNED | CELL_COPIED),
               "a cell keeps a policy's two low bits as they are");

INLINE assoc_policy policy_of(unsigned cell)
{
    return (cell & (CELL_OWNED | CELL_COPIED)) | (cell & CELL_ATOMIC ? POLICY_ATOMIC : 0) |
           (cell & CELL_SYSTEM ? ASSOC_SYSTEM : 0);
}

/* The live cell for a policy, or 0 if there is no such policy. */
INLINE unsigned cell_for(assoc_policy policy)
{
    unsigned cell = CELL_LIVE | (policy & ASSOC_SYSTEM ? CELL_SYSTEM : 0);
    switch (policy & ~(assoc_policy)ASSOC_SYSTEM) {
    case ASSOC_RETAIN_NONATOMIC:
        return cell | CELL_OWNED;
    case ASSOC_RETAIN:
        return cell | CELL_OWNED | CELL_ATOMIC;
    case ASSOC_COPY_NONATOMIC:
        return cell | CELL_OWNED | CELL_COPIED;
    case ASSOC_COPY:
        return cell | CELL_OWNED | CELL_COPIED | CELL_ATOMIC;
    case ASSOC_ASSIGN:
        return cell;
    default:
        return 0;
    }
}

#endif
