/* Google Benchmark for C: it starts the threads together and prints the result as JSON. */
#ifndef BENCH_SHIM_H
#define BENCH_SHIM_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct shim_benchmark {
    const char *name;
    unsigned threads, turns;
    uint64_t duration_ns;
    void *context;
    /* Untimed, on each thread, before each turn. */
    void (*prepare)(void *context, unsigned thread);
    /* Works until CLOCK_MONOTONIC reaches the deadline, and returns the number of calls made. */
    double (*run)(void *context, unsigned thread, uint64_t deadline_ns);
};

/* Reports the counter `calls_per_second` for each turn: all threads' calls, over the wall-clock
 * time from the end of a warm-up, a quarter as long again, to the last one's finish. */
void shim_measure(const struct shim_benchmark *benchmark);

#ifdef __cplusplus
}
#endif

#endif
