#include "keys.h"

#include "lazy_store.h"

#include <dlfcn.h>
#include <link.h>

struct key_slot assoc_objc_key_slots[1 << KEY_SLOT_BITS];

/* Each selector holds its name's key under NULL. Any other address in an image holds itself. */
static lazy_store known;

/* The store only compares and returns these words. */
static void *as_word(const void *address)
{
    return (void *)(uintptr_t)address;
}

static void remember(const void *address, const void *key)
{
    struct key_slot *slot = slot_of(address);
    const void *empty = NULL;
    if (slot != slot_of(NULL) && atomic_compare_exchange_strong(&slot->key, &empty, key))
        atomic_store_explicit(&slot->address, address, memory_order_release);
}

static void forget(const void *address)
{
    atomic_compare_exchange_strong(&slot_of(address)->address, &address, NULL);
}

/* Returns what an address in a loaded image stands for, and NULL for any other. These two calls are
 * the loader's only ones that take no lock. */
static const void *look_in_image(const void *address)
{
#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 236
    struct dl_find_object image;
    if (_dl_find_object(as_word(address), &image) != 0)
        return NULL;
    const ElfW(Phdr) *segments = NULL;
    for (int i = dlinfo(image.dlfo_link_map, RTLD_DI_PHDR, (void *)&segments); i-- > 0;) {
        uintptr_t start = image.dlfo_link_map->l_addr + segments[i].p_vaddr;
        if (segments[i].p_type == PT_LOAD && (segments[i].p_flags & PF_W) &&
            (uintptr_t)address - start < segments[i].p_filesz &&
            assoc_objc_is_compiled_selector(address, (void *)start, segments[i].p_filesz))
            return assoc_objc_selector_key(as_word(address));
    }
    return address;
#else
    (void)address;
    return NULL;
#endif
}

const void *assoc_objc_name_at(const void *address)
{
    assoc_store *store = assoc_objc_store_of(&known, NULL);
    const void *key = assoc_get(store, address, NULL);
    if (!key && (key = look_in_image(address))) {
        assoc_status status =
            assoc_compare_and_set(store, as_word(address), NULL, NULL, as_word(key), ASSOC_ASSIGN);
        if (status == ASSOC_OK)
            remember(address, key);
        if (status == ASSOC_CONFLICT)
            key = assoc_get(store, address, NULL);
    }
    return key == address ? NULL : key;
}

void assoc_objc_learn_selector(SEL selector)
{
    if (!selector)
        return;
    if (!assoc_objc_name_at(selector)) {
        assoc_status status = assoc_set(store_if_any(&known), as_word(selector), NULL,
                                        as_word(assoc_objc_selector_key(selector)), ASSOC_ASSIGN);
        if (status != ASSOC_OK)
            FAIL("libassoc-objc: cannot record a selector: %s", assoc_status_message(status));
    }
    /* An image whose selectors we cannot find has had this one taken for plain data. */
    const void *key;
    if (find_settled_key(selector, &key) && key == selector)
        forget(selector);
}
