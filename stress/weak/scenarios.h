/* The races that the library is run through. */
#ifndef WEAK_SCENARIOS_H
#define WEAK_SCENARIOS_H

#include <stdbool.h>

enum { MAX_SCENARIOS = 96 };

struct scenario {
    const char *name;
    const char *script; /* see script.h; with none, each execution draws its own */
    const char *slow;   /* threads dawdle around the sites whose names hold this */
    bool reclaimer;     /* the store uses the library's thread */
    bool harsh;         /* all names collide, one draft wears a line out, and nobody waits */
    bool calm;          /* no line wears out, and names collide less often */
};

extern const struct scenario scenarios[];
extern const unsigned scenario_count;

/* Returns NULL if there is none. */
const struct scenario *scenario_named(const char *name);

#endif
