/* One scenario under one schedule, with every check. */
#ifndef EXPLORE_RUN_H
#define EXPLORE_RUN_H

#include "scheduler.h"

/* Builds the starting state of `scenario`, which must outlast its runs. */
void run_prepare(const struct script *scenario);

/* Races the threads from that state, audits the store and destroys it. Returns only if all is
 * well. */
void run_schedule(chooser *choose);

/* The one that was prepared last, and a drawing of the store that its set-up left. */
const struct script *run_scenario(void);
const char *run_start(void);

struct run_totals {
    unsigned long scenarios, schedules;
    unsigned long with_allocation, with_failed_allocation, with_membarrier; /* of those schedules */
};
struct run_totals run_totals(void);

#endif
