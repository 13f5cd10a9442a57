/* Bounds on memory and on rebuilding, which hold only for the tuning that ships. */
#include "test.h"

#include <memory/pace.h>

enum { MANY = 30000 };

/* Spreads entries over objects, or over the keys of one. */
struct axis {
    size_t objects, keys;
};
static const struct axis axes[] = {{.objects = 1}, {.keys = 1}};

static void set_nth(struct axis axis, size_t index, void *value)
{
    void *object = object_at(index * axis.objects);
    assert_ok(assoc_set(store, object, key_at(index * axis.keys), value, ASSOC_ASSIGN));
}

static void set_range(struct axis axis, size_t from, size_t to, void *value)
{
    for (size_t i = from; i < to; i++)
        set_nth(axis, i, value);
}

static size_t promised_bytes(size_t associations)
{
    return ASSOC_BYTES_FIXED + ASSOC_BYTES_PER_ASSOCIATION * associations;
}

static void assert_collects_to_the_bound(void)
{
    assoc_collect(store);
    assoc_stats stats = stats_of(store);
    assert_int_equal(stats.retired_bytes, 0);
    assert_in_range(allocated_bytes(), 0, promised_bytes(stats.associations));
}

/* Work is counted in allocations: a removal that rebuilt a table each time would make many. */
TEST(D3_a_short_life_among_many_objects_rebuilds_nothing)
{
    set_range(axes[0], 1, MANY, A);
    size_t allocations = calls_of(ALLOCATE);
    for (size_t life = 0; life < 1000; life++) {
        put(A, ASSOC_RETAIN);
        assert_ok(assoc_remove_all(store, OBJECT));
        put(A, ASSOC_RETAIN);
        assoc_dispose(store, OBJECT);
    }
    assert_in_range(calls_of(ALLOCATE) - allocations, 0, 10);
}

TEST(M2_retired_memory_of_a_manual_store_waits_for_collect)
{
    reopen(manual_config());
    churn(0);
    assoc_stats before = stats_of(store);
    assert_true(before.retired_bytes > 0);
    /* The reclaimer serves another store meanwhile. */
    assoc_store *manual = store;
    store = new_store(host_config());
    churn(0);
    WAIT_UNTIL(nothing_is_retired());
    assoc_store_destroy(store);
    store = manual;
    assert_int_equal(stats_of(store).retired_bytes, before.retired_bytes);
    assert_int_equal(allocated_bytes(), before.bytes);
    assert_collects_to_the_bound();
}

TEST(M3_collect_brings_memory_down_to_the_documented_bound)
{
    for (size_t i = 0; i < 2 * COUNT(axes); i++) {
        reopen(i % 2 ? manual_config() : host_config());
        assert_collects_to_the_bound();
        size_t live = MANY / 4;
        set_range(axes[i / 2], 0, live, A);
        while (live) {
            assert_collects_to_the_bound();
            set_range(axes[i / 2], live / 3, live, NULL);
            live /= 3;
        }
        assert_collects_to_the_bound();
    }
}

SIZED_TEST(M3_the_bound_holds_for_objects_that_once_had_more_keys)
{
    for (size_t i = 0; i < 300; i++)
        set_keys(object_at(i), 0, key_count, A, ASSOC_ASSIGN);
    for (size_t k = key_count; k--;) {
        for (size_t i = 0; i < 300; i++)
            assert_ok(assoc_set(store, object_at(i), key_at(k), NULL, ASSOC_ASSIGN));
        if (k < 3)
            assert_collects_to_the_bound();
    }
}

TEST(M3_memory_falls_without_collect)
{
    for (size_t i = 0; i < COUNT(axes); i++) {
        /* Shards keep a few groups each until they are collected, so objects must be many. */
        size_t count = axes[i].objects ? 3 * MANY : MANY / 10;
        reopen(host_config());
        set_range(axes[i], 0, count, A);
        size_t peak = unretired_bytes();
        set_range(axes[i], 1, count, NULL);
        WAIT_UNTIL(nothing_is_retired());
        assert_in_range(allocated_bytes(), 0, peak / 4);
    }
}

TEST(M3_churn_of_objects_or_keys_does_not_grow_the_tables)
{
    enum { LIVE = 1000 };
    for (size_t i = 0; i < COUNT(axes); i++) {
        reopen(host_config());
        set_range(axes[i], 0, LIVE, A);
        for (size_t oldest = 0; oldest < MANY; oldest++) {
            set_nth(axes[i], oldest + LIVE, A);
            set_nth(axes[i], oldest, NULL);
        }
        WAIT_UNTIL(nothing_is_retired());
        assert_in_range(allocated_bytes(), 0, promised_bytes(LIVE));
    }
}

static struct {
    void *object;
    const void *key;
} listed[MANY];

static bool list_entry(void *count, void *object, const void *key, void *value, assoc_policy policy)
{
    (void)value, (void)policy;
    size_t index = (*(size_t *)count)++;
    listed[index].object = object;
    listed[index].key = key;
    return true;
}

/* A collector's sweep empties a table one stretch at a time, which must not pass for sparseness. */
TEST(D3_removing_in_the_order_of_a_visit_or_against_it_rebuilds_little)
{
    for (size_t i = 0; i < 2 * COUNT(axes); i++) {
        size_t count = 0;
        reopen(host_config());
        set_range(axes[i / 2], 0, MANY, A);
        size_t to_grow = calls_of(ALLOCATE);
        assoc_visit_stopped(store, NULL, list_entry, &count);
        assert_int_equal(count, MANY);
        for (size_t done = 0; done < count; done++) {
            size_t next = i % 2 ? count - 1 - done : done;
            assert_ptr_equal(assoc_take(store, listed[next].object, listed[next].key, NULL), A);
            assert_in_range(calls_of(ALLOCATE) - to_grow, 0, to_grow);
        }
    }
}

