/* libassoc: attaches values to any object by key, without a lock.
 *
 * The host is the program or runtime that uses the library. It creates a store with its callbacks,
 * calls assoc_set and assoc_get_retained, and calls assoc_dispose when an object dies. A host that
 * is not told of deaths uses a reaper instead.
 *
 * Objects, keys and values are opaque words that the store never dereferences. A key may be NULL.
 * Any thread may make any call, with no registration. Calls may race each other, except where their
 * entries say otherwise. No call is a cancellation point or changes errno, and none is
 * async-signal-safe.
 *
 * "Lock-free" below means that the call finishes even if other threads are stopped, at any
 * instruction or inside any callback. Such a call can still block in the allocator, and while it
 * starts the library's thread. It can block briefly the first time that a thread uses the library,
 * and when retaining gets nest, through callbacks, deeper than they have on that thread before. A
 * thread's exit takes a lock. While allocation fails, a write may wait for another thread to finish
 * rebuilding a table.
 *
 * A write may call membarrier, which briefly interrupts the process's other running threads. It may
 * pause for a bounded time while over 16 MiB of replaced tables wait to be freed. If the system
 * refuses the library its thread, a write may wait for a liburcu grace period. */
#ifndef ASSOC_ASSOC_H
#define ASSOC_ASSOC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The version of this header; assoc_version gives the library's. */
#define ASSOC_VERSION_MAJOR 0
#define ASSOC_VERSION_MINOR 3
#define ASSOC_VERSION_PATCH 0
#define ASSOC_VERSION                                                                              \
    (ASSOC_VERSION_MAJOR * 10000 + ASSOC_VERSION_MINOR * 100 + ASSOC_VERSION_PATCH)

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* A set of associations. Stores are independent of each other. */
typedef struct assoc_store assoc_store;

/* How the store holds a value. Under the retain and copy policies it owns the value: it keeps a
 * reference, and releases that when the entry goes. Under the two atomic policies, assoc_get
 * retains and autoreleases the value. All but ASSOC_WEAK have Objective-C's numbers.
 *
 * A weak entry gives its target while that lives, and then reads as empty. The dead entry stays,
 * and counts in the statistics, until its key is set or removed, a sweep passes, or its object
 * grows. A call that loads a target and does not return it may drop its last reference. */
