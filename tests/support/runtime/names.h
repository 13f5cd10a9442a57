/* The store under test, and words for its objects and keys, which it never dereferences. */
#ifndef SUPPORT_RUNTIME_NAMES_H
#define SUPPORT_RUNTIME_NAMES_H

#include <assoc/assoc.h>

#ifdef __cplusplus
extern "C" {
#endif

extern assoc_store *store;
assoc_stats stats_of(assoc_store *counted);
/* Where the library is built with that check. Other threads in `store` must be stopped. */
void check_invariants(void);

/* Each program defines this. If set, key 0 is NULL and each other key is also an object's address.
 * If not, an object's address is a word that no table holds by chance. */
extern const bool names_overlap;

static inline bool owns(assoc_policy policy)
{
    return policy & ASSOC_RETAIN_NONATOMIC;
}

static inline bool weakly(assoc_policy policy)
{
    return policy & ASSOC_WEAK;
}

enum { NAME_SPACING = 16 };

static inline void *object_at(size_t index)
{
    return (void *)((names_overlap ? 0x10 : 0x5500000000) + NAME_SPACING * index);
}

static inline const void *key_at(size_t index)
{
    return (const void *)((names_overlap ? 0 : 0x1000) + NAME_SPACING * index);
}

static inline size_t object_index(const void *object)
{
    return ((uintptr_t)object - (uintptr_t)object_at(0)) / NAME_SPACING;
}

static inline size_t key_index(const void *key)
{
    return ((uintptr_t)key - (uintptr_t)key_at(0)) / NAME_SPACING;
}

#ifdef __cplusplus
}
#endif

#endif
