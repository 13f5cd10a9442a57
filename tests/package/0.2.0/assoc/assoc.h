/* libassoc: attaches values to any object by key, without a lock.
 *
 * Objects, keys and values are opaque words that the store never dereferences. A key may be NULL.
 * Every call but create and destroy may race any other, from any thread, with no registration.
 * No call is a cancellation point or changes errno, and none is async-signal-safe.
 *
 * "Lock-free" below means that the call finishes with any other threads stopped at any
 * instruction or inside any callback. These may still wait: the allocator; starting the
 * reclaimer thread; a thread's first call, its exit, and its first retaining get at a new depth of
 * nesting; and, only while allocation fails, a write that meets an unfinished rebuild.
 * A write may also pause for a bounded time while over 16 MiB wait to be freed, and may wait
 * for a grace period if the system refuses the library its thread. */
#ifndef ASSOC_ASSOC_H
#define ASSOC_ASSOC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The version of this header; assoc_version gives the library's. */
#define ASSOC_VERSION_MAJOR 0
#define ASSOC_VERSION_MINOR 2
#define ASSOC_VERSION_PATCH 0
#define ASSOC_VERSION                                                                              \
    (ASSOC_VERSION_MAJOR * 10000 + ASSOC_VERSION_MINOR * 100 + ASSOC_VERSION_PATCH)

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* A set of associations. Stores are independent of each other. */
typedef struct assoc_store assoc_store;

/* How the store holds a value. All but ASSOC_ASSIGN and ASSOC_WEAK own their value, and all but
 * ASSOC_WEAK have Objective-C's numbers. Under the two atomic policies, assoc_get retains and
 * autoreleases the value.
 *
 * A weak entry stands for its target while that lives, and then reads as empty. It stays, and is
 * counted, until its key is set or removed or assoc_remove_if passes. A call that loads a target
 * and does not return it may drop its last reference. */
typedef uintptr_t assoc_policy;
enum {
    ASSOC_ASSIGN = 0,
    ASSOC_RETAIN_NONATOMIC = 1,
    ASSOC_COPY_NONATOMIC = 3,
    ASSOC_WEAK = 4,
    ASSOC_RETAIN = 01401,   /* atomic */
    ASSOC_COPY = 01403,     /* atomic */
    ASSOC_SYSTEM = 1 << 16, /* or-ed onto any of the six: survives assoc_remove_all */
};

/* A call that does not give ASSOC_OK has changed nothing and leaked nothing. */
typedef enum {
    ASSOC_OK = 0,
    ASSOC_CONFLICT,    /* the key did not hold what the call required */
    ASSOC_INVALID,     /* a bad argument */
    ASSOC_FORBIDDEN,   /* `forbids` returned true */
    ASSOC_NO_MEMORY,   /* an allocation failed */
    ASSOC_COPY_FAILED, /* `copy` returned NULL, or `weak_init` false */
} assoc_status;

/* Flags for assoc_config. */
enum {
    /* Start no thread. Retired tables wait for assoc_collect, which then waits with its caller's
     * signals blocked: call it where no collector will signal that thread. */
    ASSOC_MANUAL_COLLECT = 1,
    /* `retain`, `release`, `copy`, `autorelease` and the weak callbacks get the entry's key in
     * place of `context`. Keys that point at type descriptors then give each key its own type. */
    ASSOC_KEY_AS_CONTEXT = 2,
};

/* The host's side of a store. Every callback is optional, but `retain` and `release` come as a
 * pair, and so do `allocate` and `deallocate`. The three weak callbacks come together, and need
 * `retain` and `release`.
 *
 * `allocate` and `deallocate` may run on any thread, and must not call the library, fork, throw or
 * wait for a urcu-bp grace period. Create, destroy, collect and fork may wait for a `deallocate`
 * of any store that lacks ASSOC_MANUAL_COLLECT, so their caller must hold no lock that it needs.
 *
 * The others run on the calling thread, during the call, and may block or call any store to any
 * depth. A C++ or Objective-C exception may pass through all of those but `retain` and the weak
 * ones: a swap already made stands and no reference leaks. `release` and `autorelease` consume
 * their reference even when they throw. A second exception during unwinding, or longjmp, is
 * undefined.
 *
 * Away from a race there is one retain for each owning set or retaining get, and one release for
 * each displaced value. In a race any call may add balanced pairs, whose halves may run on
 * different threads. */
