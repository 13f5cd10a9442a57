/* The races that the library is run through. */
#ifndef WEAK_SCENARIOS_H
#define WEAK_SCENARIOS_H

enum { MAX_SCENARIOS = 128 };

struct scenario {
    const char *name;
    const char *script; /* see script.h; with none, each execution draws its own */
    const char *slow;   /* threads dawdle around the sites whose names hold this */
};

extern const struct scenario *scenarios;
extern unsigned scenario_count;

/* Returns NULL if there is none. */
const struct scenario *scenario_named(const char *name);

/* Narrows the list to the one of that name, or to that script. Exits if it is neither. */
void scenarios_choose(const char *text);

#endif
