/* Selectors in libobjc2. Each image has its own, one for each name and types, so that `_cmd` and
 * @selector() differ here too. We see them as each image is handed to the runtime. */
#include "abi.h"

#include <string.h>

atomic_bool assoc_objc_is_in_front, assoc_objc_notice_is_named;

bool assoc_objc_in_one_image(const void *a, const void *b)
{
    Dl_info of_a, of_b;
    return dladdr(a, &of_a) && dladdr(b, &of_b) && of_a.dli_fbase == of_b.dli_fbase;
}

/* The runtime has one untyped selector for each name, and gives that one out. */
const void *assoc_objc_selector_key(SEL selector)
{
    if (!selector)
        return NULL;
    return (const void *)((uintptr_t)sel_registerName(sel_getName(selector)) ^ SELECTOR_MASK);
}

static void add_table(const struct image_head *image)
{
    assoc_objc_learn_table(image->selectors, image->selectors_end);
    for (const struct selector *selector = image->selectors; selector < image->selectors_end;
         selector++)
        if (selector->name && strcmp(selector->name, "_noteAssociatedObjects") == 0)
            assoc_objc_notice_is_named = true;
}

INTERPOSED void load_image(struct image_head *image) __asm__("__objc_load");
void load_image(struct image_head *image)
{
    static struct original original_load_image = {.name = "__objc_load"};
    assoc_objc_check_runtime(); /* before libobjc2 loads its own classes into another runtime */
    /* The runtime hands over its own image as any library does. */
    if (!assoc_objc_is_in_front)
        assoc_objc_is_in_front =
            assoc_objc_in_one_image(image, (void *)(uintptr_t)ORIGINAL(load_image));
    if (image->version == 0)
        add_table(image);
    ORIGINAL(load_image)(image);
}
