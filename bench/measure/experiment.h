/* What the programs that run one-off experiments share: a store, threads, clocks and gauges.
 * Each takes LIBRARY EXPERIMENT SIZE, and prints its figures as one JSON object. */
#ifndef BENCH_EXPERIMENT_H
#define BENCH_EXPERIMENT_H

#include "workloads.h"

#include <pthread.h>

struct experiment {
    const char *name;
    void (*run)(unsigned size);
};

/* Each program defines these, ending with a NULL name. */
extern const struct experiment experiments[];

extern struct contender contender;
extern assoc_store *store;
extern struct value *values; /* MOST_THREADS of them */

/* Makes `store` a new one, and the zero of memory_usage(). */
void open_store(assoc_config config);

void *plain_allocate(void *context, size_t size, size_t alignment);
void plain_deallocate(void *context, void *block, size_t size, size_t alignment);

static inline void set(uint64_t object, uint64_t key, struct value *value)
{
    REQUIRE(contender.set(store, object_at(FIRST_OBJECT, object), key_at(key), value,
                          ASSOC_RETAIN_NONATOMIC) == ASSOC_OK);
}

static inline void dispose(uint64_t object)
{
    contender.dispose(store, object_at(FIRST_OBJECT, object));
}

void fill(unsigned objects, unsigned keys);

void report(const char *figure, double value);

/* Bytes that malloc has handed out, and resident anonymous bytes. */
struct usage {
    double in_use, resident;
};
struct usage memory_usage(void);

/* Gives a contender's own thread the time to free what it has retired. */
void settle(void);

/* How far resident memory has been above its level at reset_peak(). The kernel keeps the mark, so
 * none is missed while the cores are busy. */
void reset_peak(void);
double peak_rise(void);

/* Threads, numbered from 0, that start their work together. */
struct crowd *crowd_start(unsigned count, void (*work)(unsigned thread));
void crowd_join(struct crowd *crowd);

/* Runs the passes in turn, `rounds` times, on one core, and gives each one's median time
 * in `ns`. */
typedef void timed_pass(void);
void time_passes(unsigned count, timed_pass *const passes[], unsigned rounds, double ns[]);

#endif
