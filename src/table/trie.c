#include "table/trie.h"

#include "memory/reclaimer.h"

#include <string.h>

static void make_empty(struct branch *branch)
{
    for (size_t digit = 0; digit < FANOUT; digit++)
        branch->children[digit] = assoc_empty_table;
}

struct branch *assoc_trie_branch(struct heap *heap)
{
    struct branch *branch = heap_allocate(heap, sizeof *branch);
    if (branch) {
        branch->block = (struct block){.size = sizeof *branch};
        make_empty(branch);
    }
    return branch;
}

void assoc_trie_free(struct heap *heap, void *node)
{
    if (!is_branch(node)) {
        assoc_table_free(heap, node);
        return;
    }
    struct branch *branch = node;
    for (size_t digit = 0; digit < FANOUT; digit++)
        assoc_trie_free(heap, branch->children[digit]);
    heap_free(heap, branch, sizeof *branch);
}

bool assoc_trie_reserve(struct heap *heap, struct spine *spine, size_t length)
{
    for (spine->length = 0; spine->length < length; spine->length++) {
        spine->branches[spine->length] = assoc_trie_branch(heap);
        if (!spine->branches[spine->length])
            return false;
    }
    return true;
}

static void shorten(struct heap *heap, struct spine *spine, size_t length)
{
    while (spine->length > length)
        heap_free(heap, spine->branches[--spine->length], sizeof(struct branch));
}

void assoc_trie_unreserve(struct heap *heap, struct spine *spine)
{
    shorten(heap, spine, 0);
}

/* A table serves any depth, since the route has no say in where a name lies within it. */
void *assoc_trie_simplified(struct branch *branch)
{
    void *only = assoc_empty_table;
    for (size_t digit = 0; digit < FANOUT; digit++) {
        void *child = branch->children[digit];
        if (child != assoc_empty_table && (only != assoc_empty_table || is_branch(child)))
            return branch;
        only = child != assoc_empty_table ? child : only;
    }
    return only;
}

/* Copies the way down from `node` into the spine, and returns where it ends. A table may have moved
 * up since the spine was measured. What was beside it is then empty. */
static void *copy_spine(struct spine *spine, void *node, uintptr_t hash)
{
    for (size_t above = 0; above < spine->length; above++) {
        struct branch *copy = spine->branches[above];
        make_empty(copy);
        if (is_branch(node)) {
            memcpy(copy->children, ((struct branch *)node)->children, sizeof copy->children);
            node = copy->children[hash_digit(hash, above)];
        }
    }
    return node;
}

/* Hangs `node` from the end of the spine, and returns the root. `*used` branches lead to it. */
static void *join_spine(struct spine *spine, void *node, uintptr_t hash, size_t *used)
{
    *used = 0;
    for (size_t above = spine->length; above-- > 0;) {
        spine->branches[above]->children[hash_digit(hash, above)] = node;
        node = assoc_trie_simplified(spine->branches[above]);
        *used += node == spine->branches[above];
    }
    return node;
}

bool assoc_trie_replace(struct heap *heap, atomic_word *root, uintptr_t hash, struct spine *spine,
                        struct table *table, void *successor)
{
    void *old;
    size_t used;
    /* Retries when another table of the shard has been replaced. */
    do {
        old = (void *)load_acquire(root);
        if (copy_spine(spine, old, hash) != table)
            return false;
    } while (!cas(root, (uintptr_t)old, (uintptr_t)join_spine(spine, successor, hash, &used)));
    shorten(heap, spine, used);
    spine->length = 0;

    for (size_t above = 0; is_branch(old); above++) {
        struct branch *branch = old;
        old = branch->children[hash_digit(hash, above)];
        assoc_retire(heap, &branch->block);
    }
    return true;
}
