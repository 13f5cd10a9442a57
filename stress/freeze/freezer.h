/* Workers that can be frozen in mid-call. They act only on the main thread's orders. */
#ifndef STRESS_FREEZE_FREEZER_H
#define STRESS_FREEZE_FREEZER_H

#include "host/calls.h"
#include "host/crew.h"

#define AT_ANY_INSTRUCTION EVENTS

/* A run of workers, from `first` up to `end`. */
struct team {
    unsigned first, end;
};

struct freezer_counts {
    unsigned long freezes;
    unsigned long in_call;    /* inside the library, or a callback of it */
    unsigned long in_rebuild; /* and that call had allocated a table */
    unsigned long rebuilds;   /* tables allocated under freezer_work() */
};

/* Opens the host's store, with a heap that cannot block, and starts workers that repeat `call`, on
 * hot keys and on what the frozen were using, between steps in the field. */
void freezer_open(const struct options *options, struct host_setup setup,
                  void (*call)(void *object, const void *key));

/* Has the team work until each is frozen, inside the callback `where` or AT_ANY_INSTRUCTION.
 * `chore`, unless NULL, is done between steps. */
void freezer_freeze(struct team team, enum event where, void (*chore)(void));

/* Has each of the team finish so many steps. Fails the process if one is stuck. */
void freezer_work(struct team team, unsigned steps);

/* Lets the team finish the calls in which it was frozen. */
void freezer_thaw(struct team team);

struct freezer_counts freezer_counts(void);

/* Ends the workers. The store stays open. */
void freezer_close(void);

/* progress.c: the test of lock-freedom (C2), which libassoc must pass and the spinlock baseline
 * must fail. It freezes some of the workers, requires that the rest finish their steps, and thaws.
 */
void progress_round(unsigned threads, enum event where);

/* stopped.c: with every worker frozen, requires that assoc_visit_stopped reports what the gets find
 * (X6). */
void check_stopped_visits(void);

#endif