typedef struct assoc_config {
    size_t size;   /* sizeof(assoc_config) */
    void *context; /* the first argument of every callback */
    /* Returns what to store, never NULL. Given a stored value, it returns that value. */
    void *(*retain)(void *context, void *value);
    void (*release)(void *context, void *value);
    /* Returns an owned value, or NULL. */
    void *(*copy)(void *context, void *value);
    void (*autorelease)(void *context, void *value);
    /* Runs when an object gains its first association, and again after assoc_dispose. It may also
     * run again once the object was emptied in another way, but never while it keeps one. */
    void (*first_association)(void *context, void *object);
    bool (*forbids)(void *context, void *object);
    /* Supplies all of the store's tables. `size` is a multiple of `alignment`. */
    void *(*allocate)(void *context, size_t size, size_t alignment);
    void (*deallocate)(void *context, void *block, size_t size, size_t alignment);
    uint64_t flags;
    /* Makes a zeroed word, which never moves, refer weakly to `target`, or returns false. */
    bool (*weak_init)(void *context, void **slot, void *target);
    /* Returns the target with a reference, or NULL once it is dead. Threads may race in it. */
    void *(*weak_load)(void *context, void **slot);
    /* Runs once for each slot, after its last load: where `release` would have run, or in a race
     * perhaps in a reader. */
    void (*weak_destroy)(void *context, void **slot);
} assoc_config;

/* Creates a store from a copy of `config`. On failure `*store` is NULL.
 * Status:    ASSOC_INVALID for a NULL argument, a callback without its partners, an unknown flag,
 *            a `size` less than release 0.1's, or a larger one whose unknown excess is not zero;
 *            ASSOC_NO_MEMORY.
 * Progress:  may block, so it must not run inside a urcu-bp read-side section. */
assoc_status assoc_store_create(const assoc_config *config, assoc_store **store);

/* Disposes of every object until none is left, then frees the store. Only its own callbacks may
 * use the store meanwhile. On return all memory from `allocate` is back and no callback follows.
 * If a callback throws, the store lives on and may be destroyed again. NULL does nothing.
 * Progress:  may wait for a grace period. The last store's waits for the library's thread to end.
 * Callbacks: release. */
void assoc_store_destroy(assoc_store *store);

/* Stores `value` under `key`, or clears the key if `value` is NULL, whatever the policy. What
 * `retain` or `copy` returned is what is stored. A NULL object with a NULL value does nothing.
 * Status:    in this order, ASSOC_INVALID for a NULL store, or a value with a NULL object, an
 *            unknown policy or a policy whose callback is missing; ASSOC_FORBIDDEN, also when
 *            clearing; ASSOC_COPY_FAILED; ASSOC_NO_MEMORY, never when clearing.
 * Progress:  lock-free.
 * Ordering:  linearizable; publishes all that the caller wrote before.
 * Callbacks: forbids; retain, copy or weak_init; then, after the swap, first_association; then
 * release of the old value, under the policy that it was stored with. */
assoc_status assoc_set(assoc_store *store, void *object, const void *key, void *value,
                       assoc_policy policy);

/* Returns the value under `key`, or NULL. Under an atomic policy, in a store with `autorelease`,
 * the value is retained and autoreleased. Otherwise it is borrowed: a concurrent write may release
 * it, and the call writes no shared memory, allocates nothing and calls nothing. A weak entry's
 * target is loaded and autoreleased; with no `autorelease` it is released, and so only borrowed.
 * Progress:  lock-free.
 * Ordering:  linearizable; sees all that the setter wrote before storing the value.
 * Callbacks: retain, then autorelease, unless the value is borrowed. */
void *assoc_get(assoc_store *store, const void *object, const void *key);

