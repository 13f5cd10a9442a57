#include "keys.h"

#include "lazy_store.h"

struct key_slot assoc_objc_key_slots[1 << KEY_SLOT_BITS];

/* Each selector holds its name's key under NULL. Any other address in an image holds itself. */
static lazy_store known;

static _Atomic(struct table *) tables;
struct table {
    struct table *next;
    const struct selector *begin, *end;
};

void assoc_objc_learn_table(const struct selector *begin, const struct selector *end)
{
    struct table *table = malloc(sizeof *table);
    if (!table)
        FAIL("libassoc-objc: %s", assoc_status_message(ASSOC_NO_MEMORY));
    *table = (struct table){tables, begin, end};
    while (!atomic_compare_exchange_strong(&tables, &table->next, table))
        continue; /* another thread added its own */
}

static bool is_in_table(const void *address)
{
    for (struct table *table = tables; table; table = table->next) {
        uintptr_t offset = (uintptr_t)address - (uintptr_t)table->begin;
        if (offset < (uintptr_t)table->end - (uintptr_t)table->begin)
            return offset % sizeof(struct selector) == 0;
    }
    return false;
}

/* The store only compares and returns these words. */
static void *as_word(const void *address)
{
    return (void *)(uintptr_t)address;
}

/* Only such keys are few enough to record. This is the loader's one search that takes no lock. */
static bool is_in_image(const void *address)
{
#ifdef DLFO_EH_SEGMENT_TYPE
    struct dl_find_object image;
    return _dl_find_object(as_word(address), &image) == 0;
#else
    return is_in_table(address);
#endif
}

static void remember(const void *address, const void *key)
{
    struct key_slot *slot = slot_of(address);
    const void *empty = NULL;
    if (slot != slot_of(NULL) && atomic_compare_exchange_strong(&slot->key, &empty, key))
        atomic_compare_exchange_strong(&slot->address, &empty, address);
}

/* Undoes remember(address, address), even one that another thread has yet to finish. */
static void forget(const void *address)
{
    struct key_slot *slot = slot_of(address);
    const void *key = NULL;
    if (slot != slot_of(NULL) &&
        (atomic_compare_exchange_strong(&slot->key, &key, address) || key == address))
        slot->address = CLOSED_SLOT;
}

/* The first use of an address says what it stands for. Returns that. */
static const void *settle(assoc_store *store, const void *address, const void *key)
{
    assoc_status status =
        assoc_compare_and_set(store, as_word(address), NULL, NULL, as_word(key), ASSOC_ASSIGN);
    if (status == ASSOC_OK)
        remember(address, key);
    return status == ASSOC_CONFLICT ? assoc_get(store, address, NULL) : key;
}

const void *assoc_objc_name_at(const void *address)
{
    assoc_store *store = assoc_objc_store_of(&known, NULL);
    const void *key = assoc_get(store, address, NULL);
    if (!key && is_in_image(address))
        key = settle(store, address,
                     is_in_table(address) ? assoc_objc_selector_key(as_word(address)) : address);
    return key == address ? NULL : key;
}

void assoc_objc_learn_selector(SEL selector)
{
    assoc_store *store = assoc_objc_store_of(&known, NULL);
    const void *key = assoc_get(store, selector, NULL);
    if (!selector || (key && key != selector))
        return;
    const void *name = assoc_objc_selector_key(selector);
    if (is_in_image(selector) && settle(store, selector, name) == selector)
        forget(selector); /* we never saw its table, and took it for plain data */
    assoc_status status = assoc_set(store, as_word(selector), NULL, as_word(name), ASSOC_ASSIGN);
    if (status != ASSOC_OK)
        FAIL("libassoc-objc: cannot record a selector: %s", assoc_status_message(status));
}
