/* The scenarios of assoc-stress. Each prints one line, or fails the process. */
#ifndef STRESS_SCENARIOS_SCENARIOS_H
#define STRESS_SCENARIOS_SCENARIOS_H

#include "check.h"
#include "dice.h"
#include "host/calls.h"
#include "host/crew.h"

void stress_hot_key(const struct options *options);
void stress_hand_off(const struct options *options);
void stress_counters(const struct options *options);
void stress_resize(const struct options *options);
void stress_object_churn(const struct options *options);
void stress_key_churn(const struct options *options);
void stress_reentry(const struct options *options);
void stress_blocking(const struct options *options);
void stress_thread_churn(const struct options *options);
void stress_fork(const struct options *options);

/* Makes any call on any key of the first WIDTHS objects. */
void jostle(void);

/* Runs a scenario that needs nothing before its threads start or after they end. */
void run_steps(const struct options *options, struct host_setup setup,
               void (*step)(unsigned worker));

#endif
