#include "workload.h"

enum { CHURNED_OBJECTS = 3000 };

void set_keys(void *object, size_t first, size_t end, void *value, assoc_policy policy)
{
    for (size_t k = first; k < end; k++)
        require(assoc_set(store, object, key_at(k), value, policy) == ASSOC_OK);
}

void replace_with_b(void)
{
    require(assoc_set(store, OBJECT, KEY, B, ASSOC_RETAIN) == ASSOC_OK);
}

void clear_key(void)
{
    require(assoc_set(store, OBJECT, KEY, NULL, ASSOC_ASSIGN) == ASSOC_OK);
}

void remove_all_keys(void)
{
    require(assoc_remove_all(store, OBJECT) == ASSOC_OK);
}

void dispose_object(void)
{
    assoc_dispose(store, OBJECT);
}

void collect_store(void)
{
    assoc_collect(store);
}

static void *object_in(size_t lane, size_t index)
{
    return object_at((lane + 1) << 24 | index);
}

static size_t keys_of(size_t index)
{
    return 1 + index % 5;
}

void populate(size_t lane, size_t count)
{
    for (size_t i = 0; i < count; i++)
        set_keys(object_in(lane, i), 0, keys_of(i), A, ASSOC_RETAIN);
}

void require_populated(size_t lane, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < keys_of(i); k++) {
            require(assoc_get_retained(store, object_in(lane, i), key_at(k)) == A);
            drop(A);
        }
    }
}

void depopulate(size_t lane, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assoc_dispose(store, object_in(lane, i));
        require(!assoc_get(store, object_in(lane, i), KEY));
    }
}

static void contend(void *value)
{
    require(assoc_set(store, OBJECT, KEY, value, ASSOC_RETAIN) == ASSOC_OK);
    void *seen = assoc_get_retained(store, OBJECT, KEY);
    require(seen == B || seen == C);
    drop(seen);
}

void exercise(size_t lane, size_t count)
{
    populate(lane, count);
    contend(B);
    require_populated(lane, count);
    contend(C);
    depopulate(lane, count);
}

void churn(size_t lane)
{
    exercise(lane, CHURNED_OBJECTS);
}
