/* The calls that were made on one store, and the check that they are linearizable.
 *
 * The store starts empty. Objects and keys are small numbers; a value is any word but 0, and the
 * check is sharpest when no two sets store the same one. call_make() keeps a history. */
#ifndef SUPPORT_HISTORY_H
#define SUPPORT_HISTORY_H

#include <assoc/assoc.h>
#include <stdatomic.h>
#include <stdio.h>

enum {
    HISTORY_KEYS = 24,     /* on one object */
    HISTORY_RELEASES = 40, /* kept for one call; the releases of a call with more go unchecked */
};

enum call_kind {
    CALL_SET, /* a clear if `value` is 0 */
    CALL_GET,
    CALL_GET_RETAINED,
    CALL_GET_OR_SET,
    CALL_COMPARE_AND_SET,
    CALL_TAKE,
    CALL_REMOVE_ALL,
    CALL_DISPOSE,
    CALL_VISIT, /* what a visit said of one key, 0 if nothing: a history has one for every key */
    /* In a history, the clear of one key if it still stands for `expected`. Under ASSOC_WEAK that
     * is a dead target. */
    CALL_REMOVE_IF,
    CALL_REWRITE, /* in a history, of one key: from `result` to `value` */
    CALL_MOVE,    /* in one history, an object may move to and from only one other, its twin */
    CALL_DEATH,   /* no call: `expected` has died, once set weakly here or on the twin */
    CALL_VANISH, /* no call: after this, `thread`'s unfinished calls on the object take no effect */
    CALL_OTHER,  /* which no history has */
};

struct history_call {
    enum call_kind kind;
    unsigned thread; /* below 32, if it vanishes */
    unsigned object, to;
    unsigned key;    /* below HISTORY_KEYS */
    uintptr_t value; /* to be stored: under a copy policy, the copy */
    uintptr_t expected;
    assoc_policy policy;
    /* Optional: values that are equal modulo this had one address at different times. A borrowed
     * get and a compare-and-set see only the address, so they cannot tell such values apart. */
    uintptr_t modulus;

    uint64_t invoked;
    uint64_t returned;     /* UINT64_MAX until then */
    uint64_t last_release; /* optional: a dispose must find the object empty after this time */
    /* Optional, for a sweep's clear: the object that it empties is as new only by this time. */
    uint64_t sweep_returned;
    struct history_call *earlier; /* clear of the same sweep, while that runs */

    uintptr_t result;           /* gets, take, visit, and get-or-set's winner */
    assoc_policy result_policy; /* take and visit */
    assoc_status status;
    bool
        borrowed; /* optional: a get did not call the store's `autorelease`, or a sweep was shown */
    bool skips_weak;        /* a stopped visit or a rewrite */
    bool unfinished;        /* a fork cut it short, so it has no results */
    bool first_association; /* the callback ran in this call */
    size_t release_count;
    uintptr_t released[HISTORY_RELEASES];
};

struct history {
    struct history_call *calls;
    size_t count, capacity;
    _Atomic uint64_t *clock; /* which the histories of several threads may share */
    bool only_lends;         /* the store has no `autorelease` */
};

/* Sequentially consistent, so that a call that returned at an earlier tick really came first. */
static inline uint64_t history_tick(const struct history *history)
{
    return atomic_fetch_add(history->clock, 1) + 1;
}

/* Appends a call that is blank but for these. */
struct history_call *history_add(struct history *history, enum call_kind kind, size_t object,
                                 size_t key, uint64_t invoked);

/* Goes on as the child of a fork by `forker`. What others had begun has taken effect by now, or
 * never will (M4). */
void history_note_fork(struct history *history, unsigned forker);

/* Notes a `release` callback of `call`. Every owned value that a call displaced must be among
 * them. A race may add others (R5), so it takes a ledger to show that they balance. */
static inline void history_note_release(struct history_call *call, uintptr_t value)
{
    if (call->release_count < HISTORY_RELEASES)
        call->released[call->release_count] = value;
    call->release_count++;
}

/* Is there an order of the calls, true to their times, in which the sequential model gives every
 * result? If not, and `report` is not NULL, prints there how far the best order gets and which
 * calls cannot follow. `calls` may be in any order. Aborts if it runs out of memory. */
bool history_is_linearizable(const struct history_call *calls, size_t count, FILE *report);

/* Prints one line. */
void history_print_call(const struct history_call *call, FILE *out);

#endif
