/* A scenario: a starting state and what each thread does, in a notation that a failure prints and
 * --scenario reads.
 *
 *     set a0, set a1 copy | retained a0 | dispose a > set a2, get a2
 *
 * Bars part the set-up from the threads. `a0` is key 0 of object a. Policies follow the name, and
 * the default is ASSOC_RETAIN. After `>` comes an operation that runs inside a callback of the one
 * before: its visitor, or its first retain, load or release of a stored value. An operation is
 * left out of a schedule in which it would overlap another as G3 forbids. */
#ifndef EXPLORE_SCENARIO_H
#define EXPLORE_SCENARIO_H

#include <assoc/assoc.h>

enum {
    MAX_THREADS = 3,
    MAX_OPERATIONS = 32, /* of one thread */
    NAMED_OBJECTS = 8,   /* a to h; `crowd` takes the rest */
    OBJECTS = 64,
    NAMED_KEYS = 8, /* 0 to 7; `widen` takes the rest */
    SCENARIO_CHARS = 1024,
};

enum verb {
    DO_SET,
    DO_CLEAR,
    DO_GET,
    DO_RETAINED,
    DO_GET_OR_SET,
    DO_CAS,       /* expects what the set-up left there */
    DO_CAS_CLEAR, /* likewise */
    DO_SHARE,     /* gets the value of a0 and sets it here too */
    DO_TAKE,      /* the last that may leave or find a value under its key */
    DO_REMOVE_ALL,
    DO_DISPOSE,
    DO_VISIT,
    DO_SWEEP,       /* assoc_remove_if, which condemns this key and the higher ones */
    DO_SWEEP_STORE, /* the same of every object, condemning in this one and the later ones */
    DO_MOVE,        /* to the object's twin: a and e, b and f, and so on */
    DO_DIE,         /* the host lets go of the target that it last set here weakly */
    DO_STOPPED,     /* stops the others and visits every object; then again, for object a alone */
    DO_STATS,
    DO_COLLECT,
    DO_BRIEF_HEAP, /* another store lives and dies; with 1 it collects too. Needs DO_MANUAL. */
    DO_EXIT,       /* the thread exits, and a new one goes on */

    /* The rest are for the set-up alone. These two drop what a sweep would, and replace the rest.
     */
    DO_REWRITE,
    DO_REWRITE_STORE,

    /* These repeat a call until the next would allocate, which leaves a
     * table on the brink of a rebuild whatever the library's thresholds are. */
    DO_CROWD, /* adds objects, all on a's side of the trie's first branch */
    DO_THIN,  /* disposes of those */
    DO_WIDEN, /* adds keys */
    DO_WEAR,  /* replaces a value */
    DO_TIP,   /* makes the call that the last of those held back */

    DO_DISPERSE,        /* disposes of the whole crowd */
    DO_WARM,            /* each thread makes a retaining get, so that the race is not its first */
    DO_RACE_RECLAIMER,  /* the library's own thread is scheduled like any other */
    DO_NO_THREAD,       /* the system refuses it */
    DO_LOSE_MEMBARRIER, /* the system refuses that from here on */
    DO_FAIL_ONCE,       /* after this many allocations, one fails */
    DO_FAIL_FROM,       /* and so do all later ones */

    /* These hold from the store's creation, wherever they stand. */
    DO_SEED,          /* hashes with this seed; with 0, the default, every name collides */
    DO_WEAR_LIMIT,    /* this many writes wear out a line's version counter */
    DO_PRIVATE_AFTER, /* a hazard pointer goes private after this many gets; 0 is at once */
    DO_NO_MEMBARRIER,
    DO_TYPED,  /* ASSOC_KEY_AS_CONTEXT */
    DO_MANUAL, /* ASSOC_MANUAL_COLLECT */
    VERBS
};

struct operation {
    enum verb verb;
    unsigned object;
    unsigned key; /* or the verb's number */
    assoc_policy policy;
    bool nests; /* the next operation runs in a callback of this one */
};

struct program {
    struct operation operations[MAX_OPERATIONS];
    unsigned count;
};

struct scenario {
    char text[SCENARIO_CHARS];
    struct program setup, threads[MAX_THREADS];
    unsigned thread_count;
};

const char *scenario_verb(enum verb verb);

/* Reads the text that the format gives. Exits with a message if it is not a scenario. */
__attribute__((format(printf, 2, 3))) void scenario_parse(struct scenario *scenario,
                                                          const char *format, ...);

#endif
