/* Reference-counted values, and the events by which a check follows the runtime.
 *
 * The count synchronises no more than freeing needs. A retain is relaxed, a release only releases,
 * and the last one alone acquires, just before the free. So no reader ever gets its view of a
 * value, or of anything else, from the count: if the store fails to publish a value,
 * ThreadSanitizer reports the plain reads in value_inspect(). */
#ifndef SUPPORT_RUNTIME_LEDGER_H
#define SUPPORT_RUNTIME_LEDGER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each comes with a subject: the value, object or block that it concerns. */
enum event {
    /* A callback begins. */
    ON_RETAIN,
    ON_RELEASE,
    ON_COPY,
    ON_AUTORELEASE,
    ON_WEAK_INIT,
    ON_WEAK_LOAD, /* this and the next are given the slot */
    ON_WEAK_DESTROY,
    ON_FIRST_ASSOCIATION,
    ON_FORBIDS,
    ON_ALLOCATE,
    ON_DEALLOCATE,
    ON_VISITOR,
    ON_DEATH, /* a value has lost its last reference, and is about to be freed */

    /* These have happened. Only the first is a moment at which to block, or to call the store. */
    ON_RELEASED, /* the callback ends */
    ON_BIRTH,
    ON_READ, /* of a value's contents */
    ON_COUNT_UP,
    ON_COUNT_DOWN,
    EVENTS
};

struct heap {
    void *(*allocate)(size_t size, size_t alignment);
    void (*deallocate)(void *block, size_t size);
};

/* How the checks differ: each program defines this. */
extern struct runtime {
    void (*observe)(enum event event, void *subject);
    /* With a heap, values are really freed, and a value's name is its address. Without, they come
     * from a pool, where the dead can still be read, and each has a name that is never reused. */
    const struct heap *heap;
    bool reuses;              /* the pool gives a dead value's address to the next */
    size_t (*refusals)(void); /* counts refused allocations, if there can be any */
    bool typed;               /* the stores have ASSOC_KEY_AS_CONTEXT */
} runtime;

/* A pool's words are odd, with the high bits set: there is nothing in one for a store to borrow. */
#define POOL_WORD(address) ((void *)(UINT64_C(0xffffffffff000001) + UINT64_C(16) * (address)))
enum { REUSED_ADDRESSES = 100 }; /* in a pool that reuses, a name modulo this tells the address */

struct value {
    atomic_long count; /* references in the low half, pins in the high */
    uintptr_t name;
    const void *object, *key; /* the only place where it is ever stored, unless `object` is NULL */
    uint64_t number;
    void *original;       /* that this is a copy of */
    _Atomic(void *) copy; /* the latest */
    void *moved;          /* what `retain` answers with, if not the value itself */
    unsigned next_vacant;
    atomic_uint keepers;      /* of its memory in a heap: its slots, and one while it lives */
    _Atomic uint64_t offered; /* a bit for each key that it was offered under, modulo 64 */
    atomic_size_t weak_place; /* plus 1 */
};

/* If set, where this thread notes the deaths of weak entries' targets. */
extern _Thread_local struct history *obituaries;

/* Fails unless `word` is, or in a pool was, a value. */
struct value *value_at(const void *word);

/* Returns a value with one reference. */
void *value_create(const void *object, const void *key, uint64_t number);
void value_retain(void *word);
/* Says whether that was the last reference. NULL does nothing. */
bool value_release(void *word);
/* Turns a reference into a pin, which no release may take and no audit misses, or with -1 back. */
void value_pin(void *word, int change);
/* Pins included. */
int value_references(const void *word);

/* The name of whatever lives, or last lived, at the address; 0 for NULL. */
uintptr_t value_name(const void *word);
/* Fails unless `word` is NULL, or alive and made for this place. Returns its number, or 0. */
uint64_t value_inspect(const void *word, const void *object, const void *key);

/* Weak references, as names: unlike its word, the name of a dead value never comes to life. */
uintptr_t value_weaken(void *word);
/* Returns the value with a reference, or NULL if it is dead. */
void *value_strengthen(uintptr_t name);
void value_forget(uintptr_t name);
/* Those made and not yet forgotten, of a pool's values. */
size_t pool_weak_references(void);
/* Whether this can be the name of a value that something still refers to, if only weakly. */
bool value_was_named(uintptr_t name);
/* A history may have a value as a weak entry in one place: object * HISTORY_KEYS + key. */
void value_note_weak(void *word, size_t place);
void value_note_key(void *word, size_t key);

void pool_reset(void);
/* Returns a value's address in the pool, from 1, or 0 for any other word. */
unsigned pool_address(uintptr_t word);
/* Fails if any reference but a pin is left, even a weak one. */
void pool_check_balance(void);
/* For a snapshot: returns the pool, and says how many of its bytes are in use. */
void *pool_state(size_t *size);

#endif
