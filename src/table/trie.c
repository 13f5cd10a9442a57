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

bool assoc_trie_reserve(struct heap *heap, struct path *path, size_t length)
{
    for (path->length = 0; path->length < length; path->length++) {
        path->branches[path->length] = assoc_trie_branch(heap);
        if (!path->branches[path->length])
            return false;
    }
    return true;
}

static void shorten(struct heap *heap, struct path *path, size_t length)
{
    while (path->length > length)
        heap_free(heap, path->branches[--path->length], sizeof(struct branch));
}

void assoc_trie_unreserve(struct heap *heap, struct path *path)
{
    shorten(heap, path, 0);
}

/* A table serves any depth, since the route has no say in where a name lies within it. */
static void *simplified(struct branch *branch)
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

/* Copies the way down from `node` into the path, and returns where it ends. A table may have moved
 * up since the path was measured. What was beside it is then empty. */
static void *copy_path(struct path *path, void *node, uintptr_t hash)
{
    for (size_t above = 0; above < path->length; above++) {
        struct branch *copy = path->branches[above];
        make_empty(copy);
        if (is_branch(node)) {
            memcpy(copy->children, ((struct branch *)node)->children, sizeof copy->children);
            node = copy->children[hash_digit(hash, above)];
        }
    }
    return node;
}

/* Hangs `node` from the end of the path, and returns the root. `*used` branches lead to it. */
static void *join_path(struct path *path, void *node, uintptr_t hash, size_t *used)
{
    *used = 0;
    for (size_t above = path->length; above-- > 0;) {
        path->branches[above]->children[hash_digit(hash, above)] = node;
        node = simplified(path->branches[above]);
        *used += node == path->branches[above];
    }
    return node;
}

bool assoc_trie_replace(struct heap *heap, atomic_word *root, uintptr_t hash, struct path *path,
                        struct table *table, void *successor)
{
    void *old;
    size_t used;
    /* Retries when another table of the shard has been replaced. */
    do {
        old = (void *)load_acquire(root);
        if (copy_path(path, old, hash) != table)
            return false;
    } while (!cas(root, (uintptr_t)old, (uintptr_t)join_path(path, successor, hash, &used)));
    shorten(heap, path, used);
    path->length = 0;

    for (size_t above = 0; is_branch(old); above++) {
        struct branch *branch = old;
        old = branch->children[hash_digit(hash, above)];
        assoc_retire(heap, &branch->block);
    }
    return true;
}
