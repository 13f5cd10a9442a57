/* Pins threads, since the cores of a machine can differ in speed. */
#ifndef BENCH_CORES_H
#define BENCH_CORES_H

#include "program.h"

#include <sched.h>

static inline cpu_set_t allowed_cores(void)
{
    cpu_set_t cores;
    REQUIRE(sched_getaffinity(0, sizeof cores, &cores) == 0);
    return cores;
}

static inline void run_on(const cpu_set_t *cores)
{
    REQUIRE(sched_setaffinity(0, sizeof *cores, cores) == 0);
}

/* `index` counts round and round `cores`. */
static inline void pin_to_core(const cpu_set_t *cores, unsigned index)
{
    cpu_set_t own;
    CPU_ZERO(&own);
    unsigned to_skip = index % (unsigned)CPU_COUNT(cores);
    for (int core = 0; CPU_COUNT(&own) == 0; core++)
        if (CPU_ISSET(core, cores) && to_skip-- == 0)
            CPU_SET(core, &own);
    run_on(&own);
}

#endif
