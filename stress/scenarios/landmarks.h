/* Entries that stay put while the tables around them change, so that a miss is a fault. */
#ifndef STRESS_SCENARIOS_LANDMARKS_H
#define STRESS_SCENARIOS_LANDMARKS_H

enum { LANDMARK_OBJECTS = 64 };

/* They are ASSOC_SYSTEM entries, on objects of every width. */
void landmarks_place(void);

/* Reads one object's landmarks back, by one of the gets or by a visit. */
void landmarks_check(unsigned landmark);

/* Sweeps the whole store, which must show every landmark, and drops some of the keys beside them.
 */
void landmarks_sweep(void);

/* Takes one step in the worker's tide, which piles up objects of its own, and keys on the
 * landmarks' objects, and then removes them. */
void tide_step(unsigned worker);

/* Sizes the tides so that together they hold about the same however many there are. */
void tides_reset(unsigned workers);

#endif
