/* What the public calls share: the store, the host's callbacks, and the translation of policies. */
#ifndef ASSOC_STORE_H
#define ASSOC_STORE_H

#include "handoff/thread.h"
#include "table/map.h"

struct assoc_store {
    struct map map;
    /* The rest is worked out once, so that the hot calls need not. */
    assoc_config host;
    uintptr_t key_mask, value_context; /* see context_for() */
    /* The bits of a control word that keep assoc_get from simply lending what the line holds. */
    uintptr_t not_lent;
    enum store_kind kind;
    /* For each cell's bits: its policy, if the host has the callbacks for that; and the same, if a
     * set also needs neither `forbids` nor a slot. Otherwise a policy with other bits. */
    assoc_policy accepted[CELL_POLICY + 1], usual[CELL_POLICY + 1];
};

/* In a forked child, finishes the moves that the other threads had begun. It is in collector.c. */
void assoc_finish_moves(void);

/* A config of a later release may be larger than the one we know, if its new fields are unset. */
static inline bool config_fits(const void *config, size_t size, size_t known)
{
    for (size_t excess = known; excess < size; excess++)
        if (((const char *)config)[excess] != 0)
            return false;
    return size >= known;
}

enum { POLICY_ATOMIC = ASSOC_RETAIN ^ ASSOC_RETAIN_NONATOMIC };

_Static_assert((int)ASSOC_RETAIN_NONATOMIC == CELL_OWNED &&
                   (int)ASSOC_COPY_NONATOMIC == (CELL_OWNED | CELL_COPIED) &&
                   (int)ASSOC_WEAK == CELL_ATOMIC,
               "a cell keeps a policy's three low bits as they are");

INLINE assoc_policy policy_of(unsigned cell)
{
    assoc_policy atomic = cell & CELL_OWNED ? POLICY_ATOMIC : ASSOC_WEAK;
    return (cell & (CELL_OWNED | CELL_COPIED)) | (cell & CELL_ATOMIC ? atomic : 0) |
           (cell & CELL_SYSTEM ? ASSOC_SYSTEM : 0);
}

/* The inverse, for any word. `accepted` tells whether that was a policy. The product gathers the
 * three low bits, the atomic bits and the system bit into its top four, with no carry. */
#define POLICY_BITS(policy) ((uint32_t)((policy) * 0x10158000u) >> 28)

_Static_assert(POLICY_BITS(ASSOC_COPY | ASSOC_SYSTEM) == CELL_POLICY &&
                   POLICY_BITS(ASSOC_RETAIN) == (CELL_OWNED | CELL_ATOMIC) &&
                   POLICY_BITS(ASSOC_WEAK | ASSOC_SYSTEM) == (CELL_ATOMIC | CELL_SYSTEM),
               "the multiplier suits the policies' values");

/* The first argument of a callback about a value: the key under ASSOC_KEY_AS_CONTEXT (K1). */
INLINE void *context_for(const assoc_store *store, uintptr_t key)
{
    return (void *)((key & store->key_mask) | store->value_context);
}

INLINE void *host_retain(const assoc_store *store, uintptr_t key, uintptr_t value)
{
    return store->host.retain(context_for(store, key), (void *)value);
}

INLINE void host_release(const assoc_store *store, uintptr_t key, uintptr_t value)
{
    store->host.release(context_for(store, key), (void *)value);
}

/* Shows an entry to one of the host's visitors, or to its rewriter. */
#define HOST_SHOW(function, argument, name, entry)                                                 \
    (function)(argument, object_named(name), (const void *)(entry).key, (void *)(entry).value,     \
               policy_of((entry).cell))

#endif
