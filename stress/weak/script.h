/* What the threads do. A script is a set-up and then each thread's steps, such as
 * "fill a3 | set a0, get b1 | dispose a". A step is a verb, an object and a key. */
#ifndef WEAK_SCRIPT_H
#define WEAK_SCRIPT_H

#include "machine.h"

enum verb {
    END,
    SET,
    SET_SYSTEM,
    SET_WEAK, /* its target outlives the run */
    SET_SAME, /* in a set-up: stores the last set's value again */
    FILL,     /* sets each key below this one */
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
    REMOVE_IF, /* goes through the whole store, and finds this key dead */
    STATS,
    COLLECT,
    BRIEF_HEAP, /* another store lives and dies; with key 1 it collects too */
    EXIT,       /* the thread exits, and a new one goes on */
    VERBS
};

/* Objects are "a" to "g". "h" is "a" in a second store. */
enum { ELSEWHERE = 7, OBJECTS, KEYS = 8, MAX_STEPS = 8 };

struct step {
    enum verb verb;
    unsigned object, key;
};

struct script {
    struct step setup[MAX_STEPS], threads[MACHINE_THREADS][MAX_STEPS];
};

/* A faulty text ends the program. */
struct script script_parse(const char *text);
struct script script_draw(void);

#endif
