/* Checks the check: weakens the library's memory orders one at a time, and looks for an execution
 * that then fails. */
#ifndef WEAK_SWEEP_H
#define WEAK_SWEEP_H

#include "witnesses.h"

struct sweep {
    /* Each site's order as written, by scenario: RELAXED where the scenario does not reach it. */
    enum order orders[MAX_SCENARIOS][MAX_SITES];
    uint64_t budget; /* executions, for one weakening */
    struct witnesses hints, found;
    unsigned searches; /* weakenings for which no hint held */
};

/* Prints a line for each weakening that no mark excuses, and says whether every one was noticed. */
bool sweep_confirm(struct sweep *sweep);

/* Prints what the scenarios need of one site, whatever its mark says. */
void sweep_suggest(struct sweep *sweep, unsigned site);

#endif
