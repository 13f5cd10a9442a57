/* Times each step of a workload, and prints percentiles in nanoseconds, a clock read included. */
#include "trial.h"

#include <stdio.h>

/* Each doubling of the time is split into 32 buckets, so a percentile is right to about 3%. */
enum { PRECISION_BITS = 5, BUCKETS = 64 << PRECISION_BITS };

static uint64_t duration_ns;
static atomic_uint_fast64_t histogram[BUCKETS];

static unsigned bucket_of(uint64_t ns)
{
    unsigned shift = 63 - PRECISION_BITS - __builtin_clzll(ns | 1U << PRECISION_BITS);
    return (shift << PRECISION_BITS) + (unsigned)(ns >> shift);
}

static uint64_t least_in(unsigned bucket)
{
    unsigned shift = bucket >> PRECISION_BITS ? (bucket >> PRECISION_BITS) - 1 : 0;
    return (uint64_t)(bucket - (shift << PRECISION_BITS)) << shift;
}

static void time_steps(struct trial *trial, unsigned thread)
{
    struct worker *worker = &trial->workers[thread];
    uint64_t counts[BUCKETS] = {0};
    trial_run(trial, thread, 0, now_ns() + duration_ns / 4);
    for (uint64_t before = now_ns(), deadline = before + duration_ns; before < deadline;) {
        trial->workload->run(worker, 1);
        uint64_t after = now_ns();
        counts[bucket_of(after - before)]++;
        before = after;
    }
    for (unsigned i = 0; i < BUCKETS; i++)
        histogram[i] += counts[i];
}

static double percentile(double percent)
{
    uint64_t total = 0, so_far = 0;
    for (unsigned i = 0; i < BUCKETS; i++)
        total += histogram[i];
    unsigned bucket = 0;
    while ((double)(so_far += histogram[bucket]) < (double)total * (percent / 100))
        bucket++;
    return (double)least_in(bucket);
}

int main(int argc, char **argv)
{
    if (argc != 6)
        errx(EXIT_USAGE, "arguments: LIBRARY WORKLOAD THREADS MILLISECONDS SEED");
    duration_ns = parse_duration_ns(argv[4]);
    struct trial *trial = trial_from_arguments(argv);
    trial_run_threads(trial, time_steps);
    trial_destroy(trial);

    static const double percents[] = {50, 90, 99, 99.9, 99.99, 99.999};
    putchar('{');
    for (size_t i = 0; i < sizeof percents / sizeof *percents; i++)
        printf("\"%g%%\": %.0f, ", percents[i], percentile(percents[i]));
    printf("\"max\": %.0f}\n", percentile(100));
    return EXIT_SUCCESS;
}
