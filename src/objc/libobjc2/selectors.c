/* Selectors in libobjc2. Each image has its own, one for each name and types, so that `_cmd` and
 * @selector() differ here too. We see them as each image is handed to the runtime. */
#include "abi.h"

#include <string.h>

static _Atomic(struct table *) tables;
struct table {
    struct table *next;
    const struct selector *begin, *end;
};

atomic_bool assoc_objc_notice_is_named;

/* The runtime has one untyped selector for each name, and gives that one out. */
const void *assoc_objc_selector_key(SEL selector)
{
    if (!selector)
        return NULL;
    return (const void *)((uintptr_t)sel_registerName(sel_getName(selector)) ^ SELECTOR_MASK);
}

bool assoc_objc_is_compiled_selector(const void *address, const void *data, size_t size)
{
    (void)data, (void)size;
    for (struct table *table = tables; table; table = table->next) {
        uintptr_t offset = (uintptr_t)address - (uintptr_t)table->begin;
        if (offset < (uintptr_t)table->end - (uintptr_t)table->begin)
            return offset % sizeof(struct selector) == 0;
    }
    return false;
}

static void add_table(const struct image_head *image)
{
    struct table *table = malloc(sizeof *table);
    if (!table)
        FAIL("libassoc-objc: %s", assoc_status_message(ASSOC_NO_MEMORY));
    *table = (struct table){tables, image->selectors, image->selectors_end};
    while (!atomic_compare_exchange_strong(&tables, &table->next, table))
        continue; /* another thread added its own */
    for (const struct selector *selector = table->begin; selector < table->end; selector++)
        if (selector->name && strcmp(selector->name, "_noteAssociatedObjects") == 0)
            assoc_objc_notice_is_named = true;
}

INTERPOSED void load_image(struct image_head *image) __asm__("__objc_load");
void load_image(struct image_head *image)
{
    static struct original original_load_image = {.name = "__objc_load"};
    assoc_objc_check_runtime(); /* before libobjc2 loads its own classes into another runtime */
    if (image->version == 0)
        add_table(image);
    ORIGINAL(load_image)(image);
}
