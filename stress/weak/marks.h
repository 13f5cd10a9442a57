/* What the comments in src/ say of each access's order. An access must need the order that it has,
 * unless a comment gives a reason and one of these phrases, in either case:
 *
 *   relaxed would do                        it needs no order
 *   acquire, release or acq_rel would do    it need not be seq_cst
 *   no scenario shows                       it needs its order, by argument alone
 *
 * The comment stands before a statement, or beside its line; or before a function, for all of it;
 * or at the declaration of one atomic_word, for each access to that name in the same folder. */
#ifndef WEAK_MARKS_H
#define WEAK_MARKS_H

#include "sites.h"

struct mark {
    enum weakening harmless; /* this one and all milder ones */
    bool by_argument;
};

/* Returns a mark for each site, from the files under `sources`. A mark that has no reason, or
 * covers no access, ends the program. */
const struct mark *marks_read(const char *sources);

#endif
