/* How the real-thread programs run. */
#ifndef STRESS_HOST_CREW_H
#define STRESS_HOST_CREW_H

#include "host.h"

#include <pthread.h>
#include <stdio.h>

/* options.c: the command line. */

enum { MAX_THREADS = 256 };

struct options {
    unsigned threads;
    double seconds; /* for one scenario */
    uint64_t seed;
    unsigned variant;
};

struct scenario {
    const char *name;
    const char *summary;
    void (*run)(const struct options *options);
    unsigned variant; /* tells apart the scenarios that share a `run` */
};

/* Parses the command line and runs the scenarios that it names. Returns the exit status.
 * `scenarios` ends with a NULL name. */
int program_main(const char *purpose, unsigned default_threads, unsigned max_threads,
                 const struct scenario *scenarios, int argc, char **argv);

/* crew.c: the threads of a run, which it does not synchronise between their start and end. */

pthread_t thread_start(void *(*routine)(void *), void *argument);

/* Starts options->threads threads, each with its own dice and timer, that run `life`. */
void crew_start(const struct options *options, void (*life)(unsigned worker));
void crew_join(void);

/* Makes the calling worker yield at random instructions from now on, since few cores seldom switch
 * threads inside a short window. */
void crew_take_short_turns(void);

/* Has each thread repeat `step`, in short turns, until the time is up and at least once. */
void crew_repeat(const struct options *options, void (*step)(unsigned worker));

/* interrupt.c: timers that interrupt their own thread, at whatever instruction it has reached. */

/* Give the calling thread a timer, and take it away. */
void interrupt_attach(void);
void interrupt_detach(void);

/* Arms the calling thread's timer to run `handler` once, from a signal, within a second. */
void interrupt_after(long nanoseconds, void (*handler)(void));

/* Holds the calling thread's interrupt back, or lets it through again. */
void interrupt_defer(bool deferred);

/* Sleeps for the whole time, interrupted or not. */
void pause_for(double seconds);

/* Monotonic time, in seconds. */
double now(void);

#endif
