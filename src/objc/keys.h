/* Makes all the addresses of a selector one key, and keeps each address one key under any type.
 *
 * A key may be any word, so it is never dereferenced unless it is known for a selector. One that
 * the compiler made is known from its first use, by where it lies. One that the runtime made is
 * known only once it has come with the type SEL, and may have entries under its own address by
 * then. So a get tries the address before the name, and a set moves the entry to the name.
 *
 * What an address inside a loaded image stands for is settled at its first use, and cached. */
#ifndef ASSOC_OBJC_KEYS_H
#define ASSOC_OBJC_KEYS_H

#include "library.h"

/* A slot is filled once, `key` first. Slot 0 stays empty, and so maps NULL to NULL. */
enum { KEY_SLOT_BITS = 10 };
extern HIDDEN struct key_slot {
    _Atomic(const void *) address, key;
} assoc_objc_key_slots[1 << KEY_SLOT_BITS];

INLINE struct key_slot *slot_of(const void *address)
{
    return &assoc_objc_key_slots[(uint32_t)(uintptr_t)address * 0x9E3779B1 >> (32 - KEY_SLOT_BITS)];
}

/* Says whether all of the entries for `address` are under one cached key, and gives that key. */
INLINE bool find_settled_key(const void *address, const void **key)
{
    struct key_slot *slot = slot_of(address);
    /* Pairs with the store in remember(). Relaxed, the key could still read as NULL. */
    if (atomic_load_explicit(&slot->address, memory_order_acquire) != address)
        return false;
    *key = atomic_load_explicit(&slot->key, memory_order_relaxed);
    return true;
}

/* Returns the key of the name, if `address` is known for a selector, and otherwise NULL. */
const void *assoc_objc_name_at(const void *address);

/* Makes an address known for a selector. */
void assoc_objc_learn_selector(SEL selector);

#endif
