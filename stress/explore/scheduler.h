/* Runs one thread at a time, and asks a strategy which, before each step.
 *
 * A step is an atomic access, a callback, an allocation, or the end of a read-side section. The
 * library's own thread is eager unless the scenario says otherwise: whenever it can run, it does,
 * so that memory is freed at the first moment that is legal. */
#ifndef EXPLORE_SCHEDULER_H
#define EXPLORE_SCHEDULER_H

#include <script/script.h>

#include <fake/system.h>
#include <stdio.h>

enum {
    HOST = MAX_THREADS, /* sets up and audits, alone */
    RECLAIMER,
    ACTORS,
    NOBODY = ACTORS,

    MAX_CHOICES = 1 << 15,
    STEP_BOUND = 4000, /* of its own, in which a thread must finish any call */
};

enum step { STEP_OTHER, STEP_WRITE, STEP_CAS };

struct choice {
    size_t index;      /* of choices in this run */
    unsigned runnable; /* a bit for each thread, never 0 */
    unsigned current;  /* to choose another preempts it; NOBODY if it cannot go on */
    enum step step;    /* what `current` is about to do */
};

/* Returns one of the runnable threads. */
typedef unsigned chooser(const struct choice *choice);

void scheduler_init(void);

/* Runs `body` on threads 0 to `count` - 1 until all have finished. Only the host calls it. */
void scheduler_race(unsigned count, void (*body)(void), chooser *choose);

/* Returns when the running thread may take its next step. */
void scheduler_step(enum step step);

/* A step that no other thread could notice. */
void scheduler_count_step(void);

/* A step that starts a call, and the count towards STEP_BOUND. It stands for the call's first step
 * too: nothing would be learnt from a preemption between the two. */
void scheduler_begin_call(void);

/* The step of a spin. A call that was refused memory may wait for one that got some (C6), so it
 * hands over to that one now and then. Any other wait counts against STEP_BOUND. */
void scheduler_pause(void);
/* A step at which a switch counts as no preemption. */
void scheduler_yield(void);
void scheduler_note_allocation(bool succeeded);

/* Keeps the scenario's other threads where they are, or lets them go again. */
void scheduler_stop_others(bool stop);

void scheduler_race_reclaimer(void);

/* The most steps that one call of a race has taken. */
unsigned scheduler_longest_call(void);

/* Prints the choices so far, as --schedule reads them. */
void scheduler_print_schedule(FILE *out);

#endif
