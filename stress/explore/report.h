/* What is printed of a run. */
#ifndef EXPLORE_REPORT_H
#define EXPLORE_REPORT_H

/* Prints the scenario, the trace and the calls. */
void report_print(void);

/* From now on a failed check, a crash or a loop with no steps in it prints those, the reason and
 * the flags that replay the run, and exits with 1. */
void report_failures(void);

#endif
