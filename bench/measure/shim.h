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
    /* Works until CLOCK_MONOTONIC passes `until_ns`, and returns the calls made since `from_ns`. */
    double (*run)(void *context, unsigned thread, uint64_t from_ns, uint64_t until_ns);
};

/* Reports the counter `calls_per_second` for each turn: all threads' calls within one common
 * stretch of wall-clock time, which follows a warm-up of a quarter of its length. */
void shim_measure(const struct shim_benchmark *benchmark);

#ifdef __cplusplus
}
#endif

#endif
