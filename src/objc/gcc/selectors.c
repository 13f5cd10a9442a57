/* Selectors in GCC's runtime. Each object file has its own, one for each name and types. */
#include "../keys.h"

/* sel_getName would identify the name too, but takes the runtime's global lock. */
const void *assoc_objc_selector_key(SEL selector)
{
    if (!selector)
        return NULL;
    return (const void *)((uintptr_t)((const struct selector *)selector)->name ^ SELECTOR_MASK);
}

/* __objc_exec_class calls this with each file's table. Only the runtime names it, so the call comes
 * here only if we are before the runtime in the link order, and there is always a next one. */
INTERPOSED void
register_table(struct selector *table) __asm__("__objc_register_selectors_from_module");
void register_table(struct selector *table)
{
    static struct original original_register_table = {.name =
                                                          "__objc_register_selectors_from_module"};
    const struct selector *end = table;
    while (end->name)
        end++;
    ORIGINAL(register_table)(table);
    assoc_objc_learn_table(table, end);
}
