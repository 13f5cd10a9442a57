/* The runtime that embeds the store under test, one store at a time. */
#ifndef STRESS_HOST_HOST_H
#define STRESS_HOST_HOST_H

#include "value.h"

#include <assoc/assoc.h>
#include <stdio.h>

enum event {
    ON_RETAIN,
    ON_RELEASE,
    ON_COPY,
    ON_AUTORELEASE,
    ON_FIRST_ASSOCIATION,
    ON_FORBIDS,
    ON_ALLOCATE,
    ON_DEALLOCATE,
    ON_DEATH, /* not a callback: a value has lost its last reference */
    EVENTS
};

struct host_setup {
    const struct heap *heap; /* NULL: the system's */
    uint64_t flags;          /* for assoc_config */
    bool malloc_tables;      /* give the store no allocator: the baseline takes none */
    /* If set, runs at the start of each event, with the callback's value, object or block. */
    void (*interlude)(enum event event, void *subject);
};

/* What the callbacks know of the innermost store call on their thread. */
struct frame {
    struct frame *outer;
    bool is_get;
    unsigned first_associations;
    struct value *copy;
    struct value *autoreleased;
};

extern assoc_store *store;

void host_open(struct host_setup setup);

/* With nothing else running: checks the statistics and the memory bound, destroys the store and
 * balances the ledger. */
void host_close(void);

/* Prints the ledger of the store just closed, ending the line. */
void host_report(void);

void host_enter(struct frame *frame);
void host_leave(struct frame *frame);
bool host_in_call(void);

struct value *host_new_value(const void *object, const void *key, uint64_t number);

/* Releases one of the host's own references. NULL does nothing. */
void host_drop(struct value *value);

/* Names for objects and keys, which the store never dereferences. The first key is NULL. */
static inline void *object_at(size_t index)
{
    return (void *)(0x1000 + 16 * index);
}

static inline size_t object_index(const void *object)
{
    return ((uintptr_t)object - (uintptr_t)object_at(0)) / 16;
}

static inline const void *key_at(size_t index)
{
    return (const void *)(8 * index);
}

static inline size_t key_index(const void *key)
{
    return (uintptr_t)key / 8;
}

#endif
