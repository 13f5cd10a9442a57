#include "test.h"

const assoc_policy policies[POLICIES] = {ASSOC_RETAIN_NONATOMIC, ASSOC_COPY_NONATOMIC, ASSOC_RETAIN,
                                         ASSOC_COPY, ASSOC_ASSIGN};
void *filled[MAX_KEYS];

bool copies(assoc_policy policy)
{
    return (policy & ASSOC_COPY_NONATOMIC) == ASSOC_COPY_NONATOMIC;
}

bool is_atomic(assoc_policy policy)
{
    return (policy & ASSOC_RETAIN) == ASSOC_RETAIN;
}

void reopen(assoc_config config)
{
    close_store();
    open_store(config);
}

size_t unretired_bytes(void)
{
    assoc_stats stats = stats_of(store);
    return stats.bytes - stats.retired_bytes;
}

void *put(void *value, assoc_policy policy)
{
    assert_ok(assoc_set(store, OBJECT, KEY, value, policy));
    take_log();
    return copies(policy) ? copy_of(value) : value;
}

void *peek(const void *key)
{
    void *value = assoc_get(store, OBJECT, key);
    drain_pool();
    take_log();
    return value;
}

static void *neighbour(size_t index)
{
    return (void *)(2 * index + 1);
}

void strand_in_a_record(void *object)
{
    set_keys(object, 1, 100, A, ASSOC_ASSIGN);
    fail_allocations(0, SIZE_MAX);
    for (size_t i = 1; i < 100; i++)
        assert_ok(assoc_set(store, object, key_at(i), NULL, ASSOC_ASSIGN));
    fail_allocations(0, 0);
}

void assert_as_new(void *object)
{
    size_t before = calls_of(FIRST);
    assert_ok(assoc_set(store, object, KEY, A, ASSOC_ASSIGN));
    assert_int_equal(calls_of(FIRST), before + 1);
    assoc_dispose(store, object);
}

void add_neighbours(void)
{
    for (size_t i = 1; i < key_count; i++)
        assert_ok(assoc_set(store, OBJECT, key_at(i), neighbour(i), ASSOC_ASSIGN));
}

void assert_neighbours_intact(void)
{
    for (size_t i = 1; i < key_count; i++)
        assert_ptr_equal(assoc_get(store, OBJECT, key_at(i)), neighbour(i));
}

void fill(assoc_policy policy, uint64_t system)
{
    for (size_t i = 0; i < key_count; i++) {
        void *value = new_value();
        assoc_policy mark = system >> i & 1 ? ASSOC_SYSTEM : 0;
        assert_ok(assoc_set(store, OBJECT, key_at(i), value, policy | mark));
        filled[i] = copies(policy) ? copy_of(value) : value;
        disown(value);
    }
    take_log();
}

size_t filled_alive(void)
{
    size_t alive = 0;
    for (size_t i = 0; i < key_count; i++)
        alive += references(filled[i]) > 0;
    return alive;
}
