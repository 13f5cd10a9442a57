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
};

/* It may report `objects` objects from `first` on, and of each the first `keys` keys. */
struct visit {
    size_t first, objects;
    unsigned keys;
    unsigned (*keys_of)(size_t object); /* if some objects have fewer */
    bool stopped;
    struct sighting *seen; /* `keys` for each object */
    size_t entries;        /* that it reported */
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
    void (*other)(void);     /* what CALL_OTHER does */
    struct history *history; /* where to note the call, if anywhere */
    unsigned thread;         /* for that note */

    assoc_status status;
    void *result;
    assoc_policy result_policy;
    uint64_t number; /* the result's, unless it is only borrowed */
    void *held;      /* the result, if the caller now has a reference to release */
    void *copy, *autoreleased;
    bool first_association;
    struct history_call *noted; /* NULL for a visit, which is noted as a read of each key */
};

/* A scheduler of fibers carries `call` across a switch. */
extern _Thread_local struct here {
    struct call *call; /* the innermost; NULL in a call that did not go through call_make() */
    bool fails_copies;
    const void *forbidden;
} here;

/* Every callback but the allocator's. */
assoc_config runtime_config(void);
/* What every callback does first, an allocator's too. */
void callback_begins(void *context, enum event event, void *subject);

/* Makes the call, and fills in its second half. */
void call_make(struct call *call);

#endif
