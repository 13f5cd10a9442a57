/* Which scenarios meet which strategies. */
#ifndef EXPLORE_SUITES_H
#define EXPLORE_SUITES_H

#include <stdint.h>

struct effort {
    uint64_t preemptions, scenarios; /* the bound, and how many to generate */
    uint64_t part, parts;            /* which share of an exhaustive suite to run, from 1 */
    const char *only;                /* what a scenario's text must hold */
};

struct suite {
    const char *name, *summary;
    void (*run)(const struct effort *effort);
};

/* Ends with a NULL name. */
extern const struct suite suites[];

#endif
