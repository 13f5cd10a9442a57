/* Makes all the addresses of a selector one key, and keeps each address one key under any type.
 *
 * A key may be any word, so it is never dereferenced unless it is known for a selector. One in a
 * table that we saw loaded is known from its first use. Any other is known only once it has come
 * with the type SEL, and may have entries under its own address by then. So a get tries the address
 * before the name, and a set moves the entry to the name.
 *
 * What an address inside a loaded image stands for is settled at its first use, and cached. */
#ifndef ASSOC_OBJC_KEYS_H
#define ASSOC_OBJC_KEYS_H

#include "library.h"

/* A slot is filled once, `key` first, and may then be closed. Slot 0 stays empty, and so maps NULL
 * to NULL. */
enum { KEY_SLOT_BITS = 10 };
extern HIDDEN struct key_slot {
    _Atomic(const void *) address, key;
} assoc_objc_key_slots[1 << KEY_SLOT_BITS];

INLINE struct key_slot *slot_of(const void *address)
{
    return &assoc_objc_key_slots[(uint32_t)(uintptr_t)address * 0x9E3779B1 >> (32 - KEY_SLOT_BITS)];
}

/* The `address` of a closed slot. It is the multiplier's inverse, so it looks only in slot 0. */
#define CLOSED_SLOT ((const void *)0x0E8B2F51)

/* Says whether all of the entries for `address` are under one cached key, and gives that key. */
INLINE bool find_settled_key(const void *address, const void **key)
{
    struct key_slot *slot = slot_of(address);
    /* Pairs with the CAS in remember(). Relaxed, the key could still read as NULL. */
    if (atomic_load_explicit(&slot->address, memory_order_acquire) != address)
        return false;
    *key = atomic_load_explicit(&slot->key, memory_order_relaxed);
    return true;
}

/* Returns the key of the name, if `address` is known for a selector, and otherwise NULL. */
const void *assoc_objc_name_at(const void *address);

/* Makes an address known for a selector. */
void assoc_objc_learn_selector(SEL selector);

/* A selector as the compiler emits it, for either runtime. */
struct selector {
    const char *name; /* a number once it is registered */
    const char *types;
};

/* Makes a compiler's table of selectors known. It creates no store, as it runs before main. */
void assoc_objc_learn_table(const struct selector *begin, const struct selector *end);

#endif