/* Returns the value under `key` with a reference for the caller, or NULL. It is safe against any
 * concurrent write under the four owning policies: `retain` never sees a dead value, and the call
 * never drops a last reference. An ASSOC_ASSIGN value is retained too, and the host must keep that
 * one alive. A weak entry gives what `weak_load` does. In a store with no `retain` this is
 * assoc_get.
 * Progress:  lock-free.
 * Ordering:  linearizable; sees all that the setter wrote before storing the value.
 * Callbacks: retain or weak_load. */
void *assoc_get_retained(assoc_store *store, const void *object, const void *key);

/* Detaches all of an object's associations in one step, then releases them. ASSOC_SYSTEM entries
 * stay, readable throughout. A NULL object is ignored.
 * Status:    ASSOC_INVALID for a NULL store; ASSOC_NO_MEMORY, only if a system entry exists.
 * Progress:  lock-free; amortised O(the object's keys).
 * Ordering:  linearizable.
 * Callbacks: release. */
assoc_status assoc_remove_all(assoc_store *store, const void *object);

/* For an object's death: detaches everything in one step, releases it with ASSOC_SYSTEM values
 * last, and repeats until the object is empty, so that the next object at this address starts
 * clean. It cannot fail. For an object not set since its last dispose it writes no shared memory.
 * A NULL object is ignored.
 * Progress:  lock-free; amortised O(the object's keys).
 * Ordering:  each pass is linearizable.
 * Callbacks: release. */
void assoc_dispose(assoc_store *store, const void *object);

/* Stores `value` only if the key is empty. Unless `winner` is NULL, `*winner` is the value now
 * stored, as assoc_get_retained gives it, after ASSOC_OK or ASSOC_CONFLICT, and otherwise NULL.
 * Status:    ASSOC_CONFLICT if a value was there; ASSOC_INVALID for a NULL value;
 *            else as assoc_set.
 * Progress:  lock-free.
 * Ordering:  linearizable.
 * Callbacks: as assoc_set, and retain for `*winner`. A value that loses may have been retained or
 *            copied, and released. */
assoc_status assoc_get_or_set(assoc_store *store, void *object, const void *key, void *value,
                              assoc_policy policy, void **winner);

/* Acts as assoc_set only if the stored word is `expected`; NULL expects an empty key.
 * Status:    ASSOC_CONFLICT if the key holds something else; else as assoc_set.
 * Progress:  lock-free.
 * Ordering:  linearizable.
 * Callbacks: as assoc_set. A value that loses may have been retained or copied, and released. */
assoc_status assoc_compare_and_set(assoc_store *store, void *object, const void *key,
                                   const void *expected, void *value, assoc_policy policy);

/* Clears the key and returns its value unreleased: under an owning policy the store's reference
 * becomes the caller's, and a weak entry's target comes retained. Unless `policy` is NULL,
 * `*policy` is the policy as it was set. A missing key or NULL object gives NULL and ASSOC_ASSIGN.
 * It cannot fail.
 * Progress:  lock-free.
 * Ordering:  linearizable.
 * Callbacks: away from a race, only weak_load and weak_destroy. */
void *assoc_take(assoc_store *store, const void *object, const void *key, assoc_policy *policy);

/* Receives one entry, with its policy as it was set. It returns false to stop a visit, and true to
 * have assoc_remove_if remove the entry. */
typedef bool (*assoc_visitor)(void *argument, void *object, const void *key, void *value,
                              assoc_policy policy);

/* Reports an object's entries, in no fixed order: each that is there throughout exactly once, and
 * no key twice. An owned value stays alive while the visitor runs. The visitor may call the store
 * and may throw. A NULL object visits nothing.
 * Status:    ASSOC_INVALID for a NULL store or visitor; ASSOC_NO_MEMORY, before any visit.
 * Progress:  lock-free.
 * Ordering:  each entry is read as by assoc_get_retained; together they are not a snapshot.
 * Callbacks: retain and release around each owned value. The release may be the last. */
assoc_status assoc_visit(assoc_store *store, const void *object, assoc_visitor visitor,
                         void *argument);

/* For a garbage collector that has stopped every other thread, at any instruction; the library's
 * own thread may run. Reports each attached entry exactly once, for one object or (NULL) for all.
 * A value that only an unfinished call holds is not reported: the host keeps it alive until its
 * `release`. Weak entries are skipped. The visitor must not call the store. Several marking threads
 * may call this at once.
 * Progress:  never waits or allocates.
 * Callbacks: none. */
