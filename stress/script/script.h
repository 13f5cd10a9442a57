/* The language in which both the explorer and Relacy are given a scenario: a starting state, and
 * what each thread does.
 *
 *     set a0, set a1 copy | retained a0 | dispose a > set a2, get a2
 *
 * Bars part the set-up from the threads. `a0` is key 0 of object a. After `>` comes an operation
 * that runs inside a callback of the one before: its visitor, or its first retain, load or release
 * of a stored value. These words may follow an operation:
 *
 *     assign, copy, weak, nonatomic, system    the policy; the default is ASSOC_RETAIN
 *     only         a sweep condemns this one key
 *     stop         a safe sweep ends at the first key that it would condemn
 *     in-parts     a safe sweep is made as three calls, a part each
 *     elsewhere    the call goes to a second store (Relacy alone)
 *
 * Two more are for the explorer's set-up, and leave what a call that was held up would:
 *
 *     sealed       a helper finishes this set, which seals the line and taints an array
 *     stalled      this set leaves its line busy, or this clear leaves a dead record on the line */
#ifndef STRESS_SCRIPT_H
#define STRESS_SCRIPT_H

#include <assoc/assoc.h>

enum {
    MAX_THREADS = 3,
    MAX_OPERATIONS = 40, /* of one thread */
    NAMED_OBJECTS = 8,   /* a to h; `crowd` takes the rest */
    OBJECTS = 64,
    NAMED_KEYS = 8, /* 0 to 7; `widen` takes the rest */
    SCRIPT_CHARS = 1024,
};

/* Each verb's name, word, operand, and the checkers that know it. The order matters: the comments
 * say what holds for each run of them. */
// clang-format off
#define EACH_VERB(V) \
    /* These may leave or find a value under their key. */ \
    V(SET, "set", KEY, BOTH) \
    V(FILL, "fill", COUNT, BOTH) /* `fill a2` is short for `set a0, set a1` */ \
    V(CLEAR, "clear", KEY, BOTH) \
    V(GET, "get", KEY, BOTH) \
    V(RETAINED, "retained", KEY, BOTH) \
    V(GET_OR_SET, "get-or-set", KEY, BOTH) \
    V(CAS, "cas", KEY, EXPLORER) /* expects what the set-up left there */ \
    V(CAS_CLEAR, "cas-clear", KEY, EXPLORER) \
    V(SHARE, "share", KEY, BOTH) /* gets the value of a0 and sets it here too */ \
    V(TAKE, "take", KEY, BOTH) \
    \
    V(GET_BOTH, "get-both", OBJECT, RELACY) /* keys 0 and 1, which are removed in one step */ \
    V(REMOVE_ALL, "remove-all", OBJECT, BOTH) \
    V(DISPOSE, "dispose", OBJECT, BOTH) \
    V(VISIT, "visit", OBJECT, BOTH) \
    V(SWEEP, "sweep", KEY, BOTH) /* assoc_remove_if; condemns this key and the higher ones */ \
    V(SWEEP_STORE, "sweep-store", KEY, BOTH) /* and does so in the later objects too */ \
    V(SAFE_SWEEP, "safe-sweep", KEY, BOTH) /* the same by assoc_sweep */ \
    V(MOVE, "move", OBJECT, EXPLORER) /* to its twin (a and e, b and f...), if G3 allows now */ \
    V(DIE, "die", KEY, EXPLORER) /* the host lets go of the target that it last set here */ \
    V(STOPPED, "stopped", NOTHING, EXPLORER) /* stops the others and visits all; then only a */ \
    V(STATS, "stats", NOTHING, BOTH) \
    V(COLLECT, "collect", NOTHING, BOTH) \
    V(BRIEF_HEAP, "brief-heap", NUMBER, BOTH) /* a second store lives and dies; 1: it collects */ \
    V(FORK, "fork", NOTHING, EXPLORER) /* the run goes on as the child */ \
    V(YIELD, "yield", NOTHING, EXPLORER) /* a switch here counts as no preemption */ \
    V(HOP, "hop", NOTHING, BOTH) /* a fiber moves to the one spare thread, and frees its own */ \
    \
    /* From here on they cannot nest. After these two, a new thread goes on. */ \
    V(EXIT, "exit", NOTHING, BOTH) \
    V(IDLE, "idle", NOTHING, BOTH) /* the thread lives on, and never calls again */ \
    \
    /* The rest are for the set-up. These two drop what a sweep would, and replace the rest. */ \
    V(REWRITE, "rewrite", KEY, EXPLORER) \
    V(REWRITE_STORE, "rewrite-store", KEY, EXPLORER) \
    \
    /* These repeat a call until the next would allocate, which leaves a table on the brink of a \
     * rebuild whatever the library's thresholds are. */ \
    V(CROWD, "crowd", NOTHING, EXPLORER) /* adds objects on a's side of the trie's first branch */ \
    V(THIN, "thin", NOTHING, EXPLORER) /* disposes of those */ \
    V(WIDEN, "widen", OBJECT, EXPLORER) /* adds keys */ \
    V(WEAR, "wear", KEY, EXPLORER) /* replaces a value */ \
    \
    V(TIP, "tip", NOTHING, EXPLORER) /* makes the call that the last of those held back */ \
    V(DISPERSE, "disperse", NOTHING, EXPLORER) /* disposes of the whole crowd */ \
    V(WARM, "warm", KEY, EXPLORER) /* each thread makes its first retaining get */ \
    V(NO_THREAD, "no-thread", NOTHING, EXPLORER) /* the system refuses the library's thread */ \
    V(LOSE_MEMBARRIER, "lose-membarrier", NOTHING, EXPLORER) /* or that, from here on */ \
    V(FAIL_ONCE, "fail-once", NUMBER, EXPLORER) /* after this many allocations, one fails */ \
    V(FAIL_FROM, "fail-from", NUMBER, EXPLORER) /* and so do all later ones */ \
    \
    /* Settings, which hold from the store's creation wherever they stand. Relacy draws at random \
     * the numbers that are not given, and its stores are manual unless the reclaimer races. */ \
    V(SEED, "seed", NUMBER, BOTH) /* of the hash; with 0, the default, every name collides */ \
    V(WEAR_LIMIT, "wear-limit", NUMBER, BOTH) /* a line is worn out at this version */ \
    V(PATIENCE, "patience", NUMBER, BOTH) /* pauses, for which a writer waits for another */ \
    V(PRIVATE_AFTER, "private-after", NUMBER, BOTH) /* gets, until a hazard pointer is private */ \
    V(NO_MEMBARRIER, "no-membarrier", NOTHING, BOTH) \
    V(RACE_RECLAIMER, "race-reclaimer", NOTHING, BOTH) /* it is scheduled like any thread */ \
    V(TYPED, "typed", NOTHING, BOTH) /* ASSOC_KEY_AS_CONTEXT */ \
    V(MANUAL, "manual", NOTHING, BOTH) /* ASSOC_MANUAL_COLLECT */