TEST(C6_a_refused_shrink_is_seldom_retried_and_refuses_no_replacement)
{
    enum { KEYS = 5000, KEPT = 10 };
    set_range(axes[1], 0, KEYS, A);
    fail_allocations(0, SIZE_MAX);
    set_range(axes[1], KEPT, KEYS, NULL);
    assert_in_range(refused_allocations(), 1, KEYS / 20);
    set_range(axes[1], 0, KEPT, B);
}

TEST(M3_a_refused_shrink_is_made_up_for_by_the_next_collect)
{
    for (size_t i = 0; i < COUNT(axes); i++) {
        size_t count = axes[i].objects ? 10 * MANY : MANY;
        reopen(host_config());
        set_range(axes[i], 0, count, A);
        size_t peak = unretired_bytes();
        fail_allocations(0, SIZE_MAX);
        set_range(axes[i], count / 20, count, NULL);
        fail_allocations(0, 0);
        set_range(axes[i], 1, count / 20, NULL);
        assoc_collect(store);
        assert_in_range(unretired_bytes(), 0, peak / 4);
    }
}

TEST(D3_remove_all_shrinks_a_record_that_was_left_with_a_system_entry)
{
    put(A, ASSOC_ASSIGN | ASSOC_SYSTEM);
    size_t small = unretired_bytes();
    set_keys(OBJECT, 1, MAX_KEYS, A, ASSOC_ASSIGN);
    fail_allocations(0, SIZE_MAX);
    for (size_t i = 1; i < MAX_KEYS; i++)
        assert_ptr_equal(assoc_take(store, OBJECT, key_at(i), NULL), A);
    fail_allocations(0, 0);
    assert_ok(assoc_remove_all(store, OBJECT));
    assert_in_range(unretired_bytes(), 0, small + ASSOC_BYTES_PER_ASSOCIATION);
}

SIZED_TEST(G3_a_move_hands_over_an_array_or_a_record_and_allocates_neither)
{
    fill(ASSOC_RETAIN_NONATOMIC, 0);
    assoc_collect(store); /* which leaves no spare arrays */
    assert_as_new(OTHER); /* which leaves it a line */
    fail_allocations(0, SIZE_MAX);
    for (int trip = 0; trip < 10; trip++) {
        void *from = trip % 2 ? OTHER : OBJECT, *to = trip % 2 ? OBJECT : OTHER;
        assert_ok(assoc_move(store, from, to));
        for (size_t i = 0; i < key_count; i++) {
            assert_null(assoc_get(store, from, key_at(i)));
            assert_ptr_equal(assoc_get(store, to, key_at(i)), filled[i]);
        }
    }
    assert_int_equal(refused_allocations(), 0);
}

TEST(M3_collect_shrinks_with_the_memory_that_it_frees)
{
    for (size_t i = 0; i < COUNT(axes); i++) {
        reopen(manual_config());
        set_range(axes[i], 0, MANY / 2, A);
        limit_bytes(allocated_bytes());
        set_range(axes[i], 100, MANY / 2, NULL);
        assert_collects_to_the_bound();
    }
}

static size_t remaining;

static void clear_the_rest(void)
{
    set_range(axes[1], 0, remaining, NULL);
}

static void add_them_all_back(void)
{
    set_range(axes[1], 0, MAX_KEYS, B);
}

static void clear_until_a_shrink_meets(action *work)
{
    set_range(axes[1], 0, MAX_KEYS, A);
    during_elsewhere(ALLOCATE, 0, work);
    for (remaining = MAX_KEYS; remaining && hook_is_pending(ALLOCATE);)
        set_nth(axes[1], --remaining, NULL);
    assert_false(hook_is_pending(ALLOCATE));
}

TEST(M3_a_record_that_is_emptied_while_it_shrinks_goes)
{
    set_range(axes[1], 0, MAX_KEYS, A); /* which leaves the arrays that it passed as spares */
    assoc_dispose(store, OBJECT);
    size_t without_a_record = unretired_bytes();
    clear_until_a_shrink_meets(clear_the_rest);
    assert_in_range(unretired_bytes(), 0, without_a_record);
}

TEST(M3_a_record_that_is_refilled_while_it_shrinks_loses_nothing)
{
    clear_until_a_shrink_meets(add_them_all_back);
    for (size_t i = 0; i < MAX_KEYS; i++)
        assert_ptr_equal(peek(key_at(i)), B);
}

/* An allocator hands out evenly spaced blocks, and a writer pauses only for those that count. */
TEST(M5_blocks_count_towards_the_backlog_at_any_stride)
{
    enum { SIZE = 1024, BLOCKS = 2048, UNITS = SIZE * BLOCKS / ASSOC_BACKLOG_UNIT };
    for (uintptr_t stride = SIZE; stride < 256 << 10; stride += 64) {
        size_t units = 0;
        for (uintptr_t block = 0; block < BLOCKS; block++)
            units += pace_units((void *)(((uintptr_t)1 << 46) + block * stride), SIZE);
        assert_in_range(units, UNITS / 2, UNITS * 3 / 2);
    }
}
