/* What the threads do. */
#ifndef WEAK_SCENARIOS_H
#define WEAK_SCENARIOS_H

#include "machine.h"

enum verb {
    END,
    SET,
    SET_SYSTEM,
    SET_SAME, /* in a set-up: stores the last set's value again */
    CLEAR,
    GET,
    RETAINED,
    CROWD,    /* as many threads as there are lanes each make a retaining get, and live on */
    GET_BOTH, /* keys 0 and 1, which are removed in one step, with no clock between the gets */
    GET_OR_SET,
    TAKE,
    REMOVE_ALL,
    DISPOSE,
    VISIT,
    COLLECT,
    BRIEF_HEAP, /* another store lives and dies; with key 1 it collects too */
    EXIT,       /* the thread exits, and a new one goes on */
};

enum object { A, B, C, D, A_ELSEWHERE /* A, in a second store */, OBJECTS };
enum { KEYS = 6, MAX_STEPS = 6, MAX_SCENARIOS = 48 };

struct step {
    enum verb verb;
    enum object object;
    unsigned key;
};

struct scenario {
    const char *name;
    struct step setup[MAX_STEPS], threads[MACHINE_THREADS][MAX_STEPS];
    const char *slow; /* threads dawdle around the sites whose names hold this */
    bool reclaimer;   /* the store uses the library's thread */
    bool harsh;       /* all names collide, one draft wears a line out, and nobody waits */
    bool drawn;       /* each execution draws its own steps */
};

extern const struct scenario scenarios[];
extern const unsigned scenario_count;

/* Returns NULL if there is none. */
const struct scenario *scenario_named(const char *name);

struct scenario scenario_draw(void);

#endif
