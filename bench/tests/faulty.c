/* A contender with one fault, named by the environment's FAULT, that the self-check must find.
 * Its other calls are those of the spinlock baseline, which it is linked with. */
#include <assoc/assoc.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static bool has_fault(const char *name)
{
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

assoc_status assoc_set(assoc_store *store, void *object, const void *key, void *value,
                       assoc_policy policy)
{
    __typeof__(assoc_set) *set = dlsym(RTLD_NEXT, "assoc_set");
    if (has_fault("leak"))
        assoc_get_retained(store, object, key);
    if (has_fault("unretained"))
        policy = ASSOC_ASSIGN;
    if (has_fault("nonatomic") && policy == ASSOC_RETAIN)
        policy = ASSOC_RETAIN_NONATOMIC;
    if (has_fault("uncleared") && !value)
        return ASSOC_OK;
    return set(store, object, key, value, policy);
}
