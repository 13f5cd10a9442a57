/* Selectors in GCC's runtime, as its ABI lays them out. */
#include "../library.h"

struct selector {
    uintptr_t name; /* a number once it is registered; 0 ends a table */
    const char *types;
};

/* Each object file has a module, which its constructor hands to the runtime. */
struct module {
    uintptr_t version, size;
    const char *name;
    const struct symbols {
        uintptr_t unused;
        const struct selector *selectors;
    } * symbols;
};
enum { MODULE_VERSION = 8 };

/* sel_getName would identify the name too, but takes the runtime's global lock. */
const void *assoc_objc_selector_key(SEL selector)
{
    return selector ? (const void *)(((const struct selector *)selector)->name ^ SELECTOR_MASK)
                    : NULL;
}

static bool holds(const void *data, size_t size, const void *part, size_t part_size)
{
    uintptr_t offset = (uintptr_t)part - (uintptr_t)data;
    return (uintptr_t)part % sizeof(void *) == 0 && offset < size && size - offset >= part_size;
}

/* The runtime keeps its list of modules to itself, so this looks for them, as a conservative
 * collector would: it reads across the image's variables, which other threads may be writing, and
 * follows no pointer out of them. */
bool assoc_objc_is_compiled_selector(const void *address, const void *data, size_t size)
{
    if (!holds(data, size, address, sizeof(struct selector)))
        return false;
    uintptr_t word = ((uintptr_t)data + sizeof word - 1) & ~(sizeof word - 1);
    for (; holds(data, size, (void *)word, sizeof(struct module)); word += sizeof word) {
        const volatile struct module *module = (void *)word;
        if (module->version != MODULE_VERSION || module->size != sizeof *module)
            continue;
        const struct symbols *symbols = module->symbols;
        if (!holds(data, size, symbols, sizeof *symbols))
            continue;
        for (const struct selector *selector = symbols->selectors;
             holds(data, size, selector, sizeof *selector) && selector->name; selector++)
            if (selector == address)
                return true;
    }
    return false;
}