// clang-format on

#define VERB_NAME(name, ...) DO_##name,
enum verb { EACH_VERB(VERB_NAME) VERBS };

enum checker { EXPLORER = 1, RELACY = 2, BOTH = EXPLORER | RELACY };
enum manner { ONLY = 1, STOP = 2, IN_PARTS = 4, ELSEWHERE = 8, SEALED = 16, STALLED = 32 };

struct operation {
    enum verb verb;
    unsigned object;
    unsigned key; /* or the verb's number */
    assoc_policy policy;
    unsigned manner;
    bool nests; /* the next operation runs in a callback of this one */
};

struct program {
    struct operation operations[MAX_OPERATIONS];
    unsigned count;
};

/* Goes through a program's operations, but not the nested ones. */
// NOLINTBEGIN(bugprone-macro-parentheses): `at` is a name to declare
// NOLINTBEGIN(bugprone-macro-parentheses): `at` is a name to declare
#define FOR_EACH_OPERATION(at, program)                                                            \
    for (const struct operation *at = (program)->operations;                                       \
         (at) < (program)->operations + (program)->count; (at) = operation_after(at))
// NOLINTEND(bugprone-macro-parentheses)
// NOLINTEND(bugprone-macro-parentheses)

static inline const struct operation *operation_after(const struct operation *operation)
{
    while (operation->nests)
        operation++;
    return operation + 1;
}

struct script {
    char text[SCRIPT_CHARS];
    struct program setup, threads[MAX_THREADS];
    unsigned thread_count;
    bool uses[VERBS];
    unsigned settings[VERBS];
};

static inline unsigned script_setting(const struct script *script, enum verb verb,
                                      unsigned otherwise)
{
    return script->uses[verb] ? script->settings[verb] : otherwise;
}

const char *script_verb(enum verb verb);

/* Reads the text that the format gives. Exits with a message if the checker cannot run it. */
__attribute__((format(printf, 3, 4))) void script_parse(struct script *script, enum checker checker,
                                                        const char *format, ...);

#endif
