/* A module with one key, whose values are counters of their own references. */
#include "keys.h"

static void *retain(void *value)
{
    ++*(atomic_int *)value;
    return value;
}

static void release(void *value)
{
    --*(atomic_int *)value;
}

struct key module_key = {.retain = retain, .release = release};
