/* A shard: a persistent trie of tables, over the route bits of the hash. It starts as one table.
 * A table that would outgrow ASSOC_SPLIT_GROUPS becomes a branch over four, so no rebuild grows
 * with the store. A branch with one table left gives way to that table.
 *
 * I17: a reachable branch never changes. A table is replaced by copying the path to it, and one CAS
 *      on the shard's root. A table that has left the trie never returns. */
#ifndef ASSOC_TRIE_H
#define ASSOC_TRIE_H

#include "table/table.h"

enum {
    SHARDS = 1 << ASSOC_SHARD_BITS,
    ROOT_SHIFT = 32 - ASSOC_SHARD_BITS, /* the route bits below this choose among branches */
    DIGIT_BITS = 2,
    FANOUT = 1 << DIGIT_BITS,
    MOST_BRANCHES = 8, /* on one path: enough for 30 billion objects, and then tables grow */
};

/* A node is a branch or a table, and its size tells which. */
struct branch {
    struct block block;
    void *children[FANOUT];
};

INLINE bool is_branch(const void *node)
{
    return ((const struct block *)node)->size == sizeof(struct branch);
}

INLINE size_t hash_shard(uintptr_t hash)
{
    return (size_t)(uint32_t)hash >> ROOT_SHIFT;
}

/* The child that a hash takes, in a branch that has `above` others above it. */
INLINE size_t hash_digit(uintptr_t hash, size_t above)
{
    return (hash >> (ROOT_SHIFT - (above + 1) * DIGIT_BITS)) % FANOUT;
}

/* The table for a hash, from a node that has `*above` branches above it. Adds those it passes. */
INLINE struct table *trie_descend(void *node, uintptr_t hash, size_t *above)
{
    while (UNLIKELY(is_branch(node)))
        node = ((struct branch *)node)->children[hash_digit(hash, (*above)++)];
    return node;
}

/* Pairs with the CAS in assoc_trie_replace(). Relaxed, a reader could see a table before its lines.
 */
INLINE struct table *trie_find(atomic_word *root, uintptr_t hash, size_t *above)
{
    *above = 0;
    return trie_descend((void *)load(root), hash, above);
}

/* Returns a private branch over empty tables, or NULL. */
struct branch *assoc_trie_branch(struct heap *heap);

/* Returns the branch, or the one table that is left under it. */
void *assoc_trie_simplified(struct branch *branch);

/* Frees a node and all that is under it, which no other thread has seen or can see any more. */
void assoc_trie_free(struct heap *heap, void *node);

/* The memory for a copy of the branches above a table, set aside before anything is frozen (I9). */
struct spine {
    size_t length;
    struct branch *branches[MOST_BRANCHES];
};

bool assoc_trie_reserve(struct heap *heap, struct spine *spine, size_t length);
void assoc_trie_unreserve(struct heap *heap, struct spine *spine);

/* Puts `successor` in the place of `table`, and says whether that was still there. `spine` is as
 * long as the way to the table was at some time, and for a branch at some time since it closed. */
bool assoc_trie_replace(struct heap *heap, atomic_word *root, uintptr_t hash, struct spine *spine,
                        struct table *table, void *successor);

#endif
