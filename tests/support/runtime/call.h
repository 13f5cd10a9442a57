/* The runtime that embeds the store in every check: its callbacks, and its calls on the store.
 * Both make the checks that hold whatever else is running. */
#ifndef SUPPORT_RUNTIME_CALL_H
#define SUPPORT_RUNTIME_CALL_H

#include "history/history.h"
#include "ledger.h"
#include "names.h"

/* What a visit said of one key; all zero if nothing. */
struct sighting {
    void *value;
    uintptr_t name;
    uint64_t number;
    assoc_policy policy;
    size_t part; /* of a safe sweep */
};

enum verdict { VERDICT_KEEP, VERDICT_DROP, VERDICT_REPLACE, VERDICT_STOP };
/* A judge that rolls the dice. */
enum verdict any_verdict(size_t object, size_t key);

/* A visit, a sweep or a rewrite. It may report `objects` objects from `first` on, and of each the
 * first `keys` keys. */
struct visit {
    size_t first, objects;
    unsigned keys;
    unsigned (*keys_of)(size_t object); /* if some objects have fewer */
    bool stopped;
    struct sighting *seen; /* `keys` for each object; NULL to allow anything, and keep nothing */
    size_t entries;        /* that it reported */
    /* For a sweep or a rewrite; only that replaces, and only an owned value, by a new one. */
    enum verdict (*judge)(size_t object, size_t key);
    size_t parts; /* if not 0, the sweep is assoc_sweep, called for each of this many in turn */
    size_t part;
    bool cut_short; /* by VERDICT_STOP */
};

struct call {
    enum call_kind kind;
    assoc_store *store; /* NULL: the one under test */
    void *object;
    const void *key;
    void *value; /* the caller keeps its reference */
    const void *expected;
    assoc_policy policy;
    struct visit *visit;
    void *to;                /* of a move */
    void (*other)(void);     /* what CALL_OTHER does */
    struct history *history; /* where to note the call, if anywhere */
    unsigned thread;         /* for that note */

    assoc_status status;
    void *result;
    assoc_policy result_policy;
    uint64_t number; /* the result's, unless it is only borrowed */
    void *held;      /* the result, if the caller now has a reference to release */
    void *copy, *autoreleased, *loaded;
    bool first_association;
    /* Where its releases are noted. A visit has no such place, being a read of each key. */
    struct history_call *noted;
    struct history_call *clears; /* a sweep's latest */
};

/* A scheduler of fibers carries `call` across a switch. */
extern _Thread_local struct here {
    struct call *call;   /* the innermost; NULL in a call that did not go through call_make() */
    bool fails_copies;   /* and weak_init */
    const void *context; /* of the latest callback */
    const void *forbidden;
} here;

/* Every callback but the allocator's. */
assoc_config runtime_config(void);
/* What every callback does first, an allocator's too. */
void callback_begins(void *context, enum event event, void *subject);

/* Makes the call, and fills in its second half. */
void call_make(struct call *call);
/* Whether the call may clear dead weak entries: a sweep, or a weak set after its swap (Y4). */
bool call_sweeps(const struct call *call);
/* For weak_load: a sweep has found that the value of this name and weak_place is dead. */
void call_condemn_dead(struct call *call, uintptr_t name, size_t place);

#endif