void assoc_visit_stopped(assoc_store *store, const void *object, assoc_visitor visitor,
                         void *argument);

/* A collector's sweep, which may race anything. Asks `is_dead` at least once about each entry that
 * is there throughout, of one object or (NULL) of all. On true it clears the key, if that still
 * holds the value shown, and releases the value. ASSOC_SYSTEM entries go too, and `forbids` is not
 * asked. An owned value is shown only as an address, and may be dead. A dead weak entry goes
 * without being shown. An object that it empties gets first_association at its next set, unless
 * that overlaps the sweep. `is_dead` may block, call the store and throw. The call cannot fail.
 * Progress:  lock-free; with no other writer, O(the entries that it covers).
 * Ordering:  each removal is linearizable.
 * Callbacks: release; for a weak entry also weak_load and weak_destroy. */
void assoc_remove_if(assoc_store *store, const void *object, assoc_visitor is_dead, void *argument);

/* Receives one entry, and returns its new value, or NULL to drop it. */
typedef void *(*assoc_rewriter)(void *argument, void *object, const void *key, void *value,
                                assoc_policy policy);

/* For a moving collector at a safepoint, where no thread is inside a call on this store. Shows each
 * entry once, of one object or (NULL) of all, and stores what the rewriter returns. Nothing is
 * retained or released. Weak entries are skipped. The rewriter must not call the store.
 * Progress:  never waits, allocates or fails.
 * Callbacks: deallocate. */
void assoc_rewrite(assoc_store *store, const void *object, assoc_rewriter rewriter, void *argument);

/* Gives all of `from`'s entries to `to`, for an owner that was relocated. No other call may be
 * using either address, or visiting or sweeping the whole store. Other objects may be in use.
 * Status:    ASSOC_INVALID for a NULL argument; ASSOC_OK if `from` has nothing or is `to`;
 *            ASSOC_CONFLICT if `to` has an association; ASSOC_NO_MEMORY.
 * Progress:  lock-free; amortised O(the object's keys).
 * Callbacks: allocate and deallocate. */
assoc_status assoc_move(assoc_store *store, const void *from, void *to);

/* Shrinks the tables to fit and frees the retired ones. After it, with no call running, nothing is
 * left retired and the store holds at most ASSOC_BYTES_FIXED + ASSOC_BYTES_PER_ASSOCIATION x
 * associations bytes. Only an ASSOC_MANUAL_COLLECT store needs it.
 * Progress:  may wait for a grace period, so it must not run inside a urcu-bp section. */
void assoc_collect(assoc_store *store);

/* The bound on memory after assoc_collect. */
enum {
    ASSOC_BYTES_FIXED = 8192,
    ASSOC_BYTES_PER_ASSOCIATION = 1024,
};

/* What assoc_get_stats reports. */
typedef struct assoc_stats {
    size_t size;          /* the caller sets it to sizeof(assoc_stats) */
    size_t objects;       /* those with an association */
    size_t associations;  /* over all objects */
    size_t bytes;         /* all that the store has allocated, `retired_bytes` included */
    size_t retired_bytes; /* waiting for a grace period */
} assoc_stats;

/* Counts by walking the tables. The figures are exact when nothing else runs. Bytes of a larger
 * `size` that this release does not know are zeroed.
 * Status:    ASSOC_INVALID for a NULL argument or a `size` that is too small.
 * Progress:  lock-free; O(the store's size). */
assoc_status assoc_get_stats(assoc_store *store, assoc_stats *stats);

/* Declares that the host calls urcu_bp_before_fork and its two partners around fork itself, so
 * the library must not: running them twice deadlocks. Call it before the first store is created.
 * Status:    ASSOC_CONFLICT if a store has already been created without it. */
assoc_status assoc_host_runs_urcu_fork_hooks(void);

/* Returns a static English description of any status, never NULL. */
const char *assoc_status_message(assoc_status status);

/* Returns the ASSOC_VERSION of the library that is running. */
int assoc_version(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