typedef uintptr_t assoc_policy;
#ifdef __swift__ /* which would otherwise take the constants for Int */
enum : assoc_policy {
#else
enum {
#endif
    ASSOC_ASSIGN = 0,
    ASSOC_RETAIN_NONATOMIC = 1,
    ASSOC_COPY_NONATOMIC = 3,
    ASSOC_WEAK = 4,
    ASSOC_RETAIN = 01401,   /* atomic */
    ASSOC_COPY = 01403,     /* atomic */
    ASSOC_SYSTEM = 1 << 16, /* or-ed onto any of the six: survives assoc_remove_all */
};

/* What a call returns. One that does not give ASSOC_OK has changed nothing and leaked nothing. */
typedef enum {
    ASSOC_OK = 0,
    ASSOC_CONFLICT,    /* the key did not hold what the call required */
    ASSOC_INVALID,     /* a bad argument */
    ASSOC_FORBIDDEN,   /* `forbids` returned true */
    ASSOC_NO_MEMORY,   /* an allocation failed */
    ASSOC_COPY_FAILED, /* `copy` returned NULL, or `weak_init` false */
} assoc_status;

/* Flags for assoc_config. */
#ifdef __swift__
enum : uint64_t {
#else
enum {
#endif
    /* Start no thread. Replaced tables are freed only by assoc_collect, which then waits with its
     * caller's signals blocked: call it where no collector will signal that thread. */
    ASSOC_MANUAL_COLLECT = 1,
    /* `retain`, `release`, `copy`, `autorelease` and the weak callbacks get the entry's key in
     * place of `context`. Keys that point at type descriptors then give each key its own type. */
    ASSOC_KEY_AS_CONTEXT = 2,
};

/* The host's side of a store. Every callback is optional, but `retain` and `release` come as a
 * pair, and so do `allocate` and `deallocate`. The three weak callbacks come together, and need
 * `retain` and `release`.
 *
 * Most callbacks run on the calling thread, during the call, and may block or call any store to any
 * depth. A C++ or Objective-C exception may pass through them, except through `retain` and the weak
 * ones. A change that the call has already made then stands, and no reference leaks. `release` and
 * `autorelease` consume their reference even when they throw. A second exception during unwinding,
 * or longjmp, is undefined.
 *
 * `allocate` and `deallocate` are different. They may run on any thread, and must not call the
 * library, fork, throw or wait for a urcu-bp grace period. Create, destroy, collect and fork may
 * wait for the `deallocate` of any store that lacks ASSOC_MANUAL_COLLECT, so their caller must not
 * hold a lock that it needs.
 *
 * When calls do not race, there is one retain for each owning set or retaining get, and one release
 * for each value that is replaced or removed. In a race, any call may make an extra retain and
 * release, and the two may run on different threads. */
typedef struct assoc_config {
    size_t size;   /* sizeof(assoc_config) */
    void *context; /* the first argument of every callback */
    /* Returns what to store, never NULL. Given a stored value, it returns that value. */
    void *(*retain)(void *context, void *value);
    void (*release)(void *context, void *value);
    /* Returns an owned value, or NULL. The copy policies need `retain` and `release` too. */
    void *(*copy)(void *context, void *value);
    /* Takes over a reference, to release it once the caller of assoc_get is done with the value. */
    void (*autorelease)(void *context, void *value);
    /* Runs when an object gains its first association, and again after assoc_dispose. It may also
     * run again once the object was emptied in another way, but never while it keeps one. */
    void (*first_association)(void *context, void *object);
    /* Returns true to refuse a set or a clear on this object, with ASSOC_FORBIDDEN. */
    bool (*forbids)(void *context, void *object);
    /* Supplies all of the store's tables. `size` is a multiple of `alignment`. */
    void *(*allocate)(void *context, size_t size, size_t alignment);
    void (*deallocate)(void *context, void *block, size_t size, size_t alignment);
    uint64_t flags;
    /* Makes a zeroed word, which never moves, refer weakly to `target`, or returns false. */
    bool (*weak_init)(void *context, void **slot, void *target);
    /* Returns the target with a reference, or NULL once it is dead. Threads may race in it. */
    void *(*weak_load)(void *context, void **slot);
    /* Runs once for each slot, after its last load. That is where `release` would have run, unless
     * a racing reader is the last to use the slot. */
    void (*weak_destroy)(void *context, void **slot);
} assoc_config;

/* Creates a store from a copy of `config`. On failure `*store` is NULL.
 * Status:    ASSOC_INVALID for a NULL argument, a callback without its partners, an unknown flag,
 *            or a bad `size`. The size must be at least release 0.1's, and any bytes that this
 *            release does not know must be zero. ASSOC_NO_MEMORY.
 * Progress:  may block, so it must not run inside a urcu-bp read-side section. */
assoc_status assoc_store_create(const assoc_config *config, assoc_store **store);

/* Disposes of every object until none is left, then frees the store. Only its own callbacks may
 * use the store meanwhile. On return all memory from `allocate` is back and no callback follows.
 * If a callback throws, the store lives on and may be destroyed again. NULL does nothing.
 * Progress:  may wait for a grace period and, for the last store, for the library's thread to end.
 * Callbacks: release. */
void assoc_store_destroy(assoc_store *store);

/* Stores `value` under `key`, or clears the key if `value` is NULL, whatever the policy. What
 * `retain` or `copy` returned is what is stored. A NULL object with a NULL value does nothing.
 * Status:    in this order, ASSOC_INVALID for a NULL store, or a value with a NULL object, an
 *            unknown policy or a policy whose callback is missing; ASSOC_FORBIDDEN, also when
 *            clearing; ASSOC_COPY_FAILED; ASSOC_NO_MEMORY, never when clearing.
 * Progress:  lock-free.
 * Ordering:  linearizable; publishes all that the caller wrote before.
 * Callbacks: forbids; then retain, copy or weak_init. Once the value is stored, first_association,
 *            or release of the old value under the policy that it was stored with. */
assoc_status assoc_set(assoc_store *store, void *object, const void *key, void *value,
                       assoc_policy policy);

/* Returns the value under `key`, or NULL. Usually the value is borrowed: the call writes no shared
 * memory, allocates nothing and calls nothing, and a concurrent write may release the value. Under
 * an atomic policy, in a store with `autorelease`, the value is retained and autoreleased instead.
 * A weak entry's target is loaded and autoreleased. If the store has no `autorelease`, the target
 * is released at once, and so is only borrowed.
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

/* Call this when an object dies, so that the next object at its address starts clean. It detaches
 * all of the object's associations in one step and releases them, ASSOC_SYSTEM values last. If a
 * release attaches more, it repeats. It cannot fail. For an object that has not been set since its
 * last dispose, it writes no shared memory. A NULL object is ignored.
 * Progress:  lock-free; amortised O(the object's keys).
 * Ordering:  each pass is linearizable.
 * Callbacks: release. */
void assoc_dispose(assoc_store *store, const void *object);

/* Stores `value` only if the key is empty, so that threads which race to create a value agree on
 * one. After ASSOC_OK or ASSOC_CONFLICT, `*winner` is the stored value, with a reference as from
 * assoc_get_retained. After an error it is NULL. `winner` itself may be NULL.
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
 * Callbacks: only weak_load and weak_destroy, unless it races another call. */
void *assoc_take(assoc_store *store, const void *object, const void *key, assoc_policy *policy);

/* Receives one entry, with its policy as it was set. It returns false to stop a visit, and true to
 * have assoc_remove_if remove the entry. */
typedef bool (*assoc_visitor)(void *argument, void *object, const void *key, void *value,
                              assoc_policy policy);

/* Shows the visitor an object's entries, in no fixed order. An entry that is there throughout the
 * call is shown exactly once, and no key is shown twice. An owned value stays alive while the
 * visitor runs. The visitor may call the store and may throw. A NULL object visits nothing.
 * Status:    ASSOC_INVALID for a NULL store or visitor; ASSOC_NO_MEMORY, before any visit.
 * Progress:  lock-free.
 * Ordering:  each entry is read as by assoc_get_retained; together they are not a snapshot.
 * Callbacks: retain and release around each owned value. The release may be the last. */
assoc_status assoc_visit(assoc_store *store, const void *object, assoc_visitor visitor,
                         void *argument);

/* For a garbage collector that has stopped every other thread, at any instruction; the library's
 * own thread may run. Shows each entry of `object` exactly once, or of every object if that is
 * NULL. A value that only an unfinished call holds is not shown, so the host must keep it alive
 * until its `release`. Weak entries are skipped. The visitor must not call the store. Several
 * marking threads may call this at once.
 * Progress:  never waits or allocates.
 * Callbacks: none. */
void assoc_visit_stopped(assoc_store *store, const void *object, assoc_visitor visitor,
                         void *argument);

/* What assoc_sweep is to do with an entry. Any other number counts as ASSOC_KEEP. */
typedef enum {
    ASSOC_KEEP,
    ASSOC_REMOVE, /* clear the key, if it still holds the value shown, and release that value */
    ASSOC_STOP,   /* keep the entry, and end the sweep */
} assoc_verdict;

/* Receives one entry, with its policy as it was set, and decides what becomes of it. */
typedef assoc_verdict (*assoc_judge)(void *argument, void *object, const void *key, void *value,
                                     assoc_policy policy);

/* Shows `judge` the entries of one part of the store, and removes those that it condemns. Part 0 of
 * 1 is the whole store. For a given `parts`, an address belongs to the same part for the life of
 * the store, and the parts are about equal, so threads or time slices can share out a sweep. A part
 * that ASSOC_STOP ends gives ASSOC_OK, and starts from its beginning next time.
 *
 * An entry that is there throughout is shown at least once, and exactly once if nothing else
 * writes. An owned value, or a weak entry's target, stays alive until the verdict has been carried
 * out. Dead weak entries are removed without being shown. ASSOC_SYSTEM entries are shown too, and
 * `forbids` is not asked. An object that the sweep empties gets first_association at its next set,
 * unless that set overlaps the sweep. The judge may block, call the store and throw.
 * Status:    ASSOC_INVALID for a NULL store or judge, or unless `part` is less than `parts`.
 * Progress:  lock-free; O(the part's entries), plus a table or two.
 * Ordering:  each entry is read as by assoc_get_retained, and each removal is linearizable.
 * Callbacks: retain and release around each owned value, and release for each one removed; for a
 *            weak entry, weak_load and weak_destroy. A release may be the value's last. */
assoc_status assoc_sweep(assoc_store *store, size_t part, size_t parts, assoc_judge judge,
                         void *argument);

/* A sweep that retains nothing, for a tracing collector. It asks `is_dead` about each entry of
 * `object`, at least once if the entry is there throughout. On true it clears the key, if that
 * still holds the value shown, and releases the value. It cannot fail.
 *
 * Warning: here a NULL object means every object. To most other calls it means none.
 *
 * An owned value is shown only as an address, and may already be dead. So there is a race: another
 * thread replaces the value, a new value gets the freed address and is set under the same key, and
 * this call removes the new one. If your values can be freed during a sweep, use assoc_sweep.
 *
 * Dead weak entries, ASSOC_SYSTEM, `forbids` and first_association are treated as by assoc_sweep.
 * `is_dead` may block, call the store and throw.
 * Progress:  lock-free; with no other writer, O(the entries that it covers).
 * Ordering:  each removal is linearizable.
 * Callbacks: release; for a weak entry also weak_load and weak_destroy. */
void assoc_remove_if(assoc_store *store, const void *object, assoc_visitor is_dead, void *argument);

/* Receives one entry, and returns its new value, or NULL to drop it. */
typedef void *(*assoc_rewriter)(void *argument, void *object, const void *key, void *value,
                                assoc_policy policy);

/* For a moving collector at a safepoint, where no thread is inside a call on this store. Shows each
 * entry of `object` once, and stores what the rewriter returns. Nothing is retained or released.
 * Weak entries are skipped. The rewriter must not call the store.
 *
 * Warning: here a NULL object means every object. To most other calls it means none.
 * Progress:  never waits, allocates or fails.
 * Callbacks: deallocate. */
void assoc_rewrite(assoc_store *store, const void *object, assoc_rewriter rewriter, void *argument);

/* Gives all of `from`'s entries to `to`, for an object that was relocated. Entries that are kept in
 * a block of their own are handed over with it, not copied. No other call may be using either
 * address, or visiting or sweeping the whole store. Other objects may be in use.
 * Status:    ASSOC_INVALID for a NULL argument; ASSOC_OK if `from` has nothing or is `to`;
 *            ASSOC_CONFLICT if `to` has an association; ASSOC_NO_MEMORY, only if the table of
 *            objects has to be rebuilt, or this is the thread's first write.
 * Progress:  lock-free; amortised O(1).
 * Callbacks: allocate and deallocate. */
assoc_status assoc_move(assoc_store *store, const void *from, void *to);

/* Shrinks the tables to fit, and frees the retired ones: those that have been replaced. If no other
 * call is running, the store then holds at most ASSOC_BYTES_FIXED + ASSOC_BYTES_PER_ASSOCIATION x
 * associations bytes, none of them retired. Only an ASSOC_MANUAL_COLLECT store needs this call.
 * Progress:  may wait for a grace period: until each read that has begun has ended. So if you use
 *            liburcu's bp flavour yourself, do not call it inside a read-side section. */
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

/* Fills in `stats` by walking the tables. The figures are exact when nothing else runs. If `size`
 * is larger than this release's struct, the rest is zeroed.
 * Status:    ASSOC_INVALID for a NULL argument or a `size` that is too small.
 * Progress:  lock-free; O(the store's size). */
assoc_status assoc_get_stats(assoc_store *store, assoc_stats *stats);

/* Disposes of dead objects for a host that has weak references but is told of no death, such as
 * Swift, Rust's Arc or C++'s make_shared. An owner is an object that has been added to it. */
typedef struct assoc_reaper assoc_reaper;

/* The host's side of a reaper. All three callbacks are required. They run during the reaper's
 * calls, on any thread that makes one, and may block, throw, and call the reaper or any store. */
typedef struct assoc_reaper_config {
    size_t size;   /* sizeof(assoc_reaper_config) */
    void *context; /* the first argument of every callback */
    /* Returns a reference that keeps the object's address from being reused, but does not keep the
     * object alive. NULL means that there is no memory. */
    void *(*weak_ref)(void *context, void *object);
    /* Says whether the object has died. Once true, it must stay true. Threads may race in it. */
    bool (*expired)(void *context, void *ref);
    /* Runs once for each reference. The address may be reused from then on. */
    void (*weak_unref)(void *context, void *ref);
} assoc_reaper_config;

/* Creates a reaper for `store`, from a copy of `config`. It keeps its list of owners in memory from
 * malloc, not in `store`. On failure `*reaper` is NULL.
 * Status:    ASSOC_INVALID for a NULL argument, a missing callback, a `size` that is too small, or
 *            a larger one whose excess is not zero; ASSOC_NO_MEMORY.
 * Progress:  as assoc_store_create. */
assoc_status assoc_reaper_create(assoc_store *store, const assoc_reaper_config *config,
                                 assoc_reaper **reaper);

/* Makes `object` an owner. Call it before each set, and keep the object alive until the set has
 * returned. Gets need nothing. For an owner that the reaper already has, it costs one borrowed get.
 *
 * Adds of new owners also do the reaping: they look for owners that have expired, dispose of each
 * in the store, and only then give up its reference. So a new object never inherits a value. In a
 * steady state, the dead owners that wait number at most the live ones plus 8,192.
 * Status:    ASSOC_INVALID for a NULL argument; ASSOC_NO_MEMORY, also if `weak_ref` gives NULL.
 * Progress:  lock-free.
 * Callbacks: none for a known owner. Otherwise weak_ref, and weak_unref if a racing add wins;
 *            `expired` a few times on average and never over 8,192; and for each dead owner, the
 *            store's release and then weak_unref. */
assoc_status assoc_reaper_add(assoc_reaper *reaper, void *object);

/* Reaps now, until it finds no expired owner, and returns how many it reaped. Owners that die as
 * others' values are released are reaped too. NULL gives 0.
 *
 * If the store has ASSOC_MANUAL_COLLECT, this call also frees the reaper's own retired tables. Call
 * it wherever you call assoc_collect, and under the same conditions.
 * Progress:  lock-free, except with such a store; at least O(the owners).
 * Callbacks: expired, the store's release, and weak_unref. */
size_t assoc_reaper_run(assoc_reaper *reaper);

/* Disposes of every owner, dead or alive, and frees the reaper. Call it before the store's destroy.
 * Only callbacks may use the reaper meanwhile. If one throws, the reaper lives on and may be
 * destroyed again. NULL does nothing.
 * Progress:  as assoc_store_destroy.
 * Callbacks: the store's release, and weak_unref. */
void assoc_reaper_destroy(assoc_reaper *reaper);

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
