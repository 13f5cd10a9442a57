/* One workload on one new store, with its threads' state, from filling to the final audit. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "cores.h"
#include "workloads.h"

#include <pthread.h>

struct trial {
    struct contender contender;
    const struct workload *workload;
    unsigned threads, seed;
    cpu_set_t cores;
    struct worker *workers;
    pthread_mutex_t filling;
    pthread_barrier_t filled;
};

/* The seed moves the objects' addresses, and the threads' cores and random choices. */
struct trial *trial_create(struct contender contender, const struct workload *workload,
                           unsigned threads, unsigned seed);

/* From a program's arguments: LIBRARY WORKLOAD THREADS MILLISECONDS SEED. */
struct trial *trial_from_arguments(char **argv);

/* Pins the caller. A thread that a contender starts inherits the pin, so its work is paid for.
 * Threads that outnumber the cores are only spread over them. */
void trial_place(const struct trial *trial, unsigned thread);

/* Each thread calls this first. It returns once all have set their objects. */
struct worker *trial_join(struct trial *trial, unsigned thread);

/* Runs `body` on each of the trial's threads, after trial_join(), and waits for them. */
typedef void trial_body(struct trial *trial, unsigned thread);
void trial_run_threads(struct trial *trial, trial_body *body);

/* Runs until the clock passes `until_ns`, and returns the number of calls made since `from_ns`. */
double trial_run(const struct trial *trial, unsigned thread, uint64_t from_ns, uint64_t until_ns);

/* Exits with a message if a result was wrong or the ledger does not balance. */
void trial_destroy(struct trial *trial);

#endif
