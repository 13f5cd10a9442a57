/* The scenarios of assoc-stress. Each prints one line, or fails the process. */
#ifndef STRESS_SCENARIOS_SCENARIOS_H
#define STRESS_SCENARIOS_SCENARIOS_H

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

/* landmarks.c: entries that stay put while the tables around them change, so that a miss is a
 * fault. */

enum { LANDMARK_OBJECTS = 64 };

/* They are ASSOC_SYSTEM entries, on objects of every width. Also sizes the tides so that together
 * they hold about the same however many there are. */
void landmarks_place(unsigned workers);

/* Reads one object's landmarks back, by one of the gets or by a visit. */
void landmarks_check(unsigned landmark);

/* Sweeps the whole store, which must show every landmark, and drops some of the keys beside them.
 */
void landmarks_sweep(void);

/* Takes one step in the worker's tide, which piles up objects of its own, and keys on the
 * landmarks' objects, and then removes them. */
void tide_step(unsigned worker);

#endif
