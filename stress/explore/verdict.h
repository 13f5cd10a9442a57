/* The check of a run's history. */
#ifndef EXPLORE_VERDICT_H
#define EXPLORE_VERDICT_H

#include <history/history.h>

/* Says that every run from now on starts with the calls so far. */
void verdict_start(const struct history *history);

/* Fails the run unless the history is linearizable. */
void verdict_check(const struct history *history);

#endif
